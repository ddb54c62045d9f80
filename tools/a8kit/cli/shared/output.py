"""Where `-o` sends a command's bytes: to a file, or for - to standard output."""

import sys
from collections.abc import Iterable
from pathlib import Path

import click

from a8kit.diagnostics import A8Error, StrPath
from a8kit.files.file import format_of
from a8kit.files.outputs import Output, OutputKind, kind_of_data
from a8kit.files.spec import FileSpec
from a8kit.formats import DISKS

EXECUTABLE_EXTENSIONS = (".xex", ".com", ".exe", ".obx")
CONTAINER_EXTENSIONS = (".car", ".rom", ".cas", ".wav", ".atx", ".dcm", ".pro", ".zip", ".arc")
"""The names of what a8kit can't write a program as."""


def refuse_misleading_name(output: str) -> None:
    """Refuse to write a bare program under the name of a disk, a tape or an executable."""
    extension = Path(output).suffix.lower()
    is_misleading = extension in (".atr", ".xfd", *EXECUTABLE_EXTENSIONS, *CONTAINER_EXTENSIONS)
    # What is there already is guarded when it is written, with better advice.
    if is_misleading and not Path(output).exists():
        advice = "a8kit build writes .atr, .xfd and .xex files"
        raise A8Error(f"this would be a bare program, and no {extension} file; {advice}", output)


def write_result(
    output: str,
    data: bytes,
    inputs: Iterable[StrPath] = (),
    *,
    kind: OutputKind | None = None,
    is_text: bool = False,
) -> None:
    """Write a command's result to a file or to standard output.

    A file may not be one of the `inputs`. Without a `kind`, it is told from the data.
    """
    if output != "-":
        image = FileSpec.parse(output).path
        if kind is not OutputKind.DISK and Path(image).is_file() and format_of(image) in DISKS:
            raise A8Error(
                f"-o writes a host file, not onto a disk; "
                f"use: a8kit disk put {image} FILE, with --tokenize for a listing",
                output,
            )
        Output(output, kind or kind_of_data(data), inputs).write(data)
        return
    if sys.stdout.isatty() and not is_text:
        raise click.UsageError("Raw bytes would garble the terminal: name a file with -o.")
    sys.stdout.buffer.write(data)
    sys.stdout.buffer.flush()
