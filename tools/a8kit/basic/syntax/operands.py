"""Splits the bytes of a stored line into statements, and those of a statement into tokens."""

import struct
from collections.abc import Iterator
from typing import NamedTuple

from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import DEFAULT, Dialect, all_dialects
from a8kit.basic.program import Line, Statement

_VALUE_SIZES = {
    tokens.NUMBER: numbers.SIZE,
    tokens.HEX_NUMBER: numbers.SIZE,
    tokens.HIGH_VARIABLE: 1,
}

_LINE_HEADER = struct.Struct("<HB")


class Token(NamedTuple):
    """An operand: its token, and the bytes of the number or string that it carries."""

    code: int
    value: bytes = b""

    @property
    def variable(self) -> int | None:
        """The index in `Program.variables`, if this is a variable or a label."""
        if self.code >= tokens.FIRST_VARIABLE:
            return self.code - tokens.FIRST_VARIABLE
        if self.code == tokens.HIGH_VARIABLE and self.value:
            return self.value[0] ^ tokens.FIRST_VARIABLE
        return None


def operands(statement: Statement, dialect: Dialect) -> Iterator[Token]:
    """The statement's tokens. REM, DATA and stored errors hold text, and have none."""
    return split(b"" if dialect.statements[statement.code].holds_text else statement.body)


def split(body: bytes) -> Iterator[Token]:
    """The tokens in the body of a statement that holds no text. All dialects lay them out alike."""
    position = 0
    while position < len(body):
        code = body[position]
        position += 1
        size = _VALUE_SIZES.get(code, 0)
        if code == tokens.STRING and position < len(body):
            size = body[position]
            position += 1
        yield Token(code, body[position : position + size])
        position += size


def stored_text(statement: Statement) -> bytes:
    """The text that a REM, a DATA or a stored error holds, without the line end."""
    return statement.body.removesuffix(b"\x9b")


def variable_token(index: int) -> bytes:
    prefix = [tokens.HIGH_VARIABLE] if index >= tokens.MAX_VARIABLES else []
    return bytes([*prefix, index ^ tokens.FIRST_VARIABLE])


def read_line(data: bytes, start: int, variables: int) -> Line | None:
    """Read the tokenized line at `start`, or give None if it is damaged.

    Its length byte is not trusted. `variables` is the size of the variable table.

    Only statements that Atari BASIC has get their keyword: see `name_statements`.
    """
    if start + _LINE_HEADER.size > len(data):
        return None
    number, size = _LINE_HEADER.unpack_from(data, start)
    statements = []
    offset = _LINE_HEADER.size
    while number <= tokens.MAX_LINE_NUMBER and start + offset < len(data):
        end = data[start + offset]
        if end < offset + 2 or start + end > len(data):
            return None
        code, body = data[start + offset + 1], data[start + offset + 2 : start + end]
        row = DEFAULT.statements.get(code)
        statements.append(Statement(code, body, row.name if row else ""))
        if row and row.holds_text:
            return Line(number, tuple(statements)) if body.endswith(b"\x9b") else None
        last = _last_token(body, variables)
        goes_on = last in (tokens.COLON, tokens.THEN)
        if last == tokens.END_OF_LINE or (
            not row and (end == size or not goes_on) and _may_hold_text(code)
        ):
            return Line(number, tuple(statements))
        if not goes_on:
            return None
        offset = end
    return None


def name_statements(line: Line, dialect: Dialect) -> Line:
    """The line with the keywords that this dialect gives its statements."""
    named = (each._replace(keyword=dialect.statements[each.code].name) for each in line.statements)
    return Line(line.number, tuple(named))


def _may_hold_text(code: int) -> bool:
    rows = (dialect.statements.get(code) for dialect in all_dialects())
    return any(row and row.holds_text for row in rows)


def _last_token(body: bytes, variables: int) -> int | None:
    """The code of a statement's last token, or None if any token is malformed."""
    code = None
    for token in split(body):
        code = token.code
        if token.variable is not None:
            is_sound = token.variable < variables
        elif code in (tokens.NUMBER, tokens.HEX_NUMBER):
            is_sound = len(token.value) == numbers.SIZE and token.value[1:].hex().isdigit()
        else:
            is_sound = (
                code == tokens.STRING
                or code in DEFAULT.operators
                or any(code in dialect.operators for dialect in all_dialects())
            )
        if not is_sound:
            return None
    return code
