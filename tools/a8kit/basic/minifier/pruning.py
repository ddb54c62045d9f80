"""Removes remarks and dead code, and ties each jump to the line that it means."""

import re
from bisect import bisect_left
from itertools import count

from a8kit.basic import tokens
from a8kit.basic.analysis.constants import fixed_value, rounded
from a8kit.basic.minifier import nodes
from a8kit.basic.minifier.draft import Draft, reference
from a8kit.basic.minifier.safety import Facts, Keep
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import StatementNode, Tree

_PADDED_NUMBER = re.compile(rb" *0*([0-9]+)")


def without_remarks(draft: Draft) -> Draft:
    return draft.with_lines(
        line._replace(statements=tuple(each for each in line.statements if each.action != "remark"))
        for line in draft.lines
    )


def without_dead_code(whole: Tree, facts: Facts) -> Draft:
    """Remove the remarks, and all that can neither run nor be read."""
    indexes = count()
    lines = []
    for line in whole.lines:
        numbered = ((each, next(indexes)) for each in line.statements)
        needed = (each for each, index in numbered if _is_needed(each, index, facts))
        lines.append(line._replace(statements=tuple(needed)))
    draft = Draft(whole.dialect, tuple(lines))
    if Keep.DATA not in facts.keep and not _reads_strings(draft):
        draft = draft.with_each(_without_padding)
    return draft


def _is_needed(statement: StatementNode, index: int, facts: Facts) -> bool:
    action = statement.row.action
    if action == "remark":
        return False
    if Keep.FOR_OTHER_CODE in facts.keep:
        return True
    if action == "data":
        return "READ" in facts.keywords or Keep.DATA in facts.keep
    if action == "label" and isinstance(label := statement.parts[0], tree.Label):
        return label.name in facts.labels
    return index in facts.live


def _reads_strings(draft: Draft) -> bool:
    reads = (each for each in draft.statements() if each.row.action == "read")
    return any(name.endswith("$") for each in reads for name in each.variables)


def _without_padding(statement: StatementNode) -> StatementNode:
    if statement.row.action != "data":
        return statement
    matches = ((_PADDED_NUMBER.fullmatch(item), item) for item in nodes.data_items(statement))
    return nodes.with_items(statement, (match[1] if match else item for match, item in matches))


def with_references(draft: Draft, facts: Facts) -> Draft:
    """Replace each constant target with a `reference`, and mark lines that must keep a number."""
    if Keep.FOR_OTHER_CODE in facts.keep:
        return pinned_throughout(draft)
    linker = _Linker(draft)
    draft = draft.with_each(linker.link)
    numbers = {line.number for line in draft.lines}
    unsplit = {
        line.number
        for line in draft.lines
        for statement in line.statements
        # STOP shows its line's number.
        if Keep.LINES in facts.keep or statement.row.action == "stop"
    }
    if Keep.DATA in facts.keep or linker.restores_past_data:
        unsplit.update(linker.data_lines)
    landings = numbers if Keep.ENTRANCES in facts.keep else facts.computed_targets & numbers
    pinned, targets = unsplit | landings, landings.union(draft.references())
    needed = pinned | targets
    return Draft(
        draft.dialect,
        tuple(line for line in draft.lines if line.statements or line.number in needed),
        frozenset(pinned),
        frozenset(unsplit),
        frozenset((facts.computed_targets | linker.missing) - numbers),
        frozenset(() if facts.keep & (Keep.LINES | Keep.DATA) else unsplit - targets),
    )


def without_opening_clear(draft: Draft) -> Draft:
    """Drop a CLR that starts the program, since RUN has just done all that CLR does."""
    for first in draft.lines[:1]:
        is_target = first.number in draft.pinned or first.number in draft.references()
        if not is_target and first.statements[0].keyword == "CLR":
            shorter = first._replace(statements=first.statements[1:])
            return draft.with_lines([shorter, *draft.lines[1:]])
    return draft


def pinned_throughout(draft: Draft) -> Draft:
    numbers = frozenset(line.number for line in draft.lines)
    return draft._replace(pinned=numbers, unsplit=numbers)


class _Linker:
    def __init__(self, draft: Draft) -> None:
        self.data_lines = [
            line.number
            for line in draft.lines
            if line.statements and line.statements[-1].action == "data"
        ]
        self.missing: set[int] = set()
        self.restores_past_data = False
        self.landing: dict[int, int] = {}
        """The line that a jump to each line arrives at: if that is now empty, the next
        that is not.
        """
        following = None
        for line in reversed(draft.lines):
            if line.statements or following is None:
                following = line.number
            self.landing[line.number] = following

    def link(self, statement: StatementNode) -> StatementNode:
        if "line" not in statement.row.roles:
            return statement
        linked = {id(each): self.target(statement, each) for each in statement.targets}
        return nodes.with_parts(statement, (linked.get(id(part), part) for part in statement.parts))

    def target(self, statement: StatementNode, node: tree.Expression) -> tree.Expression:
        value = fixed_value(node)
        if value is None or not 0 <= (number := rounded(value)) <= tokens.MAX_LINE_NUMBER:
            return node
        if statement.action == "restore":
            following = bisect_left(self.data_lines, number)
            if following < len(self.data_lines):
                return reference(node.span, self.data_lines[following])
            self.restores_past_data = True
        elif number in self.landing:
            return reference(node.span, self.landing[number])
        else:
            self.missing.add(number)
        return node
