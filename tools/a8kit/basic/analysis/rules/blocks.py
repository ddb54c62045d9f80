"""Blocks that are never closed or never opened, and labels that are defined twice."""

from a8kit.basic.analysis.flow import opens_block
from a8kit.basic.analysis.rules import Finding, Findings, Subject
from a8kit.basic.analysis.symbols import Step

_CLOSERS = {"if": "endif", "repeat": "until", "while": "wend", "do": "loop", "proc": "endproc"}
_OPENERS = {closer: opener for opener, closer in _CLOSERS.items()} | {"else": "if"}


def unmatched_block(subject: Subject) -> Findings:
    if subject.self_editing or subject.has_mistakes:
        return
    keywords: dict[str, str] = {row.action: row.name for row in subject.dialect.statements.values()}
    open_blocks: dict[str, list[Step]] = {opener: [] for opener in _CLOSERS}
    seen = set()
    for step in subject.doing(*_CLOSERS, *_OPENERS):
        action = step.statement.action
        if action in _CLOSERS:
            if action != "if" or opens_block(step):
                open_blocks[action].append(step)
                seen.add(action)
        elif open_blocks[kind := _OPENERS[action]]:
            if action != "else":
                open_blocks[kind].pop()
        # A loop or a procedure may have several ways out, but an IF has one end.
        elif kind == "if" or kind not in seen:
            yield Finding(
                step.statement.span, f"{keywords[action]} has no {keywords[kind]} before it"
            )
    for kind, steps in open_blocks.items():
        for step in steps:
            message = f"{keywords[kind]} has no {keywords[_CLOSERS[kind]]} after it"
            yield Finding(step.statement.span, message)


def duplicate_label(subject: Subject) -> Findings:
    for name, steps in subject.labels.items():
        for step in steps[:-1]:
            message = f"{name} is defined again in line {steps[-1].line}, and that one counts"
            yield Finding(step.statement.span, message)
