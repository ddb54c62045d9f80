"""Works out how much of the machine's memory a compiled program may take."""

from typing import NamedTuple

from a8kit.basic import numbers
from a8kit.basic.analysis.fixed_addresses import fixed_addresses
from a8kit.basic.syntax.tree import Expression
from a8kit.memory_map import BASIC_ROM, OS_ROM, RAMTOP
from a8kit.native.actions import Do, Let, Poke, terms_of
from a8kit.native.expressions import PEEK
from a8kit.native.planning import Plan
from a8kit.native.terms import Term, subterms

ORIGIN = 0x2000
"""Where a program starts, which is above any common DOS."""

UPPER_MEMORY = range(BASIC_ROM.start + 0x400, OS_ROM)
"""Where an Atari BASIC program's runtime goes. The 800's OS can write a little past the screen."""

# The bytes that each graphics mode takes, with a text window.
SCREEN_SIZES = (
    992,
    674,
    424,
    434,
    696,
    1176,
    2184,
    4200,
    8138,
    8138,
    8138,
    8138,
    1154,
    664,
    4296,
    8138,
)
_STACK_ROOM, _PAGE, _MOST_PAGES = 512, 256, 128


class Room(NamedTuple):
    end: int
    """The first address that the program and its strings and arrays may not take."""
    cause: Expression | None
    """The fixed address that decides it, if one does."""


def top_of_memory(plan: Plan) -> int:
    """It is where the program's interpreter has it, so that the screen is too."""
    return OS_ROM if plan.is_turbo else BASIC_ROM.start


def room_for(plan: Plan) -> Room:
    """The room that the screen, what is counted down from it, and fixed addresses leave."""
    terms = [
        term for deed in plan.annotated.values() for it in terms_of(deed) for term in subterms(it)
    ]
    modes = [
        it.arguments[0].bounds for it in terms if it.op == "call" and it.detail.name == "graphics"
    ]
    # A mode that is worked out may never be large. If it is, GRAPHICS gives its usual error.
    screen = max(SCREEN_SIZES[int(it.low) & 0x0F] for it in modes) if modes else 0
    screen, below_top = max(screen, SCREEN_SIZES[0]), _PAGE * _pages_counted_down(plan, terms)
    moves_top = any(
        isinstance(it, Poke) and it.address.bounds.only_value == RAMTOP
        for it in plan.annotated.values()
    )
    top = top_of_memory(plan)
    rooms = [Room(top - (screen + below_top if moves_top else max(screen, below_top)), None)]
    for instruction in plan.reached:
        for node, address, is_read in fixed_addresses(plan.analysis, instruction):
            if ORIGIN <= address < top and not is_read:
                is_top = (
                    instruction.statement.action == "store"
                    and node is not instruction.arguments[0].value
                )
                rooms.append(Room(address - screen * (is_top and moves_top), node))
    return min(rooms, key=lambda it: it.end)


def _pages_counted_down(plan: Plan, terms: list[Term]) -> int:
    """The largest N in PEEK(106)-N, where a variable may stand for the PEEK."""
    depths: dict[str, int] = {}

    def depth(term: Term) -> int | None:
        if term.detail is PEEK:
            return 0 if term.arguments[0].bounds.only_value == RAMTOP else None
        if term.op == "-" and (pages := term.arguments[1].bounds.only_value) is not None:
            above = depth(term.arguments[0])
            return above + pages if above is not None and 0 <= pages <= _MOST_PAGES else None
        return depths.get(term.detail) if term.op == "variable" else None

    found = [0]
    for deed in plan.annotated.values():
        if isinstance(deed, Let | Do | Poke):
            found += filter(None, (depth(it) for whole in terms_of(deed) for it in subterms(whole)))
        if isinstance(deed, Let) and (pages := depth(deed.value)) is not None:
            depths[deed.target.detail] = pages
    return max(found)


def run_time_needs(plan: Plan) -> int:
    """The least that the stack and the DIMs take. After a CLR, only the largest DIM is sure to."""
    sizes: dict[str, int] = {}
    for dim in (it for it in plan.dims if it.detail not in plan.storage.arrays):
        first, second = [*(int(max(it.bounds.low, 0)) for it in dim.arguments), 0][:2]
        size = first if dim.is_string else (first + 1) * (second + 1) * numbers.SIZE
        # A DIM that could never fit is the program's own error.
        sizes[dim.detail] = size if size < top_of_memory(plan) // 2 else 0
    is_cleared = any(it.statement.action == "clear" and it.order > 1 for it in plan.reached)
    return _STACK_ROOM + (max(sizes.values(), default=0) if is_cleared else sum(sizes.values()))
