"""Turns the games that a search played into a few short tests that pass."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from functools import partial
from typing import NamedTuple

from a8kit.coverage.coverage import Coverage
from a8kit.diagnostics import A8Error
from a8kit.files.launch import Launch
from a8kit.generate.explore.games import game_as_test
from a8kit.generate.search.goals import Goals
from a8kit.generate.search.tasks import Position
from a8kit.generate.sessions.session import Session
from a8kit.generate.sessions.views import Viewer
from a8kit.generate.writing import Test
from a8kit.script.steps import follow

_ANSWERS_TRIED = 4


class PassingTest(NamedTuple):
    test: Test
    reached: int
    """The bit set of the goals that it reaches."""
    statements: frozenset[tuple[int, int]]
    frames: int


def without_padding(subject: Launch, position: Position) -> Position:
    """Drop the moves that only repeat an earlier response, as long as no goal is lost."""
    goals = Goals(subject.program.program)
    reached, repeats = _play(subject, goals, position)
    dropped: set[int] = set()
    best = position
    for indexes in sorted(repeats, key=len, reverse=True)[:_ANSWERS_TRIED]:
        fewer = dropped | indexes
        path = tuple(move for index, move in enumerate(position.path) if index not in fewer)
        if not reached & ~_play(subject, goals, position._replace(path=path))[0]:
            dropped, best = fewer, position._replace(path=path)
    return best


def _play(subject: Launch, goals: Goals, position: Position) -> tuple[int, list[set[int]]]:
    """Play a game, and return the goals reached and, per response, the moves that repeated it."""
    coverage = Coverage(timed=False)
    counts = coverage.of(subject.program)
    reached, heard = 0, set()
    repeats: defaultdict[object, set[int]] = defaultdict(set)
    with Session(subject, coverage) as session:
        session.switch_on()
        viewer = Viewer(session)
        viewer.start()
        for index, move in enumerate(position.path):
            is_last = index == len(position.path) - 1
            halt = session.make(move, 0) if is_last and position.busy_frames else session.make(move)
            answer = halt.line, tuple(it for it in viewer.view(halt).printed if it != move.text)
            before, reached = reached, goals.reached(counts.statement_hits, counts.outcome_hits)
            if answer in heard and reached == before and not is_last:
                repeats[answer].add(index)
            heard.add(answer)
            if not halt.state.goes_on:
                break
    return reached, list(repeats.values())


def fewest(goal_positions: Sequence[Position]) -> Iterator[Position]:
    """Pick a few games that together reach all the goals reached, by greedy set cover."""
    covered = 0
    while rest := [it for it in goal_positions if it.reached & ~covered]:
        best = max(rest, key=lambda it: ((it.reached & ~covered).bit_count(), -len(it.path)))
        covered |= best.reached
        yield best


def as_test(subject: Launch, position: Position) -> PassingTest | None:
    """Write a game as a test, and cut it back to the last check up to which it passes."""
    test = game_as_test(subject, without_padding(subject, position))
    while any(step.output for step in (*test.moves, *test.last_checks)):
        coverage = Coverage(timed=False)
        counts = coverage.of(subject.program)
        # Coverage slows the machine a little, and the test must pass both with it and without.
        with Session(subject) as plain, Session(subject, coverage) as covered:
            failed = failing_step(plain, test)
            if failed is None and (failed := failing_step(covered, test)) is None:
                goals = Goals(subject.program.program)
                reached = goals.reached(counts.statement_hits, counts.outcome_hits)
                return PassingTest(
                    test, reached, frozenset(counts.statement_hits), plain.atari.frame
                )
        checks = (count for count, step in enumerate(test.moves[:failed], 1) if step.output)
        test = Test(test.moves[: max(checks, default=0)])
    return None


def failing_step(session: Session, test: Test) -> int | None:
    """Run a test from power-on. Return how many of its moves passed, or None if all of it does."""
    session.switch_on()
    passed = 0
    try:
        for move in test.moves:
            move.run(session.atari)
            passed += 1
        if test.failing and session.advance(partial(follow, test.failing), 0).number != test.error:
            return passed
        follow(test.last_checks, session.atari)
    except A8Error:
        return passed
    return None
