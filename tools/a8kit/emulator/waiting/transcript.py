"""What the program has printed since the last input, split into passages of continuous text."""

import re
from collections import deque
from collections.abc import Iterator
from enum import StrEnum
from typing import NamedTuple

from a8kit import atascii
from a8kit.emulator.events import DisplayChanged, Event, FrameEnded, KeyAwaited, Printed, TextEvent
from a8kit.emulator.machine import Machine
from a8kit.emulator.screen import (
    FIRST_BITMAP_MODE,
    FIRST_WIDE_MODE,
    Display,
    DisplayLine,
    Screen,
    characters,
    display_lines,
)
from a8kit.memory_map import BOTSCR, DINDEX, DSPFLG, SAVMSC, TXTMSC

_FULL_SCREEN_ROWS = 24
_SCREEN_BYTES, _WINDOW_BYTES = 960, 160
_CHARACTERS_KEPT = 1 << 16
_LONGEST_MATCH, _HIDDEN_KEPT, _STATEMENTS_KEPT = 1024, 500, 16
_BLANK_AND_CURSOR = b"\x00\x80"
_WIDE_ROW, _WIDE_ROWS = 20, {1: 24, 2: 12}

_BREAK = "\uffff"
_GLYPHS = atascii.GLYPHS * 2
_ESCAPED = re.compile("\x1b([^\x9b])", re.DOTALL)
_TO_SCREEN_CODE = bytes(atascii.FROM_SCREEN_CODE.index(code) for code in range(256))
_CLEAR, _ESCAPE, _BELL = 0x7D, 0x1B, 0xFD
_CURSOR_CODES = b"\x1c\x1d\x1e\x1f\x7d\x7e\x7f\x9c\x9d\x9e\x9f\xfe\xff"

_Table = dict[int, str]
_ALL_SHOWN: _Table = dict(enumerate(_GLYPHS)) | {atascii.EOL: "\n"}
_ON_SCREEN = _ALL_SHOWN | {_CLEAR: _BREAK}
_IN_EDITOR = _ALL_SHOWN | dict.fromkeys(_CURSOR_CODES, _BREAK) | {_ESCAPE: "", _BELL: ""}
# After ESC the editor shows any code as its glyph. Such a code is moved up, past the others.
_AS_GLYPH = 0x100
_IN_EDITOR |= dict(enumerate(_GLYPHS, _AS_GLYPH))


class _Device(StrEnum):
    EDITOR = "E:"
    SCREEN = "S:"


class _Look(NamedTuple):
    """How text sent to E: or S: is displayed: its glyphs, its memory, and whether it is hidden."""

    glyphs: _Table
    is_hidden: bool
    memory: range = range(0)
    """Where the text goes."""
    behind_window: range = range(0)
    """The rows of that memory which a text window takes the place of."""


class _Revealed(NamedTuple):
    lines: list[DisplayLine]
    display: Display

    def text(self, start: int = 0, memory: bytes | None = None) -> str:
        """The text that the device shows, or would show if this `memory` stood at `start`."""
        rows = []
        for mode, _, address, codes in self.lines:
            place = slice(max(address - start, 0), address - start + len(codes))
            rows.append(characters(mode, codes if memory is None else memory[place], self.display))
        return Screen(tuple(rows)).text


class _Passage:
    """Characters that were printed one after the other, with no repositioning of the cursor."""

    def __init__(self, look: _Look) -> None:
        self.look = look
        self.codes = bytearray()
        self.is_hidden = look.is_hidden
        self.revealed: _Revealed | None = None
        """If it was printed out of sight: what its memory held when that came on display."""
        self.when_printed: tuple[bytes, ...] = ()
        """What that memory held after each statement that added to the passage."""
        self.searched = 0
        """How many of the codes the current search has seen."""

    def was_seen(self, text: str) -> bool:
        """Whether a player could have seen this text of the passage.

        Text that was printed out of sight must have lasted until it was shown. If the screen then
        has fewer copies of it than just after the printing, they may all be older ones, so it
        doesn't count.
        """
        if self.revealed is None:
            return True
        then = (self.revealed.text(self.look.memory.start, it) for it in self.when_printed)
        return self.revealed.text().count(text) >= max([1, *(it.count(text) for it in then)])

    def pieces(self, start: int) -> list[str]:
        """Split the passage wherever the cursor is moved or the screen is cleared."""
        text = self.codes[start:].decode("latin-1")
        if self.look.glyphs is _IN_EDITOR:
            text = _ESCAPED.sub(lambda escaped: chr(_AS_GLYPH + ord(escaped[1])), text)
        return text.translate(self.look.glyphs).split(_BREAK)


