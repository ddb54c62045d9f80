"""Reads a source, and the files that it includes, into a tree whose lines may have no numbers."""

import os
import re
from collections.abc import Collection
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.listing.rows import MAX_LISTING_SIZE, decode_listing
from a8kit.basic.reading import ReadFile
from a8kit.basic.source import binaries, directives, slips
from a8kit.basic.source.conditions import CONDITIONAL, OpenConditions
from a8kit.basic.source.constants import Constants
from a8kit.basic.source.cursor import Cursor, MistakeError
from a8kit.basic.source.statements import Mode, StatementReader
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import UNNUMBERED
from a8kit.diagnostics import Diagnostic, ProgramError, Span, warning
from a8kit.text import Document

_MAX_INCLUDE_DEPTH = 32
_MAX_ERRORS = 100
_LINE_NUMBER = re.compile(r"[0-9]+")
_DIRECTIVE = re.compile(r"[A-Z]+")


class Source(NamedTuple):
    lines: list[tree.LineNode]
    """A line for each row that has a number or a statement. Remarks are left out."""
    texts: dict[str, list[str]]
    """The rows of each file."""
    target: str | None
    """What `$options target=` names."""
    errors: list[Diagnostic]
    warnings: list[Diagnostic]
    constants: Constants
    skipped: list[Span]
    """The rows that a $if leaves out."""


def read_source(
    document: Document,
    name: str,
    dialect: Dialect,
    read_file: ReadFile,
    encoding: str | None = None,
) -> Source:
    """Parse a source and its includes with `dialect`'s keywords, and collect any errors."""
    reader = _Reader(dialect, read_file, encoding, sure_names=())
    reader.read(document, name, mode="")
    # Only now is it known that NOTES, say, is a variable, and so doesn't mean NOT ES.
    if misread := reader.read_as_keywords & set_names(reader.lines):
        reader = _Reader(dialect, read_file, encoding, sure_names=misread)
        reader.read(document, name, mode="")
    constants, lines = reader.constants, reader.lines
    slipped = slips.constants_without_at(lines, constants.defined, set_names(lines))
    warnings = reader.warnings + slipped
    return Source(
        lines, reader.texts, reader.target, reader.errors, warnings, constants, reader.skipped
    )


def set_names(lines: list[tree.LineNode]) -> set[str]:
    """The variables that are given a value or a size, or are a procedure's own."""
    return {
        value.name
        for line in lines
        for statement in line.statements
        for role, value in statement.arguments
        if isinstance(value, tree.Variable)
        and (role in ("write", "dim") or statement.action == "proc")
    }


