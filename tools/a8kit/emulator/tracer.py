"""Turns the probe's table of executed statements into the counts of a `Coverage`."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Iterator
from typing import NamedTuple

from a8kit.basic import Line, tokens
from a8kit.basic.source_map import StatementId
from a8kit.coverage.counts import ProgramCoverage, leading_offset
from a8kit.coverage.coverage import Coverage
from a8kit.emulator import events
from a8kit.emulator.machine import Machine
from a8kit.emulator.probe.installer import Tracing
from a8kit.emulator.probe.trace import Slot, TracedRun
from a8kit.emulator.sources import Sources
from a8kit.files.launch import Launch

_VCOUNT_AT_VERTICAL_BLANK = 124
# The line goes on after an IF only if it was true, and after an ON only if it chose no target.
_OUTCOME_THAT_GOES_ON = {"IF": 1, "ON": 0}


def tracing_for(coverage: Coverage | None, launch: Launch) -> Tracing:
    if coverage is None:
        return Tracing.OFF
    if launch.main and launch.main.native:
        return Tracing.OFF if coverage.samples_machine_code else Tracing.COUNTS
    return Tracing.TIMES if coverage.timed else Tracing.COUNTS


class _Counts(NamedTuple):
    statements: Counter[tuple[int, int]]
    outcomes: Counter[tuple[int, int, int]]


class Tracer:
    """Passes the statements that ran from the probe's table to a `Coverage`.

    The table is read only when it is full or the counts are asked for, and it is never changed from
    here. So looking at the coverage makes no difference to the run.
    """

    def __init__(
        self, machine: Machine, sources: Sources, coverage: Coverage, tracing: Tracing
    ) -> None:
        self._machine = machine
        self._sources = sources
        self._coverage = coverage
        self._timer = _Timer(machine) if tracing is Tracing.TIMES else None
        self._program: ProgramCoverage | None = None
        self._lines: dict[int, Line] = {}
        self._keywords: dict[int, dict[int, str]] = {}
        self._credited = _Counts(Counter(), Counter())
        """How much of what the probe holds now has been passed on already."""
        self._finished: Counter[TracedRun] = Counter()
        """Counts from tables that have been emptied, held back until the coverage is needed."""
        if sources.main:
            coverage.of(sources.main)
        machine.subscribe(self._on_event)
        coverage.flushers.append(self.flush)

    def close(self) -> None:
        self.flush()
        self._coverage.flushers.remove(self.flush)

    def flush(self) -> None:
        """Pass on whatever has run since the last time."""
        self._credit_finished()
        self._credit(self._machine.probe.trace_table())

    def restart(self) -> None:
        """Start counting again after the probe's table has been replaced, as by a snapshot's."""
        self._credit_finished()
        self._machine.probe.restart_trace()
        self._identify_program()
        self._credited = self._count([])
        if self._timer:
            self._timer.restart()

    def _on_event(self, event: events.Event) -> None:
        if isinstance(event, events.TraceFilled):
            table = self._machine.probe.trace_table(at_trace_filled=True)
            if self._timer or self._credited.statements:
                self._credit(table)
                self._credited = _Counts(Counter(), Counter())
            else:
                for run, low, high in table:
                    self._finished[run] += low | high << 8
            if self._timer:
                self._timer.start_new_table()
            if event.before_new_program:
                self._credit_finished()
                self._identify_program()
        elif isinstance(event, events.ResetPressed):
            self.flush()
            self.restart()
        elif self._timer and isinstance(event, events.FrameEnded):
            # A time stamp has one byte for the frame, so it must be read soon.
            self.flush()

    def _identify_program(self) -> None:
        """Find which file the program in memory came from.

        One that has been edited or merged in memory matches no file, and is not counted.
        """
        file = self._sources.running(self._machine)
        self._program = self._coverage.of(file) if file else None
        self._lines = {line.number: line for line in file.program.lines} if file else {}
        self._keywords = {}
        if self._timer:
            # A compiler packs several of the author's rows into a line.
            written = file.reading.transformed_map if file else None
            self._timer.written = written.places if written else {}
            self._machine.probe.time_each_statement(written is not None)

    def _credit(self, table: list[Slot]) -> None:
        seconds = self._timer.spend(table) if self._timer else {}
        if self._program is None:
            return
        now, before = self._count(table), self._credited
        statements, outcomes = now.statements - before.statements, now.outcomes - before.outcomes
        # A look in the middle of a change may see less than the one before it did.
        self._credited = _Counts(now.statements | before.statements, now.outcomes | before.outcomes)
        self._pass_on(_Counts(statements, outcomes), seconds)

    def _credit_finished(self) -> None:
        if self._finished:
            self._pass_on(self._count_runs(self._finished.items()), {})
            self._finished.clear()

    def _pass_on(self, counts: _Counts, seconds: dict[StatementId, float]) -> None:
        starts = {
            line: times
            for (line, offset), times in counts.statements.items()
            if offset == (leading_offset(self._lines[line]) or tokens.LINE_HEADER_SIZE)
        }
        seconds = {it: time for it, time in seconds.items() if it[0] in self._lines}
        if self._program:
            self._program.add(starts, *counts, seconds)

    def _count(self, table: list[Slot]) -> _Counts:
        runs = [(slot.run, 1 if self._timer else slot.low | slot.high << 8) for slot in table]
        if open_run := self._machine.probe.open_run:
            # An ON that goes on to the next statement will be counted as 0, whatever its number.
            is_undecided = self._keywords_of(open_run.line).get(open_run.last) == "ON"
            runs.append((open_run._replace(outcome=None) if is_undecided else open_run, 1))
        return self._count_runs(runs)

    def _count_runs(self, runs: Iterable[tuple[TracedRun, int]]) -> _Counts:
        counts = _Counts(Counter(), Counter())
        for run, times in runs:
            for offset, outcome in self._statements_of(run):
                counts.statements[run.line, offset] += times
                if outcome is not None:
                    counts.outcomes[run.line, offset, outcome] += times
        return counts

    def _statements_of(self, run: TracedRun) -> Iterator[tuple[int, int | None]]:
        """Yield the offset of each statement in a run, with its outcome if it has one."""
        for offset, keyword in self._keywords_of(run.line).items():
            if offset == run.last:
                yield offset, run.outcome if keyword in _OUTCOME_THAT_GOES_ON else None
            elif run.first <= offset < run.last:
                yield offset, _OUTCOME_THAT_GOES_ON.get(keyword)

    def _keywords_of(self, number: int) -> dict[int, str]:
        """The keywords of a line's statements, by offset."""
        if number not in self._keywords:
            line = self._lines.get(number)
            placed = zip(line.offsets, line.statements, strict=True) if line else ()
            self._keywords[number] = {offset: statement.keyword for offset, statement in placed}
        return self._keywords[number]


