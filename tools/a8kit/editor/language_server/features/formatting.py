"""Lays a file out without changing its program.

A listing's lines become what LIST shows, and a source's rows are indented by their blocks.
"""

from collections.abc import Iterator

from a8kit.basic.listing.lister import depths, indented_line
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Span
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.text import Text

_OPENERS = ("for", "repeat", "while", "do", "proc")
_CLOSERS = ("next", "until", "wend", "loop", "endproc", "endif")


def formatted(program: DocumentAnalysis, file: str, indent: str) -> Text:
    """Lines with mistakes stay as they are, and so does a file whose program would change."""
    text, reading = program.text(file), program.reading
    if program.is_source:
        changes = list(_indented_rows(program, file, indent))
    else:
        changes = list(_listed_rows(reading, text)) if reading else []
    result = text.replaced(changes)
    after = program.with_texts({file: result}).reading
    # How a file spells its graphics is guessed from all its rows, so one row can affect another.
    is_same = (after and after.program) == (reading and reading.program)
    return result if is_same else text


def _listed_rows(reading: Reading, text: Text) -> Iterator[tuple[Span, str]]:
    assert reading.listing
    if reading.listing.document.is_raw:
        return
    program = reading.program
    # The BASICs that have labels are those whose own LIST indents.
    levels = depths(program, reading.dialect.has_labels)
    for line, depth in zip(program.lines, levels, strict=False):
        source = reading.listing.lines[line.number]
        end = len(text.rows[source.row - 1]) + 1
        span = Span(reading.name, source.row, source.column(source.number_start), end)
        yield span, indented_line(program, line, depth)


def _indented_rows(program: DocumentAnalysis, file: str, indent: str) -> Iterator[tuple[Span, str]]:
    if program.unread_rows:
        # A row that can't be read may open or close a block.
        return
    rows = program.text(file).rows
    lines = {line.span.line: line for line in program.symbols.tree.lines if line.span.file == file}
    depth = previous = 0
    for row, line in lines.items():
        actions = [statement.action for statement in line.statements]
        level = max(depth - (actions[:1] != [] and actions[0] in (*_CLOSERS, "else")), 0)
        first = row
        while first - 1 > previous and _is_comment(rows[first - 2]):
            first -= 1
        for each in range(first, row + 1):
            # A line's number stays at the margin.
            start = line.span.end_column if each == row and line.number >= 0 else 1
            rest = rows[each - 1][start - 1 :]
            blanks = Span(file, each, start, start + len(rest) - len(rest.lstrip(" \t")))
            if rest.strip():
                yield blanks, " " * (start > 1) + indent * (level if each == row else depth)
        depth, previous = max(depth + _change_of_depth(line), 0), row


def _is_comment(row: str) -> bool:
    """The last row of a string that runs over several may start with a quote mark too."""
    return row.lstrip().upper().startswith(("'", "REM ")) and '"]' not in row


def _change_of_depth(line: tree.Line) -> int:
    """What follows THEN doesn't count: IF A THEN NEXT I is only one of its loop's ends."""
    change = 0
    for statement in line.statements:
        if statement.has("THEN"):
            opened_here = max(change, 0)
            closers = sum(each.action in _CLOSERS for each in line.statements)
            return change - min(opened_here, closers)
        change += (statement.action in (*_OPENERS, "if")) - (statement.action in _CLOSERS)
    return change
