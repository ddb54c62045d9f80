"""Gives packed lines their numbers. Each number that the author wrote stays where it was.

That keeps a computed target such as RESTORE 100+LEVEL right. Where a line has grown into more lines
than there are numbers before the next, they move to the end of the program, and a jump stays.
"""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Statement
from a8kit.basic.transforms.lowering import items
from a8kit.basic.transforms.lowering.items import GENERATED
from a8kit.basic.transforms.lowering.lines import PackedLine, line_labels
from a8kit.diagnostics import ProgramError, Span, diagnostic

_USUAL_STEP = 10


class Numbering(NamedTuple):
    lines: tuple[tree.Line, ...]
    owners: dict[int, int]
    """From each line that was added after a numbered one, to that one."""


def number_lines(
    body: list[PackedLine], routines: list[PackedLine], nowhere: Span, may_move: bool
) -> Numbering:
    """`routines` go last, where nothing runs into them. `nowhere` is the span for what is added."""
    # A jump to a line that isn't there must not find one of the new lines instead.
    named = {
        int(target.value)
        for line in body
        for statement in line.statements
        for target in statement.targets
        if isinstance(target, tree.Number)
    }
    groups: list[list[PackedLine]] = [[]]
    for line in body:
        groups += [[]] if line.numbered else []
        groups[-1].append(line)
    starts = [-1, *(line.numbered.number for line in body if line.numbered)]
    placed: list[tuple[int, PackedLine]] = []
    moved: list[PackedLine] = []
    owner_of = {
        id(line): start for group, start in zip(groups, starts, strict=True) for line in group
    }
    for group, start, following in zip(groups, starts, starts[1:], strict=False):
        numbers = _free_numbers(start, following, len(group), named)
        if len(numbers) < len(group):
            if not may_move or start < 0:
                raise _no_room(group, following, nowhere)
            stub, lines = _moved(group, following, nowhere)
            placed.append((start, stub))
            moved += lines
        else:
            placed += zip(numbers, group, strict=True)
    last = groups[-1]
    if moved or routines:
        last = [*last, PackedLine(statements=items.statements("END", nowhere)), *moved, *routines]
    numbers = _free_numbers(starts[-1], tokens.MAX_LINE_NUMBER + 1, len(last), named)
    if len(numbers) < len(last):
        raise _no_room(last, tokens.MAX_LINE_NUMBER + 1, nowhere)
    placed += zip(numbers, last, strict=True)
    marks = {mark: number for number, line in placed for mark in line.marks}
    owners = {n: owner for n, line in placed if 0 <= (owner := owner_of.get(id(line), n)) != n}
    return Numbering(
        tuple(_finished(number, line, marks, nowhere) for number, line in placed), owners
    )


def _free_numbers(start: int, following: int, count: int, named: set[int]) -> list[int]:
    """Up to `count` numbers from `start` on, or from anywhere if `start` is -1."""
    choices = [range(start, following)]
    if start < 0:
        choices = [
            range(_USUAL_STEP, following, _USUAL_STEP),
            range(1, following),
            range(following),
        ]
    for choice in choices:
        found = list(islice((n for n in choice if n == start or n not in named), count))
        if len(found) == count:
            break
    return found


def _moved(
    group: list[PackedLine], following: int, nowhere: Span
) -> tuple[PackedLine, list[PackedLine]]:
    """The line that stays behind, and those that go. DATA stays, since READ goes by its order."""
    first = group[0]
    assert first.numbered
    mark = f"{GENERATED}MOVED{first.numbered.number}"
    data = [each for line in group for each in line.statements if each.action == "data"]
    has_labels = any(mark[0] != GENERATED for line in group[1:] for mark in line.marks)
    # RESTORE must find each DATA from a label as it did before.
    if len(data) > 1 or has_labels:
        raise _no_room(group, following, nowhere)
    stub = PackedLine(first.numbered, first.marks, [items.goto(nowhere, mark), *data])
    first.numbered, first.marks = None, [mark]
    for line in group:
        line.statements = [
            items.remark(nowhere) if each.action == "data" else each for each in line.statements
        ]
    back = items.statements("GOTO A", nowhere, A=items.number(nowhere, following))
    return stub, [*group, PackedLine(statements=back)]


def _no_room(group: list[PackedLine], following: int, nowhere: Span) -> ProgramError:
    span = next(
        (each.span for line in group for each in line.statements if each.span.line), nowhere
    )
    message = (
        f"the code from here needs {len(group)} line numbers below {following}, and there are too "
        "few: spread the numbers out, or use labels instead"
    )
    return ProgramError([diagnostic(span, message, "limit")])


def _finished(number: int, line: PackedLine, marks: dict[str, int], nowhere: Span) -> tree.Line:
    statements = tuple(_resolved(line.statements, marks)) or (items.remark(nowhere),)
    return tree.Line(
        line.numbered.span if line.numbered else statements[0].span, number, statements
    )


def _resolved(statements: list[Statement], marks: dict[str, int]) -> Iterator[Statement]:
    def resolve(node: tree.Expression) -> tree.Expression:
        if not isinstance(node, tree.Label):
            return node
        if node.name not in marks:
            message = f"there is no label or procedure {node.name}"
            raise ProgramError([diagnostic(node.span, message, "missing-label")])
        return items.number(node.span, marks[node.name])

    for statement in statements:
        yield tree.rewrite(statement, resolve) if line_labels(statement) else statement
