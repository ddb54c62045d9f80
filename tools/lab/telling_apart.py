"""Tests `a8kit compare`: with no oracle, it should tell High Rollers from each of its mutants.

The budget is in frames, so the verdicts are the same on any machine, however busy.
"""

import os
import statistics
import sys
from functools import partial
from typing import NamedTuple

import click

from a8kit import load_program
from a8kit.basic import Reading
from a8kit.basic.mutation import Mutant
from a8kit.files.launch import prepare_basic_launch
from a8kit.generate.search.scheduler import Budget, Search
from a8kit.workers import Workers, core_count
from dicegames.highrollers.rules import STEP
from dicegames.listings import listing
from lab.mutants import EQUIVALENT, rule_mutants

FRAMES = 360_000
"""A minute at 6,000 frames a second. The benchmarks' machine explores faster than that."""
TARGET = 0.9


class Verdict(NamedTuple):
    is_told: bool
    frames: int
    """Of the budget. Confirming the difference counts, and shortening its inputs doesn't."""
    cpu_seconds: float
    """The emulators' too."""


def rule_changing_mutants() -> list[Mutant]:
    every = rule_mutants("highrollers", STEP)
    return [mutant for mutant in every if str(mutant) not in EQUIVALENT["highrollers"]]


def tell_apart(budget: Budget, mutant: Mutant) -> Verdict:
    """By the search that `compare` makes. A find after the budget's end is a miss."""
    assert budget.frames
    start = _cpu_seconds()
    original = load_program(listing("highrollers"))
    changed = original.with_reading(Reading("mutant", mutant.reading.program))
    search = Search(
        tuple(prepare_basic_launch(it, (), (), {}) for it in (original, changed)),
        budget,
        Workers(1),
    )
    search.run()
    is_told = search.difference is not None and search.spent <= budget.frames
    return Verdict(is_told, search.spent, _cpu_seconds() - start)


def _cpu_seconds() -> float:
    times = os.times()
    return times.user + times.system + times.children_user + times.children_system


@click.command(help="Measure the mutants of these LINES, or of all.")
@click.argument("lines", type=int, nargs=-1)
@click.option("--frames", default=FRAMES, show_default=True, help="The budget for each mutant.")
@click.option("--seed", default=0, show_default=True)
@click.option("--jobs", default=core_count(), help="How many mutants at a time.")
def main(lines: tuple[int, ...], frames: int, seed: int, jobs: int) -> None:
    chosen = [it for it in rule_changing_mutants() if not lines or it.line.number in lines]
    if not chosen:
        raise click.UsageError("no rule is in those lines")
    told = []
    print(f"{'':6}{'frames':>9}{'CPU s':>7}")
    with Workers(jobs) as workers:
        verdicts = workers.in_order(partial(tell_apart, Budget(frames=frames, seed=seed)), chosen)
        for mutant, verdict in zip(chosen, verdicts, strict=True):
            told += [verdict] if verdict.is_told else []
            word = "told" if verdict.is_told else "MISSED"
            print(f"{word:6}{verdict.frames:9,}{verdict.cpu_seconds:7.1f}  {mutant}", flush=True)
    print(f"{len(told)} of {len(chosen)} told apart: {len(told) / len(chosen):.0%}")
    if told:
        spent, seconds = [it.frames for it in told], [it.cpu_seconds for it in told]
        print(f"frames to a find: median {statistics.median(spent):,.0f}, most {max(spent):,}")
        print(f"CPU seconds: median {statistics.median(seconds):.1f}, most {max(seconds):.1f}")
    sys.exit(len(told) < TARGET * len(chosen))


if __name__ == "__main__":
    main()
