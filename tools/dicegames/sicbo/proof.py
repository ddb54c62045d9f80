"""The exhaustive run: every roll with a stake on every bet, and the edges of the money rules."""

from collections.abc import Sequence
from functools import partial

from dicegames.dice import ALL_ROLLS, Dice
from dicegames.judging import Judge
from dicegames.sicbo.referee import Referee
from dicegames.sicbo.rules import BANK_BROKEN, BANKROLL, BETS, PAY_TABLES, STAKE_LIMIT
from dicegames.trials import Trial

_PARTS = 5
_SMALL_WINS, _SMALL_LOSES = (1, 2, 4), (6, 5, 4)


def proof_trials() -> list[Trial]:
    """Split the proof into trials.

    Each part takes rolls from all over, so that a fault tends to show in the first.
    """
    return [
        Trial("limits", _try_limits),
        *(
            Trial(
                f"{pays} pays, part {part + 1}", partial(_try_rolls, pays, ALL_ROLLS[part::_PARTS])
            )
            for part in range(_PARTS)
            for pays in PAY_TABLES
        ),
    ]


def _try_rolls(pay_table: str, rolls: Sequence[Dice], judge: Judge) -> None:
    referee = Referee(judge)
    referee.sit_down(pay_table)
    for index, bet in enumerate(BETS):
        referee.move_to(bet)
        for _ in range(1 + index % 3):
            referee.place()
    for index, dice in enumerate(rolls):
        if index:
            referee.put(BANKROLL)
            referee.repeat()
        referee.roll(dice)
        judge.count("rolls with all 50 bets staked")


def _try_limits(judge: Judge) -> None:
    referee = Referee(judge)
    referee.sit_down("standard")
    _try_stakes(referee)
    _try_repeats(referee)
    _try_endings(referee)


def _stake(referee: Referee, bet: str, chip: int, times: int = 1) -> None:
    referee.move_to(bet)
    referee.choose_chip(chip)
    for _ in range(times):
        referee.place()


def _try_stakes(referee: Referee) -> None:
    """Try stakes up to the limit and past it, back to nothing, and with the bankroll's
    last chip.
    """
    referee.repeat()
    referee.take_back()
    _stake(referee, "small", 100, STAKE_LIMIT // 100 + 1)
    _stake(referee, "small", 1)
    referee.take_back()
    referee.choose_chip(100)
    for _ in range(STAKE_LIMIT // 100 + 1):
        referee.take_back()
    for bet in ("single 6", "small"):
        _stake(referee, bet, 1)
    referee.take_back()
    referee.place()
    referee.clear()
    referee.put(10)
    _stake(referee, "small", 5, 3)


def _try_repeats(referee: Referee) -> None:
    """Try repeating bets: with just enough money, one short, over other stakes, and after
    no bets.
    """
    referee.roll(_SMALL_WINS)
    referee.roll(_SMALL_LOSES)
    for bankroll in (9, 10):
        referee.put(bankroll)
        _stake(referee, "big", 1)
        referee.repeat()
        referee.clear()
    _stake(referee, "small", 1)
    referee.roll(_SMALL_LOSES)
    referee.repeat()


def _try_endings(referee: Referee) -> None:
    """Try one short of each ending, the ending itself, and the largest numbers that can
    be shown.
    """
    referee.put(1)
    referee.roll(_SMALL_LOSES)
    referee.repeat()
    referee.roll(_SMALL_LOSES)
    for short in (1, 0):
        referee.sit_down("macau")
        referee.repeat()
        _stake(referee, "small", 1)
        referee.put(BANK_BROKEN - 2 - short)
        referee.roll(_SMALL_WINS)
        if short:
            referee.repeat()
            referee.leave()
    referee.sit_down("standard")
    referee.put(BANK_BROKEN - 1)
    for bet in ("any triple", "double 2", "triple 2", "total 6", "single 2"):
        _stake(referee, bet, 100, STAKE_LIMIT // 100)
    referee.roll((2, 2, 2))