class Transcript:
    def __init__(self, machine: Machine) -> None:
        self.count = 0
        """How many characters have been printed in all."""
        self._machine = machine
        self._passages: deque[_Passage] = deque()
        self._hidden: list[_Passage] = []
        """The passages whose memory has not been on display yet."""
        self._just_printed: set[_Passage] = set()
        """The hidden passages that have grown since the last `DisplayChanged`."""
        self._kept = 0
        self._device = _Device.EDITOR
        self._continues = False
        self._looks = dict.fromkeys(_Device, _Look(_IN_EDITOR, is_hidden=False))
        machine.subscribe(self._on_event)
        machine.subscribe_to_text(self._on_text)

    def clear(self) -> None:
        self._passages.clear()
        self._hidden.clear()
        self._just_printed.clear()
        self._machine.stops_often = False
        self._kept, self._continues = 0, False

    def start_search(self) -> None:
        for passage in self._passages:
            passage.searched = 0

    def matches(self, pattern: re.Pattern[str]) -> Iterator[tuple[re.Match[str], bool]]:
        """Yield the matches in the text that this search has not been through yet.

        Each comes with a flag that says whether the program may still add to that piece of text.
        """
        self._reveal()
        unsearched = [it for it in self._passages if it.searched < len(it.codes)]
        ready = [it for it in unsearched if not it.is_hidden or it.revealed is not None]
        for passage in ready:
            pieces = passage.pieces(max(passage.searched - _LONGEST_MATCH, 0))
            is_last = self._continues and passage is self._passages[-1]
            for number, piece in enumerate(pieces, 1):
                match = pattern.search(piece)
                if match and passage.was_seen(match[0]):
                    yield match, is_last and number == len(pieces)
        for passage in ready:
            passage.searched = len(passage.codes)

    def _reveal(self) -> None:
        """Check the hidden passages whose memory has come on display.

        What was printed out of sight counts if it is there when its memory is first shown.
        """
        screens: dict[range, _Revealed] = {}
        for memory in {passage.look.memory for passage in self._hidden}:
            if lines := self._text_lines(memory):
                screens[memory] = _Revealed(lines, self._machine.display)
        if screens:
            for passage in self._hidden:
                passage.revealed = screens.get(passage.look.memory)
            self._hidden = [it for it in self._hidden if it.revealed is None]
            self._continues = self._continues and self._passages[-1].revealed is None
        self._machine.stops_often = bool(self._hidden)

    def _watch_for_wiping(self) -> None:
        """Copy the memory of hidden text, so as to notice if it is overwritten before it is shown.

        A statement is about to print, perhaps over what the last one printed out of sight. If the
        hidden screen is blank, it has no old words to be mistaken for overwritten ones. Otherwise,
        every statement that prints is made to stop the machine.
        """
        memory = self._machine.memory
        for passage in self._just_printed:
            if passage.revealed is None:
                span = passage.look.memory
                held = bytes(memory[span.start : span.stop])
                passage.when_printed = (*passage.when_printed, held)[-_STATEMENTS_KEPT:]
        self._just_printed.clear()
        hidden = (look.memory for look in self._looks.values() if look.is_hidden)
        is_dark = self._looks[_Device.EDITOR].is_hidden or self._hidden
        if is_dark and any(memory[it.start : it.stop].strip(_BLANK_AND_CURSOR) for it in hidden):
            self._machine.probe.report_display_again()

    def _text_lines(self, memory: range) -> list[DisplayLine]:
        return [
            line
            for line in display_lines(self._machine.memory, self._machine.display)
            if line.mode < FIRST_BITMAP_MODE
            and memory.start - len(line.codes) < line.address < memory.stop
        ]

    def note_display(self) -> None:
        """Work out how text will look from now on."""
        looks = {device: self._look_of(device) for device in _Device}
        if looks[self._device] != self._looks[self._device]:
            self._continues = False
        self._looks = looks

    def _on_text(self, event: TextEvent) -> None:
        if isinstance(event, Printed):
            self._add(event.text)
        else:
            self._device = _Device.EDITOR if event.to_editor else _Device.SCREEN
            self._continues = False

    def _on_event(self, event: Event) -> None:
        if isinstance(event, DisplayChanged):
            self._reveal()
            self.note_display()
            self._watch_for_wiping()
            # The text itself is reported only at the next stop, which must not be long in coming.
            self._machine.stops_often |= all(look.is_hidden for look in self._looks.values())
        elif self._hidden and isinstance(event, FrameEnded | KeyAwaited):
            self._reveal()

    def _add(self, codes: bytes) -> None:
        if not self._continues:
            self._passages.append(_Passage(self._looks[self._device]))
            self._continues = True
        passage = self._passages[-1]
        passage.codes += codes
        if behind := passage.look.behind_window:
            passage.is_hidden |= any(self._machine.memory[behind.start : behind.stop])
        if passage.is_hidden and passage not in self._hidden[-1:]:
            self._hidden = [*self._hidden[-_HIDDEN_KEPT:], passage]
            self._machine.stops_often = True
        if passage.is_hidden and len(self._just_printed) < _HIDDEN_KEPT:
            self._just_printed.add(passage)
        self.count += len(codes)
        self._kept += len(codes)
        while self._kept > _CHARACTERS_KEPT:
            oldest = self._passages[0]
            dropped = min(len(oldest.codes), self._kept - _CHARACTERS_KEPT)
            del oldest.codes[:dropped]
            oldest.searched = max(oldest.searched - dropped, 0)
            self._kept -= dropped
            if not oldest.codes:
                self._passages.popleft()

    def _look_of(self, device: _Device) -> _Look:
        """Work out how the text that goes to a device looks.

        It is the display list that decides, since programs put their own lines into it.
        """
        machine = self._machine
        in_window = device is _Device.EDITOR and machine.memory[BOTSCR] != _FULL_SCREEN_ROWS
        if device is _Device.EDITOR and not in_window and machine.memory[DINDEX]:
            # With no text window, the editor goes back to GRAPHICS 0 before it prints.
            return _Look(_IN_EDITOR, is_hidden=False)
        start = machine.word(TXTMSC if in_window else SAVMSC)
        wide_bytes = _WIDE_ROWS.get(machine.memory[DINDEX], 0) * _WIDE_ROW
        memory = range(start, start + (_WINDOW_BYTES if in_window else wide_bytes or _SCREEN_BYTES))
        modes = [line.mode for line in self._text_lines(memory)]
        is_wide = not in_window and machine.memory[DINDEX] in (1, 2)
        if is_wide and (not modes or modes[0] >= FIRST_WIDE_MODE):
            shown = characters(FIRST_WIDE_MODE, _TO_SCREEN_CODE, machine.display)
            glyphs = {code: _GLYPHS[glyph] for code, glyph in enumerate(shown)}
            glyphs |= {atascii.EOL: "\n", _CLEAR: _BREAK}
        elif device is _Device.SCREEN:
            glyphs = _ON_SCREEN
        else:
            glyphs = _ALL_SHOWN if machine.memory[DSPFLG] else _IN_EDITOR
        behind = range(0)
        if is_wide and machine.memory[BOTSCR] != _FULL_SCREEN_ROWS:
            rows = _WIDE_ROWS[machine.memory[DINDEX]]
            behind = range(start + rows * 5 // 6 * _WIDE_ROW, start + rows * _WIDE_ROW)
        return _Look(glyphs, not modes, memory, behind)
