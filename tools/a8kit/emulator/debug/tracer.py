"""Reads the probe's trace of lines into a `Coverage`."""

from a8kit.emulator.debug.coverage import Coverage, ProgramCoverage
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.machine.sources import Sources
from a8kit.emulator.probe.probe import AT, TRACE_START, Stop

_LINE_STARTED, _FRAME_BITS = 0x80, 0x7F
_VCOUNT_AT_VERTICAL_BLANK = 124
_TRACE_END = 0x100


class Tracer:
    """Time is counted in ticks of VCOUNT, which are two scanlines each."""

    def __init__(self, machine: Machine, sources: Sources, coverage: Coverage) -> None:
        self._machine = machine
        self._sources = sources
        self._coverage = coverage
        self._ticks_per_frame = machine.settings.scanlines // 2
        self._seconds_per_tick = 1 / (self._ticks_per_frame * machine.settings.frame_rate)
        if sources.main:
            coverage.of(sources.main)
        self.restart()
        machine.observers.append(self._drain)

    def restart(self) -> None:
        """Go on from a machine whose memory has been replaced."""
        self._unread = self._machine.memory[AT["trace_end"]]
        self._program: ProgramCoverage | None = None
        self._identified = False
        self._line: int | None = None
        self._tick = 0

    def _drain(self, stop: Stop) -> None:
        machine = self._machine
        end = machine.memory[AT["trace_end"]] or _TRACE_END
        if end > self._unread and not self._identified:
            running = self._sources.running(machine)
            self._program = self._coverage.of(running) if running else None
            self._identified = True
        for index in range(self._unread, end):
            self._count(index)
        self._unread = end
        self._spend_until(machine.frame * self._ticks_per_frame)
        if machine.at_prompt:
            self._line, self._identified = None, False
        if stop is Stop.LOAD:
            # Leave room for one entry, to see the new program before it can change itself.
            self._line, self._identified = None, False
            machine.poke(AT["traced"], 0, 0)
            self._rewind(_TRACE_END - 1)
        elif stop is Stop.TRACE:
            self._rewind(TRACE_START)

    def _rewind(self, index: int) -> None:
        self._machine.poke(AT["trace_end"], index)
        self._unread = index

    def _count(self, index: int) -> None:
        machine, memory = self._machine, self._machine.memory
        stamp = memory[AT["trace_frame"] + index]
        frame = machine.frame - (memory[AT["frame"]] - stamp & _FRAME_BITS)
        ticks = memory[AT["trace_vcount"] + index] - _VCOUNT_AT_VERTICAL_BLANK
        self._spend_until(frame * self._ticks_per_frame + ticks % self._ticks_per_frame)
        self._line = (
            memory[AT["trace_line_low"] + index] | memory[AT["trace_line_high"] + index] << 8
        )
        if self._program and stamp & _LINE_STARTED and self._line in self._program.lines:
            self._program.hits[self._line] += 1

    def _spend_until(self, tick: int) -> None:
        if tick > self._tick:
            if self._program and self._line in self._program.seconds:
                self._program.seconds[self._line] += (tick - self._tick) * self._seconds_per_tick
            self._tick = tick
