"""Packs compiled items into as few lines as possible, and numbers the lines.

The author's line numbers are kept, so that a computed target such as RESTORE 100+LEVEL stays right.
If a line has grown into more lines than there are free numbers before the next, its code moves to
the end of the program, and a GOTO takes its place.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from itertools import islice
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.analysis.constants import is_ambiguous_not
from a8kit.basic.compiler import items
from a8kit.basic.compiler.items import (
    GENERATED,
    Item,
    Mark,
    Numbered,
    RestOfLine,
    Unless,
    fits,
    measure,
)
from a8kit.basic.dialects import DEFAULT
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode
from a8kit.diagnostics import ProgramError, Span, diagnostic

_OPPOSITES = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}

_USUAL_STEP = 10


@dataclass
class PackedLine:
    numbered: Numbered | None = None
    marks: list[str] = field(default_factory=list)
    statements: list[StatementNode] = field(default_factory=list)


class _Run(NamedTuple):
    """Statements that must share a line."""

    statements: tuple[StatementNode, ...]
    size: int
    length: int
    ends_line: bool

    @classmethod
    def of(cls, statement: StatementNode) -> "_Run":
        ends_line = statement.row.holds_text or (statement.action == "if" and statement.has("THEN"))
        return cls((statement,), *measure(statement.keyword, statement.parts), ends_line)

    def then(self, other: "_Run") -> "_Run":
        size, length = self.size + other.size, self.length + other.length
        return _Run(self.statements + other.statements, size, length, other.ends_line)

    @property
    def fits(self) -> bool:
        return fits(self.size, self.length)


_EMPTY = _Run((), 0, 0, False)


def line_labels(statement: StatementNode) -> list[tree.Label]:
    """The labels in a statement that must be replaced by line numbers.

    Those after GO#, EXEC or # are left out, since Turbo-BASIC XL looks them up itself.
    """
    if statement.keyword in ("GO#", "EXEC") or statement.has("#", "GO#", "EXEC"):
        return []
    return [target for target in statement.targets if isinstance(target, tree.Label)]


def pack(program: Sequence[Item], keep: Sequence[str] = ()) -> list[PackedLine]:
    """Pack a program's items into lines.

    A mark starts a line only if something goes to it, or it is in `keep`.
    """
    uses = Counter([*keep, *(item.mark for item in program if isinstance(item, Unless))])
    for item in program:
        inside = item.statements if isinstance(item, RestOfLine) else [item]
        for statement in (each for each in inside if isinstance(each, StatementNode)):
            uses.update(label.name for label in line_labels(statement))
    lines = [PackedLine()]
    packed = _EMPTY
    for piece in _runs(program, uses):
        if isinstance(piece, Mark) and not uses[piece.name]:
            continue
        if isinstance(piece, _Run):
            is_heading = piece.statements[0].action in ("proc", "label")
            starts_line = is_heading or packed.ends_line or not packed.then(piece).fits
        else:
            starts_line = True
        if (starts_line and packed.statements) or (
            isinstance(piece, Numbered) and lines[-1].numbered
        ):
            lines.append(PackedLine())
            packed = _EMPTY
        if isinstance(piece, _Run):
            packed = packed.then(piece)
            lines[-1].statements += piece.statements
        elif isinstance(piece, Mark):
            lines[-1].marks.append(piece.name)
        else:
            lines[-1].numbered = piece
    return [line for line in lines if line.statements or line.marks or line.numbered]


def _runs(program: Sequence[Item], uses: Counter[str]) -> Iterator[_Run | Mark | Numbered]:
    """Group the items into runs that must share a line.

    This goes backwards, so that what an IF governs is known when the IF is reached.
    """
    later: list[_Run | Mark | Numbered] = []
    for item in reversed(program):
        if isinstance(item, RestOfLine):
            run = reduce(_Run.then, map(_Run.of, item.statements))
            later.append(run._replace(ends_line=True))
        elif isinstance(item, StatementNode):
            later.append(_Run.of(item))
        elif isinstance(item, Unless):
            later.append(_as_if_then(item, later, uses) or _as_jump(item))
        else:
            later.append(item)
    return reversed(later)


def _as_if_then(
    skip: Unless, later: list[_Run | Mark | Numbered], uses: Counter[str]
) -> _Run | None:
    """Turn a conditional jump and the code that it skips into one IF...THEN line, or give None.

    On success, the skipped code is removed from `later`.
    """
    run = _Run.of(_if_then(skip.span, skip.condition))._replace(ends_line=False)
    taken = 0
    is_closed = False
    for count, piece in enumerate(reversed(later), 1):
        if piece == Mark(skip.mark):
            break
        if isinstance(piece, Mark):
            is_closed |= uses[piece.name] > 0
        elif isinstance(piece, Numbered) or is_closed or not run.then(piece).fits:
            return None
        else:
            run, taken, is_closed = run.then(piece), count, piece.ends_line
    else:
        return None
    if not taken:
        return None
    del later[-taken:]
    uses[skip.mark] -= 1
    return _with_short_jump(run)._replace(ends_line=True)


def _with_short_jump(run: _Run) -> _Run:
    """Turn THEN GOTO 100 into THEN 100, which is shorter and quicker."""
    test, first, *rest = run.statements
    if rest or first.action != "goto" or first.span.line != test.span.line:
        return run
    if not isinstance(first.targets[0], tree.Number | tree.Label):
        return run
    return _Run.of(test._replace(parts=(*test.parts, first.targets[0])))


def _as_jump(skip: Unless) -> _Run:
    target = tree.Label(skip.span, skip.mark)
    jump = _if_then(skip.span, _negated(skip.condition), target)
    return _Run.of(jump._replace(is_negated=True))


def _if_then(span: Span, condition: Expression, *target: Expression) -> StatementNode:
    code = DEFAULT.statement_codes["IF"]
    parts = (condition, tree.Punctuation(span, "THEN"), *target)
    return StatementNode(span, code, DEFAULT.statements[code], parts)


def _negated(condition: Expression) -> Expression:
    condition = tree.ungrouped(condition)
    if isinstance(condition, tree.Prefix) and condition.operator == "NOT":
        return condition.operand
    if isinstance(condition, tree.Binary) and not is_ambiguous_not(condition):
        spelling, at, use = condition.operator.partition("@")
        if spelling in _OPPOSITES:
            return condition._replace(operator=_OPPOSITES[spelling] + at + use)
    is_compound = isinstance(condition, tree.Binary | tree.Prefix)
    return items.expression("NOT (A)" if is_compound else "NOT A", condition.span, A=condition)


class Numbering(NamedTuple):
    lines: tuple[tree.LineNode, ...]
    owners: dict[int, int]
    """For each line that was added after a numbered one, the number of that numbered line."""


def number_lines(
    body: list[PackedLine], routines: list[PackedLine], nowhere: Span, may_move: bool
) -> Numbering:
    """Give every packed line a number.

    `routines` go last, where nothing runs into them. `nowhere` is the span for what is added.
    """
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
    owners = {
        n: owner for n, line in placed if (owner := owner_of.get(id(line), n)) >= 0 and owner != n
    }
    return Numbering(
        tuple(_finished(number, line, marks, nowhere) for number, line in placed), owners
    )


def _free_numbers(start: int, following: int, count: int, named: set[int]) -> list[int]:
    """Up to `count` line numbers from `start` to just below `following`, avoiding `named`.

    `start` itself is always used. If it is -1, any numbers will do, and steps of 10 are preferred.
    """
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
    """Split a group into the line that stays at its number, and the lines that move elsewhere.

    DATA stays, since READ goes by its order.
    """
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


def _finished(number: int, line: PackedLine, marks: dict[str, int], nowhere: Span) -> tree.LineNode:
    statements = tuple(_resolved(line.statements, marks)) or (items.remark(nowhere),)
    return tree.LineNode(
        line.numbered.span if line.numbered else statements[0].span, number, statements
    )


def _resolved(statements: list[StatementNode], marks: dict[str, int]) -> Iterator[StatementNode]:
    def resolve(node: tree.Expression) -> tree.Expression:
        if not isinstance(node, tree.Label):
            return node
        if node.name not in marks:
            message = f"there is no label or procedure {node.name}"
            raise ProgramError([diagnostic(node.span, message, "missing-label")])
        return items.number(node.span, marks[node.name])

    for statement in statements:
        yield tree.rewrite(statement, resolve) if line_labels(statement) else statement
