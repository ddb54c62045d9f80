"""Tells newly shown text from what was there before the last input, and matches it."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from a8kit import atascii
from a8kit.emulator.events import ChannelOpened, DisplayChanged, Event, KeyAwaited
from a8kit.emulator.machine import Machine
from a8kit.emulator.screen import (
    FIRST_BITMAP_MODE,
    Display,
    Screen,
    characters,
    display_lines,
    line_data,
    read_screen,
)
from a8kit.emulator.waiting.transcript import Transcript, margins_of, runs_on
from a8kit.memory_map import HATABS, ICHIDZ, OLDADR, SAVMSC

_SCREEN_BYTES = 960
_ROW = 40
_LONGEST_USUAL_LIST, _LISTS_REMEMBERED = 80, 256


def whole_pattern(text: str) -> re.Pattern[str]:
    """Matches `text`, except in a longer word or number: 4 is not in 14, -4, 4.5 or 4,000."""
    before = after = ""
    if text[:1].isdigit():
        before = r"(?<![0-9-])(?<![0-9]\.)(?<![0-9]E\+)(?!(?<=[0-9],)[0-9]{3}(?![0-9]))"
    elif text[:1].isalpha():
        before = r"(?<![A-Za-z])"
    if text[-1:].isdigit():
        after = r"(?!\.?[0-9]|,[0-9]{3}(?![0-9])|E[+-][0-9])"
    elif text[-1:].isalpha():
        after = r"(?![A-Za-z])"
    return re.compile(before + re.escape(text) + after)


def rows_difference(screen: Screen, rows: Sequence[str]) -> str | None:
    """Give None if the screen has these rows, one under the other, or else say what is wrong.

    The row that is named is the first wrong one, at the place where most are right.
    """
    wanted = [row.rstrip() for row in rows]
    shown = [row.rstrip() for row in screen.rows]
    if len(wanted) > len(shown):
        return f"expected {len(wanted)} rows of text, but the screen has only {len(shown)}"
    misses_by_top = (
        [(top + n, row) for n, row in enumerate(wanted) if shown[top + n] != row]
        for top in range(len(shown) - len(wanted) + 1)
    )
    if misses := min(misses_by_top, key=len):
        number, row = misses[0]
        return f"expected the row {row!r}, but row {number} of the screen is {shown[number]!r}"
    return None


class TextMatch(NamedTuple):
    match: re.Match[str]
    was_printed: bool
    """Whether the text was printed.

    If not, it was found on the screen, which may have been caught in the middle of a change.
    """
    is_open_ended: bool
    """Whether the next thing to be printed could still make it part of something longer."""


class _Past(NamedTuple):
    memory: bytearray
    display: Display


class NewText:
    """Finds the text that has appeared since the last input.

    Text is new if it was printed, or if the screen shows it more often than it did.

    Counting, and not comparing places, is what keeps text that has only scrolled from being new.
    """

    def __init__(self, machine: Machine) -> None:
        self.transcript = Transcript(machine)
        self.since = 0
        """The frame of the last input."""
        self._machine = machine
        self.may_be_echoed = False
        """Whether the latest key would show if the editor took it."""
        self._past: _Past | None = None
        self._echo = b""
        """The 40 characters before the cursor, if E: has echoed a key since `_past` was taken."""
        self._shown: set[int] = set()
        """The addresses of the rows that have been on display."""
        self._displays_noted: set[bytes] = set()
        machine.subscribe(self._on_event)

    def start_input(self) -> None:
        self.since = self._machine.frame
        self.transcript.clear()
        self.may_be_echoed = False
        self.take_screen_as_old()

    def start_afresh(self) -> None:
        """Take everything on the screen as new, and nothing that was printed before."""
        self.transcript.clear()
        self.transcript.note_display()
        self.since = self._machine.frame
        self._past, self._echo, self.may_be_echoed = None, b"", False

    def take_screen_as_old(self) -> None:
        """Mark what the screen shows now as old.

        Only a copy is made now, since most inputs are not followed by a search.
        """
        self._past = _Past(self._machine.memory.copy(), self._machine.display)
        self._echo = b""
        self.note_rows_shown()

    @property
    def is_editor_reading(self) -> bool:
        """At a wait for a key: whether E: is reading. Its echo is not the program's text."""
        memory = self._machine.memory
        return memory[HATABS + memory[ICHIDZ]] == ord("E")

    def find(self, pattern: re.Pattern[str]) -> TextMatch | None:
        if printed := self.transcript.find(pattern):
            is_last = "\n" not in printed.string[printed.end() :]
            return TextMatch(printed, True, is_last and self.transcript.may_go_on(printed[0]))
        # While the OS scrolls, a row is on the screen twice.
        if self._machine.probe.is_printing and not self._machine.jam:
            return None
        margins = margins_of(self._machine)
        screen = _unwrapped(self._machine.screen, margins)
        ends_in_blank = pattern.pattern.endswith(" ")
        matches = list(pattern.finditer("\n".join(screen.rows) if ends_in_blank else screen.text))
        old_screens = self._old_screens() if matches else []
        olds = [_matches_on(_unwrapped(it, margins), pattern) for it in old_screens]
        shown = Counter(match[0] for match in matches)
        for match in matches:
            if all(_is_new(match[0], shown, old) for old in olds):
                return TextMatch(match, False, self.transcript.may_go_on(match[0]))
        return None

    def _old_screens(self) -> list[Screen]:
        """The screen at the last input, and that moment's memory under the current display list.

        The second has the text that was only out of sight, as after POKE 559,0 or a page flip.
        """
        if self._past is None:
            return []
        memory, display = self._past.memory, self._machine.display
        start = memory[SAVMSC] | memory[SAVMSC + 1] << 8
        own_screen = range(start, start + _SCREEN_BYTES)
        rows = (
            characters(mode, line_data(memory, address, len(codes)), display)
            for mode, _, address, codes in display_lines(self._machine.memory, display)
            if mode < FIRST_BITMAP_MODE and (address in self._shown or address in own_screen)
        )
        echo = (self._echo,) if self._echo else ()
        return [Screen((*it, *echo)) for it in (read_screen(*self._past).atascii, rows)]

    def _on_event(self, event: Event) -> None:
        if isinstance(event, (DisplayChanged, ChannelOpened)):
            self.note_rows_shown()
        elif isinstance(event, KeyAwaited) and self.may_be_echoed and self.is_editor_reading:
            cursor = self._machine.word(OLDADR)
            row = self._machine.memory[max(cursor - _ROW, 0) : cursor]
            self._echo = bytes(row).translate(atascii.FROM_SCREEN_CODE)

    def note_rows_shown(self) -> None:
        """Remember which rows of memory are on display.

        The rows of a blank screen count too: they may have been seen before it was blanked.
        """
        memory, start = self._machine.memory, self._machine.display.display_list
        instructions = bytes(memory[start : start + _LONGEST_USUAL_LIST])
        if instructions not in self._displays_noted:
            if len(self._displays_noted) == _LISTS_REMEMBERED:
                self._displays_noted.clear()
            self._displays_noted.add(instructions)
            lit = self._machine.display.switched_on
            self._shown.update(line.address for line in display_lines(memory, lit))


