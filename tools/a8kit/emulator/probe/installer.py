"""Puts the probe into a machine, and hooks it to the OS and to each interpreter."""

import re
from enum import Enum
from typing import NamedTuple

from a8kit.emulator.atari800.configure import CARTRIDGE_NAME
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.probe.hooks import (
    JMP,
    JSR,
    Hook,
    MissingHookError,
    Patcher,
    Purpose,
    call,
    jump,
)
from a8kit.emulator.probe.interpreters import COMPILED_BASIC, INTERPRETERS, Interpreter, recognize
from a8kit.emulator.probe.layout import (
    IMAGE,
    IMAGE_START,
    LABELS,
    TRACE_TABLE,
    VARIABLES,
    free_room,
)
from a8kit.files.settings import Settings
from a8kit.formats import word
from a8kit.memory_map import LOMEM, OS_ROM, STMCUR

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


def hook_os(patcher: Patcher, memory: bytes) -> None:
    """Put the probe's hooks into the OS. `memory` is that of a machine that hasn't run yet."""
    for hook in _HOOKS:
        patcher.apply(hook, "the OS")
    if patcher.finds(_BOOT_SCREEN):
        patcher.apply(_BOOT_SCREEN, "the OS")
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
    """Make a stub that runs some code before a handler's PUT, and return its address.

    A handler's table holds each address less one, and so does the result.
    """
    put = int.from_bytes(memory[vector : vector + 2], "little") + 1 & 0xFFFF
    return patcher.add_stub(call(before) + JSR + put.to_bytes(2, "little") + jump("after_put")) - 1


def _keep_xl_checksums(original: bytes, patched: bytearray, start: int) -> None:
    """Mend the OS's checksums after hooking it.

    Atari's XL OS sums each half of its ROM at power-on, and won't boot if a sum is off.
    """
    middle, end = start + 0x2000, start + 0x4000
    # Only an XL ROM carries its date at both ends. AltirraOS leaves its sums at zero.
    if original[start + 2 : start + 5] != original[end - 18 : end - 15]:
        return
    for half, place in ((slice(start, middle), start), (slice(middle, end), end - 8)):
        if total := word(original, place):
            total += sum(patched[half]) - sum(original[half])
            patched[place : place + 2] = (total & 0xFFFF).to_bytes(2, "little")


class Tracing(Enum):
    """What is noted of the statements that run."""

    OFF = "off"
    COUNTS = "counts"
    TIMES = "times"

    @property
    def timed_flag(self) -> int:
        """The value for the probe's `trace_is_timed`."""
        return 0x80 if self is Tracing.TIMES else 0


class _Hooked(NamedTuple):
    """A machine at power-on, with the hooks in its ROMs."""

    state: bytes
    image: bytes
    """The probe, with the stubs that those hooks call."""
    interpreter: Interpreter | None


# Every run on one kind of machine starts from the same state, so the hooks are put in only once.
_hooked_at_power_on: dict[object, _Hooked] = {}
_KINDS_REMEMBERED = 8


