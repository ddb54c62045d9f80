"""Works out a BASIC expression on the host, without disturbing the machine."""

import math
import operator
from collections.abc import Callable
from decimal import ROUND_DOWN, Decimal
from typing import Any

from a8kit import atascii
from a8kit.basic import numbers
from a8kit.basic.syntax import tree
from a8kit.diagnostics import A8Error
from a8kit.emulator.machine import Machine
from a8kit.emulator.variables import Variables
from a8kit.memory_map import PADDL0, PTRIG0, RADFLG, STICK0, STRIG0

_CONTROLLERS = {"PADDLE": PADDL0, "STICK": STICK0, "PTRIG": PTRIG0, "STRIG": STRIG0}


def whole(number: float) -> int:
    """Round a number as BASIC rounds a subscript or an address."""
    return math.floor(number + 0.5)


_BINARY: dict[str, Callable[[Any, Any], Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "=": operator.eq,
    "<>": operator.ne,
    "<": operator.lt,
    ">": operator.gt,
    "<=": operator.le,
    ">=": operator.ge,
    "AND": lambda a, b: bool(a and b),
    "OR": lambda a, b: bool(a or b),
    "&": lambda a, b: whole(a) & whole(b),
    "!": lambda a, b: whole(a) | whole(b),
    "EXOR": lambda a, b: whole(a) ^ whole(b),
    "%": lambda a, b: whole(a) ^ whole(b),
    "DIV": lambda a, b: math.trunc(a / b),
    "MOD": math.fmod,
}


def _cut(number: Decimal, first_digits: Decimal) -> Decimal:
    """Drop what lies beyond five pairs of digits, counted from the first pair of `first_digits`."""
    return number.quantize(Decimal(1).scaleb(first_digits.adjusted() // 2 * 2 - 8), ROUND_DOWN)


def _cut_short(work: Callable[[Any, Any], Any], lines_up: bool) -> Callable[[Any, Any], float]:
    """An operation as Atari's OS does it. `lines_up` cuts the smaller number short first."""

    def calculate(left: float, right: float) -> float:
        operands = [Decimal(repr(left)), Decimal(repr(right))]
        if lines_up:
            operands = [_cut(it, max(operands, key=abs)) for it in operands]
        result = work(*operands)
        return float(_cut(result, result))

    return calculate


# Altirra BASIC on its own OS rounds, and its AND is the usual one.
_ATARIS_BINARY = _BINARY | {
    "+": _cut_short(operator.add, lines_up=True),
    "-": _cut_short(operator.sub, lines_up=True),
    "*": _cut_short(operator.mul, lines_up=False),
    "/": _cut_short(operator.truediv, lines_up=False),
    "AND": lambda a, b: bool(numbers.to_bcd(a)[0] & numbers.to_bcd(b)[0]),
}


_PREFIX: dict[str, Callable[[Any], Any]] = {
    "+": operator.pos,
    "-": operator.neg,
    "NOT": operator.not_,
}


_FUNCTIONS: dict[str, Callable[..., Any]] = {
    "ABS": abs,
    "INT": math.floor,
    "TRUNC": math.trunc,
    "FRAC": lambda x: x - math.trunc(x),
    "SGN": lambda x: (x > 0) - (x < 0),
    "SQR": math.sqrt,
    "EXP": math.exp,
    "LOG": math.log,
    "CLOG": math.log10,
    "LEN": len,
    "ASC": lambda text: text[0],
    "CHR$": lambda code: bytes([whole(code)]),
    "STR$": lambda x: show(x).encode(),
    "HEX$": lambda x: f"{whole(x):0{4 if x > 255 else 2}X}".encode(),
    "DEC": lambda text: int(text, 16),
    "INSTR": lambda text, part, after=0: text.find(part, whole(after)) + 1,
    **{f"%{number}": number.__int__ for number in range(4)},
}


def show(value: object) -> str:
    """Format a value as BASIC would print it, but with a string quoted and an array bracketed."""
    if isinstance(value, bytes | str):
        return f'"{atascii.to_text(value) if isinstance(value, bytes) else value}"'
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    assert isinstance(value, int | float)
    return numbers.format_number(numbers.to_bcd(value)) if abs(value) < 1e98 else "?"


def _val(text: bytes) -> float:
    if found := numbers.scan_number(text.decode("latin-1").lstrip(" ")):
        return numbers.from_bcd(found[0])
    raise A8Error("VAL needs a string that starts with a number")


class Evaluator:
    """Evaluates BASIC expressions against the memory of a stopped machine.

    It raises `A8Error` where BASIC would give an error, or where the machine would have to run.
    """

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._variables = Variables(machine)
        self._binary = _BINARY if machine.settings.altirra_results else _ATARIS_BINARY

    def value(self, node: tree.Expression) -> Any:
        """A number, or a string's bytes. Each result is rounded to the digits that BASIC keeps."""
        try:
            result = self._exact(node)
        except (ArithmeticError, ValueError, IndexError) as error:
            if isinstance(error, A8Error):
                raise
            raise A8Error(f"BASIC would stop with an error: {error}") from None
        return result if isinstance(result, bytes) else numbers.from_bcd(numbers.to_bcd(+result))

    def _exact(self, node: tree.Expression) -> Any:
        match node:
            case tree.Number() | tree.String():
                return node.value
            case tree.Group():
                return self.value(node.inner)
            case tree.Variable():
                return self._variable(node)
            case tree.Prefix():
                return _PREFIX[node.operator.partition("@")[0]](self.value(node.operand))
            case tree.Binary() if work := self._binary.get(node.operator.partition("@")[0]):
                return work(self.value(node.left), self.value(node.right))
            case tree.Call():
                return self._call(node.function.partition("@")[0], node.arguments)
        raise A8Error("the debugger can't work that out")

    def reference(self, node: tree.Variable) -> str:
        """The key of a variable or an element in `Variables`, such as "A(3)"."""
        if not node.name.endswith("("):
            return node.name
        return f"{node.name}{','.join(str(whole(self.value(it))) for it in node.subscripts)})"

    def _variable(self, node: tree.Variable) -> Any:
        variables = self._variables
        if not node.name.endswith("$"):
            return variables[self.reference(node)]
        text = variables.string(node.name)[1]
        if not node.subscripts:
            return text
        first, last, *_ = *(whole(self.value(it)) for it in node.subscripts), len(text)
        if not 1 <= first <= last <= len(text):
            raise A8Error(f"{node.name}({first},{last}) is outside its length of {len(text)}")
        return text[first - 1 : last]

    def _call(self, name: str, arguments: tuple[tree.Expression, ...]) -> Any:
        if name == "ADR" and isinstance(string := arguments[0], tree.Variable):
            start = whole(self.value(string.subscripts[0])) - 1 if string.subscripts else 0
            return self._variables.string(string.name)[0] + start
        values = [self.value(it) for it in arguments]
        unit = math.pi / 180 if self._machine.memory[RADFLG] else 1
        functions: dict[str, Callable[..., Any]] = {
            "PEEK": self._peek,
            "DPEEK": lambda at: self._peek(at) + 256 * self._peek(at + 1),
            "SIN": lambda x: math.sin(x * unit),
            "COS": lambda x: math.cos(x * unit),
            "ATN": lambda x: math.atan(x) / unit,
            "VAL": _val,
            **_FUNCTIONS,
        }
        if name in _CONTROLLERS:
            return self._peek(_CONTROLLERS[name] + values[0])
        if name not in functions:
            raise A8Error(f"the debugger can't work out {name} without running the machine")
        return functions[name](*values)

    def _peek(self, number: float) -> int:
        address = whole(number)
        if address not in range(0x10000):
            raise A8Error(f"addresses run from 0 to 65535, not {address}")
        return self._machine.read(address, 1)[0]
