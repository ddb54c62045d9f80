"""Finds the atari800 binary, and prepares its configuration, ROMs, disks and command line."""

import os
import re
import shutil
import subprocess
import zlib
from collections.abc import Sequence
from contextlib import closing
from functools import cache
from pathlib import Path
from typing import NamedTuple

from a8kit.emulator.atari800.sandbox import Sandbox, write_temporary
from a8kit.emulator.errors import EmulatorError, describe_exit
from a8kit.emulator.roms.mending import Variant, mended
from a8kit.files.host import require_emulator_host
from a8kit.files.settings import BASIC_SIZE, OS_SIZES, Settings
from a8kit.formats import ATR_WRITE_PROTECT

SETTING = "A8KIT_ATARI800"
OLDEST = (5, 0)
HEADLESS_ENVIRONMENT = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}
_SECONDS_TO_ANSWER = 20

_HOW_TO_GET_IT = f"""\
Install atari800 {OLDEST[0]}.{OLDEST[1]} or later, or set {SETTING} to its path:
  Debian (contrib), Ubuntu (multiverse):  apt install atari800
  macOS:                                  brew install atari800
  anywhere:                               https://atari800.github.io"""

_CONFIGURATION = """\
Atari 800 Emulator
ENABLE_H_PATCH=0
ENABLE_P_PATCH=0
ENABLE_R_PATCH=0
RTIME=0
SCREEN_SHOW_IO_ACTIVITY=0
SCREEN_SHOW_1200XL_LEDS=0
"""
"""The emulator's settings. Guests get no host files (H:), printer (P:), network (R:) or clock."""

# Unless every ROM has a path, if only a blank one, the emulator opens each file in /usr/bin in
# search of ROMs. That is a third of its start-up time, and what it finds could displace ours.
_ROM_NAMES = """OS_A_NTSC OS_A_PAL OS_B_NTSC OS_AA00R10 OS_AA00R11 OS_BB00R1 OS_BB01R2 OS_BB02R3
OS_BB02R3V4 OS_CC01R4 OS_BB01R3 OS_BB01R4 OS_BB01R59 OS_BB01R59A 5200 5200_A BASIC_A BASIC_B
BASIC_C XEGAME 400/800_CUSTOM XL/XE_CUSTOM 5200_CUSTOM BASIC_CUSTOM XEGAME_CUSTOM"""
_NO_ROMS = "".join(f"ROM_{name}=\n" for name in _ROM_NAMES.split())

_MACHINE_FLAGS = {"xl": "-xl", "xe": "-xe", "800": "-atari"}
CARTRIDGE_NAME = "a8kit.car"
"""The cartridge's file in the emulator's folder.

A saved state contains this name only if the emulator accepted the cartridge.
"""


class Emulator(NamedTuple):
    path: str
    version: tuple[int, ...]

    @property
    def version_text(self) -> str:
        return ".".join(map(str, self.version))


def find_emulator() -> Emulator:
    require_emulator_host()
    wanted = os.environ.get(SETTING)
    path = shutil.which(wanted or "atari800")
    if path is None:
        cause = f"{SETTING}={wanted} is not a program" if wanted else "atari800 is not on PATH"
        raise EmulatorError(f"{cause}.\n{_HOW_TO_GET_IT}")
    return _identify(os.path.abspath(path))


@cache
def _identify(path: str) -> Emulator:
    try:
        answer = subprocess.run(
            [path, "-version"],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            timeout=_SECONDS_TO_ANSWER,
        ).stdout.decode(errors="replace")
    except (OSError, subprocess.TimeoutExpired) as error:
        raise EmulatorError(f"{path} does not run: {error}") from error
    found = re.search(r"Atari 800 Emulator, Version (\d+(?:\.\d+)+)", answer)
    if not found:
        raise EmulatorError(
            f"{path} is not atari800: -version gives {answer.strip()[:200]!r}.\n{_HOW_TO_GET_IT}"
        )
    emulator = Emulator(path, tuple(map(int, found[1].split("."))))
    if emulator.version < OLDEST:
        raise EmulatorError(f"{path} is version {found[1]}, which is too old.\n{_HOW_TO_GET_IT}")
    return emulator


def prepare(
    folder: Path,
    emulator: Emulator,
    settings: Settings,
    disks: Sequence[bytes],
    configuration: str = "",
) -> list[str]:
    """Put everything that the emulator reads into `folder`, and return its command line."""

    # Collisions are found by drawing, so for them even the frames that nobody sees are drawn.
    drawing = f"ACCURATE_SKIPPED_FRAMES={int(settings.collisions)}\n"
    text = _CONFIGURATION + _NO_ROMS + drawing + configuration
    write_temporary(folder / "atari800.cfg", text.encode())
    command = [emulator.path, "-config", "atari800.cfg", f"-{settings.video}"]
    command.append(_MACHINE_FLAGS[settings.machine])
    command.append("-basic" if settings.basic else "-nobasic")
    if not settings.sio_patch:
        command.append("-nopatch")
    command += _rom_arguments(folder, emulator, settings)
    if settings.cartridge is not None:
        write_temporary(folder / CARTRIDGE_NAME, settings.cartridge.data)
        command += ["-cart", CARTRIDGE_NAME]
    for drive, disk in enumerate(disks, 1):
        write_temporary(folder / disk_name(drive), with_protection(disk, settings))
        command.append(disk_name(drive))
    return command


