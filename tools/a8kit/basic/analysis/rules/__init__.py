"""The rules of `check`. Each is a function from a `Subject` to its findings."""

from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

from a8kit.basic.analysis.flow import Flow
from a8kit.basic.analysis.symbols import Symbols
from a8kit.basic.reading import Reading
from a8kit.basic.syntax.tree import Span
from a8kit.basic.trees import syntax_tree


class Finding(NamedTuple):
    span: Span
    message: str
    is_sure: bool = True
    """If not, it is a warning whatever its rule."""


Findings = Iterator[Finding]


class Subject(Symbols):
    """A program under check."""

    def __init__(self, reading: Reading) -> None:
        super().__init__(syntax_tree(reading))
        self.reading = reading

    @cached_property
    def flow(self) -> Flow:
        return Flow(self)
