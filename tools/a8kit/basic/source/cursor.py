"""A position in one source file, and the words, numbers and strings that are found there."""

import re
from bisect import bisect_right
from itertools import accumulate
from typing import NoReturn

from a8kit import atascii
from a8kit.basic import numbers
from a8kit.basic.listing import spellings
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.lexer import LineError, fold, to_bytes
from a8kit.diagnostics import Diagnostic, Span
from a8kit.text import Document

NAME = re.compile(r"[A-Z_][A-Z0-9_]*")
MAX_STRING = 255

_BLANKS = re.compile(f"[{spellings.BLANKS} \f\ufeff]*")
_HEXADECIMAL = re.compile(r"\$([0-9A-F]+)")
# %0 to %3 are Turbo-BASIC XL's own constants, so a binary number has two digits or more.
_BINARY = re.compile(r"%([0-9]{2,})")
_DECIMAL = re.compile(r"(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:E[-+]?[0-9]{1,2})?")
_STRING = re.compile(r'"((?:[^"\n]|"")*+)"')
_STRING_PIECE = re.compile(r'\\([0-9A-F]{2})|\\(\\)|"(")|([^\\"]+|\\)')
_EXTENDED_PIECE = re.compile(
    r"(?s)\\(?P<code>[0-9A-F]{2})|\\(?P<escaped>[^0-9A-F])|(?P<plain>[^\\{~\n]+)"
    r"|\{(?P<count>[0-9]{0,5})\*?(?P<name>[^{}\n]*)\}|."
)


class MistakeError(Exception):
    """A syntax error at a position in a source. The reader may catch it and try another parse."""

    def __init__(self, position: int, message: str) -> None:
        self.position = position
        self.message = message


class Cursor:
    """A position in a source's text.

    Each method that reads something moves past it and past the blanks that follow.
    """

    def __init__(self, document: Document, file: str) -> None:
        self.file = file
        self.is_raw = document.is_raw
        # In an ATASCII file, the code of a newline is a graphics character.
        self.text = "\n".join(row.replace("\n", "\u010a") for row in document.rows) + "\n"
        self.code = fold(self.text)
        """The text in upper case, as names and keywords are read."""
        self.row_starts = [0, *accumulate(len(row) + 1 for row in document.rows)]
        self.position = self.end = 0
        """The index of the next character to read. `end` is just after the last thing that was
        read.
        """

    def move_to(self, position: int) -> None:
        blanks = _BLANKS.match(self.code, position)
        self.end, self.position = position, blanks.end() if blanks else position

    def sees(self, *texts: str) -> bool:
        return self.code.startswith(texts, self.position)

    def take(self, text: str) -> bool:
        if found := self.sees(text):
            self.move_to(self.position + len(text))
        return found

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self.code, self.position):
            self.move_to(found.end())
        return found

    def expect(self, text: str) -> None:
        if not self.take(text):
            self.fail(f"expected {text}")

    def fail(self, message: str, position: int | None = None) -> NoReturn:
        raise MistakeError(self.position if position is None else position, message)

    @property
    def row_end(self) -> int:
        return self.text.index("\n", self.position)

    def span(self, start: int) -> Span:
        """From `start` to the last thing read, or to the end of the row if that comes first."""
        row = bisect_right(self.row_starts, start)
        first = self.row_starts[row - 1]
        end = min(max(self.end, start), self.row_starts[row] - 1)
        return Span(self.file, row, start - first + 1, end - first + 1)

    def diagnostic(self, mistake: MistakeError, rule: str) -> Diagnostic:
        file, row, column, _end = self.span(mistake.position)
        return Diagnostic(file, row, column, mistake.message, rule, "error", column + 1)

    def number(self) -> tree.Number | None:
        start = self.position
        if found := self.match(_HEXADECIMAL):
            if len(found[1].lstrip("0")) > 4:
                self.fail("hexadecimal numbers go up to $FFFF", start)
            return tree.Number(self.span(start), numbers.to_bcd(int(found[1], 16)), is_hex=True)
        if found := self.match(_BINARY):
            if found[1].strip("01") or len(found[1].lstrip("0")) > 16:
                self.fail("a binary number has up to 16 digits, each 0 or 1", start)
            return tree.Number(self.span(start), numbers.to_bcd(int(found[1], 2)))
        if found := self.match(_DECIMAL):
            scanned = numbers.scan_number(found[0] + " ")
            if not scanned:
                self.fail("BASIC can't hold this number", start)
            return tree.Number(self.span(start), scanned[0])
        return None

    def string(self) -> tree.String | None:
        start = self.position
        if self.sees('["'):
            end = self.text.find('"]', start + 2)
            if end < 0:
                self.fail('this string has no closing "]')
            value = self._extended_string(start + 2, end)
            self.move_to(end + 2)
        elif self.sees('"'):
            found = _STRING.match(self.text, start)
            if not found:
                self.fail("this string has no closing quote")
            value = b"".join(
                bytes.fromhex(piece[1])
                if piece[1]
                else self.atascii(*piece.span(piece.lastindex or 0))
                for piece in _STRING_PIECE.finditer(self.text, *found.span(1))
            )
            self.move_to(found.end())
        else:
            return None
        if len(value) > MAX_STRING:
            self.fail(f"this string has {len(value)} characters: the limit is {MAX_STRING}", start)
        return tree.String(self.span(start), value)

    def _extended_string(self, start: int, end: int) -> bytes:
        value = bytearray()
        video = 0
        for piece in _EXTENDED_PIECE.finditer(self.text, start, end):
            if piece[0] == "~":
                video ^= atascii.INVERSE
            elif piece[0] == "\n":
                value.append(spellings.CHARACTER_NAMES["eol"])
            elif piece["code"]:
                value += bytes.fromhex(piece["code"])
            elif piece.lastgroup in ("plain", "escaped"):
                value += bytes(code ^ video for code in self.atascii(*piece.span(piece.lastgroup)))
            elif piece["name"] in spellings.CHARACTER_NAMES:
                code = spellings.CHARACTER_NAMES[piece["name"]] ^ video
                value += bytes([code]) * (int(piece["count"] or 0) or 1)
            else:
                self.fail(f"{piece[0]} names no character: write {{name}} or \\7D", piece.start())
            if len(value) > MAX_STRING:
                self.fail(f"this string is too long: the limit is {MAX_STRING} characters", start)
        return bytes(value)

    def atascii(self, start: int, end: int) -> bytes:
        """Convert the text from `start` to `end`, part of a string or of DATA, to ATASCII."""
        if self.is_raw:
            return to_bytes(self.text[start:end])
        try:
            # The quote makes a tab stay a tab, as it does in any string.
            return to_bytes(spellings.to_codes('"' + self.text[start:end], "braces").text[1:])
        except LineError as error:
            self.fail(str(error), start + error.position - 1)
