"""Reading Atari DOS 3, which hands out blocks of eight sectors.

Sectors 16 to 23 are the directory. Sector 24 is a table with a byte for each block: the number of
the file's next block, or a mark for its last block or for a free one.
"""

from collections.abc import Iterator

from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.base import Contents, Entry, FileSystem
from a8kit.disk.image import Image
from a8kit.disk.names import decode_name
from a8kit.formats import word

_DIRECTORY = range(16, 24)
_TABLE_SECTOR = 24
_FIRST_DATA_SECTOR = 25
_BLOCK_SECTORS = 8
_BLOCK_SIZE = 1024
_ENTRY_SIZE = 16
_BLOCK_COUNT, _MARK = 14, 15  # in the directory's first entry, which is not a file's
_DOS3_MARK = 0xA5

_OPEN, _LOCKED, _EXISTS, _EVER_USED = 0x01, 0x02, 0x40, 0x80
_LAST_BLOCK, _FREE_BLOCK, _RESERVED_BLOCK = 0xFD, 0xFE, 0xFF


class Dos3(FileSystem):
    name = "DOS 3"

    def __init__(self, image: Image) -> None:
        super().__init__(image)
        block_count = image.read(_DIRECTORY[0])[_BLOCK_COUNT]
        self._table = image.read(_TABLE_SECTOR)[:block_count]

    @staticmethod
    def is_present(image: Image) -> bool:
        if image.sector_size != 128 or _TABLE_SECTOR not in image:
            return False
        heading = image.read(_DIRECTORY[0])
        is_marked = heading[_MARK] == _DOS3_MARK and not any(heading[:_BLOCK_COUNT])
        return is_marked and 0 < heading[_BLOCK_COUNT] <= 128

    def root(self) -> int:
        return _DIRECTORY[0]

    def free_count(self) -> int:
        return len(self.free_sectors())

    def free_sectors(self) -> set[int]:
        return self._sectors_marked(_FREE_BLOCK)

    def mapped_sectors(self) -> range:
        return range(1, _sectors_of(len(self._table)).start)

    def system_sectors(self) -> set[int]:
        return set(range(1, _FIRST_DATA_SECTOR))

    def spare_sectors(self) -> set[int]:
        return self._sectors_marked(_RESERVED_BLOCK)

    def own_findings(self) -> Iterator[Finding]:
        """Yield nothing, since DOS 3 keeps no counts that could be wrong."""
        return iter(())

    def _sectors_marked(self, mark: int) -> set[int]:
        blocks = (block for block, value in enumerate(self._table) if value == mark)
        return {sector for block in blocks for sector in _sectors_of(block)}

    def _directory(self, start: int, prefix: str) -> Iterator[Entry]:
        data = b"".join(map(self.image.read, _DIRECTORY))
        for slot, offset in enumerate(range(_ENTRY_SIZE, len(data), _ENTRY_SIZE)):
            raw = data[offset : offset + _ENTRY_SIZE]
            if not raw[0] & _EVER_USED:
                return
            if raw[0] & _EXISTS:
                yield Entry(
                    path=decode_name(raw[1:12]),
                    start=raw[13],
                    home=start + offset // self.image.sector_size,
                    slot=slot,
                    flags=raw[0],
                    length=_length(blocks=raw[12], low_word=word(raw, 14)),
                    locked=bool(raw[0] & _LOCKED),
                    is_directory=False,
                    left_open=bool(raw[0] & _OPEN),
                )

    def _contents(self, entry: Entry) -> Contents:
        sectors, problem = self._follow_blocks(entry.start)
        data = b"".join(map(self.image.read, sectors))[: entry.length]
        if len(data) < entry.length and not problem:
            problem = f"is listed with {entry.length} bytes, but its blocks end after {len(data)}"
        fault = Finding(_TABLE_SECTOR, f"{entry.path} {problem}") if problem else None
        return Contents(data, sectors, fault)

    def _follow_blocks(self, block: int) -> tuple[list[int], str | None]:
        sectors: list[int] = []
        while block != _LAST_BLOCK:
            if block >= len(self._table) or self._table[block] > _LAST_BLOCK:
                return sectors, f"leads to block {block}, which is not in use"
            if _sectors_of(block).start in sectors:
                return sectors, f"loops back to block {block}"
            sectors += filter(self.image.__contains__, _sectors_of(block))
            if _sectors_of(block)[-1] not in self.image:
                return sectors, f"leads to block {block}, beyond the image's end"
            block = self._table[block]
        return sectors, None


def _sectors_of(block: int) -> range:
    first = _FIRST_DATA_SECTOR + block * _BLOCK_SECTORS
    return range(first, first + _BLOCK_SECTORS)


def _length(blocks: int, low_word: int) -> int:
    """Work out a file's length in bytes.

    An entry has only the low 16 bits of the length, and the count of blocks gives the rest.
    """
    before_last_block = max(blocks - 1, 0) * _BLOCK_SIZE
    in_last_block = (low_word - before_last_block) % 0x10000
    if in_last_block > _BLOCK_SIZE:
        in_last_block %= _BLOCK_SIZE
    return before_last_block + in_last_block
