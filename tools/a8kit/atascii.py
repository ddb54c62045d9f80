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

LOOK_ALIKES = {
    0x01: "┣", 0x02: "┃⎹🮇", 0x03: "┛", 0x04: "┫", 0x05: "┓", 0x0D: "🮂⎺", 0x0E: "▁⎽",
    0x11: "┏", 0x12: "━", 0x13: "╋", 0x14: "•⚫", 0x16: "⎸▏", 0x17: "┳", 0x18: "┻", 0x1A: "┗",
    0x20: "\xa0\u2002\u2003\u2007\u2009\u202f\u3000",
    0x22: "“”„″", 0x27: "‘’′", 0x2D: "‐‑–−", 0x60: "◆", 0x7C: "│", 0x7D: "🢰",
    0x82: "▊", 0x88: "◤", 0x89: "▛", 0x8A: "◥", 0x8B: "▙", 0x8C: "▟", 0x8D: "▆", 0x8E: "🮅",
    0x8F: "▜", 0x94: "◘", 0x95: "▀", 0x96: "🮊", 0x99: "▐", 0xA0: "█",
}  # fmt: skip
"""The other characters that editors and other tools write for each code."""
_CODES_READ = {it: code for code, glyphs in LOOK_ALIKES.items() for it in glyphs} | CODES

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
        elif char in _CODES_READ or char.isascii():
            data.append(_CODES_READ.get(char, ord(char)) ^ video)
        else:
            raise A8Error(f"the Atari has no character {char!r} (U+{ord(char):04X})", repr(text))
    if video:
        raise A8Error(f"{INVERSE_ON} has no {INVERSE_OFF} to end the inverse video", repr(text))
    return bytes(data)
