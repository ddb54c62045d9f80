"""A disk with no file system that boots one executable, wherever that loads. See loader.s."""

import math
from collections.abc import Sequence

from a8kit.diagnostics import A8Error
from a8kit.disk.boot import assembled
from a8kit.disk.executable import INITAD, RUNAD, Segment
from a8kit.disk.image import BOOT_SIZE, MAX_SECTORS, Image
from a8kit.formats import word

_SECTOR_SIZE, _FEWEST_SECTORS = 128, 720
_OWN_PAGE, _MEMORY_NEEDED = 7, 0x180
_START_ADDRESS, _RUN_ROUTINE = 4, 9
# Programs expect a loader on page 7. The OS boots through page 4, and has its screen at $BC00.
_PAGES = (_OWN_PAGE, 5, 6, *range(8, 0xBA))


def loader_disk(segments: Sequence[Segment], name: str) -> bytes:
    """Return an ATR with no file system, which boots these segments of an executable."""
    page = next((page for page in _PAGES if _is_free(page, segments)), None)
    if page is None:
        raise A8Error("it leaves no memory for a loader", name)
    # In the loader, these two values occur only as the high bytes of its own addresses.
    moves = bytes.maketrans(bytes([_OWN_PAGE, _OWN_PAGE + 1]), bytes([page, page + 1]))
    loader = assembled("loader").translate(moves)
    do_nothing = Segment.vector(RUNAD, word(loader, _START_ADDRESS))
    run = Segment.vector(INITAD, (page << 8) + _RUN_ROUTINE)
    stream = b"".join(segment.to_bytes() for segment in (do_nothing, *segments, run))
    data = loader.ljust(BOOT_SIZE, b"\0") + stream
    sectors = max(math.ceil(len(data) / _SECTOR_SIZE), _FEWEST_SECTORS)
    if sectors > MAX_SECTORS:
        raise A8Error("it is too large for a disk", name)
    return Image(data.ljust(sectors * _SECTOR_SIZE, b"\0"), _SECTOR_SIZE).to_atr()


def _is_free(page: int, segments: Sequence[Segment]) -> bool:
    span = range(page << 8, (page << 8) + _MEMORY_NEEDED)
    return not any(segment.overlaps(span) for segment in segments)
