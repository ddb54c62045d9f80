"""Recognizes the habits of other languages in a source, and says what to write instead."""

import re
from collections.abc import Collection

from a8kit.basic.source.addresses import STANDARD_NAMES
from a8kit.basic.source.cursor import NAME, Cursor, MistakeError
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Diagnostic, Span, warning

_VARIABLE = rf'(?P<name>{NAME.pattern})\$?(?:\([^:\n"=]*\))?'
_STEP_BY_ONE = re.compile(rf"(?P<variable>{_VARIABLE})[ \t]*(?P<sign>[-+])(?P=sign)")
_PROCEDURE = re.compile(rf"(?m)^[0-9 \t]*PROC[ \t]+({NAME.pattern})")

_STATEMENTS = {
    r"ELSE\s*IF\b|ELSIF\b": "write ELIF, for another condition in the same block",
    r"ELIF\b.*\bTHEN\b": "ELIF has no THEN: it is part of a block IF, which ends with ENDIF",
    r"ELSE\b": "ELSE is a statement of its own: put a colon after it, or start a new row",
    r"END\s+IF\b": "write ENDIF as one word",
    r"END\s+PROC\b|END\s*(?:SUB|FUNCTION)\b": "a procedure ends with ENDPROC, as one word",
    r"END\s*WHILE\b": "a WHILE loop ends with WEND",
    r"END\s*FOR\b": "a FOR loop ends with NEXT",
    r"BREAK\s*(?:$|[:'])": "write EXIT to leave a loop",
    r"(?:DO|LOOP)\s+(?:WHILE|UNTIL)\b": (
        "DO...LOOP takes no condition: use WHILE...WEND or REPEAT...UNTIL, or leave it with EXIT"
    ),
}
_OPERATORS = {"!=": "<>", "==": "=", "&&": "AND", "||": "OR", "=<": "<=", "=>": ">="}
_FOREIGN_OPERATOR = re.compile("|".join(map(re.escape, _OPERATORS)))
_ELSE_AFTER_THEN = (
    "IF...THEN has no ELSE: leave out THEN, and write a block, "
    "as in IF A : B=1 : ELSE : B=2 : ENDIF"
)


def procedure_names(cursor: Cursor) -> set[str]:
    return set(_PROCEDURE.findall(cursor.code))


def refuse_lookalike(
    cursor: Cursor, keywords: Collection[str], procedures: Collection[str]
) -> None:
    """Refuse a mistake that would parse as another statement: REMOVE_GEM would be a remark."""
    word = NAME.match(cursor.code, cursor.position)
    if not word or word[0] in keywords:
        return
    if word[0] in procedures and not re.match(r"\.|[^:\n]*=", _rest_of_row(cursor, word.end())):
        cursor.fail(f"{word[0]} is a procedure: call it with EXEC {word[0]}")


def explained(mistake: MistakeError, cursor: Cursor, start: int) -> MistakeError:
    """A better message for the statement at `start`, if it has a well-known slip."""
    statement, position = _rest_of_row(cursor, start), mistake.position
    for pattern, message in _STATEMENTS.items():
        if re.match(pattern, statement):
            return MistakeError(start, message)
    if found := _STEP_BY_ONE.match(cursor.code, start, start + len(statement)):
        variable, sign = cursor.text[slice(*found.span("variable"))], found["sign"]
        if position == start:
            message = f"there is no {sign * 2}: write {variable} {sign}= 1"
            return MistakeError(found.start("sign"), message)
    if position == start and re.match(rf"{NAME.pattern}\s*(?:\(\s*\)\s*)?(?:$|[:'])", statement):
        return MistakeError(start, f"{mistake.message}: a procedure is called with EXEC")
    without_strings = re.sub(r'"[^"]*"?', lambda string: " " * len(string[0]), statement)
    code = re.split("[:']", without_strings)[0]
    if found := _FOREIGN_OPERATOR.search(code):
        return MistakeError(start + found.start(), f"write {_OPERATORS[found[0]]} for {found[0]}")
    if found := re.search(r"\bELSE\b", code):
        return MistakeError(start + found.start(), _ELSE_AFTER_THEN)
    return mistake


def _rest_of_row(cursor: Cursor, start: int) -> str:
    return cursor.code[start : cursor.code.index("\n", start)]


def constants_without_at(
    lines: list[tree.LineNode], defined: Collection[str], variables: Collection[str]
) -> list[Diagnostic]:
    """Warn where a $define's name, or a standard name for an address, is used without its @.

    `variables` are the names that some statement gives a value.
    """
    firsts: dict[str, Span] = {}
    for statement in (each for line in lines for each in line.statements):
        addresses = [value for role, value in statement.arguments if role == "address"]
        for node in statement.nodes:
            if isinstance(node, tree.Call) and node.function in ("PEEK", "DPEEK"):
                addresses.append(node.arguments[0])
            elif isinstance(node, tree.Variable) and node.name not in variables:
                is_standard = node.name in STANDARD_NAMES and node in addresses
                if is_standard or node.name in defined:
                    firsts.setdefault(node.name, node.span)
    message = "{0} is a variable that nothing sets: write @{0} for the constant"
    return [
        warning(span.file, span.line, span.column, message.format(name), "never-set")
        for name, span in firsts.items()
    ]
