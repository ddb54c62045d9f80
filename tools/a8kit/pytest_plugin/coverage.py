"""`--atari-cov`: gathers coverage from every test and every xdist worker, and reports it."""

import os
from collections.abc import Iterator
from contextlib import suppress
from itertools import groupby
from pathlib import Path
from typing import Any

import pytest

from a8kit.emulator.debug.coverage import Coverage, ProgramCoverage
from a8kit.errors import A8Error, printable
from a8kit.host.outputs import write_output
from a8kit.host.programs import load_program

_WORKER_KEY = "a8kit_coverage"


class CoveragePlugin:
    def __init__(self, config: pytest.Config) -> None:
        self.coverage = Coverage(timed=False)
        self._config = config
        self._complaints: list[str] = []

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        self.coverage.merge(getattr(node, "workeroutput", {}).get(_WORKER_KEY, []))

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        worker_output = getattr(self._config, "workeroutput", None)
        if worker_output is not None:
            worker_output[_WORKER_KEY] = self.coverage.to_data()
            return
        self._fit_to_sources()
        self._complaints = [*self._missing_sources(), *self._write_lcov(), *self._shortfalls()]
        if self._complaints and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    def pytest_terminal_summary(self, terminalreporter: pytest.TerminalReporter) -> None:
        terminalreporter.section("Atari BASIC coverage")
        rows = [("Program", "Lines", "Missed", "Cover", "Missing")]
        for _, program in sorted(self.coverage.programs.items()):
            lines, missed = str(len(program.executable)), str(len(program.missed))
            percent = f"{int(_percent(program))}%"
            rows.append((self._shown(program), lines, missed, percent, _ranges(program)))
        width = max(len(row[0]) for row in rows)
        for name, lines, missed, cover, missing in rows:
            line = f"{name:{width}}  {lines:>5}  {missed:>6}  {cover:>5}  {missing}"
            terminalreporter.line(line.rstrip())
        for complaint in self._complaints:
            terminalreporter.line(complaint, red=True)

    def _fit_to_sources(self) -> None:
        """Leave out the programs from elsewhere, and bring in those that never ran."""
        start = self._config.invocation_params.dir
        if paths := [(start / it).resolve() for it in self._config.option.atari_cov_source or ()]:
            starts = tuple(f"{path}{end}" for path in paths for end in "/:")
            programs = self.coverage.programs.items()
            self.coverage.programs = {k: v for k, v in programs if f"{k}/".startswith(starts)}
        for file in (file for path in paths for file in _program_files(path)):
            with suppress(A8Error):
                self.coverage.of(load_program(file))

    def _missing_sources(self) -> Iterator[str]:
        for path in self._config.option.atari_cov_source or ():
            if not (self._config.invocation_params.dir / path).exists():
                yield f"--atari-cov-source {printable(path)}: there is no such file or folder"

    def _write_lcov(self) -> Iterator[str]:
        if path := self._config.option.atari_cov_lcov:
            try:
                write_output(
                    self._config.invocation_params.dir / path, os.fsencode(self.coverage.lcov())
                )
            except A8Error as error:
                yield str(error)

    def _shortfalls(self) -> Iterator[str]:
        minimum = self._config.option.atari_cov_fail_under
        if minimum is None:
            return
        if not self.coverage.programs:
            yield "no BASIC program was run from its source, so there is no coverage"
        for program in self.coverage.programs.values():
            if _percent(program) < minimum:
                yield f"{self._shown(program)}: coverage is under {minimum:g}%"

    def _shown(self, program: ProgramCoverage) -> str:
        relative = os.path.relpath(program.name, self._config.invocation_params.dir)
        return printable(program.name if relative.startswith("..") else relative)


def _program_files(path: Path) -> list[Path]:
    if path.is_file():
        return [path]
    return [file for file in path.rglob("*") if file.suffix.lower() in (".bas", ".lst")]


def _percent(program: ProgramCoverage) -> float:
    lines = len(program.executable)
    return 100 * (lines - len(program.missed)) / lines if lines else 100


def _ranges(program: ProgramCoverage) -> str:
    """The BASIC line numbers that never ran, with each unbroken run as first-last."""
    runs = groupby(program.executable, key=lambda number: not program.hits[number])
    missed = [list(numbers) for is_missed, numbers in runs if is_missed]
    return ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in missed)
