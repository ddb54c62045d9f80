"""Parts lines that a page has run together in one row."""

import re
from collections.abc import Iterator

from a8kit.basic.dialects import DEFAULT
from a8kit.proofread.joining import text_places
from a8kit.proofread.markup import Row
from a8kit.proofread.mending import Parsed, parse

_LINE_START = re.compile(r"(?:^| +)(\d+) +(?=[A-Z?])")


def parted(row: Row) -> Iterator[Row]:
    """Yield the row's lines. Each but the last must be whole, and their numbers must rise."""
    first = _LINE_START.match(row.text)
    others = [*_LINE_START.finditer(row.text)][1:]
    if first and others and not _is_line(row.text):
        text = text_places(row.text)
        for other in others:
            head, rest = row.text[: other.start()], row.text[other.start(1) :]
            is_next = other.start(1) not in text and int(other[1]) > int(first[1])
            if is_next and not re.match(r"\d+ +(THEN|TO|STEP|AND|OR)\b", rest) and _is_line(head):
                yield Row(row.line, head)
                yield from parted(Row(row.line, rest))
                return
    yield row


def _is_line(text: str) -> bool:
    return isinstance(parse(text.lstrip(), DEFAULT), Parsed)
