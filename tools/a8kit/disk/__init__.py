"""Disk images as values: read them, change them, check them and make them boot. No I/O."""

from a8kit.disk.bootable import bootable_disk
from a8kit.disk.containers.opening import is_disk_image
from a8kit.disk.disk import Disk
from a8kit.disk.errors import DamagedFileError, DiskError, Finding
from a8kit.disk.files import DiskFile

__all__ = [
    "DamagedFileError",
    "Disk",
    "DiskError",
    "DiskFile",
    "Finding",
    "bootable_disk",
    "is_disk_image",
]
