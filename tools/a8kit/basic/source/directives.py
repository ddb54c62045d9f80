"""Reads the lines that start with a dollar sign. `reader` itself carries out $include."""

import os
import re
from pathlib import Path
from typing import cast, get_args

from a8kit.basic import numbers, tokens
from a8kit.basic.reading import ReadFile
from a8kit.basic.source.cursor import NAME, Cursor
from a8kit.basic.source.statements import Mode, StatementReader
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import is_string
from a8kit.diagnostics import A8Error

TARGETS = ("atari", "turbo")
# What is left of a line's 255 bytes after its header and the shortest statement.
MAX_INCBIN, MAX_INCDATA = 247, 249

_DEFINED_NAME = re.compile(rf"{NAME.pattern}\$?")
_FILE_NAME = re.compile(r'"([^"\n\0]+)"')
_OPTION = re.compile(r"(MODE|TARGET) *= *([A-Z]*)|OPTIMIZE *= *((?:[-+][A-Z_]+)+)|[-+]?OPTIMIZE")
_OPTIMIZATIONS = (
    "const_folding", "convert_percent", "commute", "line_numbers", "const_replace", "fixed_vars",
    "then_goto", "if_goto",
)  # fmt: skip


def read_options(reader: StatementReader) -> str | None:
    """Set the reader's mode, and give the target if one is named.

    The choices of optimization are checked and ignored: none changes what a program does.
    """
    cursor, target = reader.cursor, None
    while not cursor.sees("\n", "'"):
        start = cursor.position
        option = cursor.match(_OPTION)
        if not option:
            cursor.fail("expected an option: mode=, target= or optimize")
        values, choices = re.findall("[a-z_]+", (option[3] or "").lower()), list(_OPTIMIZATIONS)
        if option[1] == "MODE":
            values, choices = [option[2].lower()], list(filter(None, get_args(Mode)))
            reader.mode = cast(Mode, values[0])
        elif option[1] == "TARGET":
            values, choices = [target := option[2].lower()], list(TARGETS)
        for unknown in sorted(set(values) - set(choices)):
            cursor.fail(f"there is no option {unknown!r}: choose from {', '.join(choices)}", start)
        if not cursor.take(","):
            break
    return target


def read_define(reader: StatementReader) -> None:
    cursor = reader.cursor
    name = _new_name(reader)
    cursor.expect("=")
    start = cursor.position
    is_negative = cursor.take("-")
    value = reader.expressions.constant()
    if is_negative:
        is_number = isinstance(value, tree.Number)
        value = _negated(cast(tree.Number, value)) if is_number else None
    if value is None or is_string(value) != name.endswith("$"):
        cursor.fail(f"expected a {'string' if name.endswith('$') else 'number'}", start)
    reader.expressions.defined[name] = value


def _negated(number: tree.Number) -> tree.Number:
    return tree.Number(number.span, numbers.to_bcd(-number.value))


def read_incbin(reader: StatementReader, read_file: ReadFile) -> None:
    cursor, start = reader.cursor, reader.cursor.position
    name = _new_name(reader)
    if not name.endswith("$"):
        cursor.fail("expected a name that ends in $", start)
    cursor.expect(",")
    data = _part_of_file(reader, read_file, MAX_INCBIN, "a string")
    reader.expressions.defined[name] = tree.String(cursor.span(start), data)


def read_incdata(reader: StatementReader, read_file: ReadFile) -> tree.StatementNode:
    cursor, start = reader.cursor, reader.cursor.position
    data = _part_of_file(reader, read_file, MAX_INCDATA, "a DATA statement")
    span, row = cursor.span(start), reader.dialect.statements[tokens.DATA]
    return tree.StatementNode(span, tokens.DATA, row, (tree.Text(span, data + b"\x9b"),))


def named_file(cursor: Cursor, read_file: ReadFile) -> tuple[str, bytes]:
    """The path and bytes of the file that is named next, relative to the file that names it."""
    start = cursor.position
    found = _FILE_NAME.match(cursor.text, start)
    if not found:
        cursor.fail("expected a file's name in quotes")
    cursor.move_to(found.end())
    path = os.path.normpath(os.path.join(os.path.dirname(cursor.file), found[1]))
    try:
        return path, read_file(path)
    except A8Error as error:
        cursor.fail(str(error), start)


def _new_name(reader: StatementReader) -> str:
    start = reader.cursor.position
    name = reader.cursor.match(_DEFINED_NAME)
    if not name:
        reader.cursor.fail("expected a name")
    if name[0] in reader.expressions.defined:
        reader.cursor.fail(f"@{name[0]} is already defined", start)
    return name[0]


def _part_of_file(reader: StatementReader, read_file: ReadFile, limit: int, holder: str) -> bytes:
    cursor, start = reader.cursor, reader.cursor.position
    path, data = named_file(cursor, read_file)
    offset = _count(reader) if cursor.take(",") else 0
    length = _count(reader) if cursor.take(",") else max(len(data) - offset, 0)
    if offset + length > len(data):
        wanted = f"{length:,} from offset {offset:,}"
        cursor.fail(f"{path} has {len(data):,} bytes, which is too few to take {wanted}", start)
    if length > limit:
        cursor.fail(
            f"{length:,} bytes of {path} don't fit in {holder}, which holds {limit}: "
            f'take it in parts, as in "{Path(path).name}", 0, 200',
            start,
        )
    return data[offset : offset + length]


def _count(reader: StatementReader) -> int:
    start = reader.cursor.position
    node = reader.expressions.constant()
    if not isinstance(node, tree.Number) or node.value < 0 or node.value % 1:
        reader.cursor.fail("expected a whole number of bytes", start)
    return int(node.value)


SOURCE_DIALECT = "turbo"
"""The dialect whose words a source may use."""
