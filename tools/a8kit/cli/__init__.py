"""The `a8kit` command. Each verb's module is imported only when that verb runs."""

import gc

# Starting up makes many objects and no garbage, and searching it takes a twentieth of a short run.
gc.set_threshold(100_000)

import click  # noqa: E402

from a8kit import __version__  # noqa: E402
from a8kit.cli.common import CommandGroup  # noqa: E402

_VERBS = {
    "tokenize": "a8kit.cli.basic:tokenize",
    "list": "a8kit.cli.basic:list_",
    "check": "a8kit.cli.basic:check",
    "renumber": "a8kit.cli.basic:renumber",
    "minify": "a8kit.cli.minify:minify",
    "xref": "a8kit.cli.basic:xref",
    "build": "a8kit.cli.build:build",
    "disk": "a8kit.cli.disk:disk",
    "run": "a8kit.cli.emulator:run",
    "play": "a8kit.cli.emulator:play",
    "explore": "a8kit.cli.testing:explore",
    "compare": "a8kit.cli.testing:compare",
    "survey": "a8kit.cli.survey:survey",
    "debug": "a8kit.cli.debug:debug",
    "dap": "a8kit.cli.debug:dap",
    "lsp": "a8kit.cli.lsp:lsp",
    "doctor": "a8kit.cli.emulator:doctor",
}


@click.group(cls=CommandGroup, verbs=_VERBS)
@click.version_option(__version__, prog_name="a8kit")
def main() -> None:
    """Tokenize, build, run and test Atari 8-bit BASIC programs.

    A PROGRAM is a listing in any form, a tokenized file, or IMAGE.ATR:NAME.
    """
