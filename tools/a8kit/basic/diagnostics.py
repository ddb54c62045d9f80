"""What is wrong with a program, and where."""

from collections.abc import Iterable
from typing import Literal, NamedTuple

from a8kit.errors import A8Error, printable

Severity = Literal["error", "warning"]


class Diagnostic(NamedTuple):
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

    def __str__(self) -> str:
        place = f":{self.line}:{self.column}" if self.line else ""
        return f"{self.file}{place}: {self.message}"


class ProgramError(A8Error):
    """A program can't be read or changed. `diagnostics` holds every reason."""

    def __init__(self, diagnostics: Iterable[Diagnostic]) -> None:
        self.diagnostics = tuple(diagnostics)
        super().__init__(self.diagnostics)

    def __str__(self) -> str:
        return printable("\n".join(map(str, self.diagnostics)))


def warning(file: str, line: int, column: int, message: str, rule: str) -> Diagnostic:
    """A warning about one character, or with 0 for `line` and `column`, about the file."""
    return Diagnostic(file, line, column, message, rule, "warning", column and column + 1)


def as_warning(diagnostic: Diagnostic) -> str:
    """Its text, with "warning:" after the place, as every command shows one."""
    return str(diagnostic._replace(message=f"warning: {diagnostic.message}"))


def refusal(file: str, message: str, rule: str) -> ProgramError:
    """An error about a file as a whole."""
    return ProgramError([Diagnostic(file, 0, 0, message, rule)])
