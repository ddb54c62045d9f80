"""Rules that find statements and blocks which fail at run time.

A rule reports nothing, or only a warning, where it can't be sure.
"""

from functools import cache, partial

from a8kit.basic import tokens
from a8kit.basic.analysis.constants import estimate, rounded
from a8kit.basic.analysis.flow import NOT_JUMPS, opens_block
from a8kit.basic.analysis.symbols import Instruction, plain_name
from a8kit.basic.checks.checked_program import (
    CheckedProgram,
    Violation,
    Violations,
    unless_lines_are_added,
)
from a8kit.basic.syntax import tree

_CLOSERS = {"if": "endif", "repeat": "until", "while": "wend", "do": "loop", "proc": "endproc"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()} | {"else": "if"}


def _line_number(subject: CheckedProgram, node: tree.Expression) -> tuple[int | None, bool]:
    """The line number that a target stands for, or None, and whether that is certain.

    A number worked out from variables is uncertain, since they may not have been set yet.
    """
    if isinstance(node, tree.Label):
        return None, True
    is_sure = subject.values.line_named(node) is not None or estimate(node, {}) is not None
    return subject.values.whole_value(node), is_sure


@unless_lines_are_added
def missing_line(subject: CheckedProgram) -> Violations:
    for instruction, node in subject.targets:
        number, is_sure = _line_number(subject, node)
        action = instruction.statement.action
        if number is None or number in subject.line_starts:
            continue
        # A TRAP to a line that can't exist is how a trap is turned off.
        is_off = action == "trap" and not 0 < number < tokens.MAX_LINE_NUMBER
        if not is_off and action not in NOT_JUMPS:
            yield Violation(node.span, f"there is no line {number} (error 12)", is_sure)


@unless_lines_are_added
def missing_label(subject: CheckedProgram) -> Violations:
    for instruction, node in subject.targets:
        if not isinstance(node, tree.Label) or node.name in subject.uncertain:
            continue
        is_exec = instruction.statement.action == "exec" or instruction.statement.has("EXEC")
        kinds = {each.statement.action for each in subject.labels.get(node.name, [])[-2:]}
        if is_exec and "proc" not in kinds:
            yield Violation(node.span, f"there is no PROC {node.name} (error 29)")
        elif not is_exec and "label" not in kinds:
            yield Violation(node.span, f"there is no label # {node.name} (error 30)")


@unless_lines_are_added
def missing_dim(subject: CheckedProgram) -> Violations:
    for name, uses in subject.uses.items():
        needs_dim = name.endswith(("$", "("))
        if needs_dim and name not in subject.uncertain and all(use.role != "dim" for use in uses):
            what = f"the string {name}" if name.endswith("$") else f"the array {name})"
            yield Violation(uses[0].node.span, f"{what} is never DIMmed (error 9)")


@unless_lines_are_added
def next_without_for(subject: CheckedProgram) -> Violations:
    first_loops: dict[str | None, Instruction] = {}
    for loop in subject.doing("for"):
        for counter in loop.arguments[:1]:
            first_loops.setdefault(plain_name(counter.value), loop)
    # Most programs have every FOR above its NEXT, and never need this.
    earliest = cache(partial(_earliest_lines_reached, subject))
    for instruction in subject.doing("next"):
        name = plain_name(instruction.arguments[0].value) if instruction.arguments else None
        if not name or name in subject.uncertain:
            continue
        start = first_loops.get(name)
        if not start:
            yield Violation(instruction.statement.span, f"NEXT {name} has no FOR {name} (error 13)")
        elif instruction.order < start.order and instruction.line < earliest()[start.order]:
            yield Violation(
                instruction.statement.span, f"no FOR {name} leads to this NEXT {name} (error 13)"
            )


