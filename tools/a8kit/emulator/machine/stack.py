"""BASIC's stack of the calls and loops that are under way."""

from collections.abc import Iterator
from typing import NamedTuple

from a8kit.emulator.probe.interpreters import Interpreter

_RUNSTK, _TOPSTK = 0x8E, 0x90
_HEADER_SIZE = 4


class StackEntry(NamedTuple):
    line: int
    """The number of the line with the GOSUB, the FOR or the like."""
    offset: int
    """Tells apart the statements of one line, and grows from left to right."""
    call: str | None
    """What made it, such as "a GOSUB", or None for a loop."""


def stack_size(memory: bytearray) -> int:
    return _word(memory, _TOPSTK) - _word(memory, _RUNSTK)


def read_stack(memory: bytearray, interpreter: Interpreter) -> Iterator[StackEntry]:
    """The innermost first."""
    layout = interpreter.stack
    flag = layout.line_numbers_flag
    holds_addresses = layout.holds_addresses and not (flag is not None and memory[flag] & 0x80)
    bottom, top = _word(memory, _RUNSTK), _word(memory, _TOPSTK)
    while top - _HEADER_SIZE >= bottom:
        top -= _HEADER_SIZE
        kind, line, offset = memory[top], _word(memory, top + 1), memory[top + 3]
        number = _word(memory, line) if holds_addresses else line
        yield StackEntry(number, offset, layout.calls.get(kind))
        if kind in layout.for_kinds:
            top -= layout.for_size


def _word(memory: bytearray, address: int) -> int:
    return memory[address] | memory[address + 1 & 0xFFFF] << 8
