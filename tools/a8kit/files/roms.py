"""ROMs and cartridges: CAR, which is atari800's format, and bare images."""

import os
from typing import NamedTuple

from a8kit.diagnostics import A8Error, StrPath
from a8kit.files.file import File, SizeLimit, open_host_file
from a8kit.formats import BARE_CARTRIDGE_SIZES, CAR_MAGIC, Format

_HEADER_SIZE = 16
_KINDS_BY_SIZE = dict(zip(BARE_CARTRIDGE_SIZES, (1, 2), strict=True))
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


class Rom(NamedTuple):
    """A user's ROM or cartridge, as it was when the run was prepared."""

    name: str
    data: bytes


def open_rom(path: StrPath, size: int, noun: str) -> Rom:
    """Read an OS ROM or a BASIC ROM, which must have `size` bytes without any CAR header."""
    data = _without_header(open_host_file(path, SizeLimit(size + _HEADER_SIZE, noun)).data)
    if len(data) != size:
        raise A8Error(f"{noun} has {size:,} bytes, not {len(data):,}", path)
    return Rom(os.fspath(path), data)


def as_cartridge(file: File) -> Rom:
    """The file in the CAR format."""
    data = file.data
    is_car = data.startswith(CAR_MAGIC)
    if file.format is not Format.CARTRIDGE or (is_car and len(data) % 0x400 != _HEADER_SIZE):
        raise A8Error("it is no cartridge: not a whole CAR file, nor a ROM of 8K or 16K", file.name)
    if not is_car:
        header = CAR_MAGIC + _KINDS_BY_SIZE[len(data)].to_bytes(4) + sum(data).to_bytes(4)
        return Rom(file.name, header + bytes(4) + data)
    kind, size = int.from_bytes(data[4:8]), len(data) // 0x400
    for right_size, kinds in _KINDS_BY_KILOBYTES.items():
        if kind in kinds and size != right_size:
            raise A8Error(f"a cartridge of kind {kind} has {right_size}K, not {size}K", file.name)
    if kind in _KINDS_FOR_THE_5200:
        raise A8Error("it is a cartridge for the 5200 console, not for a computer", file.name)
    checksum = (sum(data[_HEADER_SIZE:]) & 0xFFFFFFFF).to_bytes(4)
    if data[8:12] != checksum:
        raise A8Error("its checksum is wrong, so the cartridge may be damaged", file.name)
    return Rom(file.name, data)


def rom_in(cartridge: Rom) -> Rom:
    return cartridge._replace(data=_without_header(cartridge.data))


def _without_header(data: bytes) -> bytes:
    is_car = data.startswith(CAR_MAGIC) and len(data) % 0x400 == _HEADER_SIZE
    return data[_HEADER_SIZE:] if is_car else data
