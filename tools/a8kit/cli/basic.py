"""The commands that turn text into tokens and back: tokenize and list."""

import json
import sys
from dataclasses import asdict
from typing import Any

import click

from a8kit import basic
from a8kit.basic.listing.lister import typed_line
from a8kit.cli.shared.group import CommandWithAdvice
from a8kit.cli.shared.options import json_option, reading_options
from a8kit.cli.shared.output import refuse_misleading_name, write_result
from a8kit.cli.shared.programs import load_and_warn, load_to_show
from a8kit.cli.shared.projects import with_basic_target
from a8kit.diagnostics import A8Error
from a8kit.files.outputs import OutputKind
from a8kit.files.programs import ProgramFile

_keep_errors_option = click.option(
    "--keep-errors", is_flag=True, help="Store a bad line as an ERROR line, as the machine does."
)


@click.command()
@click.argument("source")
@click.option("-o", "--output", required=True, metavar="OUT.BAS", help="The file to write.")
@_keep_errors_option
@reading_options
def tokenize(source: str, output: str, **options: Any) -> None:
    """Turn a listing into a file that LOAD and RUN take.

    The tokens are those of Atari BASIC rev. C, Turbo-BASIC XL 1.5 or Altirra BASIC. A SOURCE that
    is already tokenized is written afresh, without padding, damage or list protection.
    """
    file = load_and_warn(source, salvage=True, **with_basic_target(source, options))
    file.reading.require_full_support()
    refuse_misleading_name(output)
    write_result(output, file.program.to_bytes(), file.inputs)
    sys.exit(1 if file.reading.is_damaged else 0)


@click.command(
    "list",
    cls=CommandWithAdvice,
    advice="A program on a disk is named with a colon: {first}:{extra}",
)
@click.argument("program")
@click.option(
    "-o",
    "--output",
    default="-",
    metavar="OUT",
    help="The file to write.  [default: standard output]",
)
@click.option("--atascii", is_flag=True, help="Write what the machine's own LIST would.")
@click.option("--as-typed", is_flag=True, help="Show a listing with its abbreviations kept.")
@click.option("--typo2", is_flag=True, help="Put each line's TYPO II code in front.")
@click.option("--proofreader", is_flag=True, help="Put COMPUTE!'s Proofreader code there instead.")
@click.option("--indent", is_flag=True, help="Indent loops, blocks and procedures.")
@click.option("--no-notes", is_flag=True, help="Omit the comments that an exact round trip needs.")
@_keep_errors_option
@json_option
@reading_options
def list_(
    program: str,
    output: str,
    atascii: bool,
    as_typed: bool,
    typo2: bool,
    proofreader: bool,
    indent: bool,
    no_notes: bool,
    as_json: bool,
    **options: Any,
) -> None:
    """Show a program as text that tokenizes back to the same program.

    A damaged file gives the lines that can be saved, and exit status 1.
    """
    if proofreader and (typo2 or atascii or as_typed or as_json):
        raise click.UsageError(
            "--proofreader can't be combined with --typo2, --atascii, --as-typed or --json"
        )
    if atascii and (typo2 or as_json):
        raise click.UsageError("--atascii can't be combined with --typo2 or --json")
    if as_typed and (atascii or typo2 or indent or as_json):
        raise click.UsageError(
            "--as-typed can't be combined with --atascii, --typo2, --indent or --json"
        )
    file = load_to_show(program, salvage=True, **options)
    if as_typed:
        write_result(output, _as_typed(file).encode(), file.inputs, is_text=True)
    elif atascii:
        listed = basic.list_atascii(file.program, indent=indent)
        write_result(output, listed, file.inputs, kind=OutputKind.ATASCII)
    elif as_json:
        report = json.dumps(_listing_report(file), indent=2) + "\n"
        write_result(output, report.encode(), file.inputs, is_text=True)
    else:
        text = basic.list_program(
            file.program, typo2=typo2, proofreader=proofreader, notes=not no_notes, indent=indent
        )
        write_result(output, text.encode(), file.inputs, is_text=True)
    sys.exit(1 if file.reading.is_damaged else 0)


def _as_typed(file: ProgramFile) -> str:
    if not file.reading.listing:
        raise A8Error(
            "--as-typed shows a listing, and this program is tokenized or compiled; "
            "a8kit minify --line-length N makes an abbreviated listing of it",
            file.name,
        )
    lines = (line for _number, line in sorted(file.reading.listing.lines.items()))
    return "".join(typed_line(line.content.text[line.number_start :]) + "\n" for line in lines)


def _listing_report(file: ProgramFile) -> dict[str, object]:
    program = file.program
    return {
        "dialect": program.dialect,
        "size": program.size,
        "variables": program.variables,
        "lines": [
            {
                "number": line.number,
                "text": basic.list_line(program, line),
                "typo2": basic.typo2_code(program, line),
            }
            for line in program.lines
        ],
        "warnings": [asdict(warning) for warning in file.warnings],
    }
