"""Disk images as files on the host: opening them, and changing them safely."""

import os
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from a8kit.disk import Disk, DiskError
from a8kit.disk.image import IMAGE_LIMIT, repack
from a8kit.errors import A8Error
from a8kit.host.files import StrPath, locked, read_file, write_file
from a8kit.host.kinds import Kind, is_image_file
from a8kit.host.outputs import Output


def open_image(path: StrPath) -> Disk:
    """Read an ATR or XFD image, gzipped or not. It need not have a known file system."""
    return Disk(read_file(path, IMAGE_LIMIT, "a disk image"), os.fspath(path))


def read_image_file(image_path: StrPath, name: str) -> bytes:
    """Return the bytes of the file `name` on the image."""
    return open_image(image_path).read(name)


def create_image(
    path: StrPath, density: str = "single", *, bootable: bool = False, replace: bool = False
) -> None:
    """Write an empty disk. It is an XFD, or gzipped, if the file's name says so."""
    if os.path.isfile(path) and not replace:
        raise A8Error(f"{os.fspath(path)}: it exists already; --force replaces it")
    save_image(path, Disk.blank(density, bootable=bootable).to_bytes())


def save_image(path: StrPath, image: bytes) -> None:
    """Write any image's bytes in one step: an ATR, or an XFD or gzipped if the name says so."""
    Output(path, Kind.DISK).write(packed_for(path, Disk(image, os.fspath(path)).to_atr()))


def packed_for(path: StrPath, atr: bytes) -> bytes:
    """The ATR in the container that the name asks for: .xfd, and .gz, .atz or .xfz for gzip."""
    name = os.fspath(path).lower()
    headerless = name.removesuffix(".gz").endswith((".xfd", ".xfz"))
    return repack(atr, headerless=headerless, gzipped=name.endswith((".gz", ".atz", ".xfz")))


@contextmanager
def edit_image(path: StrPath) -> Iterator[Disk]:
    """Open an image, and write it back in one step unless the block raises.

    Edits of one image take turns, as under `make -j`, so that none is lost.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        raise DiskError(f"{os.fspath(path)}: only an image in an ordinary file can be changed")
    with locked(path):
        disk = open_image(path)
        yield disk
        write_file(path, disk.to_bytes())


def refuse_foreign_disk(output: StrPath) -> None:
    """A new disk may replace an earlier build, but not a disk that can't be made again."""
    if is_image_file(output):
        with suppress(DiskError):
            disk = open_image(output)
            if disk.boot_program or not disk.files():
                return
        raise A8Error(
            f"{os.fspath(output)}: it is a disk that a8kit build didn't make; "
            "delete it first, or name another output"
        )
