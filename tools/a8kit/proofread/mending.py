"""Searches for what a printed line was, guided by its code, the grammar and the program's words."""

import re
from collections.abc import Callable, Collection, Container, Iterator
from functools import lru_cache
from heapq import heappop, heappush
from itertools import count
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
_MOST_TRIED = 150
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
        tried = self._search(starts, lambda listed: checksum.code(listed) in codes, mends_text=True)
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
        likeliest = _likeliest(
            list(self._search(starts, lambda _: True, mends_text=False).values())
        )
        return Found(likeliest, len(likeliest) == 1)

    def _search(
        self, starts: list[Candidate], fits: Callable[[bytes], bool], mends_text: bool
    ) -> dict[bytes, Candidate]:
        """Try the cheapest candidates first, until none is left that could rival one that fits.

        The result has those that BASIC takes, by their listed text, the cheapest first.
        """
        order = count()
        queue: list[tuple[int, int, Candidate, Candidate | None]]
        queue = sorted((it.cost, next(order), it, None) for it in starts)
        seen: set[bytes | str] = set()
        taken: dict[bytes, Candidate] = {}
        limit = _MOST_COST + _MARGIN
        while queue and queue[0][0] < limit and len(seen) < _MOST_TRIED:
            cost, _, candidate, parent = heappop(queue)
            parsed = parse(candidate.text, self.dialect)
            # Most blanks at a wrap make no difference.
            identity = parsed.listed if isinstance(parsed, Parsed) else _spacing(candidate.text)
            if identity in seen:
                continue
            seen.add(identity)
            if isinstance(parsed, Parsed):
                taken[parsed.listed] = candidate
                limit = min(limit, cost + _MARGIN) if fits(parsed.listed) else limit
            if self._is_promising(candidate, parent) and len(candidate.changes) < _MOST_SLIPS:
                for mended in self._mends(candidate, mends_text):
                    heappush(queue, (mended.cost, next(order), mended, candidate))
        return dict(sorted(taken.items(), key=lambda item: item[1].cost))

    def _is_promising(self, candidate: Candidate, parent: Candidate | None) -> bool:
        """Whether to look for one more slip: only after a step in the right direction."""
        if parent is None:
            return candidate.cost <= 1 and len(candidate.text) <= _LONGEST
        before, after = parse(parent.text, self.dialect), parse(candidate.text, self.dialect)
        if isinstance(before, Parsed):
            return isinstance(after, Parsed) and candidate.cost < parent.cost
        return isinstance(after, Parsed) or after.place > before.place

    def _mends(self, start: Candidate, mends_text: bool) -> Iterator[Candidate]:
        """Yield each mend of one character that is worth trying."""
        before = parse(start.text, self.dialect)
        text = text_places(start.text)
        for place, mended in with_one_mend(start, self.known):
            if isinstance(before, Refused):
                # In a string, only a quote or a brace can be at fault.
                may_help = place not in text or start.text[place] in "'{}()"
                if may_help and place <= before.place + _LOOK_AHEAD:
                    yield mended
            elif mends_text or (
                place not in text and is_familiar_mend(start.text, mended.text, self.known)
            ):
                yield mended


def _spacing(text: str) -> str:
    fixed = text_places(text)
    return "".join(char for place, char in enumerate(text) if char != " " or place in fixed)


def _likeliest(candidates: list[Candidate]) -> list[Candidate]:
    return [it for it in candidates if it.cost < candidates[0].cost + _MARGIN]
