"""Folds constants and drops brackets, where every interpreter is sure to get the same value."""

from a8kit.basic.analysis.constants import (
    COMPARISONS,
    SMALL_CONSTANTS,
    fixed_value,
    is_ambiguous_not,
    literal,
    rounded,
)
from a8kit.basic.minifier import nodes
from a8kit.basic.minifier.draft import Draft
from a8kit.basic.minifier.measures import Measure
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode

_UNTYPABLE = (ord('"'), 0x9B)
_FOLDED_FUNCTIONS = ("INT", "TRUNC", "ABS", "SGN", "FRAC", "SQR", "LEN", "ASC")


def simplified(draft: Draft, measure: Measure) -> Draft:
    """Fold the constants and drop the redundant brackets in every expression."""
    draft = draft.with_each(_Simplifier(draft, measure).statement)
    # In a listing, %1 takes more characters than 1, so there each plan decides for itself.
    uses_small_constants = nodes.has_small_constants(draft.dialect) and not measure.is_text
    return draft.with_each(with_small_constants) if uses_small_constants else draft


def with_small_constants(statement: StatementNode) -> StatementNode:
    """Write the numbers 0 to 3 as %0 to %3, except after THEN, where only a plain number can be
    typed.
    """

    def change(node: Expression, _parent: Expression | None) -> Expression:
        if type(node) is tree.Number and (value := nodes.value_of(node.bcd)) in (0, 1, 2, 3):
            is_target = statement.action == "if" and node is statement.parts[-1]
            if not (is_target and nodes.guards_line(statement)):
                return tree.Call(node.span, f"%{value}")
        return node

    return nodes.rewritten(statement, change)


class _Simplifier:
    def __init__(self, draft: Draft, measure: Measure) -> None:
        self.dialect = draft.dialect

        self.measure = measure
        self.any_variable = next(
            (
                node
                for statement in draft.statements()
                for node, _parent in nodes.with_parents(statement)
                if type(node) is tree.Variable and node.name[-1] not in "$("
            ),
            None,
        )

    def statement(self, statement: StatementNode) -> StatementNode:
        if any(is_ambiguous_not(node) for node, _parent in nodes.with_parents(statement)):
            return statement
        return nodes.rewritten(statement, self.change)

    def change(self, node: Expression, parent: Expression | None) -> Expression:
        if type(node) is tree.Number:
            if node.bcd[0] & nodes.SIGN_BIT and node.value:
                return _with_sign_apart(node, parent)
            return tree.Number(node.span, node.bcd) if node.is_hex else node
        if type(node) is tree.Binary:
            if type(node.left) is tree.Group and self.is_idle(node.left, node, is_left=True):
                node = node._replace(left=node.left.inner)
            if type(node.right) is tree.Group and self.is_idle(node.right, node, is_left=False):
                node = node._replace(right=node.right.inner)
            return self.folded(node)
        if type(node) is tree.Group:
            is_operand = isinstance(parent, tree.Binary | tree.Prefix)
            return node if is_operand and not _is_single(node.inner) else node.inner
        if type(node) is tree.Prefix:
            return self.folded(node)
        return self.call(node, parent) if type(node) is tree.Call else node

    def call(self, call: tree.Call, parent: Expression | None) -> Expression:
        if call.function in SMALL_CONSTANTS:
            return nodes.number(SMALL_CONSTANTS[call.function], call.span)
        if call.function in _FOLDED_FUNCTIONS:
            return self.folded(call)
        value = literal(call.arguments[0]) if call.arguments else None
        if value is None:
            return call
        if call.function == "RND" and "RND@bare" in self.dialect.operator_codes:
            return tree.Call(call.span, "RND@bare")
        if call.function in ("RND", "FRE") and self.any_variable and not self.measure.is_text:
            # These ignore their argument, and a variable takes one byte.
            return call._replace(arguments=(self.any_variable,))
        if call.function == "CHR$" and 0 <= value <= 0xFFFF and _takes_any_string(parent):
            # CHR$ takes the low byte.
            code = rounded(value) & 0xFF
            if not (self.measure.is_text and code in _UNTYPABLE):
                return tree.String(call.span, bytes([code]))
        return call

    def folded(self, node: tree.Binary | tree.Prefix | tree.Call) -> Expression:
        operands = tree.children(node)
        if not all(map(_is_constant, operands)):
            return node
        value = fixed_value(node)
        if value is None:
            return node
        result: Expression = nodes.number(abs(value), node.span)
        if value < 0:
            result = tree.Prefix(node.span, "-@sign", result)
        return result if self.measure.expression(result) <= self.measure.expression(node) else node

    def is_idle(self, group: tree.Group, parent: tree.Binary, is_left: bool) -> bool:
        """Whether a pair of brackets can be dropped.

        Interpreters differ on how tightly signs, NOT and ^ bind, so those keep brackets.
        """
        inner = group.inner
        if not isinstance(inner, tree.Binary) or "^" in (inner.operator, parent.operator):
            return False
        if _is_open(inner):
            return False
        if inner.operator.endswith("@compare"):
            return parent.operator in ("AND", "OR")
        inside = nodes.precedence(self.dialect, inner.operator)
        outside = nodes.precedence(self.dialect, parent.operator)
        is_chain = inside == outside and is_left and inner.operator not in COMPARISONS
        return inside > outside or is_chain


def _with_sign_apart(number: tree.Number, parent: Expression | None) -> Expression:
    """Write a negative constant as a sign and a number.

    Some tools store -5 as one constant, which most editors can't be made to do.
    """
    signed = tree.Prefix(number.span, "-@sign", nodes.negated(number))
    is_bound = isinstance(parent, tree.Prefix) or getattr(parent, "operator", "") == "^"
    return tree.Group(number.span, signed) if is_bound else signed


def _is_single(node: Expression) -> bool:
    return not isinstance(node, tree.Binary | tree.Prefix)


def _is_open(node: Expression) -> bool:
    """Whether an expression has a sign or a NOT outside all brackets."""
    if isinstance(node, tree.Binary):
        return _is_open(node.left) or _is_open(node.right)
    return isinstance(node, tree.Prefix)


def _is_constant(node: Expression) -> bool:
    if type(node) is tree.Group:
        return _is_constant(node.inner)
    if type(node) is tree.Prefix:
        return node.operator == "-@sign" and type(node.operand) is tree.Number
    return type(node) is tree.Number or type(node) is tree.String


def _takes_any_string(parent: Expression | None) -> bool:
    """Whether CHR$(n) may become a string literal under this parent, with the same result.

    CHR$ and STR$ share one buffer, which shows if two are compared, or ADR is taken of one.
    """
    if isinstance(parent, tree.Binary):
        return any(isinstance(side, tree.Variable | tree.String) for side in tree.children(parent))
    return parent is None
