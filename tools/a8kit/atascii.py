"""ATASCII, the machine's character set, and the text form that spells it in Unicode."""

import re

from a8kit.diagnostics import A8Error

EOL = 0x9B
INVERSE = 0x80

GLYPHS = (
    "♥├▕┘┤┐╱╲◢▗◣▝▘▔▂▖♣┌─┼●▄▎┬┴▌└␛↑↓←→"
    " !\"#$%&'()*+,-./0123456789:;<=>?"
    "@ABCDEFGHIJKLMNOPQRSTUVWXYZ[\\]^_"
    "♦abcdefghijklmnopqrstuvwxyz♠|↰◀▶"
)
"""What each of the codes 0 to 127 looks like. Codes from 128 are the same in inverse video."""

CODES = {glyph: code for code, glyph in enumerate(GLYPHS)}

TAB_GLYPH = GLYPHS[0x7F]

FROM_SCREEN_CODE = bytes(
    (0x20, 0x40, 0x00, 0x60)[code >> 5 & 3] | code & 0x9F for code in range(256)
)
"""A `bytes.translate` table from the codes in screen memory to ATASCII."""

INVERSE_ON = "⟦"
INVERSE_OFF = "⟧"
VISIBLE_BLANK = "␣"
BYTE_ESCAPE = r"\{\$([0-9A-Fa-f]{2})\}"
"""The pattern of `{$9B}`, which spells any byte in plain ASCII."""

_TO_GLYPH = dict(enumerate(GLYPHS * 2))


def to_text(data: bytes) -> str:
    """Spell ATASCII in the text form: look-alike characters, with inverse video in ⟦ ⟧."""
    text = data.decode("latin-1")
    if not data.isascii():
        text = re.sub("[\x80-\xff]+", rf"{INVERSE_ON}\g<0>{INVERSE_OFF}", text)
    return text.translate(_TO_GLYPH)


def from_text(text: str) -> bytes:
    """The reverse of `to_text`. A newline is EOL, and other ASCII stands for its own code."""
    data = bytearray()
    video = 0
    for match in re.finditer(f"(?s){BYTE_ESCAPE}|.", text):
        char = match[0]
        if match[1]:
            data.append(int(match[1], 16) | video)
        elif char == (INVERSE_OFF if video else INVERSE_ON):
            video ^= INVERSE
        elif char == "\n":
            data.append(EOL)
        elif char == VISIBLE_BLANK:
            data.append(CODES[" "] | video)
        elif char in CODES or char.isascii():
            data.append(CODES.get(char, ord(char)) | video)
        else:
            raise A8Error(f"the Atari has no character {char!r} (U+{ord(char):04X})", repr(text))
    if video:
        raise A8Error(f"{INVERSE_ON} has no {INVERSE_OFF} to end the inverse video", repr(text))
    return bytes(data)
