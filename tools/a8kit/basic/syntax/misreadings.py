"""Finds lines that the machine's editor reads in another way than meant, and respells them."""

import re
from bisect import bisect_left

from a8kit.basic.dialects import Dialect
from a8kit.basic.syntax.lexer import EOL, QUOTE_IN_STRING, LineError, fold, lexer_of
from a8kit.basic.syntax.parser import LineSyntaxError, parse_leniently, parse_line
from a8kit.basic.syntax.source import SourceLine
from a8kit.basic.syntax.tree import StatementNode


def as_assignment(
    statement: StatementNode, source: SourceLine, dialect: Dialect
) -> tuple[str, bool] | None:
    """Test whether a statement could be an assignment to a name that starts with its keyword.

    If so, return the rest of the name, and whether it is joined to the keyword: PRINTER=1 gives
    ("ER", True). LIST puts a blank between them, so one is allowed. If not, return None.
    """
    start = bisect_left(source.content.offsets, statement.span.column - 1)
    text = fold(source.content.text[start:])
    if "=" not in text or not text.startswith(statement.keyword):
        return None
    rest = text.removeprefix(statement.keyword)
    match = re.match(f"( ?)([{dialect.typing.name_start}0-9]*[$(]?)", rest)
    # Only a sign or a subscript can follow a name that is being set.
    if (
        not match
        or not match[2]
        or not re.match(r" *[=(]", rest[match.end() - match[2].endswith("(") :])
    ):
        return None
    try:
        parse_line(f"LET {statement.keyword}{rest.lstrip(' ')}", 0, {}, dialect)
    except (LineError, LineSyntaxError):
        return None
    return match[2], not match[1]


def as_the_editor_takes_it(source: SourceLine, dialect: Dialect) -> str:
    """Respell a line from its number on, in upper case but for its strings, remarks and data."""
    text, lexer = source.content.text, lexer_of(dialect)
    if EOL in text:
        raise LineError(source.column(text.index(EOL)) - 1, _cannot_hold("a line end"))
    end = len(text)
    keywords = lexer.views(text + EOL)[1]
    if text[source.number_end :].strip(" "):
        for place, statement, _names in parse_leniently(text, source.number_end, dialect):
            if statement and dialect.statements[statement.code].holds_text:
                end = lexer.statement(keywords, place.start)[1]
    pieces = text[source.number_start : end].split('"')
    pieces[::2] = map(fold, pieces[::2])
    code = '"'.join(pieces)
    if QUOTE_IN_STRING in code and not dialect.typing.doubles_quotes:
        position = source.column(text.index(QUOTE_IN_STRING)) - 1
        raise LineError(position, _cannot_hold("a quote"))
    return code.replace(QUOTE_IN_STRING, '""') + text[end:]


def _cannot_hold(character: str) -> str:
    return f"ENTER can't take {character} inside a line: use CHR$, or name the file .BAS"
