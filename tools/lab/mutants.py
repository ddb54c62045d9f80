"""Tests the referees: each mutant of a listing must fail one of their trials, or be equivalent."""

import sys
import tempfile
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import Path

from a8kit import Atari, in_parallel, load_program
from a8kit.basic import Program
from a8kit.basic.mutation import Mutant, mutants
from dicegames.highrollers import proof as high_rollers
from dicegames.highrollers.rules import STEP
from dicegames.judging import MismatchError
from dicegames.listings import listing
from dicegames.sicbo import proof as sic_bo
from dicegames.trials import Subject, Trial, run_trial

EQUIVALENT: dict[str, dict[str, str]] = {
    "highrollers": {
        "1010 FOR S=0 TO SEATS": "there is no seat 0",
        **{
            f"1240 IF {test} THEN SCORE=SCORE+1000": "any two of the three comparisons will do"
            for test in (
                "PIPS(1)=PIPS(3) AND PIPS(2)=PIPS(3)",
                "PIPS(1)=PIPS(2) AND PIPS(1)=PIPS(3)",
            )
        },
    },
    "sicbo": {
        "1220 IF STAKE(BET)>=CHIP THEN AMOUNT=-CHIP": "for a stake of one chip, both take it all",
        **{f"{line} FOR BET=0 TO 50": "there is no bet 0" for line in (1310, 1430, 1510, 1710)},
    },
}
"""The mutants that change no rule, and why."""


def rule_lines(program: Program) -> Iterator[int]:
    """Those under a REM that starts with RULE."""
    is_rule = False
    for number, (first, *_) in program.lines:
        if first.keyword == "REM":
            is_rule = first.body.startswith(b"RULE")
        elif is_rule:
            yield number


def rule_mutants(game: str, step: int) -> list[Mutant]:
    reading = load_program(listing(game)).reading
    return list(mutants(reading, set(rule_lines(reading.program)), step))


def is_caught(mutant: Mutant, trials: list[Trial]) -> bool:
    """The trial that catches it moves to the front, since it tends to catch the next one too."""
    with tempfile.TemporaryDirectory() as folder, Atari() as atari:
        program = Path(folder, "MUTANT.BAS")
        program.write_bytes(mutant.reading.program.to_bytes())
        for index, trial in enumerate(trials):
            try:
                run_trial(trial, Subject(program, "make mutants"), atari)
            except MismatchError:
                trials.insert(0, trials.pop(index))
                return True
    return False


def _is_nth_caught(every: Sequence[Mutant], trials: list[Trial], index: int) -> bool:
    return is_caught(every[index], trials)


def _test(game: str, trials: list[Trial], step: int) -> bool:
    every = rule_mutants(game, step)
    print(f"{game}: {len(every)} mutants", flush=True)
    verdicts = in_parallel(partial(_is_nth_caught, every, trials), range(len(every)))
    survivors = []
    for mutant, caught in zip(every, verdicts, strict=True):
        if not caught:
            survivors.append(str(mutant))
            reason = EQUIVALENT[game].get(str(mutant))
            print(f"  {mutant}:", f"equivalent: {reason}" if reason else "MISSED", flush=True)
    missed = [mutant for mutant in survivors if mutant not in EQUIVALENT[game]]
    stale = [mutant for mutant in EQUIVALENT[game] if mutant not in survivors]
    for name in stale:
        print(f"  {name}: listed as equivalent, but it was caught or is gone")
    print(
        f"{game}: {len(every) - len(survivors)} caught, "
        f"{len(survivors) - len(missed)} equivalent, {len(missed)} missed"
    )
    return not (missed or stale)


if __name__ == "__main__":
    games = {
        "sicbo": (sic_bo.proof_trials(), 1),
        "highrollers": (high_rollers.proof_trials(), STEP),
    }
    passed = [_test(game, *games[game]) for game in sys.argv[1:] or games]
    sys.exit(not all(passed))
