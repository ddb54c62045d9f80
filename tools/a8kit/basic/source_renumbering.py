"""Renumbers those lines of a source that its author numbered, in the text itself."""

import re

from a8kit.basic.compiling import compile_source, turbo_lines
from a8kit.basic.dialects import dialect_named
from a8kit.basic.listing.rows import decode_listing
from a8kit.basic.reading import ReadFile
from a8kit.basic.renumbering import Renumbering, planned
from a8kit.basic.source.directives import SOURCE_DIALECT
from a8kit.basic.source.reader import read_source
from a8kit.basic.syntax.tree import UNNUMBERED, Tree
from a8kit.diagnostics import ProgramError, Span, diagnostic, refusal
from a8kit.text import Document

_NUMBER = re.compile(r"[0-9.$%][0-9A-Fa-f.+-]*")
_NAMES_A_LINE = re.compile(r"(?i)(?:^|GO ?TO|GOSUB|THEN|TRAP|RESTORE|\b[A-Z]+\.)\s*[0-9]")


def renumber_source(
    data: bytes,
    name: str,
    read_file: ReadFile,
    start: int,
    step: int,
    *,
    force: bool = False,
    encoding: str | None = None,
    dialect: str | None = None,
    target: str | None = None,
) -> Renumbering:
    """As `renumber`, for a source that compiles. The options are those of `compile_source`."""
    document, richest = decode_listing(data, name, encoding), dialect_named(SOURCE_DIALECT)
    source = read_source(document, name, richest, read_file, encoding)
    lines = turbo_lines(source)
    numbered = [line for line in source.lines if line.number != UNNUMBERED]
    if not numbered:
        message = "this source has no line numbers, so there is nothing to renumber"
        raise refusal(name, message, "source")
    for span in source.skipped:
        if _NAMES_A_LINE.search(source.texts[span.file][span.line - 1]):
            raise _out_of_reach(span, "is in a row that $if leaves out")
    plan = planned(Tree(richest, tuple(lines)), name, start, step, force=force)
    moved = (line for line in numbered if plan.numbers[line.number] != line.number)
    changes = plan.changes | {line.span: plan.numbers[line.number] for line in moved}
    edited = _edited(document, name, changes)
    # This fails if the new numbers leave too little room for the lines that have none.
    reading = compile_source(
        edited, name, read_file, encoding=encoding, dialect=dialect, target=target
    )
    assert reading, "new numbers don't turn a source into a listing"
    return Renumbering(reading.program, edited, plan.numbers, plan.all_warnings)


def _edited(document: Document, name: str, changes: dict[Span, int]) -> bytes:
    rows = list(document.rows)
    for span, number in sorted(changes.items(), reverse=True):
        if span.file != name:
            raise _out_of_reach(span, "is in an included file")
        row = rows[span.line - 1]
        if not _NUMBER.fullmatch(row[span.column - 1 : span.end_column - 1]):
            raise _out_of_reach(span, "comes from a $define")
        rows[span.line - 1] = f"{row[: span.column - 1]}{number}{row[span.end_column - 1 :]}"
    text = "".join(row + end for row, end in zip(rows, document.line_ends, strict=True))
    return text.encode(document.codec)


def _out_of_reach(span: Span, why: str) -> ProgramError:
    message = f"this line number {why}, so nothing was renumbered: use a label instead"
    return ProgramError([diagnostic(span, message, "source")])
