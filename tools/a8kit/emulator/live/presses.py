"""What the player pressed and when, as the terminal notes it or as atari800's -record logs it."""

import re
import zlib
from collections.abc import Iterator
from typing import NamedTuple

from a8kit.emulator.controls import DIRECTIONS
from a8kit.emulator.keyboard import CONSOLE_KEYS, CONTROL, NAMED_KEYS, SHIFT, key_named

EVENT_LOG = "events"

_KEY_NAMES = {
    key_named(name).code: name
    for modifier in ("SHIFT+CTRL+", "CTRL+", "SHIFT+", "")
    for key in [*"ABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789*+-=<>,./;", *NAMED_KEYS]
    for name in [modifier + key]
} | {key_named(char).code: char for char in "!\"#$%&'()?@:[\\]^_|"}
_KEY_NAMES |= {-2: "RESET", -5: "BREAK"}
_DIRECTION_NAMES = {bits: name for name, bits in DIRECTIONS.items()}
# The key, SHIFT, the console keys, two pairs of sticks, four triggers, and the picture's checksum.
# Versions of atari800 break the lines in different places.
_FRAME = re.compile(r"(?<!\S)((?:-?\d{1,3}\s+){9})([0-9A-F]{8})\b")


class Press(NamedTuple):
    frame: int
    frames: int
    """The frames for which it was down."""
    verb: str
    """As in a script: press, stick or fire."""
    name: str = ""
    port: int = 1


def key_name(code: int) -> str | None:
    """The name that `key_named` takes for a key's code, with its `SHIFT` and `CONTROL` bits."""
    return _KEY_NAMES.get(code)


def read_event_log(data: bytes, first_frame: int) -> tuple[list[Press], list[int]]:
    """Parse atari800's -record log into the presses, in order, and each frame's checksum.

    The log may have been cut short.
    """
    text = zlib.decompressobj(wbits=31).decompress(data).decode("ascii", errors="replace")
    entries = _FRAME.findall(text)
    frames = [list(map(int, numbers.split())) for numbers, _ in entries]
    presses: list[Press] = []
    since: dict[tuple[str, str, int], int] = {}
    for frame, down in enumerate(
        [*(set(_down(*numbers)) for numbers in frames), set()], first_frame
    ):
        for control in since.keys() - down:
            start = since.pop(control)
            presses.append(Press(start, frame - start, *control))
        since |= dict.fromkeys(down - since.keys(), frame)
    return sorted(_without_echoes(presses)), [int(checksum, 16) for _, checksum in entries]


def _down(
    key: int, _shift: int, console: int, sticks: int, _more_sticks: int, *triggers: int
) -> Iterator[tuple[str, str, int]]:
    if name := key_name(key):
        yield "press", name, 1
    yield from (("press", name, 1) for name, bit in CONSOLE_KEYS.items() if not console & bit)
    for port in 1, 2:
        if direction := _DIRECTION_NAMES.get(~sticks >> 4 * (port - 1) & 0x0F):
            yield "stick", direction, port
        if not triggers[port - 1]:
            yield "fire", "", port


def _without_echoes(presses: list[Press]) -> Iterator[Press]:
    """Drop the presses that are only the end of a shifted key.

    If SHIFT is let go before the key is, the code changes, but that is no new press.
    """
    ends = {(it.frame + it.frames, _bare_code(it)) for it in presses}
    return (
        it for it in presses if _bare_code(it) is None or (it.frame, _bare_code(it)) not in ends
    )


def _bare_code(press: Press) -> int | None:
    is_key = press.verb == "press" and press.name not in (*CONSOLE_KEYS, "RESET", "BREAK")
    return key_named(press.name).code & ~(SHIFT | CONTROL) if is_key else None
