"""Turns a person's presses into steps that wait for the program, or failing that count frames."""

import re
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from enum import IntEnum
from functools import partial
from itertools import chain

from a8kit.emulator.atari import DEFAULT_TIMEOUT
from a8kit.emulator.driver import Checkpoint
from a8kit.emulator.keyboard import UNHELD_KEYS
from a8kit.emulator.live.ending import Log
from a8kit.emulator.live.press_watcher import Account, Picture, PressRecord, Scene
from a8kit.files.launch import Launch
from a8kit.generate.answers import answers
from a8kit.generate.record.last_screen import with_last_screen
from a8kit.generate.record.output_checks import with_last_output, with_output_checks
from a8kit.generate.record.reenacting import reenact
from a8kit.generate.record.timing import by_frames, fitted_to_polls, move_for
from a8kit.generate.sessions.session import PATIENCE, Halt, Session, State, note_draws
from a8kit.generate.sessions.stretches import WatchedSession
from a8kit.generate.sessions.views import View, Viewer
from a8kit.generate.writing import Test
from a8kit.script.steps import (
    START,
    WAIT_FOR_INPUT,
    WAIT_FOR_PROMPT,
    Step,
    follow,
    without_needless_waits,
)

_MOST_REPEATS, _WAITS_QUESTIONED, _MOST_DICTATED, _MOST_EXPECTED = 12, 12, 40, 8
_FAILED = (State.ERROR, State.JAMMED, State.REFUSED)
_SAMPLE_FRAMES, _SPARE_FRAMES = 8, 120


class Likeness(IntEnum):
    """How near a test's ending comes to that of the game that was played."""

    FAILS = 0
    OTHER_GAME = 1
    OTHER_PICTURE = 2
    """The words and numbers on the screen are the same, and so are the random numbers drawn."""
    SAME = 3


def transcribe(subject: Launch, log: Log) -> tuple[Test, Likeness]:
    """Turn a game's log into a test seen to pass, and rate how well its ending matches the game."""
    with Session(subject) as session:
        account, is_same_game = (log.account, True) if log.account else reenact(session, log)
        test, likeness = _most_alike(session, account)
        test = _fully_checked(session, test, account, likeness)
        return test, likeness if is_same_game else Likeness.OTHER_GAME


def _fully_checked(session: Session, test: Test, account: Account, likeness: Likeness) -> Test:
    """Add the checks of the output, and of the last screen.

    Watching the output slows a program a little, which can change a game that runs by the clock.
    Its presses are then timed afresh. If that fails too, only the output at its end is checked.
    """
    subject = session.subject
    with WatchedSession(subject) as watched:
        for candidate in chain([test], _timed_tests(watched, account)):
            checked = with_output_checks(subject, candidate)
            if _likeness(session, checked, account) >= likeness:
                return with_last_screen(session, checked)
    return with_last_screen(session, with_last_output(subject, test))


def _most_alike(session: Session, account: Account) -> tuple[Test, Likeness]:
    """Choose the test that ends most like the game.

    Waiting for the program is better than counting frames, since it survives edits to the program,
    but only if it gives the same game.
    """
    test = _Transcriber(session).by_waits(account)
    likeness = _likeness(session, test, account)
    if likeness < Likeness.SAME:
        nearest = None
        for timed in _timed_tests(session, account):
            if (timed_likeness := _likeness(session, timed, account)) is Likeness.SAME:
                return timed, timed_likeness
            if timed_likeness > (nearest[1] if nearest else Likeness.FAILS):
                nearest = timed, timed_likeness
        if likeness < Likeness.OTHER_PICTURE:
            return nearest or (_passing(session, test), Likeness.OTHER_GAME)

    def is_as_like(other: Test) -> bool:
        return _likeness(session, other, account) >= likeness

    test = _without_idle_waits(test, is_as_like)
    dictated = _with_draws(session, test)
    return dictated if is_as_like(dictated) else test, likeness


def _timed_tests(session: Session, account: Account) -> Iterator[Test]:
    """Yield tests that count frames: with presses as recorded, then aligned with their polls."""
    yield by_frames(session, [it.press for it in account.press_records], account.last_frame)
    for margin in 1, 0:
        yield by_frames(session, *fitted_to_polls(session, account, margin))


