"""Which lines of which BASIC programs ran, and where the emulated time went."""

from collections import Counter
from collections.abc import Iterable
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
    """One source file's counts, keyed by BASIC line number."""

    def __init__(self, name: str, lines: Iterable[SourceLine]) -> None:
        self.name = name
        self.lines = {line.number: line for line in lines}
        self.hits: Counter[int] = Counter()
        """How often each line was started."""
        self.seconds: dict[int, float] = dict.fromkeys(self.lines, 0.0)
        """The emulated time spent in each line."""

    @property
    def executable(self) -> list[int]:
        """The lines that hold more than REM and DATA."""
        return [number for number, line in self.lines.items() if line.executable]

    @property
    def missed(self) -> list[int]:
        return [number for number in self.executable if not self.hits[number]]


class Coverage:
    """Collects over any number of runs: pass it to `Atari`."""

    def __init__(self) -> None:
        self.programs: dict[str, ProgramCoverage] = {}
        """By the absolute path of the source file."""

    def of(self, file: ProgramFile) -> ProgramCoverage:
        member = file.name[file.name.rindex(":") :] if _is_on_a_disk(file) else ""
        name = f"{file.path.resolve()}{member}"
        if name not in self.programs:
            lines = (
                SourceLine(
                    line.number,
                    file.source_lines[line.number],
                    list_line(file.program, line),
                    line.statements[0].keyword not in _NEVER_RUN,
                )
                for line in file.program.lines
            )
            self.programs[name] = ProgramCoverage(name, lines)
        return self.programs[name]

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
            program = self.programs.setdefault(name, ProgramCoverage(name, lines))
            for number, *_, hits, seconds in rows:
                program.hits[number] += hits
                program.seconds[number] = program.seconds.get(number, 0.0) + seconds


def _is_on_a_disk(file: ProgramFile) -> bool:
    return file.name.rpartition(":")[0].endswith(file.path.name)
