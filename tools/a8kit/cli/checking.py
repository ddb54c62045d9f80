"""The commands that report on a program without running it: check and xref."""

import sys
from dataclasses import asdict, replace
from typing import Any

import click

from a8kit import basic
from a8kit.basic.checks import READING_RULES, RULES
from a8kit.basic.checks.contest import over_limits
from a8kit.basic.read import ReadOptions
from a8kit.basic.tokens import shown_variable
from a8kit.cli.shared.options import json_option, max_lines_option, reading_options
from a8kit.cli.shared.programs import load_to_show
from a8kit.cli.shared.reports import echo_json
from a8kit.diagnostics import A8Error, Diagnostic, printable
from a8kit.files.file import open_file
from a8kit.files.programs import read_file
from a8kit.files.project import Project


@click.command()
@click.argument("programs", metavar="PROGRAM...", nargs=-1, required=True)
@click.option("--ignore", multiple=True, metavar="RULE", help="Skip a rule. May be repeated.")
@click.option("--strict", is_flag=True, help="Exit 1 for a warning too.")
@max_lines_option
@click.option(
    "--max-length", type=click.IntRange(1), metavar="N", help="Allow N characters in a line."
)
@json_option
@reading_options
def check(
    programs: tuple[str, ...],
    ignore: tuple[str, ...],
    strict: bool,
    max_lines: int | None,
    max_length: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Find what would fail at run time, or surprise.

    Prints file:line:col: message [rule] for each finding, and exits 1 if any is an error.
    The message of a warning starts with "warning:".
    """

    if unknown := set(ignore) - RULES.keys() - READING_RULES:
        message = f"there is no rule {min(unknown)!r}: choose from {', '.join(RULES)}"
        raise click.BadParameter(message, param_hint="--ignore")
    ignore += ("long-line",) if max_length else ()
    findings: list[Diagnostic] = []
    for spec in programs:
        try:
            how = ReadOptions(**options)._replace(
                target=options["target"] or Project.of(spec).target
            )
            reading = read_file(open_file(spec).as_program(), how)
            reading.require_whole()
            if not reading.errors:
                reading.save_file()
        except A8Error as error:
            findings += (replace(each, file=each.file or spec) for each in error.diagnostics)
        else:
            found = basic.check(reading, warnings=True)
            findings += (each for each in found if each.rule not in ignore)
            if max_lines or max_length:
                findings += over_limits(reading, max_lines, max_length)
    if as_json:
        echo_json({"findings": [asdict(finding) for finding in findings]})
    elif findings:
        click.echo(printable("\n".join(map(_finding_text, findings))))
    sys.exit(1 if any(strict or each.severity == "error" for each in findings) else 0)


def _finding_text(finding: Diagnostic) -> str:
    return f"{finding.labelled} [{finding.rule}]"


@click.command()
@click.argument("program")
@json_option
@reading_options
def xref(program: str, as_json: bool, **options: Any) -> None:
    """Show where each variable, line and label is used."""
    index = basic.cross_reference(load_to_show(program, **options).reading)
    if as_json:
        echo_json(index._asdict())
        return
    variables = {
        shown_variable(name): _uses(uses) or "unused" for name, uses in index.variables.items()
    }
    lines = {
        f"{number}{' (missing)' if number in index.missing else ''}": _uses(uses)
        for number, uses in index.lines.items()
    }
    if index.computed:
        lines["computed"] = _uses({"in": index.computed})
    sections = {"Variables": variables, "Lines": lines}
    if index.labels:
        sections["Labels"] = {name: _uses(uses) or "unused" for name, uses in index.labels.items()}
    for title, rows in sections.items():
        width = max(map(len, rows), default=0)
        click.echo(title if rows else f"{title}: none")
        for name, uses in rows.items():
            click.echo(f"  {name:{width}}  {uses}")


def _uses(uses: dict[str, list[int]]) -> str:
    return "; ".join(f"{how} {' '.join(map(str, lines))}" for how, lines in uses.items() if lines)
