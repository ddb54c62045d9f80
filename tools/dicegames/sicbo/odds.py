"""Each bet's chance, pay and house edge, counted from the oracle over all rolls."""

from fractions import Fraction
from typing import NamedTuple

from dicegames.dice import ALL_ROLLS
from dicegames.sicbo.rules import PAY_TABLES, Bet


class Terms(NamedTuple):
    pays: list[int]
    """Every pay, to 1, that the bet can bring."""
    edge: Fraction
    """The share of a stake that the house keeps in the long run."""


class BetOdds(NamedTuple):
    winning_rolls: int
    chance: Fraction
    terms: dict[str, Terms]
    """The bet's terms, by pay table."""


def bet_odds(bet: Bet) -> BetOdds:
    winning = [dice for dice in ALL_ROLLS if bet.wins(dice)]
    losing_rolls = len(ALL_ROLLS) - len(winning)
    terms = {}
    for pay_table in PAY_TABLES:
        winnings = [bet.winnings(dice, pay_table) for dice in winning]
        edge = Fraction(losing_rolls - sum(winnings), len(ALL_ROLLS))
        terms[pay_table] = Terms(sorted(set(winnings)), edge)
    return BetOdds(len(winning), Fraction(len(winning), len(ALL_ROLLS)), terms)
