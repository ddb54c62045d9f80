"""The options that several commands take. Each is defined once, and so means one thing.

Every command imports this, so it imports nothing that takes time.
"""

from collections.abc import Callable
from typing import Any

import click

from a8kit.diagnostics import A8Error

Command = Callable[..., None]
Option = Callable[[Command], Command]


def together(*options: Option) -> Option:
    """One decorator that adds all of these, which --help lists in this order."""

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def given(options: dict[str, Any]) -> dict[str, Any]:
    """Drop the options that are None, so that the library's defaults apply to them."""
    return {name: value for name, value in options.items() if value is not None}


def _known_dialect(
    _context: click.Context, _option: click.Parameter, name: str | None
) -> str | None:
    if name is None:
        return None
    from a8kit.basic.dialects import dialect_named

    try:
        return dialect_named(name.lower()).name
    except A8Error as error:
        raise click.BadParameter(str(error)) from error


json_option = click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
jobs_option = click.option(
    "--jobs",
    type=click.IntRange(1, 256),
    metavar="N",
    help="Work in N processes.  [default: one for each core]",
)
max_lines_option = click.option(
    "--max-lines", type=click.IntRange(1), metavar="N", help="Allow only N lines."
)
dialect_option = click.option(
    "--dialect",
    metavar="NAME",
    callback=_known_dialect,
    help="The program's BASIC: atari, turbo, altirra or xl.  [default: told from the content]",
)
encoding_option = click.option(
    "--encoding",
    metavar="NAME",
    help="How a listing is saved: atascii, utf-8, cp1252...  [default: told from the bytes]",
)
target_option = click.option(
    "--target",
    type=click.Choice(["atari", "turbo", "native"], case_sensitive=False),
    help="The BASIC to compile the program to, or native for machine code.  [default: its own]",
)
# The commands that write a BASIC program have no use for machine code.
_basic_target_option = click.option(
    "--target",
    type=click.Choice(["atari", "turbo"], case_sensitive=False),
    help="The BASIC to compile the program to.  [default: its own]",
)
interpreter_option = click.option(
    "--interpreter",
    metavar="FILE",
    help="Your own BASIC, such as Turbo-BASIC XL: a file, or IMAGE:NAME.",
)
with_disk_option = click.option(
    "--with-disk", is_flag=True, default=None, help="Bring along the files beside IMAGE:NAME."
)

# For the commands that work on a program's text or tokens.
reading_options = together(
    dialect_option,
    _basic_target_option,
    encoding_option,
    click.option(
        "--escapes",
        type=click.Choice(["none", "braces", "backslash", "backtick"]),
        help=r"Whether a listing has {CLEAR}, \7D or `A in its strings.  [default: guessed]",
    ),
)


seconds_option = click.option(
    "--seconds",
    type=click.FloatRange(0, 1e6, min_open=True),
    metavar="N",
    help="How long to explore.  [default: 10]",
)
check_options = together(
    click.option(
        "--check", is_flag=True, help="Play both programs first, and write nothing if they differ."
    ),
    seconds_option,
    click.option(
        "--script", "scripts", metavar="FILE", multiple=True, help="Give --check these inputs."
    ),
)
