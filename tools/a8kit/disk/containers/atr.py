"""The containers that are written as well as read: ATR, and XFD, which is ATR with no header."""

from collections.abc import Iterable, Iterator

from a8kit.disk.containers.compression import gzip
from a8kit.disk.errors import NO_SECTOR, DiskError, Finding
from a8kit.disk.image import BOOT_SECTOR_SIZE, BOOT_SECTORS, BOOT_SIZE, Image, atr_header
from a8kit.formats import (
    ATR_HEADER_SIZE,
    ATR_MAGIC,
    ATR_WRITE_PROTECT,
    STANDARD_DISK_SIZES,
    Format,
    identify,
    word,
)

_SECTOR_SIZES = (128, 256, 512)
_TRANSFER_PADDING = b"\x1a"
"""The byte with which XMODEM and its kin fill a file's last block."""


class DiskContainer:
    """A disk's sectors, with the format, header and faults of the image file that held them.

    `name` is the format: "ATR", "XFD", "DCM" or "ATX".
    """

    def __init__(
        self,
        name: str,
        image: Image,
        findings: Iterable[Finding] = (),
        *,
        losses: Iterable[str] = (),
        header: bytes = b"",
        padding: bytes = b"",
    ) -> None:
        self.name = name
        self.image = image
        self.findings = list(findings)
        self.losses = list(losses)
        """What the container holds that an ATR can't."""
        self.gzipped = False
        self._header, self._padding = header, padding

    @property
    def is_writable(self) -> bool:
        return self.name in ("ATR", "XFD")

    @property
    def is_write_protected(self) -> bool:
        return self._header.startswith(ATR_MAGIC) and bool(self._header[ATR_WRITE_PROTECT] & 1)

    def to_bytes(self) -> bytes:
        """The image file's bytes in its original format, with any edits.

        A read-only format (DCM or ATX) becomes an ATR.
        """
        if not self.is_writable:
            return self.image.to_atr()
        data = self._header + self.image.body + self._padding
        return gzip(data) if self.gzipped else data

    def mend(self) -> None:
        """Make the header agree with the sectors."""
        self.findings, self._padding = [], b""
        if self._header:
            self.image.drop_partial_sector()
            self._header = atr_header(len(self.image.body), self.image.sector_size)


def read_atr_or_xfd(data: bytes) -> DiskContainer:
    is_xfd = len(data) in STANDARD_DISK_SIZES and identify(data) is Format.DISK
    if not (is_xfd or data.startswith(ATR_MAGIC)):
        raise DiskError("not a disk image: it has no ATR header, nor the size of an XFD")
    if not data.startswith(ATR_MAGIC):
        return _xfd(data, STANDARD_DISK_SIZES[len(data)])
    if len(data) < ATR_HEADER_SIZE + BOOT_SECTOR_SIZE:
        raise DiskError("the ATR image is cut short: it holds no sector")
    sector_size = word(data, 4)
    if sector_size not in _SECTOR_SIZES:
        raise DiskError(f"the ATR header gives an unknown sector size, {sector_size}")
    return _atr(data, sector_size)


def guess_layouts(data: bytes) -> Iterator[DiskContainer]:
    """Yield possible layouts for an ATR with a corrupt header, or an XFD of unusual size.

    Accept a guess only if a file system is then found on it.
    """
    for sector_size in (128, 256):
        if len(data) > ATR_HEADER_SIZE + BOOT_SECTORS * sector_size:
            container = _atr(data, sector_size)
            message = f"the ATR header is spoilt; the sectors prove to have {sector_size} bytes"
            container.findings = [Finding(NO_SECTOR, message)]
            yield container
            if not data.startswith(ATR_MAGIC):
                yield _xfd(data, sector_size)
    header, body = data[:ATR_HEADER_SIZE], data[ATR_HEADER_SIZE:]
    if len(body) > BOOT_SIZE and len(body) % 256 == 0:
        # Some tools pack the short boot sectors, and make up the size with zeros at the end.
        image = Image(body[:-BOOT_SIZE], 256)
        message = "the ATR header counts the short boot sectors as whole"
        finding = Finding(NO_SECTOR, message, harmless=True)
        yield DiskContainer("ATR", image, [finding], header=header, padding=body[-BOOT_SIZE:])


def repack(atr: bytes, *, headerless: bool, gzipped: bool) -> bytes:
    """Turn a plain ATR into an XFD, or gzip it, or both."""
    data = atr[ATR_HEADER_SIZE:] if headerless else atr
    return gzip(data) if gzipped else data


def _xfd(data: bytes, sector_size: int) -> DiskContainer:
    return DiskContainer("XFD", Image(data, sector_size, _boot_layout(data, sector_size)))


def _atr(data: bytes, sector_size: int) -> DiskContainer:
    header, body = data[:ATR_HEADER_SIZE], data[ATR_HEADER_SIZE:]
    declared = int.from_bytes(header[2:4] + header[6:7], "little") * 16
    findings = []
    if declared != len(body):
        message = f"the ATR header promises {declared:,} bytes of sectors, but {len(body):,} follow"
        findings.append(Finding(NO_SECTOR, message, harmless=True))
    padding = b""
    if declared and not body[declared:].strip(_TRANSFER_PADDING):
        body, padding = body[:declared], body[declared:]
    image = Image(body, sector_size, _boot_layout(body, sector_size, declared))
    return DiskContainer("ATR", image, findings, header=header, padding=padding)


def _boot_layout(body: bytes, sector_size: int, declared: int = 0) -> tuple[int, int] | None:
    """How the short boot sectors of double density are stored, as `Image` takes it.

    They are packed, or have a whole sector's room each, or are packed and then padded.
    """
    if sector_size != 256:
        return None
    full_room = BOOT_SECTORS * sector_size
    # Prefer the header's size if it is nearly right or larger, since the file may have junk at its
    # end or be truncated. But some tools count boot-sector padding that they then leave out.
    missing = declared - len(body)
    trust_header = missing > -full_room and missing != BOOT_SIZE and declared % 128 == 0
    size = declared if trust_header and len(body) not in STANDARD_DISK_SIZES else len(body)
    if size % sector_size:
        return None
    return (sector_size if any(body[BOOT_SIZE:full_room]) else BOOT_SECTOR_SIZE), full_room
