"""What the author of a packed listing needs to know: why each line ends, and any machine code."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from a8kit.basic.analysis.symbols import plain_name
from a8kit.basic.minifier import nodes
from a8kit.basic.minifier.arranging import Layout
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import LineNode, StatementNode, Tree
from a8kit.diagnostics import Diagnostic, Span, diagnostic

# The compiler's routines, by their names in `SourceMap.names`, and the BASIC words that need them.
_WORDS = {
    "%BITAND": "&",
    "%BITOR": "!",
    "%BITXOR": "EXOR",
    "%COPYUP": "MOVE",
    "%COPYDOWN": "-MOVE",
    "%BLOCKIO": "BGET or BPUT",
    "%HASKEY": "INKEY$",
    "%READKEY": "reading a key",
    "%TOHEX": "HEX$",
    "%FROMHEX": "DEC",
    "%FINDTEXT": "INSTR or UINSTR",
    "%WAITFRAMES": "PAUSE, with no timer free,",
}


class LineReport(NamedTuple):
    """One line of a packed listing."""

    number: int
    length: int
    rows: dict[str, list[int]]
    """For each of the author's files, the rows that the line has code from."""
    ends_because: list[str]
    """All that keeps the next line from being joined to it. The last line has none."""


def line_reports(layout: Layout, lengths: list[int]) -> Iterator[LineReport]:
    lines = layout.tree.lines
    for line, length, following in zip_longest(lines, lengths, lines[1:]):
        rows: dict[str, list[int]] = {}
        for file, row in sorted(
            {each.span.file_and_line for each in line.statements if each.span.line}
        ):
            rows.setdefault(file, []).append(row)
        reasons = list(_reasons(line, following, layout)) if following else []
        yield LineReport(line.number, length, rows, reasons)


def _reasons(line: LineNode, following: LineNode, layout: Layout) -> list[str]:
    reasons = []
    last, first = line.statements[-1], following.statements[0]
    if guard := next(filter(nodes.guards_line, line.statements), None):
        reasons.append(f"IF{_in_row(guard)}")
    elif last.row.holds_text or last.action == "stop":
        reasons.append(f"{last.keyword}{_in_row(last)}")
    if following.number in layout.unjoined.pinned:
        reasons.append(f"line {following.number} keeps its number")
    elif following.number in layout.heads:
        reasons.append(f"jump target{_in_row(first)}")
    elif first.action in ("proc", "label"):
        reasons.append(f"{'PROC' if first.action == 'proc' else 'label'}{_in_row(first)}")
    if not reasons and nodes.guards_line(first):
        return [f"no room for the whole IF{_in_row(first)}"]
    return reasons or ["full"]


def _in_row(statement: StatementNode) -> str:
    return f" in row {statement.span.line}" if statement.span.line else ""


def machine_code_warnings(whole: Tree, reading: Reading) -> Iterator[Diagnostic]:
    """Warn of each source statement that calls machine code, with USR or through the compiler."""
    names = reading.source_map.names
    words = {names[routine]: word for routine, word in _WORDS.items() if routine in names}
    found: dict[Span, dict[str, None]] = {}
    for statement in (each for line in whole.lines for each in line.statements):
        for node in (node for part in statement.parts for node in tree.walk(part)):
            if isinstance(node, tree.Call) and node.function == "USR":
                word = words.get(plain_name(node.arguments[0]) or "", "USR")
                place = statement.span if statement.span.line else node.span
                found.setdefault(place, {})[word] = None
    for span, causes in found.items():
        if "INKEY$" in causes:
            causes.pop(_WORDS["%READKEY"], None)
        verb = "needs" if len(causes) == 1 else "need"
        message = f"{' and '.join(causes)} {verb} machine code, which most ten-liner rules forbid"
        if reading.is_transformed and span.line:
            row = reading.source_map.row_text(span.file, span.line)
            message += f": {row[span.column - 1 : span.end_column - 1]}"
        yield diagnostic(span, message, "machine-code", "warning")
