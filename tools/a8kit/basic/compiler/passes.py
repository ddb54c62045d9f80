"""Runs the compiler's passes for a target BASIC."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.compiler import setup
from a8kit.basic.compiler.items import GENERATED, Item, Mark, Marks, Numbered, RestOfLine
from a8kit.basic.compiler.lines import Numbering, number_lines, pack
from a8kit.basic.compiler.machine_code import ROUTINES
from a8kit.basic.compiler.names import legal_names, with_names
from a8kit.basic.compiler.refusals import dependencies_on_lines, hidden_addresses
from a8kit.basic.compiler.statements import Statements
from a8kit.basic.compiler.structures import Structures
from a8kit.basic.dialects import DEFAULT, Dialect
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.emitter import with_brackets
from a8kit.basic.syntax.tree import UNNUMBERED
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic

_DEPENDS_ON_TABLE = (Exposed.VARIABLE_ORDER, Exposed.ANYTHING)


class Lowered(NamedTuple):
    whole: tree.Tree
    renamed: dict[str, str]
    """The new name of each variable that has been renamed.

    The compiler's own variables are here too, under names that no author could write.
    """


def compiled(reading: Reading, target: Dialect, avoids_machine_code: bool = False) -> Reading:
    """Compile a program for `target`.

    The result keeps the author's source positions, and has `reading` as its `uncompiled`.
    """
    lowered = lower(reading.tree, target, reading.name, avoids_machine_code)
    result = reading.transformed(with_brackets(lowered.whole), lowered.renamed)
    return replace(result, uncompiled=reading)


def lower(whole: tree.Tree, target: Dialect, file: str, avoids_machine_code: bool) -> Lowered:
    """Compile a tree to one that `target` can store and run. The lines of `whole` may lack numbers.

    Added code has its place at line 0 of `file`. A `ProgramError` names all that can't be compiled.
    """
    nowhere = Span(file, 0, 0, 0)
    analysis = Analysis(whole)
    if target is DEFAULT:
        lines = _to_plain(analysis, nowhere, avoids_machine_code)
    else:
        lines = number_lines(
            pack(list(_as_written(whole.lines))), [], nowhere, may_move=False
        ).lines
    used = [name for line in lines for each in line.statements for name in each.variables]
    names = _table_to_keep(analysis, target, used)
    renamed = legal_names((name for name in names + used if name[0] != tokens.LABEL_MARK), target)
    lines = tuple(
        line._replace(
            statements=tuple(with_names(each, renamed, target) for each in line.statements)
        )
        for line in lines
    )
    table = tuple(renamed.get(name, name) for name in names)
    return Lowered(tree.Tree(target, lines, table), renamed)


def _table_to_keep(analysis: Analysis, target: Dialect, used: list[str]) -> list[str]:
    """The names to start the table of variables with. Some programs depend on their order."""
    written = list(analysis.tree.names)
    names = [name for name in written if target.has_labels or name[0] != tokens.LABEL_MARK]
    if names == written and len({*names, *used}) <= target.max_variables:
        return names
    hazard = next((it for it in analysis.hazards if it.exposed in _DEPENDS_ON_TABLE), None)
    if hazard and written:
        # Each label has an entry, so a variable that is never used takes its place.
        names = [name.replace(tokens.LABEL_MARK, f"{GENERATED}LABEL") for name in written]
    if len({*names, *used}) <= target.max_variables:
        return names
    if hazard and written:
        message = f"{hazard.cause}, and there are too many variables to keep their order"
        raise ProgramError([diagnostic(hazard.span, message, "target")])
    return []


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
    analysis: Analysis, nowhere: Span, avoids_machine_code: bool
) -> tuple[tree.LineNode, ...]:
    lines, is_from_turbo = analysis.tree.lines, analysis.dialect is not DEFAULT
    errors = [
        diagnostic(statement.span, "this statement is damaged, and can't be compiled", "syntax")
        for line in lines
        for statement in line.statements
        if statement.is_broken and statement.action != "error"
    ]
    if errors:
        raise ProgramError(errors)
    marks = Marks()
    flat = list(Structures(analysis, marks, errors).lowered())
    # A source in Atari BASIC's own words has a MOVE if it includes bytes at an address.
    if is_from_turbo or any(it.statement.keyword == "MOVE" for it in analysis.instructions):
        errors += hidden_addresses(analysis)
    compiler = Statements(marks, errors, is_from_turbo, flat, avoids_machine_code)
    compiler.expressions.has_authors_lines = is_from_turbo and analysis.is_all_numbered
    program = list(compiler.lowered(flat))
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

    generated = [name.removeprefix(GENERATED) for name in setup.generated_names(program)]
    if "ERRORLINE" in generated:
        # ERL's routine has to know the other lines' numbers. It comes last, so they won't change.
        owners = numbered(*setup.error_line_routine({}, nowhere)).owners
        result = numbered(
            *setup.error_line_routine(owners if analysis.is_all_numbered else {}, nowhere)
        )
    else:
        result = numbered()
    has_routines = not ROUTINES.keys().isdisjoint(generated)
    if refusals := sorted(dependencies_on_lines(analysis, result.lines, has_routines)):
        raise ProgramError(refusals)
    return result.lines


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
