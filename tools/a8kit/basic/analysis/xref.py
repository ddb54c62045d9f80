"""A cross-reference: where each variable, line and label is used."""

from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.flow import is_call
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.reading import Reading
from a8kit.basic.syntax.tree import Label

Uses = dict[str, list[int]]
"""For each way in which something is used, the lines that use it so."""


class CrossReference(NamedTuple):
    """Where a program uses its names. Numbers are BASIC line numbers, in order, without repeats."""

    variables: dict[str, Uses]
    """For each name, the lines that "dim", "write" and "read" it. An unused name has none."""
    lines: dict[int, Uses]
    """For each line that is named, the lines that name it, by "GOTO", "GOSUB", "TRAP" and so on."""
    missing: list[int]
    """The lines that are named but don't exist."""
    computed: list[int]
    """The lines that have a computed target, whose value is known only at run time."""

    labels: dict[str, Uses]
    """For each label, the lines that define it, by "PROC" or "#", and that name it, by "EXEC"..."""


def cross_reference(reading: Reading) -> CrossReference:
    """Build a program's cross-reference.

    As a jump's target, a variable that is only ever set to one number counts as that number.
    """
    reading.require_full_support()
    symbols = Analysis(reading.tree)
    variables = {}
    labels: dict[str, Uses] = {}
    for name in sorted(symbols.tree.names):
        if name.startswith(tokens.LABEL_MARK):
            labels[name.removeprefix(tokens.LABEL_MARK)] = {}
            continue
        variables[name] = {
            role: sorted(
                {use.instruction.line for use in symbols.uses.get(name, []) if use.role == role}
            )
            for role in ("dim", "write", "read")
        }
    for name, instructions in symbols.labels.items():
        for instruction in instructions:
            _note(labels.setdefault(name, {}), instruction.statement.keyword, instruction)
    lines: dict[int, Uses] = {}
    computed = set()
    for instruction, node in symbols.targets:
        if isinstance(node, Label):
            _note(labels.setdefault(node.name, {}), _verb(instruction, "EXEC", "GO#"), instruction)
        elif (number := symbols.values.line_named(node)) is None:
            computed.add(instruction.line)
        elif number <= tokens.MAX_LINE_NUMBER or instruction.statement.action != "trap":
            _note(lines.setdefault(number, {}), _verb(instruction, "GOSUB", "GOTO"), instruction)
    missing = sorted(lines.keys() - symbols.line_starts.keys())
    return CrossReference(variables, dict(sorted(lines.items())), missing, sorted(computed), labels)


def _verb(instruction: Instruction, call: str, jump: str) -> str:
    if is_call(instruction):
        return call
    return (
        jump
        if instruction.statement.action in ("if", "on", "goto")
        else instruction.statement.keyword
    )


def _note(uses: Uses, verb: str, instruction: Instruction) -> None:
    lines = uses.setdefault(verb, [])
    if instruction.line not in lines[-1:]:
        lines.append(instruction.line)
