"""A file's outline: its procedures, labels, subroutines and headings, and their variables."""

import re
from typing import NamedTuple

from lsprotocol import types

from a8kit.basic.analysis.flow import is_call
from a8kit.basic.syntax import tree
from a8kit.basic.tokens import shown_variable
from a8kit.diagnostics import Span
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.names import Mention, Name, names_of
from a8kit.editor.language_server.text import EditorText

_KINDS = {
    "$": types.SymbolKind.String,
    "(": types.SymbolKind.Array,
}


class _Section(NamedTuple):
    name: str
    kind: types.SymbolKind
    span: Span


def outline(program: DocumentAnalysis, file: str) -> list[types.DocumentSymbol]:
    text = program.text(file)
    sections = _sections(program, file)
    starts = [section.span.line for section in sections] + [len(text.rows) + 1]
    variables = _definitions(program, file)
    found = [_variable(each, text) for each in variables if each.span.line < starts[0]]
    for (name, kind, span), end in zip(sections, starts[1:], strict=True):
        last = max(end - 1, span.line)
        extent = types.Range(
            text.position(span.line, 1), text.position(last, len(text.rows[last - 1]) + 1)
        )
        inner = [_variable(each, text) for each in variables if span.line <= each.span.line < end]
        found.append(types.DocumentSymbol(name, kind, extent, text.range(span), children=inner))
    return found


def flattened(symbols: list[types.DocumentSymbol], uri: str) -> list[types.SymbolInformation]:
    """The outline as a plain list, for an editor that can't take a tree."""
    return [
        types.SymbolInformation(
            types.Location(uri, each.range),
            each.name,
            each.kind,
            container_name=None if each is section else section.name,
        )
        for section in symbols
        for each in (section, *(section.children or ()))
    ]


def _sections(program: DocumentAnalysis, file: str) -> list[_Section]:
    symbols, text = program.symbols, program.text(file)
    called = {
        symbols.values.line_named(node)
        for instruction, node in symbols.targets
        if is_call(instruction)
    }
    sections: dict[int, _Section] = {}
    heading = ""
    """The first words in the remarks just above."""
    for line in symbols.tree.lines:
        if line.span.file != file or not line.statements:
            continue
        first, row = line.statements[0], line.span.line
        is_remark = first.action == "remark"
        words = _words(text.at(first.parts[0].span)) if is_remark else ""
        if first.action in ("proc", "label") and isinstance(first.parts[0], tree.Label):
            kind = types.SymbolKind.Function if first.action == "proc" else types.SymbolKind.Key
            sections[row] = _Section(text.at(first.parts[0].span), kind, first.parts[0].span)
        elif line.number >= 0 and line.number in called:
            if heading and sections[max(sections)].kind == types.SymbolKind.Namespace:
                sections.popitem()
            name = f"{line.number} {heading or words}".strip()
            sections[row] = _Section(name, types.SymbolKind.Function, line.span)
        elif words and not heading:
            name = f"{line.number} {words}"
            sections[row] = _Section(name, types.SymbolKind.Namespace, line.span)
        heading = (heading or words) if is_remark else ""
    return [sections[row] for row in sorted(sections)]


def _words(remark: str) -> str:
    """A remark's text without the dashes, stars and such around it. Empty if it has no letters."""
    return remark.strip(" *-=#⟦⟧") if re.search("[A-Za-z]", remark) else ""


def _definitions(program: DocumentAnalysis, file: str) -> list[Mention]:
    first: dict[Name, Mention] = {}
    for role in ("define", "write"):
        for mention in names_of(program).mentions:
            if mention.role == role and mention.name.kind == "variable":
                first.setdefault(mention.name, mention)
    return sorted(mention for mention in first.values() if mention.span.file == file)


def _variable(mention: Mention, text: EditorText) -> types.DocumentSymbol:
    name, where = mention.name.text, text.range(mention.span)
    kind = _KINDS.get(name[-1], types.SymbolKind.Variable)
    return types.DocumentSymbol(shown_variable(name), kind, where, where)
