"""Atari BASIC rev. C, whose tables the other dialects extend.

Lists are right-recursive, and some rules only pass on to another, on purpose: each rule in
progress takes one of the 63 levels of rev. C's syntax stack, so this shape decides which long
lines the machine refuses.
"""

from a8kit.basic import tokens
from a8kit.basic.dialects.model import Dialect, Keyword, Operator, Typing, functions

_ASSIGNMENT = "variable =@number expression end | string_variable =@string string end"
_PRINT = "channel end | optional_channel printed end"

# In token order, which is also the order in which BASIC tries them.
_STATEMENTS = [
    Keyword("REM", "<text>", action="remark"),
    Keyword("DATA", "<text>", action="data"),
    Keyword("INPUT", "optional_channel inputs end", "write ..."),
    Keyword("COLOR", "expression end"),
    Keyword("LIST", "file end | file , listed_lines | listed_lines", "line ...", "list"),
    Keyword("ENTER", "file end", action="enter"),
    Keyword("LET", _ASSIGNMENT, "write", "assign"),
    Keyword("IF", "expression THEN consequence", "read line", "if"),
    Keyword("FOR", "<variable> =@number expression TO expression step end", "write", "for"),
    Keyword("NEXT", "<variable> end", action="next"),
    Keyword("GOTO", "expression end", "line", "goto"),
    Keyword("GO TO", "expression end", "line", "goto"),
    Keyword("GOSUB", "expression end", "line", "gosub"),
    Keyword("TRAP", "expression end", "line", "trap"),
    Keyword("BYE", "end", action="leave"),
    Keyword("CONT", "end"),
    Keyword("COM", "declarations end", "dim ...", "dim"),
    Keyword("CLOSE", "channel end"),
    Keyword("CLR", "end", action="clear"),
    Keyword("DEG", "end"),
    Keyword("DIM", "declarations end", "dim ...", "dim"),
    Keyword("END", "end", action="end"),
    Keyword("NEW", "end", action="leave"),
    Keyword("OPEN", "channel , pair , file end"),
    Keyword("LOAD", "file end", action="leave"),
    Keyword("SAVE", "file end"),
    Keyword("STATUS", "channel_and_variable end", "write"),
    Keyword("NOTE", "channel_and_variable , variable end", "write ..."),
    Keyword("POINT", "channel_and_variable , variable end"),
    Keyword("XIO", "expression , channel , pair , file end"),
    Keyword("ON", "expression jump targets end", "read line ...", "on"),
    Keyword("POKE", "pair end", "address byte", "store"),
    Keyword("PRINT", _PRINT),
    Keyword("RAD", "end"),
    Keyword("READ", "inputs end", "write ...", "read"),
    Keyword("RESTORE", "expression end | end", "line", "restore"),
    Keyword("RETURN", "end", action="return"),
    Keyword("RUN", "file end | end", action="run"),
    Keyword("STOP", "end", action="stop"),
    Keyword("POP", "end", action="pop"),
    Keyword("?", _PRINT),
    Keyword("GET", "channel , <variable> end", "write ..."),
    Keyword("PUT", "# expression , expression end"),
    Keyword("GRAPHICS", "expression end"),
    Keyword("PLOT", "pair end"),
    Keyword("POSITION", "pair end"),
    Keyword("DOS", "end", action="leave"),
    Keyword("DRAWTO", "pair end"),
    Keyword("SETCOLOR", "expression , pair end", "register"),
    Keyword("LOCATE", "expression , expression , <variable> end", "read read write"),
    Keyword("SOUND", "expression , expression , pair end", "voice"),
    Keyword("LPRINT", "printed end"),
    Keyword("CSAVE", "end"),
    Keyword("CLOAD", "end", action="leave"),
    Keyword("LET", _ASSIGNMENT, "write", "assign", listed_as=""),
    Keyword("ERROR", "<text>", action="error", listed_as="ERROR-   "),
]
STATEMENTS = dict(enumerate(_STATEMENTS))

OR, AND, NOT, COMPARISON, SUM, PRODUCT, BITWISE, POWER, SIGN, STRING_COMPARISON = range(1, 11)
"""The levels of precedence. Atari BASIC itself has no bitwise operators, and its NOT binds as
tightly as a sign: NOT A=B is (NOT A)=B. The level NOT is that of the other BASICs."""

