"""Diagnostics for standard error, and JSON for standard output."""

import json

import click

from a8kit.diagnostics import Diagnostic, printable


def tell(message: str) -> None:
    """Write a line to standard error."""
    click.echo(printable(message), err=True)


def warn(*diagnostics: Diagnostic) -> None:
    """Write diagnostics to standard error."""
    if diagnostics:
        tell("\n".join(each.labelled for each in diagnostics))


def echo_json(report: object) -> None:
    click.echo(json.dumps(report, indent=2))
