"""Renames a variable or a label, but only if the program will still mean the same."""

import re
from itertools import zip_longest

from a8kit.diagnostics import A8Error, Span
from a8kit.editor.language_server.analysis import DocumentAnalysis
from a8kit.editor.language_server.names import Name, names_of

_MISREAD = ("syntax", "limit", "note", "typo2", "ambiguous", "procedure")
"""The rules of the errors which show that a line is no longer read as it was."""


def rename(program: DocumentAnalysis, old: Name, typed: str) -> dict[str, list[tuple[Span, str]]]:
    """The changes to each file, or an `A8Error` that says why there can be none."""
    if old.kind == "line":
        raise A8Error("a line is not renamed: use the action that renumbers the program")
    suffix = old.text[-1] if old.text[-1] in "$(" else ""
    stem = typed.strip().removesuffix(suffix)
    dialect = program.symbols.dialect
    if not (stem.isascii() and re.fullmatch(dialect.name_pattern, stem.upper())):
        raise A8Error(f"{typed} can't be the name of this {old.kind} in {dialect.title}")
    new = old._replace(text=stem.upper() + suffix)
    names = names_of(program)
    if new != old and names.of(new):
        raise A8Error(f"the program already has a {old.kind} {stem.upper()}{suffix.strip('(')}")
    changes: dict[str, list[tuple[Span, str]]] = {}
    for mention in names.of(old):
        changes.setdefault(mention.span.file, []).append((mention.span, stem + suffix.strip("(")))
    after = program.with_texts(
        {file: program.text(file).replaced(edits) for file, edits in changes.items()}
    )
    _require_same_meaning(program, after, old, new)
    return changes


def _require_same_meaning(
    before: DocumentAnalysis, after: DocumentAnalysis, old: Name, new: Name
) -> None:
    """BASIC finds keywords inside names: PRINTER=1 prints, and NOTE is NOT E."""
    stem = new.text.rstrip("(")
    known = {(each.file, each.line) for each in before.findings if each.rule in _MISREAD}
    for each in after.findings:
        is_new = (each.file, each.line) not in known
        if each.rule in _MISREAD and each.severity == "error" and is_new:
            raise A8Error(f"{stem} would make an error in row {each.line}: {each.message}")
    for was, now in zip_longest(_shape(before, {old: new}), _shape(after, {})):
        if was != now:
            row = (was or now)[1]
            raise A8Error(f"{stem} would be taken for a keyword or another name in row {row}")


def _shape(program: DocumentAnalysis, renamed: dict[Name, Name]) -> list[tuple[str, int, object]]:
    """The keywords and the names, each with its file and row."""
    labels = {old.text: new.text for old, new in renamed.items() if old.kind == "label"}
    shape: list[tuple[str, int, object]] = [
        (*instruction.statement.span[:2], instruction.statement.code)
        for instruction in program.symbols.instructions
    ]
    for span, name, role, _line in names_of(program).mentions:
        if role != "unsure":
            name = name._replace(procedure=labels.get(name.procedure, name.procedure))
            shape.append((span.file, span.line, renamed.get(name, name)))
    return shape
