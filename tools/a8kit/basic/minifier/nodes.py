"""Ways to make, recognize and rewrite nodes, which every pass shares."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from a8kit.basic import numbers
from a8kit.basic.dialects import Dialect
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, Part, StatementNode
from a8kit.diagnostics import Span

NOWHERE = Span("", 0, 0, 0)
"""The span of generated code, which has no place in the source."""


SIGN_BIT = 0x80

_LEAVES = (tree.Punctuation, tree.Text, tree.Unparsed)


_to_bcd = lru_cache(maxsize=4096)(numbers.to_bcd)
value_of = lru_cache(maxsize=4096)(numbers.from_bcd)


def number(value: float, span: Span = NOWHERE) -> tree.Number:
    return tree.Number(span, _to_bcd(value))


def negated(node: tree.Number) -> tree.Number:
    return tree.Number(node.span, bytes([node.bcd[0] ^ SIGN_BIT]) + node.bcd[1:])


def has_small_constants(dialect: Dialect) -> bool:
    return "%0" in dialect.operator_codes


def mark(name: str) -> tree.Punctuation:
    return tree.Punctuation(NOWHERE, name)


def is_mark(part: Part, *names: str) -> bool:
    return type(part) is tree.Punctuation and part.name in names


def separated(parts: Iterable[Part]) -> list[Part]:
    """The parts with commas between them."""
    return [each for part in parts for each in (mark(","), part)][1:]


def make(dialect: Dialect, keyword: str, *parts: Part, span: Span = NOWHERE) -> StatementNode:
    """Make a statement from a keyword and its parts. The keyword "" gives an assignment with no
    LET.
    """
    if keyword:
        code = dialect.statement_codes[keyword]
    else:
        code = next(code for code, row in dialect.statements.items() if row.listed_as == "")
    return StatementNode(span, code, dialect.statements[code], parts)


def with_parts(statement: StatementNode, parts: Iterable[Part]) -> StatementNode:
    span, code, row, _parts, _offset, is_negated = statement
    return StatementNode(span, code, row, tuple(parts), 0, is_negated)


def empty_remark(dialect: Dialect, span: Span) -> StatementNode:
    return make(dialect, "REM", tree.Text(span, b"\x9b"), span=span)


def data_items(statement: StatementNode) -> list[bytes]:
    text = statement.parts[0]
    assert isinstance(text, tree.Text)
    return text.value.removesuffix(b"\x9b").split(b",")


def with_items(statement: StatementNode, items: Iterable[bytes]) -> StatementNode:
    return with_parts(statement, [tree.Text(statement.span, b",".join(items) + b"\x9b")])


def guards_line(statement: StatementNode) -> bool:
    """Whether a statement is an IF that skips the rest of its line when it is false."""
    return statement.row.action == "if" and len(statement.parts) > 1


def precedence(dialect: Dialect, operator: str) -> int:
    return dialect.operators[dialect.operator_codes[operator]].precedence


Change = Callable[[Expression, Expression | None], Expression]


def rewritten(statement: StatementNode, change: Change) -> StatementNode:
    """Apply `change` to every expression, as `tree.rewrite` does, with its parent or None."""

    def visit(node: Expression, parent: Expression | None) -> Expression:
        if type(node) is tree.Binary:
            left, right = visit(node.left, node), visit(node.right, node)
            node = tree.Binary(node.span, node.operator, left, right)
        elif type(node) is tree.Variable:
            if node.subscripts:
                subscripts = tuple([visit(each, node) for each in node.subscripts])
                node = tree.Variable(node.span, node.name, subscripts)
        elif type(node) is tree.Call:
            arguments = tuple([visit(each, node) for each in node.arguments])
            node = tree.Call(node.span, node.function, arguments)
        elif type(node) is tree.Group:
            node = tree.Group(node.span, visit(node.inner, node))
        elif type(node) is tree.Prefix:
            node = tree.Prefix(node.span, node.operator, visit(node.operand, node))
        return change(node, parent)

    parts = [part if isinstance(part, _LEAVES) else visit(part, None) for part in statement.parts]
    return with_parts(statement, parts)


def with_parents(statement: StatementNode) -> list[tuple[Part, Expression | None]]:
    """Every node but the punctuation, in no useful order, with what it is a child of."""
    found: list[tuple[Part, Expression | None]] = [
        (part, None) for part in statement.parts if type(part) is not tree.Punctuation
    ]
    for node, _parent in found:
        if type(node) is tree.Binary:
            found += (node.left, node), (node.right, node)
        elif type(node) is tree.Variable:
            for child in node.subscripts:
                found.append((child, node))
        elif type(node) is tree.Call:
            for child in node.arguments:
                found.append((child, node))
        elif type(node) is tree.Group:
            found.append((node.inner, node))
        elif type(node) is tree.Prefix:
            found.append((node.operand, node))
    return found
