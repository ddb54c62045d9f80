"""What a Sic Bo screen says, whichever way it is laid out. A field that is None isn't judged."""

import re
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from a8kit import Screen
from dicegames.dice import Dice
from dicegames.judging import MismatchError
from dicegames.sicbo.rules import Refusal


class Betting(NamedTuple):
    pay_table: str
    bankroll: int
    stakes: Mapping[str, int]
    odds: Mapping[str, int] | None
    """The pay that is printed on each bet that no stake covers."""
    lights: Mapping[str, str]
    staked: int | None
    chip: int | None
    cursor: str
    described: str | None
    """The bet that the tray describes."""
    pays: str
    """The pays that are shown for the bet under the cursor."""
    refusal: Refusal | str


class Result(NamedTuple):
    dice: Dice
    total: int
    bankroll: int
    losing_stakes: Mapping[str, int]
    winning_stakes: Mapping[str, int] | None
    lights: Mapping[str, str]
    account: Mapping[str, int]
    """What each winning stake was paid."""
    won: int
    lost: int
    net: int


class Ending(NamedTuple):
    reason: str
    bankroll: int
    best: int
    rolls: int


REFUSALS = {
    "NOT ENOUGH MONEY": Refusal.NO_MONEY,
    "THE LIMIT IS 500": Refusal.LIMIT,
    "NO STAKE HERE": Refusal.NO_STAKE,
    "NO BETS TO REPEAT": Refusal.NO_LAST_BETS,
    "PLACE A BET FIRST": Refusal.NO_BETS,
}
_ENDINGS = {"YOU LEAVE": "left", "HAS RUN OUT": "no money", "BROKEN THE BANK": "bank broken"}


def pay_line(pays: Sequence[int]) -> str:
    """How the screen should put a bet's pays."""
    *first, last = map(str, pays)
    return f"PAYS {', '.join(first)}{' OR ' if first else ''}{last} TO 1"


def read_ending(screen: Screen) -> Ending | None:
    reason = next((name for text, name in _ENDINGS.items() if text in screen), None)
    if not reason:
        return None
    labels = ("BANKROLL", "AT ITS BEST", "ROLLS")
    return Ending(reason, *(read_number(rf"{it} \.+ (\d+)", screen.text) for it in labels))


def read_net(text: str) -> int:
    """What a roll is said to have gained, or below 0 to have cost."""
    gain = re.search(r"YOU ARE (UP|DOWN) (\d+)", text)
    return int(gain[2]) * (1 if gain[1] == "UP" else -1) if gain else 0


def only_cursor(cursors: Sequence[str]) -> str:
    if len(cursors) != 1:
        raise MismatchError(f"expected one cursor, but found {len(cursors)}")
    return cursors[0]


def read_number(pattern: str, text: str) -> int:
    match = re.search(pattern, text)
    if not match:
        raise MismatchError(f"expected /{pattern}/ in {text.strip()!r}")
    return int(match[1])
