"""Applies the patches that are assembled from `source/` to a ROM that they were written for."""

import struct
import zlib
from enum import IntEnum
from functools import cache
from pathlib import Path

from a8kit.disk.executable import read_segments
from a8kit.emulator.errors import EmulatorError
from a8kit.files.settings import BASIC_SIZE, Settings
from a8kit.memory_map import BASIC_ROM, MEMORY_SIZE

_PATCHES = Path(__file__).with_name("patches.bin")
# The checksum of a ROM, a variant, and the size of the executable that follows.
_HEADER = struct.Struct("<IBH")


class Variant(IntEnum):
    """How far a ROM is mended. The values are those of `patching.inc`."""

    REPAIRED = 0
    """Altirra BASIC keeps its own words and results."""
    FAST = 1
    PACED = 2

    @classmethod
    def for_settings(cls, settings: Settings) -> "Variant":
        if settings.altirra_results:
            return cls.REPAIRED
        return cls.PACED if settings.pace == "original" else cls.FAST


@cache
def mended(rom: bytes, variant: Variant) -> bytes:
    """Return a mended copy of AltirraOS or Altirra BASIC.

    An unknown version is refused, unless Altirra's own results are wanted.
    """
    patches = _patches().get((zlib.crc32(rom), variant))
    if patches is None:
        if variant is Variant.REPAIRED:
            return rom
        name, option = ("BASIC", "--basic-rom") if len(rom) == BASIC_SIZE else ("OS", "--os-rom")
        raise EmulatorError(
            f"this atari800 has a version of the free {name} that a8kit can't mend, so programs "
            f"would not give Atari's results. Use a release from 5.0 to 7.1, give {option}, or "
            "accept Altirra's results with --dialect altirra"
        )
    origin = BASIC_ROM.start if len(rom) == BASIC_SIZE else MEMORY_SIZE - len(rom)
    copy = bytearray(rom)
    for start, data in read_segments(patches, _PATCHES.name):
        copy[start - origin : start - origin + len(data)] = data
    return bytes(copy)


@cache
def _patches() -> dict[tuple[int, int], bytes]:
    """The executable for each checksum and variant."""
    data, offset, patches = _PATCHES.read_bytes(), 0, {}
    while offset < len(data):
        checksum, variant, size = _HEADER.unpack_from(data, offset)
        offset += _HEADER.size + size
        patches[checksum, variant] = data[offset - size : offset]
    return patches
