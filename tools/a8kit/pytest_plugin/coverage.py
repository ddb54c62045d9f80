"""`--atari-cov`: gathers coverage from every test and every xdist worker, and reports it."""

import os
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import pytest

from a8kit.coverage.counts import ProgramCoverage
from a8kit.coverage.coverage import Coverage
from a8kit.coverage.report_files import shown_name
from a8kit.diagnostics import A8Error, printable
from a8kit.files.file import open_file
from a8kit.files.outputs import Output, OutputKind
from a8kit.files.project import load_for_project
from a8kit.pytest_plugin.coverage_table import gaps, table

_WORKER_KEY = "a8kit_coverage"
_GAPS_SHOWN = 40
"""The most gaps that are shown for each program, unless pytest is verbose."""


class CoveragePlugin:
    def __init__(self, config: pytest.Config) -> None:
        self.coverage = Coverage(timed=False)
        self._config = config
        self._option = config.option
        self._start = config.invocation_params.dir
        self._complaints: list[str] = []
        """The messages about coverage, each of which fails the run."""
        self._notes: list[str] = []
        if name := self._option.atari_cov_lcov:
            try:
                Output(self._start / name, OutputKind.LCOV)
            except A8Error as error:
                raise pytest.UsageError(f"--atari-cov-lcov: {error}") from error

    @pytest.hookimpl(optionalhook=True)
    def pytest_testnodedown(self, node: Any) -> None:
        # A worker that crashed has sent nothing.
        if data := getattr(node, "workeroutput", {}).get(_WORKER_KEY):
            self.coverage.merge(data)

    def pytest_sessionfinish(self, session: pytest.Session) -> None:
        worker_output = getattr(self._config, "workeroutput", None)
        if worker_output is not None:
            worker_output[_WORKER_KEY] = self.coverage.to_data()
            return
        self._fit_to_sources()
        self._write(self._option.atari_cov_lcov, self._write_lcov)
        self._write(self._option.atari_cov_html, self._write_html)
        self._complaints += self._shortfalls()
        if self._complaints and session.exitstatus == pytest.ExitCode.OK:
            session.exitstatus = pytest.ExitCode.TESTS_FAILED

    # The annotation is a string because pytest gives the class a public name only from 8.4.
    def pytest_terminal_summary(self, terminalreporter: "pytest.TerminalReporter") -> None:
        terminalreporter.section("Atari BASIC coverage")
        programs = {self._shown(it): it for _, it in sorted(self.coverage.programs.items())}
        lines = list(table(programs, self._option.atari_cov_branch))
        for name, program in programs.items() if self._option.atari_cov_branch else ():
            found = list(gaps(name, program))
            if len(found) > _GAPS_SHOWN and getattr(self._option, "verbose", 0) <= 0:
                more = len(found) - _GAPS_SHOWN
                found[_GAPS_SHOWN:] = [f"{name}: and {more} more, which -v shows"]
            lines += ["", *found] if found else []
        for line in [*lines, *map(printable, self._notes)]:
            terminalreporter.line(line)
        for complaint in self._complaints:
            terminalreporter.line(printable(complaint), red=True)

    def _fit_to_sources(self) -> None:
        """Apply `--atari-cov-source`: add its programs that never ran, and drop those outside it.

        The counts of a program that ran from a disk are moved to the host files with its lines.
        """
        names = self._option.atari_cov_source or ()
        paths = [(self._start / name).resolve() for name in names]
        loaded = [program for name in names for program in self._load_source(name)]
        wanted = [
            it
            for it in self.coverage.as_run.values()
            if not paths or it in loaded or any(map(Path(it.source.path).is_relative_to, paths))
        ]
        self.coverage.credit_disks_to(wanted)
        programs = self.coverage.as_run
        self.coverage.as_run = {it.name: it for it in wanted if it.name in programs}

    def _load_source(self, name: str) -> Iterator[ProgramCoverage]:
        if not (self._start / name).exists():
            self._complaints.append(f"--atari-cov-source {name}: there is no such file or folder")
            return
        for file in self._program_files(self._start / name):
            try:
                if not (opened := open_file(file)).is_disk:
                    yield self.coverage.of(load_for_project(opened))
            except A8Error as error:
                self._unreadable(file, str(error.diagnostics[0]))

    def _program_files(self, path: Path) -> Iterator[Path]:
        if not path.is_dir():
            yield path
            return
        walk = os.walk(path, onerror=lambda it: self._unreadable(Path(it.filename), str(it)))
        for folder, subfolders, names in walk:
            subfolders[:] = sorted(
                it for it in subfolders if not _belongs_to_a_tool(Path(folder, it))
            )
            files = (Path(folder, name) for name in sorted(names))
            yield from (file for file in files if file.suffix.lower() in (".bas", ".lst"))

    def _unreadable(self, file: Path, reason: str) -> None:
        """Report a source that can't be read.

        Left out in silence, a broken listing would raise the figures.
        """
        name = shown_name(str(file), str(self._start))
        reason = reason.replace(str(file), name)
        is_gated = self._option.atari_cov_fail_under is not None
        messages = self._complaints if is_gated else self._notes
        messages.append(f"{name} can't be read, so it has no coverage: {reason}")

    def _write(self, name: str | None, write: Callable[[str], None]) -> None:
        try:
            if name:
                write(name)
        except A8Error as error:
            self._complaints.append(str(error))

    def _write_lcov(self, name: str) -> None:
        if not self.coverage.write_lcov(self._start / name, branches=self._option.atari_cov_branch):
            self._notes.append(f"{name} is not written, because there is no BASIC line to report")

    def _write_html(self, name: str) -> None:
        self.coverage.write_html(self._start / name)
        self._notes.append(f"HTML report: {Path(name, 'index.html')}")

    def _shortfalls(self) -> Iterator[str]:
        minimum = self._option.atari_cov_fail_under
        if minimum is None:
            return
        if not self.coverage.programs:
            yield "no BASIC program was run from its source, so there is no coverage"
        for program in self.coverage.programs.values():
            if program.totals().percent(self._option.atari_cov_branch) < minimum:
                yield f"{self._shown(program)}: coverage is under {minimum:g}%"

    def _shown(self, program: ProgramCoverage) -> str:
        return printable(shown_name(program.name, str(self._start)))


def _belongs_to_a_tool(folder: Path) -> bool:
    """Whether a folder is to be left out of the search for sources.

    Hidden folders and virtual environments hold other people's programs.
    """
    return folder.name.startswith(".") or os.path.exists(folder / "pyvenv.cfg")
