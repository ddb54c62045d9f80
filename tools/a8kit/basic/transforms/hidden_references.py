"""The ways in which a program can depend on its line numbers without naming a line."""

from collections.abc import Iterator

from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Span

# Each is two bytes in BASIC's part of page zero.
_ADDRESSES = {
    136: "the address of the stored lines",
    138: "the address of the current line",
    183: "the current DATA line",
    186: "the line of the last error",
    188: "the line that TRAP goes to",
}


def hidden_references(symbols: Symbols) -> Iterator[tuple[Span, str]]:
    """Each place, and what happens there."""
    for step in symbols.self_editing:
        yield step.statement.span, "this may add or replace lines by number"
    for _step, node in symbols.nodes:
        if isinstance(node, tree.Call) and _is_error_line(symbols, node):
            yield node.span, f"{node.function} gives {_ADDRESSES[186]}"
    accesses = list(_accesses(symbols))
    low_bytes = {(span.line, address) for span, address, _how in accesses}
    for span, address, how in accesses:
        if address in _ADDRESSES:
            yield span, f"{how} {_ADDRESSES[address]}"
        elif address - 1 in _ADDRESSES and (span.line, address - 1) not in low_bytes:
            yield span, f"{how} {_ADDRESSES[address - 1]}"


def _is_error_line(symbols: Symbols, call: tree.Call) -> bool:
    if call.function == "ERR" and call.arguments:
        return symbols.whole_value(call.arguments[0]) != 0
    return call.function == "ERL"


def _accesses(symbols: Symbols) -> Iterator[tuple[Span, int, str]]:
    """Each read or write of memory at an address that is known."""
    for _step, node in symbols.nodes:
        if isinstance(node, tree.Call) and node.function.endswith("PEEK"):
            address = symbols.whole_value(node.arguments[0])
            if address is not None:
                yield node.span, address, f"{node.function}({address}) reads"
    for step in symbols.steps:
        verb = "sets" if step.statement.action == "store" else "uses"
        for role, value in step.arguments:
            address = symbols.whole_value(value) if role == "address" else None
            if address is not None:
                yield step.statement.span, address, f"{step.statement.keyword} {address} {verb}"
