"""Rewrites a listing, saved in any form, as the file that the machine's ENTER takes."""

from dataclasses import replace

from a8kit.basic.listing.reader import read_listing
from a8kit.basic.listing.rows import MARGIN, Rows, decode_listing, is_comment
from a8kit.basic.syntax.lexer import EOL, LineError, to_bytes
from a8kit.basic.syntax.misreadings import as_the_editor_takes_it
from a8kit.basic.syntax.source import SourceLine
from a8kit.diagnostics import Diagnostic, ProgramError, warning

_LONGEST_RECORD = 255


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
    doubts = [each for each in reading.warnings if "deletes a line" not in each.message]
    # Any command may stand without a number here, though `tokenize` would have to drop it.
    doubts += [
        replace(each, severity="warning") for each in reading.errors if each.rule != "unnumbered"
    ]
    lines = []
    for row, written in enumerate(rows.document.rows, 1):
        text = written.lstrip(MARGIN)
        if row in sources or (text and not is_comment(text) and text.rstrip().upper() != "READY"):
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
