"""The debugger's part of the probe. stepper.s says how it works."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.probe.hooks import jump
from a8kit.emulator.probe.layout import LABELS

_MARKS, _MARKS_SIZE = LABELS["marked_lines"], 128
_LINE_BITS = bytes(1 << bit for bit in range(8))
NO_MARKS = bytes(_MARKS_SIZE)
STOP_STATEMENT = 13
_PLAIN_HOOK = b"\x8c" + LABELS["activity"].to_bytes(2, "little")  # STY activity


def is_installed(monitor: Monitor) -> bool:
    return monitor.memory.startswith(jump("on_stepped_statement"), LABELS["on_statement"])


def install(monitor: Monitor, line: int) -> None:
    """Load the stepper into the probe, at any stop of a machine that doesn't trace.

    `line` is the number of the line that is running.
    """
    code = Path(__file__).with_name("stepper.bin").read_bytes()
    monitor.load(LABELS["on_stepped_statement"], code)
    monitor.load(LABELS["on_statement"], jump("on_stepped_statement"))
    monitor.set_kind(_MARKS, _MARKS + _MARKS_SIZE - 1, "RAM")
    monitor.write(LABELS["stepped_line"], line.to_bytes(2, "little"))
    exits = LABELS["pass"], LABELS["stop"]
    monitor.write(LABELS["exits_low"], bytes(it & 0xFF for it in exits))
    monitor.write(LABELS["exits_high"], bytes(it >> 8 for it in exits))
    arm(monitor, NO_MARKS, None)


def has_room(monitor: Monitor) -> bool:
    """Whether nothing else has taken the hook on statements."""
    return monitor.memory.startswith(_PLAIN_HOOK, LABELS["on_statement"])


@contextmanager
def installed(monitor: Monitor, line: int) -> Iterator[None]:
    """Install the stepper for the length of a `with` block, on a machine that `has_room`."""
    install(monitor, line)
    try:
        yield
    finally:
        # A jam has closed the emulator.
        with suppress(EmulatorError):
            disarm(monitor)
            monitor.load(LABELS["on_statement"], _PLAIN_HOOK)


def marks_for(lines: Iterable[int]) -> bytes:
    marks = bytearray(NO_MARKS)
    for line in lines:
        marks[line & 0x7F] |= 1 << (line >> 7 & 7)
    return bytes(marks)


def arm(monitor: Monitor, marks: bytes, count: int | None) -> None:
    """Ask for `StatementReached` on the lines in `marks`, and at statement number `count`.

    It also comes on lines that are a multiple of 1,024 away, and at counts that are a multiple of
    256 away.
    """
    wishes = _LINE_BITS + bytes([count is None, (count or 0) & 0xFF])
    for address, data in (_MARKS, marks), (LABELS["line_bits"], wishes):
        if not monitor.memory.startswith(data, address):
            monitor.write(address, data)


def disarm(monitor: Monitor) -> None:
    if is_installed(monitor):
        monitor.write(LABELS["line_bits"], bytes(len(_LINE_BITS)) + b"\x01")


def statement_count(monitor: Monitor) -> int:
    """The statements that have been begun, modulo 65,536."""
    low = monitor.memory[LABELS["count_low"]]
    return low | monitor.memory[LABELS["count_high" if low else "next_count_high"]] << 8
