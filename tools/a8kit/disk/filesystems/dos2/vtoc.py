"""The map of free sectors on a disk of the DOS 2 family."""

from collections.abc import Iterator

from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.bitmap import FreeMap, set_bits
from a8kit.disk.image import BOOT_SECTORS, MAX_SECTORS, Image
from a8kit.formats import word, word_bytes

VTOC_SECTOR = 360
ROOT_SECTOR = 361
DIRECTORY_SECTORS = 8
FIRST_HIGH_SECTOR = 720
"""The first sector that DOS 2.0S knows nothing of."""

LAST_SHORT_LINK = 1023
"""The last sector that a link can name if it holds a file number too."""

_VTOC2_SECTOR = 1024
_ENHANCED_SECTORS = 1040
_DOS2_VERSION = 2
_TOTAL, _FREE, _MAP = 1, 3, 10
_LOW_MAP_SIZE = FIRST_HIGH_SECTOR // 8
_HIGH_MAP, _HIGH_FREE = 84, 122
_DOS2_TOTAL = 707
_MYDOS_TOTAL = 708
_DOS25_TOTALS = (1010, 1011)


class Vtoc:
    """The map of free sectors: sector 360, with DOS 2.5's sector 1024 or MyDOS's further ones."""

    def __init__(self, image: Image, header: bytes | None = None) -> None:
        """Read an image's VTOC. A `header` replaces its first three bytes, if they are corrupt."""
        self._image = image
        self.is_guessed = header is not None
        header = header or image.read(VTOC_SECTOR)
        # Some tools leave the version 0.
        self.version = header[0] or _DOS2_VERSION
        self.total = word(header, _TOTAL)
        self.has_second = self._finds_second()
        self.sectors = _vtoc_sectors(self.version, image.sector_size)

    @staticmethod
    def is_present(image: Image) -> bool:
        if image.sector_size > 256 or ROOT_SECTOR not in image:
            return False
        first = image.read(VTOC_SECTOR)
        version, total = first[0], word(first, _TOTAL)
        if total in (_DOS2_TOTAL, _MYDOS_TOTAL, *_DOS25_TOTALS):
            return version in (0, _DOS2_VERSION, _DOS2_VERSION + 1)
        # A disk of any other size is believed only if the rest of the header agrees.
        pages = (_MAP + total // 8) // 256 + 1
        return (
            _DOS2_VERSION <= version <= _DOS2_VERSION + pages + 1
            and total > VTOC_SECTOR // 2
            and not any(first[_FREE + 2 : _MAP])
        )

    @classmethod
    def format(cls, image: Image, *, mydos: bool = False) -> None:
        """Give an image the map of an empty disk. DOS 2 knows only the three densities."""
        header = _mydos_header(image) if mydos else _dos2_header(_VTOC2_SECTOR in image)
        image.write(VTOC_SECTOR, header)
        vtoc = cls(image)
        vtoc.store(FreeMap(set(vtoc.mapped()) - vtoc.reserved() - vtoc.unusable()))

    @classmethod
    def guess(cls, image: Image, *, mydos: bool) -> "Vtoc":
        """The VTOC that a disk of this size would have, for one whose header is spoilt."""
        count = image.sector_count
        is_enhanced = count == _ENHANCED_SECTORS and image.sector_size == 128
        if count >= FIRST_HIGH_SECTOR and (mydos or count > _ENHANCED_SECTORS):
            return cls(image, _mydos_header(image))
        return cls(image, _dos2_header(is_enhanced and any(image.read(_VTOC2_SECTOR))))

    @property
    def is_mydos(self) -> bool:
        return self.version > _DOS2_VERSION or (self.total > _DOS2_TOTAL and not self.is_dos25)

    @property
    def has_long_links(self) -> bool:
        """Whether MyDOS writes links of 16 bits here, which have no room for a file number."""
        return self.version > _DOS2_VERSION or self.mapped()[-1] > LAST_SHORT_LINK

    @property
    def is_dos25(self) -> bool:
        """Whether the disk is DOS 2.5's, even if the image is cut short before the second VTOC."""
        return self.has_second or (self.total in _DOS25_TOTALS and self._may_be_dos25())

    def mapped(self) -> range:
        if self.is_dos25:
            return range(1, _VTOC2_SECTOR)
        if not self.is_mydos:
            return range(1, FIRST_HIGH_SECTOR)
        room = (len(self.sectors) * self._image.sector_size - _MAP) * 8
        return range(1, min(room, self.total + len(self.reserved()) + 1, MAX_SECTORS + 1))

    def full_size(self) -> int:
        """The number of sectors in an image that is not cut short."""
        return _ENHANCED_SECTORS if self.is_dos25 else max(self.mapped()[-1], FIRST_HIGH_SECTOR)

    def unusable(self) -> set[int]:
        """The sectors that the map has a bit for, but that no file may have.

        DOS 2.5 has a bit for sector 720, but most of its formatters don't offer it.
        """
        is_offered = self.is_mydos or self.total == _DOS25_TOTALS[1]
        return set() if is_offered else {FIRST_HIGH_SECTOR}

    def reserved(self) -> set[int]:
        reserved = {*range(1, BOOT_SECTORS + 1), *self.sectors}
        reserved.update(range(ROOT_SECTOR, ROOT_SECTOR + DIRECTORY_SECTORS))
        if self.has_second:
            reserved.add(_VTOC2_SECTOR)
        return reserved

    def free(self) -> set[int]:
        return self._marked_free().intersection(self.mapped())

    def free_count(self) -> int:
        if self.is_guessed:
            return len(self.free())
        return sum(count for _, count in self._counts())

    def store(self, free: FreeMap) -> None:
        """Write the map and its counts."""
        image = self._image
        high = free.count(FIRST_HIGH_SECTOR) if self.has_second else 0
        image.patch(VTOC_SECTOR, _FREE, word_bytes(free.count() - high))
        if self.is_mydos:
            # The map runs on from sector 360 into 359, 358 and so on.
            data = image.read(VTOC_SECTOR)[:_MAP] + free.to_bytes(self.mapped()[-1] // 8 + 1)
            for index, sector in enumerate(self.sectors):
                image.patch(sector, 0, data[index * image.sector_size :][: image.sector_size])
            return
        bitmap = free.to_bytes(_VTOC2_SECTOR // 8)
        image.patch(VTOC_SECTOR, _MAP, bitmap[:_LOW_MAP_SIZE])
        if self.has_second:
            image.patch(_VTOC2_SECTOR, 0, bitmap[_LOW_MAP_SIZE - _HIGH_MAP :] + word_bytes(high))

    def store_header(self) -> None:
        """Make a guessed header the real one. The map must be stored afterwards."""
        self._image.write(VTOC_SECTOR, bytes([self.version]) + word_bytes(self.total))
        self.is_guessed = False

    def findings(self) -> Iterator[Finding]:
        free = self._marked_free()
        for sector, claimed in self._counts():
            is_second = sector == _VTOC2_SECTOR
            actual = sum(
                not self.has_second or (each >= FIRST_HIGH_SECTOR) == is_second for each in free
            )
            if claimed != actual:
                message = f"the VTOC counts {claimed} free sectors, but its map shows {actual}"
                yield Finding(sector, message, harmless=True)

    def _marked_free(self) -> set[int]:
        bitmap = b"".join(self._image.read(sector) for sector in self.sectors)[_MAP:]
        if self.is_mydos:
            return set_bits(bitmap).intersection(self.mapped())
        free = set_bits(bitmap[:_LOW_MAP_SIZE])
        if self.has_second:
            high_map = self._image.read(_VTOC2_SECTOR)[_HIGH_MAP:_HIGH_FREE]
            free |= set_bits(high_map, FIRST_HIGH_SECTOR)
            # Some formatters leave sector 720 free in the map, but none counts it.
            free -= self.unusable()
        return free

    def _counts(self) -> Iterator[tuple[int, int]]:
        yield VTOC_SECTOR, word(self._image.read(VTOC_SECTOR), _FREE)
        if self.has_second:
            yield _VTOC2_SECTOR, word(self._image.read(_VTOC2_SECTOR), _HIGH_FREE)

    def _may_be_dos25(self) -> bool:
        return self.version == _DOS2_VERSION and self._image.sector_size == 128

    def _finds_second(self) -> bool:
        if not self._may_be_dos25() or _VTOC2_SECTOR not in self._image:
            return False
        if self.total in _DOS25_TOTALS:
            return True
        # Some formatters write a second VTOC but leave the total at 707.
        second = self._image.read(_VTOC2_SECTOR)
        high_free = len(set_bits(second[_HIGH_MAP:_HIGH_FREE]))
        return any(second) and word(second, _HIGH_FREE) == high_free


def _vtoc_sectors(version: int, sector_size: int) -> range:
    """The sectors that hold the map.

    From 3 up, MyDOS's version byte counts the VTOC's pages of 256 bytes.
    """
    count = max((version - _DOS2_VERSION) * 256 // sector_size, 1)
    return range(VTOC_SECTOR, max(VTOC_SECTOR - count, BOOT_SECTORS), -1)


def _dos2_header(is_dos25: bool) -> bytes:
    return bytes([_DOS2_VERSION]) + word_bytes(_DOS25_TOTALS[0] if is_dos25 else _DOS2_TOTAL)


def _mydos_header(image: Image) -> bytes:
    last_byte = _MAP + image.sector_count // 8
    is_small = last_byte < image.sector_size and image.sector_count <= LAST_SHORT_LINK
    version = _DOS2_VERSION if is_small else _DOS2_VERSION + last_byte // 256 + 1
    overhead = BOOT_SECTORS + DIRECTORY_SECTORS + len(_vtoc_sectors(version, image.sector_size))
    return bytes([version]) + word_bytes(image.sector_count - overhead)
