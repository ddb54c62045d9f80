"""The characters that are taken for each other, and how odd a line's words are."""

import re
from collections import defaultdict
from collections.abc import Container, Iterator

from a8kit.atascii import BYTE_ESCAPE
from a8kit.proofread.joining import Candidate

# Each pair is what was seen and what was printed.
_COMMON = "0O O0 1l l1 1I I1 lI 5S S5 8B B8 2Z Z2 6G G6 :; ;: ,. ., o0 |1 {( })"
_RARE = (
    "Il |I |l !1 0o oO 0D D0 OD DO OQ QO 08 80 38 83 68 86 56 65 17 71 S$ $S 5$ s5 5s "
    "'\" ({ )} [( ]) -= =- _- ~- UV VU"
)
_LOOK_ALIKES: dict[str, list[tuple[str, int]]] = defaultdict(list)
for _cost, _pairs in ((1, _COMMON), (3, _RARE)):
    for _pair in _pairs.split():
        _LOOK_ALIKES[_pair[0]].append((_pair[1], _cost))

WORD = re.compile(r"[0-9]*+\.[0-9]++(?![A-Za-z])|[A-Za-z0-9]++")
_KNOWN, _PLAIN, _NUMBERED, GARBLED = 1, 2, 3, 5


def oddity_of_word(word: str) -> int:
    """How unlike a number or a word this is, if nothing else is known of it."""
    if word.isdigit():
        return 0
    if re.fullmatch("[A-NP-Z]", word):
        return _KNOWN
    if re.fullmatch(r"(?![A-Z]?l$)(?:[A-Z]+|[A-Z]?[a-z]+|[0-9.]+)", word):
        return _PLAIN
    return _NUMBERED if re.fullmatch("[A-Za-km-z]+[0-9]+", word) else GARBLED


def may_be_slip(word: str) -> bool:
    return word == "O" or oddity_of_word(word) > _PLAIN


def is_familiar_mend(before: str, after: str, known: Container[str]) -> bool:
    """Whether a mend turns a doubtful word into a number, or into a word that is known."""
    old, new = set(WORD.findall(before)), set(WORD.findall(after))
    was_doubtful = any(may_be_slip(word) and word not in known for word in old - new)
    return was_doubtful and all(word.isdigit() or word in known for word in new - old)


def oddity(line: str, known: Container[str]) -> int:
    """How odd a line's words are. Those that the program has elsewhere are hardly odd."""
    words = (word for word in set(WORD.findall(line)) if not word.isdigit())
    return sum(_KNOWN if word in known else oddity_of_word(word) for word in words)


def with_one_mend(start: Candidate, known: Container[str]) -> Iterator[tuple[int, Candidate]]:
    """Yield the line with each character changed for each look-alike, and where that is.

    A mend costs less if it makes the line less odd, and more if it makes it odder.
    """
    text = start.text
    before = oddity(text, known)
    # Escapes are not the magazine's: they were made of its keys.
    masked = re.sub(BYTE_ESCAPE, lambda escape: " " * len(escape[0]), text)
    for place, seen in enumerate(masked):
        for meant, cost in _LOOK_ALIKES.get(seen, ()):
            mended = text[:place] + meant + text[place + 1 :]
            cost += start.cost + oddity(mended, known) - before
            changes = (*start.changes, f"{seen} to {meant}")
            yield place, Candidate(mended, start.rows, cost, changes)
