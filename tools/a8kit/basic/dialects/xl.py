"""OSS's BASIC XL and BASIC XE, as far as is needed to recognize and list their tokenized files."""

from a8kit.basic.dialects import altirra
from a8kit.basic.dialects.model import Dialect, Keyword, Operator, functions, with_syntax

_LOOSELY = "<anything>"

_CHANGED_SYNTAX = {
    "INPUT,READ,GET,NOTE,POINT,STATUS,LOCATE,DIM,COM,PRINT,?,LPRINT,LIST,RETURN": _LOOSELY,
    "BPUT,BGET": "channel , pair optional_number end",
    "DPOKE": "pair optional_number end",
    "POKE": "pair optional_number end",
    "LOMEM": "expression end",
    "MOVE": "expression , pair optional_number end",
}

_STATEMENTS = with_syntax(altirra.STATEMENTS, _CHANGED_SYNTAX) | {
    0x38: Keyword("WHILE", "expression end", action="while"),
    0x39: Keyword("ENDWHILE", "end", action="wend"),
    0x3A: Keyword("TRACEOFF", "end"),
    0x3B: Keyword("TRACE", "end"),
    0x40: Keyword("DEL", "line_range end"),
    0x41: Keyword("RPUT", f"channel , {_LOOSELY}"),
    0x42: Keyword("RGET", f"channel , {_LOOSELY}"),
    0x45: Keyword("TAB", "optional_channel expression end"),
    0x52: Keyword("PMWIDTH", "pair end"),
    0x53: Keyword("SET", "pair end"),
    0x54: Keyword("LVAR", "end | file end"),
    0x55: Keyword("RENUM", _LOOSELY),
    0x56: Keyword("FAST", "end"),
    0x57: Keyword("LOCAL", "inputs end"),
    0x58: Keyword("EXTEND", "end"),
    0x59: Keyword("PROCEDURE", f"<string> {_LOOSELY}", action="proc"),
    0x5B: Keyword("CALL", f"string {_LOOSELY}"),
    0x5C: Keyword("SORTUP", f"input {_LOOSELY}"),
    0x5D: Keyword("SORTDOWN", f"input {_LOOSELY}"),
    0x5E: Keyword("EXIT", _LOOSELY, action="endproc"),
    0x5F: Keyword("NUM", _LOOSELY),
    0x60: Keyword("HITCLR", "end"),
    0x61: Keyword("INVERSE", "end"),
    0x62: Keyword("NORMAL", "end"),
    0x63: Keyword("BLOAD", "file end"),
}

_OPERATORS = (
    altirra.OPERATORS
    | {
        0x55: Operator("USING", "separator", listed_as=" USING "),
        0x59: Operator(";@element", "bracket"),
        0x5B: Operator("FIND(", "function"),
        0x5D: Operator("RANDOM(", "function"),
        0x5F: Operator("SYS", "function"),
    }
    | dict(enumerate(functions("TAB PEN LEFT$( RIGHT$( MID$("), 0x64))
)

_RULES = altirra.RULES | {
    "<function>": altirra.RULES["<function>"] + " SYS TAB PEN",
    "function": altirra.RULES["function"] + " | RANDOM( expression second_subscript )"
    " | FIND( string ,@subscript string ,@subscript expression )",
    "string_function": "string_maker argument | string_cutter string ,@subscript usr_arguments )",
    "string_cutter": "LEFT$( | RIGHT$( | MID$(",
    "substring": "(@substring expression element second_subscript ) | nothing",
    "element": ";@element expression | ;@element | nothing",
    "optional_number": ", expression | nothing",
    "joined": ", string joined | nothing",
}

DIALECT = Dialect(
    "xl",
    "BASIC XL/XE",
    statements=with_syntax(
        _STATEMENTS,
        {"LET": "variable =@number expression end | string_variable =@string string joined end"},
    ),
    operators=_OPERATORS,
    rules=_RULES,
    typing=altirra.TYPING,
    limits={},
    rank=3,
    max_depth=altirra.DIALECT.max_depth,
    is_list_only=True,
)
