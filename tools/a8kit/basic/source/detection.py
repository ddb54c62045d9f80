"""Tells a source from a numbered listing that has mistakes, such as wrapped lines."""

import re

from a8kit.basic.dialects import dialect_named
from a8kit.basic.listing.rows import MARGIN, is_comment
from a8kit.basic.source.directives import DIRECTIVES, SOURCE_DIALECT
from a8kit.basic.source.reader import Source
from a8kit.text import Document

_DIRECTIVE = re.compile(rf"(?i)\$ *(?:{'|'.join(DIRECTIVES)})\b")
_FIRST_WORD = re.compile(r"[\ufeff \t0-9]*(\?|[A-Z]+\b)")
_ROWS_FOR_EACH_KEYWORD = 8
_NUMBERED_STATEMENT = re.compile(r"(?:[A-Z]{2} +)?[0-9]+ *[^0-9 ']")


def has_directive(document: Document) -> bool:
    return any(_DIRECTIVE.match(row.lstrip(MARGIN)) for row in document.rows)


def has_keywords(document: Document) -> bool:
    """Whether a text has a directive, or more rows that begin with a keyword than prose would."""
    # Prose and settings can be read as remarks, data and assignments, so those prove nothing.
    statements = dialect_named(SOURCE_DIALECT).statements.values()
    keywords = {row.name for row in statements if not row.holds_text}
    rows = [row.upper() for row in document.rows if row.strip(MARGIN)[:1] not in ("", "'")]
    words = (found[1] for row in rows if (found := _FIRST_WORD.match(row)))
    count = sum(word in keywords for word in words)
    return has_directive(document) or 0 < len(rows) <= _ROWS_FOR_EACH_KEYWORD * count


def may_be_source(document: Document) -> bool:
    """Whether a text has a directive, or more statements without line numbers than with them."""
    rows = _code_rows(document)
    numbered = sum(bool(_NUMBERED_STATEMENT.match(row)) for row in rows)
    # A listing wrapped at the width of the screen has up to two more rows to each line.
    allowance = 2 if rows and _NUMBERED_STATEMENT.match(rows[0]) else 1
    return has_directive(document) or len(rows) - numbered > allowance * numbered


def is_source(document: Document, source: Source) -> bool:
    """Whether a text has few enough mistakes to be a source, and not prose or another language."""
    rows = _code_rows(document)
    if has_directive(document) or not source.errors:
        return True
    if _NUMBERED_STATEMENT.match(rows[0]):
        return False
    is_one_slip = len(source.errors) == 1 and has_keywords(document)
    return is_one_slip or 2 * len(source.errors) <= len(source.lines)


def _code_rows(document: Document) -> list[str]:
    rows = (row.strip(MARGIN) for row in document.rows)
    return [row for row in rows if row and not is_comment(row)]
