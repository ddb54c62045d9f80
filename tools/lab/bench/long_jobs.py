"""The jobs that use all cores: proofs, exploring, mutants and surveys."""

import statistics
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from a8kit import explore, load_program
from a8kit.basic.mutation import mutants
from a8kit.workers import core_count
from dicegames.highrollers import proof
from dicegames.listings import listing
from dicegames.trials import Subject, run_trials
from lab.bench.bare import bare_frame_rate
from lab.bench.figures import (
    A8KIT,
    PYTHON,
    Figure,
    side_by_side,
    timed_command,
)
from lab.bench.samples import GUESS, GUESS_TESTS

_EXPLORING_SECONDS = 10
_MORE_RULES = "".join(f"{line} IF SECRET+{line}<0 THEN END\n" for line in range(11, 20))


def exhaustive() -> Iterator[Figure]:
    game = listing("highrollers")
    before = bare_frame_rate(game, collisions=False)
    start = time.perf_counter()
    frames = run_trials(proof.proof_trials(), Subject(game, "make bench")).frames
    seconds = time.perf_counter() - start
    bare = (
        frames / statistics.mean([before, bare_frame_rate(game, collisions=False)]) / core_count()
    )
    yield Figure(f"exhaustive highrollers, {core_count()} cores", seconds, bare, "s", at_most=3)


def searching() -> Iterator[Figure]:
    """Both use all cores."""
    game = listing("highrollers")
    before = bare_frame_rate(game, collisions=False)
    found = explore(game, "found", seconds=_EXPLORING_SECONDS, jobs=core_count())
    bare = statistics.mean([before, bare_frame_rate(game, collisions=False)]) * core_count()
    yield Figure("exploring highrollers", found.frames / found.seconds, bare, "f/s")
    runs, moves = found.runs / found.seconds, found.moves / found.seconds
    yield Figure("exploring: runs, against their moves", runs, moves, "/s")

    Path("guess.lst").write_text(GUESS + _MORE_RULES)
    Path("test_guess.py").write_text(GUESS_TESTS)
    count = len(list(mutants(load_program("guess.lst").reading)))
    pytest = partial(
        timed_command, PYTHON, "-m", "pytest", "-p", "no:cacheprovider", "test_guess.py"
    )
    measures = [pytest("--atari-mutate=guess.lst", TESTS="1"), pytest(TESTS="1")]
    mutating, one, many = side_by_side([*measures, pytest(TESTS=str(1 + count))], 3)
    rates = (1000 * count / (milliseconds - one) for milliseconds in (mutating, many))
    yield Figure("mutants, against plain tests on one core", next(rates), next(rates), "/s")


def survey() -> Iterator[Figure]:
    """Each program is different, and runs for the whole of the 600 frames that it is given."""
    count, folder = 100, Path("collection")
    folder.mkdir()
    for number in range(count):
        (folder / f"{number}.lst").write_text(f"10 A=A+{number}:PRINT A:GOTO 10\n")
    surveying = timed_command(A8KIT, "survey", str(folder), "--run", "--html", "survey.html")
    one_run = timed_command(A8KIT, "run", str(folder / "1.lst"), "--frames", "600")
    whole, one = side_by_side([surveying, one_run], 3)
    yield Figure(
        "survey --run: starts, against a8kit run's", 1000 * count / whole, 1000 / one, "/s"
    )
