"""`--atari-mutate`: changes a program one thing at a time, and lists what no test noticed."""

import os
import re
import time
from collections.abc import Generator, Iterator
from itertools import groupby
from typing import NamedTuple

import pytest
from _pytest.runner import runtestprotocol

from a8kit.basic.mutation import GRACE_FRAMES, SLOWDOWN, Mutant, mutants
from a8kit.coverage.coverage import Coverage
from a8kit.diagnostics import A8Error, printable
from a8kit.emulator.errors import RunError
from a8kit.emulator.machine import Machine
from a8kit.files.file import File
from a8kit.files.programs import ProgramFile
from a8kit.files.project import load_for_project
from a8kit.workers import Workers, core_count


class _Baseline(NamedTuple):
    """What a test did with the program as it is."""

    item: pytest.Item
    statements: frozenset[tuple[int, int]]
    frames: int


class MutationPlugin:
    def __init__(self, config: pytest.Config) -> None:
        self._option = option = config.option
        try:
            self._file = load_for_project(config.invocation_params.dir / option.atari_mutate)
        except A8Error as error:
            raise pytest.UsageError(f"--atari-mutate: {error}") from None
        self._mutants = list(mutants(self._file.reading, _line_range(option.atari_mutate_lines)))
        self.coverage: Coverage | None = None
        """The coverage of the test that is running, while the program is not yet mutated."""
        self.mutant: Mutant | None = None
        self._baselines: list[_Baseline] = []
        self._machines: list[Machine] = []
        self._frame_limit = 0
        self._has_passed = self._has_run_program = self._has_failed = False
        self._report: list[str] = []

    # What the fixture asks

    def substitute(self, program: File | ProgramFile) -> File | ProgramFile:
        """Return the current mutant if `program` is the one being mutated, or else `program`."""
        try:
            file = program if isinstance(program, ProgramFile) else load_for_project(program)
        except A8Error:
            return program
        if file.program != self._file.program or not file.path.samefile(self._file.path):
            return program
        self._has_run_program = True
        return program if self.mutant is None else file.with_reading(self.mutant.reading)

    def watch(self, machine: Machine) -> None:
        self._machines.append(machine)
        if self.mutant:
            machine.subscribe(self._limit_frames)

    def _limit_frames(self, _: object) -> None:
        if sum(it.frame for it in self._machines) > self._frame_limit:
            raise RunError("the mutant takes far longer than the program did")

    # The first run of the tests

    @pytest.hookimpl(wrapper=True)
    def pytest_runtest_protocol(self, item: pytest.Item) -> Generator[None, object, object]:
        self.coverage, self._machines = Coverage(timed=False), []
        self._has_passed = self._has_run_program = False
        result = yield
        if self._has_passed and self._has_run_program:
            statements = frozenset(self.coverage.of(self._file).statement_hits)
            frames = sum(it.frame for it in self._machines)
            self._baselines.append(_Baseline(item, statements, frames))
        self.coverage = None
        return result

    def pytest_runtest_logreport(self, report: pytest.TestReport) -> None:
        self._has_passed |= report.when == "call" and report.passed

    # The mutants

    @pytest.hookimpl(wrapper=True)
    def pytest_runtestloop(self, session: pytest.Session) -> Generator[None, object, object]:
        result = yield
        if self._option.collectonly:
            return result
        name = self._option.atari_mutate
        if session.testsfailed:
            self._report = ["no mutant was tried, since the tests must pass first"]
        elif not self._baselines:
            self._fail(session, f"no test passes {name} to the atari fixture's run()")
        elif not self._mutants:
            self._fail(session, f"there is nothing to change in those lines of {name}")
        else:
            self._baselines.sort(key=lambda it: it.frames)
            self._judge_all(session)
        return result

    def _judge_all(self, session: pytest.Session) -> None:
        start, reading = time.monotonic(), self._file.reading
        unchanged = Mutant(reading, reading.tree.lines[0], 0)
        if self._try_tests(unchanged, self._baselines):
            # The test that failed has been moved to the front.
            name = self._baselines[0].item.nodeid
            self._fail(session, f"{name} fails when it is run again, so it would catch any mutant")
            return
        verdicts = list(self._verdicts(session.config))
        judged = list(zip(self._mutants, verdicts, strict=True))
        survivors = [mutant for mutant, is_caught in judged if is_caught is False]
        unreached = [mutant for mutant, is_caught in judged if is_caught is None]
        caught, total = verdicts.count(True), len(verdicts)
        self._report = list(self._survivor_lines(survivors))
        if unreached:
            numbers = dict.fromkeys(str(self._line_of(it)) for it in unreached)
            self._report.append(f"No test reaches a statement in these lines: {', '.join(numbers)}")
        self._report.append(
            f"{total} mutants: {caught} caught ({100 * caught // total}%), "
            f"{len(survivors)} survived, {len(unreached)} not reached, "
            f"in {time.monotonic() - start:.1f}s"
        )
        minimum = self._option.atari_mutate_fail_under
        if minimum is not None and 100 * caught < minimum * total:
            self._fail(session, f"fewer than {minimum:g}% of the mutants were caught")

    def _verdicts(self, config: pytest.Config) -> Iterator[bool | None]:
        """Try each mutant in a fork, since collected tests can't be sent to another process."""
        terminal = config.pluginmanager.get_plugin("terminalreporter")
        count = self._option.atari_mutate_jobs or core_count()
        with Workers(count, start_method="fork") as workers:
            verdicts = workers.in_order(self.is_caught, range(len(self._mutants)))
            try:
                for done, verdict in enumerate(verdicts, 1):
                    if terminal and terminal.isatty:
                        terminal.rewrite(f"mutant {done} of {len(self._mutants)}", erase=True)
                    yield verdict
            except A8Error:
                pytest.exit("a process that was trying mutants has died", 1)

    def is_caught(self, index: int) -> bool | None:
        """Whether a test fails on a mutant, or None if no test reaches it."""
        mutant = self._mutants[index]
        places = mutant.places_that_use_it
        reaching = [it for it in self._baselines if not it.statements.isdisjoint(places)]
        return self._try_tests(mutant, reaching) if reaching else None

    def _try_tests(self, mutant: Mutant, tests: list[_Baseline]) -> bool:
        self.mutant = mutant
        try:
            for test in list(tests):
                self._machines, self._frame_limit = [], SLOWDOWN * test.frames + GRACE_FRAMES
                self._has_failed = False
                runtestprotocol(test.item, log=False)
                if self._has_failed:
                    # A test that catches one mutant tends to catch the next.
                    self._baselines.remove(test)
                    self._baselines.insert(0, test)
                    return True
            return False
        finally:
            self.mutant = None

    @pytest.hookimpl(wrapper=True, tryfirst=True)
    def pytest_runtest_makereport(self) -> Generator[None, pytest.TestReport, pytest.TestReport]:
        """Note a failure on a mutant, and keep it from pytest, to which a subtest would send it."""
        report = yield
        if self.mutant and report.failed:
            self._has_failed, report.outcome = True, "passed"
        return report

    @pytest.hookimpl(wrapper=True)
    def pytest_report_teststatus(self) -> Generator[None, object, object]:
        status = yield
        return ("", "", "") if self.mutant else status

    def _line_of(self, mutant: Mutant) -> int:
        """The mutant's line as its author knows it: the BASIC number, or in a source the row."""
        return mutant.place.row if self._file.reading.is_transformed else mutant.changed.number

    def _survivor_lines(self, survivors: list[Mutant]) -> Iterator[str]:
        for _, group in groupby(survivors, key=lambda it: (it.changed.number, it.place.row)):
            first, *others = group
            place, original = first.place, first.original.tree.lines
            unchanged = next(it for it in original if it.number == first.changed.number)
            is_main = place.file == self._file.name
            file = self._option.atari_mutate if is_main else os.path.relpath(place.file)
            yield f"{file}:{place.row}:"
            yield f"  - {first._replace(changed=unchanged).listed}"
            yield from (f"  + {it.listed}" for it in (first, *others))

    def _fail(self, session: pytest.Session, reason: str) -> None:
        self._report.append(reason)
        session.testsfailed += 1

    # The annotation is a string because pytest gives the class a public name only from 8.4.
    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        if self._report:
            terminalreporter.section("Atari BASIC mutants")
        for line in self._report:
            terminalreporter.line(printable(line))


def _line_range(text: str | None) -> range | None:
    if text is None:
        return None
    if not (found := re.fullmatch(r"([0-9]{1,5})(?:-([0-9]{1,5}))?", text)):
        raise pytest.UsageError("--atari-mutate-lines takes a line, or a range such as 100-250")
    return range(int(found[1]), int(found[2] or found[1]) + 1)
