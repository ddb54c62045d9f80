"""Builds the code for one statement, with temporary variables for what must be worked out first."""

from a8kit.basic.compiler import items
from a8kit.basic.compiler.items import GENERATED, Item, fits, measure
from a8kit.basic.dialects import DEFAULT
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression, StatementNode, is_string
from a8kit.diagnostics import Diagnostic, Span, diagnostic

# An assignment is measured with this, before its own variable has been chosen.
_LONGEST_TEMPORARY = tree.Variable(Span("", 0, 0, 0), "TEMP100=")


class Builder:
    def __init__(self, errors: list[Diagnostic]) -> None:
        self.errors = errors
        self.begin(Span("", 0, 0, 0))

    def begin(self, span: Span) -> None:
        """Reset the builder, to compile the source statement at `span`."""
        self.span = span
        self.before: list[Item] = []
        """What must run before the statement, to work out parts of its expressions."""
        self.temporaries = {"": 0, "$": 0}
        """How many temporary numbers and strings the current statement has taken."""

    def take_before(self) -> list[Item]:
        taken, self.before = self.before, []
        return taken

    def shortened(self, statement: StatementNode) -> StatementNode:
        """Make a statement fit a line, by moving its largest subexpressions into temporaries."""
        while not fits(*measure(statement.keyword, statement.parts)):
            sizes = [
                (size, node)
                for part in statement.parts
                for node in tree.walk(part)
                if isinstance(node, tree.Binary | tree.Call) and not is_string(node)
                if fits(*(size := measure("LET", [_LONGEST_TEMPORARY, node])))
            ]
            if not sizes:
                break
            largest = max(sizes, key=lambda each: each[0])[1]
            statement = _replaced(statement, largest, self.in_variable(largest))
        return statement

    @property
    def own_span(self) -> Span:
        """The current span with line 0, for generated code that coverage must not count."""
        return self.span._replace(line=0)

    def refuse(self, span: Span, word: str) -> None:
        message = f"{word} can't be compiled to {DEFAULT.title}"
        self.errors.append(diagnostic(span, message, "target"))

    def code(self, text: str, **values: Expression) -> list[StatementNode]:
        return items.statements(text, self.span, **values)

    def formula(self, text: str, **values: Expression) -> Expression:
        return items.expression(text, self.span, **values)

    def apart(self, node: Expression) -> Expression:
        """If `node` is a USR call, assign it to a temporary beforehand, and return the temporary.

        Atari BASIC doesn't reset its count of commas after USR. A subscript or another USR later in
        the same expression would take the wrong number of arguments, and may crash the machine.
        """
        return self.in_variable(node) if _is_usr(node) else node

    def without_usr(self, node: Expression) -> Expression:
        """Make an argument safe to pass to USR, by evaluating it beforehand if it calls USR.

        `apart` explains why.
        """
        return self.settled(node) if any(map(_is_usr, tree.walk(node))) else node

    def rejoined(self, statement: StatementNode) -> StatementNode:
        """Inline the USR call that `apart` last moved out, where that is safe, to save run time."""
        last = self.before[-1] if self.before else None
        if not isinstance(last, StatementNode) or not _is_usr(last.parts[-1]):
            return statement
        variable, call = (value for _role, value in last.arguments)
        nodes = [node for part in statement.parts for node in tree.walk(part)]
        is_at_risk = any(
            _is_usr(it) or (isinstance(it, tree.Variable) and it.subscripts) for it in nodes
        )
        if is_at_risk or nodes.count(variable) != 1 or statement.keyword == "POINT":
            return statement
        joined = _replaced(statement, variable, call)
        if not fits(*measure(joined.keyword, joined.parts)):
            return statement
        self.before.pop()
        return joined

    def temporary(self, suffix: str = "") -> tree.Variable:
        """A variable that nothing else in the current statement uses."""
        self.temporaries[suffix] += 1
        return tree.Variable(self.span, f"{GENERATED}TEMP{self.temporaries[suffix]}{suffix}")

    def settled(self, node: Expression) -> Expression:
        """Return a form of `node` that is cheap and safe to evaluate more than once.

        Numeric parts that are not constants or plain variables are assigned to temporaries first.
        """
        if isinstance(node, tree.Variable) and is_string(node):
            return node._replace(subscripts=tuple(map(self.settled, node.subscripts)))
        if isinstance(node, tree.Call) and is_string(node):
            return node._replace(arguments=tuple(map(self.settled, node.arguments)))
        node = tree.ungrouped(node)
        return node if isinstance(node, tree.Number | tree.String) else self.in_variable(node)

    def in_variable(self, node: Expression) -> Expression:
        if isinstance(node, tree.Variable) and not node.subscripts:
            return node
        variable = self.temporary()
        self.before += self.code("A=B", A=variable, B=node)
        return variable


def _is_usr(node: tree.Part) -> bool:
    return isinstance(node, tree.Call) and node.function == "USR"


def _replaced(statement: StatementNode, old: Expression, new: Expression) -> StatementNode:
    """Replace one expression in a statement.

    Only the first is replaced: two that look alike, such as RND(0), may differ in value.
    """
    pending = [new]
    return tree.rewrite(statement, lambda node: pending.pop() if pending and node == old else node)
