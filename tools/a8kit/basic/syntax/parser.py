"""Turns the text of one line into tokens, accepting exactly what the dialect's editor accepts.

The parser tries the alternatives of the grammar in turn, as the machine does. To save time it looks
at the next word, and passes over those that can't start with it. A line that fails is parsed again
without that, because the machine's error mark depends on every alternative that it tried.
"""

from collections.abc import Callable, Iterator
from functools import cache
from typing import Any

from a8kit.atascii import INVERSE
from a8kit.basic import tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.program import Line, Statement
from a8kit.basic.syntax.lexer import EOL, QUOTED, LineError, lexer_of, normal_video, to_bytes
from a8kit.basic.syntax.operands import variable_token

_FAILED = -1
_ERROR_WORD = "ERROR-"

# No grammar nests its rules this deep without reading a word.
_DEEPEST_LOOKAHEAD = 16

# What starts at a position: its operator token or 0, and its kind of operand or "".
_WordKind = tuple[int, str]
# Its kind, where it starts after any blanks, where the operator ends, where the name ends.
_Word = tuple[_WordKind, int, int, int]
# The method that matches one symbol, its argument, and how many rules deeper the symbol is.
_Matcher = tuple[Callable[["_Parser", int, Any, int], int], Any, int]
_Alternatives = tuple[tuple[_Matcher, ...], ...]


class LineSyntaxError(Exception):
    """A syntax error, for which the machine would store the line as an ERROR line."""

    def __init__(self, parser: "_Parser", statement: int) -> None:
        self.statement = statement
        """Where the failing statement starts."""
        self.position = parser.furthest
        """The furthest point that any alternative reached."""
        self.expected = parser.expected
        """The grammar's symbols that would have matched there."""
        self.mark = parser.mark
        """The index of the character that the machine shows in inverse video, or 0 for none."""
        self.text = parser.typed[:-1]
        """The line as the editor leaves it, which may have rewritten the words that it read."""
        self.start = parser.first_word


def enter_line(
    number: int, text: str, start: int, variables: dict[str, int], dialect: Dialect
) -> Line:
    """Tokenize `text` from `start`. A listed ERROR line becomes the stored error that it was."""
    typed = text[start:].lstrip(" ")
    if typed[: len(_ERROR_WORD)].upper() == _ERROR_WORD:
        return _error_line(number, typed[len(_ERROR_WORD) :].lstrip(" "), start)
    return _fitting(Line(number, parse_line(text, start, variables, dialect)), start)


def store_error(number: int, error: LineSyntaxError) -> Line:
    """The ERROR line that the machine stores, with one character marked in inverse video."""
    text = error.text
    marked = chr(ord(text[error.mark : error.mark + 1] or " ") % QUOTED | INVERSE)
    text = text[: error.mark] + marked + text[error.mark + 1 :] if error.mark else text
    return _error_line(number, text[error.start :], error.start)


def _error_line(number: int, text: str, start: int) -> Line:
    statement = Statement(tokens.SYNTAX_ERROR, to_bytes(text + EOL), "ERROR")
    return _fitting(Line(number, (statement,)), start)


def _fitting(line: Line, start: int) -> Line:
    if line.size > tokens.MAX_LINE_BYTES:
        raise LineError(
            start,
            f"this line takes {line.size} bytes when tokenized, "
            f"and the limit is {tokens.MAX_LINE_BYTES} (error 14): split it",
        )
    return line


def parse_line(
    text: str, start: int, variables: dict[str, int], dialect: Dialect
) -> tuple[Statement, ...]:
    """Parse `text` from `start`, adding new names to `variables` if it succeeds."""
    known = len(variables)
    try:
        try:
            return _Parser(text, variables, dialect, looks_ahead=True).statements(start)
        except LineSyntaxError:
            _forget(variables, known)
            return _Parser(text, variables, dialect, looks_ahead=False).statements(start)
    except (LineSyntaxError, LineError):
        _forget(variables, known)
        raise


