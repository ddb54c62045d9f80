"""BASIC's stack of the calls and loops that are under way."""

from collections.abc import Iterator
from struct import Struct
from typing import NamedTuple

from a8kit.emulator.probe.interpreters import Interpreter
from a8kit.memory_map import RUNSTK
from a8kit.native import running

_BOTTOM_AND_TOP = Struct("<HH").unpack_from
_HEADER_SIZE, _HEADER = 4, Struct("<BHB").unpack_from


class StackEntry(NamedTuple):
    line: int
    """The number of the line with the GOSUB, the FOR or the like."""
    offset: int
    """The statement's offset in its line, or if the program is compiled, its code's address."""
    call: str | None
    """What made it, such as "a GOSUB", or None for a loop."""


def read_stack(memory: bytearray, interpreter: Interpreter) -> Iterator[StackEntry]:
    """Yield the calls and loops on BASIC's stack, the innermost first."""
    if interpreter.is_compiled:
        for address, call in running.stack_entries(memory):
            yield StackEntry(running.line_at(memory, address), address, call)
        return
    layout = interpreter.stack
    flag = layout.line_numbers_flag
    holds_addresses = layout.holds_addresses and not (flag is not None and memory[flag] & 0x80)
    bottom, top = _BOTTOM_AND_TOP(memory, RUNSTK)
    while top - _HEADER_SIZE >= bottom:
        top -= _HEADER_SIZE
        kind, line, offset = _HEADER(memory, top)
        number = memory[line] | memory[line + 1 & 0xFFFF] << 8 if holds_addresses else line
        yield StackEntry(number, offset, layout.calls.get(kind))
        if kind in layout.for_kinds:
            top -= layout.for_size
