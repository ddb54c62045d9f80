"""Turns the games that a search played into a few short tests that pass."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from a8kit.coverage.coverage import Coverage
from a8kit.emulator.errors import BasicError, JamError, RunError
from a8kit.files.launch import Launch
from a8kit.generate.answers import answers
from a8kit.generate.search.goals import Goals
from a8kit.generate.search.tasks import Position
from a8kit.generate.sessions.session import Halt, Session, State
from a8kit.generate.sessions.views import View, Viewer
from a8kit.generate.writing import Test
from a8kit.script.steps import WAIT_FOR_INPUT, WAIT_FOR_PROMPT, Step, without_needless_waits

_ANSWERS_TRIED = 4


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


def as_test(subject: Launch, position: Position) -> tuple[Test, int]:
    """A test that has been seen to pass, and the goals that it reaches."""
    path = without_padding(subject, position).path
    while True:
        coverage = Coverage(timed=False)
        counts = coverage.of(subject.program)
        with Session(subject, coverage) as session:
            test = _note_answers(session, position._replace(path=path))
        # Coverage slows the machine a little, and the test must pass without it too.
        if (passed := _moves_that_pass(subject, test)) is None:
            goals = Goals(subject.program.program)
            return test, goals.reached(counts.statement_hits, counts.outcome_hits)
        if len(path) == 1:
            return Test([]), 0
        path = path[: max(min(passed, len(path) - 1), 1)]


def _note_answers(session: Session, position: Position) -> Test:
    session.switch_on()
    viewer = Viewer(session)
    viewer.start()
    steps: list[Step] = []
    before: View | None = None
    for count, move in enumerate(position.path, 1):
        if count == len(position.path) and position.busy_frames:
            wait = Step("wait", frames=position.busy_frames)
            halt = session.make(move, 0)
            halt = session.make(wait, 0) if halt.state.goes_on else halt
            return _ending(steps, [move, wait], halt)
        halt = session.make(move)
        if halt.state not in (State.WAITING, State.ENDED):
            return _ending(steps, [move, WAIT_FOR_INPUT], halt)
        view = viewer.view(halt)
        wait = WAIT_FOR_INPUT if halt.state is State.WAITING else WAIT_FOR_PROMPT
        steps += move, wait, *answers(session, view, before, move.text)
        before = view
        if halt.state is State.ENDED:
            break
    return Test(list(without_needless_waits(steps)))


def _ending(steps: list[Step], last: list[Step], halt: Halt) -> Test:
    moves = list(without_needless_waits(steps))
    if halt.state is State.ERROR:
        return Test(moves, last, halt.number)
    return Test(moves + last if last[-1].frames and halt.state is not State.JAMMED else moves)


def _moves_that_pass(subject: Launch, test: Test) -> int | None:
    """Run a test. Return how many of the player's moves succeeded, or None if it all passes."""
    inputs = 0
    with Session(subject) as session:
        session.switch_on()
        try:
            for index, move in enumerate([*test.moves, *test.failing]):
                inputs += move.verb != "expect" and move not in (WAIT_FOR_INPUT, WAIT_FOR_PROMPT)
                is_due = index >= len(test.moves)
                move.run(session.atari)
        except (RunError, JamError) as failure:
            if is_due and isinstance(failure, BasicError) and failure.number == test.error:
                return None
            return inputs - 1
    return inputs - 1 if test.failing else None
