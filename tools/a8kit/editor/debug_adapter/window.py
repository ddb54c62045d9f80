"""A window in which to see and play the program that is being debugged.

The emulator's own window won't do: it is made anew after every stop, and keys pressed in it would
not be in the debugger's history. This one gives each press to the machine through the driver.
"""

import time
from collections import deque
from contextlib import suppress
from typing import Any

from a8kit.diagnostics import A8Error
from a8kit.emulator.controls import DIRECTIONS, Controls
from a8kit.emulator.keyboard import CONSOLE_KEYS, Keystroke, key_named
from a8kit.emulator.live.pace import Pace
from a8kit.emulator.machine import Machine
from a8kit.emulator.picture.renderer import HEIGHT, WIDTH, Renderer
from a8kit.memory_map import CH, NO_KEY
from a8kit.palette import palette

_ZOOM, _SECONDS_PER_PICTURE = 2, 1 / 15
_SHORTEST_PRESS, _LONGEST_WAIT_FOR_KEY = 4, 30
_CONSOLE = {"F4": "START", "F3": "SELECT", "F2": "OPTION"}
_HELD = (*_CONSOLE, "Up", "Down", "Left", "Right", "Tab")
_NAMED = {"Return": "RETURN", "Escape": "ESC", "BackSpace": "BACKSPACE", "space": "SPACE"}


class Window:
    def __init__(self, machine: Machine, title: str) -> None:
        try:
            import tkinter
        except ImportError:
            raise A8Error("the window needs Python's tkinter, as in python3-tk") from None
        try:
            self._root = tkinter.Tk()
        except tkinter.TclError as error:
            raise A8Error(f"the window can't be opened: {error}") from None
        self.is_closed = False
        self._machine, self._controls = machine, Controls(machine)
        self._renderer = Renderer(machine)
        self._picture = tkinter.PhotoImage(width=WIDTH * _ZOOM, height=HEIGHT * _ZOOM)
        self._typed: deque[Keystroke] = deque()
        self._down: set[str] = set()
        """What the player is holding."""
        self._tapped: set[str] = set()
        """What has gone down since the machine last ran, even if it is up again."""
        self._held_since: dict[str, int] = {}
        """What the machine sees held, and from which frame."""
        self._frame = self._struck_at = machine.frame
        self._painted_at = 0.0
        self._pace = Pace(machine.settings.frame_rate)
        self._root.title(title)
        self._root.resizable(False, False)
        tkinter.Label(self._root, image=self._picture, borderwidth=0).pack()
        self._root.bind("<KeyPress>", self._on_press)
        self._root.bind("<KeyRelease>", lambda event: self._down.discard(event.keysym))
        self._root.bind("<FocusOut>", lambda _: self._down.clear())
        self._root.protocol("WM_DELETE_WINDOW", lambda: setattr(self, "is_closed", True))

    def close(self) -> None:
        self._renderer.close()
        self._root.destroy()

    def take_events(self) -> None:
        self._root.update()

    def paint(self, *, is_stopped: bool) -> None:
        """Draw the machine's picture in the window.

        A stopped program is drawn as it stands, since its next frame would show what it has not
        done yet.
        """
        from PIL import Image

        draw = self._renderer.still_frame if is_stopped else self._renderer.next_frame
        image = Image.frombytes("P", (WIDTH, HEIGHT), draw())
        image.putpalette(palette(self._machine.settings.video))
        image = image.resize((WIDTH * _ZOOM, HEIGHT * _ZOOM)).convert("RGB")
        self._picture.configure(data=b"P6 %d %d 255 " % image.size + image.tobytes(), format="PPM")
        self._painted_at = time.monotonic()
        self.take_events()

    def keep_up(self) -> None:
        """Redraw the window, hold the machine to real speed, and pass the keys on.

        Call this between two stops of a running machine.
        """
        machine = self._machine
        frames, self._frame = machine.frame - self._frame, machine.frame
        if not 0 < frames <= 0xFF:
            return
        if time.monotonic() > self._painted_at + _SECONDS_PER_PICTURE:
            self.paint(is_stopped=False)
        self._pace.wait_for(frames)
        self.take_events()
        self._hold()
        # The OS keeps only one key, so the next must wait until the program has taken this one.
        is_overdue = abs(machine.frame - self._struck_at) > _LONGEST_WAIT_FOR_KEY
        if self._typed and (machine.memory[CH] == NO_KEY or is_overdue):
            self._controls.strike(self._typed.popleft())
            self._struck_at = machine.frame

    def _on_press(self, event: Any) -> str:
        if event.keysym in _HELD:
            self._down.add(event.keysym)
            self._tapped.add(event.keysym)
        elif name := _NAMED.get(event.keysym, event.char):
            with suppress(A8Error):
                self._typed.append(key_named(name))
        return "break"

    def _hold(self) -> None:
        frame, before = self._machine.frame, self._held_since
        too_short = {it for it, since in before.items() if 0 <= frame - since < _SHORTEST_PRESS}
        held = self._down | self._tapped | too_short
        self._tapped.clear()
        self._held_since = {it: before.get(it, frame) for it in held}
        if held != before.keys():
            self._controls.set_stick(1, sum(DIRECTIONS.get(it.lower(), 0) for it in held))
            self._controls.set_trigger(1, "Tab" in held)
            for key, name in _CONSOLE.items():
                self._controls.set_console(CONSOLE_KEYS[name], key in held)
