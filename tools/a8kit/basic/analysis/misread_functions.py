"""Notices a listing that Atari BASIC accepts, but that was written for another BASIC."""

from collections.abc import Iterator

from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.dialects import Dialect, all_dialects
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import other_basics
from a8kit.diagnostics import Diagnostic, diagnostic

_KINDS = {"$": "a string, and has no DIM", "(": "an array, and has no DIM"}


class MisreadFunctions:
    """The variables that a program never sets, and that are another BASIC's functions."""

    def __init__(self, reading: Reading) -> None:
        self._reading = reading
        tables = other_basics.FUNCTIONS, other_basics.CONSTANTS
        owners = {
            name: [title for table in tables for title in other_basics.owners(name, table)]
            for name in reading.program.variables
        }
        self._uses = Symbols(reading.tree).uses if any(owners.values()) else {}
        self._owners = {
            name: owners[name]
            for name, uses in self._uses.items()
            if owners.get(name) and all(use.role == "read" for use in uses)
        }
        first = next(iter(self._owners.values()), [])
        self._titles = [it for it in first if all(it in each for each in self._owners.values())]

    @property
    def dialect(self) -> Dialect | None:
        """The dialect that has them all, if it can be tokenized."""
        usable = (it for it in all_dialects() if it.title in self._titles and not it.is_list_only)
        return next(usable, None)

    @property
    def foreign_basic(self) -> str:
        """The BASIC that has them all, if no dialect can read the program."""
        # Listings in Microsoft's BASICs are far more common than those in any other that is left.
        if self.dialect or other_basics.MICROSOFT not in self._titles:
            return "" if self.dialect else " or ".join(self._titles)
        return other_basics.MICROSOFT

    def warnings(self) -> Iterator[Diagnostic]:
        advice = ""
        if dialect := self.dialect:
            advice = f": if this is {dialect.title}, say so with --dialect {dialect.name}"
        elif self.foreign_basic:
            advice = f": this looks like {self.foreign_basic}, and won't run as it is"
        for name, owners in self._owners.items():
            kind = _KINDS.get(name[-1], "a variable, and is never set")
            message = (
                f"{name.rstrip('(')} is a function in {', '.join(owners)}, "
                f"but in {self._reading.program.dialect} it is {kind}{advice}"
            )
            yield diagnostic(self._uses[name][0].node.span, message, "dialect", "warning")
            advice = ""
