"""Where a program uses its variables and names its lines. Most passes build on this."""

from functools import cached_property
from typing import Literal, NamedTuple

from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Argument, Expression, StatementNode, Tree

Role = Literal["read", "write", "dim"]


class Instruction(NamedTuple):
    """A statement in its place in the program."""

    order: int
    """Its index in `Symbols.instructions`."""
    line: int
    position: int
    """Its index in its line."""
    statement: StatementNode
    arguments: list[Argument]


class Use(NamedTuple):
    """One appearance of a variable."""

    instruction: Instruction
    node: tree.Variable
    role: Role


class Target(NamedTuple):
    """An argument that stands for a line: by its number, or by its label."""

    instruction: Instruction
    node: Expression


def plain_name(node: Expression) -> str | None:
    """The name of an expression that is just a variable with no subscripts, or else None."""
    node = tree.ungrouped(node)
    return node.name if isinstance(node, tree.Variable) and not node.subscripts else None


class Symbols:
    """An index of a program's statements, variable uses, jump targets and labels.

    Each table of uses, targets or labels is built when first asked for.
    """

    def __init__(self, whole: Tree) -> None:
        self.tree = whole
        self.dialect = whole.dialect
        self.instructions: list[Instruction] = []
        self.line_starts: dict[int, int] = {}
        """For each line number, the `order` of the line's first statement."""
        for line in whole.lines:
            self.line_starts.setdefault(line.number, len(self.instructions))
            for position, each in enumerate(line.statements):
                self.instructions.append(
                    Instruction(len(self.instructions), line.number, position, each, each.arguments)
                )

    @property
    def is_all_numbered(self) -> bool:
        """Whether every line has a number, as in a listing and unlike most sources."""
        return tree.UNNUMBERED not in self.line_starts

    @cached_property
    def line_places(self) -> dict[int, int]:
        """For each line number, how many lines come before it."""
        return {number: place for place, number in enumerate(self.line_starts)}

    def doing(self, *actions: str) -> list[Instruction]:
        return [
            instruction
            for instruction in self.instructions
            if instruction.statement.row.action in actions
        ]

    @cached_property
    def nodes(self) -> list[tuple[Instruction, tree.Part]]:
        """Every node of every statement, in the order of the text."""
        return [(each, node) for each in self.instructions for node in each.statement.nodes]

    @cached_property
    def writers(self) -> dict[str, list[Instruction]]:
        """The statements that set each plain variable."""
        writers: dict[str, list[Instruction]] = {}
        for instruction in self.instructions:
            for role, value in instruction.arguments:
                if role == "write" and (name := plain_name(value)):
                    writers.setdefault(name, []).append(instruction)
        return writers

    @cached_property
    def uses(self) -> dict[str, list[Use]]:
        """Each variable that the lines mention, in order of first use."""
        roles: dict[int, Role] = {
            id(value): "dim" if role == "dim" else "write"
            for instruction in self.instructions
            for role, value in instruction.arguments
            if role in ("write", "dim")
        }
        uses: dict[str, list[Use]] = {}
        for instruction, node in self.nodes:
            if isinstance(node, tree.Variable):
                uses.setdefault(node.name, []).append(
                    Use(instruction, node, roles.get(id(node), "read"))
                )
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
        unparsed = (node for _instruction, node in self.nodes if isinstance(node, tree.Unparsed))
        return {name for node in unparsed for name in node.mentions}

    @cached_property
    def has_mistakes(self) -> bool:
        """Whether some statement could not be parsed, and so might jump anywhere."""
        return any(isinstance(node, tree.Unparsed) for _instruction, node in self.nodes)

    @cached_property
    def targets(self) -> list[Target]:
        return [
            Target(instruction, _without_idle_brackets(value))
            for instruction in self.instructions
            for role, value in instruction.arguments
            if role == "line"
        ]

    @cached_property
    def labels(self) -> dict[str, list[Instruction]]:
        """The statements that define each label or procedure."""
        labels: dict[str, list[Instruction]] = {}
        for instruction in self.doing("label", "proc"):
            for _role, value in instruction.arguments:
                if isinstance(value, tree.Label):
                    labels.setdefault(value.name, []).append(instruction)
        return labels


def _without_idle_brackets(node: Expression) -> Expression:
    inner = tree.ungrouped(node)
    return node if tree.children(inner) else inner
