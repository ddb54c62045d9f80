"""Reads the state of a compiled program from a machine's memory, as `runtime/` lays it out."""

from bisect import bisect_right
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate

from a8kit.basic import numbers
from a8kit.formats import word
from a8kit.memory_map import DIRECT_MODE, LOMEM, RUNSTK, STACK_TOP, STMCUR, VNTD, VVTP

_CALLER, _OFFSET = 0x1FE, 0xC2
_HEADER_SIZE, _FOR_SIZE, _FOR = 3, 14, 0
_CALLS = {1: "a GOSUB", 2: "an EXEC"}
_INTEGER_SIZE = 3


def code_address(memory: bytearray) -> int:
    """At a stop, an address in the statement that is running."""
    return word(memory, _CALLER)


def announced_end(memory: bytearray) -> int:
    """In a traced build, the offset in its line at which the running statement ends."""
    return memory[word(memory, STMCUR) + memory[_OFFSET] - 2 & 0xFFFF]


def table_of_lines(memory: bytearray) -> bytes:
    """It is followed by the compiler's own variables, which this leaves out."""
    start = word(memory, VNTD) + 1
    end = memory.find(b"\0\0\0\x80", start, word(memory, VVTP))
    return bytes(memory[start : max(end, start)])


def line_at(memory: bytearray, address: int) -> int:
    """The number of the line whose code is at an address, or DIRECT_MODE if there is none."""
    ends, lines = _decoded(table_of_lines(memory))
    offset = address - word(memory, LOMEM)
    return lines[bisect_right(ends, offset)] if offset >= 0 else DIRECT_MODE


@lru_cache(maxsize=4)
def _decoded(table: bytes) -> tuple[list[int], list[int]]:
    sizes, lines, line, rest = [], [], 0, iter(table)
    for size in rest:
        step = next(rest, 0)
        line = line + step if step else next(rest, 0) | next(rest, 0) << 8
        sizes.append(size)
        lines.append(line)
    return list(accumulate(sizes)), [*lines, DIRECT_MODE]


def stack_entries(memory: bytearray) -> Iterator[tuple[int, str | None]]:
    """Yield the address of each open call or stacked loop, the innermost first, and its kind."""
    bottom, top = word(memory, RUNSTK), word(memory, STACK_TOP)
    while top - _HEADER_SIZE >= bottom:
        top -= _HEADER_SIZE
        kind = memory[top + 2]
        yield word(memory, top), _CALLS.get(kind)
        top -= _FOR_SIZE if kind == _FOR else 0


def as_decimal(stored: bytes) -> bytes:
    if stored[0]:
        return stored
    return numbers.to_bcd(int.from_bytes(stored[1 : 1 + _INTEGER_SIZE], "little", signed=True))


def as_stored(decimal: bytes) -> bytes:
    """The number as an integer, if it can be one."""
    value = numbers.from_bcd(decimal)
    if isinstance(value, int) and -(1 << 23) <= value < 1 << 23:
        return bytes(1) + value.to_bytes(_INTEGER_SIZE, "little", signed=True) + bytes(2)
    return decimal


def places_of_element(memory: bytearray, entry: int, index: int) -> list[int | None]:
    """The address of each of an element's six bytes, or None for one that is always 0."""
    planes, start = memory[entry + 1], word(memory, entry + 2)
    if not planes:
        return [start + numbers.SIZE * index + n for n in range(numbers.SIZE)]
    found = [start + index + word(memory, start - 2) * plane for plane in range(planes)]
    return [*found] if planes == numbers.SIZE else [None, *found, *[None] * (5 - planes)]
