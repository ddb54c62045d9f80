"""`explore`: plays a program unaided, and says what it reached, what not, and what went wrong."""

import re
from collections.abc import Iterator, Sequence
from functools import partial, reduce
from operator import or_
from pathlib import Path
from typing import NamedTuple, Unpack

from a8kit.basic import Reading
from a8kit.diagnostics import A8Error, StrPath
from a8kit.files.host import make_folder, read_start
from a8kit.files.launch import Launch, prepare_basic_launch
from a8kit.files.outputs import Output, OutputKind
from a8kit.files.programs import ProgramFile
from a8kit.files.settings import Options
from a8kit.generate.explore.findings import Reproduction, investigate
from a8kit.generate.explore.scoring import score
from a8kit.generate.explore.suites import as_test, fewest
from a8kit.generate.search.goals import Goal, Goals
from a8kit.generate.search.scheduler import DEFAULT_SECONDS, JOB_SECONDS, Budget, Progress, Search
from a8kit.generate.writing import Test, identifier, pytest_text, script_text
from a8kit.workers import Workers

_OPPOSITE = {"true": "false", "false": "true"}

_MARK = "Written by a8kit explore"
_SCRIPT_NAME = re.compile(r"(error|hang|jam|bad-input)(-\d+)?(-line-\d+|-at-[\w-]+)?\.txt")


def gaps(goals: Goals, reached: int, reading: Reading) -> list[Goal]:
    """List the statements and branches that were not reached.

    Statements that follow a missed statement or branch in the same line are left out. Bit n of
    `reached` says whether `goals.all[n]` was reached.
    """
    outcomes = [(goal, bool(reached >> index & 1)) for index, goal in enumerate(goals.all)]
    if reading.is_transformed:
        outcomes = _as_written(goals, outcomes, reading)
    return list(_first_misses(outcomes))


def _first_misses(outcomes: list[tuple[Goal, bool]]) -> Iterator[Goal]:
    has_run, line = True, None
    for goal, is_reached in outcomes:
        if goal.starts_line:
            has_run, line = True, goal.line
        if has_run and not is_reached and (goal.branch or goal.line == line):
            yield goal
            line = None
        if goal.branch is None:
            has_run = is_reached


def _as_written(
    goals: Goals, outcomes: list[tuple[Goal, bool]], reading: Reading
) -> list[tuple[Goal, bool]]:
    """Map the goals of a compiled program back to the source that its author wrote.

    A line is a row of the source. The compiler's own statements are left out, and one of the
    author's that became several is reached if any of them is.
    """
    places, files = reading.source_map.places, list(reading.source_map.texts)
    written: dict[tuple[int, int, int, str], tuple[Goal, bool]] = {}
    for where, (goal, is_reached) in zip(goals.places, outcomes, strict=True):
        if place := places.get(where):
            span, branch = place.span, goal.branch
            branch = _OPPOSITE.get(branch, branch) if branch and place.is_negated else branch
            text = place.text if span.file == files[0] else f"{place.text} (in {span.file})"
            key = files.index(span.file), span.line, span.column, branch or ""
            is_reached |= key in written and written[key][1]
            written[key] = Goal(span.line, text, branch, starts_line=False), is_reached
    keys = sorted(written)
    firsts = {key[:2]: key for key in reversed(keys)}
    return [
        (written[key][0]._replace(starts_line=key == firsts[key[:2]]), written[key][1])
        for key in keys
    ]


class Fault(NamedTuple):
    """One distinct way in which the program went wrong."""

    kind: str
    """One of "error", "hang", "jam", and "bad input" for a word typed in place of a number."""
    number: int | None
    line: int | None
    message: str
    script: Path
    repeats: bool
    """Whether the script was seen to reproduce the fault. If not, it depends on exact timing."""
    row: str | None
    """In a compiled or minified program, the FILE:ROW that the author wrote."""


