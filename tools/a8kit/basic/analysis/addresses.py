"""Works out where a PEEK or a POKE can point, from the assignments that can reach it.

Most addresses are a base and an offset, as in SCREEN+40*Y+X. The offset needn't be known: it is
taken to stay near its base. So such an address can't be one of BASIC's own, which are in page 0.
"""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cached_property, reduce
from typing import NamedTuple

from a8kit.basic.analysis.constants import estimate, rounded
from a8kit.basic.analysis.flow import Flow
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.analysis.values import ARITHMETIC, Values
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression
from a8kit.memory_map import MEMORY_SIZE

POINTER = MEMORY_SIZE
"""Stands for a base that only the running program knows, such as ADR(A$) or the screen's."""

_PAGE = 256
_MOST_VALUES = 1024
_FEW_PAGES = 4
_CHANGES_BEFORE_WIDENING = 3
_GIVE_POINTERS = ("ADR", "DPEEK", "USR", "FRE")
_WHOLE_NUMBER = re.compile(rb" *[-+]?[0-9]{1,9} *")


class Places(NamedTuple):
    """The values that an expression can have."""

    exact: frozenset[int] = frozenset()
    bases: frozenset[int] = frozenset()
    """It can also be any of these, which are above page 0, with an offset that isn't known."""
    is_unknown: bool = False
    """Whether it can be anything else as well."""

    @property
    def is_above_page_0(self) -> bool:
        return not self.is_unknown and min(self.exact, default=_PAGE) >= _PAGE

    def joined(self, other: "Places") -> "Places":
        is_unknown = self.is_unknown or other.is_unknown
        return Places(self.exact | other.exact, self.bases | other.bases, is_unknown)

    def widened(self) -> "Places":
        """The same values, with any offset."""
        lowest = [min(self.exact)] if self.exact else []
        return Places(bases=self.bases.union(lowest)) if self.is_above_page_0 else _UNKNOWN


_NOTHING, _UNKNOWN, _POINTER = Places(), Places(is_unknown=True), Places(bases=frozenset([POINTER]))


def _exactly(values: Iterable[int]) -> Places:
    places = Places(frozenset(values))
    return places if len(places.exact) <= _MOST_VALUES else places.widened()


def _between(low: int, high: int) -> Places:
    return _exactly(range(low, min(high, low + _MOST_VALUES) + 1))


class _Definition(NamedTuple):
    """A statement that sets a variable, or an element of an array."""

    instruction: Instruction
    variable: tree.Variable


