"""Changes a listing in place, so that its comments, layout and encoding are kept."""

from a8kit.basic.listing.checksums import listed_bytes
from a8kit.basic.listing.text_form import line_note
from a8kit.basic.program import Line, Program
from a8kit.basic.reading import Listing
from a8kit.diagnostics import Span


def edit_listing(
    listing: Listing, changes: dict[Span, str], program: Program, lines: dict[int, Line]
) -> bytes:
    """Return the listing's file with new text at some spans.

    `program` is the result, and `lines` has its line for each old number. The magazine's codes and
    notes are made to suit them, and lines that later ones replace are dropped.
    """
    edits = [(span.line, span.column, span.end_column, text) for span, text in changes.items()]
    for number, source in listing.lines.items():
        if listing.checksum and source.code:
            start = source.content.text.upper().index(source.code)
            end = source.column(start + 1) + 1
            code = listing.checksum.code(listed_bytes(program, lines[number]))
            edits.append((source.row, source.column(start), end, code))
    rows = dict(enumerate(listing.document.rows, 1))
    for row, column, end, text in sorted(edits, reverse=True):
        rows[row] = rows[row][: column - 1] + text + rows[row][end - 1 :]
    for row in listing.obsolete_rows:
        del rows[row]
    for row, number in listing.line_notes.items():
        rows[row] = line_note(lines[number]) if number in lines else ";"
    document = listing.document
    text = "".join(text + document.line_ends[row - 1] for row, text in rows.items())
    return text.encode(document.codec)
