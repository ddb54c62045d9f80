"""Spells statements in the fewest characters that the machine's editor reads as the same tokens."""

import re
from collections.abc import Sequence
from functools import cache

from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.program import Statement
from a8kit.basic.syntax.lexer import EOL, LineError, lexer_of
from a8kit.basic.syntax.operands import Token, operands, stored_text
from a8kit.basic.syntax.parser import LineSyntaxError, parse_line

# What is typed after a statement to try it out, since THEN or a colon can't end a line.
_FOLLOWER = "STOP"
_READ_AS_PART_OF_A_NUMBER = re.compile(r"E[-+]?[0-9]")


class Abbreviator:
    """Spells statements and lines in the fewest characters.

    Text here is a `str` of ATASCII codes.
    """

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect

    def statement(self, statement: Statement, names: Sequence[str]) -> str | None:
        """Spell a statement in the fewest characters, as it would be if its line went on.

        The text ends with a colon or THEN, or for a REM or DATA with a line end. It is None if no
        text gives the statement, as when it has a line end inside a string.
        """
        row = self.dialect.statements[statement.code]
        keyword = _abbreviation(self.dialect, statement.code)
        if row.holds_text:
            text = stored_text(statement).decode("latin-1")
            return None if row.action == "error" or text.startswith(" ") else keyword + text + EOL
        ends_in_then = list(operands(statement, self.dialect))[-2:-1] == [Token(tokens.THEN)]
        colon = b"" if ends_in_then else bytes([tokens.COLON])
        statement = statement._replace(body=statement.body[:-1] + colon)
        found = list(operands(statement, self.dialect))
        pieces = [self._token(token, names) for token in found]
        for index, (token, following) in enumerate(zip(found, pieces[1:], strict=False)):
            if token.variable is not None and _run_together(pieces[index], following):
                pieces[index] += " "
        tight = "".join(pieces)
        # Altirra BASIC reads -5 as one constant, unless a blank parts the two.
        parted = "".join(piece + (" " if piece in ("-", "+") else "") for piece in pieces)
        for text in (keyword + tight, keyword + parted, f"{keyword or 'LET'} {parted}"):
            if self._is_read_as(text, statement, names):
                return text
        return None

    def line(self, number: int, statements: Sequence[str]) -> str:
        """Build a line from its number and the texts that `statement` gave.

        A string that ends the line needs no closing quote.
        """
        text = "".join(statements)
        is_code = text.endswith(":")
        text = text[:-1]
        if is_code and re.search(r'[^" ]"$', text):
            text = text[:-1]
        return f"{number}{' ' if _READ_AS_PART_OF_A_NUMBER.match(text) else ''}{text}"

    def _token(self, token: Token, names: Sequence[str]) -> str:
        if row := self.dialect.operators.get(token.code):
            return "" if row.listed_as == "" else row.spelling
        if token.variable is not None:
            return names[token.variable].removeprefix(tokens.LABEL_MARK)
        if token.code == tokens.STRING:
            return '"' + token.value.decode("latin-1").replace('"', '""') + '"'
        if token.code == tokens.HEX_NUMBER:
            return f"${round(numbers.from_bcd(token.value)):X}"
        return _shortest_number(token.value)

    def _is_read_as(self, text: str, statement: Statement, names: Sequence[str]) -> bool:
        if EOL in text:
            return False
        table = {name: index for index, name in enumerate(names)}
        try:
            read = parse_line(text + _FOLLOWER, 0, table, self.dialect)[0]
        except (LineSyntaxError, LineError):
            return False
        return (read.keyword, read.body) == (statement.keyword, statement.body)


def _run_together(name: str, following: str) -> bool:
    return name[-1] not in "$(" and following[:1].isalpha()


@cache
def _abbreviation(dialect: Dialect, code: int) -> str:
    if code == tokens.IMPLIED_LET:
        return ""
    name = dialect.statements[code].name
    shortened = (name[:length] + "." for length in range(1, len(name) - 1))
    lexer = lexer_of(dialect)
    return next((each for each in shortened if lexer.statement(each, 0) == (code, len(each))), name)


def _shortest_number(bcd: bytes) -> str:
    listed = numbers.format_number(bcd)
    plain = re.sub(r"^0\.", ".", re.sub(r"E\+?(-?)0?", r"E\1", listed))
    digits = plain.rstrip("0")
    candidates = [plain, f"{digits}E{len(plain) - len(digits)}"] if plain.isdigit() else [plain]
    exact = (text for text in candidates if numbers.scan_number(text) == (bcd, len(text)))
    return min(exact, key=len, default=listed)
