"""What a person would see and hear at one moment, read from memory and from the chips.

It is split into *channels*, such as "row 3" or "voice 0", so that the order in which a program
sets unrelated things doesn't matter, and a clock in one row hides nothing in another.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, NamedTuple

from a8kit import atascii
from a8kit.disk import Disk, DiskError
from a8kit.emulator.devices import sprites
from a8kit.emulator.machine import Machine
from a8kit.emulator.screen import FIRST_BITMAP_MODE, FIRST_WIDE_MODE, DisplayLine, display_lines
from a8kit.memory_map import (
    BOTSCR,
    CHACT,
    COLOR0,
    CRSINH,
    GPRIOR,
    OLDADR,
    OLDCHR,
    OS_ROM,
    PCOLR0,
    TXTOLD,
)

if TYPE_CHECKING:
    from a8kit.emulator.picture.renderer import Renderer

_WINDOW_OLDCHR, _WINDOW_OLDADR, _WINDOW_ROWS = TXTOLD + 3, TXTOLD + 4, 4
_GTIA_MODES, _NINE_COLOURS, _PLAYFIELD_WIDTH = 0xC0, 0x80, 0x03
_DISPLAY_LIST_INTERRUPTS = 0x80
_TWO_COLOUR_MODES = (9, 11, 12, 15)
_GLYPH_BYTES, _VISIBLE_CLOCKS = 8, range(1, 224)

PARTS = {
    "text": ("row", "cursor", "message"),
    "graphics": ("bitmap", "mode", "scrolling", "font"),
    "colours": ("colour", "scanline"),
    "sprites": ("player", "missile"),
    "sound": ("voice", "buzzer"),
    "printer": ("printer",),
    "files": ("file",),
}
"""The parts of a program's output, each with the first words of its channels' names."""
_PART_OF = {word: part for part, words in PARTS.items() for word in words}


def part_of(channel: str) -> str:
    return _PART_OF[channel.partition(" ")[0]]


def _cell_masks(bits: int) -> bytes:
    """A table that sets all the bits of each cell that has any bit set."""
    cells = [(1 << bits) - 1 << shift for shift in range(0, 8, bits)]
    return bytes(sum(cell for cell in cells if byte & cell) for byte in range(256))


_CELL_MASKS = {bits: _cell_masks(bits) for bits in (1, 2, 4, 8)}


class Value(NamedTuple):
    """What one channel holds. No data means that it is blank or silent."""

    data: bytes = b""
    cell_bits: int = 0
    """For something that is drawn bit by bit: the size of a pixel or a character."""

    def adds_to(self, earlier: "Value") -> bool:
        """Whether this is `earlier` with at most more drawn on it, and nothing taken away."""
        if not earlier.data or self == earlier:
            return True
        if not self.cell_bits:
            return False
        drawn = int.from_bytes(earlier.data.translate(_CELL_MASKS[self.cell_bits]), "little")
        return int.from_bytes(self.data, "little") & drawn == int.from_bytes(earlier.data, "little")


Sample = dict[str, Value]
"""The value of each channel. Those that are blank may be left out."""


def describe(channel: str, value: Value) -> str | None:
    """Put a value into words, unless it is a picture."""
    data, word = value.data, channel.partition(" ")[0]
    if not data:
        return "nothing"
    if word in ("row", "message", "printer", "file"):
        codes = data.translate(atascii.FROM_SCREEN_CODE) if word == "row" else data[:40]
        return f'"{" / ".join(map(atascii.to_text, codes.split(bytes([atascii.EOL]))))}"'
    if word == "voice":
        return f"pitch {data[0]}, distortion {data[1] >> 4}, volume {data[1] & 0x0F}"
    if word in ("player", "missile"):
        top = len(data[3:]) - len(data[3:].lstrip(b"\0"))
        return f"x {data[0]}, y {top}, size {data[1]}, colour {data[2]}"
    return str(data[0]) if word == "colour" else None


def sample_picture_and_sound(machine: Machine, chips: dict[str, int]) -> Sample:
    """Take a sample, given the machine's `sprites.display_registers`."""
    lines = list(display_lines(machine.memory, machine.display))
    text = [it for it in lines if it.mode < FIRST_BITMAP_MODE]
    sample = dict(_text(machine, text))
    sample.update(_graphics(machine, lines, chips))
    sample.update(_sprites(machine.memory, chips))
    for voice in range(4):
        pitch, control = chips[f"AUDF{voice + 1}"], chips[f"AUDC{voice + 1}"]
        if control & 0x0F:
            sample[f"voice {voice}"] = Value(bytes([pitch, control, chips["AUDCTL"]]))
    return sample


def _text(machine: Machine, lines: Sequence[DisplayLine]) -> Iterator[tuple[str, Value]]:
    memory = machine.memory
    cursors = {machine.word(OLDADR): memory[OLDCHR]}
    if memory[BOTSCR] == _WINDOW_ROWS:
        # The OS keeps a text window's cursor apart, except while it is working in the window.
        cursors[machine.word(_WINDOW_OLDADR)] = memory[_WINDOW_OLDCHR]
    for row, (mode, _, address, codes) in enumerate(lines):
        for cursor, hidden in cursors.items() if mode < FIRST_WIDE_MODE else ():
            column = cursor - address
            if 0 <= column < len(codes) and codes[column] == hidden ^ atascii.INVERSE:
                codes = codes[:column] + bytes([hidden]) + codes[column + 1 :]
                # On its way through the text the cursor is only a blur.
                if machine.is_blocked:
                    yield "cursor position", Value(bytes([row, column]))
        if codes := codes.rstrip(b"\0"):
            yield f"row {row}", Value(codes, 8)
    if not memory[CRSINH] and any(it.mode < FIRST_WIDE_MODE for it in lines):
        yield "cursor", Value(b"on")
    if lines:
        yield "font", _font(machine, lines)


