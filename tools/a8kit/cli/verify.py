"""`a8kit verify`."""

import shlex
import sys
from collections.abc import Iterator
from dataclasses import asdict
from io import StringIO
from typing import Any, cast

import click

from a8kit.cli.shared.emulator_options import starting_options
from a8kit.cli.shared.options import jobs_option, json_option
from a8kit.cli.shared.projects import starting
from a8kit.cli.shared.reports import echo_json, warn
from a8kit.diagnostics import printable
from a8kit.files.launch import prepare_launch
from a8kit.files.settings import Options
from a8kit.referee import verifying

_MOST_GAMES = 100_000


@click.command()
@click.argument("program")
@click.option(
    "--oracle", required=True, metavar="FILE.PY", help="The rules: a function play(atari, chance)."
)
@click.option(
    "--games",
    type=click.IntRange(1, _MOST_GAMES),
    default=verifying.DEFAULT_GAMES,
    metavar="N",
    help=f"How many games to play.  [default: {verifying.DEFAULT_GAMES}]",
)
@click.option(
    "--seed", type=int, default=1, metavar="N", help="The first game's seed.  [default: 1]"
)
@jobs_option
@starting_options
@json_option
def verify(
    program: str,
    oracle: str,
    games: int,
    seed: int,
    jobs: int | None,
    as_json: bool,
    **options: Any,
) -> None:
    """Play seeded games against your own rules in Python.

    Failures are grouped by cause, and one of each is shrunk to a short script.
    """
    command = ["a8kit", "verify", program, "--oracle", oracle, *_flags(options)]
    program, options = starting(program, options)
    files, drives = options.pop("files"), options.pop("drives")
    launch = prepare_launch(program, files, drives, cast(Options, options))
    warn(*(launch.main.warnings if launch.main else ()), *launch.warnings)
    terminal = sys.stderr if sys.stderr.isatty() else StringIO()
    with click.progressbar(range(games), label="Refereeing", file=terminal) as bar:
        seeds = range(seed, seed + games)
        verdict = verifying.verify(launch, oracle, seeds, jobs=jobs, progress=lambda: bar.update(1))
    repeats = [
        shlex.join([*command, "--seed", str(failure.seeds[0]), "--games", "1"])
        for failure in verdict.failures
    ]
    pairs = list(zip(verdict.failures, repeats, strict=True))
    if as_json:
        failures = [asdict(failure) | {"command": repeat} for failure, repeat in pairs]
        echo_json({"passed": verdict.passed, "games": games, "failures": failures})
    else:
        stories = (f"{failure}repeat it with: {repeat}\n" for failure, repeat in pairs)
        click.echo(printable("\n".join([*stories, str(verdict)])))
    sys.exit(0 if verdict.passed else 1)


def _flags(options: dict[str, Any]) -> Iterator[str]:
    """Spell the options that were given as they are typed."""
    for option in verify.params:
        value = options.get(option.name or "")
        for each in value if isinstance(value, tuple) else [value] if value else []:
            yield from option.opts[:1] if each is True else (option.opts[0], str(each))
