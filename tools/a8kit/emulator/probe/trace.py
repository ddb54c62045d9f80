"""Reads the probe's table of the statements that ran. trace.s says how it is kept."""

from typing import NamedTuple

from a8kit.emulator.probe.layout import LABELS

SLOTS = LABELS["slot_line_high"] - LABELS["slot_line_low"]
_NO_OUTCOME = 0xFF
# The probe notes where each statement's operands begin.
_BYTES_BEFORE_OPERANDS = 2


class TracedRun(NamedTuple):
    """Some statements of one line, executed one after the other. They are known by offset."""

    line: int
    first: int
    last: int
    outcome: int | None
    """The way that the last statement went, if it is an IF or an ON that got as far as deciding."""


class Slot(NamedTuple):
    run: TracedRun
    low: int
    high: int
    """The high byte of the run's count. In a timed trace, `low` is the frame and `high` VCOUNT."""


def read_table(memory: bytearray) -> list[Slot]:
    names = ("line_low", "line_high", "first", "last", "outcome", "count_low", "count_high")
    columns = (memory[at : at + SLOTS] for at in (LABELS[f"slot_{name}"] for name in names))
    return [
        Slot(_run(line_low | line_high << 8, first, last, outcome), low, high)
        for line_low, line_high, first, last, outcome, low, high in zip(*columns, strict=True)
        if first
    ]


def read_open_run(memory: bytearray) -> TracedRun | None:
    if not memory[LABELS["run_is_open"]]:
        return None
    low, high, first, last, outcome = memory[LABELS["run_line"] : LABELS["run_outcome"] + 1]
    return _run(low | high << 8, first, last, outcome)


def _run(line: int, first: int, last: int, outcome: int) -> TracedRun:
    first, last = first - _BYTES_BEFORE_OPERANDS, last - _BYTES_BEFORE_OPERANDS
    return TracedRun(line, first, last, None if outcome == _NO_OUTCOME else outcome)
