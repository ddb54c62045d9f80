"""Code completion. It works from the raw text, since the line being typed seldom parses yet."""

import re
from collections.abc import Iterator

from lsprotocol import types

from a8kit.basic.dialects import Dialect
from a8kit.basic.source.addresses import ADDRESSES, STANDARD_NAMES
from a8kit.basic.source.directives import DIRECTIVES
from a8kit.basic.source.statements import ELIF
from a8kit.diagnostics import Span
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.names import names_of
from a8kit.editor.language_server.reference import describe
from a8kit.editor.language_server.text import holds

_Kind = types.CompletionItemKind
_Item = types.CompletionItem

_STRING = re.compile(r'"[^"]*"')
_WORD = re.compile(r"(?:[A-Z_][A-Z0-9_]*\$?|[0-9]+)?$")
_STATEMENT_START = r"(?:^[\s0-9]*|:\s*|THEN\s*)"
_IN_TEXT = re.compile(rf"""["']|^\s*;|{_STATEMENT_START}(?:REM|DATA|\.|--)[^A-Z0-9_]""")
_AT_STATEMENT = re.compile(f"{_STATEMENT_START}$")
_AT_TARGET = re.compile(r"(GO ?TO|GOSUB|GO#|EXEC|TRAP|RESTORE|THEN)[\s#]*(?:\w+\s*,\s*)*$")
_AT_ADDRESS = re.compile(r"(?:POKE|PEEK\s*\()\s*$")


def complete(program: DocumentAnalysis, file: str, row: int, column: int) -> list[_Item]:
    text = program.text(file)
    typed = _STRING.sub("0", text.rows[row - 1][: column - 1]).upper()
    word = _WORD.search(typed)
    assert word, "the pattern matches at the end of any text"
    before = typed[: word.start()]
    if _IN_TEXT.search(before) or (word[0].isdigit() and not before.strip()):
        return []
    here = Span(file, row, column - len(word[0]), column)
    items = list(_offers(program, before, word[0], here))
    replaced = text.range(here)
    for item in items:
        item.text_edit = types.TextEdit(replaced, item.insert_text or item.label)
    return items


def _offers(program: DocumentAnalysis, before: str, word: str, here: Span) -> Iterator[_Item]:
    dialect = program.symbols.dialect
    if before.strip() == "$":
        yield from (_Item(it, kind=_Kind.Keyword, detail=DIRECTIVES[it]) for it in DIRECTIVES)
        return
    if before.endswith("@"):
        yield from _constants(program)
        return
    if program.is_source and _AT_STATEMENT.search(before) and not word.isdigit():
        yield _described(ELIF.name, _Kind.Keyword, dialect)
    if target := _AT_TARGET.search(before):
        yield from _targets(program, target[1])
        if target[1] in ("EXEC", "GO#"):
            return
    if _AT_ADDRESS.search(before):
        for start, (name, _size, meaning) in ADDRESSES.items():
            # Either the name or the number finds it, and the number is what BASIC takes.
            label = f"{start} {name}" if name else str(start)
            key = name if name and not word.isdigit() else str(start)
            yield _Item(
                label, kind=_Kind.Constant, detail=meaning, filter_text=key, insert_text=str(start)
            )
    if not word.isdigit():
        yield from _keywords(dialect) if _AT_STATEMENT.search(before) else _functions(dialect)
        yield from _variables(program, here)


def _constants(program: DocumentAnalysis) -> Iterator[_Item]:
    """The source's own constants, and after them the standard names."""
    defined = program.source.constants.defined
    for name, value in defined.items():
        row = program.text(value.span.file).rows[value.span.line - 1]
        yield _Item(name, kind=_Kind.Constant, detail=row.strip(), sort_text=f" {name}")
    for name, address in STANDARD_NAMES.items():
        if name not in defined:
            yield _Item(name, kind=_Kind.Constant, detail=str(address))


def _targets(program: DocumentAnalysis, keyword: str) -> Iterator[_Item]:
    for name, instructions in program.symbols.labels.items():
        if (instructions[0].statement.action == "proc") == (
            keyword == "EXEC"
        ) and keyword != "THEN":
            yield _Item(name, kind=_Kind.Function if keyword == "EXEC" else _Kind.Reference)
    for span, number, _statements in program.symbols.tree.lines:
        if number >= 0 and keyword not in ("EXEC", "GO#"):
            rest = program.text(span.file).rows[span.line - 1][span.end_column - 1 :].strip()
            yield _Item(str(number), kind=_Kind.Reference, detail=rest, sort_text=f"{number:05}")


def _described(word: str, kind: _Kind, dialect: Dialect) -> _Item:
    usage, meaning = describe(word, dialect) or (None, None)
    return _Item(word, kind=kind, detail=usage, documentation=meaning)


def _keywords(dialect: Dialect) -> Iterator[_Item]:
    for name, code in dialect.statement_codes.items():
        if dialect.statements[code].action != "error":
            yield _described(name, _Kind.Keyword, dialect)


def _functions(dialect: Dialect) -> Iterator[_Item]:
    kinds = {row.spelling.rstrip("("): row.kind for row in dialect.operators.values()}
    for word, kind in kinds.items():
        if word[:1].isalpha():
            is_function = kind in ("function", "constant")
            yield _described(word, _Kind.Function if is_function else _Kind.Keyword, dialect)


def _variables(program: DocumentAnalysis, here: Span) -> Iterator[_Item]:
    # The word that is being typed counts as a variable too, and is no use as an offer.
    names = {
        mention.name.text
        for mention in names_of(program).mentions
        if mention.name.kind == "variable"
        and not holds(mention.span, here.file, here.line, here.column)
    }
    return (_Item(name, kind=_Kind.Variable) for name in sorted(names))