_COMPARISONS = ("<=", "<>", ">=", "<", ">", "=")
_OPERATORS = [
    *(Operator(name, "separator") for name in (",", "$", ":", ";")),
    Operator("EOL", "separator", listed_as=""),
    *(
        Operator(name, "separator", listed_as=f" {name} ")
        for name in ("GOTO", "GOSUB", "TO", "STEP", "THEN")
    ),
    Operator("#", "separator"),
    *(Operator(name, "binary", COMPARISON) for name in _COMPARISONS),
    Operator("^", "binary", POWER),
    Operator("*", "binary", PRODUCT),
    Operator("+", "binary", SUM),
    Operator("-", "binary", SUM),
    Operator("/", "binary", PRODUCT),
    Operator("NOT", "prefix", SIGN, " NOT "),
    Operator("OR", "binary", OR, " OR "),
    Operator("AND", "binary", AND, " AND "),
    Operator("(", "bracket"),
    Operator(")", "bracket"),
    Operator("=@number", "separator"),
    Operator("=@string", "separator"),
    *(Operator(f"{name}@compare", "binary", STRING_COMPARISON) for name in _COMPARISONS),
    Operator("+@sign", "prefix", SIGN),
    Operator("-@sign", "prefix", SIGN),
    Operator("(@substring", "bracket"),
    # An array's name already ends in its bracket.
    Operator("(@array", "bracket", listed_as=""),
    Operator("(@dim-array", "bracket", listed_as=""),
    Operator("(@function", "bracket"),
    Operator("(@dim-string", "bracket"),
    Operator(",@subscript", "bracket"),
    *functions("STR$ CHR$ USR ASC VAL LEN ADR ATN COS PEEK SIN RND FRE EXP LOG CLOG SQR SGN"),
    *functions("ABS INT PADDLE STICK PTRIG STRIG"),
]
OPERATORS = dict(enumerate(_OPERATORS, tokens.FIRST_OPERATOR))
LOOSE_NOT = {
    code: row._replace(precedence=NOT) for code, row in OPERATORS.items() if row.name == "NOT"
}
"""The operator table's entry for NOT, in a BASIC that reads NOT A=B as NOT (A=B)."""

NUMERIC_FUNCTIONS = "ATN COS PEEK SIN RND FRE EXP LOG CLOG SQR SGN ABS INT PADDLE STICK PTRIG STRIG"
"""The functions that take one number and give one."""

# A name in <angles> that is defined here stands for any one of a set of operators. Unlike a rule,
# it takes no room on the syntax stack.
RULES = {
    "<function>": NUMERIC_FUNCTIONS,
    "expression": "sign terms | terms",
    "sign": "+@sign | -@sign | NOT",
    "terms": "( expression ) more_terms | value more_terms",
    "more_terms": "operator expression | nothing",
    "operator": "^ | + | - | * | / | <= | >= | <> | > | < | = | AND | OR",
    "value": "function | variable | <number> | comparison",
    "variable": "<variable> subscripts",
    "subscripts": "~(@array expression second_subscript ) | nothing",
    "second_subscript": ",@subscript expression | nothing",
    "function": "<function> argument | string_measure string_argument | usr",
    "argument": "(@function expression )",
    "string_measure": "ASC | VAL | ADR | LEN",
    "string_argument": "(@function string )",
    "usr": "USR (@function usr_arguments )",
    "usr_arguments": "expression more_usr_arguments",
    "more_usr_arguments": ",@subscript usr_arguments | nothing",
    "comparison": "string comparator string",
    "comparator": "<=@compare | <>@compare | >=@compare | >@compare | <@compare | =@compare",
    "string": "string_function | string_variable | <string>",
    "string_function": "string_maker argument",
    "string_maker": "STR$ | CHR$",
    "string_variable": "<string-variable> substring",
    "substring": "(@substring expression second_subscript ) | nothing",
    "end": ": | EOL",
    "pair": "expression , expression",
    "channel": "# expression",
    "optional_channel": "channel , | channel ; | nothing",
    "channel_and_variable": "channel , variable",
    "file": "string",
    "step": "STEP expression | nothing",
    "consequence": "<number> end | <statement>",
    "jump": "GOTO | GOSUB",
    "targets": "expression more_targets",
    "more_targets": ", targets | nothing",
    "inputs": "input more_inputs",
    "input": "<variable> | <string-variable>",
    "more_inputs": ", inputs | nothing",
    "declarations": "declaration more_declarations | nothing",
    "declaration": "<variable> ~(@dim-array expression second_subscript )"
    " | <string-variable> (@dim-string expression )",
    "more_declarations": ", declarations | nothing",
    "listed_lines": "line_range end",
    "line_range": "expression last_line | nothing",
    "last_line": ", expression | nothing",
    "printed": "items | separators optional_items | nothing",
    "items": "item more_items",
    "item": "expression | string",
    "more_items": "separators optional_items | nothing",
    "optional_items": "items | nothing",
    "separators": "separator more_separators",
    "separator": ", | ;",
    "more_separators": "separators | nothing",
}

LIMITS = {"address": 0xFFFF, "byte": 0xFF, "voice": 3, "register": 4}

DIALECT = Dialect(
    "atari",
    "Atari BASIC",
    statements=STATEMENTS,
    operators=OPERATORS,
    rules=RULES,
    typing=Typing(),
    limits=LIMITS,
    rank=0,
    is_built_in=True,
)
