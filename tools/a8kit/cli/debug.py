"""The verbs that debug: debug and dap."""

from typing import Any

import click

from a8kit.cli.emulator import _MACHINE_OPTIONS, _given, _with


@click.command()
@click.argument("program", metavar="PROGRAM|IMAGE")
@click.option("--seed", type=int, metavar="N", help="The seed of RND.  [default: 0]")
@click.option("--file", "files", metavar="FILE", multiple=True, help="Put a file on its disk.")
@click.option("--drive", "drives", metavar="IMAGE", multiple=True, help="Fill the next drive.")
@click.option("--with-disk", is_flag=True, default=None, help="Bring the files beside IMAGE:NAME.")
@click.option("--interpreter", metavar="FILE", help="Your own BASIC, such as Turbo-BASIC XL.")
@click.option("--dialect", metavar="NAME", help="The BASIC that PROGRAM is written in.")
@click.option("--target", metavar="NAME", help="Compile it to this BASIC: atari or turbo.")
@_with(_MACHINE_OPTIONS)
def debug(program: str, **options: Any) -> None:
    """Step through a program, forwards and backwards, at a prompt like pdb's.

    Commands may also come through a pipe. Then any that fails gives exit status 1.
    """
    from a8kit import Atari
    from a8kit.runner.debug.prompt import interact

    with Atari() as atari:
        atari.run(program, **_given(options))
        if not interact(atari, atari.debug().step()):
            raise click.exceptions.Exit(1)


@click.command()
def dap() -> None:
    """Serve the Debug Adapter Protocol to an editor, on standard input and output."""
    from a8kit.editor.debug_adapter.adapter import serve

    serve()
