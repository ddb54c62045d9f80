"""Resolves a source's names: its labels, and each procedure's parameters and locals."""

from collections.abc import Iterator
from typing import NamedTuple

from a8kit.basic import tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.source.reader import set_names
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import UNNUMBERED, StatementNode, Variable, is_string
from a8kit.diagnostics import Diagnostic, ProgramError, Span, diagnostic

_JUMPS = ("goto", "gosub", "on")


def resolve_labels(lines: list[tree.LineNode]) -> list[tree.LineNode]:
    """Turn each name used as a target into a `Label`, unless it is a variable that is set."""
    errors: list[Diagnostic] = []
    defined: dict[str, Span] = {}
    for line in lines:
        for statement in line.statements:
            label = statement.parts[0] if statement.action in ("label", "proc") else None
            if (
                isinstance(label, tree.Label)
                and defined.setdefault(label.name, label.span) is not label.span
            ):
                file, row, *_ = defined[label.name]
                message = f"{label.name} is already defined, at {file}:{row}"
                errors.append(diagnostic(label.span, message, "duplicate-label", "error"))
    variables = set_names(lines)

    def target(node: tree.Part) -> tree.Part:
        if isinstance(node, tree.Variable) and not node.subscripts:
            if node.name not in variables:
                node = tree.Label(node.span, node.name)
            elif node.name in defined:
                message = (
                    f"{node.name} is both a label and a variable: write #{node.name} for the label"
                )
                errors.append(diagnostic(node.span, message, "ambiguous", "error"))
        if isinstance(node, tree.Label) and node.name not in defined:
            message = f"there is no label or procedure {node.name}"
            errors.append(diagnostic(node.span, message, "missing-label", "error"))
        return node

    def resolve(statement: tree.StatementNode) -> tree.StatementNode:
        targets = statement.targets
        parts = (
            target(part) if any(part is each for each in targets) else part
            for part in statement.parts
            # GOTO #NAME means what GOTO NAME does. Turbo-BASIC XL has the mark only elsewhere.
            if not (
                statement.action in _JUMPS
                and isinstance(part, tree.Punctuation)
                and part.name == "#"
            )
        )
        return statement._replace(parts=tuple(parts))

    resolved = [line._replace(statements=tuple(map(resolve, line.statements))) for line in lines]
    if errors:
        raise ProgramError(sorted(errors))
    return resolved


class _Procedure(NamedTuple):
    parameters: list[Variable]
    """The procedure's parameters as they were written, so a string has its size."""
    own_names: dict[str, str]


def expand_procedures(
    lines: list[tree.LineNode], dialect: Dialect
) -> tuple[list[tree.LineNode], list[Diagnostic]]:
    """Replace procedures' parameters and locals with global variables and assignments.

    Return the lines, with PROC and EXEC as Turbo-BASIC XL has them, and any warnings.
    """
    expander = _Expander(lines, dialect)
    return expander.expanded(), list(expander.recursion_warnings())


