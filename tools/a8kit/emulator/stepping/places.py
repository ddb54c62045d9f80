"""Maps the program in the machine's memory to what its author wrote, and back."""

import os
import re
from collections.abc import Iterator
from functools import cached_property
from itertools import pairwise, takewhile

from a8kit.basic import Program, Reading
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.source_map import Place
from a8kit.basic.syntax.tree import StatementNode
from a8kit.diagnostics import A8Error
from a8kit.emulator.machine import Machine
from a8kit.emulator.sources import Sources
from a8kit.memory_map import STMTAB

IN_MEMORY = "<memory>"
"""The name of a program that matches no file, such as one that has merged lines by ENTER."""

_NEVER_REACHED = ("PROC", "#", "ELSE", "ENDIF")
"""Statements that only mark a place. A jump there goes straight to the statement after them."""

_HEADING = re.compile(r"(?i)\s*\d*\s*PROC\s+(\w+)([^:']*)")
_END_OF_PROCEDURE = re.compile(r"(?i)\bENDP")


class DebuggedProgram:
    """One program's statements, as breakpoints and steps find them."""

    def __init__(self, reading: Reading) -> None:
        self.reading = reading
        self.source_map = reading.source_map
        self.lines, self.texts = self.source_map.lines, self.source_map.texts

    @property
    def has_line_numbers(self) -> bool:
        """Whether the author's lines have the numbers that BASIC sees."""
        return not self.reading.is_transformed

    def at_line(self, line: int, statement: int | None) -> Place:
        if line not in self.lines:
            raise A8Error(f"the program has no line {line}")
        if statement is None:
            return next(
                (it for it in self._reachable() if it.line >= line), self.source_map.place(line, 0)
            )
        if not 1 <= statement <= len(self.lines[line]):
            raise A8Error(f"the statements of line {line} are 1 to {len(self.lines[line])}")
        return self.source_map.place(line, statement - 1)

    def at_row(self, file: str | None, row: int, column: int) -> Place:
        """The statement that holds this column, or else the first one after it."""
        wanted = os.path.realpath(file or self.reading.name)
        files = {name for name in self.texts if os.path.realpath(name) == wanted}
        later = [
            it
            for it in self._reachable()
            if it.file in files and (it.row, it.end_column) > (row, column)
        ]
        if not later:
            raise A8Error(f"{file or self.reading.name}: no statement runs at or after row {row}")
        return min(later, key=lambda it: (it.row, it.column))

    def find_label(self, name: str) -> tuple[str, int, int]:
        """The file, the row and the column at which a procedure's or a label's name ends."""
        heading = re.compile(rf"\s*\d*\s*(?:PROC\s+|#\s*){re.escape(name)}(?![\w.])", re.IGNORECASE)
        for file, rows in self.texts.items():
            for row, text in enumerate(rows, 1):
                if found := heading.match(text):
                    return file, row, found.end()
        raise A8Error(f"the program has no procedure or label {name[:40]}")

    def own_variables(self, place: Place) -> dict[str, str]:
        """The full name of each parameter and local of the procedure that a place is in."""
        rows = self.texts.get(place.file, []) if self.reading.is_transformed else []
        heading = next(filter(None, map(_HEADING.match, reversed(rows[: place.row]))), None)
        rest = takewhile(lambda it: not _HEADING.match(it), rows[place.row :])
        if not heading or not any(map(_END_OF_PROCEDURE.search, [rows[place.row - 1], *rest])):
            return {}
        known = sorted({*self.source_map.names, *self.reading.program.variables}, key=len)
        # The compiler puts underscores before a full name until no other variable has it.
        return {
            name: full
            for name in re.findall(r"[A-Z_]\w*\$?", heading[2].upper())
            for full in known
            if re.fullmatch("_*" + re.escape(f"{heading[1].upper()}_{name}"), full)
        }

    @cached_property
    def reaches_variables(self) -> bool:
        """Whether it finds BASIC's tables in memory, and so may change a variable by POKE."""
        return any(
            it.exposed is Exposed.VARIABLE_ORDER for it in Analysis(self.reading.tree).hazards
        )

    def is_step(self, place: Place | None) -> bool:
        """Whether one of the author's statements begins here. One may compile to several."""
        if not (place and place.row) or self._is_declaration(self.source_map.statement_at(place)):
            return False
        return (place.line, place.statement) not in self._continuations

    def _is_declaration(self, statement: StatementNode) -> bool:
        """Whether it is a DIM that the compiler has made of a string in a procedure's heading."""
        is_added_dim = self.reading.is_transformed and statement.keyword == "DIM"
        return is_added_dim and statement.parts[0].span == statement.span

    @cached_property
    def _continuations(self) -> set[tuple[int, int]]:
        places = self._reachable() if self.reading.is_transformed else ()
        return {
            (place.line, place.statement)
            for before, place in pairwise(it for it in places if it.row)
            if (before.file, before.row, before.column) == (place.file, place.row, place.column)
        }

    def _reachable(self) -> Iterator[Place]:
        for line, statements in self.lines.items():
            for index, statement in enumerate(statements):
                if statement.keyword not in _NEVER_REACHED and not self._is_declaration(statement):
                    yield self.source_map.place(line, index)

    def name_of_line(self, line: int) -> str:
        """Name one of BASIC's lines by its number or, if it was compiled, by the rows in it."""
        places = [it for it in self.source_map.places.values() if it.line == line]
        if self.has_line_numbers or not places:
            return f"line {line}"
        last = max(it.row for it in places if it.file == places[0].file)
        return places[0].file_and_row + (f"-{last}" if last > places[0].row else "")

    def line_and_next(self, line: int) -> list[int]:
        return [line, *[it for it in self.lines if it > line][:1]]


class Listings:
    """Follows which program is in memory: one may RUN another, or be edited at the prompt."""

    def __init__(self, machine: Machine, sources: Sources) -> None:
        self._machine = machine
        self._sources = sources
        self._lines = b""
        self._main = DebuggedProgram(sources.main.reading) if sources.main else None
        self._current = self._main or DebuggedProgram(Reading(IN_MEMORY, Program((), ())))

    @property
    def current(self) -> DebuggedProgram:
        """The program that is in memory, or until one has begun, the one that is going to run."""
        machine = self._machine
        start = machine.word(STMTAB)
        is_known = self._lines and machine.memory.startswith(self._lines, start)
        if is_known or machine.line is None:
            return self._current
        if file := self._sources.running(machine):
            program = file.program
            is_main = file is self._sources.main
            self._current = self._main if self._main and is_main else DebuggedProgram(file.reading)
        else:
            program = self._sources.in_memory(machine) or Program((), ())
            keywords = [it.keyword for line in program.lines for it in line.statements]
            # Turbo-BASIC XL has two lines of its own, which RUN a file or else say NEW.
            if keywords in ([], ["TRAP", "RUN", "NEW"]):
                self._lines = b""
                return self._current
            # A program may store machine code in its own strings, and is still the same program.
            is_main = _shape(program) == _shape(self._main.reading.program if self._main else None)
            own = DebuggedProgram(Reading(IN_MEMORY, program))
            self._current = self._main if self._main and is_main else own
        self._lines = b"".join(line.to_bytes() for line in program.lines)
        return self._current

    @property
    def running(self) -> DebuggedProgram | None:
        listing = self.current
        return listing if self._lines and self._machine.line is not None else None


def _shape(program: Program | None) -> list[tuple[int, int]]:
    return [(line.number, line.size) for line in program.lines] if program else []
