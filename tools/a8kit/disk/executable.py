"""Atari executables (XEX, COM, AUTORUN.SYS): segments of bytes, each with its place in memory."""

from collections.abc import Iterable
from typing import NamedTuple

from a8kit.diagnostics import A8Error
from a8kit.formats import EXECUTABLE_MAGIC, word, word_bytes

RUNAD, INITAD = 0x2E0, 0x2E2
"""The addresses of an executable's vectors.

A loader calls INITAD after each segment that sets it, and RUNAD after the last.
"""

_HEADER_SIZE = 4


class Segment(NamedTuple):
    start: int
    data: bytes

    @classmethod
    def vector(cls, address: int, target: int) -> "Segment":
        return cls(address, word_bytes(target))

    def overlaps(self, span: range) -> bool:
        return self.start < span.stop and span.start < self.start + len(self.data)

    def sets(self, vector: int) -> bool:
        return self.overlaps(range(vector, vector + 2))

    def to_bytes(self) -> bytes:
        return word_bytes(self.start) + word_bytes(self.start + len(self.data) - 1) + self.data


def read_segments(data: bytes, name: str) -> list[Segment]:
    """Split an executable into its segments.

    Like DOS 2, this takes a last segment that is cut short. Padding after the segments is left out.
    So is whatever an INIT routine reads for itself.
    """
    segments, offset = list[Segment](), 0
    while offset + _HEADER_SIZE < len(data):
        if data.startswith(EXECUTABLE_MAGIC, offset):
            offset += len(EXECUTABLE_MAGIC)
            continue
        first, last = word(data, offset), word(data, offset + 2)
        if last < first or len(set(data[offset : offset + 0x100])) == 1:
            break
        start = offset + _HEADER_SIZE
        offset = start + last - first + 1
        segments.append(Segment(first, data[start:offset]))
    if not (data.startswith(EXECUTABLE_MAGIC) and segments):
        raise A8Error("it is not an Atari executable: no segment follows $FFFF", name)
    return segments


def executable_of(segments: Iterable[Segment]) -> bytes:
    return EXECUTABLE_MAGIC + b"".join(segment.to_bytes() for segment in segments)


def startable(data: bytes, name: str) -> tuple[list[Segment], bytes]:
    """An executable's segments, and its bytes in a form that any loader starts.

    A file that sets neither RUNAD nor INITAD gets a RUNAD, and padding at the end is removed.
    """
    segments = read_segments(data, name)
    if not any(segment.sets(RUNAD) or segment.sets(INITAD) for segment in segments):
        # Emulators and most loaders start such a file at its first byte.
        segments.append(Segment.vector(RUNAD, segments[0].start))
        return segments, executable_of(segments)
    # The D: handler would take padding for segments.
    is_only_padded = not any(data[len(executable_of(segments)) :].strip(b"\x1a"))
    return segments, executable_of(segments) if is_only_padded else data
