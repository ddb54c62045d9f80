"""Formatting and changing SpartaDOS disks.

Files get no date, as from a DOS without a clock, so the same edits always give the same bytes.
"""

from collections.abc import Sequence

from a8kit.disk.errors import DiskError
from a8kit.disk.filesystems.base import Contents, Entry
from a8kit.disk.filesystems.editor import Editor, path_in
from a8kit.disk.filesystems.sparta.reader import (
    BITMAP_LENGTH,
    CHANGE_COUNT,
    DELETED,
    ENTRY_DATE,
    ENTRY_LENGTH,
    ENTRY_NAME,
    ENTRY_SIZE,
    ENTRY_START,
    FREE_COUNT,
    IN_USE,
    LOCKED,
    MAP_HEADER_SIZE,
    MARK,
    OPEN,
    ROOT_MAP,
    SEARCH_STARTS,
    SIZE_CODES,
    SUBDIRECTORY,
    TOTAL,
    VOLUME_NAME,
    Sparta,
)
from a8kit.disk.image import BOOT_SECTORS, Image
from a8kit.disk.names import encode_name
from a8kit.formats import word, word_bytes

MAX_ENTRIES = 1423
"""The most entries in one directory: what fits in 32 KB, which is all that SpartaDOS X reads."""

_MAX_LENGTH = 0xFFFFFF
_JUMP_TO_LOADER = b"\x4c\x80\x30"
"""The instruction by which SpartaDOS knows its own disks, even if there is no loader to jump to."""
_TRACKS, _VERSION = 1, 0x20


def format_sparta(image: Image) -> None:
    bitmap, bitmap_length = BOOT_SECTORS + 1, image.sector_count // 8 // image.sector_size + 1
    root = bitmap + bitmap_length
    image.patch(1, MARK - 1, _JUMP_TO_LOADER)
    image.patch(1, ROOT_MAP, word_bytes(root) + word_bytes(image.sector_count))
    image.patch(1, BITMAP_LENGTH, bytes([bitmap_length]) + word_bytes(bitmap))
    geometry = bytes([_TRACKS, SIZE_CODES[image.sector_size], _VERSION])
    image.patch(1, VOLUME_NAME, b"A8KIT   " + geometry)
    image.patch(root, MAP_HEADER_SIZE, word_bytes(root + 1))
    image.write(root + 1, _heading(0, "MAIN"))
    editor = SpartaEditor(Sparta(image))
    editor.rebuild_map(())
    editor.save_map()


