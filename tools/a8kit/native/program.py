"""`NativeProgram`: an executable, with what a test needs to follow it."""

from bisect import bisect_right
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from a8kit.native.bounds import ZERO, Bounds


class Flavour(NamedTuple):
    """What a build has beyond the one that ships."""

    is_traced: bool = False
    """Whether each statement announces itself, as an interpreter's do to the probe."""
    is_paced: bool = False
    """Whether each statement takes about as long as the interpreter's would."""
    origin: int = 0
    """Where the program starts, if an executable's files take the usual place."""


class CompiledStatement(NamedTuple):
    address: int
    start: int
    end: int
    """Where it starts and ends in its tokenized line."""
    known: tuple[Mapping[str, Bounds], ...]
    """What its code takes for granted about the variables, at each of its steps."""
    changes: frozenset[str] | None
    """The variables that it may set, or None for any. For a call, those that the callee may."""


@dataclass(frozen=True)
class NativeProgram:
    executable: bytes = field(repr=False)
    flavour: Flavour
    table_of_lines: bytes = field(repr=False)
    statements: tuple[CompiledStatement, ...] = field(repr=False, compare=False)
    elements: Mapping[str, Bounds] = field(repr=False, compare=False)
    decimal_arrays: frozenset[str] = field(repr=False, compare=False)

    def statement_at(self, address: int) -> CompiledStatement:
        return self.statements[bisect_right(self.statements, address, key=lambda it: it[0]) - 1]

    def limits_on(self, name: str, address: int, callers: Iterable[int]) -> list[Bounds]:
        """The bounds that a variable must keep within, for the code to go on being right."""
        if name.endswith("("):
            return [self.elements.get(name, ZERO)]
        calls = (self.statement_at(it) for it in callers)
        kept = (it for it in calls if it.changes is not None and name not in it.changes)
        states = [self.statement_at(address).known[:1], *(it.known[-1:] for it in kept)]
        return [known.get(name, ZERO) for some in states for known in some]
