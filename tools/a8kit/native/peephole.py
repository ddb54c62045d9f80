"""Removes the instructions that make no difference, and gives temporaries their addresses."""

from collections import Counter
from collections.abc import Container, Iterator, Sequence
from heapq import heappop, heappush

from a8kit.native.assembly import LABEL, OPPOSITE_BRANCH, Op, Operand, at
from a8kit.native.writer import TEMPORARY

_LOADS = {"lda": "a", "ldx": "x", "ldy": "y"}
_STORES = {"sta": "a", "stx": "x", "sty": "y"}
_ON_MEMORY_OR_A = frozenset(["asl", "lsr", "rol", "ror", "inc", "dec"])
_CHANGES = dict.fromkeys(("adc", "sbc", "and", "ora", "eor", "txa", "tya"), "a")
_CHANGES |= {"tax": "x", "inx": "x", "dex": "x", "tay": "y", "iny": "y", "dey": "y"}
_KEEP_N_AND_Z = frozenset([*_STORES, "clc", "sec", "bcc", "bcs", "bvc", "bvs"])
_TEST_N_OR_Z = frozenset(["beq", "bne", "bmi", "bpl"])
_KEEP_REGISTERS = frozenset(["clc", "sec", "cmp", *OPPOSITE_BRANCH])
_CALLS_THAT_GO_ON_AFTER_A_JUMP = (at("gosub"), at("exec"))


def improved(ops: Sequence[Op], named_elsewhere: Container[str]) -> list[Op]:
    """Labels stay, even those that nothing leads to."""
    result = list(ops)
    for _ in range(2):
        named = {op.operand.symbol for op in result if op.operand and op.name != LABEL}
        joins = {
            it for it in _labels(result) if it in named or it in named_elsewhere or it[0] == "r"
        }
        result = _without_dead_stores(
            list(_without_reloads(_with_direct_jumps(result, joins), joins))
        )
    return result


def _labels(ops: Sequence[Op]) -> Iterator[str]:
    return (op.operand.symbol for op in ops if op.name == LABEL and op.operand)


def _with_direct_jumps(ops: Sequence[Op], joins: Container[str]) -> list[Op]:
    """
    jmp A        bne A        jmp A
    A:           jmp B        (no label)
                 A:           ...
    becomes      becomes      loses what can't
    nothing      beq B        be reached
    """
    result: list[Op] = []
    is_reached = True
    for index, op in enumerate(ops):
        if op.name == LABEL and op.operand:
            is_reached |= op.operand.symbol in joins
        elif not is_reached:
            continue
        elif op.name == "jmp" and not (
            result and result[-1].operand in _CALLS_THAT_GO_ON_AFTER_A_JUMP
        ):
            ahead = _labels_from(ops, index + 1)
            if op.operand in ahead:
                continue
            last = len(result) - 1
            while last > 0 and result[last].name == LABEL and result[last][1][1] not in joins:  # type: ignore[index]
                last -= 1
            branch = result[last] if result else op
            is_plain = op.operand is not None and not op.operand.mode
            if is_plain and branch.name in OPPOSITE_BRANCH and branch.operand in ahead:
                result[last] = Op(OPPOSITE_BRANCH[branch.name], op.operand)
                continue
            is_reached = False
        result.append(op)
    return result


def _labels_from(ops: Sequence[Op], start: int) -> list[Operand | None]:
    end = start
    while end < len(ops) and ops[end].name == LABEL:
        end += 1
    return [op.operand for op in ops[start:end]]


def _without_reloads(ops: Sequence[Op], joins: Container[str]) -> Iterator[Op]:
    """
    sta A        sta A
    lda A        ldx A
    loses the    becomes
    second       sta A, tax
    """
    holds: dict[str, set[Operand]] = {register: set() for register in "axy"}
    flags_of = ""
    for index, op in enumerate(ops):
        name, operand, _ = op
        if register := _LOADS.get(name):
            assert operand
            if operand in holds[register] and (
                flags_of == register or not _are_flags_used(ops, index)
            ):
                continue
            if register != "a" and operand in holds["a"]:
                op, holds[register] = Op(f"ta{register}"), set(holds["a"])
            else:
                holds[register] = {operand} if operand.mode[:1] in ("", "#") else set()
            flags_of = register
        elif name in _STORES or (name in _ON_MEMORY_OR_A and operand):
            assert operand
            for known in holds.values():
                known -= {it for it in known if _may_change(operand, it)}
            if name in _STORES and not operand.mode and operand.symbol:
                holds[_STORES[name]].add(operand)
            flags_of = flags_of if name in _STORES else ""
        elif name in _CHANGES or name in _ON_MEMORY_OR_A:
            flags_of = _CHANGES.get(name, "a")
            holds[flags_of] = set()
        elif name in _KEEP_REGISTERS:
            flags_of = "" if name == "cmp" else flags_of
        elif name != LABEL or (operand and operand.symbol in joins):
            holds, flags_of = {register: set() for register in "axy"}, ""
        yield op


def _may_change(store: Operand, operand: Operand) -> bool:
    if store.mode == "(),y":
        # It may reach an element, or by a POKE the entry of a string.
        return not operand.mode and operand.symbol.endswith(("(", "$"))
    return operand.symbol == store.symbol if store.mode else operand == store


def _are_flags_used(ops: Sequence[Op], index: int) -> bool:
    following = (ops[n].name for n in range(index + 1, len(ops)))
    return (
        next((it for it in following if it != LABEL and it not in _KEEP_N_AND_Z), "")
        in _TEST_N_OR_Z
    )


def _temporary(op: Op) -> str:
    return op.operand.symbol if op.operand and op.operand.symbol.startswith(TEMPORARY) else ""


def _without_dead_stores(ops: Sequence[Op]) -> list[Op]:
    reads = Counter(_temporary(op) for op in ops if op.name not in _STORES)
    return [
        op for op in ops if op.name not in _STORES or not _temporary(op) or reads[_temporary(op)]
    ]


def with_temporaries_placed(ops: Sequence[Op], in_page_0: int) -> tuple[list[Op], int]:
    """Return the code, and how many temporaries there was no room for in page 0.

    Within a statement all jumps go forwards, so one is free again after its last mention.
    """
    last_mentions = {_temporary(op): index for index, op in enumerate(ops)}
    places: dict[str, int] = {}
    free: list[int] = []
    result, taken = [], 0
    for index, op in enumerate(ops):
        if name := _temporary(op):
            if name not in places:
                places[name] = heappop(free) if free else taken
                taken = max(taken, places[name] + 1)
            place = places[name]
            if last_mentions[name] == index:
                heappush(free, place)
            is_near = place < in_page_0
            op = Op(
                op.name, at("temporaries", place) if is_near else at("spilt", place - in_page_0)
            )
        result.append(op)
    return result, max(taken - in_page_0, 0)
