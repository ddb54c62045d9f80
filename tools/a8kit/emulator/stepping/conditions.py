"""Breakpoints, watches and trapped errors: on which lines to look, and whether to stop there."""

from collections.abc import Iterator
from typing import Literal, NamedTuple

from a8kit.basic.source_map import Place
from a8kit.basic.syntax import tree
from a8kit.diagnostics import A8Error
from a8kit.emulator.errors import meaning_of
from a8kit.emulator.evaluation import show
from a8kit.emulator.machine import Machine
from a8kit.emulator.stepping.expressions import Inspector
from a8kit.emulator.stepping.places import IN_MEMORY, DebuggedProgram, Listings
from a8kit.memory_map import DIRECT_MODE, ERRSAV, STOPLN

_EVERY_LINE = frozenset(range(1024))
"""Line numbers that stand for all lines, since the stepper marks lines modulo 1,024."""
_READ_MEMORY = ("PEEK", "DPEEK", "STICK", "STRIG", "PADDLE", "PTRIG")
_CHANGE_ALL = ("CLR", "RUN")
_UNDEFINED = "undefined"

Reason = Literal["breakpoint", "watch", "step", "error", "input", "end", "paused", "start"]


class Stop(NamedTuple):
    reason: Reason
    place: Place | None
    message: str = ""
    error: int | None = None
    """BASIC's number for the error, if the stop is at one."""


def error_stop(place: Place | None, number: int, heading: str, memory: bytearray) -> Stop:
    return Stop("error", place, f"{heading}: {meaning_of(number, memory)}", number)


class Breakpoint(NamedTuple):
    place: Place
    condition: str | None


