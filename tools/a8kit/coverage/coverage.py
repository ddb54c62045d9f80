"""Which parts of which BASIC programs ran, and where the emulated time went."""

import pickle
from collections.abc import Callable, Iterable, Iterator
from itertools import count
from pathlib import Path
from typing import Any, NamedTuple

from a8kit.coverage.counts import CoveredFile, ProgramCoverage
from a8kit.coverage.lcov import lcov_record, write_lcov
from a8kit.coverage.written import WrittenCoverage, as_written
from a8kit.diagnostics import StrPath
from a8kit.files.programs import ProgramFile

__all__ = ["Coverage", "LineTime", "ProgramCoverage"]


class LineTime(NamedTuple):
    """One row of a profile."""

    file: str
    row: int
    number: int
    hits: int
    seconds: float
    text: str


class Coverage:
    """Collects coverage counts and line times over any number of runs. Pass it to `Atari`."""

    def __init__(self, timed: bool = True) -> None:
        self.timed = timed
        """Whether to measure the time in each line. A machine runs faster if it only counts."""
        self.samples_machine_code = False
        """Whether a program compiled to machine code is timed and not counted. It can't be both."""
        self.flushers: list[Callable[[], None]] = []
        """Functions that fetch the counts that each running machine holds until they are read."""
        self._programs: dict[str, ProgramCoverage] = {}

    @property
    def programs(self) -> dict[str, ProgramCoverage]:
        """Each program's counts, by the absolute path of its source file, or IMAGE:NAME.

        A compiled or minified program is told in its author's terms, with an entry for each file.
        """
        return as_written(self.as_run.values())

    @property
    def as_run(self) -> dict[str, ProgramCoverage]:
        """Each program's counts by the lines that actually ran, not mapped back to its source."""
        self._flush()
        return self._programs

    @as_run.setter
    def as_run(self, programs: dict[str, ProgramCoverage]) -> None:
        self._programs = programs

    def of(self, file: ProgramFile) -> ProgramCoverage:
        """Find or create a program's counts, without fetching new ones from running machines."""
        member = file.name.partition(f"{file.path.name}:")[2] if file.file.member else ""
        source = CoveredFile(str(file.path.resolve()), member, file.program, file.source_lines)
        if written := file.reading.transformed_map:
            included = {name: str(Path(name).resolve()) for name in written.texts}
            source = source._replace(places=written.places, texts=written.texts, included=included)
        return self._of(source)

    def credit_disks_to(self, listings: Iterable[ProgramCoverage]) -> None:
        """Move the counts of each program on a disk to the host files with the same lines."""
        hosted = [it for it in listings if not it.source.member]
        for built in [it for it in self.as_run.values() if it.source.member]:
            program = built.source.program
            alike = [it for it in hosted if it.source.program.lines == program.lines]
            # Tokens don't hold the variables' names, so those decide between look-alikes.
            same = [it for it in alike if it.source.program.variables == program.variables]
            for listing in same or alike:
                listing.add(*_counts_of(built))
            if alike:
                del self._programs[built.name]

    def profile(self) -> list[LineTime]:
        """Every line that ran, the slowest first."""
        lines = [line for program in self.programs.values() for line in _line_times(program)]
        return sorted(lines, key=lambda line: -line.seconds)

    def lcov(self, *, branches: bool = False) -> str:
        """Return LCOV text that names each program by its key in `programs`.

        For genhtml, use `write_lcov`.
        """
        return "".join(lcov_record(it, it.name, it.source.rows, branches) for it in self._sorted())

    def write_lcov(self, path: StrPath, *, branches: bool = False) -> bool:
        """Write LCOV whose sources are all text files, and tell whether there was any to write."""
        return write_lcov(path, self._sorted(), branches)

    def write_html(self, folder: StrPath) -> None:
        """Write index.html, and a page for each program with what never ran marked."""
        from a8kit.coverage.html_report import write_html

        write_html(folder, self._sorted())

    def to_data(self) -> bytes:
        """All that has been counted, for `merge` in another process of the same test run."""
        return pickle.dumps(
            [(it.source, _counts_of(it)) for _name, it in sorted(self.as_run.items())]
        )

    def merge(self, data: bytes) -> None:
        for source, counts in pickle.loads(data):
            self._of(source).add(*counts)

    def _flush(self) -> None:
        for flush in list(self.flushers):
            flush()

    def _sorted(self) -> list[ProgramCoverage]:
        return sorted(self.programs.values(), key=lambda it: it.name)

    def _of(self, source: CoveredFile) -> ProgramCoverage:
        """Find or start the counts of a program.

        A file may hold another program from one run to the next. Each has its own counts.
        """
        first_name = name = f"{source.path}:{source.member}" if source.member else source.path
        versions = count(2)
        while known := self._programs.get(name):
            is_same_text = [*known.source.texts.values()] == [*source.texts.values()]
            if is_same_text and known.source.program.lines == source.program.lines:
                return known
            name = f"{first_name} (version {next(versions)})"
        self._programs[name] = ProgramCoverage(name, source, self._flush)
        return self._programs[name]


def _counts_of(program: ProgramCoverage) -> tuple[Any, ...]:
    """The arguments with which `ProgramCoverage.add` takes in a program's counts."""
    return program.hits, program.statement_hits, program.outcome_hits, program.statement_seconds


def _line_times(program: ProgramCoverage) -> Iterator[LineTime]:
    hits, seconds = program.hits, program.seconds
    for number, line in program.lines.items():
        if hits[number] or seconds[number]:
            text = line.text.strip()
            if isinstance(program, WrittenCoverage) and not text.startswith(str(number)):
                text = f"[{line.row}] {text}"
            yield LineTime(program.name, line.row, number, hits[number], seconds[number], text)
