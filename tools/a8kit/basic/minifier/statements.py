"""Rewrites statements, and pairs of them, in shorter ways."""

from a8kit.basic.analysis.constants import is_true_or_false, literal
from a8kit.basic.dialects import Dialect
from a8kit.basic.minifier import nodes
from a8kit.basic.minifier.draft import Draft, is_reference
from a8kit.basic.minifier.nodes import is_mark, make, mark
from a8kit.basic.minifier.safety import Facts, Keep
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import LineNode, Part, StatementNode

_SHORTER_KEYWORDS = {"LET": "", "PRINT": "?", "GO TO": "GOTO", "COM": "DIM"}
_JUMPS = ("GOTO", "GOSUB", "EXEC", "GO#")
# Each item of a list takes room on the syntax stack, and the result should still be typable.
_MOST_PARTS = 24


def shortened(draft: Draft, facts: Facts, tests_any_value: bool) -> Draft:
    """Rewrite each line's statements in shorter ways.

    With `tests_any_value`, IF A THEN 100 becomes ON A<>0 GOTO 100, and its line can go on.
    """
    uncertain = {facts.statements[index].span for index in facts.uncertain_ifs}
    lines = []
    for line, following in zip(draft.lines, [*draft.lines[1:], None], strict=False):
        statements = _merged([_shortened(each, draft.dialect) for each in line.statements])
        if Keep.FOR_OTHER_CODE not in facts.keep and _is_needless(statements, following):
            statements.pop()
        if not any(each.span in uncertain for each in statements):
            statements = _with_on(statements, draft.dialect, tests_any_value)
        if not tests_any_value and "ENDIF" not in facts.keywords:
            statements = _without_goto_after_then(statements)
        lines.append(LineNode(line.span, line.number, tuple(statements)))
    return draft.with_lines(lines)


def _shortened(statement: StatementNode, dialect: Dialect) -> StatementNode:
    parts = statement.parts
    if statement.keyword in _SHORTER_KEYWORDS and statement.row.listed_as is None:
        statement = make(dialect, _SHORTER_KEYWORDS[statement.keyword], *parts, span=statement.span)
    if statement.action == "for" and is_mark(parts[-2], "STEP"):
        step = parts[-1]
        if isinstance(step, tree.Number | tree.Call) and literal(step) == 1:
            return nodes.with_parts(statement, parts[:-2])
    return statement


def _merged(statements: list[StatementNode]) -> list[StatementNode]:
    """Merge neighbouring DIMs, READs or PRINTs into one, where that does the same.

    Only those of one line are merged, so that an error is still told in the right line.
    """
    result: list[StatementNode] = []
    for statement in statements:
        if result and (parts := _parts_of_both(result[-1], statement)):
            statement = nodes.with_parts(result.pop(), parts)
        result.append(_with_strings_joined(statement) if statement.keyword == "?" else statement)
    return result


def _parts_of_both(first: StatementNode, second: StatementNode) -> tuple[Part, ...]:
    if first.code != second.code or not first.parts:
        return ()
    if len(first.parts) + len(second.parts) >= _MOST_PARTS:
        return ()
    if first.action in ("dim", "read") and second.parts and not is_mark(first.parts[-1], ","):
        return (*first.parts, mark(","), *second.parts)
    # A comma tabs by the count of what its own statement has printed.
    if first.keyword == "?" and is_mark(first.parts[-1], ";") and not second.has(",", "#"):
        return () if first.has("#") or not second.parts else (*first.parts, *second.parts)
    return ()


def _with_strings_joined(statement: StatementNode) -> StatementNode:
    parts: list[Part] = []
    for part in statement.parts:
        before = parts[-2] if len(parts) > 1 and is_mark(parts[-1], ";") else None
        if isinstance(part, tree.String) and isinstance(before, tree.String):
            parts[-2:] = [before._replace(value=before.value + part.value)]
        else:
            parts.append(part)
    is_blank = len(parts) == 1 and isinstance(parts[0], tree.String) and not parts[0].value
    return nodes.with_parts(statement, () if is_blank else parts)


def _is_needless(statements: list[StatementNode], following: LineNode | None) -> bool:
    """Whether a line's last statement is a GOTO to the next line, or the END of the last line."""
    if not statements or (len(statements) > 1 and nodes.guards_line(statements[-2])):
        return False
    last = statements[-1]
    if following is None:
        return last.keyword == "END" and len(statements) > 1
    target = last.parts[0] if last.keyword == "GOTO" else None
    return target is not None and is_reference(target) and target.name == str(following.number)


def _with_on(
    statements: list[StatementNode], dialect: Dialect, any_value: bool
) -> list[StatementNode]:
    """Turn an IF that only jumps into an ON, which takes no more room and needs no line end."""
    if statements and nodes.guards_line(test := statements[-1]) and len(test.parts) > 2:
        before, keyword, target = statements[:-1], "GOTO", test.parts[2]
    elif len(statements) > 1 and statements[-1].keyword in _JUMPS:
        *before, test, jump = statements
        keyword, target = jump.keyword, jump.parts[0]
        if not nodes.guards_line(test) or len(test.parts) > 2:
            return statements
    else:
        return statements
    condition = test.parts[0]
    if not is_true_or_false(condition):
        if not (any_value and isinstance(condition, tree.Variable | tree.Call)):
            return statements
        condition = tree.Binary(condition.span, "<>", condition, nodes.number(0))
    choice = make(dialect, "ON", condition, mark(keyword), target, span=test.span)
    return [*before, choice._replace(is_negated=test.is_negated)]


def _without_goto_after_then(statements: list[StatementNode]) -> list[StatementNode]:
    if len(statements) > 1 and statements[-1].keyword == "GOTO":
        *before, test, jump = statements
        if test.action == "if" and len(test.parts) == 2 and is_reference(jump.parts[0]):
            return [*before, nodes.with_parts(test, (*test.parts, jump.parts[0]))]
    return statements
