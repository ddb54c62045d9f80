"""Turns a term into one on integers alone, with a *guard* for each thing that it takes on trust.

A guard that fails leads to the general code, which starts the expression again, and alone raises
errors. So nothing here may have an effect. Terms that do, or that need decimals, are *opaque*: they
are worked out beforehand, and their results are "held".
"""

from typing import NamedTuple

from a8kit.native.assembly import Operand
from a8kit.native.bounds import BYTES, INTEGERS, ONE, WORDS, ZERO, Bounds
from a8kit.native.expressions import ADDRESS, LENGTH
from a8kit.native.inference import Known
from a8kit.native.storage import Storage, place_of
from a8kit.native.terms import RELATIONS, Term, constant, made, subterms
from a8kit.native.writer import Byte, known_byte

_GUARDS = frozenset(["integer", "within", "fitting", "dimmed", "character"])
_DIVISIONS = {"floor_divide": "//", "DIV": "//", "remainder": "%", "MOD": "%"}
_BITWISE = ("&", "!", "EXOR")
_ON_INTEGERS = frozenset(
    [*RELATIONS, *_DIVISIONS, *_BITWISE, "+", "-", "*", "negate", "NOT", "INT", "TRUNC", "word"]
) | {"character"}
_NEVER_FAIL = frozenset([*RELATIONS, "AND", "OR", "NOT", "negate", "ABS", "SGN", "INT", "TRUNC"])
LEAVES = ("number", "variable", "held")
_NOT_NEGATIVE, _DIVISORS = Bounds(0, INTEGERS.high), Bounds(1, WORDS.high)
TOP_BYTE = 0x10000
_LARGEST_SHORT_ROW = 32


class Held(NamedTuple):
    """Where a result has been set aside: as an integer's bytes, and perhaps as a whole number."""

    bytes: tuple[Byte, ...]
    cell: Operand | None = None


def held_in(cell: Operand, bounds: Bounds) -> Term:
    return Term("held", (), Held(tuple(Byte(cell.plus(n)) for n in (1, 2, 3)), cell), bounds)


def held_word(low: Byte, high: Byte, bounds: Bounds = WORDS) -> Term:
    return Term("held", (), Held((low, high, known_byte(0))), bounds)


def has_guards(term: Term) -> bool:
    return any(it.op in _GUARDS for it in subterms(term))


def is_power_of_two(value: int | None) -> bool:
    return value is not None and value > 0 and value.bit_count() == 1


