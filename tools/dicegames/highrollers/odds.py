"""The article's odds as exact fractions, the solver's figures, and its strategy as a chart."""

from fractions import Fraction
from typing import NamedTuple

from a8kit import A8Error
from dicegames.highrollers import solver
from dicegames.highrollers.rules import BANKS, GOAL, OPENING, STEP
from dicegames.highrollers.solver import ROLLS, ROLLS_BY_SCORE, Choice, Duel

_ROLL, _BANK = "·", "█"
_TICK = 500


class RollOdds(NamedTuple):
    """What one roll does from a total of bank and turn."""

    wins: Fraction
    goes_on: Fraction
    busts: Fraction


class Advice(NamedTuple):
    move: str
    odds: RollOdds
    turns: Choice
    """The expected turns to finish alone, after either move."""
    chances: Choice | None
    """The chance of beating a perfect opponent, after either move."""


def roll_odds(total: int) -> RollOdds:
    wins = ROLLS_BY_SCORE.get(GOAL - total, 0)
    goes_on = sum(rolls for points, rolls in ROLLS_BY_SCORE.items() if 0 < points < GOAL - total)
    return RollOdds(*(Fraction(rolls, ROLLS) for rolls in (wins, goes_on, ROLLS - wins - goes_on)))


def highest_safe_total() -> int:
    """The highest total from which no roll goes over."""
    return GOAL - max(ROLLS_BY_SCORE)


def solution() -> dict[str, float]:
    def against(policy: solver.Policy, opponent: solver.Policy | None) -> float:
        return Duel(policy, opponent).over_both_seats

    return {
        **{f"turns_from_{it}": solver.turns_to_finish(it).roll for it in (0, 2900, 2950)},
        "first_of_two_perfect_players": solver.perfect_duel().going_first,
        "fewest_turns_against_perfect": against(solver.fewest_turns, solver.perfect),
        "fewest_turns_against_best_reply": against(solver.fewest_turns, None),
        "banking_at_once_against_perfect": against(solver.first_chance, solver.perfect),
    }


def advise(bank: int, turn: int, opponent: int | None = None) -> Advice:
    """Roll or bank? With an opponent's bank the aim is to win, and without it to finish soonest."""
    _check_bank("a bank", bank)
    if turn not in range(0, GOAL - bank, STEP):
        raise A8Error(
            f"with a bank of {bank}, a turn is a multiple of {STEP} "
            f"from 0 to {GOAL - bank - STEP}, not {turn}"
        )
    should_bank = _policy(opponent)(bank, turn, opponent or 0)
    return Advice(
        "bank" if should_bank else "roll",
        roll_odds(bank + turn),
        solver.turns_to_finish(bank, turn),
        None if opponent is None else solver.perfect_duel().chances(bank, turn, opponent),
    )


def strategy(opponent: int | None = None) -> dict[int, list[int]]:
    """For each bank, the turns at which to bank."""
    policy = _policy(opponent)
    return {
        bank: [turn for turn in range(0, GOAL - bank, STEP) if policy(bank, turn, opponent or 0)]
        for bank in BANKS
    }


def chart(opponent: int | None = None) -> str:
    """Draw the strategy, with a row for each bank and a column for each turn."""
    scale = "".join(f"{turn:<{_TICK // STEP}}" for turn in range(0, GOAL, _TICK))
    lines = [f"{_ROLL} roll   {_BANK} bank", f" turn {scale}".rstrip(), " bank"]
    for bank, stops in strategy(opponent).items():
        cells = (_BANK if turn in stops else _ROLL for turn in range(0, GOAL - bank, STEP))
        lines.append(f"{bank:5} {''.join(cells)}")
    return "\n".join(lines)


def _policy(opponent: int | None) -> solver.Policy:
    if opponent is None:
        return solver.fewest_turns
    _check_bank("the opponent's bank", opponent)
    return solver.perfect


def _check_bank(what: str, bank: int) -> None:
    if bank not in BANKS:
        raise A8Error(
            f"{what} is 0, or a multiple of {STEP} from {OPENING} to {GOAL - STEP}, not {bank}"
        )
