"""Finds a program on the host or in a disk image, and reads it whatever its form."""

import os
from pathlib import Path
from typing import NamedTuple

from a8kit.basic import Diagnostic, Program, ProgramError, Reading, read_program
from a8kit.basic.conventions import Escapes
from a8kit.basic.diagnostics import refusal
from a8kit.basic.encoding import MAX_LISTING_SIZE
from a8kit.errors import A8Error
from a8kit.host.files import StrPath, read_file
from a8kit.host.kinds import is_bundle_file, is_image_file
from a8kit.host.spec import FileSpec


class ProgramFile(NamedTuple):
    """A program and where it came from."""

    path: Path
    """The host file: the program itself, or the disk image that holds it."""
    data: bytes
    """The SAVE file to put on a disk. A tokenized file's bytes are its own, unchanged."""
    reading: Reading
    """What `check`, `renumber` and `cross_reference` take."""

    @property
    def name(self) -> str:
        """What the user called it, for messages."""
        return self.reading.name

    @property
    def program(self) -> Program:
        return self.reading.program

    @property
    def source_lines(self) -> dict[int, int]:
        """From each line number to its line in the file, or in the listing of a tokenized file."""
        return self.reading.source_lines

    @property
    def warnings(self) -> tuple[Diagnostic, ...]:
        return self.reading.warnings


def load_program(
    spec: StrPath,
    *,
    encoding: str | None = None,
    escapes: Escapes | None = None,
    keep_errors: bool = False,
    salvage: bool = False,
) -> ProgramFile:
    """Read a listing in any form, a tokenized file, or IMAGE.ATR:NAME.

    The options are those of `a8kit.basic.tokenize`. A program that Atari BASIC couldn't run,
    because it is damaged or Turbo-BASIC XL, is an error unless `salvage` is set.
    """
    name = os.fspath(spec)
    if is_bundle_file(FileSpec.parse(name).path):
        from a8kit.host.images import program_in_bundle

        name = program_in_bundle(name)
    path, member, _ = FileSpec.parse(name)
    try:
        if member is None:
            data = read_file(name, MAX_LISTING_SIZE, "a program")
        else:
            # Reading disks takes time to import, which a plain listing should not pay.
            from a8kit.host.images import read_image_file

            data = read_image_file(path, member)
        reading = read_program(
            data, name, encoding=encoding, escapes=escapes, keep_errors=keep_errors
        )
    except A8Error as error:
        if member is None and is_image_file(path):
            message = f"this is a disk image: name a program on it, as in {name}:GAME.BAS"
            raise refusal(
                name, f"{message} (a8kit disk ls shows the names)", "disk-image"
            ) from error
        raise
    if not salvage:
        reading.require_atari_basic()
        if reading.is_damaged:
            advice = "a8kit list gives the lines that can be saved"
            raise ProgramError([*reading.warnings, Diagnostic(name, 0, 0, advice, "damaged")])
    try:
        saved = reading.program.to_bytes() if reading.listing else data
    except A8Error as error:
        raise refusal(name, str(error), "too-large") from error
    return ProgramFile(Path(path), saved, reading)
