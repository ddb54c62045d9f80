"""Decides which loops need an entry on BASIC's stack.

Most don't: each of their NEXTs, WENDs, EXITs and POPs can mean only that loop, so they become plain
jumps. The others are *stacked*, and are paired as they run, just as an interpreter pairs them.
"""

from collections import defaultdict
from collections.abc import Iterator

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.constants import fixed_value
from a8kit.basic.analysis.flow import CLOSERS, OPENERS
from a8kit.basic.analysis.symbols import Instruction


class Frames:
    def __init__(self, analysis: Analysis) -> None:
        self._nesting = nesting = analysis.nesting
        self._instructions = analysis.instructions
        self.stacked: set[int] = set()
        reached = [it for it in analysis.instructions if it.order in nesting.tops]
        ties = [tie for it in reached for tie in self._ties(it)]
        self.stacked.update(it.order for it in reached if self._can_overwrite_itself(it))
        while unsettled := [
            loops for cause, loops in ties if not loops <= self.stacked and self._holds(cause)
        ]:
            self.stacked.update(*unsettled)

    def _holds(self, cause: set[int] | None) -> bool:
        return cause is None or not cause.isdisjoint(self.stacked)

    def _ties(self, instruction: Instruction) -> Iterator[tuple[set[int] | None, set[int]]]:
        """Yield loops that must be stacked if any of some others is, or with None in any case."""
        action = instruction.statement.action
        if action not in (*OPENERS, "for", "exit", "pop"):
            return
        found, seen = self.looked_at(instruction)
        loops = {it for it in seen if self._nesting.kind(it) in CLOSERS}
        if action != "for":
            yield (loops if self._is_plain(instruction, found) else None), loops
        elif self.ended_by(instruction):
            yield loops | {instruction.order}, loops
        else:
            # A search for its counter must not pass a loop that would have stopped it.
            yield {instruction.order}, {it for it in loops if self._nesting.kind(it) != "for"}

    def looked_at(self, instruction: Instruction) -> tuple[set[int], set[int]]:
        """The frames at which a statement's search can end, and all that it can see."""
        statement, tops = instruction.statement, self._nesting.tops[instruction.order]
        if statement.action in ("for", "next"):
            return self._nesting.search(tops, ["for"], statement.variables[0])
        return self._nesting.search(tops, CLOSERS if statement.action in _RETURNS else [])

    def matches(self, instruction: Instruction, kind: str) -> list[int]:
        return sorted(it for it in self.looked_at(instruction)[0] if self._nesting.kind(it) == kind)

    def ended_by(self, opener: Instruction) -> list[int]:
        """The open loops that a FOR may end, since they have its counter."""
        return self.matches(opener, "for")

    def is_paired(self, instruction: Instruction) -> bool:
        """Whether a statement that ends a loop needs nothing of the stack."""
        found, seen = self.looked_at(instruction)
        return self._is_plain(instruction, found) and seen.isdisjoint(self.stacked)

    def _is_plain(self, instruction: Instruction, found: set[int]) -> bool:
        action, kinds = instruction.statement.action, set(map(self._nesting.kind, found))
        if action in OPENERS:
            return len(found) == 1 and kinds == {OPENERS[action]}
        return kinds <= CLOSERS.keys() and (action == "pop" or len(kinds) == 1)

    def _can_overwrite_itself(self, opener: Instruction) -> bool:
        """Whether a FOR can start again, with another limit or step, while it is still open."""
        if opener.statement.action != "for":
            return False
        if all(fixed_value(value) is not None for _, value in opener.arguments[2:]):
            return False
        beneath = self._nesting.beneath
        return opener.order in self._nesting.search(beneath[opener.order], _ALL_KINDS)[1]

    def open_during(self) -> dict[int, set[int]]:
        """For each frame, the frames that can lie directly on it."""
        above = defaultdict(set)
        for frame, lower_frames in self._nesting.beneath.items():
            for lower in lower_frames:
                above[lower].add(frame)
        return above


_RETURNS = ("return", "endproc")
_ALL_KINDS = (*CLOSERS, "gosub", "exec")
