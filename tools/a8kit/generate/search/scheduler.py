"""Keeps the positions that led somewhere new, and decides which to play on from."""

import pickle
import time
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from random import Random
from typing import NamedTuple

from a8kit.diagnostics import A8Error
from a8kit.files.launch import Launch
from a8kit.generate.search.experience import Wait
from a8kit.generate.search.rollouts import Player, roll_out
from a8kit.generate.search.tasks import (
    ENDLESS,
    Failure,
    Find,
    Knowledge,
    Position,
    Side,
    Task,
    TaskResult,
)
from a8kit.generate.sessions.differences import Difference
from a8kit.workers import Workers

DEFAULT_SECONDS = 10

Progress = Callable[["Search"], None]

JOB_SECONDS = 1_800
"""The time limit for one job in a worker: only a backstop, since every job has a frame limit."""

_FIRST_TASK_FRAMES, _TASK_FRAMES = 500, 2_000
_DEPTHS, _CHASING_DEPTHS = (1, 4, 12, ENDLESS), (1, 2, 4, 12)
_HABITS = (0, 0.5, 0.9)
# With a budget of frames, the result must not depend on how many cores there are.
_TASKS_IN_A_REPEATABLE_ROUND = 8
_DEEP_POSITIONS, _NOVEL_POSITIONS, _LONGEST_PATH = 6, 500, 2_000


class Budget(NamedTuple):
    seconds: float = DEFAULT_SECONDS
    frames: int | None = None
    """A budget in frames, which replaces `seconds` and makes the result repeatable for a seed."""
    seed: int = 0

    def check(self) -> None:
        for name, amount in ("seconds", self.seconds), ("frames", self.frames):
            if amount is not None and not amount > 0:
                raise A8Error(f"{name} must be more than 0, not {amount}")


class _Start:
    def __init__(self, position: Position, wait: Wait | None = None) -> None:
        self.position = position
        self.wait = wait
        self.picks = 0


