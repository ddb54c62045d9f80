"""Makes cold code smaller, by turning runs of instructions that come again into subroutines."""

from collections import defaultdict
from collections.abc import Container, Mapping, Sequence

from a8kit.native.assembly import LABEL, OPPOSITE_BRANCH, Op, at, label
from a8kit.native.linking import size_of

_LENGTHS = (12, 9, 7, 6, 5, 4, 3, 2)
_CALL_SIZE = 3
# These look at their return address, or never come back.
_BOUND_TO_THEIR_PLACE = frozenset(
    [
        "literal",
        "print_literal",
        "print_literal_line",
        "choose",
        "gosub",
        "exec",
        "push_frame",
        "for",
        "next",
        "return",
        "endproc",
        "repeat_loop",
        "announce",
        "announce_line",
    ]
)


def outlined(
    ops: Sequence[Op], cold_starts: Container[str], constants: Mapping[str, int]
) -> tuple[list[Op], list[Op]]:
    """Return the code and its new subroutines. `cold_starts` are the labels of cold statements.

    Long runs are taken first. A later subroutine may call an earlier one.
    """
    numbers: dict[Op, int] = {}
    code = list(ops)
    keys: list[int] = []
    is_cold = False
    for op in code:
        if op.name == LABEL and op.operand and op.operand.symbol.startswith("s."):
            is_cold = op.operand.symbol in cold_starts
        keys.append(numbers.setdefault(op, len(numbers) + 1) if is_cold and _is_movable(op) else 0)
    subroutines: list[Op] = []
    for length in (*_LENGTHS, 3, 2):
        places: dict[tuple[int, ...], list[int]] = defaultdict(list)
        for start, run in enumerate(zip(*(keys[n:] for n in range(length)), strict=False)):
            if 0 not in run:
                places[run].append(start)
        repeated = (it for it in places.items() if len(it[1]) > 1)
        is_taken = bytearray(len(code))
        calls: dict[int, Op] = {}
        for _, starts in sorted(repeated, key=lambda it: -len(it[1])):
            body, free = code[starts[0] : starts[0] + length], list[int]()
            for start in starts:
                if (
                    not any(is_taken[start : start + length])
                    and start >= (free or [-length])[-1] + length
                ):
                    free.append(start)
            size = sum(size_of(op, constants) for op in body)
            body = (
                [*body[:-1], body[-1]._replace(name="jmp")]
                if body[-1].name == "jsr"
                else [*body, Op("rts")]
            )
            # A long run that comes only twice would spoil shorter ones that come more often.
            if len(free) * (size - _CALL_SIZE) - size - (len(body) > length) < length:
                continue
            name = f"o.{len(subroutines)}"
            subroutines += [label(name), *body]
            for start in free:
                is_taken[start : start + length] = b"\1" * length
                calls[start] = Op("jsr", at(name))
        kept = [n for n in range(len(code)) if n in calls or not is_taken[n]]
        code = [calls.get(n) or code[n] for n in kept]
        keys = [
            numbers.setdefault(calls[n], len(numbers) + 1) if n in calls else keys[n] for n in kept
        ]
    return code, subroutines


def _is_movable(op: Op) -> bool:
    if op.name[0] in ":." or op.name == "jmp" or op.name in OPPOSITE_BRANCH:
        return False
    return op.name != "jsr" or not op.operand or op.operand.symbol not in _BOUND_TO_THEIR_PLACE
