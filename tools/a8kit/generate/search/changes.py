"""Finds what a second program has that the first lacks, so that a search can take hints from it."""

from collections.abc import Iterator
from difflib import SequenceMatcher

from a8kit.basic.analysis.symbols import Instruction, Symbols
from a8kit.basic.source_map import StatementId
from a8kit.basic.syntax import tree


def new_statements(old: Symbols, new: Symbols) -> Iterator[tuple[tree.StatementNode, StatementId]]:
    """Yield each statement that `new` adds or changes, with the place in `old` where it would be.

    That is the statement which it replaces, or else the one before. Remarks and line numbers don't
    count.
    """
    before, after = _without_remarks(old), _without_remarks(new)
    if not before:
        return
    matcher = SequenceMatcher(None, [*map(_wording, before)], [*map(_wording, after)])
    for kind, start, end, new_start, new_end in matcher.get_opcodes():
        if kind != "equal":
            nearest = before[start if start < end else max(start - 1, 0)]
            for instruction in after[new_start:new_end]:
                yield instruction.statement, (nearest.line, nearest.statement.offset)


def _wording(instruction: Instruction) -> tuple[object, ...]:
    """A key for diffing a statement, which omits its position and the line numbers it names."""
    statement = instruction.statement
    line_numbers = [it for it in statement.targets if isinstance(it, tree.Number)]
    return statement.keyword, *(
        "a line" if part in line_numbers else _node_wording(part) for part in statement.parts
    )


def _without_remarks(symbols: Symbols) -> list[Instruction]:
    return [
        instruction
        for instruction in symbols.instructions
        if instruction.statement.action != "remark"
    ]


def _node_wording(node: tree.Part) -> tuple[object, ...]:
    own = (field for field in node if isinstance(field, str | bytes))
    return *own, *map(_node_wording, tree.children(node))
