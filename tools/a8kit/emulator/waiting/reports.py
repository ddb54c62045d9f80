"""Says what the machine is doing, and gathers the evidence for a failure."""

from collections import deque
from collections.abc import Callable

from a8kit.diagnostics import printable
from a8kit.emulator.errors import RunError
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.machine.screen import Screen
from a8kit.emulator.machine.sources import Sources
from a8kit.emulator.probe.probe import Activity

FROZEN_FRAMES = 120
"""With interrupts off and no change in memory for this long, a machine hangs."""

_INPUTS_SHOWN = 12
_TIMED_MARK = " (timed)"
_TIMED_NOTE = (
    "(timed): only machine code reads this control, where a8kit can't see it. It was pressed for "
    "6 frames, and the program may have missed it or seen it twice"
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
        """The latest input, or a part of it, was given for a set time."""
        frame, description = self._inputs.pop()
        self._inputs.append((frame, description.removesuffix(_TIMED_MARK) + _TIMED_MARK))

    def state(self) -> str:
        """What the machine is doing, as the end of a sentence."""
        machine, probe = self._machine, self._machine.probe
        if machine.at_prompt:
            return "BASIC is at its prompt"
        if probe.activity is Activity.AFTER_BYE:
            return "the program has ended with BYE"
        if machine.has_exited:
            return "the program has ended"
        place = "" if machine.line is None else f" in line {machine.line}"
        if written := self._sources.place(machine):
            place = printable(f" at {written.file_and_row}")
        if probe.activity is Activity.USR:
            place += f", inside USR({probe.usr_address})"
        if machine.clock.frames_frozen >= FROZEN_FRAMES:
            address = machine.monitor.registers.pc
            return f"the machine hangs at ${address:04X} with interrupts off{place}"
        if machine.is_blocked:
            return f"the program is waiting for a key{place}"
        if probe.activity in (Activity.USR, Activity.NO_BASIC):
            pc = probe.interrupted_address if machine.has_os else machine.monitor.registers.pc
            place += "" if pc is None else f" at ${pc:04X}"
        return f"the program is still running{place}"

    def report(self, screen: Screen | None = None) -> str:
        machine = self._machine
        settings = machine.settings
        inputs = [f"  frame {frame:>6}  {text}" for frame, text in self._inputs]
        unused = len(machine.dictated)
        lines = [
            (screen or machine.screen).framed(),
            "recent inputs:" if inputs else "no inputs yet",
            *inputs,
            *[_TIMED_NOTE] * any(text.endswith(_TIMED_MARK) for text in inputs),
            *[f"dictated, and not yet asked for by RND: {unused}"] * bool(unused),
            f"seed {settings.seed}, frame {machine.frame}, {settings.machine} {settings.video}",
            self._on_failure(),
        ]
        return "\n".join(lines).rstrip()

    def failure(self, headline: str) -> RunError:
        return RunError(headline, details=self.report())
