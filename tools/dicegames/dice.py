"""Three dice: their rolls, and how the listings draw them."""

from collections.abc import Sequence
from itertools import product

Dice = tuple[int, int, int]

ALL_ROLLS: list[Dice] = [(a, b, c) for a, b, c in product(range(1, 7), repeat=3)]

_WIDTH = 5
_FACES = {
    "    ●    ": 1,
    "  ●   ●  ": 2,
    "  ● ● ●  ": 3,
    "● ●   ● ●": 4,
    "● ● ● ● ●": 5,
    "● ●● ●● ●": 6,
}


def face_of(pips: str) -> int:
    """The face that three rows of three characters show, or 0 if they show none."""
    return _FACES.get(pips, 0)


def read_dice(rows: Sequence[str], top: int, left: int) -> Dice:
    """Read the pips of three dice that stand side by side. 0 is a die that shows no face."""

    def face(column: int) -> int:
        return face_of("".join(row[column + 1 : column + 4] for row in rows[top + 1 : top + 4]))

    return face(left), face(left + _WIDTH), face(left + 2 * _WIDTH)


def spell(dice: Dice) -> str:
    return "-".join(map(str, dice))