class Addresses:
    def __init__(self, flow: Flow, values: Values) -> None:
        self._flow, self._values, self._symbols = flow, values, flow.symbols
        self._definitions = [
            _Definition(instruction, value)
            for instruction in self._symbols.instructions
            for role, value in instruction.arguments
            if role == "write" and isinstance(value, tree.Variable) and not tree.is_string(value)
        ]
        self._by_name: dict[str, list[int]] = {}
        for number, definition in enumerate(self._definitions):
            self._by_name.setdefault(definition.variable.name, []).append(number)
        self._given: dict[int, Places] = {}
        """What each definition gives its variable, for those that have been asked about."""
        self._pending: list[int] = []
        self._allows_unset = True

    def of(self, node: Expression, instruction: Instruction) -> Places:
        """The values that `node` can have when `instruction` runs."""
        self._of(node, instruction)
        if self._pending:
            # Whether a variable is a base, which must be set before use, is known after one round.
            for self._allows_unset in (False, True):
                self._settle()
            self._pending.clear()
        return self._of(node, instruction)

    def _settle(self) -> None:
        """Work out the pending definitions again and again, until none of them changes."""
        changes: dict[int, int] = {}
        settled: set[int] = set()
        while len(settled) < len(self._pending):
            for number in (it for it in self._pending if it not in settled):
                settled.add(number)
                if (old := self._given[number]) == _UNKNOWN:
                    continue
                new = old.joined(self._set_by(*self._definitions[number]))
                if new.is_unknown or len(new.exact) > _MOST_VALUES:
                    new = new.widened()
                elif changes.get(number, 0) >= _CHANGES_BEFORE_WIDENING and new != old:
                    new = (
                        Places(bases=old.bases or new.widened().bases)
                        if new.is_above_page_0
                        else _UNKNOWN
                    )
                if new != old:
                    self._given[number] = new
                    settled -= self._readers[self._definitions[number].variable.name]
                    changes[number] = changes.get(number, 0) + 1

    @cached_property
    def _readers(self) -> dict[str, set[int]]:
        """For each variable, the definitions that are worked out from it."""
        readers = defaultdict(set)
        for number, (instruction, variable) in enumerate(self._definitions):
            for node in instruction.statement.nodes:
                if isinstance(node, tree.Variable) and node is not variable:
                    readers[node.name].add(number)
        return readers

    def _of(self, node: Expression, instruction: Instruction) -> Places:
        node = tree.ungrouped(node)
        if isinstance(node, tree.Variable):
            return self._held_by(node.name, instruction)
        if (value := estimate(node, {})) is not None:
            return _exactly([rounded(value)])
        if isinstance(node, tree.Binary) and node.operator in (*ARITHMETIC, "&", "!"):
            left, right = (self._of(each, instruction) for each in (node.left, node.right))
            return _combined(node.operator, left, right)
        if isinstance(node, tree.Call) and node.function in _GIVE_POINTERS:
            return _POINTER
        if (possible := self._values.possible(node)) is not None:
            return _exactly(possible)
        if isinstance(node, tree.Call) and node.function in ("INT", "TRUNC", "ABS"):
            inner = self._of(node.arguments[0], instruction)
            return inner if node.function != "ABS" or inner.is_above_page_0 else _UNKNOWN
        meant = self._values.whole_value(node)
        return _UNKNOWN if meant is None else _exactly([meant])

    def _held_by(self, name: str, instruction: Instruction) -> Places:
        if name in self._symbols.uncertain:
            return _UNKNOWN
        reaching, given = self._reaching[instruction.order], set()
        for number in self._by_name.get(name, ()):
            if reaching >> number & 1:
                if number not in self._given:
                    self._given[number] = _NOTHING
                    self._pending.append(number)
                given.add(self._given[number])
        places = reduce(Places.joined, given, _NOTHING)
        may_be_unset = reaching >> self._unset_bit(name) & 1 or name not in self._by_name
        is_base = places != _NOTHING and places.is_above_page_0
        if may_be_unset and self._allows_unset and not is_base:
            return places.joined(_exactly([0]))
        return places

    def _set_by(self, instruction: Instruction, variable: tree.Variable) -> Places:
        action = instruction.statement.action
        if action == "read":
            return self._read_by(instruction, variable)
        if action not in ("assign", "for"):
            is_byte = instruction.statement.keyword in ("GET", "LOCATE", "STATUS")
            return _between(0, _PAGE - 1) if is_byte else _UNKNOWN
        first, *rest = (self._of(value, instruction) for _role, value in instruction.arguments[1:])
        if action == "assign" or first == _NOTHING:
            return first
        last, step = (*rest, _exactly([1]))[:2]
        if _NOTHING in (last, step):
            return _NOTHING
        if any(each.bases or each.is_unknown for each in (first, last, step)):
            return first.widened()
        # The counter ends one step past its limit.
        ends = first.exact | {
            end + by for end in (min(last.exact), max(last.exact)) for by in step.exact
        }
        if len(first.exact) == len(step.exact) == 1 and (by := min(step.exact)):
            [start] = first.exact
            beyond = max(ends) + 1 if by > 0 else min(ends) - 1
            return _exactly(range(start, beyond, by)[: _MOST_VALUES + 1])
        return _between(min(ends), max(ends))

    def _read_by(self, read: Instruction, variable: tree.Variable) -> Places:
        """The one item that a READ takes if that can be told, or else every item."""
        items = self._data
        if (first := self._first_item_for(read)) is not None:
            index = first + [value for _role, value in read.arguments].index(variable)
            items = items[index : index + 1]
        values = [int(item) for _line, item in items if _WHOLE_NUMBER.fullmatch(item)]
        return _exactly(values) if values else _UNKNOWN

    def _first_item_for(self, read: Instruction) -> int | None:
        """Count the items back to a RESTORE or to the start, if only one way leads here."""
        order, taken = read.order, 0
        while len(before := self._predecessors[order]) == 1 and before[0] < order:
            earlier = self._symbols.instructions[order := before[0]]
            if earlier.statement.action == "restore":
                targets = earlier.statement.targets
                line = self._values.whole_value(targets[0]) if targets else 0
                if (
                    line is None
                    or line not in range(MEMORY_SIZE)
                    or not self._symbols.is_all_numbered
                ):
                    return None if targets else taken
                return taken + sum(number < line for number, _item in self._data)
            if order in self._flow.calls and read.order not in self._run_by(order):
                return None
            taken += len(earlier.arguments) if earlier.statement.action == "read" else 0
        return taken if order == 0 and not before else None

    @cached_property
    def _data(self) -> list[tuple[int, bytes]]:
        """Each item of DATA, with its line's number."""
        return [
            (instruction.line, item)
            for instruction in self._symbols.doing("data")
            for part in instruction.statement.parts
            if isinstance(part, tree.Text)
            for item in part.value.rstrip(b"\x9b").split(b",")
        ]

    @cached_property
    def _predecessors(self) -> list[list[int]]:
        before: list[list[int]] = [[] for _ in self._flow.following]
        for node in self._flow.reachable:
            for successor in self._flow.successors(node):
                before[successor].append(node)
        return before

    def _run_by(self, call: int) -> set[int]:
        return self._flow.reached_from(self._flow.calls[call], self._flow.successors)

    def _unset_bit(self, name: str) -> int:
        """The bit that stands for a variable's first 0. It follows those of the definitions."""
        return len(self._definitions) + self._by_name.get(name, [0])[0]

    @cached_property
    def _reaching(self) -> list[int]:
        """For each statement, a bit for each definition whose value may still be there."""
        flow, everything = self._flow, (1 << 2 * len(self._definitions)) - 1
        made, kept = [0] * len(flow.following), [everything] * len(flow.following)
        masks = {
            name: sum(1 << it for it in (*numbers, self._unset_bit(name)))
            for name, numbers in self._by_name.items()
        }
        for number, (instruction, variable) in enumerate(self._definitions):
            made[instruction.order] |= 1 << number
            kept[instruction.order] &= ~(0 if variable.subscripts else masks[variable.name])
        by_calls = dict(self._made_by_calls(made))
        reaching = [0] * len(flow.following)
        # An error can lead to a TRAP's line from anywhere, and so can a line that is typed in.
        for start in (*flow.traps.values(), *set(range(flow.end)) - flow.reachable):
            reaching[start] = everything
        reaching[0] |= everything >> len(self._definitions) << len(self._definitions)
        pending = dict.fromkeys(sorted(flow.reachable, reverse=True))
        while pending:
            node, _ = pending.popitem()
            leaving = reaching[node] & kept[node] | made[node]
            edges = [(it, leaving | by_calls.get(node, 0)) for it in flow.following[node]]
            for successor, bits in edges + [(it, leaving) for it in flow.calls.get(node, ())]:
                if bits & ~reaching[successor]:
                    reaching[successor] |= bits
                    pending[successor] = None
        return reaching

    def _made_by_calls(self, made: list[int]) -> Iterator[tuple[int, int]]:
        """For each call, the bits of all the definitions that may run before it returns."""
        known: dict[tuple[int, ...], int] = {}
        for call, starts in self._flow.calls.items():
            if tuple(starts) not in known:
                known[tuple(starts)] = sum(made[node] for node in self._run_by(call))
            yield call, known[tuple(starts)]


def _combined(operator: str, left: Places, right: Places) -> Places:
    if _NOTHING in (left, right):
        return _NOTHING
    is_exact = not any(each.bases or each.is_unknown for each in (left, right))
    if operator == "*":
        for pages, size in ((left, right), (right, left)):
            if size.is_above_page_0 and not (is_exact and len(pages.exact) <= _FEW_PAGES):
                return _POINTER
    if is_exact and operator in ARITHMETIC:
        combine = ARITHMETIC[operator]
        if len(left.exact) * len(right.exact) <= _MOST_VALUES:
            return _exactly(combine(a, b) for a in left.exact for b in right.exact)
        ends = [[min(each.exact), max(each.exact)] for each in (left, right)]
        corners = [combine(a, b) for a in ends[0] for b in ends[1]]
        return _between(min(corners), max(corners))
    if operator == "*" or (operator == "-" and right.is_above_page_0 and right.bases):
        return _UNKNOWN
    terms = (left,) if operator == "-" else (left, right)
    bases = [each.widened() for each in terms if each.is_above_page_0]
    # A number that is added to a pointer is an offset, however large.
    return max(bases, key=lambda each: max(each.bases), default=_UNKNOWN)
