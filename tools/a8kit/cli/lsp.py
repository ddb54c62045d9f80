"""The command that an editor starts as its language server."""

import sys

import click

from a8kit.cli.shared.options import dialect_option


@click.command()
@dialect_option
@click.option("--stdio", is_flag=True, help="Changes nothing; some editors always pass it.")
def lsp(dialect: str | None, stdio: bool) -> None:
    """Serve an editor: errors as you type, navigation, rename and more.

    It speaks the Language Server Protocol on standard input and output.
    """
    from a8kit.editor.language_server.server import serve

    if sys.stdin.isatty():
        click.echo("a8kit lsp is waiting for an editor to speak; Ctrl+D ends it.", err=True)
    raise click.exceptions.Exit(serve(dialect))
