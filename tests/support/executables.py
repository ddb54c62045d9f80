"""Small executables and cartridges, written as bytes."""

from contextlib import closing
from functools import cache

from a8kit.disk.executable import INITAD, RUNAD, Segment, executable_of
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.files.settings import Settings

RTS = b"\x60"


def word(value):
    return value.to_bytes(2, "little")


def poke(address, value):
    return bytes([0xA9, value, 0x8D]) + word(address)


def jump(address):
    return b"\x4c" + word(address)


def prints(text, at):
    """Code for the address `at`, which prints a line and goes on after itself."""
    line = text.encode() + b"\x9b"
    block = {0x342: 9, 0x344: at + 3 & 0xFF, 0x345: at + 3 >> 8, 0x348: len(line), 0x349: 0}
    call = b"".join(poke(*item) for item in block.items()) + b"\xa2\x00\x20\x56\xe4"
    return jump(at + 3 + len(line)) + line + call


def program(code, at=0x4000, vector=RUNAD):
    return executable_of([Segment(at, code), Segment.vector(vector, at)])


def init_then_run(at=0x4000):
    """Its INIT adds 1 at 1700. Its RUN, which is loaded over that, adds 1 at 1701."""
    init, run = (Segment(at, b"\xee" + word(cell) + RTS) for cell in (1700, 1701))
    return executable_of([init, Segment.vector(INITAD, at), run, Segment.vector(RUNAD, at)])


def cartridge(code, kind=None):
    """8K that start at $A000, as a bare ROM or as a CAR file of that kind."""
    rom = code.ljust(0x1FF9, b"\xff") + RTS + word(0xA000) + b"\x00\x04" + word(0xBFF9)
    header = b"" if kind is None else b"CART" + kind.to_bytes(4) + sum(rom).to_bytes(4) + bytes(4)
    return header + rom


@cache
def free_basic_rom():
    with closing(Monitor(Settings(machine="800"))) as monitor:
        return bytes(monitor.memory[0xA000:0xC000])


def free_basic_as_executable():
    """The emulator's own BASIC, which takes the ROM's place in RAM and says Howdy for Ready."""
    rom = free_basic_rom().replace(b"Ready", b"Howdy")
    switch_rom_off = Segment(0x4000, poke(0xD301, 0xFF) + poke(0x3F8, 1) + RTS)
    cold_start = Segment(0x4000, poke(8, 0) + b"\x6c\xfa\xbf")
    return executable_of(
        [
            switch_rom_off,
            Segment.vector(INITAD, 0x4000),
            Segment(0xA000, rom),
            cold_start,
            Segment.vector(RUNAD, 0x4000),
        ]
    )
