"""The minifier's working form of a program, in which jumps refer to the old line numbers."""

from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple, TypeGuard

from a8kit.basic.dialects import Dialect
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import LineNode, Part, StatementNode
from a8kit.diagnostics import Span


class Draft(NamedTuple):
    """A program between passes. Its lines keep their old numbers, and may be empty."""

    dialect: Dialect
    lines: tuple[LineNode, ...]
    pinned: frozenset[int] = frozenset()
    """The lines that must keep their numbers."""
    unsplit: frozenset[int] = frozenset()
    """The lines that may not be split."""
    reserved: frozenset[int] = frozenset()
    """The numbers of missing lines that a jump may target. No line may take one."""
    open_in_front: frozenset[int] = frozenset()
    """The pinned lines that nothing jumps to, so that earlier code may be joined on in front."""

    def statements(self) -> Iterator[StatementNode]:
        return (statement for line in self.lines for statement in line.statements)

    def has(self, keyword: str) -> bool:
        return any(statement.row.name == keyword for statement in self.statements())

    def with_each(self, change: Callable[[StatementNode], StatementNode]) -> "Draft":
        return self.with_lines(
            LineNode(line.span, line.number, tuple(map(change, line.statements)))
            for line in self.lines
        )

    def with_lines(self, lines: Iterable[LineNode]) -> "Draft":
        return self._replace(lines=tuple(lines))

    def references(self) -> Iterator[int]:
        """Yield the old line that each jump or other reference leads to."""
        for statement in self.statements():
            yield from (int(part.name) for part in statement.parts if is_reference(part))


def reference(span: Span, line: int) -> tree.Label:
    """A stand-in for the number that a line will get. No label of the author's is all digits."""
    return tree.Label(span, str(line))


def is_reference(part: Part) -> TypeGuard[tree.Label]:
    return type(part) is tree.Label and part.name.isdigit()