class _Expander:
    def __init__(self, lines: list[tree.LineNode], dialect: Dialect) -> None:
        self.lines = lines
        self.dialect = dialect
        self.errors: list[Diagnostic] = []
        self.procedures: dict[str, _Procedure] = {}
        self.declarations: list[StatementNode] = []
        self.current = ""
        self.depth = 0
        """How many blocks are open in the current procedure."""
        self.calls: dict[str, dict[str, Span]] = {}
        statements = [statement for line in lines for statement in line.statements]
        self.taken = {name for statement in statements for name in statement.variables}
        for statement in statements:
            if statement.action == "proc":
                self.declare(statement)

    def refuse(self, span: Span, message: str) -> None:
        self.errors.append(diagnostic(span, message, "procedure", "error"))

    def statement(self, span: Span, code: int, *parts: tree.Part) -> StatementNode:
        return StatementNode(span, code, self.dialect.statements[code], parts)

    def declare(self, heading: StatementNode) -> None:
        name = _label(heading)
        procedure = self.procedures[name] = _Procedure([], {})
        is_local = False
        for part in heading.parts:
            is_local |= isinstance(part, tree.Punctuation) and part.name == ";"
            if not isinstance(part, Variable):
                continue
            if part.name in procedure.own_names:
                self.refuse(part.span, f"{name} already has a variable {part.name}")
            own = f"{name}_{part.name}"
            while own in self.taken:
                own = f"_{own}"
            self.taken.add(own)
            procedure.own_names[part.name] = own
            procedure.parameters.extend([] if is_local else [part])
            if is_string(part):
                dim = self.dialect.statement_codes["DIM"]
                self.declarations.append(self.statement(part.span, dim, part._replace(name=own)))

    def expanded(self) -> list[tree.LineNode]:
        lines = [line._replace(statements=tuple(self.line(line))) for line in self.lines]
        if self.errors:
            raise ProgramError(sorted(self.errors))
        if not self.declarations:
            return lines
        first = tree.LineNode(self.declarations[0].span, UNNUMBERED, tuple(self.declarations))
        if lines[0].number == 0:
            return [first._replace(number=0), lines[0]._replace(number=UNNUMBERED), *lines[1:]]
        return [first, *lines]

    def line(self, line: tree.LineNode) -> Iterator[StatementNode]:
        is_conditional = False
        for statement in line.statements:
            if statement.action == "proc":
                self.current, self.depth = _label(statement), 0
                statement = statement._replace(parts=statement.parts[:1])
            renamed = tree.rewrite(statement, self.own) if self.current else statement
            yield from self.call(renamed) if statement.action == "exec" else [renamed]
            if statement.action == "on":
                self.call_without_values(statement)
            is_conditional |= statement.has("THEN")
            self.depth += statement.action == "if" and not statement.has("THEN")
            self.depth -= statement.action == "endif"
            if statement.action == "endproc" and not is_conditional and self.depth <= 0:
                self.current = ""

    def own(self, node: tree.Expression) -> tree.Expression:
        if isinstance(node, Variable):
            return node._replace(
                name=self.procedures[self.current].own_names.get(node.name, node.name)
            )
        return node

    def call_without_values(self, statement: StatementNode) -> None:
        for label in statement.targets:
            if isinstance(label, tree.Label) and label.name in self.procedures:
                self.calls.setdefault(self.current, {})[label.name] = label.span
                if self.procedures[label.name].parameters:
                    self.refuse(label.span, f"ON can't give {label.name} its parameters: use EXEC")

    def call(self, statement: StatementNode) -> Iterator[StatementNode]:
        name, span = _label(statement), statement.span
        values = [value for _role, value in statement.arguments[1:]]
        if name not in self.procedures:
            self.refuse(statement.parts[0].span, f"there is no procedure {name}")
            return
        self.calls.setdefault(self.current, {})[name] = span
        parameters, own_names = self.procedures[name]
        if list(map(is_string, values)) != list(map(is_string, parameters)):
            wanted = ", ".join(each.name for each in parameters) or "no parameters"
            self.refuse(span, f"{name} takes {wanted}")
            return
        for parameter, value in zip(parameters, values, strict=True):
            sign = tree.Punctuation(span, "=@string" if is_string(value) else "=@number")
            variable = Variable(value.span, own_names[parameter.name])
            yield self.statement(span, tokens.IMPLIED_LET, variable, sign, value)
        yield statement._replace(parts=statement.parts[:1])

    def recursion_warnings(self) -> Iterator[Diagnostic]:
        for name, procedure in self.procedures.items():
            pending = [name] if procedure.own_names else []
            seen: set[str] = set()
            while pending:
                callees = self.calls.get(pending.pop(), {})
                if name in callees:
                    message = f"{name} is called from within itself, which overwrites its variables"
                    yield diagnostic(callees[name], message, "recursion", "warning")
                    break
                pending += callees.keys() - seen
                seen |= callees.keys()


def _label(statement: StatementNode) -> str:
    label = statement.parts[0]
    assert isinstance(label, tree.Label)
    return label.name
