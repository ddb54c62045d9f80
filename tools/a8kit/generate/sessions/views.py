"""What a player can see at a wait for input, in a form that two programs can be compared by."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from a8kit import atascii
from a8kit.emulator.events import Printed, TextEvent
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
from a8kit.generate.sessions.session import Halt, Session, State
from a8kit.memory_map import OS_ROM

_COLOURS = slice(0x2C0, 0x2C9)
_GLYPH_BYTES, _PRINTED_KEPT = 8, 1 << 16
_BASICS_MESSAGE = re.compile(r"(?i)^\s*(ready|stopped\b.*|error\s*-.*)\s*$")


class View(NamedTuple):
    halt: Halt
    screen: Screen
    parts: dict[str, object]
    """The values to compare, such as each row and the colours, by their names in a report."""
    printed: tuple[str, ...]
    """The pieces of text printed since the last view, even those no longer on the screen."""

    def differs_from(self, other: "View") -> list[str]:
        """The names of the parts that differ."""
        names = {**self.parts, **other.parts}
        differing = [name for name in names if self.parts.get(name) != other.parts.get(name)]
        is_unsaid = self.printed_alone(other) or other.printed_alone(self)
        return differing + ([PRINTED] if is_unsaid else [])

    def printed_alone(self, other: "View") -> list[str]:
        """What this program printed, and the other neither printed nor shows."""
        others = "".join([*other.printed, "\n", *other.screen.rows])
        return [piece for piece in dict.fromkeys(self.printed) if piece.strip() not in others]


STATE, PRINTED = "what the program is doing", "what was printed on the way"


class Viewer:
    def __init__(self, session: Session) -> None:
        self._session = session
        self._printed = bytearray()

    def start(self) -> None:
        """Start to gather printed text. Call this after each power-on or restored checkpoint."""
        self._session.machine.subscribe_to_text(self._on_text)
        self._printed.clear()

    def _on_text(self, event: TextEvent) -> None:
        if isinstance(event, Printed):
            self._printed += event.text
            del self._printed[:-_PRINTED_KEPT]
        else:
            self._printed.append(atascii.EOL)

    def view(self, halt: Halt) -> View:
        machine = self._session.machine
        is_over = halt.state in (State.ENDED, State.ERROR)
        codes = re.split(rb"[\x1b-\x1f\x7d-\x7f\x9b-\x9f\xfd-\xff]", self._printed)
        pieces = ("".join(atascii.GLYPHS[code & 0x7F] for code in piece) for piece in codes)
        printed = tuple(it for it in pieces if it and not (is_over and is_basics_message(it)))
        self._printed.clear()
        parts: dict[str, object] = {STATE: (halt.state, halt.number)}
        screen = machine.screen
        # A program that never waits shows whatever it has got to, which depends on its speed.
        if halt.state is State.BUSY:
            return View(halt, screen, parts, ())
        for number, (text, row) in enumerate(zip(screen.rows, screen.atascii, strict=True)):
            parts[f"row {number}"] = None if is_over and is_basics_message(text) else row
        return View(halt, screen, parts | dict(_picture(machine, is_over)), printed)


def is_basics_message(text: str) -> bool:
    """Whether a text is READY, STOPPED or an error message.

    Those depend on which BASIC it is, and on the lines' numbers, so they are neither compared nor
    expected.
    """
    return _BASICS_MESSAGE.match(text) is not None


def _picture(machine: Machine, is_over: bool) -> Iterator[tuple[str, object]]:
    memory, display = machine.memory, machine.display
    lines = list(display_lines(memory, display))
    yield "the graphics mode", [(line.mode, line.scanline) for line in lines]
    yield "the graphics", [line.codes for line in lines if line.mode >= FIRST_BITMAP_MODE]
    yield "the colours", bytes(memory[_COLOURS])
    font = display.font_page << 8
    shown = {
        code & (0x3F if line.mode >= FIRST_WIDE_MODE else 0x7F)
        for line in lines
        if line.mode < FIRST_BITMAP_MODE and font < OS_ROM
        if not (is_over and is_basics_message(_text_of(line, display)))
        for code in set(line.codes)
    }
    starts = (font + code * _GLYPH_BYTES for code in sorted(shown))
    yield "the characters' shapes", [bytes(memory[at : at + _GLYPH_BYTES]) for at in starts]


def _text_of(line: DisplayLine, display: Display) -> str:
    return Screen((characters(line.mode, line.codes, display),)).text
