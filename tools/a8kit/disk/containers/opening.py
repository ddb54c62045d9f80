"""Opens a disk image in any container format, and finds its file system."""

from a8kit.disk.containers.atr import DiskContainer, guess_layouts, read_atr_or_xfd
from a8kit.disk.containers.atx import read_atx
from a8kit.disk.containers.compression import gunzip
from a8kit.disk.containers.dcm import read_dcm
from a8kit.disk.errors import DiskError
from a8kit.disk.filesystems.base import FileSystem
from a8kit.disk.filesystems.recognition import find_file_system
from a8kit.disk.image import IMAGE_LIMIT
from a8kit.formats import DISKS, GZIP_MAGIC, Format, identify, is_dcm

Opened = tuple[DiskContainer, FileSystem | None]


def open_container(data: bytes) -> Opened:
    gzipped = data.startswith(GZIP_MAGIC)
    if gzipped:
        data = gunzip(data)
    if len(data) > IMAGE_LIMIT:
        raise DiskError(f"too large: the limit for a disk image is {IMAGE_LIMIT:,} bytes")
    container, system = _open(data)
    container.gzipped = gzipped
    return container, system


def is_disk_image(data: bytes) -> bool:
    """Tell by content if a file's bytes are meant as an ATR, XFD, DCM or ATX, gzipped or not."""
    return identify(data) in DISKS


def _open(data: bytes) -> Opened:
    format = identify(data)
    if format is Format.ZIP:
        raise DiskError("this is a ZIP archive: open_image finds the disk in it")
    if format is Format.TAPE:
        raise DiskError("this is a tape, not a disk")
    if format is not Format.READ_ONLY_DISK:
        return _open_atr_or_xfd(data)
    container = read_dcm(data) if is_dcm(data) else read_atx(data)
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
    """Guess the sector layout of an image whose header is corrupt or missing.

    A guess is accepted if it gives a file system on which one of the first eight files is intact
    and not empty.
    """
    for container in guess_layouts(data):
        if system := find_file_system(container.image):
            files = map(system.contents, system.entries(None)[:8])
            if any(each.data and not each.fault for each in files):
                return container, system
    return None
