"""A survey from start to end: find the files, examine them, and then perhaps run what they hold."""

from collections.abc import Callable, Iterable, Iterator
from contextlib import closing, contextmanager
from functools import partial

from a8kit.diagnostics import Warn
from a8kit.emulator.atari import Atari
from a8kit.survey.catalog import Catalog, Trial
from a8kit.survey.examine import Examined, examine, unreadable, walk
from a8kit.survey.trial import TrialPlan, try_out
from a8kit.workers import Lost, Workers

MAX_NESTING = 3
"""The deepest that archives may lie within archives. One can be made to hold itself."""

_JOB_SECONDS = 120
"""The time limit for one job. Real jobs take a second at most, and emulated waits count frames."""

Progress = Callable[[str, int, int], None]
"""A function that is told the stage, the number of jobs done, and the number in the stage."""


@contextmanager
def surveyed(
    paths: Iterable[str],
    plan: "TrialPlan | None",
    jobs: int,
    progress: Progress,
    warn: Warn,
) -> Iterator[Catalog]:
    """Survey the paths, and give the catalog. With a `plan`, every program and disk is started."""
    with closing(Catalog()) as catalog:
        catalog.add_files(walk(paths, warn), depth=0)
        with Workers(jobs, _JOB_SECONDS) as workers:
            if plan:
                _check_emulator(plan)
            for depth in range(MAX_NESTING + 1):
                _examine_all(catalog, depth, workers, progress)
            if plan:
                _try_all(catalog, plan, workers, progress)
        yield catalog


def _check_emulator(plan: "TrialPlan") -> None:
    """Start the emulator once, before the trials.

    A missing emulator or a wrong ROM is one error, and not a result for every program.
    """

    with Atari(**plan.options) as atari:
        atari.boot()


def _examine_all(catalog: Catalog, depth: int, workers: Workers, progress: Progress) -> None:
    total, names = catalog.files(depth)
    for done, (name, found) in enumerate(workers.attempt(examine, names), 1):
        if isinstance(found, Lost):
            found = Examined([unreadable(name, found.reason)])
        elif found.inner_files and depth == MAX_NESTING:
            found = Examined([unreadable(name, f"it is inside {MAX_NESTING} other archives")])
        for item in found.items:
            catalog.add(item)
        catalog.other_files += found.other_files
        catalog.add_files(found.inner_files, depth + 1)
        progress("Reading archives" if depth else "Reading", done, total)


def _try_all(catalog: Catalog, plan: "TrialPlan", workers: Workers, progress: Progress) -> None:

    total, items = catalog.startable()
    for done, (item, run) in enumerate(workers.attempt(partial(try_out, plan), items), 1):
        catalog.add_run(item, Trial("crashed", run.reason) if isinstance(run, Lost) else run)
        progress("Running", done, total)
