"""Blocks that are never closed or never opened, and labels that are defined twice."""

from a8kit.basic.analysis.flow import opens_block
from a8kit.basic.analysis.rules import Finding, Findings, Subject
from a8kit.basic.analysis.symbols import Instruction

_CLOSERS = {"if": "endif", "repeat": "until", "while": "wend", "do": "loop", "proc": "endproc"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()} | {"else": "if"}


def unmatched_block(subject: Subject) -> Findings:
    if subject.hazards.added_lines or subject.has_mistakes:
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
            yield Finding(
                instruction.statement.span, f"{keywords[action]} has no {keywords[kind]} before it"
            )
    for kind, instructions in open_blocks.items():
        for instruction in instructions:
            message = f"{keywords[kind]} has no {keywords[_CLOSERS[kind]]} after it"
            yield Finding(instruction.statement.span, message)


def duplicate_label(subject: Subject) -> Findings:
    for name, instructions in subject.labels.items():
        for instruction in instructions[:-1]:
            message = (
                f"{name} is defined again in line {instructions[-1].line}, and that one counts"
            )
            yield Finding(instruction.statement.span, message)
