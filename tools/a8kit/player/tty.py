"""The user's terminal: taking it over, giving it back, and reading its keys by name."""

import os
import re
import select
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from string import ascii_uppercase

from a8kit.diagnostics import A8Error
from a8kit.signals import on_termination_signal

# On Windows, `play` must get as far as saying what it needs.
with suppress(ImportError):
    import termios
    import tty

QUIT = "QUIT"

# The alternate screen, no cursor, and no wrapping at the right edge; then the reverse.
_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_KEY = re.compile(r"\x1b\[\[.|\x1b\[[0-9;]*[@-~]|\x1bO.|.", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(\[[\[0-9;]*|O)?\Z")
_ESCAPE_SECONDS = 0.03

_ARROWS = ("up", "down", "right", "left")
# Each character, and each key by prompt_toolkit's name for it.
_NAMES = {
    **{chr(code): chr(code) for code in range(0x20, 0x7F) if chr(code) not in "{}~"},
    **{letter: f"SHIFT+{letter}" for letter in ascii_uppercase},
    **{f"c-{letter.lower()}": f"CTRL+{letter}" for letter in ascii_uppercase},
    **{way: f"stick {way}" for way in _ARROWS},
    **{f"{modifier}-{way}": way.upper() for way in _ARROWS for modifier in "sc"},
    "f2": "OPTION",
    "f3": "SELECT",
    "f4": "START",
    "f5": "RESET",
    "f6": "HELP",
    "f7": "BREAK",
    "f8": "CAPS",
    "f9": QUIT,
    "insert": "INSERT",
    "delete": "DELETE",
    "escape": "ESC",
    "`": "INVERSE",
    "c-m": "RETURN",
    "c-j": "RETURN",
    "c-h": "BACKSPACE",
    "c-i": "fire",
    "c-c": QUIT,
}


def key_names(typed: str) -> list[str]:
    """Name the keys in a terminal's input: "fire", "stick up", `QUIT`, or a key of the Atari."""
    from prompt_toolkit.input.ansi_escape_sequences import ANSI_SEQUENCES

    # prompt_toolkit's own parser would pass on a sequence that it doesn't know as typed text.
    keys = (ANSI_SEQUENCES.get(sequence, sequence) for sequence in _KEY.findall(typed))
    return [_NAMES[key] for key in keys if isinstance(key, str) and key in _NAMES]


class Terminal:
    def __init__(self) -> None:
        if not (sys.stdin and sys.stdin.isatty() and sys.stdout and sys.stdout.isatty()):
            raise A8Error(
                "playing needs a display or a terminal; to run a program unattended, use a8kit run"
            )
        self._input, self._output = sys.stdin.fileno(), sys.stdout.fileno()
        self._told_to_end = False

    @contextmanager
    def taken_over(self) -> Iterator[None]:
        """Put the terminal in raw mode, during which a termination signal reads as `QUIT`."""
        with on_termination_signal(self._on_signal), ExitStack() as restore:
            restore.callback(self._give_back, termios.tcgetattr(self._input))
            tty.setraw(self._input)
            self.write(_ENTER)
            yield

    @property
    def size(self) -> os.terminal_size:
        with suppress(OSError):
            if all(size := os.get_terminal_size(self._output)):
                return size
        return os.terminal_size((80, 24))

    def write(self, text: str) -> None:
        # If the terminal has closed, the next read finds that out.
        with suppress(OSError):
            unsent = text.encode()
            while unsent:
                unsent = unsent[os.write(self._output, unsent) :]

    def read_keys(self) -> list[str]:
        typed = b""
        while select.select([self._input], [], [], _seconds_to_wait(typed))[0]:
            try:
                chunk = os.read(self._input, 4096)
            except OSError:
                chunk = b""
            if not chunk:
                return [QUIT]
            typed += chunk
        return [QUIT] if self._told_to_end else key_names(typed.decode("latin-1"))

    def _on_signal(self) -> None:
        self._told_to_end = True

    def _give_back(self, modes: list[int | list[bytes | int]]) -> None:
        self.write(_LEAVE)
        with suppress(termios.error):
            termios.tcsetattr(self._input, termios.TCSAFLUSH, modes)


def _seconds_to_wait(typed: bytes) -> float:
    """How long to wait for the rest of a key.

    Over a slow line, the bytes of one key may arrive apart.
    """
    return _ESCAPE_SECONDS if _UNFINISHED.search(typed[-16:]) else 0
