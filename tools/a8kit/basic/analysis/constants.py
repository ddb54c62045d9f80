"""Works out the value of an expression without running it."""

import operator
from collections.abc import Callable, Mapping
from decimal import (
    Context,
    Decimal,
    DecimalException,
    DivisionByZero,
    Inexact,
    InvalidOperation,
    Overflow,
    localcontext,
)
from math import floor, trunc
from typing import Any

from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression

Value = int | float

# The machine is sure of nine digits. A result that needs more is left unknown, not guessed at.
_EXACT = Context(9, Emin=-98, Emax=97, traps=[Inexact, DivisionByZero, InvalidOperation, Overflow])
_SMALL_CONSTANTS = {"%0": 0, "%1": 1, "%2": 2, "%3": 3}


def _on_words(combine: Callable[[int, int], int]) -> Callable[[Decimal, Decimal], int | None]:
    def apply(left: Decimal, right: Decimal) -> int | None:
        are_words = all(0 <= each <= 0xFFFF and each == int(each) for each in (left, right))
        return combine(int(left), int(right)) if are_words else None

    return apply


def _power(base: Decimal, power: Decimal) -> Decimal | None:
    return base**power if base == int(base) and power == abs(int(power)) else None


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": _power,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "=": operator.eq, "<>": operator.ne, "DIV": operator.floordiv, "MOD": operator.mod,
    "+@sign": operator.pos, "-@sign": operator.neg, "NOT": operator.not_,
    "&": _on_words(operator.and_), "!": _on_words(operator.or_),
    "EXOR": _on_words(operator.xor), "%": _on_words(operator.xor),
    "INT": floor, "TRUNC": trunc, "ABS": abs,
    "SGN": lambda value: (value > 0) - (value < 0),
    "FRAC": lambda value: value - trunc(value),
    "AND": lambda left, right: bool(left and right),
    "OR": lambda left, right: bool(left or right),
}  # fmt: skip


def literal(node: Expression) -> Value | None:
    """Its value, if it is just a number."""
    node = tree.ungrouped(node)
    if isinstance(node, tree.Call):
        return _SMALL_CONSTANTS.get(node.function)
    return node.value if isinstance(node, tree.Number) else None


def evaluate(node: Expression, variables: Mapping[str, Value]) -> Value | None:
    """Its value, if that is certain, given those of some plain variables."""
    if (plain := literal(node)) is not None:
        return plain
    try:
        with localcontext(_EXACT):
            value = _evaluate(node, variables)
    except DecimalException:
        return None
    return None if value is None else int(value) if value == int(value) else float(value)


def is_ambiguous_not(node: object) -> bool:
    """Atari BASIC takes NOT A+1 as (NOT A)+1. Altirra BASIC, running the same program, doesn't."""
    if not (isinstance(node, tree.Prefix) and node.operator == "NOT"):
        return False
    return isinstance(node.operand, tree.Binary)


def rounded(value: Value) -> int:
    """The whole number that the machine takes a value for, as a line number or an address."""
    return int(value + 0.5) if value >= 0 else int(value - 0.5)


def _evaluate(node: Expression, variables: Mapping[str, Value]) -> Decimal | None:
    node = tree.ungrouped(node)
    known = variables.get(node.name) if isinstance(node, tree.Variable) else literal(node)
    if known is not None:
        return Decimal(str(known))
    if isinstance(node, tree.Call):
        name = node.function
        if node.arguments and isinstance(text := node.arguments[0], tree.String) and text.value:
            measure = {"LEN": len(text.value), "ASC": text.value[0]}.get(name)
            return None if measure is None else Decimal(measure)
    else:
        name = node.operator if isinstance(node, tree.Prefix | tree.Binary) else ""
    if is_ambiguous_not(node):
        return None
    if name not in _OPERATIONS or (isinstance(node, tree.Call) and len(node.arguments) != 1):
        return None
    # A power goes through logarithms, so 2^2 may be 3.99999999. That does for a rounded result.
    if name not in ("+", "-", "*", "^", "-@sign") and any(
        isinstance(each, tree.Binary) and each.operator == "^" for each in tree.walk(node)
    ):
        return None
    values = []
    for child in tree.children(node):
        if (value := _evaluate(child, variables)) is None:
            return None
        values.append(value)
    result = _OPERATIONS[name](*values)
    return None if result is None else Decimal(result)
