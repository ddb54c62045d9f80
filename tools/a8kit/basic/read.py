"""Reads a program whatever its form: a listing, a source or a tokenized file.

The compiler is imported only when it is needed, since it would add a quarter to `tokenize`'s time.
"""

from dataclasses import replace
from typing import NamedTuple

from a8kit.basic.analysis.misread_functions import MisreadFunctions
from a8kit.basic.dialects import DEFAULT, dialect_named
from a8kit.basic.dialects.model import Dialect
from a8kit.basic.listing.line_cache import LineCache
from a8kit.basic.listing.reader import read_listing
from a8kit.basic.listing.rows import Rows, decode_listing
from a8kit.basic.listing.spellings import Escapes
from a8kit.basic.program import Program
from a8kit.basic.reading import ReadFile, Reading
from a8kit.basic.savefile import read_tokenized
from a8kit.diagnostics import ProgramError
from a8kit.formats import TEXTS, identify

NATIVE = "native"
"""The target for machine code. The compiler for that takes a program in its own dialect."""


class ReadOptions(NamedTuple):
    """How to read a program. See `tokenize`; `target` is the BASIC to compile it to."""

    encoding: str | None = None
    escapes: Escapes | None = None
    keep_errors: bool = False
    dialect: str | None = None
    target: str | None = None


def read_program(
    source: str | bytes,
    name: str = "<program>",
    *,
    encoding: str | None = None,
    escapes: Escapes | None = None,
    keep_errors: bool = False,
    dialect: str | None = None,
    tolerant: bool = False,
) -> Reading:
    """Read a tokenized file or a listing, told apart by content. The options are `tokenize`'s.

    A damaged tokenized file gives the lines that are whole: see `Reading.is_damaged`. If
    `tolerant`, so does a listing with mistakes, which `check` then reports with all else it finds.
    """
    reading = _read_stored(source, name, ReadOptions(encoding, escapes, keep_errors, dialect))
    if not tolerant:
        reading.require_no_errors()
    return reading


def tokenize(
    source: str | bytes,
    name: str = "<listing>",
    *,
    encoding: str | None = None,
    escapes: Escapes | None = None,
    keep_errors: bool = False,
    dialect: str | None = None,
) -> Program:
    """Tokenize a listing in any form, or raise a `ProgramError` that holds all its errors.

    `name` is for messages. `encoding` is "atascii" or a Python codec, `escapes` names another
    tool's convention, and `dialect` is "atari", "turbo" or "altirra"; all are told from the content
    if not given. With `keep_errors`, a line with a syntax error is stored as an ERROR line, as on
    the machine.
    """
    reading = _read_text(source, name, ReadOptions(encoding, escapes, keep_errors, dialect))
    reading.require_no_errors()
    return reading.program


def read_any(
    source: str | bytes,
    name: str,
    options: ReadOptions,
    read_included: ReadFile,
    cache: LineCache | None = None,
) -> Reading:
    """Read a tokenized file, a listing or a source, and compile it to `options.target` if given.

    Every command reads programs this way. Text is tried as a source only if it fails as a listing.
    A listing's mistakes are in `Reading.errors`.
    """

    try:
        reading = _read_stored(source, name, options, cache)
    except ProgramError:
        if compiled := _as_source(source, name, options, read_included):
            return compiled
        raise
    if reading.errors:
        return _as_source(source, name, options, read_included) or reading
    if not options.target:
        return reading
    from a8kit.basic.compiling import for_target
    from a8kit.basic.source.directives import TARGETS

    is_open = reading.listing and reading.dialect is DEFAULT and not options.dialect
    if is_open and (meant := MisreadFunctions(reading).dialect) and meant.name in TARGETS:
        # ERR or RAND(9) could be Atari BASIC's variables, but then no target would be needed.
        reading = _read_stored(source, name, options._replace(dialect=meant.name), cache)
    return reading if options.target == NATIVE else for_target(reading, options.target)


def _as_source(
    source: str | bytes, name: str, options: ReadOptions, read_included: ReadFile
) -> Reading | None:
    from a8kit.basic.compiling import compile_source

    if _is_tokenized(source):
        return None
    encoding, dialect, target = options.encoding, options.dialect, options.target
    return compile_source(
        source,
        name,
        read_included,
        encoding=encoding,
        dialect=dialect,
        target=None if target == NATIVE else target,
        heeds_own_target=target is None,
    )


def _read_stored(
    source: str | bytes, name: str, options: ReadOptions, cache: LineCache | None = None
) -> Reading:
    if isinstance(source, bytes) and _is_tokenized(source):
        return read_tokenized(source, name, _named_dialect(options))
    reading = _read_text(source, name, options, cache)
    if reading.errors or not (misread := list(MisreadFunctions(reading).warnings())):
        return reading
    return replace(reading, warnings=tuple(sorted([*reading.warnings, *misread])))


def _read_text(
    source: str | bytes, name: str, options: ReadOptions, cache: LineCache | None = None
) -> Reading:
    rows = Rows(decode_listing(source, name, options.encoding), name, options.escapes, cache)
    return read_listing(rows, _named_dialect(options), options.keep_errors)


def _is_tokenized(source: str | bytes) -> bool:
    """Whether data is a SAVE file, even a damaged one: it starts with two zeros and isn't text."""
    if isinstance(source, str):
        return False
    return source.startswith(b"\0\0") and identify(source) not in TEXTS


def _named_dialect(options: ReadOptions) -> Dialect | None:
    return dialect_named(options.dialect) if options.dialect else None
