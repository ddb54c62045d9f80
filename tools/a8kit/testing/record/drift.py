"""Moves each press to where the poll that saw it comes when the game is played as a test.

Watching a poll costs the program a little time. So a game that was watched, to see what it made
of each press, falls behind the same game in a test, by a frame here and a frame there.
"""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace

from a8kit.emulator.errors import JamError, RunError
from a8kit.emulator.input.keyboard import UNHELD_KEYS
from a8kit.emulator.probe.events import Control, Event, Polled
from a8kit.runner.play.presses import Press
from a8kit.runner.play.witness import Account, Reception, Scene, control_of
from a8kit.testing.playing.session import PATIENCE, Session
from a8kit.testing.record.timing import move_for

_REACH = 10
"""How many frames early or late a poll is looked for."""


def fitted_to_polls(session: Session, account: Account, margin: int) -> tuple[list[Press], int]:
    """The presses, each held from `margin` frames before its first poll to as many after its
    last, and the frame at which to stop.
    """
    replay = _Replay(session)
    presses: list[Press] = []
    drift = 0
    with suppress(RunError, JamError):
        for reception in _worth_making(account.receptions):
            press = reception.press
            if reception.seen_at and not reception.character:
                first, last = reception.seen_at[0], reception.seen_at[-1]
                drift = replay.poll_near(first + drift, reception) - first
                press = press._replace(frame=first - margin, frames=last + 1 - first + 2 * margin)
            presses.append(press._replace(frame=press.frame + drift))
            replay.make(presses[-1])
        return presses, replay.stop_near(account.last_frame + drift, account.scene)
    return presses, account.last_frame + drift


def _worth_making(receptions: list[Reception]) -> Iterator[Reception]:
    """What machine code reads is never seen to be read, so an unseen press is left out only if
    the program was seen to read that control at another time.
    """
    read = {control_of(it.press) for it in receptions if it.seen_at and it.press.verb != "press"}
    for it in receptions:
        if it.sightings or it.press.verb == "press" or control_of(it.press) not in read:
            yield it


class _Replay:
    def __init__(self, session: Session) -> None:
        session.switch_on()
        session.atari.timeout = PATIENCE
        self._atari, self._machine = session.atari, session.machine
        self._undone = 0

    @property
    def _frame(self) -> int:
        """The machine's own count goes on when a snapshot is restored."""
        return self._machine.frame - self._undone

    def make(self, press: Press) -> None:
        self._atari.wait(press.frame - self._frame)
        frames = 0 if press.name in UNHELD_KEYS else press.frames
        replace(move_for(press), frames=frames).run(self._atari)

    def poll_near(self, expected: int, reception: Reception) -> int:
        """The frame of the nearest poll that is made at the scene where the press was seen."""
        machine, found = self._machine, []
        if reception.press.name in UNHELD_KEYS or expected - self._frame <= 2:
            return expected

        def note(event: Event) -> None:
            if isinstance(event, Polled) and Scene.of(machine) == reception.scene:
                found.append(self._frame)

        for _ in self._trials(expected - _REACH, 1):
            machine.report_polls(control_of(reception.press))
            with machine.subscribed(note), suppress(RunError):
                self._atari.wait(expected + _REACH - self._frame)
            machine.report_polls(Control.NONE)
        return min(found, key=lambda frame: abs(frame - expected), default=expected)

    def stop_near(self, expected: int, scene: Scene) -> int:
        """The nearest frame after which the program's next wait is at this scene."""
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
        """Run to about this frame, and come back to it after each trial."""
        self._atari.wait(start - self._frame)
        snapshot = self._atari.snapshot()
        frame = self._frame
        for trial in range(count):
            yield trial
            self._atari.restore(snapshot)
            self._undone = self._machine.frame - frame