class _Transcriber:
    """Turns each press into the simplest steps that reach the `Scene` of the next press."""

    def __init__(self, session: Session) -> None:
        self._session = session
        session.switch_on()
        self._viewer = Viewer(session)
        self._viewer.start()
        self._before: View | None = None
        self._typed = ""

    def by_waits(self, account: Account) -> Test:
        """Write a game as a test that waits for the program.

        A press that came while the program wasn't looking is left out.
        """
        seen = [it for it in account.press_records if it.reads]
        steps: list[Step] = []
        for this, following in zip([None, *seen], [*seen, None], strict=True):
            scene = following.scene if following else account.scene
            start = this.press.frame if this else 0
            frames = (following.press.frame if following else account.last_frame) - start
            self._typed = self._typed + this.character if this and this.character else ""
            halt, moves = self._best(
                list(_ways_to_write(this)) if this else [[START]], scene, frames
            )
            if halt.state is State.ERROR:
                return Test(_tidied(steps), _tidied(moves), halt.number)
            if halt.state in (State.JAMMED, State.REFUSED):
                break
            steps += moves
            self._typed = self._typed.rpartition("\n")[2]
        return Test(_tidied(steps))

    def _best(
        self, ways: list[list[Step]], scene: Scene | None, frames: int
    ) -> tuple[Halt, list[Step]]:
        session = self._session
        checkpoint = session.checkpoint() if session.machine.frame else None
        for moves in ways:
            halt = self._play(checkpoint, moves, frames)
            if halt.state is State.ERROR or self._is_at(scene, halt):
                return halt, [*moves, *self._conclusion(halt, frames)]
            if caught_up := self._catch_up(checkpoint, moves, scene, halt, frames):
                return caught_up
        halt = self._play(checkpoint, ways[0], frames)
        return halt, [*ways[0], *self._conclusion(halt, frames)]

    def _catch_up(
        self,
        checkpoint: Checkpoint | None,
        moves: list[Step],
        scene: Scene | None,
        halt: Halt,
        frames: int,
    ) -> tuple[Halt, list[Step]] | None:
        """Let the program run on to the scene of the next press.

        A program that polls may go on by itself, as when the computer takes its turn. The test
        waits for what it says at the end of that. If it says nothing, the test counts frames.
        """
        session, machine = self._session, self._session.machine
        start = machine.frame
        while not self._is_at(scene, halt):
            is_late = machine.frame > start + frames + _SPARE_FRAMES
            if halt.state is not State.WAITING or machine.is_blocked or is_late:
                return None
            halt = session.make(Step("wait", frames=_SAMPLE_FRAMES))
        counted = [WAIT_FOR_INPUT, Step("wait", frames=machine.frame - start)]
        said = answers(session, self._viewer.view(halt), self._before)
        for waits in said, *([it] for it in reversed(said)), counted:
            halt = self._play(checkpoint, [*moves, *waits], frames)
            if waits and self._is_at(scene, halt):
                conclusion = self._conclusion(halt, frames)
                return halt, [*moves, *waits, *(it for it in conclusion if it not in waits)]
        return None

    def _play(self, checkpoint: Checkpoint | None, moves: Sequence[Step], frames: int) -> Halt:
        session = self._session
        if checkpoint:
            session.go_back(checkpoint)
            if session.machine.at_prompt:
                # The test will have done this, and without it typing there is refused.
                session.atari.wait_for_prompt()
        else:
            session.switch_on()
        self._viewer.start()
        session.atari.timeout = frames + PATIENCE
        return session.advance(partial(follow, moves), frames + PATIENCE)

    def _is_at(self, scene: Scene | None, halt: Halt) -> bool:
        is_settled = halt.state in (State.WAITING, State.ENDED)
        return is_settled and scene in (None, Scene.of(self._session.machine))

    def _conclusion(self, halt: Halt, frames: int) -> list[Step]:
        if halt.state not in (State.WAITING, State.ENDED, State.BUSY):
            return [WAIT_FOR_INPUT]
        view = self._viewer.view(halt)
        echo = "" if self._typed.endswith("\n") else _letters(self._typed)
        said = answers(self._session, view, self._before, most=_MOST_EXPECTED)
        said = [it for it in said if not (echo and echo.endswith(_letters(it.text)))]
        self._before = view
        if halt.state is State.BUSY:
            return [Step("wait", frames=frames + PATIENCE), *said]
        return [WAIT_FOR_PROMPT if halt.state is State.ENDED else WAIT_FOR_INPUT, *said]


