"""Disks that boot and RUN a program, through our D: handler or the user's own DOS."""

from collections.abc import Mapping
from functools import cache

from a8kit.diagnostics import Warn, file_warning
from a8kit.disk.boot import handler
from a8kit.disk.boot.autorun import objection
from a8kit.disk.build_record import write_record
from a8kit.disk.disk import Disk
from a8kit.disk.errors import DiskError
from a8kit.disk.filesystems.bitmap import lack_of_room
from a8kit.disk.filesystems.dos2.chains import SLOTS
from a8kit.disk.filesystems.dos2.editor import sectors_needed
from a8kit.disk.image import GEOMETRIES
from a8kit.disk.names import HANDLER_NAME, checked_path


def bootable_disk(
    files: Mapping[str, bytes],
    run: str | None,
    density: str = "single",
    *,
    warn: Warn | None = None,
) -> bytes:
    """Return an ATR that holds `files` and the D: handler, and RUNs the file `run` at boot.

    With `run` None it boots to BASIC's prompt. The same input gives the same bytes.
    """
    disk = Disk.formatted("dos2", density, bootable=True, run=run)
    if len(files) >= SLOTS:
        raise DiskError(
            f"{len(files)} files are too many: a disk holds {SLOTS - 1} and the handler"
        )
    needed = sum(sectors_needed(len(data), disk.sector_size) for data in files.values())

    if needed > disk.free_sectors:
        shortage = lack_of_room(needed, disk.free_sectors)
        raise DiskError(f"the files do not fit in {density} density: {shortage}")
    if reason := autorun_objection(files, run):
        fate = "is loaded" if reason == handler.STARTS_BASIC else "goes on the disk"
        if warn:
            warn(file_warning(handler.AUTORUN_NAME, f"it {fate}, but is not run: {reason}"))
        disk = Disk(
            handler.without_autorun(disk.to_atr(), only_its_run=reason == handler.STARTS_BASIC)
        )
    return filled(disk, files)


def fits_beside_handler(files: Mapping[str, bytes], density: str) -> bool:
    sector_size = GEOMETRIES[density][1]
    needed = sum(sectors_needed(len(data), sector_size) for data in files.values())
    return len(files) < SLOTS and needed <= _room_beside_handler(density)


@cache
def _room_beside_handler(density: str) -> int:
    return Disk.blank(density, bootable=True).free_sectors


def autorun_objection(files: Mapping[str, bytes], run: str | None) -> str | None:
    """The reason not to run the AUTORUN.SYS among `files` at boot, or None if there is none.

    It is not run if it would keep the disk's main program from starting.
    """
    named = {checked_path(name): data for name, data in files.items()}
    if handler.AUTORUN_NAME not in named or not (run or handler.OWN_EXECUTABLE in named):
        return None

    return objection(named)


def filled(disk: Disk, files: Mapping[str, bytes]) -> bytes:
    """Write `files` and the build record to a new bootable `disk`, and return its ATR.

    The disk already holds the D: handler or a DOS, whose file names `files` may not use.
    """
    named: dict[str, bytes] = {}
    taken = {file.name for file in disk.files()}
    for given, data in files.items():
        name = checked_path(given)
        if name in taken:
            owner = "the D: handler" if name == HANDLER_NAME else "the DOS"
            raise DiskError(f"the name {name} is taken by {owner}")
        if name in named:
            raise DiskError(f"two files would both be {name} on the disk")
        named[name] = data
    if disk.boot_program and disk.boot_program not in named:
        raise DiskError(f"{disk.boot_program} is to be run, but is not one of the files")
    disk.name = ""
    for name, data in named.items():
        disk.write(name, data)
    write_record(disk.file_system)
    return disk.to_bytes()
