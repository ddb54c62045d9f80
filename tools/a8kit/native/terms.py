"""Expressions in the form that the code generator takes, each with the bounds of its value."""

from collections.abc import Callable, Iterator
from math import inf
from typing import Any, Literal, NamedTuple

from a8kit.basic import numbers
from a8kit.native import bounds
from a8kit.native.bounds import ANY_NUMBER, ANY_WHOLE, TRUTH, WORDS, Bounds, Wholeness

Form = Literal["nothing", "byte", "word", "number", "string"]
"""How a value is passed: in A, in A and X, in FR0, or in the runtime's `text`."""

RELATIONS = {"<": ">=", ">": "<=", "=": "<>"}
"""Each comparison, with the one that is true when it is false."""
RELATIONS |= {second: first for first, second in RELATIONS.items()}
MIRRORED = {"<": ">", ">": "<", "<=": ">=", ">=": "<=", "=": "=", "<>": "<>"}
CONDITIONS = frozenset([*RELATIONS, "AND", "OR", "NOT"])


class Term(NamedTuple):
    """An operator with its arguments.

    These have a `detail`: "number" its six bytes, "text" its characters, "variable", "element",
    "string" and "character" a name, "call" a `Routine`, and "word" a `Limit`.
    """

    op: str
    arguments: tuple["Term", ...] = ()
    detail: Any = None
    bounds: Bounds = ANY_NUMBER

    @property
    def is_string(self) -> bool:
        return self.op in ("text", "string") or (
            self.op == "call" and self.detail.gives == "string"
        )


class Routine(NamedTuple):
    """A routine of the runtime. Of several arguments, all but the last are pushed."""

    name: str
    gives: Form = "nothing"
    bounds: Bounds = ANY_NUMBER
    can_fail: bool = True

    @property
    def takes_byte(self) -> bool:
        """Whether it needs only the low byte of a word."""
        return self.name in _TAKE_BYTES


_TAKE_BYTES = (
    *("select", "select_device", "put", "character", "graphics", "point", "circle"),
    *("sound", "double_sound", "set_colour"),
)


class Limit(NamedTuple):
    """What a number that is rounded to a word may be, and the routines that check it further."""

    bounds: Bounds = WORDS
    checks: tuple[str, ...] = ()


ANY_WORD = Limit()
BYTE = Limit(bounds.BYTES, ("check_byte_argument",))
POSITIVE = Limit(Bounds(0, 0x7FFF), ("check_positive",))
PLACE = Limit(Bounds(1, 0xFFFF), ("check_place",))
RANDOM = Routine("random", "number", Bounds(0, 1, Wholeness.UNLIKELY), can_fail=False)


def constant(value: int | float) -> Term:
    return Term("number", (), numbers.to_bcd(value), bounds.exactly(value))


def variable(name: str) -> Term:
    return Term("variable", (), name)


def word(value: Term, limit: Limit = ANY_WORD) -> Term:
    return made("word", value, detail=limit)


def call(routine: Routine | str, *arguments: Term) -> Term:
    return made(
        "call", *arguments, detail=Routine(routine) if isinstance(routine, str) else routine
    )


def made(op: str, *arguments: Term, detail: Any = None) -> Term:
    """A term whose bounds follow from those of its arguments."""
    return Term(op, arguments, detail, _bounds_of(op, arguments, detail))


def subterms(term: Term) -> Iterator[Term]:
    yield term
    for argument in term.arguments:
        yield from subterms(argument)


def spelt_out(remainder: Term) -> Term:
    """A-INT(A/B)*B, which is what a "remainder" was written as."""
    left, right = remainder.arguments
    return made("-", left, made("*", made("floor_divide", left, right), right))


def _bounds_of(op: str, arguments: tuple[Term, ...], detail: Any) -> Bounds:
    if rule := _RULES.get(op):
        return rule(*[it.bounds for it in arguments])
    if op in CONDITIONS:
        return _truth(op, *[it.bounds for it in arguments])
    if op == "word":
        return arguments[0].bounds.clipped(detail.bounds)
    if op == "INT":
        return _floor(arguments[0])
    if op == "remainder":
        left, right = (it.bounds for it in arguments)
        if bounds.divides_exactly(left, right) and abs(left.low) < bounds.LARGEST_EXACT // 2:
            return Bounds(0, right.high - 1)
        return spelt_out(Term(op, arguments)).bounds
    return detail.bounds if op == "call" else ANY_NUMBER


def _floor(term: Term) -> Bounds:
    low, high, _ = term.bounds
    # RND is below 1, and a product is never rounded up.
    is_below = term.op == "*" and low == 0 < high and any(it.detail is RANDOM for it in term[1])
    return Bounds(low, high - is_below)


def _truth(op: str, left: Bounds, right: Bounds = bounds.ZERO) -> Bounds:
    if op in ("AND", "OR"):
        return TRUTH
    below, above = left.high < right.low, left.low > right.high
    not_above, not_below = left.high <= right.low, left.low >= right.high
    is_equal = not_above and not_below
    sure = {"<": below, ">": above, "<=": not_above, ">=": not_below}
    sure |= {"=": is_equal, "<>": below or above}
    op = "=" if op == "NOT" else op
    return bounds.ONE if sure[op] else bounds.ZERO if sure[RELATIONS[op]] else TRUTH


def _quotient(left: Bounds, right: Bounds) -> Bounds:
    whole_part = bounds.floored_ratio(left, right)
    return whole_part if left.low >= 0 else whole_part._replace(high=whole_part.high + 1)


def _modulo(left: Bounds, right: Bounds) -> Bounds:
    if bounds.divides_exactly(left, right):
        return Bounds(0 if left.low >= 0 else 1 - right.high, right.high - 1)
    return Bounds(-inf, inf, max(left.wholeness, right.wholeness))


def _bits(left: Bounds, right: Bounds) -> Bounds:
    highest = max(it.clipped(WORDS).high for it in (left, right))
    return Bounds(0, (1 << int(highest).bit_length()) - 1)


_RULES: dict[str, Callable[..., Bounds]] = {
    "+": bounds.sum_of,
    "-": bounds.difference,
    "*": bounds.product,
    "/": bounds.ratio,
    "^": lambda left, right: ANY_WHOLE._replace(wholeness=max(left[2], right[2], Wholeness.LIKELY)),
    "negate": bounds.negation,
    "ABS": bounds.magnitude,
    "SGN": lambda value: Bounds(-(value.low < 0), int(value.high > 0)),
    "TRUNC": lambda value: value._replace(wholeness=Wholeness.SURE),
    "floor_divide": bounds.floored_ratio,
    "character": lambda _place: bounds.BYTES,
    "DIV": _quotient,
    "MOD": _modulo,
    "&": lambda left, right: Bounds(0, min(it.clipped(WORDS).high for it in (left, right))),
    "!": _bits,
    "EXOR": _bits,
}
