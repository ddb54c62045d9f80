"""Writes a real-time game as a test that counts frames, with each press aligned with its poll.

Watching a poll costs the program a little time. So a game that was watched, to see what it made
of each press, falls behind the same game in a test, by a frame here and a frame there.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from itertools import pairwise

from a8kit.emulator.errors import JamError, RunError
from a8kit.emulator.events import Control, Event, Polled
from a8kit.emulator.keyboard import UNHELD_KEYS
from a8kit.emulator.live.press_watcher import Account, PressRecord, Scene, control_of
from a8kit.emulator.live.presses import Press
from a8kit.generate.sessions.session import PATIENCE, Session, State
from a8kit.generate.writing import Test
from a8kit.script.steps import WAIT_FOR_INPUT, WAIT_FOR_PROMPT, Step

_REACH = 10
"""How many frames early or late a poll is looked for."""


def move_for(press: Press) -> Step:
    return Step(press.verb, press.name, port=press.port)


def _holds(presses: Sequence[Press]) -> list[tuple[int, Step]]:
    """Turn presses into steps that hold a control, each with its first frame."""
    holds = [
        (it.frame, replace(move_for(it), frames=0 if it.name in UNHELD_KEYS else max(it.frames, 1)))
        for it in presses
        if it.verb == "press"
    ]
    for port in 1, 2:
        spans = [
            (it, range(it.frame, it.frame + max(it.frames, 1)))
            for it in presses
            if it.verb != "press" and it.port == port
        ]
        edges = sorted({edge for _, span in spans for edge in (span.start, span.stop)})
        for start, end in pairwise(edges):
            down = {it.verb: it for it, span in spans if start in span}
            if press := down.get("stick") or down.get("fire"):
                move = replace(move_for(press), frames=end - start, with_fire=len(down) == 2)
                holds.append((start, move))
    return sorted(holds)


def by_frames(session: Session, presses: Sequence[Press], last_frame: int) -> Test:
    """Write a game as waits and holds of so many frames.

    Presses that overlapped come one after the other, but for a stick and its trigger.
    """
    session.switch_on()
    session.atari.timeout = PATIENCE
    machine = session.machine
    steps: list[Step] = []
    for frame, hold in [*_holds(presses), (last_frame, WAIT_FOR_INPUT)]:
        gap = [Step("wait", frames=frame - machine.frame)] if frame > machine.frame else []
        for move in *gap, hold:
            halt = session.advance(move.run, 0)
            if halt.state is State.REFUSED:
                break
            if halt.state in (State.ERROR, State.JAMMED):
                return Test(steps, [move], halt.number) if halt.number else Test(steps)
            steps.append(WAIT_FOR_PROMPT if move == WAIT_FOR_INPUT and machine.has_ended else move)
    return Test(steps)


def fitted_to_polls(session: Session, account: Account, margin: int) -> tuple[list[Press], int]:
    """Return the presses, retimed to cover their polls, and the frame at which to stop.

    Each is held from `margin` frames before its first poll to as many after its last.
    """
    replay = _Replay(session)
    presses: list[Press] = []
    drift = 0
    with suppress(RunError, JamError):
        for press_record in _worth_making(account.press_records):
            press = press_record.press
            if press_record.seen_at and not press_record.character:
                first, last = press_record.seen_at[0], press_record.seen_at[-1]
                drift = replay.poll_near(first + drift, press_record) - first
                press = press._replace(frame=first - margin, frames=last + 1 - first + 2 * margin)
            presses.append(press._replace(frame=press.frame + drift))
            replay.make(presses[-1])
        return presses, replay.stop_near(account.last_frame + drift, account.scene)
    return presses, account.last_frame + drift


def _worth_making(press_records: list[PressRecord]) -> Iterator[PressRecord]:
    """Leave out the presses that the program never saw.

    What machine code reads is never seen to be read, so an unseen press is left out only if the
    program was seen to read that control at another time.
    """
    read = {control_of(it.press) for it in press_records if it.seen_at and it.press.verb != "press"}
    for it in press_records:
        if it.reads or it.press.verb == "press" or control_of(it.press) not in read:
            yield it


class _Replay:
    def __init__(self, session: Session) -> None:
        session.switch_on()
        session.atari.timeout = PATIENCE
        self._atari, self._machine = session.atari, session.machine
        self._undone = 0

    @property
    def _frame(self) -> int:
        """The game's current frame, which unlike the machine's goes back with a snapshot."""
        return self._machine.frame - self._undone

    def make(self, press: Press) -> None:
        self._atari.wait(press.frame - self._frame)
        frames = 0 if press.name in UNHELD_KEYS else press.frames
        replace(move_for(press), frames=frames).run(self._atari)

    def poll_near(self, expected: int, press_record: PressRecord) -> int:
        """The frame of the nearest poll that is made at the scene where the press was seen."""
        machine, found = self._machine, []
        if press_record.press.name in UNHELD_KEYS or expected - self._frame <= 2:
            return expected

        def note(event: Event) -> None:
            if isinstance(event, Polled) and Scene.of(machine) == press_record.scene:
                found.append(self._frame)

        for _ in self._trials(expected - _REACH, 1):
            machine.report_polls(control_of(press_record.press))
            with machine.subscribed(note), suppress(RunError):
                self._atari.wait(expected + _REACH - self._frame)
            machine.report_polls(Control.NONE)
        return min(found, key=lambda frame: abs(frame - expected), default=expected)

    def stop_near(self, expected: int, scene: Scene) -> int:
        """The frame nearest to `expected` after which the program's next wait is at `scene`."""
        frames = sorted(
            range(expected - _REACH, expected + _REACH), key=lambda n: abs(n - expected)
        )
        for trial in self._trials(expected - _REACH, len(frames)):
            stop = max(frames[trial], self._frame)
            with suppress(RunError):
                self._atari.wait(stop - self._frame)
                self._atari.wait_for_input()
            if Scene.of(self._machine) == scene:
                return stop
        return expected

    def _trials(self, start: int, count: int) -> Iterator[int]:
        """Run to frame `start`, then yield `count` times, restoring the machine after each."""
        self._atari.wait(start - self._frame)
        snapshot = self._atari.snapshot()
        frame = self._frame
        for trial in range(count):
            yield trial
            self._atari.restore(snapshot)
            self._undone = self._machine.frame - frame
