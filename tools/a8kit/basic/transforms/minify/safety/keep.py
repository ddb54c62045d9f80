"""The things that `minify` can be made to leave as they are."""

from enum import Flag, auto

from a8kit.basic.analysis.hazards import Exposed


class Keep(Flag):
    """What has to stay as it is."""

    NOTHING = 0
    NAMES = auto()
    TABLE = auto()
    """The order of the variables, and the places of the strings and arrays."""
    DATA = auto()
    """Which DATA is in which line."""
    LINES = auto()
    """Which statement is in which line."""
    ENTRANCES = auto()
    """Every line, since any may be jumped to."""
    FOR_OTHER_CODE = auto()
    """Whatever lines that are added later may rely on."""
    TEXT = auto()
    """Every byte."""


_CONSEQUENCES = {
    Keep.TEXT: "nothing is changed",
    Keep.FOR_OTHER_CODE: "every line and variable is kept",
    Keep.ENTRANCES: "every line keeps its number",
    Keep.LINES: "lines keep their numbers, and aren't joined",
    Keep.DATA: "DATA stays in its lines",
    Keep.NAMES: "variables keep their names",
    Keep.TABLE: "variables keep their order",
}
AS_FOR_ADDED_LINES = (
    Keep.FOR_OTHER_CODE | Keep.ENTRANCES | Keep.LINES | Keep.DATA | Keep.NAMES | Keep.TABLE
)
"""All that a program needs if lines or commands may be typed into it while it runs."""
EVERYTHING = AS_FOR_ADDED_LINES | Keep.TEXT


def consequence(keep: Keep) -> str:
    """The weightiest of them, in the words of a warning."""
    return next(text for flag, text in _CONSEQUENCES.items() if flag in keep)


NEEDED_FOR = {
    Exposed.TEXT: EVERYTHING,
    Exposed.STORED_LINES: EVERYTHING,
    Exposed.ADDED_LINES: AS_FOR_ADDED_LINES,
    Exposed.DIRECT_MODE: AS_FOR_ADDED_LINES,
    Exposed.TRAP_LINE: AS_FOR_ADDED_LINES,
    Exposed.ERROR_LINE: Keep.LINES,
    Exposed.DATA_LINE: Keep.DATA,
    Exposed.VARIABLE_ORDER: Keep.TABLE,
}
"""What has to be kept because of each kind of hazard."""
