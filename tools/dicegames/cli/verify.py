"""`dicegames verify`."""

import json
import shlex
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import click

import a8kit
from dicegames.listings import GAMES, listing

if TYPE_CHECKING:
    from dicegames.judging import Tally
    from dicegames.trials import Trial

_MOST_GAMES = 100_000


@click.command()
@click.argument("game", type=click.Choice(list(GAMES)))
@click.option(
    "--program", metavar="PROGRAM", help="A listing or image in place of the shipped one."
)
@click.option("--table", metavar="FILE.PY", help="A Table class that reads that program's screen.")
@click.option(
    "--seed",
    type=int,
    default=1,
    metavar="N",
    help="The seed of RND, in the first game.  [default: 1]",
)
@click.option(
    "--games",
    type=click.IntRange(1, _MOST_GAMES),
    default=1,
    metavar="N",
    help="How many games to play.  [default: 1]",
)
@click.option("--exhaustive", is_flag=True, help="Try every position and roll, instead of games.")
@click.option(
    "--target", type=click.Choice(["native"]), help="Compile the listing to machine code first."
)
@click.option(
    "--machine",
    type=click.Choice(["xl", "xe", "800"]),
    help="An 800XL, a 130XE or a 48K 800.  [default: xl]",
)
@click.option(
    "--video",
    type=click.Choice(["ntsc", "pal"]),
    help="60 frames a second, or 50.  [default: ntsc]",
)
@click.option("--os-rom", metavar="FILE", help="An OS ROM in place of AltirraOS.")
@click.option("--basic-rom", metavar="FILE", help="A BASIC ROM in place of Altirra BASIC.")
@click.option("--json", "as_json", is_flag=True, help="Report as JSON.")
def verify(
    game: str,
    program: str | None,
    table: str | None,
    seed: int,
    games: int,
    exhaustive: bool,
    as_json: bool,
    **machine: Any,
) -> None:
    """Play on the emulator, and compare every screen with the rules."""
    from dicegames.judging import MismatchError
    from dicegames.trials import Subject, run_trials

    if table and game != "highrollers":
        raise click.UsageError("--table is for highrollers only")
    if exhaustive and (seed, games) != (1, 1):
        raise click.UsageError("--exhaustive plays no games, so it takes no --seed or --games")
    options = {name: value for name, value in machine.items() if value is not None}
    command = ["dicegames", "verify", game]
    for name, value in {"program": program, "table": table, **options}.items():
        command += [f"--{name.replace('_', '-')}", value] if value else []
    played = program or a8kit.load_program(listing(game), target=options.get("target"))
    subject = Subject(played, shlex.join(command), options)
    trials = _trials(game, table, None if exhaustive else range(seed, seed + games))
    try:
        with _progress(len(trials)) as advance:
            tally = run_trials(trials, subject, advance)
    except MismatchError as error:
        if not as_json:
            raise
        click.echo(json.dumps({"passed": False, "mismatch": str(error)}, indent=2))
        sys.exit(1)
    _report(tally, show_screen=not exhaustive, as_json=as_json)


def _trials(game: str, table_file: str | None, seeds: Sequence[int] | None) -> list["Trial"]:
    if game == "sicbo":
        from dicegames.sicbo import proof, referee

        return proof.proof_trials() if seeds is None else list(map(referee.game_trial, seeds))
    from dicegames.highrollers.proof import proof_trials
    from dicegames.highrollers.referee import game_trial
    from dicegames.highrollers.table import ShippedTable
    from dicegames.highrollers.table_file import TableFile

    table = TableFile(table_file) if table_file else ShippedTable
    return proof_trials(table) if seeds is None else [game_trial(seed, table) for seed in seeds]


@contextmanager
def _progress(total: int) -> Iterator[Callable[[], object]]:
    """Show progress: a bar on a terminal, and a line for each tenth in a log."""
    done = 0

    def log() -> None:
        nonlocal done
        done += 1
        if total >= 10 and done * 10 // total > (done - 1) * 10 // total:
            click.echo(f"{done} of {total} trials done", err=True)

    if total == 1 or not sys.stderr.isatty():
        yield log
        return
    from rich.console import Console
    from rich.progress import Progress

    # A refreshing thread would be unsafe across a fork that starts the workers.
    with Progress(console=Console(stderr=True), transient=True, auto_refresh=False) as bar:
        task = bar.add_task("Refereeing", total=total)
        bar.refresh()
        yield lambda: bar.update(task, advance=1, refresh=True)


def _report(tally: "Tally", show_screen: bool, as_json: bool) -> None:
    counts = dict(sorted(tally.counts.items(), key=lambda item: item[0].lower()))
    if as_json:
        click.echo(json.dumps({"passed": True, "frames": tally.frames, "counts": counts}, indent=2))
        return
    if show_screen and tally.last_screen:
        click.echo(tally.last_screen.framed(on_terminal=sys.stdout.isatty()))
    for what, count in {**counts, "frames": tally.frames}.items():
        click.echo(f"{count:11,}  {what}")
    click.echo("PASS: every screen agreed with the rules")
