"""Shares jobs between processes, none of which outlives the caller."""

import multiprocessing
import os
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import BrokenExecutor, ProcessPoolExecutor
from multiprocessing.connection import Connection, wait
from typing import Any

from a8kit import A8Error

_job: Callable[[int], Any]


def core_count() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def on_all_cores(job: Callable[[int], Any], count: int) -> Iterator[Any]:
    """Yield `job(0)`, `job(1)` and so on.

    Workers start in the platform's own way. On macOS that is not a fork, so `job` must pickle.
    """
    workers = min(core_count(), count)
    if workers <= 1:
        yield from map(job, range(count))
        return
    # Workers end when this pipe closes: at the first failure, or when we are killed.
    lifeline = multiprocessing.Pipe(duplex=False)
    with ProcessPoolExecutor(workers, initializer=_start_worker, initargs=(job, *lifeline)) as pool:
        try:
            for result in [pool.submit(_work, index) for index in range(count)]:
                yield result.result()
        except BrokenExecutor as error:
            raise A8Error("a worker process was killed") from error
        finally:
            for end in lifeline:
                end.close()


def _start_worker(job: Callable[[int], Any], watched: Connection, parents_end: Connection) -> None:
    global _job
    _job = job
    # Ctrl-C is the parent's to answer.
    signal.signal(signal.SIGINT, lambda *_: None)
    parents_end.close()
    threading.Thread(target=_exit_when_closed, args=[watched], daemon=True).start()


def _exit_when_closed(pipe: Connection) -> None:
    wait([pipe])
    os._exit(0)


def _work(index: int) -> Any:
    return _job(index)
