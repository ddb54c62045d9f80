"""`Output`, the checks that keep a mistyped output path from destroying a file.

An output never replaces an input, a file of another kind, or a file that has changed since the
`Output` was made.
"""

import os
import re
from collections.abc import Iterable
from enum import Enum

from a8kit.diagnostics import A8Error, StrPath
from a8kit.files.file import format_of
from a8kit.files.host import locked, read_start, write_file, write_to_descriptor
from a8kit.files.spec import FileSpec
from a8kit.formats import TEXTS, VOLUMES, Format, identify, is_atascii_text


class OutputKind(Enum):
    """The broad kinds of file. An output replaces only a file of its own kind."""

    DISK = "a disk image"
    PACKED = "an archive, a tape or a read-only image"
    PICTURE = "a picture"
    SOUND = "a sound"
    TOKENIZED = "a tokenized program"
    EXECUTABLE = "an executable"
    LCOV = "an LCOV report"
    REPORT = "a web page that a8kit wrote"
    TEXT = "text"
    ATASCII = "ATASCII text"
    DATA = "binary data"

    def may_replace(self, old: "OutputKind") -> bool:
        """Whether an output of this kind may replace a file of the kind `old`.

        ATASCII may hold any byte, so it can't be told for sure from text or from data.
        """
        pair = {self, old}
        is_doubtful = OutputKind.ATASCII in pair and bool(pair & {OutputKind.TEXT, OutputKind.DATA})
        return self is old or is_doubtful


_KINDS = {
    Format.DISK: OutputKind.DISK,
    **dict.fromkeys((Format.READ_ONLY_DISK, Format.ZIP, Format.TAPE), OutputKind.PACKED),
    **dict.fromkeys((Format.PNG, Format.GIF), OutputKind.PICTURE),
    Format.WAV: OutputKind.SOUND,
    Format.TOKENIZED: OutputKind.TOKENIZED,
    Format.EXECUTABLE: OutputKind.EXECUTABLE,
    Format.LCOV: OutputKind.LCOV,
    Format.REPORT: OutputKind.REPORT,
}


def kind_of_file(path: StrPath) -> OutputKind:
    return _kind(format_of(path), read_start(path, 4096))


def kind_of_data(data: bytes) -> OutputKind:
    """Tell an output's kind from its bytes.

    Bytes that look like a disk, a tape or an archive count as DATA, so they can never replace one.
    """
    format = identify(data)
    return OutputKind.DATA if format in VOLUMES else _kind(format, data)


def _kind(format: Format, start: bytes) -> OutputKind:
    if format in _KINDS:
        return _KINDS[format]
    if is_atascii_text(start):
        return OutputKind.ATASCII
    return OutputKind.TEXT if format in (*TEXTS, Format.EMPTY) else OutputKind.DATA


class ChangedMeanwhileError(A8Error):
    """Someone else wrote the file between the start of the work and its end."""


class Output:
    """A file to be written. Make it before the work that fills it, so that a refusal is early.

    `inputs` are named as the user gave them, in any form that `FileSpec` reads.
    """

    def __init__(self, path: StrPath, kind: OutputKind, inputs: Iterable[StrPath] = ()) -> None:
        self.path = os.fspath(path)
        if "\0" in self.path:
            raise A8Error("cannot write it: a file's name can't hold a NUL", path)
        self._descriptor = _descriptor_named(self.path)
        if self._descriptor is not None:
            return
        self._refuse_unwritable()
        self._refuse_place_on_a_disk()
        if os.path.isfile(path):
            self.refuse_inputs(inputs)
            self._refuse_other_kind(kind)
        self._version = self._current_version()

    def write(self, data: bytes | Iterable[bytes]) -> None:
        if self._descriptor is not None:
            write_to_descriptor(self._descriptor, self.path, data)
            return
        with locked(self.path):
            if self._current_version() != self._version:
                raise ChangedMeanwhileError(
                    "something else has changed it meanwhile, so it is left alone", self.path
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
            raise A8Error("cannot write it: it is a folder", self.path)
        if not (exists or os.path.isdir(folder)):
            raise A8Error("cannot write it: there is no such folder", self.path)
        if not os.access(self.path if exists else folder, os.W_OK):
            raise A8Error("cannot write it: permission denied", self.path)

    def _refuse_place_on_a_disk(self) -> None:
        """Refuse an output that is named like a file on a disk image.

        A host file called IMAGE:NAME would hide the file of that name on the image.
        """
        spec = FileSpec.parse(self.path)
        if spec.member is not None and format_of(spec.path) in VOLUMES:
            raise A8Error("a8kit disk put is the way to put a file on a disk", self.path)

    def refuse_inputs(self, inputs: Iterable[StrPath]) -> None:
        if not os.path.isfile(self.path):
            return
        for source in (FileSpec.parse_renamed(it).path for it in inputs):
            if os.path.exists(source) and os.path.samefile(source, self.path):
                raise A8Error("it is an input too; name another output", self.path)

    def _refuse_other_kind(self, kind: OutputKind) -> None:
        if os.path.getsize(self.path) and not kind.may_replace(old := kind_of_file(self.path)):
            raise A8Error(
                f"it exists and is not {kind.value} but {old.value}; "
                "delete it first, or name another output",
                self.path,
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
