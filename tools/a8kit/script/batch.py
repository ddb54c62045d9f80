"""One whole run with nobody at the keys: what `a8kit run` does."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, nullcontext
from typing import NamedTuple, Unpack

from a8kit.basic import Diagnostic
from a8kit.coverage.coverage import Coverage, LineTime
from a8kit.diagnostics import A8Error, StrPath, Warn
from a8kit.emulator.atari import DEFAULT_TIMEOUT, Atari, driver_of
from a8kit.emulator.devices.saving import DiskOutput, SavedElsewhereError, unfinished_writing
from a8kit.emulator.errors import EmulatorError, JamError
from a8kit.emulator.screen import Screen
from a8kit.files.launch import prepare_launch
from a8kit.files.outputs import Output, OutputKind
from a8kit.files.settings import Options
from a8kit.script.parsing import check_visible, read_script
from a8kit.script.steps import Step, follow, seed_of
from a8kit.signals import on_termination_signal


class RunPlan(NamedTuple):
    """What to do once the program has started, in this order, and what to keep."""

    script: StrPath | None = None
    until: str | None = None
    frames: int | None = None
    timeout: int = DEFAULT_TIMEOUT
    screenshot: StrPath | None = None
    gif: StrPath | None = None
    save_disk: StrPath | None = None
    wav: StrPath | None = None
    printer: StrPath | None = None
    profile: bool = False
    force: bool = False


class Outcome(NamedTuple):
    screen: Screen
    frames: int
    seed: int
    profile: list[LineTime]
    failures: list[A8Error]
    """What ended the run, if it failed, and then each output that couldn't be saved as asked."""
    warnings: list[Diagnostic]
    saved_disk: str | None
    """The path at which the disk was saved, which may differ from the path that was asked for."""


class RunInterruptedError(A8Error):
    """The run was stopped by Ctrl-C, or by another signal that asks a process to end."""


def run_unattended(
    program: str,
    plan: RunPlan,
    warn: Warn,
    *,
    files: Sequence[str] = (),
    drives: Sequence[str] = (),
    **options: Unpack[Options],
) -> Outcome:
    """Run a program by a plan, with nobody at the keys.

    A run that fails or is interrupted still leaves its disk, its pictures and its profile.
    """
    output = None if plan.save_disk is None else DiskOutput(plan.save_disk, plan.force)
    steps = [] if plan.script is None else read_script(plan.script)
    options.setdefault("seed", seed_of(steps))
    launch = prepare_launch(program, files, drives, options)
    _check(plan, [program, *launch.inputs])
    if output:
        output.check(launch)
    for each in launch.main.warnings if launch.main else ():
        warn(each)
    if coverage := Coverage() if plan.profile else None:
        coverage.samples_machine_code = True
    signals: list[bool] = []
    failures: list[A8Error] = []
    warnings = list(launch.warnings)
    with (
        on_termination_signal(lambda: signals.append(True), unless_ignored=True),
        Atari(timeout=plan.timeout, coverage=coverage) as atari,
    ):
        atari.run(launch)
        if plan.wav is not None:
            atari.listen()
        recording = nullcontext() if plan.gif is None else atari.record(plan.gif)
        with _noting(failures), recording, _noting(failures), _interruptible(atari, signals):
            _follow(atari, steps, plan)
        saved_disk = _save_disk(atari, output, failures, warnings) if output else None
        _save_what_it_made(atari, plan, failures)
        profile = coverage.profile() if coverage else []
        return Outcome(
            atari.screen, atari.frame, atari.seed, profile, failures, warnings, saved_disk
        )


def _check(plan: RunPlan, inputs: list[StrPath]) -> None:
    if plan.until is not None:
        check_visible(plan.until)
    kinds = (
        (plan.screenshot, OutputKind.PICTURE),
        (plan.gif, OutputKind.PICTURE),
        (plan.wav, OutputKind.SOUND),
        (plan.printer, OutputKind.TEXT),
    )
    for path, kind in kinds:
        if path is not None:
            Output(path, kind, [*inputs, str(plan.script or "")])


def _save_what_it_made(atari: Atari, plan: RunPlan, failures: list[A8Error]) -> None:
    if plan.screenshot is not None:
        with _noting(failures):
            atari.screenshot(plan.screenshot)
    if plan.printer is not None:
        with _noting(failures):
            Output(plan.printer, OutputKind.TEXT).write(atari.printed.encode())
    if plan.wav is not None:
        with _noting(failures):
            atari.save_sound(plan.wav)


@contextmanager
def _noting(failures: list[A8Error]) -> Iterator[None]:
    """Catch an `A8Error` and append it to `failures`, so that the other outputs are still saved."""
    try:
        yield
    except A8Error as failure:
        if isinstance(failure, EmulatorError) and not isinstance(failure, JamError):
            raise  # The emulator has gone, and with it all that there was to keep.
        failures.append(failure)


@contextmanager
def _interruptible(atari: Atari, signals: list[bool]) -> Iterator[None]:
    """Raise `RunInterruptedError` at the emulator's next stop after a signal.

    At any other moment, the machine's state couldn't be read.
    """

    def heed(_: object) -> None:
        if signals:
            raise RunInterruptedError(f"interrupted at frame {atari.frame:,}")

    with driver_of(atari).machine.subscribed(heed):
        yield


def _save_disk(
    atari: Atari, output: DiskOutput, failures: list[A8Error], warnings: list[Diagnostic]
) -> str | None:
    with _noting(failures):
        unfinished = unfinished_writing(atari.read)
        output.save(atari.disk_image(), unfinished, warnings.append)
        return output.path
    return failures[-1].path if isinstance(failures[-1], SavedElsewhereError) else None


def _follow(atari: Atari, steps: Sequence[Step], plan: RunPlan) -> None:
    follow(steps, atari)
    if plan.until is not None:
        atari.expect(plan.until)
    if plan.frames is not None:
        atari.wait(plan.frames)
    if plan.until is None and plan.frames is None:
        if not steps:
            atari.wait_for_prompt()
        elif steps[-1].is_input and not steps[-1].line:
            atari.wait_for_input()
