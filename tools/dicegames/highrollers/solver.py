"""Solves High Rollers: fewest turns alone, and the chance of winning between two players.

Banks only grow, so positions are solved from the goal backwards. A bust leads back to a position
whose value isn't known yet. But once the moves are fixed a turn's value is linear in that
unknown, so each cycle is solved exactly, and the moves are improved until they stop changing.
"""

from collections import Counter
from collections.abc import Callable
from functools import cache
from itertools import product
from typing import NamedTuple

from dicegames.highrollers.rules import BANKS, GOAL, STEP, may_bank, score

Policy = Callable[[int, int, int], bool]
"""Whether to bank, given bank, turn and the opponent's bank. Asked only where that is legal."""

ROLLS_BY_SCORE = dict(
    sorted(Counter(score((a, b, c)) for a, b, c in product(range(1, 7), repeat=3)).items())
)
ROLLS = sum(ROLLS_BY_SCORE.values())

_SCORING = [(points, rolls / ROLLS) for points, rolls in ROLLS_BY_SCORE.items() if points]
_SETTLED = 1e-13


class Choice(NamedTuple):
    """What each move is worth to the player who is to move."""

    roll: float
    bank: float | None
    """What banking is worth, or None where it is illegal."""


class _Turn(NamedTuple):
    choices: dict[int, Choice]
    """The choice at each point of the turn, by the turn's points."""
    gain: float
    bust_chance: float
    """The chance of a bust. The turn is worth `gain + bust_chance * (the value of a bust)`."""


def _play_turn(
    bank: int,
    won: float,
    bust: float,
    banked: Callable[[int], float],
    banks_at: Callable[[int], bool] | None = None,
) -> _Turn:
    """Work back through one turn, following `banks_at` or else taking the greater value."""
    choices = {}
    outcomes = {GOAL - bank: (won, 0.0)}
    for turn in reversed(range(0, GOAL - bank, STEP)):
        gain, bust_chance = 0.0, 1.0
        for points, chance in _SCORING:
            if later := outcomes.get(turn + points):
                gain += chance * later[0]
                bust_chance -= chance * (1 - later[1])
        roll = gain + bust_chance * bust
        stop = banked(bank + turn) if may_bank(bank, turn) else None
        choices[turn] = Choice(roll, stop)
        if stop is not None and (banks_at(turn) if banks_at else stop > roll):
            gain, bust_chance = stop, 0.0
        outcomes[turn] = gain, bust_chance
    return _Turn(choices, *outcomes[0])


@cache
def _solo_turns() -> dict[int, _Turn]:
    """Solve the game for a player alone. Values are minus the number of turns to come after this
    one.
    """
    solved: dict[int, _Turn] = {}
    value: dict[int, float] = {}
    for bank in reversed(BANKS):
        guess, value[bank] = 1.0, 0.0
        while abs(value[bank] - guess) > _SETTLED:
            guess = value[bank]
            turn = solved[bank] = _play_turn(bank, 0.0, guess, value.__getitem__)
            value[bank] = (turn.gain - 1) / (1 - turn.bust_chance)
    return solved


def turns_to_finish(bank: int, turn: int = 0) -> Choice:
    """The fewest expected turns for a player alone, this one included, after either move."""
    roll, stop = _solo_turns()[bank].choices[turn]
    return Choice(1 - roll, None if stop is None else 1 - stop)


def fewest_turns(bank: int, turn: int, opponent: int = 0) -> bool:
    """The policy that finishes soonest. It is the one that the listing's computer players use."""
    roll, stop = turns_to_finish(bank, turn)
    return stop is not None and stop < roll


def first_chance(bank: int, turn: int, opponent: int) -> bool:
    """The policy of banking whenever that is legal."""
    return True


def perfect(bank: int, turn: int, opponent: int) -> bool:
    """The policy that is best against a player who follows it too."""
    roll, stop = perfect_duel().chances(bank, turn, opponent)
    return stop is not None and stop > roll


_Position = tuple[int, int, int]
"""At the start of a turn: the player to move, their bank, and the other's bank."""


class Duel:
    """Two players' chances. A player with no policy makes the best reply to the other."""

    def __init__(self, first: Policy | None = None, second: Policy | None = None) -> None:
        self._policies = (first, second)
        # Players who are alike share their values.
        self._second = 0 if first is second else 1
        self._turns: dict[_Position, dict[int, Choice]] = {}
        self._chance: dict[_Position, float] = {}
        for ours, theirs in product(reversed(BANKS), repeat=2):
            if (0, ours, theirs) not in self._chance:
                self._solve((0, ours, theirs), (self._second, theirs, ours))

    @property
    def going_first(self) -> float:
        """The first player's chance of winning when they begin."""
        return self._chance[0, 0, 0]

    @property
    def over_both_seats(self) -> float:
        """The first player's chance when a coin decides who begins."""
        return (self.going_first + 1 - self._chance[self._second, 0, 0]) / 2

    def chances(self, bank: int, turn: int, opponent: int) -> Choice:
        """The first player's chance of winning after either move."""
        return self._turns[0, bank, opponent][turn]

    def _solve(self, mine: _Position, theirs: _Position) -> None:
        """Solve a position together with its mirror image.

        A bust leads from either of these positions to the other.
        """
        guess, ours, others = -1.0, 0.5, 0.5
        while abs(ours - guess) > _SETTLED:
            guess = ours
            self._turns[mine], a, p = self._turn(mine, bust=1 - others)
            self._turns[theirs], b, q = self._turn(theirs, bust=1 - ours)
            # ours = a + p * (1 - others), and others = b + q * (1 - ours).
            ours = (a + p * (1 - b - q)) / (1 - p * q)
            others = b + q * (1 - ours)
        self._chance[mine], self._chance[theirs] = ours, others

    def _turn(self, position: _Position, bust: float) -> _Turn:
        player, bank, opponent = position
        other, policy = self._second - player, self._policies[player]
        return _play_turn(
            bank,
            1.0,
            bust,
            lambda total: 1 - self._chance[other, opponent, total],
            (lambda turn: policy(bank, turn, opponent)) if policy else None,
        )


@cache
def perfect_duel() -> Duel:
    return Duel()
