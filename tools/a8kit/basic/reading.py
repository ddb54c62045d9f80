"""A program together with where each of its lines came from."""

from collections.abc import Mapping
from typing import TYPE_CHECKING, NamedTuple

from a8kit.basic.diagnostics import Diagnostic, ProgramError, refusal
from a8kit.basic.dialects import Dialect, dialect_named
from a8kit.basic.program import Program
from a8kit.basic.syntax.source import Document, SourceLine

if TYPE_CHECKING:
    from a8kit.basic.syntax.emitter import SourceMap
    from a8kit.basic.syntax.tree import Tree

NOTE_PREFIX = "; a8kit "
"""What starts the comments that `listing.round_trip_notes` reads and writes."""


class Listing(NamedTuple):
    """The text that a program was read from."""

    document: Document
    lines: dict[int, SourceLine]
    """Every numbered line, even one that was refused and so is not in the program."""
    obsolete_rows: list[int]
    """Lines that a later one replaces or deletes, and the deletions themselves."""
    line_notes: dict[int, int]
    """The rows of the notes that hold a line's bytes, with that line's number."""


class Origin(NamedTuple):
    """What leads from a compiled or minified program back to what its author wrote."""

    tree: "Tree"
    """The program's own tree, whose spans are in the author's files."""
    places: "SourceMap"
    """A statement that the author didn't write, as in a support routine, has 0 for its line."""
    names: Mapping[str, str]
    """From the author's name for a variable to the program's, where the two differ."""
    texts: Mapping[str, list[str]]
    """The rows of each file that the spans are in."""
    uncompiled: "Reading | None" = None
    """If compiling was the last step, what it started from, which can be compiled another way."""


class Reading(NamedTuple):
    """A program, with what was learnt while reading it."""

    name: str
    program: Program
    warnings: tuple[Diagnostic, ...] = ()
    listing: Listing | None = None
    """None for a tokenized file."""
    errors: tuple[Diagnostic, ...] = ()
    """The mistakes in a listing that was read with `tolerant`. `program` lacks those lines."""
    origin: Origin | None = None
    """Set if `program` was made from other text by a transform: see `trees.transformed`."""
    trailer: bytes = b""
    """Data that follows the program in a tokenized file, and that the program may read."""

    @property
    def dialect(self) -> Dialect:
        return dialect_named(self.program.dialect)

    @property
    def source_lines(self) -> dict[int, int]:
        """From each line number to its line in the file, or in the listing of a tokenized file."""
        if self.origin:
            places = self.origin.places
            return {line.number: places[line.number, 0].line for line in self.program.lines}
        if self.listing:
            return {number: source.row for number, source in self.listing.lines.items()}
        return {line.number: row for row, line in enumerate(self.program.lines, 1)}

    @property
    def is_damaged(self) -> bool:
        """Whether `program` is only what could be saved of the file."""
        return any(warning.rule == "damaged" for warning in self.warnings)

    def require_no_errors(self) -> None:
        if self.errors:
            raise ProgramError(self.errors)

    def require_full_support(self) -> None:
        """Raise a `ProgramError` if the program's dialect can only be listed."""
        if self.dialect.is_list_only:
            message = f"this is a {self.program.dialect} program, which can only be listed"
            raise refusal(self.name, message, "dialect")
