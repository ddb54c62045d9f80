"""Presses and releases controls, and records when and where the program reads each press."""

import re
from collections import Counter
from contextlib import suppress
from typing import NamedTuple

from a8kit.emulator.controls import Controls, direction_bits
from a8kit.emulator.devices.sprites import read_missiles, read_players
from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Control, Event, Polled
from a8kit.emulator.input import buttons
from a8kit.emulator.input.buttons import Button
from a8kit.emulator.keyboard import CONSOLE_KEYS, UNHELD_KEYS, key_named, keystrokes
from a8kit.emulator.live.presses import Press
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import Site
from a8kit.emulator.probe.layout import LABELS
from a8kit.emulator.screen import display_lines
from a8kit.memory_map import CH, INVFLG, NO_KEY, SHFLOK

_SMALL_LETTERS, _CAPITALS = 0, 0x40
_NOT_WORDING = re.compile(rb"[^0-9A-Za-z\xb0-\xb9\xc1-\xda\xe1-\xfa]")
_FRAMES_TO_COME_TO_REST = 600


class Scene(NamedTuple):
    """The words on the screen and RND's state, by which a point in a game is recognized again.

    Graphics are left out, since they often just move.
    """

    wording: bytes
    rnd_state: bytes
    """The state of RND's generator, which tells how many numbers have been drawn."""

    @classmethod
    def of(cls, machine: Machine) -> "Scene":
        wording = _NOT_WORDING.sub(b" ", b"".join(machine.screen.atascii))
        return cls(wording, machine.rnd_state)


class Picture(NamedTuple):
    """The screen's graphics and the sprites' places, which a `Scene` leaves out."""

    lines: list[bytes]
    sprite_places: list[tuple[int, int | None]]

    @classmethod
    def of(cls, machine: Machine) -> "Picture":
        sprites = [*read_players(machine), *read_missiles(machine)]
        return cls(
            [line.codes for line in display_lines(machine.memory, machine.display)],
            [(it.x, it.y) for it in sprites if it.y is not None],
        )


class PressRecord:
    """A press, with when and where the program read it."""

    def __init__(self, press: Press, character: str | None) -> None:
        self.press = press
        self.character = character
        """What a key typed, in the case that the machine was set to."""
        self.reads: Counter[Site | None] = Counter()
        """How often each site read the press.

        None stands for the OS, or for a poll that had begun before the press.
        """
        self.seen_at: list[int] = []
        """The frame of each read."""
        self.scene: Scene | None = None
        """The scene when the program first saw the press. None for a key that was typed ahead."""


class Account(NamedTuple):
    """The record of a finished game: its presses, and the screen that it ended on."""

    press_records: list[PressRecord]
    last_frame: int
    scene: Scene
    """The scene at the program's first wait after the player quit, when `picture` is taken too."""
    picture: Picture


