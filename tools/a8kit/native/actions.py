"""What a statement is turned into, before its values are known and its code is written."""

from collections.abc import Mapping
from types import MappingProxyType
from typing import NamedTuple

from a8kit.native.assembly import Op, Operand, at
from a8kit.native.bounds import Bounds
from a8kit.native.terms import Term


class Let(NamedTuple):
    target: Term
    value: Term


class Do(NamedTuple):
    """Works out a term, and stores its low bytes."""

    term: Term
    places: tuple[Operand, ...] = ()


class Poke(NamedTuple):
    address: Term
    value: Term
    size: int = 1


class Dim(NamedTuple):
    variable: Term


class When(NamedTuple):
    """Jumps if a condition has this truth."""

    condition: Term
    truth: bool
    target: str
    counts_to_limit: bool = False
    """Whether this is a NEXT, whose counter will go all the way."""


class Here(NamedTuple):
    label: str


class Raw(NamedTuple):
    """Instructions that are known already, and what they do to the flow and the variables."""

    ops: tuple[Op, ...]
    leads_to: tuple[str, ...] = ()
    goes_on: bool = True
    sets: Mapping[str, Bounds] = MappingProxyType({})
    clears: bool = False
    calls: int | None = None
    """The frame that it pushes, if it is a GOSUB or an EXEC."""
    returns_from: tuple[int, ...] = ()


Deed = Let | Do | Poke | Dim | When | Here | Raw


def jsr(routine: str) -> Op:
    return Op("jsr", at(routine))


def jump(target: str) -> Raw:
    return Raw((Op("jmp", at(target)),), (target,), goes_on=False)


def leave(routine: str, *leads_to: str) -> Raw:
    """A call that doesn't come back. It is no JMP, since its address tells the line."""
    return Raw((jsr(routine),), leads_to, goes_on=False)


def start_of(order: int) -> str:
    """The label of a statement."""
    return f"s.{order}"


def after_call(frame: int) -> str:
    return f"r.{frame}"


def terms_of(deed: Deed) -> list[Term]:
    return [it for it in deed if isinstance(it, Term)]
