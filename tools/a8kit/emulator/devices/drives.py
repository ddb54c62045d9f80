"""Turns what the user asked to run into the disks for the drives."""

import os
from collections.abc import Sequence

from a8kit.disk.image import ATR_HEADER_SIZE
from a8kit.emulator.machine.sources import Sources
from a8kit.errors import A8Error
from a8kit.host.build import build_disk
from a8kit.host.files import StrPath, path_list
from a8kit.host.images import open_image, refuse_foreign_disk
from a8kit.host.kinds import Kind, is_image_file
from a8kit.host.outputs import Output
from a8kit.host.programs import ProgramFile, load_program

_LOAD_ADDRESS = slice(ATR_HEADER_SIZE + 2, ATR_HEADER_SIZE + 4)


def prepare_disks(
    program: StrPath | ProgramFile | None, files: Sequence[StrPath], drives: Sequence[StrPath]
) -> tuple[list[bytes], Sources]:
    """ATR images for drives 1 and up, and the programs that are known to be on them."""
    files, others = path_list(files), [open_image(path).to_atr() for path in path_list(drives)]
    if program is None or isinstance(program, ProgramFile):
        main = program
    elif is_image_file(program):
        return [_boot_disk(program, files), *others], Sources(None, [f"{os.fspath(program)}:"])
    else:
        main = load_program(program)
    return [build_disk(main, files), *others], Sources(main, files)


def check_disk_output(
    path: StrPath, program: StrPath | ProgramFile, others: Sequence[StrPath]
) -> None:
    """Drive 1 may replace the image that it booted from, but no other input and no other file."""
    source = program.path if isinstance(program, ProgramFile) else program
    is_boot_disk = not isinstance(program, ProgramFile) and is_image_file(program)
    inputs = others if is_boot_disk else [source, *others]
    Output(path, Kind.DISK, inputs)
    if not (is_boot_disk and os.path.exists(path) and os.path.samefile(path, source)):
        refuse_foreign_disk(path)


def _boot_disk(path: StrPath, files: Sequence[StrPath]) -> bytes:
    name = os.fspath(path)
    if files:
        raise A8Error(f"{name}: further files go with a program, not with a disk image")
    disk = open_image(path).to_atr()
    if not any(disk[_LOAD_ADDRESS]):
        raise A8Error(
            f"{name}: the disk does not boot: sector 1 holds no loader. "
            f"To run a program from it, name it, as in {name}:GAME.BAS"
        )
    return disk
