"""The rules of Sic Bo: the oracle. Each bet is a predicate on the dice, and has no number."""

from collections.abc import Callable, Iterator, Mapping
from enum import Enum
from itertools import combinations
from types import MappingProxyType
from typing import NamedTuple

PAY_TABLES = ("standard", "macau")
CHIPS = (1, 5, 25, 100)
BANKROLL = 1000
STAKE_LIMIT = 500
BANK_BROKEN = 1_000_000

Dice = tuple[int, int, int]

_FACES = range(1, 7)
_TOTAL_PAYS = {
    (4, 17): (60, 50),
    (5, 16): (30, 18),
    (6, 15): (17, 14),
    (7, 14): (12, 12),
    (8, 13): (8, 8),
    (9, 12): (6, 6),
    (10, 11): (6, 6),
}


class Bet(NamedTuple):
    name: str
    wins: Callable[[Dice], bool]
    pays: tuple[int, int]
    """What the bet pays, to 1, in the order of `PAY_TABLES`."""
    face: int | None = None
    """The face, if the bet is on one. Such a bet is paid once for each die that shows it."""

    def pay(self, pay_table: str) -> int:
        return self.pays[PAY_TABLES.index(pay_table)]

    def winnings(self, dice: Dice, pay_table: str) -> int:
        """What a stake of 1 wins, beside getting itself back. 0 for a loser."""
        times = dice.count(self.face) if self.face else 1
        return self.pay(pay_table) * times if self.wins(dice) else 0


def _is_triple(dice: Dice) -> bool:
    return len(set(dice)) == 1


def _total(total: int) -> Bet:
    pays = next(pays for totals, pays in _TOTAL_PAYS.items() if total in totals)
    return Bet(f"total {total}", lambda dice: sum(dice) == total, pays)


def _double(face: int) -> Bet:
    return Bet(f"double {face}", lambda dice: dice.count(face) >= 2, (10, 8))


def _triple(face: int) -> Bet:
    return Bet(f"triple {face}", lambda dice: dice.count(face) == 3, (180, 150))


def _pair(one: int, other: int) -> Bet:
    return Bet(f"pair {one}-{other}", lambda dice: one in dice and other in dice, (5, 5))


def _single(face: int) -> Bet:
    return Bet(f"single {face}", lambda dice: face in dice, (1, 1), face)


def _bets() -> Iterator[Bet]:
    yield Bet("small", lambda dice: 4 <= sum(dice) <= 10 and not _is_triple(dice), (1, 1))
    yield Bet("big", lambda dice: 11 <= sum(dice) <= 17 and not _is_triple(dice), (1, 1))
    yield from map(_total, range(4, 18))
    yield from map(_double, _FACES)
    yield from map(_triple, _FACES)
    yield Bet("any triple", _is_triple, (30, 24))
    yield from (_pair(*faces) for faces in combinations(_FACES, 2))
    yield from map(_single, _FACES)


BETS = {bet.name: bet for bet in _bets()}


class Refusal(Enum):
    """Why an action changed nothing."""

    NO_MONEY = "not enough money"
    LIMIT = "over the limit"
    NO_STAKE = "no stake to take back"
    NO_LAST_BETS = "no bets to repeat"
    NO_BETS = "no bets to roll for"


class Account(NamedTuple):
    """What a roll did to the stakes."""

    won: dict[str, int]
    lost: int


class Game(NamedTuple):
    """A player's money. Actions return the next state, and leave this one as it is."""

    pay_table: str = "standard"
    bankroll: int = BANKROLL
    """The money that is not on the table."""
    chip: int = 5
    stakes: Mapping[str, int] = MappingProxyType({})
    last_stakes: Mapping[str, int] = MappingProxyType({})
    """The stakes of the last roll that had any."""

    @property
    def money(self) -> int:
        return self.bankroll + sum(self.stakes.values())

    @property
    def is_over(self) -> bool:
        return not 0 < self.money < BANK_BROKEN

    def next_chip(self) -> "Game":
        return self._replace(chip=CHIPS[(CHIPS.index(self.chip) + 1) % len(CHIPS)])

    def place(self, bet: str) -> "Game | Refusal":
        stake = self.stakes.get(bet, 0) + self.chip
        if self.chip > self.bankroll:
            return Refusal.NO_MONEY
        return Refusal.LIMIT if stake > STAKE_LIMIT else self._with({**self.stakes, bet: stake})

    def take_back(self, bet: str) -> "Game | Refusal":
        if bet not in self.stakes:
            return Refusal.NO_STAKE
        return self._with({**self.stakes, bet: max(self.stakes[bet] - self.chip, 0)})

    def clear(self) -> "Game":
        return self._with({})

    def repeat(self) -> "Game | Refusal":
        if not self.last_stakes:
            return Refusal.NO_LAST_BETS
        repeated = self._with(self.last_stakes)
        return Refusal.NO_MONEY if repeated.bankroll < 0 else repeated

    def roll(self, dice: Dice) -> tuple["Game", Account]:
        won = {
            bet: stake * BETS[bet].winnings(dice, self.pay_table)
            for bet, stake in self.stakes.items()
            if BETS[bet].wins(dice)
        }
        lost = sum(stake for bet, stake in self.stakes.items() if bet not in won)
        bankroll = self.money + sum(won.values()) - lost
        settled = Game(self.pay_table, bankroll, self.chip, {}, self.stakes or self.last_stakes)
        return settled, Account(won, lost)

    def _with(self, stakes: Mapping[str, int]) -> "Game":
        kept = {bet: stake for bet, stake in stakes.items() if stake}
        return self._replace(bankroll=self.money - sum(kept.values()), stakes=kept)
