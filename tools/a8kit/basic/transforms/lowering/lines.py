"""Packs items into lines, which have no numbers yet. Fewer lines make every jump quicker."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import reduce
from typing import NamedTuple

from a8kit.basic.analysis.constants import is_ambiguous_not
from a8kit.basic.dialects import DEFAULT
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, Statement
from a8kit.basic.transforms.lowering import items
from a8kit.basic.transforms.lowering.items import Item, Mark, Numbered, RestOfLine, Unless
from a8kit.basic.transforms.lowering.sizes import fits, measure
from a8kit.diagnostics import Span

_OPPOSITES = {"=": "<>", "<>": "=", "<": ">=", ">=": "<", ">": "<=", "<=": ">"}


@dataclass
class PackedLine:
    numbered: Numbered | None = None
    marks: list[str] = field(default_factory=list)
    statements: list[Statement] = field(default_factory=list)


class _Run(NamedTuple):
    """Statements that must share a line."""

    statements: tuple[Statement, ...]
    size: int
    length: int
    ends_line: bool

    @classmethod
    def of(cls, statement: Statement) -> "_Run":
        ends_line = statement.row.holds_text or (statement.action == "if" and statement.has("THEN"))
        return cls((statement,), *measure(statement.keyword, statement.parts), ends_line)

    def then(self, other: "_Run") -> "_Run":
        size, length = self.size + other.size, self.length + other.length
        return _Run(self.statements + other.statements, size, length, other.ends_line)

    @property
    def fits(self) -> bool:
        return fits(self.size, self.length)


_EMPTY = _Run((), 0, 0, False)


def line_labels(statement: Statement) -> list[tree.Label]:
    """The labels that stand for line numbers. Turbo-BASIC XL finds the others itself."""
    if statement.keyword in ("GO#", "EXEC") or statement.has("#", "GO#", "EXEC"):
        return []
    return [target for target in statement.targets if isinstance(target, tree.Label)]


def pack(program: Sequence[Item], keep: Sequence[str] = ()) -> list[PackedLine]:
    """A mark starts a line only if something goes to it, or it is in `keep`."""
    uses = Counter([*keep, *(item.mark for item in program if isinstance(item, Unless))])
    for item in program:
        inside = item.statements if isinstance(item, RestOfLine) else [item]
        for statement in (each for each in inside if isinstance(each, Statement)):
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
    """This goes backwards, so that what an IF governs is known when the IF is reached."""
    later: list[_Run | Mark | Numbered] = []
    for item in reversed(program):
        if isinstance(item, RestOfLine):
            run = reduce(_Run.then, map(_Run.of, item.statements))
            later.append(run._replace(ends_line=True))
        elif isinstance(item, Statement):
            later.append(_Run.of(item))
        elif isinstance(item, Unless):
            later.append(_as_if_then(item, later, uses) or _as_jump(item))
        else:
            later.append(item)
    return reversed(later)


def _as_if_then(
    skip: Unless, later: list[_Run | Mark | Numbered], uses: Counter[str]
) -> _Run | None:
    """An IF with all that it governs, taken off `later`, if that can be one line."""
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
    """THEN 100 is shorter and quicker than THEN GOTO 100."""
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


def _if_then(span: Span, condition: Expression, *target: Expression) -> Statement:
    code = DEFAULT.statement_codes["IF"]
    parts = (condition, tree.Punctuation(span, "THEN"), *target)
    return Statement(span, code, DEFAULT.statements[code], parts)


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
