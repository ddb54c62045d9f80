"""Gives lines new numbers without changing what the program does."""

from bisect import bisect_left
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from a8kit.basic import numbers, tokens
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.analysis.symbols import Target, plain_name
from a8kit.basic.listing.editing import edit_listing
from a8kit.basic.program import Program
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.emitter import emit
from a8kit.basic.syntax.tree import UNNUMBERED, Expression
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic, refusal

# What a target means if there is no such line: that line only, the first from it on, or the last
# up to it.
_EXACTLY, _FROM, _UP_TO = "exactly", "from", "up to"
_DEPENDS_ON_NUMBERS = (
    Exposed.STORED_LINES,
    Exposed.ADDED_LINES,
    Exposed.TRAP_LINE,
    Exposed.ERROR_LINE,
    Exposed.DATA_LINE,
)
_STRAIGHT_ON = ("", "remark", "data", "read", "assign", "dim", "store", "clear", "label", "restore")


class Renumbering(NamedTuple):
    """A renumbered program."""

    program: Program
    data: bytes
    """The file in the form it came in. A listing keeps its comments, layout and encoding."""
    numbers: dict[int, int]
    """From each old line number to the new one."""
    warnings: tuple[Diagnostic, ...]


def renumber(
    reading: Reading, start: int = 10, step: int = 10, *, force: bool = False
) -> Renumbering:
    """Number the lines from `start` by `step`, and change every reference to match.

    A computed target such as GOTO 100*N can't be changed, and raises a `ProgramError`; with
    `force` it is left as it is, with a warning.
    """
    reading.require_full_support()
    reading.require_no_errors()
    if reading.is_transformed:
        # The places of a compiled program are in its source, where many numbers were never written.
        reading = Reading(reading.name, reading.program)
    whole = reading.tree
    plan = planned(whole, reading.name, start, step, force=force)
    program = emit(whole._replace(lines=tuple(map(plan.apply, whole.lines))))
    if reading.listing:
        changes = plan.changes | {line.span: plan.numbers[line.number] for line in whole.lines}
        texts = {span: str(number) for span, number in changes.items()}
        by_old_number = dict(zip(plan.numbers, program.lines, strict=True))
        data = edit_listing(reading.listing, texts, program, by_old_number)
    else:
        data = program.to_bytes() + reading.trailer
    return Renumbering(program, data, plan.numbers, plan.all_warnings)


def planned(
    whole: tree.Tree, file: str, start: int, step: int, *, force: bool
) -> "RenumberingPlan":
    """Work out what `renumber` is to change. A source's unnumbered lines stay unnumbered."""
    old = [line.number for line in whole.lines if line.number != UNNUMBERED]
    if start < 0 or step < 1 or start + step * (len(old) - 1) > tokens.MAX_LINE_NUMBER:
        message = (
            f"{len(old):,} lines from {start} in steps of {step} don't fit in 0 to "
            f"{tokens.MAX_LINE_NUMBER}: choose another --start or --step"
        )
        raise refusal(file, message, "range")
    plan = RenumberingPlan(Analysis(whole), dict(zip(old, count(start, step))))
    if any(number != new for number, new in plan.numbers.items()):
        plan.follow_targets()
        plan.warn_of_hidden_references()
    if plan.computed and not force:
        advice = "nothing was renumbered: rewrite these with ON, or use --force and mend them after"
        raise ProgramError([*plan.computed, Diagnostic(file, 0, 0, advice, "computed")])
    return plan


