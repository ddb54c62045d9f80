"""A chi-squared test of each game's own dice, thrown with the emulated chip's random numbers."""

import math
import sys
from collections import Counter
from collections.abc import Callable
from typing import NamedTuple

from dicegames.dice import ALL_ROLLS, Dice
from dicegames.highrollers import referee as high_rollers
from dicegames.judging import Judge
from dicegames.listings import listing
from dicegames.sicbo import referee as sic_bo
from dicegames.trials import Subject, Trial, run_trials

ROLLS = 10_800
_RUNS = 20
_SIGNIFICANCE = 0.001


class Verdict(NamedTuple):
    chi_squared: float
    p: float
    """The chance that fair dice give a larger chi-squared."""

    @property
    def is_fair(self) -> bool:
        """Dice that come out too evenly are no more random than dice that are loaded."""
        return _SIGNIFICANCE < self.p < 1 - _SIGNIFICANCE


def judge_rolls(rolls: Counter[Dice]) -> Verdict:
    expected = rolls.total() / len(ALL_ROLLS)
    chi_squared = sum((rolls[dice] - expected) ** 2 for dice in ALL_ROLLS) / expected
    # Wilson and Hilferty's approximation, which is close with this many degrees of freedom.
    variance = 2 / (9 * (len(ALL_ROLLS) - 1))
    z = ((chi_squared / (len(ALL_ROLLS) - 1)) ** (1 / 3) - 1 + variance) / math.sqrt(variance)
    return Verdict(chi_squared, math.erfc(z / math.sqrt(2)) / 2)


def _roll_high_rollers(judge: Judge) -> None:
    referee = high_rollers.Referee(judge)
    referee.sit_down(high_rollers.NAMES[:2])
    for _ in range(ROLLS // _RUNS):
        if referee.game.is_over:
            referee.play_again()
        referee.roll()


def _roll_sic_bo(judge: Judge) -> None:
    referee = sic_bo.Referee(judge)
    referee.sit_down("standard")
    # A roll needs a stake, and with the smallest chip the money outlasts any run.
    referee.choose_chip(1)
    for _ in range(ROLLS // _RUNS):
        referee.place()
        referee.roll()


def _test(game: str, script: Callable[[Judge], None]) -> bool:
    # The driver's own seeded generator would put itself on trial, not the game's dice.
    subject = Subject(listing(game), "make prove", {"hardware_rnd": True})
    trials = [Trial(f"dice, seed {seed}", script, seed, "") for seed in range(_RUNS)]
    rolls = run_trials(trials, subject).rolls
    verdict = judge_rolls(rolls)
    print(
        f"{game}: {rolls.total():,} rolls, chi-squared {verdict.chi_squared:.1f} "
        f"on {len(ALL_ROLLS) - 1} degrees of freedom, p = {verdict.p:.3f}: "
        f"{'PASS' if verdict.is_fair else 'FAIL'}",
        flush=True,
    )
    return verdict.is_fair


if __name__ == "__main__":
    sys.exit(not all([_test("highrollers", _roll_high_rollers), _test("sicbo", _roll_sic_bo)]))
