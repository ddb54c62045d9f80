"""The syntax tree. Nodes never change: a transform makes new ones with `_replace`.

>>> from a8kit.basic import tokenize
>>> from a8kit.basic.source_map import syntax_tree
>>> [line] = syntax_tree(tokenize("10 IF A>B(1) THEN 10")).lines
>>> [(each.keyword, each.variables, len(each.targets)) for each in line.statements]
[('IF', ('A', 'B('), 1)]
"""

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import NamedTuple, TypeAlias

from a8kit.basic import numbers
from a8kit.basic.dialects import Dialect
from a8kit.basic.dialects.model import Action, Keyword
from a8kit.diagnostics import Span


class Number(NamedTuple):
    span: Span
    bcd: bytes
    is_hex: bool = False

    @property
    def value(self) -> int | float:
        return numbers.from_bcd(self.bcd)


class String(NamedTuple):
    span: Span
    value: bytes


class Variable(NamedTuple):
    """A number `A`, a string `A$` or an array `A(`. A string's subscripts pick a part of it."""

    span: Span
    name: str
    subscripts: tuple["Expression", ...] = ()


class Label(NamedTuple):
    """The name of a line or a procedure."""

    span: Span
    name: str


class Call(NamedTuple):
    """A function call. One with no arguments, such as TIME or %1, has no brackets either."""

    span: Span
    function: str
    arguments: tuple["Expression", ...] = ()


class Prefix(NamedTuple):
    """A sign or NOT. Operators go by their names in the dialect, such as "-@sign"."""

    span: Span
    operator: str
    operand: "Expression"


class Binary(NamedTuple):
    span: Span
    operator: str
    left: "Expression"
    right: "Expression"


class Group(NamedTuple):
    """An expression in explicit brackets. The emitter adds any others that precedence needs."""

    span: Span
    inner: "Expression"


Expression: TypeAlias = Number | String | Variable | Label | Call | Prefix | Binary | Group


class Punctuation(NamedTuple):
    """What stands between arguments, by its name in the dialect: ",", "#", "TO", "=@number"..."""

    span: Span
    name: str


class Text(NamedTuple):
    """What a REM, a DATA or a stored error holds, with its line end if it has one."""

    span: Span
    value: bytes


class Unparsed(NamedTuple):
    """An unparsable part: a mistyped statement's text, or tokens in an impossible order."""

    span: Span
    mentions: tuple[str, ...]
    """The words or tokens in it that may be names of variables or labels."""
    tokens: tuple["Variable | Label | bytes", ...] | None = None
    """The tokens that make no sense, or None if it is text, from which no program can be made."""


Part: TypeAlias = Expression | Punctuation | Text | Unparsed


class Argument(NamedTuple):
    """An expression, and what it is to its statement: see `Keyword.roles`."""

    role: str
    value: Expression


class _StatementFields(NamedTuple):
    span: Span
    """The statement's place, from the keyword to the last part, without the closing colon."""
    code: int
    row: Keyword
    """Its row in the dialect's table."""
    parts: tuple[Part, ...]
    offset: int = 0
    """Where it starts in its tokenized line: the first is at 3, and its token is one further."""
    is_negated: bool = False
    """Whether a transform has made this IF test the opposite of its author's condition."""


