"""The two-letter codes that magazines printed beside each line, to catch typing mistakes."""

from collections.abc import Callable, Collection, Iterable
from typing import NamedTuple

from a8kit.basic.dialects import dialect_named
from a8kit.basic.listing.lister import EDITOR_LINE_LENGTH, line_text
from a8kit.basic.program import Line, Program
from a8kit.basic.syntax.lexer import to_bytes


class Checksum(NamedTuple):
    """One magazine's way to make a code of a line."""

    name: str
    letters: int
    """How many letters, from A, each half of a code may be."""
    total: Callable[[bytes], int]
    counts_blanks: bool

    def code(self, listed: bytes) -> str:
        halves = divmod(self.total(listed) % self.letters**2, self.letters)
        return "".join(chr(ord("A") + half) for half in halves)


def _weighted_sum(listed: bytes) -> int:
    # TYPO II reads the listed line back off the screen, which drops any excess and trailing blanks.
    read = listed[:EDITOR_LINE_LENGTH].rstrip(b" ")
    return sum(position * code for position, code in enumerate(read, 1))


def _sum_without_blanks(listed: bytes) -> int:
    return sum(listed.replace(b" ", b""))


TYPO_II = Checksum("TYPO II", 26, _weighted_sum, counts_blanks=True)
PROOFREADER = Checksum("Proofreader", 16, _sum_without_blanks, counts_blanks=False)


def listed_bytes(program: Program, line: Line) -> bytes:
    """The line as LIST shows it, which is what the magazines printed and summed."""
    return to_bytes(line_text(line, program.variables, dialect_named(program.dialect)))


def typo2_code(program: Program, line: Line) -> str:
    """The two letters that TYPO II shows for a line."""
    return TYPO_II.code(listed_bytes(program, line))


def likeliest_checksum(lines: Iterable[tuple[bytes, Collection[str]]]) -> Checksum:
    """The checksum that agrees most often, given each listed line with its printed codes."""
    lines = list(lines)
    return max(
        (TYPO_II, PROOFREADER),
        key=lambda checksum: sum(checksum.code(listed) in codes for listed, codes in lines),
    )
