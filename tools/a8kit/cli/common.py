"""What all commands share: loading on demand, error reports, and output."""

import importlib
import io
import os
import sys
from collections.abc import Iterable, Mapping
from contextlib import suppress
from typing import TYPE_CHECKING, Any, NoReturn

import click

from a8kit.errors import A8Error, printable

if TYPE_CHECKING:
    from a8kit.basic import Diagnostic

json_option = click.option("--json", "as_json", is_flag=True, help="Report as JSON.")


class CommandGroup(click.Group):
    """A group that imports a verb when it is asked for, and reports an `A8Error` as exit 1."""

    def __init__(self, *args: Any, verbs: Mapping[str, str] | None = None, **kwargs: Any) -> None:
        kwargs["context_settings"] = {"help_option_names": ["-h", "--help"]}
        super().__init__(*args, **kwargs)
        self._verbs = verbs or {}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return [*self._verbs, *self.commands]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self._verbs:
            return super().get_command(ctx, cmd_name)
        module, _, name = self._verbs[cmd_name].partition(":")
        command: click.Command = getattr(importlib.import_module(module), name)
        return command

    def main(self, *args: Any, **kwargs: Any) -> Any:
        if sys.stdout is None:
            warn("cannot write the output: standard output is closed")
            sys.exit(1)
        # Listings and screens are UTF-8 whatever the locale, or they would lose characters.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            # Files report their own faults by name. What is left is mostly standard output.
            _give_up(f"{error.filename or 'cannot write the output'}: {error.strerror}")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except A8Error as error:
            warn(str(error))
            ctx.exit(1)


def _give_up(message: str) -> NoReturn:
    with suppress(OSError):
        warn(message)
    # On its way out Python would try the unwritten output again, and complain in its own way.
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)


def warn(message: str) -> None:
    """Write a diagnostic to standard error."""
    click.echo(printable(message), err=True)


def warn_all(warnings: Iterable["Diagnostic"]) -> None:
    lines = [str(each._replace(message=f"warning: {each.message}")) for each in warnings]
    if lines:
        warn("\n".join(lines))


def echo_json(report: object) -> None:
    import json

    click.echo(json.dumps(report, indent=2))
