"""Turns a PNG into the bytes of a font, a sprite or a screen.

Only the look of a picture counts, so it gives the same bytes however it was saved.
"""

import io
import struct
from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from a8kit.diagnostics import A8Error
from a8kit.palette import palette

Colour = tuple[int, int, int] | None
"""Red, green and blue, or None for a transparent pixel."""

_LARGEST = 1280, 960
_CELL, _CHARACTERS, _SCAN_LINES = 8, 128, 256
_BLACK = 0, 0, 0
_WITHOUT_WINDOW = 16


class _Screen(NamedTuple):
    width: int
    height_above_window: int
    height: int
    bits: int
    registers: tuple[str, ...] = ()
    """The register that holds the colour for each value of a pixel."""


_TWO, _FOUR = ("COLOR4", "COLOR0"), ("COLOR4", "COLOR0", "COLOR1", "COLOR2")
_NINE = (*(f"PCOLR{n}" for n in range(4)), *(f"COLOR{n}" for n in range(5)))
_HIGH_RESOLUTION, _SHADES, _HUES = 8, 9, 11
_SCREENS = {
    3: _Screen(40, 20, 24, 2, _FOUR),
    4: _Screen(80, 40, 48, 1, _TWO),
    5: _Screen(80, 40, 48, 2, _FOUR),
    6: _Screen(160, 80, 96, 1, _TWO),
    7: _Screen(160, 80, 96, 2, _FOUR),
    _HIGH_RESOLUTION: _Screen(320, 160, 192, 1, ("COLOR2", "COLOR1")),
    _SHADES: _Screen(80, 192, 192, 4),
    10: _Screen(80, 192, 192, 4, _NINE),
    _HUES: _Screen(80, 192, 192, 4),
    14: _Screen(160, 160, 192, 1, _TWO),
    15: _Screen(160, 160, 192, 2, _FOUR),
}
PICTURE_MODES = frozenset(mode + more for mode in _SCREENS for more in (0, _WITHOUT_WINDOW))


class Art(NamedTuple):
    data: bytes
    colours: dict[str, int]
    """The Atari's nearest colours, by the names of the registers that should hold them."""
    doubt: str = ""
    """What was ambiguous in the picture, and how to settle it."""


class _Pixels(NamedTuple):
    rows: list[list[Colour]]

    @property
    def size(self) -> tuple[int, int]:
        return len(self.rows[0]), len(self.rows)

    def place_of(self, colour: Colour) -> str:
        """Describe the first pixel of this colour."""
        y = next(y for y, row in enumerate(self.rows) if colour in row)
        return _pixel(self.rows[y].index(colour), y, colour)

    def colours(self, most: int, holder: str) -> list[Colour]:
        """Its colours from the darkest, after any transparency. More than `most` are an error."""
        found = list(dict.fromkeys(colour for row in self.rows for colour in row))
        if len(found) > most:
            counts = Counter(colour for row in self.rows for colour in row)
            raise A8Error(
                f"it has {len(found):,} colours, counting the background, and {holder} has {most}. "
                f"The rarest is at {self.place_of(min(reversed(found), key=counts.__getitem__))}"
            )
        return sorted(found, key=lambda it: (_brightness(it), it) if it else (-1, _BLACK))

    def reduced(self, across: int, down: int) -> "_Pixels":
        """One pixel for each block of this size, which must be all of one colour."""
        for y, row in enumerate(self.rows):
            for x, colour in enumerate(row):
                if colour != self.rows[y - y % down][x - x % across]:
                    raise A8Error(
                        f"{_pixel(x, y, colour)} differs from the rest of its block: at this size, "
                        f"each {across} by {down} pixels are one pixel of the Atari's"
                    )
        return _Pixels([row[::across] for row in self.rows[::down]])


@lru_cache(maxsize=16)
def font(png: bytes) -> Art:
    """Eight bytes for each cell of 8 by 8 pixels, row by row."""
    pixels = _decoded(png)
    width, height = pixels.size
    if width % _CELL or height % _CELL:
        x, y = (width - width % _CELL, 0) if width % _CELL else (0, height - height % _CELL)
        raise A8Error(
            f"it is {width} by {height} pixels, so pixel ({x}, {y}) is in no whole character: "
            "each is 8 by 8"
        )
    corners = [(x, y) for y in range(0, height, _CELL) for x in range(0, width, _CELL)]
    if len(corners) > _CHARACTERS:
        raise A8Error(
            f"it has {len(corners)} characters of 8 by 8, and a font has {_CHARACTERS}: "
            f"the first too many is at pixel {corners[_CHARACTERS]}"
        )
    first_cell = {colour for row in pixels.rows[:_CELL] for colour in row[:_CELL]}
    # A whole font starts with the space.
    is_space = len(first_cell) == 1 and len(corners) >= _CHARACTERS // 2
    ink, doubt = _ink(pixels, "a font", first_cell if is_space else set())
    cells = (row[x : x + _CELL] for x, y in corners for row in pixels.rows[y : y + _CELL])
    return Art(_packed(([it in ink for it in cell] for cell in cells), 1), {}, doubt)