class Installer:
    def __init__(self, monitor: Monitor, settings: Settings, tracing: Tracing) -> None:
        self._monitor = monitor
        self._settings = settings
        self._tracing = tracing

    def install(self) -> Interpreter | None:
        """Hook the ROMs of a machine that hasn't run yet, load the probe, and return its BASIC."""
        key = self._monitor.kind, self._tracing
        hooked = _hooked_at_power_on.get(key) or self._hook_roms()
        if len(_hooked_at_power_on) == _KINDS_REMEMBERED:
            _hooked_at_power_on.clear()
        _hooked_at_power_on[key] = hooked
        self._monitor.load_state(hooked.state)
        self._load(hooked.image)
        return hooked.interpreter

    def install_unhooked(self) -> None:
        self._load(IMAGE)

    def hook_loaded_interpreter(self) -> Interpreter | None:
        """If an interpreter has been loaded from a disk or a cartridge, hook it and return it."""
        monitor, memory = self._monitor, self._monitor.memory
        interpreter = _loaded_interpreter_in(memory)
        if interpreter is None:
            return None
        image = memory[IMAGE_START : VARIABLES.stop]
        patcher = Patcher(monitor.save_state(), image)
        if interpreter.landmark and not _is_in_place(interpreter, patcher.original, memory):
            return None
        self._hook(interpreter, patcher)
        monitor.load_state(bytes(patcher.state))
        for room in free_room():
            stubs = image[room.start - IMAGE_START : room.stop - IMAGE_START]
            monitor.load(room.start, bytes(stubs))
        return interpreter

    def hook_paddles(self) -> None:
        patcher = Patcher(self._monitor.save_state(), bytearray())
        hook_paddles(patcher)
        self._monitor.load_state(bytes(patcher.state))

    def _hook_roms(self) -> _Hooked:
        settings, image = self._settings, bytearray(IMAGE)
        patcher = Patcher(self._monitor.save_state(), image)
        if settings.cartridge and CARTRIDGE_NAME.encode() not in patcher.original:
            reason = "the emulator doesn't know this kind or size of cartridge"
            raise EmulatorError(reason, settings.cartridge.name)
        hook_os(patcher, bytes(self._monitor.memory))
        if interpreter := recognize(patcher.original):
            self._hook(interpreter, patcher)
        elif settings.basic and settings.basic_rom is not None:
            names = " nor ".join(it.name for it in INTERPRETERS if not it.landmark)
            raise MissingHookError(f"{settings.basic_rom.name} is neither {names}")
        return _Hooked(bytes(patcher.state), bytes(image), interpreter)

    def _hook(self, interpreter: Interpreter, patcher: Patcher) -> None:
        purposes = (
            Purpose.ALWAYS,
            Purpose.UNSEEDED if self._settings.hardware_rnd else Purpose.SEEDED,
            Purpose.UNTRACED if self._tracing is Tracing.OFF else Purpose.TRACED,
        )
        for hook in interpreter.hooks:
            if hook.purpose in purposes:
                patcher.apply(hook, interpreter.name)

    def _load(self, code: bytes | bytearray) -> None:
        monitor, seed, image = self._monitor, self._settings.seed, bytearray(code)
        _put(image, "seed", (_mix(seed) & 0xFFFFFFFF or 1).to_bytes(4, "little"))
        # POKEY has 256 places to start from. A hash would give close seeds the same one.
        _put(image, "stand_in", bytes([seed & 0xFF]))
        _put(image, "trace_is_timed", bytes([self._tracing.timed_flag]))
        monitor.load(IMAGE_START, bytes(image))
        for span in [VARIABLES] if self._tracing is Tracing.OFF else [VARIABLES, TRACE_TABLE]:
            monitor.set_kind(span[0], span[-1], "RAM")
        monitor.jump(LABELS["start"])
        monitor.break_at(LABELS["stop"])


def _put(image: bytearray, label: str, data: bytes) -> None:
    start = LABELS[label] - IMAGE_START
    image[start : start + len(data)] = data


def _loaded_interpreter_in(memory: bytearray) -> Interpreter | None:
    if re.search(COMPILED_BASIC.statement, memory) and _starts_compiled_program(memory):
        return COMPILED_BASIC
    signs = ((it, it.landmark or it.statement) for it in INTERPRETERS)
    found = (it for it, sign in signs if re.search(sign, memory, re.DOTALL))
    return next((it for it in found if it.landmark or _has_most_hooks(it, memory)), None)


def _starts_compiled_program(memory: bytearray) -> bool:
    """Whether its start has set BASIC's pointers. Until then it may be only a file in a buffer."""
    return word(memory, LOMEM) == word(memory, STMCUR) != 0


def _has_most_hooks(interpreter: Interpreter, memory: bytearray) -> bool:
    """Whether most of an interpreter's hooks can be found in memory.

    With only a few, it is a distant relative, such as Altirra BASIC 1.29. That is not hooked, and
    is treated like any other machine code.
    """
    patterns = {hook.pattern for hook in interpreter.hooks}
    return 2 * sum(bool(re.search(it, memory, re.DOTALL)) for it in patterns) > len(patterns)


def _is_in_place(interpreter: Interpreter, state: bytes, memory: bytearray) -> bool:
    """Whether an interpreter that belongs under the OS has been loaded there.

    The copy under the OS is out of sight. What can be seen of it may be only a file that is
    being copied, or the run-time library of a compiled program.
    """
    in_all, in_sight = (re.findall(interpreter.statement, it, re.DOTALL) for it in (state, memory))
    return len(in_all) > len(in_sight)


def _mix(seed: int) -> int:
    """Scramble a seed with SplitMix64, so that neighbouring seeds have nothing in common."""
    mask = (1 << 64) - 1
    value = (seed + 0x9E3779B97F4A7C15) & mask
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & mask
    value = (value ^ value >> 27) * 0x94D049BB133111EB & mask
    return value ^ value >> 31
