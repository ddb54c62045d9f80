"""Where the probe hooks into the OS and BASIC.

Places are found by their instructions, not their addresses, so that one pattern serves every
revision of a ROM. The patches go into a saved state, which holds the emulator's master copies
of the ROMs, and so outlast RESET and bank switching. The user's program is never changed.
"""

import re
from typing import NamedTuple

from a8kit.emulator.probe import probe
from a8kit.emulator.probe.probe import AT

_JSR, _JMP, _RTS, _INC = b"\x20", b"\x4c", b"\x60", b"\xee"


class Dialect(NamedTuple):
    """A BASIC interpreter. In each pattern, the group is the instructions to hook."""

    name: str
    statement: bytes
    read: bytes
    controller: bytes | None
    random: bytes
    rnd_result: bytes
    error: bytes
    prompt: bytes
    """Ends with the JSR that reads a line at the prompt."""
    line_offset_cell: int
    error_number_cell: int
    stores_by_columns: bool
    """Whether A(1,0) follows A(0,0) in memory."""


_DIALECTS = (
    Dialect(
        name="Altirra BASIC",
        statement=rb"\xb1\x8a\xc8(\x84\x92\xaa)\x20",
        read=rb"\xb1\xd4\xaa\x88(\xb1\xd4\x4c..)",
        controller=None,
        random=rb"(\xad\x0a\xd2)\xc9\xa0\xb0",
        rnd_result=rb"\xc9\x0a\xb0\xf1\xca\xd0\xee(\x4c\x00\xdc)",
        error=rb"\x38\x66\x96\x20..\xa2.(\x20..)",
        prompt=rb"\x86\xc2\xa6\xa6\x20..",
        line_offset_cell=0x92,
        error_number_cell=0xC3,
        stores_by_columns=True,
    ),
    Dialect(
        name="Atari BASIC",
        statement=rb"\x85\xa7\x98\xc8\xb1\x8a(\xc8\x84\xa8)\x20",
        read=rb"\x20.\xab\xa0\x00(\xb1\xd4\x4c.\xaf)",
        controller=rb"\x65\xd4\xaa(\xbd\x70\x02)",
        random=rb"(\xac\x0a\xd2)\x84[\xd4\xd5]",
        rnd_result=rb"\x84\xd5\x20\xaa\xd9\x20..(\x4c..)",
        error=rb"\x85\xc3\xa9\x00\x85\xb9\x4c..(\x20..)",
        prompt=rb"\x5d\x85\xc2\x20..",
        line_offset_cell=0xA8,
        error_number_cell=0xB9,
        stores_by_columns=False,
    ),
)

_VERTICAL_BLANK = rb"(\x6c\x22\x02)"
_SYSTEM_BLANK = rb"\x25\x4e(\x8d\x17\xd0)"
_KEY_WAIT = rb"(\xad\xfc\x02)\xc9\xff\xf0"
# Where other systems print BOOT ERROR, AltirraOS for the XL shows a picture of a drive.
_BOOT_SCREEN = rb"\xad\x01\xd3\x49\x80\x8d\x01\xd3\x30.(\x20..)"
_HANDLER_TABLES = 0xE400
_PUT_VECTORS = {"editor_put": 0x06, "screen_put": 0x16}


class Hooked(NamedTuple):
    state: bytes
    dialect: Dialect | None
    probe_contents: dict[int, bytes]


