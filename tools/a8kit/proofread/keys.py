"""Reads keys that a page spells in square brackets, such as [ESC] [SHIFT] [CLEAR].

Only a code can tell for sure what was meant, since a program may well print PRESS [ESC].
"""

import re

from a8kit import atascii
from a8kit.basic.listing.notation import BRACES, GRAPHICS_KEYS, NAMES, named_codes

_DELETE_KEYS = ("DELETE", "BACKS", "BACKSPACE")
_SHIFTED = {"CLEAR": "CLEAR", "<": "CLEAR", "INSERT": "INSLINE", ">": "INSLINE", "TAB": "SETTAB"}
_CONTROLLED = {
    "-": "UP", "=": "DOWN", "+": "LEFT", "*": "RIGHT", "CLEAR": "CLEAR", "<": "CLEAR",
    "INSERT": "INSERT", ">": "INSERT", "TAB": "CLRTAB", "2": "BELL",
}  # fmt: skip
_NAMES_BY_KEY = {
    "SHIFT": _SHIFTED | dict.fromkeys(_DELETE_KEYS, "DELLINE"),
    "CTRL": _CONTROLLED | dict.fromkeys(_DELETE_KEYS, "DELETE"),
    "": {name: name for name in NAMES} | dict.fromkeys(_DELETE_KEYS, "BACKS"),
}
_CHORD = re.compile(
    r"(?i)(\[ESC\] ?)?(?:\[(SHIFT|CTRL|CONTROL)(?:\][ -]?\[|[ -]))?(?(2)|\[)([^\[\]]{1,12})\]( ?)"
)
_INVERSE_KEY = r"\[(?:(?:RE|IN)VERSE(?: VIDEO)?|ATARI|LOGO)\]"


def spellings_of_keys(line: str) -> list[str]:
    """The different things that a line's brackets may mean, the likeliest first."""
    if "[" not in line:
        return [line]
    spellings = [
        _with_inverse(_CHORD.sub(lambda it: _chord(it, keeps_blank, takes_names), line), blank)  # noqa: B023 (called at once)
        for takes_names in (False, True)
        for keeps_blank in (False, True)
        for blank in (" ?", "")
    ]
    return list(dict.fromkeys([*spellings, line]))


def _chord(chord: re.Match[str], keeps_blank: bool, takes_names: bool) -> str:
    escape, modifier, key, blank = (part.upper() for part in chord.groups(""))
    modifier = modifier.replace("CONTROL", "CTRL")
    codes = b""
    if escape or modifier:
        if name := _NAMES_BY_KEY[modifier].get(key.replace(" ", "")):
            codes = bytes([NAMES[name]])
        elif modifier == "CTRL" and key in GRAPHICS_KEYS:
            codes = bytes([GRAPHICS_KEYS[key]])
    elif takes_names and len(key) > 1 and (braces := re.fullmatch(BRACES, f"{{{key}}}")):
        codes = named_codes(braces)
    if not codes:
        return chord[0]
    return "".join(f"{{${code:02X}}}" for code in codes) + (blank if keeps_blank else "")


def _with_inverse(line: str, blank: str) -> str:
    pattern = f"(?i){_INVERSE_KEY}{blank}(.*?){blank}{_INVERSE_KEY}"
    return re.sub(pattern, rf"{atascii.INVERSE_ON}\1{atascii.INVERSE_OFF}", line)
