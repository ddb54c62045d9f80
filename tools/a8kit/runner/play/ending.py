"""What a game leaves behind."""

from typing import NamedTuple

from a8kit.emulator.errors import EmulatorError


class Ending(NamedTuple):
    disk: bytes
    """The one in drive 1."""
    unfinished: str | None
    """Why a file may be missing from it."""
    printed: str
    jam: EmulatorError | None
    """If that is what ended the game."""
