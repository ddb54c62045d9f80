"""Holds a machine to the speed of a real one."""

import time

_LONGEST_CATCH_UP_SECONDS = 0.25


class Pace:
    """Sleeps between frames. After a delay it hurries to catch up, but only a little."""

    def __init__(self, frame_rate: float) -> None:
        self._frame_rate = frame_rate
        self._due = time.monotonic()

    def wait_for(self, frames: int) -> None:
        """Sleep until this many more frames are due."""
        now = time.monotonic()
        self._due = max(self._due, now - _LONGEST_CATCH_UP_SECONDS) + frames / self._frame_rate
        time.sleep(max(self._due - now, 0))
