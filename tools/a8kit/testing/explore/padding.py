"""Takes out of a game the moves that only get the same answer again, such as a refusal."""

from collections import defaultdict

from a8kit.emulator.debug.coverage import Coverage
from a8kit.files.launch import Launch
from a8kit.testing.playing.session import Session
from a8kit.testing.playing.views import Viewer
from a8kit.testing.search.goals import Goals
from a8kit.testing.search.tasks import Position

_ANSWERS_TRIED = 4


def without_padding(subject: Launch, position: Position) -> Position:
    """It reaches all that it did. Repeats that the program counts, say, are kept."""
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
    """The goals reached. And for each answer, the moves that got it again and reached nothing."""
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
