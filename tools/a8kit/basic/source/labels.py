"""Tells a source's labels from its variables."""

from a8kit.basic.source.reader import set_names
from a8kit.basic.syntax import tree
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
