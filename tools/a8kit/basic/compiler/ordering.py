"""Splits a statement whose later parts must not be worked out ahead of its earlier ones.

What Atari BASIC can't say in one expression, such as MOD, is worked out before its statement. That
is too soon in FOR I=1 TO I MOD 2, or if PRINT has moved the cursor that a later item PEEKs at.
"""

from collections.abc import Callable, Iterator

from a8kit.basic.analysis.constants import literal
from a8kit.basic.analysis.nesting import can_fail
from a8kit.basic.compiler import items
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.tree import Part, StatementNode

# The clock, the controllers, the last key, the memory below any screen, and the chips and ROM.
_UNTOUCHED = (
    range(18, 21),
    range(624, 648),
    range(764, 765),
    range(0x480, 0x6000),
    range(0xC000, 0x10000),
)
_LISTS = ("DIM", "COM", "PUT")


class OutOfOrderError(Exception):
    def __init__(self, part: Part) -> None:
        self.span = part.span


def in_turn(
    statement: StatementNode, goes_ahead: Callable[[Part], bool], has_trap: bool
) -> Iterator[StatementNode]:
    """Yield statements that do the same, and in which nothing that `goes_ahead` comes too soon."""
    keyword, parts = statement.keyword, statement.parts
    values = [value for role, value in statement.arguments if role != "channel"]
    if keyword not in ("?", "PRINT", "FOR", *_LISTS) or len(values) < 2:
        yield statement
        return
    written = {
        value.name
        for role, value in statement.arguments
        if role in ("write", "dim") and isinstance(value, tree.Variable)
    }

    def is_too_soon(part: Part) -> bool:
        depends = any(
            _sees_machine(it)
            or (isinstance(it, tree.Variable) and it is not part and it.name in written)
            for it in tree.walk(part)
        )
        return (depends or (has_trap and _can_fail_ahead(part))) and goes_ahead(part)

    late = next((it for it in values[1:] if is_too_soon(it)), None)
    if late is None:
        yield statement
    elif keyword == "FOR":
        # The counter is set before the limit is worked out.
        yield from items.statements("A=B", statement.span, A=values[0], B=values[1])
        yield statement._replace(parts=tuple(values[0] if it is values[1] else it for it in parts))
    else:
        index = next(number for number, part in enumerate(parts) if part is late)
        channel = parts[:3] if statement.has("#") else ()
        if not _can_split(statement, index):
            if any(map(_sees_machine, tree.walk(late))):
                raise OutOfOrderError(late)
            yield statement
            return
        if keyword in _LISTS:
            first = parts[: index - 1]
        else:
            first = parts[:index]
            channel = (*channel[:2], tree.Punctuation(statement.span, ";")) if channel else ()
        yield statement._replace(parts=first)
        yield from in_turn(
            statement._replace(parts=(*channel, *parts[index:])), goes_ahead, has_trap
        )


def _sees_machine(node: Part) -> bool:
    """Whether a call can give another value once something has been printed or DIMmed."""
    if not isinstance(node, tree.Call) or node.function not in ("PEEK", "DPEEK", "USR", "FRE"):
        return False
    address = literal(node.arguments[0]) if "PEEK" in node.function else None
    return address is None or not any(int(address) in each for each in _UNTOUCHED)


def _can_split(statement: StatementNode, index: int) -> bool:
    """A PRINT counts its commas' columns from its own start, so it may break only at one."""
    if statement.keyword in _LISTS:
        return True
    commas = [isinstance(it, tree.Punctuation) and it.name == "," for it in statement.parts]
    return commas[index - 1] or not any(commas[index:])


def _can_fail_ahead(part: Part) -> bool:
    """Like `can_fail`, but that a plain division by a number is safe."""
    if isinstance(part, tree.Binary) and part.operator in ("MOD", "DIV") and literal(part.right):
        return can_fail(part.left)
    return can_fail(part)
