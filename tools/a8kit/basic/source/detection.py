"""Tells a source from a numbered listing that has mistakes, such as wrapped lines."""

import re

from a8kit.basic.listing.rows import MARGIN, is_comment
from a8kit.basic.source.reader import Source
from a8kit.basic.syntax.source import Document

_DIRECTIVE = re.compile(r"(?i)\$ *(?:options|define|include|incbin|incdata)\b")
_NUMBERED_STATEMENT = re.compile(r"(?:[A-Z]{2} +)?[0-9]+ *[^0-9 ']")


def has_directive(document: Document) -> bool:
    return any(_DIRECTIVE.match(row.lstrip(MARGIN)) for row in document.rows)


def may_be_source(document: Document) -> bool:
    """Whether it has a directive, or more statements without line numbers than with them."""
    rows = _code_rows(document)
    numbered = sum(bool(_NUMBERED_STATEMENT.match(row)) for row in rows)
    # A listing wrapped at the width of the screen has up to two more rows to each line.
    allowance = 2 if rows and _NUMBERED_STATEMENT.match(rows[0]) else 1
    return has_directive(document) or len(rows) - numbered > allowance * numbered


def is_source(document: Document, source: Source) -> bool:
    """Whether its mistakes are few enough to report. Prose and other languages have more."""
    rows = _code_rows(document)
    if has_directive(document) or not source.errors:
        return True
    return not _NUMBERED_STATEMENT.match(rows[0]) and 2 * len(source.errors) <= len(source.lines)


def _code_rows(document: Document) -> list[str]:
    rows = (row.strip(MARGIN) for row in document.rows)
    return [row for row in rows if row and not is_comment(row)]
