"""BASIC's stack of the GOSUBs and FORs that are under way."""

from collections.abc import Iterator
from typing import NamedTuple

from a8kit.emulator.probe.interpreters import Interpreter

_RUNSTK, _TOPSTK = 0x8E, 0x90
_HEADER_SIZE, _LIMIT_AND_STEP_SIZE = 4, 12


class StackEntry(NamedTuple):
    line: int
    """The number of the line with the GOSUB or the FOR."""
    offset: int
    """Tells apart the statements of one line, and grows from left to right."""
    is_gosub: bool


def stack_size(memory: bytearray) -> int:
    return _word(memory, _TOPSTK) - _word(memory, _RUNSTK)


def read_stack(memory: bytearray, interpreter: Interpreter) -> Iterator[StackEntry]:
    """The innermost first."""
    flag = interpreter.line_numbers_flag
    holds_addresses = flag is not None and not memory[flag] & 0x80
    bottom, top = _word(memory, _RUNSTK), _word(memory, _TOPSTK)
    while top - _HEADER_SIZE >= bottom:
        top -= _HEADER_SIZE
        variable, line, offset = memory[top], _word(memory, top + 1), memory[top + 3]
        yield StackEntry(_word(memory, line) if holds_addresses else line, offset, not variable)
        if variable:
            top -= _LIMIT_AND_STEP_SIZE


def _word(memory: bytearray, address: int) -> int:
    return memory[address] | memory[address + 1 & 0xFFFF] << 8
