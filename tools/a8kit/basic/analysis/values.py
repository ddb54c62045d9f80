"""What a program's variables and expressions can be, judged from every statement that sets them.

The order of the statements is ignored. `possible` is therefore safe to rely on: it allows that a
variable may still hold 0. `constants` and `whole_value` tell what the author meant, by assuming
that a variable is set before it is read.
"""

import operator
from collections.abc import Callable, Iterable
from functools import cached_property

from a8kit.basic.analysis.constants import (
    Value,
    estimate,
    evaluate,
    fixed_value,
    is_ambiguous_not,
    is_true_or_false,
    literal,
    rounded,
)
from a8kit.basic.analysis.symbols import Instruction, Symbols, plain_name
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression

_MOST_VALUES = 1024
_DEEPEST_CHAIN = 8  # Of variables that are set from one another.
_LARGEST_EXACT = 999_999_999
_BYTES = frozenset(range(256))
_RESULTS = dict.fromkeys(("PEEK", "ASC", "PADDLE", "STICK", "STRIG", "PTRIG"), _BYTES) | {
    "SGN": frozenset((-1, 0, 1))
}
ARITHMETIC: dict[str, Callable[[int, int], int]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
}


class Values:
    """Answers questions about the values in one program. None means that it isn't known."""

    def __init__(self, symbols: Symbols) -> None:
        self._symbols = symbols
        self._possible: dict[str, frozenset[int] | None] = {}
        self._ceilings: dict[str, int | None] = {}
        self._depth = 0

    @cached_property
    def assignments(self) -> dict[str, list[Expression]]:
        """The plain variables that only LET ever sets, with what it sets them to."""
        return {
            name: [tree.ungrouped(each.arguments[1].value) for each in writers]
            for name, writers in self._symbols.writers.items()
            if name not in self._symbols.uncertain and all(map(_is_assignment, writers))
        }

    @cached_property
    def literals(self) -> dict[str, list[Expression]]:
        """The variables that are only ever set to plain numbers, with those numbers."""
        return {
            name: values
            for name, values in self.assignments.items()
            if all(literal(value) is not None for value in values)
        }

    @cached_property
    def _one_literal(self) -> dict[str, Value]:
        distinct = {name: set(map(literal, values)) for name, values in self.literals.items()}
        return {name: values.pop() or 0 for name, values in distinct.items() if len(values) == 1}

    @cached_property
    def constants(self) -> dict[str, Value]:
        """The variables that are only ever set to one value, as in C1=1:C2=C1+C1."""
        known = dict(self._one_literal)
        for name, values in self.assignments.items():
            distinct = {evaluate(value, known) for value in values}
            if len(distinct) == 1 and (value := distinct.pop()) is not None:
                known[name] = value
        return known

    def line_named(self, node: Expression) -> int | None:
        """The line number that a literal, a label or a variable stands for, or None.

        A variable counts only if it is always set to the same literal.
        """
        if isinstance(node, tree.Label):
            definitions = self._symbols.labels.get(node.name)
            return definitions[-1].line if definitions else None
        name = plain_name(node)
        value = self._one_literal.get(name) if name else literal(node)
        return None if value is None else rounded(value)

    def whole_value(self, node: Expression) -> int | None:
        """The whole number that a label or an expression of `constants` stands for."""
        if isinstance(node, tree.Label) or literal(node) is not None:
            return self.line_named(node)
        value = estimate(node, self.constants)
        return None if value is None else rounded(value)

    def landings(self, target: Expression) -> frozenset[int] | None:
        """Every line number that the target of a jump can give, as in GOTO 100+10*STRIG(0)."""
        if (fixed := fixed_value(target)) is not None:
            return frozenset([rounded(fixed)])
        if (numbers := self.possible(target)) is not None:
            return numbers
        highest = self._ceiling(target)
        return None if highest is None else _few(range(highest + 1))

    def possible(self, node: Expression) -> frozenset[int] | None:
        """Every value that an expression can have, if those are a few whole numbers."""
        node = tree.ungrouped(node)
        if isinstance(node, tree.Variable):
            return None if node.subscripts else self._possible_in(node.name)
        if (value := fixed_value(node)) is not None:
            return frozenset([value]) if isinstance(value, int) else None
        if is_ambiguous_not(node):
            return None
        if is_true_or_false(node):
            return frozenset((0, 1))
        if isinstance(node, tree.Call):
            return self._possible_results(node)
        if isinstance(node, tree.Binary) and node.operator in ARITHMETIC:
            lefts = self.possible(node.left)
            rights = lefts and self.possible(node.right)
            if lefts and rights and len(lefts) * len(rights) <= _MOST_VALUES:
                combine = ARITHMETIC[node.operator]
                return _few(combine(left, right) for left in lefts for right in rights)
        return None

    def _possible_results(self, call: tree.Call) -> frozenset[int] | None:
        if call.function != "INT":
            return _RESULTS.get(call.function)
        inner = tree.ungrouped(call.arguments[0])
        if isinstance(inner, tree.Binary) and inner.operator == "*":
            for chance, scale in ((inner.left, inner.right), (inner.right, inner.left)):
                if isinstance(chance, tree.Call) and chance.function.startswith("RND"):
                    scales = self.possible(scale)
                    # The product is below the scale, unless it is rounded up to it.
                    return _few(range(max(scales) + 1)) if scales and min(scales) >= 0 else None
        return self.possible(inner)

    def _possible_in(self, name: str) -> frozenset[int] | None:
        if name not in self._possible:
            # This None ends the recursion for a variable that is set from itself, as in N=N+1.
            self._possible[name] = None
            if self._depth < _DEEPEST_CHAIN and name not in self._symbols.uncertain:
                self._depth += 1
                self._possible[name] = self._set_by(self._symbols.writers.get(name, []))
                self._depth -= 1
        return self._possible[name]

    def _set_by(self, writers: list[Instruction]) -> frozenset[int] | None:
        found = {0}
        for writer in writers:
            values = self.possible(writer.arguments[1].value) if _is_assignment(writer) else None
            if values is None:
                return None
            found |= values
        return _few(found)

    def _ceiling(self, node: Expression) -> int | None:
        """An upper bound on an expression's value, or None if none is known.

        It allows for sums, and for counters that wrap round, as in N=N+1:IF N=17 THEN N=1.
        """
        node = tree.ungrouped(node)
        if possible := self.possible(node):
            return max(possible)
        if name := plain_name(node):
            if name not in self._ceilings:
                self._ceilings[name] = self._counter_ceiling(name)
            return self._ceilings[name]
        if isinstance(node, tree.Binary) and node.operator == "+" and not is_ambiguous_not(node):
            left, right = self._ceiling(node.left), self._ceiling(node.right)
            return None if left is None or right is None else left + right
        return None

    def _counter_ceiling(self, name: str) -> int | None:
        highest_start, limits = 0, []
        for writer in self._symbols.writers.get(name, []):
            if not _is_assignment(writer):
                return None
            value = writer.arguments[1].value
            if starts := self.possible(value):
                highest_start = max(highest_start, *starts)
            elif _counts_by_one(value, name, "+"):
                next_two = self._symbols.instructions[writer.order + 1 : writer.order + 3]
                if (limit := _wrapping_value(name, next_two)) is None:
                    return None
                limits.append(limit)
            elif not _counts_by_one(value, name, "-"):
                return None
        if not limits:
            return highest_start
        # A counter that was set to its limit or above would never meet it, and so never wrap.
        return limits[0] - 1 if len(set(limits)) == 1 and highest_start < limits[0] else None


