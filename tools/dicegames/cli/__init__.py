"""The `dicegames` command."""

import io
import sys
from typing import Any

import click

import a8kit
from dicegames.cli.odds import odds
from dicegames.cli.play import play
from dicegames.cli.verify import verify
from dicegames.listings import GAMES, game_disk


class _Group(click.Group):
    def invoke(self, ctx: click.Context) -> Any:
        # Screens and charts hold characters that the locale's encoding may lack.
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="surrogateescape")
        try:
            return super().invoke(ctx)
        except a8kit.A8Error as error:
            click.echo(error, err=True)
            ctx.exit(1)


@click.group(cls=_Group, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(a8kit.__version__, prog_name="dicegames")
def main() -> None:
    """Play High Rollers and Sic Bo on an emulated Atari, and check them against their rules."""


@main.command()
@click.argument("game", type=click.Choice(list(GAMES)), required=False)
@click.option("-o", "--output", required=True, metavar="OUT.ATR", help="The image to write.")
@click.option("--force", is_flag=True, help="Replace OUT.ATR, and keep none of its files.")
def disk(game: str | None, output: str, force: bool) -> None:
    """Build a disk that boots to a game, or to a menu of both."""
    a8kit.save_image(output, game_disk(game), force=force)


main.add_command(play)
main.add_command(verify)
main.add_command(odds)
