"""The commands that start the emulator: run, play and doctor."""

import os
from collections.abc import Iterator, Sequence
from typing import Any

import click

import a8kit
from a8kit.cli.shared.emulator_options import machine_options, seed_option, starting_options
from a8kit.cli.shared.options import given, json_option, together
from a8kit.cli.shared.projects import starting
from a8kit.cli.shared.reports import echo_json, tell, warn
from a8kit.coverage.coverage import LineTime
from a8kit.diagnostics import A8Error, printable
from a8kit.emulator.atari import DEFAULT_TIMEOUT
from a8kit.emulator.errors import BasicError, JamError, RunError
from a8kit.files.configuration import user_file
from a8kit.files.host import require_emulator_host
from a8kit.files.interpreter import open_interpreter, open_users_turbo
from a8kit.files.project import MACHINE_KEYS, Project, SettingOrigin, users_turbo
from a8kit.script.batch import Outcome, RunPlan, run_unattended
from a8kit.script.parsing import FRAME_LIMIT

_FRAMES = click.IntRange(1, FRAME_LIMIT)
_PROFILE_LINES, _PROFILE_TEXT = 20, 60

_run_and_play_options = together(
    click.argument("program", metavar="[PROGRAM|IMAGE]", required=False),
    click.option("--save-disk", metavar="OUT.ATR", help="Keep drive 1 as the program leaves it."),
    click.option(
        "--force", is_flag=True, help="Let --save-disk replace a disk, and keep none of its files."
    ),
    click.option("--printer", metavar="OUT.TXT", help="Keep what the program sends to P:."),
    starting_options,
    click.option(
        "--no-basic",
        "basic",
        flag_value=False,
        default=None,
        help="Switch BASIC off, for a machine-code disk.",
    ),
    click.option(
        "--no-sio-patch",
        "sio_patch",
        flag_value=False,
        default=None,
        help="Run the disks at the speed of real drives.",
    ),
)


@click.command()
@click.option("--script", metavar="FILE", help="Steps to follow: type, press, stick, expect...")
@click.option("--until", metavar="TEXT", help="Stop when this text appears.")
@click.option("--frames", type=_FRAMES, metavar="N", help="Stop after N more frames.")
@click.option(
    "--timeout",
    type=_FRAMES,
    metavar="FRAMES",
    default=DEFAULT_TIMEOUT,
    help=f"The longest wait.  [default: {DEFAULT_TIMEOUT}]",
)
@seed_option("the script's, or 0")
@click.option("--screenshot", metavar="OUT.PNG", help="Save a picture of the last screen.")
@click.option("--gif", metavar="OUT.GIF", help="Save the whole run as an animation.")
@click.option("--wav", metavar="OUT.WAV", help="Save the sound. That takes as long as it lasts.")
@click.option("--profile", is_flag=True, help="Show the lines where emulated time went.")
@click.option(
    "--no-collisions",
    "collisions",
    flag_value=False,
    default=None,
    help="Run faster, without detecting players' collisions.",
)
@_run_and_play_options
@json_option
def run(program: str | None, as_json: bool, **options: Any) -> None:
    """Run a program, image, executable or cartridge, and print its last screen.

    With no --script, --until or --frames, it runs until BASIC is back at its prompt. A BASIC
    error, a jam, or a wait that is never met, gives exit status 1.
    """
    plan = RunPlan(**{name: options.pop(name) for name in RunPlan._fields})
    program, options = starting(program, options)
    outcome = run_unattended(program, plan, warn, **options)
    if as_json:
        echo_json(_run_report(outcome, plan))
    else:
        # The reports of these failures show the screen themselves.
        is_shown = any(isinstance(it, RunError | JamError) for it in outcome.failures)
        parts = [] if is_shown else [outcome.screen.text]
        parts += ["\n".join(_profile_table(outcome.profile))] if plan.profile else []
        if parts:
            click.echo("\n\n".join(parts))
    for failure in outcome.failures:
        tell(str(failure))
    warn(*outcome.warnings)
    if outcome.failures:
        raise click.exceptions.Exit(1)


def _run_report(outcome: Outcome, plan: RunPlan) -> dict[str, object]:
    return {
        "ok": not outcome.failures,
        "screen": outcome.screen.text.splitlines(),
        "frames": outcome.frames,
        "seed": outcome.seed,
        "error": _error_report(outcome.failures[0]) if outcome.failures else None,
        "profile": [line._asdict() for line in outcome.profile] if plan.profile else None,
        "saved_disk": outcome.saved_disk,
    }


