"""Where a search for a difference between two programs should spend its effort."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.flow import Flow
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.source_map import StatementId
from a8kit.testing.search.changes import Change, changes
from a8kit.testing.search.goals import Goals, written_by

_READERS_FOLLOWED = 3
# With more changes than this, nearly every move would run one, so they would give no direction.
_MOST_WATCHED = 60


class Aim:
    """A change shows only if it runs, and often only with certain values. So a search is after
    three things: the branches that lead to a change, the boundaries of the comparisons in it,
    and new values of its variables. With no second program, there are none of these.
    """

    def __init__(self, goals: Goals, new: Analysis | None = None) -> None:
        """The new program's own comparisons, words and numbers are added to `goals`."""
        self._goals = goals
        self._changed: set[int] = set()
        """The old program's statements, by `Instruction.order`."""
        self.boundaries: set[int] = set()
        """The comparisons whose sides should be brought level, even once both ways are known."""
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
        """The next few statements in the text that use a variable which these write."""
        written = {name for instruction in changed for name in written_by(instruction.statement)}
        uses = (use.instruction for name in written for use in self._goals.symbols.uses[name])
        last, count = changed[-1].order, len(self._goals.symbols.instructions)
        by_distance = {(instruction.order - last - 1) % count: instruction for instruction in uses}
        return [by_distance[it] for it in sorted(by_distance)[:_READERS_FOLLOWED]]

    def gates(self, reached: int) -> set[int]:
        """The comparisons in statements that have run, behind which lies a change that hasn't."""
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
