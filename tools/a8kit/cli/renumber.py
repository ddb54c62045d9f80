"""The renumber command."""

from typing import Any

import click

from a8kit import basic
from a8kit.basic.read import ReadOptions
from a8kit.basic.source_renumbering import renumber_source
from a8kit.cli.shared.options import reading_options
from a8kit.cli.shared.output import write_result
from a8kit.cli.shared.programs import load_and_warn
from a8kit.cli.shared.reports import warn
from a8kit.diagnostics import A8Error
from a8kit.files.file import File
from a8kit.files.programs import read_file, read_included


@click.command()
@click.argument("program")
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="OUT",
    help="The file to write, in PROGRAM's form.  [default: standard output]",
)
@click.option(
    "--start", type=click.IntRange(0, 32767), default=10, show_default=True, help="First number."
)
@click.option(
    "--step", type=click.IntRange(1, 32767), default=10, show_default=True, help="Gap between."
)
@click.option(
    "--force", is_flag=True, help="Go on despite ties to the old numbers, such as GOTO 100*N."
)
@reading_options
def renumber(program: str, output: str, start: int, step: int, force: bool, **options: Any) -> None:
    """Renumber the lines, and every reference to them.

    A listing or a source keeps its comments and layout. Without -o, the result is printed.
    """
    file = load_and_warn(program, **options)
    if file.reading.is_transformed:
        result = _renumbered_source(file.file, start, step, force, options)
    else:
        result = basic.renumber(file.reading, start, step, force=force)
    warn(*result.warnings)
    is_text = file.reading.listing or file.reading.is_transformed
    if output != "-" or (is_text and _is_safe_to_show(result.data)):
        write_result(output, result.data, list(file.reading.included), is_text=True)
    else:
        write_result("-", basic.list_program(result.program).encode(), is_text=True)


def _renumbered_source(
    file: File, start: int, step: int, force: bool, options: dict[str, Any]
) -> "basic.Renumbering":
    if not read_file(file, ReadOptions(**options)._replace(target=None)).is_transformed:
        raise A8Error("renumber keeps a program in its own BASIC: leave out --target", file.name)
    how = {name: options[name] for name in ("encoding", "dialect", "target")}
    return renumber_source(file.data, file.name, read_included, start, step, force=force, **how)


def _is_safe_to_show(data: bytes) -> bool:
    text = data.decode(errors="surrogateescape")
    return text.replace("\r\n", "").replace("\n", "").replace("\t", "").isprintable()