def hook(state: bytes, memory: bytes, *, seeded: bool, tracing: bool) -> Hooked:
    """Patch the ROMs in the saved `state` of a machine whose address space is `memory`."""
    patcher = _Patcher(state)
    contents = {}
    patcher.replace(_VERTICAL_BLANK, _JMP + _address("on_frame"))
    patcher.replace(_SYSTEM_BLANK, _JSR + _address("on_system_blank"))
    patcher.precede(_KEY_WAIT, "on_key_wait")
    patcher.replace(_BOOT_SCREEN, _INC + _address("boot_failed"))
    tables = memory[_HANDLER_TABLES : _HANDLER_TABLES + 0x20]
    hooked_tables = bytearray(tables)
    for name, offset in _PUT_VECTORS.items():
        # A handler's table holds each address less one.
        original = int.from_bytes(tables[offset : offset + 2], "little") + 1
        contents[AT[name]] = (original & 0xFFFF).to_bytes(2, "little")
        hooked_tables[offset : offset + 2] = (AT[f"on_{name}"] - 1).to_bytes(2, "little")
    patcher.replace(b"(%s)" % re.escape(tables), hooked_tables)

    dialect = next((d for d in _DIALECTS if re.search(d.statement, state, re.DOTALL)), None)
    if dialect:
        contents[AT["offset_cell"]] = bytes([dialect.line_offset_cell])
        _hook_basic(patcher, dialect, seeded, tracing)
    _keep_xl_checksums(state, patcher.state, tables)
    contents[AT["stubs"]] = bytes(patcher.stubs)
    return Hooked(bytes(patcher.state), dialect, contents)


def _hook_basic(patcher: "_Patcher", dialect: Dialect, seeded: bool, tracing: bool) -> None:
    patcher.precede(dialect.read, "on_read", *(["on_random_peek"] if seeded else []))
    if dialect.controller:
        patcher.precede(dialect.controller, "on_controller")
    if seeded:
        patcher.replace(dialect.random, _JSR + _address("on_random"))
    patcher.precede(dialect.rnd_result, "on_rnd_result")
    patcher.precede(dialect.error, "on_error")
    if tracing:
        patcher.follow(dialect.statement, "on_statement")


class _Patcher:
    def __init__(self, state: bytes) -> None:
        self._original = state
        self.state = bytearray(state)
        self.stubs = bytearray()

    def replace(self, pattern: bytes, code: bytes | bytearray) -> None:
        for site in re.finditer(pattern, self._original, re.DOTALL):
            self.state[site.start(1) : site.start(1) + len(code)] = code

    def precede(self, pattern: bytes, *routines: str) -> None:
        """Move the hooked instructions to a stub that calls `routines` first."""
        if site := re.search(pattern, self._original, re.DOTALL):
            calls = b"".join(_JSR + _address(routine) for routine in routines)
            if site[1][-3:].startswith(_JMP):
                self.replace(pattern, _JMP + self._add_stub(calls + site[1]))
            else:
                self.replace(pattern, _JSR + self._add_stub(calls + site[1] + _RTS))

    def follow(self, pattern: bytes, routine: str) -> None:
        """Move the hooked instructions to a stub that calls `routine` after them."""
        if site := re.search(pattern, self._original, re.DOTALL):
            self.replace(pattern, _JSR + self._add_stub(site[1] + _JMP + _address(routine)))

    def _add_stub(self, code: bytes) -> bytes:
        address = AT["stubs"] + len(self.stubs)
        assert address + len(code) <= probe.END
        self.stubs += code
        return address.to_bytes(2, "little")


def _address(label: str) -> bytes:
    return AT[label].to_bytes(2, "little")


def _keep_xl_checksums(original: bytes, patched: bytearray, tables: bytes) -> None:
    """Atari's XL OS sums each half of its ROM at power-on, and won't boot if a sum is off."""
    for found in re.finditer(re.escape(tables), original):
        start = found.start() - (_HANDLER_TABLES - 0xC000)
        middle, end = start + 0x2000, start + 0x4000
        # Only an XL ROM carries its date at both ends. AltirraOS leaves its sums at zero.
        if original[start + 2 : start + 5] != original[end - 18 : end - 15]:
            continue
        for half, word in ((slice(start, middle), start), (slice(middle, end), end - 8)):
            if total := int.from_bytes(original[word : word + 2], "little"):
                total += sum(patched[half]) - sum(original[half])
                patched[word : word + 2] = (total & 0xFFFF).to_bytes(2, "little")
