"""Turns what the user asked to run into the disks for the drives."""

import os
from collections.abc import Sequence

from a8kit.disk.image import ATR_HEADER_SIZE, BOOT_SECTORS
from a8kit.emulator.machine.sources import Sources
from a8kit.errors import A8Error
from a8kit.host.build import build_disk
from a8kit.host.files import StrPath, path_list
from a8kit.host.images import open_image
from a8kit.host.kinds import is_image_file
from a8kit.host.programs import ProgramFile, load_program

_SECTOR_SIZES = (128, 256)
_LOAD_ADDRESS = slice(ATR_HEADER_SIZE + 2, ATR_HEADER_SIZE + 4)


def prepare_disks(
    program: StrPath | ProgramFile | None, files: Sequence[StrPath], drives: Sequence[StrPath]
) -> tuple[list[bytes], Sources]:
    """ATR images for drives 1 and up, and the programs that are known to be on them."""
    files, others = path_list(files), [_mountable(path) for path in path_list(drives)]
    if program is None or isinstance(program, ProgramFile):
        main = program
    elif is_image_file(program):
        return [_boot_disk(program, files), *others], Sources(None, [f"{os.fspath(program)}:"])
    else:
        main = load_program(program)
    return [build_disk(main, files), *others], Sources(main, files)


def _mountable(path: StrPath) -> bytes:
    """The image as an ATR. The emulator would skip one that it can't mount, and run on without."""
    disk, name = open_image(path), os.fspath(path)
    if disk.sector_size not in _SECTOR_SIZES:
        raise A8Error(
            f"{name}: the emulator can't mount a disk with {disk.sector_size}-byte sectors, only "
            f"128 or 256. To run a program from it, name it, as in {name}:GAME.BAS"
        )
    if disk.sector_size == 256 and disk.sector_count < BOOT_SECTORS:
        raise A8Error(f"{name}: the emulator can't mount it: it ends within its boot sectors")
    return disk.to_atr()


def _boot_disk(path: StrPath, files: Sequence[StrPath]) -> bytes:
    name = os.fspath(path)
    if files:
        raise A8Error(f"{name}: further files go with a program, not with a disk image")
    disk = _mountable(path)
    if not any(disk[_LOAD_ADDRESS]):
        raise A8Error(
            f"{name}: the disk does not boot: sector 1 holds no loader. "
            f"To run a program from it, name it, as in {name}:GAME.BAS"
        )
    return disk
