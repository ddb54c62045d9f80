"""Draws coloured cells in a terminal, sending only the rows that have changed."""

import os
from collections.abc import Mapping, Sequence
from itertools import groupby

from rich.color import Color, ColorSystem

from a8kit.emulator.picture.palette import palette
from a8kit.runner.play.cells import Cell

_PLAIN, _INVERSE, _CLEAR_SCREEN, _CLEAR_ROW = "\x1b[0m", "\x1b[7m", "\x1b[2J", "\x1b[K"
_NORMAL_WIDTH, _GUTTER = 40, 3


class Painter:
    def __init__(self, environment: Mapping[str, str], video: str) -> None:
        self._palette = None if environment.get("NO_COLOR") else palette(video)
        has_true_colour = environment.get("COLORTERM") in ("truecolor", "24bit")
        self._colours = ColorSystem.TRUECOLOR if has_true_colour else ColorSystem.EIGHT_BIT
        self._shown: dict[int, tuple[Sequence[Cell], str]] = {}
        self._size: os.terminal_size | None = None

    def paint(
        self, rows: Sequence[Sequence[Cell]], legend: Sequence[str], size: os.terminal_size
    ) -> str:
        """What to send so that the terminal shows `rows`, with `legend` at their right."""
        parts = []
        rows = _fitted(rows, size.lines)
        if size != self._size:
            self._size, self._shown = size, {}
            parts.append(_CLEAR_SCREEN)
        for index in range(size.lines):
            cells = rows[index][: size.columns] if index < len(rows) else []
            note = legend[index] if index < len(legend) else ""
            if self._shown.get(index, ([], "")) != (cells, note):
                self._shown[index] = cells, note
                indent = " " * (max(_NORMAL_WIDTH - len(cells), 0) + _GUTTER)
                margin = (indent + note)[: size.columns - len(cells)].rstrip()
                parts.append(f"\x1b[{index + 1};1H{_CLEAR_ROW}{self._row(cells)}{margin}")
        return "".join(parts)

    def _row(self, cells: Sequence[Cell]) -> str:
        return "".join(
            self._style(*look) + "".join(cell.char for cell in run) + _PLAIN
            for look, run in groupby(cells, key=lambda cell: (cell.ink, cell.paper, cell.inverse))
        )

    def _style(self, ink: int, paper: int, inverse: bool) -> str:
        if self._palette is None:
            return _INVERSE * inverse
        if inverse:
            ink, paper = paper, ink
        # Outside the GTIA modes the lowest bit of a colour isn't wired.
        front, back = (self._palette[3 * (code & 0xFE) :][:3] for code in (ink, paper))
        codes = [
            *Color.from_rgb(*front).downgrade(self._colours).get_ansi_codes(foreground=True),
            *Color.from_rgb(*back).downgrade(self._colours).get_ansi_codes(foreground=False),
        ]
        return f"\x1b[{';'.join(codes)}m"


def _fitted(rows: Sequence[Sequence[Cell]], lines: int) -> list[Sequence[Cell]]:
    """A display list may have more rows than the terminal. The blank ones go first."""
    blank = [
        index
        for index, row in enumerate(rows)
        if all(cell.char.isspace() and not cell.inverse for cell in row)
    ]
    dropped = blank[: max(len(rows) - lines, 0)]
    return [row for index, row in enumerate(rows) if index not in dropped]
