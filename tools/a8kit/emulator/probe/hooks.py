"""Hooks: patches to the OS and BASIC, made in a saved state, that call the probe.

A place is found by its instructions, not its address, so one pattern serves every revision of a
ROM. The instructions in the pattern's group make way for a call, and run in a stub if need be.

A state holds the emulator's master copies of the ROMs, and the RAM that lies under them. So hooks
that go in by that way outlast RESET and bank switching. The user's program is never changed.
"""

import re
from enum import Enum
from typing import NamedTuple, Self

from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.probe.layout import IMAGE_START, LABELS, VARIABLES, free_room

JSR, JMP, RTS, NOP = b"\x20", b"\x4c", b"\x60", b"\xea"

_CALL_SIZE = 3


class Purpose(Enum):
    """Which runs need a hook."""

    ALWAYS = "always"
    SEEDED = "seeded"
    """Runs in which RND is seeded, and not left to POKEY."""
    UNSEEDED = "unseeded"
    TRACED = "traced"
    """Runs in which statements are traced, for coverage."""
    UNTRACED = "untraced"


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
    is_optional: bool = False


def call(routine: str) -> bytes:
    return JSR + LABELS[routine].to_bytes(2, "little")


def jump(routine: str) -> bytes:
    return JMP + LABELS[routine].to_bytes(2, "little")


def lda(cell: int) -> bytes:
    """The machine code of LDA from the zero page."""
    return bytes([0xA5, cell])


def lda_number(number: int) -> bytes:
    return bytes([0xA9, number])


def guarded_poke(pointer: int) -> bytes:
    """Code that diverts a POKE via a zero page pointer from the probe's variables. Changes Y."""
    ldy, sty = 0xA4, 0x84
    return bytes([ldy, pointer + 1]) + call("divert_poke") + bytes([sty, pointer + 1])


class MissingHookError(EmulatorError):
    """The OS or the interpreter lacks the instructions that a hook patches."""

    @classmethod
    def of(cls, hook: Hook, owner: str) -> Self:
        return cls(
            f"{owner} is not as a8kit knows it: the place to hook {hook.name} is missing, "
            "so no test on it could be trusted"
        )


class Patcher:
    def __init__(self, state: bytes, probe: bytearray) -> None:
        """Start to patch a saved state.

        Stubs go into `probe`, the probe's image, in the room that is still blank there.
        """
        self.original = state
        self.state = bytearray(state)
        self._probe = probe

    def finds(self, hook: Hook) -> bool:
        return bool(self._sites(hook))

    def _sites(self, hook: Hook) -> list[re.Match[bytes]]:
        """Find the places for a hook.

        Each copy of the code has its own. One that already calls a stub is left out.
        """
        sites = re.finditer(hook.pattern, self.original, re.DOTALL)
        return [site for site in sites if not _calls_the_probe(site[1])]

    def apply(self, hook: Hook, owner: str) -> None:
        sites = self._sites(hook)
        if not (sites or hook.is_optional):
            raise MissingHookError.of(hook, owner)
        for site in sites:
            self.state[site.start(1) : site.end(1)] = self._way_in(hook, site[1])

    def add_stub(self, code: bytes) -> int:
        """Put code into the probe's free space, and return its address.

        Free space is recognized by its trailing zeros, so no stub may end in a zero.
        """
        for room in free_room():
            start, end = room.start - IMAGE_START, room.stop - IMAGE_START
            if (known := self._probe.find(code, start, end)) >= 0:
                return known + IMAGE_START
            start += len(self._probe[start:end].rstrip(b"\0"))
            if start + len(code) <= end:
                self._probe[start : start + len(code)] = code
                return start + IMAGE_START
        raise EmulatorError("the probe has no room for another interpreter")

    def _way_in(self, hook: Hook, displaced: bytes) -> bytes:
        """The bytes that take the place of the `displaced` instructions."""
        code = hook.instead or hook.before + displaced + hook.after
        if len(code) > len(displaced):
            if _last_instruction(code).startswith(JMP):
                code = JMP + self.add_stub(code).to_bytes(2, "little")
            else:
                code = JSR + self.add_stub(_as_subroutine(code)).to_bytes(2, "little")
        return code.ljust(len(displaced), NOP)


def _as_subroutine(code: bytes) -> bytes:
    """End a stub's code as a subroutine.

    A last call becomes a jump, which leaves the stack as it would be without the stub.
    """
    if _last_instruction(code).startswith(JSR):
        return code[:-_CALL_SIZE] + JMP + code[1 - _CALL_SIZE :]
    return code + RTS


def _calls_the_probe(code: bytes) -> bool:
    target = int.from_bytes(code[1:_CALL_SIZE], "little")
    return code.startswith((JSR, JMP)) and IMAGE_START <= target < VARIABLES.start


def _last_instruction(code: bytes) -> bytes:
    while len(code) > (size := _instruction_size(code[0])):
        code = code[size:]
    return code


def _instruction_size(opcode: int) -> int:
    """The bytes in the instruction that has this opcode.

    An opcode's low bits give its addressing mode, but for JSR and RTS.
    """
    if opcode == JSR[0] or opcode & 0x0C == 0x0C or opcode & 0x1F == 0x19:
        return 3
    return 1 if opcode == RTS[0] or opcode & 0x0D == 0x08 else 2
