"""Finds the statements in which two programs differ, whatever their lines are numbered."""

from collections.abc import Iterator
from difflib import SequenceMatcher
from typing import NamedTuple

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.syntax import tree


class Change(NamedTuple):
    """A stretch of the old program, and what the new one has in its place."""

    old: list[Instruction]
    """Never empty: where the new program only adds something, these are the neighbours."""
    new: list[Instruction]


def changes(old: Analysis, new: Analysis) -> Iterator[Change]:
    """Remarks don't count, nor do line numbers, as long as each jump leads to the same place."""
    before, after = _without_remarks(old), _without_remarks(new)
    if not before:
        return
    matcher = SequenceMatcher(None, [*map(_wording, before)], [*map(_wording, after)])
    alike: list[tuple[Instruction, Instruction]] = []
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind == "equal":
            alike += zip(before[start:end], after[new_start:new_end], strict=True)
        else:
            stretch = before[start:end] or before[max(start - 1, 0) : start + 1]
            yield Change(stretch, after[new_start:new_end])
    counterparts = {first.order: second.order for first, second in alike}
    for first, second in alike:
        jumps = zip(_destinations(old, first), _destinations(new, second), strict=True)
        if any(counterparts.get(theirs, ours) != ours for theirs, ours in jumps):
            yield Change([first], [second])


def _without_remarks(symbols: Analysis) -> list[Instruction]:
    return [
        instruction
        for instruction in symbols.instructions
        if instruction.statement.action != "remark"
    ]


def _wording(instruction: Instruction) -> tuple[object, ...]:
    """All of a statement but its place in the file, and the numbers of the lines that it names."""
    statement = instruction.statement
    line_numbers = _line_numbers(instruction)
    return statement.keyword, *(
        "a line" if part in line_numbers else _node_wording(part) for part in statement.parts
    )


def _node_wording(node: tree.Part) -> tuple[object, ...]:
    own = (field for field in node if isinstance(field, str | bytes))
    return *own, *map(_node_wording, tree.children(node))


def _line_numbers(instruction: Instruction) -> list[tree.Number]:
    return [it for it in instruction.statement.targets if isinstance(it, tree.Number)]


def _destinations(symbols: Analysis, instruction: Instruction) -> Iterator[int]:
    """For each line that it names, the first statement from there that is no remark, or -1."""
    for number in _line_numbers(instruction):
        start = symbols.line_starts.get(int(number.value), len(symbols.instructions))
        following = (
            symbols.instructions[order] for order in range(start, len(symbols.instructions))
        )
        yield next((it.order for it in following if it.statement.action != "remark"), -1)
