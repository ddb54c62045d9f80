"""Gives each variable a name that the target BASIC would read back from a listing."""

from collections.abc import Iterable
from itertools import count

from a8kit.basic import tokens
from a8kit.basic.compiler.items import GENERATED
from a8kit.basic.dialects import Dialect
from a8kit.basic.syntax import tree


def legal_names(names: Iterable[str], dialect: Dialect) -> dict[str, str]:
    """Give a new name to each variable that needs one: HIGH_SCORE may become HIGHSCORE."""
    words = [row for row in dialect.operators.values() if row.spelling[0].isalpha()]
    reserved = {row.spelling for row in words}
    prefixes = tuple(row.spelling for row in words if row.kind in ("prefix", "constant"))

    def legal(name: str) -> str:
        name = name.removeprefix(GENERATED)
        name = name if "_" in dialect.typing.name_start else name.replace("_", "")
        is_misread = (
            name.rstrip("(") in reserved
            or name.rstrip("$(") in reserved
            or name.startswith(prefixes)
        )
        return f"V{name}" if is_misread or not (name[:1].isalpha() or name[:1] == "_") else name

    # The author's names have the first choice.
    ordered = sorted(dict.fromkeys(names), key=lambda name: name.startswith(GENERATED))
    taken = {name for name in ordered if legal(name) == name}
    renamed = {}
    for name in (name for name in ordered if legal(name) != name):
        stem = legal(name).rstrip("$(")
        suffix = legal(name).removeprefix(stem)
        choices = (f"{stem}{number if number > 1 else ''}{suffix}" for number in count(1))
        renamed[name] = next(choice for choice in choices if choice not in taken)
        taken.add(renamed[name])
    return renamed


def with_names(
    statement: tree.StatementNode, renamed: dict[str, str], dialect: Dialect
) -> tree.StatementNode:
    """The statement with the new names, and with LET if it would start with a keyword."""

    def rename(node: tree.Expression) -> tree.Expression:
        if isinstance(node, tree.Variable) and node.name in renamed:
            return node._replace(name=renamed[node.name])
        return node

    statement = tree.rewrite(statement, rename)
    code = statement.code
    if code == tokens.IMPLIED_LET and statement.variables[0].startswith(
        tuple(dialect.statement_codes)
    ):
        code = dialect.statement_codes["LET"]
    return statement._replace(code=code, row=dialect.statements[code])
