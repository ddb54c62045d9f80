"""Which lines of which BASIC programs ran, and where the emulated time went."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from typing import Any, NamedTuple

from a8kit.basic import list_line
from a8kit.host.programs import ProgramFile

_NEVER_RUN = ("REM", "DATA")


class SourceLine(NamedTuple):
    number: int
    row: int
    """Its line in the source file."""
    text: str
    executable: bool


class LineTime(NamedTuple):
    """One row of a profile."""

    file: str
    row: int
    number: int
    hits: int
    seconds: float
    text: str


class ProgramCoverage:
    """One program's counts.

    A line is known by its BASIC number. A statement is known by that and by the offset of its
    first byte in the tokenized line, which is 3 for the first. `IF C THEN X=1` is two statements.
    """

    def __init__(self, name: str, lines: Iterable[SourceLine], flush: Callable[[], None]) -> None:
        self.name = name
        self.lines = {line.number: line for line in lines}
        self._flush = flush
        self._hits: Counter[int] = Counter()
        self._statement_hits: Counter[tuple[int, int]] = Counter()
        self._outcome_hits: Counter[tuple[int, int, int]] = Counter()
        self._seconds = dict.fromkeys(self.lines, 0.0)

    def add(
        self,
        lines: Mapping[int, int],
        statements: Mapping[tuple[int, int], int],
        outcomes: Mapping[tuple[int, int, int], int],
        seconds: Mapping[int, float],
    ) -> None:
        """Take in further counts. A tracer calls this while it flushes, so this must not flush."""
        self._hits += Counter(lines)
        self._statement_hits += Counter(statements)
        self._outcome_hits += Counter(outcomes)
        for number, time in seconds.items():
            self._seconds[number] = self._seconds.get(number, 0.0) + time

    @property
    def hits(self) -> Counter[int]:
        """How often each line was started."""
        self._flush()
        return self._hits

    @property
    def statement_hits(self) -> Counter[tuple[int, int]]:
        """How often each statement was started, by (line, offset)."""
        self._flush()
        return self._statement_hits

    @property
    def outcome_hits(self) -> Counter[tuple[int, int, int]]:
        """How often each IF and ON had each outcome, by (line, offset, outcome).

        The outcome of IF is 1 for true and 0 for false. That of ON is its expression's value.
        """
        self._flush()
        return self._outcome_hits

    @property
    def seconds(self) -> dict[int, float]:
        """The emulated time spent in each line."""
        self._flush()
        return self._seconds

    @property
    def executable(self) -> list[int]:
        """The lines that hold more than REM and DATA."""
        return [number for number, line in self.lines.items() if line.executable]

    @property
    def missed(self) -> list[int]:
        return [number for number in self.executable if not self.hits[number]]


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

    def _flush(self) -> None:
        for flush in list(self.flushers):
            flush()

    def of(self, file: ProgramFile) -> ProgramCoverage:
        """The counts of this program, which start at zero. This doesn't flush."""
        member = file.name[file.name.rindex(":") :] if _is_on_a_disk(file) else ""
        name = f"{file.path.resolve()}{member}"
        if name not in self._programs:
            lines = (
                SourceLine(
                    line.number,
                    file.source_lines[line.number],
                    list_line(file.program, line),
                    line.statements[0].keyword not in _NEVER_RUN,
                )
                for line in file.program.lines
            )
            self._programs[name] = ProgramCoverage(name, lines, self._flush)
        return self._programs[name]

    def profile(self) -> list[LineTime]:
        """Every line that ran, the slowest first."""
        lines = [
            LineTime(name, line.row, number, it.hits[number], it.seconds[number], line.text)
            for name, it in self.programs.items()
            for number, line in it.lines.items()
            if it.hits[number]
        ]
        return sorted(lines, key=lambda line: -line.seconds)

    def lcov(self) -> str:
        records = []
        for name, program in sorted(self.programs.items()):
            numbers = sorted(program.executable, key=lambda number: program.lines[number].row)
            records += [
                f"SF:{name}",
                *(f"DA:{program.lines[number].row},{program.hits[number]}" for number in numbers),
                f"LF:{len(numbers)}",
                f"LH:{len(numbers) - len(program.missed)}",
                "end_of_record",
            ]
        return "".join(f"{record}\n" for record in records)

    def to_data(self) -> list[Any]:
        """Plain lists and numbers, for `merge` in another process."""
        return [
            [name, [[*line, it.hits[line.number], it.seconds[line.number]] for line in lines]]
            for name, it in self.programs.items()
            for lines in [it.lines.values()]
        ]

    def merge(self, data: list[Any]) -> None:
        for name, rows in data:
            lines = (SourceLine(*row[:4]) for row in rows)
            program = self.programs.setdefault(name, ProgramCoverage(name, lines, self._flush))
            for number, *_, hits, seconds in rows:
                program.hits[number] += hits
                program.seconds[number] = program.seconds.get(number, 0.0) + seconds


def _is_on_a_disk(file: ProgramFile) -> bool:
    return file.name.rpartition(":")[0].endswith(file.path.name)
