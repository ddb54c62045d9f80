"""The group that holds the commands: it loads each on demand, and reports their errors."""

import importlib
import io
import os
import sys
from collections.abc import Mapping, Sequence
from contextlib import suppress
from typing import Any, NamedTuple, NoReturn

import click

from a8kit.cli.shared.reports import tell
from a8kit.diagnostics import A8Error, printable


class LazyCommand(NamedTuple):
    """Enough about a command to list it in --help, without the time that importing it takes."""

    name: str
    module: str
    """The module of `a8kit.cli` that defines it."""
    summary: str

    def load(self) -> click.Command:
        defined = vars(importlib.import_module(f"a8kit.cli.{self.module}")).values()
        return next(it for it in defined if isinstance(it, click.Command) and it.name == self.name)


class HintingGroup(click.Group):
    """A click group that suggests the right command for a likely wrong name, such as `dir`."""

    def __init__(self, *args: Any, hints: Mapping[str, str], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._hints = hints

    def resolve_command(
        self, ctx: click.Context, args: list[str]
    ) -> tuple[str | None, click.Command | None, list[str]]:
        if args[0] in self._hints and not ctx.resilient_parsing:
            ctx.fail(f"No such command {args[0]!r}. Did you mean 'a8kit {self._hints[args[0]]}'?")
        return super().resolve_command(ctx, args)


class CommandWithAdvice(click.Command):
    """A click command that adds `advice` to the error about too many arguments.

    In `advice`, {first} stands for the first argument and {extra} for the first extra one.
    """

    def __init__(self, *args: Any, advice: str, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self._advice = advice

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        ctx.allow_extra_args = True
        extra = super().parse_args(ctx, args)
        if extra and not ctx.resilient_parsing:
            first = ctx.params[str(self.params[0].name)]
            advice = self._advice.format(first=first, extra=extra[0])
            ctx.fail(printable(f"Got an unexpected extra argument ({extra[0]}). {advice}"))
        return extra


class CommandGroup(HintingGroup):
    """The top-level click group, which imports each command only when it is needed.

    `jobs` maps each heading in --help to its commands. An `A8Error` is printed, with exit status 1.
    """

    def __init__(
        self, *args: Any, jobs: Mapping[str, Sequence[LazyCommand]], **kwargs: Any
    ) -> None:
        kwargs["context_settings"] = {"help_option_names": ["-h", "--help"]}
        super().__init__(*args, **kwargs)
        self._jobs = jobs
        self._by_name = {command.name: command for job in jobs.values() for command in job}

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self._by_name)

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        return self._by_name[cmd_name].load() if cmd_name in self._by_name else None

    def format_commands(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        width = max(map(len, self._by_name))
        for job, commands in self._jobs.items():
            with formatter.section(job):
                formatter.write_dl([(it.name.ljust(width), it.summary) for it in commands])

    def main(self, *args: Any, **kwargs: Any) -> Any:
        if sys.stdout is None:
            tell("cannot write the output: standard output is closed")
            sys.exit(1)
        # Listings and screens are UTF-8 whatever the locale, or they would lose characters.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")
        # On Windows, click stands in for the shell and expands wildcards, even those in quotes.
        # But most of `disk`'s wildcards are meant for the image, and not for the current folder.
        is_for_image = sys.argv[1:2] == ["disk"] and sys.argv[2:3] != ["put"]
        kwargs.setdefault("windows_expand_args", not is_for_image)
        try:
            return super().main(*args, **kwargs)
        except OSError as error:
            # Files report their own faults by name. What is left is mostly standard output.
            _give_up(f"{error.filename or 'cannot write the output'}: {error.strerror}")

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except A8Error as error:
            tell(str(error))
            ctx.exit(1)


def _give_up(message: str) -> NoReturn:
    with suppress(OSError):
        tell(message)
    # On its way out Python would try the unwritten output again, and complain in its own way.
    with suppress(OSError):
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
    sys.exit(1)
