"""Finds what a program depends on that compiling to Atari BASIC would change."""

from collections.abc import Iterator

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression
from a8kit.diagnostics import Diagnostic, diagnostic
from a8kit.memory_map import BASIC_ROM, CHBAS, CHBASE, PMBASE, RAMTOP, SAVMSC, SDLSTL

_PAGE_REGISTERS = frozenset((RAMTOP, CHBAS, PMBASE, CHBASE))
_POINTERS = frozenset((SAVMSC, SDLSTL))


def hidden_addresses(analysis: Analysis) -> Iterator[Diagnostic]:
    """Refuse each fixed address that is RAM under Turbo-BASIC XL, and ROM under Atari BASIC."""
    reported = set()
    for instruction in analysis.instructions:
        for node, scale in _addresses(instruction, analysis):
            places = analysis.addresses.of(node, instruction)
            # Of a range that is worked out, the program may use only the first part.
            starts = sorted(places.bases.union([min(places.exact)] if places.exact else []))
            for address in (it * scale for it in starts):
                if address in BASIC_ROM and address not in reported:
                    reported.add(address)
                    message = (
                        f"the BASIC ROM hides address {address} (${address:04X}) from an Atari "
                        "BASIC program: keep below $A000, or count down from PEEK(106)"
                    )
                    yield diagnostic(node.span, message, "hidden-address")


def _addresses(instruction: Instruction, analysis: Analysis) -> Iterator[tuple[Expression, int]]:
    """Each expression that is an address, with 256 if it is the number of a page and else 1."""
    statement, arguments = instruction.statement, instruction.arguments
    yield from ((value, 1) for role, value in arguments if role == "address")
    if statement.action == "store" and len(arguments) == 2:
        registers = analysis.addresses.of(arguments[0].value, instruction).exact
        if len(registers) == 1 and registers <= _PAGE_REGISTERS | _POINTERS:
            yield arguments[1].value, 256 if registers <= _PAGE_REGISTERS else 1
    # A source may be written for Atari BASIC, and mean to read or call its ROM.
    for node in statement.nodes if analysis.is_all_numbered else ():
        if isinstance(node, tree.Call) and node.function in ("PEEK", "DPEEK", "USR"):
            yield node.arguments[0], 1


def dependencies_on_lines(
    analysis: Analysis, compiled: tuple[tree.LineNode, ...], has_routines: bool
) -> Iterator[Diagnostic]:
    """Refuse each place where a program looks at its own lines or adds to them, if that matters.

    Lines that come later would move the routines, and may replace lines that compiling has added.
    """
    written = analysis.tree.lines
    is_same = [(it.number, len(it.statements)) for it in written] == [
        (it.number, len(it.statements)) for it in compiled
    ]
    upset = {Exposed.ADDED_LINES} if has_routines else set()
    if analysis.is_all_numbered and not is_same:
        upset |= {Exposed.ADDED_LINES, Exposed.STORED_LINES, Exposed.TEXT}
    for hazard in analysis.hazards if upset else ():
        if hazard.exposed in upset:
            message = f"{hazard.cause}, and compiling changes the lines"
            yield diagnostic(hazard.span, message, "target")
