"""What can be plugged in for a game in the window, and how atari800 is told of it."""

from collections.abc import Sequence
from typing import NamedTuple

from a8kit.diagnostics import A8Error

# W, S, A, D and the left Ctrl key, as SDL 1's key codes.
_SECOND_STICK = """\
SDL_JOY_1_ENABLED=1
SDL_JOY_1_UP=119
SDL_JOY_1_DOWN=115
SDL_JOY_1_LEFT=97
SDL_JOY_1_RIGHT=100
SDL_JOY_1_TRIGGER=306
"""
# atari800 keeps a joystick's keys from the keyboard, and has no cursor keys but the arrows. So to
# free them, the stick moves to 8, 2, 4 and 6 on the numeric keypad.
_STICK_ON_KEYPAD = """\
SDL_JOY_0_UP=264
SDL_JOY_0_DOWN=258
SDL_JOY_0_LEFT=260
SDL_JOY_0_RIGHT=262
"""
# Builds on SDL 1 always read the first gamepad beside the keys. Later ones give a port one source.
_GAMEPAD = "SDL2_JOY_PORT_0_MODE=4\nSDL2_JOY_PORT_0_SLOT=0\n"


class Accessories(NamedTuple):
    paddles: bool = False
    second_stick: bool = False
    gamepad: bool = False
    emulator_options: Sequence[str] = ()
    cursor_keys: bool = False

    @property
    def configuration(self) -> str:
        sticks = _STICK_ON_KEYPAD * self.cursor_keys + _SECOND_STICK * self.second_stick
        return sticks + _GAMEPAD * self.gamepad

    @property
    def arguments(self) -> list[str]:
        mouse = ["-mouse", "pad", "-directmouse"] if self.paddles else []
        return [*mouse, *self.emulator_options]

    @property
    def keys(self) -> list[str]:
        """The lines that tell the player of them."""
        return [
            "Cursor: arrow keys    Joystick: 8, 2, 4 and 6 on the keypad    Fire: Tab"
            if self.cursor_keys
            else "Joystick: arrow keys (with --cursor-keys, they move the cursor)    Fire: Tab",
            *["Paddles: the mouse, across and up    Their triggers: its buttons"] * self.paddles,
            *["Second joystick: W, A, S and D    Its trigger: the left Ctrl"] * self.second_stick,
        ]

    def refuse_in_terminal(self) -> None:
        if self.cursor_keys:
            raise A8Error(
                "--cursor-keys is for the window: in the terminal, use Shift and an arrow"
            )
        if self != Accessories():
            raise A8Error("paddles, a second stick, a gamepad and emulator options need a window")
