"""Tells which BASIC wrote the tokens that Atari BASIC lacks.

Dialects give the same bytes different meanings, and a file doesn't say which it holds. Their
grammars differ, though, so the dialect is the one in which most of those lines make sense.
"""

from typing import NamedTuple

from a8kit.basic.dialects import DEFAULT, Dialect, all_dialects
from a8kit.basic.program import Line
from a8kit.basic.syntax.operands import split
from a8kit.basic.syntax.recognizer import fits, has_only_tokens_of


class Detection(NamedTuple):
    dialect: Dialect
    senseless: list[Line]
    """The lines that make no sense in it."""
    rivals: list[Dialect]
    """Other dialects that suit the file as well, but would read it differently."""
    doubtful: int = 0
    """The number of the first line that they would read differently."""


def detect(lines: list[Line], types: bytes, named: Dialect | None) -> Detection:
    """`types` holds each variable's type byte. A `named` dialect has no rivals."""
    extended = [
        line
        for line in lines
        if not all(has_only_tokens_of(DEFAULT, statement) for statement in line.statements)
    ]
    if not extended:
        return Detection(named or DEFAULT, [], [])
    senseless = {
        dialect: [line for line in extended if not _fits(dialect, line, types)]
        for dialect in ([named] if named else all_dialects())
    }
    best = min(senseless, key=lambda dialect: len(senseless[dialect]))
    lost = set(senseless[best])
    differences = {
        dialect: [
            line.number
            for line in extended
            if line not in lost and _spellings(dialect, line) != _spellings(best, line)
        ]
        for dialect in senseless
        if senseless[dialect] == senseless[best]
    }
    rivals = [dialect for dialect, numbers in differences.items() if numbers]
    return Detection(best, senseless[best], rivals, differences[rivals[0]][0] if rivals else 0)


def _fits(dialect: Dialect, line: Line, types: bytes) -> bool:
    """Statements made only of Atari BASIC's tokens are taken on trust, as in any other line."""
    return all(
        has_only_tokens_of(DEFAULT, statement) or fits(dialect, statement, types)
        for statement in line.statements
    )


def _spellings(dialect: Dialect, line: Line) -> list[str]:
    names = []
    for statement in line.statements:
        row = dialect.statements[statement.code]
        codes = () if row.holds_text else (token.code for token in split(statement.body))
        names += [row.name, *(dialect.operators[c].name for c in codes if c in dialect.operators)]
    return names
