"""Which parts of which BASIC programs ran, and where the emulated time went."""

import pickle
from collections.abc import Callable, Iterable
from itertools import count
from pathlib import Path
from typing import NamedTuple

from a8kit.emulator.debug.counts import ProgramCoverage, Source
from a8kit.emulator.debug.lcov import lcov_record, write_lcov
from a8kit.host.files import StrPath
from a8kit.host.programs import ProgramFile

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
    """Collects over any number of runs: pass it to `Atari`."""

    def __init__(self, timed: bool = True) -> None:
        self.timed = timed
        """Whether `seconds` is wanted. A machine runs faster if it only has to count."""
        self.flushers: list[Callable[[], None]] = []
        """Counts stay inside a running machine until they are read. Each of these fetches them."""
        self._programs: dict[str, ProgramCoverage] = {}

    @property
    def programs(self) -> dict[str, ProgramCoverage]:
        """By the absolute path of the source file, or IMAGE:NAME."""
        self._flush()
        return self._programs

    @programs.setter
    def programs(self, programs: dict[str, ProgramCoverage]) -> None:
        self._programs = programs

    def of(self, file: ProgramFile) -> ProgramCoverage:
        """The counts of this program, which start at zero. This doesn't flush."""
        is_hosted = Path(file.name) == file.path
        member = "" if is_hosted else file.name.partition(f"{file.path.name}:")[2]
        return self._of(Source(str(file.path.resolve()), member, file.program, file.source_lines))

    def credit_disks_to(self, listings: Iterable[ProgramCoverage]) -> None:
        """Move the counts of each program on a disk to the host files with the same lines."""
        hosted = [it for it in listings if not it.source.member]
        for built in [it for it in self.programs.values() if it.source.member]:
            program = built.source.program
            alike = [it for it in hosted if it.source.program.lines == program.lines]
            # Tokens don't hold the variables' names, so those decide between look-alikes.
            same = [it for it in alike if it.source.program.variables == program.variables]
            for listing in same or alike:
                listing.add(built.hits, built.statement_hits, built.outcome_hits, built.seconds)
            if alike:
                del self._programs[built.name]

    def profile(self) -> list[LineTime]:
        """Every line that ran, the slowest first."""
        lines = [
            LineTime(name, line.row, number, hits[number], seconds[number], line.text)
            for name, it in list(self.programs.items())
            for hits, seconds in [(it.hits, it.seconds)]
            for number, line in it.lines.items()
            if hits[number]
        ]
        return sorted(lines, key=lambda line: -line.seconds)

    def lcov(self, *, branches: bool = False) -> str:
        """LCOV that names each program by its key. For genhtml, use `write_lcov`."""
        return "".join(lcov_record(it, it.name, it.source.rows, branches) for it in self._sorted())

    def write_lcov(self, path: StrPath, *, branches: bool = False) -> bool:
        """Write LCOV whose sources are all text files, and tell whether there was any to write."""
        return write_lcov(path, self._sorted(), branches)

    def write_html(self, folder: StrPath) -> None:
        """Write index.html, and a page for each program with what never ran marked."""
        from a8kit.emulator.debug.html_report import write_html

        write_html(folder, self._sorted())

    def to_data(self) -> bytes:
        """All that has been counted, for `merge` in another process of the same test run."""
        return pickle.dumps(
            [
                (it.source, (it.hits, it.statement_hits, it.outcome_hits, it.seconds))
                for it in self._sorted()
            ]
        )

    def merge(self, data: bytes) -> None:
        for source, counts in pickle.loads(data):
            self._of(source).add(*counts)

    def _flush(self) -> None:
        for flush in list(self.flushers):
            flush()

    def _sorted(self) -> list[ProgramCoverage]:
        return sorted(self.programs.values(), key=lambda it: it.name)

    def _of(self, source: Source) -> ProgramCoverage:
        """A file may hold another program from one run to the next. Each has its own counts."""
        first_name = name = f"{source.path}:{source.member}" if source.member else source.path
        versions = count(2)
        while known := self._programs.get(name):
            if known.source.program.lines == source.program.lines:
                return known
            name = f"{first_name} (version {next(versions)})"
        self._programs[name] = ProgramCoverage(name, source, self._flush)
        return self._programs[name]