@lru_cache(maxsize=16)
def sprite(png: bytes) -> Art:
    """A byte for each row of each frame. The frames lie side by side, 8 pixels to each."""
    pixels = _decoded(png)
    width, height = pixels.size
    if width > _CELL and width % _CELL:
        raise A8Error(
            f"it is {width} pixels wide, so pixel ({width - width % _CELL}, 0) is in no whole "
            "frame: a sprite is up to 8 wide, or has frames of 8 side by side"
        )
    if height > _SCAN_LINES:
        raise A8Error(
            f"it is {height} pixels high, so pixel (0, {_SCAN_LINES}) is below a sprite's last row"
        )
    ink, doubt = _ink(pixels, "a sprite", set())
    strips = (row[x : x + _CELL] for x in range(0, width, _CELL) for row in pixels.rows)
    data = _packed(([it in ink for it in strip] for strip in strips), 1)
    return Art(data, {"COLOR": _nearest(ink[0] if ink else None)}, doubt)


@lru_cache(maxsize=16)
def picture(png: bytes, graphics: int) -> Art:
    """The screen's memory for a GRAPHICS number from `PICTURE_MODES`."""
    mode, drawn = graphics % _WITHOUT_WINDOW, _decoded(png)
    screen = _SCREENS[mode]
    blocks = _block_size(drawn.size, screen, graphics)
    colours = drawn.colours(len(screen.registers) or 16, f"GRAPHICS {mode}")
    pixels = drawn.reduced(*blocks)
    values = list(range(len(colours)))
    registers = dict(zip(screen.registers, map(_nearest, colours), strict=False))
    if mode == _SHADES:
        values, registers = _shades(colours)
    elif mode == _HUES:
        values, registers = _hues(colours, drawn)
    elif mode == _HIGH_RESOLUTION:
        registers["COLOR4"] = registers["COLOR2"]
    value_of = dict(zip(colours, values, strict=True))
    return Art(
        _packed(([value_of[it] for it in row] for row in pixels.rows), screen.bits), registers
    )


def _block_size(size: tuple[int, int], screen: _Screen, graphics: int) -> tuple[int, int]:
    """How many of a picture's pixels, across and down, make one of the screen's."""
    width, height = size
    has_window = graphics < _WITHOUT_WINDOW
    rows = screen.height_above_window if has_window else screen.height
    if not (width % screen.width or height % rows):
        return width // screen.width, height // rows
    x, y = (
        (width - width % screen.width, 0) if width % screen.width else (0, height - height % rows)
    )
    if x or y:
        fault = f"pixel ({x}, {y}) is left over"
    else:
        fault = f"pixel {(width, 0) if width < screen.width else (0, height)} is missing"
    other_rows = screen.height if has_window else screen.height_above_window
    suits_other = not (width % screen.width or height % other_rows)
    raise A8Error(
        f"it is {width} by {height} pixels, and GRAPHICS {graphics} is {screen.width} by {rows}, "
        f"so {fault}" + (f". It suits mode {graphics ^ _WITHOUT_WINDOW}" if suits_other else "")
    )


def _ink(pixels: _Pixels, holder: str, blank: set[Colour]) -> tuple[list[Colour], str]:
    """The colour that is drawn, if any is, and a doubt. `blank` is the background, if known."""
    colours = pixels.colours(2, holder)
    if len(colours) == 1:
        return ([] if colours[0] in (None, _BLACK) else colours), ""
    darker, lighter = colours
    if darker and lighter in blank:
        return [darker], ""
    corners = [row[x] for row in (pixels.rows[0], pixels.rows[-1]) for x in (0, -1)]
    if darker and not blank and darker not in corners:
        return [lighter], (
            "its darker colour is taken for the background, though it is in no corner: "
            "make the background transparent"
        )
    return [lighter], ""


