"""Where a search for a difference between two programs should spend its effort."""

from collections.abc import Iterable, Iterator
from functools import cached_property

from a8kit.basic.analysis.flow import Flow
from a8kit.basic.analysis.symbols import Step, Symbols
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

    def __init__(self, goals: Goals, new: Symbols | None = None) -> None:
        """The new program's own comparisons, words and numbers are added to `goals`."""
        self._goals = goals
        self._changed: set[int] = set()
        """The old program's statements, by `Step.order`."""
        self.boundaries: set[int] = set()
        """The comparisons whose sides should be brought level, even once both ways are known."""
        self.watched: dict[StatementId, tuple[str, ...]] = {}
        """The variables to vary, at each statement that is changed or uses what a change wrote."""
        for change in changes(goals.symbols, new) if new else ():
            self._add(change)
        if len(self.watched) > _MOST_WATCHED:
            self.watched.clear()

    def _add(self, change: Change) -> None:
        goals, steps = self._goals, self._goals.symbols.steps
        old = [step for step in change.old if step.statement.action != "data"]
        if len(old) < len(change.old):
            old += goals.symbols.doing("read")
        if not old:
            return
        self._changed.update(step.order for step in old)
        for step in change.new:
            goals.borrow(step.statement, _place(old[0]))
        guards = [it for it in steps[old[0].order - old[0].position : old[0].order] if _is_if(it)]
        for step in (*guards, *old, *self._readers(old)):
            self.boundaries.update(goals.comparisons_at.get(_place(step), ()))
            self.watched[_place(step)] = step.statement.variables

    def _readers(self, changed: list[Step]) -> list[Step]:
        """The next few statements in the text that use a variable which these write."""
        written = {name for step in changed for name in written_by(step.statement)}
        uses = (use.step for name in written for use in self._goals.symbols.uses[name])
        last, count = changed[-1].order, len(self._goals.symbols.steps)
        by_distance = {(step.order - last - 1) % count: step for step in uses}
        return [by_distance[it] for it in sorted(by_distance)[:_READERS_FOLLOWED]]

    def gates(self, reached: int) -> set[int]:
        """The comparisons in statements that have run, behind which lies a change that hasn't."""
        goals, steps = self._goals, self._goals.symbols.steps

        def has_run(order: int) -> bool:
            return order < len(steps) and bool(goals.reached([_place(steps[order])], ()) & reached)

        def leads_here(order: int) -> list[int]:
            return [] if has_run(order) else self._predecessors.get(order, [])

        missing = [order for order in self._changed if not has_run(order)]
        on_the_way = self._flow.reached_from(missing, leads_here) if missing else set()
        return set(self._comparisons_in(steps[it] for it in on_the_way if has_run(it)))

    def _comparisons_in(self, steps: Iterable[Step]) -> Iterator[int]:
        for step in steps:
            yield from self._goals.comparisons_at.get(_place(step), ())

    @cached_property
    def _flow(self) -> Flow:
        return Flow(self._goals.symbols)

    @cached_property
    def _predecessors(self) -> dict[int, list[int]]:
        predecessors: dict[int, list[int]] = {}
        for node in range(len(self._flow.following)):
            for successor in self._flow.successors(node):
                predecessors.setdefault(successor, []).append(node)
        return predecessors


def _place(step: Step) -> StatementId:
    return step.line, step.statement.offset


def _is_if(step: Step) -> bool:
    return step.statement.action == "if"
