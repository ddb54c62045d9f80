"""Keeps a run's past, so that the machine can go back to any statement in it.

The past is a row of keyframes. Each is a snapshot, with the segments that followed it. A segment
runs from one stop to the next: it holds what the driver changed, and where the machine arrived.
Loading the snapshot and making the same changes repeats the run to the cycle, and the stepper can
stop anywhere on the way.
"""

import zlib
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import NamedTuple

from a8kit.diagnostics import A8Error
from a8kit.emulator import events
from a8kit.emulator.atari800.monitor import MonitorCall
from a8kit.emulator.controls import Controls
from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Event
from a8kit.emulator.machine import Machine, Uncaught
from a8kit.emulator.probe import stepper
from a8kit.emulator.probe.interpreters import Interpreter
from a8kit.emulator.snapshots import Snapshot
from a8kit.emulator.stepping.random_position import restore_random, sample_random
from a8kit.memory_map import CONSOL, CRITIC, PORTA, SKSTAT, TRIG0

_FRAMES_BETWEEN_KEYFRAMES, _FRAMES_THAT_A_STOP_COSTS = 1_200, 8
_KEYFRAMES_KEPT = 200
_MOST_SILENCES = 20
_COMPARED = (slice(0x100), slice(0x200, 0xC000))
_CONTROLS = (CONSOL, SKSTAT, PORTA, TRIG0, TRIG0 + 1)
_RESUME = MonitorCall("resume", ())
_NOT_STOPS = (
    events.ResetPressed,
    events.PromptReached,
    events.SentToPrinter,
    events.PrinterClosed,
)


class Bookmark(NamedTuple):
    """A moment that the history can go back to."""

    count: int  # type: ignore[assignment]
    """How many statements had been begun."""
    segment: int | None = None
    """The number of the segment that ended then. None means just before that statement ran."""


class _Segment(NamedTuple):
    """The run from one stop to the next. All but `changes` describe its end."""

    changes: list[MonitorCall]
    stop: type
    statements: int
    frame: int
    checksum: int | None
    dictated: tuple[bytes, ...]
    interpreter: Interpreter | None


class _Keyframe(NamedTuple):
    snapshot: Snapshot
    random_sample: bytes
    statements: int
    frame: int
    segments_before: int
    segments: list[_Segment]


def _ask_for_stops(_: Event) -> None:
    """An observer that is subscribed only so that the machine stops more often."""


