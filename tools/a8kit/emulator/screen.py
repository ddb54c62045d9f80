"""The text on the screen, read by following the display list."""

import re
from codecs import charmap_decode
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from a8kit import atascii
from a8kit.diagnostics import A8Error
from a8kit.emulator.errors import RunError
from a8kit.memory_map import CHBAS, GPRIOR, SDLSTL, SDMCTL

_PICTURE_SCANLINES, _NORMAL_DMA = 240, 0x22
_LOAD_ADDRESS, _HORIZONTAL_SCROLL, _DISPLAY_LIST_DMA = 0x40, 0x10, 0x20

MODE_HEIGHTS = (0, 0, 8, 10, 8, 16, 8, 16, 8, 4, 4, 2, 1, 2, 1, 1)
MODE_BYTES = (0, 0, 40, 40, 40, 40, 20, 20, 10, 10, 20, 20, 20, 40, 40, 40)
"""Scanlines, and bytes at normal width, in one line of each ANTIC mode."""

FIRST_WIDE_MODE, FIRST_BITMAP_MODE = 6, 8
_PIXEL_BITS = (2, 1, 2, 1, 1, 2, 2, 1)
_FINEST_MODE, _GTIA_MODES = 15, 0xC0

_GAP = r"(?:[ :=$#]|\.{2,})*+"
_NUMBER = (
    r"-?(?:[0-9]{1,3}(?:,[0-9]{3})+(?![0-9])(?:\.[0-9]+)?|[0-9]*\.?[0-9]+)(?:E[-+][0-9][0-9])?"
)

_GLYPHS = "".join(atascii.GLYPHS * 2)
# In the wide modes a code's top bits choose a colour, and CHBASE chooses one half of the font.
_HALF_FONTS = [bytes(code & 0x3F | half for code in range(256)) for half in (0, 0x40)]


class Screen:
    """The lines of the display that are in a text mode, from the top."""

    def __init__(self, rows: tuple[bytes, ...], bitmap: Sequence[tuple[int, bytes]] = ()) -> None:
        """`bitmap` has the bits per pixel and the bytes of each line that isn't text."""
        self._bitmap = bitmap
        self.atascii = rows
        """Each row's characters as ATASCII codes, 128 higher where they are inverse."""

    @cached_property
    def rows(self) -> tuple[str, ...]:
        """Each row at its full width. Inverse video reads as normal."""
        return tuple(charmap_decode(row, "strict", _GLYPHS)[0] for row in self.atascii)

    @cached_property
    def text(self) -> str:
        """The rows as lines, without trailing blanks."""
        return "\n".join(row.rstrip() for row in self.rows).rstrip()

    @cached_property
    def marked(self) -> str:
        """Like `text`, with inverse video between ⟦ and ⟧."""
        return "\n".join(atascii.to_text(row).rstrip() for row in self.atascii).rstrip()

    def number_after(self, label: str) -> int | float:
        """The number that follows a label in its row, as in SCORE: 120. The lowest on the screen.

        A label doesn't count as part of a longer word. If another word stands just before it, as
        in HIGH SCORE, it counts only if the screen has no other.
        """
        if not label.strip():
            raise A8Error("number_after needs a label")
        start = "(?<![A-Za-z])" if label[0].isalpha() else ""
        end = "(?![0-9])" if label[-1].isdigit() else ""
        pattern = f"([A-Za-z][ -])?{start}{re.escape(label)}{end}{_GAP}({_NUMBER})"
        found = [it for row in self.rows for it in re.findall(pattern, row)]
        if not found:
            raise RunError(f"expected a number after {label!r}", details=self.framed())
        number = ([it for it in found if not it[0]] or found)[-1][1].replace(",", "")
        return int(number) if number.lstrip("-").isdigit() else float(number)

    def region(self, column: int, row: int, width: int, height: int) -> list[str]:
        """The text of a rectangle, a string for each row. Columns and rows count from 0."""
        rows = self.rows[row : row + height]
        fits = min(column, row) >= 0 and min(width, height) > 0 and len(rows) == height
        if not fits or any(column + width > len(text) for text in rows):
            size = f"{max(map(len, rows or self.rows), default=0)} by {len(self.rows)}"
            raise A8Error(
                f"{width} by {height} at {column},{row} is outside the text, which is {size}"
            )
        return [text[column : column + width] for text in rows]

    def pixel(self, x: int, y: int) -> int:
        """What LOCATE would give in a bitmap mode: the number that COLOR drew there."""
        if not self._bitmap:
            raise A8Error("the screen has no pixels, only text")
        bits, row = self._bitmap[min(max(y, 0), len(self._bitmap) - 1)]
        width, height = 8 * len(row) // bits, len(self._bitmap)
        if not (0 <= x < width and 0 <= y < height):
            raise A8Error(f"pixel {x},{y} is outside the picture, which is {width} by {height}")
        return row[x * bits // 8] >> 8 - bits - x * bits % 8 & (1 << bits) - 1

    def __contains__(self, text: str) -> bool:
        return text in self.text

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Screen) and self.atascii == other.atascii

    def __hash__(self) -> int:
        return hash(self.atascii)

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<Screen {self.text!r}>"

    def framed(self) -> str:
        """The screen in a box, for reports."""
        rows = self.text.split("\n")
        width = max([40, *map(len, rows)])
        inside = [f"│{row:{width}}│" for row in rows]
        return "\n".join([f"╭{'─' * width}╮", *inside, f"╰{'─' * width}╯"])


