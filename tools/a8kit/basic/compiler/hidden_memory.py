"""Finds fixed addresses that are RAM under Turbo-BASIC XL, and the cartridge under Atari BASIC."""

from collections.abc import Iterator

from a8kit.basic.analysis.constants import estimate
from a8kit.basic.analysis.symbols import Symbols, plain_name
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode
from a8kit.diagnostics import Diagnostic, Span, diagnostic
from a8kit.memory_map import BASIC_ROM, CHBAS, CHBASE, PMBASE, RAMTOP, SAVMSC, SDLSTL

_PAGE_REGISTERS = (RAMTOP, CHBAS, PMBASE, CHBASE)
_POINTERS = (SAVMSC, SDLSTL)


def hidden_addresses(symbols: Symbols) -> Iterator[Diagnostic]:
    """Warn of each number or sum that leads to an address under the BASIC ROM, where it
    is written.
    """
    settings = {
        name: [it.arguments[1].value for it in writers if it.statement.action in ("assign", "for")]
        for name, writers in symbols.writers.items()
    }
    found: dict[Span, int] = {}
    for instruction in symbols.instructions:
        for address, scale in _addresses(instruction.statement):
            for term in _terms(address):
                for source in settings.get(plain_name(term) or "", [term]):
                    value = estimate(source, {})
                    if value is not None and int(value * scale) in BASIC_ROM:
                        found[source.span] = int(value * scale)
    for span, value in found.items():
        message = (
            f"the BASIC ROM hides address {value} (${value:04X}) from an Atari BASIC program: "
            "keep below $A000, or count down from PEEK(106)"
        )
        yield diagnostic(span, message, "hidden-address", "warning")


def _addresses(statement: StatementNode) -> Iterator[tuple[Expression, int]]:
    """Each expression that is an address, with 256 if it is the number of a page and else 1."""
    arguments = statement.arguments
    yield from ((value, 1) for role, value in arguments if role == "address")
    if statement.action == "store" and len(arguments) == 2:
        register = estimate(arguments[0].value, {})
        if register in _PAGE_REGISTERS or register in _POINTERS:
            yield arguments[1].value, 256 if register in _PAGE_REGISTERS else 1
    for node in statement.nodes:
        if isinstance(node, tree.Call) and node.function in ("PEEK", "DPEEK", "USR"):
            yield node.arguments[0], 1


def _terms(node: Expression) -> Iterator[Expression]:
    node = tree.ungrouped(node)
    if isinstance(node, tree.Binary) and node.operator in ("+", "-") and estimate(node, {}) is None:
        yield from _terms(node.left)
        yield from _terms(node.right) if node.operator == "+" else ()
    else:
        yield node
