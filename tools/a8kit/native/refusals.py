"""Finds what can't work without an interpreter."""

from collections.abc import Iterator

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.fixed_addresses import fixed_addresses
from a8kit.basic.analysis.hazards import Exposed
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.dialects import DEFAULT
from a8kit.diagnostics import Diagnostic, diagnostic
from a8kit.memory_map import BASIC_ROM, ERRSAV, LOMEM, STOPLN
from a8kit.native.room import UPPER_MEMORY

_NEED_THE_LINES = (Exposed.TEXT, Exposed.STORED_LINES, Exposed.ADDED_LINES, Exposed.DIRECT_MODE)
_BY_ADDRESS = (Exposed.STORED_LINES, Exposed.TRAP_LINE)
_NEED_AN_INTERPRETER = {
    **dict.fromkeys(("SAVE", "CSAVE"), "writes the program's tokens"),
    **dict.fromkeys(("LOAD", "CLOAD"), "leaves another program at BASIC's prompt"),
    "*B": "makes BREAK an error",
}
_PORTB = 0xD301
_RUNTIME_CELLS = frozenset(range(LOMEM, 0xC8)) - {ERRSAV, STOPLN, STOPLN + 1}


def refusals(analysis: Analysis) -> Iterator[Diagnostic]:
    for instruction in analysis.instructions:
        if instruction.order in analysis.nesting.tops:
            # One cause is enough for a statement.
            yield from list(_refusals_of(analysis, instruction))[:1]


def _refusals_of(analysis: Analysis, instruction: Instruction) -> Iterator[Diagnostic]:
    statement = instruction.statement
    if statement.keyword in ("*B", "TRACE") and statement.has("-"):
        return
    if what := _NEED_AN_INTERPRETER.get(statement.keyword):
        yield diagnostic(statement.span, f"{statement.keyword} {what}, which needs BASIC", "target")
    for hazard in analysis.hazards.of(instruction):
        if hazard.exposed in (*_NEED_THE_LINES, Exposed.TRAP_LINE):
            is_doubt = hazard.exposed in _BY_ADDRESS and " may " in hazard.cause
            hint = ". If it never does, write its address as a number" if is_doubt else ""
            yield diagnostic(hazard.span, f"{hazard.cause}, which needs BASIC{hint}", "target")
    is_written = statement.action == "store"
    for node, address, is_read in fixed_addresses(analysis, instruction):
        taken = BASIC_ROM if is_read else UPPER_MEMORY
        if analysis.dialect is DEFAULT and address in taken:
            message = f"address {address} is in BASIC's ROM, whose place the compiled code needs"
            yield diagnostic(node.span, message, "fixed-address")
        elif is_written and not is_read and address == _PORTB and analysis.dialect is DEFAULT:
            message = f"address {address} can switch BASIC's ROM in, over the compiled code"
            yield diagnostic(node.span, message, "fixed-address")
        elif is_written and not is_read and address in _RUNTIME_CELLS:
            message = f"address {address} is BASIC's own, and the compiled code needs it"
            yield diagnostic(node.span, message, "fixed-address")
