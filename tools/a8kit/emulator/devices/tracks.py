"""The history of a program's output: what each channel has held, in order."""

import zlib
from collections.abc import Collection
from typing import NamedTuple

from a8kit.emulator.devices.sampling import PARTS, Sample, Value, part_of

_HOLDING_FRAMES = 30
"""A picture that stays for so long has been held, even if it is only added to afterwards."""


class Track(NamedTuple):
    """The values that one channel has had, in order.

    A value that was only added to is left out. So a picture counts as it was when it was finished,
    whatever statements drew it.
    """

    values: tuple[Value, ...] = (Value(),)
    past_checksum: int = 0
    """A checksum of all but the last value."""

    @property
    def checksum(self) -> int:
        return zlib.crc32(self.values[-1].data + b"\n", self.past_checksum)

    def then(self, value: Value) -> "Track":
        if value.adds_to(self.values[-1]):
            return Track((*self.values[:-1], value), self.past_checksum)
        return Track((*self.values, value), self.checksum)

    def leads_to(self, other: "Track") -> bool:
        """Whether `other` is this track, perhaps with more to follow."""
        last = len(self.values) - 1
        if len(other.values) <= last or other.values[:last] != self.values[:last]:
            return False
        return other.values[last].adds_to(self.values[last])


_BLANK = Track()


class Tracks(dict[str, Track]):
    """A track for each channel that has been anything but blank."""

    def __missing__(self, channel: str) -> Track:
        return _BLANK

    def then(self, sample: Sample) -> "Tracks":
        """The tracks with one more sample, or the very same object if that changes nothing."""
        changed = {
            channel: self[channel].then(value)
            for channel, value in (dict.fromkeys(self, Value()) | sample).items()
            if value != self[channel].values[-1]
        }
        return Tracks(self | changed) if changed else self

    def differing_from(self, other: "Tracks") -> list[str]:
        return [channel for channel in self | other if self[channel] != other[channel]]

    def checksums(self, start: "Tracks", ignore: Collection[str] = ()) -> dict[str, str]:
        """A checksum for each part of the output that has changed since `start`."""
        sums: dict[str, int] = {}
        for channel in sorted(self.differing_from(start)):
            if channel not in ignore and (part := part_of(channel)) not in ignore:
                data = f"{channel}={self[channel].checksum}".encode()
                sums[part] = zlib.crc32(data, sums.get(part, 0))
        return {part: f"{sums[part]:08x}" for part in PARTS if part in sums}


class Bitmaps:
    """A checksum of each stage of the drawing, which a `Track` leaves out."""

    def __init__(self, frame: int) -> None:
        self.drawn: set[int] = set()
        self.held: set[int] = set()
        self._last, self._last_frame, self._drawn_after = Value(), frame, frame

    def add(self, bitmap: Value, frame: int) -> None:
        # A sample comes before the next output, so a picture has stood since the sample before.
        if bitmap != self._last:
            self._last, self._drawn_after = bitmap, self._last_frame
        self._last_frame = frame
        self.drawn.add(checksum := zlib.crc32(bitmap.data))
        if bitmap.data and frame - self._drawn_after >= _HOLDING_FRAMES:
            self.held.add(checksum)
