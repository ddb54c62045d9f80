"""What a game leaves behind: its disk, and the log from which it can be written as a test."""

import os
import re
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

from a8kit.diagnostics import StrPath
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.live.press_watcher import Account
from a8kit.emulator.live.presses import Press
from a8kit.files.launch import Launch


class Ending(NamedTuple):
    disk: bytes
    """The disk in drive 1, as the game left it."""
    unfinished: str | None
    """Why a file may be missing from that disk, if one may be."""
    printed: str
    jam: EmulatorError | None
    """The jam that ended the game, if one did."""


def keep_spare_copy(disk: bytes, program: StrPath, unfinished: str | None) -> str:
    """Save a changed disk that the player named no file for, and return what to tell them.

    It may hold an hour's typing. It goes to a new file under XDG_STATE_HOME, or failing that in the
    temporary folder.
    """
    state = os.environ.get("XDG_STATE_HOME") or os.path.expanduser("~/.local/state")
    stem = re.sub(r"\W+", "-", Path(program).stem)[:40]
    prefix = f"{stem}-{time.strftime('%Y-%m-%d-%H%M')}-"
    for folder in os.path.join(state, "a8kit", "disks"), tempfile.gettempdir():
        try:
            os.makedirs(folder, exist_ok=True)
            handle, path = tempfile.mkstemp(".atr", prefix, folder)
            with open(handle, "wb") as file:
                file.write(disk)
        except OSError as error:
            reason = error.strerror
            continue
        doubt = f"\nA file on it may be missing or incomplete: {unfinished}" if unfinished else ""
        return f"The disk changed, and a copy is in {path}\n--save-disk chooses the place.{doubt}"
    return f"The disk changed, but no copy could be kept: {reason}. --save-disk chooses a place."


class Log:
    """The record of what was pressed in a game, which is filled in as the game ends."""

    def __init__(self) -> None:
        self.launch: Launch | None = None
        self.account: Account | None = None
        """The record of a game in the terminal, which is watched as it is played.

        The fields below are for a game in the window.
        """
        self.presses: list[Press] = []
        self.checksums: list[int] = []
        """The Adler-32 of each frame's picture."""
        self.last_frame = 0
