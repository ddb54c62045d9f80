"""Reads the expressions of the source form, where a name may begin with a keyword."""

import re
from collections.abc import Collection
from functools import cache

from a8kit.basic.dialects import Dialect
from a8kit.basic.source.constants import Constants
from a8kit.basic.source.cursor import NAME, Cursor
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, is_string

_MAX_OPERANDS = 127  # Each takes a byte, and so does what separates it from the next.
_VARIABLE = re.compile(f"{NAME.pattern}[$(]?")

# The types of each function's arguments, as a pattern: n is a number and s a string.
_ONE_NUMBER = "n", "a number"
_SIGNATURES = (
    dict.fromkeys(("ASC", "VAL", "LEN", "ADR", "DEC"), ("s", "a string"))
    | dict.fromkeys(("INSTR", "UINSTR"), ("ssn?", "two strings, and perhaps a number"))
    | {"USR": ("n+", "numbers")}
)


@cache
def _operators(dialect: Dialect, *kinds: str) -> tuple[re.Pattern[str], dict[str, str]]:
    """A pattern for the operators of these kinds, and their names by their spellings."""
    rows = reversed([row for row in dialect.operators.values() if row.kind in kinds])
    names = {row.spelling: row.name for row in rows}
    longest_first = sorted(names, key=len, reverse=True)
    return re.compile("|".join(map(re.escape, longest_first)) or "(?!)"), names


