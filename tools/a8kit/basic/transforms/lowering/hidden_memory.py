"""Finds fixed addresses that are RAM under Turbo-BASIC XL, and the cartridge under Atari BASIC."""

from collections.abc import Iterator, Sequence

from a8kit.basic.analysis.constants import estimate
from a8kit.basic.analysis.symbols import plain_name
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, Statement
from a8kit.diagnostics import Diagnostic, Span, diagnostic

_ROM = range(0xA000, 0xC000)
_PAGE_REGISTERS = (106, 756, 0xD407, 0xD409)  # RAMTOP, CHBAS, PMBASE and CHBASE
_POINTERS = (88, 560)  # SAVMSC and SDLSTL


def hidden_addresses(lines: Sequence[tree.Line]) -> Iterator[Diagnostic]:
    """One warning for each number or sum that leads there, where it is written."""
    statements = [statement for line in lines for statement in line.statements]
    settings: dict[str, list[Expression]] = {}
    for statement in statements:
        if statement.action in ("assign", "for") and (
            name := plain_name(statement.arguments[0].value)
        ):
            settings.setdefault(name, []).append(statement.arguments[1].value)
    found: dict[Span, int] = {}
    for statement in statements:
        for address, scale in _addresses(statement):
            for term in _terms(address):
                for source in settings.get(plain_name(term) or "", [term]):
                    value = estimate(source, {})
                    if value is not None and int(value * scale) in _ROM:
                        found[source.span] = int(value * scale)
    for span, value in found.items():
        message = (
            f"the BASIC ROM hides address {value} (${value:04X}) from an Atari BASIC program: "
            "keep below $A000, or count down from PEEK(106)"
        )
        yield diagnostic(span, message, "hidden-address", "warning")


def _addresses(statement: Statement) -> Iterator[tuple[Expression, int]]:
    """Each expression that is an address, with 256 if it is the number of a page and else 1."""
    arguments = statement.arguments
    yield from ((value, 1) for role, value in arguments if role == "address")
    if statement.action == "store" and len(arguments) == 2:
        register = estimate(arguments[0].value, {})
        if register in _PAGE_REGISTERS or register in _POINTERS:
            yield arguments[1].value, 256 if register in _PAGE_REGISTERS else 1
    for node in (node for part in statement.parts for node in tree.walk(part)):
        if isinstance(node, tree.Call) and node.function in ("PEEK", "DPEEK", "USR"):
            yield node.arguments[0], 1


def _terms(node: Expression) -> Iterator[Expression]:
    node = tree.ungrouped(node)
    if isinstance(node, tree.Binary) and node.operator in ("+", "-") and estimate(node, {}) is None:
        yield from _terms(node.left)
        yield from _terms(node.right) if node.operator == "+" else ()
    else:
        yield node
