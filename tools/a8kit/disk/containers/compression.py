"""gzip, which may be wrapped around any container. Few images need it, so zlib is imported late."""

from a8kit.disk.errors import DiskError
from a8kit.disk.image import IMAGE_LIMIT

_GZIP_WINDOW = 31
"""zlib's largest window, 15, and 16 more to ask for gzip's header."""


def gzip(data: bytes) -> bytes:
    import zlib

    return zlib.compress(data, wbits=_GZIP_WINDOW)


def gunzip(data: bytes) -> bytes:
    """Stops one byte past the limit for an image, so that a bomb is never unpacked."""
    import zlib

    unpacker = zlib.decompressobj(_GZIP_WINDOW)
    try:
        unpacked = unpacker.decompress(data, IMAGE_LIMIT + 1)
    except zlib.error as error:
        raise DiskError("the gzip data is damaged") from error
    if not unpacker.eof and len(unpacked) <= IMAGE_LIMIT:
        raise DiskError("the gzip data is cut short")
    return unpacked


def gunzip_start(data: bytes, size: int) -> bytes:
    """As many of the first `size` bytes as can be had."""
    import zlib

    try:
        return zlib.decompressobj(_GZIP_WINDOW).decompress(data, size)
    except zlib.error:
        return b""
