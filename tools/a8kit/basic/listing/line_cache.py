"""Caches the tokens and tree of each line of a listing, for an editor that rereads it often."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import islice
from typing import NamedTuple

from a8kit.basic.dialects.model import Dialect
from a8kit.basic.listing.spellings import to_codes
from a8kit.basic.program import Line
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.builder import build_line
from a8kit.basic.syntax.operands import operands
from a8kit.basic.syntax.parser import enter_line
from a8kit.basic.syntax.source import SourceLine

_MOST_LINES = 20_000
"""The cache's size, which is enough for a long program's lines in every dialect that is tried."""


class _TokenizedLine(NamedTuple):
    line: Line
    variables: list[tuple[int, str]]
    """The index and name of each variable that the line uses or adds, in table order."""


class LineCache:
    """Remembers the tokens and the tree of each line that has been read.

    Each method gives the same result as the function of its name.
    """

    def __init__(self) -> None:
        self.to_codes = lru_cache(_MOST_LINES)(to_codes)
        self._tokens: dict[tuple[str, Dialect], _TokenizedLine] = {}
        self._trees: dict[tuple[int, str, Dialect], tuple[SourceLine, tree.LineNode]] = {}

    def enter_line(
        self, number: int, text: str, start: int, variables: dict[str, int], dialect: Dialect
    ) -> Line:
        found = self._tokens.get((text, dialect))
        if found and _add_names(found.variables, variables):
            return found.line
        known = len(variables)
        line = enter_line(number, text, start, variables, dialect)
        used = {token.variable for each in line.statements for token in operands(each, dialect)}
        places = [(at, name) for name, at in variables.items() if at in used or at >= known]
        if len(self._tokens) > _MOST_LINES:
            self._tokens.clear()
        self._tokens[text, dialect] = _TokenizedLine(line, places)
        return line

    def build_line(
        self, line: Line, names: Sequence[str], source: SourceLine, file: str, dialect: Dialect
    ) -> tree.LineNode:
        key = source.row, file, dialect
        if key not in self._trees or self._trees[key][0] != source:
            self._trees[key] = source, build_line(line, names, source, file, dialect)
        return self._trees[key][1]


def _add_names(wanted: list[tuple[int, str]], variables: dict[str, int]) -> bool:
    """Add a cached line's new names to the table, and tell whether its tokens are still valid.

    They are valid if every name has the index that it had before. If not, nothing is added.
    """
    known = len(variables)
    for place, name in wanted:
        if variables.setdefault(name, len(variables)) != place:
            for added in list(islice(variables, known, None)):
                del variables[added]
            return False
    return True
