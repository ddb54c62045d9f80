"""The compiler's intermediate form: a flat list of statements, jumps and jump targets.

This module also builds statements from templates, and estimates their sizes.
"""

from collections.abc import Iterable, Iterator
from functools import cache
from itertools import count
from typing import NamedTuple, TypeAlias

from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import DEFAULT
from a8kit.basic.source.constants import Constants
from a8kit.basic.source.cursor import Cursor
from a8kit.basic.source.statements import StatementReader
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode
from a8kit.diagnostics import Span
from a8kit.text import decode

GENERATED = "%"
"""The prefix of every variable and label that the compiler generates. No author's name has it."""

# A line must fit BASIC's buffer both as tokens and, so that its listing can be entered, as text.
_MAX_BYTES = tokens.MAX_LINE_BYTES - 3
_MAX_CHARACTERS = 240


class Numbered(NamedTuple):
    """The start of a line that its author numbered. It keeps that number."""

    span: Span
    number: int


class Mark(NamedTuple):
    """A jump target: the place that a `Label` of this name stands for."""

    name: str


class Unless(NamedTuple):
    """A conditional jump, which goes to `mark` if the condition is false."""

    span: Span
    condition: Expression
    mark: str


class RestOfLine(NamedTuple):
    """An IF...THEN and the statements after it, which must stay together on one line, unchanged."""

    statements: tuple[StatementNode, ...]


Item: TypeAlias = StatementNode | Numbered | Mark | Unless | RestOfLine


class Marks:
    """Gives out names for marks."""

    def __init__(self) -> None:
        self._numbers = count(1)

    def new(self) -> str:
        return f"{GENERATED}{next(self._numbers)}"


def nodes(program: Iterable[Item]) -> Iterator[tree.Part]:
    """Every node of a program's statements and tests."""
    for item in program:
        if isinstance(item, StatementNode | Unless):
            for part in item.parts if isinstance(item, StatementNode) else [item.condition]:
                yield from tree.walk(part)


def number(span: Span, value: int) -> tree.Number:
    return tree.Number(span, numbers.to_bcd(value))


def statements(text: str, span: Span, **values: Expression) -> list[StatementNode]:
    """Parse a template of Atari BASIC, with `values` in place of the variables of those names.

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


def goto(span: Span, mark: str) -> StatementNode:
    return statements("GOTO L", span, L=tree.Label(span, mark))[0]


def remark(span: Span, text: bytes = b"\x9b") -> StatementNode:
    code = DEFAULT.statement_codes["REM"]
    return StatementNode(span, code, DEFAULT.statements[code], (tree.Text(span, text),))


@cache
def _parsed(text: str) -> list[StatementNode]:
    cursor = Cursor(decode(text, "<template>"), "<template>")
    reader = StatementReader(cursor, DEFAULT, Constants())
    reader.mode = "extended"
    parsed = []
    while not cursor.sees("\n"):
        if not cursor.take(":") and (statement := reader.statement()):
            parsed.append(statement)
    return parsed


def fits(size: int, length: int) -> bool:
    return size <= _MAX_BYTES and length <= _MAX_CHARACTERS


def measure(keyword: str, parts: Iterable[tree.Part]) -> tuple[int, int]:
    """Upper bounds on a statement's size: its bytes as tokens, and its characters in a listing."""
    size, length = 3, len(keyword) + 2
    for node in (node for part in parts for node in tree.walk(part)):
        count = len(tree.children(node))
        if isinstance(node, tree.Number):
            more = 7, len(numbers.format_number(node.bcd)) + (3 if node.is_hex else 0)
        elif isinstance(node, tree.Label):
            more = 7, max(len(node.name), 5)
        elif isinstance(node, tree.String | tree.Text):
            more = len(node.value) + 2, len(node.value) + 2
        elif isinstance(node, tree.Variable):
            # A variable from the 129th on takes two bytes, and its name may yet gain a letter.
            more = 2 + count + bool(count), len(node.name) + count + 2
        elif isinstance(node, tree.Call):
            more = 2 + count, len(node.function) + count + 1
        elif isinstance(node, tree.Binary | tree.Prefix):
            # The emitter may have to put brackets round it.
            more = 3, 2 + _listed_length(node.operator)
        elif isinstance(node, tree.Punctuation):
            more = 1, _listed_length(node.name)
        else:
            more = 2, 2
        size, length = size + more[0], length + more[1]
    return size, length


def _listed_length(operator: str) -> int:
    spelling = operator.partition("@")[0]
    return len(spelling) + 2 * spelling[0].isalpha()