class Exploration(NamedTuple):
    line_coverage: float
    branch_coverage: float
    faults: list[Fault]
    unreached: list[Goal]
    """Each statement that begins a stretch that never ran, and each branch never taken."""
    suite: Path
    tests: int
    suite_line_coverage: float
    suite_branch_coverage: float
    runs: int
    moves: int
    frames: int
    seconds: float
    mutants_caught: int
    mutants_tried: int
    mutants: int
    """How many mutants the program has. Those that were tried are drawn from them at random."""


def explore(
    program: StrPath | ProgramFile,
    folder: StrPath,
    *,
    seconds: float = DEFAULT_SECONDS,
    frames: int | None = None,
    search_seed: int = 0,
    jobs: int = 1,
    files: Sequence[StrPath] = (),
    drives: Sequence[StrPath] = (),
    progress: Progress | None = None,
    **options: Unpack[Options],
) -> Exploration:
    """Play a program automatically, and write a pytest file and a script per fault in `folder`.

    The search runs for `seconds`, or for `frames` if that is given.

        found = explore("game.bas", "found", seconds=30)
        assert not [fault for fault in found.faults if fault.kind != "bad input"]
    """
    budget = Budget(seconds, frames, search_seed)
    budget.check()
    subject = prepare_basic_launch(program, files, drives, options)
    # pytest refuses two files of one name, and test_NAME.py is what the user's own is called.
    suite = Path(folder, f"test_{identifier(subject.program.name)}_explored.py")
    _prepare(suite)
    with Workers(jobs, JOB_SECONDS) as workers:
        search = Search((subject,), budget, workers)
        search.run(progress)
        goals, reached = search.goals, search.knowledge.reached
        findings = [*workers.in_order(partial(investigate, subject), search.failures.values())]
        # Collisions are on by default, so a test needs to name the option only to turn them off.
        quick = subject if search.subjects[0].options["collisions"] else search.subjects[0]
        games = workers.in_order(partial(as_test, quick), fewest(search.goal_positions))
        # Two games that were cut back to a check that they share have become the same test.
        tests = list({repr(it.test): it for it in games if it}.values())
        mutation = score(quick, tests, search.spent, search_seed, workers)
    tested = reduce(or_, (it.reached for it in tests), 0)
    reached |= tested
    named = {f"game_{n}": it.test for n, it in enumerate(tests, 1)}
    _write_suite(suite, quick, named)
    return Exploration(
        goals.line_share(reached),
        goals.branch_share(reached),
        list(_write_scripts(Path(folder), subject, [it for it in findings if it])),
        gaps(goals, reached, subject.program.reading),
        suite,
        len(named),
        goals.line_share(tested),
        goals.branch_share(tested),
        search.runs,
        search.moves,
        search.frames,
        search.seconds,
        *mutation,
    )


def _prepare(suite: Path) -> None:
    make_folder(suite.parent)
    _output(suite)


def _output(path: Path) -> Output:
    if path.is_file() and not _is_ours(path):
        raise A8Error("explore didn't write it, so it is left alone; name another folder", path)
    return Output(path, OutputKind.TEXT)


def _is_ours(path: Path) -> bool:
    return _MARK.encode() in read_start(path, 2 * len(_MARK))


def _write_suite(path: Path, subject: Launch, tests: dict[str, Test]) -> None:
    heading = f"{_MARK}, which replaces this file unless this line is changed."
    _output(path).write(pytest_text(subject, tests, heading, path.parent).encode())


def _write_scripts(folder: Path, subject: Launch, findings: list[Reproduction]) -> Iterator[Fault]:
    """Write a script for each fault.

    The scripts of an earlier search are deleted, since their faults may have been mended.
    """
    for old in folder.iterdir():
        if _SCRIPT_NAME.fullmatch(old.name) and old.is_file() and _is_ours(old):
            old.unlink()
    for finding in sorted(findings, key=lambda it: (it.kind == "bad input", it.line or 0)):
        path, heading = folder / f"{finding.name}.txt", f"{_MARK}.\n{finding.message}"
        text = script_text(finding.moves, heading, subject.options.get("seed", 0))
        _output(path).write(text.encode())
        kind, number, line, message = finding.kind, finding.number, finding.line, finding.message
        yield Fault(kind, number, line, message, path, finding.repeats, finding.row)
