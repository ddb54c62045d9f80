"""A measured figure beside its baseline, and the ways to time one."""

import os
import statistics
import subprocess
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

PYTHON = sys.executable
A8KIT = str(Path(PYTHON).with_name("a8kit"))
COMMAND_ROUNDS = 25
RATE_ROUNDS = 15


class Figure(NamedTuple):
    name: str
    value: float
    baseline: float
    unit: str
    at_most: float | None = None
    at_least: float | None = None
    """The target, for the ratio of the value to the baseline."""

    @property
    def is_met(self) -> bool:
        return (self.at_least or 0) <= self.value / self.baseline <= (self.at_most or float("inf"))

    def __str__(self) -> str:
        digits = 0 if self.unit.startswith("f") else 1
        value, baseline = (f"{it:,.{digits}f} {self.unit}" for it in (self.value, self.baseline))
        bounds = {"<=": self.at_most, ">=": self.at_least}
        target = "".join(f"{sign} {bound:g}" for sign, bound in bounds.items() if bound)
        return (
            f"{self.name:46}{value:>12}{baseline:>12}{self.value / self.baseline:7.2f}"
            f"{target:>9}  {'' if self.is_met else 'MISSED'}"
        ).rstrip()


def seconds_of(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def side_by_side(measures: Sequence[Callable[[], float]], rounds: int) -> list[float]:
    """The median of each. They take turns, so that a slow moment falls on all alike."""
    results = [[measure() for measure in measures] for _ in range(rounds)]
    return [statistics.median(column) for column in zip(*results, strict=True)]


def timed_command(*command: str, check: bool = True, **settings: str) -> Callable[[], float]:
    """Its time in milliseconds, once Python has cached its bytecode."""
    environment = {**os.environ, "PYTHONDONTWRITEBYTECODE": "", **settings}
    run = partial(subprocess.run, command, check=check, stdout=subprocess.DEVNULL, env=environment)
    run()
    return lambda: 1000 * seconds_of(run)


def empty_python() -> Callable[[], float]:
    return timed_command(PYTHON, "-c", "pass")
