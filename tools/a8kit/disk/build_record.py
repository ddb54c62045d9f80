"""Records on a built disk which files the build wrote, so that a rebuild can tell them apart.

The record is a CRC of each file, a CRC of the whole image, the number of files, and a signature.
It lies in the last bytes of the image, in sectors that no file has, so it takes no room. DOS 2
never uses the last sector. If anything writes over a file's CRC, that file counts as the user's.
"""

import struct
import zlib

from a8kit.disk.filesystems.base import FileSystem
from a8kit.disk.image import Image

_SIGNATURE = b"a8kb"
_TRAILER = struct.Struct("<IH4s")
_CRC = struct.Struct("<I")


def fingerprint(name: str, data: bytes) -> int:
    return zlib.crc32(data, zlib.crc32(name.encode() + b"\0"))


def write_record(system: FileSystem) -> None:
    """Record all the files of a new disk, or as many as its unused sectors have room for."""
    image, catalog = system.image, system.catalog
    used = system.system_sectors().union(*(held.sectors for held in catalog.values()))
    room = (image.sector_count - max(used)) * image.sector_size - _TRAILER.size
    if room < 0:
        return
    prints = [fingerprint(entry.path, held.data) for entry, held in catalog.items()]
    packed = b"".join(map(_CRC.pack, prints[: room // _CRC.size]))
    end = len(image.body) - _TRAILER.size
    image.body[end - len(packed) : end] = packed
    seal = zlib.crc32(image.body[:end])
    image.body[end:] = _TRAILER.pack(seal, len(packed) // _CRC.size, _SIGNATURE)


def built_files(image: Image) -> set[int] | None:
    """The fingerprints of the files as they were built, or None if the disk has no record."""
    if not image.body.endswith(_SIGNATURE):
        return None
    _seal, count, _signature = _TRAILER.unpack(image.body[-_TRAILER.size :])
    packed = image.body[: -_TRAILER.size]
    count = min(count, len(packed) // _CRC.size)
    return {crc for (crc,) in _CRC.iter_unpack(packed[len(packed) - count * _CRC.size :])}


def is_as_built(image: Image) -> bool:
    """Whether the image is a build in which nothing has been changed."""
    if not image.body.endswith(_SIGNATURE):
        return False
    seal = _TRAILER.unpack(image.body[-_TRAILER.size :])[0]
    return bool(seal == zlib.crc32(image.body[: -_TRAILER.size]))
