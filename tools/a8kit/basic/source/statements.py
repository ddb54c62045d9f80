"""Reads the statements of the source form, by the dialect's own grammar and a few additions."""

import re
from collections.abc import Callable, Collection, Iterator
from typing import Literal

from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.dialects.model import Keyword
from a8kit.basic.source import slips
from a8kit.basic.source.constants import Constants
from a8kit.basic.source.cursor import NAME, Cursor, MistakeError
from a8kit.basic.source.expressions import ExpressionReader
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.lexer import lexer_of
from a8kit.basic.syntax.tree import Expression, Part, is_string

Mode = Literal["", "default", "compatible", "extended"]
"""How a source's names are split from keywords, as `$options mode=` sets it.

With no mode, a name that the program sets is never split up.
"""

ELIF = Keyword("ELIF", "expression end", action="else")
"""The row of an ELIF. `compiler.shorthand` spells it out, with a bare NEXT and the likes of +=."""
COMPOUND_SIGNS = ("+=", "-=", "*=", "/=")

STATEMENT_ENDS = (":", "\n", "'")
_ELIF = re.compile(r"ELIF\b(?!\$|[ \t]*[-+*/]?=)")
_COMPOUND_ASSIGNMENT = re.compile(rf'({NAME.pattern})\$?(?:\([^:\n"\']*?\))?[ \t]*[-+*/]=')
_ASSIGNED_NAME = re.compile(rf"({NAME.pattern})\$?(?:\([^:\n]*?\))? *=")
_SETS_CLOCK = re.compile(r"TIME\$ *=")
_NUMBER_ITEM = r"(?:^|,) *(?:[-+%]?[0-9.][0-9.A-F]*|\$[0-9.A-F]+|@\w+\$?)"
_COMMENT_AFTER_DATA = re.compile(
    rf"(?i)(?:{_NUMBER_ITEM}(?P<mark>[ \t]+')|(?P<spaced>[ \t]+'(?= |$)))"
)
_MAY_BE_COMMENT = re.compile(r"[^,\s'][ \t]+(')[^']*$")
_DEFINED_IN_DATA = re.compile(rf"@({NAME.pattern}\$?)")
_DIGIT = re.compile(r"\.?[0-9$@]|%[0-9]")

# What the source form allows beyond the dialect's grammar. `compiler.procedures` removes it.
_SYNTAX = {
    "PROC": "<label> parameters locals end",
    "EXEC": "<label> values end",
    "TIME$=": "string end",
    "NEXT": "<variable> end | end",
}
_RULES = {
    "parameters": ", parameter more_parameters | , | nothing",
    "locals": "; parameter more_parameters | nothing",
    "more_parameters": ", parameter more_parameters | nothing",
    "values": ", item values | nothing",
    "jump": "GOTO lines | GOSUB lines | EXEC labels | GO# labels",
    "lines": "line more_lines",
    "more_lines": ", lines | nothing",
    "line": "# <label> | expression",
    "elif": ELIF.syntax,
    "compound": "variable compound_sign expression end | string_variable += string end",
    "compound_sign": " | ".join(COMPOUND_SIGNS),
}
_JUMP = "line end"


def _alternatives(text: str) -> tuple[tuple[str, ...], ...]:
    return tuple(tuple(part.replace("nothing", "").split()) for part in text.split(" | "))


