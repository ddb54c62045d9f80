"""Picks the runtime's routines that some code needs, gives it all addresses, and encodes it."""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from py65.devices.mpu6502 import MPU

from a8kit.formats import word_bytes
from a8kit.native.assembly import (
    BYTE,
    BYTES,
    LABEL,
    OPPOSITE_BRANCH,
    RESERVE,
    WORD,
    Op,
    Runtime,
    resolved,
)

_OPCODES = {name_and_mode: code for code, name_and_mode in enumerate(MPU.disassemble)}
_MODES = {
    "": ("zpg", "abs"),
    ",x": ("zpx", "abx"),
    ",y": ("zpy", "aby"),
    "#<": ("imm",),
    "#>": ("imm",),
    "(),y": ("iny",),
    "()": ("ind",),
}
_NEVER_RUN_ON = ("jmp", "rts", BYTES, BYTE, WORD, RESERVE)
_SHORT_BRANCH, _LONG_BRANCH, _JMP = 2, 5, 0x4C


class Section(NamedTuple):
    """Code or data that lies in one piece. With no `start`, it follows the section before."""

    start: int | None
    ops: Sequence[Op]


class Linked(NamedTuple):
    symbols: dict[str, int]
    spans: list[range]
    """The addresses of each section."""
    contents: list[bytes]
    """The bytes of each section, without the space that is only reserved at its end."""


def needed_routines(ops: Iterable[Op], runtime: Runtime) -> list[list[Op]]:
    """The parts of the runtime that `ops` can reach. No part runs on into another."""
    following = dict(zip(runtime.names, runtime.names[1:], strict=False))
    pending = {op.operand.symbol for op in ops if op.operand}
    needed: set[str] = set()
    while pending:
        if (name := pending.pop()) in runtime and name not in needed:
            needed.add(name)
            unit = runtime.unit(name)
            pending.update(op.operand.symbol for op in unit if op.operand)
            if unit[-1].name not in _NEVER_RUN_ON:
                pending.add(following[name])
    parts: list[list[Op]] = []
    for name in filter(needed.__contains__, runtime.names):
        if not parts or parts[-1][-1].name in _NEVER_RUN_ON:
            parts.append([])
        parts[-1] += runtime.unit(name)
    return parts


def size_of(op: Op, constants: Mapping[str, int]) -> int:
    """The bytes that an op takes, if it is not a branch that has to be made long."""
    name, operand, data = op
    if operand is None:
        return len(data) if name == BYTES else 1
    if name[0] in ":.":
        return operand.offset if name == RESERVE else {BYTE: 1, WORD: 2}.get(name, 0)
    if name in OPPOSITE_BRANCH:
        return _SHORT_BRANCH
    base = constants.get(operand.symbol, 0x100) if operand.symbol else 0
    return _encoding(name, operand.mode, base + operand.offset < 0x100 > base)[1]


@cache
def _encoding(name: str, mode: str, is_in_page_0: bool) -> tuple[int, int]:
    """An instruction's opcode and size."""
    modes = _MODES[mode] if is_in_page_0 else _MODES[mode][-1:]
    chosen = next(it for it in modes if (name.upper(), it) in _OPCODES)
    return _OPCODES[name.upper(), chosen], 3 if chosen in ("abs", "abx", "aby", "ind") else 2


def link(sections: Sequence[Section], constants: Mapping[str, int]) -> Linked:
    """Place the sections. A branch that can't reach becomes its opposite, over a JMP."""
    ops = [op for section in sections for op in section.ops]
    sizes = [size_of(op, constants) for op in ops]
    branches = [(n, op.operand) for n, op in enumerate(ops) if op.name in OPPOSITE_BRANCH]
    symbols = dict(constants)
    while True:
        addresses, spans = _place(sections, sizes, symbols)
        too_far = [
            number
            for number, target in branches
            if target and sizes[number] == _SHORT_BRANCH
            if not -128 <= symbols[target.symbol] - addresses[number] - _SHORT_BRANCH < 128
        ]
        if not too_far:
            break
        for number in too_far:
            sizes[number] = _LONG_BRANCH
    contents, first = [], 0
    for section, span in zip(sections, spans, strict=True):
        code = bytearray()
        for number, op in enumerate(section.ops, first):
            if op.name not in (LABEL, RESERVE):
                code += bytes(addresses[number] - span.start - len(code))
                code += _encoded(op, addresses[number], sizes[number], symbols)
        contents.append(bytes(code))
        first += len(section.ops)
    return Linked(symbols, spans, contents)


def _place(
    sections: Sequence[Section], sizes: list[int], symbols: dict[str, int]
) -> tuple[list[int], list[range]]:
    addresses: list[int] = []
    spans, address, remaining = [], 0, iter(sizes)
    for section in sections:
        start = address = address if section.start is None else section.start
        for (name, operand, _), size in zip(section.ops, remaining, strict=False):
            if name == LABEL and operand:
                symbols[operand.symbol] = address
            addresses.append(address)
            address += size
        spans.append(range(start, address))
    return addresses, spans


def _encoded(op: Op, address: int, size: int, symbols: Mapping[str, int]) -> bytes:
    name, operand, data = op
    if name == BYTES:
        return data
    if operand is None:
        return bytes([_OPCODES.get((name.upper(), "imp")) or _OPCODES[name.upper(), "acc"]])
    value = resolved(operand, symbols) & 0xFFFF
    if name in (BYTE, WORD):
        return word_bytes(value)[:size]
    if name not in OPPOSITE_BRANCH:
        return bytes([_encoding(name, operand.mode, size == 2)[0]]) + word_bytes(value)[: size - 1]
    if size == _SHORT_BRANCH:
        return bytes([_OPCODES[name.upper(), "rel"], value - address - size & 0xFF])
    return bytes([_OPCODES[OPPOSITE_BRANCH[name].upper(), "rel"], 3, _JMP]) + word_bytes(value)
