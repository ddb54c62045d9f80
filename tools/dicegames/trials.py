"""Runs refereed trials, each on a machine of its own, on all cores."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

from a8kit import Atari, EmulatorError, ProgramFile, RunError, in_parallel
from dicegames.judging import Judge, MismatchError, Tally

_TIMEOUT = 3600
"""The bound on a wait, in frames. No move of either game takes a minute."""


class Trial(NamedTuple):
    name: str
    script: Callable[[Judge], None]
    """Plays from power-on, and raises `MismatchError` at the first thing that is wrong."""
    seed: int = 0
    flags: str = "--exhaustive"
    """What repeats it on the command line."""


class Subject(NamedTuple):
    """The program on trial."""

    program: str | os.PathLike[str] | ProgramFile
    command: str
    """The command that repeats a trial, less the trial's own flags."""
    options: dict[str, Any] = {}  # noqa: RUF012 (never changed)
    """The options for `Atari.run`."""


def run_trial(trial: Trial, subject: Subject, atari: Atari) -> Tally:
    atari.timeout = _TIMEOUT
    # No dice game needs sprites to collide, and the emulator is twice as fast without that.
    atari.run(subject.program, seed=trial.seed, collisions=False, **subject.options)
    judge = Judge(atari)
    try:
        trial.script(judge)
    except Exception as error:
        # The driver's own failures come with the screen, and a dead emulator has none.
        has_screen = not isinstance(error, RunError | EmulatorError)
        story = [
            *([atari.screen.framed()] if has_screen else []),
            f"seed: {trial.seed}",
            f"moves: {judge.history()}",
            f"repeat it with: {subject.command} {trial.flags}",
        ]
        if isinstance(error, MismatchError | RunError):
            raise MismatchError("\n".join([f"{trial.name}: {error}", *story])) from None
        # A fault in a table class is best shown by its traceback.
        error.add_note("\n".join(story))
        raise
    judge.tally.frames = atari.frame
    return judge.tally


def run_trials(
    trials: Sequence[Trial], subject: Subject, on_done: Callable[[], object] = lambda: None
) -> Tally:
    """Run trials on all cores. The first in order that has a `MismatchError` raises it."""
    total = Tally()
    for tally in in_parallel(partial(_run_on_a_new_machine, trials, subject), range(len(trials))):
        total.add(tally)
        on_done()
    return total


def _run_on_a_new_machine(trials: Sequence[Trial], subject: Subject, index: int) -> Tally:
    with Atari() as atari:
        return run_trial(trials[index], subject, atari)
