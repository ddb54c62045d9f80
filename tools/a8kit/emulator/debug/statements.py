"""What there is to cover in a line: its statements, and the ways that each IF and ON can go."""

from collections.abc import Iterator
from typing import NamedTuple

from a8kit.basic import Line, Program, list_line
from a8kit.basic.source_map import line_tree
from a8kit.basic.syntax.tree import Statement

NO_TARGET = 0
"""The outcome of an ON whose value selects none of its targets."""


_NEVER_RUN = ("REM", "DATA", "--")
# These only mark a place. A jump there goes straight to the statement after them.
_MARKERS = ("PROC", "#", "ELSE", "ENDIF")


def leading_offset(line: Line) -> int | None:
    """The offset of the statement whose runs count as the line's, if it has one that can run."""
    for statement, offset in zip(line.statements, line.offsets, strict=True):
        if statement.keyword not in _MARKERS:
            return None if statement.keyword in _NEVER_RUN else offset

    return None


class ListedStatement(NamedTuple):
    offset: int
    """Of its first byte in the tokenized line."""
    keyword: str
    text: str
    """As LIST shows it, with the colon or blank after it. A line's pieces add up to its text."""
    branches: dict[int, str]
    """Each outcome of an IF or an ON, with its name. Other statements have none."""

    @property
    def is_executable(self) -> bool:
        return self.keyword not in _NEVER_RUN + _MARKERS


def list_statements(program: Program, line: Line) -> Iterator[ListedStatement]:
    text = list_line(program, line)
    start = len(f"{line.number} ")
    for count, statement in enumerate(line_tree(program, line).statements, 1):
        # A statement ends where the line would end without those after it.
        end = len(list_line(program, Line(line.number, line.statements[:count])))
        end += text[end:].startswith(" ")
        yield ListedStatement(
            statement.offset, statement.keyword, text[start:end], _branches(statement)
        )
        start = end


def _branches(statement: Statement) -> dict[int, str]:
    if statement.keyword == "IF":
        return {1: "true", 0: "false"}
    if statement.keyword == "ON":
        targets = len(statement.targets)
        return {value: str(value) for value in range(1, targets + 1)} | {NO_TARGET: "none"}
    return {}
