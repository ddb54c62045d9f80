"""Writes one game as the steps of a test, with a check of all the output after each move."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from a8kit.coverage.coverage import Coverage
from a8kit.emulator.atari import DEFAULT_TIMEOUT, driver_of
from a8kit.files.launch import Launch
from a8kit.generate.answers import answers, output_check
from a8kit.generate.search.tasks import Position
from a8kit.generate.sessions.reruns import hesitate, on_other_video, slow_clock
from a8kit.generate.sessions.session import PATIENCE, State
from a8kit.generate.sessions.stretches import Observation, WatchedSession
from a8kit.generate.sessions.views import View, Viewer
from a8kit.generate.writing import Test
from a8kit.script.steps import START, WAIT_FOR_INPUT, WAIT_FOR_PROMPT, WATCH, OutputCheck, Step

_LAST_WAIT = Step("wait", frames=120)
_SLOWDOWN, _GRACE_FRAMES = 3, 300
"""How much longer than it does today a program may take over its output."""


class _Played(NamedTuple):
    """What came of one move."""

    observation: Observation
    check: OutputCheck
    frames: int

    @property
    def patient_frames(self) -> int:
        return round(_SLOWDOWN * self.frames + _GRACE_FRAMES, -2)


def game_as_test(subject: Launch, position: Position) -> Test:
    with (
        WatchedSession(subject) as session,
        WatchedSession(subject, Coverage(timed=False)) as covered,
        WatchedSession(on_other_video(subject)) as other_video,
    ):
        return _Game(session, covered, other_video).as_test(position)


class _Game:
    """Plays a game beside its reruns. What differs at their other paces is not checked."""

    def __init__(self, session: WatchedSession, *reruns: WatchedSession) -> None:
        self._session, self._reruns = session, reruns
        for each in session, *reruns:
            each.switch_on()
        slow_clock(reruns[-1].machine)
        self._viewer = Viewer(session)
        self._viewer.start()
        self._before: View | None = None

    def as_test(self, position: Position) -> Test:
        steps = [WATCH]
        for move, patience in self._moves(position):
            played = self._play(move, patience)
            halt = played.observation.halt
            if halt.state in (State.JAMMED, State.REFUSED):
                break
            if move.frames and not halt.state.goes_on:
                move = replace(move, frames=played.patient_frames)
            if halt.state is State.ERROR:
                last = Step("output", output=played.check)
                return Test(steps, [move, WAIT_FOR_PROMPT], halt.number, [last])
            if move.frames and halt.state.goes_on:
                steps += self._timed(move, played)
            elif halt.state is State.BUSY:
                return Test([*steps, move, *self._busy_ending(played)])
            else:
                steps += move, *self._answer(move, played)
            if halt.state is State.ENDED:
                break
        return Test(steps)

    def _moves(self, position: Position) -> Iterator[tuple[Step, int]]:
        """Yield each move, with the frames for which the program is followed after it."""
        last_patience = min(position.busy_frames + _LAST_WAIT.frames, DEFAULT_TIMEOUT)
        for count, move in enumerate(position.path, 1):
            is_busy = position.busy_frames and count == len(position.path)
            patience = last_patience if is_busy else DEFAULT_TIMEOUT
            yield move, patience
            if move.frames:
                yield START, patience
        if self._session.goes_on_by_itself:
            # What the last move set in motion may not show until some turns later.
            yield _LAST_WAIT, 0

    def _play(self, move: Step, patience: int) -> _Played:
        session, start = self._session, self._session.frames
        session.play(move, patience, most_outputs=None)
        observation = session.observe()
        for rerun in self._reruns:
            hesitate(rerun)
            rerun.play_like(move, observation)
        check = output_check(observation, *(rerun.observe() for rerun in self._reruns))
        return _Played(observation, check, session.frames - start)

    def _answer(self, move: Step, played: _Played) -> list[Step]:
        """The steps that wait for an answer and check it. Its words come first, to be readable."""
        halt = played.observation.halt
        view = self._viewer.view(halt)
        said = answers(self._session, view, self._before, move.text)
        if played.check.ignore:
            for driver in (driver_of(rerun.atari) for rerun in self._reruns):
                said = [it for it in said if driver.has_appeared(it.text, whole=it.whole)]
        self._before = view
        wait = WAIT_FOR_INPUT if halt.state is State.WAITING else WAIT_FOR_PROMPT
        return [wait, *said, Step("output", output=played.check)]

    def _timed(self, move: Step, played: _Played) -> list[Step]:
        """A wait or a hold lasts until its output has come, so that speed doesn't matter."""
        self._before = self._viewer.view(played.observation.halt)
        if not played.check.checksums:
            return [move, Step("output", output=played.check)]
        check = replace(played.check, within=played.patient_frames)
        if move.is_input:
            return [replace(move, frames=0, output=check)]
        return [Step("output", rnd=move.rnd, output=check)]

    def _busy_ending(self, played: _Played) -> list[Step]:
        """Check a program that doesn't wait again. If it stands still, check that it stays so."""
        session = self._session
        steps = [Step("output", output=replace(played.check, within=played.patient_frames))]
        if not played.observation.is_before_output:
            session.watcher.begin()
            halt = session.make(Step("wait", frames=PATIENCE), 0)
            if halt.state is State.BUSY and session.watcher.tracks == session.watcher.start:
                steps += _LAST_WAIT, Step("output", output=OutputCheck(ignore=played.check.ignore))
        return steps
