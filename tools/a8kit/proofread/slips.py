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
_NUMERIC_DATA = re.compile(r"(\d+ *DATA )([-.,\d OoIl|]+)")
_DIGITS = str.maketrans("OoIl|", "00111")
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


def look_alikes(word: str) -> set[str]:
    """The other names that one common slip would have made this word of."""
    words = (
        word[:place] + meant + word[place + 1 :]
        for place, seen in enumerate(word)
        for meant, cost in _LOOK_ALIKES.get(seen, ())
        if cost == 1
    )
    return {it for it in words if it[0].isalpha()}


def is_doubtful(word: str, known: Container[str]) -> bool:
    """Whether a word is odd in itself, or is like a numbered name of the program's, as NO is."""
    if word in known or word.isdigit():
        return False
    return may_be_slip(word) or any(it in known and may_be_slip(it) for it in look_alikes(word))


def with_data_as_numbers(start: Candidate) -> Candidate:
    """Mend data such as 104,1O4,l33. Letters that hexadecimal has are left, and so are words."""
    found = _NUMERIC_DATA.fullmatch(start.text)
    if not found:
        return start
    items = [it.strip() for it in found[2].split(",")]
    if not (
        any(it.isdigit() for it in items) and all(re.search(r"\d|^[Ol]?$", it) for it in items)
    ):
        return start
    mended = found[2].translate(_DIGITS)
    changes = (f"{old} to {new}" for old, new in zip(found[2], mended, strict=True) if old != new)
    return start._replace(text=found[1] + mended, changes=(*start.changes, *changes))


def is_familiar_mend(before: str, after: str, known: Container[str]) -> bool:
    """Whether a mend turns a doubtful word into a number, or into a word that is known."""
    old, new = set(WORD.findall(before)), set(WORD.findall(after))
    was_doubtful = any(is_doubtful(word, known) for word in old - new)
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
