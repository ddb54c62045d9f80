"""The places where a program waits for input, and what a search has learnt at each."""

from typing import NamedTuple

from a8kit.basic.source_map import StatementId
from a8kit.emulator.events import Control
from a8kit.emulator.machine import Machine
from a8kit.generate.search.goals import Goals
from a8kit.generate.sessions.session import controls_of
from a8kit.memory_map import HATABS, ICHIDZ
from a8kit.native import running
from a8kit.script.steps import Step

Guess = tuple[Step, ...]
"""The steps of one input to try: usually one, but several for a word typed key by key."""

_CALLERS_COMPARED, _MOST_COURSES = 3, 200
_MOST_GUESSES, _GUESSES_KEPT = 400, 100


class Wait(NamedTuple):
    """A place where the program waits for input, and what it will take there."""

    place: StatementId
    callers: tuple[int, ...]
    """The lines of the last few GOSUBs and FORs. They tell apart the uses of one subroutine."""
    controls: Control
    takes_line: bool

    @property
    def takes_keys(self) -> bool:
        return bool(self.controls & Control.KEYBOARD)

    @property
    def polls(self) -> bool:
        return self.controls != Control.KEY_WAIT


def wait_of(machine: Machine, goals: Goals) -> Wait:
    loop = machine.whole_loop
    assert loop
    if not machine.is_blocked:
        *callers, place = min(loop.sites).path
        lines = tuple(line for line, _ in callers[-_CALLERS_COMPARED:])
        return Wait(place, lines, controls_of(loop), takes_line=False)
    memory, line = machine.memory, machine.line or 0
    end = running.announced_end(memory) if machine.is_compiled else machine.next_statement
    offset = next((at for at in range(end - 1, 0, -1) if (line, at) in goals.statements), 0)
    is_editor = memory[HATABS + memory[ICHIDZ]] == ord("E")
    return Wait((line, offset), (), Control.KEY_WAIT, takes_line=is_editor)


class Record(NamedTuple):
    """Statistics of the results of one guess at one wait for input."""

    tries: int = 0
    rewards: int = 0
    """How often the guess reached a new goal, or a set of goals that was new for this wait."""
    endings: int = 0
    """How often the guess ended the program."""
    idle: int = 0
    """How often the guess changed neither a variable nor the screen."""
    draws: int = 0
    """The most random numbers that the program drew after the guess."""

    def plus(self, other: "Record") -> "Record":
        return Record(
            self.tries + other.tries,
            self.rewards + other.rewards,
            self.endings + other.endings,
            self.idle + other.idle,
            max(self.draws, other.draws),
        )

    @property
    def liveliness(self) -> float:
        """A weight that falls from 1 the more often the guess does nothing or ends the program."""
        effect = 1 - self.idle / (self.tries + 0.5)
        return effect / (1 + 10 * self.endings**2 / (1 + self.tries))


class Experience:
    """What a search has learnt at one place where the program waits for input."""

    def __init__(self) -> None:
        self.comparisons: set[int] = set()
        """The comparisons that have run between this wait and the next."""
        self.courses: set[int] = set()
        """A hash of each set of goals that a move from here has passed through."""
        self.records: dict[Guess, Record] = {}
        self.tries = 0
        self.most_draws = 0

    def copy(self) -> "Experience":
        copy = Experience()
        copy.comparisons, copy.records = set(self.comparisons), dict(self.records)
        copy.courses = set(self.courses)
        copy.tries, copy.most_draws = self.tries, self.most_draws
        return copy

    def add(self, other: "Experience") -> None:
        self.comparisons |= other.comparisons
        if len(self.courses) < _MOST_COURSES:
            self.courses |= other.courses
        for guess, record in other.records.items():
            self.note(guess, record)

    def is_new_course(self, course: int) -> bool:
        return course not in self.courses and len(self.courses) < _MOST_COURSES

    def note(self, guess: Guess, record: Record) -> None:
        self.records[guess] = record.plus(self.records.get(guess, Record()))
        self.tries += record.tries
        self.most_draws = max(self.most_draws, record.draws)
        if len(self.records) > _MOST_GUESSES:
            ranked = sorted(self.records.items(), key=lambda it: (-it[1].rewards, -it[1].tries))
            self.records = dict(ranked[:_GUESSES_KEPT])

    @property
    def useful(self) -> list[Guess]:
        """The guesses that have led to something new."""
        return [guess for guess, record in self.records.items() if record.rewards]
