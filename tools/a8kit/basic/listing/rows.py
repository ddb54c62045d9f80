"""Sorts the rows of a listing into numbered lines, notes, comments and commands.

None of this depends on the dialect.
"""

import re
from functools import cached_property

from a8kit.basic import numbers, tokens
from a8kit.basic.listing import spellings
from a8kit.basic.listing.line_cache import LineCache
from a8kit.basic.listing.spellings import MAX_LINE_LENGTH, Escapes
from a8kit.basic.reading import NOTE_PREFIX
from a8kit.basic.syntax.lexer import LineError, fold
from a8kit.basic.syntax.source import LineText, SourceLine
from a8kit.diagnostics import Diagnostic, refusal, warning
from a8kit.text import Document, decode

MAX_LISTING_SIZE = 1 << 20
MAX_LISTING_LINES = 50_000
MARGIN = " \t\f\xa0\u2002\u2003\u2007\u2009\u200b\u202f\u3000\ufeff\x1a"
# Two letters are a magazine's code only if a number and a statement follow.
_NUMBERED = re.compile(r"\s*+(?:([A-Za-z]{2})\s++(?=[0-9]++\s*+[^:]))?(?=[0-9])")
_PLAIN_NUMBER = re.compile(r"[0-9]{1,5}+(?![0-9.Ee])")
_COMMENT = r"(?i)[;#.']|//|REM|RE?\.|```"
# A comment's mark with no blank after it, as in #6, ;SCORE, .5 or REMOVE.
_RUNS_ON = r"(?i)(?:[;#.']|REM)[\w\"($]"
_COLUMN_WIDTHS = (32, 38, 40, 64, 80)
# What surrounds a program in a file made to be ENTERed, or copied from the screen.
_COMMAND = (
    r"(?i)(?:(?:RUN|RU\.|GOTO|G\.|LIST|L\.|SAVE|S\.|CSAVE|CLR|END|READY)"
    r'(?:[\s0-9,]|"[^"]*"?)*+(?::\s*+|$))+'
)


def decode_listing(source: str | bytes, name: str, encoding: str | None = None) -> Document:
    """Split a listing or a source into rows, or refuse one that is past the limits."""
    if len(source) > MAX_LISTING_SIZE:
        message = f"too large: the limit for a listing is {MAX_LISTING_SIZE:,} bytes"
        raise refusal(name, message, "too-large")
    document = decode(source, name, encoding)
    if len(document.rows) - (not document.rows[-1]) > MAX_LISTING_LINES:
        message = f"too large: the limit for a listing is {MAX_LISTING_LINES:,} lines"
        raise refusal(name, message, "too-large")
    return document


