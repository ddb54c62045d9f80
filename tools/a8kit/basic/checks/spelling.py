"""Rules that find lines which BASIC would refuse, or read differently than the author meant."""

from collections.abc import Callable
from functools import lru_cache

from a8kit.basic import tokens
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.checks.checked_program import CheckedProgram, Violation, Violations
from a8kit.basic.dialects import Dialect, all_dialects
from a8kit.basic.listing.lister import EDITOR_LINE_LENGTH, line_text
from a8kit.basic.program import Line
from a8kit.basic.syntax import other_basics, tree

_LINES_REMEMBERED = 4096


def keyword_in_name(subject: CheckedProgram) -> Violations:
    if subject.reading.is_transformed:
        return
    for instruction, found in subject.possible_assignments:
        statement = instruction.statement
        if _is_meant_as_name(subject, instruction, *found):
            name = (statement.keyword + found[0]).rstrip("(")
            reading = f"{statement.keyword} {name.removeprefix(statement.keyword)}"
            yield Violation(
                statement.span, f"{name} is read as {reading}: rename it, or put LET first"
            )
    was_set = subject.names_by_role["write"] | subject.names_by_role["dim"] | subject.uncertain
    for _instruction, node in subject.nodes:
        if isinstance(node, tree.Prefix) and node.operator == "NOT":
            first = node.operand
            while isinstance(first, tree.Binary):
                first = first.left
            if not isinstance(first, tree.Variable) or first.name in was_set:
                continue
            is_joined = first.span.column == node.span.column + len("NOT")
            if is_joined or f"NOT{first.name}" in subject.uses:
                name = first.name.rstrip("(")
                message = f"NOT{name} is read as NOT {name}, which is never set: rename it"
                yield Violation(node.span.through(first.span), message)


def _is_meant_as_name(
    subject: CheckedProgram, instruction: Instruction, rest: str, is_joined: bool
) -> bool:
    """Whether the keyword and `rest` were meant as one name, to judge by the other lines."""
    is_known = instruction.statement.keyword + rest in subject.uses
    if instruction.statement.action == "assign":
        # LETA=1 may be LET A=1 with no blank, but then something reads A.
        is_read = rest in subject.names_by_role["read"]
        return (is_joined and is_known) or ((is_joined or is_known) and not is_read)
    if instruction.statement.row.holds_text:
        # REMA=1 may be A=1 commented out, but then something else sets A.
        return is_joined and (is_known or rest not in subject.names_by_role["write"])
    return is_joined or is_known


def never_runs(subject: CheckedProgram) -> Violations:
    for instruction in subject.doing("if"):
        if instruction is subject.instructions[-1]:
            return
        following = subject.instructions[instruction.order + 1]
        if (
            following.position
            and instruction.statement.targets
            and following.statement.action not in ("remark", "data")
        ):
            message = "this never runs: THEN jumps away, or skips the rest of the line"
            yield Violation(following.statement.span, message)


@lru_cache(maxsize=1)
def _listed_lengths(variables: tuple[str, ...], dialect: Dialect) -> Callable[[Line], int]:
    """Measure lines through a cache, since an editor checks the same ones again and again."""
    return lru_cache(_LINES_REMEMBERED)(
        lambda line: len(line_text(line, variables, dialect).rstrip(" "))
    )


def long_line(subject: CheckedProgram) -> Violations:
    if subject.reading.is_transformed:
        return
    program = subject.reading.program
    listed_length = _listed_lengths(program.variables, subject.dialect)
    for line in program.lines:
        length = listed_length(line)
        if length > EDITOR_LINE_LENGTH:
            first = subject.instructions[subject.line_starts[line.number]].statement.span
            last = subject.instructions[subject.line_starts[line.number] + len(line.statements) - 1]
            yield Violation(
                first.through(last.statement.span),
                f"line {line.number} lists as {length} characters, "
                f"and the machine's editor takes {EDITOR_LINE_LENGTH}",
                # The ten-liners of other dialects are abbreviated to fit, and were never refused.
                is_sure=subject.dialect.is_built_in,
            )


def built_in_word(subject: CheckedProgram) -> Violations:
    """Report variable names that Altirra BASIC would read as keywords if the line were typed in.

    That is the emulator's own BASIC, which is unmended where a disk is played without a8kit.
    """
    if not subject.dialect.is_built_in or subject.reading.is_transformed:
        return
    for other in all_dialects():
        if not other.is_built_in or other.rank <= subject.dialect.rank:
            continue
        statements = other_basics.own_statements(other)
        functions = other_basics.own_functions(other)
        for name, uses in subject.uses.items():
            word = next(filter(name.startswith, statements), None)
            for instruction, node, role in uses:
                if word and instruction.statement.code == tokens.IMPLIED_LET and role == "write":
                    reading = f"as its statement {word}: rename it, or put LET first"
                elif name in functions and role == "read":
                    reading = "as one of its functions: rename it"
                else:
                    continue
                message = f"if this line is typed in, {other.title} reads {name.rstrip('(')}"
                yield Violation(node.span, f"{message} {reading}")
                break
