"""Finds the atari800 binary and learns its version."""

import os
import re
import shutil
import subprocess
from functools import cache
from typing import NamedTuple

from a8kit.emulator.errors import EmulatorError

SETTING = "A8KIT_ATARI800"
OLDEST = (5, 0)

_HOW_TO_GET_IT = f"""\
Install atari800 {OLDEST[0]}.{OLDEST[1]} or later, or set {SETTING} to its path:
  Debian (contrib), Ubuntu (multiverse):  apt install atari800
  macOS:                                  brew install atari800
  anywhere:                               https://atari800.github.io"""


class Emulator(NamedTuple):
    path: str
    version: tuple[int, ...]

    @property
    def version_text(self) -> str:
        return ".".join(map(str, self.version))


def find_emulator() -> Emulator:
    wanted = os.environ.get(SETTING)
    path = shutil.which(wanted or "atari800")
    if path is None:
        cause = f"{SETTING}={wanted} is not a program" if wanted else "atari800 is not on PATH"
        raise EmulatorError(f"{cause}.\n{_HOW_TO_GET_IT}")
    return _identify(os.path.abspath(path))


@cache
def _identify(path: str) -> Emulator:
    try:
        answer = subprocess.run(
            [path, "-version"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=20,
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired) as error:
        raise EmulatorError(f"{path} does not run: {error}") from error
    found = re.search(r"Atari 800 Emulator, Version (\d+(?:\.\d+)+)", answer)
    if not found:
        raise EmulatorError(
            f"{path} is not atari800: -version gives {answer.strip()[:200]!r}.\n{_HOW_TO_GET_IT}"
        )
    emulator = Emulator(path, tuple(map(int, found[1].split("."))))
    if emulator.version < OLDEST:
        raise EmulatorError(f"{path} is version {found[1]}, which is too old.\n{_HOW_TO_GET_IT}")
    return emulator
