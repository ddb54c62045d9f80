"""What the program has printed since the last input, each piece with its place on the screen."""

import re
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import NamedTuple

from a8kit import atascii
from a8kit.emulator.events import (
    CursorMoved,
    DisplayChanged,
    Event,
    Printed,
    PrinterClosed,
    PromptReached,
    SentToPrinter,
    TextEvent,
)
from a8kit.emulator.machine import Machine
from a8kit.emulator.screen import FIRST_BITMAP_MODE, Display, display_lines, text_of_line
from a8kit.memory_map import BOTSCR, DINDEX, DSPFLG, LMARGN, RMARGN, SAVMSC, TXTMSC

_ROWS, _WINDOW_ROWS, _COLUMNS, _WIDE_COLUMNS = 24, 4, 40, 20
_TEXT_MODE, _LONGEST_LOGICAL_LINE = 2, 3
_CHARACTERS_KEPT, _PIECES_IN_A_MATCH, _HIDDEN_KEPT = 1 << 16, 50, 500

_TO_SCREEN_CODE = bytes(atascii.FROM_SCREEN_CODE.index(code) for code in range(256))
_EOL, _ESCAPE, _BELL, _RIGHT = b"\x9b", b"\x1b", b"\xfd", b"\x1f"
_MOVES_ROWS = b"\x7d\x9c\x9d"
# Each splits printed bytes into text and the codes between that aren't shown.
_IN_EDITOR = re.compile(rb"([\x1b-\x1f\x7d-\x7f\x9b-\x9f\xfd-\xff])")
_ON_SCREEN, _ALL_SHOWN = re.compile(rb"([\x7d\x9b])"), re.compile(rb"(\x9b)")
_WORD = re.compile(r"[\w.,+-]*", re.ASCII)


def runs_on(upper: str, lower: str, margins: range) -> bool:
    """Whether a word or a number runs on from the end of one row to the start of the next."""
    if not len(upper) == len(lower) == _COLUMNS:
        return False
    ends, begins = upper[: margins.stop], lower[margins.start :]
    is_joined = re.fullmatch(r"[A-Za-z]{2}|[0-9.,-][0-9]|[0-9][.,]", ends[-1:] + begins[:1])
    return bool(is_joined) and not (upper[margins.stop :] + lower[: margins.start]).strip()


def margins_of(machine: Machine) -> range:
    return range(machine.memory[LMARGN], machine.memory[RMARGN] + 1)


class _Device(NamedTuple):
    """Where the text for E: or S: goes, and how it is displayed."""

    start: int
    columns: int
    rows: int
    controls: re.Pattern[bytes]
    display: Display
    modes: dict[range, int]
    """The ANTIC mode of each line of text that is on display, by its addresses."""


@dataclass(slots=True)
class _Piece:
    """Characters that were printed side by side in one row."""

    device: _Device
    address: int
    codes: bytes
    follows: bool
    """Whether it goes on from the piece before, in the same row or at the start of the next."""
    mode: int
    """The ANTIC mode in which it was seen, or 0 if it hasn't been on display."""
    row: bytes = b""
    """Its row, just after it was printed."""
    ends_line: bool = False

    @property
    def column(self) -> int:
        return (self.address - self.device.start) % self.device.columns

    def is_in(self, memory: bytearray) -> bool:
        """Whether it is still there. The cursor may be showing one of its cells inverse."""
        there = memory[self.address : self.address + len(self.codes)]
        return all((new ^ old) & 0x7F == 0 for new, old in zip(there, self.codes, strict=False))

    def shown(self, codes: bytes) -> str:
        return text_of_line(self.mode, codes, self.device.display)


