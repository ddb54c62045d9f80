"""Changing a disk of the DOS 2 family."""

from collections.abc import Sequence

from a8kit.disk.errors import DiskError
from a8kit.disk.filesystems.base import Contents, Entry
from a8kit.disk.filesystems.bitmap import FreeMap
from a8kit.disk.filesystems.dos2.chains import (
    DELETED,
    ENTRIES_PER_SECTOR,
    ENTRY_SIZE,
    HIGH_FILE,
    LINK_SIZE,
    LOCKED,
    LONG_LINKS,
    NAME_OFFSET,
    SLOTS,
    SUBDIRECTORY,
)
from a8kit.disk.filesystems.dos2.reader import Dos2
from a8kit.disk.filesystems.dos2.vtoc import (
    DIRECTORY_SECTORS,
    FIRST_HIGH_SECTOR,
    LAST_SHORT_LINK,
    ROOT_SECTOR,
    Vtoc,
)
from a8kit.disk.filesystems.editor import Editor, path_in
from a8kit.disk.image import Image
from a8kit.disk.names import encode_name
from a8kit.formats import word_bytes


def sectors_needed(size: int, sector_size: int) -> int:
    """How many sectors a file of this size takes. Even an empty file takes one."""
    return max(-(-size // (sector_size - LINK_SIZE)), 1)


def complete_remnant(image: Image) -> None:
    """Extend an image that ends before its directory to 720 sectors, and give it a VTOC.

    The directory is empty, and all the sectors that the image had are marked as used.
    """
    end = image.sector_count
    image.grow(FIRST_HIGH_SECTOR)
    Vtoc.format(image)
    vtoc = Vtoc(image)
    vtoc.store(FreeMap(sector for sector in vtoc.free() if sector > end))


class Dos2Editor(Editor[Dos2]):
    """The editor for DOS 2 and MyDOS disks.

    It takes the lowest free slot and sectors, as DOS 2 and the D: handler do.
    """

    def reserved_by_format(self) -> set[int]:
        return self.system.vtoc.unusable()

    def extend_image(self) -> None:
        vtoc = self.system.vtoc
        if vtoc.mapped()[-1] in self.image:
            return
        lost_second_vtoc = vtoc.is_dos25 and not vtoc.has_second
        used = [sector for held in self.system.catalog.values() for sector in held.sectors]
        self.image.grow(vtoc.full_size())
        if lost_second_vtoc:
            vtoc = self.system.vtoc = Vtoc(self.image)
            high = set(range(FIRST_HIGH_SECTOR, vtoc.mapped().stop))
            self.free.release(high.difference(used, vtoc.unusable()))

    def save_map(self) -> None:
        self.system.vtoc.store(self.free)

    def create(
        self, parent: Entry | None, name: str, data: bytes, preferred: Sequence[int] = ()
    ) -> None:
        self.rewrite(self._new_entry(parent, name), data, preferred)

    def make_directory(self, parent: Entry | None, name: str) -> None:
        if not self.system.is_mydos:
            raise DiskError(
                f"{self.system.name} has no directories, so there can be no {name}/; "
                "a8kit disk new --format mydos makes a disk that has"
            )
        entry = self._new_entry(parent, name)
        sectors = self.free.take_run(DIRECTORY_SECTORS, entry.path)
        for sector in sectors:
            self.image.write(sector, b"")
        self._set_fields(entry, SUBDIRECTORY, sectors)

    def rewrite(self, entry: Entry, data: bytes, preferred: Sequence[int] = ()) -> None:
        capacity = self.image.sector_size - LINK_SIZE
        needed = sectors_needed(len(data), self.image.sector_size)
        chain = self.free.take(needed, entry.path, preferred)
        pieces = [data[index * capacity : (index + 1) * capacity] for index in range(needed)]
        for sector, piece in zip(chain, pieces, strict=True):
            self.image.write(sector, piece)
        self._link_up(entry, self.system.new_file_flags(), chain, [len(it) for it in pieces])

    def strike_out(self, entry: Entry) -> None:
        self._patch(entry, 0, bytes([DELETED]))

    def rename(self, entry: Entry, name: str) -> None:
        self._patch(entry, NAME_OFFSET, encode_name(name))

    def move(self, entry: Entry, parent: Entry | None, name: str) -> None:
        moved, sectors = self._new_entry(parent, name), self.system.contents(entry).sectors
        if entry.is_directory:
            self._set_fields(moved, entry.flags, sectors)
        else:
            # The file's number in each link is that of its slot, which has changed.
            self._adopt_chain(moved, entry, sectors)
        self.strike_out(entry)

    def set_locked(self, entry: Entry, locked: bool) -> None:
        self._patch(entry, 0, bytes([entry.flags | LOCKED if locked else entry.flags & ~LOCKED]))

    def undelete(self, entry: Entry, name: str) -> None:
        chain = self.system.contents(entry).sectors
        self.free.claim(chain)
        self._adopt_chain(entry, entry, chain)
        self.rename(entry, name)

    def mend_file(self, entry: Entry, kept: Contents) -> None:
        # The sectors stay where they are, since a program may have NOTEd them.
        self._adopt_chain(entry, entry, kept.sectors)

    def mend_system(self) -> None:
        if self.system.vtoc.is_guessed:
            self.system.vtoc.store_header()

    def close_gaps(self) -> None:
        """Mark as deleted the slots that lie between a directory's end and its stranded files."""
        for start, stranded in list(self.system.directory_gaps()):
            slots = list(self.system.slots(start))
            end = next(slot for slot, (_, raw) in enumerate(slots) if not raw[0])
            kept, after = {entry.slot for entry in stranded}, stranded[-1].slot + 1
            for slot, (sector, _) in list(enumerate(slots))[end : after + 1]:
                if slot not in kept:
                    flags = 0 if slot == after else DELETED
                    self._patch(Entry("", 0, sector, slot, 0), 0, bytes([flags]))

    def rejoin(self, entry: Entry, head: list[int], hole: int, tail: list[int]) -> None:
        """Make one file of two chains, with `hole` sectors of zeros between them."""
        capacity = self.image.sector_size - LINK_SIZE
        filling = self.free.take(hole, entry.path, range(max(tail[0] - hole, 0), tail[0]))
        for sector in filling:
            self.image.write(sector, bytes(capacity + LINK_SIZE - 1) + bytes([capacity]))
        self._adopt_chain(entry, entry, [*head, *filling, *tail])

    def enter_chain(self, name: str, former: Entry, chain: list[int]) -> None:
        """Give a lost chain an entry in the main directory.

        If possible it avoids the slots of deleted files, which `undelete` needs. `former` is the
        entry for which the chain's links were written.
        """
        slots = list(self.system.slots(ROOT_SECTOR))
        vacant = [slot for slot, (_, raw) in enumerate(slots) if raw[0] == 0 or raw[0] & DELETED]
        blank = [slot for slot in vacant if not slots[slot][1][0] or not any(slots[slot][1][1:])]
        self._adopt_chain(self._new_entry(None, name, min(blank, default=0)), former, chain)

    def _adopt_chain(self, entry: Entry, former: Entry, chain: list[int]) -> None:
        """Make `entry` a closed file of the sectors in `chain`, and rewrite their links for it.

        `former` is the entry for which the present links were written.
        """
        if not chain:
            self.rewrite(entry, b"")
            return
        used = [self.system.link(former, self.image.read(sector)).bytes_used for sector in chain]
        flags = self.system.new_file_flags() | former.flags & (LOCKED | LONG_LINKS)
        self._link_up(entry, flags, chain, used)

    def _link_up(self, entry: Entry, flags: int, chain: list[int], used: list[int]) -> None:
        if max(chain) > LAST_SHORT_LINK:
            flags |= LONG_LINKS
        number = 0 if flags & LONG_LINKS else entry.slot << 10
        for sector, following, count in zip(chain, [*chain[1:], 0], used, strict=True):
            link = (number | following).to_bytes(2, "big") + bytes([count])
            self.image.patch(sector, self.image.sector_size - LINK_SIZE, link)
        if self.system.vtoc.has_second and max(chain) >= FIRST_HIGH_SECTOR:
            flags = HIGH_FILE | flags & (LOCKED | LONG_LINKS)
        self._set_fields(entry, flags, chain)

    def _new_entry(self, parent: Entry | None, name: str, first: int = 0) -> Entry:
        """The first vacant slot from `first` on, with the name written in."""
        path = path_in(parent, name)
        slots = list(self.system.slots(parent.start if parent else ROOT_SECTOR))
        for slot, (sector, raw) in enumerate(slots):
            if slot >= first and (raw[0] == 0 or raw[0] & DELETED):
                entry = Entry(path, start=0, home=sector, slot=slot, flags=0)
                self.rename(entry, name)
                if raw[0] == 0 and slot + 1 < SLOTS:
                    # Whatever lies beyond the directory's end must not come to light.
                    self._patch(entry._replace(home=slots[slot + 1][0], slot=slot + 1), 0, b"\0")
                return entry
        raise DiskError(f"{path} does not fit: the directory is full, with {SLOTS} files")

    def _set_fields(self, entry: Entry, flags: int, sectors: Sequence[int]) -> None:
        self._patch(entry, 0, bytes([flags]) + word_bytes(len(sectors)) + word_bytes(sectors[0]))

    def _patch(self, entry: Entry, offset: int, fields: bytes) -> None:
        self.image.patch(entry.home, entry.slot % ENTRIES_PER_SECTOR * ENTRY_SIZE + offset, fields)
