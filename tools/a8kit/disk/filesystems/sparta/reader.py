"""Reading SpartaDOS disks."""

import struct
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.base import Contents, Entry, FileSystem
from a8kit.disk.filesystems.bitmap import set_bits
from a8kit.disk.image import BOOT_SECTORS, Image
from a8kit.disk.names import decode_name
from a8kit.formats import word

# Fields of sector 1
MARK, ROOT_MAP, TOTAL, FREE_COUNT, BITMAP_LENGTH, BITMAP = 7, 9, 11, 13, 15, 16
SEARCH_STARTS, VOLUME_NAME, SIZE_CODE, CHANGE_COUNT, BOOT_FILE = 18, 22, 31, 38, 40
SIZE_CODES = {128: 0x80, 256: 0x00, 512: 0x01}
_MARKS = (0x80, 0x40)

MAP_HEADER_SIZE = 4
"""The bytes at the start of a map sector: the numbers of the next one and the previous one."""

# Fields of a directory's entry, and its flags
ENTRY_START, ENTRY_LENGTH, ENTRY_NAME, ENTRY_DATE, ENTRY_SIZE = 1, 3, 6, 17, 23
LOCKED, IN_USE, DELETED, SUBDIRECTORY, OPEN = 0x01, 0x08, 0x10, 0x20, 0x80

_DIRECTORY_LIMIT = 1 << 16


class SpartaLayout(NamedTuple):
    """The sectors that hold a SpartaDOS file and its map."""

    maps: list[int]
    data_sectors: list[int]
    """The sectors of the data, in order. A 0 is a hole, which reads as zeros."""
    fault: Finding | None


