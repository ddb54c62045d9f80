"""Makes the code that puts included bytes in memory: at an address, on the screen, or in a string.

The bytes are kept in string constants, since those work in every BASIC and need no other file.
"""

import re
from collections.abc import Iterator, Mapping
from itertools import chain

from a8kit.basic.analysis.constants import fixed_value, rounded
from a8kit.basic.compiler import items
from a8kit.basic.dialects import Dialect
from a8kit.basic.reading import Reading
from a8kit.basic.source.binaries import COPY, SHOW
from a8kit.basic.source.constants import Constant
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import UNNUMBERED, Expression, LineNode, StatementNode
from a8kit.diagnostics import ProgramError, diagnostic
from a8kit.memory_map import PCOLR0, SAVMSC

PIECE_SIZE = 176
"""The most bytes that leave room in a line for the statement that copies them."""
LONGEST_CONSTANT = 247
"""What is left of a line's 255 bytes after its header and the shortest statement."""

_PIECE = re.compile(rb"(?s).{1,%d}" % PIECE_SIZE)
_PIECE_WITHOUT_ZERO_ENDS = re.compile(rb"(?s)[^\0](?:.{0,%d}[^\0])?" % (PIECE_SIZE - 2))


def is_load(statement: StatementNode) -> bool:
    return statement.row in (COPY, SHOW)


def with_loads(lines: list[LineNode], dialect: Dialect) -> list[LineNode]:
    """Return the lines with MOVEs in place of each `COPY` and `SHOW`."""
    return [
        line._replace(
            statements=tuple(
                chain.from_iterable(
                    _load(it, dialect) if is_load(it) else [it] for it in line.statements
                )
            )
        )
        for line in lines
    ]


def _load(statement: StatementNode, dialect: Dialect) -> Iterator[StatementNode]:
    span = statement.span
    match statement.parts:
        case [tree.String(_, data), tree.Number() as mode, tree.String(_, colours)]:
            yield from items.statements("GRAPHICS A", span, A=mode)
            for register, colour in zip(colours[::2], colours[1::2], strict=True):
                yield from items.statements(f"POKE {PCOLR0 + register},{colour}", span)
            address = items.expression(f"PEEK({SAVMSC})+256*PEEK({SAVMSC + 1})", span)
            # GRAPHICS has cleared the screen.
            pieces = list(_PIECE_WITHOUT_ZERO_ENDS.finditer(data))
        case [_, tree.String(_, data)]:
            address, pieces = statement.arguments[0].value, list(_PIECE.finditer(data))
    fixed = fixed_value(address)
    if fixed is None:
        # The bytes may land on something that the address was worked out from.
        yield from items.statements("PLACE=A", span, A=address)
    code = dialect.statement_codes["MOVE"]
    comma = tree.Punctuation(span, ",")
    for piece in pieces:
        place = f"PLACE+{piece.start()}" if fixed is None else str(rounded(fixed) + piece.start())
        source = items.expression("ADR(A$)", span, A=tree.String(span, piece[0]))
        size = items.number(span, len(piece[0]))
        parts = source, comma, items.expression(place, span), comma, size
        yield StatementNode(span, code, dialect.statements[code], parts)


def with_long_strings(
    lines: list[LineNode], defined: Mapping[str, Constant], longest: int, dialect: Dialect
) -> tuple[list[LineNode], dict[str, Expression]]:
    """Put each string constant that is over `longest` in a variable, which a subroutine fills.

    Returns the new lines, and the variables by their constants' names.
    """
    names = {
        value.value: name
        for name, value in defined.items()
        if isinstance(value, tree.String) and len(value.value) > longest
    }
    if not names:
        return lines, {}
    nodes = (node for line in lines for each in line.statements for node in each.nodes)
    taken = {node.name for node in nodes if isinstance(node, tree.Variable | tree.Label)}
    variables: dict[str, Expression] = {}

    def unused(name: str) -> str:
        while name in taken:
            name = f"_{name}"
        taken.add(name)
        return name

    def as_variable(node: Expression) -> Expression:
        if not isinstance(node, tree.String) or not (name := names.get(node.value)):
            return node
        if name not in variables:
            variables[name] = tree.Variable(defined[name].span, unused(name))
        return variables[name]._replace(span=node.span)

    changed = [
        [it if is_load(it) else tree.rewrite(it, as_variable) for it in line.statements]
        for line in lines
    ]
    if not variables:
        return lines, {}
    nowhere = lines[0].span._replace(line=0)
    label = tree.Label(nowhere, unused("FILL_STRINGS"))
    call = items.statements("GOSUB L", nowhere, L=label)
    result = [LineNode(nowhere, UNNUMBERED, tuple(call))]
    for line, statements in zip(lines, changed, strict=True):
        refilled = ([it, *call] if it.action == "clear" else [it] for it in statements)
        result.append(line._replace(statements=tuple(chain.from_iterable(refilled))))
    if lines[0].number == 0:
        result[:2] = result[0]._replace(number=0), result[1]._replace(number=UNNUMBERED)
    code = dialect.statement_codes["#"]
    routine = [
        *items.statements("END", nowhere),
        StatementNode(nowhere, code, dialect.statements[code], (label,)),
        *(it for data, name in names.items() for it in _filling(variables.get(name), data)),
        *items.statements("RETURN", nowhere),
    ]
    return [*result, *(LineNode(it.span, UNNUMBERED, (it,)) for it in routine)], variables


def require_room(reading: Reading, strings: list[Constant]) -> None:
    """Refuse a program that leaves too little memory for the variables of its long strings."""
    sizes = {it.span: len(it.value) for it in strings if isinstance(it, tree.String)}
    excess = reading.program.size + sum(sizes.values()) - reading.dialect.free_memory
    if excess > 0:
        message = (
            f"the program would lack {excess:,} bytes, since a long string is both in it and in a "
            "variable: read the file from D: instead"
        )
        raise ProgramError([diagnostic(max(sizes, key=sizes.__getitem__), message, "too-large")])


def _filling(variable: Expression | None, data: bytes) -> Iterator[StatementNode]:
    if variable:
        span = variable.span
        yield from items.statements(f"DIM A$({len(data)})", span, A=variable)
        for piece in _PIECE.finditer(data):
            part = "A$(LEN(A$)+1)" if piece.start() else "A$"
            yield from items.statements(
                f"{part}=B$", span, A=variable, B=tree.String(span, piece[0])
            )
