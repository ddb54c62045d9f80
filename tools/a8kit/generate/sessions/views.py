"""The text that a program has on its screen at a wait for input, and what it printed on the way."""

import re
from typing import NamedTuple

from a8kit import atascii
from a8kit.emulator.devices.watching import is_basics_message
from a8kit.emulator.events import Printed, TextEvent
from a8kit.emulator.screen import Screen
from a8kit.generate.sessions.session import Halt, Session, State

_PRINTED_KEPT = 1 << 16


class View(NamedTuple):
    screen: Screen
    printed: tuple[str, ...]
    """The pieces of text printed since the last view, even those no longer on the screen."""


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
        is_over = halt.state in (State.ENDED, State.ERROR)
        codes = re.split(rb"[\x1b-\x1f\x7d-\x7f\x9b-\x9f\xfd-\xff]", self._printed)
        pieces = ("".join(atascii.GLYPHS[code & 0x7F] for code in piece) for piece in codes)
        printed = tuple(it for it in pieces if it and not (is_over and is_basics_message(it)))
        self._printed.clear()
        # A program that never waits has printed whatever it has got to, which depends on its speed.
        return View(self._session.machine.screen, () if halt.state is State.BUSY else printed)
