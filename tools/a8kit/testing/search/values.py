"""Works out expressions on the host, from the variables of a machine that stands still.

The results only steer the search, so floating point is close enough.
"""

import math
import operator
from collections.abc import Callable
from typing import Any

from a8kit import atascii
from a8kit.basic.syntax import tree
from a8kit.diagnostics import A8Error
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.machine.variables import Variables

Value = float | bytes

_LARGEST_ARRAY = 100

_OPERATIONS: dict[str, Callable[..., Any]] = {
    "+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": math.pow,
    "<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge,
    "=": operator.eq, "<>": operator.ne, "DIV": operator.floordiv, "MOD": operator.mod,
    "+@sign": operator.pos, "-@sign": operator.neg, "NOT": operator.not_,
    "AND": lambda left, right: bool(left and right),
    "OR": lambda left, right: bool(left or right),
    "INT": math.floor, "ABS": abs, "SQR": math.sqrt, "EXP": math.exp, "LOG": math.log,
    "SGN": lambda value: (value > 0) - (value < 0),
    "LEN": len, "VAL": float, "ASC": operator.itemgetter(0),
    "CHR$": lambda code: bytes([int(code)]),
    "STR$": lambda number: f"{number:.9g}".encode(),
    "%0": lambda: 0, "%1": lambda: 1, "%2": lambda: 2, "%3": lambda: 3,
}  # fmt: skip


class Values:
    """Good until the machine runs again."""

    def __init__(self, machine: Machine) -> None:
        self._variables = Variables(machine)
        self._known: dict[str, Any] = {}

    def of(self, node: tree.Expression) -> Value | None:
        """None if it calls a function such as RND or PEEK, or would be an error."""
        try:
            value = self._evaluate(node)
        except (A8Error, ArithmeticError, LookupError, TypeError, ValueError):
            return None
        return value if isinstance(value, bytes) or math.isfinite(value) else None

    def held_by(self, name: str) -> object:
        """All that a variable holds, or None for an array that is too large to read often."""
        try:
            if name.endswith("(") and math.prod(self._variables.bounds(name)) > _LARGEST_ARRAY:
                return None
            return self._variables[name]
        except A8Error:
            return None

    def gap(self, left: tree.Expression, right: tree.Expression) -> float | None:
        """How far the left is above the right. For strings, how many characters differ."""
        first, second = self.of(left), self.of(right)
        if isinstance(first, bytes) and isinstance(second, bytes):
            return abs(len(first) - len(second)) + sum(map(operator.ne, first, second))
        if isinstance(first, bytes | None) or isinstance(second, bytes | None):
            return None
        return first - second

    def _evaluate(self, node: tree.Expression) -> Any:
        if isinstance(node, tree.Number | tree.String):
            return node.value
        if isinstance(node, tree.Variable):
            return self._variable(node)
        if isinstance(node, tree.Group):
            return self._evaluate(node.inner)
        name = node.function if isinstance(node, tree.Call) else getattr(node, "operator", "")
        return _OPERATIONS[name.removesuffix("@compare")](*map(self._evaluate, tree.children(node)))

    def _variable(self, node: tree.Variable) -> Any:
        subscripts = [int(self._evaluate(it) + 0.5) for it in node.subscripts]
        if node.name.endswith("("):
            return self._look_up(f"{node.name}{','.join(map(str, subscripts))})")
        value = self._look_up(node.name)
        if not subscripts:
            return value
        first, last = [*subscripts, len(value)][:2]
        if not 1 <= first <= last <= len(value):
            raise IndexError(first)
        return value[first - 1 : last]

    def _look_up(self, reference: str) -> Any:
        if reference not in self._known:
            value = self._variables[reference]
            self._known[reference] = atascii.from_text(value) if isinstance(value, str) else value
        return self._known[reference]
