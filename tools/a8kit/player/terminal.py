"""Plays in a terminal: keeps true time, paints the screen, and passes the keys on."""

import os
from collections.abc import Callable
from contextlib import suppress

from a8kit.diagnostics import printable
from a8kit.emulator.devices.printer import Printer
from a8kit.emulator.devices.saving import unfinished_writing
from a8kit.emulator.errors import JamError
from a8kit.emulator.events import ErrorUncaught, Event
from a8kit.emulator.explaining import authors_row, explain, in_authors_terms
from a8kit.emulator.live.ending import Ending, Log
from a8kit.emulator.live.key_queue import KeyQueue
from a8kit.emulator.live.pace import Pace
from a8kit.emulator.live.press_watcher import PressWatcher
from a8kit.emulator.machine import Machine, Uncaught
from a8kit.emulator.sources import Sources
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


def play_in_terminal(
    launch: Launch, announce: Callable[[str], None], log: Log | None = None
) -> Ending:
    """Play in the terminal, and return once the player has quit."""
    terminal, sources = Terminal(), Sources(launch)
    with Machine.launched(launch) as machine:
        printer, watcher = Printer(machine), PressWatcher(machine)
        player = _Player(machine, sources, terminal, KeyQueue(machine, watcher))
        with terminal.taken_over(), suppress(JamError):
            player.play()
        for explanation in player.errors:
            announce(explanation)
        jam = machine.jam and in_authors_terms(machine.jam, machine, sources)
        unfinished = unfinished_writing(machine.read)
        ending = Ending(machine.disk(1), unfinished, printer.text, jam)
        if log:
            log.last_frame = machine.frame
            log.account = watcher.account(machine.frame)
        return ending


class _Player:
    def __init__(
        self, machine: Machine, sources: Sources, terminal: Terminal, key_queue: KeyQueue
    ) -> None:
        self.errors: list[str] = []
        """The errors of a compiled program, for which BASIC names lines that nobody wrote."""
        self._error_note: tuple[str, ...] = ()
        self._machine = machine
        self._sources = sources
        self._terminal = terminal
        self._key_queue = key_queue
        self._painter = Painter(os.environ, machine.settings.video)
        self._frame = 0
        self._pace = Pace(machine.settings.frame_rate)
        self._has_quit = False

    def play(self) -> None:
        machine = self._machine
        with machine.subscribed(self._note_error), machine.subscribed(self._keep_time, every=1):
            while not self._has_quit:
                self._key_queue.step()

    def _note_error(self, event: Event) -> None:
        machine, sources = self._machine, self._sources
        if isinstance(event, ErrorUncaught) and (row := authors_row(machine, sources)):
            lines = explain(Uncaught(event.number, machine.line), machine, sources)
            self.errors.append(printable("\n".join(lines)))
            self._error_note = ("", f"Error {event.number} at {os.path.basename(row)}")

    def _keep_time(self, _: Event) -> None:
        machine = self._machine
        frames, self._frame = machine.frame - self._frame, machine.frame
        if not frames or self._has_quit:
            return
        if machine.frame % _FRAMES_PER_PAINT == 0:
            rows, has_graphics = read_cells(machine)
            legend = _LEGEND + (_GRAPHICS_NOTE if has_graphics else ()) + self._error_note
            self._terminal.write(self._painter.paint(rows, legend, self._terminal.size))
        self._pace.wait_for(frames)
        names = self._terminal.read_keys()
        self._has_quit = QUIT in names
        if not self._has_quit:
            self._key_queue.take(names)
