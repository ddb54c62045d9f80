"""Finds where two programs differ in their text, so that a search can spend its effort there."""

from collections.abc import Iterable, Iterator
from difflib import SequenceMatcher
from functools import cached_property
from typing import NamedTuple

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.flow import Flow
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.source_map import StatementId
from a8kit.basic.syntax import tree
from a8kit.generate.search.goals import Goals, written_by

_READERS_FOLLOWED = 3
# With more changes than this, nearly every move would run one, so they would give no direction.
_MOST_WATCHED = 60


class Change(NamedTuple):
    """A stretch of the old program, and what the new one has in its place."""

    old: list[Instruction]
    """The old program's statements or, for a pure insertion, those on either side of it."""
    new: list[Instruction]


def changes(old: Analysis, new: Analysis) -> Iterator[Change]:
    """Yield the stretches in which two programs differ.

    Remarks don't count, nor do line numbers, as long as each jump leads to the same place.
    """
    before, after = _without_remarks(old), _without_remarks(new)
    if not before:
        return
    matcher = SequenceMatcher(None, [*map(_wording, before)], [*map(_wording, after)])
    alike: list[tuple[Instruction, Instruction]] = []
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            alike += zip(before[start:end], after[new_start:new_end], strict=True)
        else:
            stretch = before[start:end] or before[max(start - 1, 0) : start + 1]
            yield Change(stretch, after[new_start:new_end])
    counterparts = {first.order: second.order for first, second in alike}
    for first, second in alike:
        jumps = zip(_destinations(old, first), _destinations(new, second), strict=True)
        if any(counterparts.get(theirs, ours) != ours for theirs, ours in jumps):
            yield Change([first], [second])


def _without_remarks(symbols: Analysis) -> list[Instruction]:
    return [
        instruction
        for instruction in symbols.instructions
        if instruction.statement.action != "remark"
    ]


def _wording(instruction: Instruction) -> tuple[object, ...]:
    """A key for diffing a statement, which omits its position and the line numbers it names."""
    statement = instruction.statement
    line_numbers = _line_numbers(instruction)
    return statement.keyword, *(
        "a line" if part in line_numbers else _node_wording(part) for part in statement.parts
    )


def _node_wording(node: tree.Part) -> tuple[object, ...]:
    own = (field for field in node if isinstance(field, str | bytes))
    return *own, *map(_node_wording, tree.children(node))


def _line_numbers(instruction: Instruction) -> list[tree.Number]:
    return [it for it in instruction.statement.targets if isinstance(it, tree.Number)]


def _destinations(symbols: Analysis, instruction: Instruction) -> Iterator[int]:
    """Yield the `order` of the statement that each of an instruction's line numbers leads to.

    That is the first statement from that line on that is not a remark, or -1 if there is none.
    """
    for number in _line_numbers(instruction):
        start = symbols.line_starts.get(int(number.value), len(symbols.instructions))
        following = (
            symbols.instructions[order] for order in range(start, len(symbols.instructions))
        )
        yield next((it.order for it in following if it.statement.action != "remark"), -1)


class Aim:
    """Tells a search where two programs differ in their text.

    A change shows only if it runs, and often only with certain values. So a search is after three
    things: the branches that lead to a change, the boundaries of the comparisons in it, and new
    values of its variables. With no second program, there are none of these.
    """

    def __init__(self, goals: Goals, new: Analysis | None = None) -> None:
        """The new program's own comparisons, words and numbers are added to `goals`."""
        self._goals = goals
        self._changed: set[int] = set()
        """The old program's changed statements, by `Instruction.order`."""
        self.boundaries: set[int] = set()
        """The comparisons whose sides the search tries to make equal, even if fully covered."""
        self.watched: dict[StatementId, tuple[str, ...]] = {}
        """The variables to vary, at each statement that is changed or uses what a change wrote."""
        for change in changes(goals.symbols, new) if new else ():
            self._add(change)
        if len(self.watched) > _MOST_WATCHED:
            self.watched.clear()

    def _add(self, change: Change) -> None:
        goals, instructions = self._goals, self._goals.symbols.instructions
        old = [instruction for instruction in change.old if instruction.statement.action != "data"]
        if len(old) < len(change.old):
            old += goals.symbols.doing("read")
        if not old:
            return
        self._changed.update(instruction.order for instruction in old)
        for instruction in change.new:
            goals.borrow(instruction.statement, _place(old[0]))
        guards = [
            it for it in instructions[old[0].order - old[0].position : old[0].order] if _is_if(it)
        ]
        for instruction in (*guards, *old, *self._readers(old)):
            self.boundaries.update(goals.comparisons_at.get(_place(instruction), ()))
            self.watched[_place(instruction)] = instruction.statement.variables

    def _readers(self, changed: list[Instruction]) -> list[Instruction]:
        """The next few statements in the text that use a variable which `changed` writes."""
        written = {name for instruction in changed for name in written_by(instruction.statement)}
        uses = (use.instruction for name in written for use in self._goals.symbols.uses[name])
        last, count = changed[-1].order, len(self._goals.symbols.instructions)
        by_distance = {(instruction.order - last - 1) % count: instruction for instruction in uses}
        return [by_distance[it] for it in sorted(by_distance)[:_READERS_FOLLOWED]]

    def gates(self, reached: int) -> set[int]:
        """The comparisons that have run and that guard the way to a change that hasn't run yet."""
        goals, instructions = self._goals, self._goals.symbols.instructions

        def has_run(order: int) -> bool:
            return order < len(instructions) and bool(
                goals.reached([_place(instructions[order])], ()) & reached
            )

        def leads_here(order: int) -> list[int]:
            return [] if has_run(order) else self._predecessors.get(order, [])

        missing = [order for order in self._changed if not has_run(order)]
        on_the_way = self._flow.reached_from(missing, leads_here) if missing else set()
        return set(self._comparisons_in(instructions[it] for it in on_the_way if has_run(it)))

    def _comparisons_in(self, instructions: Iterable[Instruction]) -> Iterator[int]:
        for instruction in instructions:
            yield from self._goals.comparisons_at.get(_place(instruction), ())

    @cached_property
    def _flow(self) -> Flow:
        return self._goals.symbols.flow

    @cached_property
    def _predecessors(self) -> dict[int, list[int]]:
        predecessors: dict[int, list[int]] = {}
        for node in range(len(self._flow.following)):
            for successor in self._flow.successors(node):
                predecessors.setdefault(successor, []).append(node)
        return predecessors


def _place(instruction: Instruction) -> StatementId:
    return instruction.line, instruction.statement.offset


def _is_if(instruction: Instruction) -> bool:
    return instruction.statement.action == "if"
