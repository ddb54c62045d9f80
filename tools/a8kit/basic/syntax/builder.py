"""Builds the tree of a line from its tokens, and finds each of them in the line's text."""

import re
from collections.abc import Sequence

from a8kit.basic import program, tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.dialects.model import Operator
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.lexer import EOL, lexer_of
from a8kit.basic.syntax.operands import Token, operands
from a8kit.basic.syntax.parser import parse_leniently
from a8kit.basic.syntax.source import SourceLine
from a8kit.basic.syntax.tree import Expression
from a8kit.diagnostics import Span

_NO_OPERATOR = Operator("", "bracket")
_SUBSCRIPT_BRACKETS = ("(@substring", "(@array", "(@dim-array", "(@dim-string")


def build_line(
    line: program.Line, names: Sequence[str], source: SourceLine, file: str, dialect: Dialect
) -> tree.LineNode:
    """The tree of a tokenized line. `source` is its text, and `names` are `marked_names`."""
    locator = _Locator(source, file, dialect)
    placed = zip(line.statements, line.offsets, strict=True)
    statements = tuple(locator.statement(it, names, offset) for it, offset in placed)
    return tree.LineNode(locator.number_span(), line.number, statements)


def build_broken_line(
    number: int, source: SourceLine, file: str, dialect: Dialect
) -> tree.LineNode:
    """The tree of a line that the machine would refuse. Its sound statements are all there."""
    locator = _Locator(source, file, dialect)
    statements = []
    for place, statement, names in parse_leniently(source.content.text, source.number_end, dialect):
        locator.position = place.start
        statements.append(
            locator.statement(statement, names, 0) if statement else locator.mistake(place)
        )
    return tree.LineNode(locator.number_span(), number, tuple(statements))


class _Locator:
    """Steps through a line's text, a token at a time."""

    def __init__(self, source: SourceLine, file: str, dialect: Dialect) -> None:
        self.source = source
        self.file = file
        self.dialect = dialect
        self.lexer = lexer_of(dialect)
        self.text = source.content.text + EOL
        self.code, self.keywords = self.lexer.views(self.text)
        self.position = source.number_end

    def span(self, start: int, end: int) -> Span:
        return Span(self.file, self.source.row, self.source.column(start), self.source.column(end))

    def word_span(self, start: int, end: int) -> Span:
        """The span of a word, which unlike `span` leaves out any mark of inverse video after it."""
        column = self.source.column
        return Span(self.file, self.source.row, column(start), column(max(end - 1, start)) + 1)

    def number_span(self) -> Span:
        return self.word_span(self.source.number_start, self.source.number_end)

    def skip_blanks(self) -> int:
        while self.code.startswith(" ", self.position):
            self.position += 1
        return self.position

    def statement(
        self, statement: program.Statement, names: Sequence[str], offset: int
    ) -> tree.StatementNode:
        row = self.dialect.statements[statement.code]
        start = self.skip_blanks()
        if statement.code == tokens.SYNTAX_ERROR:
            self.position += len(row.name) + 1
        elif statement.code != tokens.IMPLIED_LET:
            self.position = self.lexer.statement(self.keywords, start)[1]
        span = self.span(start, self.position)
        parts: tuple[tree.Part, ...]
        if row.holds_text:
            end = max(len(self.text[:-1].rstrip(" ")), self.position)
            parts = (tree.Text(self.span(min(self.skip_blanks(), end), end), statement.body),)
        else:
            located = [
                (token, self.token(token, names)) for token in operands(statement, self.dialect)
            ]
            if located and located[-1][0].code in (tokens.COLON, tokens.END_OF_LINE):
                located.pop()
            parts = _PartReader(located, names, self.dialect).parts()
        span = span.through(parts[-1].span) if parts else span
        return tree.StatementNode(span, statement.code, row, parts, offset)

    def token(self, token: Token, names: Sequence[str]) -> Span:
        start = self.skip_blanks()
        if token.code in self.dialect.operators:
            self.position += len(self.dialect.operators[token.code].spelling)
        elif token.variable is not None:
            self.position += len(names[token.variable].strip("(" + tokens.LABEL_MARK))
        elif token.code == tokens.STRING:
            self.position = max(self.lexer.string(self.text, start)[1], start)
            return self.span(start, self.position)
        else:
            self.position = (self.lexer.number(self.code, start) or (b"", start))[1]
        return self.word_span(start, self.position)

    def mistake(self, place: range) -> tree.StatementNode:
        span = self.span(place.start, place.stop - 1)
        code = self.code[place.start : place.stop]
        keyword_end = self.lexer.statement(self.keywords, place.start)[1]
        # The keyword may be joined to the first name, as in DIMA$(1.
        texts = f"{code} {self.code[keyword_end : place.stop]}"
        mentions = tuple(re.findall(f"{self.dialect.name_pattern}[$(]?", texts))
        row = self.dialect.statements[tokens.SYNTAX_ERROR]
        return tree.StatementNode(span, tokens.SYNTAX_ERROR, row, (tree.Unparsed(span, mentions),))


