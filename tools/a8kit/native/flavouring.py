"""The deeds by which a traced build announces each statement, and a paced one spends its time."""

from collections.abc import Iterator

from a8kit.basic.analysis import Analysis
from a8kit.basic.analysis.symbols import Instruction
from a8kit.basic.syntax import tree
from a8kit.formats import word_bytes
from a8kit.native.actions import Deed, Raw, jsr
from a8kit.native.assembly import Op, data, immediate
from a8kit.native.control import CONTROL_ACTIONS

_CYCLES_PER_WAIT = 32
_FIRST_VARIABLE = 0x80
# The cycles that each interpreter takes beyond compiled code: rev. C's, and then Turbo's.
_COSTS = {
    "statement": (500, 150),
    "operand": (260, 110),
    "operator": (520, 190),
    "*": (2300, 750),
    "/": (4500, 900),
    "^": (120_000, 600),
    "subscript": (2600, 620),
    "word": (1000, 170),
    "result": (1500, 330),
    "for": (1500, 600),
    "next": (1500, 450),
    "gosub": (500, 350),
    "RND": (11_000, 300),
    "series": (45_000, 0),
    "SQR": (80_000, 0),
    "item": (2500, 900),
}
_CYCLES_PER_LINE_SEARCHED = 45
_SERIES = ("SIN", "COS", "ATN", "LOG", "CLOG", "EXP")
_GIVE_WORDS = ("PEEK", "DPEEK", "STICK", "STRIG", "PADDLE", "PTRIG", "ASC", "LEN", "ADR", "USR")
_WORK_ON_NUMBERS = ("assign", "if", "for", "next", "while", "until")


def announcement(analysis: Analysis, instruction: Instruction, end: int) -> Deed:
    """See `runtime/announcing.s`. `end` is the offset at which the statement ends in its line."""
    statement = instruction.statement
    known = bytes([statement.offset, end & 0xFF, statement.code])
    target = statement.variables[0] if statement.action == "assign" else ""
    before = analysis.instructions[instruction.order - 1].statement
    may_be_jumped_to = before.action in CONTROL_ACTIONS or statement.action == "while"
    if instruction.position and not (may_be_jumped_to or target.endswith("$")):
        return Raw((jsr("announce"), data(known)))
    number = analysis.tree.names.index(target) if target else 0
    more = bytes([number & 0x7F | _FIRST_VARIABLE]) + word_bytes(instruction.line)
    return Raw((jsr("announce_line"), data(known + more)))


def delay(analysis: Analysis, instruction: Instruction, is_turbo: bool) -> Deed:
    cycles = sum(_COSTS[it][is_turbo] for it in _priced_parts(instruction))
    if not is_turbo:
        cycles += _CYCLES_PER_LINE_SEARCHED * _lines_searched(analysis, instruction)
    waits = min(max(cycles // _CYCLES_PER_WAIT, 1), 0x7FFF)
    return Raw((Op("lda", immediate(waits)), Op("ldx", immediate(waits - 1 >> 8)), jsr("wait")))


def _priced_parts(instruction: Instruction) -> Iterator[str]:
    statement = instruction.statement
    yield "statement"
    if statement.action in _COSTS:
        yield statement.action
    if statement.action == "read" or statement.keyword in ("PRINT", "?"):
        yield from ("item" for _, it in instruction.arguments if not tree.is_string(it))
    elif statement.action not in _WORK_ON_NUMBERS:
        yield from ("word" for _ in instruction.arguments)
    for node in statement.nodes:
        match node:
            case tree.Variable(_, _, subscripts):
                yield from ("operand", *["subscript"] * len(subscripts))
            case tree.Binary(_, operator) | tree.Prefix(_, operator):
                yield operator if operator in _COSTS else "operator"
            case tree.Call(_, function, arguments) if arguments:
                yield (
                    "series"
                    if function in _SERIES
                    else function
                    if function in _COSTS
                    else "operator"
                )
                yield from ["word", "result"] * (function in _GIVE_WORDS)
            case tree.Number() | tree.String() | tree.Call():
                yield "operand"


def _lines_searched(analysis: Analysis, instruction: Instruction) -> int:
    """Atari BASIC looks for a line from the start of the program, for NEXT and RETURN too."""
    statement, nesting = instruction.statement, analysis.nesting
    orders: list[int | None] = []
    if statement.action in ("next", "return"):
        orders += nesting.tops[instruction.order]
    elif statement.action in ("goto", "gosub", "if", "on"):
        orders += nesting.landings(instruction)
    lines = [analysis.instructions[it].line for it in orders if it is not None and it >= 0]
    places = [analysis.line_places[line] for line in lines]
    # An IF jumps only some of the time.
    return sum(places) // max(len(places), 1) // (2 if statement.action in ("if", "on") else 1)
