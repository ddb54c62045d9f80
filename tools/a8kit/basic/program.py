"""A tokenized program, and its bytes in a SAVE file."""

import struct
from collections.abc import Iterable
from itertools import accumulate
from typing import NamedTuple

from a8kit.atascii import INVERSE
from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import DEFAULT, Dialect
from a8kit.diagnostics import A8Error

HEADER = struct.Struct("<7H")
TABLES_START = 0x100
"""Where a SAVE file's pointers start. They count from BASIC's line buffer, which is not saved."""

MAX_SIZE = 0xFFFF - TABLES_START
VALUE_SIZE = 8
VARIABLE_TYPES = {"(": 0x40, "$": 0x80}
LABEL_TYPE = 0xC0
# A SAVE file ends with the command that saved it, as line 32768. Ours is END. An empty line would
# LOAD too, but rev. C's READ would search on past it and never report the end of the DATA.
_DIRECT_LINE = b"\x00\x80\x06\x06\x15\x16"


class Statement(NamedTuple):
    """A tokenized statement: its token, and its bytes through the closing colon or line end."""

    code: int
    body: bytes
    keyword: str
    """The statement's name: LET for any assignment, ERROR for a stored syntax error."""


class Line(NamedTuple):
    """A numbered line. What follows THEN is a statement of its own, unless it is a line number."""

    number: int
    statements: tuple[Statement, ...]

    @property
    def size(self) -> int:
        """The bytes that the line takes in memory."""
        return tokens.LINE_HEADER_SIZE + sum(
            [2 + len(statement.body) for statement in self.statements]
        )

    @property
    def offsets(self) -> list[int]:
        """Where each statement starts in the tokenized line."""
        sizes = (2 + len(statement.body) for statement in self.statements[:-1])
        return list(accumulate(sizes, initial=tokens.LINE_HEADER_SIZE))

    def to_bytes(self) -> bytes:
        data = bytearray(struct.pack("<HB", self.number, 0))
        for code, body, _keyword in self.statements:
            data += b"%c%c%b" % (len(data) + 2 + len(body), code, body)
        data[2] = len(data)
        return bytes(data)


class Program(NamedTuple):
    """A tokenized program: its lines in order, and its variables' names in token order.

    The names are spelt `A`, `A$`, and `A(` for an array.
    """

    lines: tuple[Line, ...]
    variables: tuple[str, ...]
    dialect: str = DEFAULT.title
    labels: frozenset[int] = frozenset()
    """Which of `variables`, by index, are the names of labels and procedures."""

    @classmethod
    def of(cls, lines: Iterable[Line], names: Iterable[str], dialect: Dialect) -> "Program":
        """Make a program from its lines and its `marked_names`."""
        names = tuple(names)
        labels = (index for index, name in enumerate(names) if name[0] == tokens.LABEL_MARK)
        plain = tuple(name.removeprefix(tokens.LABEL_MARK) for name in names)
        return cls(tuple(lines), plain, dialect.title, frozenset(labels))

    @property
    def marked_names(self) -> tuple[str, ...]:
        """The variables with `LABEL_MARK` before each label, so that no two are alike."""
        if not self.labels:
            return self.variables
        return tuple(
            (tokens.LABEL_MARK if index in self.labels else "") + name
            for index, name in enumerate(self.variables)
        )

    @property
    def size(self) -> int:
        """The bytes that the program takes in memory before it runs."""
        return self._tables_size + sum(line.size for line in self.lines)

    @property
    def _tables_size(self) -> int:
        """All of `size` but the numbered lines."""
        return sum(len(name) + VALUE_SIZE for name in self.variables) + 1 + len(_DIRECT_LINE)

    def to_bytes(self) -> bytes:
        """The program's SAVE file, with its variables as they are before any run."""
        lines = b"".join([line.to_bytes() for line in self.lines])
        if (size := self._tables_size + len(lines)) > MAX_SIZE:
            raise A8Error(
                f"the program takes {size:,} bytes; a SAVE file holds {MAX_SIZE:,} at most"
            )
        names = b"".join(
            name[:-1].encode("ascii") + bytes([ord(name[-1]) | INVERSE]) for name in self.variables
        )
        values = b"".join(
            bytes([LABEL_TYPE if index in self.labels else VARIABLE_TYPES.get(name[-1], 0)])
            + bytes([index & 0xFF])
            + numbers.ZERO
            for index, name in enumerate(self.variables)
        )
        sections = (names, b"\0", values, lines, _DIRECT_LINE)
        pointers = [TABLES_START]
        for section in sections:
            pointers.append(pointers[-1] + len(section))
        return HEADER.pack(0, *pointers) + b"".join(sections)
