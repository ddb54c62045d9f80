"""The names that a source writes with @: those of its directives, and the standard addresses."""

import re

from a8kit.basic import numbers
from a8kit.basic.source.addresses import STANDARD_NAMES
from a8kit.basic.source.cursor import NAME, Cursor
from a8kit.basic.syntax import tree
from a8kit.diagnostics import Span

CONSTANT_NAME = re.compile(rf"{NAME.pattern}\$?")
Constant = tree.Number | tree.String


class Constants:
    def __init__(self) -> None:
        self.defined: dict[str, Constant] = {}
        """The value of each name that a directive has made, with the span of that name."""
        self.mentions: dict[Span, str] = {}
        """Each place where a name is defined or used, without its @."""
        self._standard_in_use: set[str] = set()

    def mention(self, cursor: Cursor) -> tuple[str, Span]:
        """Read a name, which need not be defined."""
        start = cursor.position
        found = cursor.match(CONSTANT_NAME)
        if not found:
            cursor.fail("expected a name")
        self.mentions[cursor.span(start)] = found[0]
        return found[0], cursor.span(start)

    def use(self, cursor: Cursor) -> Constant | None:
        """Read an @name, if one is next, and give its value."""
        start = cursor.position
        if not (cursor.sees("@") and NAME.match(cursor.code, start + 1)):
            return None
        cursor.move_to(start + 1)
        name, _span = self.mention(cursor)
        if name in self.defined:
            return self.defined[name]._replace(span=cursor.span(start))
        if name not in STANDARD_NAMES:
            cursor.fail(f"@{name} has no $define or $incbin before it", start)
        self._standard_in_use.add(name)
        return tree.Number(cursor.span(start), numbers.to_bcd(STANDARD_NAMES[name]))

    def require_new(self, name: str, cursor: Cursor, position: int) -> None:
        if name in self.defined:
            cursor.fail(f"@{name} is already defined", position)
        if name in self._standard_in_use:
            meant = f"the address {STANDARD_NAMES[name]}"
            cursor.fail(f"@{name} has been used above as {meant}: define it first", position)

    def new_name(self, cursor: Cursor) -> tuple[str, Span]:
        """Read the name that a directive is to define."""
        start = cursor.position
        name, span = self.mention(cursor)
        self.require_new(name, cursor, start)
        return name, span
