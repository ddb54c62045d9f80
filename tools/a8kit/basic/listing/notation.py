"""The magazines' names for characters that can't be printed, such as {CLEAR} and {3 SPACES}."""

import re

NAMES = {
    "ESC": 0x1B, "UP": 0x1C, "DOWN": 0x1D, "LEFT": 0x1E, "RIGHT": 0x1F, "SPACE": 0x20,
    "SPACES": 0x20, "CLEAR": 0x7D, "CLR": 0x7D, "BACKS": 0x7E, "BACKSPACE": 0x7E, "TAB": 0x7F,
    "DELLINE": 0x9C, "DELETELINE": 0x9C, "INSLINE": 0x9D, "INSERTLINE": 0x9D, "CLRTAB": 0x9E,
    "SETTAB": 0x9F, "BELL": 0xFD, "DELETE": 0xFE, "DEL": 0xFE, "INSERT": 0xFF, "INS": 0xFF,
}  # fmt: skip
"""The code of each name, which is spelt here without its blanks."""

GRAPHICS_KEYS = {",": 0x00, ".": 0x60, ";": 0x7B} | {chr(0x40 + n): n for n in range(1, 27)}
"""The code that each key types with CONTROL."""

BRACES = r"\{ ?([1-9][0-9]{0,2})? *+([A-Za-z][A-Za-z ]*+|[,.;=])\}"
"""The pattern of a name in braces. Its groups are the count, if there is one, and the name."""

# COMPUTE! prints a graphics character as its key. The upright bar is the one that takes SHIFT.
_IN_BRACES = GRAPHICS_KEYS | {"=": 0x7C}


def named_codes(braces: re.Match[str]) -> bytes:
    """The codes that a match of `BRACES` stands for. There are none if the name is unknown."""
    name = braces[2].replace(" ", "")
    code = _IN_BRACES.get(name, NAMES.get(name.upper()))
    return b"" if code is None else bytes([code]) * int(braces[1] or 1)