class SpartaEditor(Editor[Sparta]):
    def reserved_by_format(self) -> set[int]:
        return set()

    def extend_image(self) -> None:
        if self.system.mapped_sectors().stop - 1 > self.image.sector_count:
            self.image.grow(word(self.image.read(1), TOTAL))

    def save_map(self) -> None:
        sectors, size = self.system.bitmap_sectors(), self.image.sector_size
        bitmap = self.free.to_bytes(max(len(sectors), 1) * size)
        for index, sector in enumerate(sectors):
            self.image.write(sector, bitmap[index * size : (index + 1) * size])
        self.image.patch(1, FREE_COUNT, word_bytes(self.free.count()))
        # The DOS looks for free sectors from these on: one for files, one for directories.
        self.image.patch(1, SEARCH_STARTS, word_bytes(self.free.lowest() or self.system.root()) * 2)
        # A new change count tells a running DOS that its buffers are stale.
        self.image.patch(1, CHANGE_COUNT, bytes([self.image.read(1)[CHANGE_COUNT] + 1 & 0xFF]))

    def create(
        self, parent: Entry | None, name: str, data: bytes, preferred: Sequence[int] = ()
    ) -> None:
        start = self._store(path_in(parent, name), data, preferred)
        self._add_entry(parent, name, _entry(IN_USE, start, len(data), name))

    def make_directory(self, parent: Entry | None, name: str) -> None:
        start = self._store(path_in(parent, name), _heading(self._start_of(parent), name))
        self._add_entry(parent, name, _entry(IN_USE | SUBDIRECTORY, start, ENTRY_SIZE, name))

    def rewrite(self, entry: Entry, data: bytes, preferred: Sequence[int] = ()) -> None:
        start = self._store(entry.path, data, preferred)
        self._patch(entry, 0, _entry(entry.flags & ~OPEN, start, len(data), "")[:ENTRY_NAME])

    def strike_out(self, entry: Entry) -> None:
        self._patch(entry, 0, bytes([DELETED | entry.flags & SUBDIRECTORY]))

    def rename(self, entry: Entry, name: str) -> None:
        self._patch(entry, ENTRY_NAME, encode_name(name))
        if entry.is_directory:
            self._patch_directory(entry.start, ENTRY_NAME, encode_name(name))

    def move(self, entry: Entry, parent: Entry | None, name: str) -> None:
        raw = bytearray(self._directory(entry.home)[_offset(entry.slot) :][:ENTRY_SIZE])
        raw[ENTRY_NAME:ENTRY_DATE] = encode_name(name)
        self._add_entry(parent, name, bytes(raw))
        # Without its first sector, the old entry can't be taken for a file to undelete.
        self._patch(entry, 0, bytes([DELETED, 0, 0]))
        if entry.is_directory:
            self._patch_directory(entry.start, ENTRY_START, word_bytes(self._start_of(parent)))
            self._patch_directory(entry.start, ENTRY_NAME, encode_name(name))

    def set_locked(self, entry: Entry, locked: bool) -> None:
        self._patch(entry, 0, bytes([entry.flags | LOCKED if locked else entry.flags & ~LOCKED]))

    def undelete(self, entry: Entry, name: str) -> None:
        self.free.claim(self.system.contents(entry).sectors)
        self._patch(entry, 0, bytes([IN_USE]))
        self.rename(entry, name)

    def mend_file(self, entry: Entry, kept: Contents) -> None:
        if not kept.fault:
            self._patch(entry, 0, bytes([entry.flags & ~OPEN]))
            return
        self._give_back(kept.sectors)
        self.rewrite(entry, kept.data, kept.sectors)

    def mend_system(self) -> None:
        main = self.system.main_directory()
        if not set(main.sectors).isdisjoint(self.system.bitmap_sectors()):
            raise DiskError("its directory and its map of free sectors overlap; extract its files")
        if main.fault and len(main.data) >= ENTRY_SIZE:
            whole_entries = bytearray(main.data[: len(main.data) // ENTRY_SIZE * ENTRY_SIZE])
            whole_entries[ENTRY_LENGTH:ENTRY_NAME] = _length_bytes(len(whole_entries))
            self._give_back(main.sectors)
            self._store("the main directory", bytes(whole_entries), main.sectors)

    def _give_back(self, sectors: Sequence[int]) -> None:
        """Free the sectors of something that is about to be stored in them again."""
        mapped = self.system.mapped_sectors()
        if sectors and sectors[0] not in mapped:
            raise DiskError(f"sector {sectors[0]}: it is in use, but lies beyond the disk's map")
        self.free.release(sector for sector in sectors if sector in mapped)

    def _store(self, path: str, data: bytes, preferred: Sequence[int] = ()) -> int:
        """Write a file's maps and data, and return its first map sector."""
        if len(data) > _MAX_LENGTH:
            raise DiskError(f"{path} does not fit: a file holds at most {_MAX_LENGTH:,} bytes")
        size = self.image.sector_size
        per_map = (size - MAP_HEADER_SIZE) // 2
        data_count = -(-len(data) // size)
        map_count = max(-(-data_count // per_map), 1)
        sectors = self.free.take(map_count + data_count, path, preferred)
        maps, listed = [0, *sectors[:map_count], 0], sectors[map_count:]
        for index in range(map_count):
            words = [maps[index + 2], maps[index], *listed[index * per_map : (index + 1) * per_map]]
            self.image.write(maps[index + 1], b"".join(map(word_bytes, words)))
        for index, sector in enumerate(listed):
            self.image.write(sector, data[index * size : (index + 1) * size])
        return sectors[0]

    def _add_entry(self, parent: Entry | None, name: str, raw: bytes) -> None:
        start = self._start_of(parent)
        old = self._directory(start)
        flags = old[ENTRY_SIZE : len(old) - ENTRY_SIZE + 1 : ENTRY_SIZE]
        vacant = (slot for slot, each in enumerate(flags) if each == 0 or each & DELETED)
        slot = next(vacant, len(flags))
        if slot >= MAX_ENTRIES:
            full = f"the directory is full, with {MAX_ENTRIES:,} files"
            raise DiskError(f"{path_in(parent, name)} does not fit: {full}")
        if slot < len(flags) and flags[slot]:
            self._patch_directory(start, _offset(slot), raw)
            return
        # The directory ends after the new entry, whatever lay beyond its old end.
        new = bytearray(old[: _offset(slot)] + raw)
        new[ENTRY_LENGTH:ENTRY_NAME] = _length_bytes(len(new))
        maps, listed, _ = self.system.layout("", start, start)
        sectors = [*maps, *filter(None, listed)]
        self._give_back(sectors)
        self._store(path_in(parent, name), bytes(new), sectors)
        if parent:
            self._patch(parent, ENTRY_LENGTH, _length_bytes(len(new)))

    def _start_of(self, directory: Entry | None) -> int:
        return directory.start if directory else self.system.root()

    def _directory(self, start: int) -> bytes:
        return self.system.read_directory("", start, start).data

    def _patch(self, entry: Entry, offset: int, fields: bytes) -> None:
        self._patch_directory(entry.home, _offset(entry.slot) + offset, fields)

    def _patch_directory(self, start: int, offset: int, fields: bytes) -> None:
        listed = self.system.layout("", start, start).data_sectors
        # An entry may lie across two sectors.
        for position, value in enumerate(fields, offset):
            index, place = divmod(position, self.image.sector_size)
            if index >= len(listed):
                raise DiskError(f"sector {start}: the directory there ends too soon")
            self.image.patch(listed[index], place, bytes([value]))


def _offset(slot: int) -> int:
    return (slot + 1) * ENTRY_SIZE


def _length_bytes(length: int) -> bytes:
    return length.to_bytes(3, "little")


def _entry(flags: int, start: int, length: int, name: str) -> bytes:
    fields = bytes([flags]) + word_bytes(start) + _length_bytes(length) + encode_name(name)
    return fields.ljust(ENTRY_SIZE, b"\0")


def _heading(parent_start: int, name: str) -> bytes:
    """The first entry of an empty directory."""
    return _entry(IN_USE | SUBDIRECTORY, parent_start, ENTRY_SIZE, name)
