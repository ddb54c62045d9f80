"""Finds what a program depends on that compiling to Atari BASIC would change."""

from collections.abc import Iterator

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.fixed_addresses import fixed_addresses
from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Diagnostic, diagnostic
from a8kit.memory_map import BASIC_ROM


def hidden_addresses(analysis: Analysis) -> Iterator[Diagnostic]:
    """Refuse each fixed address that is RAM under Turbo-BASIC XL, and ROM under Atari BASIC."""
    reported = set()
    for instruction in analysis.instructions:
        for node, address, is_read in fixed_addresses(analysis, instruction):
            # A source may be written for Atari BASIC, and mean to read or call its ROM.
            is_meant = is_read and not analysis.is_all_numbered
            if address in BASIC_ROM and address not in reported and not is_meant:
                reported.add(address)
                message = (
                    f"the BASIC ROM hides address {address} (${address:04X}) from an Atari "
                    "BASIC program: keep below $A000, or count down from PEEK(106)"
                )
                yield diagnostic(node.span, message, "hidden-address")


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
