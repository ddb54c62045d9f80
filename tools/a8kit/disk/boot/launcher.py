"""The executable that has another maker's DOS run a BASIC program. Its source is launcher.s."""

from a8kit.atascii import EOL
from a8kit.disk.boot import assembled
from a8kit.disk.boot.dos import Dos
from a8kit.disk.boot.handler import RUN_NAME_SIZE, decode_run_name, encode_run_name
from a8kit.disk.errors import DiskError
from a8kit.disk.filesystems.base import Entry, FileSystem

_AUTORUN, _MYDOS_AUTORUN = "AUTORUN.SYS", "AUTORUN.AR0"
_SPARTA_COMMAND, _SPARTA_BATCH = "A8KITRUN.COM", "STARTUP.BAT"
_SIGNATURE = b"A8KIT RUNS "

STARTUP_NAMES = (_AUTORUN, _MYDOS_AUTORUN, _SPARTA_BATCH)
"""The files that one DOS or another runs at boot."""
BOOT_FILES = (*STARTUP_NAMES, _SPARTA_COMMAND, "DOS.SYS", "DUP.SYS")
"""The files that `build --dos` may write to make a disk start."""


def launcher_files(dos: Dos, program: str) -> dict[str, bytes]:
    launcher = renamed(assembled("launcher"), program)
    if "sparta" in dos.formats:
        # BW-DOS knows no AUTORUN.SYS, but every SpartaDOS runs this batch file.
        command = _SPARTA_COMMAND.removesuffix(".COM").encode() + bytes([EOL])
        return {_SPARTA_COMMAND: launcher, _SPARTA_BATCH: command}
    if _AUTORUN.encode() in dos.code:
        return {_AUTORUN: launcher}
    if dos.is_mydos:
        # From version 4.53, MyDOS runs AUTORUN.AR0 to AUTORUN.AR9 instead.
        return {_MYDOS_AUTORUN: launcher}
    raise DiskError(f"that DOS runs no {_AUTORUN} at boot, so it can't be made to run {program}")


def renamed(launcher: bytes, program: str) -> bytes:
    return launcher[:-RUN_NAME_SIZE] + encode_run_name(program)


def find(system: FileSystem) -> Entry | None:
    for entry in system.entries(None):
        is_candidate = entry.path in (_AUTORUN, _MYDOS_AUTORUN, _SPARTA_COMMAND)
        if is_candidate and system.contents(entry).data[:-RUN_NAME_SIZE].endswith(_SIGNATURE):
            return entry
    return None


def program(system: FileSystem) -> str | None:
    entry = find(system)
    return decode_run_name(system.contents(entry).data[-RUN_NAME_SIZE:]) if entry else None
