"""The one guard that every output goes through, so that a slip of the hand destroys nothing.

An output never replaces an input, a file of another kind, or a change made since it was named.
"""

import os
import re
from collections.abc import Iterable

from a8kit.errors import A8Error
from a8kit.host.files import StrPath, locked, write_file, write_to_descriptor
from a8kit.host.kinds import Kind, is_bundle_file, is_image_file, kind_of_data, kind_of_file
from a8kit.host.spec import FileSpec


class ChangedMeanwhileError(A8Error):
    """Someone else wrote the file between the start of the work and its end."""


class Output:
    """A file to be written. Make it before the work that fills it, so that a refusal is early.

    `inputs` are named as the user gave them, in any form that `FileSpec` reads.
    """

    def __init__(self, path: StrPath, kind: Kind, inputs: Iterable[StrPath] = ()) -> None:
        self.path = os.fspath(path)
        self._descriptor = _descriptor_named(self.path)
        if self._descriptor is not None:
            return
        self._refuse_unwritable()
        self._refuse_place_on_a_disk()
        if os.path.isfile(path):
            self._refuse_input(inputs)
            self._refuse_other_kind(kind)
        self._version = self._current_version()

    def write(self, data: bytes | Iterable[bytes]) -> None:
        if self._descriptor is not None:
            write_to_descriptor(self._descriptor, self.path, data)
            return
        with locked(self.path):
            if self._current_version() != self._version:
                raise ChangedMeanwhileError(
                    f"{self.path}: something else has changed it meanwhile, so it is left alone"
                )
            write_file(self.path, data)
            self._version = self._current_version()

    def _current_version(self) -> tuple[int, ...] | None:
        if not os.path.isfile(self.path):
            return None
        status = os.stat(self.path)
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _refuse_unwritable(self) -> None:
        folder = os.path.dirname(os.path.realpath(self.path))
        exists = os.path.exists(self.path)
        if os.path.isdir(self.path):
            raise A8Error(f"{self.path}: cannot write it: it is a folder")
        if not (exists or os.path.isdir(folder)):
            raise A8Error(f"{self.path}: cannot write it: there is no such folder")
        if not os.access(self.path if exists else folder, os.W_OK):
            raise A8Error(f"{self.path}: cannot write it: permission denied")

    def _refuse_place_on_a_disk(self) -> None:
        """A host file called IMAGE:NAME would hide the file of that name on the image."""
        spec = FileSpec.parse(self.path)
        if spec.member is not None and (is_bundle_file(spec.path) or is_image_file(spec.path)):
            raise A8Error(f"{self.path}: a8kit disk put is the way to put a file on a disk")

    def _refuse_input(self, inputs: Iterable[StrPath]) -> None:
        for source in (FileSpec.parse_renamed(it).path for it in inputs):
            if os.path.exists(source) and os.path.samefile(source, self.path):
                raise A8Error(f"{self.path}: it is an input too; name another output")

    def _refuse_other_kind(self, kind: Kind) -> None:
        if os.path.getsize(self.path) and not kind.may_replace(old := kind_of_file(self.path)):
            raise A8Error(
                f"{self.path}: it exists and is not {kind.value} but {old.value}; "
                "delete it first, or name another output"
            )


def _descriptor_named(path: str) -> int | None:
    """The open stream that a path such as /dev/stdout stands for.

    The shell may have opened a file for it to append to, which must not be replaced.
    """
    found = re.fullmatch(
        r"/dev/(stdout|stderr)|/(?:dev|proc/self)/fd/(\d{1,9})", os.path.abspath(path)
    )
    if not found:
        return None
    return int(found[2]) if found[2] else {"stdout": 1, "stderr": 2}[found[1]]


def write_output(path: StrPath, data: bytes, inputs: Iterable[StrPath] = ()) -> None:
    """Write what is ready now. Its kind is told from the data."""
    Output(path, kind_of_data(data), inputs).write(data)
