"""Small changes to a program, one at a time, of the kind that a slip would make.

>>> from a8kit.basic import read_program
>>> [str(mutant) for mutant in mutants(read_program("10 IF A<3 THEN 10"))]
['10 IF A<=3 THEN 10', '10 IF A>3 THEN 10', '10 IF A<4 THEN 10', '10 IF A<2 THEN 10']
"""

import re
from collections.abc import Container, Iterator
from contextlib import suppress
from typing import NamedTuple

from a8kit.basic import numbers
from a8kit.basic.listing.lister import list_line
from a8kit.basic.program import Line
from a8kit.basic.reading import Reading
from a8kit.basic.source_map import Place, line_tree
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.emitter import emit
from a8kit.basic.syntax.tree import Expression
from a8kit.diagnostics import ProgramError

_OTHER_OPERATORS = {
    "=": ["<>"], "<>": ["="], "AND": ["OR"], "OR": ["AND"],
    "<": ["<=", ">"], ">": [">=", "<"], "<=": ["<", ">"], ">=": [">", "<"],
    "+": ["-"], "-": ["+"], "*": ["/"], "/": ["*"],
}  # fmt: skip
_WHOLE_ITEM = re.compile(rb"(?:^|(?<=,))\d{1,9}(?=[,\x9b]|$)")
_IGNORE_THEIR_ARGUMENT = ("RND", "FRE")

SLOWDOWN, GRACE_FRAMES = 3, 1_200
"""A mutant that loops for ever is caught once a test has run this much longer than it used to."""


class Mutant(NamedTuple):
    """A program with one statement changed."""

    original: Reading
    changed: tree.LineNode
    position: int
    """The index of the changed statement in its line."""

    @property
    def reading(self) -> Reading:
        """The changed program, which keeps its author's places and names."""
        whole = self.original.tree
        lines = (self.changed if it.number == self.changed.number else it for it in whole.lines)
        return self.original.transformed(whole._replace(lines=tuple(lines)))

    @property
    def line(self) -> Line:
        """The tokens of the changed line."""
        return emit(self.original.tree._replace(lines=(self.changed,))).lines[0]

    @property
    def place(self) -> Place:
        """The statement as its author wrote it."""
        return self.original.source_map.place(self.changed.number, self.position)

    @property
    def listed(self) -> str:
        """The changed line as LIST shows it, but with the author's names."""
        program, names = self.original.program, self.original.source_map.authors_names
        variables = tuple(names.get(name, "").lstrip("+") or name for name in program.variables)
        return list_line(program._replace(variables=variables), self.line)

    @property
    def change(self) -> str:
        """The changed statement as LIST shows it, from colon to colon, so with any IF...THEN."""
        text = list_line(self.original.program, self.line)
        statements = line_tree(self.original.program, self.line).statements
        first = last = self.position
        while first and statements[first - 1].has("THEN") and not statements[first - 1].targets:
            first -= 1
        while statements[last].has("THEN") and not statements[last].targets:
            if last + 1 == len(statements):
                break
            last += 1
        return text[statements[first].span.column - 1 : statements[last].span.end_column - 1]

    @property
    def places_that_use_it(self) -> set[tuple[int, int]]:
        """The statements, by line and offset, of which one must run for it to have an effect.

        DATA never runs, and any READ may take it.
        """
        statement = self.changed.statements[self.position]
        if statement.action != "data":
            return {(self.changed.number, statement.offset)}
        return {
            (line.number, it.offset)
            for line in self.original.tree.lines
            for it in line.statements
            if it.action == "read"
        }

    def __str__(self) -> str:
        return f"{self.line.number} {self.change}"


def mutants(
    reading: Reading, lines: Container[int] | None = None, step: int = 1
) -> Iterator[Mutant]:
    """Yield every small change to the statements that the author wrote, in the program's order.

    Comparisons are reversed or moved by one, operators are swapped, and NOT is dropped. Numbers go
    up and down by one, or by `step` if they are multiples of it.
    """
    whole = reading.tree
    for line in whole.lines:
        if lines is not None and line.number not in lines:
            continue
        for index, statement in enumerate(line.statements):
            for changed in _statements(statement, step):
                statements = (*line.statements[:index], changed, *line.statements[index + 1 :])
                # A full line may have no room for a further digit or a pair of brackets.
                with suppress(ProgramError):
                    mutant = Mutant(reading, line._replace(statements=statements), index)
                    emit(whole._replace(lines=(mutant.changed,)))
                    yield mutant


def _statements(statement: tree.StatementNode, step: int) -> Iterator[tree.StatementNode]:
    if statement.is_broken or not statement.span.line:
        return
    # The next number up from a line's is seldom a line, and any test would notice the error.
    targets = [it for it in statement.targets if isinstance(it, tree.Number)]
    for index, part in enumerate(statement.parts):
        others: Iterator[tree.Part]
        if isinstance(part, tree.Text) and statement.action == "data":
            others = _data(part, step)
        elif isinstance(part, tree.Punctuation | tree.Text | tree.Unparsed) or part in targets:
            continue
        else:
            others = _expressions(part, step)
        for other in others:
            parts = (*statement.parts[:index], other, *statement.parts[index + 1 :])
            yield statement._replace(parts=parts)


def _data(text: tree.Text, step: int) -> Iterator[tree.Text]:
    for item in _WHOLE_ITEM.finditer(text.value):
        for other in _neighbours(int(item[0]), step):
            value = b"%b%d%b" % (text.value[: item.start()], other, text.value[item.end() :])
            yield text._replace(value=value)


def _expressions(node: Expression, step: int) -> Iterator[Expression]:
    if isinstance(node, tree.Number):
        for value in _neighbours(node.value, step):
            if (bcd := numbers.to_bcd(value)) != node.bcd:
                yield tree.Number(node.span, bcd)
    elif isinstance(node, tree.Binary):
        yield from (node._replace(left=it) for it in _expressions(node.left, step))
        name, at, use = node.operator.partition("@")
        yield from (node._replace(operator=it + at + use) for it in _OTHER_OPERATORS.get(name, ()))
        yield from (node._replace(right=it) for it in _expressions(node.right, step))
    elif isinstance(node, tree.Prefix):
        yield from [node.operand] if node.operator != "+@sign" else []
        yield from (node._replace(operand=it) for it in _expressions(node.operand, step))
    elif isinstance(node, tree.Group):
        yield from (node._replace(inner=it) for it in _expressions(node.inner, step))
    elif isinstance(node, tree.Variable):
        yield from (node._replace(subscripts=it) for it in _lists(node.subscripts, step))
    elif isinstance(node, tree.Call) and node.function not in _IGNORE_THEIR_ARGUMENT:
        yield from (node._replace(arguments=it) for it in _lists(node.arguments, step))


def _lists(nodes: tuple[Expression, ...], step: int) -> Iterator[tuple[Expression, ...]]:
    for index, node in enumerate(nodes):
        yield from ((*nodes[:index], it, *nodes[index + 1 :]) for it in _expressions(node, step))


def _neighbours(value: float, step: int) -> list[float]:
    size = step if value and value % step == 0 else 1
    return [other for other in (value + size, value - size) if other >= 0]
