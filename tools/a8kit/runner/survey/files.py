"""Finds a collection's files, and opens them again by the names that the survey gave them."""

import os
from collections.abc import Iterable, Iterator
from functools import lru_cache
from pathlib import Path

from a8kit.diagnostics import A8Error, Warn, file_warning
from a8kit.disk.image import ARCHIVE_LIMIT
from a8kit.files.file import File, SizeLimit, open_host_file

_LIMIT = SizeLimit(ARCHIVE_LIMIT, "a file to survey")


def walk(paths: Iterable[str], warn: Warn) -> Iterator[str]:
    """The ordinary files in and under `paths`, but for hidden ones and those in linked folders."""

    def cannot_list(error: OSError) -> None:
        warn(file_warning(error.filename, f"cannot read the folder: {error.strerror}"))

    for path in paths:
        if Path(path).is_file():
            yield path
            continue
        if not Path(path).is_dir():
            raise A8Error("there is no such folder or file", path)
        for folder, folders, names in os.walk(path, onerror=cannot_list):
            folders[:] = [name for name in folders if not name.startswith(".")]
            found = (os.path.join(folder, name) for name in names if not name.startswith("."))
            # Reading a pipe or a device might never end.
            yield from filter(os.path.isfile, found)


@lru_cache(maxsize=4)
def open_named(name: str) -> File:
    """Open a file. Jobs come in the order of their names, so the last few volumes are kept."""
    if os.path.isfile(name):
        return open_host_file(name, _LIMIT)
    # No name that a volume gives out has a colon in it.
    holder, _, member = name.rpartition(":")
    outer = open_named(holder)
    return outer.read_member(outer.volume, member)
