"""Plays in a terminal: keeps true time, paints the screen, and passes the keys on."""

import os
from contextlib import suppress

from a8kit.emulator.devices.printer import Printer
from a8kit.emulator.devices.saving import unfinished_writing
from a8kit.emulator.errors import JamError
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.probe.events import Event
from a8kit.emulator.probe.interpreters import settings_for
from a8kit.files.launch import Launch
from a8kit.runner.play.cells import read_cells
from a8kit.runner.play.ending import Ending
from a8kit.runner.play.hands import Hands
from a8kit.runner.play.log import Log
from a8kit.runner.play.pace import Pace
from a8kit.runner.play.painter import Painter
from a8kit.runner.play.tty import QUIT, Terminal
from a8kit.runner.play.witness import Witness

_LEGEND = (
    "Joystick  arrow keys",
    "Fire      Tab",
    "START     F4",
    "SELECT    F3",
    "OPTION    F2",
    "RESET     F5",
    "BREAK     F7",
    "Quit      F9 or Ctrl-C",
)
_GRAPHICS_NOTE = ("", "Graphics and custom characters", "show only in the window.")

_FRAMES_PER_PAINT = 2


def play_in_terminal(launch: Launch, log: Log | None = None) -> Ending:
    """Return once the player has quit."""
    terminal = Terminal()
    with Machine(settings_for(launch), launch.disks) as machine:
        printer, witness = Printer(machine), Witness(machine)
        with terminal.taken_over(), suppress(JamError):
            _Player(machine, terminal, Hands(machine, witness)).play()
        unfinished = unfinished_writing(machine.read)
        ending = Ending(machine.disk(1), unfinished, printer.text, machine.jam)
        if log:
            log.last_frame = machine.frame
            log.account = witness.account(machine.frame)
        return ending


class _Player:
    def __init__(self, machine: Machine, terminal: Terminal, hands: Hands) -> None:
        self._machine = machine
        self._terminal = terminal
        self._hands = hands
        self._painter = Painter(os.environ, machine.settings.video)
        self._frame = 0
        self._pace = Pace(machine.settings.frame_rate)
        self._has_quit = False

    def play(self) -> None:
        with self._machine.subscribed(self._keep_time, every=1):
            while not self._has_quit:
                self._hands.step()

    def _keep_time(self, _: Event) -> None:
        machine = self._machine
        frames, self._frame = machine.frame - self._frame, machine.frame
        if not frames or self._has_quit:
            return
        if machine.frame % _FRAMES_PER_PAINT == 0:
            rows, has_graphics = read_cells(machine)
            legend = _LEGEND + _GRAPHICS_NOTE * has_graphics
            self._terminal.write(self._painter.paint(rows, legend, self._terminal.size))
        self._pace.wait_for(frames)
        names = self._terminal.read_keys()
        self._has_quit = QUIT in names
        if not self._has_quit:
            self._hands.take(names)