class _Reader:
    def __init__(
        self,
        dialect: Dialect,
        read_file: ReadFile,
        encoding: str | None,
        sure_names: Collection[str],
    ) -> None:
        self.dialect = dialect
        self.read_file = read_file
        self.encoding = encoding
        self.sure_names = sure_names
        self.lines: list[tree.LineNode] = []
        self.texts: dict[str, list[str]] = {}
        self.target: str | None = None
        self.errors: list[Diagnostic] = []
        self.warnings: list[Diagnostic] = []
        self.constants = Constants()
        self.skipped: list[Span] = []
        self.read_as_keywords: set[str] = set()
        self.open_files: list[str] = []
        self.included_size = 0
        self.last_number = UNNUMBERED

    def read(self, document: Document, name: str, mode: Mode) -> None:
        self.texts[name] = document.rows
        self.open_files.append(os.path.normpath(name))
        cursor = Cursor(document, name)
        reader = StatementReader(cursor, self.dialect, self.constants)
        reader.mode, reader.declared = mode, self.sure_names
        conditions = OpenConditions(reader)
        reader.expressions.read_as_keywords = self.read_as_keywords
        cursor.move_to(0)
        while cursor.position < len(cursor.text) and len(self.errors) < _MAX_ERRORS:
            start = cursor.position
            is_directive = cursor.sees("$")
            reader.expressions.sure_names = () if reader.mode else self.sure_names
            try:
                self.any_row(reader, conditions)
            except MistakeError as mistake:
                rule = "directive" if is_directive else "syntax"
                self.errors.append(cursor.diagnostic(mistake, rule))
                cursor.position = max(start, mistake.position)
            except RecursionError:
                too_long = MistakeError(start, "this is too long for one line of BASIC: split it")
                self.errors.append(cursor.diagnostic(too_long, "limit"))
            cursor.move_to(cursor.row_end + 1)
        self.errors += (cursor.diagnostic(it, "directive") for it in conditions.unclosed)
        self.open_files.pop()

    def any_row(self, reader: StatementReader, conditions: OpenConditions) -> None:
        cursor, start = reader.cursor, reader.cursor.position
        if found := cursor.match(CONDITIONAL):
            conditions.read(found[1], start)
        elif conditions.is_skipping:
            cursor.move_to(cursor.row_end)
            self.skipped.append(cursor.span(start))
        elif not cursor.take("$"):
            self.row(reader)
        elif statement := self.directive(reader, start):
            self.lines.append(tree.LineNode(cursor.span(start), UNNUMBERED, (statement,)))
        cursor.take(":")
        if not cursor.sees("\n", "'"):
            cursor.fail("expected the end of the line")

    def row(self, reader: StatementReader) -> None:
        cursor, start = reader.cursor, reader.cursor.position
        number = UNNUMBERED
        if digits := cursor.match(_LINE_NUMBER):
            number = int(digits[0][:9])
            if number > tokens.MAX_LINE_NUMBER:
                cursor.fail(f"line numbers go from 0 to {tokens.MAX_LINE_NUMBER}", start)
            if number <= self.last_number:
                cursor.fail(
                    f"line {number} comes after {self.last_number}: numbers must rise", start
                )
            self.last_number = number
        span = cursor.span(start)
        statements = []
        while not cursor.sees("\n", "'"):
            if not cursor.take(":") and (statement := reader.statement()):
                statements.append(statement)
        if statements and statements[-1].parts[-1:] and _is_then(statements[-1].parts[-1]):
            # All that followed THEN was a remark, and BASIC needs something there.
            row, text = self.dialect.statements[tokens.REM], tree.Text(span, b"\x9b")
            statements.append(tree.StatementNode(statements[-1].span, tokens.REM, row, (text,)))
        if statements and statements[-1].action == "data" and cursor.text[cursor.end - 1] == " ":
            file, line, _column, end = statements[-1].span
            message = "the blanks that end this line are kept as data: delete them, or write ␣"
            self.warnings.append(warning(file, line, end - 1, message, "ambiguous"))
        if statements or digits:
            self.lines.append(tree.LineNode(span, number, tuple(statements)))

    def directive(self, reader: StatementReader, start: int) -> tree.StatementNode | None:
        """Carry out the directive at `start`, and give the statement that it makes, if any."""
        found = reader.cursor.match(_DIRECTIVE)
        match word := found[0].lower() if found else "":
            case "options":
                self.target = directives.read_options(reader) or self.target
            case "define":
                directives.read_define(reader)
            case "include":
                self.include(reader)
            case "incbin":
                return binaries.read_incbin(reader, self.read_file, start)
            case "incdata":
                return binaries.read_incdata(reader, self.read_file)
            case "font" | "sprite" | "picture":
                warn = self.warnings.append
                return binaries.read_art(word, reader, self.read_file, start, warn)
            case _:
                reader.cursor.fail(f"expected one of {', '.join(directives.DIRECTIVES)}", start + 1)
        return None

    def include(self, reader: StatementReader) -> None:
        cursor, start = reader.cursor, reader.cursor.position
        path, data = directives.named_file(cursor, self.read_file)
        if path in self.open_files:
            circle = " includes ".join([*self.open_files[self.open_files.index(path) :], path])
            cursor.fail(f"this include is circular: {circle}", start)
        if len(self.open_files) > _MAX_INCLUDE_DEPTH:
            cursor.fail(f"includes go {_MAX_INCLUDE_DEPTH} deep here: is one circular?", start)
        self.included_size += len(data)
        if self.included_size > MAX_LISTING_SIZE:
            cursor.fail(f"too large: includes may add up to {MAX_LISTING_SIZE:,} bytes", start)
        try:
            document = decode_listing(data, path, self.encoding)
        except ProgramError as error:
            self.errors += error.diagnostics
        else:
            self.read(document, path, reader.mode)


def _is_then(part: tree.Part) -> bool:
    return isinstance(part, tree.Punctuation) and part.name == "THEN"
