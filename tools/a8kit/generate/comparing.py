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
from a8kit.generate.sessions.differences import Difference, describe
from a8kit.generate.sessions.judging import Judgement, Turn, judge, shortened
from a8kit.generate.sessions.pairs import STATE
from a8kit.generate.sessions.session import State
from a8kit.script.parsing import read_script
from a8kit.script.steps import Step, follow, seed_of
from a8kit.workers import Workers

_FEWEST_TELLING_WAITS, _LEAST_SHARE_REACHED = 10, 0.5
_FIRST_DEVICE_ERROR = 128


class Comparison(NamedTuple):
    difference: Difference | None
    """The first difference, if there is one. As a string, it shows the inputs and both screens."""
    waits_compared: int
    timing_differences: int
    """The number of waits at which only timing made the programs differ. These are ignored."""
    line_coverage: float | None
    """The share of the old program's lines that exploring reached, from 0 to 1."""
    doubt: str | None = None
    """Why "no difference" means next to nothing, if it does."""

    @property
    def shows_little(self) -> bool:
        return self.doubt is not None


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
    new_files: Sequence[StrPath] | None = None,
    new_drives: Sequence[StrPath] | None = None,
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Comparison:
    """Give both programs the same inputs and random numbers, and compare all their output.

    The inputs come from `scripts`, and then from exploring for `seconds` or `frames`. With none
    of the three, it explores for ten seconds. The `new_` arguments are for the new program alone.

        result = compare("game.bas", "small.bas", seconds=5)
        assert not (result.difference or result.doubt), result.difference or result.doubt
    """
    budget = Budget(DEFAULT_SECONDS if seconds is None else seconds, frames, search_seed)
    budget.check()
    subjects: tuple[Launch, ...] = (
        prepare_basic_launch(old, files, drives, options),
        prepare_basic_launch(
            new,
            files if new_files is None else new_files,
            drives if new_drives is None else new_drives,
            options | (new_options or {}),
        ),
    )
    if new_options or subjects[0].program.program.dialect != subjects[1].program.program.dialect:
        subjects = tuple(replace(it, dictates_rnd=True) for it in subjects)
    waits = timing_differences = 0
    doubt = None
    for steps in [read_script(path) for path in scripts]:
        seeded = [it.with_options(seed=seed_of(steps, it.options.get("seed"))) for it in subjects]
        turns = list(_turns(steps))
        verdict = judge(seeded, turns)
        waits += len(verdict.halts)
        timing_differences += verdict.timing_differences
        if verdict.difference:
            return Comparison(verdict.difference, waits, timing_differences, None)
        if (last := verdict.halts[-1]).state is State.REFUSED:
            raise A8Error(f"the script fails on {subjects[0].program.name}: {last.message}")
        doubt = doubt or _doubt_about_script(verdict, len(turns))
    if scripts and seconds is None and frames is None:
        return Comparison(None, waits, timing_differences, None, doubt)
    with Workers(jobs, JOB_SECONDS) as workers:
        search = Search(subjects, budget, workers)
        search.run(progress)
    waits += search.waits_compared
    timing_differences += search.timing_differences
    difference = search.difference and shortened(search.subjects, search.difference)
    return Comparison(
        difference,
        waits,
        timing_differences,
        search.goals.line_share(search.knowledge.reached),
        None if difference else doubt or _doubt_about_search(search, waits - timing_differences),
    )


def _doubt_about_script(verdict: Judgement, turns: int) -> str | None:
    last = verdict.halts[-1]
    if last.state in (State.ERROR, State.JAMMED) and len(verdict.halts) < max(turns, 2):
        return f"before the script's end, each program {describe(last)}"
    if len(verdict.halts) < turns or STATE in verdict.unsteady:
        return "speed alone took the programs different ways before the script's end"
    return None


def _doubt_about_search(search: Search, waits: int) -> str | None:
    """Say why a search that found no difference has seen too little, if it has."""
    has_seen_most = search.goals.statement_share(search.knowledge.reached) >= _LEAST_SHARE_REACHED
    for halt, path in search.failures.values():
        lacks_file = (halt.number or 0) >= _FIRST_DEVICE_ERROR
        is_at_once = len(path) == 1 and not search.has_found_input
        if halt.state is not State.BUSY and (is_at_once or (lacks_file and not has_seen_most)):
            return f"early on, each program {describe(halt)}"
    has_ended = search.has_finished and not search.knowledge.endless
    if not (search.has_found_input or has_seen_most or has_ended):
        return "most of the old program never ran, and it was never seen to wait for input"
    is_under_way = not (search.has_found_input or search.has_finished or search.knowledge.endless)
    if is_under_way and search.goals.has_output_outside(search.knowledge.reached):
        return "the programs were still on their way. Allow more --seconds"
    if search.is_exhausted() and waits > 0:
        return None
    if waits < min(_FEWEST_TELLING_WAITS, search.timing_differences):
        return "the programs differed at most waits, in output that also depends on their speed"
    if waits < _FEWEST_TELLING_WAITS:
        return "too little was compared. Allow more --seconds, or give a --script"
    return None


def _turns(steps: Sequence[Step]) -> Iterator[Turn]:
    """Split a script into turns.

    Each input begins a turn, so the programs are compared just before it.
    """
    starts = [0, *(index for index, step in enumerate(steps) if step.is_input)]
    for start, end in zip(starts, [*starts[1:], len(steps)], strict=True):
        yield Turn([step.written for step in steps[start:end]], partial(follow, steps[start:end]))
