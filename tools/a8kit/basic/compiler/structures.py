"""Turns Turbo-BASIC XL's blocks, loops, procedures and labels into jumps.

Turbo-BASIC XL pairs the ends of a loop as it runs, on the stack that GOSUB uses. Here they are
paired as they are written, and only FOR and the calls use the stack.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from a8kit.basic.compiler.items import Item, Mark, Marks, Numbered, Unless, goto, statements
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import UNNUMBERED, StatementNode
from a8kit.diagnostics import Diagnostic, diagnostic

_OPENERS = {"wend": "while", "until": "repeat", "loop": "do"}
_LABELLED_JUMPS = {"GO#": "GOTO", "EXEC": "GOSUB"}


@dataclass
class _Block:
    opener: StatementNode
    top: str
    after: str
    is_left_early: bool = False


class Structures:
    def __init__(self, marks: Marks, errors: list[Diagnostic]) -> None:
        self.marks = marks
        self.errors = errors
        self.loops: list[_Block] = []
        self.ifs: list[_Block] = []
        self.line_end = ""
        """The mark at the end of the current line, once an IF with THEN has needed one."""
        self.pops = 0
        """How many POPs came just before this statement."""
        self.can_fall_through = True
        """Whether the program may get to the next item, from the last or by a jump."""
        self.is_numbered = False

    def refuse(self, statement: StatementNode, message: str) -> None:
        self.errors.append(diagnostic(statement.span, message, "unmatched-block"))

    def lowered(self, lines: Sequence[tree.LineNode]) -> Iterator[Item]:
        for item in self.items(lines):
            action = item.action if isinstance(item, StatementNode) else ""
            if action not in ("remark", "data"):
                self.can_fall_through = action not in ("goto", "return", "end", "run")
            yield item

    def items(self, lines: Sequence[tree.LineNode]) -> Iterator[Item]:
        for line in lines:
            self.is_numbered = line.number != UNNUMBERED
            if self.is_numbered:
                yield Numbered(line.span, line.number)
            self.line_end = ""
            for statement in line.statements:
                yield from self.statement(statement)
                self.pops = self.pops + 1 if statement.action == "pop" else 0
            if self.line_end:
                self.pops = 0
                yield Mark(self.line_end)
        self.close_loops(0)
        for block in self.ifs:
            self.refuse(block.opener, "IF has no ENDIF after it")

    def statement(self, statement: StatementNode) -> Iterator[Item]:
        span = statement.span
        match statement.action:
            case "if" | "else" | "endif":
                yield from self.branch(statement)
            case "while" | "repeat" | "do" | "for":
                yield from self.open_loop(statement)
            case "wend" | "until" | "loop":
                yield from self.close_loop(statement)
            case "next":
                yield from self.next(statement)
            case "exit" | "pop":
                yield from self.leave_loop(statement)
            case "proc" | "label":
                yield from self.label(statement)
            case "endproc":
                yield from statements("RETURN", span)
            case "goto" | "exec" if statement.keyword in _LABELLED_JUMPS:
                jump = _LABELLED_JUMPS[statement.keyword]
                yield from statements(f"{jump} L", span, L=statement.targets[0])
            case "on" | "trap" | "restore":
                parts = (
                    part._replace(name=_LABELLED_JUMPS.get(part.name, part.name))
                    if isinstance(part, tree.Punctuation)
                    else part
                    for part in statement.parts
                    if not (isinstance(part, tree.Punctuation) and part.name == "#")
                )
                yield statement._replace(parts=tuple(parts))
            case _:
                yield statement

    def label(self, statement: StatementNode) -> Iterator[Item]:
        if statement.action == "proc":
            self.close_loops(0)
            if self.can_fall_through:
                # Turbo-BASIC XL stops with an error of its own if it runs into a PROC.
                yield from statements("STOP", statement.span._replace(line=0))
        for part in statement.parts:
            if isinstance(part, tree.Label):
                yield Mark(part.name)

    def branch(self, statement: StatementNode) -> Iterator[Item]:
        span = statement.span
        if statement.action == "if":
            condition = statement.arguments[0].value
            if statement.has("THEN"):
                self.line_end = self.line_end or self.marks.new()
                yield Unless(span, condition, self.line_end)
                for target in statement.targets:
                    yield from statements("GOTO L", span, L=target)
            else:
                self.ifs.append(_Block(statement, "", self.marks.new()))
                yield Unless(span, condition, self.ifs[-1].after)
        elif not self.ifs:
            # Turbo-BASIC XL ignores a stray ENDIF, and old listings often have one after THEN.
            if statement.action == "else" or not self.is_numbered:
                self.refuse(statement, f"{statement.keyword} has no IF before it")
        elif statement.action == "else":
            block = self.ifs[-1]
            otherwise, block.after = block.after, self.marks.new()
            if self.can_fall_through:
                yield goto(span._replace(line=0), block.after)
            yield Mark(otherwise)
        else:
            yield Mark(self.ifs.pop().after)

    def open_loop(self, statement: StatementNode) -> Iterator[Item]:
        loop = _Block(statement, self.marks.new(), self.marks.new())
        self.loops.append(loop)
        yield statement if statement.action == "for" else Mark(loop.top)
        if statement.action == "while":
            yield Unless(statement.span, statement.arguments[0].value, loop.after)

    def close_loop(self, statement: StatementNode) -> Iterator[Item]:
        opener = _OPENERS[statement.action]
        kinds = [loop.opener.action for loop in self.loops]
        while kinds[-1:] == ["for"]:
            kinds.pop()
        if kinds[-1:] != [opener]:
            inner = f": the loop that is open here began with {kinds[-1].upper()}" if kinds else ""
            self.refuse(statement, f"{statement.keyword} has no {opener.upper()} of its own{inner}")
            return
        self.close_loops(len(kinds))
        loop = self.loops.pop()
        if statement.action == "until":
            yield Unless(statement.span, statement.arguments[0].value, loop.top)
        else:
            yield goto(statement.span, loop.top)
        if loop.is_left_early or opener == "while":
            yield Mark(loop.after)

    def next(self, statement: StatementNode) -> Iterator[Item]:
        """Compile a NEXT.

        Atari BASIC pairs FOR and NEXT itself, so one that has no partner is left as it is.
        """
        yield statement
        for depth, loop in reversed(list(enumerate(self.loops))):
            if loop.opener.action != "for":
                return
            if loop.opener.variables[0] == statement.variables[0]:
                self.close_loops(depth + 1)
                yield Mark(self.loops.pop().after)
                return

    def close_loops(self, depth: int) -> None:
        """Discard the open loops from this depth on, since they have no closing statement.

        That is an error only for a loop whose end is jumped to: a WHILE, or a loop with an EXIT.
        """
        for loop in self.loops[depth:]:
            if loop.is_left_early or loop.opener.action == "while":
                self.refuse(loop.opener, f"this {loop.opener.keyword} loop has no end")
        del self.loops[depth:]

    def leave_loop(self, statement: StatementNode) -> Iterator[Item]:
        loop = self.loops[-1 - self.pops] if self.pops < len(self.loops) else None
        if not loop or loop.opener.action == "for":
            yield from statements("POP", statement.span)
        if statement.action == "exit":
            if loop:
                loop.is_left_early = True
                yield goto(statement.span, loop.after)
            else:
                self.refuse(statement, "EXIT is in no loop")
