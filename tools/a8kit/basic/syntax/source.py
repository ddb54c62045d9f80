"""A listing's text, tied to the rows and columns of the file that it was read from."""

from collections.abc import Sequence
from typing import NamedTuple


class LineText(NamedTuple):
    """A line as ATASCII codes, with the offset of each code in the line as it was written.

    `offsets` has one more entry, for the end of the line.
    """

    text: str
    offsets: Sequence[int]


class SourceLine(NamedTuple):
    """A numbered line as it was written."""

    row: int
    content: LineText
    number_start: int
    number_end: int
    code: str = ""
    """The magazine's two letters, if they stand before the number."""

    def column(self, position: int) -> int:
        """The column in the file, from 1, of a position in the line's ATASCII text."""
        offsets = self.content.offsets
        return offsets[min(position, len(offsets) - 1)] + 1
