"""The user's terminal: taking it over, giving it back, and reading its keys by name."""

import os
import re
import select
import sys
import termios
import tty
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress

from a8kit.diagnostics import A8Error
from a8kit.signals import on_termination_signal

QUIT = "QUIT"

# The other screen, no cursor, and no wrapping at the right edge; then the reverse.
_ENTER, _LEAVE = "\x1b[?1049h\x1b[?25l\x1b[?7l", "\x1b[0m\x1b[?7h\x1b[?25h\x1b[?1049l"
_KEY = re.compile(r"\x1b\[\[.|\x1b\[[0-9;]*[@-~]|\x1bO.|.", re.DOTALL)
_UNFINISHED = re.compile(rb"\x1b(\[[\[0-9;]*|O)?\Z")
_ESCAPE_SECONDS = 0.03

_ARROWS = {"A": "up", "B": "down", "C": "right", "D": "left"}
# Terminals of the xterm, rxvt and Linux families each spell the function keys their own way.
_FUNCTION_KEYS = {
    "OPTION": ("OQ", "[12~", "[[B"),
    "SELECT": ("OR", "[13~", "[[C"),
    "START": ("OS", "[14~", "[[D"),
    "RESET": ("[15~", "[[E"),
    "HELP": ("[17~",),
    "BREAK": ("[18~",),
    "CAPS": ("[19~",),
    QUIT: ("[20~",),
    "INSERT": ("[2~",),
    "DELETE": ("[3~",),
}
_NAMES = {
    **{chr(code): f"CTRL+{chr(code + 0x40)}" for code in range(1, 27)},
    **{chr(code): chr(code) for code in range(0x20, 0x7F) if chr(code) not in "{}~"},
    **{chr(code): f"SHIFT+{chr(code)}" for code in range(ord("A"), ord("Z") + 1)},
    **{f"\x1b{lead}{end}": f"stick {way}" for end, way in _ARROWS.items() for lead in "[O"},
    **{f"\x1b[1;{shift}{end}": way.upper() for end, way in _ARROWS.items() for shift in "25"},
    **{f"\x1b{code}": name for name, codes in _FUNCTION_KEYS.items() for code in codes},
    **dict.fromkeys("\r\n", "RETURN"),
    **dict.fromkeys("\b\x7f", "BACKSPACE"),
    "\t": "fire",
    "`": "INVERSE",
    "\x1b": "ESC",
    "\x03": QUIT,
}


def key_names(typed: str) -> list[str]:
    """Name the keys in a terminal's input: "fire", "stick up", `QUIT`, or a key of the Atari."""
    return [_NAMES[key] for key in _KEY.findall(typed) if key in _NAMES]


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
        """Put the terminal in raw mode. Meanwhile a signal that would end the process reads as
        `QUIT`.
        """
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
        # A terminal that has gone shows itself at the next read.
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
