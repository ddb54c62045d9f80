"""The text on the screen as coloured cells: as much of the picture as a terminal can show."""

from collections.abc import Iterator
from typing import NamedTuple

from a8kit import atascii
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.machine.screen import (
    FIRST_BITMAP_MODE,
    FIRST_WIDE_MODE,
    MODE_HEIGHTS,
    characters,
    display_lines,
)

_FIRST_SCANLINE, _CENTRE_CLOCK, _CLOCKS_PER_CELL = 8, 128, 4
_FIRST_COLOURED_MODE = 4
_GPRIOR, _COLOURS = 0x26F, slice(0x2C0, 0x2C9)
_MISSILE_DMA, _PLAYER_DMA, _SINGLE_LINE = 0x04, 0x08, 0x10
_SIZES = (1, 2, 1, 4)
_FIFTH_PLAYER = 0x10
_PRIORITY_BITS = 0x0F


class Cell(NamedTuple):
    """`ink` and `paper` are the Atari's colour codes."""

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
    """The rows of text, and whether the screen has bitmap graphics as well."""
    display = machine.display
    chips = machine.monitor.chip_registers("GTIA") | machine.monitor.chip_registers("ANTIC")
    if machine.has_os:
        # The chips are a frame behind, and hold the last line's colours if an interrupt sets them.
        chips |= {"DMACTL": display.dma, "PRIOR": machine.memory[_GPRIOR]}
        names = [f"COLPM{n}" for n in range(4)] + [f"COLPF{n}" for n in range(4)] + ["COLBK"]
        chips |= zip(names, machine.memory[_COLOURS], strict=True)
    rows, has_graphics = [], False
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
    """GRAPHICS 0's background is playfield 2, which a player hides, mixes with, or goes behind."""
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
    """From the front to the back. The missiles as a fifth player are player -1."""
    dma, single = chips["DMACTL"], chips["DMACTL"] & _SINGLE_LINE
    pitch = 256 if single else 128
    base = chips["PMBASE"] << 8 & -8 * pitch
    first = base + 3 * pitch + (scanline if single else scanline // 2) % pitch
    has_missile_dma = dma & (_MISSILE_DMA | _PLAYER_DMA) and chips["GRACTL"] & 1
    has_player_dma = dma & _PLAYER_DMA and chips["GRACTL"] & 2
    missiles = memory[first] if has_missile_dma else chips["GRAFM"]
    fifth = []
    for n in range(4):
        bits = memory[first + (n + 1) * pitch] if has_player_dma else chips[f"GRAFP{n}"]
        colour = chips[f"COLPM{n}"]
        yield _Stripe(n, chips[f"HPOSP{n}"], bits, 8, _SIZES[chips[f"SIZEP{n}"] & 3], colour)
        size = _SIZES[chips["SIZEM"] >> 2 * n & 3]
        missile = _Stripe(n, chips[f"HPOSM{n}"], missiles >> 2 * n & 3, 2, size, colour)
        if chips["PRIOR"] & _FIFTH_PLAYER:
            fifth.append(missile._replace(player=-1, colour=chips["COLPF3"]))
        else:
            yield missile
    yield from fifth