def _is_assignment(instruction: Instruction) -> bool:
    return instruction.statement.action == "assign" and len(instruction.arguments) == 2


def _few(values: Iterable[int]) -> frozenset[int] | None:
    found = set()
    for value in values:
        found.add(value)
        if len(found) > _MOST_VALUES or abs(value) > _LARGEST_EXACT:
            return None
    return frozenset(found)


def _counts_by_one(value: Expression, name: str, sign: str) -> bool:
    if not (isinstance(value, tree.Binary) and value.operator == sign):
        return False
    return plain_name(value.left) == name and fixed_value(value.right) == 1


def _wrapping_value(name: str, pair: list[Instruction]) -> int | None:
    """The value at which a counter wraps, if the two statements are like IF N=17 THEN N=1."""
    if len(pair) != 2 or pair[0].statement.action != "if" or not _is_assignment(pair[1]):
        return None
    test, reset = pair
    variable, start = (value for _role, value in reset.arguments)
    if len(test.arguments) != 1 or plain_name(variable) != name or fixed_value(start) is None:
        return None
    condition = test.arguments[0].value
    if not isinstance(condition, tree.Binary) or plain_name(condition.left) != name:
        return None
    limit = fixed_value(condition.right)
    if not isinstance(limit, int) or condition.operator not in ("=", ">=", ">"):
        return None
    return limit + 1 if condition.operator == ">" else limit