def parse_leniently(
    text: str, start: int, dialect: Dialect
) -> Iterator[tuple[range, Statement | None, list[str]]]:
    """Parse a line that may have errors, and yield each statement's place, tokens and names.

    The names are those that the statement's variable tokens stand for.

    A statement that makes no sense has None for tokens, and is taken to reach to the next colon.
    """
    parser = _Parser(text, {}, dialect, looks_ahead=True)
    position = first = start
    statement: Statement | None
    while position < len(parser.text):
        start = parser.word(position)[1]
        names = parser.variables = {}
        try:
            statement, position = parser.statement(position, is_first=position == first)
        except (LineSyntaxError, LineError):
            statement, position = None, parser.next_colon(start) + 1
        # The remembered expressions hold tokens from this statement's own table of names.
        parser.expressions.clear()
        yield range(start, position), statement, list(names)


def _forget(variables: dict[str, int], keep: int) -> None:
    while len(variables) > keep:
        variables.popitem()


class _Parser:
    """A backtracking parser for one line.

    Each matching method takes a position and returns the next one, or `_FAILED`.
    """

    def __init__(
        self, text: str, variables: dict[str, int], dialect: Dialect, *, looks_ahead: bool
    ) -> None:
        self.dialect = dialect
        self.lexer = lexer_of(dialect)
        self.grammar = _grammar_of(dialect)
        self.lookahead_depth = dialect.max_depth - _DEEPEST_LOOKAHEAD if looks_ahead else 0
        """The depth from which every alternative is tried, since any may overflow the
        syntax stack.
        """
        self.text = text + EOL
        self.rewrites = dialect.typing.inverse_video == "anywhere"
        self.typed = self.text
        """The line as the editor has rewritten it so far: see `Typing.inverse_video`."""
        self.code, self.keywords = self.lexer.views(self.text)
        self.variables = variables
        self.output = bytearray()
        self.first_word = 0
        self.is_first = True
        self.words: dict[int, _Word] = {}
        self.expressions: dict[tuple[int, int], tuple[int, bytearray, int]] = {}
        self.stopped_at = self.mark = self.furthest = 0
        self.expected: set[str] = set()

    def statements(self, position: int) -> tuple[Statement, ...]:
        statements: list[Statement] = []
        while position < len(self.text):
            statement, position = self.statement(position, is_first=not statements)
            statements.append(statement)
        return tuple(statements)

    def statement(self, position: int, is_first: bool) -> tuple[Statement, int]:
        start = self.word(position)[1]
        self.first_word = start if is_first else self.first_word
        # Only its first word has been made upper case, so -move and "go to" are no keywords.
        keywords = normal_video(self.typed) if self.rewrites else self.keywords
        token, position = self.lexer.statement(keywords, start)
        self.output = bytearray()
        self.is_first = is_first
        position = self.rule(position, token, 0)
        if position == _FAILED:
            raise LineSyntaxError(self, start)
        return Statement(token, bytes(self.output), self.dialect.statements[token].name), position

    def next_colon(self, position: int) -> int:
        """The next colon that is in no string, or else the end of the line."""
        while position < len(self.text) - 1 and self.text[position] != ":":
            is_string = self.text[position] == '"'
            position = self.lexer.string(self.text, position)[1] if is_string else position + 1
        return position

    def word(self, position: int) -> _Word:
        match = self.lexer.next_word(self.code, position)
        assert match
        group, end = match.lastindex, match.end()
        start = match.start(group) if group else end
        if self.rewrites:
            self.rewrite(start)
        operator, operator_end = self.lexer.operator(self.keywords, start)
        if group != 1:
            operand = "" if group is None else "<number>" if group == 2 else "<string>"
        elif operator and self.code[operator_end] < "0" and self.lexer.typing.reserves_keywords:
            # This is all that keeps a keyword from being a name: LEN+1 fails, but A=LEN passes.
            operand = ""
        else:
            operand = "<string-variable>" if self.code[end - 1] == "$" else "<variable>"
        word = self.words[position] = ((operator, operand), start, operator_end, end)
        return word

    def rewrite(self, start: int) -> None:
        end = self.lexer.word_end(self.code, start)
        if self.typed[start:end] != self.code[start:end]:
            self.typed = self.typed[:start] + self.code[start:end] + self.typed[end:]
            # A second try may now read 1.5e3 to its end.
            self.expressions.clear()

    def fail(self, position: int, symbol: str) -> int:
        self.stopped_at = position
        if position > self.furthest:
            self.furthest, self.expected = position, set()
        if position == self.furthest:
            self.expected.add(symbol)
        return _FAILED

    def rule(self, start: int, name: str | int, depth: int) -> int:
        kind = None
        # A statement's own rule may be for a remark, whose words the editor must not look at.
        if 0 < depth < self.lookahead_depth:
            kind = (self.words.get(start) or self.word(start))[0]
        elif depth > self.dialect.max_depth:
            limit = f"too many terms or brackets for {self.dialect.title} (error 14)"
            raise LineError(start, f"{limit}: split the statement")
        written = len(self.output)
        retrying = False
        for matchers in self.grammar[name, kind]:
            if retrying:
                self.mark = max(self.mark, self.stopped_at)
                del self.output[written:]
            position = start
            for method, argument, deeper in matchers:
                position = method(self, position, argument, depth + deeper)
                if position == _FAILED:
                    break
            else:
                return position
            retrying = True
        return _FAILED

    def expression(self, start: int, name: str, depth: int) -> int:
        """Match an expression, and remember the result: `NOTA$(NOTA$(…` would be read 2ⁿ times."""
        known = self.expressions.get((start, depth))
        if known:
            end, output, self.stopped_at = known
            self.output += output
            return end
        written = len(self.output)
        typed = self.typed
        end = self.rule(start, name, depth)
        if self.typed is typed:
            self.expressions[start, depth] = end, self.output[written:], self.stopped_at
        return end

    def unless(self, position: int, name: str, depth: int) -> int:
        written, furthest, expected = len(self.output), self.furthest, set(self.expected)
        is_there = self.rule(position, name, depth) != _FAILED
        del self.output[written:]
        self.furthest, self.expected = furthest, expected
        return _FAILED if is_there else position

    def operator(self, position: int, wanted: tuple[str, dict[int, int]], _: int) -> int:
        symbol, codes = wanted
        (found, _operand), start, end, _name_end = self.words.get(position) or self.word(position)
        if start > position and symbol[0] == "~":
            return self.fail(position, symbol)
        if found not in codes:
            return self.fail(start, symbol)
        self.output.append(codes[found])
        return end

    def function_name(self, position: int, _symbol: str, _: int) -> int:
        """Match a function's name, unless it is just the start of a longer name."""
        (found, _operand), _start, end, _name_end = self.words.get(position) or self.word(position)
        if found and self.dialect.operators[found].kind == "function":
            following = self.code[end]
            if self.code[end - 1] == "(" or not (following.isascii() and following.isalnum()):
                return end
        return _FAILED

    def variable(self, position: int, symbol: str, _: int) -> int:
        (_found, operand), start, _end, end = self.words.get(position) or self.word(position)
        is_label = symbol == "<label>"
        if operand != ("<variable>" if is_label else symbol):
            self.fail(start, symbol)
            if operand.endswith("variable>"):
                # The machine reads a name to its end before it sees that the type is wrong.
                self.stopped_at = end - (operand == "<string-variable>")
            return _FAILED
        if is_label:
            name = tokens.LABEL_MARK + self.code[start:end]
        else:
            name = self.code[start : end + (operand == "<variable>" and self.code[end] == "(")]
        index = self.variables.setdefault(name, len(self.variables))
        if index >= self.dialect.max_variables:
            raise LineError(
                start,
                f"more than {self.dialect.max_variables} variables (error 4): use fewer, or "
                "delete the variables notes if the listing has any, since they keep unused names",
            )
        self.output += variable_token(index)
        return end

    def number(self, position: int, symbol: str, _: int) -> int:
        start = (self.words.get(position) or self.word(position))[1]
        if self.rewrites and self.code[start] == "$":
            self.word(start + 1)
        is_decimal = self.rewrites and self.code[start] != "$"
        number = self.lexer.number(self.typed if is_decimal else self.code, start)
        if not number:
            return self.fail(start, symbol)
        self.output += number[0]
        return number[1]

    def string(self, position: int, symbol: str, _: int) -> int:
        start = (self.words.get(position) or self.word(position))[1]
        if self.code[start] != '"':
            return self.fail(start, symbol)
        content, end = self.lexer.string(self.text, start)
        if len(content) > tokens.MAX_LINE_BYTES:
            raise LineError(start, "this string is too long for one line (error 14)")
        self.output += bytes([tokens.STRING, len(content)]) + to_bytes(content)
        return end

    def rest_of_line(self, position: int, symbol: str, _: int) -> int:
        # A ruler that has its line to itself keeps none of its dashes, nor even the line end.
        if symbol != "<ruler>" or not self.is_first:
            self.output += to_bytes(self.typed[position:].lstrip(" "))
        return len(self.text)

    def line_start(self, position: int, symbol: str, _: int) -> int:
        return position if self.is_first else self.fail(self.word(position)[1], symbol)

    def next_statement(self, position: int, symbol: str, _: int) -> int:
        start = (self.words.get(position) or self.word(position))[1]
        return self.fail(start, symbol) if self.lexer.number(self.code, start) else position


