"""Lays a simplified program out by one plan: shares constants, renames, joins and renumbers.

A *head* is an old line that has to begin a new one, since something jumps to it or it keeps its
number. The *setup* is the added code that gives the shared constants' variables their values.
"""

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise, product
from string import ascii_uppercase, digits
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.minifier import nodes
from a8kit.basic.minifier.draft import Draft, reference
from a8kit.basic.minifier.joining import Joined, LineTooFullError, joined, next_free, resolved
from a8kit.basic.minifier.measures import LINE_HEADER, NUMBER_SIZE, Measure
from a8kit.basic.minifier.nodes import NOWHERE, make
from a8kit.basic.minifier.pool import TYPICAL_SETUP_COST, Census, Pool, Sharer
from a8kit.basic.minifier.safety import Facts, Keep
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, LineNode, StatementNode, Tree

# How many partial numberings of the heads the search keeps. More gain next to nothing.
_WAYS_KEPT = 24

# Keywords of one BASIC or another, and what would be read as an exponent after a line's number.
_UNUSABLE = {"CP", "DO", "GO", "IF", "ON", "OR", "TO", *(f"E{digit}" for digit in digits)}
_LABEL = tokens.LABEL_MARK

# What stands for the old number of a line that the author didn't write.
_BEFORE_ALL, _AFTER_ALL, _SUBROUTINE = -1, tokens.MAX_LINE_NUMBER + 1, tokens.MAX_LINE_NUMBER + 2
_SETUP_ROW_SIZE = 220  # Less than a line holds, since the lines' numbers may add to the setup.
_USES_THAT_PAY = 3


class _Way(NamedTuple):
    number: int
    """The line number that the latest head has been given."""
    cost: int
    before: "_Way | None"


def cheapest_numbers(
    draft: Draft, packed: Joined, costs: Mapping[int, int], start: int
) -> dict[int, int]:
    """Choose a number for each head, from `start` up, so that the jumps take the fewest bytes.

    Room is left for the lines that `packed` has between the heads. `costs` has the size of each
    number that can be written in less than the usual seven bytes.
    """
    uses = Counter(draft.references())
    usable = [n for n in costs if 0 <= n <= tokens.MAX_LINE_NUMBER and n not in draft.reserved]
    tiers = [sorted(n for n in usable if costs[n] <= most) for most in set(costs.values())]
    position = {line.number: index for index, line in enumerate(packed.lines)}
    lengths = [position[b] - position[a] for a, b in pairwise(packed.numbers.values())]
    ways = [_Way(start, 0, None)]
    for head, length in zip(packed.numbers, [0, *lengths], strict=False):
        options = []
        for way in ways:
            lowest = _after(way.number, length, draft)
            if head in draft.pinned:
                options += [_Way(head, way.cost, way)] if lowest <= head else []
                continue
            cheap = (tier[at] for tier in tiers if (at := bisect_left(tier, lowest)) < len(tier))
            for number in {lowest, *cheap}:
                cost = uses[head] * costs.get(number, NUMBER_SIZE)
                cost = min(cost, TYPICAL_SETUP_COST + uses[head])
                options.append(_Way(number, way.cost + cost, way))
        ways = _best(options)
    last = len(packed.lines) - position[max(packed.numbers.values())] - 1
    ways = [way for way in ways if _after(way.number, last, draft) <= tokens.MAX_LINE_NUMBER]
    if not ways:
        raise LineTooFullError(NOWHERE)
    chosen = []
    way = ways[-1]
    while way.before:
        chosen.append(way.number)
        way = way.before
    return dict(zip(packed.numbers, reversed(chosen), strict=True))


def _after(number: int, lines: int, draft: Draft) -> int:
    """The next unreserved line number, once `lines` lines have been numbered from `number` on."""
    if not draft.reserved:
        return number + lines
    number = next_free(number, draft.reserved)
    for _ in range(lines):
        number = next_free(number + 1, draft.reserved)
    return number


