"""Finds the words that the tree has no span for: keywords, and the names before brackets."""

import re

from a8kit.basic.syntax import tree
from a8kit.diagnostics import Span
from a8kit.editor.language_server.text import Text


def holds(span: Span, file: str, row: int, column: int) -> bool:
    """Whether a cursor there is in the span, or touches its end."""
    return span.line == row and span.column <= column <= span.end_column and span.file == file


def trimmed(span: Span, text: Text) -> Span:
    """The span without the blanks, and the marks of inverse video, at its ends."""
    written = text.at(span)
    start = span.column + len(written) - len(written.lstrip(" \t⟦⟧"))
    return span._replace(column=start, end_column=start + len(written.strip(" \t⟦⟧")))


def keyword_span(statement: tree.Statement, text: Text) -> Span:
    """It is empty for an assignment with no LET, and for a statement that makes no sense."""
    end = statement.parts[0].span.column if statement.parts else statement.span.end_column
    return trimmed(statement.span._replace(end_column=max(end, statement.span.column)), text)


def word_span(node: tree.Part, text: Text) -> Span:
    """The name of a variable or a function, or the sign of an operator, without its operands."""
    span = node.span
    if isinstance(node, tree.Binary):
        span = span._replace(column=node.left.span.end_column, end_column=node.right.span.column)
    elif isinstance(node, tree.Prefix):
        span = span._replace(end_column=node.operand.span.column)
    elif isinstance(node, tree.Variable | tree.Call):
        span = span._replace(end_column=span.column + len(re.split(r"\(", text.at(span))[0]))
    return trimmed(span, text)
