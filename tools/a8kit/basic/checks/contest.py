"""Checks a listing against the limits of a contest, such as ten lines of 80 characters."""

from collections.abc import Iterator

from a8kit.basic.reading import Reading
from a8kit.diagnostics import Diagnostic

_PACK_FIRST = (
    "the limits are for a packed listing, and this program is compiled: pack it first, "
    "with a8kit minify --line-length {}, and check the result"
)
_AS_LISTED = (
    "line {} has {} characters as LIST spells it out, and the limit is {}: "
    "a tokenized file keeps no abbreviations, so check the listing that it was made from"
)


def over_limits(
    reading: Reading, max_lines: int | None, max_length: int | None
) -> Iterator[Diagnostic]:
    """Report the lines that break a contest's limits.

    A listing counts as it was typed, abbreviations and all. A tokenized file, as it lists.
    """
    if reading.is_transformed:
        rule = "max-length" if max_length else "max-lines"
        yield Diagnostic(reading.name, 0, 0, _PACK_FIRST.format(max_length or "N"), rule)
        return
    sources = sorted(reading.typed_lines.items())
    for count, (row, source) in enumerate(sources, 1):
        if max_lines is not None and count == max_lines + 1:
            message = f"the program has {len(sources)} lines, and the limit is {max_lines}"
            yield Diagnostic(reading.name, row, 1, message, "max-lines")
        length = len(source.content.text) - source.number_start
        if max_length is not None and length > max_length:
            message = f"this line has {length} characters, and the limit is {max_length}"
            if not reading.listing:
                number = reading.program.lines[row - 1].number
                message = _AS_LISTED.format(number, length, max_length)
            column = source.column(source.number_start + max_length)
            yield Diagnostic(reading.name, row, column, message, "max-length")
