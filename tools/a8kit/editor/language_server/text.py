"""Converts between places as a8kit and the editor count them, and finds the words at them.

a8kit counts rows and characters from 1, and also ends a row at an ATASCII end of line. The editor
counts from 0, ends lines only at CR and LF, and measures them in UTF-16 or UTF-8 units, of which a
graphics character takes up to two or four. Both are converted through an offset in the whole text.
"""

import re
from bisect import bisect_right
from collections.abc import Iterable
from functools import cached_property
from itertools import accumulate

from lsprotocol import types

from a8kit.basic.listing.rows import decode_listing
from a8kit.basic.syntax import tree
from a8kit.diagnostics import ProgramError, Span
from a8kit.text import Document

_CODECS = {"utf-8": ("utf-8", 1), "utf-16": ("utf-16-le", 2), "utf-32": ("utf-32-le", 4)}
_LINE_END = re.compile("\r\n?|\n")


def decoded(data: bytes, name: str) -> str:
    """Decode a closed file's bytes as an editor would. The result is empty if they are not text."""
    try:
        document = decode_listing(data, name)
    except ProgramError:
        return ""
    return document.text.removeprefix("\ufeff")


class EditorText:
    """One version of one file. `encoding` is the unit of position that the editor agreed to."""

    def __init__(self, content: str, encoding: str = "utf-16") -> None:
        self.content = content
        self.encoding = encoding
        self._codec, self._unit_size = _CODECS[encoding]

    @cached_property
    def _document(self) -> Document:
        try:
            return decode_listing(self.content, "")
        except ProgramError:
            return Document([self.content], [""], "utf-8", is_raw=False)

    @property
    def rows(self) -> list[str]:
        return self._document.rows

    @cached_property
    def _row_starts(self) -> list[int]:
        ends = self._document.line_ends
        sizes = (len(row) + len(end) for row, end in zip(self.rows[:-1], ends, strict=False))
        return [0, *accumulate(sizes)]

    @cached_property
    def _line_starts(self) -> list[int]:
        return [0, *(end.end() for end in _LINE_END.finditer(self.content))]

    def position_at(self, offset: int) -> types.Position:
        line = bisect_right(self._line_starts, offset) - 1
        before = self.content[self._line_starts[line] : offset]
        units = len(before.encode(self._codec, "surrogatepass")) // self._unit_size
        return types.Position(line, units)

    def _offset_at(self, position: types.Position) -> int:
        if position.line >= len(self._line_starts):
            return len(self.content)
        start = self._line_starts[position.line]
        end = _LINE_END.search(self.content, start)
        line = self.content[start : end.start() if end else None]
        widths = (len(char.encode(self._codec, "surrogatepass")) for char in line)
        return start + bisect_right(list(accumulate(widths)), position.character * self._unit_size)

    def _offset_of(self, row: int, column: int) -> int:
        index = min(max(row, 1), len(self.rows)) - 1
        return self._row_starts[index] + min(max(column - 1, 0), len(self.rows[index]))

    def place(self, position: types.Position) -> tuple[int, int]:
        """The row and column of an editor's position."""
        offset = self._offset_at(position)
        row = bisect_right(self._row_starts, offset)
        return row, offset - self._row_starts[row - 1] + 1

    def position(self, row: int, column: int) -> types.Position:
        return self.position_at(self._offset_of(row, column))

    def range(self, span: Span) -> types.Range:
        start = self.position(span.line, span.column)
        return types.Range(start, self.position(span.line, max(span.column, span.end_column)))

    def at(self, span: Span) -> str:
        return self.rows[span.line - 1][span.column - 1 : span.end_column - 1]

    def changed(self, where: types.Range, new: str) -> "EditorText":
        """This text after a change that the editor reported."""
        start, end = self._offset_at(where.start), self._offset_at(where.end)
        return EditorText(self.content[:start] + new + self.content[end:], self.encoding)

    def replaced(self, changes: Iterable[tuple[Span, str]]) -> "EditorText":
        """This text with new text at some spans, which must not overlap."""
        pieces, done = [], 0
        for span, new in sorted(changes):
            pieces += [self.content[done : self._offset_of(span.line, span.column)], new]
            done = self._offset_of(span.line, span.end_column)
        return EditorText("".join([*pieces, self.content[done:]]), self.encoding)

    def edits_to(self, new: "EditorText") -> list[types.TextEdit]:
        """Edits that give `new`. They go row by row if they can, so that breakpoints stay put."""
        if len(self.rows) != len(new.rows):
            whole = types.Range(types.Position(0, 0), self.position_at(len(self.content)))
            return [types.TextEdit(whole, new.content)]
        return [
            types.TextEdit(self.range(Span("", row, 1, len(before) + 1)), after)
            for row, (before, after) in enumerate(zip(self.rows, new.rows, strict=True), 1)
            if before != after
        ]


def holds(span: Span, file: str, row: int, column: int) -> bool:
    """Whether a cursor there is in the span, or touches its end."""
    return span.line == row and span.column <= column <= span.end_column and span.file == file


def trimmed(span: Span, text: EditorText) -> Span:
    """The span without the blanks, and the marks of inverse video, at its ends."""
    written = text.at(span)
    start = span.column + len(written) - len(written.lstrip(" \t⟦⟧"))
    return span._replace(column=start, end_column=start + len(written.strip(" \t⟦⟧")))


def keyword_span(statement: tree.StatementNode, text: EditorText) -> Span:
    """The span of a statement's keyword. Empty for an implied LET or an unparsable statement."""
    end = statement.parts[0].span.column if statement.parts else statement.span.end_column
    return trimmed(statement.span._replace(end_column=max(end, statement.span.column)), text)


def word_span(node: tree.Part, text: EditorText) -> Span:
    """The span of a variable's or function's name, or of an operator, without its operands."""
    span = node.span
    if isinstance(node, tree.Binary):
        span = span._replace(column=node.left.span.end_column, end_column=node.right.span.column)
    elif isinstance(node, tree.Prefix):
        span = span._replace(end_column=node.operand.span.column)
    elif isinstance(node, tree.Variable | tree.Call):
        span = span._replace(end_column=span.column + len(re.split(r"\(", text.at(span))[0]))
    return trimmed(span, text)
