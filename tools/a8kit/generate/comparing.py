"""`compare`: whether two programs behave alike."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from typing import NamedTuple, Unpack

from a8kit.diagnostics import A8Error, StrPath
from a8kit.files.launch import Launch, prepare_basic_launch
from a8kit.files.programs import ProgramFile
from a8kit.files.settings import Options
from a8kit.generate.search.scheduler import DEFAULT_SECONDS, JOB_SECONDS, Budget, Progress, Search
from a8kit.generate.sessions.judging import Difference, Turn, judge, shortened
from a8kit.generate.sessions.session import Session, State
from a8kit.script.parsing import read_script
from a8kit.script.steps import Step, follow, seed_of
from a8kit.workers import Workers

_FEWEST_TELLING_WAITS = 10


class Comparison(NamedTuple):
    difference: Difference | None
    """The first difference, if there is one. As a string, it shows the inputs and both screens."""
    waits_compared: int
    timing_differences: int
    """The number of waits at which only timing made the programs differ. These are ignored."""
    line_coverage: float | None
    """The share of the old program's lines that exploring reached, from 0 to 1."""
    shows_little: bool = False
    """Whether the budget ran out with too few waits compared for "no difference" to mean much."""


def compare(
    old: StrPath | ProgramFile,
    new: StrPath | ProgramFile,
    *,
    scripts: Sequence[StrPath] = (),
    seconds: float | None = None,
    frames: int | None = None,
    search_seed: int = 0,
    jobs: int = 1,
    files: Sequence[StrPath] = (),
    drives: Sequence[StrPath] = (),
    new_options: Options | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Give both programs the same inputs and random numbers, and compare them at each wait.

    The inputs come from `scripts`, and then from exploring for `seconds` or `frames`. With none
    of the three, it explores for ten seconds. `new_options` are for the new program alone.

        difference = compare("game.bas", "small.bas", seconds=5).difference
        assert difference is None, difference
    """
    subjects: tuple[Launch, ...] = (
        prepare_basic_launch(old, files, drives, options),
        prepare_basic_launch(new, files, drives, options | (new_options or {})),
    )
    if new_options or subjects[0].program.program.dialect != subjects[1].program.program.dialect:
        subjects = tuple(replace(it, dictates_rnd=True) for it in subjects)
    waits = timing_differences = 0
    for steps in [read_script(path) for path in scripts]:
        seeded = [it.with_options(seed=seed_of(steps, it.options.get("seed"))) for it in subjects]
        difference, dismissed, halts, _ = judge(seeded, list(_turns(steps)))
        waits, timing_differences = waits + len(halts), timing_differences + dismissed
        if difference:
            return Comparison(difference, waits, timing_differences, None)
        if halts[-1].state is State.REFUSED:
            raise A8Error(f"the script fails on {subjects[0].program.name}: {halts[-1].message}")
    if scripts and seconds is None and frames is None:
        return Comparison(None, waits, timing_differences, None)
    with Workers(jobs, JOB_SECONDS) as workers:
        search = Search(subjects, Budget(seconds or DEFAULT_SECONDS, frames, search_seed), workers)
        search.run(progress)
    waits += search.waits_compared
    timing_differences += search.timing_differences
    has_few_waits = waits - timing_differences < _FEWEST_TELLING_WAITS
    return Comparison(
        search.difference and shortened(search.subjects, search.difference),
        waits,
        timing_differences,
        search.goals.line_share(search.knowledge.reached),
        has_few_waits and not (search.difference or search.is_exhausted()),
    )


def _turns(steps: Sequence[Step]) -> Iterator[Turn]:
    """Split a script into turns.

    Each input begins a turn, so the programs are compared just before it.
    """
    starts = [0, *(index for index, step in enumerate(steps) if step.is_input)]
    for start, end in zip(starts, [*starts[1:], len(steps)], strict=True):
        play = partial(Session.advance, action=partial(follow, steps[start:end]))
        yield Turn([step.written for step in steps[start:end]], play, play)
