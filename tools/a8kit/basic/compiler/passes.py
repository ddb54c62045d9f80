"""Runs the compiler's passes for a target BASIC."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.compiler import setup
from a8kit.basic.compiler.hidden_memory import hidden_addresses
from a8kit.basic.compiler.items import GENERATED, Item, Mark, Marks, Numbered, RestOfLine
from a8kit.basic.compiler.lines import Numbering, number_lines, pack
from a8kit.basic.compiler.names import legal_names, with_names
from a8kit.basic.compiler.statements import Statements
from a8kit.basic.compiler.structures import Structures
from a8kit.basic.dialects import DEFAULT, Dialect
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.emitter import with_brackets
from a8kit.basic.syntax.tree import UNNUMBERED
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic


class Lowered(NamedTuple):
    whole: tree.Tree
    renamed: dict[str, str]
    """The new name of each variable that has been renamed.

    The compiler's own variables are here too, under names that no author could write.
    """
    warnings: list[Diagnostic]


def compiled(reading: Reading, target: Dialect, avoids_machine_code: bool = False) -> Reading:
    """Compile a program for `target`.

    The result keeps the author's source positions, and has `reading` as its `uncompiled`.
    """
    lowered = lower(reading.tree, target, reading.name, avoids_machine_code)
    result = reading.transformed(with_brackets(lowered.whole), lowered.renamed)
    warnings = tuple(sorted([*result.warnings, *lowered.warnings]))
    return replace(result, warnings=warnings, uncompiled=reading)


def lower(whole: tree.Tree, target: Dialect, file: str, avoids_machine_code: bool) -> Lowered:
    """Compile a tree to one that `target` can store and run. The lines of `whole` may lack numbers.

    Added code has its place at line 0 of `file`. A `ProgramError` names all that can't be compiled.
    """
    nowhere = Span(file, 0, 0, 0)
    is_from_another = whole.dialect is not target
    if target is DEFAULT:
        lines = _to_plain(whole.lines, nowhere, is_from_another, avoids_machine_code)
    else:
        lines = number_lines(
            pack(list(_as_written(whole.lines))), [], nowhere, may_move=False
        ).lines
    # Some programs reach into the table of variables, so its order is kept.
    names = [name for name in whole.names if target.has_labels or name[0] != tokens.LABEL_MARK]
    used = [name for line in lines for each in line.statements for name in each.variables]
    if len({*names, *used}) > target.max_variables:
        names = []
    renamed = legal_names((name for name in names + used if name[0] != tokens.LABEL_MARK), target)
    lines = tuple(
        line._replace(
            statements=tuple(with_names(each, renamed, target) for each in line.statements)
        )
        for line in lines
    )
    return Lowered(
        tree.Tree(target, lines, tuple(renamed.get(name, name) for name in names)),
        renamed,
        list(hidden_addresses(Symbols(whole))) if is_from_another and target is DEFAULT else [],
    )


def is_plain(lines: Sequence[tree.LineNode]) -> bool:
    """Whether the lines are Atari BASIC already, but for labels, names and hexadecimal numbers."""
    statements = [each for line in lines for each in line.statements if each.action != "label"]
    errors: list[Diagnostic] = []
    compiler = Statements(Marks(), errors, is_from_turbo=False)

    def outline(item: Item) -> object:
        if not isinstance(item, tree.StatementNode):
            return item
        nodes = (node for part in item.parts for node in tree.walk(part))
        return item.code, [type(node) for node in nodes]

    return all(
        statement.code in DEFAULT.statements
        and (statement.action != "if" or statement.has("THEN"))
        and not statement.has("EXEC", "GO#")
        and list(map(outline, compiler.lowered([statement]))) == [outline(statement)]
        and not errors
        for statement in statements
    )


def _to_plain(
    lines: Sequence[tree.LineNode], nowhere: Span, is_from_turbo: bool, avoids_machine_code: bool
) -> tuple[tree.LineNode, ...]:
    errors = [
        diagnostic(statement.span, "this statement is damaged, and can't be compiled", "syntax")
        for line in lines
        for statement in line.statements
        if statement.is_broken and statement.action != "error"
    ]
    if errors:
        raise ProgramError(errors)
    marks = Marks()
    flat = list(Structures(marks, errors).lowered(lines))
    program = list(
        Statements(marks, errors, is_from_turbo, flat, avoids_machine_code).lowered(flat)
    )
    if errors:
        raise ProgramError(sorted(errors))
    program, routines = setup.with_setup(program, nowhere)

    def numbered(*last: Item) -> Numbering:
        return number_lines(
            pack(program),
            pack([*routines, *last], keep=setup.ROUTINE_MARKS),
            nowhere,
            may_move=True,
        )

    if f"{GENERATED}ERRORLINE" not in setup.generated_names(program):
        return numbered().lines
    # ERL's routine has to know the numbers of the other lines. It comes last, so they won't change.
    owners = numbered(*setup.error_line_routine({}, nowhere)).owners
    is_all_numbered = all(line.number != UNNUMBERED for line in lines)
    return numbered(*setup.error_line_routine(owners if is_all_numbered else {}, nowhere)).lines


def _as_written(lines: Sequence[tree.LineNode]) -> Iterator[Item]:
    for line in lines:
        if line.number != UNNUMBERED:
            yield Numbered(line.span, line.number)
        for position, statement in enumerate(line.statements):
            if statement.has("THEN"):
                yield RestOfLine(line.statements[position:])
                break
            if statement.action in ("label", "proc") and isinstance(statement.parts[0], tree.Label):
                yield Mark(statement.parts[0].name)
            yield statement
