"""Notices a listing that Atari BASIC accepts, but that was written for another BASIC."""

from collections.abc import Iterator

from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.dialects import all_dialects
from a8kit.basic.reading import Reading
from a8kit.basic.syntax import other_basics
from a8kit.diagnostics import Diagnostic, diagnostic


def misread_functions(reading: Reading) -> Iterator[Diagnostic]:
    """Warn of each undeclared array or string that has the name of another BASIC's function."""
    owners = {
        name: other_basics.owners(name, other_basics.FUNCTIONS)
        for name in reading.program.variables
        if name.endswith(("$", "("))
    }
    if not any(owners.values()):
        return
    symbols = Symbols(reading.tree)
    misread = [
        name
        for name, uses in symbols.uses.items()
        if owners.get(name) and all(use.role == "read" for use in uses)
    ]
    for name in misread:
        kind = "a string" if name.endswith("$") else "an array"
        message = (
            f"{name.rstrip('(')} is a function in {', '.join(owners[name])}, "
            f"but in {reading.program.dialect} it is {kind}, and has no DIM"
        )
        if name == misread[0]:
            message += _verdict([owners[each] for each in misread])
        yield diagnostic(symbols.uses[name][0].node.span, message, "dialect", "warning")


def _verdict(owners: list[list[str]]) -> str:
    """Say which BASIC has all of the misread functions, and what to do about it."""
    titles = [title for title in owners[0] if all(title in each for each in owners)]
    for dialect in all_dialects():
        if dialect.title in titles and not dialect.is_list_only:
            return f": if this is {dialect.title}, say so with --dialect {dialect.name}"
    # Listings in Microsoft's BASICs are far more common than those in any other that is left.
    title = other_basics.MICROSOFT if other_basics.MICROSOFT in titles else " or ".join(titles)
    return f": this looks like {title}, and won't run as it is" if title else ""
