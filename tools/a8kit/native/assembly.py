"""6502 code as values, and the reader of the runtime's source, which is a small part of ca65's."""

import re
from collections.abc import Iterator, Mapping
from functools import cache
from importlib.resources import files
from typing import Any, NamedTuple


class Operand(NamedTuple):
    """A symbol's value plus an offset, and the way in which an instruction uses that.

    The modes are "" for an address, "#<" and "#>" for its low and high bytes, ",x", ",y", "(),y"
    and "()".
    """

    mode: str
    symbol: str
    offset: int

    def plus(self, offset: int) -> "Operand":
        return Operand(self.mode, self.symbol, self.offset + offset)

    def used(self, mode: str) -> "Operand":
        return Operand(mode, self.symbol, self.offset)


class Op(NamedTuple):
    """An instruction, or one of the pseudo-instructions below."""

    name: str
    operand: Operand | None = None
    data: bytes = b""


LABEL, BYTES, BYTE, WORD, RESERVE = ":", ".bytes", ".byte", ".word", ".res"
OPPOSITE_BRANCH = {"beq": "bne", "bcc": "bcs", "bmi": "bpl", "bvc": "bvs"}
OPPOSITE_BRANCH |= {second: first for first, second in OPPOSITE_BRANCH.items()}


def at(symbol: str, offset: int = 0) -> Operand:
    return Operand("", symbol, offset)


def immediate(value: int) -> Operand:
    return Operand("#<", "", value & 0xFF)


def label(symbol: str) -> Op:
    return Op(LABEL, at(symbol))


def data(value: bytes) -> Op:
    return Op(BYTES, None, value)


class _Relative(NamedTuple):
    """A value in an expression that is known only after linking."""

    symbol: str
    offset: int = 0

    def __add__(self, other: Any) -> "_Relative":
        return _Relative(self.symbol, self.offset + other)

    def __sub__(self, other: int) -> "_Relative":
        return _Relative(self.symbol, self.offset - other)


class _Names(dict[str, Any]):
    def __missing__(self, name: str) -> _Relative:
        return _Relative(name)


_MODE = re.compile(r"(#[<>]?)(.*)|\((.*)\),y|\((.*)\)|(.*?)(,[xy])?")
_ROW = re.compile(r"(\w*:)?\s*(\S*)\s*(.*)")
_CONDITIONAL = re.compile(r"(?ms)^ +\.if (!?)(\w+)\n(.*?)(?:^ +\.else\n(.*?))?^ +\.endif\n")
_COMMENT, _CONSTANT = re.compile(r"(?m) *;.*$"), re.compile(r"(?m)^(\w+) *= *(.*)$")
_FUNCTIONS = {"bcd": lambda number: int(str(number), 16), "ord": ord}


class Runtime:
    """The routines of `runtime/`, for one choice of the symbols that its `.if`s test.

    Each label without an @ starts a *unit*, which is linked only if it is named or run into.
    """

    def __init__(self, switches: frozenset[str]) -> None:
        def choose(block: re.Match[str]) -> str:
            return block[3] if (block[2] in switches) != bool(block[1]) else block[4] or ""

        text = _CONDITIONAL.sub(choose, _source())
        self._names = _Names(_FUNCTIONS)
        self.constants: dict[str, int] = {}
        for name, value in _CONSTANT.findall(text):
            self.constants[name] = self._names[name] = self._value(value)
        _, *pieces = re.split(r"(?m)^(\w+):", _CONSTANT.sub("", text))
        self._texts = dict(zip(pieces[::2], pieces[1::2], strict=True))
        self._units: dict[str, list[Op]] = {}
        self.names = list(self._texts)

    def __contains__(self, name: str) -> bool:
        return name in self._texts

    def unit(self, name: str) -> list[Op]:
        if name not in self._units:
            self._units[name] = [label(name), *self._parse(name)]
        return self._units[name]

    def _value(self, expression: str) -> Any:
        """Work out an expression of the runtime's own source, which is Python's but for $."""
        if expression.isidentifier():
            return self._names[expression]
        return eval(expression.replace("$", "0x"), {"__builtins__": {}}, self._names)

    def _operand(self, mode: str, expression: str) -> Operand:
        value = self._value(expression)
        return Operand(mode, *(value if isinstance(value, _Relative) else ("", value)))

    def _parse(self, unit: str) -> Iterator[Op]:
        anonymous = 0
        for row in self._rows(self._texts[unit].splitlines()):
            local, name, rest = _groups(_ROW, row.replace("@", f"{unit}__"))
            anonymous += local == ":"
            if local:
                yield label(f"{unit}@{anonymous}" if local == ":" else local[:-1])
            if rest.startswith(":"):
                steps = len(rest) - 1
                target = anonymous + steps if "+" in rest else anonymous + 1 - steps
                yield Op(name, at(f"{unit}@{target}"))
            elif name.startswith("."):
                yield from self._directive(name, rest)
            elif rest:
                sign, number, pointer, vector, address, index = _groups(_MODE, rest)
                mode = "(),y" if pointer else "()" if vector else "#<" if sign == "#" else sign
                yield Op(name, self._operand(mode or index, number or pointer or vector or address))
            elif name:
                yield Op(name)

    def _rows(self, rows: list[str]) -> Iterator[str]:
        """Yield the rows, with each `.repeat COUNT, NAME` written out."""
        remaining = iter(rows)
        for row in remaining:
            before, found, arguments = row.partition(".repeat")
            yield before
            if found:
                count, _, name = arguments.partition(",")
                body = list(iter(lambda: next(remaining).strip(), ".endrepeat"))
                for number in range(self._value(count.strip())):
                    self._names[name.strip()] = number
                    yield from body

    def _directive(self, name: str, rest: str) -> Iterator[Op]:
        if name == ".hex":
            yield data(bytes.fromhex(rest))
        elif name == ".text":
            yield data(rest.strip('"').encode())
        elif name == ".table":
            count, _, formula = rest.partition(",")
            entry = eval(f"lambda n: {formula.replace('$', '0x')}", dict(_FUNCTIONS))
            yield data(bytes(entry(n) & 0xFF for n in range(self._value(count))))
        else:
            mode = "#<" if name == BYTE else ""
            yield from (Op(name, self._operand(mode, it.strip())) for it in rest.split(","))


def _groups(pattern: re.Pattern[str], text: str) -> tuple[str, ...]:
    found = pattern.fullmatch(text.strip())
    assert found, text
    return found.groups("")


@cache
def _source() -> str:
    folder = files("a8kit.native") / "runtime"
    paths = sorted(folder.iterdir(), key=lambda it: (it.name != "memory.s", it.name))
    return _COMMENT.sub("", "\n".join(path.read_text() for path in paths))


@cache
def runtime_with(switches: frozenset[str]) -> Runtime:
    return Runtime(switches)


def resolved(operand: Operand, symbols: Mapping[str, int]) -> int:
    value = symbols[operand.symbol] + operand.offset if operand.symbol else operand.offset
    return value & 0xFF if operand.mode == "#<" else value >> 8 if operand.mode == "#>" else value
