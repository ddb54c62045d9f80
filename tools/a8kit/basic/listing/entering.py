"""Rewrites a listing, saved in any form, as the file that the machine's ENTER takes."""

from dataclasses import replace

from a8kit.basic.listing.reader import read_listing
from a8kit.basic.listing.rows import MARGIN, Rows, decode_listing, is_comment
from a8kit.basic.syntax.lexer import EOL, LineError, to_bytes
from a8kit.basic.syntax.misreadings import as_the_editor_takes_it
from a8kit.basic.syntax.source import SourceLine
from a8kit.diagnostics import Diagnostic, ProgramError, warning

_LONGEST_RECORD = 255
_ALLOWED = ("unnumbered", "lone-number")


def ready_to_enter(data: bytes, name: str) -> tuple[bytes, list[Diagnostic]] | None:
    """Rewrite a listing as the file that ENTER takes, and return it with any warnings.

    The result is None if the data is not a BASIC listing.

    ENTER adds to the program in memory, so the order of the lines, the numbers that stand alone to
    delete one, and the commands are all kept. So are abbreviations, which let a long line fit.
    """
    try:
        rows = Rows(decode_listing(data, name), name, None)
        reading = read_listing(rows)
    except ProgramError:
        return None
    assert reading.listing
    if not rows.typed or 2 * len(reading.program.lines) < len(rows.lines):
        return None
    # Reading a line expands any bracketed strings in it.
    sources = {source.row: source for _number, source in rows.typed}
    sources |= {it.row: it for it in reading.listing.lines.values() if it.row in sources}
    doubts = list(reading.warnings)
    # Any command or number may stand alone here, though `tokenize` would have to refuse it.
    doubts += (replace(it, severity="warning") for it in reading.errors if it.rule not in _ALLOWED)
    halves = {it.line for it in reading.errors if it.rule == "wrapped-line"}
    lines = []
    for row, written in enumerate(rows.document.rows, 1):
        text = written.lstrip(MARGIN)
        is_skipped = not text or is_comment(text) or text.rstrip().upper() == "READY"
        if row in sources or row in halves or not is_skipped:
            try:
                source = sources.get(row) or SourceLine(row, rows.spell(text), 0, 0)
                lines.append(to_bytes(as_the_editor_takes_it(source, reading.dialect) + EOL))
            except LineError as error:
                place = Diagnostic(name, row, error.position + 1, str(error), "text")
                raise ProgramError([place]) from error
            if len(lines[-1]) > _LONGEST_RECORD:
                message = f"ENTER reads {_LONGEST_RECORD - 1} characters of a line at most"
                doubts.append(warning(name, row, 1, f"{message}: shorten this one", "limit"))
    return b"".join(lines), sorted(doubts)
