"""Counts frames: the probe does it in the OS's vertical blank, or else scanline breakpoints do."""

from collections.abc import Callable

from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.events import Event, FrameEnded
from a8kit.memory_map import CHIPS

_LONGEST_GAP = 240
_MOST_STOPS_IN_A_FRAME = 1_000
# Scanlines outside the picture, where the CPU always gets to start an instruction.
_LINE_BEFORE_PICTURE, _LINE_AFTER_PICTURE = 4, 252

Resume = Callable[[bool], Event | None]
"""Runs to the next stop and advances `Clock.frame`. Its argument is `may_miss_breakpoints`."""


class Clock:
    def __init__(self) -> None:
        self.frame = 0
        self.has_vertical_blank = True
        self.frames_frozen = 0
        """For how many frames the vertical blank has been off with no change in memory."""
        self._stops_in_frame = 0

    def restart(self, has_vertical_blank: bool = True) -> None:
        """Begin again, on a machine that has been given another state."""
        self.has_vertical_blank, self._stops_in_frame = has_vertical_blank, 0

    def run_to_stop(self, monitor: Monitor, resume: Resume) -> Event | None:
        """Run to the next stop and return its event, or None if the vertical blank went off."""
        if not self.has_vertical_blank:
            return self._count_frame_by_scanlines(monitor, resume)
        stop = None
        while stop is None and self.has_vertical_blank:
            start = self.frame
            stop = resume(True)
            if stop is None and self.frame == start:
                stop = self._await_vertical_blank(monitor, resume)
            # A program that keeps stopping is never interrupted, so this is the only sign.
            self._stops_in_frame = self._stops_in_frame + 1 if self.frame == start else 0
            if self._stops_in_frame > _MOST_STOPS_IN_A_FRAME:
                self.restart(has_vertical_blank=False)
        return stop

    def _await_vertical_blank(self, monitor: Monitor, resume: Resume) -> Event | None:
        """Step frame by frame until the vertical blank is back, or has plainly been switched off.

        The monitor's timeout may have interrupted a short gap in the vertical blank, such as every
        boot has. On a quicker host those frames would have passed uncounted, so they aren't counted
        here.
        """
        start = self.frame
        for _ in range(_LONGEST_GAP):
            stop = _step_one_frame(monitor, resume)
            if stop is not None or self.frame > start:
                return stop
        self.has_vertical_blank = False
        return None

    def _count_frame_by_scanlines(self, monitor: Monitor, resume: Resume) -> Event | None:
        start, before = self.frame, monitor.memory[: CHIPS.start]
        stop = _step_one_frame(monitor, resume)
        if self.frame > start:
            self.has_vertical_blank, self.frames_frozen = True, 0
        elif stop is None:
            self.frame += 1
            self.frames_frozen = (
                self.frames_frozen + 1 if before == monitor.memory[: CHIPS.start] else 0
            )
            stop = FrameEnded()
        return stop


def _step_one_frame(monitor: Monitor, resume: Resume) -> Event | None:
    """Run to the end of the picture, or to an earlier stop."""
    is_in_picture = _LINE_BEFORE_PICTURE <= monitor.beam().line < _LINE_AFTER_PICTURE
    for scanline in (_LINE_BEFORE_PICTURE, _LINE_AFTER_PICTURE)[is_in_picture:]:
        monitor.break_at_scanline(scanline)
        stop = resume(False)
        if stop is not None:
            break
    monitor.break_at_scanline(None)
    return stop
