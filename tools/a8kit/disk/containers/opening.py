"""From a file's bytes to its sectors and its file system, whatever the container."""

from a8kit.disk.containers import signatures
from a8kit.disk.containers.atr import (
    STANDARD_SIZES,
    DiskContainer,
    guess_layouts,
    is_atr_or_xfd,
    read_atr_or_xfd,
)
from a8kit.disk.containers.compression import gunzip, gunzip_start
from a8kit.disk.errors import DiskError
from a8kit.disk.filesystems.base import FileSystem
from a8kit.disk.filesystems.recognition import find_file_system
from a8kit.disk.image import ATR_HEADER_SIZE, IMAGE_LIMIT

Opened = tuple[DiskContainer, FileSystem | None]


def open_container(data: bytes) -> Opened:
    gzipped = data.startswith(signatures.GZIP)
    if gzipped:
        data = gunzip(data)
    if len(data) > IMAGE_LIMIT:
        raise DiskError(f"too large: the limit for a disk image is {IMAGE_LIMIT:,} bytes")
    container, system = _open(data)
    container.gzipped = gzipped
    return container, system


def is_disk_image(data: bytes) -> bool:
    """Tell by content if a file's bytes are meant as an ATR, XFD, DCM or ATX, gzipped or not."""
    if data.startswith(signatures.GZIP):
        data = gunzip_start(data, max(STANDARD_SIZES) + ATR_HEADER_SIZE + 1)
    if is_atr_or_xfd(data) or is_read_only_image(data):
        return True
    return len(data) - ATR_HEADER_SIZE in STANDARD_SIZES and _guess(data) is not None


def is_read_only_image(start: bytes) -> bool:
    """Whether a file that starts thus is a DCM or an ATX, gzipped or not."""
    is_gzipped = start.startswith(signatures.GZIP)
    start = gunzip_start(start, ATR_HEADER_SIZE) if is_gzipped else start
    return start.startswith(signatures.ATX) or signatures.is_dcm(start)


def _open(data: bytes) -> Opened:
    if data.startswith(signatures.ATX):
        from a8kit.disk.containers.atx import read_atx

        container = read_atx(data)
    elif signatures.is_dcm(data):
        from a8kit.disk.containers.dcm import read_dcm

        container = read_dcm(data)
    elif data.startswith(signatures.ZIP):
        raise DiskError("this is a ZIP archive: open_image finds the disk in it")
    elif data.startswith(signatures.CAS):
        raise DiskError("this is a tape, not a disk")
    else:
        return _open_atr_or_xfd(data)
    return container, find_file_system(container.image)


def _open_atr_or_xfd(data: bytes) -> Opened:
    try:
        container = read_atr_or_xfd(data)
    except DiskError:
        if guessed := _guess(data):
            return guessed
        raise
    system = find_file_system(container.image)
    return (container, system) if system else _guess(data) or (container, None)


def _guess(data: bytes) -> Opened | None:
    """A layout other than the header's is believed if it brings a whole file to light."""
    for container in guess_layouts(data):
        if system := find_file_system(container.image):
            files = map(system.contents, system.entries(None)[:8])
            if any(each.data and not each.fault for each in files):
                return container, system
    return None
