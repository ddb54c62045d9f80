"""The words of other BASICs, by which their programs are recognized.

Each table is keyed by the BASIC's title.
"""

# ruff: noqa: SIM905 (tables of words read best as text)

from a8kit.basic.dialects import DEFAULT, Dialect, all_dialects

MICROSOFT = "Microsoft BASIC"
SINCLAIR = "Sinclair BASIC"
BBC = "BBC BASIC"

_EXTENDED = [dialect for dialect in all_dialects() if dialect is not DEFAULT]


def _own_operators(dialect: Dialect) -> set[str]:
    own = (row for code, row in dialect.operators.items() if code not in DEFAULT.operators)
    signs = ("$" if dialect.typing.hexadecimal else "") + dialect.typing.name_start.replace(
        "A-Z", ""
    )
    return {row.name for row in own if row.kind != "function"} | set(signs)


def own_functions(dialect: Dialect) -> set[str]:
    """The functions that Atari BASIC lacks, spelt as the variables that it would take them for."""
    return {
        row.name.rstrip("(") + ("(" if "$" not in row.name else "")
        for code, row in dialect.operators.items()
        if code not in DEFAULT.operators and (row.kind == "function" or row.name.endswith("$"))
    }


def own_statements(dialect: Dialect) -> list[str]:
    return [row.name for code, row in dialect.statements.items() if code not in DEFAULT.statements]


STATEMENTS = {dialect.title: set(own_statements(dialect)) for dialect in _EXTENDED} | {
    MICROSOFT: set(
        """DEF DEFINT DEFSNG DEFDBL DEFSTR OPTION RANDOMIZE RESUME SWAP CLEAR CLS WHILE WEND ELSE
        SCREEN PSET PRESET LINE CIRCLE PAINT KEY PLAY BEEP TIMER WIDTH WAIT TRON TROFF HOME VTAB
        HTAB HGR SYS AFTER KILL '""".split()
    ),
    SINCLAIR: set("BORDER PAPER INK BRIGHT FLASH OVER BEEP DRAW CIRCLE PAUSE CLS PLAY".split()),
    BBC: set("MODE VDU GCOL COLOUR DRAW MOVE REPEAT UNTIL ENDPROC DEF CLS CLG LOCAL".split()),
}
"""Words that begin a statement."""

OPERATORS = {dialect.title: _own_operators(dialect) for dialect in _EXTENDED} | {
    MICROSOFT: set("MOD XOR ELSE USING FN % \\ '".split()),
    SINCLAIR: {"AT", "FN"},
    BBC: set("MOD DIV EOR ELSE FN %".split()),
}
"""Words and signs that come inside a statement. `$` begins a hexadecimal number."""

FUNCTIONS = {dialect.title: own_functions(dialect) for dialect in _EXTENDED} | {
    MICROSOFT: set("LEFT$ RIGHT$ MID$ STRING$ INKEY$ TIME$ INSTR( TAB( SPC( TAN( VARPTR(".split()),
}

CONSTANTS = {
    dialect.title: {
        row.spelling
        for row in dialect.operators.values()
        if row.kind == "constant" and row.spelling.isalpha()
    }
    for dialect in _EXTENDED
}
"""The functions with no arguments, such as ERR, which Atari BASIC takes for variables."""

BLOCK_IF = [dialect.title for dialect in _EXTENDED if "ENDIF" in dialect.statement_codes]
"""The dialects whose IF needs no THEN."""

BARE_ARGUMENTS = [SINCLAIR, BBC]
"""The dialects whose functions need no brackets."""


def owners(word: str, table: dict[str, set[str]]) -> list[str]:
    """The BASICs that have this word."""
    return [title for title, words in table.items() if word in words]
