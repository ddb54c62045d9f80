"""Changes a file without changing its program: lays it out, or renames a variable or a label.

A listing's lines become what LIST shows, and a source's rows are indented by their blocks.
"""

import re
from collections.abc import Iterator
from itertools import zip_longest

from a8kit.basic.listing.lister import depths, indented_line
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import tree
from a8kit.diagnostics import A8Error, Span
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.names import Name, names_of
from a8kit.editor.language_server.text import EditorText

_OPENERS = ("for", "repeat", "while", "do", "proc")
_CLOSERS = ("next", "until", "wend", "loop", "endproc", "endif")

_MISREAD = ("syntax", "limit", "note", "typo2", "ambiguous", "procedure", "directive")
"""The diagnostic rules whose new errors after a rename show that a line now parses differently."""


def formatted(program: DocumentAnalysis, file: str, indent: str) -> EditorText:
    """Return a file's text, formatted.

    Lines with mistakes stay as they are, and so does a file whose program would change.
    """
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


def _listed_rows(reading: Reading, text: EditorText) -> Iterator[tuple[Span, str]]:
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
                yield (
                    blanks,
                    (" " if start > 1 else "") + indent * (level if each == row else depth),
                )
        depth, previous = max(depth + _change_of_depth(line), 0), row


def _is_comment(row: str) -> bool:
    """Whether a row of a source is a comment.

    The last row of a string that runs over several may start with a quote mark too.
    """
    return row.lstrip().upper().startswith(("'", "REM ")) and '"]' not in row


def _change_of_depth(line: tree.LineNode) -> int:
    """How many blocks a line opens, less those that it closes.

    What follows THEN doesn't count: IF A THEN NEXT I is only one of its loop's ends.
    """
    change = 0
    for statement in line.statements:
        if statement.has("THEN"):
            opened_here = max(change, 0)
            closers = sum(each.action in _CLOSERS for each in line.statements)
            return change - min(opened_here, closers)
        change += (statement.action in (*_OPENERS, "if")) - (statement.action in _CLOSERS)
    return change


def rename(program: DocumentAnalysis, old: Name, typed: str) -> dict[str, list[tuple[Span, str]]]:
    """Return each file's edits for a rename, or raise an `A8Error` that says why it is refused."""
    if old.kind == "line":
        raise A8Error("a line is not renamed: use the action that renumbers the program")
    suffix = old.text[-1] if old.text[-1] in "$(" else ""
    stem = typed.strip().removeprefix("@" if old.kind == "constant" else "").removesuffix(suffix)
    dialect = program.symbols.dialect
    if not (stem.isascii() and re.fullmatch(dialect.name_pattern, stem.upper())):
        raise A8Error(f"{typed} can't be the name of this {old.kind} in {dialect.title}")
    new = old._replace(text=stem.upper() + suffix)
    names = names_of(program)
    if new != old and names.of(new):
        raise A8Error(f"the program already has a {old.kind} {stem.upper()}{suffix.strip('(')}")
    changes: dict[str, list[tuple[Span, str]]] = {}
    for mention in names.of(old):
        changes.setdefault(mention.span.file, []).append((mention.span, stem + suffix.strip("(")))
    after = program.with_texts(
        {file: program.text(file).replaced(edits) for file, edits in changes.items()}
    )
    _require_same_meaning(program, after, old, new)
    return changes


def _require_same_meaning(
    before: DocumentAnalysis, after: DocumentAnalysis, old: Name, new: Name
) -> None:
    """Refuse a rename after which the program reads differently.

    BASIC finds keywords inside names: PRINTER=1 prints, and NOTE is NOT E.
    """
    stem = new.text.rstrip("(")
    known = {(each.file, each.line) for each in before.findings if each.rule in _MISREAD}
    for each in after.findings:
        is_new = (each.file, each.line) not in known
        if each.rule in _MISREAD and each.severity == "error" and is_new:
            raise A8Error(f"{stem} would make an error in row {each.line}: {each.message}")
    for was, now in zip_longest(_shape(before, {old: new}), _shape(after, {})):
        if was != now:
            row = (was or now)[1]
            raise A8Error(f"{stem} would be taken for a keyword or another name in row {row}")


def _shape(program: DocumentAnalysis, renamed: dict[Name, Name]) -> list[tuple[str, int, object]]:
    """The keywords and the names, each with its file and row."""
    labels = {old.text: new.text for old, new in renamed.items() if old.kind == "label"}
    shape: list[tuple[str, int, object]] = [
        (*instruction.statement.span.file_and_line, instruction.statement.code)
        for instruction in program.symbols.instructions
    ]
    for span, name, role, _line in names_of(program).mentions:
        if role != "unsure":
            name = name._replace(procedure=labels.get(name.procedure, name.procedure))
            shape.append((span.file, span.line, renamed.get(name, name)))
    return shape
