"""Packs statements into as few lines as will hold them, and numbers those lines."""

from collections.abc import Iterator, Mapping, Set
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.minifier import nodes
from a8kit.basic.minifier.draft import Draft, is_reference
from a8kit.basic.minifier.measures import Measure
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import LineNode, StatementNode
from a8kit.diagnostics import Span


class LineTooFullError(Exception):
    """Some statements fit in no line, or some lines have no number left for them."""

    def __init__(self, span: Span, is_too_long: bool = False) -> None:
        self.span = span
        self.is_too_long = is_too_long


class Joined(NamedTuple):
    lines: list[LineNode]
    numbers: dict[int, int]
    """The number that each head got. A head is an old line that has to begin a new one."""


def joined(draft: Draft, heads: Mapping[int, int], measure: Measure, start: int = 0) -> Joined:
    """Join the statements into as few lines as will hold them.

    Each of `heads` gets the number given there, or if that is too low, the next free one.
    """
    packer = _Packer(draft, measure, start)
    numbers = {}
    for line in draft.lines:
        if line.number in draft.open_in_front and packer.add_under_its_number(line):
            numbers[line.number] = line.number
            continue
        if line.number in heads:
            packer.begin_head(line, heads[line.number])
            numbers[line.number] = packer.number
        for run in _runs(line, draft):
            packer.add(run, may_split=line.number not in draft.unsplit)
    packer.finish()
    return Joined(packer.lines, numbers)


def next_free(number: int, reserved: Set[int]) -> int:
    while number in reserved:
        number += 1
    return number


def _runs(line: LineNode, draft: Draft) -> Iterator[tuple[StatementNode, ...]]:
    """Yield the groups of a line's statements that must stay together on one line."""
    statements = line.statements
    if statements and statements[-1].parts and nodes.is_mark(statements[-1].parts[-1], "THEN"):
        statements += (nodes.empty_remark(draft.dialect, statements[-1].span),)
    for position, statement in enumerate(statements):
        if line.number in draft.unsplit or nodes.guards_line(statement):
            yield statements[position:]
            return
        yield (statement,)


class _Packer:
    def __init__(self, draft: Draft, measure: Measure, start: int) -> None:
        self.draft = draft
        self.measure = measure
        self.lines: list[LineNode] = []
        self.number = next_free(start, draft.reserved)
        self.statements: list[StatementNode] = []
        self.size = self.characters = 0
        self.is_closed = False
        """Whether this line can take no more code."""
        self.head_span: Span | None = None
        """The old line's span, if this line is a head, which must exist even if it is empty."""
        self.takes_data = True

    def begin_head(self, line: LineNode, wanted: int) -> None:
        self.finish()
        if line.number in self.draft.pinned and self.number > wanted:
            raise LineTooFullError(line.span)
        self.number = next_free(max(self.number, wanted), self.draft.reserved)
        self.head_span = line.span

    def add_under_its_number(self, line: LineNode) -> bool:
        """Append a pinned line to the line being built, which takes the pinned line's number.

        Return whether that was possible.
        """
        if self.head_span or self.is_closed or not self.statements or self.number > line.number:
            return False
        if not line.statements or line.statements[0].action in ("label", "proc"):
            return False
        own, self.number = self.number, line.number
        if not self.append(next(_runs(line, self.draft))):
            self.number = own
            return False
        self.head_span = line.span
        return True

    def finish(self) -> None:
        if self.head_span and not self.statements:
            self.statements.append(nodes.empty_remark(self.draft.dialect, self.head_span))
        if self.statements:
            span = self.statements[0].span
            if self.number > tokens.MAX_LINE_NUMBER:
                raise LineTooFullError(span)
            self.lines.append(LineNode(span, self.number, tuple(self.statements)))
            self.number = next_free(self.number + 1, self.draft.reserved)
        self.statements, self.size, self.characters = [], 0, 0
        self.is_closed, self.head_span, self.takes_data = False, None, True

    def add(self, run: tuple[StatementNode, ...], may_split: bool) -> None:
        first = run[0]
        if may_split and first.row.action == "data":
            self.add_data(first)
            return
        if self.statements and (self.is_closed or first.row.action in ("label", "proc")):
            self.finish()
        if not self.append(run):
            if self.statements:
                self.finish()
            if not self.append(run):
                raise LineTooFullError(first.span, is_too_long=True)

    def append(self, run: tuple[StatementNode, ...]) -> bool:
        """Add a run of statements to the line, and tell whether there was room."""
        size = self.size + sum(map(self.measure.bytes_of, run))
        characters = self.characters + sum(map(self.measure.characters, run))
        if not self.measure.fits(self.number, size, characters, run[-1], not self.statements):
            return False
        self.statements += run
        self.size, self.characters = size, characters
        for statement in run:
            holds_text = statement.row.holds_text
            is_guard = nodes.guards_line(statement)
            self.is_closed |= holds_text or is_guard or statement.row.action == "stop"
            # DATA does nothing when it runs, so it may as well stand in what an IF can skip.
            self.takes_data &= not (holds_text or (is_guard and len(statement.parts) > 2))
        return True

    def add_data(self, statement: StatementNode) -> None:
        items = nodes.data_items(statement)
        if not all(map(_is_plain_item, items)):
            self.append_anywhere(statement)
            return
        last = self.statements[-1] if self.statements else None
        if last and last.action == "data" and all(map(_is_plain_item, nodes.data_items(last))):
            statement, items = self.statements.pop(), nodes.data_items(last) + items
            self.size -= self.measure.bytes_of(last)
            self.characters -= self.measure.characters(last)
            self.takes_data = True
        while items:
            taken = self.room_for(statement, items) if self.takes_data else 0
            if taken:
                self.append((nodes.with_items(statement, items[:taken]),))
                items = items[taken:]
            elif self.statements:
                self.finish()
            else:
                raise LineTooFullError(statement.span, is_too_long=True)

    def append_anywhere(self, data: StatementNode) -> None:
        if not (self.takes_data and self.append((data,))):
            self.add((data,), may_split=False)

    def room_for(self, data: StatementNode, items: list[bytes]) -> int:
        """How many of the items fit in what is left of the line."""
        first = nodes.with_items(data, items[:1])
        size = self.size + self.measure.bytes_of(first)
        characters = self.characters + self.measure.characters(first)
        for taken, item in enumerate(items):
            if taken:
                size, characters = size + len(item) + 1, characters + len(item) + 1
            if not self.measure.fits(self.number, size, characters, first):
                return taken
        return len(items)


def _is_plain_item(item: bytes) -> bool:
    """Whether a DATA item reads the same at either end of a DATA as in the middle."""
    return bool(item) and not item.startswith(b" ")


def resolved(draft: Draft, numbers: Mapping[int, int]) -> Draft:
    """The draft with each reference replaced by the number that its line gets."""

    def resolve(statement: StatementNode) -> StatementNode:
        if "line" not in statement.row.roles:
            return statement
        parts: list[tree.Part] = [
            nodes.number(numbers[int(part.name)], part.span) if is_reference(part) else part
            for part in statement.parts
        ]
        return nodes.with_parts(statement, parts)

    return draft.with_each(resolve)
