"""Explains an error that no TRAP caught: its line, its variables and the GOSUBs that led there."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, islice

from a8kit.basic import Line, Program, Reading, list_line
from a8kit.basic.syntax.tree import Statement
from a8kit.basic.trees import line_tree
from a8kit.emulator.errors import ERROR_MEANINGS
from a8kit.emulator.machine.machine import Machine, Uncaught
from a8kit.emulator.machine.places import authors_names, place_of
from a8kit.emulator.machine.sources import Sources
from a8kit.emulator.machine.stack import StackEntry, read_stack
from a8kit.emulator.machine.variables import UnknownVariableError, Variables
from a8kit.errors import printable

_CALLS = ("gosub", "exec", "on")
_CALLERS_SHOWN, _CHARACTERS_SHOWN = 8, 40
_DIRECT_MODE, _FILE_NOT_FOUND = 0x8000, 170


def explain(error: Uncaught, machine: Machine, sources: Sources) -> list[str]:
    """The machine must still be where the error stopped it."""
    meaning = ERROR_MEANINGS.get(error.number, "an error with no standard meaning")
    place = "in a direct command" if error.line is None else f"at line {error.line}"
    lines = [f"BASIC error {error.number} {place}: {meaning}"]
    known = sources.running(machine)
    program = known.program if known else sources.in_memory(machine)
    if known and known.reading.origin:
        lines += _as_written(error, known.reading, machine)
    elif program and (line := next((it for it in program.lines if it.number == error.line), None)):
        place = f"{known.name}:{known.source_lines.get(line.number, 1)}: " if known else ""
        lines += [f"  {place}{list_line(program, line)}", *_statement(program, line, machine)]
    advice = sources.advice_on_missing_file() if error.number == _FILE_NOT_FOUND else []
    return [*lines, *_callers(machine, known.reading if known else None), *advice]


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


def _as_written(error: Uncaught, reading: Reading, machine: Machine) -> Iterator[str]:
    """The same for a compiled or minified program, in its author's words."""
    assert machine.interpreter
    assert reading.origin
    end = machine.memory[machine.interpreter.next_statement_cell]
    statements = _statements_of(reading, error.line)
    failed = next((it for it in reversed(statements) if it.offset < end), None)
    if not failed or not (place := place_of(failed, reading)):
        return
    row = reading.origin.texts[place.span.file][place.span.line - 1].strip()
    yield printable(f"  {place}: {row}")
    if not re.fullmatch(f"[0-9 ]*{re.escape(place.text)}", row):
        yield printable(f"  in {place.text}")
    renamed = authors_names(reading)
    variables = Variables(machine, renamed)
    # The author's one statement may have become several, and the values are in them all.
    parts = (it for line in reading.origin.tree.lines for it in line.statements)
    stored = (name for it in parts if it.span == failed.span for name in it.variables)
    names = dict.fromkeys(renamed.get(name, name) for name in stored)
    if values := [_value(name, variables) for name in names if re.match("[A-Z_]", name)]:
        yield f"  where {', '.join(values)}"


def _statements_of(reading: Reading, number: int | None) -> tuple[Statement, ...]:
    lines = reading.origin.tree.lines if reading.origin else ()
    return next((line.statements for line in lines if line.number == number), ())


def _caller(entry: StackEntry, reading: Reading | None) -> str:
    if entry.line >= _DIRECT_MODE:
        return "a direct command"
    statements = _statements_of(reading, entry.line) if reading else ()
    calls = [it for it in statements if it.action in _CALLS and it.offset < entry.offset]
    place = place_of(calls[-1], reading) if reading and calls else None
    return printable(str(place)) if place else f"line {entry.line}"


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


def _callers(machine: Machine, reading: Reading | None) -> Iterator[str]:
    assert machine.interpreter
    entries = (it for it in read_stack(machine.memory, machine.interpreter) if it.call)
    described = cache(lambda entry: _caller(entry, reading))
    groups = groupby((described(it), it.call) for it in entries)
    for (caller, call), calls in islice(groups, _CALLERS_SHOWN):
        times = sum(1 for _ in calls)
        yield f"  in {call} from {caller}" + (f", {times:,} times" if times > 1 else "")
    if further := sum(1 for _, calls in groups for _ in calls):
        yield f"  and in {further:,} more"
