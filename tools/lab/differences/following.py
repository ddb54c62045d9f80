"""Follows one program through its first waits, so that two sets of ROMs can be compared there."""

import random
import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from a8kit import Atari, BasicError
from a8kit.emulator.atari import driver_of
from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Control, Event, RandomDrawn, StatementReached
from a8kit.emulator.machine import Machine
from a8kit.emulator.probe import stepper
from a8kit.emulator.probe.layout import RND_STATE
from a8kit.emulator.screen import FIRST_BITMAP_MODE, display_lines
from a8kit.files.launch import Launch

WAITS = 3
READS_KEY, POLLS, RUNS_ON = "waits for a key", "polls", "runs on"
_FRAMES_TO_A_WAIT, _FRAMES_OF_MAIN_LOOP, _MOST_FRAMES = 1_800, 300, 12_000
_COLOURS = slice(0x2C0, 0x2C9)
_OWN_WORDS = re.compile("(?i)ready$|stopped .*|error- .*")


class Picture(NamedTuple):
    text: tuple[str, ...]
    pixels: bytes
    colours: bytes


class Stop(NamedTuple):
    """Where a program has got to, and what it shows."""

    state: str
    line: int | None
    statements: int
    picture: Picture
    earlier: Picture | None
    """If the program has ended, its picture shortly before, since the prompt may clear it."""
    frames: int
    """How long it took from the last stop."""

    def matches(self, other: "Stop") -> bool:
        return self._replace(frames=0) == other._replace(frames=0)


class Visit(NamedTuple):
    stops: list[Stop]
    main_loop: Stop | None
    """For a program that polls or runs on, the end of a further stretch with no input."""


def follow(launch: Launch, model: Visit | None = None) -> Visit:
    """Run a program to its first waits. Where it doesn't wait, stop it where `model` stopped."""
    with Atari() as atari:
        atari.run(launch)
        follower = _Follower(atari)
        stops = list(follower.stops(model.stops if model else ()))
        if stops[-1].state not in (POLLS, RUNS_ON):
            return Visit(stops, None)
        aim = model.main_loop if model else None
        if model and aim:
            # A program that depends on time may have come here in more statements, or fewer.
            ahead = stops[-1].statements - model.stops[-1].statements
            aim = aim._replace(statements=aim.statements + ahead)
        return Visit(stops, follower.advance(Control.KEY_WAIT, _FRAMES_OF_MAIN_LOOP, aim))


class _Follower:
    def __init__(self, atari: Atari) -> None:
        self._atari, self._machine = atari, driver_of(atari).machine
        self._count = self._start = 0
        self._earlier: Picture | None = None
        self._is_counted = False
        """Whether the machine has stopped before a statement, as it does once in 256."""
        self._is_advancing = False
        self._random = random.Random(0)
        self._dictate_rnd()
        stepper.install(self._machine.monitor, self._machine.line or 0)
        self._machine.subscribe(self._on_event)

    def _on_event(self, event: Event) -> None:
        machine = self._machine
        self._count += (stepper.statement_count(machine.monitor) - self._count) & 0xFFFF
        # At every stop, since the OS wipes this when it sets up the chips.
        stepper.arm(machine.monitor, stepper.NO_MARKS, 1)
        if isinstance(event, RandomDrawn):
            self._dictate_rnd()
            machine.poke(RND_STATE.start, *self._random.randbytes(4))  # This is for PEEK(53770).
        self._is_counted = isinstance(event, StatementReached)
        if self._is_counted:
            self._earlier = _picture(machine)
            if self._count == 1:
                self._start = machine.frame
            if self._is_advancing:
                machine.pause()

    def _dictate_rnd(self) -> None:
        """The two BASICs make different numbers from a seed, and use its bytes up differently."""
        self._atari.dictate_rnd(self._random.randrange(0x10000) / 0x10000)

    def stops(self, model: Sequence[Stop]) -> Iterator[Stop]:
        self._machine.run(1)
        for number in range(WAITS):
            aim = model[number] if number < len(model) else None
            try:
                stop = self._answer(aim) if number else self._to_wait(aim)
            except BasicError as error:
                stop = self._stop(f"error {error.number}")
            except JamError:
                stop = self._stop("jams")
            yield stop
            if stop.state not in (READS_KEY, POLLS):
                return

    def advance(self, watch: Control, frames: int, aim: Stop | None) -> Stop:
        """Run to a wait, or else to the statement of `aim` or the first count after `frames`."""
        machine = self._machine
        self._start, self._is_advancing = machine.frame, True
        try:
            while (passed := machine.frame - self._start) < _MOST_FRAMES:
                machine.run(_MOST_FRAMES - passed, watch)
                if error := machine.take_uncaught():
                    return self._stop(f"error {error.number}")
                if machine.has_ended:
                    return self._stop("ends")
                if machine.loop:
                    return self._stop(READS_KEY if machine.is_blocked else POLLS)
                if aim and aim.state == RUNS_ON:
                    is_due = self._count >= aim.statements
                else:
                    is_due = passed >= (_MOST_FRAMES if aim else frames)
                if self._is_counted and is_due:
                    return self._stop(RUNS_ON)
            return self._stop("stays in one statement")
        except JamError:
            return self._stop("jams")
        finally:
            self._is_advancing = False

    def _to_wait(self, aim: Stop | None) -> Stop:
        return self.advance(Control.ANY, _FRAMES_TO_A_WAIT, aim)

    def _answer(self, aim: Stop | None) -> Stop:
        """Give 1 and RETURN, or the first control that is read, and run to the next wait.

        A press may take whole frames, and so more statements at one pace than at another. So a
        control is held instead, for a turn of the loop.
        """
        atari, loop, count = self._atari, self._machine.loop, self._count
        assert loop
        control = Control.KEY if loop.is_key_wait else loop.sites[0].control
        if control & Control.KEYBOARD:
            with atari.hold("1"):
                pass
            stop = self._to_wait(aim)
            if stop.state != READS_KEY or stop.statements != count:
                return stop
            with atari.hold("RETURN"):
                pass
            return self._to_wait(aim)
        with atari.hold(
            *(["START"] if control is Control.CONSOLE else []),
            stick="right" if control & (Control.STICK_1 | Control.STICK_2) else None,
            fire=bool(control & (Control.TRIGGER_1 | Control.TRIGGER_2)),
            port=2 if control & (Control.STICK_2 | Control.TRIGGER_2) else 1,
        ):
            stop = self._to_wait(aim)
        return self._to_wait(aim) if stop.state == POLLS else stop

    def _stop(self, state: str) -> Stop:
        machine = self._machine
        picture = _picture(machine)
        earlier = self._earlier if state == "ends" and self._count > 1 else None
        return Stop(state, machine.line, self._count, picture, earlier, machine.frame - self._start)


def _picture(machine: Machine) -> Picture:
    rows = machine.screen.marked.splitlines()
    text = tuple(_OWN_WORDS.sub(lambda it: " ".join(it[0].upper().split()), row) for row in rows)
    pixels = b"".join(
        bytes([line.mode]) + (b"" if line.mode < FIRST_BITMAP_MODE else line.codes)
        for line in display_lines(machine.memory, machine.display)
    )
    return Picture(text, pixels, bytes(machine.memory[_COLOURS]))