class Transcript:
    def __init__(self, machine: Machine) -> None:
        self.count = 0
        """How many characters have been printed in all."""
        self._machine = machine
        self._pieces: deque[_Piece] = deque()
        self._kept = 0
        """How many characters those have. An empty piece counts as one."""
        self._hidden: deque[_Piece] = deque(maxlen=_HIDDEN_KEPT)
        self._unsearched = 0
        self._cursor = CursorMoved(True, 0, 0)
        self._follows = self._is_escaped = self._may_have_cleared = False
        self._devices = {it: self._device_for(it) for it in (True, False)}
        self._copies: dict[int, bytearray] = {}
        """The screens at the last stop, by address, with what has been printed since."""
        machine.subscribe(self._on_event)
        machine.subscribe_to_text(self._on_text)

    def clear(self) -> None:
        self._pieces.clear()
        self._kept = 0
        self._hidden.clear()
        self._machine.stops_often = self._follows = False

    def start_search(self) -> None:
        self._unsearched = len(self._pieces)

    def note_display(self) -> None:
        """Work out how text will look from now on."""
        devices = {it: self._device_for(it) for it in (True, False)}
        self._follows &= devices[self._cursor.to_editor] == self._devices[self._cursor.to_editor]
        self._devices = devices

    def may_go_on(self, text: str) -> bool:
        """Whether the next character to be printed could be a part of the same word as `text`."""
        last = self._pieces[-1] if self._pieces and self._follows else None
        if not (last and last.mode and last.codes) or last.ends_line:
            return False
        # A point may be followed by a number's decimals, and a comma by its thousands.
        tail = re.sub(r"[.,]\d{0,2}$", "", shown := last.shown(last.codes))
        return any(text.endswith(it) or it.endswith(text) for it in (shown, tail))

    def find(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        """Find a match, as it stands between its neighbours, in text that hasn't been searched."""
        self._reveal()
        count = self._unsearched and self._unsearched + _PIECES_IN_A_MATCH
        pieces = list(islice(reversed(self._pieces), count))[::-1]
        for text, printed in self._passages(pieces):
            for match in pattern.finditer(text):
                if all(printed[match.start() : match.end()]):
                    return match
        self._unsearched = 0
        return None

    def _passages(self, pieces: list[_Piece]) -> Iterator[tuple[str, list[bool]]]:
        """Yield each stretch of text that was seen, and which of its characters were printed.

        The others were on the screen already, and touch it.
        """
        text, printed, has_ended_line = "", [], True
        for piece, after in zip(pieces, [*pieces[1:], None], strict=False):
            goes_on = after is not None and after.follows and after.mode > 0
            if not piece.mode:
                continue
            left, right = self._neighbours(piece)
            left = left if has_ended_line else ""
            has_ended_line = piece.ends_line or not goes_on
            right = right if has_ended_line else ""
            own, end = piece.shown(piece.codes), "\n" if piece.ends_line else ""
            text += left + own + right + end
            printed += [False] * len(left) + [True] * len(own) + [False] * len(right)
            printed += [True] * len(end)
            if not goes_on:
                yield text, printed
                text, printed = "", []

    def _neighbours(self, piece: _Piece) -> tuple[str, str]:
        """The parts of words that touch a piece: now if it is still there, or else when printed."""
        memory, margins = self._machine.memory, margins_of(self._machine)
        columns = piece.device.columns
        above, row, below = "", piece.shown(piece.row), ""
        if piece.device.rows and piece.is_in(memory):
            top = piece.address - piece.column
            rows = (memory[at : at + columns] for at in (top - columns, top, top + columns))
            above, row, below = (piece.shown(bytes(it)) for it in rows)
        left, right = row[: piece.column], row[piece.column + len(piece.codes) :]
        if runs_on(above, row, margins):
            left = above[: margins.stop] + left[margins.start :]
        if runs_on(row, below, margins):
            right = right[: len(right) - (columns - margins.stop)] + below[margins.start :]
        before, after = _WORD.findall(left[::-1])[0][::-1], _WORD.findall(right)[0]
        return (before, after) if piece.codes else ("", "")

    def _reveal(self) -> None:
        """Count text that was printed out of sight, if it is there when its place is shown."""
        if self._hidden:
            machine = self._machine
            modes, hidden = self._modes(machine.display), list(self._hidden)
            self._hidden.clear()
            for piece in hidden:
                if not (mode := _mode_at(modes, piece.address)):
                    self._hidden.append(piece)
                elif piece.is_in(machine.memory):
                    piece.mode, self._unsearched = mode, len(self._pieces)
                    piece.device = piece.device._replace(display=machine.display)
            machine.stops_often = bool(self._hidden)

    def _on_event(self, event: Event) -> None:
        # These come between the pieces of text in the log, when the memory is already ahead.
        if isinstance(event, (PromptReached, SentToPrinter, PrinterClosed)):
            return
        self._reveal()
        if isinstance(event, DisplayChanged):
            self.note_display()
            # The text itself is reported only at the next stop, which must not be long in coming.
            self._machine.stops_often |= not any(it.modes for it in self._devices.values())
        memory = self._machine.memory
        self._copies = {
            it.start: memory[it.start : it.start + it.rows * it.columns]
            for it in self._devices.values()
        }

    def _on_text(self, event: TextEvent) -> None:
        if isinstance(event, Printed):
            self.count += len(event.text)
            parts = self._devices[self._cursor.to_editor].controls.split(event.text)
            for number, part in enumerate(parts):
                if number % 2 and (part == _EOL or not self._is_escaped):
                    self._obey(part)
                elif part:
                    self._add(part)
        elif isinstance(event, CursorMoved):
            self._move(event)
        else:
            self._follows, self._may_have_cleared = False, True

    def _move(self, new: CursorMoved) -> None:
        old, device, margins = self._cursor, self._devices[new.to_editor], margins_of(self._machine)
        margins = margins if new.to_editor else range(device.columns)
        has_ended_line = bool(self._pieces) and self._pieces[-1].ends_line
        at_bottom = old.row == device.rows - 1
        has_scrolled = at_bottom and 0 <= old.row - new.row < _LONGEST_LOGICAL_LINE
        is_next_row = new.column == margins.start and (new.row == old.row + 1 or has_scrolled)
        goes_on = is_next_row and (has_ended_line or old.column >= margins.stop)
        self._follows &= new.to_editor == old.to_editor and (
            goes_on or new == old or not device.rows
        )
        if self._may_have_cleared or (at_bottom and (has_ended_line or old.column >= margins.stop)):
            self._copies, self._may_have_cleared = {}, False
        self._cursor = new

    def _obey(self, code: bytes) -> None:
        self._is_escaped = code == _ESCAPE
        if code == _EOL:
            if not self._follows or self._pieces[-1].ends_line:
                self._add(b"")
            self._pieces[-1].ends_line = True
            self._unsearched += 1
        elif code not in (_ESCAPE, _BELL):
            self._follows = False
            self._cursor = self._cursor._replace(column=self._cursor.column + (code == _RIGHT))
            if code in _MOVES_ROWS:
                self._copies = {}

    def _add(self, text: bytes) -> None:
        to_editor, row, column = self._cursor
        device, codes = self._devices[to_editor], text.translate(_TO_SCREEN_CODE)
        top = row * device.columns
        copy = self._copies.setdefault(device.start, bytearray(device.rows * device.columns))
        if row < device.rows:
            copy[top + column : top + column + len(codes)] = codes
        address = device.start + top + column
        mode = _mode_at(device.modes, address) if device.rows else _TEXT_MODE
        piece = _Piece(device, address, codes, self._follows, mode)
        piece.row = bytes(copy[top : top + device.columns])
        self._pieces.append(piece)
        self._kept += len(codes) or 1
        while self._kept > _CHARACTERS_KEPT:
            self._kept -= len(self._pieces.popleft().codes) or 1
        if not mode:
            self._hidden.append(piece)
            self._machine.stops_often = True
        self._unsearched += 1
        self._cursor = CursorMoved(to_editor, row, column + len(codes))
        self._follows, self._is_escaped = True, False

    def _device_for(self, is_editor: bool) -> _Device:
        machine = self._machine
        memory, display = machine.memory, machine.display
        start, columns, rows = machine.word(SAVMSC), _COLUMNS, _ROWS
        controls = _ON_SCREEN if not is_editor else _ALL_SHOWN if memory[DSPFLG] else _IN_EDITOR
        if is_editor and memory[BOTSCR] != _ROWS:
            start, rows = machine.word(TXTMSC), _WINDOW_ROWS
        elif is_editor and memory[DINDEX]:
            # With no text window, the editor goes back to GRAPHICS 0 before it prints.
            start, rows = 0, 0
        elif memory[DINDEX] in (1, 2):
            columns, rows = _WIDE_COLUMNS, _ROWS // memory[DINDEX]
        return _Device(start, columns, rows, controls, display, self._modes(display))

    def _modes(self, display: Display) -> dict[range, int]:
        """It is the display list that decides, since programs put their own lines into it."""
        lines = display_lines(self._machine.memory, display)
        return {
            range(it.address, it.address + len(it.codes)): it.mode
            for it in lines
            if it.mode < FIRST_BITMAP_MODE
        }


def _mode_at(modes: dict[range, int], address: int) -> int:
    return next((mode for line, mode in modes.items() if address in line), 0)