class _NonsenseError(Exception):
    pass


class _PartReader:
    """Reads a statement's tokens as expressions, by precedence, with punctuation between them."""

    def __init__(
        self, located: list[tuple[Token, Span]], names: Sequence[str], dialect: Dialect
    ) -> None:
        self.located = located
        self.rows = [dialect.operators.get(token.code, _NO_OPERATOR) for token, _span in located]
        self.rows.append(_NO_OPERATOR)
        self.names = names
        self.next = 0

    def parts(self) -> tuple[tree.Part, ...]:
        parts: list[tree.Part] = []
        try:
            while self.next < len(self.located):
                row = self.rows[self.next]
                # A sign alone is the argument of a switch, as in *L-.
                if row.kind == "separator" or (row.kind == "binary" and len(self.located) == 1):
                    parts.append(tree.Punctuation(self.take()[1], row.name))
                else:
                    parts.append(self.expression(0))
        except _NonsenseError:
            return (self.unparsed(),)
        return tuple(parts)

    def unparsed(self) -> tree.Unparsed:
        kept: list[tree.Variable | tree.Label | bytes] = []
        for token, span in self.located:
            if token.variable is not None:
                kept.append(self.name(token.variable, span))
            else:
                size = [len(token.value)] if token.code == tokens.STRING else []
                kept.append(bytes([token.code, *size]) + token.value)
        mentions = tuple(token.name for token in kept if not isinstance(token, bytes))
        return tree.Unparsed(self.located[0][1].through(self.located[-1][1]), mentions, tuple(kept))

    def take(self, name: str | None = None) -> tuple[Token, Span]:
        if self.next == len(self.located) or name not in (None, self.rows[self.next].name):
            raise _NonsenseError
        self.next += 1
        return self.located[self.next - 1]

    def expression(self, above: int) -> Expression:
        """Read an expression, up to an operator of precedence `above` or lower."""
        left = self.operand()
        while (row := self.rows[self.next]).kind == "binary" and row.precedence > above:
            self.next += 1
            right = self.expression(row.precedence)
            left = tree.Binary(left.span.through(right.span), row.name, left, right)
        return left

    def operand(self) -> Expression:
        row = self.rows[self.next]
        token, span = self.take()
        if token.variable is not None:
            return self.variable(self.name(token.variable, span))
        if token.code in (tokens.NUMBER, tokens.HEX_NUMBER):
            return tree.Number(span, token.value, token.code == tokens.HEX_NUMBER)
        if token.code == tokens.STRING:
            return tree.String(span, token.value)
        if row.kind == "prefix":
            inner = self.expression(row.precedence)
            return tree.Prefix(span.through(inner.span), row.name, inner)
        if row.name == "(":
            inner = self.expression(0)
            return tree.Group(span.through(self.take(")")[1]), inner)
        if row.kind == "function":
            if not row.name.endswith("("):
                self.take("(@function")
            arguments, closing = self.arguments()
            return tree.Call(span.through(closing), row.name, arguments)
        if row.kind == "constant":
            return tree.Call(span, row.name)
        raise _NonsenseError

    def name(self, index: int, span: Span) -> tree.Variable | tree.Label:
        name = self.names[index]
        return (
            tree.Label(span, name[1:])
            if name[0] == tokens.LABEL_MARK
            else tree.Variable(span, name)
        )

    def variable(self, node: tree.Variable | tree.Label) -> Expression:
        if isinstance(node, tree.Label) or self.rows[self.next].name not in _SUBSCRIPT_BRACKETS:
            return node
        self.next += 1
        subscripts, closing = self.arguments()
        return tree.Variable(node.span.through(closing), node.name, subscripts)

    def arguments(self) -> tuple[tuple[Expression, ...], Span]:
        """Read the arguments after an opening bracket, and give the closing one's span too."""
        found = [self.expression(0)]
        while self.rows[self.next].name == ",@subscript":
            self.next += 1
            found.append(self.expression(0))
        return tuple(found), self.take(")")[1]
