"""Works out what BASIC can have on top of its stack at each statement.

It keeps every loop on the stack that GOSUB uses, and pairs a loop's ends only as it runs. So the
loop that a NEXT, a WEND, an EXIT or a POP means is the one that the way there has left on top.

A *frame* is named by the `order` of the statement that pushed it.
"""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from a8kit.basic.analysis.constants import COMPARISONS, fixed_value
from a8kit.basic.analysis.flow import CLOSERS, NOT_JUMPS, OPENERS, Flow, is_call, opens_block
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.analysis.values import Values
from a8kit.basic.syntax import tree
from a8kit.memory_map import DIRECT_MODE, MEMORY_SIZE

EMPTY = -1
"""Stands for a frame where the stack has none."""

_NO_TRAP = -1
_NEVER_FAIL = (
    *("remark", "data", "label", "proc", "else", "endif", "repeat", "do", "loop", "wend"),
    *("exit", "pop", "end", "stop", "clear"),
)
_FAIL_ONLY_IN_EXPRESSIONS = ("assign", "if", "while", "until")
_SAFE_OPERATORS = COMPARISONS | {"AND", "OR", "NOT", "-@sign", "+@sign"}


def can_fail(node: tree.Part) -> bool:
    """Whether working out an expression can be an error."""
    for each in tree.walk(node):
        if isinstance(each, tree.Binary | tree.Prefix) and each.operator not in _SAFE_OPERATORS:
            return True
        if isinstance(each, tree.Variable) and (each.subscripts or tree.is_string(each)):
            return True
        if isinstance(each, tree.Call) and each.arguments:
            return True
    return False


def skip_to(instructions: list[Instruction], start: int, opener: str, *ends: str) -> int | None:
    """Find the first of `ends` after `start` at its own depth, as a false IF or an EXIT does.

    Blocks are counted from each `opener` to each of the first of `ends`.
    """
    depth = 0
    for order in range(start + 1, len(instructions)):
        instruction = instructions[order]
        action = instruction.statement.action
        if action in ends and not depth:
            return order
        depth -= action == ends[0]
        depth += action == opener and (opener != "if" or _counts_as_block(instruction))
    return None


def _counts_as_block(test: Instruction) -> bool:
    """Turbo takes any IF that doesn't end in THEN for a block, even IF A THEN 100."""
    return opens_block(test) or bool(test.statement.targets)


