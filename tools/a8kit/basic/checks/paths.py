"""Rules on control flow and unset variables, such as unreachable code or a repeated DIM.

They give warnings, since the author may have meant what they find.
"""

import re
from collections import Counter
from graphlib import CycleError, TopologicalSorter

from a8kit.basic.analysis.flow import Flow, strong_components
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.checks.checked_program import (
    CheckedProgram,
    Violation,
    Violations,
    unless_lines_are_added,
)
from a8kit.basic.syntax import tree
from a8kit.basic.tokens import shown_variable

# A variable takes less room than a constant, so many programs leave one unset to stand for 0.
_NAME_FOR_ZERO = "O|Z|ZERO|[A-Z]0"
# These are never reported as unreachable: they do nothing, or only end a block or a program.
_IDLE = (
    *("remark", "data", "label", "end", "stop", "return", "endproc"),
    *("else", "endif", "next", "wend", "loop", "until"),
)


def unreachable(subject: CheckedProgram) -> Violations:
    if subject.doing("error") or not subject.knows_every_path:
        return
    flow = subject.flow
    is_reported = False
    for instruction in subject.instructions:
        before = subject.instructions[instruction.order - 1].statement
        if instruction.order in flow.reachable:
            is_reported = False
        elif instruction.position and before.action == "if" and before.targets:
            is_reported = True  # The rule never-runs reports this one.
        elif not is_reported and instruction.statement.action not in _IDLE:
            is_reported = True
            what = "this statement" if instruction.position else f"line {instruction.line}"
            yield Violation(
                instruction.statement.span, f"nothing leads to {what}, so it never runs"
            )


def return_without_call(subject: CheckedProgram) -> Violations:
    if not subject.knows_every_path:
        return
    flow = subject.flow
    entries = [entry for entries in flow.calls.values() for entry in entries]
    # An error inside any subroutine may lead to any trap.
    called = flow.reached_from(
        [*entries, *(flow.traps.values() if entries else ())], flow.successors
    )
    for instruction in subject.doing("return", "endproc"):
        if instruction.order in flow.reachable and instruction.order not in called:
            call, error = (
                ("GOSUB", 16) if instruction.statement.action == "return" else ("EXEC", 28)
            )
            message = f"no {call} leads to this {instruction.statement.keyword} (error {error})"
            yield Violation(instruction.statement.span, message)


@unless_lines_are_added
def repeated_dim(subject: CheckedProgram) -> Violations:
    if not subject.doing("dim") or subject.has_mistakes:
        return
    repeating = _repeating(subject.flow) if _follows_a_loop(subject.flow, "dim") else set()
    declared: set[str] = set()
    for instruction in subject.instructions:
        if instruction.statement.action == "dim" and instruction.order in subject.flow.reachable:
            for _role, node in instruction.arguments:
                if not isinstance(node, tree.Variable):
                    continue
                name = shown_variable(node.name)
                if instruction.order in repeating:
                    message = "this DIM can run twice, with no CLR between (error 9)"
                    yield Violation(instruction.statement.span, message)
                    break
                if name in declared:
                    yield Violation(node.span, f"{name} has just been DIMmed (error 9)")
                declared.add(name)
        elif (
            _only_next(subject.flow, instruction) != [instruction.order + 1]
            or instruction.order in subject.flow.calls
        ):
            declared.clear()


def _follows_a_loop(flow: Flow, action: str) -> bool:
    """Whether a statement with this action is in a cycle of the flow graph, or follows one.

    This is much quicker than finding the loops.
    """
    sources: dict[int, list[int]] = {}
    for node in flow.reachable:
        for target in flow.successors(node):
            sources.setdefault(target, []).append(node)
    wanted = [instruction.order for instruction in flow.symbols.doing(action)]
    before = flow.reached_from(wanted, lambda node: sources.get(node, []))
    try:
        TopologicalSorter({node: sources.get(node, []) for node in before}).prepare()
    except CycleError:
        return True
    return False


def _only_next(flow: Flow, instruction: Instruction) -> list[int]:
    """A list of the one statement sure to run next with no CLR or TRAP between, or else empty."""
    following = flow.following[instruction.order]
    # A TRAP before a DIM is the usual way to let it fail.
    is_sure = len(following) == 1 and instruction.statement.action not in (
        "clear",
        "trap",
        "if",
        "on",
    )
    return following if is_sure and following[0] < flow.end else []


def _repeating(flow: Flow) -> set[int]:
    """The statements that run each time round some loop that has no CLR.

    One that depends on an IF is left out, since the IF may be there to let it run only once.
    """
    instructions = flow.symbols.instructions

    def keeping_variables(node: int) -> list[int]:
        is_known = node < flow.end and node in flow.reachable
        return (
            flow.successors(node)
            if is_known and instructions[node].statement.action != "clear"
            else []
        )

    component = strong_components(flow.anywhere + 1, keeping_variables)
    sizes = Counter(component)
    # A loop starts where a path from outside it comes in.
    heads = {
        target
        for node in flow.reachable
        if node < flow.end
        for target in flow.successors(node)
        if component[target] != component[node]
    }
    heads = {node for node in heads | {0} if node < flow.end and sizes[component[node]] > 1}

    def round_the_loop(node: int) -> list[int]:
        return [
            each
            for each in _only_next(flow, instructions[node])
            if component[each] == component[node]
        ]

    def calls(node: int) -> list[int]:
        is_sure = instructions[node].statement.action != "on"
        return [each for each in flow.calls.get(node, []) if is_sure and each < flow.end]

    looping = flow.reached_from(heads, round_the_loop)
    called = [entry for node in looping for entry in calls(node)]
    if flow.symbols.doing("clear"):
        # A subroutine may clear the variables on its way back to the loop.
        return set() if any(map(calls, looping)) else looping
    return looping | flow.reached_from(
        called, lambda node: _only_next(flow, instructions[node]) + calls(node)
    )


@unless_lines_are_added
def never_set(subject: CheckedProgram) -> Violations:
    # Whatever is given a string's address may fill it.
    addressed = {
        node.arguments[0].name
        for _instruction, node in subject.nodes
        if isinstance(node, tree.Call)
        and node.function == "ADR"
        and isinstance(node.arguments[0], tree.Variable)
    }
    counters = {
        id(value) for instruction in subject.doing("next") for _role, value in instruction.arguments
    }
    # The reader of a source knows when the name is that of a constant, and has more to say.
    advice = {
        (it.file, it.line, it.column): it.message
        for it in subject.reading.warnings
        if it.rule == "never-set"
    }
    for name, uses in subject.uses.items():
        # The compiler's clearing of an array has no row, and doesn't count as setting it.
        roles = {
            use.role for use in uses if use.instruction.statement.span.line or name[-1] not in "$("
        }
        if "write" in roles or name in addressed or name in subject.uncertain:
            continue
        reads = [use for use in uses if use.role == "read" and id(use.node) not in counters]
        reads.sort(key=lambda use: not use.instruction.statement.span.line)
        if len(reads) > 2 and re.fullmatch(_NAME_FOR_ZERO, name):
            continue
        if reads and ("dim" in roles or not name.endswith(("$", "("))):
            shown = shown_variable(name)
            span = reads[0].node.span
            yield Violation(
                span,
                advice.get(
                    (span.file, span.line, span.column),
                    f"{shown} is read, but nothing ever sets it",
                ),
            )
