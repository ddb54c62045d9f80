"""Works out what BASIC can have on top of its stack at each statement.

It keeps every loop on the stack that GOSUB uses, and pairs a loop's ends only as it runs. So the
loop that a NEXT, a WEND, an EXIT or a POP means is the one that the way there has left on top.

A *frame* is named by the `order` of the statement that pushed it.
"""

from collections import defaultdict
from collections.abc import Container, Iterable, Iterator

from a8kit.basic.analysis.constants import COMPARISONS, fixed_value
from a8kit.basic.analysis.flow import CLOSERS, NOT_JUMPS, OPENERS, Flow, is_call, opens_block
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.analysis.values import Values
from a8kit.basic.syntax import tree
from a8kit.memory_map import DIRECT_MODE, MEMORY_SIZE

EMPTY = -1
"""Stands for a frame where the stack has none."""

_NO_TRAP = -1
_State = tuple[int, int]
"""A statement, and the TRAP that is in force."""
_LOOK_DOWN = (*OPENERS, "for", "pop", "exit", "return", "endproc")
_FEW_FRAMES = 8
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
        self._kinds = {EMPTY: ""} | {it.order: _kind_of(it) for it in self._instructions}
        self._counters = {it.order: it.statement.variables[0] for it in flow.symbols.doing("for")}
        self._skips_loops = any(it.statement.keyword == "*F" for it in self._instructions)
        self._known_landings: dict[int, list[int | None]] = {}
        self.faults: dict[int, str] = {}
        """The statements at which Turbo may stop for a fault of nesting, each with the fault."""
        self.beneath: dict[int, set[int]] = defaultdict(set, {EMPTY: {EMPTY}})
        """The frames that can lie directly under each frame."""
        self.handlers: set[int] = set()
        """The statements that a TRAP names."""
        self._tops: dict[_State, set[int]] = defaultdict(set)
        self._at_failure: dict[int, set[int]] = defaultdict(set)
        """For each TRAP, the frames that can be on top when it catches an error."""
        self._pending: set[_State] = set()
        self._has_grown = False
        self._go_on([0], _NO_TRAP, {EMPTY})
        self._settle()
        self.tops: dict[int, set[int]] = defaultdict(set)
        """The frames that can be on top when each statement starts."""
        for (order, _trap), frames in self._tops.items():
            self.tops[order] |= frames

    def kind(self, frame: int) -> str:
        """The action that pushed a frame, with "gosub" and "exec" for those of ON too."""
        return self._kinds[frame]

    def search(
        self, tops: set[int], passed: Container[str], counter: str = ""
    ) -> tuple[set[int], set[int]]:
        """The frames that a search down the stack can end at, and all that it can look at.

        It passes those of some kinds, but not a FOR of this counter.
        """
        seen, fresh, ends = set(tops), tops, set[int]()
        while fresh:
            kinds, counters = self._kinds, self._counters
            ends |= {it for it in fresh if kinds[it] not in passed or counters.get(it) == counter}
            fresh = self._under(fresh - ends) - seen
            seen |= fresh
        return ends, seen

    def _settle(self) -> None:
        while self._pending:
            for state in sorted(self._pending):
                # Following each stretch to its end saves most of the rounds.
                while state in self._pending:
                    self._pending.remove(state)
                    self._step(*state, self._tops[state].copy())
                    state = state[0] + 1, state[1]
            if self._has_grown and not self._pending:
                self._has_grown = False
                self._pending = {it for it in self._tops if self._kinds[it[0]] in _LOOK_DOWN}

    def _reach(self, order: int | None, trap: int, frames: set[int]) -> None:
        if order is None or order >= len(self._instructions) or not frames:
            return
        if not frames <= (known := self._tops[order, trap]):
            known |= frames
            self._pending.add((order, trap))

    def _fail(self, trap: int, frames: set[int]) -> None:
        if trap != _NO_TRAP and (fresh := frames - self._at_failure[trap]):
            self._at_failure[trap] |= fresh
            for handler in self.landings(self._instructions[trap]):
                self._reach(handler, _NO_TRAP, fresh)

    def _under(self, frames: Iterable[int]) -> set[int]:
        return set[int]().union(*(self.beneath[it] for it in frames))

    def _push(self, frame: int, frames: set[int]) -> set[int]:
        self._has_grown |= not frames <= self.beneath[frame]
        self.beneath[frame] |= frames
        return {frame}

    def _step(self, order: int, trap: int, tops: set[int]) -> None:
        instruction = self._instructions[order]
        statement = instruction.statement
        action = statement.action
        if trap != _NO_TRAP and self._may_fail(instruction):
            self._fail(trap, tops | self._push(order, tops) if is_call(instruction) else tops)
        if action in ("if", "else", "while", "repeat", "do", "for"):
            self._open(instruction, trap, tops)
        elif action == "next":
            self._next(instruction, trap, tops)
        elif action == "pop":
            self._go_on([order + 1], trap, self._under(tops))
        elif action in OPENERS or action == "exit":
            for top in sorted(tops):
                self._close(instruction, trap, top)
        elif action in ("return", "endproc"):
            self._return(instruction, trap, tops)
        elif action != "stop":
            self._pass(instruction, trap, tops)

    def _pass(self, instruction: Instruction, trap: int, tops: set[int]) -> None:
        """Follow a statement that takes nothing off the stack, unless it clears that."""
        order, statement = instruction.order, instruction.statement
        action = statement.action
        landings = [] if action in NOT_JUMPS else self.landings(instruction)
        if action == "trap":
            self.handlers.update(it for it in landings if it is not None)
            self._go_on([order + 1], _NO_TRAP if set(landings) <= {None} else order, tops)
        elif action == "clear":
            self._go_on([order + 1], trap, {EMPTY})
        elif action == "run" and not statement.parts:
            self._reach(0, _NO_TRAP, {EMPTY})
        else:
            frames = self._push(order, tops) if is_call(instruction) else tops
            for line in landings:
                self._reach(line, trap, frames)
            if action not in ("gosub", "exec"):
                self._go_on(self._flow.in_sequence[order], trap, tops)

    def _go_on(self, orders: Iterable[int], trap: int, frames: set[int]) -> None:
        for order in orders:
            if self._kinds.get(order) != "proc":
                self._reach(order, trap, frames)
            elif order and trap != _NO_TRAP:
                self.faults[order] = "the program can run into this PROC while a TRAP is set"
                self._fail(trap, frames)

    def _open(self, instruction: Instruction, trap: int, tops: set[int]) -> None:
        order, action = instruction.order, instruction.statement.action
        is_test = action in ("if", "while")
        value = fixed_value(instruction.arguments[0].value) if is_test else None
        may_enter, may_skip = value != 0 and action != "else", not value
        if action == "if" and not opens_block(instruction):
            *inside, next_line = self._flow.in_sequence[order]
            self._go_on(inside if may_enter else [], trap, tops)
            self._go_on([next_line] if may_skip else [], trap, tops)
            for line in self.landings(instruction) if may_enter else ():
                self._reach(line, trap, tops)
            return
        left = self._left_by(order, tops) if action == "for" else tops
        if may_enter:
            self._go_on([order + 1], trap, tops if action == "if" else self._push(order, left))
        if may_skip and action in ("if", "else", "while"):
            words = ("while", "wend") if action == "while" else ("if", "endif", "else")
            self._skip(order, trap, tops, *words)
        if action == "for" and self._skips_loops:
            self._skip(order, trap, left, "for", "next")

    def _left_by(self, opener: int, tops: set[int]) -> set[int]:
        """What is under a new FOR, which first drops any open FOR that has its counter."""
        counter = self._counters[opener]
        dropped = {it for it in self.search(tops, ["for"], counter)[0] if self.kind(it) == "for"}
        if not dropped:
            return tops
        kept = (it for it in tops - dropped if self.search({it}, ["for"], counter)[0] - dropped)
        # Telling them apart is worth it only while they are few.
        return self._under(dropped).union(kept if len(tops) < _FEW_FRAMES else tops - dropped)

    def _skip(self, order: int, trap: int, frames: set[int], *words: str) -> None:
        if (end := skip_to(self._instructions, order, *words)) is not None:
            self._go_on([end + 1], trap, frames)
        else:
            self._fail(trap, frames)

    def _next(self, instruction: Instruction, trap: int, tops: set[int]) -> None:
        for frame in sorted(self.search(tops, ["for"], instruction.statement.variables[0])[0]):
            if self.kind(frame) == "for":
                self._go_on([frame + 1], trap, {frame})
                self._go_on([instruction.order + 1], trap, self.beneath[frame])
            elif self.kind(frame) in CLOSERS:
                self._fault(instruction, trap, frame)
            else:
                self._fail(trap, self.beneath[frame])

    def _close(self, instruction: Instruction, trap: int, top: int) -> None:
        order, action, kind = instruction.order, instruction.statement.action, self.kind(top)
        if action == "exit" and kind in CLOSERS:
            self._skip(order, trap, self.beneath[top], kind, CLOSERS[kind])
        elif kind != OPENERS.get(action):
            self._fault(instruction, trap, top)
        elif action == "wend":
            self._reach(top, trap, self.beneath[top])
        else:
            value = fixed_value(instruction.arguments[0].value) if action == "until" else 0
            self._go_on([top + 1] if not value else [], trap, {top})
            self._go_on([order + 1] if value != 0 else [], trap, self.beneath[top])

    def _return(self, instruction: Instruction, trap: int, tops: set[int]) -> None:
        wanted = "gosub" if instruction.statement.action == "return" else "exec"
        for frame in sorted(self.search(tops, CLOSERS)[0]):
            if self.kind(frame) == wanted:
                self._go_on([frame + 1], trap, self.beneath[frame])
            elif frame != EMPTY or (wanted == "exec" and trap != _NO_TRAP):
                self._fault(instruction, trap, frame)
            else:
                self._fail(trap, {EMPTY})

    def _fault(self, instruction: Instruction, trap: int, frame: int) -> None:
        self._fail(trap, self.beneath[frame])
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


def _kind_of(instruction: Instruction) -> str:
    statement = instruction.statement
    if statement.action == "on":
        return "exec" if statement.has("EXEC") else "gosub"
    return statement.action
