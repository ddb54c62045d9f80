"""Plays a program in stretches that end at the same point of its output, whatever its speed."""

import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from math import inf
from typing import NamedTuple

from a8kit.emulator.atari import DEFAULT_TIMEOUT, Atari, driver_of
from a8kit.emulator.devices.tracks import Tracks
from a8kit.emulator.devices.watching import Watcher
from a8kit.emulator.driver import Checkpoint
from a8kit.emulator.events import Control
from a8kit.emulator.screen import Screen
from a8kit.generate.sessions.session import PATIENCE, Halt, Session, State
from a8kit.script.steps import Step

MOST_OUTPUTS = 400
"""A stretch that no wait for input ends is ended after so many outputs, or `PATIENCE` frames."""

_FRAMES_TO_REST, _OUTPUTS_TO_REST, _LONGEST_STATEMENT = 30, 100, 3_600

Action = Step | Callable[[Atari], object]
"""What begins a stretch: a move, or some lines of a script."""

Outcome = tuple[State, int | None]
"""How a program stands, and the number of its error, but not in which line."""


class Observation(NamedTuple):
    """All that a program showed, played and wrote in one stretch, and how that ended."""

    halt: Halt
    screen: Screen
    start: Tracks
    """What there was when the stretch began."""
    tracks: Tracks
    outputs: int
    is_before_output: bool
    """Whether it ended just before an output. If not, the program had come to rest."""
    rnd_state: bytes
    bitmaps: frozenset[int]
    """A checksum of each stage of the drawing."""
    held_bitmaps: frozenset[int]

    @property
    def outcome(self) -> Outcome:
        return self.halt.state, self.halt.number


def frames_of(action: Action) -> int:
    """For how long an action waits or holds a control, or 0 if it doesn't go by time."""
    return action.frames if isinstance(action, Step) else 0


class WatchedSession(Session):
    """A session whose output is watched.

    A control that a move holds stays down until the next stretch, so that the program can first be
    brought as far as another has got.
    """

    watcher: Watcher
    halt: Halt

    def _start(self) -> None:
        super()._start()
        # For a compiled program this starts another machine, so nothing may subscribe before it.
        self.atari.watch()
        self.watcher, self.halt = driver_of(self.atari).watch(), Halt(State.BUSY)
        self._held = ExitStack()

    def go_back(self, checkpoint: Checkpoint) -> None:
        if self.atari.is_on:
            self._held.close()
        super().go_back(checkpoint)

    @contextmanager
    def looking_ahead(self) -> Iterator[ExitStack]:
        """Undo whatever is run in a `with` block, unless it empties the stack that it is given."""
        with ExitStack() as undo:
            undo.callback(setattr, self, "halt", self.halt)
            undo.callback(driver_of(self.atari).restore, self.checkpoint())
            yield undo

    def observe(self) -> Observation:
        watcher, tracks = self.watcher, self.watcher.tracks
        ends = watcher.start["bitmap"].values[0], tracks["bitmap"].values[-1]
        return Observation(
            self.halt,
            self.machine.screen,
            watcher.start,
            tracks,
            watcher.outputs,
            watcher.is_before_output,
            self.rnd_state,
            frozenset(watcher.bitmaps.drawn | {zlib.crc32(it.data) for it in ends}),
            frozenset(watcher.bitmaps.held),
        )

    @property
    def goes_on_by_itself(self) -> bool:
        return self.halt.state.goes_on and not self.machine.is_blocked

    def play(
        self, action: Action, patience: int = PATIENCE, most_outputs: int | None = MOST_OUTPUTS
    ) -> None:
        """Play one stretch: to a wait for input, or else to a point that another run can find."""
        watcher, frames = self.watcher, frames_of(action)
        self._begin(action)
        watch = Control.KEY_WAIT if frames else Control.ANY
        self.run_until(lambda: watcher.outputs >= (most_outputs or inf), frames or patience, watch)
        if self.halt.state is State.BUSY:
            changes, outputs = watcher.changes, watcher.outputs + _OUTPUTS_TO_REST
            self._settle(lambda: watcher.changes > changes or watcher.outputs >= outputs, watch)

    def play_like(self, action: Action, model: Observation) -> None:
        """Play the stretch that another run of this program has played, and to the same point."""
        watcher, frames = self.watcher, frames_of(action)
        self._begin(action)
        if model.halt.state is State.BUSY:
            self.run_until(lambda: watcher.outputs >= model.outputs, frames, Control.KEY_WAIT)
            self.catch_up(model.outputs, model.is_before_output)
            return
        watch = Control.KEY_WAIT if frames else Control.ANY
        limit = model.outputs + MOST_OUTPUTS
        self.run_until(lambda: watcher.outputs >= limit, DEFAULT_TIMEOUT, watch)

    def catch_up(self, outputs: int, is_before_output: bool) -> None:
        """Run on to the point where another run stands, after so many outputs."""
        watcher = self.watcher
        # A run that has come to rest may never get to another output.
        last = outputs if is_before_output else outputs - 1
        if watcher.outputs < outputs or (is_before_output and not watcher.is_before_output):
            self.run_until(lambda: watcher.outputs >= last, DEFAULT_TIMEOUT, Control.KEY_WAIT)
        if not is_before_output and watcher.outputs <= outputs:
            self._settle(lambda: watcher.outputs >= outputs, Control.KEY_WAIT)

    def run_until(self, is_done: Callable[[], bool], frames: int, watch: Control) -> None:
        """As `Watcher.run_until`, but note how the program then stands."""
        machine = self.machine
        is_waiting = machine.loop is not None and watch is Control.ANY
        is_there = self.watcher.is_before_output and is_done()
        if self.halt.state.goes_on and frames and not (is_waiting or is_there):
            self.halt = self.advance(lambda _: self.watcher.run_until(is_done, frames, watch), 0)

    def _begin(self, action: Action) -> None:
        self.watcher.begin()
        self.halt = self.advance(lambda _: self._held.close(), 0)
        if not self.halt.state.goes_on and isinstance(action, Step):
            return
        if not isinstance(action, Step):
            self.halt = self.advance(action, 0)
        elif action.frames:
            self.atari.dictate_rnd(*action.rnd)
            if action.is_hold:
                self._held.enter_context(action.holding(self.atari))
        else:
            self.halt = self.make(action, 0)

    def _settle(self, is_done: Callable[[], bool], watch: Control) -> None:
        """Run until `is_done()` before an output, or until nothing has changed for a while."""
        watcher = self.watcher
        for _ in range(_LONGEST_STATEMENT // _FRAMES_TO_REST):
            before = watcher.tracks
            self.run_until(is_done, _FRAMES_TO_REST, watch)
            if (watcher.is_before_output and is_done()) or watcher.tracks == before:
                return
