"""The commands `explore` and `compare`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any, cast

import click

import a8kit
from a8kit.cli.shared.emulator_options import seed_option, starting_options
from a8kit.cli.shared.options import given, jobs_option, json_option, seconds_option, together
from a8kit.cli.shared.programs import load_and_warn
from a8kit.cli.shared.projects import program_and_project, starting
from a8kit.cli.shared.reports import echo_json
from a8kit.diagnostics import counted, printable
from a8kit.files.host import require_emulator_host
from a8kit.files.programs import ProgramFile
from a8kit.files.project import LAUNCH_KEYS
from a8kit.files.settings import Options, Settings
from a8kit.generate.comparing import Comparison
from a8kit.generate.explore.exploring import Exploration, Fault
from a8kit.generate.search.scheduler import Progress, Search
from a8kit.generate.sessions.differences import describe
from a8kit.workers import core_count

_GAPS_SHOWN, _TEXT_SHOWN = 30, 70

_search_options = together(
    seconds_option,
    click.option(
        "--frames",
        type=click.IntRange(1),
        metavar="N",
        help="Explore for about N frames instead, so that one seed gives one result.",
    ),
    seed_option("0"),
    jobs_option,
    starting_options,
    json_option,
)


def _arguments(options: dict[str, Any]) -> dict[str, Any]:
    if options["seconds"] is not None and options["frames"] is not None:
        raise click.UsageError("give --seconds or --frames, not both")
    if options["seconds"] != options["seconds"]:
        raise click.UsageError("--seconds takes a number")
    return {"jobs": core_count(), "search_seed": options["seed"] or 0} | given(options)


def _load(program: str, arguments: dict[str, Any]) -> ProgramFile:
    return load_and_warn(program, dialect=arguments.get("dialect"), target=arguments.get("target"))


@contextmanager
def _progress_bar() -> Iterator[Progress | None]:
    if not sys.stderr.isatty():
        yield None
        return
    from rich.console import Console
    from rich.progress import Progress as Bar

    with Bar(console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("Exploring", total=1)

        def show(search: Search) -> None:
            lines = search.goals.line_share(search.knowledge.reached)
            stage = "Shortening" if search.is_done else "Exploring"
            bar.update(
                task, completed=search.share_done, description=f"{stage}: {lines:.0%} of lines"
            )

        yield show


@click.command()
@click.argument("program")
@click.option(
    "-o", "--output", "folder", required=True, metavar="DIR", help="For the tests and scripts."
)
@_search_options
def explore(program: str, folder: str, as_json: bool, **options: Any) -> None:
    """Play a program unaided, to find its errors and to write tests that cover it.

    A BASIC error, a hang or a jam gives exit status 1, and so does a suite with no test. An error
    from typing a word for a number is listed apart, and doesn't.
    """
    program, arguments = starting(program, _arguments(options))
    file = _load(program, arguments)
    with _progress_bar() as progress:
        found = a8kit.explore(file, folder, progress=progress, **arguments)
    bugs = [it for it in found.faults if it.kind != "bad input"]
    bad_input = [it for it in found.faults if it.kind == "bad input"]
    if as_json:
        report = found._asdict() | {"suite": str(found.suite), "seconds": round(found.seconds, 2)}
        del report["faults"]
        for name, faults in ("errors", bugs), ("input_errors", bad_input):
            report[name] = [it._asdict() | {"script": str(it.script)} for it in faults]
        report["unreached"] = [
            {"line": it.line, "statement": it.text, "branch": it.branch} for it in found.unreached
        ]
        echo_json(report)
    else:
        click.echo(printable("\n".join(_exploration_lines(found, bugs, bad_input))))
    if bugs or not found.tests:
        raise click.exceptions.Exit(1)


def _exploration_lines(
    found: Exploration, bugs: list[Fault], bad_input: list[Fault]
) -> Iterator[str]:
    for fault in bugs:
        yield fault.message
        doubt = "" if fault.repeats else " (it depends on timing, and this didn't repeat it)"
        yield f"  script: {fault.script}{doubt}\n"
    if bad_input:
        yield "Errors from typing a word for a number:"
        yield from (f"  {it.row or f'line {it.line}'}: {it.script}" for it in bad_input)
        yield ""
    if found.unreached:
        yield "Not reached:"
        gaps = list(_gaps(found))
        yield from gaps[:_GAPS_SHOWN]
        if len(gaps) > _GAPS_SHOWN:
            yield f"  and {len(gaps) - _GAPS_SHOWN} more, which --json lists"
        yield ""
    yield (
        f"Reached {_shares(found.line_coverage, found.branch_coverage)} "
        f"in {found.runs:,} runs of {found.moves:,} moves in all."
    )
    shares = _shares(found.suite_line_coverage, found.suite_branch_coverage)
    yield f"Wrote {found.suite}: {counted(found.tests, 'test')}, reaching {shares}."
    if not found.tests:
        yield "No game could be written as a test that passes: each depends on exact timing."
    elif tried := found.mutants_tried:
        caught = found.mutants_caught
        drawn = f", drawn at random from {found.mutants:,}" if tried < found.mutants else ""
        yield (
            f"The suite catches {caught} of {counted(tried, 'mutant')} "
            f"({100 * caught // tried}%){drawn}."
        )


def _gaps(found: Exploration) -> Iterator[str]:
    for (line, text), goals in groupby(found.unreached, key=lambda goal: (goal.line, goal.text)):
        shown = text if len(text) <= _TEXT_SHOWN else f"{text[: _TEXT_SHOWN - 1]}…"
        branches = ", ".join(goal.branch for goal in goals if goal.branch)
        yield f"  {line} {shown}" + (f"  (never: {branches})" if branches else "")


def _shares(lines: float, branches: float) -> str:
    """Write the shares of lines and branches, rounded down so that 100% means all."""
    return f"{int(lines * 100)}% of lines and {int(branches * 100)}% of branches"


@click.command()
@click.argument("old")
@click.argument("new")
@click.option(
    "--script", "scripts", metavar="FILE", multiple=True, help="Take the inputs from this script."
)
@click.option("--new-os-rom", metavar="FILE", help="An OS ROM for NEW alone.")
@click.option("--new-interpreter", metavar="FILE", help="Your own BASIC, for NEW alone.")
@click.option("--new-basic-rom", metavar="FILE", help="A BASIC ROM for NEW alone.")
@_search_options
def compare(old: str, new: str, as_json: bool, **options: Any) -> None:
    """Give two programs the same inputs and random numbers, and show where they first differ.

    The inputs come from exploring, unless there is a --script and neither --seconds nor --frames.
    A difference gives exit status 1, and so does having seen too little to tell.
    """
    require_emulator_host()
    arguments = _arguments(options)
    own = {it[4:]: arguments.pop(it) for it in list(arguments) if it.startswith("new_")}
    (old, old_project), (new, new_project) = program_and_project(old), program_and_project(new)
    # A lone copy of the program, such as an earlier version, runs as the project's own does.
    for_old = (old_project if old_project.file else new_project).settle(arguments)
    for_new = (new_project if new_project.file else old_project).settle(arguments | own)
    programs = _load(old, for_old), _load(new, for_new)
    with _progress_bar() as progress:
        result = a8kit.compare(
            *programs,
            new_files=for_new["files"],
            new_drives=for_new["drives"],
            new_options=cast(Options, own | _changed_options(for_old, for_new)),
            progress=progress,
            **for_old,
        )
    if as_json:
        echo_json(_comparison_report(result))
    else:
        click.echo(printable(str(result.difference or describe_agreement(result))))
    if result.difference or result.doubt:
        raise click.exceptions.Exit(1)


def _changed_options(old: dict[str, Any], new: dict[str, Any]) -> dict[str, Any]:
    """The options in which the new program's project differs from the old one's."""
    keys = (key for key in LAUNCH_KEYS if key in Options.__annotations__)
    usual = {key: Settings._field_defaults.get(key) for key in keys}
    old, new = usual | old, usual | new
    return {key: new[key] for key in usual if new[key] != old[key]}


def describe_agreement(result: Comparison) -> str:
    waits = result.waits_compared
    text = f"No difference at {counted(waits, 'wait')} for input"
    if result.line_coverage is not None:
        text += f", with {int(result.line_coverage * 100)}% of the old program's lines reached"
    if result.timing_differences:
        text += (
            f".\nAt {result.timing_differences:,} of them, they differed only in what speed decides"
        )
    if result.doubt:
        text += f".\nThat shows next to nothing: {result.doubt}"
    return f"{text}."


def _comparison_report(result: Comparison) -> dict[str, object]:
    report = result._asdict() | {
        "same": not (result.difference or result.doubt),
        "shows_little": result.shows_little,
    }
    if difference := result.difference:
        report["difference"] = {
            "inputs": difference.inputs,
            "parts": difference.parts,
            **{
                name: {"state": describe(view.halt), "screen": view.screen.text.splitlines()}
                for name, view in (("old", difference.old), ("new", difference.new))
            },
        }
    return report
