"""`a8kit minify`."""

from dataclasses import asdict
from itertools import groupby
from typing import Any

import click

from a8kit import basic
from a8kit.basic.minifier import Minified
from a8kit.basic.minifier.memory import padded_alike
from a8kit.basic.reading import Reading
from a8kit.cli.shared.options import (
    check_options,
    given,
    interpreter_option,
    json_option,
    max_lines_option,
    reading_options,
)
from a8kit.cli.shared.output import refuse_misleading_name, write_result
from a8kit.cli.shared.projects import with_basic_target
from a8kit.cli.shared.reports import echo_json, warn
from a8kit.diagnostics import A8Error, counted, printable
from a8kit.files.host import require_emulator_host
from a8kit.files.outputs import OutputKind
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.project import Project

_ONLY_MEMORY_DIFFERS = (
    "Padded to the old size, the result shows no difference. So this one comes from the memory "
    "that was freed, as FRE and ADR see it. If you expect that, check with --pin-memory."
)
_HOW_TO_SAVE_LINES = (
    "An IF ends its line, so try arithmetic in its place, as in X=X+(S=7). "
    "A jump target starts a line, so try FOR for a loop, or put a procedure where it is called."
)


@click.command()
@click.argument("program")
@click.option("-o", "--output", required=True, metavar="OUT", help="The file to write.")
@click.option(
    "--line-length",
    type=click.IntRange(20, 256),
    metavar="N",
    help="Write an abbreviated ATASCII listing, in as few lines of N characters as will hold it.",
)
@max_lines_option
@click.option("--keep-names", is_flag=True, help="Keep the variables' names.")
@click.option("--keep-lines", is_flag=True, help="Keep each line, with its number.")
@check_options
@click.option(
    "--pin-memory",
    is_flag=True,
    help="As --check, but play the result padded to the old size, so that FRE and ADR agree.",
)
@interpreter_option
@json_option
@reading_options
def minify(
    program: str,
    output: str,
    line_length: int | None,
    max_lines: int | None,
    keep_names: bool,
    keep_lines: bool,
    check: bool,
    seconds: float | None,
    scripts: tuple[str, ...],
    pin_memory: bool,
    interpreter: str | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Write the smallest tokenized file that behaves as PROGRAM does.

    What can't be proved safe is left alone, with a warning that says why.
    """
    if as_json and output == "-":
        raise click.UsageError("--json needs standard output for itself: name a file with -o")
    check = check or pin_memory or bool(seconds or scripts)
    if max_lines and not line_length:
        raise click.UsageError("--max-lines needs --line-length")
    if interpreter and not check:
        raise click.UsageError("--interpreter is for --check, which runs the program")
    if check:
        require_emulator_host()
    refuse_misleading_name(output)
    file = load_program(program, **with_basic_target(program, options))
    warn(*file.warnings)
    result = basic.minify(
        file.reading, line_length=line_length, keep_names=keep_names, keep_lines=keep_lines
    )
    warn(*result.warnings)
    is_over = max_lines is not None and len(result.line_reports) > max_lines
    check = check and not is_over
    agreement = (
        [_checked(file, result, output, pin_memory, interpreter, seconds, scripts)] if check else []
    )
    if not is_over:
        write_result(
            output, result.data, file.inputs, kind=OutputKind.ATASCII if line_length else None
        )
    if as_json:
        echo_json(_report(file, result) | {"checked": check, "pinned_memory": pin_memory})
    else:
        rows = _line_table(file, result) if line_length else _savings(file, result)
        click.echo(printable("\n".join(rows + agreement)), err=output == "-")
    if is_over:
        raise A8Error(
            f"it takes {len(result.line_reports)} lines, and the limit is "
            f"{max_lines}, so nothing was written\n{_HOW_TO_SAVE_LINES}",
            file.name,
        )


def _checked(
    file: ProgramFile,
    result: Minified,
    output: str,
    pins_memory: bool,
    interpreter: str | None,
    seconds: float | None,
    scripts: tuple[str, ...],
) -> str:
    """Run a program and its minified form, and return a summary if they behave the same.

    A difference raises an `A8Error`, and so does having seen too little to tell.
    """
    # The emulator takes time to import, which only --check should pay.
    from a8kit.cli.testing import describe_agreement
    from a8kit.generate.comparing import compare

    # It is the very bytes to be written that are run, read as any other file would be.
    written = basic.read_program(result.data, output, dialect=file.reading.dialect.name)
    old, new = padded_alike(file.program, written.program, result.string_space)
    padded = file.with_reading(Reading(file.name, old)), file.with_reading(Reading(output, new))
    # The project's other programs are to be in the BASIC that this one has been compiled to.
    target = file.reading.dialect.name if file.is_compiled else None
    options = Project.of(file.file).settle(given({"interpreter": interpreter}) | {"target": target})
    comparison = compare(
        *(padded if pins_memory else (file, file.with_reading(written))),
        scripts=scripts,
        seconds=seconds,
        **options,
    )
    if comparison.doubt:
        raise A8Error(f"{describe_agreement(comparison)}\n{output} was not written")
    if not comparison.difference:
        how = "\nThe result was played padded to the old size." if pins_memory else ""
        return describe_agreement(comparison) + how
    report = [str(comparison.difference)]
    if not pins_memory and not compare(*padded, **options).difference:
        report.append(_ONLY_MEMORY_DIFFERS)
    raise A8Error("\n".join([*report, f"{output} was not written"]))


def _report(file: ProgramFile, result: Minified) -> dict[str, object]:
    return {
        "before": len(file.program.to_bytes()),
        "after": len(result.data),
        "saved": result.saved,
        "lines": [line._asdict() for line in result.line_reports],
        "warnings": [asdict(warning) for warning in result.warnings],
    }


def _savings(file: ProgramFile, result: Minified) -> list[str]:
    before, after = len(file.program.to_bytes()), len(result.data)
    rows = [f"{name:12}{saved:7,}" for name, saved in result.saved.items() if saved]
    total = f"{before:,} bytes became {after:,} ({after / before:.0%})"
    return [f"{'Pass':12}{'Saved':>7}", *rows, total] if rows else [total]


def _line_table(file: ProgramFile, result: Minified) -> list[str]:
    reports = result.line_reports
    cells = [("Line", "Length", "Rows", "Ended by")] + [
        (str(it.number), str(it.length), _rows(it.rows, file.name), ", ".join(it.ends_because))
        for it in reports
    ]
    width = max(len(rows) for _number, _length, rows, _reasons in cells)
    table = [
        f"{number:>5}{length:>8}  {rows:{width}}  {reasons}".rstrip()
        for number, length, rows, reasons in cells
    ]
    lines = counted(len(reports), "line")
    longest = max((it.length for it in reports), default=0)
    return [*table, f"{lines}, the longest of {longest} characters"]


def _rows(rows_by_file: dict[str, list[int]], main: str) -> str:
    """Format the line numbers of source files as ranges, as in "4-6,9 part.txt:2"."""
    return " ".join(
        (f"{name}:" if name != main else "") + ",".join(_ranges(rows))
        for name, rows in rows_by_file.items()
    )


def _ranges(rows: list[int]) -> list[str]:
    runs = groupby(enumerate(rows), key=lambda pair: pair[1] - pair[0])
    stretches = ([row for _index, row in run] for _key, run in runs)
    return [f"{it[0]}-{it[-1]}" if len(it) > 1 else str(it[0]) for it in stretches]
