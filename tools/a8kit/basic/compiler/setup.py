"""Generates the subroutines at the end of a compiled program.

One sets the addresses of the machine-code routines and DIMs the temporary strings. The other works
out ERL.
"""

from collections.abc import Iterable, Iterator, Mapping

from a8kit.basic.compiler import items
from a8kit.basic.compiler.expressions import ERROR_LINE_ROUTINE
from a8kit.basic.compiler.items import GENERATED, Item, Mark, Numbered, Unless
from a8kit.basic.compiler.machine_code import ROUTINES
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import StatementNode
from a8kit.diagnostics import Span

_SETUP = f"{GENERATED}SETUP"
ROUTINE_MARKS = (_SETUP, ERROR_LINE_ROUTINE)
"""The entry points of these subroutines, which the main program calls."""
_LONGEST_TEMPORARY_STRING = 4  # That of HEX$.


def generated_names(program: Iterable[Item]) -> list[str]:
    """The compiler's own variables that the program uses."""
    nodes = (node for node in items.nodes(program) if isinstance(node, tree.Variable))
    return sorted({node.name for node in nodes if node.name.startswith(GENERATED)})


def with_setup(program: list[Item], span: Span) -> tuple[list[Item], list[Item]]:
    """Return the program with a call that sets up the compiler's variables, and the routine it
    calls.
    """
    routine: list[Item] = []
    for name in generated_names(program):
        variable = tree.Variable(span, name)
        if code := ROUTINES.get(name.removeprefix(GENERATED)):
            text = tree.String(span, bytes.fromhex(code))
            routine += items.statements("A=ADR(B$)", span, A=variable, B=text)
        elif name.endswith("$"):
            routine += items.statements(f"DIM A$({_LONGEST_TEMPORARY_STRING})", span, A=variable)
    if not routine:
        return program, []
    call = items.statements("GOSUB L", span, L=tree.Label(span, _SETUP))
    calling: list[Item] = []
    for item in program:
        calling += (
            [item, *call] if isinstance(item, StatementNode) and item.action == "clear" else [item]
        )
    # No line can come before line 0, so there the call is part of it, and may be made again.
    starts_at_zero = isinstance(program[0], Numbered) and program[0].number == 0
    calling[starts_at_zero:starts_at_zero] = call
    if starts_at_zero:
        first_time = f"{_SETUP}1"
        guard = Unless(span, items.expression("ISSETUP", span), first_time)
        once: list[Item] = [
            *items.statements("RETURN", span),
            Mark(first_time),
            *items.statements("ISSETUP=1", span),
        ]
        routine = [guard, *once, *routine]
    return calling, [Mark(_SETUP), *routine, *items.statements("RETURN", span)]


def error_line_routine(owners: Mapping[int, int], span: Span) -> Iterator[Item]:
    """Yield the routine that works out ERL.

    `owners` leads from each added line to the one that it is part of.
    """
    yield Mark(ERROR_LINE_ROUTINE)
    yield from items.statements("ERRORLINE=PEEK(186)+256*PEEK(187)", span)
    ranges: list[tuple[int, int, int]] = []
    for line, owner in sorted(owners.items()):
        first = ranges.pop()[0] if ranges and ranges[-1][1:] == (line - 1, owner) else line
        ranges.append((first, line, owner))
    for first, last, owner in ranges:
        values = {
            key: items.number(span, n) for key, n in zip("ABC", (first, last, owner), strict=True)
        }
        mark = f"{ERROR_LINE_ROUTINE}{first}"
        yield Unless(span, items.expression("ERRORLINE>=A AND ERRORLINE<=B", span, **values), mark)
        yield from items.statements("ERRORLINE=C", span, **values)
        yield Mark(mark)
    yield from items.statements("RETURN", span)
