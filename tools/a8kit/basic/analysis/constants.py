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

SMALL_CONSTANTS = {"%0": 0, "%1": 1, "%2": 2, "%3": 3}
"""Numbers that some dialects have a token for."""

# The roots of the squares up to this were tried on each interpreter, and all come out whole.
_LARGEST_SQUARE = 300**2
_LOOSER_THAN_ANY_NOT = ("AND", "OR")


def _on_words(combine: Callable[[int, int], int]) -> Callable[[Decimal, Decimal], int | None]:
    def apply(left: Decimal, right: Decimal) -> int | None:
        are_words = all(0 <= each <= 0xFFFF and each == int(each) for each in (left, right))
        return combine(int(left), int(right)) if are_words else None

    return apply


def _power(base: Decimal, power: Decimal) -> Decimal | None:
    return base**power if base == int(base) and power == abs(int(power)) else None


def _root(square: Decimal) -> Decimal | None:
    return square.sqrt() if square == int(square) and square <= _LARGEST_SQUARE else None


def _both(left: Decimal, right: Decimal) -> bool | None:
    """Work out AND, or give None where the interpreters differ.

    Rev. C and Turbo-BASIC XL combine the bits of the exponents, so that 0.5 AND 2 is 0.
    """
    if not (left and right):
        return False
    return True if min(abs(left), abs(right)) >= 1 else None


_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": _power,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "=": operator.eq, "<>": operator.ne, "DIV": operator.floordiv, "MOD": operator.mod,
    "+@sign": operator.pos, "-@sign": operator.neg, "NOT": operator.not_,
    "&": _on_words(operator.and_), "!": _on_words(operator.or_),
    "EXOR": _on_words(operator.xor), "%": _on_words(operator.xor),
    "INT": floor, "TRUNC": trunc, "ABS": abs, "SQR": _root,
    "SGN": lambda value: (value > 0) - (value < 0),
    "FRAC": lambda value: value - trunc(value),
    "AND": _both,
    "OR": lambda left, right: bool(left or right),
}  # fmt: skip
_ON_THE_HOST: dict[str, Callable[..., Any]] = {
    "^": operator.pow,
    "SQR": Decimal.sqrt,
    "AND": lambda left, right: bool(left and right),
}


def literal(node: Expression) -> Value | None:
    """The value of an expression that is just a number, or else None."""
    node = tree.ungrouped(node)
    if isinstance(node, tree.Call):
        return SMALL_CONSTANTS.get(node.function)
    return node.value if isinstance(node, tree.Number) else None


def evaluate(node: Expression, variables: Mapping[str, Value]) -> Value | None:
    """The value of an expression, or None unless every interpreter is sure to get the same.

    `variables` has the values of the variables that are known.
    """
    return _value(node, variables, takes_powers=False)


def estimate(node: Expression, variables: Mapping[str, Value]) -> Value | None:
    """Evaluate an expression as `evaluate` does, but allow ^, for a value that will be rounded.

    A power goes through logarithms, and in Altirra BASIC 2^3 is 7.99999999.
    """
    return _value(node, variables, takes_powers=True)


def calculate(node: Expression) -> Decimal | None:
    """Work out an expression of constants on the host, with more digits than any BASIC keeps.

    It gives None for an operation that has no value there. A bad operand raises ArithmeticError.
    """
    node = tree.ungrouped(node)
    if (plain := literal(node)) is not None:
        return Decimal(str(plain))
    name = node.operator if isinstance(node, tree.Prefix | tree.Binary) else ""
    name = node.function if isinstance(node, tree.Call) else name
    operands = tree.children(node)
    texts = [each.value for each in operands if isinstance(each, tree.String)]
    if texts and len(texts) == len(operands):
        if name.endswith("@compare"):
            return Decimal(_OPERATIONS[name.removesuffix("@compare")](*texts))
        measure = {"LEN": len(texts[0]), "ASC": next(iter(texts[0]), None)}.get(name)
        return None if measure is None else Decimal(measure)
    operation, values = (_OPERATIONS | _ON_THE_HOST).get(name), list(map(calculate, operands))
    result = None if operation is None or None in values else operation(*values)
    return None if result is None else Decimal(result)


def is_ambiguous_not(node: object) -> bool:
    """Whether a node is a binary operation with an unbracketed NOT on its left, as in NOT A+1.

    Atari BASIC reads that as (NOT A)+1. Altirra BASIC runs the same program as NOT (A+1).
    """
    if not isinstance(node, tree.Binary) or node.operator in _LOOSER_THAN_ANY_NOT:
        return False
    return _has_open_not(node.left)


def rounded(value: Value) -> int:
    """The whole number that the machine takes a value for, as a line number or an address."""
    return int(value + 0.5) if value >= 0 else int(value - 0.5)


def _has_open_not(node: Expression) -> bool:
    if isinstance(node, tree.Prefix) and node.operator == "NOT":
        return True
    is_open = isinstance(node, tree.Prefix | tree.Binary)
    return is_open and any(map(_has_open_not, tree.children(node)))


def _value(node: Expression, variables: Mapping[str, Value], takes_powers: bool) -> Value | None:
    if (plain := literal(node)) is not None:
        return plain
    try:
        with localcontext(_EXACT):
            value = _decimal(node, variables, takes_powers)
    except DecimalException:
        return None
    return None if value is None else int(value) if value == int(value) else float(value)


def _decimal(
    node: Expression, variables: Mapping[str, Value], takes_powers: bool
) -> Decimal | None:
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
    if name == "^" and not takes_powers:
        return None
    # A small error stays small in these, but INT or a comparison could make a whole 1 of it.
    takes_powers &= name in ("+", "-", "*", "^", "-@sign")
    values = []
    for child in tree.children(node):
        if (value := _decimal(child, variables, takes_powers)) is None:
            return None
        values.append(value)
    result = _OPERATIONS[name](*values)
    return None if result is None else Decimal(result)


COMPARISONS = frozenset(
    name + kind for name in ("<", "<=", "=", "<>", ">=", ">") for kind in ("", "@compare")
)


_TRUE_OR_FALSE = COMPARISONS | {"AND", "OR", "NOT"}


def fixed_value(node: Expression) -> Value | None:
    """The value of an expression with no variables, if every interpreter gives the same."""
    return evaluate(node, {})


def is_true_or_false(node: tree.Part) -> bool:
    """Whether an expression's value is always 0 or 1."""
    while isinstance(node, tree.Group):
        node = node.inner
    if is_ambiguous_not(node):
        return False
    return isinstance(node, tree.Binary | tree.Prefix) and node.operator in _TRUE_OR_FALSE
