"""Explains an error that no TRAP caught: its line, its variables and the GOSUBs that led there."""

from collections.abc import Iterator
from itertools import groupby, islice

from a8kit.basic import list_line
from a8kit.emulator.errors import ERROR_MEANINGS
from a8kit.emulator.machine.machine import Machine, Uncaught
from a8kit.emulator.machine.sources import Sources
from a8kit.emulator.machine.stack import read_stack

_CALLERS_SHOWN = 8
_DIRECT_MODE = 0x8000


def explain(error: Uncaught, machine: Machine, sources: Sources) -> list[str]:
    """The machine must still be where the error stopped it."""
    meaning = ERROR_MEANINGS.get(error.number, "an error with no standard meaning")
    place = "in a direct command" if error.line is None else f"at line {error.line}"
    return [
        f"BASIC error {error.number} {place}: {meaning}",
        *_source(error.line, machine, sources),
        *_callers(machine),
    ]


def _source(number: int | None, machine: Machine, sources: Sources) -> list[str]:
    if number is None:
        return []
    if known := sources.running(machine):
        program, place = known.program, f"{known.name}:{known.source_lines.get(number, 1)}: "
    elif in_memory := sources.in_memory(machine):
        program, place = in_memory, ""
    else:
        return []
    return [f"  {place}{list_line(program, it)}" for it in program.lines if it.number == number]


def _callers(machine: Machine) -> Iterator[str]:
    assert machine.interpreter
    lines = (it.line for it in read_stack(machine.memory, machine.interpreter) if it.is_gosub)
    groups = groupby(lines)
    for line, calls in islice(groups, _CALLERS_SHOWN):
        caller = "a direct command" if line >= _DIRECT_MODE else f"line {line}"
        times = sum(1 for _ in calls)
        yield f"  in a GOSUB from {caller}" + (f", {times:,} times" if times > 1 else "")
    if further := sum(1 for _, calls in groups for _ in calls):
        yield f"  and in {further:,} more"
