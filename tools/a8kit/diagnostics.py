"""Errors and warnings about a user's files and runs, and the places that they point to."""

import os
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

StrPath = str | os.PathLike[str]
Severity = Literal["error", "warning"]


@dataclass(frozen=True, order=True)
class Diagnostic:
    """A message about a place in a file. Lines and columns count from 1; 0 means the whole file."""

    file: str
    line: int
    column: int
    message: str
    rule: str
    """A short, stable name for this kind of message."""
    severity: Severity = "error"
    end_column: int = 0
    """The column just after what the message is about, which is always on one line."""

    @property
    def place(self) -> str:
        if not self.line:
            return self.file
        return f"{self.file}:{self.line}" + (f":{self.column}" if self.column else "")

    @property
    def labelled(self) -> str:
        """The message as commands print it: with its place, and "warning:" if it is a warning."""
        if self.severity == "error":
            return str(self)
        return f"{self.place}: warning: {self.message}"

    def __str__(self) -> str:
        return f"{self.place}: {self.message}" if self.place else self.message


Warn = Callable[[Diagnostic], object]
"""A callback that is called with each warning."""


class A8Error(Exception):
    """The base class of errors that the user can act on, such as a bad file or option.

    `reason` says what is wrong, `file` where, and `details` holds any further lines of evidence.
    """

    def __init__(self, reason: str, file: StrPath = "", details: str = "") -> None:
        super().__init__(reason)
        self.reason = reason
        self.file = os.fspath(file)
        self.details = details

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return (Diagnostic(self.file, 0, 0, self.reason, "file"),)

    def __str__(self) -> str:
        return printable("\n".join(filter(None, [*map(str, self.diagnostics), self.details])))

    def __reduce__(self) -> tuple[object, ...]:
        """Let every subclass pass between processes, whatever its constructor takes."""
        return _revive, (type(self), self.args), vars(self)


class ProgramError(A8Error):
    """A program, or another text, can't be read or changed. `diagnostics` holds every reason."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self._diagnostics = tuple(replace(each, severity="error") for each in diagnostics)
        super().__init__(self._diagnostics[0].message, self._diagnostics[0].file)

    @property
    def diagnostics(self) -> tuple[Diagnostic, ...]:
        return self._diagnostics


def _revive(kind: type[A8Error], args: tuple[object, ...]) -> A8Error:
    return kind.__new__(kind, *args)


def diagnostic(span: "Span", message: str, rule: str, severity: Severity = "error") -> Diagnostic:
    return Diagnostic(span.file, span.line, span.column, message, rule, severity, span.end_column)


def warning(file: str, line: int, column: int, message: str, rule: str) -> Diagnostic:
    """A warning about one character."""
    return Diagnostic(file, line, column, message, rule, "warning", column and column + 1)


def file_warning(file: StrPath, message: str, rule: str = "file") -> Diagnostic:
    """A warning about a file as a whole."""
    return warning(os.fspath(file), 0, 0, message, rule)


def refusal(file: str, message: str, rule: str) -> ProgramError:
    """An error about a program as a whole."""
    return ProgramError([Diagnostic(file, 0, 0, message, rule)])


def counted(count: int, noun: str) -> str:
    """A number with its noun, such as "1 sector" or "1,040 sectors"."""
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def printable(text: str) -> str:
    """Spell out control characters, so that text from a file can't steer a terminal."""
    # In an ASCII locale, the bytes of a UTF-8 file name arrive as surrogates.
    with suppress(UnicodeError):
        text = text.encode(errors="surrogateescape").decode()
    return "".join(
        char if char.isprintable() or char == "\n" else char.encode("unicode_escape").decode()
        for char in text
    )


class Span(NamedTuple):
    """A range of columns in one line of a file, or of a tokenized file's listing.

    `line` and `column` count from 1, and `end_column` is just after the last character, so the
    text is `row[column - 1 : end_column - 1]`.
    """

    file: str
    line: int
    column: int
    end_column: int

    def through(self, last: "Span") -> "Span":
        return Span(self.file, self.line, self.column, last.end_column)

    @property
    def file_and_line(self) -> tuple[str, int]:
        return self.file, self.line
