"""One whole run with nobody at the keys: what `a8kit run` does."""

from collections.abc import Callable, Sequence
from contextlib import nullcontext
from typing import TYPE_CHECKING, NamedTuple, Unpack

from a8kit.emulator.atari import DEFAULT_TIMEOUT, Atari
from a8kit.emulator.debug.coverage import Coverage, LineTime
from a8kit.emulator.devices.drives import check_disk_output
from a8kit.emulator.errors import RunError
from a8kit.emulator.machine.screen import Screen
from a8kit.emulator.options import Options
from a8kit.host.files import StrPath
from a8kit.host.images import save_image
from a8kit.host.kinds import Kind, is_image_file
from a8kit.host.outputs import Output
from a8kit.host.programs import load_program
from a8kit.runner.script import Step, check_visible, read_script

if TYPE_CHECKING:
    from a8kit.basic import Diagnostic


class Plan(NamedTuple):
    """What to do once the program has started, in this order, and what to keep."""

    script: StrPath | None = None
    until: str | None = None
    frames: int | None = None
    timeout: int = DEFAULT_TIMEOUT
    screenshot: StrPath | None = None
    gif: StrPath | None = None
    save_disk: StrPath | None = None
    profile: bool = False


class Outcome(NamedTuple):
    screen: Screen
    frames: int
    seed: int
    profile: list[LineTime]
    failure: RunError | None


def run_unattended(
    program: str,
    plan: Plan,
    warn: Callable[[Sequence["Diagnostic"]], None],
    *,
    files: Sequence[str] = (),
    drives: Sequence[str] = (),
    **options: Unpack[Options],
) -> Outcome:
    """A run that fails still leaves its pictures, its disk and its profile, to show why."""
    _check(plan, program, [*files, *drives])
    steps = [] if plan.script is None else read_script(plan.script)
    source = None if is_image_file(program) else load_program(program)
    if source:
        warn(source.warnings)
    coverage = Coverage() if plan.profile else None
    with Atari(timeout=plan.timeout, coverage=coverage, **options) as atari:
        atari.run(source or program, files=files, drives=drives)
        with nullcontext() if plan.gif is None else atari.record(plan.gif):
            failure = _follow(atari, steps, plan)
        if plan.screenshot is not None:
            atari.screenshot(plan.screenshot)
        if plan.save_disk is not None:
            save_image(plan.save_disk, atari.disk_image())
        profile = coverage.profile() if coverage else []
        return Outcome(atari.screen, atari.frame, atari.seed, profile, failure)


def _check(plan: Plan, program: str, others: list[str]) -> None:
    if plan.until is not None:
        check_visible(plan.until)
    for picture in (plan.screenshot, plan.gif):
        if picture is not None:
            Output(picture, Kind.PICTURE, [program, *others, str(plan.script or "")])
    if plan.save_disk is not None:
        check_disk_output(plan.save_disk, program, others)


def _follow(atari: Atari, steps: Sequence[Step], plan: Plan) -> RunError | None:
    for step in steps:
        try:
            step.action(atari)
        except RunError as failure:
            failure.args = (f"{step.place}: {failure}",)
            return failure
    try:
        if plan.until is not None:
            atari.expect(plan.until)
        if plan.frames is not None:
            atari.wait(plan.frames)
        if plan.until is None and plan.frames is None:
            if not steps:
                atari.wait_for_prompt()
            elif steps[-1].is_input:
                atari.wait_for_input()
    except RunError as failure:
        return failure
    return None
