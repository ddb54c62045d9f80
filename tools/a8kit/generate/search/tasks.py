"""What passes between the scheduler of a search and the workers that play for it."""

from collections import defaultdict
from typing import NamedTuple

from a8kit.emulator.driver import Checkpoint
from a8kit.generate.search.experience import Experience, Wait
from a8kit.generate.sessions.differences import Difference
from a8kit.generate.sessions.session import Halt
from a8kit.script.steps import Step

Path = tuple[Step, ...]
Side = tuple[int, int]
"""A comparison, and whether its left side was below, equal to or above its right: -1, 0 or 1."""

ENDLESS = 1_000
"""A depth that no rollout has the frames to reach."""


class Position(NamedTuple):
    """A state of the game, with the moves that lead to it from power-on."""

    path: Path = ()
    reached: int = 0
    """The bit set of the goals reached since power-on."""
    checkpoints: tuple[Checkpoint, ...] = ()
    """A checkpoint for each program. Empty before power-on, and once the program has ended."""
    busy_frames: int = 0
    """For how long the program has not waited for input."""
    busy_stretches: int = 0
    """How many times it has been left to run on since the last move."""


class Knowledge:
    """What a search knows, or what one rollout adds to that."""

    def __init__(self) -> None:
        self.reached = 0
        self.nearest: dict[Side, float] = {}
        self.waits: defaultdict[Wait | None, Experience] = defaultdict(Experience)
        """What has been learnt at each wait. The key None stands for power-on."""
        self.endless: set[int] = set()
        """For each loop that was judged to be a hang, the bit set of the goals in it."""

    def copy(self) -> "Knowledge":
        copy = Knowledge()
        copy.reached, copy.nearest = self.reached, dict(self.nearest)
        copy.waits.update((wait, known.copy()) for wait, known in self.waits.items())
        copy.endless = set(self.endless)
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
    """The chance that a move tries to repeat a guess that was useful, in place of a fresh one."""
    chased: int | None
    """The index of the comparison whose sides this task tries to bring closer in value, if any."""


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
    """The results of one `Task`, which a worker returns to the scheduler."""

    def __init__(self) -> None:
        self.finds: list[Find] = []
        self.last: Position | None = None
        """The last position of a long rollout, whether or not it reached anything new."""
        self.learnt = Knowledge()
        self.failures: list[Failure] = []
        self.difference: Difference | None = None
        self.has_finished = False
        """Whether a game was played to its end, or until the program stood still."""
        self.waits_compared = self.timing_differences = 0
        self.moves = self.runs = self.frames = self.spent = 0