def _best(options: list[_Way]) -> list[_Way]:
    """Keep the numberings that no other beats both in cost and in room left, the cheapest last."""
    ways: list[_Way] = []
    for option in sorted(options, key=lambda way: (way.number, way.cost)):
        if not ways or option.cost < ways[-1].cost:
            ways.append(option)
    if len(ways) <= _WAYS_KEPT:
        return ways
    return [ways[n * (len(ways) - 1) // (_WAYS_KEPT - 1)] for n in range(_WAYS_KEPT)]


def new_names(draft: Draft, old_table: Sequence[str], keep: Keep) -> dict[str, str]:
    """Map each name that the program needs to its new one, in the order of the new table."""
    uses = Counter(
        node.name if type(node) is tree.Variable else _LABEL + node.name
        for statement in draft.statements()
        for node, _parent in nodes.with_parents(statement)
        if isinstance(node, tree.Variable | tree.Label) and not node.name.isdigit()
    )
    kept = old_table if Keep.TABLE in keep else ()
    table = dict.fromkeys([*kept, *(name for name, _count in uses.most_common())])
    taken = set(old_table) if Keep.NAMES in keep else set()
    supplies = {kind: _short_names(draft.dialect, kind) for kind in ("", "$", "(", _LABEL)}
    new = {}
    for name in table:
        kind = _LABEL if name[0] == _LABEL else name[-1] if name[-1] in "$(" else ""
        new[name] = name if name in taken else next(n for n in supplies[kind] if n not in taken)
    return new


def renamed(draft: Draft, new: Mapping[str, str]) -> Draft:
    def rename(node: Expression, _parent: Expression | None) -> Expression:
        if type(node) is tree.Variable:
            return tree.Variable(node.span, new[node.name], node.subscripts)
        if type(node) is tree.Label and not node.name.isdigit():
            return tree.Label(node.span, new[_LABEL + node.name][1:])
        return node

    if all(old == name for old, name in new.items()):
        return draft
    return draft.with_each(lambda statement: nodes.rewritten(statement, rename))


def _short_names(dialect: Dialect, kind: str) -> Iterator[str]:
    """Yield the names that a kind of variable may have, the shortest first.

    Numbers, strings, arrays and labels are told apart by their marks, so each has them all.
    """
    starts = ascii_uppercase + ("_" if "_" in dialect.typing.name_start else "")
    pairs = map("".join, product(starts, digits + starts))
    for name in (*starts, *pairs):
        if name not in _UNUSABLE:
            yield kind + name if kind == _LABEL else name + kind


class LayoutPlan(NamedTuple):
    """The options for one attempt at a layout, any of which may fail to fit or to save space.

    The setup is the added code that sets the shared constants' variables.
    """

    most_shared: int = 0
    reads_setup: bool = False
    """Whether the setup is a READ, which is shorter than assignments but may run only once."""
    has_setup_inside: bool = False
    """Whether the setup goes into the author's first lines, where a jump may run it again."""
    tests_any_value: bool = False
    uses_small_constants: bool = True
    spare_lines: int = 0
    variable_cost: int | None = None
    """If set, share the constants that save more than this many bytes of tokens.

    It is for a listing whose lines reach the limit on bytes before the limit on characters.
    """


class Layout(NamedTuple):
    tree: Tree
    names: dict[str, str]
    unjoined: Draft
    """The program as it was just before its lines were joined."""
    string_space: int = 0
    """The total length of the shared strings."""
    heads: frozenset[int] = frozenset()
    """The numbers of the lines that had to start anew, being jump targets or keeping a number."""


def laid_out(
    draft: Draft, plan: LayoutPlan, facts: Facts, old_names: tuple[str, ...], measure: Measure
) -> Layout:
    """Lay a program out by one plan, or raise `LineTooFullError` if that plan doesn't work."""
    if not draft.lines:
        return Layout(Tree(draft.dialect, ()), {}, draft)
    return _Arranger(draft, plan, facts, old_names, measure).layout()


class _Arranger:
    def __init__(
        self,
        draft: Draft,
        plan: LayoutPlan,
        facts: Facts,
        old_names: tuple[str, ...],
        measure: Measure,
    ) -> None:
        self.plan = plan
        self.facts = facts
        self.old_names = old_names
        self.measure = measure
        self.first = draft.lines[0].number
        self.draft = draft.with_each(self.restoring_past_setup) if plan.reads_setup else draft
        targets = draft.pinned.union(self.draft.references())
        # The setup's DATA ends a line. It can go last only if the program has no DATA of its own.
        has_data_in_front = plan.reads_setup and any(map(draft.has, ("DATA", "READ", "RESTORE")))
        self.may_join_first = self.first not in targets and not has_data_in_front
        self.heads = {
            line.number: line.number if line.number in draft.pinned else 0
            for line in draft.lines
            if line.number in targets or line.number == self.first
        }
        self.start = 0

    def restoring_past_setup(self, statement: StatementNode) -> StatementNode:
        if statement.row.action == "restore" and not statement.parts:
            return nodes.with_parts(statement, [reference(statement.span, self.first)])
        return statement

    def layout(self) -> Layout:
        draft, measure = self.draft, self.measure
        measure.two_byte_names = set()
        if not measure.is_text:
            self.number_heads()
            draft = resolved(draft, self.heads)
        sharer = self.sharer(draft, is_final=True)
        if self.may_join_first:
            del self.heads[self.first]
        draft = self.with_setup(sharer.shared(draft), sharer.setup())
        names = new_names(draft, self.old_names, self.facts.keep)
        draft = renamed(draft, names)
        table = _in_order_of_typing(draft) if measure.is_text else tuple(names.values())
        measure.two_byte_names = set(table[tokens.MAX_VARIABLES :])
        lines = self.typed_lines(draft) if measure.is_text else self.stored_lines(draft)
        whole, string_space = (
            Tree(draft.dialect, tuple(lines), table),
            sum(map(len, sharer.strings)),
        )
        return Layout(whole, names, draft, string_space, frozenset(self.heads.values()))

    def sharer(self, draft: Draft, is_final: bool) -> Sharer:
        census = Census(draft)
        keeps_table = Keep.TABLE in self.facts.keep
        taken = len(census.names.union(self.old_names if keeps_table else ()))
        room = max(min(draft.dialect.max_variables - taken, self.plan.most_shared), 0)
        if self.plan.variable_cost is None:
            pool = Pool(self.measure, room, self.plan.reads_setup)
        else:
            pool = Pool(Measure(draft.dialect), room, False, self.plan.variable_cost)
        pool.choose(census, shares_strings=not (keeps_table or self.plan.has_setup_inside))
        if is_final:
            pool.add_useful_terms(census)
        return Sharer(draft.dialect, pool, self.measure.is_text)

    def number_heads(self) -> None:
        """Choose the numbers of the lines that are jumped to.

        The lines between heads are counted before sharing, which can only make them fewer.
        """
        sharer = self.sharer(self.draft, is_final=False)
        size = sum(map(self.measure.bytes_of, sharer.setup()))
        references = list(self.draft.references())
        may_share_target = self.plan.most_shared and len(references) >= _USES_THAT_PAY
        rows = -(-size // _SETUP_ROW_SIZE) or int(bool(may_share_target))
        rows = 0 if self.plan.has_setup_inside else rows + self.plan.spare_lines
        if Keep.ENTRANCES in self.facts.keep:
            # A stray jump is far likelier to give 0 than a number just below the first line.
            self.start = max(self.first - rows, 0)
        lowest = self.start
        for _ in range(rows):
            lowest = next_free(lowest, self.draft.reserved) + 1
        packed = joined(self.draft, self.heads, self.measure)
        self.heads = cheapest_numbers(self.draft, packed, sharer.pool.costs(), lowest)

    def stored_lines(self, draft: Draft) -> list[LineNode]:
        result = joined(draft, self.heads, self.measure, self.start)
        if result.numbers != self.heads:
            raise LineTooFullError(NOWHERE)
        return result.lines

    def typed_lines(self, draft: Draft) -> list[LineNode]:
        """Join and number the lines of a listing.

        A longer number may push a statement into a new line, and so raise other numbers.
        """
        while True:
            result = joined(resolved(draft, self.heads), self.heads, self.measure)
            if result.numbers == self.heads:
                return result.lines
            self.heads = result.numbers

    def with_setup(self, draft: Draft, setup: list[StatementNode]) -> Draft:
        if setup and draft.has("CLR"):
            draft, setup = self.with_subroutine(draft, setup)
        if not setup:
            return draft
        if self.plan.has_setup_inside:
            return self.with_setup_inside(draft, setup)
        lines = list(draft.lines)
        if self.may_join_first and setup[-1].action == "data":
            lines.append(LineNode(NOWHERE, _AFTER_ALL, (setup.pop(),)))
        return draft.with_lines([LineNode(NOWHERE, _BEFORE_ALL, tuple(setup)), *lines])

    def with_subroutine(
        self, draft: Draft, setup: list[StatementNode]
    ) -> tuple[Draft, list[StatementNode]]:
        """Make the setup a subroutine.

        CLR clears the shared constants too, so each is followed by a call of the setup.
        """
        dialect = draft.dialect
        if self.measure.is_text:
            self.heads[_SUBROUTINE] = 0
            call = make(dialect, "GOSUB", reference(NOWHERE, _SUBROUTINE))
        else:
            beyond = max(self.heads.values(), default=0) + len(draft.lines) + len(setup)
            self.heads[_SUBROUTINE] = next_free(beyond, draft.reserved)
            call = make(dialect, "GOSUB", nodes.number(self.heads[_SUBROUTINE]))

        def with_calls(line: LineNode) -> LineNode:
            pairs = ((each, call) if each.keyword == "CLR" else (each,) for each in line.statements)
            return line._replace(statements=tuple(each for pair in pairs for each in pair))

        end = LineNode(NOWHERE, _AFTER_ALL, (make(dialect, "END"),))
        subroutine = LineNode(NOWHERE, _SUBROUTINE, (*setup, make(dialect, "RETURN")))
        starts_clear = next(draft.statements()).keyword == "CLR"
        lines = [*map(with_calls, draft.lines), end, subroutine]
        return draft.with_lines(lines), [] if starts_clear else [call]

    def with_setup_inside(self, draft: Draft, setup: list[StatementNode]) -> Draft:
        """Put the setup in the opening lines that held only remarks, then before any code."""
        lines = list(draft.lines)
        for index, line in enumerate(lines):
            room = tokens.MAX_LINE_BYTES - 1 - LINE_HEADER
            room -= sum(map(self.measure.bytes_of, line.statements))
            taken = []
            while setup and (room := room - self.measure.bytes_of(setup[0])) >= 0:
                taken.append(setup.pop(0))
            at = int(bool(line.statements) and line.statements[0].action in ("label", "proc"))
            statements = (*line.statements[:at], *taken, *line.statements[at:])
            lines[index] = line._replace(statements=statements)
            if line.statements or not setup:
                break
        if setup:
            raise LineTooFullError(NOWHERE)
        return draft.with_lines(lines)


def _in_order_of_typing(draft: Draft) -> tuple[str, ...]:
    found = (
        (tokens.LABEL_MARK if isinstance(node, tree.Label) else "") + node.name
        for statement in draft.statements()
        for part in statement.parts
        for node in tree.walk(part)
        if isinstance(node, tree.Variable | tree.Label) and not node.name.isdigit()
    )
    return tuple(dict.fromkeys(found))
