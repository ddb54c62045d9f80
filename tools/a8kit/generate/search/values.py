"""The values by which the search steers: how far a condition is from being true."""

import operator

from a8kit.basic.analysis.constants import SMALL_CONSTANTS
from a8kit.basic.syntax import tree
from a8kit.diagnostics import A8Error
from a8kit.emulator.evaluation import Evaluator
from a8kit.emulator.machine import Machine

Value = float | bytes

# Other functions read memory or the controls, or don't change steadily with their arguments.
_STEERING_FUNCTIONS = frozenset(
    (
        "INT",
        "ABS",
        "SQR",
        "EXP",
        "LOG",
        "SGN",
        "LEN",
        "VAL",
        "ASC",
        "CHR$",
        "STR$",
        *SMALL_CONSTANTS,
    )
)


class MachineValues:
    """Reads BASIC values from a stopped machine. The results hold until it runs again."""

    def __init__(self, machine: Machine) -> None:

        self._evaluator = Evaluator(machine)

    def of(self, node: tree.Expression) -> Value | None:
        """An expression's value, or None if it fails or calls a function such as RND or PEEK."""
        calls = (it.function for it in tree.walk(node) if isinstance(it, tree.Call))
        if not _STEERING_FUNCTIONS.issuperset(calls):
            return None
        try:
            value: Value = self._evaluator.value(node)
        except (A8Error, TypeError):
            return None
        return value

    def gap(self, left: tree.Expression, right: tree.Expression) -> float | None:
        """`left` minus `right`, or for strings the number of characters that differ.

        It is None if either side has no value, or if only one is a string.
        """
        first, second = self.of(left), self.of(right)
        if isinstance(first, bytes) and isinstance(second, bytes):
            return abs(len(first) - len(second)) + sum(map(operator.ne, first, second))
        if isinstance(first, bytes | None) or isinstance(second, bytes | None):
            return None
        return first - second
