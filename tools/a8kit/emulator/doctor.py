"""The checks of `a8kit doctor`: finds the emulator and ROMs, and tests them with a program."""

import re
from collections.abc import Iterator
from typing import NamedTuple, Unpack

from a8kit.basic import tokenize
from a8kit.diagnostics import A8Error
from a8kit.disk import bootable_disk
from a8kit.emulator.atari800.configure import Emulator, find_emulator
from a8kit.emulator.atari800.video import SLOW, unseen_video
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.live.window import has_display
from a8kit.emulator.machine import Machine
from a8kit.emulator.picture.camera import take_picture
from a8kit.emulator.probe.hooks import MissingHookError
from a8kit.emulator.sources import Sources
from a8kit.emulator.spares import Spares
from a8kit.emulator.twin import Twin
from a8kit.emulator.waiting.waits import Waits
from a8kit.files.launch import Launch
from a8kit.files.roms import Rom
from a8kit.files.settings import MACHINES, Options, Settings
from a8kit.memory_map import CONSOL

_PROOF = """\
10 OPEN #1,8,0,"D:PROOF":PUT #1,7:CLOSE #1
20 OPEN #1,4,0,"D:PROOF":GET #1,N:CLOSE #1
30 PRINT "6*7=";6*N
"""
_NO_CONSOLE_KEY = 7
_PROOF_FRAMES = 3600
_BASIC_ROM, _OS_ROM = slice(0xA000, 0xC000), slice(0xC000, 0x10000)


class Check(NamedTuple):
    name: str
    ok: bool
    detail: str


def examine(**options: Unpack[Options]) -> Iterator[Check]:
    """Check the emulator and ROMs on every model, or on one if `options` give a model or an OS."""
    try:
        emulator = find_emulator()
    except EmulatorError as error:
        yield Check("emulator", False, str(error))
        return
    yield Check("emulator", True, f"atari800 {emulator.version_text} at {emulator.path}")
    settings = Settings.of(options)
    is_chosen = "machine" in options or settings.os_rom is not None
    for name in [settings.machine] if is_chosen else MACHINES:
        try:
            yield from _examine_machine(settings._replace(machine=name))
        except MissingHookError as error:
            yield Check(f"{name} ROMs", False, str(error))
        except A8Error as error:
            yield Check(f"{name} boot", False, str(error))
    yield _examine_pictures()
    if _is_slow(emulator):
        yield Check("speed", True, SLOW)
    where = "a window" if has_display() else "the terminal, since there is no display"
    yield Check("play", True, f"will use {where}")


def _is_slow(emulator: Emulator) -> bool:
    try:
        return unseen_video(emulator).is_slow
    except A8Error:
        return False  # The boot has failed in the same way, and has said why.


def _examine_machine(settings: Settings) -> Iterator[Check]:
    name = settings.machine
    disk = bootable_disk({"PROOF.BAS": tokenize(_PROOF).to_bytes()}, "PROOF.BAS")
    with Machine(settings, [disk]) as machine:
        os_name = _title(rb"AltirraOS \d\.\d\d", machine.memory[_OS_ROM])
        os_name = os_name or ("AltirraOS" if settings.os_rom is None else "your own")
        yield Check(f"{name} OS", True, f"{os_name}, {_origin(settings.os_rom)}")
        sources = Sources(Launch(settings, (disk,)))
        Waits(machine, Twin(machine, Spares()), sources, lambda: "").for_text(
            "6*7=42", _PROOF_FRAMES
        )
        assert machine.interpreter
        version = _title(rb"(?<=BASIC )\d\.\d\d", machine.memory[_BASIC_ROM])
        basic_name = f"{machine.interpreter.name} {version}".rstrip()
        yield Check(f"{name} BASIC", True, f"{basic_name}, {_origin(settings.basic_rom)}")
        yield Check(f"{name} boot", True, "ran a program that wrote a file and read it back")
        yield _examine_monitor(name, machine)


def _examine_monitor(name: str, machine: Machine) -> Check:
    """Check that the monitor's answers are understood.

    Builds of the emulator differ in how their monitors answer.
    """
    console = machine.monitor.read_chips(CONSOL >> 8)[CONSOL & 0xFF]
    if console != _NO_CONSOLE_KEY:
        return Check(f"{name} chips", False, f"the console keys read as {console}, and not as 7")
    machine.monitor.chip_registers("GTIA")
    machine.monitor.chip_registers("ANTIC")
    return Check(f"{name} chips", True, "stopped at breakpoints, and read the chips")


def _examine_pictures() -> Check:
    try:
        with Machine(Settings(), []) as machine:
            machine.run(1)
            width, height = take_picture(machine).size
    except A8Error as error:
        return Check("pictures", False, str(error))
    return Check("pictures", True, f"took one of {width} by {height}")


def _title(pattern: bytes, rom: bytearray) -> str:
    found = re.search(pattern, rom)
    return found[0].decode() if found else ""


def _origin(rom: Rom | None) -> str:
    return "built into the emulator" if rom is None else f"from {rom.name}"
