"""What a dialect is made of: a row for each token, a grammar, and its habits and limits.

In a grammar, the first alternative that matches wins and is never reconsidered. Lower-case words
are rules, <angled> words are read by the parser itself, and the rest are names of operators. "~"
forbids a blank before an operator, "!rule" matches nothing where the rule would not match, and
`nothing` always matches.
"""

from collections.abc import Callable, Mapping
from functools import cached_property
from typing import Literal, NamedTuple

from a8kit.basic import numbers, tokens

Alternatives = tuple[tuple[str, ...], ...]

Action = Literal[
    "", "remark", "data", "read", "assign", "dim", "store", "error",
    "goto", "gosub", "return", "pop", "if", "on", "for", "next", "trap", "restore",
    "list", "enter", "delete", "clear", "run", "stop", "end", "leave",
    "else", "endif", "while", "wend", "repeat", "until", "do", "loop", "exit",
    "label", "proc", "exec", "endproc",
]  # fmt: skip
"""The kinds of statement that the tools tell apart.

A program can be continued after "end", but not after "leave", such as NEW, LOAD or DOS.
"""

Kind = Literal["separator", "binary", "prefix", "bracket", "function", "constant"]


class Keyword(NamedTuple):
    """An entry in a dialect's table of statements: a keyword, its grammar and what it does."""

    name: str
    syntax: str
    """The grammar of what follows the statement's name."""
    roles: str = ""
    """What each argument is, not counting a #channel. "..." repeats the role before it.

    "write" and "dim" are variables that are set and declared, "line" is a line number or a label
    to go to, and "label" defines one. Some others have a limit in `Dialect.limits`.
    """
    action: Action = ""
    listed_as: str | None = None
    """What LIST shows, if that is not the name and a blank."""

    @property
    def holds_text(self) -> bool:
        """Whether the rest of the line is stored as it was typed."""
        return self.syntax in ("<text>", "<ruler>")

    def role(self, position: int) -> str:
        roles = self.roles.split()
        if roles[-1:] == ["..."]:
            return roles[min(position, len(roles) - 2)]
        return roles[position] if position < len(roles) else "read"


class Operator(NamedTuple):
    """Any token inside a statement that is not a constant or a variable."""

    name: str
    """The token's spelling. Where one spelling has several tokens, "@" and its use tell
    them apart.
    """
    kind: Kind
    precedence: int = 0
    """How tightly it binds: higher is tighter. Equal operators go from left to right."""
    listed_as: str | None = None
    """What LIST shows, if that is not just the spelling."""

    @property
    def spelling(self) -> str:
        return "\x9b" if self.name == "EOL" else self.name.partition("@")[0]


class Typing(NamedTuple):
    """How a dialect reads the characters of a line."""

    name_start: str = "A-Z"
    """The characters that may begin a name. Digits may follow as well."""
    inverse_video: Literal["nowhere", "keywords", "anywhere"] = "keywords"
    """Where inverse video is read as normal. With "anywhere", the editor also rewrites each word
    that it looks at in normal upper case, which shows in a stored error or in `REMark`."""
    reserves_keywords: bool = True
    """Whether an operator's name is refused as a variable when a blank or punctuation follows."""
    doubles_quotes: bool = False
    """Whether two quotes in a string stand for one."""
    hexadecimal: str = ""
    """The pattern of a hexadecimal number, with its digits as the one group."""
    scan_number: Callable[[str, int], tuple[bytes, int] | None] = numbers.scan_number
    tried_last: str = ""
    """A statement that must not be taken for the start of a longer one, as END for ENDIF."""


class Dialect:
    """A dialect of BASIC: its token tables, grammar, typing rules and limits.

    Tools take one of these as an argument, and don't import a dialect's module.
    """

    def __init__(
        self,
        name: str,
        title: str,
        *,
        statements: Mapping[int, Keyword],
        operators: Mapping[int, Operator],
        rules: Mapping[str, str],
        typing: Typing,
        limits: Mapping[str, int],
        rank: int,
        max_variables: int = tokens.MAX_VARIABLES,
        max_depth: int = 63,
        free_memory: int = 37_902,
        has_labels: bool = False,
        is_built_in: bool = False,
        is_list_only: bool = False,
    ) -> None:
        self.name = name
        """What --dialect calls it, which is also the name of its module."""
        self.title = title
        self.statements = statements
        self.operators = operators
        self.rule_texts = rules
        self.typing = typing
        self.limits = limits
        """The largest value that an argument in each role may have."""
        self.rank = rank
        """Its order of preference: where a program makes sense in several dialects, the lowest is
        taken.
        """
        self.max_variables = max_variables
        self.max_depth = max_depth
        """How many rules may be in progress before the machine's syntax stack is full."""
        self.free_memory = free_memory
        """The most that FRE(0) can give with no program."""
        self.has_labels = has_labels
        self.is_built_in = is_built_in
        """Whether the emulator can run it without an interpreter that the user supplies."""
        self.is_list_only = is_list_only
        """Whether the grammar is only close enough to recognize and list tokenized files."""

    def __repr__(self) -> str:
        return f"<Dialect {self.name}>"

    @cached_property
    def operator_codes(self) -> dict[str, int]:
        return {operator.name: code for code, operator in self.operators.items()}

    @cached_property
    def statement_codes(self) -> dict[str, int]:
        """The token of each statement, by its name. For LET, that is the LET that is typed."""
        return {keyword.name: code for code, keyword in reversed(list(self.statements.items()))}

    @cached_property
    def rules(self) -> dict[str | int, Alternatives]:
        """The alternatives of each rule by its name, and of each statement by its code."""
        texts: dict[str | int, str] = {code: row.syntax for code, row in self.statements.items()}
        texts.update(self.rule_texts.items())
        return {
            name: tuple(tuple(part.replace("nothing", "").split()) for part in text.split(" | "))
            for name, text in texts.items()
        }

    def is_rule(self, symbol: str) -> bool:
        return symbol in self.rules and symbol[0] != "<"

    def operator_set(self, symbol: str) -> list[int]:
        """The codes that a symbol of the grammar stands for, if it is an operator or a set."""
        if symbol not in self.rules and symbol.removeprefix("~") not in self.operator_codes:
            return []
        names = self.rules[symbol][0] if symbol in self.rules else [symbol.removeprefix("~")]
        return [self.operator_codes[name] for name in names]

    @cached_property
    def name_pattern(self) -> str:
        """The regular expression for a variable's name, without its $ or bracket."""
        return f"[{self.typing.name_start}][{self.typing.name_start}0-9]*"


def functions(names: str) -> list[Operator]:
    """Make a row of the operator table for each function's name.

    A name that ends in a bracket needs no token for that bracket.
    """
    return [Operator(name, "function") for name in names.split()]


def with_syntax(
    statements: Mapping[int, Keyword], changes: Mapping[str, str]
) -> dict[int, Keyword]:
    """Another dialect's statements, with a new syntax for those named, as in "DIM,COM"."""
    syntax = {name: text for names, text in changes.items() for name in names.split(",")}
    return {
        code: row._replace(syntax=syntax.get(row.name, row.syntax))
        for code, row in statements.items()
    }
