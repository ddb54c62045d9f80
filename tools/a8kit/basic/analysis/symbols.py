"""Where a program uses its variables and names its lines. Most passes build on this."""

from functools import cached_property
from typing import Literal, NamedTuple

from a8kit.basic.analysis.constants import Value, estimate, evaluate, literal, rounded
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Argument, Expression, Statement, Tree

Role = Literal["read", "write", "dim"]

_EDITOR_MODE = (842, 13)  # This POKE makes the screen editor enter the lines that are on screen.


class Step(NamedTuple):
    """A statement in its place in the program."""

    order: int
    """Its index in `Symbols.steps`."""
    line: int
    position: int
    """Its index in its line."""
    statement: Statement
    arguments: list[Argument]


class Use(NamedTuple):
    """One appearance of a variable."""

    step: Step
    node: tree.Variable
    role: Role


class Target(NamedTuple):
    """An argument that stands for a line: by its number, or by its label."""

    step: Step
    node: Expression


def plain_name(node: Expression) -> str | None:
    """The variable's name, if it is just a variable."""
    node = tree.ungrouped(node)
    return node.name if isinstance(node, tree.Variable) and not node.subscripts else None


class Symbols:
    """Facts about a program, each worked out when first asked for."""

    def __init__(self, whole: Tree) -> None:
        self.tree = whole
        self.dialect = whole.dialect
        self.steps: list[Step] = []
        self.line_starts: dict[int, int] = {}
        """The order of each line's first step."""
        for line in whole.lines:
            self.line_starts.setdefault(line.number, len(self.steps))
            for position, each in enumerate(line.statements):
                self.steps.append(
                    Step(len(self.steps), line.number, position, each, each.arguments)
                )

    def doing(self, *actions: str) -> list[Step]:
        return [step for step in self.steps if step.statement.row.action in actions]

    @cached_property
    def nodes(self) -> list[tuple[Step, tree.Part]]:
        """Every node of every statement, in the order of the text."""
        return [
            (step, node)
            for step in self.steps
            for part in step.statement.parts
            if type(part) is not tree.Punctuation
            for node in tree.walk(part)
        ]

    @cached_property
    def uses(self) -> dict[str, list[Use]]:
        """Each variable that the lines mention, in order of first use."""
        roles: dict[int, Role] = {
            id(value): "dim" if role == "dim" else "write"
            for step in self.steps
            for role, value in step.arguments
            if role in ("write", "dim")
        }
        uses: dict[str, list[Use]] = {}
        for step, node in self.nodes:
            if isinstance(node, tree.Variable):
                uses.setdefault(node.name, []).append(Use(step, node, roles.get(id(node), "read")))
        return uses

    @cached_property
    def names_by_role(self) -> dict[Role, set[str]]:
        names: dict[Role, set[str]] = {"read": set(), "write": set(), "dim": set()}
        for name, uses in self.uses.items():
            for use in uses:
                names[use.role].add(name)
        return names

    @cached_property
    def uncertain(self) -> set[str]:
        """The names in mistyped statements. Nothing is certain about a variable among these."""
        unparsed = (node for _step, node in self.nodes if isinstance(node, tree.Unparsed))
        return {name for node in unparsed for name in node.mentions}

    @cached_property
    def has_mistakes(self) -> bool:
        """Whether some statement makes no sense, so that it might lead anywhere."""
        return any(isinstance(node, tree.Unparsed) for _step, node in self.nodes)

    @cached_property
    def targets(self) -> list[Target]:
        return [
            Target(step, _without_idle_brackets(value))
            for step in self.steps
            for role, value in step.arguments
            if role == "line"
        ]

    @cached_property
    def labels(self) -> dict[str, list[Step]]:
        """The statements that define each label or procedure."""
        labels: dict[str, list[Step]] = {}
        for step in self.doing("label", "proc"):
            for _role, value in step.arguments:
                if isinstance(value, tree.Label):
                    labels.setdefault(value.name, []).append(step)
        return labels

    @cached_property
    def assignments(self) -> dict[str, list[Expression]]:
        """The plain variables that only LET ever sets, with what it sets them to."""
        assigned: dict[str, list[Expression]] = {}
        for step in self.doing("assign"):
            if len(step.arguments) == 2 and (name := plain_name(step.arguments[0].value)):
                assigned.setdefault(name, []).append(tree.ungrouped(step.arguments[1].value))
        return {
            name: values
            for name, values in assigned.items()
            if name not in self.uncertain
            and len(values) == sum(use.role == "write" for use in self.uses[name])
        }

    @cached_property
    def literals(self) -> dict[str, list[Expression]]:
        """The variables that are only ever set to plain numbers, with those numbers."""
        return {
            name: values
            for name, values in self.assignments.items()
            if all(literal(value) is not None for value in values)
        }

    @cached_property
    def _one_literal(self) -> dict[str, Value]:
        distinct = {name: set(map(literal, values)) for name, values in self.literals.items()}
        return {name: values.pop() or 0 for name, values in distinct.items() if len(values) == 1}

    @cached_property
    def constants(self) -> dict[str, Value]:
        """The variables that are only ever set to one value, as in C1=1:C2=C1+C1."""
        known = dict(self._one_literal)
        for name, values in self.assignments.items():
            distinct = {evaluate(value, known) for value in values}
            if len(distinct) == 1 and (value := distinct.pop()) is not None:
                known[name] = value
        return known

    def line_named(self, node: Expression) -> int | None:
        """The line that a number or a label stands for, or a variable that has one number."""
        if isinstance(node, tree.Label):
            return self.labels[node.name][-1].line if node.name in self.labels else None
        name = plain_name(node)
        value = self._one_literal.get(name) if name else literal(node)
        return None if value is None else rounded(value)

    def whole_value(self, node: Expression) -> int | None:
        """As `line_named`, but for any expression that can be worked out."""
        if isinstance(node, tree.Label):
            return self.line_named(node)
        value = estimate(node, self.constants)
        return None if value is None else rounded(value)

    @cached_property
    def self_editing(self) -> list[Step]:
        """The statements by which the program can gain lines while it runs."""
        return [
            step
            for step in self.doing("enter", "store")
            if step.statement.action == "enter"
            or tuple(self.whole_value(value) for _role, value in step.arguments)
            in (_EDITOR_MODE, (_EDITOR_MODE[0], None))
        ]


def _without_idle_brackets(node: Expression) -> Expression:
    inner = tree.ungrouped(node)
    return node if tree.children(inner) else inner
