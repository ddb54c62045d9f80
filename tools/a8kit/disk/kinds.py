"""Says what a file is, from its content and, where that can't tell, its name."""

import re

from a8kit.atascii import EOL
from a8kit.disk.image import word
from a8kit.disk.names import HANDLER_NAME

SAVED_BASIC = "tokenized BASIC"
LISTING = "BASIC listing"

SAMPLE_SIZE = 4096
"""How much of a file is looked at to tell if it is text."""

_BY_NAME = {HANDLER_NAME: "D: handler", "DOS.SYS": "DOS", "FMS.SYS": "DOS"}
_BY_MAGIC = {
    b"\xff\xff": "executable",
    b"\xfa\xff": "SpartaDOS X executable",
    b"\xfe\xff": "SpartaDOS X executable",
    b"\xfe\xfe": "MAC/65 source",
    b"\xff\x80\xc9\xc7": "Koala picture",
    b"GIF8": "GIF picture",
}
_ARC_HEADER = rb"\x1a[\x01-\x09][ -~]{1,12}\0"
_NUMBERED_LINE = rb" *\d{1,5}[ A-Z?]"
_ASSEMBLY = rb"\d+ +(;|\*=|(\w+ +)?(LD[AXY]|ST[AXY]|JSR|JMP|RTS|\.[A-Z]{3,})\b)"
_PLAIN = bytes(range(0x20, 0x7F)) + bytes([EOL]) + b"\t\n\r"
_FONT_SIZE = 1024
_SCREEN_SIZES = range(7680, 7690)
"""A whole high-resolution screen, and perhaps its colours."""


def kind_of(name: str, data: bytes) -> str:
    if not data:
        return "empty"
    if name in _BY_NAME:
        return _BY_NAME[name]
    if is_saved_basic(data):
        return SAVED_BASIC
    for magic, kind in _BY_MAGIC.items():
        if data.startswith(magic):
            return kind
    if re.match(_ARC_HEADER, data):
        return "ARC archive"
    if len(data) == _FONT_SIZE and not any(data[:8]) and any(data[8:16]):
        return "font"
    return _kind_of_text(data[:SAMPLE_SIZE]) or (
        "picture" if len(data) in _SCREEN_SIZES else "data"
    )


def is_atascii_text(name: str, data: bytes) -> bool:
    return kind_of(name, data) in ("text", LISTING, "assembly listing") and EOL in data


def is_program(kind: str) -> bool:
    """Whether a file of this kind is BASIC, in either form."""
    return kind.startswith((SAVED_BASIC, LISTING))


def is_saved_basic(data: bytes) -> bool:
    first, names, names_end, values, code, current, end = (word(data, 2 * n) for n in range(7))
    # LOAD ignores where the direct-mode line is said to be, and some packers put it past the end.
    is_in_order = current <= end or (code <= end and values == names_end + 1)
    return first == 0 and 0x100 <= names <= names_end < values <= code <= current and is_in_order


def _kind_of_text(sample: bytes) -> str | None:
    is_atascii = sample.count(EOL) > sample.count(b"\n")
    lines = [line for line in sample.split(bytes([EOL]) if is_atascii else b"\n") if line.strip()]
    numbered = [line for line in lines if re.match(_NUMBERED_LINE, line)]
    ends = "" if is_atascii else ", host line ends"
    if len(numbered) > len(lines) * 0.8 and (EOL in sample or b"\n" in sample):
        is_assembly = sum(bool(re.match(_ASSEMBLY, it)) for it in numbered) > len(numbered) / 4
        return ("assembly listing" if is_assembly else LISTING) + ends
    if len(sample.translate(None, _PLAIN)) <= len(sample) / 10:
        return "text" + (ends if b"\n" in sample else "")
    return None