class Narrowing:
    def __init__(self, storage: Storage, known: Known) -> None:
        self._storage, self._known = storage, known

    def is_dimmed(self, name: str) -> bool:
        return self._known.get(name, ZERO) == ONE

    def is_opaque(self, term: Term) -> bool:
        op, arguments, detail, bounds = term
        if not bounds.may_be_integer or op in LEAVES:
            return not bounds.may_be_integer
        if self._is_constant(term) or self._cell_of_string(term):
            return False
        if op == "ABS":
            return arguments[0].bounds.low < 0
        is_known = detail in self._storage.arrays if op == "element" else op in _ON_INTEGERS
        return not (is_known and all(it.bounds.may_be_integer for it in arguments))

    def operands(self, term: Term) -> tuple[Term, ...]:
        """The arguments that the integer code works out for a term that is not opaque."""
        return () if self._is_constant(term) or term.op == "call" else term.arguments

    def can_fail(self, term: Term) -> bool:
        return not all(map(self._is_safe, subterms(term)))

    def is_inert(self, term: Term) -> bool:
        """Whether it would make no difference if a term weren't worked out."""
        return all(it.op != "call" and self._is_safe(it) for it in subterms(term))

    def _is_safe(self, term: Term) -> bool:
        op, arguments, detail, _ = term
        bounds = [it.bounds for it in arguments]
        match op:
            case "+" | "-":
                return any(it.is_finite for it in bounds)
            case "*":
                return all(it.is_finite for it in bounds) and any(it.is_whole for it in bounds)
            case "/" | "floor_divide" | "DIV" | "remainder" | "MOD":
                return bounds[0].is_whole and bounds[1].low >= 1 and bounds[1].is_finite
            case "&" | "!" | "EXOR":
                return all(it.is_within(WORDS) for it in bounds)
            case "word":
                return bounds[0].is_within(detail.bounds)
            case "element":
                array = self._storage.arrays.get(detail)
                limits = [Bounds(0, it - 1) for it in array[1:3]] if array else []
                return (
                    bool(array)
                    and self.is_dimmed(detail)
                    and all(map(Bounds.is_within, bounds, limits))
                )
            case "string":
                return not arguments and self.is_dimmed(detail)
            case "call":
                return not detail.can_fail
        return op in _NEVER_FAIL or op in LEAVES or op == "text"

    def _is_constant(self, term: Term) -> bool:
        bounds = term.bounds
        return bounds.only_value is not None and bounds.is_within(INTEGERS) and self.is_inert(term)

    def _cell_of_string(self, term: Term) -> Operand | None:
        """Where the table of values has a LEN or an ADR."""
        if term.detail is LENGTH or (term.detail is ADDRESS and not self._storage.moves_strings):
            [text] = term.arguments
            if text.op == "string" and not text.arguments:
                return place_of(text.detail).plus(4 if term.detail is LENGTH else 2)
        return None

    def narrowed(self, term: Term, is_address: bool = False) -> Term:
        """In what `is_address` or a subscript, the numbers are taken to be small and positive."""
        op, arguments, detail, bounds = term
        if self._is_constant(term):
            return constant(int(bounds.low))
        if op in LEAVES or self.is_opaque(term):
            return self._as_integer(term._replace(arguments=()))
        if cell := self._cell_of_string(term):
            return self._if_dimmed(
                held_word(Byte(cell), Byte(cell.plus(1)), bounds), arguments[0][2]
            )
        if op == "element":
            return self._if_dimmed(self._as_integer(self.element(term)), detail)
        if op == "word":
            return within(self.narrowed(arguments[0], True), detail.bounds)
        if op == "character":
            return term._replace(arguments=(within(self.narrowed(arguments[0], True), _DIVISORS),))
        values = [self.narrowed(it, is_address and op in "+-*") for it in arguments]
        if op in _DIVISIONS:
            return _division(op, *values)
        if op in _BITWISE:
            return made(op, *(within(it, WORDS) for it in values))
        if op in ("INT", "TRUNC", "ABS"):
            return values[0]
        if op == "*":
            return _product(*values, is_address=is_address)
        return _fitting(made("-", constant(0), *values) if op == "negate" else made(op, *values))

    def element(self, term: Term) -> Term:
        """An element of a fixed array, with one index and a constant that is added to that."""
        array, offset, parts = self._storage.arrays[term.detail], 0, []
        for subscript, size, scale in zip(
            term.arguments, array[1:3], (array.columns, 1), strict=False
        ):
            index, constant_part = _split(
                within(self.narrowed(subscript, True), Bounds(0, size - 1))
            )
            offset += constant_part * scale
            parts += [made("*", index, constant(scale)) if scale > 1 else index] if index else []
        indexes = [made("+", *parts)] if len(parts) == 2 else parts
        return Term("element", tuple(indexes), (array, offset), term.bounds)

    def target(self, term: Term) -> Term:
        """A variable, an element or a character that is to be set."""
        if term.op == "element":
            return self._if_dimmed(self.element(term), term.detail)
        return self.narrowed(term._replace(bounds=BYTES)) if term.op == "character" else term

    def _as_integer(self, term: Term) -> Term:
        if term.bounds.is_within(INTEGERS):
            return term
        bounds = term.bounds.clipped(INTEGERS)
        return Term("integer", (term._replace(bounds=bounds),), None, bounds)

    def _if_dimmed(self, term: Term, name: str) -> Term:
        return term if self.is_dimmed(name) else Term("dimmed", (term,), name, term.bounds)


def within(term: Term, bounds: Bounds) -> Term:
    if term.bounds.is_within(bounds):
        return term
    return Term("within", (term,), bounds, term.bounds.clipped(bounds))


def _fitting(term: Term) -> Term:
    if term.bounds.is_within(INTEGERS):
        return term
    return Term("fitting", (term,), None, term.bounds.clipped(INTEGERS))


def _split(index: Term) -> tuple[Term | None, int]:
    """An index as a term that is not negative, if any, and a constant."""
    if index.op == "number":
        return None, int(index.bounds.low)
    if (
        index.op in "+-"
        and index.arguments[1].op == "number"
        and index.arguments[0].bounds.low >= 0
    ):
        value = int(index.arguments[1].bounds.low)
        return index.arguments[0], value if index.op == "+" else -value
    return index, 0


def _product(left: Term, right: Term, *, is_address: bool) -> Term:
    left, right = (right, left) if left.op == "number" else (left, right)
    factor = abs(int(right.bounds.low)) if right.op == "number" else 0
    if factor and not made("*", left, right).bounds.is_within(INTEGERS):
        if is_address and factor < TOP_BYTE // 2:
            left = within(left, WORDS if factor < _LARGEST_SHORT_ROW else BYTES)
        elif reach := int(INTEGERS.high) // factor // TOP_BYTE * TOP_BYTE:
            left = within(left, Bounds(-reach, reach - 1))
    return _fitting(made("*", left, right))


def _division(op: str, left: Term, right: Term) -> Term:
    """The remainder that goes with INT is never negative, so a mask gives it whatever the sign."""
    if not (op == "remainder" and is_power_of_two(right.bounds.only_value)):
        left = within(left, _NOT_NEGATIVE)
    right = within(right, _DIVISORS)
    bounds = made("floor_divide", left, right).bounds
    if _DIVISIONS[op] == "%":
        bounds = Bounds(0, right.bounds.high - 1)
    return Term(_DIVISIONS[op], (left, right), None, bounds)
