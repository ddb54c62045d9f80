"""What can be plugged in for a game in the window, and how atari800 is told of it."""

from collections.abc import Sequence
from typing import NamedTuple

# W, S, A, D and the left Ctrl key, as SDL 1's key codes.
_SECOND_STICK = """\
SDL_JOY_1_ENABLED=1
SDL_JOY_1_UP=119
SDL_JOY_1_DOWN=115
SDL_JOY_1_LEFT=97
SDL_JOY_1_RIGHT=100
SDL_JOY_1_TRIGGER=306
"""
# Builds on SDL 1 always read the first gamepad beside the keys. Later ones give a port one source.
_GAMEPAD = "SDL2_JOY_PORT_0_MODE=4\nSDL2_JOY_PORT_0_SLOT=0\n"


class Accessories(NamedTuple):
    paddles: bool = False
    second_stick: bool = False
    gamepad: bool = False
    emulator_options: Sequence[str] = ()

    @property
    def configuration(self) -> str:
        return _SECOND_STICK * self.second_stick + _GAMEPAD * self.gamepad

    @property
    def arguments(self) -> list[str]:
        mouse = ["-mouse", "pad", "-directmouse"] if self.paddles else []
        return [*mouse, *self.emulator_options]

    @property
    def keys(self) -> list[str]:
        """Lines to add to the list of keys."""
        return [
            *["Paddles: the mouse, across and up    Their triggers: its buttons"] * self.paddles,
            *["Second joystick: W, A, S and D    Its trigger: the left Ctrl"] * self.second_stick,
        ]