def _ways_to_write(press_record: PressRecord) -> Iterator[list[Step]]:
    """Yield the ways to write a press as steps.

    A control that was held through several turns of a loop may have counted in each.
    """
    press = press_record.press
    move = move_for(press)
    if press_record.character:
        yield [Step("type", press_record.character)]
    for repeats in range(1, min(max(press_record.reads.values()), _MOST_REPEATS) + 1):
        yield [move] * repeats
    if press.name not in UNHELD_KEYS:
        yield [replace(move, frames=press.frames)]


def _tidied(steps: Sequence[Step]) -> list[Step]:
    """Merge typed keys that have no `expect` between them into single `type` or `enter` steps."""
    joined: list[Step] = []
    for move in steps:
        has_waited = joined[-1:] in ([WAIT_FOR_INPUT], [WAIT_FOR_PROMPT])
        follows_typing = has_waited and [it.verb for it in joined[-2:-1]] == ["type"]
        if move.verb == "type" and follows_typing and '"' not in joined[-2].text + move.text:
            joined.pop()
            move = Step("type", joined.pop().text + move.text)
        if move.verb == "type" and move.text.endswith("\n"):
            move = Step("enter", move.text[:-1]) if move.text[:-1] else Step("press", "RETURN")
        joined.append(move)
    return list(without_needless_waits(joined))


def _likeness(session: Session, test: Test, account: Account) -> Likeness:
    session.switch_on()
    session.atari.timeout = DEFAULT_TIMEOUT
    if session.advance(partial(follow, test.moves), 0).state in _FAILED:
        return Likeness.FAILS
    if session.advance(partial(follow, test.failing), PATIENCE).number != test.error:
        return Likeness.FAILS
    if Scene.of(session.machine) != account.scene:
        return Likeness.OTHER_GAME
    # Something may blink or spin while the program waits, and be at another point of its round.
    for _ in range(_SPARE_FRAMES):
        if Picture.of(session.machine) == account.picture:
            return Likeness.SAME
        if session.advance(Step("wait", frames=1).run, 0).state in _FAILED:
            break
    return Likeness.OTHER_PICTURE


def _passing(session: Session, test: Test) -> Test:
    """Cut a test down to as much of it as passes."""
    session.switch_on()
    for count, move in enumerate(test.moves):
        if session.advance(move.run, 0).state in _FAILED:
            return Test(test.moves[:count])
    return Test(test.moves)


def _without_idle_waits(test: Test, is_as_like: Callable[[Test], bool]) -> Test:
    """Drop the timed waits that make no difference to the ending.

    Blinking text, say, makes it seem that the player had to wait.
    """
    counted = [n for n, move in enumerate(test.moves) if move.verb == "wait" and move.frames]
    for index in reversed(counted[:_WAITS_QUESTIONED]):
        shorter = test._replace(moves=[*test.moves[:index], *test.moves[index + 1 :]])
        if is_as_like(shorter):
            test = shorter
    return test


def _with_draws(session: Session, test: Test) -> Test:
    """Attach to each move the RND results that followed it, unless any move has too many."""
    session.switch_on()
    draws = note_draws(session.machine)
    moves = [*test.moves, *test.failing]
    firsts: dict[int, int] = {}
    """For each input, by its index, how many numbers had been drawn before it."""
    for index, move in enumerate(moves):
        if move.verb == "enter":
            session.advance(WAIT_FOR_INPUT.run, 0)
        if move.verb not in ("wait", "expect"):
            firsts[index] = len(draws)
        session.advance(move.run, 0)
    for (index, first), end in zip(firsts.items(), [*firsts.values(), None][1:], strict=False):
        rounded = tuple(int(it * 10_000) / 10_000 for it in draws[first:end])
        if len(rounded) > _MOST_DICTATED:
            return test
        moves[index] = replace(moves[index], rnd=rounded)
    return Test(moves[: len(test.moves)], moves[len(test.moves) :], test.error)


def _letters(text: str) -> str:
    return re.sub(r"[^A-Z0-9]", "", text.upper())
