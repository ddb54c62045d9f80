"""Tells whether a dialect's grammar could have made a statement's tokens."""

from collections.abc import Sequence

from a8kit.basic import tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.program import LABEL_TYPE, VARIABLE_TYPES, Statement
from a8kit.basic.syntax.operands import split

_FAILED = -1
_CONSTANTS = {tokens.NUMBER: "<number>", tokens.HEX_NUMBER: "<number>", tokens.STRING: "<string>"}
_VARIABLES = {VARIABLE_TYPES["$"]: "<string-variable>", LABEL_TYPE: "<label>"}
_TAKE_NO_TOKEN = ("<line-start>", "<statement>")
_DEEPEST = 400  # More than any line needs, and within Python's own limit.


def has_only_tokens_of(dialect: Dialect, statement: Statement, any_variables: bool = False) -> bool:
    """Whether the dialect has each of the statement's tokens, whatever their order."""
    row = dialect.statements.get(statement.code)
    if not row or row.holds_text:
        return bool(row)
    known = {
        tokens.NUMBER: True,
        tokens.STRING: True,
        tokens.HEX_NUMBER: bool(dialect.typing.hexadecimal),
        tokens.HIGH_VARIABLE: any_variables or dialect.max_variables > tokens.MAX_VARIABLES,
    }
    return all(
        code >= tokens.FIRST_VARIABLE or code in dialect.operators or known.get(code)
        for code, _value in split(statement.body)
    )


def fits(dialect: Dialect, statement: Statement, types: Sequence[int]) -> bool:
    """Whether the dialect's grammar allows a statement. `types` holds each variable's type byte."""
    if not has_only_tokens_of(dialect, statement):
        return False
    if dialect.statements[statement.code].holds_text:
        return True
    recognizer = _Recognizer(dialect, statement, types)
    return recognizer.rule(statement.code, 0, 0) == len(recognizer.kinds)


class _Recognizer:
    def __init__(self, dialect: Dialect, statement: Statement, types: Sequence[int]) -> None:
        self.dialect = dialect
        self.kinds: list[str | int] = [
            _CONSTANTS.get(token.code, token.code)
            if token.variable is None
            else _VARIABLES.get(types[token.variable] & LABEL_TYPE, "<variable>")
            for token in split(statement.body)
        ]
        self.results: dict[tuple[str | int, int], int] = {}

    def rule(self, name: str | int, start: int, depth: int) -> int:
        if (name, start) not in self.results:
            position = _FAILED
            for symbols in self.dialect.rules[name] if depth < _DEEPEST else ():
                position = start
                for symbol in symbols:
                    position = (
                        self.rule(symbol, position, depth + 1)
                        if self.dialect.is_rule(symbol)
                        else self.token(symbol, position)
                    )
                    if position == _FAILED:
                        break
                else:
                    break
            self.results[name, start] = position
        return self.results[name, start]

    def token(self, symbol: str, position: int) -> int:
        # A "!rule" is about the typed text, and the tokens can't show whether it was met.
        if symbol in _TAKE_NO_TOKEN or (symbol[0] == "!" and symbol[1:] in self.dialect.rules):
            return position
        if symbol == "<anything>":
            return len(self.kinds)
        kind = self.kinds[position] if position < len(self.kinds) else ""
        return position + 1 if kind in (symbol, *self.dialect.operator_set(symbol)) else _FAILED
