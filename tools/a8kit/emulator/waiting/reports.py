"""Gathers the evidence for a failure: the screen, the recent inputs and the seed."""

from collections import deque
from collections.abc import Callable

from a8kit.emulator import explaining
from a8kit.emulator.errors import RunError
from a8kit.emulator.machine import Machine
from a8kit.emulator.screen import Screen
from a8kit.emulator.sources import Sources

_INPUTS_SHOWN = 12
_TIMED_MARK = " (timed)"
_TIMED_NOTE = (
    "(timed): only machine code reads this control, where a8kit can't see it. It was pressed for "
    "up to 6 frames"
)


class Reports:
    def __init__(self, machine: Machine, sources: Sources, on_failure: Callable[[], str]) -> None:
        """`on_failure` gives a last line for the report of a failure."""
        self._machine = machine
        self._sources = sources
        self._on_failure = on_failure
        self._inputs: deque[tuple[int, str]] = deque(maxlen=_INPUTS_SHOWN)

    def note_input(self, description: str) -> None:
        self._inputs.append((self._machine.frame, description))

    def note_timed(self) -> None:
        """Note that the latest input, or a part of it, was given for a set time."""
        frame, description = self._inputs.pop()
        self._inputs.append((frame, description.removesuffix(_TIMED_MARK) + _TIMED_MARK))

    def place(self) -> str:
        return explaining.place(self._machine, self._sources)

    def state(self) -> str:
        return explaining.state(self._machine, self._sources)

    def report(self, screen: Screen | None = None) -> str:
        machine = self._machine
        settings = machine.settings
        inputs = [f"  frame {frame:>6}  {text}" for frame, text in self._inputs]
        unused = len(machine.dictated)
        lines = [
            (screen or machine.screen).framed(),
            "recent inputs:" if inputs else "no inputs yet",
            *inputs,
            *([_TIMED_NOTE] if any(text.endswith(_TIMED_MARK) for text in inputs) else []),
            *([f"dictated, and not yet asked for by RND: {unused}"] if unused else []),
            f"seed {settings.seed}, frame {machine.frame}, {settings.machine} {settings.video}",
            self._on_failure(),
        ]
        return "\n".join(lines).rstrip()

    def failure(self, headline: str) -> RunError:
        return RunError(headline, details=self.report())
