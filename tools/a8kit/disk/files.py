"""Files as their user sees them, whether on a disk, on a tape or in an archive."""

from collections.abc import Iterable
from typing import NamedTuple

from a8kit.disk.errors import DiskError


class DiskFile(NamedTuple):
    """A file or directory on a disk."""

    name: str
    """With a / after each directory that it is in."""
    size: int
    sectors: int
    locked: bool
    is_directory: bool
    kind: str
    """What it seems to be, in words for people."""
    damage: str | None
    """Why it can't be read to its end, if it can't."""


def no_such_file(name: str, names: Iterable[str], noun: str = "file") -> DiskError:
    from difflib import get_close_matches

    by_capitals = {each.upper(): each for each in names}
    close = get_close_matches(name.upper()[:100], by_capitals, n=1)
    suggestion = f"; did you mean {by_capitals[close[0]]}?" if close else ""
    return DiskError(f"there is no {noun} {name}{suggestion}")