class RenumberingPlan:
    """The new number of each line, and the constants that must change to match."""

    def __init__(self, symbols: Analysis, new_numbers: dict[int, int]) -> None:
        self.symbols = symbols
        self.numbers = new_numbers
        self.old = list(new_numbers)
        self.new = list(new_numbers.values())
        self.changes: dict[Span, int] = {}
        self.computed: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []

    @property
    def all_warnings(self) -> tuple[Diagnostic, ...]:
        """The warnings, with one for each computed target that `force` has left as it is."""
        forced = [replace(each, severity="warning") for each in self.computed]
        return tuple(sorted(self.warnings + forced))

    def warn(self, span: Span, message: str, rule: str) -> None:
        self.warnings.append(diagnostic(span, message, rule, "warning"))

    def follow_targets(self) -> None:
        by_variable: dict[str, list[Target]] = {}
        for target in self.symbols.targets:
            if name := plain_name(target.node):
                by_variable.setdefault(name, []).append(target)
            elif not isinstance(target.node, tree.Label):
                self.follow([target], [target.node])
        for name, targets in by_variable.items():
            # In MENU=500:GOTO MENU it is the 500 that changes, if nothing else reads MENU.
            reads = sum(use.role == "read" for use in self.symbols.uses[name])
            if self.follow(
                targets, self.symbols.values.literals.get(name, []), reads == len(targets)
            ):
                self.warn_if_unset(name, targets)
        for instruction in self.symbols.instructions:
            if "line" in instruction.statement.row.roles and instruction.statement.is_broken:
                self.refuse([Target(instruction, tree.String(instruction.statement.span, b""))])

    def follow(
        self, targets: list[Target], values: list[Expression], can_change: bool = True
    ) -> bool:
        """Plan new line numbers for `values`, the constants that `targets` get their lines from.

        If that can't be done, record the targets as computed, and return False.
        """
        meanings = set(map(_meaning, targets))
        changes: dict[Span, int] = {}
        for value in values:
            old = self.symbols.values.line_named(value)
            if old is None:
                return self.refuse(targets)
            new, *others = {self.new_number(meaning, old) for meaning in meanings}
            is_possible = can_change and 0 <= new <= tokens.MAX_LINE_NUMBER
            if others or (new != old and not is_possible):
                return self.refuse(targets)
            is_missing = old not in self.numbers and 0 <= old <= tokens.MAX_LINE_NUMBER
            if is_missing and _EXACTLY in meanings:
                change = "it is left as it is" if new == old else f"it becomes {new}, also missing"
                self.warn(value.span, f"there is no line {old}: {change}", "missing-line")
            changes |= {value.span: new} if new != old else {}
        self.changes |= changes
        return bool(values) or self.refuse(targets)

    def refuse(self, targets: list[Target]) -> bool:
        for instruction, node in targets:
            subject = "this" if instruction.line == UNNUMBERED else f"line {instruction.line}"
            message = f"{subject} computes a line number, which can't be renumbered"
            self.computed.append(diagnostic(node.span, message, "computed"))
        return False

    def new_number(self, meaning: str, old: int) -> int:
        if old in self.numbers or not 0 <= old <= tokens.MAX_LINE_NUMBER:
            return self.numbers.get(old, old)
        following = bisect_left(self.old, old)
        if meaning == _UP_TO:
            return self.new[following - 1] if following else self.new[0] - 1
        if meaning == _FROM:
            return self.new[following] if following < len(self.new) else max(old, self.new[-1] + 1)
        # If every number is taken, the one after the last is out of range, and is refused.
        index = bisect_left(self.unused, old) % max(len(self.unused), 1)
        return self.unused[index] if self.unused else tokens.MAX_LINE_NUMBER + 1

    @cached_property
    def unused(self) -> list[int]:
        return sorted(set(range(tokens.MAX_LINE_NUMBER + 1)).difference(self.new))

    def warn_if_unset(self, name: str, targets: list[Target]) -> None:
        """Warn if a jump to a variable may be made before the variable is set.

        An unset variable holds 0, and that 0 is not in the text, so it can't be renumbered.
        """
        means_another_line = any(
            self.new_number(meaning, 0) != 0 for meaning in set(map(_meaning, targets)) - {_FROM}
        )
        if means_another_line and name not in self.set_at_start:
            message = (
                f"{name} is 0 until it is set, and line 0 is not the line that it was: "
                f"check by hand that {name} is always set first"
            )
            self.warn(targets[0].node.span, message, "hidden-reference")

    @cached_property
    def set_at_start(self) -> set[str | None]:
        """The variables that are set before the first branch or jump, and that no CLR clears."""
        names: set[str | None] = set()
        clears = [instruction.order for instruction in self.symbols.doing("clear")]
        for instruction in self.symbols.instructions:
            if instruction.statement.action not in _STRAIGHT_ON:
                break
            if instruction.statement.action == "assign" and not (
                clears and instruction.order < clears[-1]
            ):
                names.update(plain_name(value) for _role, value in instruction.arguments[:1])
        return names

    def warn_of_hidden_references(self) -> None:
        # The two bytes of a line number are usually read together, and deserve one warning.
        warned = set()
        for hazard in self.symbols.hazards:
            key = hazard.span.line, hazard.what
            if hazard.exposed in _DEPENDS_ON_NUMBERS and key not in warned:
                warned.add(key)
                message = f"{hazard.cause}: check by hand that it still suits the new numbers"
                self.warn(hazard.span, message, "hidden-reference")

    def apply(self, line: tree.LineNode) -> tree.LineNode:
        statements = (tree.rewrite(statement, self.changed) for statement in line.statements)
        return tree.LineNode(line.span, self.numbers[line.number], tuple(statements))

    def changed(self, node: Expression) -> Expression:
        if node.span not in self.changes:
            return node
        return tree.Number(node.span, numbers.to_bcd(self.changes[node.span]))


def _meaning(target: Target) -> str:
    statement = target.instruction.statement
    if statement.action in ("list", "delete"):
        bounds = statement.targets
        if len(bounds) == 2:
            return _FROM if tree.ungrouped(target.node) is tree.ungrouped(bounds[0]) else _UP_TO
        return _FROM if isinstance(statement.parts[-1], tree.Punctuation) else _EXACTLY
    return _FROM if statement.action == "restore" else _EXACTLY
