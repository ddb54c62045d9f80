"""Directory entries and chains of sectors as DOS 2 has them. MyDOS and LiteDOS use the same."""

from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.base import Contents, Entry, FileSystem
from a8kit.disk.filesystems.dos2.vtoc import DIRECTORY_SECTORS, LAST_SHORT_LINK, ROOT_SECTOR
from a8kit.disk.image import BOOT_SECTORS
from a8kit.disk.names import decode_name
from a8kit.formats import word

ENTRY_SIZE = 16
ENTRIES_PER_SECTOR = 8
NAME_OFFSET = 5
SLOTS = DIRECTORY_SECTORS * ENTRIES_PER_SECTOR
LINK_SIZE = 3

DELETED = 0x80
IN_USE = 0x40
LOCKED = 0x20
SUBDIRECTORY = 0x10
LONG_LINKS = 0x04
MADE_BY_DOS2 = 0x02
OPEN = 0x01
HIGH_FILE = MADE_BY_DOS2 | OPEN
"""DOS 2.5's flags, in place of IN_USE, for a file that uses sectors from 720 up.

They hide the file from DOS 2.0S.
"""

_DOS1_LAST_SECTOR = 0x80


class Link(NamedTuple):
    """What the last three bytes of a file's sector say."""

    file_number: int
    next_sector: int
    bytes_used: int


class ChainedFileSystem(FileSystem):
    """A file system whose sectors link to the next, as in DOS 2. A subclass adds the free map."""

    boot_sectors = BOOT_SECTORS

    def root(self) -> int:
        return ROOT_SECTOR

    def slots(self, directory: int) -> Iterator[tuple[int, bytes]]:
        """Each slot's sector and its sixteen bytes."""
        for sector in self._directory_sectors(directory):
            data = self.image.read_or_zeros(sector)
            for offset in range(0, ENTRIES_PER_SECTOR * ENTRY_SIZE, ENTRY_SIZE):
                yield sector, data[offset : offset + ENTRY_SIZE]

    def link(self, entry: Entry, data: bytes) -> Link:
        high, low, used = data[-LINK_SIZE:]
        if entry.flags & LONG_LINKS and self._is_large():
            return Link(entry.slot, high << 8 | low, used)
        owner = entry.slot if entry.flags & LONG_LINKS else high >> 2
        if not entry.flags & (MADE_BY_DOS2 | LONG_LINKS) and len(data) == 128:
            # DOS 1 numbers a file's sectors here, and gives a length only in the last.
            used = used - _DOS1_LAST_SECTOR if used & _DOS1_LAST_SECTOR else len(data) - LINK_SIZE
        return Link(owner, (high & 3) << 8 | low, used)

    def own_findings(self) -> Iterator[Finding]:
        for entry, contents in self.catalog.items():
            if entry.is_directory or entry.left_open or contents.fault:
                continue
            if not self._is_complete(entry, contents):
                counts = f"{entry.length} sectors, but has {len(contents.sectors)}"
                yield Finding(entry.home, f"{entry.path} is listed with {counts}", harmless=True)
            if unnumbered := self._unnumbered_sector(entry, contents):
                message = f"{entry.path} lacks its file number, so DOS 2 gives error 164"
                yield Finding(unnumbered, message, harmless=True)

    def _is_large(self) -> bool:
        return self.image.sector_count > LAST_SHORT_LINK

    def _directory_sectors(self, start: int) -> Sequence[int]:
        return range(start, start + DIRECTORY_SECTORS)

    def _directory(self, start: int, prefix: str) -> Iterator[Entry]:
        return (it for it in self._used_slots(start, prefix) if not it.flags & DELETED)

    def _used_slots(self, start: int, prefix: str) -> Iterator[Entry]:
        """Yield a directory's entries, deleted ones too, up to the first never-used slot.

        DOS stops reading there.
        """
        return takewhile(lambda entry: entry.flags, self._all_slots(start, prefix))

    def _all_slots(self, start: int, prefix: str) -> Iterator[Entry]:
        for slot, (sector, raw) in enumerate(self.slots(start)):
            flags = raw[0]
            yield Entry(
                path=prefix + decode_name(raw[NAME_OFFSET:]),
                start=word(raw, 3),
                home=sector,
                slot=slot,
                flags=flags,
                length=word(raw, 1),
                locked=bool(flags & LOCKED),
                is_directory=flags & ~LOCKED == SUBDIRECTORY,
                left_open=flags & (DELETED | IN_USE | OPEN) == IN_USE | OPEN,
            )

    def _contents(self, entry: Entry) -> Contents:
        if not entry.is_directory:
            return self._follow_chain(entry)
        sectors = list(self._directory_sectors(entry.start))
        for index, sector in enumerate(sectors):
            if not self._may_hold_data(sector):
                return Contents(
                    b"", sectors[:index], self._bad_link(entry.path, entry.home, sector)
                )
        return Contents(b"", sectors)

    def _is_complete(self, entry: Entry, contents: Contents) -> bool:
        return entry.length == len(contents.sectors)

    def _follow_chain(self, entry: Entry) -> Contents:
        pieces: dict[int, bytes] = {}
        previous, sector = entry.home, entry.start
        fault = None
        while sector and not fault:
            if not self._may_hold_data(sector):
                fault = self._bad_link(entry.path, previous, sector)
            elif sector in pieces:
                fault = Finding(previous, f"{entry.path} loops back to sector {sector}")
            else:
                data = self.image.read(sector)
                owner, following, used = self.link(entry, data)
                # Several tools that make images leave the file number 0 in every link.
                if owner not in (entry.slot, 0):
                    message = (
                        f"{entry.path} is file {entry.slot}, but this sector is file {owner}'s"
                    )
                    fault = Finding(sector, message)
                elif used > len(data) - LINK_SIZE:
                    fault = Finding(sector, f"{entry.path} has a sector that claims {used} bytes")
                elif not any(data) and self._is_wiped(entry, sector, list(pieces)):
                    fault = Finding(sector, f"{entry.path} breaks off at a blank sector")
                elif any(data) and not any(data[-LINK_SIZE:]) and len(pieces) + 1 < entry.length:
                    fault = Finding(sector, f"{entry.path} breaks off at a blank link")
                else:
                    pieces[sector] = data[:used]
                    previous, sector = sector, following
        return Contents(b"".join(pieces.values()), list(pieces), fault)

    def _is_wiped(self, entry: Entry, sector: int, earlier: list[int]) -> bool:
        """Whether a sector of zeros, which follows the `earlier` ones, has lost what it held.

        Imaging tools write zeros for a sector that they can't read. But zeros are also a lawful
        empty last sector, in file 0 and on the disks of tools that write no file numbers.
        """
        if sector in self.image.bad_sectors:
            # The image file records why this sector is bad, and `contents` reports that instead.
            return False
        if len(earlier) + 1 < entry.length:
            return True
        if entry.flags & LONG_LINKS or not entry.slot:
            return False
        telling_sectors = earlier or [it.start for it in self._used_slots(ROOT_SECTOR, "")]
        held = filter(self._may_hold_data, telling_sectors)
        return any(self.link(entry, self.image.read(each)).file_number for each in held)

    def _may_hold_data(self, sector: int) -> bool:
        return self.boot_sectors < sector <= self.image.sector_count

    def _unnumbered_sector(self, entry: Entry, contents: Contents) -> int | None:
        if entry.flags & LONG_LINKS:
            return None
        for sector in contents.sectors:
            if self.link(entry, self.image.read(sector)).file_number != entry.slot:
                return sector
        return None