def with_protection(disk: bytes, settings: Settings) -> bytes:
    """Return a copy of an ATR, with its write-protect flag set if the settings ask for that."""
    image = bytearray(disk)
    image[ATR_WRITE_PROTECT] |= settings.write_protect
    return bytes(image)


def kind_of(emulator: Emulator, settings: Settings, disks: Sequence[bytes]) -> tuple[object, ...]:
    """A key that tells whether one emulator can stand in for another.

    Two emulators of one kind differ only in their seeds, and in what their files hold.
    """
    protected = tuple(settings.write_protect or bool(disk[ATR_WRITE_PROTECT]) for disk in disks)
    return emulator, settings._replace(seed=0), protected


def disk_name(drive: int) -> str:
    return f"d{drive}.atr"


def _rom_arguments(folder: Path, emulator: Emulator, settings: Settings) -> list[str]:
    """Write the user's ROMs, or else mended copies of the free ones, and return their options.

    From 7.0 the emulator would download Atari's ROMs if its OS didn't come from a file.
    """
    variant = Variant.for_settings(settings)
    xl = settings.machine != "800"
    file_flag, revision_flag = ("-xlxe_rom", "-xl-rev") if xl else ("-osb_rom", "-800-rev")
    arguments = [file_flag, "os.rom", "-basic_rom", "basic.rom"]
    if settings.os_rom is None:
        os_rom = mended(built_in_os(emulator, settings.machine), variant)
        arguments += [revision_flag, "custom"]
    else:
        os_rom = settings.os_rom.data
    if settings.basic_rom is None:
        basic_rom = mended(built_in_basic(emulator), variant)
        arguments += ["-basic-rev", "custom"]
    else:
        basic_rom = settings.basic_rom.data
    write_temporary(folder / "os.rom", os_rom)
    write_temporary(folder / "basic.rom", basic_rom)
    return arguments


# The font at $E000 starts with a blank and "!", and the sixteen JMPs at $E450 follow it.
_OS_LANDMARK = re.compile(rb"\x00\x18\x18\x18\x18\x00\x18\x00.{1088}(?:\x4c..){16}", re.DOTALL)
_OS_LANDMARK_ADDRESS = 0xE008
# BASIC's name comes soon after its start, and a cartridge ends with the address at which it starts.
_BASIC_LANDMARK = b"Altirra 8K BASIC "
_BASIC = re.compile(rb"(?=.{,32}" + _BASIC_LANDMARK + rb").{8186}\x00\xa0\x00...", re.DOTALL)


@cache
def built_in_os(emulator: Emulator, machine: str) -> bytes:
    """Copy AltirraOS out of the emulator."""
    holder = _holder_of_roms(emulator, machine)
    # In a saved state the last copy is the master, which the emulator hasn't patched.
    for landmark in reversed(list(_OS_LANDMARK.finditer(holder))):
        end = landmark.start() + 0x10000 - _OS_LANDMARK_ADDRESS
        handles_nmi_below_math_pack = holder[end - 5] < 0xD8
        if handles_nmi_below_math_pack == (machine != "800"):
            return holder[end - OS_SIZES[machine] : end]
    raise _without_roms(emulator)


@cache
def built_in_basic(emulator: Emulator) -> bytes:
    """Copy Altirra BASIC out of the emulator."""
    holder = _holder_of_roms(emulator, "xl")
    landmark = holder.rfind(_BASIC_LANDMARK)
    if found := _BASIC.search(holder, landmark - 32, landmark + BASIC_SIZE):
        return found[0]
    raise _without_roms(emulator)


def _holder_of_roms(emulator: Emulator, machine: str) -> bytes:
    """The emulator's executable or, if that is only a wrapper, a state that it has saved."""
    executable = Path(emulator.path).read_bytes()
    if _BASIC_LANDMARK in executable:
        return executable
    if emulator.version >= (7, 0):
        raise EmulatorError(
            f"{emulator.path} would download Atari's ROMs, and its free ones can't be read from it."
            f"\nSet {SETTING} to the executable itself, not a wrapper (unpack an AppImage with "
            "--appimage-extract), or give both ROMs yourself."
        )
    with closing(Sandbox()) as sandbox:
        write_temporary(sandbox.folder / "atari800.cfg", (_CONFIGURATION + _NO_ROMS).encode())
        command = [emulator.path, "-config", "atari800.cfg", _MACHINE_FLAGS[machine], "-nopatch"]
        command += ["-xl-rev", "altirra", "-800-rev", "altirra", "-basic-rev", "altirra"]
        environment = {**HEADLESS_ENVIRONMENT, "HOME": str(sandbox.folder)}
        process = sandbox.start([*command, "-no-video-accel", "-nosound", "-monitor"], environment)
        try:
            printed = process.communicate(b"SAVESTATE state\nQUIT\n", _SECONDS_TO_ANSWER)[0]
        except subprocess.TimeoutExpired as error:
            raise EmulatorError(f"{emulator.path} does not answer") from error
        try:
            return zlib.decompress((sandbox.folder / "state").read_bytes(), wbits=31)
        except (OSError, zlib.error) as error:
            exit_report = describe_exit(process.returncode, printed.decode(errors="replace"))
            raise EmulatorError(exit_report) from error


def _without_roms(emulator: Emulator) -> EmulatorError:
    return EmulatorError(f"{emulator.path} was built without the free ROMs: give both yourself")
