"""Turns the statements that jump, loop and call into deeds."""

from collections.abc import Iterator
from itertools import count

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.constants import fixed_value, rounded
from a8kit.basic.analysis.flow import CLOSERS, OPENERS, is_call, opens_block
from a8kit.basic.analysis.nesting import skip_to
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression
from a8kit.memory_map import DIRECT_MODE, MEMORY_SIZE
from a8kit.native.actions import (
    Deed,
    Do,
    Here,
    Let,
    Raw,
    When,
    after_call,
    jsr,
    jump,
    leave,
    start_of,
)
from a8kit.native.assembly import WORD, Op, Operand, at, data, immediate
from a8kit.native.bounds import ANY_LIKELY_WHOLE, BYTES
from a8kit.native.expressions import term_of
from a8kit.native.frames import Frames
from a8kit.native.terms import BYTE, Routine, Term, call, constant, made, variable, word

STACKED_LIMIT, STACKED_STEP, SKIPS_LOOPS = "+limit", "+step", "+skips"
"""Variables of the compiler's own. The first two are where the runtime's FOR expects them."""

_FRAME_KINDS = {"for": 0, "repeat": 3, "while": 4, "do": 5}
_EMPTY_STACK_ERRORS = {"until": 23, "wend": 24, "loop": 25}
_NO_END, _NOTHING_TO_EXIT, RAN_INTO_PROC, _NO_PROC, _NO_LABEL = 22, 26, 27, 29, 30
_JUMP_TO_DESTINATION = Op("jmp", Operand("()", "destination", 0))


def raising(number: int) -> Raw:
    return Raw((Op("lda", immediate(number)), jsr("raise")), goes_on=False)


def address_of(operand: Operand) -> tuple[Op, Op]:
    """The instructions that put an address into A and X."""
    return Op("lda", operand.used("#<")), Op("ldx", operand.used("#>"))


def counter_address(name: str) -> Operand:
    return at(f"v.{name}")


