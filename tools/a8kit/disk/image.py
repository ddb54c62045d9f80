"""A disk as numbered sectors, whatever container it came in."""

from collections.abc import Iterator
from contextlib import contextmanager

from a8kit.disk.errors import DiskError
from a8kit.formats import ATR_HEADER_SIZE, ATR_MAGIC, word_bytes

IMAGE_LIMIT = 34_000_000
"""The largest image in bytes, packed or not. The largest volume is 65,535 sectors of 512 bytes."""

ARCHIVE_LIMIT = 100_000_000
"""The largest archive in bytes, packed. Each file in it has the limit of a disk image."""

MAX_SECTORS = 0xFFFF

GEOMETRIES = {"single": (720, 128), "enhanced": (1040, 128), "double": (720, 256)}
"""Sector count and sector size, by density."""

BOOT_SECTORS = 3
BOOT_SECTOR_SIZE = 128
BOOT_SIZE = BOOT_SECTORS * BOOT_SECTOR_SIZE


class Image:
    """A disk's sectors, numbered from 1, which lie one after another in `body`.

    In double density the three boot sectors are short, and tools store them in several ways.
    `boot_layout` gives the room that each of them has in `body`, and the offset of sector 4.
    """

    def __init__(
        self, body: bytes, sector_size: int, boot_layout: tuple[int, int] | None = None
    ) -> None:
        self.body = bytearray(body)
        self.sector_size = sector_size
        self.bad_sectors: dict[int, str] = {}
        """The sectors that the drive could not read, each with a reason such as "is missing"."""
        self._boot_size = 512 if sector_size == 512 else BOOT_SECTOR_SIZE
        usual_layout = (self._boot_size, BOOT_SECTORS * self._boot_size)
        self._boot_slot, self._boot_area = boot_layout or usual_layout
        self._undo: dict[int, bytes] | None = None
        self.sector_count = self._count_sectors()

    @classmethod
    def blank(cls, sector_count: int, sector_size: int) -> "Image":
        image = cls(b"", sector_size)
        image.grow(sector_count)
        return image

    @property
    def density(self) -> str | None:
        geometry = (self.sector_count, self.sector_size)
        return next((name for name, known in GEOMETRIES.items() if known == geometry), None)

    def __contains__(self, sector: int) -> bool:
        return 1 <= sector <= self.sector_count

    def read(self, sector: int) -> bytes:
        return bytes(self.body[self._span(sector)])

    def read_or_zeros(self, sector: int) -> bytes:
        """Like `read`, for a sector that an image which is cut short may lack."""
        return self.read(sector) if sector in self else bytes(self.sector_size)

    def write(self, sector: int, data: bytes) -> None:
        """Replace the sector, padding `data` with zeros."""
        span = self._span(sector)
        self.bad_sectors.pop(sector, None)
        if self._undo is not None and sector not in self._undo:
            self._undo[sector] = bytes(self.body[span])
        self.body[span] = data.ljust(span.stop - span.start, b"\0")

    def patch(self, sector: int, offset: int, data: bytes) -> None:
        """Replace some of the sector's bytes."""
        old = self.read(sector)
        self.write(sector, old[:offset] + data + old[offset + len(data) :])

    def write_boot_record(self, data: bytes) -> bytes:
        """Fill the three boot sectors from `data`, and return the rest of it."""
        for index in range(BOOT_SECTORS):
            self.write(index + 1, data[index * BOOT_SECTOR_SIZE :][:BOOT_SECTOR_SIZE])
        return data[BOOT_SIZE:]

    def grow(self, sector_count: int) -> None:
        """Add empty sectors, until there are at least this many."""
        if sector_count > self.sector_count:
            self.body += bytes(self._offset(sector_count + 1) - len(self.body))
            self.sector_count = sector_count

    def drop_partial_sector(self) -> None:
        del self.body[self._offset(self.sector_count + 1) :]

    @contextmanager
    def all_or_nothing(self) -> Iterator[None]:
        """Take back every write, and any growth, if the block raises."""
        length, bad_sectors = len(self.body), dict(self.bad_sectors)
        undo = self._undo = {}
        try:
            yield
        except BaseException:
            for sector, data in undo.items():
                self.body[self._span(sector)] = data
            del self.body[length:]
            self.bad_sectors = bad_sectors
            self.sector_count = self._count_sectors()
            raise
        finally:
            self._undo = None

    def to_atr(self) -> bytes:
        """The same sectors as a plain ATR, with a true header and the usual layout."""
        boot = b"".join(map(self.read, range(1, min(self.sector_count, BOOT_SECTORS) + 1)))
        rest = self.body[self._boot_area : self._offset(self.sector_count + 1)]
        return atr_header(len(boot) + len(rest), self.sector_size) + boot + rest

    def _count_sectors(self) -> int:
        if len(self.body) < self._boot_area:
            return min(len(self.body) // self._boot_slot, BOOT_SECTORS)
        whole_sectors = (len(self.body) - self._boot_area) // self.sector_size
        return min(BOOT_SECTORS + whole_sectors, MAX_SECTORS)

    def _offset(self, sector: int) -> int:
        if sector <= BOOT_SECTORS:
            return (sector - 1) * self._boot_slot
        return self._boot_area + (sector - 1 - BOOT_SECTORS) * self.sector_size

    def _span(self, sector: int) -> slice:
        if BOOT_SECTORS < sector <= self.sector_count:
            end = self._boot_area + (sector - BOOT_SECTORS) * self.sector_size
            return slice(end - self.sector_size, end)
        if sector not in self:
            raise DiskError(f"sector {sector} is outside the disk's {self.sector_count} sectors")
        return slice(self._offset(sector), self._offset(sector) + self._boot_size)


def geometry_of(density: str) -> tuple[int, int]:
    if density not in GEOMETRIES:
        raise DiskError(f"no such density: {density}; choose from {', '.join(GEOMETRIES)}")
    return GEOMETRIES[density]


def atr_header(body_size: int, sector_size: int) -> bytes:
    paragraphs = (body_size // 16).to_bytes(4, "little")
    fields = paragraphs[:2] + word_bytes(sector_size) + paragraphs[2:]
    return (ATR_MAGIC + fields).ljust(ATR_HEADER_SIZE, b"\0")
