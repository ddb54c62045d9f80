"""Maps of free sectors. On every Atari file system a 1 bit is a free sector, top bit first."""

from collections.abc import Iterable, Sequence

from a8kit.disk.errors import DiskError
from a8kit.disk.image import MAX_SECTORS

_USED, _FREE = b"01"


def set_bits(bitmap: bytes, first: int = 0) -> set[int]:
    """The positions of the 1 bits, counting from `first`."""
    bits = f"{int.from_bytes(bitmap, 'big'):0{len(bitmap) * 8}b}"
    return {position for position, bit in enumerate(bits, first) if bit == "1"}


def lack_of_room(needed: int, free: int) -> str:
    lacking = needed - free
    verb = "sector is" if lacking == 1 else "sectors are"
    return f"{lacking:,} {verb} lacking ({needed:,} needed, {free:,} free)"


class NoRoomError(DiskError):
    """There are too few free sectors."""


class FreeMap:
    """The free sectors, while a disk is being edited.

    It holds a digit for each sector, so that searching and counting are done by `bytearray`, and
    stay quick on a disk of 16 MB.
    """

    def __init__(self, free: Iterable[int]) -> None:
        self._digits = bytearray([_USED]) * (MAX_SECTORS + 1)
        self.release(free)

    def __contains__(self, sector: int) -> bool:
        return self._digits[sector] == _FREE

    def count(self, first: int = 0) -> int:
        return self._digits.count(_FREE, first)

    def lowest(self) -> int:
        """The lowest free sector, or 0 if the disk is full."""
        return max(self._digits.find(_FREE), 0)

    def release(self, sectors: Iterable[int]) -> None:
        for sector in sectors:
            self._digits[sector] = _FREE

    def claim(self, sectors: Iterable[int]) -> None:
        for sector in sectors:
            self._digits[sector] = _USED

    def take(self, count: int, path: str, preferred: Sequence[int] = ()) -> list[int]:
        """Claim sectors for the file `path`: the `preferred` ones if free, then the lowest."""
        if count > self.count():
            raise NoRoomError(f"{path} does not fit: {lack_of_room(count, self.count())}")
        taken = [sector for sector in preferred if sector in self][:count]
        self.claim(taken)
        sector = 0
        while len(taken) < count:
            sector = self._digits.index(_FREE, sector + 1)
            taken.append(sector)
        self.claim(taken)
        return taken

    def take_run(self, count: int, path: str) -> range:
        """Claim the first run of `count` consecutive free sectors."""
        first = self._digits.find(bytes([_FREE]) * count)
        if first < 0:
            raise NoRoomError(f"{path} does not fit: it needs {count} free sectors in a row")
        run = range(first, first + count)
        self.claim(run)
        return run

    def to_bytes(self, size: int) -> bytes:
        return int(self._digits[: size * 8].ljust(size * 8, b"0"), 2).to_bytes(size, "big")
