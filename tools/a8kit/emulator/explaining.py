"""Says where a machine is, and explains an error or a jam, in the terms of the program's author."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import groupby, islice

from a8kit.basic import Reading
from a8kit.basic.source_map import listed_source_map
from a8kit.basic.tokens import shown_variable
from a8kit.diagnostics import printable
from a8kit.emulator.errors import JamError, meaning_of, place_words
from a8kit.emulator.machine import Machine, Uncaught
from a8kit.emulator.probe.probe import Activity
from a8kit.emulator.sources import Sources
from a8kit.emulator.stack import StackEntry, read_stack
from a8kit.emulator.variables import UnknownVariableError, Variables
from a8kit.memory_map import DIRECT_MODE

FROZEN_FRAMES = 120
"""With interrupts off and no change in memory for this long, a machine hangs."""

_CALLS = ("gosub", "exec", "on")
_CALLERS_SHOWN, _CHARACTERS_SHOWN = 8, 40
_FILE_NOT_FOUND = 170


def place(machine: Machine, sources: Sources) -> str:
    """Where the program is, as words that follow a verb."""
    return place_words(machine.line, authors_row(machine, sources))


def authors_row(machine: Machine, sources: Sources) -> str | None:
    """FILE:ROW of the statement under way, if the program is compiled or minified."""
    written = sources.place(machine)
    return printable(written.file_and_row) if written else None


def in_authors_terms(jam: JamError, machine: Machine, sources: Sources) -> JamError:
    return JamError.at(jam.address, jam.line, authors_row(machine, sources))


def state(machine: Machine, sources: Sources) -> str:
    """What the machine is doing, as the end of a sentence."""
    probe = machine.probe
    if machine.at_prompt:
        return "BASIC is at its prompt"
    if probe.activity is Activity.AFTER_BYE:
        return "the program has ended with BYE"
    if machine.has_exited:
        return "the program has ended"
    where = place(machine, sources)
    if probe.activity is Activity.USR:
        where += f", inside USR({probe.usr_address})"
    if machine.clock.frames_frozen >= FROZEN_FRAMES:
        address = machine.monitor.registers.pc
        return f"the machine hangs at ${address:04X} with interrupts off{where}"
    if machine.is_blocked:
        return f"the program is waiting for a key{where}"
    if probe.activity in (Activity.USR, Activity.NO_BASIC):
        pc = probe.interrupted_address if machine.has_os else machine.monitor.registers.pc
        where += "" if pc is None else f" at ${pc:04X}"
    return f"the program is still running{where}"


def explain(error: Uncaught, machine: Machine, sources: Sources) -> list[str]:
    """Explain a BASIC error, in lines of text.

    The machine must still be where the error stopped it.
    """
    meaning = meaning_of(error.number, machine.memory)
    row = authors_row(machine, sources) or f"line {error.line}"
    where = "in a direct command" if error.line is None else f"at {row}"
    lines = [f"BASIC error {error.number} {where}: {meaning}"]
    reading = known.reading if (known := sources.running(machine)) else None
    if reading is None and not machine.is_compiled and (program := sources.in_memory(machine)):
        reading = Reading("", program)
    if reading:
        lines += _failed_statement(
            error, sources.offset(machine, machine.next_statement), reading, machine
        )
    advice = sources.advice_on_missing_file() if error.number == _FILE_NOT_FOUND else []
    return [*lines, *_callers(machine, sources, reading), *advice]


def _failed_statement(
    error: Uncaught, offset: int, reading: Reading, machine: Machine
) -> Iterator[str]:
    """The line that failed, which of its statements, and the values of that one's variables."""
    source_map = reading.source_map
    place = source_map.place_before(error.line, offset)
    if not (place and place.row):
        return
    row, text = source_map.row_text(place.file, place.row).strip(), place.text
    if reading.listing:
        # A listing may be abbreviated or in ATASCII, so it is shown as LIST would show it.
        line = next(it for it in reading.program.lines if it.number == place.line)
        listed = listed_source_map(reading.program._replace(lines=(line,)), place.file)
        row, text = (
            listed.row_text(place.file, 1),
            listed.place(place.line, place.statement - 1).text,
        )
    yield f"  {place.file_and_row}: {row}" if place.file else f"  {row}"
    if not re.fullmatch(f"[0-9 ]*{re.escape(text)}", row):
        yield f"  in {text}"
    renamed = source_map.authors_names
    variables = Variables(machine, renamed)
    # The author's one statement may have become several, and the values are in them all.
    parts = (it for line in reading.tree.lines for it in line.statements if it.span == place.span)
    names = dict.fromkeys(renamed.get(name, name) for it in parts for name in it.variables)
    shown = (name for name in names if re.match("[A-Z_]", name) and not variables.is_label(name))
    if values := [_value(name, variables) for name in shown]:
        yield f"  where {', '.join(values)}"


def _caller(entry: StackEntry, reading: Reading | None) -> str:
    if entry.line >= DIRECT_MODE:
        return "a direct command"
    if reading and reading.is_transformed:
        statements = reading.source_map.lines.get(entry.line, ())
        calls = [it for it in statements if it.action in _CALLS and it.offset < entry.offset]
        if calls and (place := reading.source_map.places.get((entry.line, calls[-1].offset))):
            return place.file_and_row
    return f"line {entry.line}"


def _value(name: str, variables: Variables) -> str:
    try:
        if name.endswith("("):
            return f"DIM {name}{','.join(map(str, variables.bounds(name)))})"
        value = variables[name]
    except UnknownVariableError:
        return f"{shown_variable(name)} is not DIMmed"
    if not name.endswith("$"):
        return f"{name}={value}"
    shown = value if len(value) <= _CHARACTERS_SHOWN else f"{value[:_CHARACTERS_SHOWN]}…"
    return f'{name}="{shown}" (DIM {variables.bounds(name)[0]})'


def _callers(machine: Machine, sources: Sources, reading: Reading | None) -> Iterator[str]:
    assert machine.interpreter
    entries = (it for it in read_stack(machine.memory, machine.interpreter) if it.call)
    described = cache(
        lambda it: _caller(it._replace(offset=sources.offset(machine, it.offset)), reading)
    )
    groups = groupby((described(it), it.call) for it in entries)
    for (caller, call), calls in islice(groups, _CALLERS_SHOWN):
        times = sum(1 for _ in calls)
        yield f"  in {call} from {caller}" + (f", {times:,} times" if times > 1 else "")
    if further := sum(1 for _, calls in groups for _ in calls):
        yield f"  and in {further:,} more"
