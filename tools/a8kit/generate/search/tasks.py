"""What passes between the scheduler of a search and the workers that play for it."""

from collections import defaultdict
from typing import NamedTuple

from a8kit.emulator.driver import Checkpoint
from a8kit.generate.search.experience import Experience, Wait
from a8kit.generate.sessions.judging import Difference
from a8kit.generate.sessions.session import Halt
from a8kit.script.steps import Step

Path = tuple[Step, ...]
Side = tuple[int, int]
"""A comparison, and whether its left side was below, equal to or above its right: -1, 0 or 1."""

ENDLESS = 1_000
"""A depth that no rollout has the frames to reach."""


class Position(NamedTuple):
    """A moment of a game, and the way to it."""

    path: Path = ()
    reached: int = 0
    """The goals along the way."""
    checkpoints: tuple[Checkpoint, ...] = ()
    """A checkpoint for each program. There are none before power-on, nor once the program has
    ended.
    """
    busy_frames: int = 0
    """For how long the program has not waited for input."""


class Knowledge:
    """What a search knows, or what one rollout adds to that."""

    def __init__(self) -> None:
        self.reached = 0
        self.nearest: dict[Side, float] = {}
        self.waits: defaultdict[Wait | None, Experience] = defaultdict(Experience)
        """What has been learnt at each wait. The key None stands for power-on."""
        self.endless: set[int] = set()
        """The goals of each loop that has been taken for a hang."""
        self.values_seen: set[int] = set()
        """A checksum for each set of values with which a watched statement has run."""

    def copy(self) -> "Knowledge":
        copy = Knowledge()
        copy.reached, copy.nearest = self.reached, dict(self.nearest)
        copy.waits.update((wait, known.copy()) for wait, known in self.waits.items())
        copy.endless, copy.values_seen = set(self.endless), set(self.values_seen)
        return copy


class Task(NamedTuple):
    start: Position
    knowledge: Knowledge
    seed: int
    frames: int
    """The budget. Each move counts as some frames more than it ran, for what it costs the host."""
    depth: int
    """How many guesses to make in a row, before going back to the start."""
    habit: float
    """The share of moves that repeat one which has been of use, in place of a fresh guess."""
    chased: int | None
    """The comparison whose sides the start was picked to bring nearer, if any."""


class Find(NamedTuple):
    """A position that is worth playing on from."""

    position: Position
    nearest: dict[Side, float]
    wait: Wait | None


class Failure(NamedTuple):
    """An error, a jam, or what may be a hang."""

    halt: Halt
    path: Path


class TaskResult:
    """What a rollout brings back."""

    def __init__(self) -> None:
        self.finds: list[Find] = []
        self.last: Position | None = None
        """Where a long rollout got to, new or not."""
        self.learnt = Knowledge()
        self.failures: list[Failure] = []
        self.difference: Difference | None = None
        self.waits_compared = self.timing_differences = 0
        self.moves = self.runs = self.frames = self.spent = 0
