"""The probe's binary, addresses and codes. probe.s says what it does."""

from enum import IntEnum, IntFlag
from pathlib import Path

from a8kit.emulator.atari800.monitor import Monitor

_HERE = Path(__file__).parent

AT = {
    name[1:]: int(address, 16)
    for _, address, name in map(str.split, (_HERE / "probe.lbl").read_text().splitlines())
}
"""The address of each label in probe.s."""

END = 0xD800
TRACE_START = 0x40


class Stop(IntEnum):
    NONE = 0
    CLOCK = 1
    LOOP = 2
    DRAIN = 3
    RND = 4
    ERROR = 5
    LOAD = 6
    TRACE = 7


class Poll(IntFlag):
    """The kinds of input that a program can be seen to read."""

    NONE = 0
    KEY_WAIT = 0x01
    """It is blocked in the OS's keyboard handler: GET, INPUT or BASIC's prompt."""
    KEY = 0x02
    KEY_HELD = 0x04
    STICK = 0x08
    TRIGGER = 0x10
    CONSOLE = 0x20
    KEYBOARD = KEY_WAIT | KEY | KEY_HELD
    ANY = KEYBOARD | STICK | TRIGGER | CONSOLE


def load(monitor: Monitor, seed: int, contents: dict[int, bytes], tracing: bool) -> None:
    """Put the probe into a machine that hasn't run yet, with `contents` laid over it."""
    binary = (_HERE / "probe.bin").read_bytes()
    memory = bytearray(END)
    memory[0xD100:0xD1FF], memory[0xD500:END] = binary[:0xFF], binary[0xFF:]
    state = (_mix(seed) & 0xFFFFFFFF or 1).to_bytes(4, "little")
    # POKEY has 256 places to start from. A hash would give seeds close together the same one.
    seeds = {AT["seed"]: state, AT["random_byte"]: bytes([seed & 0xFF])}
    for address, data in (contents | seeds).items():
        memory[address : address + len(data)] = data
    (monitor.folder / "probe").write_bytes(memory[0xD100:END])
    monitor.queue("READ probe d100 0700", "RAM d100 d1fe", "RAM d500 d5ff", "ROM d600 d7ff")
    if tracing:
        for name in ("trace_line_low", "trace_line_high", "trace_frame", "trace_vcount"):
            monitor.queue(f"RAM {AT[name] + TRACE_START:04x} {AT[name] + 0xFF:04x}")
    monitor.ask(f"BPC {AT['stop']:04x}", f"SETPC {AT['start']:04x}")


def _mix(seed: int) -> int:
    """SplitMix64, so that neighbouring seeds have nothing in common."""
    mask = (1 << 64) - 1
    value = (seed + 0x9E3779B97F4A7C15) & mask
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & mask
    value = (value ^ value >> 27) * 0x94D049BB133111EB & mask
    return value ^ value >> 31
