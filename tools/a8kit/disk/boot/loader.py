"""A disk with no file system that boots one executable, wherever that loads. See loader.s."""

from collections.abc import Sequence

from a8kit.disk.boot import assembled
from a8kit.disk.executable import INITAD, RUNAD, Segment
from a8kit.disk.image import BOOT_SECTORS, word, word_bytes
from a8kit.errors import A8Error

_SECTOR_SIZE, _FEWEST_SECTORS, _MOST_SECTORS = 128, 720, 0xFFFF
_OWN_PAGE, _MEMORY_NEEDED = 7, 0x180
_START_ADDRESS, _RUN_ROUTINE = 4, 9
# Programs expect a loader on page 7. The OS boots through page 4, and has its screen at $BC00.
_PAGES = (_OWN_PAGE, 5, 6, *range(8, 0xBA))
_ATR_MAGIC, _ATR_PARAGRAPH = b"\x96\x02", 16


def loader_disk(segments: Sequence[Segment], name: str) -> bytes:
    """Return an ATR."""
    page = next((page for page in _PAGES if _is_free(page, segments)), None)
    if page is None:
        raise A8Error(f"{name}: it leaves no memory for a loader")
    moves = bytes.maketrans(bytes([_OWN_PAGE, _OWN_PAGE + 1]), bytes([page, page + 1]))
    loader = assembled("loader").translate(moves)
    do_nothing = Segment.vector(RUNAD, word(loader, _START_ADDRESS))
    run = Segment.vector(INITAD, (page << 8) + _RUN_ROUTINE)
    stream = b"".join(segment.to_bytes() for segment in (do_nothing, *segments, run))
    sectors = max(BOOT_SECTORS - len(stream) // -_SECTOR_SIZE, _FEWEST_SECTORS)
    if sectors > _MOST_SECTORS:
        raise A8Error(f"{name}: it is too large for a disk")
    data = loader.ljust(BOOT_SECTORS * _SECTOR_SIZE, b"\0") + stream
    high, low = divmod(sectors * _SECTOR_SIZE // _ATR_PARAGRAPH, 0x10000)
    header = _ATR_MAGIC + word_bytes(low) + word_bytes(_SECTOR_SIZE) + word_bytes(high)
    return header.ljust(_ATR_PARAGRAPH, b"\0") + data.ljust(sectors * _SECTOR_SIZE, b"\0")


def _is_free(page: int, segments: Sequence[Segment]) -> bool:
    span = range(page << 8, (page << 8) + _MEMORY_NEEDED)
    return not any(segment.overlaps(span) for segment in segments)
