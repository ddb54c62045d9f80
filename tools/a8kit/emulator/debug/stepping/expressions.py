"""Works out BASIC expressions on the host, so that looking can't disturb the program."""

import math
import operator
import re
from collections.abc import Callable, Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from a8kit import atascii
from a8kit.basic import ProgramError, Reading, numbers, tokenize
from a8kit.basic.source_map import syntax_tree
from a8kit.basic.syntax import tree
from a8kit.basic.transforms.lowering.items import GENERATED
from a8kit.diagnostics import A8Error
from a8kit.emulator.debug.stepping.places import Listings
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.machine.variables import Variables

_RADFLG, _CHIPS = 0xFB, range(0xD000, 0xD800)
_CHIP_PAGES = (0xD0, 0xD2, 0xD3, 0xD4)
_WORD = re.compile(r'"[^"]*"?|\$[0-9A-Fa-f]+|[A-Za-z_][\w.]*[$(]?')
_SOURCE_DIALECT = "turbo"
_CONTROLLERS = {"PADDLE": 0x270, "STICK": 0x278, "PTRIG": 0x27C, "STRIG": 0x284}


def _whole(number: float) -> int:
    """As BASIC rounds a subscript or an address."""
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
    "&": lambda a, b: _whole(a) & _whole(b),
    "!": lambda a, b: _whole(a) | _whole(b),
    "EXOR": lambda a, b: _whole(a) ^ _whole(b),
    "%": lambda a, b: _whole(a) ^ _whole(b),
    "DIV": lambda a, b: math.trunc(a / b),
    "MOD": math.fmod,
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
    "CHR$": lambda code: bytes([_whole(code)]),
    "STR$": lambda x: show(x).encode(),
    "HEX$": lambda x: f"{_whole(x):0{4 if x > 255 else 2}X}".encode(),
    "DEC": lambda text: int(text, 16),
    "INSTR": lambda text, part, after=0: text.find(part, _whole(after)) + 1,
    **{f"%{number}": number.__int__ for number in range(4)},
}


def show(value: object) -> str:
    """As BASIC would print it, but a string has quotes and an array has brackets."""
    if isinstance(value, bytes | str):
        return f'"{atascii.to_text(value) if isinstance(value, bytes) else value}"'
    if isinstance(value, list):
        return f"[{', '.join(map(show, value))}]"
    assert isinstance(value, int | float)
    return numbers.format_number(numbers.to_bcd(value)) if abs(value) < 1e98 else "?"


@lru_cache(maxsize=256)
def _statement(keyword: str, text: str, dialect: str | None) -> tree.Statement:
    try:
        lines = syntax_tree(tokenize(f"1 {keyword} {text}", dialect=dialect)).lines
    except ProgramError:
        lines = ()
    if len(lines) != 1 or len(lines[0].statements) != 1:
        raise _not_understood(keyword, text)
    statement = lines[0].statements[0]
    if keyword == "PRINT" and len(statement.parts) != 1:
        raise _not_understood(keyword, text)
    return statement


def _suits(reading: Reading, keyword: str, text: str) -> bool:
    try:
        arguments = _statement(keyword, text, reading.dialect.name).arguments
    except A8Error:
        return False
    nodes = (node for argument in arguments for node in tree.walk(argument.value))
    names = {node.name for node in nodes if isinstance(node, tree.Variable)}
    return names.issubset(reading.program.variables)


def _not_understood(keyword: str, text: str) -> A8Error:
    kinds = {"PRINT": "an expression", "LET": "an assignment", "POKE": "an address and a byte"}
    return A8Error(f"{text[:60]!r} is not {kinds[keyword]} in BASIC")


def check_syntax(keyword: str, text: str) -> None:
    """Check what would follow PRINT, LET or POKE, before the program and its names are known."""

    def plain(word: re.Match[str]) -> str:
        return word[0] if word[0][0] == '"' else re.sub("[_.]", "", word[0].upper())

    _statement(keyword, _WORD.sub(plain, text), None)


