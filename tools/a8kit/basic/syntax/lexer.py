"""Finds the words of a line as a dialect's editor does. A line is a `str` of ATASCII codes."""

import re
from collections.abc import Iterable
from functools import cache

from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import Dialect

EOL = "\x9b"
QUOTED = 0x100
"""A flag that is added to a code to make it plain data: a quote that ends no string, say."""

QUOTE_IN_STRING = chr(QUOTED + ord('"'))

_UPPER_CASE = {code: code - 32 for code in range(ord("a"), ord("z") + 1)} | {ord("\t"): ord(" ")}
_NORMAL_VIDEO = {code: code - 0x80 for code in range(0x80, 0x100)}
_UNQUOTE = {QUOTED + code: code for code in range(0x100)}


class LineError(Exception):
    """An error that stops a line from being stored at all, even as an ERROR line."""

    def __init__(self, position: int, message: str) -> None:
        super().__init__(message)
        self.position = position


def fold(text: str) -> str:
    """The text as it is read outside strings: upper case, with blanks for tabs."""
    return text.upper().replace("\t", " ") if text.isascii() else text.translate(_UPPER_CASE)


def normal_video(text: str) -> str:
    return text.translate(_NORMAL_VIDEO)


def to_bytes(text: str) -> bytes:
    """The ATASCII of a line's text."""
    return (text if text.isascii() else text.translate(_UNQUOTE)).encode("latin-1")


def _by_first_character(names: Iterable[tuple[int, str]]) -> dict[str, list[tuple[int, str]]]:
    index: dict[str, list[tuple[int, str]]] = {}
    for token, name in names:
        index.setdefault(name[0], []).append((token, name))
    return index


class Lexer:
    """One dialect's words. Get it from `lexer_of`."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.typing = typing = dialect.typing
        spellings = [(code, row.spelling) for code, row in dialect.operators.items()]
        self.first_code_spelt = {spelling: code for code, spelling in reversed(spellings)}
        if typing.inverse_video != "nowhere":
            # The line end is the escape character in inverse video, so the two are read alike.
            spellings = [(code, name.translate(_NORMAL_VIDEO)) for code, name in spellings]
        self._operators = _by_first_character(spellings)
        self._symbols: dict[str, dict[int, int]] = {}
        typed = [
            (code, row.name)
            for code, row in dialect.statements.items()
            if code not in (tokens.IMPLIED_LET, tokens.SYNTAX_ERROR)
        ]
        typed.sort(key=lambda each: each[1] == typing.tried_last)
        self._statements = _by_first_character(typed) | {".": [(tokens.REM, "REM")]}
        number = r"[-+]?\.?[0-9]" + (r"|\$" if typing.hexadecimal else "")
        self.next_word = re.compile(f' *(?:({dialect.name_pattern}\\$?)|({number})|("))?').match
        """The pattern of the next word. Its three groups are a name, the start of a number, and a
        quote.
        """

    def views(self, text: str) -> tuple[str, str]:
        """Return two normalized copies of a line: one for names and numbers, one for keywords."""
        code = fold(text)
        if self.typing.inverse_video == "nowhere":
            return code, code
        keywords = code.translate(_NORMAL_VIDEO)
        if self.typing.inverse_video == "keywords":
            return code, keywords
        keywords = fold(keywords)
        # The line end keeps its code here, since what follows a keyword is judged by its code.
        return (keywords[:-1] + EOL if text.endswith(EOL) else keywords), keywords

    def statement(self, keywords: str, start: int) -> tuple[int, int]:
        """The token of the first keyword that is spelt or abbreviated at `start`, and its end.

        Keywords are tried in the dialect's order. No match gives `IMPLIED_LET` and `start`.
        """
        dot = keywords.find(".", start)
        for token, name in self._statements.get(keywords[start : start + 1], ()):
            if keywords.startswith(name, start):
                return token, start + len(name)
            if dot >= 0 and name.startswith(keywords[start:dot]):
                return token, dot + 1
        return tokens.IMPLIED_LET, start

    def operator(self, keywords: str, start: int) -> tuple[int, int]:
        """The first operator that the text begins with, or 0, and where it ends."""
        for token, name in self._operators.get(keywords[start], ()):
            if keywords.startswith(name, start):
                return token, start + len(name)
        return 0, start

    def operators_of(self, symbol: str) -> dict[int, int]:
        """Map each token that `operator` can find to the one that a grammar symbol means by it.

        Several tokens may share a spelling. `operator` finds only the first, and the grammar says
        which one is meant.
        """
        if symbol not in self._symbols:
            rows, codes = self.dialect.operators, self.dialect.operator_set(symbol)
            self._symbols[symbol] = {self.first_code_spelt[rows[it].spelling]: it for it in codes}
        return self._symbols[symbol]

    def number(self, code: str, start: int) -> tuple[bytes, int] | None:
        """A number's token and value, and where it ends."""
        if self.typing.hexadecimal and code.startswith("$", start):
            match = re.compile(self.typing.hexadecimal).match(code, start)
            if not match:
                return None
            return bytes([tokens.HEX_NUMBER]) + numbers.to_bcd(int("0" + match[1], 16)), match.end()
        found = self.typing.scan_number(code, start)
        return (bytes([tokens.NUMBER]) + found[0], found[1]) if found else None

    def string(self, text: str, start: int) -> tuple[str, int]:
        """The contents and end position of the string at `start`, which needs no closing quote."""
        last = len(text) - 1
        end = text.find('"', start + 1, last)
        while self.typing.doubles_quotes and end >= 0 and text[end + 1] == '"':
            end = text.find('"', end + 2, last)
        content = text[start + 1 : end if end >= 0 else last]
        return content.replace('""', '"'), end + 1 if end >= 0 else last

    def word_end(self, code: str, start: int) -> int:
        """The end of the text that BASIC rewrites in upper case as it reads a word at `start`.

        That is any letters and digits, and one character more.
        """
        match = re.compile(f"(?s)[{self.typing.name_start}0-9]*+.?").match(code, start)
        return match.end() if match else start


@cache
def lexer_of(dialect: Dialect) -> Lexer:
    return Lexer(dialect)
