"""What is known of a number: whether it is whole, and between which whole numbers it lies."""

from enum import IntEnum
from math import ceil, floor, inf
from typing import NamedTuple

LARGEST_EXACT = 999_999_999
"""Up to here, decimal arithmetic on whole numbers is exact."""


class Wholeness(IntEnum):
    SURE = 0
    LIKELY = 1
    """Nothing suggests a fraction, as in a number from INPUT. It is stored as an integer if it can
    be, like one that is sure."""
    UNLIKELY = 2


class Bounds(NamedTuple):
    low: float
    high: float
    wholeness: Wholeness = Wholeness.SURE

    @property
    def is_whole(self) -> bool:
        return self.wholeness is Wholeness.SURE

    @property
    def may_be_integer(self) -> bool:
        """Whether it is worth trying as an integer."""
        is_near = self.low <= INTEGERS.high and self.high >= INTEGERS.low
        return is_near and self.wholeness is not Wholeness.UNLIKELY

    @property
    def is_finite(self) -> bool:
        return -inf < self.low and self.high < inf

    @property
    def only_value(self) -> int | None:
        return int(self.low) if self.low == self.high and self.is_whole else None

    @property
    def width(self) -> int:
        """How many bytes of an integer within these bounds can be other than 0."""
        return 3 if self.low < 0 else max((int(self.high).bit_length() + 7) // 8, 0)

    def allows(self, value: float) -> bool:
        return self.low <= value <= self.high and (value == int(value) or not self.is_whole)

    def __str__(self) -> str:
        kind = "whole numbers" if self.is_whole else "numbers"
        ends = (f" {word} {end}" for word, end in (("from", self.low), ("up to", self.high)))
        return (
            f"{self.low}"
            if self.low == self.high
            else kind + "".join(it for it in ends if "inf" not in it)
        )

    def is_within(self, other: "Bounds") -> bool:
        return other.low <= self.low and self.high <= other.high and self[2] <= other[2]

    def joined(self, other: "Bounds") -> "Bounds":
        low, high = min(self.low, other.low), max(self.high, other.high)
        return Bounds(low, high, max(self.wholeness, other.wholeness))

    def clipped(self, other: "Bounds") -> "Bounds":
        """The whole numbers that are within both. With none in common, those of `other`."""
        low, high = max(self.low, other.low), min(self.high, other.high)
        return Bounds(low, high) if low <= high else Bounds(other.low, other.high)


def exactly(value: float) -> Bounds:
    return around([value], Wholeness.SURE if value == int(value) else Wholeness.UNLIKELY)


def around(values: list[float], wholeness: Wholeness) -> Bounds:
    """Bounds that hold these values, however the machine cuts them short."""
    low, high = min(min(values), LARGEST_EXACT), max(max(values), -LARGEST_EXACT)
    low = -inf if low < -LARGEST_EXACT else floor(low)
    return Bounds(low, inf if high > LARGEST_EXACT else ceil(high), wholeness)


ZERO, ONE, TRUTH = Bounds(0, 0), Bounds(1, 1), Bounds(0, 1)
BYTES, WORDS = Bounds(0, 0xFF), Bounds(0, 0xFFFF)
INTEGERS = Bounds(-0x80_0000, 0x7F_FFFF)
"""The numbers that fit in three bytes."""
ANY_WHOLE = Bounds(-inf, inf)
ANY_LIKELY_WHOLE = Bounds(-inf, inf, Wholeness.LIKELY)
ANY_NUMBER = Bounds(-inf, inf, Wholeness.UNLIKELY)


def sum_of(left: Bounds, right: Bounds) -> Bounds:
    return around([left.low + right.low, left.high + right.high], max(left[2], right[2]))


def negation(value: Bounds) -> Bounds:
    return Bounds(-value.high, -value.low, value.wholeness)


def difference(left: Bounds, right: Bounds) -> Bounds:
    return sum_of(left, negation(right))


def product(left: Bounds, right: Bounds) -> Bounds:
    corners = [a * b if a and b else 0 for a in left[:2] for b in right[:2]]
    return around(corners, max(left[2], right[2]))


def ratio(left: Bounds, right: Bounds) -> Bounds:
    if right.low < 1:
        return ANY_NUMBER
    corners = [a if abs(a) == inf else a / b for a in left[:2] for b in right[:2]]
    return around(corners, Wholeness.UNLIKELY)


def floored_ratio(left: Bounds, right: Bounds) -> Bounds:
    if not divides_exactly(left, right):
        return ratio(left, right)._replace(wholeness=Wholeness.SURE)
    return around([a // b for a in left[:2] for b in right[:2]], Wholeness.SURE)


def divides_exactly(left: Bounds, right: Bounds) -> bool:
    """Whether the whole part of the decimal quotient is sure to be the true one."""
    are_exact = all(it.is_whole and it.is_finite for it in (left, right))
    return are_exact and right.low >= 1


def magnitude(value: Bounds) -> Bounds:
    low = max(value.low, -value.high, 0)
    return Bounds(low, max(-value.low, value.high), value.wholeness)
