"""Where the probe hooks into the OS. These places are the same in every OS that we know."""

import re

from a8kit.emulator.probe.hooks import JMP, JSR, Hook, call, jump
from a8kit.emulator.probe.layout import LABELS
from a8kit.emulator.probe.patcher import Patcher
from a8kit.memory_map import OS_ROM

_HANDLER_TABLES, _TABLES_END = 0xE400, 0xE420
_EDITOR_PUT, _SCREEN_PUT, _CIOV, _BLKBDV = 0xE406, 0xE416, 0xE456, 0xE471
# Every OS has sixteen JMPs from $E450, and an XL's has five more. No hook changes those opcodes.
_JUMP_VECTORS = re.compile(rb"\x4c(?=..(?:\x4c..){15})(?<!\x4c..\x4c)", re.DOTALL)
_FIRST_JUMP = 0xE450
_PRINTER = {
    0xE430: "printer_ready",
    0xE432: "printer_close",
    0xE436: "printer_put",
    0xE438: "printer_ready",
}

_HOOKS = (
    Hook("the vertical blank", rb"(\x6c\x22\x02)", instead=jump("on_frame")),
    Hook("its first stage", rb"\x25\x4e(\x8d\x17\xd0)", instead=call("on_system_blank")),
    Hook("the wait for a key", rb"(\xad\xfc\x02)\xc9\xff\xf0", instead=call("on_key_wait")),
)
# Where other systems print BOOT ERROR, AltirraOS for the XL shows a picture of a drive.
_BOOT_SCREEN = Hook(
    "the boot screen",
    rb"\xad\x01\xd3\x49\x80\x8d\x01\xd3\x30.(\x20..)",
    instead=call("on_boot_failed"),
)
_PADDLES = Hook(
    "the paddles",
    rb"(\xbd\x00\xd2)\x9d\x70\x02",
    instead=b"\xbd" + LABELS["paddles"].to_bytes(2, "little"),  # LDA paddles,X
)

# Two faults of AltirraOS that Atari's OS doesn't have.
_REPAIRS = (
    # CIO takes the zero that starts a missing name for an empty entry of its table of devices, and
    # jumps through that. So: BNE past the next, DEC ICAX4Z.
    Hook("CIO's search", rb"\xa2\x01(\xa1\x23\x85\x2d)\xa0\x01", after=b"\xd0\x02\xc6\x2d"),
    # In column 0, cursor-left goes on by a BCC with the carry still set. A BNE is always taken.
    Hook("cursor-left", rb"\xa6\x55\xf0\x05\xca\xe4\x52\xb0.\xa6\x53(\x90)", instead=b"\xd0"),
)


def hook_os(patcher: Patcher, memory: bytes) -> None:
    """`memory` is the address space of a machine that hasn't run yet."""
    for hook in _HOOKS:
        patcher.apply(hook, "the OS")
    for hook in filter(patcher.finds, (_BOOT_SCREEN, *_REPAIRS)):
        patcher.apply(hook, "the OS")
    vectors = {
        _EDITOR_PUT: _wrap_put(patcher, memory, _EDITOR_PUT, "before_editor_put"),
        _SCREEN_PUT: _wrap_put(patcher, memory, _SCREEN_PUT, "before_screen_put"),
        _CIOV + 1: patcher.add_stub(call("on_cio") + JMP + memory[_CIOV + 1 : _CIOV + 3]),
        _BLKBDV + 1: patcher.add_stub(call("on_bye") + JMP + memory[_BLKBDV + 1 : _BLKBDV + 3]),
        **{vector: LABELS[routine] - 1 for vector, routine in _PRINTER.items()},
    }
    # The state holds the ROM that is switched in, and the emulator's master copy.
    for tables in re.finditer(re.escape(memory[_HANDLER_TABLES:_TABLES_END]), patcher.original):
        origin = tables.start() - _HANDLER_TABLES
        for address, target in vectors.items():
            patcher.state[origin + address : origin + address + 2] = target.to_bytes(2, "little")
    _mend_checksums(patcher)


def hook_paddles(patcher: Patcher) -> None:
    patcher.apply(_PADDLES, "the OS")
    _mend_checksums(patcher)


def _mend_checksums(patcher: Patcher) -> None:
    for jumps in _JUMP_VECTORS.finditer(patcher.original):
        start = jumps.start() - _FIRST_JUMP + OS_ROM
        if start >= 0:
            _keep_xl_checksums(patcher.original, patcher.state, start)


def _wrap_put(patcher: Patcher, memory: bytes, vector: int, before: str) -> int:
    """A handler's table holds each address less one, and so does the result."""
    put = int.from_bytes(memory[vector : vector + 2], "little") + 1 & 0xFFFF
    return patcher.add_stub(call(before) + JSR + put.to_bytes(2, "little") + jump("after_put")) - 1


def _keep_xl_checksums(original: bytes, patched: bytearray, start: int) -> None:
    """Atari's XL OS sums each half of its ROM at power-on, and won't boot if a sum is off."""
    middle, end = start + 0x2000, start + 0x4000
    # Only an XL ROM carries its date at both ends. AltirraOS leaves its sums at zero.
    if original[start + 2 : start + 5] != original[end - 18 : end - 15]:
        return
    for half, word in ((slice(start, middle), start), (slice(middle, end), end - 8)):
        if total := int.from_bytes(original[word : word + 2], "little"):
            total += sum(patched[half]) - sum(original[half])
            patched[word : word + 2] = (total & 0xFFFF).to_bytes(2, "little")
