"""Maps each statement of a program to the place where its author wrote it."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from a8kit.basic.dialects import dialect_named
from a8kit.basic.listing.lister import list_line
from a8kit.basic.listing.spellings import to_codes
from a8kit.basic.program import Line, Program
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.builder import build_line
from a8kit.basic.syntax.source import SourceLine
from a8kit.basic.syntax.tree import Expression, StatementNode, Tree
from a8kit.diagnostics import Span

StatementId = tuple[int, int]
"""A statement, by its line's number and the offset of its first byte in the tokenized line."""


class Place(NamedTuple):
    """One statement, and where it was written."""

    line: int
    """BASIC's line number."""
    statement: int
    """Which of the line's statements, from 1."""
    file: str
    row: int
    """In the file, from 1. It is 0 for a statement that a compiler added."""
    column: int
    end_column: int
    text: str
    """The author's statement. Several of the program's statements may come from one."""
    is_negated: bool = False
    """Whether it is an IF that tests the opposite of the author's condition."""

    @property
    def span(self) -> Span:
        return Span(self.file, self.row, self.column, self.end_column)

    @property
    def file_and_row(self) -> str:
        return f"{self.file}:{self.row}"


@dataclass(frozen=True)
class SourceMap:
    """A program's syntax tree, with the source texts that its spans refer to.

    For a tokenized file, the text is its listing.
    """

    tree: Tree
    texts: Mapping[str, list[str]]
    """The rows of each file, the main one first."""
    names: Mapping[str, str] = field(default_factory=dict)
    """From the author's name for a variable to the program's, where the two differ."""
    defined: Mapping[str, Expression] = field(default_factory=dict)
    """The value of each name that a source's directives make. A long string's is its variable."""

    @cached_property
    def lines(self) -> dict[int, tuple[StatementNode, ...]]:
        return {line.number: line.statements for line in self.tree.lines}

    @cached_property
    def places(self) -> dict[StatementId, Place]:
        """The statements that the author wrote, without those that a compiler added."""
        return {
            (line, statement.offset): self.place(line, index)
            for line, statements in self.lines.items()
            for index, statement in enumerate(statements)
            if statement.span.line
        }

    @cached_property
    def authors_names(self) -> dict[str, str]:
        """From the program's name for a variable to its author's, or to "" if there is none."""
        # A variable that a transform added may have taken a name that the author used for another.
        return dict.fromkeys(self.names, "") | {new: old for old, new in self.names.items()}

    def place(self, line: int, index: int) -> Place:
        statement = self.lines[line][index]
        file, row, column, end = statement.span
        text = self.row_text(file, row)[column - 1 : end - 1]
        return Place(line, index + 1, file, row, column, end, text, statement.is_negated)

    def place_before(self, line: int | None, offset: int) -> Place | None:
        """The last statement of a line to start before this offset, or else its first."""
        if line is None or not self.lines.get(line):
            return None
        return self.place(line, max(sum(it.offset < offset for it in self.lines[line]) - 1, 0))

    def statement_at(self, place: Place) -> StatementNode:
        return self.lines[place.line][place.statement - 1]

    def row_text(self, file: str, row: int) -> str:
        rows = self.texts.get(file, [])
        return rows[row - 1] if 0 < row <= len(rows) else ""


def listed_source_map(program: Program, name: str) -> SourceMap:
    """Make a source map for a tokenized program, with places in the text of `list_program`."""
    rows = [list_line(program, line) for line in program.lines]
    dialect, names = dialect_named(program.dialect), program.marked_names
    lines = (
        build_line(line, names, listed_source_line(line, text, row), name, dialect)
        for row, (line, text) in enumerate(zip(program.lines, rows, strict=True), 1)
    )
    return SourceMap(Tree(dialect, tuple(lines), names), {name: rows})


def listed_source_line(line: Line, text: str, row: int) -> SourceLine:
    return SourceLine(row, to_codes(text), 0, len(str(line.number)))


def syntax_tree(program: Program) -> Tree:
    """The syntax tree of a `Program` that has no source file. Its spans are in its listing."""
    return listed_source_map(program, "<program>").tree


def line_tree(program: Program, line: Line) -> tree.LineNode:
    """The tree of one line, with spans in the text that `list_line` gives."""
    return syntax_tree(program._replace(lines=(line,))).lines[0]
