"""Gives lines new numbers without changing what the program does."""

from bisect import bisect_left
from collections import Counter
from dataclasses import replace
from functools import cached_property
from itertools import count
from typing import NamedTuple

from a8kit.basic import numbers, tokens
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.constants import COMPARISONS, literal
from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.analysis.symbols import Instruction, Target, plain_name
from a8kit.basic.listing.editing import edit_listing
from a8kit.basic.program import Program
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.emitter import emit
from a8kit.basic.syntax.tree import UNNUMBERED, Expression
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic, refusal
from a8kit.memory_map import DATAD, STOPLN, TRAPLN

# What a target means if there is no such line: that line only, the first from it on, or the last
# up to it.
_EXACTLY, _FROM, _UP_TO = "exactly", "from", "up to"
_LINES_THAT_BASIC_NOTES = (Exposed.TRAP_LINE, Exposed.ERROR_LINE, Exposed.DATA_LINE)
_DEPENDS_ON_NUMBERS = (
    Exposed.STORED_LINES,
    Exposed.ADDED_LINES,
    Exposed.ANYTHING,
    *_LINES_THAT_BASIC_NOTES,
)
_PRINTERS = ("?", "PRINT", "LPRINT")
_PAGE = 256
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

    A computed target such as GOTO 100*N can't be changed, nor can any other tie to the old numbers.
    Each raises a `ProgramError`; with `force` it is left as it is, with a warning.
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
        plan.follow_hidden_references()
    if plan.computed and not force:
        advice = "nothing was renumbered: rewrite these, or use --force and mend them after"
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
                self.refuse_if_unset(name, targets)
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

    def refuse_if_unset(self, name: str, targets: list[Target]) -> None:
        """Refuse a jump to a variable that may be made before the variable is set.

        An unset variable holds 0, and that 0 is not in the text, so it can't be renumbered.
        """
        means_another_line = any(
            self.new_number(meaning, 0) != 0 for meaning in set(map(_meaning, targets)) - {_FROM}
        )
        if means_another_line and name not in self.set_at_start:
            message = f"{name} is 0 until it is set, and line 0 would not be the line that it was"
            self.computed.append(diagnostic(targets[0].node.span, message, "hidden-reference"))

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

    def follow_hidden_references(self) -> None:
        """Refuse each other tie to the numbers, unless it only shows one or can be mended."""
        # The two bytes of a line number are usually read together, and deserve one message.
        refused = set()
        for instruction in self.symbols.instructions:
            hazards = [
                it
                for it in self.symbols.hazards.of(instruction)
                if it.exposed in _DEPENDS_ON_NUMBERS
            ]
            harmless = self.harmless_reads(instruction) if hazards else set()
            for hazard in hazards:
                is_harmless = hazard.exposed in _LINES_THAT_BASIC_NOTES and hazard.span in harmless
                if not is_harmless and (hazard.span.line, hazard.what) not in refused:
                    refused.add((hazard.span.line, hazard.what))
                    message = f"{hazard.cause}, so the program may depend on its numbers"
                    self.computed.append(diagnostic(hazard.span, message, "hidden-reference"))

    def harmless_reads(self, instruction: Instruction) -> set[Span]:
        """The places in a statement whose values are only shown, or compared with a line's number.

        Such a number is changed along with its line.
        """
        statement = instruction.statement
        harmless = [
            value
            for value in self.shown_values(instruction)
            if self.is_noted_line(value, instruction)
        ]
        for node in statement.nodes:
            if isinstance(node, tree.Binary) and node.operator in COMPARISONS:
                for line, number in ((node.left, node.right), (node.right, node.left)):
                    old = literal(number)
                    if old in self.numbers and self.is_noted_line(line, instruction):
                        self.changes[tree.ungrouped(number).span] = self.numbers[int(old)]
                        harmless.append(line)
        return {node.span for value in harmless for node in tree.walk(value)}

    def shown_values(self, instruction: Instruction) -> list[Expression]:
        """The expressions that a statement prints, or puts into a variable that is only printed."""
        values = [value for role, value in instruction.arguments if role == "read"]
        if instruction.statement.keyword in _PRINTERS:
            return values
        if instruction.statement.action != "assign":
            return []
        uses = self.symbols.uses.get(plain_name(instruction.arguments[0].value) or "")
        is_only_printed = uses and all(
            use.instruction.statement.keyword in _PRINTERS
            and use.node in use.instruction.statement.parts
            for use in uses
            if use.role == "read"
        )
        return values if is_only_printed else []

    def is_noted_line(self, node: Expression, instruction: Instruction) -> bool:
        """Whether an expression is a line number from BASIC, such as PEEK(186)+256*PEEK(187)."""

        def weights(node: Expression, weight: int) -> dict[int | None, int]:
            match node := tree.ungrouped(node):
                case tree.Binary(_, "+", left, right):
                    return {**Counter(weights(left, weight)) + Counter(weights(right, weight))}
                case tree.Binary(_, "*", left, right):
                    for scale, other in ((left, right), (right, left)):
                        if self.only_value(scale, instruction) == _PAGE:
                            return weights(other, weight * _PAGE)
                case tree.Call(_, "PEEK" | "DPEEK" as function, [argument]):
                    if address := self.only_value(argument, instruction):
                        size = 2 if function == "DPEEK" else 1
                        return {address + byte: weight * _PAGE**byte for byte in range(size)}
                case tree.Call(_, "ERL" | "ERR"):
                    return {STOPLN: weight, STOPLN + 1: weight * _PAGE}
            return {None: 1}

        return any(weights(node, 1) == {it: 1, it + 1: _PAGE} for it in (STOPLN, TRAPLN, DATAD + 1))

    def only_value(self, node: Expression, instruction: Instruction) -> int | None:
        places = self.symbols.addresses.of(node, instruction)
        # A variable that holds a constant may still be 0, but is not meant to be.
        values = places.exact - {0}
        return min(values) if len(values) == 1 and not places.bases else None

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
