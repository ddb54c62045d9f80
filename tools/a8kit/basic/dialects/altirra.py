"""Altirra BASIC, which comes with the emulator. Its extra keywords are a subset of BASIC XL's.

Its parser has no syntax stack to imitate, so unlike Atari BASIC's, these grammar rules nest no
deeper than they must.
"""

from a8kit.basic import numbers
from a8kit.basic.dialects import atari
from a8kit.basic.dialects.model import Dialect, Keyword, Operator, Typing, with_syntax

_CHANGED_SYNTAX = {
    "IF": "expression THEN consequence | expression end",
    "LIST": "end | file end | file , line_range end | line_range end",
    "COM,DIM": "declarations end",
    "STATUS,GET": "channel , plain_variable end",
    "NOTE,POINT": "channel , plain_variable , plain_variable end",
}

# The gaps are the statements of BASIC XL that it lacks.
STATEMENTS = with_syntax(atari.STATEMENTS, _CHANGED_SYNTAX) | {
    0x3C: Keyword("ELSE", "end", action="else"),
    0x3D: Keyword("ENDIF", "end", action="endif"),
    0x3E: Keyword("DPOKE", "pair end", "address word", "store"),
    0x3F: Keyword("LOMEM", "expression end", "address"),
    0x43: Keyword("BPUT", "channel , pair end", "address word"),
    0x44: Keyword("BGET", "channel , pair end", "address word"),
    0x46: Keyword("CP", "end", action="leave"),
    0x47: Keyword("ERASE", "file end"),
    0x48: Keyword("PROTECT", "file end"),
    0x49: Keyword("UNPROTECT", "file end"),
    0x4A: Keyword("DIR", "end | file end"),
    0x4B: Keyword("RENAME", "file end"),
    0x4C: Keyword("MOVE", "expression , pair end", "address address word"),
    0x4D: Keyword("MISSILE", "expression , pair end"),
    0x4E: Keyword("PMCLR", "expression end"),
    0x4F: Keyword("PMCOLOR", "expression , pair end"),
    0x50: Keyword("PMGRAPHICS", "expression end"),
    0x51: Keyword("PMMOVE", "expression across down end"),
}

OPERATORS = (
    atari.OPERATORS
    | atari.LOOSE_NOT
    | {
        0x56: Operator("%", "binary", atari.BITWISE),
        0x57: Operator("!", "binary", atari.BITWISE),
        0x58: Operator("&", "binary", atari.BITWISE),
        0x5A: Operator("BUMP(", "function"),
        0x5C: Operator("HEX$", "function"),
        0x5E: Operator("DPEEK", "function"),
        0x60: Operator("VSTICK", "function"),
        0x61: Operator("HSTICK", "function"),
        0x62: Operator("PMADR", "function"),
        0x63: Operator("ERR", "function"),
    }
)

RULES = atari.RULES | {
    "<function>": f"{atari.NUMERIC_FUNCTIONS} DPEEK VSTICK HSTICK PMADR ERR",
    "<operator>": "<= <> >= < > = ^ * + - / OR AND % ! &",
    # A number comes before a sign, so that -5 is one constant.
    "expression": "( expression ) more_terms | <number> more_terms | sign expression"
    " | !negation value more_terms",
    "negation": "NOT",
    "more_terms": "<operator> expression | nothing",
    "value": "function | !function_name variable | comparison",
    "function_name": "<function-name>",
    "function": "<function> argument | string_measure string_argument | usr"
    " | BUMP( expression ,@subscript expression )",
    "argument": "~(@function expression )",
    "string_argument": "~(@function string )",
    "usr": "USR ~(@function usr_arguments )",
    "string": "string_function | !function_name string_variable | <string>",
    "string_maker": "STR$ | CHR$ | HEX$",
    "consequence": "!hexadecimal <number> end | <statement>",
    "hexadecimal": "$",
    "plain_variable": "<variable>",
    "declarations": "!function_name declaration more_declarations",
    "line_range": "expression last_line",
    "across": ", expression | nothing",
    "down": "; expression | nothing",
}

TYPING = Typing(
    inverse_video="nowhere",
    reserves_keywords=False,
    hexadecimal=r"\$(?=[0-9A-F])0*+([0-9A-F]{0,4})",
    scan_number=numbers.scan_ten_digits,
    tried_last="END",
)

DIALECT = Dialect(
    "altirra",
    "Altirra BASIC",
    statements=STATEMENTS,
    operators=OPERATORS,
    rules=RULES,
    typing=TYPING,
    # It stores the low byte of whatever is POKEd.
    limits=atari.LIMITS | {"byte": 0xFFFF, "word": 0xFFFF},
    rank=2,
    max_depth=260,
    is_built_in=True,
)