class PressWatcher:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._controls = Controls(machine)
        self._press_records: list[PressRecord] = []
        self._down: dict[PressRecord, Button] = {}
        self._pending: tuple[PressRecord, int] | None = None
        """The key that is in CH, and its code."""
        self._is_marked = False
        self._last_poll = -1, 0
        """The frame and the address of the latest poll."""
        self._awaited: frozenset[int] = frozenset()
        machine.subscribe(self._on_event)

    def run(self, frames: int, watch: Control = Control.NONE, note: Control = Control.NONE) -> None:
        """Like `Machine.run`. Polls of the controls in `note` are seen, but end no run."""
        machine = self._machine
        # Stopping at every poll is slow, so it is done only while there is something to see.
        controls = note | (Control.KEY if self._pending else Control.NONE)
        for button in self._down.values():
            controls |= button.control
        machine.report_polls(controls)
        machine.run(frames, watch)
        machine.take_uncaught()

    def run_to_poll(self, press: Press) -> None:
        """Run until the program is about to read this control, but for one frame at most."""
        button, site = _button(press, None), self._machine.site
        if not (site and site.address in button.addresses):
            self._awaited = button.addresses
            self.run(1, note=button.control)
            self._awaited = frozenset()

    def put_down(self, press: Press, *, poll_may_have_begun: bool = False) -> PressRecord:
        """Press a control, and start the record of that press.

        A frame can end between the probe's report of a poll and the read itself. With
        `poll_may_have_begun`, a poll that has just been reported counts as seeing the press.
        """
        machine = self._machine
        press_record = PressRecord(press, _character(press, machine))
        self._press_records.append(press_record)
        if press.verb == "press" and press.name in UNHELD_KEYS:
            self._see(press_record, None)
            (machine.reset if press.name == "RESET" else self._controls.press_break)()
            return press_record
        button = _button(press, press_record.character)
        frame, address = self._last_poll
        if button.key:
            machine.run(1, Control.KEY_WAIT)
            if machine.is_blocked:
                self._see(press_record, None)
            self._pending = press_record, button.key.code
            self._is_marked = button.key.character is not None
        elif machine.site and machine.site.address in button.addresses:
            self._see(press_record, machine.site)
        elif poll_may_have_begun and frame >= machine.frame - 1 and address in button.addresses:
            self._see(press_record, None)
        self._down[press_record] = button
        button.down(self._controls)
        return press_record

    def let_go(self, press_record: PressRecord) -> None:
        machine = self._machine
        if button := self._down.pop(press_record, None):
            button.up(self._controls)
            frames = max(machine.frame - press_record.press.frame, 1)
            press_record.press = press_record.press._replace(frames=frames)
            if not button.key and machine.site in press_record.reads.keys() - {None}:
                # That poll has been reported, but is still to be made.
                press_record.reads -= Counter([machine.site])
                press_record.seen_at.pop()

    def account(self, last_frame: int) -> Account:
        """Let the program run on to its next wait, unless it has jammed, and sum the game up."""
        machine = self._machine
        deadline, machine.loop = machine.frame + _FRAMES_TO_COME_TO_REST, None
        with suppress(JamError):
            while not machine.loop and machine.frame < deadline:
                self.run(deadline - machine.frame, Control.ANY)
        return Account(self._press_records, last_frame, Scene.of(machine), Picture.of(machine))

    def _on_event(self, event: Event) -> None:
        machine = self._machine
        if isinstance(event, Polled):
            self._last_poll = machine.frame, event.address
            if event.address in self._awaited:
                machine.pause()
            for press_record, button in self._down.items():
                if event.address in button.addresses and event.address != CH:
                    self._see(press_record, machine.site)
        if self._pending:
            press_record, code = self._pending
            # The probe clears its note of a typed character when the OS takes the key.
            if self._is_marked and machine.memory[LABELS["typed_code"]] == NO_KEY:
                press_record.reads[None] = 1
            if machine.memory[CH] != code and press_record not in self._down:
                self._pending = None
            elif machine.memory[CH] == code and isinstance(event, Polled) and event.address == CH:
                self._see(press_record, machine.site)

    def _see(self, press_record: PressRecord, site: Site | None) -> None:
        press_record.scene = press_record.scene or Scene.of(self._machine)
        press_record.reads[site] += 1
        press_record.seen_at.append(self._machine.frame)


def control_of(press: Press) -> Control:
    """The control that a program must read to see a press."""
    return _button(press, None).control


def _character(press: Press, machine: Machine) -> str | None:
    name = {"SPACE": " ", "RETURN": "\n"}.get(press.name, press.name)
    lock = machine.memory[SHFLOK]
    if press.verb != "press" or machine.memory[INVFLG] or lock not in (_SMALL_LETTERS, _CAPITALS):
        return None
    if re.fullmatch(r"SHIFT\+[A-Z]", name):
        return name[-1]
    if len(name) != 1:
        return None
    return name.upper() if lock == _CAPITALS else name.lower()


def _button(press: Press, character: str | None) -> Button:
    if press.verb == "stick":
        return buttons.stick(direction_bits(press.name), press.port)
    if press.verb == "fire":
        return buttons.trigger(press.port)
    if press.name in CONSOLE_KEYS:
        return buttons.console_key(CONSOLE_KEYS[press.name])
    key = key_named(press.name)
    return buttons.key(
        key._replace(character=keystrokes(character)[0].character) if character else key
    )