class ControlFlow:
    def __init__(self, analysis: Analysis, is_turbo: bool, is_traced: bool) -> None:
        self._is_traced = is_traced
        self._analysis, self._nesting, self._is_turbo = analysis, analysis.nesting, is_turbo
        self._instructions = analysis.instructions
        self.frames = Frames(analysis)
        self._numbers = count()
        self._may_skip_loops = any(it.statement.keyword == "*F" for it in self._instructions)
        self.computed_targets: set[int] = set()
        """The statements that a line's number may be looked up for while the program runs."""

    def deeds(self, instruction: Instruction) -> Iterator[Deed]:
        action = instruction.statement.action
        name = "close" if action in _EMPTY_STACK_ERRORS else _METHODS.get(action, action)
        return getattr(self, f"_{name}")(instruction)  # type: ignore[no-any-return]

    def _term(self, instruction: Instruction, index: int = 0) -> Term:
        return term_of(instruction.arguments[index].value, self._is_turbo)

    def _new_label(self) -> str:
        return f"c.{next(self._numbers)}"

    def _unless(self, instruction: Instruction, target: str) -> Deed:
        return When(self._term(instruction), False, target)

    def _skipping(self, instruction: Instruction, *words: str) -> Raw:
        end = skip_to(self._instructions, instruction.order, *words)
        return raising(_NO_END) if end is None else jump(start_of(end + 1))

    def _otherwise(self, condition: Term, *deeds: Deed) -> Iterator[Deed]:
        yield When(condition, True, is_true := self._new_label())
        yield from deeds
        yield Here(is_true)

    # Jumps and calls

    def _if(self, instruction: Instruction) -> Iterator[Deed]:
        if opens_block(instruction):
            skip = self._skipping(instruction, "if", "endif", "else")
        else:
            skip = jump(start_of(self._analysis.flow.in_sequence[instruction.order][-1]))
        if self._is_traced:
            yield from self._otherwise(self._term(instruction), Do(call("note_false")), skip)
            yield Do(call("note_true"))
        elif skip.leads_to:
            yield self._unless(instruction, skip.leads_to[0])
        else:
            yield from self._otherwise(self._term(instruction), skip)
        for target in instruction.statement.targets:
            yield from self._go_to(instruction, target)

    def _else(self, instruction: Instruction) -> Iterator[Deed]:
        yield self._skipping(instruction, "if", "endif", "else")

    def _nothing(self, instruction: Instruction) -> Iterator[Deed]:
        yield from ()

    def _proc(self, instruction: Instruction) -> Iterator[Deed]:
        yield raising(RAN_INTO_PROC)
        yield Here(f"p.{instruction.order}")

    def _fixed_target(self, instruction: Instruction, target: Expression) -> str | None:
        """The label that a target is sure to name, if there is one."""
        if isinstance(target, tree.Label):
            wanted = "proc" if self._is_exec(instruction) else "label"
            for definition in self._analysis.labels.get(target.name, [])[-1:]:
                if definition.statement.action == wanted:
                    return f"p.{definition.order}" if wanted == "proc" else start_of(definition[0])
            return None
        value = fixed_value(target)
        order = None if value is None else self._analysis.line_starts.get(rounded(value))
        return None if order is None else start_of(order)

    def _is_exec(self, instruction: Instruction) -> bool:
        return is_call(instruction) and self._nesting.kind(instruction.order) == "exec"

    def _go_to(self, instruction: Instruction, target: Expression) -> Iterator[Deed]:
        if label := self._fixed_target(instruction, target):
            yield jump(label)
        elif isinstance(target, tree.Label):
            yield raising(_NO_PROC if self._is_exec(instruction) else _NO_LABEL)
        else:
            landings = self._looked_up(instruction) if fixed_value(target) is None else []
            line = term_of(target, self._is_turbo)
            # Most computed targets are a variable that stands for one line.
            meant = self._analysis.values.whole_value(target)
            if line.op == "variable" and (order := self._analysis.line_starts.get(meant or -2)):
                yield When(made("=", line, constant(meant or 0)), True, start_of(order))
            yield Do(word(line))
            yield leave("goto", *map(start_of, landings))

    def _looked_up(self, instruction: Instruction) -> list[int]:
        landings = [it for it in self._nesting.landings(instruction) if it is not None]
        self.computed_targets.update(landings)
        return landings

    def _goto(self, instruction: Instruction) -> Iterator[Deed]:
        return self._go_to(instruction, instruction.statement.targets[0])

    def _calling(self, instruction: Instruction, way: Op, *callees: str) -> Iterator[Deed]:
        push = jsr("exec" if self._is_exec(instruction) else "gosub")
        yield Raw((push, way), callees, goes_on=False, calls=instruction.order)
        yield Here(after_call(instruction.order))

    def _gosub(self, instruction: Instruction) -> Iterator[Deed]:
        [target] = instruction.statement.targets
        fixed = self._fixed_target(instruction, target)
        callee = fixed or self._new_label()
        yield from self._calling(instruction, Op("jmp", at(callee)), callee)
        if not fixed:
            yield jump(start_of(instruction.order + 1))
            yield Here(callee)
            yield from self._go_to(instruction, target)

    def _on(self, instruction: Instruction) -> Iterator[Deed]:
        targets, number = instruction.statement.targets, self._term(instruction)
        fixed = [self._fixed_target(instruction, it) for it in targets]
        labels, following = [it or self._new_label() for it in fixed], start_of(instruction[0] + 1)
        if len(targets) == 1 and number.bounds.is_within(BYTES) and not self._is_traced:
            yield When(made("=", number, constant(1)), False, following)
            way = Op("jmp", at(labels[0]))
        else:
            choice = Routine("to_choice", "byte", BYTES, can_fail=False)
            yield Do(call(choice, number) if self._is_turbo else word(number, BYTE))
            yield from [Raw((jsr("note_choice"),))] if self._is_traced else []
            table = (data(bytes([len(labels)])), *(Op(WORD, at(it)) for it in labels))
            yield Raw((jsr("choose"), *table, Op("bcs", at(following))), (following,))
            way = _JUMP_TO_DESTINATION
        if is_call(instruction):
            yield from self._calling(instruction, way, *labels)
            yield jump(following)
        else:
            yield Raw((way,), tuple(labels), goes_on=False)
        for target, known, label in zip(targets, fixed, labels, strict=True):
            if not known:
                yield Here(label)
                yield from self._go_to(instruction, target)

    def _return(self, instruction: Instruction) -> Iterator[Deed]:
        action = instruction.statement.action
        callers = self.frames.matches(instruction, "gosub" if action == "return" else "exec")
        yield leave(action)._replace(returns_from=tuple(callers))

    def _trap(self, instruction: Instruction) -> Iterator[Deed]:
        [target] = instruction.statement.targets
        value = None if isinstance(target, tree.Label) else fixed_value(target)
        if label := self._fixed_target(instruction, target):
            yield Raw((*address_of(at(label)), jsr("trap")))
        elif isinstance(target, tree.Label):
            yield raising(_NO_LABEL)
        elif value is not None and DIRECT_MODE <= value < MEMORY_SIZE - 1:
            yield Do(call("trap_off"))
        else:
            self._looked_up(instruction)
            yield Do(call("trap_line", word(self._term(instruction))))

    # Loops

    def _counts(self, opener: Instruction) -> list[Term]:
        """A FOR's limit and its step: each a number, or the variable that is to keep it."""
        order = opener.order
        if order in self.frames.stacked:
            return [variable(STACKED_LIMIT), variable(STACKED_STEP)]
        return [
            term if term.op == "number" else variable(f"{name}{order}")
            for name, term in zip((STACKED_LIMIT, STACKED_STEP), self._given(opener), strict=True)
        ]

    def _given(self, opener: Instruction) -> list[Term]:
        has_step = len(opener.arguments) > 3
        return [self._term(opener, 2), self._term(opener, 3) if has_step else constant(1)]

    def _within_limit(self, opener: Instruction, target: str) -> Iterator[Deed]:
        counter, (limit, step) = self._term(opener), self._counts(opener)
        yield When(made("<", step, constant(0)), True, is_down := self._new_label())
        yield When(made("<=", counter, limit), True, target, counts_to_limit=True)
        yield jump(done := self._new_label())
        yield Here(is_down)
        yield When(made(">=", counter, limit), True, target, counts_to_limit=True)
        yield Here(done)

    def _for(self, instruction: Instruction) -> Iterator[Deed]:
        counter, stacked = self._term(instruction), self.frames.stacked
        address = address_of(counter_address(counter.detail))
        yield Let(counter, self._term(instruction, 1))
        if not stacked.isdisjoint(self.frames.ended_by(instruction)):
            yield Raw((*address, jsr("drop_loop")))
        for place, value in zip(self._counts(instruction), self._given(instruction), strict=True):
            yield from [Let(place, value)] if place.op == "variable" else []
        if self._may_skip_loops:
            yield When(variable(SKIPS_LOOPS), False, enter := self._new_label())
            yield from self._within_limit(instruction, enter)
            yield self._skipping(instruction, "for", "next")
            yield Here(enter)
        if instruction.order in stacked:
            yield Raw((*address, jsr("for")))

    def _next(self, instruction: Instruction) -> Iterator[Deed]:
        counter, openers = self._term(instruction), self.frames.matches(instruction, "for")
        bodies = tuple(start_of(it + 1) for it in openers)
        if self.frames.is_paired(instruction):
            opener = self._instructions[openers[0]]
            yield Let(counter, made("+", counter, self._counts(opener)[1]))
            yield from self._within_limit(opener, bodies[0])
        else:
            ops = (*address_of(counter_address(counter.detail)), jsr("next"))
            yield Raw(ops, bodies, sets={counter.detail: ANY_LIKELY_WHOLE})

    def _open(self, instruction: Instruction) -> Iterator[Deed]:
        action, is_stacked = instruction.statement.action, instruction.order in self.frames.stacked
        if is_stacked:
            yield Raw((Op("lda", immediate(_FRAME_KINDS[action])), jsr("push_frame")))
        yield Here(f"l.{instruction.order}")
        if action == "while":
            ending = [Do(call("pop"))] if is_stacked else []
            skip = self._skipping(instruction, "while", "wend")
            yield from self._otherwise(self._term(instruction), *ending, skip)

    def _close(self, instruction: Instruction) -> Iterator[Deed]:
        action = instruction.statement.action
        tops = [f"l.{it}" for it in self.frames.matches(instruction, OPENERS[action])]
        if self.frames.is_paired(instruction):
            yield self._unless(instruction, tops[0]) if action == "until" else jump(tops[0])
            return
        kind = Op("ldx", immediate(_FRAME_KINDS[OPENERS[action]]))
        error = Op("ldy", immediate(_EMPTY_STACK_ERRORS[action]))
        again = Raw((kind, error, jsr("repeat_loop")), tuple(tops), goes_on=False)
        if action == "until":
            yield from self._otherwise(self._term(instruction), again)
            yield Raw((kind, error, jsr("close_loop")))
        else:
            yield again

    def _pop(self, instruction: Instruction) -> Iterator[Deed]:
        yield from [] if self.frames.is_paired(instruction) else [Do(call("pop"))]

    def _exit(self, instruction: Instruction) -> Iterator[Deed]:
        kinds = [kind for kind in CLOSERS if self.frames.matches(instruction, kind)]
        if self.frames.is_paired(instruction):
            yield self._skipping(instruction, kinds[0], CLOSERS[kinds[0]])
            return
        yield Raw((jsr("pop"), Op("bmi", at(is_empty := self._new_label()))), (is_empty,))
        for kind in kinds:
            other = self._new_label()
            yield Raw((Op("cmp", immediate(_FRAME_KINDS[kind])), Op("bne", at(other))), (other,))
            yield self._skipping(instruction, kind, CLOSERS[kind])
            yield Here(other)
        yield from (raising(_NO_END), Here(is_empty), raising(_NOTHING_TO_EXIT))


_METHODS = {
    **dict.fromkeys(("while", "repeat", "do"), "open"),
    **dict.fromkeys(("endif", "label"), "nothing"),
    **{"exec": "gosub", "endproc": "return"},
}
CONTROL_ACTIONS = frozenset(
    [*_METHODS, *OPENERS, "if", "else", "proc", "goto", "gosub", "on", "return", "trap", "for"]
) | {"pop", "exit"}
