"""Splits the bytes of a statement into its tokens."""

from collections.abc import Iterator
from typing import NamedTuple

from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.program import Statement

_VALUE_SIZES = {
    tokens.NUMBER: numbers.SIZE,
    tokens.HEX_NUMBER: numbers.SIZE,
    tokens.HIGH_VARIABLE: 1,
}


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
