"""Reads the table of SICBO.BAS, which is drawn in characters of its own.

Each band of bets is two rows. The upper has a bet's label or its dice, and the lower has its odds,
its chips or its pay-out. tools/lab/sicbo_font.py shows what each character looks like.
"""

import re
from functools import lru_cache
from itertools import combinations
from typing import NamedTuple

from a8kit import Atari, Screen
from dicegames.dice import Dice, face_of
from dicegames.judging import MismatchError
from dicegames.sicbo.views import REFUSALS, Betting, Result, only_cursor, read_net, read_number

# The characters that draw the faces 1 to 6, or parts of them.
_MIDDLE, _RIGHT, _RIGHT_AND_NEXT = "abcdef", "▕┐┐┤┤▎", "─┬┬┼┼┴"
_TRIPLES = ("▗ms▔m", "▝nt▂n", "▝ou▂o", "▘pv▄p", "▘qw▄q", "▖ry▌r")


def _two_dice(one: int, other: int) -> str:
    left, right = one - 1, other - 1
    return f"[{_MIDDLE[left]}{_RIGHT_AND_NEXT[left]}{_MIDDLE[right]}{_RIGHT[right]}"


_FACES = range(1, 7)
LABELS = {
    **{"ghijk": "small", "|BIG ": "big", "| TRIPLE  ": "any triple"},
    **{f"|{total:2}  ": f"total {total}" for total in range(4, 18)},
    **{_two_dice(face, face): f"double {face}" for face in _FACES},
    **{_TRIPLES[face - 1]: f"triple {face}" for face in _FACES},
    **{_two_dice(a, b): f"pair {a}-{b}" for a, b in combinations(_FACES, 2)},
    **{f"|!{_MIDDLE[face - 1]}{_RIGHT[face - 1]} ": f"single {face}" for face in _FACES},
}
_DESCRIPTIONS = {
    "4 TO 10, BUT NO TRIPLE": "small",
    "11 TO 17, BUT NO TRIPLE": "big",
    "ANY THREE OF A KIND": "any triple",
    **{f"A TOTAL OF {total}": f"total {total}" for total in range(4, 18)},
    **{f"A {face} ON 2 OR 3 DICE": f"double {face}" for face in _FACES},
    **{f"A {face} ON ALL THREE DICE": f"triple {face}" for face in _FACES},
    **{f"A {a} AND A {b}": f"pair {a}-{b}" for a, b in combinations(_FACES, 2)},
    **{f"A {face} ON 1, 2 OR 3 DICE": f"single {face}" for face in _FACES},
}

_EIGHT = [slice(left, left + 5) for left in range(0, 40, 5)]
_SIDES, _CENTRE = _EIGHT[:3] + _EIGHT[5:], slice(15, 25)
_COLUMNS_IN_BAND = (_SIDES, [*_SIDES, _CENTRE], _EIGHT, _EIGHT, _EIGHT, _EIGHT[:7], _SIDES)
_LOWER_ROW = re.compile(
    r"(?:\|(?:ANY )?(?P<odds>\d+)(?::1|xz)|l(?P<odds_over_100>\d\d)xz"
    r"|(?:\(\)|<>|#@) ?(?P<stake>\d+)|(?:(?:\| *)?\+|\| *(?=\d{5})|(?=\d{5}))(?P<paid>\d+)) *"
)
_TRAY_TOP, _TRAY_LEFT = 14, 15
_INVERSE = 0x80

# A bet's ground has the colour in COLOR2, or in inverse video the one in COLOR3.
_COLOR2, _LUMINANCE = 710, 0x0E
_BRIGHTEST_DIM, _DARKEST_ON = 2, 8


class _Band(NamedTuple):
    lights: dict[str, str]
    cursors: list[str]
    odds: dict[str, int]
    stakes: dict[str, int]
    paid: dict[str, int]