class ExpressionReader:
    def __init__(self, cursor: Cursor, dialect: Dialect, constants: Constants) -> None:
        self.cursor = cursor
        self.dialect = dialect
        self.constants = constants
        self.needs_whole_words = False
        """Whether a keyword must end where a name would. If not, NOTA is NOT A."""
        self.sure_names: Collection[str] = ()
        """Words that are read as variables even where they could be read as keywords."""
        self.read_as_keywords: set[str] = set()
        self.operand_count = 0

    def is_at_word_end(self, keyword: str) -> bool:
        """Whether this keyword, which is next in the text, may be taken."""
        following = self.cursor.code[self.cursor.position + len(keyword)]
        is_joined = keyword[-1].isalpha() and (following.isalnum() or following in "_$")
        return not (is_joined and self.needs_whole_words)

    def operator(self, *kinds: str) -> tuple[str, str]:
        """The spelling and the name of the operator that is next, if it is of these kinds."""
        pattern, names = _operators(self.dialect, *kinds)
        found = pattern.match(self.cursor.code, self.cursor.position)
        return (found[0], names[found[0]]) if found and self.is_at_word_end(found[0]) else ("", "")

    def precedence(self, name: str) -> int:
        return self.dialect.operators[self.dialect.operator_codes[name]].precedence

    def number(self, above: int = 0) -> Expression:
        start = self.cursor.position
        node = self.either(above)
        if is_string(node):
            self.cursor.fail("expected a number, not a string", start)
        return node

    def string(self) -> Expression:
        start = self.cursor.position
        node = self.operand()
        if not is_string(node):
            self.cursor.fail("expected a string, not a number", start)
        return node

    def either(self, above: int = 0) -> Expression:
        """Read a number or string expression, up to an operator of precedence `above` or lower."""
        cursor, start = self.cursor, self.cursor.position
        left = self.operand()
        if is_string(left):
            spelling, name = self.operator("binary")
            if f"{name}@compare" not in self.dialect.operator_codes:
                return left
            cursor.take(spelling)
            right = self.string()
            left = tree.Binary(cursor.span(start), f"{name}@compare", left, right)
        while True:
            spelling, name = self.operator("binary")
            if not name or self.precedence(name) <= above:
                return left
            cursor.take(spelling)
            right = self.number(self.precedence(name))
            left = tree.Binary(cursor.span(start), name, left, right)

    def operand(self) -> Expression:
        cursor, start = self.cursor, self.cursor.position
        self.operand_count += 1
        if self.operand_count > _MAX_OPERANDS:
            cursor.fail("this statement is too long for one line of BASIC: split it")
        if constant := self.constant():
            return constant
        if cursor.take("("):
            inner = self.number()
            cursor.expect(")")
            return tree.Group(cursor.span(start), inner)
        word = _VARIABLE.match(cursor.code, start)
        if not (word and word[0] in self.sure_names) and (node := self.keyword()):
            self.read_as_keywords.update([word[0]] if word else [])
            return node
        if not word:
            cursor.fail("expected an expression")
        return self.variable()

    def constant(self) -> Expression | None:
        return self.constants.use(self.cursor) or self.cursor.number() or self.cursor.string()

    def keyword(self) -> Expression | None:
        """Read a function, a sign with its operand, or a constant such as TIME."""
        cursor, start = self.cursor, self.cursor.position
        spelling, name = self.operator("function")
        if name and cursor.take(spelling) and cursor.take("("):
            arguments = self.arguments()
            pattern, wanted = _SIGNATURES.get(name, _ONE_NUMBER)
            if not re.fullmatch(pattern, "".join("ns"[is_string(each)] for each in arguments)):
                cursor.fail(f"{name} takes {wanted}", cursor.end - 1)
            return tree.Call(cursor.span(start), name, arguments)
        cursor.position = start
        spelling, name = self.operator("constant")
        if name and cursor.take(spelling):
            return tree.Call(cursor.span(start), name)
        spelling, name = self.operator("prefix")
        if name and cursor.take(spelling):
            inner = self.number(self.precedence(name))
            return tree.Prefix(cursor.span(start), name, inner)
        return None

    def arguments(self) -> tuple[Expression, ...]:
        """Read the arguments that follow an opening bracket, and the closing one."""
        found = [self.either()]
        while self.cursor.take(","):
            found.append(self.either())
        self.cursor.expect(")")
        return tuple(found)

    def variable(self, with_subscripts: bool = True) -> tree.Variable:
        cursor, start = self.cursor, self.cursor.position
        word = cursor.match(_VARIABLE)
        if not word:
            cursor.fail("expected a variable")
        name = word[0]
        subscripts: tuple[Expression, ...] = ()
        if name.endswith("(") and not with_subscripts:
            cursor.fail("an array can't be used here: use a plain variable", cursor.end - 1)
        if with_subscripts and (name.endswith("(") or (name.endswith("$") and cursor.take("("))):
            subscripts = self.arguments()
            if len(subscripts) > 2 or any(map(is_string, subscripts)):
                cursor.fail("expected one or two numbers in the brackets", cursor.end - 1)
        return tree.Variable(cursor.span(start), name, subscripts)


def regrouped(whole: tree.Tree) -> tree.Tree:
    """Regroup a tree's operators by `whole.dialect`'s precedence: NOT A=B may become (NOT A)=B."""
    precedences = {row.name: row.precedence for row in whole.dialect.operators.values()}

    def regroup(node: Expression) -> Expression:
        if not isinstance(node, tree.Prefix | tree.Binary):
            return node
        last = node.right if isinstance(node, tree.Binary) else node.operand
        if not isinstance(last, tree.Binary) or not {node.operator, last.operator} <= {
            *precedences
        }:
            return node
        if precedences[last.operator] > precedences[node.operator]:
            return node
        # This operator binds first, so it takes only the left side of the one that follows.
        span = node.span.through(last.left.span)
        if isinstance(node, tree.Binary):
            first: Expression = tree.Binary(span, node.operator, node.left, last.left)
        else:
            first = tree.Prefix(span, node.operator, last.left)
        return tree.Binary(node.span, last.operator, regroup(first), last.right)

    lines = (
        line._replace(statements=tuple(tree.rewrite(each, regroup) for each in line.statements))
        for line in whole.lines
    )
    return whole._replace(lines=tuple(lines))