_READERS = {
    "<variable>": _Parser.variable,
    "<string-variable>": _Parser.variable,
    "<label>": _Parser.variable,
    "<number>": _Parser.number,
    "<string>": _Parser.string,
    "<function-name>": _Parser.function_name,
    "<text>": _Parser.rest_of_line,
    "<ruler>": _Parser.rest_of_line,
    "<line-start>": _Parser.line_start,
    "<statement>": _Parser.next_statement,
}


_OPERAND_KINDS = {
    "<variable>": "<variable>",
    "<label>": "<variable>",
    "<string-variable>": "<string-variable>",
    "<number>": "<number>",
    "<string>": "<string>",
}


class _Grammar(dict[tuple[str | int, _WordKind | None], _Alternatives]):
    """A dialect's rules, narrowed to the alternatives that may start with one kind of word."""

    def __init__(self, dialect: Dialect) -> None:
        self.dialect = dialect
        self.lexer = lexer_of(dialect)

    def __missing__(self, key: tuple[str | int, _WordKind | None]) -> _Alternatives:
        name, kind = key
        self[key] = tuple(
            self.matchers(symbols, kind)
            for symbols in self.dialect.rules[name]
            if kind is None or self.may_start(symbols, kind)
        )
        return self[key]

    def may_start(self, symbols: tuple[str, ...], kind: _WordKind) -> bool:
        if not symbols:
            return True
        first, (operator, operand) = symbols[0], kind
        if self.dialect.is_rule(first):
            return bool(self[first, kind])
        if first in _OPERAND_KINDS:
            return operand == _OPERAND_KINDS[first]
        if first in _READERS or self.is_negation(first):
            return True
        return operator in self.lexer.operators_of(first)

    def matchers(self, symbols: tuple[str, ...], kind: _WordKind | None) -> tuple[_Matcher, ...]:
        """Compile the symbols of one alternative to the functions that match them.

        A first rule that has only one alternative left is replaced by that alternative.
        """
        matchers = tuple(map(self.matcher, symbols))
        is_rule = symbols and self.dialect.is_rule(symbols[0]) and symbols[0] != "expression"
        if kind and is_rule and len(only := self[symbols[0], kind]) == 1:
            inner = ((method, argument, deeper + 1) for method, argument, deeper in only[0])
            return (*inner, *matchers[1:])
        return matchers

    def matcher(self, symbol: str) -> _Matcher:
        if self.dialect.is_rule(symbol):
            return _Parser.expression if symbol == "expression" else _Parser.rule, symbol, 1
        if symbol in _READERS:
            return _READERS[symbol], symbol, 1
        if self.is_negation(symbol):
            return _Parser.unless, symbol[1:], 1
        return _Parser.operator, (symbol, self.lexer.operators_of(symbol)), 1

    def is_negation(self, symbol: str) -> bool:
        return symbol[0] == "!" and self.dialect.is_rule(symbol[1:])


@cache
def _grammar_of(dialect: Dialect) -> _Grammar:
    return _Grammar(dialect)