class Search:
    def __init__(self, subjects: tuple[Launch, ...], budget: Budget, workers: Workers) -> None:
        self._start_time = time.monotonic()
        self._player = Player(subjects)
        self.subjects, self.goals = self._player.subjects, self._player.goals
        self.knowledge = Knowledge()
        self.goal_positions: list[Position] = []
        """The positions that first reached each goal. Together they cover all the goals reached."""
        self.failures: dict[tuple[object, ...], Failure] = {}
        self.difference: Difference | None = None
        self.waits_compared = self.timing_differences = 0
        self.moves = self.runs = self.frames = 0
        self.seconds = 0.0
        self.spent = 0
        """The frames charged to the budget: those emulated, plus a charge for the host's work."""
        self._budget, self._workers = budget, workers
        self._random = Random(budget.seed)
        self._tasks_given = 0
        self.has_finished = False
        """Whether a game has been played to its end, or until the program stood still."""
        self._power_on = _Start(Position())
        self._novel: list[_Start] = []
        self._nearest: dict[Side, _Start] = {}
        self._deep: list[_Start] = []

    @property
    def share_done(self) -> float:
        seconds, frames = self._budget.seconds, self._budget.frames
        return min(self.spent / frames if frames else self.seconds / seconds, 1)

    @property
    def is_done(self) -> bool:
        return self.share_done >= 1 or self.difference is not None or self.is_exhausted()

    def run(self, progress: Progress | None = None) -> None:
        """Search until the budget is spent, two programs differ, or the only run is done."""
        with self._player:
            for task_result in self._task_results():
                self._take_in(task_result)
                self.seconds = time.monotonic() - self._start_time
                if progress:
                    progress(self)
                if self.difference:
                    # Tasks may still be under way, so the workers can't be used again.
                    break

    def _task_results(self) -> Iterator[TaskResult]:
        """Hand out tasks and yield their results. Each is taken in before the next is asked for."""
        # A program with only one run is done after this, with no workers to start.
        task = self._next_task()
        while True:
            yield (result := roll_out(self._player, task))
            if self.is_done or self.has_found_input or not result.last:
                break
            # Until it first asks for input, other tasks could only repeat this one.
            task = task._replace(start=result.last, knowledge=self.knowledge.copy())
        if self._workers.count > 1:
            play = partial(_roll_out_in_worker, pickle.dumps(self.subjects))
        else:
            play = partial(roll_out, self._player)
        while self._budget.frames and not self.is_done:
            tasks = [self._next_task() for _ in range(_TASKS_IN_A_REPEATABLE_ROUND)]
            yield from self._workers.in_order(play, tasks)
        # Against the clock, no worker needs to wait for another.
        tasks_in_time = iter(lambda: None if self.is_done else self._next_task(), None)
        yield from self._workers.as_finished(play, tasks_in_time)

    def is_exhausted(self) -> bool:
        """Whether the program takes no input and draws no random number: it has only one run."""
        has_choices = self.has_found_input or self.knowledge.waits[None].most_draws
        return self.has_finished and not has_choices

    @property
    def has_found_input(self) -> bool:
        """Whether the program has ever been seen to wait for input."""
        return any(start.wait for start in self._novel) or any(self.knowledge.waits)

    def _next_task(self) -> Task:
        random = self._random
        # Early tasks are short, so that what each one learns soon reaches the others.
        frames = min(_FIRST_TASK_FRAMES + 12 * self._tasks_given, _TASK_FRAMES)
        self._tasks_given += 1
        start, chased = self._pick()
        goes_far = start is self._power_on or start in self._deep
        depth = (
            ENDLESS if goes_far else random.choice(_DEPTHS if chased is None else _CHASING_DEPTHS)
        )
        seed, habit = random.getrandbits(32), random.choice(_HABITS)
        return Task(start.position, self.knowledge.copy(), seed, frames, depth, habit, chased)

    def _pick(self) -> tuple[_Start, int | None]:
        """Pick a start. If it was picked for nearly flipping a comparison, give that index too."""
        reached, comparisons = self.knowledge.reached, self.goals.comparisons
        near = [(start, index) for (index, _), start in self._nearest.items()]
        undecided = [it for it in near if comparisons[it[1]].outcomes & ~reached]
        groups: list[tuple[Sequence[tuple[_Start, int | None]], float]] = [
            ([(it, None) for it in self._novel], 5),
            (undecided, 3),
            ([(it, None) for it in self._deep], 2),
            ([(self._power_on, None)], 0.3),
        ]
        weights = [(weight if group else 0) for group, weight in groups]
        [(group, _)] = self._random.choices(groups, weights)
        [(start, chased)] = self._random.choices(group, [self._promise(it) for it, _ in group])
        start.picks += 1
        return start, chased

    def _promise(self, start: _Start) -> float:
        """A start's weight: higher where little has been tried or branches are unreached."""
        known = self.knowledge.waits.get(start.wait) if start.wait else None
        if known is None:
            return 1 / (1 + start.picks)
        unreached = ~self.knowledge.reached
        is_open = any(self.goals.comparisons[it].outcomes & unreached for it in known.comparisons)
        weight: float = (1 + (4 if is_open else 0)) / (1 + start.picks) / (1 + known.tries) ** 0.5
        return weight

    def _take_in(self, task_result: TaskResult) -> None:
        for find in task_result.finds:
            self._keep(find)
        for wait, lesson in task_result.learnt.waits.items():
            self.knowledge.waits[wait].add(lesson)
        self.knowledge.endless |= task_result.learnt.endless
        if task_result.last and len(task_result.last.path) < _LONGEST_PATH:
            _add_to(self._deep, _Start(task_result.last), _DEEP_POSITIONS)
        for failure in task_result.failures:
            kind = failure.halt.identity
            if kind not in self.failures or len(failure.path) < len(self.failures[kind].path):
                self.failures[kind] = failure
        self.difference = self.difference or task_result.difference
        self.timing_differences += task_result.timing_differences
        self.waits_compared += task_result.waits_compared
        self.has_finished |= task_result.has_finished
        self.moves += task_result.moves
        self.runs += task_result.runs
        self.frames += task_result.frames
        self.spent += task_result.spent

    def _keep(self, find: Find) -> None:
        known, start = self.knowledge, _Start(find.position, find.wait)
        is_new = bool(find.position.reached & ~known.reached)
        if is_new:
            known.reached |= find.position.reached
            self.goal_positions.append(find.position._replace(checkpoints=()))
        if not find.position.checkpoints:
            return
        if is_new or all(it.wait != find.wait for it in self._novel):
            _add_to(self._novel, start, _NOVEL_POSITIONS)
        for side, gap in find.nearest.items():
            if gap < known.nearest.get(side, float("inf")):
                known.nearest[side], self._nearest[side] = gap, start


def _add_to(starts: list[_Start], start: _Start, most: int) -> None:
    """Add a start to a list that holds at most `most`.

    To make room, the start that was picked most often is dropped. In a tie, the one with the
    shortest path is dropped, since the end of a game lies beyond the longest games so far.
    """
    starts.append(start)
    if len(starts) > most:
        starts.remove(max(starts, key=lambda it: (it.picks, -len(it.position.path))))


_player_of_worker: list[Player] = []


def _roll_out_in_worker(pickled_subjects: bytes, task: Task) -> TaskResult:
    """Do one task in a worker process.

    A worker keeps its machines from one task to the next. They end when it does.
    """
    if not _player_of_worker:
        _player_of_worker.append(Player(pickle.loads(pickled_subjects)))
    return roll_out(_player_of_worker[0], task)
