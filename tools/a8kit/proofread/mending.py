"""Searches for what a printed line was, guided by its code, the grammar and the program's words."""

import re
from collections.abc import Collection, Container, Iterable
from functools import lru_cache
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.listing.checksums import Checksum, listed_bytes
from a8kit.basic.listing.lister import list_line
from a8kit.basic.listing.spellings import to_codes
from a8kit.basic.program import Program
from a8kit.basic.syntax.explain import explain_syntax_error
from a8kit.basic.syntax.lexer import LineError
from a8kit.basic.syntax.parser import LineSyntaxError, enter_line
from a8kit.proofread.joining import Candidate, text_places
from a8kit.proofread.slips import is_familiar_mend, with_one_mend

_MARGIN = 2
"""How much less than any other a mend must cost, to be the one plausible answer."""
_CHANCE = 0.025
"""The most that may be risked on a code's fitting by luck, when the fault is of another kind."""
_MOST_COST = 3
"""A mend that costs more makes its line odder than it was."""
_MOST_SLIPS = 4
_PURSUED = 6
"""How many half-mended lines are searched for one more slip."""
_LONGEST = 1000
_LOOK_AHEAD = 8
"""How far past a syntax error its cause may lie, as the parser stops at a mistyped word's start."""


class Parsed(NamedTuple):
    """A line that BASIC takes, as a program of its own."""

    program: Program
    listed: bytes

    @property
    def text(self) -> str:
        return list_line(self.program, self.program.lines[0])


class Refused(NamedTuple):
    """Where and why BASIC refuses a line."""

    place: int
    reason: str


class Found(NamedTuple):
    """The likeliest candidates for a line."""

    candidates: list[Candidate]
    is_sure: bool
    """Whether the first is the one plausible answer."""


@lru_cache(maxsize=4096)
def parse(text: str, dialect: Dialect) -> Parsed | Refused:
    number = re.match("[0-9]{0,5}", text)
    assert number
    if not number[0] or int(number[0]) > tokens.MAX_LINE_NUMBER:
        return Refused(0, f"line numbers go from 0 to {tokens.MAX_LINE_NUMBER}")
    try:
        codes = to_codes(text, "braces")
    except LineError as error:
        return Refused(error.position, str(error))
    names: dict[str, int] = {}
    try:
        line = enter_line(int(number[0]), codes.text, number.end(), names, dialect)
    except LineSyntaxError as error:
        reason = explain_syntax_error(codes.text, error, dialect)[0]
        return Refused(codes.offsets[min(error.position, len(codes.text))], reason)
    except LineError as error:
        return Refused(0, str(error))
    program = Program.of([line], names, dialect)
    return Parsed(program, listed_bytes(program, line))


class Mender:
    """Mends the lines of one listing. `known` holds the words that the listing is sure to have."""

    def __init__(self, dialect: Dialect, known: Container[str]) -> None:
        self.dialect = dialect
        self.known = known

    def by_code(self, starts: list[Candidate], checksum: Checksum, codes: Collection[str]) -> Found:
        """Find the candidates that fit a code.

        Codes are few, so among enough candidates one fits by luck. The best is sure only if few
        others were as plausible before the code was looked at.
        """
        tried = self._search(starts, mends_text=True)
        if not checksum.counts_blanks:
            cheapest = {listed.replace(b" ", b""): it for listed, it in reversed(tried.items())}
            tried = dict(sorted(cheapest.items(), key=lambda item: item[1].cost))
        fitting = [it for listed, it in tried.items() if checksum.code(listed) in codes]
        if not fitting:
            return Found([], False)
        rivals = sum(it.cost <= fitting[0].cost for it in tried.values())
        likeliest = _likeliest(fitting)
        is_plausible = fitting[0].cost <= _MOST_COST and rivals <= _CHANCE * checksum.letters**2
        return Found(likeliest, is_plausible and len(likeliest) == 1)

    def by_grammar(self, starts: list[Candidate]) -> Found:
        """Find the candidates that BASIC takes, leaving strings, remarks and data as they are."""
        likeliest = _likeliest(list(self._search(starts, mends_text=False).values()))
        return Found(likeliest, len(likeliest) == 1)

    def _search(self, starts: list[Candidate], mends_text: bool) -> dict[bytes, Candidate]:
        """The candidates that BASIC takes, by their listed text, the cheapest first."""
        found = list(starts)
        pursued = self._distinct([it for it in starts if it.cost <= 1])[:_PURSUED]
        for _ in range(_MOST_SLIPS):
            better = []
            for start in pursued:
                for mended, is_better in self._mends(start, mends_text):
                    found.append(mended)
                    better += [mended] if is_better else []
            pursued = self._distinct(sorted(better, key=_cost))[:_PURSUED]
        cheapest: dict[bytes, Candidate] = {}
        for candidate in sorted(found, key=_cost):
            if isinstance(parsed := parse(candidate.text, self.dialect), Parsed):
                cheapest.setdefault(parsed.listed, candidate)
        return cheapest

    def _mends(self, start: Candidate, mends_text: bool) -> Iterable[tuple[Candidate, bool]]:
        """Yield each mend of one character, and whether it is a step in the right direction."""
        if len(start.text) > _LONGEST:
            return
        before = parse(start.text, self.dialect)
        is_refused = isinstance(before, Refused)
        fixed = set() if mends_text and not is_refused else text_places(start.text)
        for place, mended in with_one_mend(start, self.known):
            if place in fixed and start.text[place] not in "'{}()":
                continue
            if not isinstance(before, Refused):
                if mends_text or is_familiar_mend(start.text, mended.text, self.known):
                    yield mended, mended.cost < start.cost
            elif place <= before.place + _LOOK_AHEAD:
                after = parse(mended.text, self.dialect)
                yield mended, isinstance(after, Parsed) or after.place > max(before.place, place)

    def _distinct(self, candidates: list[Candidate]) -> list[Candidate]:
        """Keep the first of each set of candidates that differ only in blanks that don't count."""
        first: dict[bytes | str, Candidate] = {}
        for it in candidates:
            parsed = parse(it.text, self.dialect)
            first.setdefault(parsed.listed if isinstance(parsed, Parsed) else _spacing(it.text), it)
        return list(first.values())


def _spacing(text: str) -> str:
    fixed = text_places(text)
    return "".join(char for place, char in enumerate(text) if char != " " or place in fixed)


def _cost(candidate: Candidate) -> int:
    return candidate.cost


def _likeliest(candidates: list[Candidate]) -> list[Candidate]:
    return [it for it in candidates if it.cost < candidates[0].cost + _MARGIN]