def _shades(colours: list[Colour]) -> tuple[list[int], dict[str, int]]:
    """For GRAPHICS 9, which has one hue: each colour's luminance, and the register for the hue."""
    scales = (range(hue, hue + 16) for hue in range(0, 256, 16))
    scale = min(scales, key=lambda it: _total_distance(colours, it))
    values = [_nearest(colour, scale) % 16 for colour in colours]
    # Colours that differ in the picture are kept apart on the screen.
    for index in range(len(values)):
        lowest = values[index - 1] + 1 if index else 0
        values[index] = min(max(values[index], lowest), 16 - len(values) + index)
    return values, {"COLOR4": scale.start}


def _hues(colours: list[Colour], pixels: _Pixels) -> tuple[list[int], dict[str, int]]:
    """For GRAPHICS 11, which has one luminance: each colour's hue, and the register for that."""
    # Hue 0 is always black.
    wheels = ([0, *range(16 + luminance, 256, 16)] for luminance in range(0, 16, 2))
    wheel = min(wheels, key=lambda it: _total_distance(colours, it))
    values = [_nearest(colour, wheel) // 16 for colour in colours]
    for index, value in enumerate(values):
        if (first := values.index(value)) != index:
            raise A8Error(
                f"{pixels.place_of(colours[index])} has the same hue as "
                f"{pixels.place_of(colours[first])}, and GRAPHICS 11 has only one brightness"
            )
    return values, {"COLOR4": wheel[1] % 16}


def _nearest(colour: Colour, choices: Sequence[int] = range(0, 256, 2)) -> int:
    """The closest of the Atari's colours. A register ignores its lowest bit."""
    return min(choices, key=lambda it: _distance(colour, it))


def _total_distance(colours: list[Colour], choices: Sequence[int]) -> int:
    return sum(_distance(colour, _nearest(colour, choices)) for colour in colours)


def _distance(colour: Colour, atari_colour: int) -> int:
    shown = palette("ntsc")[3 * atari_colour : 3 * atari_colour + 3]
    return sum((a - b) ** 2 for a, b in zip(colour or _BLACK, shown, strict=True))


def _brightness(colour: tuple[int, int, int]) -> int:
    red, green, blue = colour
    return 299 * red + 587 * green + 114 * blue


def _pixel(x: int, y: int, colour: Colour) -> str:
    look = f"#{bytes(colour).hex().upper()}" if colour else "transparent"
    return f"the {look} pixel ({x}, {y})"


def _packed(rows: Iterable[Sequence[int]], bits: int) -> bytes:
    """Pack each row's values into bytes, from the highest bits down."""
    count = 8 // bits
    return bytes(
        sum(value << 8 - bits * place for place, value in enumerate(row[x : x + count], 1))
        for row in rows
        for x in range(0, len(row), count)
    )


def _decoded(png: bytes) -> _Pixels:
    width, rgba = _as_rgba(png)
    colours: list[Colour] = []
    for red, green, blue, alpha in struct.iter_unpack("4B", rgba):
        if 0 < alpha < 255:
            y, x = divmod(len(colours), width)
            raise A8Error(
                f"pixel ({x}, {y}) is partly transparent: draw with hard edges, not smoothed ones"
            )
        colours.append((red, green, blue) if alpha else None)
    return _Pixels([colours[start : start + width] for start in range(0, len(colours), width)])


def _as_rgba(png: bytes) -> tuple[int, bytes]:
    """A PNG's width, and four bytes for each of its pixels."""
    # Pillow takes time to import, which only a source with art should pay.
    from PIL import PngImagePlugin

    if not png.startswith(b"\x89PNG"):
        raise A8Error("it is not a PNG: export it as one")
    try:
        image = PngImagePlugin.PngImageFile(io.BytesIO(png))
        if image.width > _LARGEST[0] or image.height > _LARGEST[1]:
            raise A8Error(
                f"it is {image.width} by {image.height} pixels, and the limit is "
                f"{_LARGEST[0]} by {_LARGEST[1]}"
            )
        if getattr(image, "n_frames", 1) > 1:
            raise A8Error("it is animated: save one picture, with a sprite's frames side by side")
        if not image.mode.startswith("I"):
            return image.width, image.convert("RGBA").tobytes()
        # Pillow would cut 16 bits of grey off at 255, and not scale them.
        clear = image.info.get("transparency")
        greys = struct.iter_unpack(">H", image.tobytes("raw", "I;16B"))
        pixels = ([*[grey >> 8] * 3, 0 if grey == clear else 255] for (grey,) in greys)
        return image.width, b"".join(map(bytes, pixels))
    except A8Error:
        raise
    except (OSError, SyntaxError, ValueError, EOFError) as error:
        raise A8Error(f"this PNG is damaged: {error}") from error