class Sampler:
    """Times a compiled program, by where it is at the end of each frame. Tracing it would take
    longer than most of its statements do.
    """

    def __init__(self, machine: Machine, sources: Sources, coverage: Coverage) -> None:
        self._machine, self._sources, self._coverage = machine, sources, coverage
        machine.subscribe(self._on_event, every=1)

    def _on_event(self, event: events.Event) -> None:
        machine = self._machine
        if isinstance(event, events.FrameEnded) and machine.is_compiled:
            line, file = machine.line, self._sources.running(machine)
            if line is not None and file and file.native:
                statement = line, file.native.statement_at(machine.next_statement).start
                seconds = {statement: 1 / machine.settings.frame_rate}
                self._coverage.of(file).add({}, Counter(), Counter(), seconds)


class _Timer:
    """Times statements: each `TracedRun` is charged with the time since the one before it ended.

    A tick is one step of VCOUNT.
    """

    def __init__(self, machine: Machine) -> None:
        self.written: Container[StatementId] = ()
        """The statements that a compiled program's author wrote.

        The time of any other, such as the compiler's routine for MOD, goes to the last of these.
        """
        self._last_written: StatementId | None = None
        self._machine = machine
        self._ticks_per_frame = machine.settings.scanlines // 2
        self._seconds_per_tick = 1 / (self._ticks_per_frame * machine.settings.frame_rate)
        self.restart()

    def restart(self) -> None:
        self._tick = self._machine.frame * self._ticks_per_frame
        self.start_new_table()

    def start_new_table(self) -> None:
        self._slots_read = 0

    def spend(self, table: list[Slot]) -> dict[StatementId, float]:
        """The seconds that have gone to each run, by its first statement, since the last call."""
        machine, probe = self._machine, self._machine.probe
        ends = []
        for run, frame_byte, vcount in table[self._slots_read :]:
            frame = machine.frame - (probe.frame_byte - frame_byte & 0xFF)
            ticks = (vcount - _VCOUNT_AT_VERTICAL_BLANK) % self._ticks_per_frame
            ends.append((run, frame * self._ticks_per_frame + ticks))
        self._slots_read = max(self._slots_read, len(table))
        if open_run := probe.open_run:
            ends.append((open_run, machine.frame * self._ticks_per_frame))
        seconds: dict[StatementId, float] = defaultdict(float)
        for run, tick in ends:
            if tick > self._tick:
                seconds[self._charged_for(run)] += (tick - self._tick) * self._seconds_per_tick
                self._tick = tick
        return seconds

    def _charged_for(self, run: TracedRun) -> StatementId:
        statement = run.line, run.first
        if statement in self.written:
            self._last_written = statement
        last = self._last_written
        return last if last and last in self.written else statement
