"""A game's screen for a report, with its inverse video, which the dice are drawn in."""

from collections.abc import Callable
from itertools import groupby
from typing import NamedTuple

from a8kit import Screen

_WIDTH, _INVERSE = 40, 0x80
_REVERSE_ON, _REVERSE_OFF = "\x1b[7m", "\x1b[27m"
_NEGATIVES = {" ": "█", "●": "◘", "▌": "▐", "▄": "▀", "◢": "◤", "◣": "◥"}


class LastScreen(NamedTuple):
    screen: Screen
    respell: Callable[[str], str]
    """Makes a row readable where the program has characters of its own, and keeps its length."""

    def framed(self, on_terminal: bool) -> str:
        """Draw the screen in a box.

        A log has no reverse video, so there pictures are drawn in block characters.
        """
        height = len(self.screen.text.split("\n"))
        rows = list(zip(self.screen.rows, self.screen.atascii, strict=True))[:height]
        inside = [
            f"│{self._row(text, codes, on_terminal)}{' ' * (_WIDTH - len(text))}│"
            for text, codes in rows
        ]
        return "\n".join([f"╭{'─' * _WIDTH}╮", *inside, f"╰{'─' * _WIDTH}╯"])

    def _row(self, text: str, codes: bytes, on_terminal: bool) -> str:
        cells = zip(self.respell(text), codes, strict=True)
        runs = []
        for is_inverse, group in groupby(cells, key=lambda cell: cell[1] >= _INVERSE):
            run = "".join(character for character, _ in group)
            if is_inverse and on_terminal:
                run = f"{_REVERSE_ON}{run}{_REVERSE_OFF}"
            elif is_inverse and set(run) <= _NEGATIVES.keys():
                run = "".join(_NEGATIVES[character] for character in run)
            runs.append(run)
        return "".join(runs)