class StatementNode(_StatementFields):
    """One statement. What follows THEN is a statement of its own, unless it is a line number.

    It is a subclass because a `NamedTuple` itself has no room to cache its properties.
    """

    @cached_property
    def nodes(self) -> list[Part]:
        """Every node in it but the punctuation, in the order of the text."""
        return [node for part in self.parts if type(part) is not Punctuation for node in walk(part)]

    @property
    def keyword(self) -> str:
        """The statement's name: LET for any assignment, and ERROR for one that is a
        syntax error.
        """
        return self.row.name

    @property
    def action(self) -> Action:
        """What it does: "if", "on", "remark", "data", "goto" and so on."""
        return self.row.action

    @cached_property
    def arguments(self) -> list[Argument]:
        arguments = []
        position = 0
        follows_hash = False
        for part in self.parts:
            if isinstance(part, Punctuation | Text | Unparsed):
                follows_hash = isinstance(part, Punctuation) and part.name == "#"
            elif follows_hash and not isinstance(part, Label):
                arguments.append(Argument("channel", part))
            else:
                role = self.row.role(position)
                is_file = self.action == "list" and is_string(part)
                arguments.append(Argument("file" if is_file else role, part))
                position += 1
        return arguments

    @property
    def targets(self) -> list[Expression]:
        """The arguments that name a line, by its number or its label."""
        if "line" not in self.row.roles:
            return []
        return [value for role, value in self.arguments if role == "line"]

    @property
    def variables(self) -> tuple[str, ...]:
        """The names of the variables that it mentions, each once, in order."""
        return tuple({node.name: None for node in self.nodes if isinstance(node, Variable)})

    @property
    def is_broken(self) -> bool:
        """Whether the statement is a stored syntax error, or has an unparsable part."""
        return self.action == "error" or any(isinstance(part, Unparsed) for part in self.parts)

    def has(self, *punctuation: str) -> bool:
        """Whether the statement has any of these punctuation marks. An IF without "THEN" opens a
        block.
        """
        return any(type(part) is Punctuation and part.name in punctuation for part in self.parts)


UNNUMBERED = -1
"""The `number` of a source line that has no line number."""


class LineNode(NamedTuple):
    span: Span
    """The place of the line's number."""
    number: int
    statements: tuple[StatementNode, ...]


class Tree(NamedTuple):
    """A whole program."""

    dialect: Dialect
    lines: tuple[LineNode, ...]
    names: tuple[str, ...] = ()
    """The name table to start from, as `Program.marked_names`. Any that it lacks are added."""


def is_string(node: Expression) -> bool:
    """Whether an expression's value is a string."""
    if isinstance(node, Call):
        return "$" in node.function
    return isinstance(node, String) or (isinstance(node, Variable) and node.name.endswith("$"))


def ungrouped(node: Expression) -> Expression:
    """The expression without any brackets that enclose the whole of it."""
    while isinstance(node, Group):
        node = node.inner
    return node


def children(node: Part) -> tuple[Expression, ...]:
    if isinstance(node, Binary):
        return node.left, node.right
    if isinstance(node, Variable):
        return node.subscripts
    if isinstance(node, Call):
        return node.arguments
    if isinstance(node, Prefix):
        return (node.operand,)
    if isinstance(node, Unparsed):
        return tuple(token for token in node.tokens or () if not isinstance(token, bytes))
    return (node.inner,) if isinstance(node, Group) else ()


def walk(node: Part) -> Iterator[Part]:
    """The node and all that is under it. Each comes before its children, and those in order."""
    pending = [node]
    while pending:
        yield (node := pending.pop())
        pending += reversed(children(node))


def rewrite(statement: StatementNode, change: Callable[[Expression], Expression]) -> StatementNode:
    """The statement with `change` applied to every expression in it, the innermost first."""

    def visit(node: Expression) -> Expression:
        if isinstance(node, Binary):
            node = node._replace(left=visit(node.left), right=visit(node.right))
        elif isinstance(node, Variable) and node.subscripts:
            node = node._replace(subscripts=tuple(map(visit, node.subscripts)))
        elif isinstance(node, Call):
            node = node._replace(arguments=tuple(map(visit, node.arguments)))
        elif isinstance(node, Prefix):
            node = node._replace(operand=visit(node.operand))
        elif isinstance(node, Group):
            node = node._replace(inner=visit(node.inner))
        return change(node)

    parts = (
        part if isinstance(part, Punctuation | Text | Unparsed) else visit(part)
        for part in statement.parts
    )
    return statement._replace(parts=tuple(parts))
