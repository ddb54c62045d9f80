"""Lists the directives, and reads $options, $define and the parts that the others share."""

import os
import re
from typing import cast, get_args

from a8kit.basic import numbers
from a8kit.basic.analysis.constants import calculate
from a8kit.basic.reading import ReadFile
from a8kit.basic.source.constants import Constant
from a8kit.basic.source.cursor import Cursor
from a8kit.basic.source.statements import Mode, StatementReader
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import is_string
from a8kit.diagnostics import A8Error

TARGETS = ("atari", "turbo")
DIRECTIVES = {
    "options": "$options target=atari, mode=extended",
    "define": "$define NAME = VALUE",
    "include": '$include "FILE"',
    "incbin": '$incbin NAME$ or ADDRESS, "FILE" [, OFFSET [, LENGTH]]',
    "incdata": '$incdata "FILE" [, OFFSET [, LENGTH]]',
    "font": '$font NAME$ or ADDRESS, "FILE.PNG"',
    "sprite": '$sprite NAME$ or ADDRESS, "FILE.PNG"',
    "picture": '$picture [NAME$ or ADDRESS,] "FILE.PNG", MODE',
    "if": "$if CONDITION",
    "ifdef": "$ifdef NAME",
    "ifndef": "$ifndef NAME",
    "elif": "$elif CONDITION",
    "else": "$else",
    "endif": "$endif",
}
"""Each directive, and how it is written."""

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
    cursor, constants = reader.cursor, reader.expressions.constants
    name, span = constants.new_name(cursor)
    cursor.expect("=")
    start = cursor.position
    value = read_constant(reader)
    if is_string(value) != name.endswith("$"):
        cursor.fail(f"expected a {'string' if name.endswith('$') else 'number'}", start)
    constants.defined[name] = value._replace(span=span)


def read_expression(reader: StatementReader) -> tree.Expression:
    reader.expressions.needs_whole_words, reader.expressions.operand_count = True, 0
    return reader.expressions.either()


def read_constant(reader: StatementReader) -> Constant:
    """Read an expression that has no variables, and work it out."""
    cursor, start = reader.cursor, reader.cursor.position
    node = read_expression(reader)
    if isinstance(node, tree.Number | tree.String):
        return node
    for part in tree.walk(node):
        if isinstance(part, tree.Variable):
            name, at = part.name.rstrip("("), start + part.span.column - node.span.column
            cursor.fail(f"{name} is a variable, and this needs constants, such as @{name}", at)
    try:
        value = calculate(node)
        bcd = numbers.to_bcd(float(value or 0))
    except (ArithmeticError, A8Error):
        cursor.fail("this has no value: it divides by zero, or is out of range", start)
    if value is None:
        cursor.fail("this can't be worked out before the program runs", start)
    return tree.Number(node.span, bcd)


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


SOURCE_DIALECT = "turbo"
"""The dialect whose words a source may use."""
