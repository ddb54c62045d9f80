"""The token codes and limits that every dialect shares. The rest are rows in `dialects`."""

REM = 0x00
DATA = 0x01
IMPLIED_LET = 0x36
SYNTAX_ERROR = 0x37
"""The last statement of Atari BASIC. Other dialects number theirs from the next one."""

HIGH_VARIABLE = 0x00
"""The prefix of a variable's token from the 129th on, where a dialect has so many."""
HEX_NUMBER = 0x0D
NUMBER = 0x0E
STRING = 0x0F
FIRST_OPERATOR = 0x12
COLON = 0x14
END_OF_LINE = 0x16
THEN = 0x1B
FIRST_VARIABLE = 0x80

MAX_LINE_NUMBER = 32767
MAX_LINE_BYTES = 255
LINE_HEADER_SIZE = 3
"""The bytes before a stored line's first statement: its number and its length."""
MAX_VARIABLES = 128
"""How many variables have a token of one byte."""
MAX_TABLE_ENTRIES = 256
"""The most names that a variable table can hold, in any dialect.

It may exceed a dialect's limit on variables, since a name that is one too many stays in the table.
"""

LABEL_MARK = "#"
"""The prefix of a label's name in a table that has variables too, since the two may share
a name.
"""


def shown_variable(name: str) -> str:
    """A variable's name for a message, in which an array's bracket is closed: A( becomes A()."""
    return f"{name})" if name.endswith("(") else name
