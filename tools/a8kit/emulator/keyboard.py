"""Names of keys and typed characters, as the codes that the keyboard sends."""

from typing import NamedTuple

from a8kit import atascii
from a8kit.diagnostics import A8Error

SHIFT, CONTROL = 0x40, 0x80

# What each key gives, in order of its code; ∅ where that is no printable character.
_UNSHIFTED = "lj;∅∅k+*o∅pu∅i-=v∅c∅∅bxz4∅36∅521, .n∅m/∅r∅ey∅twq9∅07∅8<>fhd∅∅gsa"
_SHIFTED = "∅∅:∅∅∅\\^∅∅∅∅∅∅_|∅∅∅∅∅∅∅∅$∅#&∅%\"![∅]∅∅∅?∅∅∅∅∅∅∅∅∅(∅)'∅@∅∅∅∅∅∅∅∅∅∅"
_PRINTABLE = {char: code for code, char in enumerate(_UNSHIFTED + _SHIFTED) if char != "∅"}

NAMED_KEYS = {
    "RETURN": 0x0C,
    "ESC": 0x1C,
    "SPACE": 0x21,
    "TAB": 0x2C,
    "BACKSPACE": 0x34,
    "CAPS": 0x3C,
    "INVERSE": 0x27,
    "HELP": 0x11,
    "CLEAR": SHIFT | 0x36,
    "INSERT": CONTROL | 0x37,
    "DELETE": CONTROL | 0x34,
    "UP": CONTROL | 0x0E,
    "DOWN": CONTROL | 0x0F,
    "LEFT": CONTROL | 0x06,
    "RIGHT": CONTROL | 0x07,
}
CONSOLE_KEYS = {"START": 1, "SELECT": 2, "OPTION": 4}
UNHELD_KEYS = ("RESET", "BREAK")

_BY_ATASCII = {
    **{ord(char): code for char, code in _PRINTABLE.items()},
    **{ord(char) - 0x20: _PRINTABLE[char] for char in _UNSHIFTED if char.islower()},
    **{ord(char) - 0x60: CONTROL | _PRINTABLE[char] for char in _UNSHIFTED if char.islower()},
    0x00: CONTROL | _PRINTABLE[","],
    0x60: CONTROL | _PRINTABLE["."],
    0x7B: CONTROL | _PRINTABLE[";"],
    **{
        code: NAMED_KEYS[name]
        for code, name in enumerate(["ESC", "UP", "DOWN", "LEFT", "RIGHT"], 0x1B)
    },
    **{code: NAMED_KEYS[name] for code, name in enumerate(["CLEAR", "BACKSPACE", "TAB"], 0x7D)},
    atascii.EOL: NAMED_KEYS["RETURN"],
    0x9C: SHIFT | NAMED_KEYS["BACKSPACE"],
    0x9D: SHIFT | _PRINTABLE[">"],
    0x9E: CONTROL | NAMED_KEYS["TAB"],
    0x9F: SHIFT | NAMED_KEYS["TAB"],
    0xFD: CONTROL | _PRINTABLE["2"],
    0xFE: NAMED_KEYS["DELETE"],
    0xFF: NAMED_KEYS["INSERT"],
}


class Keystroke(NamedTuple):
    code: int
    character: int | None = None
    """The ATASCII that it must give, whatever state the CAPS and inverse keys are in."""

    @property
    def is_help(self) -> bool:
        return self.code & ~(SHIFT | CONTROL) == NAMED_KEYS["HELP"]


def keystrokes(text: str) -> list[Keystroke]:
    """The keys that type `text`, which spells ATASCII in Unicode."""
    return [
        Keystroke(_BY_ATASCII.get(byte, _BY_ATASCII[byte & ~atascii.INVERSE]), byte)
        for byte in atascii.from_text(text.replace("\t", "▶").replace("\b", "◀"))
    ]


def key_named(name: str) -> Keystroke:
    """Look a key up by its name or its character, with optional SHIFT+ and CTRL+ prefixes."""
    modifiers, rest = 0, name.upper()
    if rest in UNHELD_KEYS:
        raise A8Error(f"{rest} can be pressed, but not held")
    while rest.startswith(("SHIFT+", "CTRL+")):
        modifier, _, rest = rest.partition("+")
        modifiers |= SHIFT if modifier == "SHIFT" else CONTROL
    code = NAMED_KEYS.get(rest, _PRINTABLE.get(rest.lower()))
    if code is None:
        names = ", ".join([*CONSOLE_KEYS, *UNHELD_KEYS, *NAMED_KEYS])
        raise A8Error(f"no key is called {name!r}: use a character or one of {names}")
    return Keystroke(code | modifiers)
