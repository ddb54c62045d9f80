"""Runs many small programs on one emulator, and gives what each printed and how it stopped."""

import re
import tempfile
import zlib
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple, Unpack

from a8kit import Atari, atascii
from a8kit.basic import tokenize
from a8kit.emulator.atari import driver_of
from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Control, Printed, TextEvent
from a8kit.emulator.machine import Machine
from a8kit.files.settings import Options
from a8kit.memory_map import RAMTOP, SDLSTL

_PROGRAMS_ON_A_DISK = 50
_FRAMES = 3_000
_CHOICE = 0x6FF
_STARTER = f"""\
10 DIM F$(9):F$="D:P"
20 IF STICK(0) AND PEEK({_CHOICE})=0 THEN 20
30 F$(4)=STR$(PEEK({_CHOICE})):RUN F$
"""
# An error stops the machine before BASIC prints anything, which would be in its own words.
_LAST_LINE = 32_000
_ENDING = f"{_LAST_LINE} TRAP 40000:GOTO {_LAST_LINE + 1}"
_OWN_WORDS = re.compile(rb"\x9b*(Stopped.*|STOPPED.*|Ready\x9b|READY\x9b)\Z", re.DOTALL)

_CURSOR, _TEXT_CURSOR, _COLOURS = slice(0x54, 0x5A), slice(0x290, 0x292), slice(0x2C0, 0x2C9)


class Answer(NamedTuple):
    printed: str
    ending: str
    """Empty if the program ran through its last line."""
    display: bytes
    """See `display_of`. It is empty once BASIC has printed words of its own."""

    @property
    def checksum(self) -> str:
        return f"{zlib.crc32(f'{self.printed}{self.ending}'.encode() + self.display):08x}"


def answers(programs: Sequence[str], **options: Unpack[Options]) -> Iterator[Answer]:
    """Yield the answer of each listing, which must end below line 32000."""
    options.setdefault("collisions", False)
    with Atari(**options) as atari:
        for first in range(0, len(programs), _PROGRAMS_ON_A_DISK):
            batch = programs[first : first + _PROGRAMS_ON_A_DISK]
            _start(atari, batch)
            waiting = atari.snapshot()
            for number in range(1, len(batch) + 1):
                atari.restore(waiting)
                atari.poke(_CHOICE, number)
                yield _answer(driver_of(atari).machine)


def _start(atari: Atari, programs: Sequence[str]) -> None:
    with tempfile.TemporaryDirectory() as folder:
        files = [Path(folder, f"P{number}") for number in range(len(programs) + 1)]
        listings = [_STARTER, *(f"{it}\n{_ENDING}" for it in programs)]
        for file, listing in zip(files, listings, strict=True):
            file.write_bytes(tokenize(listing, dialect="atari").to_bytes())
        atari.run(files[0], files=files[1:])
    atari.wait_for_input()


def _answer(machine: Machine) -> Answer:
    printed = bytearray()
    is_running = True

    def note(event: TextEvent) -> None:
        if is_running and isinstance(event, Printed):
            printed.extend(event.text)

    machine.subscribe_to_text(note)
    ending, display = _run(machine)
    is_running = False
    return Answer(atascii.to_text(_OWN_WORDS.sub(b"", printed)), ending, display)


def _run(machine: Machine) -> tuple[str, bytes]:
    """Run to the end of the program, and return how it ended and its display."""
    try:
        machine.run(_FRAMES, Control.KEY_WAIT)
    except JamError:
        return "jams", b""
    if error := machine.take_uncaught():
        ending = "" if error.line == _LAST_LINE else f"error {error.number} at {error.line}"
        return ending, display_of(machine)
    return "ends" if machine.has_ended else "waits" if machine.is_blocked else "runs on", b""


def display_of(machine: Machine) -> bytes:
    """The display list and the screen that the OS made, the cursors and the colours."""
    memory = machine.memory
    screen = memory[machine.word(SDLSTL) : memory[RAMTOP] << 8]
    return bytes(screen + memory[_CURSOR] + memory[_TEXT_CURSOR] + memory[_COLOURS])
