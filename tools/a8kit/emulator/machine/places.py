"""Leads from the statements of a compiled or minified program back to what their author wrote."""

from typing import NamedTuple

from a8kit.basic import Reading
from a8kit.basic.syntax.tree import Span, Statement


class Place(NamedTuple):
    span: Span
    text: str
    """The author's statement. Several of the program's statements may come from one."""
    is_negated: bool
    """Whether it is an IF that tests the opposite of the author's condition."""

    def __str__(self) -> str:
        return f"{self.span.file}:{self.span.line}"


def place_of(statement: Statement, reading: Reading) -> Place | None:
    """None for a statement of the compiler's own. It must be from `reading.origin.tree`."""
    span = statement.span
    if not reading.origin or not span.line:
        return None
    row = reading.origin.texts[span.file][span.line - 1]
    return Place(span, row[span.column - 1 : span.end_column - 1], statement.is_negated)


def places_of(reading: Reading) -> dict[tuple[int, int], Place]:
    """By line number and the statement's offset in the line. An untransformed program has none."""
    return {
        (line.number, statement.offset): place
        for line in (reading.origin.tree.lines if reading.origin else ())
        for statement in line.statements
        if (place := place_of(statement, reading))
    }


def authors_names(reading: Reading) -> dict[str, str]:
    """From the program's name for a variable to its author's, or to "" if the author has none."""
    names = reading.origin.names if reading.origin else {}
    # A variable that a transform added may have taken a name that the author used for another.
    return dict.fromkeys(names, "") | {stored: written for written, stored in names.items()}
