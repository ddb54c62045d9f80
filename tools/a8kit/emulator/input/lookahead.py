"""Runs a copy of the machine ahead, to see what the program would do. The original stays put."""

from collections.abc import Iterator

from a8kit.emulator.controls import Controls
from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Control, Event, Polled
from a8kit.emulator.machine import Machine
from a8kit.emulator.snapshots import Snapshot
from a8kit.emulator.spares import Spares
from a8kit.memory_map import RANDOM

PRESS_FRAMES = 6
"""A timed press, for reads that can't be seen, is down for this many frames and up for as many."""

FARTHEST = 3_600
"""The most frames that anything looks ahead."""


class Lookahead:
    def __init__(self, machine: Machine, spares: Spares) -> None:
        self._machine = machine
        self._spares = spares
        self._ahead: Machine | None = None

    def close(self) -> None:
        if self._ahead:
            self._ahead.unsubscribe(self._pause_at_polls)
            self._spares.keep_scout(self._ahead)
            self._ahead = None

    def start(self, snapshot: Snapshot) -> Machine:
        """Load `snapshot` into the second machine, and return that machine.

        Its runs end at each poll of a control in its `reported_polls`.
        """
        if self._ahead is None or self._ahead.jam:
            self.close()
            self._ahead = self._spares.scout(self._machine.settings, snapshot.disks)
            self._ahead.subscribe(self._pause_at_polls)
        else:
            self._ahead.probe.park()
        ahead = self._ahead
        ahead.load(snapshot)
        ahead.clock.has_vertical_blank = self._machine.has_os
        ahead.report_polls(Control.NONE)
        return ahead

    def _pause_at_polls(self, event: Event) -> None:
        if isinstance(event, Polled) and self._ahead and self._ahead.reported_polls:
            self._ahead.pause()


def steps(
    ahead: Machine,
    frames: int,
    watch: Control,
    step: int = FARTHEST,
    fix_random: Controls | None = None,
) -> Iterator[None]:
    """Run `ahead` for up to `frames`, yielding after every `step` frames and at each earlier stop.

    It ends early if the program waits for a key in the OS, has an uncaught error, or jams.
    """
    start = ahead.frame
    while (left := start + frames - ahead.frame) > 0:
        if fix_random:
            # No state holds POKEY's generator. Any numbers will do, if every try has the same.
            fix_random.force(RANDOM, (ahead.frame - start) * 101 & 0xFF)
        try:
            ahead.run(min(left, step), watch)
        except JamError:
            return
        yield
        if ahead.is_blocked or ahead.uncaught:
            return
