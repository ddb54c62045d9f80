"""Does jobs on several cores, or in this process if only one is wanted."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from typing import Self, TypeVar

from a8kit.diagnostics import A8Error
from a8kit.runner.survey.workers import Lost, Workers

Job = TypeVar("Job")
Answer = TypeVar("Answer")

_JOB_SECONDS = 1_800
"""A backstop. Every job is bounded in frames."""


class Team:
    def __init__(self, size: int) -> None:
        self.size = size
        self._workers = Workers(size, _JOB_SECONDS) if size > 1 else None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._workers:
            self._workers.__exit__()

    def in_order(self, function: Callable[[Job], Answer], jobs: Iterable[Job]) -> Iterator[Answer]:
        """The answers, in the order of the jobs. The function and the jobs must pickle."""
        early: dict[int, Answer] = {}
        due = 0
        for index, answer in self._numbered_answers(function, jobs):
            early[index] = answer
            while due in early:
                yield early.pop(due)
                due += 1

    def as_finished(
        self, function: Callable[[Job], Answer], jobs: Iterable[Job]
    ) -> Iterator[Answer]:
        """Jobs are taken one at a time, so they may depend on the answers so far."""
        return (answer for _, answer in self._numbered_answers(function, jobs))

    def _numbered_answers(
        self, function: Callable[[Job], Answer], jobs: Iterable[Job]
    ) -> Iterator[tuple[int, Answer]]:
        if self._workers is None:
            yield from enumerate(map(function, jobs))
            return
        for (index, _), answer in self._workers.map(partial(_attempt, function), enumerate(jobs)):
            if isinstance(answer, Lost):
                raise A8Error(f"a worker failed: {answer.reason}")
            if isinstance(answer, A8Error):
                raise answer
            yield index, answer


def _attempt(function: Callable[[Job], Answer], job: tuple[int, Job]) -> Answer | A8Error:
    try:
        return function(job[1])
    except A8Error as error:
        # Some of its subclasses can't be unpickled.
        return A8Error(str(error))
