"""Turns the expressions of the syntax tree into terms."""

from fractions import Fraction
from math import inf

from a8kit import memory_map
from a8kit.basic.analysis.constants import SMALL_CONSTANTS, literal
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression
from a8kit.native import bounds
from a8kit.native.bounds import ANY_LIKELY_WHOLE, BYTES, WORDS, Bounds, Wholeness
from a8kit.native.terms import (
    RANDOM,
    Limit,
    Routine,
    Term,
    call,
    constant,
    made,
    subterms,
    variable,
    word,
)

PEEK = Routine("peek", "byte", BYTES, can_fail=False)
USR = Routine("usr", "word", WORDS)
FIRST_CHARACTER = Routine("first_character", "byte", BYTES, can_fail=False)
CHARACTER = Routine("character", "string", can_fail=False)
LENGTH = Routine("length_of_text", "word", Bounds(0, 0x7FFF), can_fail=False)
ADDRESS = Routine("address_of_text", "word", WORDS, can_fail=False)
_DPEEK = Routine("dpeek", "word", WORDS, can_fail=False)
_NEAR_1 = Bounds(-2, 2, Wholeness.UNLIKELY)
_ROUTINES = {
    "SIN": Routine("sine", "number", _NEAR_1),
    "COS": Routine("cosine", "number", _NEAR_1),
    "ATN": Routine("arctangent", "number"),
    "EXP": Routine("exp", "number"),
    "LOG": Routine("natural_logarithm", "number"),
    "CLOG": Routine("common_logarithm", "number"),
    "SQR": Routine("square_root", "number", Bounds(0, inf, Wholeness.UNLIKELY)),
    "FRAC": Routine("fraction", "number", _NEAR_1, can_fail=False),
    "STR$": Routine("text_of_number", "string", can_fail=False),
    "VAL": Routine("value_of_text", "number", ANY_LIKELY_WHOLE),
    "ASC": FIRST_CHARACTER,
    "LEN": LENGTH,
    "ADR": ADDRESS,
    "DEC": Routine("word_of_hex", "word", WORDS, can_fail=False),
    "INKEY$": Routine("inkey", "string"),
    "TIME$": Routine("time_text", "string", can_fail=False),
    "TIME": Routine("time", "number", Bounds(0, 0xFF_FFFF), can_fail=False),
    "RND@bare": RANDOM,
}
_ROUTINES_OF_WORDS = {
    "PEEK": PEEK,
    "DPEEK": _DPEEK,
    "USR": USR,
    "CHR$": CHARACTER,
    "HEX$": Routine("hex_of_word", "string", can_fail=False),
}
_SEARCHES = {"INSTR": "find", "UINSTR": "find_any_case"}
_CONTROLLERS = {
    "PADDLE": memory_map.PADDL0,
    "STICK": memory_map.STICK0,
    "PTRIG": memory_map.PTRIG0,
    "STRIG": memory_map.STRIG0,
}
_ANY_CONTROLLER = Limit(BYTES, ("check_byte",))
_TURBOS_CONTROLLERS = Limit(Bounds(0, 7), ("check_byte", "check_controller"))
_LONGEST_RECIPROCAL = 10**8


def term_of(node: Expression, is_turbo: bool) -> Term:
    arguments = [term_of(it, is_turbo) for it in tree.children(node)]
    match node:
        case tree.Number():
            return Term("number", (), node.bcd, bounds.exactly(node.value))
        case tree.String():
            return Term("text", (), node.value)
        case tree.Variable(_, name) if name[-1] in "$(":
            return Term("string" if name[-1] == "$" else "element", tuple(arguments), name)
        case tree.Variable(_, name):
            return variable(name)
        case tree.Prefix(_, "-@sign", operand):
            value = literal(operand)
            return made("negate", *arguments) if value is None else constant(-value)
        case tree.Prefix(_, "NOT"):
            return made("NOT", *arguments)
        case tree.Binary(_, operator):
            return _binary(operator.removesuffix("@compare"), *arguments, is_turbo=is_turbo)
        case tree.Call(_, function):
            return _function(function, arguments, is_turbo)
    return arguments[0]


