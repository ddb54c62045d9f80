"""Plays in a terminal: keeps true time, paints the screen, and passes the keys on."""

import os
from contextlib import suppress

from a8kit.emulator.devices.printer import Printer
from a8kit.emulator.devices.saving import unfinished_writing
from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Event
from a8kit.emulator.live.ending import Ending, Log
from a8kit.emulator.live.key_queue import KeyQueue
from a8kit.emulator.live.pace import Pace
from a8kit.emulator.live.press_watcher import PressWatcher
from a8kit.emulator.machine import Machine
from a8kit.files.launch import Launch
from a8kit.player.painter import Painter, read_cells
from a8kit.player.tty import QUIT, Terminal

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
    """Play in the terminal, and return once the player has quit."""
    terminal = Terminal()
    with Machine.launched(launch) as machine:
        printer, watcher = Printer(machine), PressWatcher(machine)
        with terminal.taken_over(), suppress(JamError):
            _Player(machine, terminal, KeyQueue(machine, watcher)).play()
        unfinished = unfinished_writing(machine.read)
        ending = Ending(machine.disk(1), unfinished, printer.text, machine.jam)
        if log:
            log.last_frame = machine.frame
            log.account = watcher.account(machine.frame)
        return ending


class _Player:
    def __init__(self, machine: Machine, terminal: Terminal, key_queue: KeyQueue) -> None:
        self._machine = machine
        self._terminal = terminal
        self._key_queue = key_queue
        self._painter = Painter(os.environ, machine.settings.video)
        self._frame = 0
        self._pace = Pace(machine.settings.frame_rate)
        self._has_quit = False

    def play(self) -> None:
        with self._machine.subscribed(self._keep_time, every=1):
            while not self._has_quit:
                self._key_queue.step()

    def _keep_time(self, _: Event) -> None:
        machine = self._machine
        frames, self._frame = machine.frame - self._frame, machine.frame
        if not frames or self._has_quit:
            return
        if machine.frame % _FRAMES_PER_PAINT == 0:
            rows, has_graphics = read_cells(machine)
            legend = _LEGEND + (_GRAPHICS_NOTE if has_graphics else ())
            self._terminal.write(self._painter.paint(rows, legend, self._terminal.size))
        self._pace.wait_for(frames)
        names = self._terminal.read_keys()
        self._has_quit = QUIT in names
        if not self._has_quit:
            self._key_queue.take(names)
