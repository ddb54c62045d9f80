"""Adds checks of all that a program shows, plays and writes to a recorded test."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from functools import partial

from a8kit.coverage.coverage import Coverage
from a8kit.emulator.atari import DEFAULT_TIMEOUT, driver_of
from a8kit.files.launch import Launch
from a8kit.generate.answers import output_check
from a8kit.generate.sessions.reruns import on_other_video, slow_clock
from a8kit.generate.sessions.session import Session, State
from a8kit.generate.sessions.stretches import WatchedSession
from a8kit.generate.writing import Test
from a8kit.script.steps import WAIT_FOR_INPUT, WAIT_FOR_PROMPT, WATCH, OutputCheck, Step, follow


def with_output_checks(subject: Launch, test: Test) -> Test:
    """Check the output at each wait for input, and at the end.

    What differs at another speed is left out, unless the test counts frames and so has only one.
    """
    with ExitStack() as exits:
        sessions = [WatchedSession(subject)]
        if not any(move.frames for move in test.moves):
            sessions += WatchedSession(subject, Coverage()), WatchedSession(on_other_video(subject))
        for session in sessions:
            exits.enter_context(session).switch_on()
        if len(sessions) > 1:
            slow_clock(sessions[-1].machine)
        steps = [WATCH]
        for turn in _turns(test.moves):
            steps += *turn, _check_after(sessions, turn)
        last_checks = [_check_after(sessions, test.failing)] if test.failing else []
    return test._replace(moves=steps, last_checks=last_checks)


def with_last_output(subject: Launch, test: Test) -> Test:
    """Check only what there is at the end, which leaves the game's timing exactly as it is."""
    with Session(subject) as session:
        session.switch_on()
        session.advance(partial(follow, test.moves), 0)
        watcher = driver_of(session.atari).watch()
        check = OutputCheck(tuple(watcher.tracks.checksums(watcher.start).items()))
    return test._replace(moves=[*test.moves, WATCH, Step("output", output=check)])


def _turns(moves: Sequence[Step]) -> Iterator[list[Step]]:
    """Split steps before each input that comes at a wait."""
    turn: list[Step] = []
    for move in moves:
        has_waited = WAIT_FOR_INPUT in turn or WAIT_FOR_PROMPT in turn
        if move.verb == "enter" and not has_waited:
            # `enter` would make this wait itself, but only after the check.
            turn.append(WAIT_FOR_INPUT)
        if move.is_input and (has_waited or move.verb == "enter"):
            yield turn
            turn = []
        turn.append(move)
    yield turn


def _check_after(sessions: list[WatchedSession], turn: Sequence[Step]) -> Step:
    """Play a turn in every session, and drop any rerun that it takes another way."""
    for session in sessions:
        session.atari.timeout = DEFAULT_TIMEOUT
        session.watcher.begin()
        session.halt = session.advance(partial(follow, turn), 0)
    sessions[1:] = [it for it in sessions[1:] if it.halt.state is not State.REFUSED]
    return Step("output", output=output_check(*(it.observe() for it in sessions)))
