"""Copies every file of a disk, a tape or an archive into a folder on the host."""

import os
from typing import NamedTuple

from a8kit.disk import DamagedFileError, DiskFile
from a8kit.disk.kinds import is_atascii_text
from a8kit.disk.text import to_host_text
from a8kit.disk.volumes import Volume
from a8kit.errors import A8Error
from a8kit.host.files import StrPath, read_start
from a8kit.host.outputs import write_output

PARTIAL_SUFFIX = ".partial"


class Extracted(NamedTuple):
    """What became of one file."""

    name: str
    path: str | None
    """Where it was saved, in whole or in part."""
    problem: str | None


def extract(
    disk: Volume, folder: StrPath, *, text: bool = False, replace: bool = False
) -> list[Extracted]:
    """Save every file that can be saved. What is left of a damaged one becomes NAME.partial.

    With `text`, files that look like ATASCII text are converted. Nothing is written outside
    `folder`, nor over a different file unless `replace` is set and it is of the same kind.
    """
    files = disk.files()
    try:
        os.makedirs(folder, exist_ok=True)
    except OSError as error:
        raise A8Error(f"{os.fspath(folder)}: cannot make the folder: {error.strerror}") from error
    return [_extract_file(disk, file, os.fspath(folder), text, replace) for file in files]


def _extract_file(
    disk: Volume, file: DiskFile, folder: str, text: bool, replace: bool
) -> Extracted:
    if file.damage and not file.size:
        return Extracted(file.name, None, f"{file.damage}; nothing could be saved")
    name = file.name + PARTIAL_SUFFIX if file.damage else file.name
    path = os.path.join(folder, name)
    try:
        _refuse_links(folder, name)
        if file.is_directory:
            os.makedirs(path, exist_ok=True)
        else:
            # An archive need not list the folders that its files are in.
            os.makedirs(os.path.dirname(path), exist_ok=True)
            _save(path, _salvage(disk, file, text), replace)
    except OSError as error:
        return Extracted(file.name, None, f"{path}: cannot write it: {error.strerror}")
    except A8Error as error:
        return Extracted(file.name, None, str(error))
    problem = file.damage and f"{file.damage}; saved {file.size:,} bytes as {path}"
    return Extracted(file.name, path, problem)


def _salvage(disk: Volume, file: DiskFile, text: bool) -> bytes:
    try:
        data = disk.read(file.name)
    except DamagedFileError as error:
        data = error.salvaged
    return to_host_text(data) if text and is_atascii_text(file.name, data) else data


def _save(path: str, data: bytes, replace: bool) -> None:
    if os.path.isfile(path) and read_start(path, len(data) + 1) == data:
        return
    if os.path.exists(path) and not replace:
        raise A8Error(f"{path}: it exists already; --force replaces it")
    write_output(path, data)


def _refuse_links(folder: str, name: str) -> None:
    path = folder
    for part in name.split("/"):
        path = os.path.join(path, part)
        if os.path.islink(path):
            raise A8Error(f"{path}: it is a link, which might lead out of {folder}")
