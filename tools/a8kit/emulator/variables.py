"""BASIC's variables by name, read from and written to the running machine."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from functools import lru_cache
from itertools import product
from typing import Any, NamedTuple, NoReturn

from a8kit import atascii
from a8kit.basic import numbers
from a8kit.basic.program import VALUE_SIZE
from a8kit.basic.tokens import MAX_VARIABLES
from a8kit.diagnostics import A8Error
from a8kit.emulator.machine import Machine
from a8kit.memory_map import STARP, STMTAB, VNTD, VNTP, VVTP
from a8kit.native import running
from a8kit.native.program import NativeProgram

_Places = Sequence[int | None]
"""The address of each of a number's bytes, or None for one that is not stored."""

_DIMMED, _ABSOLUTE_ADDRESS = 0x01, 0x02
_LABEL, _STRING = 0xC0, 0x80
_REFERENCE = re.compile(r"([A-Z_][A-Z0-9_]*)(?:(\$)|(\()(?:(\d+)(?:,(\d+))?\)|\))?)?")


class UnknownVariableError(A8Error, KeyError):
    """The program has no such variable, or has not DIMmed it."""


class _Copy(list[Any]):
    """A copy of an array's values, which refuses assignment since the machine wouldn't change."""

    def __setitem__(self, index: Any, value: Any) -> NoReturn:
        raise TypeError('this is a copy: set an element with atari.vars["A(1)"] = value')


class _Allocation(NamedTuple):
    """A string (its length and its DIM) or an array (its rows and columns)."""

    address: int
    first: int
    second: int


def _allocation(machine: Machine, entry: int) -> _Allocation:
    base = 0 if machine.memory[entry] & _ABSOLUTE_ADDRESS else machine.word(STARP)
    return _Allocation(base + machine.word(entry + 2), *map(machine.word, (entry + 4, entry + 6)))


def string_spans(machine: Machine) -> dict[int, range]:
    """The memory of each string that has been DIMmed, by its number among the variables."""
    start, spans = machine.word(VVTP), {}
    kinds = machine.memory[start : machine.word(STMTAB) - VALUE_SIZE + 1 : VALUE_SIZE]
    for number, flags in enumerate(kinds):
        if flags & (_LABEL | _DIMMED) == _STRING | _DIMMED:
            address, _, size = _allocation(machine, start + number * VALUE_SIZE)
            spans[number] = range(address & 0xFFFF, (address & 0xFFFF) + size)
    return spans


