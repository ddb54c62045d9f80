"""Says in words why a line is a syntax error."""

import re
from typing import NamedTuple

from a8kit import atascii
from a8kit.basic import numbers, tokens
from a8kit.basic.dialects import Dialect
from a8kit.basic.syntax import other_basics
from a8kit.basic.syntax.lexer import LineError, fold, lexer_of, to_bytes
from a8kit.basic.syntax.parser import LineSyntaxError, parse_line

_EXPECTED = {
    "<number>": "a number",
    "<string>": "a string",
    "<variable>": "a numeric variable",
    "<string-variable>": "a string variable",
    "<label>": "a label",
    "<operator>": "an operator",
    "EOL": "the end of the statement",
    "<statement>": "a statement",
    "^": "an operator",
    "=@compare": "a comparison",
}
_LISTED_ALONE = {",", ";", "#", ")", "THEN", "TO", "STEP", "GOTO", "GOSUB"}
_WORD = re.compile(r"(?s) *([A-Za-z0-9.]{1,20}\$?|.)")
_NEARBY = 40  # How far back from an error its cause is sought.


class Explanation(NamedTuple):
    """Why a line was refused, and the other BASICs in which it may be right."""

    message: str
    dialects: list[str]
    end: int
    """The end position of the word that could not be parsed."""


def explain_syntax_error(text: str, error: LineSyntaxError, dialect: Dialect) -> Explanation:
    """Say what was expected and found in a refused line, or which known trap it fell into."""
    code = fold(text)
    word, owners = _foreign_word(code, error, dialect)
    if (
        dialect.typing.inverse_video == "anywhere"
        and text != code
        and _parses(code[error.start :], dialect)
    ):
        cause = f"{dialect.title} reads this word only in upper case"
        owners = []
    elif owners:
        cause = f"{word} is not {dialect.title}; it is in {', '.join(owners)}"
    else:
        cause = (
            _keyword_as_name(code, error, dialect)
            or _known_trap(code, error, dialect)
            or f"expected {_expectation(error.expected)}, found {_found(text, error.position)}"
        )
    found = _WORD.match(text, error.position)
    return Explanation(f"syntax error: {cause}", owners, found.end() if found else error.position)


def _parses(text: str, dialect: Dialect) -> bool:
    try:
        parse_line(text, 0, {}, dialect)
    except (LineError, LineSyntaxError):
        return False
    return True


def _foreign_word(code: str, error: LineSyntaxError, dialect: Dialect) -> tuple[str, list[str]]:
    """The word of another BASIC that the line stumbled on, and the BASICs that have it."""

    def foreign(word: str, table: dict[str, set[str]]) -> list[str]:
        owners = other_basics.owners(word, table)
        return [] if dialect.title in owners else owners

    statement, rest = code[error.statement :], code[error.position :]
    first = re.match(r"TIME\$=|GO#|--|[-*%]?[A-Z]++(?![0-9$]| *=)|[#']", statement)
    if first and (owners := foreign(first[0], other_basics.STATEMENTS)):
        return first[0], owners
    for name in re.compile(r"[A-Z]+[$(]?").finditer(
        code, error.statement, error.position + _NEARBY
    ):
        if name.start() <= error.position and (owners := foreign(name[0], other_basics.FUNCTIONS)):
            return name[0].rstrip("("), owners
    if "THEN" in error.expected and rest.startswith(":"):
        return "IF without THEN", other_basics.BLOCK_IF
    if {symbol.lstrip("~") for symbol in error.expected} == {"(@function"} and rest[:1].isalnum():
        return "a function without brackets", other_basics.BARE_ARGUMENTS
    inner = re.match(r"GO#|%[0-3]|\$(?=[0-9A-F])|[A-Z]+|[&!%_\\']", rest)
    word = inner[0] if inner else ""
    owners = foreign(word, other_basics.OPERATORS)
    return "$ before a hexadecimal number" if word == "$" else word, owners