class Nesting:
    def __init__(self, flow: Flow, values: Values) -> None:
        self._flow, self._values = flow, values
        self._instructions = flow.symbols.instructions
        self.faults: dict[int, str] = {}
        """The statements at which Turbo may stop for a fault of nesting, each with the fault."""
        self._tops: dict[tuple[int, int], set[int]] = defaultdict(set)
        """The frames that can be on top, for each statement and each TRAP that may be in force."""
        self.beneath: dict[int, set[int]] = defaultdict(set)
        """The frames that can lie directly under each frame."""
        self.handlers: set[int] = set()
        """The statements that an error can lead to."""
        self._failures: set[tuple[int, int]] = set()
        self._known_landings: dict[int, list[int | None]] = {}
        self._skips_loops = any(it.statement.keyword == "*F" for it in self._instructions)
        self._readers: dict[int, set[tuple[int, int, int]]] = defaultdict(set)
        """For each frame, the states that have looked beneath it."""
        self._pending: list[tuple[int, int, int]] = []
        self._state = (0, _NO_TRAP, EMPTY)
        self._go_on([0], _NO_TRAP, [EMPTY])
        while self._pending:
            self._state = self._pending.pop()
            self._step(*self._state)
        self.tops: dict[int, set[int]] = defaultdict(set)
        """The frames that can be on top when each statement starts."""
        for (order, _trap), frames in self._tops.items():
            self.tops[order] |= frames

    def kind(self, frame: int) -> str:
        """The action that pushed a frame, with "gosub" and "exec" for those of ON too."""
        if frame == EMPTY:
            return ""
        statement = self._instructions[frame].statement
        if statement.action == "on":
            return "exec" if statement.has("EXEC") else "gosub"
        return statement.action

    def _reach(self, order: int | None, trap: int, frames: Iterable[int]) -> None:
        if order is not None and order < len(self._instructions):
            known = self._tops[order, trap]
            self._pending += ((order, trap, frame) for frame in frames if frame not in known)
            known.update(frames)

    def _fail(self, trap: int, frames: Iterable[int]) -> None:
        for frame in frames if trap != _NO_TRAP else ():
            if (trap, frame) not in self._failures:
                self._failures.add((trap, frame))
                handlers = [it for it in self.landings(self._instructions[trap]) if it is not None]
                self.handlers.update(handlers)
                for handler in handlers:
                    self._reach(handler, _NO_TRAP, [frame])

    def _under(self, frame: int) -> set[int]:
        self._readers[frame].add(self._state)
        return {EMPTY} if frame == EMPTY else self.beneath[frame].copy()

    def _push(self, frame: int, frames: set[int]) -> list[int]:
        if not frames <= self.beneath[frame]:
            self.beneath[frame] |= frames
            self._pending += self._readers[frame]
        return [frame]

    def _down_from(self, frame: int, passed: Iterable[str], counter: str = "") -> set[int]:
        return self.search({frame}, passed, counter)[0]

    def search(
        self, tops: set[int], passed: Iterable[str], counter: str = ""
    ) -> tuple[set[int], set[int]]:
        """The frames that a search down the stack can end at, and all that it can look at.

        It passes those of some kinds, but not a FOR of this counter.
        """
        seen, pending, ends = set(tops), list(tops), set()
        while pending:
            frame = pending.pop()
            if self.kind(frame) not in passed or (counter and self.counter(frame) == counter):
                ends.add(frame)
            else:
                pending += self._under(frame) - seen
                seen.update(pending)
        return ends, seen

    def counter(self, frame: int) -> str:
        return self._instructions[frame].statement.variables[0] if self.kind(frame) == "for" else ""

    def _step(self, order: int, trap: int, top: int) -> None:
        instruction = self._instructions[order]
        statement = instruction.statement
        action, reach = statement.action, self._reach
        if trap != _NO_TRAP and self._may_fail(instruction):
            self._fail(trap, [top, *self._push(order, {top})] if action == "gosub" else [top])
        if action in ("if", "else", "while", "repeat", "do", "for"):
            self._open(instruction, trap, top)
        elif action in OPENERS or action in ("exit", "pop"):
            self._close(instruction, trap, top)
        elif action in ("return", "endproc"):
            self._return(instruction, trap, top)
        elif action == "trap":
            is_off = all(it is None for it in self.landings(instruction))
            self._go_on([order + 1], _NO_TRAP if is_off else order, [top])
            self._fail(_NO_TRAP if is_off else order, [top])
        elif action == "clear":
            self._go_on([order + 1], trap, [EMPTY])
        elif action == "run" and not statement.parts:
            reach(0, _NO_TRAP, [EMPTY])
        elif action != "stop":
            frames = self._push(order, {top}) if is_call(instruction) else [top]
            for line in self.landings(instruction) if action not in NOT_JUMPS else ():
                reach(line, trap, frames)
            if action not in ("gosub", "exec"):
                self._go_on(self._flow.in_sequence[order], trap, [top])

    def _go_on(self, orders: Iterable[int | None], trap: int, frames: Iterable[int]) -> None:
        for order in orders:
            is_heading = (
                order is not None and order < len(self._instructions) and self.kind(order) == "proc"
            )
            if not is_heading:
                self._reach(order, trap, frames)
            elif order and trap != _NO_TRAP:
                self.faults[order] = "the program can run into this PROC while a TRAP is set"
                self._fail(trap, frames)

    def _open(self, instruction: Instruction, trap: int, top: int) -> None:
        order, action = instruction.order, instruction.statement.action
        is_test = action in ("if", "while")
        value = fixed_value(instruction.arguments[0].value) if is_test else None
        may_enter, may_skip = value != 0 and action != "else", not value
        if action == "if" and not opens_block(instruction):
            *inside, next_line = self._flow.in_sequence[order]
            self._go_on(inside if may_enter else [], trap, [top])
            self._go_on([next_line] if may_skip else [], trap, [top])
            for line in self.landings(instruction) if may_enter else ():
                self._reach(line, trap, [top])
            return
        if may_enter:
            frames = [top] if action == "if" else self._push(order, self._left_by(order, top))
            self._go_on([order + 1], trap, frames)
        if may_skip and action in ("if", "else", "while"):
            words = ("while", "wend") if action == "while" else ("if", "endif", "else")
            self._skip(order, trap, [top], *words)
        if action == "for" and self._skips_loops:
            self._skip(order, trap, self._left_by(order, top), "for", "next")

    def _left_by(self, opener: int, top: int) -> set[int]:
        """What is under a new loop. A FOR first drops any open FOR that has its counter."""
        if not (counter := self.counter(opener)):
            return {top}
        ends = self._down_from(top, ["for"], counter)
        dropped = {frame for frame in ends if self.counter(frame) == counter}
        return {top for _ in ends - dropped}.union(*map(self._under, dropped))

    def _skip(self, order: int, trap: int, frames: Iterable[int], *words: str) -> None:
        if (end := skip_to(self._instructions, order, *words)) is not None:
            self._go_on([end + 1], trap, frames)
        else:
            self._fail(trap, frames)

    def _close(self, instruction: Instruction, trap: int, top: int) -> None:
        order, statement, kind = instruction.order, instruction.statement, self.kind(top)
        action = statement.action
        if action == "pop":
            self._go_on([order + 1], trap, self._under(top))
        elif action == "next":
            for frame in self._down_from(top, ["for"], statement.variables[0]):
                if self.kind(frame) == "for":
                    self._go_on([frame + 1], trap, [frame])
                    self._go_on([order + 1], trap, self._under(frame))
                elif self.kind(frame) in CLOSERS:
                    self._fault(instruction, trap, frame)
                else:
                    self._fail(trap, self._under(frame))
        elif action == "exit" and kind in CLOSERS:
            self._skip(order, trap, self._under(top), kind, CLOSERS[kind])
        elif kind != OPENERS.get(action):
            self._fault(instruction, trap, top)
        elif action == "wend":
            self._reach(top, trap, self._under(top))
        else:
            value = fixed_value(instruction.arguments[0].value) if action == "until" else 0
            self._go_on([top + 1] if not value else [], trap, [top])
            self._go_on([order + 1] if value != 0 else [], trap, self._under(top))

    def _return(self, instruction: Instruction, trap: int, top: int) -> None:
        wanted = "gosub" if instruction.statement.action == "return" else "exec"
        for frame in self._down_from(top, CLOSERS):
            if self.kind(frame) == wanted:
                self._go_on([frame + 1], trap, self._under(frame))
            elif frame != EMPTY or (wanted == "exec" and trap != _NO_TRAP):
                self._fault(instruction, trap, frame)
            else:
                self._fail(trap, [EMPTY])

    def _fault(self, instruction: Instruction, trap: int, frame: int) -> None:
        self._fail(trap, self._under(frame))
        found = "nothing"
        if frame != EMPTY:
            found = f"the {self.kind(frame).upper()} of line {self._instructions[frame].line}"
        keyword = instruction.statement.keyword
        self.faults[instruction.order] = f"this {keyword} can be reached with {found} open"

    def landings(self, instruction: Instruction) -> list[int | None]:
        """The statements that an instruction's targets can name, with None for a missing one."""
        if instruction.order not in self._known_landings:
            self._known_landings[instruction.order] = list(self._find_landings(instruction))
        return self._known_landings[instruction.order]

    def _find_landings(self, instruction: Instruction) -> Iterator[int | None]:
        symbols = self._flow.symbols
        for target in instruction.statement.targets:
            if isinstance(target, tree.Label):
                definitions = symbols.labels.get(target.name)
                yield definitions[-1].order if definitions else None
                continue
            meant = self._values.whole_value(target)
            numbers = self._values.landings(target) if meant is None else [meant]
            if meant is not None and fixed_value(target) is None and 0 in symbols.line_starts:
                numbers = [meant, 0]  # Its variable may not have been set yet.
            elif numbers is None:
                numbers = [*(it for it in symbols.line_starts if it != tree.UNNUMBERED), 40_000]
            yield from map(symbols.line_starts.get, numbers)

    def _may_fail(self, instruction: Instruction) -> bool:
        statement = instruction.statement
        if statement.action in _NEVER_FAIL or statement.action in ("return", "endproc"):
            return False
        if statement.action in ("goto", "gosub", "exec"):
            return None in self.landings(instruction)
        if statement.action in ("trap", "restore"):
            lines = (it for it in statement.targets if not isinstance(it, tree.Label))
            last = DIRECT_MODE if statement.action == "restore" else MEMORY_SIZE - 1
            return not all(
                (it := fixed_value(line)) is not None and 0 <= it < last for line in lines
            )
        if statement.action in _FAIL_ONLY_IN_EXPRESSIONS:
            return any(map(can_fail, statement.parts))
        return True
