"""Plays a program from one wait for input to the next, with checkpoints to go back to."""

from collections.abc import Callable
from enum import Enum
from functools import reduce
from operator import or_
from random import Random
from typing import NamedTuple, Self

from a8kit.basic import numbers
from a8kit.coverage.coverage import Coverage
from a8kit.diagnostics import printable
from a8kit.emulator.atari import DEFAULT_TIMEOUT, Atari, driver_of
from a8kit.emulator.driver import Checkpoint
from a8kit.emulator.errors import BasicError, JamError, RunError
from a8kit.emulator.events import Control, Event, RandomDrawn
from a8kit.emulator.explaining import authors_row
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import Loop
from a8kit.files.launch import Launch
from a8kit.script.steps import Step

_FR0 = slice(0xD4, 0xD4 + numbers.SIZE)

PATIENCE = 600
"""Frames for which a move waits for the program, before the program counts as busy."""


def dictate_for_ever(machine: Machine) -> None:
    """Dictate every result of RND from now on.

    Each number is made from the one before, so a checkpoint needs to keep only the next.
    """

    def top_up(after: bytes | int) -> None:
        machine.dictated.append(numbers.to_bcd(Random(after).randrange(10**8) / 10**8))

    def on_event(event: Event) -> None:
        if isinstance(event, RandomDrawn) and len(machine.dictated) == 1:
            top_up(machine.dictated[0])

    top_up(machine.settings.seed)
    machine.subscribe(on_event)


def note_draws(machine: Machine) -> list[float]:
    """Return a list to which each result of RND is appended from now on. RND is not affected."""
    draws: list[float] = []

    def on_event(event: Event) -> None:
        if isinstance(event, RandomDrawn):
            # The machine stops at RND only while it has a number to put in the result's place.
            machine.dictated.appendleft(bytes(machine.memory[_FR0]))
            draws.append(numbers.from_bcd(machine.dictated[0]))

    machine.dictated.append(numbers.ZERO)
    machine.subscribe(on_event)
    return draws


class State(Enum):
    WAITING = "waits for input"
    BUSY = "is still running"
    ENDED = "has ended"
    ERROR = "has stopped with an error"
    JAMMED = "has jammed the CPU"
    REFUSED = "did not do what was waited for"

    @property
    def goes_on(self) -> bool:
        return self in (State.WAITING, State.BUSY)


class Halt(NamedTuple):
    """The program's state after a move: waiting, busy, ended or failed, and in which line."""

    state: State
    line: int | None = None
    number: int | None = None
    """The number of the BASIC error, if there was one."""
    message: str = ""
    row: str | None = None
    """In a compiled or minified program, the FILE:ROW that the author wrote."""

    @property
    def identity(self) -> tuple[State, str | int | None, int | None]:
        """A key that is equal for two failures of one fault, whatever values the messages show."""
        return self.state, self.row or self.line, self.number


class Session:
    def __init__(self, subject: Launch, coverage: Coverage | None = None) -> None:
        self.subject = subject
        self.atari = Atari(coverage=coverage)
        self.frames = 0
        """All the frames that have been run, even those that were undone by going back."""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.atari.close()

    @property
    def machine(self) -> Machine:
        return driver_of(self.atari).machine

    @property
    def rnd_state(self) -> bytes:
        return self.machine.rnd_state

    def switch_on(self) -> None:
        self._start()
        if self.subject.dictates_rnd:
            dictate_for_ever(self.machine)

    def _start(self) -> None:
        self.atari.run(self.subject)

    def advance(self, action: Callable[[Atari], object], patience: int = DEFAULT_TIMEOUT) -> Halt:
        """Run `action`, and then give the program up to `patience` frames to wait for input."""
        machine, waits = self.machine, driver_of(self.atari).waits
        start = machine.frame
        try:
            action(self.atari)
            is_waiting = waits.for_any_input(patience)
        except (RunError, JamError) as failure:
            return halt_at(failure)
        finally:
            self.frames += machine.frame - start
        if machine.has_ended:
            return Halt(State.ENDED)
        row = authors_row(machine, driver_of(self.atari).sources)
        if is_waiting:
            return Halt(State.WAITING, machine.line, row=row)
        return Halt(State.BUSY, machine.line, message=waits.reports.state(), row=row)

    def make(self, move: Step, patience: int = DEFAULT_TIMEOUT) -> Halt:
        """Run one step, and then wait for the program as `advance` does.

        An input that the waiting loop doesn't read is refused at once, since finding that out by a
        timeout would be slow.
        """
        if move.control and not move.frames and self._is_known_to_ignore(move.control):
            return Halt(State.REFUSED, message=f"it doesn't wait for: {move.script_lines()[-1]}")
        self.atari.timeout = PATIENCE
        return self.advance(move.run, patience)

    def _is_known_to_ignore(self, control: Control) -> bool:
        """Whether the waiting program is known not to read a control.

        After a key, only the keyboard is watched, so a new loop may read more than was seen.
        """
        machine, loop = self.machine, self.machine.whole_loop
        if loop is None or not (loop.is_key_wait or machine.has_waited_at(loop.sites[0])):
            return False
        return not control & controls_of(loop)

    def checkpoint(self) -> Checkpoint:
        return driver_of(self.atari).checkpoint()

    def go_back(self, checkpoint: Checkpoint) -> None:
        if not self.atari.is_on:
            self.switch_on()
        driver_of(self.atari).restore(checkpoint)


def controls_of(loop: Loop) -> Control:
    return reduce(or_, (site.control for site in loop.sites), Control.NONE) or Control.KEY_WAIT


def halt_at(failure: RunError | JamError) -> Halt:
    message = printable(failure.explanation if isinstance(failure, BasicError) else failure.reason)
    if failure.file:
        message = printable(f"{failure.file}: {message}")
    if isinstance(failure, BasicError):
        return Halt(State.ERROR, failure.line, failure.number, message, failure.row)
    if isinstance(failure, JamError):
        return Halt(State.JAMMED, failure.line, None, message, failure.row)
    return Halt(State.REFUSED, message=message)
