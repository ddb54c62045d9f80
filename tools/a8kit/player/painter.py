"""Reads the screen as coloured cells, and draws in a terminal the rows that have changed."""

import os
from collections.abc import Iterator, Mapping, Sequence
from itertools import groupby
from typing import NamedTuple

from rich.color import Color, ColorSystem

from a8kit import atascii
from a8kit.emulator.devices import sprites
from a8kit.emulator.machine import Machine
from a8kit.emulator.screen import (
    FIRST_BITMAP_MODE,
    FIRST_WIDE_MODE,
    MODE_HEIGHTS,
    characters,
    display_lines,
)
from a8kit.palette import palette

_FIRST_SCANLINE, _CENTRE_CLOCK, _CLOCKS_PER_CELL = 8, 128, 4
_FIRST_COLOURED_MODE = 4
_PRIORITY_BITS = 0x0F
_FIRST_ROM_PAGE = 0xC0

_PLAIN, _INVERSE, _CLEAR_SCREEN, _CLEAR_ROW = "\x1b[0m", "\x1b[7m", "\x1b[2J", "\x1b[K"
_NORMAL_WIDTH, _GUTTER = 40, 3


class Cell(NamedTuple):
    """One character on the screen. `ink` and `paper` are the Atari's colour codes."""

    char: str
    ink: int
    paper: int
    inverse: bool = False


class _Stripe(NamedTuple):
    """One scanline of a player or a missile."""

    player: int
    left: int
    bits: int
    width: int
    size: int
    colour: int

    def covers(self, clock: int) -> bool:
        pixel = (clock - self.left) // self.size
        return 0 <= pixel < self.width and bool(self.bits >> self.width - 1 - pixel & 1)


def read_cells(machine: Machine) -> tuple[list[list[Cell]], bool]:
    """The rows of text, and whether the screen has bitmap graphics or a font of its own."""
    display = machine.display
    chips = sprites.display_registers(machine)
    rows, has_graphics = [], display.font_page < _FIRST_ROM_PAGE
    for mode, scanline, _, codes in display_lines(machine.memory, display):
        if mode >= FIRST_BITMAP_MODE:
            has_graphics = True
            continue
        text = characters(mode, codes, display)
        if mode >= FIRST_WIDE_MODE:
            rows.append(list(_wide_row(text, codes, chips)))
        else:
            middle = _FIRST_SCANLINE + scanline + MODE_HEIGHTS[mode] // 2
            stripes = [it for it in _stripes(machine.memory, chips, middle) if it.bits]
            rows.append(list(_narrow_row(mode, text, chips, stripes)))
    return rows, has_graphics


def _wide_row(text: bytes, codes: bytes, chips: dict[str, int]) -> Iterator[Cell]:
    for char, code in zip(text, codes, strict=True):
        ink, paper = chips[f"COLPF{code >> 6}"], chips["COLBK"]
        yield Cell(atascii.GLYPHS[char], ink, paper)
        yield Cell(" ", ink, paper)


def _narrow_row(
    mode: int, text: bytes, chips: dict[str, int], stripes: list[_Stripe]
) -> Iterator[Cell]:
    first_clock = _CENTRE_CLOCK - len(text) * _CLOCKS_PER_CELL // 2 + _CLOCKS_PER_CELL // 2
    for column, char in enumerate(text):
        glyph, inverse = atascii.GLYPHS[char & 0x7F], char >= atascii.INVERSE
        if mode >= _FIRST_COLOURED_MODE:
            yield Cell(glyph, chips["COLPF3" if inverse else "COLPF2"], chips["COLBK"])
        else:
            paper = _paper(first_clock + column * _CLOCKS_PER_CELL, chips, stripes)
            yield Cell(glyph, paper & 0xF0 | chips["COLPF1"] & 0x0F, paper, inverse)


def _paper(clock: int, chips: dict[str, int], stripes: list[_Stripe]) -> int:
    """The colour behind a character.

    GRAPHICS 0's background is playfield 2, which a player hides, mixes with, or goes behind.
    """
    playfield, priority = chips["COLPF2"], chips["PRIOR"] & _PRIORITY_BITS
    for stripe in stripes:
        if not stripe.covers(clock):
            continue
        if stripe.player < 0:
            return stripe.colour
        if stripe.player >= 2 and priority == 0:
            return stripe.colour | playfield
        if not priority & (0x04 if stripe.player < 2 else 0x06):
            return stripe.colour
    return playfield


def _stripes(memory: bytearray, chips: dict[str, int], scanline: int) -> Iterator[_Stripe]:
    """Yield the players and missiles on a scanline, frontmost first.

    Missiles that are combined as the fifth player have the player number -1.
    """

    def on_scanline(rows: bytes) -> int:
        return rows[scanline * len(rows) // 256 % len(rows)]

    fifth = []
    for n in range(4):
        bits, size = (
            on_scanline(sprites.player_rows(memory, chips, n)),
            sprites.player_size(chips, n),
        )
        yield _Stripe(n, chips[f"HPOSP{n}"], bits, 8, size, chips[f"COLPM{n}"])
        bits, size = (
            on_scanline(sprites.missile_rows(memory, chips, n)),
            sprites.missile_size(chips, n),
        )
        missile = _Stripe(n, chips[f"HPOSM{n}"], bits, 2, size, sprites.missile_colour(chips, n))
        if chips["PRIOR"] & sprites.FIFTH_PLAYER:
            fifth.append(missile._replace(player=-1))
        else:
            yield missile
    yield from fifth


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
        """The escape codes that make the terminal show `rows`, with `legend` at their right.

        Only the rows that have changed since the last call are sent.
        """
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
    """Fit rows into the terminal's height.

    A display list may have more rows than the terminal. The blank ones go first.
    """
    blank = [
        index
        for index, row in enumerate(rows)
        if all(cell.char.isspace() and not cell.inverse for cell in row)
    ]
    dropped = blank[: max(len(rows) - lines, 0)]
    return [row for index, row in enumerate(rows) if index not in dropped]
