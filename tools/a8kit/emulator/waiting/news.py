"""Tells text that the program has newly shown from text that was there before the last input."""

import re
from typing import NamedTuple

from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.machine.screen import (
    FIRST_BITMAP_MODE,
    Display,
    Screen,
    characters,
    display_lines,
    line_data,
    read_screen,
)
from a8kit.emulator.probe.events import ChannelOpened, DisplayChanged, Event
from a8kit.emulator.waiting.transcript import Transcript

_SAVMSC, _SCREEN_BYTES, _NORMAL_DMA = 0x58, 960, 0x22
_LONGEST_USUAL_LIST, _LISTS_REMEMBERED = 80, 256


class Sighting(NamedTuple):
    match: re.Match[str]
    was_printed: bool
    """If not, it was found on the screen, where a moment can deceive."""


class _Past(NamedTuple):
    memory: bytearray
    display: Display


class News:
    """Text is new if it was printed, or if the screen shows it more often than it did.

    Counting, and not comparing places, is what keeps text that has only scrolled from being new.
    """

    def __init__(self, machine: Machine) -> None:
        self.transcript = Transcript(machine)
        self.since = 0
        """The frame of the last input."""
        self._machine = machine
        self._past: _Past | None = None
        self._shown: set[int] = set()
        """The addresses of the rows that have been on display."""
        self._displays_noted: set[bytes] = set()
        machine.observers.append(self._on_event)

    def start_input(self) -> None:
        self.since = self._machine.frame
        self.transcript.clear()
        self.take_screen_as_old()

    def start_afresh(self) -> None:
        """Everything on the screen is new, and nothing that was printed before."""
        self.transcript.clear()
        self.transcript.note_display()
        self.since = self._machine.frame
        self._past = None

    def take_screen_as_old(self) -> None:
        """Only a copy is made now, since most inputs are not followed by a search."""
        self._past = _Past(self._machine.memory.copy(), self._machine.display)
        self._note_rows_shown()

    def find(self, pattern: re.Pattern[str]) -> Sighting | None:
        if match := next(self.transcript.matches(pattern), None):
            return Sighting(match, was_printed=True)
        # While the OS scrolls, a row is on the screen twice.
        if self._machine.probe.is_printing and not self._machine.jam:
            return None
        screen = self._machine.screen
        ends_in_blank = pattern.pattern.endswith(" ")
        matches = list(pattern.finditer("\n".join(screen.rows) if ends_in_blank else screen.text))
        old_screens = self._old_screens() if matches else []
        for match in matches:
            if all(_count(match[0], screen) > _count(match[0], old) for old in old_screens):
                return Sighting(match, was_printed=False)
        return None

    def _old_screens(self) -> list[Screen]:
        """The screen at the last input, and what today's display would have shown then.

        The second has the text that was only out of sight, as after POKE 559,0 or a page flip.
        """
        if self._past is None:
            return []
        memory, display = self._past.memory, self._machine.display
        start = memory[_SAVMSC] | memory[_SAVMSC + 1] << 8
        own_screen = range(start, start + _SCREEN_BYTES)
        rows = (
            characters(mode, line_data(memory, address, len(codes)), display)
            for mode, _, address, codes in display_lines(self._machine.memory, display)
            if mode < FIRST_BITMAP_MODE and (address in self._shown or address in own_screen)
        )
        return [read_screen(*self._past), Screen(tuple(rows))]

    def _on_event(self, event: Event) -> None:
        if isinstance(event, DisplayChanged | ChannelOpened):
            self._note_rows_shown()

    def _note_rows_shown(self) -> None:
        """The rows of a blank screen count too: they may have been seen before it was blanked."""
        memory, start = self._machine.memory, self._machine.display.display_list
        instructions = bytes(memory[start : start + _LONGEST_USUAL_LIST])
        if instructions not in self._displays_noted:
            if len(self._displays_noted) == _LISTS_REMEMBERED:
                self._displays_noted.clear()
            self._displays_noted.add(instructions)
            display = self._machine.display
            lit = display if display.dma & 3 else display._replace(dma=_NORMAL_DMA)
            self._shown.update(line.address for line in display_lines(memory, lit))


def _count(text: str, screen: Screen) -> int:
    return max(screen.text.count(text), "\n".join(screen.rows).count(text))