class StatementReader:
    def __init__(self, cursor: Cursor, dialect: Dialect, constants: Constants) -> None:
        self.cursor = cursor
        self.dialect = dialect
        self.expressions = expressions = ExpressionReader(cursor, dialect, constants)
        self.mode: Mode = ""
        self.declared: Collection[str] = ()
        """The names that the program sets, and that an earlier reading took for keywords."""
        self.procedures = slips.procedure_names(cursor)
        self.parts: list[Part] = []
        self.mistakes: list[MistakeError] = []
        self.rules = dialect.rules | {name: _alternatives(text) for name, text in _RULES.items()}
        for code, row in dialect.statements.items():
            if row.name in _SYNTAX or row.name in ("GOTO", "GO TO", "GOSUB"):
                self.rules[code] = _alternatives(_SYNTAX.get(row.name, _JUMP))
        self.readers: dict[str, Callable[[], Part | None]] = {
            "expression": expressions.number,
            "string": expressions.string,
            "item": expressions.either,
            "variable": lambda: self.variable(wants_string=False, with_subscripts=True),
            "string_variable": lambda: self.variable(wants_string=True, with_subscripts=True),
            "<variable>": lambda: self.variable(wants_string=False, with_subscripts=False),
            "<string-variable>": lambda: self.variable(wants_string=True, with_subscripts=False),
            "declaration": self.declaration,
            "parameter": self.parameter,
            "<label>": self.label,
            "<number>": lambda: self.constant(tree.Number, "expected a line number"),
            "<string>": lambda: self.constant(tree.String, "expected a string"),
            "<line-start>": lambda: None,
            "<statement>": self.consequence,
            "end": self.end,
        }

    def statement(self) -> tree.StatementNode | None:
        """The statement at the cursor, or None for a remark. The cursor stops at any colon."""
        cursor, start = self.cursor, self.cursor.position
        self.mistakes = []
        compound = _COMPOUND_ASSIGNMENT.match(cursor.code, start)
        if statement := self.else_if():
            return statement
        if self.mode != "compatible":
            # This comes first, and alone, or REMAINING+=1 would be a remark.
            if compound and compound[1] not in self.dialect.statement_codes:
                if statement := self.compound_assignment(start):
                    return statement
                raise self.likeliest_mistake(start)
            slips.refuse_lookalike(cursor, self.dialect.statement_codes, self.procedures)
        for needs_whole_words in (True,) if self.mode == "extended" else (False, True):
            self.expressions.needs_whole_words = needs_whole_words
            cursor.position = start
            for code, keyword_end in list(self.candidates(start)):
                cursor.move_to(keyword_end)
                self.parts, self.expressions.operand_count = [], 0
                row = self.dialect.statements[code]
                if row.action == "remark":
                    cursor.move_to(cursor.row_end)
                    return None
                if row.action == "data":
                    self.parts.append(self.data())
                elif not self.rule(code):
                    continue
                return tree.StatementNode(cursor.span(start), code, row, tuple(self.parts))
        if compound and (statement := self.compound_assignment(start)):
            return statement
        raise slips.explained(self.likeliest_mistake(start), cursor, start)

    def else_if(self) -> tree.StatementNode | None:
        """Read an ELIF, if one is next. ELIF is a variable where it is being set."""
        cursor, start = self.cursor, self.cursor.position
        if not _ELIF.match(cursor.code, start):
            return None
        if cursor.sees("ELIF("):
            if "ELIF(" in self.declared:
                return None
            self.expressions.read_as_keywords.add("ELIF(")
        cursor.take("ELIF")
        code = self.dialect.statement_codes["ELSE"]
        if statement := self.by_rule("elif", start, code, ELIF):
            return statement
        raise slips.explained(self.likeliest_mistake(start), cursor, start)

    def compound_assignment(self, start: int) -> tree.StatementNode | None:
        self.cursor.position = start
        code = tokens.IMPLIED_LET
        return self.by_rule("compound", start, code, self.dialect.statements[code])

    def by_rule(self, rule: str, start: int, code: int, row: Keyword) -> tree.StatementNode | None:
        for needs_whole_words in (True,) if self.mode == "extended" else (False, True):
            self.expressions.needs_whole_words = needs_whole_words
            self.parts, self.expressions.operand_count = [], 0
            if self.rule(rule):
                return tree.StatementNode(self.cursor.span(start), code, row, tuple(self.parts))
        return None

    def candidates(self, start: int) -> Iterator[tuple[int, int]]:
        """The statements to try, in order, each with the place where its keyword ends."""
        code = self.cursor.code
        first, first_end = lexer_of(self.dialect).statement(code[start : start + 12], 0)
        row = self.dialect.statements[first]
        assigned = _ASSIGNED_NAME.match(code, start)
        # IF(A)=1 is a condition, though it looks like an assignment to an array.
        is_condition = row.action in ("if", "while", "until") and code[start + first_end] == "("
        if clock := _SETS_CLOCK.match(code, start):
            yield self.dialect.statement_codes["TIME$="], clock.end()
            return
        assigns_first = assigned and self.mode != "compatible" and not is_condition
        if assigns_first:
            yield tokens.IMPLIED_LET, start
            # A mistake in REMAINING=... must not pass for a remark.
            if assigned and row.holds_text and assigned[1] != row.name:
                return
        if first != tokens.IMPLIED_LET and code[start + first_end - 1] == ".":
            yield first, start + first_end
        spelt = [
            (len(name), number)
            for name, number in self.dialect.statement_codes.items()
            if code.startswith(name, start)
            and number != tokens.SYNTAX_ERROR
            and self.expressions.is_at_word_end(name)
        ]
        yield from ((number, start + length) for length, number in sorted(spelt, reverse=True))
        if assigned and not assigns_first:
            yield tokens.IMPLIED_LET, start

    def likeliest_mistake(self, start: int) -> MistakeError:
        """Pick the error to report when no parse of a statement works.

        A specific message comes first. Failing that, the parse that got furthest was most likely
        meant.
        """
        word = NAME.match(self.cursor.code, start)
        is_known = word and (
            word[0] in self.dialect.statement_codes
            or word[0] == ELIF.name
            or _ASSIGNED_NAME.match(self.cursor.code, start)
            or _COMPOUND_ASSIGNMENT.match(self.cursor.code, start)
            or self.cursor.code[word.end()] in ".#"
        )
        if not self.mistakes or (word and not is_known):
            found = f"{word[0]} is not a statement" if word else "expected a statement"
            return MistakeError(start, found)
        # A specific message says more than a list of what was expected.
        if specific := [each for each in self.mistakes if not each.message.startswith("expected")]:
            return specific[0]
        position = max(each.position for each in self.mistakes)
        wanted = {
            each.message.removeprefix("expected "): None
            for each in self.mistakes
            if each.position == position
        }
        return MistakeError(position, f"expected {' or '.join(wanted)}")

    def rule(self, name: str | int) -> bool:
        cursor = self.cursor
        position, end, count = cursor.position, cursor.end, len(self.parts)
        operand_count = self.expressions.operand_count
        for symbols in self.rules[name]:
            if all(map(self.symbol, symbols)):
                return True
            cursor.position, cursor.end = position, end
            self.expressions.operand_count = operand_count
            del self.parts[count:]
        return False

    def symbol(self, symbol: str) -> bool:
        if symbol in self.rules and symbol not in self.readers:
            return self.rule(symbol)
        try:
            part = self.readers[symbol]() if symbol in self.readers else self.punctuation(symbol)
        except MistakeError as mistake:
            self.mistakes.append(mistake)
            return False
        self.parts += [part] if part else []
        return True

    def punctuation(self, name: str) -> tree.Punctuation:
        cursor, start = self.cursor, self.cursor.position
        spelling = name.partition("@")[0]
        if not (cursor.sees(spelling) and self.expressions.is_at_word_end(spelling)):
            cursor.fail(f"expected {spelling}" if spelling.isalpha() else f'expected "{spelling}"')
        cursor.take(spelling)
        return tree.Punctuation(cursor.span(start), name)

    def end(self) -> None:
        if not self.cursor.sees(*STATEMENT_ENDS):
            self.cursor.fail("expected the end of the statement")

    def consequence(self) -> None:
        if self.cursor.sees("\n", ":") or _DIGIT.match(self.cursor.code, self.cursor.position):
            self.cursor.fail("THEN needs a statement or a line number; a block IF has no THEN")

    def variable(self, wants_string: bool, with_subscripts: bool) -> tree.Variable:
        start = self.cursor.position
        node = self.expressions.variable(with_subscripts)
        if is_string(node) != wants_string:
            kind = "string" if wants_string else "numeric"
            self.cursor.fail(f"expected a {kind} variable", start)
        return node

    def declaration(self) -> tree.Variable:
        node = self.expressions.variable()
        if not node.subscripts or (is_string(node) and len(node.subscripts) > 1):
            self.cursor.fail("expected one size in brackets, or two for an array")
        return node

    def parameter(self) -> tree.Variable:
        start = self.cursor.position
        node = self.expressions.variable()
        sizes = [each for each in node.subscripts if not any(map(_varies, tree.walk(each)))]
        if node.name.endswith("(") or (
            is_string(node) and not len(sizes) == len(node.subscripts) == 1
        ):
            self.cursor.fail(
                "this must be a number, or a string with its size, as in A$(10)", start
            )
        return node

    def label(self) -> tree.Label:
        start = self.cursor.position
        name = self.cursor.match(NAME)
        if not name:
            self.cursor.fail("expected a label")
        return tree.Label(self.cursor.span(start), name[0])

    def constant(self, kind: type, complaint: str) -> Expression:
        start = self.cursor.position
        node = self.expressions.constant()
        if node is None or not isinstance(node, kind):
            self.cursor.fail(complaint, start)
        return node

    def data(self) -> tree.Text:
        """Read the items, but not a comment after them, with each @name as its value."""
        cursor, start = self.cursor, self.cursor.position
        text = cursor.text[start : cursor.row_end]
        if comment := _COMMENT_AFTER_DATA.search(text):
            text = text[: comment.start("mark" if comment["mark"] else "spaced")]
        elif doubt := _MAY_BE_COMMENT.search(text):
            advice = (
                "put a blank after it for a comment, or ␣ in place of the one before it for data"
            )
            cursor.fail(f"this ' may start a comment: {advice}", start + doubt.start(1))
        items, position = [], start
        for item in text.split(","):
            items.append(self.data_item(position, position + len(item)))
            position += len(item) + 1
        cursor.move_to(start + len(text))
        return tree.Text(cursor.span(start), b",".join(items) + b"\x9b")

    def data_item(self, start: int, end: int) -> bytes:
        cursor, defined = self.cursor, self.expressions.constants.defined
        names = _DEFINED_IN_DATA.finditer(cursor.code, start, end)
        if not (name := next((it for it in names if it[1] in defined), None)):
            return cursor.atascii(start, end)
        value = defined[name[1]]
        if cursor.code[start:end].strip() != name[0]:
            cursor.fail(f"in DATA, {name[0]} must be a whole item", name.start())
        cursor.move_to(name.start())
        self.expressions.constants.use(cursor)
        if isinstance(value, tree.Number):
            return numbers.format_number(value.bcd).encode()
        if {*value.value} & {*b",\x9b"}:
            cursor.fail(
                f"{name[0]} has a comma or a line end, which would end its item", name.start()
            )
        return value.value


def _varies(node: Part) -> bool:
    return isinstance(node, tree.Variable)
