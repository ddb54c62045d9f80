"""Where the variables, the constants and the compiler's tables lie, and in what form."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

from a8kit.atascii import INVERSE
from a8kit.basic import numbers
from a8kit.basic.program import VARIABLE_TYPES
from a8kit.native.assembly import RESERVE, WORD, Op, Operand, at, data, label
from a8kit.native.bounds import INTEGERS, ZERO, Bounds
from a8kit.native.control import STACKED_LIMIT, STACKED_STEP
from a8kit.native.running import as_stored

_ABSOLUTE_ADDRESS = 0x02
_LARGEST_IN_PLANES = 0x8000 // numbers.SIZE


class Planes(NamedTuple):
    """An array of fixed size, stored as `runtime/variables.s` describes."""

    name: str
    rows: int
    columns: int
    planes: int

    @property
    def elements(self) -> int:
        return self.rows * self.columns

    @property
    def size(self) -> int:
        return self.elements * self.planes

    def byte(self, position: int) -> Operand | None:
        """The plane that has this byte of each number. With none, that byte is always 0."""
        plane = position if self.planes == numbers.SIZE else position - 1
        return at(f"a.{self.name}", 2 + plane * self.elements) if 0 <= plane < self.planes else None


def place_of(name: str) -> Operand:
    """The address of a number, or of the entry of a string or an array."""
    return at(f"v.{name}")


def reserved(name: str, size: int) -> list[Op]:
    return [label(name), Op(RESERVE, at("", size))]


class Storage:
    def __init__(
        self,
        names: Sequence[str],
        elements: Mapping[str, Bounds],
        fixed_sizes: Mapping[str, tuple[int, int]],
        moves_strings: bool,
    ) -> None:
        """`names` are in the order of BASIC's table, and the compiler's own start with a +."""
        self._names, self.moves_strings = names, moves_strings
        self.arrays = {
            name: Planes(name, rows, columns, _planes_for(elements.get(name, ZERO)))
            for name, (rows, columns) in fixed_sizes.items()
            if rows * columns < _LARGEST_IN_PLANES
        }
        self._tables: dict[str, list[Op]] = {}
        self._largest_factors: dict[tuple[int, int], int] = {}
        self.cells = 0
        """How many numbers any one statement has to set aside."""

    def constant(self, bcd: bytes, is_for_decimals: bool) -> Operand:
        value = numbers.from_bcd(bcd)
        if INTEGERS.allows(value) and not (is_for_decimals and value):
            bcd = as_stored(bcd)[:4]
        return self._table(f"k.{bcd.hex()}", data(bcd))

    def products(self, factor: int, position: int, largest: int) -> Operand:
        """A table of one byte of each multiple of a number."""
        key = factor, position
        self._largest_factors[key] = largest = max(largest, self._largest_factors.get(key, 0))
        table = bytes(n * factor >> 8 * position & 0xFF for n in range(largest + 1))
        return self._table(f"m.{factor}.{position}", data(table))

    def description(self, array: Planes) -> Operand:
        """What the runtime's `dim_planes` takes."""
        sizes = (at("", it) for it in (array.size, array.elements, array.rows, array.columns))
        words = (place_of(array.name), at(f"a.{array.name}"), *sizes)
        return self._table(f"d.{array.name}", *(Op(WORD, it) for it in words))

    def _table(self, name: str, *ops: Op) -> Operand:
        self._tables[name] = [label(name), *ops]
        return at(name)

    def tables_named_by(self, ops: Sequence[Op]) -> list[Op]:
        named = {op.operand.symbol for op in ops if op.operand}
        return [op for name, table in self._tables.items() if name in named for op in table]

    def table_of_names(self) -> bytes:
        names = (it.encode() for it in self._names if it[0] != "+")
        return b"".join(name[:-1] + bytes([name[-1] | INVERSE]) for name in names)

    def variables(self) -> Iterator[Op]:
        """The compiler's own variables, then BASIC's table of values, and then the fixed arrays."""
        own = dict.fromkeys([STACKED_LIMIT, STACKED_STEP, *(n for n in self._names if n[0] == "+")])
        yield from (
            label("hidden_size"),
            Op(WORD, at("", numbers.SIZE * len(own))),
            label("hidden"),
        )
        for name in own:
            yield from reserved(place_of(name).symbol, numbers.SIZE)
        yield from reserved("cells", numbers.SIZE * self.cells)
        yield label("values")
        for number, name in enumerate(it for it in self._names if it[0] != "+"):
            kind = VARIABLE_TYPES.get(name[-1], 0)
            is_absolute = name[-1] == "(" or (name[-1] == "$" and not self.moves_strings)
            planes = self.arrays[name].planes if name in self.arrays else 0
            second = planes if name[-1] == "(" else number & 0xFF
            head = data(bytes([kind | _ABSOLUTE_ADDRESS * is_absolute, second]))
            named = label(place_of(name).symbol)
            yield from (named, head) if kind else (head, named)
            yield data(numbers.ZERO)
        yield label("values_end")
        for array in self.arrays.values():
            yield from reserved(f"a.{array.name}", 2 + array.size)
        yield label("strings")


def _planes_for(bounds: Bounds) -> int:
    return max(bounds.width, 1) if bounds.is_within(INTEGERS) else numbers.SIZE