def _binary(op: str, left: Term, right: Term, *, is_turbo: bool) -> Term:
    if op == "-" and right.op == "*" and _is_repeatable(right):
        for whole_part, divisor in (right.arguments, right.arguments[::-1]):
            if whole_part == made("floor_divide", left, divisor):
                return made("remainder", left, divisor)
    if op == "^" and is_turbo and right == constant(2) and _is_repeatable(left):
        return made("*", left, left)
    one, other = character_of(left), character_of(right)
    # A CHR$ may stand for any word, of which only the low byte counts.
    if one and other and "word" not in (one.op, other.op):
        return made(op, one, other)
    return made(op, left, right)


def character_of(text: Term) -> Term | None:
    """The code of a string that is sure to be one character."""
    if text.op == "text" and len(text.detail) == 1:
        return constant(text.detail[0])
    if text.op == "string" and len(text.arguments) == 2:
        start, end = text.arguments
        if start == end and _is_repeatable(start):
            return made("character", start, detail=text.detail)
    return text.arguments[0] if text.detail is CHARACTER else None


def _is_repeatable(term: Term) -> bool:
    return all(it.op != "call" for it in subterms(term))


def _simpler(name: str, argument: Term) -> Term | None:
    """A term for a function of one argument that the code for integers can take."""
    if name in ("ASC", "LEN") and argument.op == "text" and argument.detail:
        return constant(argument.detail[0] if name == "ASC" else len(argument.detail))
    if name == "ASC" and argument.op == "string":
        is_one_place = len(argument.arguments) == 1 or character_of(argument)
        return made("character", argument[1][0], detail=argument.detail) if is_one_place else None
    if name in ("INT", "TRUNC") and argument.op == "/":
        return made("floor_divide" if name == "INT" else "DIV", *argument.arguments)
    return None


def _function(name: str, arguments: list[Term], is_turbo: bool) -> Term:
    if name in SMALL_CONSTANTS:
        return constant(SMALL_CONSTANTS[name])
    if arguments and (simpler := _simpler(name, arguments[0])):
        return simpler
    if name in _ROUTINES:
        return call(_ROUTINES[name], *arguments)
    if name in _ROUTINES_OF_WORDS:
        return call(_ROUTINES_OF_WORDS[name], *map(word, arguments))
    if name in _CONTROLLERS:
        number = word(arguments[0], _TURBOS_CONTROLLERS if is_turbo else _ANY_CONTROLLER)
        return call(PEEK, word(made("+", number, constant(_CONTROLLERS[name]))))
    if name in _SEARCHES:
        *texts, skipped = [*arguments, constant(0)][:3]
        return call(Routine(_SEARCHES[name], "word", WORDS, False), *texts, word(skipped))
    if name in ("RND", "FRE"):
        routine = RANDOM if name == "RND" else Routine("free_memory", "word", WORDS, False)
        # The argument is of no account, unless it fails.
        return call(routine, *(it for it in arguments if it.op not in ("number", "variable")))
    if name == "RAND":
        return made("INT", made("*", arguments[0], call(RANDOM)))
    if name in ("ERR", "ERL"):
        address = memory_map.ERRSAV if name == "ERR" else memory_map.STOPLN
        return call(PEEK if name == "ERR" else _DPEEK, word(constant(address)))
    return made(name, *arguments)


def reciprocal(divisor: Term) -> Term | None:
    """What to multiply by for the same digits as a division gives, if there is such a number."""
    value = divisor.bounds.only_value
    if divisor.op != "number" or not value or _LONGEST_RECIPROCAL % value:
        return None
    return constant(float(Fraction(1, value)))