class Variables(Mapping[str, Any]):
    """The running program's variables, by name.

    `A` is a number, `A$` a string, `A(` a whole array, and `A(1)` or `A(1,2)` one element.
    """

    def __init__(
        self,
        machine: Machine,
        authors_names: Mapping[str, str] | None = None,
        native: NativeProgram | None = None,
    ) -> None:
        """`authors_names` has the name to use for each variable that a transform has renamed.

        A compiled program's numbers can be set only with its `native`.
        """
        self._native = native
        self._machine = machine
        self._authors_names = authors_names
        self._by_columns = machine.interpreter is not None and machine.interpreter.stores_by_columns

    def __iter__(self) -> Iterator[str]:
        memory = self._machine.memory
        for name, entry in self._entries().items():
            # Some programs scramble their names, so that they can't be listed.
            if _REFERENCE.fullmatch(name) and (name[-1] not in "$(" or memory[entry] & _DIMMED):
                yield name

    def __len__(self) -> int:
        return sum(1 for _ in self)

    def __repr__(self) -> str:
        return f"<Variables {' '.join(self)}>"

    def __getitem__(self, reference: str) -> Any:
        name, entry, element = self._find(reference)
        if name.endswith("$"):
            address, length, _ = self._block(name, entry)
            return atascii.to_text(bytes(self._machine.memory[address : address + length]))
        if element is not None:
            return self._number(element)
        _, rows, columns = self._block(name, entry)
        table = [
            _Copy(self._number(self._element(entry, row, column)) for column in range(columns))
            for row in range(rows)
        ]
        return _Copy(row[0] for row in table) if columns == 1 else _Copy(table)

    def __setitem__(self, reference: str, value: Any) -> None:
        name, entry, element = self._find(reference)
        if name.endswith("$"):
            self._set_string(name, entry, value)
        elif element is not None:
            self._write_number(element, self._encoded(reference, entry, value))
        else:
            self._set_array(name, entry, value)

    def string(self, name: str) -> tuple[int, bytes]:
        """A string's address and its bytes."""
        stored_name, entry, _element = self._find(name)
        address, length, _ = self._block(stored_name, entry)
        return address, bytes(self._machine.memory[address : address + length])

    def bounds(self, reference: str) -> tuple[int, ...]:
        """The numbers in the DIM of a string or an array."""
        name, entry, _ = self._find(reference)
        _, first, second = self._block(name, entry)
        if name.endswith("$"):
            return (second,)
        return (first - 1,) if second == 1 else (first - 1, second - 1)

    def _set_string(self, name: str, entry: int, value: object) -> None:
        if not isinstance(value, str | bytes):
            raise A8Error(f"{name} takes a string or bytes, not {value!r}")
        data = atascii.from_text(value) if isinstance(value, str) else value
        address, _, capacity = self._block(name, entry)
        if len(data) > capacity:
            raise A8Error(f"{name} is DIMmed for {capacity} characters, not {len(data)}")
        self._machine.monitor.write(address, data)
        self._machine.monitor.write(entry + 4, len(data).to_bytes(2, "little"))

    def _set_array(self, name: str, entry: int, value: object) -> None:
        _, rows, columns = self._block(name, entry)
        shape = f"{rows} numbers" if columns == 1 else f"{rows} rows of {columns} numbers"
        wrong_shape = A8Error(f"{name}) takes {shape}, counting from element 0")
        if not isinstance(value, Sequence) or len(value) != rows:
            raise wrong_shape
        table = [[item] for item in value] if columns == 1 else value
        if not all(isinstance(row, Sequence) and len(row) == columns for row in table):
            raise wrong_shape
        encoded = [[self._encoded(name, entry, item) for item in row] for row in table]
        for row, column in product(range(rows), range(columns)):
            self._write_number(self._element(entry, row, column), encoded[row][column])

    def _encoded(self, reference: str, entry: int, value: object) -> bytes:
        if not isinstance(value, int | float):
            raise A8Error(f"{reference} takes a number, not {value!r}")
        machine, native, decimal = self._machine, self._native, numbers.to_bcd(value)
        if not machine.is_compiled:
            return decimal
        if native is None:
            raise A8Error(f"to set {reference}, run the program itself with --target native")
        number = (entry - machine.word(VVTP)) // VALUE_SIZE
        name = self._stored_names()[number][0]
        callers = (address for address, _ in running.stack_entries(machine.memory))
        for limits in native.limits_on(name, running.code_address(machine.memory), callers):
            if not limits.allows(value):
                raise A8Error(
                    f"{reference} can't be {value} here: the program is compiled for {limits}, "
                    "which is all that it could give it"
                )
        return decimal if name in native.decimal_arrays else running.as_stored(decimal)

    def _write_number(self, places: _Places, stored: bytes) -> None:
        if isinstance(places, range):
            self._machine.monitor.write(places.start, stored)
            return
        for place, byte in zip(places, stored, strict=True):
            if place is not None:
                self._machine.poke(place, byte)

    def is_label(self, name: str) -> bool:
        """Whether a name is that of a procedure or a label.

        Turbo-BASIC XL keeps the names of procedures and labels among those of variables.
        """
        return name not in self._entries() and any(it == name for it, _ in self._names())

    def _entries(self) -> dict[str, int]:
        """By name, the address of each variable's entry in BASIC's table of values."""
        memory = self._machine.memory
        return {name: entry for name, entry in self._names() if memory[entry] < _LABEL}

    def _stored_names(self) -> list[tuple[str, int]]:
        machine = self._machine
        table = bytes(machine.memory[machine.word(VNTP) : machine.word(VNTD)])
        most = machine.interpreter.max_variables if machine.interpreter else MAX_VARIABLES
        return _read_names(table, machine.word(VVTP), most)

    def _names(self) -> list[tuple[str, int]]:
        names = self._stored_names()
        if renamed := self._authors_names:
            return [(renamed.get(name, name), entry) for name, entry in names]
        return names

    def _find(self, reference: str) -> tuple[str, int, _Places | None]:
        """The variable's name, its entry, and the places of the number if one is meant."""
        entries = self._entries()
        parts = _REFERENCE.fullmatch(reference.upper().replace(" ", ""))
        name = parts[1] + (parts[2] or parts[3] or "") if parts else reference
        if parts is None or name not in entries:
            known = " ".join(filter(_REFERENCE.fullmatch, entries)) or "none"
            raise UnknownVariableError(f"the program has no variable {reference}; it has: {known}")
        entry = entries[name]
        if name[-1] not in "$(":
            return name, entry, range(entry + 2, entry + VALUE_SIZE)
        if parts[4] is None:
            return name, entry, None
        _, rows, columns = self._block(name, entry)
        row, column = int(parts[4]), int(parts[5] or 0)
        if row >= rows or column >= columns:
            bounds = f"{rows - 1}" if columns == 1 else f"{rows - 1},{columns - 1}"
            raise UnknownVariableError(f"{reference} is outside DIM {name}{bounds})")
        return name, entry, self._element(entry, row, column)

    def _element(self, entry: int, row: int, column: int) -> _Places:
        address, rows, columns = _allocation(self._machine, entry)
        index = column * rows + row if self._by_columns else row * columns + column
        if self._machine.is_compiled:
            return running.places_of_element(self._machine.memory, entry, index)
        return range(address + index * numbers.SIZE, address + (index + 1) * numbers.SIZE)

    def _block(self, name: str, entry: int) -> _Allocation:
        if not self._machine.memory[entry] & _DIMMED:
            raise UnknownVariableError(f"{name} has not been DIMmed yet")
        return _allocation(self._machine, entry)

    def _number(self, places: _Places) -> int | float:
        memory = self._machine.memory
        stored = bytes(0 if it is None else memory[it & 0xFFFF] for it in places)
        try:
            return numbers.from_bcd(
                running.as_decimal(stored) if self._machine.is_compiled else stored
            )
        except A8Error:
            # DIM doesn't clear an array, so an element that was never set may hold anything.
            return math.nan


@lru_cache(maxsize=8)
def _read_names(table: bytes, first_entry: int, most: int) -> list[tuple[str, int]]:
    names = re.findall(rb"[\x00-\x7f]*[\x80-\xff]", table)[:most]
    return [
        (name[:-1].decode() + chr(name[-1] & 0x7F), entry)
        for name, entry in zip(names, range(first_entry, 0x10000, VALUE_SIZE), strict=False)
    ]
