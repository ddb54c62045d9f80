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
