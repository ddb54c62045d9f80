"""Tries a press on the twin, and tells what it changes."""

from collections.abc import Iterator, Mapping
from itertools import chain, count
from typing import NamedTuple

from a8kit.emulator.controls import Controls
from a8kit.emulator.input.buttons import Button
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import VALUE_SIZE, Site
from a8kit.emulator.probe.layout import LABELS
from a8kit.emulator.twin import steps
from a8kit.memory_map import (
    BASIC_ROM,
    CH,
    NO_KEY,
    OS_ROM,
    RAMTOP,
    RUNSTK,
    STACK_TOP,
    STARP,
    STMTAB,
    VVTP,
)

SOON, FARTHEST = 300, 3_600
"""How many frames ahead to look: for a press, and at the most."""

MANY_READS = 20
"""A line that reads a control this often is waiting for it, and not looking it up in a table."""

Cell = tuple[slice, ...]
"""Memory that is compared as one value."""

_STACK_ROOM = 0x100
# The cursors, the free bytes of page 0, the display, the colours, page 6, and how much was printed.
_LOW_MEMORY = (
    *((0x54, 6), (0xCB, 7), (0x22F, 3), (0x26F, 1), (0x290, 3), (0x2C0, 9), (0x2F4, 1)),
    *((0x600, 0x100), (LABELS["log_end"], 1)),
)


def cells_of(machine: Machine) -> dict[int, Cell]:
    """Divide up what a BASIC program can change, by address.

    Each variable is a cell, the strings and arrays are one, and at 0 is what it POKEs and draws.
    """
    word = machine.word
    entries = range(word(VVTP), word(STMTAB), VALUE_SIZE)
    cells: dict[int, Cell] = {at: (slice(at, at + VALUE_SIZE),) for at in entries}
    arrays = word(machine.interpreter.arrays_cell if machine.interpreter else STARP)
    cells[arrays] = (slice(arrays, word(RUNSTK)),)
    low = (slice(address, address + length) for address, length in _LOW_MEMORY)
    # Above the screen, a compiled Atari BASIC program has its runtime and that one's scratch cells.
    end = max(machine.memory[RAMTOP] << 8, BASIC_ROM.start) if machine.is_compiled else OS_ROM
    cells[0] = (*low, slice(word(STACK_TOP) + _STACK_ROOM, end))
    return cells


def differing(cells: Mapping[int, Cell], one: bytes, other: bytes | bytearray) -> frozenset[int]:
    """The addresses of the cells that differ between two copies of memory."""
    return frozenset(at for at, cell in cells.items() for it in cell if one[it] != other[it])


class Poll(NamedTuple):
    """A read of a control that the twin is about to make."""

    site: Site | None
    """None if it is the OS that waits for a key, or an error has stopped the program."""
    frame: int
    """Counted from the twin's start."""
    memory: bytes


def polls(
    ahead: Machine,
    button: Button,
    frames: int,
    pressed: range = range(0),
    values: Mapping[int, int] | None = None,
    *,
    strikes_again: bool = False,
) -> Iterator[Poll]:
    """Run the twin for up to `frames`, and yield its reads of a button.

    The button is down for the reads whose numbers are in `pressed`. With `values`, the press has
    begun already, and that is what it reads as. With `strikes_again`, a key comes afresh whenever
    the program has cleared it.
    """
    start, numbers = ahead.frame, count()
    ahead.report_polls(button.control, pausing=True)
    for _ in chain([None], steps(ahead, frames)):
        if ahead.is_blocked or ahead.uncaught:
            yield Poll(None, ahead.frame - start, bytes(ahead.memory))
        if not (ahead.site and ahead.site.address in button.addresses):
            continue
        yield Poll(ahead.site, ahead.frame - start, bytes(ahead.memory))
        number = next(numbers)
        if number in pressed:
            if values is None or (strikes_again and button.key and ahead.memory[CH] == NO_KEY):
                values = button.begin(Controls(ahead))
            if ahead.site.address in values:
                ahead.probe.stand_in_for_poll(values[ahead.site.address])
        elif values is not None and number == pressed.stop:
            button.end(Controls(ahead))
