"""Disk images as files on the host: opening them, and changing and replacing them safely."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path

from a8kit.diagnostics import A8Error, StrPath
from a8kit.disk.build_record import is_as_built
from a8kit.disk.containers.atr import repack
from a8kit.disk.disk import Disk
from a8kit.disk.errors import DiskError
from a8kit.disk.rebuilding import CarriedFiles, WouldLoseFilesError, carry_over, require_replaceable
from a8kit.files.file import IMAGE, format_of, open_file
from a8kit.files.host import locked, write_file
from a8kit.files.outputs import Output, OutputKind
from a8kit.formats import ATR_HEADER_SIZE, DISKS, STANDARD_DISK_SIZES, Format


def open_image(path: StrPath) -> Disk:
    """Read an ATR, XFD, DCM or ATX image, which need not have a known file system.

    It may be gzipped, or in a ZIP archive: ARCHIVE.ZIP:GAME.ATR, or just ARCHIVE.ZIP.
    """
    return open_file(path, IMAGE).as_disk()


def save_image(path: StrPath, image: bytes, *, force: bool = False) -> None:
    """Write any image's bytes in one step: an ATR, or an XFD or gzipped if the name says so.

    A disk that has just been built keeps the user's files from the one that it replaces, as with
    `a8kit build`, unless `force` is set.
    """
    output, disk = Output(path, OutputKind.DISK), Disk(image, os.fspath(path))
    if is_as_built(disk.image) and not force:
        keep_users_files(path, disk)
    output.write(packed_for(path, disk.to_atr()))


def create_image(
    path: StrPath, disk: Disk, *, replace: bool = False, inputs: Iterable[StrPath] = ()
) -> None:
    """Write a disk as a file that is not there yet, unless `replace` is set."""
    output = Output(path, OutputKind.DISK, inputs)
    if Path(path).is_file() and not replace:
        raise A8Error("it exists already; --force replaces it", path)
    output.write(packed_for(path, disk.to_atr()))


def packed_for(path: StrPath, atr: bytes) -> bytes:
    """The ATR in the container that the name asks for: .xfd, and .gz, .atz or .xfz for gzip."""
    name = os.fspath(path).lower()
    headerless = name.removesuffix(".gz").endswith((".xfd", ".xfz"))
    if headerless and len(atr) - ATR_HEADER_SIZE not in STANDARD_DISK_SIZES:
        raise A8Error("an XFD must have one of the three densities' sizes", path)
    return repack(atr, headerless=headerless, gzipped=name.endswith((".gz", ".atz", ".xfz")))


@contextmanager
def edit_image(path: StrPath) -> Iterator[Disk]:
    """Open an image, and write it back in one step unless the block raises.

    Edits of one image take turns, as under `make -j`, so that none is lost.
    """
    if Path(path).exists() and not Path(path).is_file():
        raise DiskError("only an image in an ordinary file can be changed", path)
    with locked(path):
        file = open_file(path, IMAGE)
        disk = file.as_disk()
        is_packed = file.holder is not None or file.format is Format.ZIP
        if is_packed or file.format is Format.READ_ONLY_DISK:
            what = "an image in an archive" if is_packed else f"{disk.container} images"
            advice = "a8kit disk convert makes an ATR of it"
            raise DiskError(f"{what} can't be changed; {advice}", disk.name)
        if disk.is_write_protected:
            advice = "a8kit disk convert makes a copy that can be changed"
            raise DiskError(f"its header says that it is write-protected; {advice}", disk.name)
        yield disk
        write_file(path, disk.to_bytes())


def keep_users_files(path: StrPath, new: Disk) -> CarriedFiles:
    """Copy to `new` the user's files from the image at `path`, if there is one, or refuse."""
    with _image_to_replace(path) as earlier:
        return carry_over(earlier, new) if earlier else CarriedFiles([], [])


def require_replaceable_image(path: StrPath) -> None:
    """Raise an error now if `keep_users_files` could never carry over the files at `path`."""
    with _image_to_replace(path) as earlier:
        if earlier:
            require_replaceable(earlier)


@contextmanager
def _image_to_replace(path: StrPath) -> Iterator[Disk | None]:
    try:
        yield open_image(path) if Path(path).is_file() and format_of(path) in DISKS else None
    except DiskError as error:
        advice = "name another output, or replace it with --force"
        raise WouldLoseFilesError(error.reason, path, advice) from error