class Rows:
    """A listing's rows, sorted into numbered lines, notes and errors. Rows count from 1."""

    def __init__(
        self, document: Document, name: str, escapes: Escapes | None, cache: LineCache | None = None
    ) -> None:
        self.cache = cache
        self.document = document
        self.name = name
        self.typed: list[tuple[int, SourceLine]] = []
        """Each numbered row with its line number, in the file's order, deletions included."""
        self.lines: dict[int, SourceLine] = {}
        """The lines that remain after all replacements and deletions, by number."""
        self.obsolete: list[int] = []
        self.unreadable: dict[int, SourceLine] = {}
        """The lines that can't be converted to ATASCII, with ? for each non-ASCII character."""
        self.notes: dict[int, str] = {}
        self.commands: dict[int, str] = {}
        self.possible_halves: dict[int, int] = {}
        """For each numbered row, a comment or a command below it that may be its wrapped half."""
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []

        numbered = self._find_numbered_rows()
        if escapes is None and not document.is_raw:
            escapes, doubts = spellings.guess_escapes(numbered)
            for row, offset, message in doubts:
                self._warn(row, offset + 1, message, "ambiguous")
        self.escapes: Escapes = escapes or "none"
        for row, written in numbered.items():
            try:
                self._file_line(row, self.spell(written))
            except LineError as error:
                self._refuse(row, error.position + 1, str(error), "text")
                self._keep_unreadable(row, written)
        if not numbered:
            self._warn(0, 0, "there are no numbered lines, so the program is empty", "empty")

    def spell(self, written: str) -> LineText:
        """Turn a row, as it was written, into its ATASCII codes."""
        if self.document.is_atascii:
            return LineText(written, range(len(written) + 1))
        if self.document.is_raw:
            return spellings.raw_to_codes(written)
        return (self.cache or spellings).to_codes(written, self.escapes)

    def _refuse(self, row: int, column: int, message: str, rule: str) -> None:
        self.errors.append(Diagnostic(self.name, row, column, message, rule, "error", column + 1))

    def _warn(self, row: int, column: int, message: str, rule: str) -> None:
        self.warnings.append(warning(self.name, row, column, message, rule))

    def _find_numbered_rows(self) -> dict[int, str]:
        numbered: dict[int, str] = {}
        above = 0
        for row, written in enumerate(self.document.rows, 1):
            text = written.lstrip(MARGIN)
            if len(written) > MAX_LINE_LENGTH:
                message = f"too long: the limit for a line is {MAX_LINE_LENGTH:,} characters"
                self._refuse(row, 1, message, "too-large")
            elif _NUMBERED.match(text):
                numbered[row] = written
            elif text.startswith(NOTE_PREFIX):
                self.notes[row] = text
            elif text and not _can_skip(text, is_first=not numbered):
                message = "this line has no number: give it one, or start it with ; as a comment"
                self._refuse(row, len(written) - len(text) + 1, message, "unnumbered")
            elif text:
                self.commands |= {} if is_comment(text) else {row: text}
                self.possible_halves |= {above: row} if above else {}
            if text:
                above = row if row in numbered else 0
        last = max(numbered, default=0)
        self.possible_halves = {
            upper: lower
            for upper, lower in self.possible_halves.items()
            if self._may_be_half(upper, lower, last)
        }
        return numbered

    def _may_be_half(self, upper: int, lower: int, last_numbered: int) -> bool:
        """Whether a skipped row looks more like the rest of the line above than like what it is."""
        rows = self.document.rows
        line, rest = rows[upper - 1], rows[lower - 1].lstrip(MARGIN)
        is_adjacent = lower == upper + 1
        if rest.startswith(";;"):
            return False
        if is_adjacent and line.count('"') % 2 and '"' in rest:
            return True
        if is_adjacent and len(line) in _COLUMN_WIDTHS and len(line) >= self._widest_row:
            return lower < last_numbered or lower not in self.commands
        if lower in self.commands:
            return line.rstrip().endswith(":") or (is_adjacent and lower < last_numbered)
        return bool(re.match(_RUNS_ON, rest))

    @cached_property
    def _widest_row(self) -> int:
        return max(map(len, self.document.rows))

    def _keep_unreadable(self, row: int, written: str) -> None:
        text = written.encode("ascii", "replace").decode()
        if prefix := _NUMBERED.match(text):
            number, end = _line_number(text, prefix.end())
            content = LineText(text, range(len(text) + 1))
            if 0 <= number <= tokens.MAX_LINE_NUMBER:
                self.unreadable[number] = SourceLine(row, content, prefix.end(), end)

    def _file_line(self, row: int, content: LineText) -> None:
        """Put a line under its number, where it replaces or deletes an earlier one."""
        text = content.text
        prefix = _NUMBERED.match(text)
        start = prefix.end() if prefix else 0
        number, end = _line_number(text, start)
        if not prefix or not 0 <= number <= tokens.MAX_LINE_NUMBER:
            message = f"line numbers go from 0 to {tokens.MAX_LINE_NUMBER}"
            raise LineError(content.offsets[start], message)
        source = SourceLine(row, content, start, end, (prefix[1] or "").upper())
        self.typed.append((number, source))
        column = source.column(start)
        if not text[start:end].isdigit():
            self._warn(row, column, f"{text[start:end]} is read as line {number}", "ambiguous")
        earlier = self.lines.pop(number, None)
        self.obsolete += [earlier.row] if earlier else []
        if text[end:].strip(" \t"):
            self.lines[number] = source
            if earlier:
                message = f"line {number} replaces the one at line {earlier.row} of the file"
                self._warn(row, column, message, "replaced-line")
        else:
            self.obsolete.append(row)
            message = (
                f"a number alone would delete line {number}: remove it if it is a page number, "
                "or join it to the line above"
            )
            self._refuse(row, column, message, "lone-number")


def _line_number(text: str, start: int) -> tuple[int, int]:
    """Read a line number, and return its value (-1 if there is none) and where it ends.

    The machine takes any form of number, and rounds it.
    """
    if plain := _PLAIN_NUMBER.match(text, start):
        return int(plain[0]), plain.end()
    value, end = numbers.scan_number(fold(text), start) or (b"", start)
    return int(numbers.from_bcd(value) + 0.5) if value else -1, end


def is_comment(text: str) -> bool:
    return bool(re.match(_COMMENT, text))


def _can_skip(text: str, is_first: bool) -> bool:
    """Whether an unnumbered line is a comment, or a command that leaves the program as it is."""
    if is_comment(text) or re.fullmatch(_COMMAND, text):
        return True
    return is_first and text.rstrip().upper() == "NEW"
