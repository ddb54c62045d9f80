"""The commands that debug: debug and dap."""

from typing import Any

import click

from a8kit.cli.shared.emulator_options import seed_option, starting_options
from a8kit.cli.shared.projects import starting
from a8kit.files.host import require_emulator_host


@click.command()
@click.argument("program", metavar="[PROGRAM|IMAGE]", required=False)
@seed_option("0")
@starting_options
def debug(program: str | None, **options: Any) -> None:
    """Step through a program, forwards and backwards, at a prompt like pdb's.

    Commands may also come through a pipe. Then any that fails gives exit status 1.
    """
    program, options = starting(program, options, is_debugged=True)
    from a8kit import Atari
    from a8kit.debugger.prompt import interact

    with Atari() as atari:
        atari.run(program, **options)
        if not interact(atari, atari.debug().step()):
            raise click.exceptions.Exit(1)


@click.command()
def dap() -> None:
    """Serve the Debug Adapter Protocol to an editor, on standard input and output."""
    require_emulator_host()
    from a8kit.editor.debug_adapter.adapter import serve

    serve()
