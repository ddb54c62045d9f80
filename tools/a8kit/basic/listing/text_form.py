"""Writes a program as Unicode text, ending in notes: comments that record what its lines can't.

    ; a8kit dialect: turbo          any but Atari BASIC
    ; a8kit variables: A B$ C( #D   the name table, if not in order of first use
    ; a8kit line: 0a000f0f3680...   a line that the dialect would tokenize differently

They make `list` and `tokenize` an exact round trip for any program, whatever made it.
"""

import re

from a8kit.basic.dialects import DEFAULT, Dialect, dialect_named
from a8kit.basic.listing.checksums import PROOFREADER, TYPO_II, listed_bytes
from a8kit.basic.listing.lister import depths, indented_line, line_text
from a8kit.basic.program import Line, Program
from a8kit.basic.reading import NOTE_PREFIX
from a8kit.basic.syntax.lexer import LineError, to_bytes
from a8kit.basic.syntax.operands import name_statements, operands, read_line, stored_text
from a8kit.basic.syntax.parser import LineSyntaxError, enter_line
from a8kit.basic.syntax.recognizer import has_only_tokens_of
from a8kit.basic.tokens import LABEL_MARK, MAX_TABLE_ENTRIES
from a8kit.diagnostics import A8Error

_NAMES_PER_NOTE = 10


def write_notes(program: Program) -> list[str]:
    """The notes that this program's listing needs: none, for Atari BASIC typed in line order."""
    dialect = dialect_named(program.dialect)
    notes = [] if dialect is DEFAULT else [f"{NOTE_PREFIX}dialect: {dialect.name}"]
    if dialect.is_list_only:
        return notes
    names = program.marked_names
    first_use: dict[str, int] = {}
    in_order = all(_retypes(line, program, first_use, dialect) for line in program.lines)
    if in_order and tuple(first_use) == names:
        return notes
    for start in range(0, len(names), _NAMES_PER_NOTE):
        notes.append(f"{NOTE_PREFIX}variables: {' '.join(names[start : start + _NAMES_PER_NOTE])}")
    table = {name: index for index, name in enumerate(names)}
    return notes + [
        line_note(line)
        for line in program.lines
        if not _retypes(line, program, typed := dict(table), dialect) or len(typed) > len(table)
    ]


def line_note(line: Line) -> str:
    return f"{NOTE_PREFIX}line: {line.to_bytes().hex()}"


def _retypes(line: Line, program: Program, variables: dict[str, int], dialect: Dialect) -> bool:
    text = line_text(line, program.variables, dialect)
    try:
        return enter_line(line.number, text, len(str(line.number)), variables, dialect) == line
    except (LineError, LineSyntaxError):
        return False


def noted_dialect(comment: str) -> Dialect | None:
    """The dialect that a comment names, if it is that kind of note."""
    kind, content = _split(comment)
    try:
        return dialect_named(content.strip().lower()) if kind == "dialect" else None
    except A8Error as error:
        raise LineError(0, f"{error}, or delete this note") from error


def _split(comment: str) -> tuple[str, str]:
    kind, _, content = comment.removeprefix(NOTE_PREFIX).partition(":")
    return kind, content


class RoundTripNotes:
    """What a listing's notes say of its names and lines."""

    def __init__(self, variables: dict[str, int], dialect: Dialect) -> None:
        """The noted names are added to `variables`."""
        self.variables = variables
        self.dialect = dialect
        self.line_rows: dict[int, int] = {}
        self._lines: dict[int, Line] = {}

    def read(self, row: int, comment: str) -> None:
        """Take in a comment that starts with `NOTE_PREFIX`."""
        kind, content = _split(comment)
        if kind == "variables":
            valid = self.dialect.name_pattern + "[$(]?"
            valid += f"|{LABEL_MARK}{self.dialect.name_pattern}" if self.dialect.has_labels else ""
            for name in content.upper().split():
                if not re.fullmatch(valid, name) or len(self.variables) == MAX_TABLE_ENTRIES:
                    raise LineError(0, f"{name!r} can't be a variable: mend or delete this note")
                self.variables.setdefault(name, len(self.variables))
        elif kind == "line":
            digits = re.fullmatch(r"(?:[0-9A-Fa-f]{2})+", content.strip())
            line = digits and read_line(bytes.fromhex(digits[0]), 0, MAX_TABLE_ENTRIES)
            if not line:
                raise LineError(0, "these are not the bytes of a line: delete this note")
            if all(has_only_tokens_of(self.dialect, each) for each in line.statements):
                self._lines[line.number] = name_statements(line, self.dialect)
            self.line_rows[row] = line.number

    def stored_line(self, number: int, typed: str) -> Line | None:
        """The tokens that a `line:` note holds for this line, or None if its text has been edited.

        It is also None if the line has no usable note.
        """
        line = self._lines.get(number)
        if not line:
            return None
        used = (
            token.variable for each in line.statements for token in operands(each, self.dialect)
        )
        if any(index is not None and index >= len(self.variables) for index in used):
            return None
        listed = line_text(line, list(self.variables), self.dialect).removeprefix(str(number))
        if not stored_text(line.statements[-1]).endswith(b" "):
            listed, typed = listed.rstrip(" "), typed.rstrip(" ")
        return line if to_bytes(listed.lstrip(" ")) == to_bytes(typed.lstrip(" ")) else None


def list_program(
    program: Program,
    *,
    typo2: bool = False,
    proofreader: bool = False,
    notes: bool = True,
    indent: bool = False,
) -> str:
    """The program as text that tokenizes to the same program.

    `typo2` puts each line's TYPO II code in front, `proofreader` puts COMPUTE!'s there instead, and
    `indent` indents loops and blocks. Without `notes`, the closing comments that record the
    dialect, unused names and unusual tokens are left out.
    """
    checksum = PROOFREADER if proofreader else TYPO_II
    rows = [
        (f"{checksum.code(listed_bytes(program, line))} " if typo2 or proofreader else "")
        + indented_line(program, line, depth)
        for line, depth in zip(program.lines, depths(program, indent), strict=False)
    ]
    return "".join(row + "\n" for row in rows + (write_notes(program) if notes else []))