def _earliest_lines_reached(subject: CheckedProgram) -> list[int]:
    """For each statement, a lower bound on the lines that a loop starting there can jump to.

    RETURN and an outer NEXT also jump back, but are ignored, since they end any inner loops.
    """
    anywhere = 0
    jumps = {instruction.order: anywhere for instruction in subject.doing("until", "wend", "loop")}
    earliest = anywhere if subject.has_mistakes else tokens.MAX_LINE_NUMBER + 1
    for instruction, node in subject.targets:
        number = subject.values.line_named(node) or anywhere
        if instruction.statement.action == "trap":
            earliest = min(earliest, number)
        elif instruction.statement.action not in NOT_JUMPS:
            jumps[instruction.order] = min(number, jumps.get(instruction.order, number))
    bounds = [0] * len(subject.instructions)
    for order in reversed(range(len(bounds))):
        earliest = bounds[order] = min(earliest, jumps.get(order, earliest))
    for order, number in enumerate(bounds):
        if (start := subject.line_starts.get(number, order)) < order:
            bounds[order] = min(number, bounds[start])
    return bounds


@unless_lines_are_added
def missing_data(subject: CheckedProgram) -> Violations:
    reads = subject.doing("read")
    if not reads or "DATA" in subject.uncertain:
        return
    data = [instruction.line for instruction in subject.doing("data")]
    if not data:
        yield Violation(reads[0].statement.span, "READ, but the program has no DATA (error 6)")
    for instruction, node in subject.targets:
        if instruction.statement.action != "restore":
            continue
        number, is_sure = _line_number(subject, node)
        if data and number is not None and number > data[-1]:
            yield Violation(
                node.span, f"there is no DATA at or after line {number} (error 6)", is_sure
            )


def bad_value(subject: CheckedProgram) -> Violations:
    limits = subject.dialect.limits
    for instruction in subject.instructions:
        for role, node in instruction.arguments:
            if role not in limits:
                continue
            value, limit = estimate(node, subject.values.constants), limits[role]
            if value is not None and not 0 <= rounded(value) <= limit:
                keyword = instruction.statement.keyword
                message = f"{keyword} takes 0 to {limit} here, not {value} (error 3)"
                node = node if tree.children(tree.ungrouped(node)) else tree.ungrouped(node)
                yield Violation(node.span, message, is_sure=estimate(node, {}) is not None)


def error_line(subject: CheckedProgram) -> Violations:
    for instruction in subject.doing("error"):
        if isinstance(instruction.statement.parts[0], tree.Text):
            message = f"line {instruction.line} is a stored syntax error (error 17)"
            yield Violation(instruction.statement.span, message)


def too_large(subject: CheckedProgram) -> Violations:
    size, free = subject.reading.program.size, subject.dialect.free_memory
    if size > free and subject.instructions:
        message = f"the program takes {size:,} bytes, and the machine has {free:,} (error 19)"
        yield Violation(subject.instructions[-1].statement.span, message)


@unless_lines_are_added
def unmatched_block(subject: CheckedProgram) -> Violations:
    if subject.has_mistakes:
        return
    keywords: dict[str, str] = {row.action: row.name for row in subject.dialect.statements.values()}
    open_blocks: dict[str, list[Instruction]] = {opener: [] for opener in _CLOSERS}
    seen = set()
    for instruction in subject.doing(*_CLOSERS, *_OPENERS):
        action = instruction.statement.action
        if action in _CLOSERS:
            if action != "if" or opens_block(instruction):
                open_blocks[action].append(instruction)
                seen.add(action)
        elif open_blocks[kind := _OPENERS[action]]:
            if action != "else":
                open_blocks[kind].pop()
        # A loop or a procedure may have several ways out, but an IF has one end.
        elif kind == "if" or kind not in seen:
            yield Violation(
                instruction.statement.span, f"{keywords[action]} has no {keywords[kind]} before it"
            )
    for kind, instructions in open_blocks.items():
        for instruction in instructions:
            message = f"{keywords[kind]} has no {keywords[_CLOSERS[kind]]} after it"
            yield Violation(instruction.statement.span, message)


def duplicate_label(subject: CheckedProgram) -> Violations:
    for name, instructions in subject.labels.items():
        for instruction in instructions[:-1]:
            message = (
                f"{name} is defined again in line {instructions[-1].line}, and that one counts"
            )
            yield Violation(instruction.statement.span, message)
