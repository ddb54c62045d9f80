"""Conditional compiling: which rows of one file its $if directives leave in."""

import re
from dataclasses import dataclass

from a8kit.basic.source.cursor import MistakeError
from a8kit.basic.source.directives import read_constant
from a8kit.basic.source.statements import StatementReader
from a8kit.basic.syntax import tree

CONDITIONAL = re.compile(r"\$[ \t]*(IFN?DEF|IF|ELIF|ELSE|ENDIF)\b")


@dataclass
class _OpenIf:
    position: int
    is_settled: bool
    """Whether no further branch may be taken."""
    is_reading: bool = False
    has_else: bool = False


class OpenConditions:
    def __init__(self, reader: StatementReader) -> None:
        self._reader = reader
        self._open: list[_OpenIf] = []

    @property
    def is_skipping(self) -> bool:
        return bool(self._open) and not self._open[-1].is_reading

    @property
    def unclosed(self) -> list[MistakeError]:
        return [
            MistakeError(it.position, "this $if has no $endif in its file") for it in self._open
        ]

    def read(self, word: str, start: int) -> None:
        """Read the rest of a directive that matched `CONDITIONAL`."""
        cursor = self._reader.cursor
        if word.startswith("IF"):
            self._open.append(_OpenIf(start, is_settled=self.is_skipping))
        elif not self._open:
            cursor.fail(f"this ${word.lower()} has no $if before it in its file", start)
        block = self._open[-1]
        if word == "ENDIF":
            self._open.pop()
            return
        if block.has_else:
            cursor.fail(f"this ${word.lower()} comes after the $else", start)
        block.has_else, block.is_reading = word == "ELSE", False
        if not block.is_settled:
            block.is_reading = block.is_settled = block.has_else or self._holds(word)
        elif not block.has_else:
            # Its condition may have names that only a branch which was left out defines.
            cursor.move_to(cursor.row_end)

    def _holds(self, word: str) -> bool:
        cursor, start = self._reader.cursor, self._reader.cursor.position
        if word.endswith("DEF"):
            constants = self._reader.expressions.constants
            cursor.take("@")
            return (constants.mention(cursor)[0] in constants.defined) == (word == "IFDEF")
        condition = read_constant(self._reader)
        if not isinstance(condition, tree.Number):
            cursor.fail("expected a number, not a string", start)
        return condition.value != 0