def _unwrapped(screen: Screen, margins: range) -> Screen:
    """The screen with each row that ends in the middle of a word or number joined to the next."""
    rows = list(screen.atascii[:1])
    for (upper, lower), codes in zip(pairwise(screen.rows), screen.atascii[1:], strict=True):
        if runs_on(upper, lower, margins):
            rows[-1] = rows[-1].rstrip(b" \xa0") + codes[margins.start :]
        else:
            rows.append(codes)
    return Screen(tuple(rows))


def _matches_on(screen: Screen, pattern: re.Pattern[str]) -> Counter[str]:
    """Count the matches of a pattern on a screen.

    A row may end in nothing, a newline or blanks, depending on what is printed later. So all three
    forms are searched, and the highest count is kept.
    """
    found: Counter[str] = Counter()
    for text in (screen.text, f"{screen.text}\n", "\n".join(screen.rows)):
        found |= Counter(match[0] for match in pattern.finditer(text))
    return found


def _is_new(text: str, shown: Counter[str], old: Counter[str]) -> bool:
    """Whether a match is on the screen more often than it was.

    An old match that has only stretched over blanks, to take in other text, is still old.
    """
    stems = (it.rstrip() for it in old if it != text and it not in shown)
    stretched = sum(text.startswith(it) and text[len(it) : len(it) + 1].isspace() for it in stems)
    return shown[text] > old[text] + stretched
