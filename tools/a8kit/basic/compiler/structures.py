"""Turns Turbo-BASIC XL's blocks, loops, procedures and labels into jumps.

Only FOR and the calls are left on BASIC's stack.
"""

from collections.abc import Iterator

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.compiler.items import (
    GENERATED,
    Item,
    Mark,
    Marks,
    Numbered,
    Unless,
    goto,
    statements,
)
from a8kit.basic.compiler.pairing import paired
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import UNNUMBERED, StatementNode
from a8kit.diagnostics import Diagnostic

_PAIRED = ("if", "else", "endif", "while", "wend", "repeat", "until", "do", "loop", "exit", "pop")
_LABELLED_JUMPS = {"GO#": "GOTO", "EXEC": "GOSUB"}


def _before(order: int) -> str:
    return f"{GENERATED}BEFORE{order}"


def _after(order: int) -> str:
    return f"{GENERATED}AFTER{order}"


class Structures:
    def __init__(self, analysis: Analysis, marks: Marks, errors: list[Diagnostic]) -> None:
        self.analysis, self.marks, self.pairing = analysis, marks, paired(analysis)
        errors += self.pairing.errors.values()
        self.line_end = ""
        """The mark at the end of the current line, once an IF with THEN has needed one."""
        self.can_fall_through = True
        """Whether the program may get to the next item, from the last or by a jump."""

    def lowered(self) -> Iterator[Item]:
        for item in self.items():
            action = item.action if isinstance(item, StatementNode) else ""
            if action not in ("remark", "data"):
                self.can_fall_through = action not in ("goto", "return", "end", "run")
            yield item

    def items(self) -> Iterator[Item]:
        instructions, skipped_past = iter(self.analysis.instructions), {*self.pairing.ends.values()}
        for line in self.analysis.tree.lines:
            if line.number != UNNUMBERED:
                yield Numbered(line.span, line.number)
            self.line_end = ""
            for _statement, instruction in zip(line.statements, instructions, strict=False):
                yield from self.statement(instruction)
                if instruction.order in skipped_past:
                    yield Mark(_after(instruction.order))
            if self.line_end:
                yield Mark(self.line_end)

    def statement(self, instruction: Instruction) -> Iterator[Item]:
        statement = instruction.statement
        span = statement.span
        match statement.action:
            case "if" if statement.has("THEN"):
                self.line_end = self.line_end or self.marks.new()
                yield Unless(span, statement.arguments[0].value, self.line_end)
                for target in statement.targets:
                    yield from statements("GOTO L", span, L=target)
            case action if action in _PAIRED:
                yield from self.jumps(instruction.order, statement)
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

    def jumps(self, order: int, statement: StatementNode) -> Iterator[Item]:
        span, action, pairing = statement.span, statement.action, self.pairing
        if action in ("while", "repeat", "do"):
            yield Mark(_before(order))
        if action in ("exit", "pop") and order not in pairing.idle_pops:
            yield from statements("POP", span)
        if order in pairing.ends:
            mark = _after(pairing.ends[order])
        elif order in pairing.openers:
            mark = _before(pairing.openers[order])
        else:
            return
        if action in ("if", "while", "until"):
            yield Unless(span, statement.arguments[0].value, mark)
        elif action != "else":
            yield goto(span, mark)
        elif self.can_fall_through:
            yield goto(span._replace(line=0), mark)

    def label(self, statement: StatementNode) -> Iterator[Item]:
        if statement.action == "proc" and self.can_fall_through:
            # Turbo-BASIC XL stops with an error of its own if it runs into a PROC.
            yield from statements("STOP", statement.span._replace(line=0))
        for part in statement.parts:
            if isinstance(part, tree.Label):
                yield Mark(part.name)
