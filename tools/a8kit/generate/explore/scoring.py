"""Measures a generated suite, by the share of the program's mutants that it catches."""

from collections.abc import Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from a8kit.basic.mutation import GRACE_FRAMES, SLOWDOWN, Mutant, mutants
from a8kit.files.launch import Launch, prepare_basic_launch
from a8kit.generate.explore.suites import PassingTest, failing_step
from a8kit.generate.sessions.session import Session
from a8kit.workers import Workers

_FEWEST_TRIED, _MOST_TRIED = 10, 100
_FRAMES_PER_STEP = 15
"""What the host's own work costs, in frames of the budget."""


class Score(NamedTuple):
    caught: int
    tried: int
    total: int


def score(
    subject: Launch, tests: Sequence[PassingTest], frames: int, seed: int, workers: Workers
) -> Score:
    """Try the tests on as many mutants, drawn at random, as about `frames` will pay for."""
    every = list(mutants(subject.program.reading))
    cost = sum(it.frames + _FRAMES_PER_STEP * len(it.test.moves) for it in tests)
    count = min(max(frames // max(cost, 1), _FEWEST_TRIED), _MOST_TRIED, len(every))
    quickest_first = sorted(tests, key=lambda it: it.frames)
    verdicts = workers.in_order(
        partial(_is_caught, subject, quickest_first), Random(seed).sample(every, count)
    )
    return Score(sum(verdicts), count, len(every))


def _is_caught(subject: Launch, tests: Sequence[PassingTest], mutant: Mutant) -> bool:
    places = mutant.places_that_use_it
    reaching = [it for it in tests if not it.statements.isdisjoint(places)]
    if not reaching:
        return False
    changed = subject.program.with_reading(mutant.reading)
    launch = prepare_basic_launch(changed, subject.files, subject.drives, subject.options)
    with Session(launch) as session:
        for passing in reaching:
            session.atari.timeout = SLOWDOWN * passing.frames + GRACE_FRAMES
            if failing_step(session, passing.test) is not None:
                return True
    return False
