"""What the rules of `check` are given, and what they yield."""

from collections.abc import Callable, Iterator
from functools import cached_property, wraps
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.reading import Reading
from a8kit.basic.syntax.misreadings import as_assignment
from a8kit.diagnostics import Span


class Violation(NamedTuple):
    span: Span
    message: str
    is_sure: bool = True
    """Whether it is sure to be a mistake. If not, it is a warning whatever its rule."""


Violations = Iterator[Violation]


class CheckedProgram(Analysis):
    """The input of every rule: a program's `Analysis`, together with its `Reading`."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(reading.tree)
        self.reading = reading

    @cached_property
    def possible_assignments(self) -> list[tuple[Instruction, tuple[str, bool]]]:
        """The statements that look like PRINTER=1, each with what `as_assignment` says of it."""
        sources = self.reading.typed_lines
        return [
            (instruction, found)
            for instruction in self.instructions
            if (statement := instruction.statement).code != tokens.IMPLIED_LET
            and statement.action not in ("error", "if", "for", "on")
            and (found := as_assignment(statement, sources[statement.span.line], self.dialect))
        ]


def unless_lines_are_added(
    rule: Callable[[CheckedProgram], Violations],
) -> Callable[[CheckedProgram], Violations]:
    """Make a rule say nothing of a program that can gain lines, since those may mend it."""

    @wraps(rule)
    def guarded(subject: CheckedProgram) -> Violations:
        # The question takes longer than all the rules, so it is asked last.
        violations = list(rule(subject))
        return iter([] if violations and subject.hazards.added_lines else violations)

    return guarded
