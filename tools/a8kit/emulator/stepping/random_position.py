"""Saves and restores the state of POKEY's random generator, which a snapshot doesn't hold.

`RANDOM` is a window on a sequence of 131,071 bits, which moves on by one bit in each cycle. Three
bytes of it tell where in the sequence it is. To get back there, the machine runs on, doing nothing
else, until the sequence has come round again: at most 500 frames, or a few hundredths of a second.

Both functions run a routine that wrecks the program, so a snapshot must be loaded after them.
"""

from functools import cache
from pathlib import Path

from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.probe.layout import LABELS
from a8kit.memory_map import SKCTL

_PERIOD = (1 << 17) - 1
_CYCLES_IN_A_SCANLINE = 114
_ROUTINE, _ARGUMENTS, _SAMPLE = 0x600, 0x680, slice(0x685, 0x688)  # as in random_position.s


def sample_random(monitor: Monitor) -> bytes:
    """Three bytes of the sequence from where the generator stands. This doesn't move it."""
    return _run_routine(monitor, scanlines=0)


def restore_random(monitor: Monitor, sample: bytes) -> None:
    """Move the generator to where it stood when `sample` was taken."""
    cycles = _position(sample) - _position(sample_random(monitor))
    # The period is prime, so some whole number of scanlines covers any distance.
    if scanlines := cycles * pow(_CYCLES_IN_A_SCANLINE, -1, _PERIOD) % _PERIOD:
        _run_routine(monitor, scanlines)


def _run_routine(monitor: Monitor, scanlines: int) -> bytes:
    monitor.write(SKCTL, b"\0")
    monitor.load(_ROUTINE, Path(__file__).with_name("random_position.bin").read_bytes())
    arguments = scanlines.to_bytes(3, "little") + LABELS["stop"].to_bytes(2, "little")
    monitor.write(_ARGUMENTS, arguments)
    monitor.jump(_ROUTINE)
    monitor.resume()
    return bytes(monitor.memory[_SAMPLE])


def _position(sample: bytes) -> int:
    position = _sequence().find(_bits(sample))
    if position < 0:
        raise EmulatorError("this atari800's RANDOM is not the sequence of a POKEY")
    return position


@cache
def _sequence() -> str:
    """POKEY's random bits, for one period and a sample more.

    Each bit follows from the 12th and the 17th before it.
    """
    bits = ["1"] * 17
    while len(bits) < _PERIOD + 24:
        bits.append("0" if bits[-12] == bits[-17] else "1")
    return "".join(bits)


def _bits(data: bytes) -> str:
    """Spell bytes as bits, each byte's lowest bit first, as in POKEY's sequence."""
    return f"{int.from_bytes(data, 'little'):0{8 * len(data)}b}"[::-1]
