"""Deals with the effect of minifying on FRE and ADR.

A smaller program leaves more memory free, and has its strings and arrays lower down. No minifier
can hide that. This module warns of it, and pads programs so that their runs can be compared.
"""

from collections.abc import Iterable, Iterator

from a8kit.basic import tokens
from a8kit.basic.program import Line, Program, Statement
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Diagnostic, Span, diagnostic

_PRINTERS = ("?", "PRINT", "LPRINT")
_ADDRESS_TAKERS = ("PEEK", "DPEEK", "USR")
_SHORTEST_LINE = 6  # An empty REM.
_PADDING_LINE = 200


def memory_warnings(statements: Iterable[tree.StatementNode]) -> Iterator[Diagnostic]:
    """Warn of the first FRE and the first printed ADR, since minifying changes their values."""
    places: dict[str, Span] = {}
    for statement in statements:
        for part in statement.parts:
            for call in _noticing_calls(part, is_printed=statement.keyword in _PRINTERS):
                places.setdefault(call.function, call.span)
    for function, span in places.items():
        message = f"{function} will give another number, since the program changes size"
        yield diagnostic(span, message, "memory", "warning")


def _noticing_calls(node: tree.Part, is_printed: bool) -> Iterator[tree.Call]:
    if type(node) is tree.Call:
        if node.function == "FRE" or (node.function == "ADR" and is_printed):
            yield node
        is_printed = is_printed and node.function not in _ADDRESS_TAKERS
    for child in tree.children(node):
        yield from _noticing_calls(child, is_printed)


def padded_alike(old: Program, new: Program, string_space: int) -> tuple[Program, Program]:
    """Add remarks to two programs, so that they leave the same memory free once they have started.

    `new` allocates `string_space` more bytes as it starts. `old` is padded only if padding `new`
    alone can't make them equal.
    """
    gap = old.size - new.size - string_space
    extra = 0 if gap == 0 or gap >= _SHORTEST_LINE else _SHORTEST_LINE + max(-gap, 0)
    return _padded(old, extra), _padded(new, gap + extra)


def _padded(program: Program, size: int) -> Program:
    """Add remarks that take `size` bytes.

    The remarks take the highest numbers that are free, which a jump is least likely to try.
    """
    taken = {line.number for line in program.lines}
    free = (n for n in range(tokens.MAX_LINE_NUMBER, -1, -1) if n not in taken)
    lines = list(program.lines)
    while size:
        length = size if size < _PADDING_LINE + _SHORTEST_LINE else _PADDING_LINE
        remark = Statement(tokens.REM, b"-" * (length - _SHORTEST_LINE) + b"\x9b", "REM")
        lines.append(Line(next(free), (remark,)))
        size -= length
    return program._replace(lines=tuple(sorted(lines)))
