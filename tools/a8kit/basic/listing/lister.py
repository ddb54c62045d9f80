"""Turns tokens back into the text that LIST shows."""

import re
from collections.abc import Iterator, Sequence
from itertools import repeat

from a8kit import atascii
from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import Dialect, dialect_named
from a8kit.basic.program import Line, Program, Statement
from a8kit.basic.syntax.lexer import EOL, QUOTE_IN_STRING, QUOTED, to_bytes
from a8kit.basic.syntax.operands import Token, operands, stored_text

EDITOR_LINE_LENGTH = 114
"""What the screen editor takes as one line: three rows at the usual margins."""

_KEPT_BLANK = chr(QUOTED + ord(" "))
_OPENS_BLOCK = ("for", "repeat", "while", "do", "proc")
_CLOSES_BLOCK = ("next", "until", "wend", "loop", "endproc", "endif")
_DEEPEST_INDENT = 63


def list_line(program: Program, line: Line) -> str:
    """List one line as Unicode text, with no line end."""
    return indented_line(program, line, 0)


def indented_line(program: Program, line: Line, depth: int) -> str:
    dialect = dialect_named(program.dialect)
    text = _spell(line_text(line, program.variables, dialect, depth))
    trimmed = text.rstrip(" ")
    last = line.statements[-1]
    if dialect.statements[last.code].holds_text and stored_text(last).endswith(b" "):
        # Editors trim trailing blanks, and these are part of the program.
        return trimmed + atascii.VISIBLE_BLANK * (len(text) - len(trimmed))
    return trimmed


def typed_line(codes: str) -> str:
    """Convert a typed line's ATASCII codes to Unicode text, without expanding abbreviations."""
    text = _spell(codes)
    trimmed = text.rstrip(" ")
    return trimmed + atascii.VISIBLE_BLANK * (len(text) - len(trimmed))


def list_atascii(program: Program, *, indent: bool = False) -> bytes:
    """The ATASCII file that the machine's LIST writes. `indent` indents as Turbo-BASIC XL does."""
    dialect = dialect_named(program.dialect)
    return b"".join(
        to_bytes(line_text(line, program.variables, dialect, depth) + EOL)
        for line, depth in zip(program.lines, depths(program, indent), strict=False)
    )


def depths(program: Program, indent: bool) -> Iterator[int]:
    """How many blocks are open around each line, counted as Turbo-BASIC XL's LIST counts them."""
    if not indent:
        yield from repeat(0)
    dialect = dialect_named(program.dialect)
    depth = 0
    for line in program.lines:
        actions = [dialect.statements[statement.code].action for statement in line.statements]
        yield max(depth - (actions[0] in (*_CLOSES_BLOCK, "else")), 0)
        for statement, action in zip(line.statements, actions, strict=True):
            if action in _CLOSES_BLOCK:
                depth = max(depth - 1, 0)
            elif action in _OPENS_BLOCK or (
                action == "if" and Token(tokens.THEN) not in operands(statement, dialect)
            ):
                depth = min(depth + 1, _DEEPEST_INDENT)


def line_text(line: Line, variables: Sequence[str], dialect: Dialect, depth: int = 0) -> str:
    """The line as LIST shows it, in the ATASCII codes that the parser reads."""
    pieces = (piece for each in line.statements for piece in _pieces(each, variables, dialect))
    return f"{line.number} {'  ' * depth}{''.join(pieces)}"


def _pieces(statement: Statement, variables: Sequence[str], dialect: Dialect) -> Iterator[str]:
    """The text of the keyword, then that of each operand, or the raw text of a REM or DATA."""
    row = dialect.statements[statement.code]
    yield row.name + " " if row.listed_as is None else row.listed_as
    if row.syntax == "<text>":
        text = stored_text(statement).decode("latin-1")
        yield _KEPT_BLANK + text[1:] if text.startswith(" ") else text
    for token in operands(statement, dialect):
        yield _token_text(token, variables, dialect)


def _token_text(token: Token, variables: Sequence[str], dialect: Dialect) -> str:
    if row := dialect.operators.get(token.code):
        return row.spelling if row.listed_as is None else row.listed_as
    if token.code == tokens.NUMBER:
        return numbers.format_number(token.value)
    if token.code == tokens.STRING:
        quote = '""' if dialect.typing.doubles_quotes else QUOTE_IN_STRING
        return '"' + token.value.decode("latin-1").replace('"', quote) + '"'
    if token.code == tokens.HEX_NUMBER:
        value = round(numbers.from_bcd(token.value))
        return f"${value:02X}" if value < 0x100 else f"${value:04X}"
    assert token.variable is not None
    return variables[token.variable].removeprefix(tokens.LABEL_MARK)


def _spell(text: str) -> str:
    """Turn listed ATASCII codes into the text form."""
    spelt = "{$22}".join(
        atascii.VISIBLE_BLANK.join(
            atascii.to_text(to_bytes(run)) for run in part.split(_KEPT_BLANK)
        )
        for part in text.split(QUOTE_IN_STRING)
    )
    if "\\" in spelt:
        # basicParser's escapes are read too, so nothing may look like one.
        spelt = re.sub(r"\\(?=\\|[0-9A-F]{2})", "{$5C}", spelt)
    return spelt
