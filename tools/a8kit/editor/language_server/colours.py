"""Semantic tokens. They come from the tree, so FORI=1TOB is coloured as BASIC reads it."""

import re
from collections.abc import Iterator

from lsprotocol import types

from a8kit.basic.listing.rows import MARGIN, is_comment
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Span
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.names import names_of
from a8kit.editor.language_server.text import EditorText, keyword_span, trimmed, word_span

_TYPES = [
    "keyword", "comment", "string", "number", "operator", "function", "variable", "parameter",
    "macro", "enumMember",
]  # fmt: skip
LEGEND = types.SemanticTokensLegend(_TYPES, [])

# The protocol has no type for a line number, and every theme has a colour for "enumMember".
_NAME_TYPES = {
    "variable": "variable",
    "constant": "macro",
    "label": "function",
    "line": "enumMember",
}
_NODE_TYPES = {tree.Number: "number", tree.String: "string", tree.Call: "function"}
_REST_OF_ROW = re.compile(r"""(?i)[\s:]*((?:'|REM|\.).*)""")
_DIRECTIVE = re.compile(r"\s*(\$ *[A-Za-z]+)")


def colours(program: DocumentAnalysis, file: str) -> list[int]:
    """Encode a file's semantic tokens, as the protocol's five numbers for each."""
    text = program.text(file)
    kinds = dict(_tokens(program, file))
    for span, name, _role, _line in names_of(program).mentions:
        if span.file == file:
            # A constant's value is in the tree, with the place of its @.
            if name.kind == "constant" and span.column > 1:
                whole = span._replace(column=span.column - 1)
                span = whole if text.at(whole).startswith("@") else span
            kinds[span] = "parameter" if name.procedure else _NAME_TYPES[name.kind]
    data: list[int] = []
    last = types.Range(types.Position(0, 0), types.Position(0, 0))
    for span in sorted(kinds):
        where = text.range(span)
        start, length = where.start, where.end.character - where.start.character
        if length > 0 and start >= last.end and where.end.line == start.line:
            down = start.line - last.start.line
            across = start.character - (0 if down else last.start.character)
            data += [down, across, length, _TYPES.index(kinds[span]), 0]
            last = where
    return data


def _tokens(program: DocumentAnalysis, file: str) -> Iterator[tuple[Span, str]]:
    text = program.text(file)
    code_ends: dict[int, int] = {}
    for line in program.symbols.tree.lines:
        if line.span.file == file:
            ends = [line.span.end_column, *(each.span.end_column for each in line.statements)]
            code_ends[line.span.line] = max(ends)
            for statement in line.statements:
                yield from _statement_tokens(statement, text)
    # Comments, and a source's remarks and directives, are not in the tree.
    for row, written in enumerate(text.rows, 1):
        if row not in code_ends and is_comment(written.lstrip(MARGIN)):
            yield trimmed(Span(file, row, 1, len(written) + 1), text), "comment"
        elif found := _REST_OF_ROW.match(written, code_ends.get(row, 1) - 1):
            yield Span(file, row, found.start(1) + 1, found.end(1) + 1), "comment"
        elif found := _DIRECTIVE.match(written):
            yield Span(file, row, found.start(1) + 1, found.end(1) + 1), "macro"


def _statement_tokens(
    statement: tree.StatementNode, text: EditorText
) -> Iterator[tuple[Span, str]]:
    if statement.action == "remark":
        # The source reader adds a remark of its own after a bare THEN.
        if statement.parts[0].span.column >= statement.span.column:
            yield statement.span, "comment"
        return
    yield keyword_span(statement, text), "macro" if statement.keyword[0] == "$" else "keyword"
    for node in (node for part in statement.parts for node in tree.walk(part)):
        if type(node) in _NODE_TYPES:
            span = word_span(node, text) if isinstance(node, tree.Call) else node.span
            yield span, _NODE_TYPES[type(node)]
        elif isinstance(node, tree.Text) and statement.action == "data":
            yield node.span, "string"
        elif isinstance(node, tree.Binary | tree.Prefix):
            yield word_span(node, text), "keyword" if node.operator[0].isalpha() else "operator"
        elif isinstance(node, tree.Punctuation) and node.name[0].isalpha():
            yield node.span, "keyword"
