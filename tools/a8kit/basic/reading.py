"""`Reading`: a program together with the text that it was read or made from."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import NamedTuple

from a8kit.basic.dialects import dialect_named
from a8kit.basic.dialects.model import Dialect
from a8kit.basic.listing.checksums import Checksum
from a8kit.basic.listing.line_cache import LineCache
from a8kit.basic.listing.lister import list_line
from a8kit.basic.program import Line, Program
from a8kit.basic.source_map import SourceMap, listed_source_line, listed_source_map
from a8kit.basic.syntax import tree
from a8kit.basic.syntax.builder import build_broken_line, build_line
from a8kit.basic.syntax.emitter import emit
from a8kit.basic.syntax.source import SourceLine
from a8kit.basic.syntax.tree import Tree
from a8kit.diagnostics import A8Error, Diagnostic, ProgramError, refusal
from a8kit.text import Document

NOTE_PREFIX = "; a8kit "
"""The prefix of the notes: the comments that `listing.text_form` reads and writes."""


class Listing(NamedTuple):
    """The numbered text that a program was read from."""

    document: Document
    lines: dict[int, SourceLine]
    """Every numbered line, even one that was refused and so is not in the program."""
    obsolete_rows: list[int]
    """The rows of lines that a later one replaces or deletes, and of the deletions themselves."""
    line_notes: dict[int, int]
    """The rows of the notes that hold a line's bytes, with that line's number."""
    cache: LineCache | None
    commands: Mapping[int, str]
    """The rows that have a command such as RUN, and no number."""
    checksum: Checksum | None
    """The kind of the magazine's codes that stand before the lines, if any do."""


@dataclass(frozen=True)
class Reading:
    """A program's tokens, syntax tree and source map, with the diagnostics from reading it."""

    name: str
    program: Program
    warnings: tuple[Diagnostic, ...] = ()
    listing: Listing | None = None
    """The text that it was read from. None for a tokenized file, and for the result of a
    transform.
    """
    errors: tuple[Diagnostic, ...] = ()
    """The mistakes in a listing. `program` lacks those lines."""
    trailer: bytes = b""
    """Data that follows the program in a tokenized file, and that the program may read."""
    included: Mapping[str, bytes] = field(default_factory=dict)
    """The files that a source included, as they were then."""
    transformed_map: SourceMap | None = None
    """The `source_map` of a program that a transform has made."""
    uncompiled: "Reading | None" = None
    """The program before it was compiled, if that was the last step. It can be compiled another
    way.
    """

    @cached_property
    def source_map(self) -> SourceMap:
        """Where each statement was written. A listing's bad lines are there too."""
        if self.transformed_map:
            return self.transformed_map
        if not self.listing:
            return listed_source_map(self.program, self.name)
        sound, names = {line.number: line for line in self.program.lines}, self.program.marked_names
        cache = None if self.listing.line_notes else self.listing.cache
        build = cache.build_line if cache else build_line
        lines = tuple(
            build(sound[number], names, text, self.name, self.dialect)
            if number in sound
            else build_broken_line(number, text, self.name, self.dialect)
            for number, text in sorted(self.listing.lines.items())
        )
        return SourceMap(Tree(self.dialect, lines, names), {self.name: self.listing.document.rows})

    @property
    def tree(self) -> Tree:
        return self.source_map.tree

    @property
    def is_transformed(self) -> bool:
        """Whether it was compiled or minified, so that its lines are not those of its author."""
        return self.transformed_map is not None

    @cached_property
    def dialect(self) -> Dialect:
        return dialect_named(self.program.dialect)

    @property
    def source_lines(self) -> dict[int, int]:
        """From each line number to its line in the file, or in the listing of a tokenized file."""
        if self.transformed_map:
            return {line: its[0].span.line for line, its in self.transformed_map.lines.items()}
        if self.listing:
            return {number: source.row for number, source in self.listing.lines.items()}
        return {line.number: row for row, line in enumerate(self.program.lines, 1)}

    @cached_property
    def typed_lines(self) -> dict[int, SourceLine]:
        """Each line as it was typed, or as it lists, by its row."""
        if self.listing:
            return {source.row: source for source in self.listing.lines.values()}
        return {
            row: listed_source_line(line, list_line(self.program, line), row)
            for row, line in enumerate(self.program.lines, 1)
        }

    @property
    def is_damaged(self) -> bool:
        """Whether the file was damaged, so that `program` has only what could be recovered."""
        return any(warning.rule == "damaged" for warning in self.warnings)

    def save_file(self) -> bytes:
        """The program's SAVE file, or an error that names this file."""
        return self._save_file

    @cached_property
    def _save_file(self) -> bytes:
        try:
            return self.program.to_bytes()
        except A8Error as error:
            raise refusal(self.name, error.reason, "too-large") from error

    def require_no_errors(self) -> None:
        if self.errors:
            raise ProgramError(self.errors)

    def require_full_support(self) -> None:
        """Raise a `ProgramError` if the program's dialect can only be listed."""
        if self.dialect.is_list_only:
            message = f"this is a {self.program.dialect} program, which can only be listed"
            raise refusal(self.name, message, "dialect")

    def require_whole(self) -> None:
        """Raise a `ProgramError` if the program is damaged, or its dialect can only be listed."""
        self.require_full_support()
        if self.is_damaged:
            advice = "a8kit list gives the lines that can be saved"
            raise ProgramError([*self.warnings, Diagnostic(self.name, 0, 0, advice, "damaged")])

    def transformed(self, whole: Tree, renamed: Mapping[str, str] | None = None) -> "Reading":
        """Make the `Reading` of `whole`, a tree derived from this one's.

        The result keeps the author's source positions and variable names. `renamed` maps a
        variable's name here to its name in `whole`.
        """
        program, earlier, renamed = emit(whole), self.source_map.names, renamed or {}
        names = {old: new for old, new in renamed.items() if old not in earlier.values()}
        names |= {written: renamed.get(old, old) for written, old in earlier.items()}
        if self.program.lines:
            # What the transform added is put under a name that no author could write, to hide it.
            kept = {renamed.get(name, name) for name in self.program.variables}
            added = set(program.variables) - kept - set(renamed.values())
            names |= {f"+{name}": name for name in added}
        lines = tuple(map(_with_offsets, whole.lines, program.lines))
        whole = whole._replace(lines=lines, names=program.marked_names)
        source_map = SourceMap(whole, self.source_map.texts, names, self.source_map.defined)
        return Reading(
            self.name, program, self.warnings, included=self.included, transformed_map=source_map
        )


def _with_offsets(line: tree.LineNode, stored: Line) -> tree.LineNode:
    placed = zip(line.statements, stored.offsets, strict=True)
    return line._replace(statements=tuple(it._replace(offset=offset) for it, offset in placed))


ReadFile = Callable[[str], bytes]
"""Gives the bytes at a path, or raises an `A8Error` that says why it can't."""
