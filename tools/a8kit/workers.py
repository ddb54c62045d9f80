"""Shares jobs between processes, none of which outlives the one that started it.

The standard library's pools won't do: there, one worker that dies breaks every job that is left.
"""

import multiprocessing
import os
import shutil
import signal
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from multiprocessing.connection import Connection, wait
from typing import Any, NoReturn, Self, TypeVar

from a8kit.diagnostics import A8Error

Job = TypeVar("Job")
Answer = TypeVar("Answer")

INHERITING = "inheriting"
"""Forks on Linux, so that workers have the caller's modules, unless it has chosen spawning."""

_MOST_ON_WINDOWS = 61
"""Windows can't wait for more pipes than this at once."""


@dataclass(frozen=True)
class Lost:
    """The result of a job that failed: it raised, timed out, or its process died."""

    reason: str
    error: Exception | None = field(default=None, compare=False)
    """What the job raised, unless its process died or was stopped."""


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_parallel(function: Callable[[Job], Answer], jobs: Sequence[Job]) -> Iterator[Answer]:
    """Call a function with each job, on all cores, and yield the answers in order.

    The first exception is raised here, and ends the other jobs. Only Linux forks, so the
    function and the jobs must pickle.
    """
    with Workers(min(core_count(), len(jobs)), start_method=INHERITING) as workers:
        yield from workers.in_order(function, jobs)


class Workers:
    """A pool of up to `count` worker processes, which are started as they are needed.

    By default they are spawned, since a fork would copy the locks of a progress bar's thread. A
    worker whose job takes longer than `job_seconds` is killed. With a `count` of 1 and no fork,
    `in_order` and `as_finished` run the jobs in this process, with no time limit.
    """

    def __init__(
        self, count: int, job_seconds: float | None = None, start_method: str = "spawn"
    ) -> None:
        self.count = min(count, _MOST_ON_WINDOWS) if sys.platform == "win32" else count
        self._job_seconds = job_seconds
        self._start_method = start_method
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, tuple[int, Any, float]] = {}
        """Each busy worker's job index, job and start time."""
        self._scratch: tempfile.TemporaryDirectory[str] | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()
        if self._scratch:
            self._scratch.cleanup()

    def attempt(
        self, function: Callable[[Job], Answer], jobs: Iterable[Job]
    ) -> Iterator[tuple[Job, Answer | Lost]]:
        """Yield each job with its answer, as they finish.

        A job that fails has a `Lost` as its answer, and the other jobs go on.
        """
        return ((job, answer) for _index, job, answer in self._share_out(function, jobs))

    def in_order(self, function: Callable[[Job], Answer], jobs: Iterable[Job]) -> Iterator[Answer]:
        """Yield the answers in the order of the jobs, and raise at the first job that failed."""
        if self._works_in_this_process:
            yield from map(function, jobs)
            return
        early: dict[int, Answer | Lost] = {}
        due = 0
        for index, _job, answer in self._share_out(function, jobs):
            early[index] = answer
            while due in early:
                yield _answer_or_error(early.pop(due))
                due += 1

    def as_finished(
        self, function: Callable[[Job], Answer], jobs: Iterable[Job]
    ) -> Iterator[Answer]:
        """Yield the answers as the jobs finish, and raise at the first job that fails.

        `jobs` is read lazily, at most one job ahead of the workers.
        """
        if self._works_in_this_process:
            return map(function, jobs)
        return (_answer_or_error(answer) for _job, answer in self.attempt(function, jobs))

    @property
    def _works_in_this_process(self) -> bool:
        # A caller that asks for forks wants its own state kept from the jobs.
        return self.count <= 1 and self._start_method != "fork"

    def _share_out(
        self, function: Callable[[Job], Answer], jobs: Iterable[Job]
    ) -> Iterator[tuple[int, Job, Answer | Lost]]:
        for index, job in enumerate(jobs):
            if len(self._busy) == self.count:
                yield self._next_answer()
            if not self._idle:
                self._idle.append(self._new_worker(function))
            worker = self._idle.pop()
            self._busy[worker] = index, job, time.monotonic()
            worker.begin(function, job)
        while self._busy:
            yield self._next_answer()

    def _new_worker(self, function: Callable[[Job], Answer]) -> "_Worker":
        # A worker that is killed can't remove its temporary files, so they all go in one folder.
        # If the parent is killed, only a worker can remove that, so it isn't made any sooner.
        if self._scratch is None:
            self._scratch = tempfile.TemporaryDirectory(prefix="a8kit-", ignore_cleanup_errors=True)
        return _Worker(function, self._start_method, self._scratch.name)

    def _next_answer(self) -> tuple[int, Any, Any]:
        oldest, (_, _, began) = next(iter(self._busy.items()))
        timeout = self._job_seconds and max(began + self._job_seconds - time.monotonic(), 0)
        ready = wait([it.pipe for it in self._busy], timeout)
        worker = next((it for it in self._busy if it.pipe in ready), oldest)
        index, job, _ = self._busy[worker]
        try:
            if not ready:
                raise TimeoutError
            answer = worker.pipe.recv()
            self._idle.append(worker)
        except (EOFError, OSError):
            worker.stop()
            how = "died" if ready else f"took over {self._job_seconds:g} seconds"
            answer = Lost(f"the process that was working on it {how}")
        del self._busy[worker]
        return index, job, answer


class _Worker:
    """One process, as its parent sees it."""

    def __init__(self, function: Callable[[Any], Any], start_method: str, scratch: str) -> None:
        if start_method == INHERITING:
            is_spawn_chosen = multiprocessing.get_start_method(allow_none=True) == "spawn"
            start_method = "spawn" if is_spawn_chosen or sys.platform != "linux" else "fork"
        context: Any = multiprocessing.get_context(start_method)
        self.pipe, theirs = context.Pipe()
        self._function = function
        self._process = context.Process(
            target=_serve, args=[function, theirs, scratch], daemon=True
        )
        self._process.start()
        theirs.close()

    def begin(self, function: Callable[[Any], Any], job: object) -> None:
        """Send a job, and its function if that has changed: a function may carry much data."""
        # If the worker has died, waiting for its answer will say so.
        with suppress(OSError):
            self.pipe.send((None if function is self._function else function, job))
        self._function = function

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


def _answer_or_error(answer: Answer | Lost) -> Answer:
    if isinstance(answer, Lost):
        raise answer.error or A8Error(f"a job failed: {answer.reason}")
    return answer


def _serve(function: Callable[[Any], Any], pipe: Connection, scratch: str) -> None:
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    # A job may start workers of its own, which a daemon isn't allowed to.
    multiprocessing.current_process().daemon = False
    # Ctrl-C is the parent's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    threading.Thread(target=_end_with_parent, args=[scratch], daemon=True).start()
    with suppress(EOFError, OSError):
        while True:
            new_function, job = pipe.recv()
            function = new_function or function
            try:
                answer = function(job)
            except Exception as error:
                answer = Lost(f"a fault in a8kit: {type(error).__name__}: {error}", error)
            pipe.send(answer)
    # The pipe closes only when the parent has gone.
    _end_with_parent(scratch)


def _end_with_parent(scratch: str) -> NoReturn:
    parent = multiprocessing.parent_process()
    assert parent
    parent.join()
    shutil.rmtree(scratch, ignore_errors=True)
    os._exit(1)