def _font(machine: Machine, lines: Sequence[DisplayLine]) -> Value:
    """The shapes of the characters that are on show, if they are the program's own."""
    memory, page = machine.memory, machine.display.font_page
    if page << 8 >= OS_ROM:
        return Value(bytes([page & 0xFE]))
    shapes = bytearray(128 * _GLYPH_BYTES)
    for is_wide, last_code, pages in (False, 0x7F, 0xFC), (True, 0x3F, 0xFE):
        codes = b"".join(it.codes for it in lines if (it.mode >= FIRST_WIDE_MODE) == is_wide)
        for offset in {(code & last_code) * _GLYPH_BYTES for code in set(codes)}:
            start = (page & pages) * 0x100 + offset
            shapes[start & 0x3FF : (start & 0x3FF) + _GLYPH_BYTES] = memory[
                start : start + _GLYPH_BYTES
            ]
    return Value(bytes(shapes), 8)


def _graphics(
    machine: Machine, lines: Sequence[DisplayLine], chips: dict[str, int]
) -> Iterator[tuple[str, Value]]:
    memory = machine.memory
    priorities = memory[GPRIOR]
    settings = machine.display.dma & _PLAYFIELD_WIDTH, priorities, memory[CHACT] & 7
    if lines:
        layout = (it.mode for it in lines), (it.scanline for it in lines)
        yield "mode", Value(bytes(settings) + b"".join(map(bytes, layout)))
    if scrolling := bytes([chips["HSCROL"] & 0x0F, chips["VSCROL"] & 0x0F]).rstrip(b"\0"):
        yield "scrolling", Value(scrolling)
    if bitmap := [it for it in lines if it.mode >= FIRST_BITMAP_MODE]:
        bits = 4 if priorities & _GTIA_MODES else 1 if bitmap[0].mode in _TWO_COLOUR_MODES else 2
        if pixels := b"".join(it.codes for it in bitmap).rstrip(b"\0"):
            yield "bitmap", Value(pixels, bits)
    first = PCOLR0 if priorities & _GTIA_MODES == _NINE_COLOURS else COLOR0
    for address, register in enumerate(sprites.COLOUR_REGISTERS[first - PCOLR0 :], first):
        yield f"colour {address}", Value(bytes([chips[register] & 0xFE]))


def _sprites(memory: bytearray, chips: dict[str, int]) -> Iterator[tuple[str, Value]]:
    for n in range(4):
        if (x := chips[f"HPOSP{n}"]) in _VISIBLE_CLOCKS:
            look = x, sprites.player_size(chips, n), chips[f"COLPM{n}"] & 0xFE
            if rows := sprites.player_rows(memory, chips, n).rstrip(b"\0"):
                yield f"player {n}", Value(bytes(look) + rows)
        if (x := chips[f"HPOSM{n}"]) in _VISIBLE_CLOCKS:
            look = x, sprites.missile_size(chips, n), sprites.missile_colour(chips, n) & 0xFE
            if rows := sprites.missile_rows(memory, chips, n).rstrip(b"\0"):
                yield f"missile {n}", Value(bytes(look) + rows)


def shows_any_of(machine: Machine, chips: dict[str, int], spans: Sequence[range]) -> bool:
    """Whether any of this memory is on the screen, in the font, or in a player or a missile."""
    font = machine.display.font_page << 8
    shown = [range(font, font + 128 * _GLYPH_BYTES), sprites.memory_shown(chips)]
    lines = display_lines(machine.memory, machine.display)
    shown += (range(it.address, it.address + len(it.codes)) for it in lines)
    return any(max(a.start, b.start) < min(a.stop, b.stop) for a in spans for b in shown)


class ScanlineColours:
    """The colours on each scanline, if a display list interrupt may change them down the screen.

    No register holds those, so a frame is drawn.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._renderer: Renderer | None = None

    def close(self) -> None:
        if self._renderer:
            self._renderer.close()

    def sample(self) -> Sample:
        machine = self._machine
        if machine.jam or not machine.has_own_interrupts:
            return {}
        if not machine.monitor.chip_registers("ANTIC")["NMIEN"] & _DISPLAY_LIST_INTERRUPTS:
            return {}
        # Pillow takes time to import, which few programs need to pay.
        from a8kit.emulator.picture.renderer import WIDTH, Renderer

        self._renderer = self._renderer or Renderer(machine)
        pixels = self._renderer.next_frame()
        rows = (set(pixels[start : start + WIDTH]) for start in range(0, len(pixels), WIDTH))
        return {"scanline colours": Value(b"".join(bytes([len(it), *sorted(it)]) for it in rows))}


def sample_files(before: Sequence[bytes], now: Sequence[bytes]) -> Sample:
    """The files that differ between two sets of disk images."""
    sample = {}
    for drive, images in enumerate(zip(before, now, strict=True), 1):
        if images[0] != images[1]:
            old, new = map(_files, images)
            for name in old.keys() | new.keys():
                if old.get(name) != new.get(name):
                    sample[f"file D{drive}:{name}"] = new.get(name, Value(b"(deleted)"))
    return sample


def _files(image: bytes) -> dict[str, Value]:
    files = {}
    with suppress(DiskError):
        disk = Disk(image)
        for file in disk.files():
            if not (file.is_directory or file.damage):
                lock = b" (locked)" if file.locked else b""
                files[file.name] = Value((disk.read(file.name) or b"(empty)") + lock)
    return files
