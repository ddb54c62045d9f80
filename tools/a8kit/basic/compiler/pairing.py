"""Decides where each block word and loop word jumps to.

A source's loops are paired as they are written. A numbered program is Turbo-BASIC XL's own, so its
loops are paired as Turbo would pair them while it runs, or it is refused.
"""

from dataclasses import dataclass, field

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.flow import CLOSERS, OPENERS, opens_block
from a8kit.basic.analysis.nesting import EMPTY, skip_to
from a8kit.basic.analysis.symbols import Instruction
from a8kit.diagnostics import Diagnostic, diagnostic

_OFF_THE_STACK = ("while", "repeat", "do")
"""The loops that are only jumps once compiled."""


@dataclass
class Pairing:
    """Statements are named by their `order`."""

    openers: dict[int, int] = field(default_factory=dict)
    """For each WEND, UNTIL and LOOP, the statement that it goes back to."""
    ends: dict[int, int] = field(default_factory=dict)
    """For each block IF, ELSE, WHILE and EXIT, the statement that it can skip past."""
    idle_pops: set[int] = field(default_factory=set)
    """Each POP or EXIT whose loop is not on Atari BASIC's stack."""
    errors: dict[int, Diagnostic] = field(default_factory=dict)

    def refuse(self, instruction: Instruction, message: str) -> None:
        span = instruction.statement.span
        self.errors[instruction.order] = diagnostic(span, message, "unmatched-block")


def paired(analysis: Analysis) -> Pairing:
    pairing = _AsWritten(analysis).pairing
    if analysis.is_all_numbered:
        pairing.errors.clear()
        for instruction in analysis.instructions:
            _pair_as_run(instruction, analysis, pairing)
    return pairing


def _pair_as_run(instruction: Instruction, analysis: Analysis, pairing: Pairing) -> None:
    order, action, keyword = (
        instruction.order,
        instruction.statement.action,
        instruction.statement.keyword,
    )
    nesting = analysis.nesting
    tops = nesting.tops[order]
    kinds = {nesting.kind(frame) for frame in tops}

    def skip(*words: str) -> None:
        if (end := skip_to(analysis.instructions, order, *words)) is None:
            pairing.refuse(instruction, f"{keyword} has no {words[1].upper()} after it")
        else:
            pairing.ends[order] = end

    if not tops:
        return
    if order in nesting.faults:
        advice = "where Turbo-BASIC XL stops with an error that Atari BASIC lacks"
        pairing.refuse(instruction, f"{nesting.faults[order]}, {advice}")
    elif action == "else" or opens_block(instruction):
        skip("if", "endif", "else")
    elif action == "while":
        skip("while", "wend")
    elif action in OPENERS and action != "next" and len(tops) == 1:
        [pairing.openers[order]] = tops
    elif action == "exit" and len(kinds) == 1:
        [kind] = kinds
        skip(kind, CLOSERS[kind])
        _note_pop(order, kinds, pairing)
    elif action != "next" and action in (*OPENERS, "exit", "pop"):
        if action == "pop" and _note_pop(order, kinds, pairing):
            return
        lines = sorted({analysis.instructions[it].line for it in tops if it != EMPTY})
        message = f"what this {keyword} ends depends on the way to it, and may have begun in line"
        pairing.refuse(instruction, f"{message} {' or '.join(map(str, lines))}")


def _note_pop(order: int, kinds: set[str], pairing: Pairing) -> bool:
    """Note whether a POP has anything to do, and return False if that depends on the way to it."""
    if kinds.issubset(_OFF_THE_STACK):
        pairing.idle_pops.add(order)
        return True
    pairing.idle_pops.discard(order)
    return kinds.isdisjoint(_OFF_THE_STACK)