def read(atari: Atari, screen: Screen) -> Betting | Result:
    rows, table = screen.rows, _Band({}, [], {}, {}, {})
    for band in _bands(atari, screen):
        table.lights.update(band.lights)
        table.cursors.extend(band.cursors)
        table.odds.update(band.odds)
        table.stakes.update(band.stakes)
        table.paid.update(band.paid)
    first, second, third = (row[_TRAY_LEFT:].strip() for row in rows[_TRAY_TOP : _TRAY_TOP + 3])
    bankroll = read_number(r"\$(-?\d+)", rows[0][_CENTRE])
    if "THE DICE MAKE" in first:
        return Result(
            dice=rolled_dice(screen),
            total=read_number(r"THE DICE MAKE (\d+)$", first),
            bankroll=bankroll,
            losing_stakes=table.stakes,
            winning_stakes=None,
            lights=table.lights,
            account=table.paid,
            won=read_number(r"WON (\d+)", second),
            lost=read_number(r"LOST (\d+)$", second),
            net=read_net(third),
        )
    # A refusal covers the chip and the sum of the stakes until the next press.
    money = re.fullmatch(r"CHIP (\d+) +STAKED (\d+)", third)
    return Betting(
        pay_table="macau" if "MACAU" in rows[1] else "standard",
        bankroll=bankroll,
        stakes=table.stakes,
        odds=table.odds,
        lights=table.lights,
        staked=int(money[2]) if money else None,
        chip=int(money[1]) if money else None,
        cursor=only_cursor(table.cursors),
        described=_DESCRIPTIONS.get(first, repr(first)),
        pays=second,
        refusal="" if money else REFUSALS.get(third, repr(third)),
    )


def bands_of_bets(atari: Atari, screen: Screen) -> dict[str, int]:
    return {bet: index for index, band in enumerate(_bands(atari, screen)) for bet in band.lights}


def rolled_dice(screen: Screen) -> Dice:
    """Read the dice from the screen. 0 is a die that shows no face."""

    def face(left: int) -> int:
        picture = "".join(row[left : left + 3] for row in screen.rows[_TRAY_TOP : _TRAY_TOP + 3])
        return face_of(picture.replace(".", " ").replace("♦", "●"))

    return face(1), face(5), face(9)


def _bands(atari: Atari, screen: Screen) -> list[_Band]:
    if len(screen.rows) < _TRAY_TOP + 3:
        raise MismatchError("expected the table")
    colours = bytes(atari.read(_COLOR2, 2))
    pairs = [slice(2 * band, 2 * band + 2) for band in range(len(_COLUMNS_IN_BAND))]
    return [
        _band(band, screen.rows[pair], screen.atascii[pair], colours)
        for band, pair in enumerate(pairs)
    ]


@lru_cache(maxsize=1024)
def _band(index: int, text: tuple[str, ...], codes: tuple[bytes, ...], colours: bytes) -> _Band:
    """Read one band of the table. Each bet is known by its label, not by where that is."""
    band = _Band({}, [], {}, {}, {})
    plain, inverse = (colour & _LUMINANCE for colour in colours)
    for columns in _COLUMNS_IN_BAND[index]:
        label, lower = (row[columns] for row in text)
        if label not in LABELS:
            raise MismatchError(f"expected the label of a bet, but found {label!r}")
        bet, cell = LABELS[label], codes[0][columns] + codes[1][columns]
        if max(cell) < _INVERSE:
            band.lights[bet] = "dim" if plain <= _BRIGHTEST_DIM else "off"
        elif min(cell) < _INVERSE:
            band.lights[bet] = "garbled"
        elif inverse >= _DARKEST_ON:
            band.lights[bet] = "on"
        else:
            band.lights[bet] = "off"
            band.cursors.append(bet)
        shown = _LOWER_ROW.fullmatch(lower)
        if not shown:
            raise MismatchError(f"expected odds, chips or a pay-out on {bet}, but found {lower!r}")
        if shown["stake"]:
            band.stakes[bet] = int(shown["stake"])
        elif shown["paid"]:
            band.paid[bet] = int(shown["paid"])
        else:
            band.odds[bet] = int(shown["odds"] or "1" + shown["odds_over_100"])
    return band
