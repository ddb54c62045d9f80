"""gzip, which may be wrapped around any container."""

import zlib

from a8kit.disk.errors import DiskError
from a8kit.disk.image import IMAGE_LIMIT
from a8kit.formats import GZIP_WINDOW


def gzip(data: bytes) -> bytes:
    return zlib.compress(data, wbits=GZIP_WINDOW)


def gunzip(data: bytes) -> bytes:
    """Decompress a gzipped image.

    Output stops one byte past `IMAGE_LIMIT`, so that a decompression bomb is never unpacked.
    """
    unpacker = zlib.decompressobj(GZIP_WINDOW)
    try:
        unpacked = unpacker.decompress(data, IMAGE_LIMIT + 1)
    except zlib.error as error:
        raise DiskError("the gzip data is damaged") from error
    if not unpacker.eof and len(unpacked) <= IMAGE_LIMIT:
        raise DiskError("the gzip data is cut short")
    return unpacked