class Conditions:
    def __init__(self, machine: Machine, listings: Listings, inspector: Inspector) -> None:
        self.breakpoints: list[Breakpoint] = []
        self.watches: dict[str, str] = {}
        """Each expression, with the value that it was last seen to have."""
        self._watch_conditions: dict[str, str | None] = {}
        self.catches_trapped = False
        self.wants_next_statement = False
        """Whether the statement under way may change a watch or the TRAP."""
        self._machine, self._listings, self._inspector = machine, listings, inspector
        self._trap = DIRECT_MODE
        self._was_in_trap_statement = False
        self._changing: tuple[DebuggedProgram, frozenset[int]] | None = None

    def add(self, place: Place, condition: str | None) -> Breakpoint:
        if condition is not None:
            condition = self._inspector.as_meant_at(place, condition)
            self._inspector.parse(condition)
        self.breakpoints.append(Breakpoint(place, condition))
        return self.breakpoints[-1]

    def watch(self, expression: str, condition: str | None = None) -> None:
        if condition is not None:
            self._inspector.parse(condition)
        known = self._listings.current.reading.program.variables
        for node in tree.walk(self._inspector.parse(expression)):
            if known and isinstance(node, tree.Variable) and node.name not in known:
                raise A8Error(f"the program has no variable {node.name}")
        self.watches[expression] = self._value(expression)
        self._watch_conditions[expression] = condition

    def remove(self, what: Breakpoint | str) -> None:
        if isinstance(what, str) and what in self.watches:
            del self.watches[what]
        elif isinstance(what, Breakpoint) and what in self.breakpoints:
            self.breakpoints.remove(what)
        else:
            raise A8Error("there is no such breakpoint or watch")

    def start_here(self, place: Place | None, *, keeps_values: bool = False) -> None:
        """Prepare to check for stops, as the debugger starts to run or replay from `place`.

        Unless `keeps_values` is set, changes since the last check are no reason to stop.
        """
        self._changing = None
        trap = self._trap
        self._prepare_for(place)
        if keeps_values:
            self._trap = min(trap, self._trap)
        else:
            self.watches = {it: self._value(it) for it in self.watches}

    @property
    def lines(self) -> list[int]:
        lines = [it.place.line for it in self.breakpoints] + [*self._changing_lines]
        return lines + ([self._trap] if self.catches_trapped and self._trap < DIRECT_MODE else [])

    def check(self, place: Place | None) -> Stop | None:
        """Give the reason to stop, if there is one, before BASIC runs the statement at `place`."""
        return next(iter(self.check_all(place)), None)

    def check_all(self, place: Place | None) -> list[Stop]:
        stops = [self._trapped(place), self.check_watches(place), *self._breakpoints_at(place)]
        self._prepare_for(place)
        return [stop for stop in stops if stop]

    def check_watches(self, place: Place | None) -> Stop | None:
        before, self.watches = self.watches, {it: self._value(it) for it in self.watches}
        # Before the program starts, its variables come into being with 0. That is no change.
        changes = [
            f"{it}: {before[it]} -> {now} {note}".rstrip()
            for it, now in self.watches.items()
            if now != before[it] and not (before[it] == _UNDEFINED and now == "0")
            for note in self._if_met(self._watch_conditions[it])
        ]
        return Stop("watch", place, ", ".join(changes)) if changes else None

    def _breakpoints_at(self, place: Place | None) -> Iterator[Stop]:
        for it in self.breakpoints:
            if (
                place
                and (it.place.line, it.place.statement) == (place.line, place.statement)
                and place.file in (it.place.file, IN_MEMORY)
            ):
                yield from (Stop("breakpoint", place, note) for note in self._if_met(it.condition))

    def _if_met(self, condition: str | None) -> Iterator[str]:
        """Yield a note for the stop, unless the condition is false. One that fails stops too."""
        try:
            if condition is None or self._inspector.evaluate(condition):
                yield ""
        except A8Error as error:
            yield f"its condition failed: {error}"

    def _trapped(self, place: Place | None) -> Stop | None:
        """Give a stop if an error has just been trapped.

        BASIC clears the TRAP as it jumps to the handler.
        """
        is_at_handler = self.catches_trapped and place and place.line == self._trap
        if not is_at_handler or self._was_in_trap_statement or self._read_trap() < DIRECT_MODE:
            return None
        number = self._machine.memory[ERRSAV]
        line = self._listings.current.name_of_line(self._machine.word(STOPLN))
        return error_stop(place, number, f"trapped error {number} at {line}", self._machine.memory)

    def _read_trap(self) -> int:
        interpreter = self._machine.interpreter
        return self._machine.word(interpreter.trap_cell) if interpreter else DIRECT_MODE

    def _prepare_for(self, place: Place | None) -> None:
        self._trap = self._read_trap()
        keyword = self._listings.current.source_map.statement_at(place).keyword if place else None
        self._was_in_trap_statement = keyword == "TRAP"
        lines = self._changing_lines
        self.wants_next_statement = bool(lines) and (place is None or place.line in lines)

    def _value(self, expression: str) -> str:
        try:
            if self._machine.interpreter is None:
                return _UNDEFINED
            return show(self._inspector.evaluate(expression))
        except A8Error:
            return _UNDEFINED

    @property
    def _changing_lines(self) -> frozenset[int]:
        if not (self.watches or self.catches_trapped):
            return frozenset()
        listing = self._listings.current
        if self._changing is None or self._changing[0] is not listing:
            self._changing = listing, self._find_changing_lines(listing)
        return self._changing[1]

    def _find_changing_lines(self, listing: DebuggedProgram) -> frozenset[int]:
        """Find the lines on which a watch may change.

        A variable changes only where it is named, unless the program has its address.
        """
        nodes = [node for it in self.watches for node in tree.walk(self._inspector.parse(it))]
        names = {node.name for node in nodes if isinstance(node, tree.Variable)}
        statements = [(line, it) for line, row in listing.lines.items() for it in row]
        parts = (node for _, it in statements for part in it.parts for node in tree.walk(part))
        if names and listing.reaches_variables:
            return _EVERY_LINE
        if any(isinstance(it, tree.Call) and it.function in _READ_MEMORY for it in nodes) or (
            any(name[-1] in "$(" for name in names)
            and any(isinstance(it, tree.Call) and it.function == "ADR" for it in parts)
        ):
            return _EVERY_LINE
        keywords = _CHANGE_ALL + (("TRAP",) if self.catches_trapped else ())
        return frozenset(
            line for line, it in statements if it.keyword in keywords or names & {*it.variables}
        )
