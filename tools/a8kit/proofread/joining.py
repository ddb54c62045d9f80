"""The ways to make one line of a printed line's rows, each with a cost for how unlikely it is."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from a8kit.proofread.keys import spellings_of_keys
from a8kit.proofread.markup import Row, without_escapes
from a8kit.proofread.page import Column, PrintedLine, is_furniture

_TEXT = re.compile(r'["“”][^"“”]*+["“”]?|(?i:(?:^\w++|:|THEN) *+(?:REM|DATA))(.*)')
ROW_LEFT_OUT = "a row left out"
_USUAL_RUN, _MOST_BLANKS = 4, 12


class Candidate(NamedTuple):
    """What a printed line may have been."""

    text: str
    rows: tuple[Row, ...]
    """The rows that it is made of."""
    cost: int = 0
    changes: tuple[str, ...] = ()
    """How it differs from the plainest reading, in words."""


def text_places(line: str) -> set[int]:
    """The positions in a line's strings, remark and data, which the grammar says nothing of."""
    spans = (found.span(found.lastindex or 0) for found in _TEXT.finditer(line))
    return {place for start, end in spans for place in range(start + 1, end)}


def candidates(line: PrintedLine, column: Column) -> Iterator[Candidate]:
    """Yield the plainest reading of a line first, and then those that differ in one choice."""
    expected = _rows_of(line, column)
    plain = _joined(line, expected, column)
    first, *others = spellings_of_keys(plain)
    yield Candidate(first, expected)
    for text in others:
        yield Candidate(text, expected, 1)
    if (unescaped := without_escapes(first)) != first:
        yield Candidate(unescaped, expected, 1)
    for text, cost in with_other_blanks(line, expected, column):
        yield Candidate(spellings_of_keys(text)[0], expected, cost, ("blanks at the wrap",))
    for row in line.below:
        if row.text and (rows := _rows_of(line, column, surprise=row)) != expected:
            text = spellings_of_keys(_joined(line, rows, column))[0]
            is_cut_short = any(it not in rows and not is_furniture(it.text) for it in expected)
            yield Candidate(text, rows, 1, (ROW_LEFT_OUT,) if is_cut_short else ())


def with_other_blanks(
    line: PrintedLine, rows: tuple[Row, ...], column: Column
) -> Iterator[tuple[str, int]]:
    """Yield the line with other numbers of blanks at its wraps, and the cost of each."""
    gaps = _gaps(rows, column)
    for index, gap in enumerate(gaps):
        for other in range(gap + _MOST_BLANKS):
            # A run of blanks is likelier to be longer than it seems than to have left no trace.
            cost = 1 if 0 < gap < other <= gap + _USUAL_RUN else min(abs(other - gap), 3)
            if other != gap:
                yield _joined(line, rows, column, [*gaps[:index], other, *gaps[index + 1 :]]), cost
        # A row that is short may have lost the blanks at its start, not those at its end.
        if index and gap:
            moved = [*gaps[: index - 1], gaps[index - 1] + gap, 0, *gaps[index + 1 :]]
            yield _joined(line, rows, column, moved), 1


def _width(index: int, column: Column) -> int | None:
    return column.later_width if index else column.first_width


def _gaps(rows: tuple[Row, ...], column: Column) -> list[int]:
    """The blanks that each row but the last has lost: those that would fill the column."""
    widths = (_width(index, column) for index in range(len(rows) - 1))
    return [
        max(width - len(row.text), 0) if width else 1
        for row, width in zip(rows, widths, strict=False)
    ]


def _joined(
    line: PrintedLine, rows: tuple[Row, ...], column: Column, gaps: list[int] | None = None
) -> str:
    text = line.text
    for row, gap in zip(rows[1:], gaps or _gaps(rows, column), strict=True):
        text += " " * gap + row.text[: column.indent].lstrip() + row.text[column.indent :]
    return text


def _rows_of(line: PrintedLine, column: Column, surprise: Row | None = None) -> tuple[Row, ...]:
    """The rows that seem to be part of a line, but for `surprise`, which is not what it seems."""
    rows = [line.row]
    is_adjacent = True
    for row in line.below:
        if row.text and _continues(rows, row, is_adjacent, column) != (row is surprise):
            rows.append(row)
        is_adjacent = rows[-1] is row
    return tuple(rows)


def _continues(rows: list[Row], row: Row, is_adjacent: bool, column: Column) -> bool:
    length = len(rows[-1].text)
    is_in_string = len(re.findall('["“”]', "".join(it.text for it in rows))) % 2 == 1
    if is_adjacent and is_in_string and re.search('["“”]', row.text):
        return True
    width = _width(len(rows) - 1, column)
    if not width:
        is_full = length + 1 + len(row.text.split()[0]) > column.widest - len("AA ")
        return is_full and is_adjacent and not is_furniture(row.text)
    if len(row.text) > max(width, column.first_width or 0) and is_furniture(row.text):
        return False
    if is_adjacent and width - 1 <= length <= width:
        return True
    return width - (3 if is_adjacent else 1) <= length <= width and not is_furniture(row.text)
