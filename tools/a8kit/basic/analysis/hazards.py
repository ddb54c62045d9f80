"""The ways in which a program can notice or change its own text, lines and variables."""

from collections.abc import Iterator
from enum import Enum, auto
from functools import cached_property
from typing import NamedTuple

from a8kit import memory_map
from a8kit.basic.analysis.addresses import Addresses
from a8kit.basic.analysis.symbols import Instruction, Symbols
from a8kit.basic.analysis.values import Values
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Expression
from a8kit.diagnostics import Span


class Exposed(Enum):
    """What a hazard lets the program depend on."""

    TEXT = auto()
    """The program as it lists."""
    STORED_LINES = auto()
    """The bytes of the program, with its line numbers."""
    ADDED_LINES = auto()
    """Whatever a line that is entered later may use."""
    DIRECT_MODE = auto()
    """Whatever a command that is typed at the prompt may use, but no line by its number."""
    TRAP_LINE = auto()
    ERROR_LINE = auto()
    DATA_LINE = auto()
    VARIABLE_ORDER = auto()
    ANYTHING = auto()
    """All that BASIC keeps in memory, since an address can't be worked out."""


class Hazard(NamedTuple):
    """A place where a program looks at itself, or changes itself."""

    span: Span
    how: str
    """The start of the message, such as "PEEK(186) reads"."""
    what: str
    """The rest of the message, such as "the line of the last error"."""
    exposed: Exposed

    @property
    def cause(self) -> str:
        return f"{self.how} {self.what}"


_ERROR_LINE = "the line of the last error"
_ADDRESSES = {
    address: (what, exposed)
    for start, size, what, exposed in [
        (memory_map.VNTP, 4, "the address of the table of names", Exposed.DIRECT_MODE),
        (memory_map.VVTP, 2, "the address of the table of variables", Exposed.VARIABLE_ORDER),
        (memory_map.STMTAB, 2, "the address of the stored lines", Exposed.STORED_LINES),
        (memory_map.STMCUR, 2, "the address of the current line", Exposed.STORED_LINES),
        (memory_map.STARP, 2, "the address of the strings and arrays", Exposed.VARIABLE_ORDER),
        (memory_map.DATAD, 3, "the place of the next DATA", Exposed.DATA_LINE),
        (memory_map.STOPLN, 2, _ERROR_LINE, Exposed.ERROR_LINE),
        (memory_map.TRAPLN, 2, "the line that TRAP goes to", Exposed.TRAP_LINE),
    ]
    for address in range(start, start + size)
}
_KEYWORDS = {
    "LIST": ("shows the program's text", Exposed.TEXT),
    "TRACE": ("shows every line that runs", Exposed.TEXT),
    "DEL": ("deletes lines by number", Exposed.TEXT),
    "RENUM": ("changes the lines", Exposed.STORED_LINES),
    "ENTER": ("may add or replace lines by number", Exposed.ADDED_LINES),
    "DUMP": ("shows the variables and labels", Exposed.DIRECT_MODE),
    "CONT": ("goes on after the line of the last stop", Exposed.DIRECT_MODE),
}
# After POKE 842,13 or POKE 764,12, the screen editor takes what is on the screen as if typed.
_EDITOR_MODE, _READS_SCREEN = 842, 13
_RETURN_KEY = 12
_STATEMENTS_BEFORE_STOP = 4
_MOST_ADDRESSES_NAMED = 4
_WORD_ACCESSES = ("DPEEK", "DPOKE")


