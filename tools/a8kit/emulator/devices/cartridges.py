"""Chooses the place for a cartridge."""

from a8kit.emulator.atari800.cartridge import read_cartridge, rom_in
from a8kit.emulator.options import Options
from a8kit.emulator.probe.interpreters import recognize

_BASIC_SIZE = 0x2000


def with_cartridge_placed(options: Options) -> Options:
    """A BASIC that can be hooked becomes the machine's own. Any other cartridge displaces that."""
    path = options.get("cartridge")
    if path is None:
        return options
    rom = rom_in(read_cartridge(path))
    if len(rom) == _BASIC_SIZE and recognize(rom):
        return options | {"cartridge": None, "basic_rom": path, "basic": True}
    return options | {"basic": False}
