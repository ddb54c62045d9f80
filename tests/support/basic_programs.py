"""Random listings, derived from the grammar's rules, and ways to look at what is made of them."""

import csv
import re
from pathlib import Path
from random import Random

import pytest

from a8kit import atascii
from a8kit.basic import Diagnostic, Program, ProgramError, list_program, read_program, tokens
from a8kit.basic.dialects import DEFAULT, Dialect
from a8kit.basic.dialects.model import Alternatives

_NAMES = ("A", "B2", "X", "E1", "TOTAL", "SINE", "ZZ9")
_NUMBERS = ("0", "1", "10", "255", "007", "32767", ".5", "3.", "1.25E-3", "1E10", "123456789")
_TEXT = bytes(set(range(256)) - {ord('"'), atascii.EOL})
_DEEPEST = 9
_LONGEST_LINE = 110


def random_listing(seed: int, lines: int, dialect: Dialect = DEFAULT) -> bytes:
    """A listing in ATASCII that follows the dialect's grammar. Rev. C accepts all of its own."""
    writer = _Writer(seed, dialect)
    return b"".join(b"%d %b\x9b" % (10 * n, writer.line()) for n in range(1, lines + 1))


class _Writer:
    def __init__(self, seed: int, dialect: Dialect) -> None:
        self.random = Random(seed)
        self.dialect = dialect
        common = [tokens.IMPLIED_LET, dialect.statement_codes["IF"]]
        self.codes = [*dialect.statements.keys() - {tokens.SYNTAX_ERROR}, *common * 5]
        self.numbers = _NUMBERS + ("$0", "$D40A", "$0600") * bool(dialect.typing.hexadecimal)

    def line(self) -> bytes:
        while True:
            line = self.statement(is_first=True).rstrip(b"\x9b")
            # Each constant takes seven bytes, and a line has room for 255.
            if len(line) <= _LONGEST_LINE and sum(map(line.count, b"0123456789")) <= 40:
                return line

    def statement(self, is_first: bool = False) -> bytes:
        code = self.random.choice(self.codes)
        row = self.dialect.statements[code]
        if "<line-start>" in row.syntax and not is_first:
            return self.statement()
        name = "" if code == tokens.IMPLIED_LET else row.name + " "
        return name.encode() + self.expand(self.dialect.rules[code], 0)

    def expand(self, alternatives: Alternatives, depth: int) -> bytes:
        if depth > _DEEPEST:
            # An alternative that names no rule, or else the one with fewest, is a way out.
            def rules_in(symbols):
                return sum(each in self.dialect.rules and each[0] != "<" for each in symbols)

            ways_out = [symbols for symbols in alternatives if not rules_in(symbols)]
            alternatives = ways_out or [a for a in alternatives if a[0] != "("]
        return b"".join(self.symbol(each, depth) for each in self.random.choice(alternatives))

    def symbol(self, symbol: str, depth: int) -> bytes:
        random, dialect = self.random, self.dialect
        if symbol in dialect.rules and symbol[0] != "<":
            return self.expand(dialect.rules[symbol], depth + 1)
        if symbol in (":", "<statement>"):
            return b":" * (symbol == ":") + self.statement()
        if symbol in ("<string>", "<text>"):
            text = bytes(random.choices(_TEXT, k=random.randrange(6)))
            return b'"%b"' % text if symbol == "<string>" else text
        if symbol in ("EOL", "<ruler>", "<line-start>") or symbol[1:] in dialect.rules:
            return b""
        if symbol == "<number>":
            return random.choice(self.numbers).encode()
        if symbol in ("<variable>", "<string-variable>", "<label>"):
            return random.choice(_NAMES).encode() + b"$" * (symbol == "<string-variable>")
        rows = [dialect.operators[code] for code in dialect.operator_set(symbol)]
        row = random.choice([row for row in rows if row.name != "#"] or rows)
        return (f" {row.spelling} " if row.listed_as else row.spelling).encode()


def read_vectors(name: str) -> list[dict[str, str]]:
    """A table of typed lines, with what a real interpreter made of each."""
    with (Path(__file__).parents[1] / "a8kit/basic/dialects" / name).open(encoding="ascii") as file:
        return list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))


def raw(text: str) -> bytes:
    """A line of such a table as ATASCII, with its line end."""
    unescaped = re.sub(r"\\x(..)", lambda match: chr(int(match[1], 16)), text)
    return unescaped.encode("latin-1") + b"\x9b"


def listed(program: Program) -> list[str]:
    """The program's lines in the text form."""
    return list_program(program, notes=False).splitlines()


def errors_of(source: str | bytes, **options) -> tuple[Diagnostic, ...]:
    """The reasons for which a program is refused."""
    with pytest.raises(ProgramError) as caught:
        read_program(source, "in", **options)
    return caught.value.diagnostics
