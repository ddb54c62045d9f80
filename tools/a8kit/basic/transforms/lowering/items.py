"""A program on its way down: a flat list of statements, places to jump to, and forward skips."""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple, TypeAlias

from a8kit.basic import numbers
from a8kit.basic.dialects import DEFAULT
from a8kit.basic.source.cursor import Cursor
from a8kit.basic.source.statements import StatementReader
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, Statement
from a8kit.diagnostics import Span
from a8kit.text import decode

GENERATED = "%"
"""Starts the name of each variable and label that the compiler makes up. No author's name can."""


class Numbered(NamedTuple):
    """The start of a line that its author numbered. It keeps that number."""

    span: Span
    number: int


class Mark(NamedTuple):
    """The place that a `Label` of this name stands for."""

    name: str


class Unless(NamedTuple):
    """Go to a mark unless the condition holds."""

    span: Span
    condition: Expression
    mark: str


class RestOfLine(NamedTuple):
    """An IF with THEN and all that it governs, which are to stay as they were written."""

    statements: tuple[Statement, ...]


Item: TypeAlias = Statement | Numbered | Mark | Unless | RestOfLine


class Marks:
    """Gives out names for marks."""

    def __init__(self) -> None:
        self._numbers = count(1)

    def new(self) -> str:
        return f"{GENERATED}{next(self._numbers)}"


def nodes(program: Iterable[Item]) -> Iterator[tree.Part]:
    """All that its statements and tests are made of."""
    for item in program:
        if isinstance(item, Statement | Unless):
            for part in item.parts if isinstance(item, Statement) else [item.condition]:
                yield from tree.walk(part)


def number(span: Span, value: int) -> tree.Number:
    return tree.Number(span, numbers.to_bcd(value))


def statements(text: str, span: Span, **values: Expression) -> list[Statement]:
    """Atari BASIC from a template, with `values` in place of the variables of those names.

    A value for A$ or A( is given as A. Any other variable is the compiler's own.
    """

    def fill(node: Expression) -> Expression:
        if not isinstance(node, tree.Variable):
            return node._replace(span=span)
        value = values.get(node.name.rstrip("$("), tree.Variable(span, GENERATED + node.name))
        if node.subscripts and isinstance(value, tree.Variable):
            return value._replace(subscripts=node.subscripts)
        return value

    return [tree.rewrite(each, fill)._replace(span=span) for each in _parsed(text)]


def expression(text: str, span: Span, **values: Expression) -> Expression:
    return statements(f"? {text}", span, **values)[0].arguments[0].value


def goto(span: Span, mark: str) -> Statement:
    return statements("GOTO L", span, L=tree.Label(span, mark))[0]


def remark(span: Span, text: bytes = b"\x9b") -> Statement:
    code = DEFAULT.statement_codes["REM"]
    return Statement(span, code, DEFAULT.statements[code], (tree.Text(span, text),))


@cache
def _parsed(text: str) -> list[Statement]:
    cursor = Cursor(decode(text, "<template>"), "<template>")
    reader = StatementReader(cursor, DEFAULT, {})
    reader.mode = "extended"
    parsed = []
    while not cursor.sees("\n"):
        if not cursor.take(":") and (statement := reader.statement()):
            parsed.append(statement)
    return parsed
