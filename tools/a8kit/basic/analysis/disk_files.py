"""Finds the files on drive 1 that a program opens by name."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Span

_NAME = re.compile(rb"D1?:([A-Z0-9*?]+(?:\.[A-Z0-9*?]*)?)(?:,([A-Z0-9.]+))?(?![A-Z0-9*?.>:\\])")
_NEED_A_FILE = ("RUN", "LOAD", "ENTER", "BLOAD", "BRUN")
_MAY_MAKE_A_FILE = ("SAVE", "LIST", "DUMP", "RENAME", "XIO", "OPEN")
_MODES_FOR_AN_OLD_FILE, _DIRECTORY_MODES, _XIO_LOADS = (4, 9, 12), (6, 7), (39, 40)


class FileUse(NamedTuple):
    span: Span
    name: str
    """As the D: handler takes it. It may have wildcards."""
    is_needed: bool
    """Whether the file must be there already. If not, the statement may make it."""


def file_uses(analysis: Analysis) -> Iterator[FileUse]:
    """Yield each use of a name that is a constant, or the whole of a string variable."""
    for instruction in analysis.instructions:
        keyword = instruction.statement.keyword
        if keyword not in (*_NEED_A_FILE, *_MAY_MAKE_A_FILE):
            continue
        number = _first_number(analysis, instruction) if keyword in ("OPEN", "XIO") else None
        if keyword == "OPEN" and number in _DIRECTORY_MODES:
            continue
        needing = _MODES_FOR_AN_OLD_FILE if keyword == "OPEN" else _XIO_LOADS
        is_needed = keyword in _NEED_A_FILE or number in needing
        for _role, argument in instruction.arguments:
            for found in filter(None, map(_NAME.match, _texts(analysis, argument))):
                # After a comma comes the new name of a file that is renamed.
                name = found[1] if is_needed else found[2] or found[1]
                stem, _, extension = name.decode().partition(".")
                yield FileUse(argument.span, f"{stem[:8]}.{extension[:3]}".rstrip("."), is_needed)


def _first_number(analysis: Analysis, instruction: Instruction) -> int | None:
    """OPEN's mode, or XIO's command."""
    numbers = (value for role, value in instruction.arguments if role != "channel")
    first = next(numbers, None)
    return analysis.values.whole_value(first) if first else None


def _texts(analysis: Analysis, node: tree.Expression) -> list[bytes]:
    values = [node]
    if isinstance(node, tree.Variable) and not node.subscripts:
        uses = analysis.uses[node.name]
        # A name that is put together from parts is not known.
        if any(use.role == "write" and use.node.subscripts for use in uses):
            return []
        writers = analysis.writers.get(node.name, [])
        values = [it.arguments[-1].value for it in writers if it.statement.action == "assign"]
    return [it.value for it in values if isinstance(it, tree.String)]
