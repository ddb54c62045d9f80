"""Runs refereed trials through `a8kit.verify`, each on a machine of its own."""

import os
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from random import Random
from typing import Any, NamedTuple

from a8kit import Atari, EmulatorError, ProgramFile, RunError, verify
from dicegames.judging import Judge, MismatchError, Tally

_TIMEOUT = 3600
"""The bound on a wait, in frames. No move of either game takes a minute."""


class Trial(NamedTuple):
    name: str
    script: Callable[[Judge], None]
    """Plays from power-on, and raises `MismatchError` at the first thing that is wrong."""
    seed: int | None = None
    """None if any will do, as in a proof, which dictates its dice."""
    flags: str = "--exhaustive"
    """What repeats it on the command line."""


class Subject(NamedTuple):
    """The program on trial."""

    program: str | os.PathLike[str] | ProgramFile
    command: str
    """The command that repeats a trial, less the trial's own flags."""
    options: dict[str, Any] = {}  # noqa: RUF012 (never changed)
    """The options for `Atari.run`."""

    @property
    def run_options(self) -> dict[str, Any]:
        # No dice game needs sprites to collide, and the emulator is twice as fast without that.
        return {"collisions": False, **self.options}


def run_trial(trial: Trial, subject: Subject, atari: Atari) -> Tally:
    """Run one trial in this process."""
    atari.run(subject.program, seed=trial.seed or 0, **subject.run_options)
    return _play({atari.seed: trial}, subject, atari, Random(atari.seed))


def run_trials(
    trials: Sequence[Trial], subject: Subject, on_done: Callable[[], object] = lambda: None
) -> Tally:
    """Run trials on all cores. A `MismatchError` tells of one trial for each cause of failure."""
    by_seed = {index if it.seed is None else it.seed: it for index, it in enumerate(trials)}
    oracle = partial(_play, by_seed, subject)
    verdict = verify(subject.program, oracle, by_seed, progress=on_done, **subject.run_options)
    if not verdict.passed:
        raise MismatchError("\n\n".join(failure.message for failure in verdict.failures))
    total = Tally()
    for tally in verdict.results:
        total.add(tally)
    return total


def _play(trials: Mapping[int, Trial], subject: Subject, atari: Atari, chance: Random) -> Tally:
    has_basic = subject.options.get("target") != "native"
    trial, judge = trials[atari.seed], Judge(atari, chance, has_basic)
    atari.timeout = _TIMEOUT
    try:
        trial.script(judge)
    except Exception as error:
        # The driver's own failures come with the screen, and a dead emulator has none.
        has_screen = not isinstance(error, RunError | EmulatorError)
        story = [
            *([atari.screen.framed()] if has_screen else []),
            f"seed: {atari.seed}",
            f"moves: {judge.history()}",
            f"repeat it with: {subject.command} {trial.flags}",
        ]
        if isinstance(error, MismatchError | RunError):
            mismatch = MismatchError("\n".join([f"{trial.name}: {error}", *story]))
            # Failures are grouped by where they were raised.
            raise mismatch.with_traceback(error.__traceback__) from None
        # A fault in a table class is best shown by its traceback.
        error.add_note("\n".join(story))
        raise
    judge.tally.frames = atari.frame
    return judge.tally
