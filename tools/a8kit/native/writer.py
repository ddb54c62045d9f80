"""Collects the instructions of one statement."""

from itertools import count
from typing import NamedTuple

from a8kit.native.assembly import Op, Operand, at, immediate, label

TEMPORARY = "t."
"""The start of the name of a byte that is needed only within a statement."""


class Byte(NamedTuple):
    """Where a byte can be read or written: at an operand, plus the byte at `indexed_by` if any."""

    operand: Operand
    indexed_by: Operand | None = None

    @property
    def constant(self) -> int | None:
        return self.operand.offset if self.operand[:2] == ("#<", "") else None


def known_byte(value: int) -> Byte:
    return Byte(immediate(value))


class Writer:
    def __init__(self) -> None:
        self.ops: list[Op] = []
        self._numbers = count()
        self._indexes: dict[str, Operand | None] = {"x": None, "y": None}
        """What each register last served as an index for, the least recently used first."""

    def emit(self, name: str, operand: Operand | str | None = None) -> None:
        self.ops.append(Op(name, at(operand) if isinstance(operand, str) else operand))

    def use(self, name: str, byte: Byte, register: str = "") -> None:
        """Emit an instruction on a byte. It may change X and Y, or else the `register` given."""
        if byte.indexed_by is None:
            self.emit(name, byte.operand)
            return
        holders = [it for it, index in self._indexes.items() if index == byte.indexed_by]
        register = register or [*holders, *self._indexes][0]
        del self._indexes[register]
        self._indexes[register] = byte.indexed_by
        # The peephole pass removes this if the register has the value already.
        self.emit(f"ld{register}", byte.indexed_by)
        self.emit(name, byte.operand.used(f",{register}"))

    def copy(self, source: Byte, target: Byte) -> None:
        if source != target:
            self.use("lda", source)
            self.use("sta", target)

    def plain(self, byte: Byte) -> Operand:
        """The byte's operand, or that of a copy if it has an index."""
        if byte.indexed_by is None:
            return byte.operand
        self.copy(byte, copy := self.temporary())
        return copy.operand

    def point_at(self, address: Operand) -> None:
        self.emit("lda", address.used("#<"))
        self.emit("ldx", address.used("#>"))

    def temporary(self) -> Byte:
        return Byte(at(f"{TEMPORARY}{next(self._numbers)}"))

    def new_label(self) -> str:
        return f"g.{next(self._numbers)}"

    def here(self, name: str) -> None:
        self.ops.append(label(name))

    def take(self) -> list[Op]:
        ops, self.ops = self.ops, []
        return ops
