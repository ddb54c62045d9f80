"""The D: handler with a disk in memory, by which an executable carries files. See ram_disk.s."""

import math
from typing import NamedTuple

from a8kit.disk.boot import assembled, handler
from a8kit.disk.executable import RUNAD, Segment
from a8kit.disk.filesystems.bitmap import FreeMap
from a8kit.disk.filesystems.dos2.vtoc import DIRECTORY_SECTORS, VTOC_SECTOR, Vtoc
from a8kit.disk.image import BOOT_SECTORS, Image
from a8kit.formats import word_bytes

FREE_SECTORS = 16
"""How many sectors the program has for the files that it writes."""

_STAGE, _PAGE, _SECTOR_SIZE, _ENTRIES_IN_A_SECTOR = 0x2000, 256, 128, 8
_FIELDS = len(handler.MEMORY)
_FIELDS_SIZE = 9


class RamDisk(NamedTuple):
    sectors: bytes
    """The VTOC, the start of the directory, and the files' own sectors."""
    system_sectors: int
    """How many of those are the VTOC's and the directory's."""
    is_empty: bool

    @classmethod
    def of(cls, image: Image, file_count: int) -> "RamDisk":
        """Cut down a new DOS 2.0S disk, whose files all lie below its directory."""
        vtoc = Vtoc(image)
        first_free = min(vtoc.free())
        vtoc.store(FreeMap(range(first_free, first_free + FREE_SECTORS)))
        # A new file takes a sector or more, and the entry after the last one ends the directory.
        entries = file_count + FREE_SECTORS + 1
        count = 1 + min(math.ceil(entries / _ENTRIES_IN_A_SECTOR), DIRECTORY_SECTORS)
        numbers = [*range(VTOC_SECTOR, VTOC_SECTOR + count), *range(BOOT_SECTORS + 1, first_free)]
        return cls(b"".join(map(image.read, numbers)), count, not file_count)

    @property
    def staged_end(self) -> int:
        """The first address above what is loaded. It is never below `end`."""
        return _whole_pages(_STAGE + len(assembled("ram_disk")) + len(self.sectors))

    @property
    def end(self) -> int:
        """The first address that is free while the program runs, which becomes MEMLO."""
        size = len(assembled("ram_disk")) + len(self.sectors) + FREE_SECTORS * _SECTOR_SIZE
        return _whole_pages(handler.MEMORY.start + size)

    def segments(self, program_start: int, is_basic: bool) -> list[Segment]:
        """The segments that install the disk, and then go to `program_start`.

        An empty disk gives way to the DOS that loads it, whose files outlast the power.
        """
        code = bytearray(assembled("ram_disk"))
        staged_pages = math.ceil(len(self.sectors) / _PAGE)
        code[_FIELDS : _FIELDS + _FIELDS_SIZE] = (
            bytes([self.is_empty, self.system_sectors])
            + word_bytes(len(self.sectors) // _SECTOR_SIZE + FREE_SECTORS)
            + bytes([staged_pages, self.end // _PAGE, is_basic])
            + word_bytes(program_start)
        )
        entry = _STAGE + _FIELDS + _FIELDS_SIZE
        return [Segment(_STAGE, bytes(code) + self.sectors), Segment.vector(RUNAD, entry)]


def _whole_pages(size: int) -> int:
    return math.ceil(size / _PAGE) * _PAGE
