"""A BASIC program as an executable, which switches BASIC on and runs it. See standalone.s."""

from a8kit.diagnostics import A8Error
from a8kit.disk.boot import assembled
from a8kit.disk.boot.ram_disk import RamDisk
from a8kit.disk.executable import Segment, executable_of, read_segments
from a8kit.formats import word, word_bytes

_SIGNATURE = b"A8KIT BASIC"
_LAUNCHER_START, _ABOVE_DOS = 0x9A40, 0x1F00

PROGRAM_LIMIT = _LAUNCHER_START - _ABOVE_DOS
"""The largest program, in bytes. It lies between a DOS and the launcher until BASIC has
loaded it.
"""


def room_beside(disk: RamDisk) -> int:
    """The largest program that an executable can hold with this disk. It may be below 0."""
    return _LAUNCHER_START - disk.staged_end


def standalone(program: bytes, name: str, disk: RamDisk | None = None) -> bytes:
    """Wrap a tokenized file in an executable that switches BASIC on and runs it."""
    if len(program) > PROGRAM_LIMIT:
        raise A8Error(
            f"an executable holds a program of up to {PROGRAM_LIMIT:,} bytes, not "
            f"{len(program):,}; build a disk instead",
            name,
        )
    start = _LAUNCHER_START - len(program)
    launcher = assembled("standalone")[:-2] + word_bytes(start)
    if not disk:
        return executable_of([Segment(start, program)]) + launcher
    run, code = read_segments(executable_of([]) + launcher, name)
    installing = disk.segments(word(run.data, 0), is_basic=True)
    return executable_of([Segment(start, program), *installing, code])


def program_in(executable: bytes) -> bytes | None:
    """The tokenized file, if `standalone` made this executable."""
    return read_segments(executable, "")[0].data if executable[:-2].endswith(_SIGNATURE) else None
