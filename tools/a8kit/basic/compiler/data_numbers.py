"""Turns $FF, %1010 and @CONSOL in DATA into decimal, where a READ takes them as numbers.

BASIC has only text in DATA, and a price such as $10 that is read into a string must stay so.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from typing import NamedTuple

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.dialects import Dialect
from a8kit.basic.source.addresses import STANDARD_NAMES
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Warn, diagnostic

_NUMBER = re.compile(r"\$0*(?P<hex>[0-9A-F]{1,4})|%0*(?P<binary>[01]{1,16})|@(?P<name>\w+)")
_END = b"\x9b"


class _Item(NamedTuple):
    order: int
    """That of its DATA statement."""
    text: bytes

    @property
    def number(self) -> int | None:
        found = _NUMBER.fullmatch(self.text.decode("latin-1").strip().upper())
        if not found or found["name"]:
            return STANDARD_NAMES.get(found["name"]) if found else None
        return int(found["hex"], 16) if found["hex"] else int(found["binary"], 2)


class _Taken(NamedTuple):
    """Sets of items, with a bit for each."""

    as_numbers: int
    as_strings: int


def with_decimal_data(
    lines: list[tree.LineNode], dialect: Dialect, warn: Warn
) -> list[tree.LineNode]:
    analysis = Analysis(tree.Tree(dialect, tuple(lines)))
    data = [
        _Item(instruction.order, text)
        for instruction in analysis.doing("data")
        for part in instruction.statement.parts
        if isinstance(part, tree.Text)
        for text in part.value.removesuffix(_END).split(b",")
    ]
    if all(item.number is None for item in data):
        return lines
    reads = _Reads(analysis, data)
    meant, possible = reads.taken(runs_on=False), reads.taken(runs_on=True)
    texts: dict[int, list[bytes]] = {}
    doubts: dict[int, bytes] = {}
    for index, item in enumerate(data):
        taken = meant if (meant.as_numbers | meant.as_strings) >> index & 1 else possible
        text = item.text
        if item.number is not None and taken.as_numbers >> index & 1:
            if taken.as_strings >> index & 1:
                doubts.setdefault(item.order, text)
            else:
                text = str(item.number).encode()
        texts.setdefault(item.order, []).append(text)
    for order, text in doubts.items():
        message = (
            f"{text.decode().strip()} may be READ into a string, so it stays text, which is error "
            "8 as a number: for numbers, give this DATA a label, and RESTORE that before the READ"
        )
        span = analysis.instructions[order].statement.span
        warn(diagnostic(span, message, "ambiguous", "warning"))

    def rewritten(instruction: Instruction) -> tree.StatementNode:
        statement = instruction.statement
        if instruction.order not in texts:
            return statement
        text = b",".join(texts[instruction.order]) + _END
        return statement._replace(parts=(tree.Text(statement.parts[0].span, text),))

    statements = map(rewritten, analysis.instructions)
    return [
        line._replace(statements=tuple(next(statements) for _ in line.statements)) for line in lines
    ]


class _Reads:
    """Follows the place of the next item along every path. A set of places is a bit for each."""

    def __init__(self, analysis: Analysis, data: list[_Item]) -> None:
        self._analysis, self._data = analysis, data
        self._restored = {it.order: self._places_after(it) for it in analysis.doing("restore")}
        self._numbers = sum(
            1 << index
            for index, item in enumerate(data)
            if item.number is not None or re.match(rb" *[-+.0-9]", item.text)
        )
        flow = analysis.flow
        self._returns: dict[int, list[int]] = {}
        """For each statement in a subroutine, where the calls of that subroutine go on."""
        for call, entries in flow.calls.items():
            for node in flow.reached_from(entries, flow.following.__getitem__):
                self._returns.setdefault(node, []).extend(flow.following[call])

    def _first_item_from(self, order: int) -> int:
        return 1 << bisect_left(self._data, order, key=lambda it: it.order)

    def _places_after(self, restore: Instruction) -> list[int]:
        analysis = self._analysis
        if not restore.statement.targets:
            return [1]
        target = restore.statement.targets[0]
        if isinstance(target, tree.Label):
            return [self._first_item_from(analysis.labels[target.name][-1].order)]
        if (line := analysis.values.whole_value(target)) in analysis.line_starts:
            return [self._first_item_from(analysis.line_starts[line])]
        return [self._first_item_from(it.order) for it in analysis.doing("data")]

    def taken(self, runs_on: bool) -> _Taken:
        """Which items each kind of READ can take.

        The turns of a loop aren't counted, so each seems able to read to the end. Unless `runs_on`,
        it is taken to stop before DATA that has a RESTORE of its own.
        """
        flow, instructions = self._analysis.flow, self._analysis.instructions
        starts = set() if runs_on else {it[0] for it in self._restored.values() if len(it) == 1}
        allowed = (1 << len(self._data)) - 1 & ~sum(starts)
        as_numbers = as_strings = 0
        before, pending = {0: 1}, {0}
        while pending:
            # The earliest first, so that a loop is settled before what follows it.
            pending.remove(node := min(pending))
            places = before[node]
            action = instructions[node].statement.action if node < flow.end else ""
            if action == "read":
                for _role, variable in instructions[node].arguments:
                    if tree.is_string(variable):
                        as_strings |= places
                    else:
                        places &= self._numbers
                        as_numbers |= places
                    places = places << 1 & allowed
            elif action in ("restore", "clear"):
                places = sum(set(self._restored.get(node, [1])))
            for successor in self._successors(node, action):
                if successor not in before or places & ~before[successor]:
                    before[successor] = before.get(successor, 0) | places
                    pending.add(successor)
        return _Taken(as_numbers, as_strings)

    def _successors(self, node: int, action: str) -> Iterator[int]:
        flow = self._analysis.flow
        yield from flow.calls.get(node, ())
        if action in ("return", "endproc"):
            yield from self._returns.get(node, ())
        if action not in ("gosub", "exec"):
            yield from flow.following[node]
        if action in ("trap", "read", "restore"):
            yield from flow.traps.values()
