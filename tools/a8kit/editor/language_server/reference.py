"""The help texts for BASIC's keywords and for well-known memory addresses."""

from functools import cache
from importlib.resources import files
from typing import NamedTuple

from a8kit.basic.dialects import Dialect
from a8kit.basic.source.addresses import ADDRESSES


class Description(NamedTuple):
    usage: str
    meaning: str


@cache
def _descriptions() -> dict[str, Description]:
    rows = (files(__package__) / "keywords.txt").read_text(encoding="utf-8").splitlines()
    cells = (row.split(" | ") for row in rows if row and not row.startswith(";"))
    return {word: Description(usage, meaning) for word, usage, meaning in cells}


def describe(word: str, dialect: Dialect) -> Description | None:
    """Describe a word of the dialect's tables, such as "POKE" or "RND@bare"."""
    word = word.partition("@")[0].rstrip("(")
    return _descriptions().get(f"{word}@{dialect.name}") or _descriptions().get(word)


def describe_address(address: int) -> str | None:
    """Describe an address in Markdown, by the innermost table entry that contains it."""
    starts = [start for start, entry in ADDRESSES.items() if 0 <= address - start < entry.size]
    if not starts:
        return None
    offset, (name, _size, meaning) = address - max(starts), ADDRESSES[max(starts)]
    label = f"{name}+{offset}" if offset else name
    what = f"**{label}**: {meaning}" if name else f"in {meaning}"
    return f"{address} (${address:04X}) is {what}."
