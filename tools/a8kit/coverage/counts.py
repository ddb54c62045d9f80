"""How often each line, statement and branch of one program ran."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property
from typing import NamedTuple

from a8kit.basic import Line, Program, list_line
from a8kit.basic.source_map import Place, line_tree
from a8kit.basic.syntax.tree import StatementNode

NO_TARGET = 0
"""The outcome of an ON whose value selects none of its targets."""


_NEVER_RUN = ("REM", "DATA", "--")
# These only mark a place. A jump there goes straight to the statement after them.
_MARKERS = ("PROC", "#", "ELSE", "ENDIF")


def leading_offset(line: Line) -> int | None:
    """The offset of the statement whose runs count as the line's, if it has one that can run."""
    for statement, offset in zip(line.statements, line.offsets, strict=True):
        if statement.keyword not in _MARKERS:
            return None if statement.keyword in _NEVER_RUN else offset

    return None


class ListedStatement(NamedTuple):
    offset: int
    """The offset of the statement's first byte in the tokenized line."""
    keyword: str
    text: str
    """The statement as LIST shows it, with the colon or blank after it.

    Joined together, a line's statements give its text after the line number.
    """
    branches: dict[int, str]
    """Each outcome of an IF or an ON, with its name. Other statements have none."""

    @property
    def is_executable(self) -> bool:
        return self.keyword not in _NEVER_RUN + _MARKERS


def list_statements(program: Program, line: Line) -> Iterator[ListedStatement]:
    text = list_line(program, line)
    start = len(f"{line.number} ")
    for count, statement in enumerate(line_tree(program, line).statements, 1):
        # A statement ends where the line would end without those after it.
        end = len(list_line(program, Line(line.number, line.statements[:count])))
        end += text[end:].startswith(" ")
        yield ListedStatement(
            statement.offset, statement.keyword, text[start:end], _branches(statement)
        )
        start = end


def _branches(statement: StatementNode) -> dict[int, str]:
    if statement.keyword == "IF":
        return {1: "true", 0: "false"}
    if statement.keyword == "ON":
        targets = len(statement.targets)
        return {value: str(value) for value in range(1, targets + 1)} | {NO_TARGET: "none"}
    return {}


class CoveredFile(NamedTuple):
    """A program, and the file that it was read from."""

    path: str
    """The absolute path of the host file, which may be a disk image."""
    member: str
    """The program's name on the disk image, or "" for a host file."""
    program: Program
    rows: dict[int, int]
    """The row in the file of each BASIC line number."""
    places: Mapping[tuple[int, int], Place] = {}
    """For a compiled or minified program: where each statement was written, by (line, offset)."""
    texts: Mapping[str, list[str]] = {}
    """The rows of the files that `places` are in, the main one first."""
    included: Mapping[str, str] = {}
    """The absolute path of each file that a source includes."""


class ListedLine(NamedTuple):
    number: int
    row: int
    """The row of the source file that holds this BASIC line."""
    text: str
    executable: bool


class CountedStatement(NamedTuple):
    keyword: str
    text: str
    executable: bool
    hits: int
    branches: dict[str, int]
    """How often an IF was "true" and "false", or an ON chose target "1", "2"... or "none"."""

    @property
    def missed_branches(self) -> list[str]:
        return [name for name, hits in self.branches.items() if not hits]


class Tally(NamedTuple):
    total: int
    missed: int

    @classmethod
    def of(cls, hits: Iterable[int]) -> "Tally":
        counts = list(hits)
        return cls(len(counts), counts.count(0))

    @property
    def percent(self) -> float:
        return 100 * (self.total - self.missed) / self.total if self.total else 100


class Totals(NamedTuple):
    lines: Tally
    statements: Tally
    branches: Tally

    def percent(self, branches: bool) -> float:
        """The percentage of lines covered, or with `branches`, of statements plus branches."""
        together = Tally(*map(sum, zip(self.statements, self.branches, strict=True)))
        return (together if branches else self.lines).percent


class ProgramCoverage:
    """One program's counts.

    A line is known by its BASIC number. A statement is known by that and by the offset of its
    first byte in the tokenized line, which is 3 for the first. `IF C THEN X=1` is two statements.
    """

    def __init__(self, name: str, source: CoveredFile, flush: Callable[[], None]) -> None:
        self.name = name
        self.source = source
        self.lines = {
            line.number: ListedLine(
                line.number,
                source.rows[line.number],
                list_line(source.program, line),
                leading_offset(line) is not None,
            )
            for line in source.program.lines
        }
        self._flush = flush
        self._hits: Counter[int] = Counter()
        self._statement_hits: Counter[tuple[int, int]] = Counter()
        self._outcome_hits: Counter[tuple[int, int, int]] = Counter()
        self._seconds: dict[tuple[int, int], float] = {}

    def add(
        self,
        lines: Mapping[int, int],
        statements: Mapping[tuple[int, int], int],
        outcomes: Mapping[tuple[int, int, int], int],
        seconds: Mapping[tuple[int, int], float],
    ) -> None:
        """Take in further counts. A tracer calls this while it flushes, so this must not flush."""
        self._hits.update(lines)
        self._statement_hits.update(statements)
        self._outcome_hits.update(outcomes)
        for statement, time in seconds.items():
            self._seconds[statement] = self._seconds.get(statement, 0.0) + time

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
        seconds = dict.fromkeys(self.lines, 0.0)
        for (number, _offset), time in self.statement_seconds.items():
            seconds[number] += time
        return seconds

    @property
    def statement_seconds(self) -> dict[tuple[int, int], float]:
        """The time by (line, offset). Statements that were timed together count as the first."""
        self._flush()
        return self._seconds

    @property
    def executable(self) -> list[int]:
        """The numbers of the lines that can run: not just REM, DATA or a marker such as ENDIF."""
        return [number for number, line in self.lines.items() if line.executable]

    @property
    def missed(self) -> list[int]:
        """The executable lines that never ran."""
        hits = self.hits
        return [number for number in self.executable if not hits[number]]

    def statements(self) -> dict[int, list[CountedStatement]]:
        """Each line's statements, REM and DATA included, with their counts."""
        self._flush()
        outcomes: dict[tuple[int, int], dict[int, int]] = {}
        for (number, offset, outcome), hits in self._outcome_hits.items():
            outcomes.setdefault((number, offset), {})[outcome] = hits
        return {
            number: [
                CountedStatement(
                    it.keyword,
                    it.text,
                    it.is_executable,
                    self._statement_hits[number, it.offset],
                    _branch_hits(it, outcomes.get((number, it.offset), {})),
                )
                for it in statements
            ]
            for number, statements in self._statements.items()
        }

    def offsets(self, number: int) -> list[int]:
        """The offsets of a line's statements."""
        return [it.offset for it in self._statements[number]]

    def totals(self) -> Totals:
        statements = [it for line in self.statements().values() for it in line if it.executable]
        return Totals(
            Tally.of(self._hits[number] for number in self.executable),
            Tally.of(it.hits for it in statements),
            Tally.of(hits for it in statements for hits in it.branches.values()),
        )

    @cached_property
    def _statements(self) -> dict[int, list[ListedStatement]]:
        program = self.source.program
        return {line.number: list(list_statements(program, line)) for line in program.lines}


def _branch_hits(statement: ListedStatement, outcomes: Mapping[int, int]) -> dict[str, int]:
    names = statement.branches
    hits = dict.fromkeys(names.values(), 0)
    for outcome, count in outcomes.items() if names else ():
        hits[names.get(outcome, names[NO_TARGET])] += count
    return hits
