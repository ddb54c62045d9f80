"""Finds the addresses that a program names outright, and so needs to be free."""

from collections.abc import Iterator
from typing import NamedTuple

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression
from a8kit.memory_map import CHBAS, CHBASE, PMBASE, RAMTOP, SAVMSC, SDLSTL

_PAGE_REGISTERS = frozenset((RAMTOP, CHBAS, PMBASE, CHBASE, SAVMSC + 1, SDLSTL + 1))
_POINTERS = frozenset((SAVMSC, SDLSTL))


class FixedAddress(NamedTuple):
    node: Expression
    address: int
    is_read: bool
    """Whether it is that of a PEEK or a USR."""


def fixed_addresses(analysis: Analysis, instruction: Instruction) -> Iterator[FixedAddress]:
    for node, scale, is_read in _addresses(analysis, instruction):
        places = analysis.addresses.of(node, instruction)
        # Of a range that is worked out, the program may use only the first part.
        starts = sorted(places.bases.union([min(places.exact)] if places.exact else []))
        yield from (FixedAddress(node, start * scale, is_read) for start in starts)


def _addresses(
    analysis: Analysis, instruction: Instruction
) -> Iterator[tuple[Expression, int, bool]]:
    """Each expression that is an address, with 256 if it is the number of a page and else 1."""
    statement, arguments = instruction.statement, instruction.arguments
    yield from ((value, 1, False) for role, value in arguments if role == "address")
    if statement.action == "store" and len(arguments) == 2:
        registers = analysis.addresses.of(arguments[0].value, instruction).exact
        if len(registers) == 1 and registers <= _PAGE_REGISTERS:
            yield arguments[1].value, 256, False
        elif len(registers) == 1 and registers <= _POINTERS and statement.keyword == "DPOKE":
            yield arguments[1].value, 1, False
    for node in statement.nodes:
        if isinstance(node, tree.Call) and node.function in ("PEEK", "DPEEK", "USR"):
            yield node.arguments[0], 1, True