def _error_report(failure: A8Error) -> dict[str, object]:
    report: dict[str, object] = {
        "message": printable(str(failure.diagnostics[0])),
        "number": failure.number if isinstance(failure, BasicError) else None,
        "line": failure.line if isinstance(failure, BasicError | JamError) else None,
        "row": failure.row if isinstance(failure, BasicError | JamError) else None,
    }
    if isinstance(failure, JamError):
        report["address"] = failure.address
    return report


def _profile_table(lines: Sequence[LineTime]) -> Iterator[str]:
    total = sum(line.seconds for line in lines)
    if not total:
        yield "no profile: no line of a known BASIC program ran"
        return
    has_several_files = len({line.file for line in lines}) > 1
    yield f"{'Time':>6}  {'Seconds':>8}  {'Runs':>8}  Line"
    for line in lines[:_PROFILE_LINES]:
        place = f"{printable(line.file.rpartition('/')[2])}: " if has_several_files else ""
        text = (
            line.text if len(line.text) <= _PROFILE_TEXT else f"{line.text[: _PROFILE_TEXT - 1]}…"
        )
        runs = f"{line.hits:,}" if line.hits else ""
        yield f"{line.seconds / total:6.1%}  {line.seconds:8.3f}  {runs:>8}  {place}{text}"
    if rest := lines[_PROFILE_LINES:]:
        seconds = sum(line.seconds for line in rest)
        yield f"{seconds / total:6.1%}  {seconds:8.3f}  {'':8}  the other lines ({len(rest)})"


@click.command()
@click.option(
    "--terminal/--window",
    default=None,
    help="Where to play.  [default: a window, if there is a display]",
)
@seed_option("a new one")
@click.option(
    "--record", metavar="OUT.PY|OUT.TXT", help="Write your game as a pytest test, or as a script."
)
@click.option("--paddles", is_flag=True, help="The mouse turns paddles 0 and 1.")
@click.option("--second-stick", is_flag=True, help="W, A, S, D and the left Ctrl are port 2.")
@click.option(
    "--cursor-keys",
    is_flag=True,
    help="The arrows move the cursor, and the keypad is the joystick.",
)
@click.option("--gamepad", is_flag=True, help="The first gamepad is the joystick in port 1.")
@click.option(
    "--emulator-option",
    "emulator_options",
    metavar="WORD",
    multiple=True,
    help="Add a word to atari800's command line, as in --emulator-option=-fullscreen.",
)
@_run_and_play_options
def play(program: str | None, record: str | None, **options: Any) -> None:
    """Play a program, image, executable or cartridge, in a window or in the terminal.

    The arrow keys are the joystick and Tab is its trigger. F4, F3 and F2 are START, SELECT and
    OPTION, and F9 quits.
    """
    program, options = starting(program, options)
    if record is None:
        a8kit.play(program, announce=tell, **options)
    else:
        from a8kit.generate.record import recording

        recording.record(program, record, announce=tell, **options)


@click.command()
@machine_options
@json_option
def doctor(as_json: bool, **options: Any) -> None:
    """Say where each setting comes from, and prove the emulator and the ROMs with a boot."""
    require_emulator_host()
    from a8kit.emulator.doctor import examine

    project, options = Project.of(), given(options)
    settings = list(project.origins(options))
    if path := project.interpreter():
        open_interpreter(path)
    elif turbo := users_turbo():
        open_users_turbo(turbo)
    checks = list(examine(**project.settle(options, MACHINE_KEYS)))
    ok = all(check.ok for check in checks)
    if as_json:
        report = {"ok": ok, "checks": [check._asdict() for check in checks]}
        files = {"project_file": project.file, "user_file": user_file()}
        echo_json(report | files | {"settings": [it._asdict() for it in settings]})
    else:
        for name, passed, detail in checks:
            row = f"{'ok' if passed else 'FAIL':4}  {name:9}  {printable(detail)}"
            click.echo(row.replace("\n", "\n" + " " * 17))
        click.echo(printable("\n".join(_settings_table(project, settings))))
    if not ok:
        raise click.exceptions.Exit(1)


def _settings_table(project: Project, settings: list[SettingOrigin]) -> Iterator[str]:
    yield f"\nThe project's settings: {project.file or 'none here or above'}"
    yield f"Your own: {user_file()}" + ("" if os.path.isfile(user_file()) else " (not there)")
    for name, value, origin in settings:
        yield f"  {name:11}  {value or 'built in'}  ({origin})"
