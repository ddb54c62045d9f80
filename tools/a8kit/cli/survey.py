"""The command `survey`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, cast

import click

from a8kit.cli.shared.emulator_options import machine_options
from a8kit.cli.shared.options import given, jobs_option, json_option
from a8kit.cli.shared.reports import warn
from a8kit.files.host import require_emulator_host
from a8kit.files.outputs import Output, OutputKind
from a8kit.files.project import MACHINE_KEYS, Project
from a8kit.files.settings import Options
from a8kit.survey import reports
from a8kit.survey.collection import Progress, surveyed
from a8kit.survey.trial import TrialPlan
from a8kit.workers import core_count


@click.command()
@click.argument("paths", metavar="PATH...", nargs=-1, required=True)
@click.option("--run", is_flag=True, help="Start each program and disk, and say how it fared.")
@click.option(
    "--frames",
    type=click.IntRange(1, 18_000),
    default=600,
    show_default=True,
    metavar="N",
    help="How long --run lets each one go on.",
)
@machine_options
@click.option("--html", metavar="OUT.HTML", help="Write a gallery too, with --run's screenshots.")
@jobs_option
@json_option
def survey(
    paths: tuple[str, ...],
    run: bool,
    frames: int,
    html: str | None,
    jobs: int | None,
    as_json: bool,
    **machine: Any,
) -> None:
    """Catalogue every image and BASIC program in folders, disks, tapes and archives.

    It gives each one's format or dialect, its duplicates, its damage, and what check finds.
    """
    plan = None
    if run:
        require_emulator_host()
        machine = Project.of(paths[0]).settle(given(machine), MACHINE_KEYS)
        plan = TrialPlan(frames, cast(Options, machine), wants_picture=html is not None)
    roms = filter(None, [machine.get("os_rom"), machine.get("basic_rom")])
    page = None if html is None else Output(html, OutputKind.REPORT, [*paths, *roms])
    with (
        _progress_bar() as progress,
        surveyed(paths, plan, jobs or core_count(), progress, warn) as catalog,
    ):
        progress("", 0, 0)
        # The page comes first, so that it is written even if the table is piped into head.
        if page:
            page.write(piece.encode() for piece in reports.page(catalog))
        for line in (reports.json_lines if as_json else reports.table_lines)(catalog):
            click.echo(line)


@contextmanager
def _progress_bar() -> Iterator[Progress]:
    """Show a progress bar, if there is a terminal. A call with a total of 0 removes it."""
    if not sys.stderr.isatty():
        yield lambda *_: None
        return
    from rich import progress as bars
    from rich.console import Console

    columns = (*bars.Progress.get_default_columns(), bars.MofNCompleteColumn())
    console = Console(stderr=True)
    with bars.Progress(*columns, console=console, transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Finding files", total=None)

        def show(stage: str, done: int, total: int) -> None:
            if not total:
                bar.stop()
            elif done == 1:
                bar.reset(task, description=stage, total=total)
            bar.update(task, completed=done)

        yield show
