"""The files that go onto a disk: what each is called there, and what form it takes."""

from collections.abc import Callable, Container, Iterable
from contextlib import suppress
from typing import NamedTuple

from a8kit.atascii import EOL
from a8kit.basic.listing.entering import ready_to_enter
from a8kit.diagnostics import A8Error, StrPath, Warn, file_warning
from a8kit.disk.names import NAME_RULE, derive_name, is_valid_name, plain_path
from a8kit.files.file import FOR_A_DISK, File, open_file
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.spec import FileSpec
from a8kit.formats import TEXTS, Format, is_atascii_text
from a8kit.text import from_host_text

Loader = Callable[[File], ProgramFile]


class IncomingFile(NamedTuple):
    """A file on its way to a disk."""

    name: str
    """The name that the file is to have on the disk."""
    origin: File
    data: bytes

    @classmethod
    def named(cls, name: str, origin: File) -> "IncomingFile":
        """Give a file its name on the disk, or refuse one that DOS 2 couldn't open."""
        path = plain_path(name)
        if not all(map(is_valid_name, path.split("/"))):
            nearest = "/".join(map(derive_name, path.split("/")))
            raise A8Error(
                f'"{name}" can\'t be its name on the disk, where {NAME_RULE}; '
                f"give it one, as in {nearest}={origin.name}",
                origin.name,
            )
        return cls(path.upper(), origin, origin.data)

    def tokenized(self, warn: Warn, load: "Loader | None" = None) -> "IncomingFile":
        program = (load or load_program)(self.origin)
        for each in program.warnings:
            warn(each)
        return self._replace(data=program.data)

    def as_atascii(self) -> "IncomingFile":
        return self._replace(data=from_host_text(self.data, self.origin.name))

    def as_text(self, warn: Warn) -> "IncomingFile":
        """Convert host text to ATASCII, which for a .LST is the file that ENTER takes."""
        return self.converted(warn) if self.name.endswith(".LST") else self.as_atascii()

    def converted(self, warn: Warn, load: "Loader | None" = None) -> "IncomingFile":
        """Convert the file as its extension on the disk requires.

        A .BAS is tokenized for LOAD, or compiled if `load` does that. A .LST becomes ATASCII for
        ENTER, and a .TXT for INPUT. Others are unchanged.
        """
        is_tokenized = self.origin.format is Format.TOKENIZED
        if (is_tokenized and load) or (self.name.endswith(".BAS") and not is_tokenized):
            try:
                return self.tokenized(warn, load)
            except A8Error as error:
                advice = "a .BAS file is tokenized on its way to the disk; --raw copies it as it is"
                error.details += f"{self.origin.name}: {advice}"
                raise
        if not self.name.endswith(".LST"):
            return self._with_atari_line_ends(warn)
        if listing := ready_to_enter(self.data, self.origin.name):
            data, doubts = listing
            for each in doubts:
                warn(each)
            return self._replace(data=data)
        if self.data and not is_atascii_text(self.data):
            return self._replace(data=_without_comments(self.as_atascii().data))
        return self

    def _with_atari_line_ends(self, warn: Warn) -> "IncomingFile":
        """Convert a .TXT that is host text. Under another name, it may be meant as it is."""
        if self.origin.format not in TEXTS or is_atascii_text(self.data) or b"\n" not in self.data:
            return self
        if self.name.endswith(".TXT"):
            with suppress(A8Error):
                return self.as_atascii()
        message = "INPUT can't read its line ends: convert it with --text, or settle it with --raw"
        warn(file_warning(self.origin.name, message))
        return self


def open_incoming(spec: StrPath, existing: Container[str] = ()) -> IncomingFile:
    """Open the file that PATH or NAME=PATH names, to put it on a disk.

    Its name on the disk must be valid in DOS 2, unless that name is already in `existing`.
    """
    given = FileSpec.parse_renamed(spec)
    file = open_file(given, FOR_A_DISK)
    name = given.disk_name or file.base_name
    if name.endswith("/"):
        name += file.base_name
    if name.upper() in existing:
        return IncomingFile(name.upper(), file, file.data)
    return IncomingFile.named(name, file)


def contents_by_name(incoming: Iterable[IncomingFile]) -> dict[str, bytes]:
    """Map each name on the disk to its bytes.

    It is an error if two different files have one name, but the same file may be given twice.
    """
    by_name: dict[str, IncomingFile] = {}
    for file in incoming:
        first = by_name.setdefault(file.name, file)
        if first.data != file.data:
            raise A8Error(
                f"{first.origin.name} and {file.origin.name} would both be {file.name} on the "
                f"disk; give one another name, as in OTHER={file.origin.name}"
            )
    return {name: file.data for name, file in by_name.items()}


def _without_comments(listing: bytes) -> bytes:
    """Remove blank lines and lines that start with ; or #, and end the last line with EOL.

    ENTER would take such a comment for a syntax error, and drop a last line that has no EOL.
    """
    end = bytes([EOL])
    lines = (line for line in listing.split(end) if line.lstrip(b" ")[:1] not in (b"", b";", b"#"))
    return b"".join(line + end for line in lines)
