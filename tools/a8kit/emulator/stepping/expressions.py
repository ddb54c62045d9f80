"""The expressions and assignments that a user types into the debugger or a script."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import lru_cache
from typing import Any

from a8kit import atascii
from a8kit.basic import ProgramError, Reading, tokenize
from a8kit.basic.compiler.items import GENERATED
from a8kit.basic.source.addresses import STANDARD_NAMES
from a8kit.basic.source_map import Place, syntax_tree
from a8kit.basic.syntax import tree
from a8kit.diagnostics import A8Error
from a8kit.emulator.evaluation import Evaluator, show, whole
from a8kit.emulator.machine import Machine
from a8kit.emulator.stepping.places import Listings
from a8kit.emulator.variables import Variables
from a8kit.memory_map import CHIP_PAGES, CHIPS

_WORD = re.compile(r'"[^"]*"?|\$[0-9A-Fa-f]+|@?[A-Za-z_][\w.]*[$(]?')
_SOURCE_DIALECT = "turbo"


@lru_cache(maxsize=256)
def _statement(keyword: str, text: str, dialect: str | None) -> tree.StatementNode:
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
        return word[0] if word[0][0] == '"' else re.sub("[@_.]", "", word[0].upper())

    _statement(keyword, _WORD.sub(plain, text), None)


class Inspector:
    """Reads and sets a program's variables through expressions in its author's names."""

    def __init__(self, machine: Machine, listings: Listings) -> None:
        self._machine = machine
        self._listings = listings

    def as_meant_at(self, place: Place | None, text: str) -> str:
        """Give the parameters and locals of the procedure at `place` their full names in `text`."""
        own = self._listings.current.own_variables(place) if place else {}
        return _WORD.sub(lambda word: own.get(word[0].upper(), word[0]), text)

    def parse(self, text: str) -> tree.Expression:
        return self._arguments("PRINT", text)[0]

    def evaluate(self, text: str) -> Any:
        """Evaluate `text` to a number, a string in Unicode, or for `A(` or `A()` a whole array."""
        if array := re.fullmatch(r"\s*([\w.]+\()\)?\s*", text):
            return Variables(self._machine)[self._renamed(array[1])]
        source_map, name = self._listings.current.source_map, text.strip().upper()
        # An editor's hover asks for a constant without its @.
        if name in source_map.defined and name not in (*source_map.names, *source_map.tree.names):
            text = f"@{name}"
        value = self.value(self.parse(text))
        return atascii.to_text(value) if isinstance(value, bytes) else value

    def equation(self, text: str) -> str:
        return f"{text} is {show(self.evaluate(text))}"

    def operands(self, text: str) -> list[str]:
        """The numeric and string variables that an expression names, as it spells them."""
        nodes = tree.walk(self.parse(text))
        names = {it.name for it in nodes if isinstance(it, tree.Variable) and it.name[-1] != "("}
        words = (it.removesuffix("(") for it in _WORD.findall(text))
        return list(dict.fromkeys(it for it in words if self._renamed(it) in names))

    def assign(self, text: str) -> None:
        target, source = self._arguments("LET", text)
        assert isinstance(target, tree.Variable)
        if target.name.endswith("$") and target.subscripts:
            raise A8Error("only a whole string can be set")
        Variables(self._machine)[Evaluator(self._machine).reference(target)] = self.value(source)

    def poke(self, text: str) -> None:
        address, byte = (whole(self.value(it)) for it in self._arguments("POKE", text))
        if address not in range(0x10000) or byte not in range(0x100):
            raise A8Error(f"POKE takes 0 to 65535 and 0 to 255, not {address} and {byte}")
        if address not in CHIPS or address >> 8 in CHIP_PAGES:
            self._machine.poke(address, byte)

    def variables(self) -> Iterator[tuple[str, Any]]:
        """Yield each variable's name, as its author wrote it, and value. Arrays end in "("."""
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
            name = word[0].upper()
            if name.startswith("@"):
                return self._constant(name[1:])
            return word[0] if name.startswith('"') else stored.get(name, name)

        return _WORD.sub(rename, text)

    def _constant(self, name: str) -> str:
        """Spell out the value of a name that a directive made, or of a standard address."""
        constant = self._listings.current.source_map.defined.get(name)
        if isinstance(constant, tree.Number):
            return f"({show(constant.value)})"
        if isinstance(constant, tree.String):
            return show(constant.value.replace(b'"', b'""'))
        if isinstance(constant, tree.Variable):
            return self._renamed(constant.name)
        if name in STANDARD_NAMES:
            return f"({STANDARD_NAMES[name]})"
        raise A8Error(f"the program has no $define of {name[:40]}")

    def value(self, node: tree.Expression) -> Any:
        """A number, or the bytes of a string."""
        return Evaluator(self._machine).value(node)
