"""Explains an error that no TRAP caught: its line, its variables and the GOSUBs that led there."""

from collections.abc import Iterator
from itertools import groupby, islice

from a8kit.basic import Line, Program, list_line
from a8kit.basic.trees import line_tree
from a8kit.emulator.errors import ERROR_MEANINGS
from a8kit.emulator.machine.machine import Machine, Uncaught
from a8kit.emulator.machine.sources import Sources
from a8kit.emulator.machine.stack import read_stack
from a8kit.emulator.machine.variables import UnknownVariableError, Variables

_CALLERS_SHOWN, _CHARACTERS_SHOWN = 8, 40
_DIRECT_MODE, _FILE_NOT_FOUND = 0x8000, 170


def explain(error: Uncaught, machine: Machine, sources: Sources) -> list[str]:
    """The machine must still be where the error stopped it."""
    meaning = ERROR_MEANINGS.get(error.number, "an error with no standard meaning")
    place = "in a direct command" if error.line is None else f"at line {error.line}"
    lines = [f"BASIC error {error.number} {place}: {meaning}"]
    known = sources.running(machine)
    program = known.program if known else sources.in_memory(machine)
    if program and (line := next((it for it in program.lines if it.number == error.line), None)):
        place = f"{known.name}:{known.source_lines.get(line.number, 1)}: " if known else ""
        lines += [f"  {place}{list_line(program, line)}", *_statement(program, line, machine)]
    advice = sources.advice_on_missing_file() if error.number == _FILE_NOT_FOUND else []
    return [*lines, *_callers(machine), *advice]


def _statement(program: Program, line: Line, machine: Machine) -> Iterator[str]:
    """Which statement of the line failed, if it has several, and the values of its variables."""
    assert machine.interpreter
    end = machine.memory[machine.interpreter.next_statement_cell]
    statements = line_tree(program, line).statements
    failed = next((it for it in reversed(statements) if it.offset < end), statements[0])
    if len(statements) > 1:
        text = list_line(program, line)[failed.span.column - 1 : failed.span.end_column - 1]
        yield f"  in {text}"
    variables = Variables(machine)
    names = (name for name in failed.variables if not variables.is_label(name))
    if values := [_value(name, variables) for name in names]:
        yield f"  where {', '.join(values)}"


def _value(name: str, variables: Variables) -> str:
    try:
        if name.endswith("("):
            return f"DIM {name}{','.join(map(str, variables.bounds(name)))})"
        value = variables[name]
    except UnknownVariableError:
        return f"{name}{')' * name.endswith('(')} is not DIMmed"
    if not name.endswith("$"):
        return f"{name}={value}"
    shown = value if len(value) <= _CHARACTERS_SHOWN else f"{value[:_CHARACTERS_SHOWN]}…"
    return f'{name}="{shown}" (DIM {variables.bounds(name)[0]})'


def _callers(machine: Machine) -> Iterator[str]:
    assert machine.interpreter
    lines = (
        (it.line, it.call) for it in read_stack(machine.memory, machine.interpreter) if it.call
    )
    groups = groupby(lines)
    for (line, call), calls in islice(groups, _CALLERS_SHOWN):
        caller = "a direct command" if line >= _DIRECT_MODE else f"line {line}"
        times = sum(1 for _ in calls)
        yield f"  in {call} from {caller}" + (f", {times:,} times" if times > 1 else "")
    if further := sum(1 for _, calls in groups for _ in calls):
        yield f"  and in {further:,} more"
