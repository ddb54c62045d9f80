"""What a hook is: a place in someone else's code, and how it is made to call the probe.

A place is found by its instructions, not its address, so one pattern serves every revision of a
ROM. The instructions in the pattern's group make way for a call, and run in a stub if need be.
"""

from enum import Enum
from typing import NamedTuple

from a8kit.emulator.probe.layout import LABELS

JSR, JMP, RTS, NOP = b"\x20", b"\x4c", b"\x60", b"\xea"


class Purpose(Enum):
    """Which runs need a hook."""

    ALWAYS = "always"
    SEEDED = "seeded"
    """RND is not left to POKEY."""
    UNSEEDED = "unseeded"
    TRACED = "traced"
    """Statements are traced, for coverage."""
    UNTRACED = "untraced"
    PACED = "paced"
    """BASIC is slowed to the pace of Atari's ROMs."""


class Hook(NamedTuple):
    name: str
    pattern: bytes
    before: bytes = b""
    """Code to run before the instructions in the group."""
    after: bytes = b""
    """Code to run after them."""
    instead: bytes = b""
    """Code to run in place of them."""
    purpose: Purpose = Purpose.ALWAYS


def call(routine: str) -> bytes:
    return JSR + LABELS[routine].to_bytes(2, "little")


def jump(routine: str) -> bytes:
    return JMP + LABELS[routine].to_bytes(2, "little")


def lda(cell: int) -> bytes:
    """LDA from the zero page."""
    return bytes([0xA5, cell])


def lda_number(number: int) -> bytes:
    return bytes([0xA9, number])


def guarded_poke(pointer: int) -> bytes:
    """Turn a POKE through this zero page pointer away from the probe's variables. Changes Y."""
    ldy, sty = 0xA4, 0x84
    return bytes([ldy, pointer + 1]) + call("divert_poke") + bytes([sty, pointer + 1])
