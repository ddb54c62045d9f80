"""The control-flow graph of a program's statements.

It errs on the side of more paths than a run could take.
"""

from collections.abc import Callable, Iterable
from functools import cached_property

from a8kit.basic.analysis.symbols import Instruction, Symbols, plain_name
from a8kit.basic.analysis.values import Values
from a8kit.basic.syntax import tree

CLOSERS = {"for": "next", "repeat": "until", "while": "wend", "do": "loop"}
"""The action that ends each kind of loop."""

NOT_JUMPS = ("restore", "list", "delete")
"""The actions that name a line but don't go to it. For these, the line need not exist."""

OPENERS = {closer: opener for opener, closer in CLOSERS.items()}
_NEVER_GO_ON = ("goto", "return", "endproc", "run", "end", "leave", "exit", "else", "wend", "loop")


def opens_block(instruction: Instruction) -> bool:
    """Whether a statement is an IF that reaches to an ENDIF, and not to the end of its line."""
    return instruction.statement.action == "if" and not instruction.statement.has("THEN")


def is_call(instruction: Instruction) -> bool:
    return instruction.statement.action in ("gosub", "exec") or instruction.statement.has(
        "GOSUB", "EXEC"
    )


class Flow:
    """A control-flow graph, with a node for each statement, numbered by `Instruction.order`.

    There are two more nodes: `end` is the end of the program, and `anywhere` is the target of a
    computed jump, and leads to every line.
    """

    def __init__(self, symbols: Symbols, values: Values) -> None:
        self._values = values
        self.symbols = symbols
        self.end = len(symbols.instructions)
        self.anywhere = self.end + 1
        self.following: list[list[int]] = [[] for _ in range(self.anywhere + 1)]
        """The nodes that can come next after each node. A call is followed by the statement after
        it.
        """
        self.calls: dict[int, list[int]] = {}
        self.traps: dict[int, int] = {}
        """For each TRAP, the node that an error can lead to at any time after that TRAP."""
        self.following[self.anywhere] = [
            it for line, it in symbols.line_starts.items() if line != tree.UNNUMBERED
        ]
        self._link_in_sequence()
        self.in_sequence = [edges.copy() for edges in self.following]
        """Each node's fall-through successors, without the edges of jumps, loops and blocks."""
        self._link_targets()
        self._link_skips()
        self._link_loops()

    def successors(self, node: int) -> list[int]:
        trap = [self.traps[node]] if node in self.traps else []
        return self.following[node] + self.calls.get(node, []) + trap

    def reached_from(
        self, starts: Iterable[int], instruction: Callable[[int], list[int]]
    ) -> set[int]:
        reached = set(starts)
        pending = list(reached)
        while pending:
            for node in instruction(pending.pop()):
                if node not in reached:
                    reached.add(node)
                    pending.append(node)
        return reached

    @cached_property
    def reachable(self) -> set[int]:
        return self.reached_from([0], self.successors)

    def _link_in_sequence(self) -> None:
        next_line = self.end
        for instruction in reversed(self.symbols.instructions):
            statement, edges = instruction.statement, self.following[instruction.order]
            if statement.action == "if" and not opens_block(instruction):
                edges += [next_line] if statement.targets else [instruction.order + 1, next_line]
            elif statement.action == "stop":
                # CONT takes up the run at the next line.
                edges.append(next_line)
            elif statement.action not in _NEVER_GO_ON:
                edges.append(instruction.order + 1)
            if not instruction.position:
                next_line = instruction.order

    def _link_targets(self) -> None:
        for instruction, node in self.symbols.targets:
            action = instruction.statement.action
            number = self._values.whole_value(node)
            if action in NOT_JUMPS:
                continue
            if isinstance(node, tree.Label):
                definitions = self.symbols.labels.get(node.name)
                start = definitions[-1].order if definitions else None
            else:
                start = self.anywhere if number is None else self.symbols.line_starts.get(number)
            if start is None:
                continue
            if action == "trap":
                self.traps[instruction.order] = start
            elif is_call(instruction):
                self.calls.setdefault(instruction.order, []).append(start)
            else:
                self.following[instruction.order].append(start)

    def _link_skips(self) -> None:
        """Add the edges that skip a block.

        A false IF or WHILE, an ELSE and an EXIT search on through the text, counting blocks.
        """
        ahead: dict[str, list[int]] = {closer: [] for closer in (*OPENERS, "endif")}
        for instruction in reversed(self.symbols.doing(*ahead, *CLOSERS, "if", "else", "exit")):
            action, edges = instruction.statement.action, self.following[instruction.order]
            if action in ahead:
                ahead[action].append(instruction.order)
            elif action == "exit":
                edges += [
                    closers[-1] + 1
                    for kind, closers in ahead.items()
                    if closers and kind != "endif"
                ]
            elif action == "else":
                edges += [ahead["endif"].pop() + 1] if ahead["endif"] else []
                ahead["endif"].append(instruction.order)
            elif closers := ahead.get(
                "endif" if opens_block(instruction) else CLOSERS.get(action, "")
            ):
                closer = closers.pop()
                edges += [closer + 1] if action in ("if", "while") else []

    def _link_loops(self) -> None:
        open_loops: dict[str, list[int]] = {opener: [] for opener in CLOSERS}
        latest: dict[tuple[str, str | None], int] = {}
        for instruction in self.symbols.doing(*CLOSERS, *OPENERS):
            action = instruction.statement.action
            kind = OPENERS.get(action, action)
            counter = (
                plain_name(instruction.arguments[0].value)
                if kind == "for" and instruction.arguments
                else None
            )
            if action in CLOSERS:
                open_loops[kind].append(instruction.order)
                latest[kind, counter] = instruction.order
                continue
            # A loop may have several ends, as in IF A THEN NEXT I.
            is_nested = kind != "for" and open_loops[kind]
            opener = open_loops[kind].pop() if is_nested else latest.get((kind, counter))
            if opener is not None:
                self.following[instruction.order].append(opener + (kind != "while"))


def strong_components(size: int, successors: Callable[[int], list[int]]) -> list[int]:
    """Label each node with its strongly connected component, by Kosaraju's algorithm.

    Two nodes share a label if and only if each leads to the other.
    """
    edges = [successors(node) for node in range(size)]
    finished, seen = [], set()
    for root in range(size):
        stack = [] if root in seen else [(root, iter(edges[root]))]
        seen.add(root)
        while stack:
            child = next((each for each in stack[-1][1] if each not in seen), None)
            if child is None:
                finished.append(stack.pop()[0])
            else:
                seen.add(child)
                stack.append((child, iter(edges[child])))
    backward: list[list[int]] = [[] for _ in range(size)]
    for node, targets in enumerate(edges):
        for target in targets:
            backward[target].append(node)
    component = [-1] * size
    for root in reversed(finished):
        pending = [root]
        while pending:
            if component[node := pending.pop()] < 0:
                component[node] = root
                pending += backward[node]
    return component
