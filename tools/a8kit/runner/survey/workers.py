"""Shares jobs between processes, so that a job which crashes or hangs costs only itself.

The standard library's pools can't do that: one dead worker breaks all the jobs that are left.
"""

import multiprocessing
import os
import signal
import tempfile
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from multiprocessing.connection import Connection, wait
from typing import Any, NamedTuple, Self, TypeVar

Job = TypeVar("Job")
Answer = TypeVar("Answer")

JOB_SECONDS = 120.0
"""A backstop. Real jobs take a second at most, and waits on the emulator count frames."""


class Lost(NamedTuple):
    """What a job gives in place of an answer that it never reached."""

    reason: str


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


class _Worker:
    def __init__(self, scratch: str) -> None:
        # A fork would copy the locks of the thread that draws the progress bar.
        context = multiprocessing.get_context("spawn")
        self.pipe, theirs = context.Pipe()
        self._process = context.Process(target=_serve, args=[theirs, scratch], daemon=True)
        self._process.start()
        theirs.close()

    def stop(self) -> None:
        self._process.kill()
        self._process.join()
        self.pipe.close()


class Workers:
    """Up to `count` processes, which start when there is work for them."""

    def __init__(self, count: int, job_seconds: float = JOB_SECONDS) -> None:
        self._count = count
        self._job_seconds = job_seconds
        self._idle: list[_Worker] = []
        self._busy: dict[_Worker, tuple[Any, float]] = {}
        # A worker that is killed can't remove its temporary files, so they all go in here.
        self._scratch = tempfile.TemporaryDirectory(prefix="a8kit-", ignore_cleanup_errors=True)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        for worker in (*self._idle, *self._busy):
            worker.stop()
        self._scratch.cleanup()

    def map(
        self, function: Callable[[Job], Answer], jobs: Iterable[Job]
    ) -> Iterator[tuple[Job, Answer | Lost]]:
        """Each job with its answer, as they finish. A job is taken only when a worker is free."""
        for job in jobs:
            if len(self._busy) == self._count:
                yield self._next_answer()
            worker = self._idle.pop() if self._idle else _Worker(self._scratch.name)
            self._busy[worker] = job, time.monotonic() + self._job_seconds
            # If the worker has died, waiting for its answer will say so.
            with suppress(OSError):
                worker.pipe.send((function, job))
        while self._busy:
            yield self._next_answer()

    def _next_answer(self) -> tuple[Any, Any]:
        oldest, (_, deadline) = next(iter(self._busy.items()))
        ready = wait([it.pipe for it in self._busy], max(deadline - time.monotonic(), 0))
        worker = next((it for it in self._busy if it.pipe in ready), oldest)
        job, _ = self._busy[worker]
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
        return job, answer


def _serve(pipe: Connection, scratch: str) -> None:
    tempfile.tempdir = os.environ["TMPDIR"] = scratch
    # Ctrl-C is the parent's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    # The pipe closes when the parent ends, however it ends.
    with suppress(EOFError, OSError):
        while True:
            function, job = pipe.recv()
            try:
                answer = function(job)
            except Exception as error:
                answer = Lost(f"a fault in a8kit: {type(error).__name__}: {error}")
            pipe.send(answer)