class Hazards:
    """Finds the hazards of one program."""

    def __init__(self, symbols: Symbols, values: Values, addresses: Addresses) -> None:
        self._symbols, self._values, self._addresses = symbols, values, addresses

    def __iter__(self) -> Iterator[Hazard]:
        for instruction in self._symbols.instructions:
            yield from self.of(instruction)

    @cached_property
    def added_lines(self) -> list[Instruction]:
        """The statements by which the program can gain lines while it runs."""
        return [
            instruction
            for instruction in self._symbols.doing("enter", "store")
            if instruction.statement.action == "enter" or self._reads_screen(instruction)
        ]

    def of(self, instruction: Instruction) -> Iterator[Hazard]:
        statement = instruction.statement
        if statement.row.name in _KEYWORDS:
            yield Hazard(statement.span, statement.row.name, *_KEYWORDS[statement.row.name])
        if "address" in statement.row.roles:
            yield from self._of_memory_statement(instruction)
        for node in statement.nodes:
            if isinstance(node, tree.Call):
                yield from self._of_call(node, instruction)
            elif isinstance(node, tree.Unparsed):
                yield Hazard(node.span, "this statement", "makes no sense", Exposed.TEXT)

    def _of_call(self, call: tree.Call, instruction: Instruction) -> Iterator[Hazard]:
        if call.function in ("PEEK", "DPEEK"):
            size = 2 if call.function in _WORD_ACCESSES else 1
            for shown, what, exposed in self._own_places(call.arguments[0], size, instruction):
                how = (
                    f"{call.function}({shown}) reads" if shown else f"this {call.function} may read"
                )
                yield Hazard(call.span, how, what, exposed)
        elif call.function == "ERL" or (
            call.function == "ERR"
            and any(self._values.whole_value(it) != 0 for it in call.arguments)
        ):
            yield Hazard(call.span, f"{call.function} gives", _ERROR_LINE, Exposed.ERROR_LINE)

    def _of_memory_statement(self, instruction: Instruction) -> Iterator[Hazard]:
        statement = instruction.statement
        span, keyword = statement.span, statement.keyword
        size = 2 if keyword in _WORD_ACCESSES else 1
        if statement.action != "store":
            counts = self._addresses.of(instruction.arguments[-1].value, instruction).exact
            size = min(max(counts, default=2), memory_map.MEMORY_SIZE)
        verb = "set" if statement.action == "store" else "use"
        for node in (value for role, value in instruction.arguments if role == "address"):
            for shown, what, exposed in self._own_places(node, size, instruction):
                how = f"{keyword} {shown} {verb}s" if shown else f"this {keyword} may {verb}"
                yield Hazard(span, how, what, exposed)
        if statement.action != "store":
            return
        if self._reads_screen(instruction):
            yield Hazard(span, f"this {keyword}", *_KEYWORDS["ENTER"])
        elif self._presses_return(instruction):
            yield Hazard(span, f"this {keyword}", "may type a command", Exposed.ADDED_LINES)

    def _own_places(
        self, node: Expression, size: int, instruction: Instruction
    ) -> Iterator[tuple[int | None, str, Exposed]]:
        """Yield what an access of `size` bytes may touch of BASIC's own memory.

        Each starts with the access's address, or with None if that is one of many.
        """
        places = self._addresses.of(node, instruction)
        if places.is_unknown:
            yield (
                None,
                "BASIC's own memory, since its address can't be worked out",
                Exposed.ANYTHING,
            )
            return
        is_named = len(places.exact) <= _MOST_ADDRESSES_NAMED
        yield from dict.fromkeys(
            (first if is_named else None, *reason)
            for first in sorted(places.exact)
            if first <= memory_map.TRAPLN + 1
            for address, reason in _ADDRESSES.items()
            if first <= address < first + size
        )

    def _stores_at(self, instruction: Instruction, address: int) -> bool:
        if len(instruction.arguments) != 2:
            return False
        addresses = self._addresses.of(instruction.arguments[0].value, instruction).exact
        return address in addresses and len(addresses) <= _MOST_ADDRESSES_NAMED

    def _reads_screen(self, store: Instruction) -> bool:
        if len(store.arguments) != 2:
            return False
        stored = self._values.possible(store.arguments[1].value)
        return (stored is None or _READS_SCREEN in stored) and self._stores_at(store, _EDITOR_MODE)

    def _presses_return(self, store: Instruction) -> bool:
        """Whether a POKE fakes the RETURN key for the screen editor, as in POKE 764,12:STOP.

        The program must stop soon after, before it reads the key itself.
        """
        if not self._stores_at(store, memory_map.CH):
            return False
        start = store.order + 1
        following = self._symbols.instructions[start : start + _STATEMENTS_BEFORE_STOP]
        stops = not following or any(it.statement.action in ("end", "stop") for it in following)
        return stops and _RETURN_KEY in (self._values.possible(store.arguments[1].value) or ())
