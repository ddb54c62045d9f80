"""Builds an animated GIF a picture at a time. Pillow's own writer keeps them all in memory."""

import struct

from PIL import GifImagePlugin, Image, ImageChops

_GLOBAL_PALETTE_OF_256 = 0xF7
_LOOP_FOR_EVER = b"\x21\xff\x0bNETSCAPE2.0\x03\x01\x00\x00\x00"
_CONTROL_BLOCK = b"\x21\xf9\x04"
_DRAW_OVER, _HAS_TRANSPARENCY = 0x04, 0x01
_TRAILER = b"\x3b"
_LONGEST_DELAY = 0xFFFF
_UNCHANGED = [255] + [0] * 255


class Gif:
    """An animated GIF that is being built.

    Pictures are palette indexes, and times are hundredths of a second.
    """

    def __init__(self, size: tuple[int, int], palette: bytes) -> None:
        screen = struct.pack("<HHBxx", *size, _GLOBAL_PALETTE_OF_256)
        self._file = bytearray(b"GIF89a" + screen + palette + _LOOP_FOR_EVER)
        self._size = size
        self._shown: Image.Image | None = None
        self._since = 0
        self._delay_offset = 0

    def __len__(self) -> int:
        return len(self._file)

    def show(self, pixels: bytes, time: int) -> None:
        picture = Image.frombytes("L", self._size, pixels)
        if self._shown is None:
            self._add(picture, (0, 0), time)
        else:
            difference = ImageChops.difference(self._shown, picture)
            if box := difference.getbbox():
                self._hold_until(time)
                self._add(picture.crop(box), box[:2], time, difference.crop(box))
        self._shown = picture

    def finish(self, time: int, least_hold: int) -> bytes:
        """Return the GIF, ending at `time`, or later so the last picture lasts `least_hold`."""
        self._hold_until(max(time, self._since + least_hold))
        return bytes(self._file) + _TRAILER

    def _hold_until(self, time: int) -> None:
        """Set the last picture's delay so that it stays on show until `time`.

        A delay is written before its picture, but known only when the next one comes.
        """
        assert self._shown
        while time - self._since > _LONGEST_DELAY:
            # Players stretch the tiniest delays, so the part that is left must not be one.
            part = _LONGEST_DELAY // 2
            struct.pack_into("<H", self._file, self._delay_offset, part)
            self._add(self._shown.crop((0, 0, 1, 1)), (0, 0), self._since + part)
        struct.pack_into("<H", self._file, self._delay_offset, time - self._since)

    def _add(
        self,
        patch: Image.Image,
        corner: tuple[int, int],
        time: int,
        difference: Image.Image | None = None,
    ) -> None:
        choices = [_encode(patch, corner)]
        if difference is not None and 0 in (counts := patch.histogram()):
            # Leaving unchanged pixels transparent pays off for sprites, but not for scrolling.
            spare = counts.index(0)
            sparse = patch.copy()
            sparse.paste(spare, mask=difference.point(_UNCHANGED))
            choices.append(_encode(sparse, corner, spare))
        self._delay_offset = len(self._file) + len(_CONTROL_BLOCK) + 1
        self._file += min(choices, key=len)
        self._since = time


def _encode(patch: Image.Image, corner: tuple[int, int], transparent: int | None = None) -> bytes:
    flags = _DRAW_OVER if transparent is None else _DRAW_OVER | _HAS_TRANSPARENCY
    control = _CONTROL_BLOCK + struct.pack("<BHBx", flags, 0, transparent or 0)
    return control + b"".join(GifImagePlugin.getdata(patch, corner))