class History:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._journal: list[MonitorCall] = []
        machine.journal = machine.monitor.journal = self._journal

        self.start_afresh()

    def start_afresh(self) -> None:
        if not stepper.is_installed(self._machine.monitor):
            stepper.install(self._machine.monitor, self._machine.probe.line)
        self.count = stepper.statement_count(self._machine.monitor)
        # The first keyframe is to start at the end of this very frame.
        self._machine.subscribe(_ask_for_stops, every=1)
        self.is_travelling = False
        """Whether the machine is only being run to where a snapshot can be loaded."""
        self._journal.clear()
        self._keyframes: deque[_Keyframe] = deque(maxlen=_KEYFRAMES_KEPT)
        self._keyframe = self._segment = 0
        """The indexes of the keyframe and of its segment that are to be replayed next."""
        self._part_done: _Segment | None = None
        """The part of that segment already replayed, if the stepper has stopped in the middle."""

    @contextmanager
    def unrecorded(self) -> Iterator[None]:
        self._machine.monitor.journal = None
        try:
            yield
        finally:
            self._machine.monitor.journal = self._journal

    @property
    def now(self) -> Bookmark:
        if not self._keyframes or self._part_done:
            return Bookmark(self.count)
        return Bookmark(self.count, self._keyframes[self._keyframe].segments_before + self._segment)

    @property
    def starts(self) -> list[int]:
        """The count of statements at the start of each keyframe."""
        return [keyframe.statements for keyframe in self._keyframes]

    # Recording

    def record(self, event: Event) -> bool:
        """Note an event of the running machine, and tell whether it is a stop."""
        if isinstance(event, _NOT_STOPS) or self.is_travelling:
            return False
        machine, journal = self._machine, self._journal
        self._read_count()
        # Other observers may have answered this stop already. That belongs to the next segment.
        end = len(journal) - journal[::-1].index(_RESUME) if _RESUME in journal else 0
        changes = [call for call in journal[:end] if call != _RESUME]
        del journal[:end]
        if self._has_later_segments:
            self._forget_future(changes)
        if self._keyframes:
            self._keyframes[-1].segments.append(self._segment_to_here(changes, event))
            self._segment += 1
        # A state doesn't hold a transfer on the serial bus, which sets CRITIC.
        can_save = machine.has_os and not machine.memory[CRITIC]
        if isinstance(event, events.FrameEnded) and can_save and self._is_keyframe_due:
            self._start_keyframe()
        return True

    def _start_keyframe(self) -> None:
        machine = self._machine
        with self.unrecorded():
            snapshot = machine.capture()
            sample = sample_random(machine.monitor)
            machine.monitor.load_state(snapshot.state)
        if not self._keyframes:
            machine.unsubscribe(_ask_for_stops)
        segments_before = self.now.segment or 0
        keyframe = _Keyframe(
            snapshot, sample, self.count, machine.frame, segments_before, segments=[]
        )
        self._keyframes.append(keyframe)
        self._keyframe, self._segment = len(self._keyframes) - 1, 0

    def record_jam(self) -> None:
        """Note a jam, as a segment that ends before the last statement that was begun."""
        before, journal = self.count, self._journal
        self._read_count()
        if self.count > before and self._keyframes and _RESUME in journal:
            changes = journal[: journal.index(_RESUME)]
            if self._has_later_segments:
                self._forget_future(changes)
            segment = self._segment_to_here(changes, events.StatementReached())
            self._keyframes[-1].segments.append(segment._replace(checksum=None))
            self._segment += 1

    @property
    def _is_keyframe_due(self) -> bool:
        if not self._keyframes:
            return True
        last = self._keyframes[-1]
        cost = self._machine.frame - last.frame + _FRAMES_THAT_A_STOP_COSTS * len(last.segments)
        return cost >= _FRAMES_BETWEEN_KEYFRAMES

    def _read_count(self) -> None:
        self.count += stepper.statement_count(self._machine.monitor) - self.count & 0xFFFF

    def _segment_to_here(self, changes: list[MonitorCall], stop: Event | None) -> _Segment:
        machine = self._machine
        # The CPU's stack is left out: it shows which way the stepper went.
        checksum = 0
        for part in _COMPARED:
            checksum = zlib.crc32(machine.memory[part], checksum)
        dictated = tuple(machine.dictated)
        return _Segment(
            changes, type(stop), self.count, machine.frame, checksum, dictated, machine.interpreter
        )

    def forget_future(self) -> None:
        """Drop the history after this moment, so that running on doesn't replay the old inputs."""
        if self._has_later_segments:
            self._forget_future([])

    def _forget_future(self, changes: list[MonitorCall]) -> None:
        while len(self._keyframes) > self._keyframe + 1:
            self._keyframes.pop()
        segments = self._keyframes[-1].segments
        segments[self._segment :] = [self._part_done] if self._part_done else []
        self._segment, self._part_done = len(segments), None
        # Whatever was held down then would have been let go in the future that is now lost.
        just_set = {call.arguments[0] for call in changes if call.method == "set_kind"}
        for register in _CONTROLS:
            if register not in just_set:
                Controls(self._machine).force(register, None)

    # Repeating

    @property
    def _has_later_segments(self) -> bool:
        keyframes = self._keyframes
        return bool(keyframes) and (self._keyframe, self._segment) < (
            len(keyframes) - 1,
            len(keyframes[-1].segments),
        )

    @property
    def has_future(self) -> bool:
        """Whether the machine is in the past, and nothing has been changed there."""
        return self._has_later_segments and not self._journal

    def go_to(self, moment: Bookmark) -> None:
        if moment.segment is None:
            earlier = [n for n, it in enumerate(self._keyframes) if it.statements < moment.count]
        else:
            earlier = [
                n for n, it in enumerate(self._keyframes) if it.segments_before <= moment.segment
            ]
        if not earlier:
            raise A8Error("that is before the oldest moment that the debugger has kept")
        self.open_keyframe(earlier[-1])
        if moment.segment is None:
            is_there = False
            while not is_there:
                stop = self.advance(stepper.NO_MARKS, moment.count)
                is_there = isinstance(stop, events.StatementReached) and self.count == moment.count
        else:
            while self.now.segment != moment.segment:
                self.advance(stepper.NO_MARKS, None)

    def open_keyframe(self, index: int) -> None:
        machine, keyframe = self._machine, self._keyframes[index]
        # A keyframe that had only just begun would pass for a future, with no segment to repeat.
        if keyframe is not self._keyframes[-1] and not self._keyframes[-1].segments:
            self._keyframes.pop()
            self._keyframe, self._segment = (
                len(self._keyframes) - 1,
                len(self._keyframes[-1].segments),
            )
        self.is_travelling = True
        try:
            if machine.jam is None:
                stepper.arm(machine.monitor, stepper.NO_MARKS, None)
            with suppress(JamError):
                machine.prepare_to_load(keyframe.snapshot)
            restore_random(machine.monitor, keyframe.random_sample)
            machine.load(keyframe.snapshot)
        finally:
            self.is_travelling = False
        self._journal.clear()
        machine.clock.frame = keyframe.frame
        machine.clock.restart()
        self.count = keyframe.statements
        self._keyframe, self._segment, self._part_done = index, 0, None

    def advance(self, marks: bytes, count: int | None) -> Event:
        """Replay the history to its next stop, or to one that `marks` or `count` asks for."""
        machine = self._machine
        if not self._has_later_segments:
            raise self._diverged()
        if self._segment == len(self._keyframes[self._keyframe].segments):
            self._keyframe, self._segment = self._keyframe + 1, 0
            # If the frame ended inside the stepper, only the snapshot has what that had decided.
            with self.unrecorded():
                machine.monitor.load_state(self._keyframes[self._keyframe].snapshot.state)
        segments = self._keyframes[self._keyframe].segments
        segment = segments[self._segment]
        # A frame can end inside the stepper, after it has decided on the next segment's stop.
        stepped = (it for it in segments[self._segment :][:2] if it.stop is events.StatementReached)
        counts = [it.statements for it in stepped] + ([] if count is None else [count])
        with self.unrecorded():
            for method, arguments in [] if self._part_done else segment.changes:
                getattr(machine.monitor, method)(*arguments)
            wanted = min((it for it in counts if it <= segment.statements), default=None)
            stepper.arm(machine.monitor, marks, wanted)
            stop = self._resume()
        self._read_count()
        machine.take_uncaught()
        reached = self._segment_to_here(segment.changes, stop)
        is_segment_over = (reached.stop, reached.statements) == (segment.stop, segment.statements)
        if is_segment_over and segment.checksum in (None, reached.checksum):
            self._segment, self._part_done = self._segment + 1, None
            machine.clock.frame, machine.dictated = segment.frame, deque(segment.dictated)
            machine.probe.interpreter = segment.interpreter
        elif is_segment_over or reached.stop is not events.StatementReached:
            raise self._diverged()
        else:
            self._part_done = reached
        if stop is None or self.count > segment.statements:
            raise self._diverged()
        if isinstance(stop, events.ErrorUncaught):
            machine.uncaught = Uncaught(stop.number, machine.line)
        return stop

    def _resume(self) -> Event | None:
        machine = self._machine
        for _ in range(_MOST_SILENCES):
            frames, _logged, stop = machine.probe.resume(may_miss_breakpoints=True)
            machine.clock.frame += frames
            if stop is not None:
                return stop
        return None

    def _diverged(self) -> A8Error:
        self.start_afresh()
        return A8Error(
            "the past did not repeat itself: something that a snapshot doesn't hold has differed. "
            f"The machine is now in another run of the program, at frame {self._machine.frame:,}"
        )