class Evaluator:
    def __init__(self, machine: Machine, listings: Listings) -> None:
        self._machine = machine
        self._listings = listings

    def parse(self, text: str) -> tree.Expression:
        return self._arguments("PRINT", text)[0]

    def evaluate(self, text: str) -> Any:
        """A number, a string in the text form, or for `A(` or `A()` a whole array."""
        if array := re.fullmatch(r"\s*([\w.]+\()\)?\s*", text):
            return Variables(self._machine)[self._renamed(array[1])]
        value = self.value(self.parse(text))
        return atascii.to_text(value) if isinstance(value, bytes) else value

    def equation(self, text: str) -> str:
        return f"{text} is {show(self.evaluate(text))}"

    def operands(self, text: str) -> list[str]:
        """The numbers and strings that an expression names, as it spells them."""
        nodes = tree.walk(self.parse(text))
        names = {it.name for it in nodes if isinstance(it, tree.Variable) and it.name[-1] != "("}
        words = (it.removesuffix("(") for it in _WORD.findall(text))
        return list(dict.fromkeys(it for it in words if self._renamed(it) in names))

    def assign(self, text: str) -> None:
        target, source = self._arguments("LET", text)
        assert isinstance(target, tree.Variable)
        if target.name.endswith("$") and target.subscripts:
            raise A8Error("only a whole string can be set")
        Variables(self._machine)[self._reference(target)] = self.value(source)

    def poke(self, text: str) -> None:
        address, byte = (_whole(self.value(it)) for it in self._arguments("POKE", text))
        if address not in range(0x10000) or byte not in range(0x100):
            raise A8Error(f"POKE takes 0 to 65535 and 0 to 255, not {address} and {byte}")
        if address not in _CHIPS or address >> 8 in _CHIP_PAGES:
            self._machine.poke(address, byte)

    def variables(self) -> Iterator[tuple[str, Any]]:
        """Each by its author's name. An array's ends in its opening bracket."""
        written = {stored: name for name, stored in self._listings.current.source_map.names.items()}
        for name, value in Variables(self._machine).items():
            if not written.get(name, name).startswith(GENERATED):
                yield written.get(name, name), value

    def _arguments(self, keyword: str, text: str) -> list[tree.Expression]:
        reading, text = self._listings.current.reading, self._renamed(text)
        # A source may use Turbo's MOD or DPEEK, whichever BASIC it has been compiled to. But if the
        # program's own BASIC can read the text, and has all its variables, that reading holds.
        if reading.is_transformed and not _suits(reading, keyword, text):
            with suppress(A8Error):
                return [it.value for it in _statement(keyword, text, _SOURCE_DIALECT).arguments]
        return [it.value for it in _statement(keyword, text, reading.dialect.name).arguments]

    def _renamed(self, text: str) -> str:
        names: Mapping[str, str] = self._listings.current.source_map.names
        stored = {name.upper(): it for name, it in names.items()}

        def rename(word: re.Match[str]) -> str:
            return word[0] if word[0][0] == '"' else stored.get(word[0].upper(), word[0].upper())

        return _WORD.sub(rename, text)

    def value(self, node: tree.Expression) -> Any:
        """A number or bytes. Each result on the way is rounded to the digits that BASIC keeps."""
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
            case tree.Binary() if work := _BINARY.get(node.operator.partition("@")[0]):
                return work(self.value(node.left), self.value(node.right))
            case tree.Call():
                return self._call(node.function.partition("@")[0], node.arguments)
        raise A8Error("the debugger can't work that out")

    def _reference(self, node: tree.Variable) -> str:
        if not node.name.endswith("("):
            return node.name
        return f"{node.name}{','.join(str(_whole(self.value(it))) for it in node.subscripts)})"

    def _variable(self, node: tree.Variable) -> Any:
        variables = Variables(self._machine)
        if not node.name.endswith("$"):
            return variables[self._reference(node)]
        text = variables.string(node.name)[1]
        if not node.subscripts:
            return text
        first, last, *_ = *(_whole(self.value(it)) for it in node.subscripts), len(text)
        if not 1 <= first <= last <= len(text):
            raise A8Error(f"{node.name}({first},{last}) is outside its length of {len(text)}")
        return text[first - 1 : last]

    def _call(self, name: str, arguments: tuple[tree.Expression, ...]) -> Any:
        if name == "ADR" and isinstance(string := arguments[0], tree.Variable):
            start = _whole(self.value(string.subscripts[0])) - 1 if string.subscripts else 0
            return Variables(self._machine).string(string.name)[0] + start
        values = [self.value(it) for it in arguments]
        unit = math.pi / 180 if self._machine.memory[_RADFLG] else 1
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
        address = _whole(number)
        if address not in range(0x10000):
            raise A8Error(f"addresses run from 0 to 65535, not {address}")
        if address >> 8 in _CHIP_PAGES:
            return self._machine.monitor.read_chips(address >> 8)[address & 0xFF]
        return 0xFF if address in _CHIPS else self._machine.memory[address]


def _val(text: bytes) -> float:
    if found := numbers.scan_number(text.decode("latin-1").lstrip(" ")):
        return numbers.from_bcd(found[0])
    raise A8Error("VAL needs a string that starts with a number")
