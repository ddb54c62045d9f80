"""Reads the directives that bring in a file's bytes: $incbin, $incdata, and those for art."""

import re
from collections.abc import Mapping

from a8kit.basic import numbers, tokens
from a8kit.basic.analysis.constants import fixed_value, rounded
from a8kit.basic.dialects.model import Keyword
from a8kit.basic.reading import ReadFile
from a8kit.basic.source import art
from a8kit.basic.source.addresses import STANDARD_NAMES
from a8kit.basic.source.cursor import NAME
from a8kit.basic.source.directives import named_file, read_constant, read_expression
from a8kit.basic.source.statements import StatementReader
from a8kit.basic.syntax import tree
from a8kit.diagnostics import A8Error, Warn, diagnostic
from a8kit.memory_map import OS_ROM, PCOLR0

# A directive that acts as the program runs is in the tree under one of these two rows, until
# `compiler.loading` makes BASIC of it.
COPY = Keyword("$COPY", "expression <string>", "address")
"""Copies the string's bytes to the address."""
SHOW = Keyword("$SHOW", "<string> <number> <string>")
"""Shows a screen's bytes in a mode. The last string has pairs of bytes: how far a colour register
is from PCOLR0, and its colour.
"""

# What is left of a line's 255 bytes after its header and the shortest statement.
_MAX_INCDATA = 249
_MAX_STRING = 32_767
_STRING_NAME = re.compile(rf"{NAME.pattern}\$")


class _Destination:
    """Where a directive's bytes go: to a string constant, or as the program runs to an address."""

    def __init__(self, reader: StatementReader) -> None:
        cursor = reader.cursor
        self._reader, self._start = reader, cursor.position
        self._address: tree.Expression | None = None
        if _STRING_NAME.match(cursor.code, self._start):
            self._name, self._span = reader.expressions.constants.new_name(cursor)
        else:
            self._address = read_expression(reader)
            if tree.is_string(self._address):
                cursor.fail("expected a name that ends in $, or an address", self._start)
        cursor.expect(",")

    def take(
        self, start: int, data: tree.String, colours: Mapping[str, int]
    ) -> tree.StatementNode | None:
        """Give it the bytes of the directive at `start`. A string gets names for `colours` too."""
        cursor, size = self._reader.cursor, len(data.value)
        if self._address:
            first = fixed_value(self._address)
            if not 0 <= rounded(first or 0) <= OS_ROM - size:
                place = "" if first is None else f" from address {first}"
                message = f"{size:,} bytes{place} don't fit in RAM, which ends below {OS_ROM}"
                cursor.fail(message, self._start)
            return _statement(self._reader, start, COPY, self._address, data)
        if size > _MAX_STRING:
            message = f"{size:,} bytes don't fit in a string, which holds {_MAX_STRING:,}"
            cursor.fail(message, self._start)
        constants = self._reader.expressions.constants
        constants.defined[self._name] = data._replace(span=self._span)
        for suffix, colour in colours.items():
            name = f"{self._name[:-1]}_{suffix}"
            constants.require_new(name, cursor, self._start)
            constants.defined[name] = tree.Number(self._span, numbers.to_bcd(colour))
        return None


def _statement(
    reader: StatementReader, start: int, row: Keyword, *parts: tree.Expression
) -> tree.StatementNode:
    code = reader.dialect.statement_codes["POKE"]
    return tree.StatementNode(reader.cursor.span(start), code, row, parts)


def read_incbin(
    reader: StatementReader, read_file: ReadFile, start: int
) -> tree.StatementNode | None:
    destination, file_start = _Destination(reader), reader.cursor.position
    data = _part_of_file(reader, read_file)
    return destination.take(start, tree.String(reader.cursor.span(file_start), data), {})


def read_incdata(reader: StatementReader, read_file: ReadFile) -> tree.StatementNode:
    cursor, start = reader.cursor, reader.cursor.position
    data = _part_of_file(reader, read_file)
    if len(data) > _MAX_INCDATA:
        cursor.fail(
            f"{len(data):,} bytes don't fit in a DATA statement, which holds {_MAX_INCDATA}: "
            "take them in parts, with an offset and a length, or use $incbin",
            start,
        )
    span, row = cursor.span(start), reader.dialect.statements[tokens.DATA]
    return tree.StatementNode(span, tokens.DATA, row, (tree.Text(span, data + b"\x9b"),))


def read_art(
    kind: str, reader: StatementReader, read_file: ReadFile, start: int, warn: Warn
) -> tree.StatementNode | None:
    """Read a $font, a $sprite or a $picture."""
    cursor = reader.cursor
    destination = None if kind == "picture" and cursor.sees('"') else _Destination(reader)
    file_start = cursor.position
    path, png = named_file(cursor, read_file)
    span = cursor.span(file_start)
    mode = _mode(reader) if kind == "picture" else None
    try:
        if mode:
            made = art.picture(png, int(mode.value))
        else:
            made = art.font(png) if kind == "font" else art.sprite(png)
    except A8Error as error:
        cursor.fail(f"{path}: {error}", file_start)
    if made.doubt:
        warn(diagnostic(span, f"{path}: {made.doubt}", "ambiguous", "warning"))
    data = tree.String(span, made.data)
    if destination:
        return destination.take(start, data, made.colours)
    assert mode
    pairs = (bytes([STANDARD_NAMES[name] - PCOLR0, it]) for name, it in made.colours.items())
    return _statement(reader, start, SHOW, data, mode, tree.String(span, b"".join(pairs)))


def _mode(reader: StatementReader) -> tree.Number:
    cursor = reader.cursor
    if not cursor.take(","):
        cursor.fail("expected a comma, and the graphics mode")
    start = cursor.position
    mode = read_constant(reader)
    if not isinstance(mode, tree.Number) or mode.value not in art.PICTURE_MODES:
        cursor.fail("a picture's mode is 3 to 11, 14 or 15, plus 16 for no text window", start)
    return mode


def _part_of_file(reader: StatementReader, read_file: ReadFile) -> bytes:
    cursor, start = reader.cursor, reader.cursor.position
    path, data = named_file(cursor, read_file)
    offset = _count(reader) if cursor.take(",") else 0
    length = _count(reader) if cursor.take(",") else max(len(data) - offset, 0)
    if offset + length > len(data):
        wanted = f"{length:,} from offset {offset:,}"
        cursor.fail(f"{path} has {len(data):,} bytes, which is too few to take {wanted}", start)
    return data[offset : offset + length]


def _count(reader: StatementReader) -> int:
    start = reader.cursor.position
    node = read_constant(reader)
    if not isinstance(node, tree.Number) or node.value < 0 or node.value % 1:
        reader.cursor.fail("expected a whole number of bytes", start)
    return int(node.value)
