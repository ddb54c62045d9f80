"""Reads the all-text table that Sic Bo has on disks built by release 1.0."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations, pairwise
from typing import NamedTuple

from a8kit import Atari, Screen
from dicegames.dice import read_dice
from dicegames.judging import MismatchError
from dicegames.sicbo.views import REFUSALS, Betting, Result, only_cursor, read_net, read_number

ASKS_FOR_A_STAKE = False


class _Cell(NamedTuple):
    """A bet's place on the board."""

    bet: str
    band: int
    stake: int
    light: str
    has_cursor: bool


_CELLS_IN_BAND = (3, 6, 6, 7, 7, 8, 7, 6)
_FACE_WORDS = dict(enumerate(["ONE", "TWO", "THREE", "FOUR", "FIVE", "SIX"], 1))
_LABELS = {
    **{"SMALL": "small", "BIG": "big", "ANY 3": "any triple"},
    **{str(total): f"total {total}" for total in range(4, 18)},
    **{f"{face}-{face}": f"double {face}" for face in _FACE_WORDS},
    **{f"{face}-{face}-{face}": f"triple {face}" for face in _FACE_WORDS},
    **{f"{a}&{b}": f"pair {a}-{b}" for a, b in combinations(_FACE_WORDS, 2)},
    **{word: f"single {face}" for face, word in _FACE_WORDS.items()},
}
_TRAY = 16
_INVERSE = 0x80


def is_on(screen: Screen) -> bool:
    return screen.text.startswith("SIC BO")


def read(atari: Atari, screen: Screen) -> Betting | Result:
    rows = screen.rows
    bankroll = read_number(r"\$(-?\d+)$", rows[0])
    board = _board(screen)
    stakes = {cell.bet: cell.stake for cell in board if cell.stake}
    lights = {cell.bet: cell.light for cell in board}
    if "THE DICE MAKE" in rows[22]:
        return Result(
            dice=read_dice(rows, top=17, left=0),
            total=read_number(r"THE DICE MAKE (\d+)", rows[22]),
            bankroll=bankroll,
            losing_stakes={bet: stake for bet, stake in stakes.items() if lights[bet] != "on"},
            winning_stakes={bet: stake for bet, stake in stakes.items() if lights[bet] == "on"},
            lights=lights,
            account=dict(_account(rows[17:21])),
            won=read_number(r"WON (\d+)", rows[21]),
            lost=read_number(r"LOST (\d+)", rows[21]),
            net=read_net(rows[22]),
        )
    message = rows[21][_TRAY:].strip()
    return Betting(
        pay_table="macau" if "MACAU" in rows[0] else "standard",
        bankroll=bankroll,
        stakes=stakes,
        odds=None,
        lights=lights,
        staked=read_number(r"STAKED (\d+)", rows[20]),
        chip=read_number(r"CHIP (\d+)", rows[20]),
        cursor=only_cursor([cell.bet for cell in board if cell.has_cursor]),
        described=None,
        pays=rows[17][_TRAY:].strip(),
        refusal=REFUSALS.get(message, message),
    )


def bands_of_bets(atari: Atari, screen: Screen) -> dict[str, int]:
    return {cell.bet: cell.band for cell in _board(screen)}


def _board(screen: Screen) -> list[_Cell]:
    rows = screen.atascii
    bands = range(len(_CELLS_IN_BAND))
    return [cell for band in bands for cell in _band(band, rows[1 + 2 * band], rows[2 + 2 * band])]


@lru_cache(maxsize=1024)
def _band(band: int, labels: bytes, places: bytes) -> list[_Cell]:
    """Each bet is known by the label in its cell, not by where that is."""
    count, cells = _CELLS_IN_BAND[band], []
    for left, right in pairwise(int(edge * 40 / count + 0.5) for edge in range(count + 1)):
        label, place = labels[left : right - 1], places[left : right - 1]
        bet = _bet(bytes(code & ~_INVERSE for code in label).decode())
        stake = re.search(rb"\d+", place)
        light = _light(min(label) >= _INVERSE, set(place) - set(b"0123456789"))
        has_cursor = light == "off" and max(label) >= _INVERSE
        cells.append(_Cell(bet, band, int(stake[0]) if stake else 0, light, has_cursor))
    return cells


def _light(label_is_lit: bool, ground: set[int]) -> str:
    """`ground` is the characters around the stake."""
    if label_is_lit and ground == {ord(" ") | _INVERSE}:
        return "on"
    if not label_is_lit and ground == {ord(".")}:
        return "dim"
    return "off" if ground <= set(b" $") else "garbled"


def _bet(label: str) -> str:
    """The account has room for five characters of a label, and they are enough."""
    short = label.strip()[:5].strip()
    if short not in _LABELS:
        raise MismatchError(f"expected the label of a bet, but found {label!r}")
    return _LABELS[short]


def _account(rows: Sequence[str]) -> Iterator[tuple[str, int]]:
    for item in (row[left : left + 11] for row in rows for left in (_TRAY, _TRAY + 12)):
        if item.strip():
            yield _bet(item[:5]), read_number(r"(\d+)$", item)
