"""A listing's text, tied to the rows and columns of the file that it was read from."""

from collections.abc import Sequence
from typing import NamedTuple

from a8kit.basic.diagnostics import Diagnostic


class Document(NamedTuple):
    """A listing as lines of text, with what it takes to write it back as it was."""

    rows: list[str]
    line_ends: list[str]
    codec: str
    is_raw: bool
    """Each character is an ATASCII code already, so nothing in it is an escape."""
    warnings: tuple[Diagnostic, ...] = ()

    @property
    def is_atascii(self) -> bool:
        """Whether the machine itself could have written it."""
        return self.is_raw and self.line_ends[0].startswith("\x9b")


class LineText(NamedTuple):
    """A line's ATASCII codes, and the index in the line as written of each, and of its end."""

    text: str
    offsets: Sequence[int]


class SourceLine(NamedTuple):
    """A numbered line as it was written."""

    row: int
    content: LineText
    number_start: int
    number_end: int
    typo2_code: str = ""

    def column(self, position: int) -> int:
        """The column in the file, from 1, of a position in the line's ATASCII text."""
        offsets = self.content.offsets
        return offsets[min(position, len(offsets) - 1)] + 1
