"""Cartridge files: CAR, which is atari800's format, and bare ROMs of 8K and 16K."""

import os

from a8kit.errors import A8Error
from a8kit.host.files import StrPath, read_file, read_start

FILE_NAME = "a8kit.car"
"""In the emulator's folder. A saved state names it, if the emulator has taken the cartridge."""

SIZE_LIMIT = 1 << 27
"""In bytes: that of the largest kind of cartridge."""

_MAGIC, _HEADER_SIZE = b"CART", 16
_KINDS_BY_SIZE = {0x2000: 1, 0x4000: 2}
# The emulator takes a file of the wrong size, and then reads past its end.
_KINDS_BY_KILOBYTES = {
    2: (57,),
    4: (20, 46, 58, 59),
    8: (1, 19, 21, 39, 44, 53),
    16: (2, 3, 6, 15, 16, 26, 40, 45),
    32: (4, 5, 12, 22, 27, 33, 47, 52, 60, 69),
    40: (7, 18),
    64: (8, 9, 10, 11, 13, 28, 34, 48, 50, 67, 70, 71),
    128: (14, 17, 29, 35, 41, 43, 49, 51, 54, 68, 72),
    256: (23, 30, 36, 55, 73),
    512: (24, 31, 37, 56, 74),
    1024: (25, 32, 38, 42, 75),
    2048: (61, 64),
    4096: (63,),
    32768: (65,),
    65536: (66,),
    131072: (62,),
}
_KINDS_FOR_THE_5200 = (4, 6, 7, 16, 19, 20, 71, 72, 73, 74)
_START_ADDRESS, _PRESENT, _FLAGS = -5, -4, -3
_DIAGNOSTIC = 0x80


def is_cartridge(data: bytes) -> bool:
    """A bare ROM is known by its size, and by the six bytes at its end that the OS reads."""
    if data.startswith(_MAGIC):
        return len(data) % 0x400 == _HEADER_SIZE
    if len(data) not in _KINDS_BY_SIZE or data[_PRESENT] != 0:
        return False
    first_page = 0xC0 - (len(data) >> 8)
    return first_page <= data[-1 if data[_FLAGS] & _DIAGNOSTIC else _START_ADDRESS] < 0xC0


def is_cartridge_file(path: StrPath) -> bool:
    if not os.path.isfile(path):
        return False
    start = read_start(path, max(_KINDS_BY_SIZE) + 1)
    # A listing may start with these letters too, but not with the zeros of a kind's number.
    return start.startswith(_MAGIC + bytes(2)) or is_cartridge(start)


def read_cartridge(path: StrPath) -> bytes:
    """As a CAR file."""
    data = read_file(path, SIZE_LIMIT + _HEADER_SIZE, "a cartridge")
    if not is_cartridge(data):
        raise A8Error(f"{path}: it is no cartridge: not a whole CAR file, nor a ROM of 8K or 16K")
    if not data.startswith(_MAGIC):
        return (
            _MAGIC + _KINDS_BY_SIZE[len(data)].to_bytes(4) + sum(data).to_bytes(4) + bytes(4) + data
        )
    kind, size = int.from_bytes(data[4:8]), len(data) // 0x400
    for right_size, kinds in _KINDS_BY_KILOBYTES.items():
        if kind in kinds and size != right_size:
            raise A8Error(f"{path}: a cartridge of kind {kind} has {right_size}K, not {size}K")
    if kind in _KINDS_FOR_THE_5200:
        raise A8Error(f"{path}: it is a cartridge for the 5200 console, not for a computer")
    return data


def rom_in(data: bytes) -> bytes:
    """Without a CAR file's header, if it has one."""
    return data[_HEADER_SIZE:] if data.startswith(_MAGIC) and is_cartridge(data) else data
