"""DCM, the format of Disk Communicator, in which bulletin boards carried disks.

The file is a series of passes, each what once fitted in memory. A pass holds the sectors that are
not empty, in rising order, most of them coded as a change to the sector before.
"""

from a8kit.disk.containers.atr import DiskContainer
from a8kit.disk.errors import NO_SECTOR, DiskError, Finding
from a8kit.disk.image import BOOT_SECTOR_SIZE, BOOT_SECTORS, GEOMETRIES, MAX_SECTORS, Image
from a8kit.formats import DCM_TYPES

_DENSITIES = ("single", "double", "enhanced")
_LAST_PASS = 0x80
_PASS_NUMBER = 0x1F
_MAX_PASSES = 1000
_NEXT_SECTOR_FOLLOWS = 0x80

_NEW_START, _DOS_SECTOR, _RUNS, _NEW_END, _END_OF_PASS, _SAME, _PLAIN = range(0x41, 0x48)

_JOIN_PARTS = "if the archive is in several files, join them in order, as in: cat 1.dcm 2.dcm >all"


def read_dcm(data: bytes) -> DiskContainer:
    """Read a DCM image's sectors.

    A damaged file gives the sectors before the damage, like an ATR that is cut short.
    """
    if data[1] & _PASS_NUMBER != 1:
        raise DiskError(f"this DCM image lacks its start; {_JOIN_PARTS}")
    sector_count, sector_size = GEOMETRIES[_DENSITIES[data[1] >> 5 & 3]]
    decoder = _Decoder(data, sector_size)
    try:
        decoder.decode()
    except DiskError as error:
        if not decoder.image.sector_count:
            raise DiskError(f"the DCM image {error}") from None
        finding = Finding(NO_SECTOR, f"the DCM image {error}", harmless=True)
        return DiskContainer("DCM", decoder.image, [finding])
    decoder.image.grow(sector_count)
    return DiskContainer("DCM", decoder.image)


class _Decoder:
    def __init__(self, data: bytes, sector_size: int) -> None:
        self.image = Image.blank(0, sector_size)
        self._data = data
        self._position = 0
        self._sector = bytearray(sector_size)

    def decode(self) -> None:
        for _ in range(_MAX_PASSES):
            if self._position == len(self._data):
                raise DiskError(f"ends before its last pass; {_JOIN_PARTS}")
            archive_type, flags = self._take(2)
            if archive_type not in DCM_TYPES:
                raise self._damage()
            self._decode_pass()
            if flags & _LAST_PASS:
                return
        raise self._damage()

    def _decode_pass(self) -> None:
        self._sector[:] = bytes(len(self._sector))
        number = self._take_word()
        while (coding := self._take_byte()) & ~_NEXT_SECTOR_FOLLOWS != _END_OF_PASS:
            if not self.image.sector_count < number <= MAX_SECTORS:
                raise self._damage()
            self._decode_sector(coding & ~_NEXT_SECTOR_FOLLOWS)
            self.image.grow(number)
            size = BOOT_SECTOR_SIZE if number <= BOOT_SECTORS else len(self._sector)
            self.image.write(number, bytes(self._sector[:size]))
            number = number + 1 if coding & _NEXT_SECTOR_FOLLOWS else self._take_word()

    def _decode_sector(self, coding: int) -> None:
        sector = self._sector
        if coding == _NEW_START:
            count = self._take_offset() + 1
            sector[:count] = self._take(count)[::-1]
        elif coding == _NEW_END:
            start = self._take_offset()
            sector[start:] = self._take(len(sector) - start)
        elif coding == _DOS_SECTOR:
            # One byte all through, but for the last four.
            ending = self._take(5)
            sector[:128] = ending[:1] * 123 + ending
        elif coding == _RUNS:
            sector[:] = self._decode_runs()
        elif coding == _PLAIN:
            sector[:] = self._take(len(sector))
        elif coding != _SAME:
            raise self._damage()

    def _decode_runs(self) -> bytes:
        """Decode a run-length encoded sector.

        Plain bytes and runs of one byte take turns. Each starts with the offset of its end.
        """
        size, decoded = len(self._sector), b""
        for turn in range(2 * size):
            # An end offset of 256 is stored as 0. Only the first piece can really end at 0.
            end = self._take_byte() or (256 if turn else 0)
            if not len(decoded) <= end <= size:
                break
            count = end - len(decoded)
            decoded += self._take(1) * count if turn % 2 else self._take(count)
            if end == size:
                return decoded
        raise self._damage()

    def _take(self, count: int) -> bytes:
        start, self._position = self._position, self._position + count
        if self._position > len(self._data):
            raise DiskError("is cut short")
        return self._data[start : self._position]

    def _take_byte(self) -> int:
        return self._take(1)[0]

    def _take_word(self) -> int:
        return int.from_bytes(self._take(2), "little")

    def _take_offset(self) -> int:
        offset = self._take_byte()
        if offset >= len(self._sector):
            raise self._damage()
        return offset

    def _damage(self) -> DiskError:
        return DiskError(f"is damaged at byte {self._position - 1:,}")
