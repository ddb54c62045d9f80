"""Puts the probe into a machine, and hooks it to the OS and to each interpreter."""

import re
from enum import Enum
from typing import NamedTuple

from a8kit.emulator.atari800.configure import CARTRIDGE_NAME
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.probe.hooks import Purpose
from a8kit.emulator.probe.interpreters import INTERPRETERS, TURBO_BASIC, Interpreter, recognize
from a8kit.emulator.probe.layout import (
    IMAGE,
    IMAGE_START,
    LABELS,
    PACE_CODE,
    TRACE_TABLE,
    VARIABLES,
    free_room,
)
from a8kit.emulator.probe.operating_system import hook_os, hook_paddles
from a8kit.emulator.probe.patcher import MissingHookError, Patcher
from a8kit.emulator.probe.turbo_math import MATH_REPAIRS, has_ataris_tables
from a8kit.files.settings import Settings


class Tracing(Enum):
    """What is noted of the statements that run."""

    OFF = "off"
    COUNTS = "counts"
    TIMES = "times"

    @property
    def timed_flag(self) -> int:
        """For the probe's `trace_is_timed`."""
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
        self._is_paced = settings.pace == "original"
        self._has_ataris_tables = has_ataris_tables(monitor.memory)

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
        self._load(self._blank_image())

    def hook_newcomer(self, *, is_first: bool) -> Interpreter | None:
        """If an interpreter has been loaded from a disk or a cartridge, hook it and return it."""
        monitor, memory = self._monitor, self._monitor.memory
        interpreter = _newcomer_in(memory)
        if interpreter is None:
            return None
        image = memory[IMAGE_START : VARIABLES.stop]
        patcher = Patcher(monitor.save_state(), image)
        if interpreter.landmark and not _is_in_place(interpreter, patcher.original, memory):
            return None
        self._hook(interpreter, patcher, is_first)
        if interpreter is TURBO_BASIC and not self._has_ataris_tables:
            for repair in filter(patcher.finds, MATH_REPAIRS):
                patcher.apply(repair, interpreter.name)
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
        settings, image = self._settings, self._blank_image()
        patcher = Patcher(self._monitor.save_state(), image)
        if settings.cartridge and CARTRIDGE_NAME.encode() not in patcher.original:
            reason = "the emulator doesn't know this kind or size of cartridge"
            raise EmulatorError(reason, settings.cartridge.name)
        hook_os(patcher, bytes(self._monitor.memory))
        if interpreter := recognize(patcher.original):
            self._hook(interpreter, patcher, is_first=True)
        elif settings.basic and settings.basic_rom is not None:
            names = " nor ".join(it.name for it in INTERPRETERS if not it.landmark)
            raise MissingHookError(f"{settings.basic_rom.name} is neither {names}")
        return _Hooked(bytes(patcher.state), bytes(image), interpreter)

    def _hook(self, interpreter: Interpreter, patcher: Patcher, is_first: bool) -> None:
        purposes = (
            # Only the machine's first BASIC is slowed.
            *[Purpose.PACED] * (self._is_paced and is_first),
            Purpose.ALWAYS,
            Purpose.UNSEEDED if self._settings.hardware_rnd else Purpose.SEEDED,
            Purpose.UNTRACED if self._tracing is Tracing.OFF else Purpose.TRACED,
        )
        # Of two hooks for one place, the later is meant.
        for hook in {it.pattern: it for it in interpreter.hooks if it.purpose in purposes}.values():
            patcher.apply(hook, interpreter.name)

    def _blank_image(self) -> bytearray:
        """The probe, with empty room for the stubs."""
        image = bytearray(IMAGE)
        if not self._is_paced:
            _put(image, "__PACE_LOAD__", bytes(len(PACE_CODE)))
        return image

    def _load(self, code: bytes | bytearray) -> None:
        monitor, seed, image = self._monitor, self._settings.seed, bytearray(code)
        _put(image, "seed", (_mix(seed) & 0xFFFFFFFF or 1).to_bytes(4, "little"))
        # POKEY has 256 places to start from. A hash would give close seeds the same one.
        _put(image, "stand_in", bytes([seed & 0xFF]))
        _put(image, "trace_is_timed", bytes([self._tracing.timed_flag]))
        _put(image, "ticks_per_frame", bytes([self._settings.scanlines // 2]))
        monitor.load(IMAGE_START, bytes(image))
        for span in [VARIABLES] if self._tracing is Tracing.OFF else [VARIABLES, TRACE_TABLE]:
            monitor.set_kind(span[0], span[-1], "RAM")
        monitor.jump(LABELS["start"])
        monitor.break_at(LABELS["stop"])


def _put(image: bytearray, label: str, data: bytes) -> None:
    start = LABELS[label] - IMAGE_START
    image[start : start + len(data)] = data


def _newcomer_in(memory: bytearray) -> Interpreter | None:
    signs = ((it, it.landmark or it.statement) for it in INTERPRETERS)
    found = (it for it, sign in signs if re.search(sign, memory, re.DOTALL))
    return next((it for it in found if it.landmark or _has_most_hooks(it, memory)), None)


def _has_most_hooks(interpreter: Interpreter, memory: bytearray) -> bool:
    """With only a few, it is a distant relative, such as Altirra BASIC 1.29. Then it is no more
    ours to follow than any other language, and it runs as machine code does.
    """
    patterns = {hook.pattern for hook in interpreter.hooks}
    return 2 * sum(bool(re.search(it, memory, re.DOTALL)) for it in patterns) > len(patterns)


def _is_in_place(interpreter: Interpreter, state: bytes, memory: bytearray) -> bool:
    """One that belongs under the OS must be there. What can be seen of it may be only a file that
    is being copied, or the run-time library of a compiled program.
    """
    in_all, in_sight = (re.findall(interpreter.statement, it, re.DOTALL) for it in (state, memory))
    return len(in_all) > len(in_sight)


def _mix(seed: int) -> int:
    """SplitMix64, so that neighbouring seeds have nothing in common."""
    mask = (1 << 64) - 1
    value = (seed + 0x9E3779B97F4A7C15) & mask
    value = (value ^ value >> 30) * 0xBF58476D1CE4E5B9 & mask
    value = (value ^ value >> 27) * 0x94D049BB133111EB & mask
    return value ^ value >> 31
