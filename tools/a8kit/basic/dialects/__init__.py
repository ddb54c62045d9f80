"""The BASICs that are understood. To add one, add a module here that defines `DIALECT`.

A dialect is imported only when it is needed, since most programs are plain Atari BASIC.
"""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from a8kit.basic.dialects.atari import DIALECT as DEFAULT
from a8kit.basic.dialects.model import Dialect
from a8kit.diagnostics import A8Error

__all__ = ["DEFAULT", "Dialect", "all_dialects", "dialect_named"]


@cache
def all_dialects() -> tuple[Dialect, ...]:
    """Every dialect, the likeliest first."""

    modules = (import_module(f"{__name__}.{module.name}") for module in iter_modules(__path__))
    found = (module.DIALECT for module in modules if hasattr(module, "DIALECT"))
    return tuple(sorted(found, key=lambda dialect: dialect.rank))


def dialect_named(name: str) -> Dialect:
    """The dialect with this short name or title."""
    if name in (DEFAULT.name, DEFAULT.title):
        return DEFAULT
    for dialect in all_dialects():
        if name in (dialect.name, dialect.title):
            return dialect
    choices = ", ".join(dialect.name for dialect in all_dialects())
    raise A8Error(f"there is no dialect {name!r}: choose from {choices}")