class _AsWritten:
    def __init__(self, analysis: Analysis) -> None:
        self.analysis, self.pairing = analysis, Pairing()
        self.ifs: list[Instruction] = []
        self.loops: list[Instruction] = []
        self.exits: dict[int, list[int]] = {}
        """For each loop, the statements that skip past its end."""
        pops = 0
        is_conditional = False
        for instruction in analysis.instructions:
            action = instruction.statement.action
            if not instruction.position and is_conditional:
                pops, is_conditional = 0, False
            if action in ("else", "endif") or opens_block(instruction):
                self.branch(instruction)
            elif action in CLOSERS:
                self.loops.append(instruction)
                self.exits[instruction.order] = [instruction.order] if action == "while" else []
            elif action == "next":
                self.next(instruction, is_conditional)
            elif action in OPENERS:
                self.close(instruction)
            elif action in ("exit", "pop"):
                self.leave(instruction, pops)
            elif action == "proc":
                self.abandon_loops(0)
            pops = pops + 1 if action == "pop" else 0
            is_conditional |= instruction.statement.has("THEN")
        self.abandon_loops(0)
        for instruction in self.ifs:
            self.pairing.refuse(
                instruction, f"{instruction.statement.keyword} has no ENDIF after it"
            )

    def branch(self, instruction: Instruction) -> None:
        action = instruction.statement.action
        if action != "if" and self.ifs:
            self.pairing.ends[self.ifs.pop().order] = instruction.order
        elif action == "else" or (action == "endif" and instruction.line < 0):
            # Turbo-BASIC XL ignores a stray ENDIF, and old listings often have one after THEN.
            self.pairing.refuse(instruction, f"{instruction.statement.keyword} has no IF before it")
            return
        if action != "endif":
            self.ifs.append(instruction)

    def close(self, closer: Instruction) -> None:
        opener = OPENERS[closer.statement.action]
        kinds = [loop.statement.action for loop in self.loops]
        while kinds[-1:] == ["for"]:
            kinds.pop()
        if kinds[-1:] == [opener]:
            self.pairing.openers[closer.order] = self.end_loop(len(kinds) - 1, closer)
        else:
            inner = f": the loop that is open here began with {kinds[-1].upper()}" if kinds else ""
            message = f"{closer.statement.keyword} has no {opener.upper()} of its own{inner}"
            self.pairing.refuse(closer, message)

    def next(self, closer: Instruction, follows_then: bool) -> None:
        """Atari BASIC pairs FOR and NEXT itself, so one that has no partner is left as it is."""
        counter = closer.statement.variables[0]
        for depth, loop in reversed(list(enumerate(self.loops))):
            if loop.statement.action != "for":
                return
            if loop.statement.variables[0] == counter:
                is_conditional = follows_then or (self.ifs and self.ifs[-1].order > loop.order)
                if not (is_conditional and self.has_later_next(closer, counter)):
                    self.end_loop(depth, closer)
                return

    def has_later_next(self, closer: Instruction, counter: str) -> bool:
        for _order, _line, _position, statement, _ in self.analysis.instructions[
            closer.order + 1 :
        ]:
            if statement.action in ("for", "next") and statement.variables[0] == counter:
                return statement.action == "next"
        return False

    def end_loop(self, depth: int, closer: Instruction) -> int:
        self.abandon_loops(depth + 1)
        opener = self.loops.pop().order
        self.pairing.ends |= dict.fromkeys(self.exits[opener], closer.order)
        return opener

    def abandon_loops(self, depth: int) -> None:
        """Drop the open loops from this depth on. That is an error if one's end is jumped to."""
        for loop in self.loops[depth:]:
            if self.exits[loop.order]:
                self.pairing.refuse(loop, f"this {loop.statement.keyword} loop has no end")
        del self.loops[depth:]

    def leave(self, instruction: Instruction, pops_before: int) -> None:
        order, is_exit = instruction.order, instruction.statement.action == "exit"
        if pops_before < len(self.loops):
            loop = self.loops[-1 - pops_before]
            _note_pop(order, {loop.statement.action}, self.pairing)
            self.exits[loop.order] += [order] if is_exit else []
        elif is_exit:
            self.pairing.refuse(instruction, "EXIT is in no loop")
        else:
            # Outside its loop, as in a handler of errors, a POP means what it would in Turbo.
            nesting = self.analysis.nesting
            kinds = {nesting.kind(frame) for frame in nesting.tops[order]} or {""}
            if not _note_pop(order, kinds, self.pairing):
                message = "this POP may leave a loop or a call, depending on the way to it"
                self.pairing.refuse(instruction, message)