def _keyword_as_name(code: str, error: LineSyntaxError, dialect: Dialect) -> str | None:
    row = dialect.statements[lexer_of(dialect).statement(code, error.statement)[0]]
    assigned = re.match(rf"({dialect.name_pattern}\$?)(?:\([^=]*\))? *=", code[error.statement :])
    if row.action not in ("assign", "if") and assigned:
        is_loop = row.action == "for" and "TO" in code[error.statement + assigned.end() :]
        if not is_loop:
            return f"{assigned[1]} is read as the statement {row.name}: rename it, or put LET first"
    keywords = {operator.spelling for operator in dialect.operators.values()}
    name = re.match(r"([A-Z]+\$?)[^A-Z0-9]", code[error.position :] + " ")
    if name and "<variable>" in error.expected and {name[1], name[1].rstrip("$")} & keywords:
        return f"the keyword {name[1].rstrip('$')} can't come here, nor be a variable's name"
    for word in re.compile(dialect.name_pattern).finditer(code, error.statement):
        start = word[0][: error.position - word.start()]
        is_cut = word.start() < error.position < word.end()
        if is_cut and start in dialect.operator_codes and "EOL" in error.expected:
            return f"{word[0]} is read as {start} and then {word[0][len(start) :]}: rename it"
    return None


def _known_trap(code: str, error: LineSyntaxError, dialect: Dialect) -> str | None:
    token, name_end = lexer_of(dialect).statement(code, error.statement)
    keyword = "" if token == tokens.IMPLIED_LET else dialect.statements[token].name
    before = code[max(name_end, error.position - _NEARBY) : error.position]
    rest = code[error.position :].lstrip(" ")
    if "<line-start>" in error.expected:
        return f"{keyword} must be the first statement of its line"
    if not code[error.statement :].lstrip(" ").partition(":")[0]:
        return "a statement is missing here"
    if keyword == "INPUT" and rest.startswith('"'):
        return f"INPUT takes no prompt in {dialect.title}: PRINT it first"
    if keyword in ("INPUT", "READ", "GET", "NEXT", "LOCATE") and rest.startswith("("):
        return f"{keyword} takes a plain variable, not an array element or part of a string"
    if keyword in ("DIM", "COM") and rest.startswith(",") and ")" in error.expected:
        return f"an array has one or two dimensions in {dialect.title}, and a string has one"
    if rest.startswith("+") and re.search(r'[$"] *$', before):
        return f"+ can't join strings in {dialect.title}: append with A$(LEN(A$)+1)=B$"
    if re.search(r"[A-Z0-9] *$", before) and rest.startswith("(") and code[error.position] == " ":
        return "no blank may come between an array's name and its bracket"
    if "<number>" in error.expected and re.match(r"\.?[0-9]", rest):
        return None if numbers.scan_number(rest) else "numbers must be below 1E+98"
    glued = re.search(r"(?<![A-Z0-9])[A-Z][A-Z0-9]*?(THEN|GOTO|GOSUB|TO)[A-Z0-9]*+ *$", before)
    if glued and glued[1] in error.expected:
        return f"{glued[0].strip()} is read as one name: put a blank before {glued[1]}"
    return None


def _expectation(symbols: set[str]) -> str:
    if "<number>" in symbols and "<variable>" in symbols:
        # Everything else that can begin an expression would only be noise.
        symbols = symbols - {"<number>", "<variable>", "<string>", "<string-variable>", "("}
        wanted = ["an expression"]
    elif "<string>" in symbols:
        symbols, wanted = symbols - {"<string-variable>"}, []
    else:
        wanted = []
    if symbols & {"^", "<operator>"} or len(symbols) > 1:
        symbols = symbols - {"~(@array", "(@array", "(@substring"}
    wanted += [description for symbol, description in _EXPECTED.items() if symbol in symbols]
    spellings = {symbol.lstrip("~").partition("@")[0] for symbol in symbols}
    alone = _LISTED_ALONE | ({"("} if not wanted else set())
    alone |= {"="} if symbols & {"=@number", "=@string"} else set()
    wanted[:0] = sorted(word if word.isalpha() else f"'{word}'" for word in spellings & alone)
    return " or ".join(filter(None, [", ".join(wanted[:-1]), *wanted[-1:]])) or "something else"


def _found(text: str, position: int) -> str:
    word = _WORD.match(text[position:].rstrip(" "))
    return f"'{atascii.to_text(to_bytes(word[1]))}'" if word else "the end of the line"
