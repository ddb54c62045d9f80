"""Files as their user sees them, whether on a disk, on a tape or in an archive."""

import difflib
from collections.abc import Iterable
from typing import NamedTuple

from a8kit.disk.errors import DiskError
from a8kit.disk.names import HANDLER_NAME
from a8kit.formats import TEXTS, Format, identify, is_atascii_text


class DiskFile(NamedTuple):
    """A file or directory on a disk."""

    name: str
    """The file's name, with a / after each directory that it is in."""
    size: int
    sectors: int
    locked: bool
    is_directory: bool
    kind: str
    """What it seems to be, in words for people."""
    damage: str | None
    """Why the file can't be read to its end, or None if it is intact."""

    def is_a(self, *formats: Format) -> bool:
        return self.kind.partition(",")[0] in (format.value for format in formats)


def no_such_file(name: str, names: Iterable[str], noun: str = "file") -> DiskError:
    by_capitals = {each.upper(): each for each in names}
    close = difflib.get_close_matches(name.upper()[:100], by_capitals, n=1)
    suggestion = f"; did you mean {by_capitals[close[0]]}?" if close else ""
    return DiskError(f"there is no {noun} {name}{suggestion}")


_KINDS_BY_NAME = {HANDLER_NAME: "D: handler", "DOS.SYS": "DOS", "FMS.SYS": "DOS"}


def kind_of(name: str, data: bytes, size: int | None = None) -> str:
    """The words for `DiskFile.kind`. `size` is the file's, if `data` is only its start."""
    if data and name in _KINDS_BY_NAME:
        return _KINDS_BY_NAME[name]
    format = identify(data, size)
    has_host_lines = format in TEXTS and b"\n" in data and not is_atascii_text(data)
    return f"{format.value}, host line ends" if has_host_lines else format.value