class Sparta(FileSystem):
    name = "SpartaDOS"

    def __init__(self, image: Image) -> None:
        super().__init__(image)
        self._header = image.read(1)
        self._boot_sectors = 1 if image.sector_size == 512 else BOOT_SECTORS

    @staticmethod
    def is_present(image: Image) -> bool:
        if 1 not in image:
            return False
        header = image.read(1)
        last = max(word(header, TOTAL), image.sector_count)
        return (
            header[MARK] in _MARKS
            and header[SIZE_CODE] == SIZE_CODES[image.sector_size]
            and header[BITMAP_LENGTH] > 0
            and 1 < word(header, BITMAP) <= image.sector_count
            and 1 < word(header, ROOT_MAP) <= last
        )

    def root(self) -> int:
        return word(self._header, ROOT_MAP)

    def free_count(self) -> int:
        return word(self.image.read(1), FREE_COUNT)

    def free_sectors(self) -> set[int]:
        bitmap = b"".join(map(self.image.read, self.bitmap_sectors()))
        return set_bits(bitmap).intersection(self.mapped_sectors())

    def mapped_sectors(self) -> range:
        room = self._header[BITMAP_LENGTH] * self.image.sector_size * 8
        return range(1, min(word(self._header, TOTAL) + 1, room))

    def bitmap_sectors(self) -> list[int]:
        first = word(self._header, BITMAP)
        # A spoilt length must not make the files that follow pass for part of the map.
        needed = word(self._header, TOTAL) // 8 // self.image.sector_size + 1
        sectors = range(first, first + min(self._header[BITMAP_LENGTH], needed))
        return [sector for sector in sectors if self._may_hold_data(sector)]

    def system_sectors(self) -> set[int]:
        boot = range(1, self._boot_sectors + 1)
        return {*boot, *self.bitmap_sectors(), *self.main_directory().sectors}

    def spare_sectors(self) -> set[int]:
        after_bitmap = word(self._header, BITMAP) + self._header[BITMAP_LENGTH]
        return {word(self._header, TOTAL), after_bitmap - 1}

    def own_findings(self) -> Iterator[Finding]:
        main = self.main_directory()
        if main.fault:
            yield main.fault
        if shared := set(main.sectors).intersection(self.bitmap_sectors()):
            yield Finding(min(shared), "the main directory runs into the map of free sectors")
        claimed, actual = self.free_count(), len(self.free_sectors())
        if claimed != actual:
            message = f"the disk counts {claimed} free sectors, but its map shows {actual}"
            yield Finding(1, message, harmless=True)

    def main_directory(self) -> Contents:
        return self.read_directory("the main directory", 1, self.root())

    def read_directory(self, path: str, home: int, start: int) -> Contents:
        """Read a directory's bytes.

        A directory's own first entry has its length; its parent's copy is often stale.
        """
        heading = self._read(path, home, start, ENTRY_SIZE)
        if len(heading.data) < ENTRY_SIZE:
            return heading
        length = min(max(_length(heading.data), ENTRY_SIZE), _DIRECTORY_LIMIT)
        return self._read(path, home, start, length)

    def layout(self, path: str, home: int, start: int) -> SpartaLayout:
        maps: dict[int, None] = {}
        listed: list[int] = []
        previous, sector = home, start
        while sector:
            if not self._may_hold_data(sector):
                return SpartaLayout(list(maps), listed, self._bad_link(path, previous, sector))
            if sector in maps:
                loop = Finding(previous, f"{path} loops back to sector {sector}")
                return SpartaLayout(list(maps), listed, loop)
            maps[sector] = None
            data = self.image.read(sector)
            for (target,) in struct.iter_unpack("<H", data[MAP_HEADER_SIZE:]):
                if target and not self._may_hold_data(target):
                    return SpartaLayout(list(maps), listed, self._bad_link(path, sector, target))
                listed.append(target)
            if len(listed) > 2 * len(self.mapped_sectors()) + len(data):
                overlong = Finding(sector, f"{path} has a map larger than the disk")
                return SpartaLayout(list(maps), listed, overlong)
            previous, sector = sector, word(data, 0)
        return SpartaLayout(list(maps), listed, None)

    def _directory(self, start: int, prefix: str) -> Iterator[Entry]:
        entries = self._used_slots(start, prefix)
        return (entry for entry in entries if entry.flags & (IN_USE | DELETED) == IN_USE)

    def _deleted_entries(self, start: int, prefix: str) -> Iterator[Entry]:
        for entry in self._used_slots(start, prefix):
            if entry.flags & DELETED and entry.start and not entry.is_directory:
                yield entry._replace(left_open=False)

    def _is_as_deleted(self, entry: Entry, contents: Contents) -> bool:
        """Whether a deleted file's sectors are still its own.

        The map must be a file's first, and list just the sectors that the length calls for.
        """
        listed = self.layout(entry.path, entry.home, entry.start).data_sectors
        needed = -(-entry.length // self.image.sector_size)
        is_first = word(self.image.read(entry.start), 2) == 0
        # SpartaDOS takes a sector ahead of need, when a file ends at the end of one.
        return is_first and all(listed[:needed]) and not any(listed[needed + 1 :])

    def _used_slots(self, start: int, prefix: str) -> Iterator[Entry]:
        data = self.read_directory(prefix, start, start).data
        for slot, offset in enumerate(range(ENTRY_SIZE, len(data) - ENTRY_SIZE + 1, ENTRY_SIZE)):
            raw = data[offset : offset + ENTRY_SIZE]
            flags = raw[0]
            if flags == 0:
                return
            yield Entry(
                path=prefix + decode_name(raw[ENTRY_NAME:ENTRY_DATE]),
                start=word(raw, ENTRY_START),
                home=start,
                slot=slot,
                flags=flags,
                length=_length(raw),
                locked=bool(flags & LOCKED),
                is_directory=bool(flags & SUBDIRECTORY),
                left_open=bool(flags & OPEN),
            )

    def _contents(self, entry: Entry) -> Contents:
        if entry.is_directory:
            return self.read_directory(entry.path, entry.home, entry.start)._replace(data=b"")
        return self._read(entry.path, entry.home, entry.start, entry.length)

    def _is_complete(self, entry: Entry, contents: Contents) -> bool:
        return entry.is_directory or super()._is_complete(entry, contents)

    def _read(self, path: str, home: int, start: int, length: int) -> Contents:
        maps, listed, fault = self.layout(path, home, start)
        size = self.image.sector_size
        pieces = (self.image.read(sector) if sector else bytes(size) for sector in listed)
        data = b"".join(islice(pieces, -(-length // size)))[:length]
        sectors = maps + [sector for sector in listed if sector]
        if len(data) < length and not fault:
            message = f"{path} is listed with {length} bytes, but its map ends after {len(data)}"
            fault = Finding(maps[-1] if maps else home, message)
        if len(set(sectors)) < len(sectors) and not fault:
            fault = Finding(start, f"{path} has a map that lists a sector twice")
        return Contents(data, sectors, fault)

    def _may_hold_data(self, sector: int) -> bool:
        return self._boot_sectors < sector <= self.image.sector_count


def _length(entry: bytes) -> int:
    return int.from_bytes(entry[ENTRY_LENGTH:ENTRY_NAME], "little")