class Display(NamedTuple):
    """The three registers that say where ANTIC finds the picture."""

    dma: int
    display_list: int
    font_page: int

    @property
    def switched_on(self) -> "Display":
        """The display as it would be without POKE 559,0."""
        return self if self.dma & 3 else self._replace(dma=_NORMAL_DMA)

    @classmethod
    def from_shadows(cls, memory: bytearray) -> "Display":
        return cls(memory[SDMCTL], memory[SDLSTL] | memory[SDLSTL + 1] << 8, memory[CHBAS])


class DisplayLine(NamedTuple):
    mode: int
    """ANTIC's number for the line's mode."""
    scanline: int
    """The line's first scanline, counted from the top of the picture."""
    address: int
    codes: bytes


_LinePlace = tuple[int, int, int, int]
"""A line's mode, first scanline, address and length."""
_last_layout: dict[Display, tuple[slice, bytes, tuple[_LinePlace, ...]]] = {}


def line_data(memory: bytes | bytearray, address: int, length: int) -> bytes:
    """Read the bytes of one line of the display. ANTIC's count of addresses wraps within 4K."""
    page, end = address & 0xF000, (address & 0xFFF) + length
    if end <= 0x1000:
        return bytes(memory[address : address + length])
    return bytes(memory[address : page + 0x1000] + memory[page : page + end - 0x1000])


def read_screen(memory: bytearray, display: Display) -> Screen:
    text, bitmap = [], []
    for mode, _, address, length in _layout(memory, display):
        codes = line_data(memory, address, length)
        if mode < FIRST_BITMAP_MODE:
            text.append(characters(mode, codes, display))
        else:
            is_gtia_mode = mode == _FINEST_MODE and memory[GPRIOR] & _GTIA_MODES
            bitmap.append((4 if is_gtia_mode else _PIXEL_BITS[mode - FIRST_BITMAP_MODE], codes))
    return Screen(tuple(text), bitmap)


def characters(mode: int, codes: bytes, display: Display) -> bytes:
    """The ATASCII that a line of a text mode shows."""
    if mode >= FIRST_WIDE_MODE:
        codes = codes.translate(_HALF_FONTS[display.font_page >> 1 & 1])
    return codes.translate(atascii.FROM_SCREEN_CODE)


@lru_cache(maxsize=1024)
def text_of_line(mode: int, codes: bytes, display: Display) -> str:
    """The same as text. A wait asks for the same few lines again and again."""
    return Screen((characters(mode, codes, display),)).rows[0]


def display_lines(memory: bytes | bytearray, display: Display) -> Iterator[DisplayLine]:
    for mode, scanline, address, length in _layout(memory, display):
        yield DisplayLine(mode, scanline, address, line_data(memory, address, length))


def _layout(memory: bytes | bytearray, display: Display) -> Sequence[_LinePlace]:
    """Find where each line of the display is.

    The text changes at every look, but the list seldom does, so its last reading is kept.
    """
    if known := _last_layout.get(display):
        span, instructions, places = known
        if memory[span] == instructions:
            return places
    fetched: list[int] = []
    places = tuple(_follow_list(memory, display, fetched))
    span = slice(min(fetched, default=0), max(fetched, default=0) + 1)
    _last_layout.clear()
    _last_layout[display] = span, bytes(memory[span]), places
    return places


def _follow_list(
    memory: bytes | bytearray, display: Display, fetched: list[int]
) -> Iterator[_LinePlace]:
    """Follow the display list, and add the address of each of its bytes to `fetched`."""
    dma, start, _ = display
    if not (dma & _DISPLAY_LIST_DMA and dma & 3):
        return
    # ANTIC's count of the display list's addresses wraps within 1K.
    block, offset = start & 0xFC00, start
    address = scanlines = 0

    def fetch() -> int:
        nonlocal offset
        fetched.append(block | offset & 0x3FF)
        offset += 1
        return memory[fetched[-1]]

    while scanlines < _PICTURE_SCANLINES:
        instruction = fetch()
        mode = instruction & 0x0F
        if mode == 0:
            scanlines += (instruction >> 4 & 7) + 1
            continue
        if mode == 1 or instruction & _LOAD_ADDRESS:
            operand = fetch() | fetch() << 8
            if mode > 1:
                address = operand
            elif instruction & _LOAD_ADDRESS:
                return
            else:
                block, offset, scanlines = operand & 0xFC00, operand, scanlines + 1
                continue
        width = min((dma & 3) + bool(instruction & _HORIZONTAL_SCROLL), 3)
        length = MODE_BYTES[mode] * (width + 3) // 5
        yield mode, scanlines, address, length
        address = address & 0xF000 | address + length & 0xFFF
        scanlines += MODE_HEIGHTS[mode]
