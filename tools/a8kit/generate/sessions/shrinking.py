"""Shrinks a list of moves to those that are needed to reproduce a failure or a difference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from typing import Any, TypeVar

Move = TypeVar("Move")

Trial = Callable[[Sequence[Move]], int | None]
"""Plays moves from power-on, and returns how many it took to reproduce the result, or None."""

_MOVES_REPLAYED, _COST_OF_STARTING = 1_500, 10


def shrink(
    moves: Sequence[Move],
    trial: Trial[Move],
    simpler: Callable[[tuple[Any, ...]], Iterator[tuple[Move, ...]]] | None = None,
) -> tuple[Move, ...]:
    """Return a simpler list of moves for which `trial` still succeeds.

    `simpler` gives the versions to try, if the moves are not steps. The work is bounded, so a long
    game may not come down to its very shortest.
    """
    best, budget = tuple(moves), _MOVES_REPLAYED
    tried = {best}
    while True:
        for candidate in (simpler or _simpler_steps)(best):
            if budget <= 0:
                return best
            if candidate not in tried:
                tried.add(candidate)
                budget -= len(candidate) + _COST_OF_STARTING
                if (count := trial(candidate)) is not None:
                    best = candidate[:count]
                    break
        else:
            return best


def without_stretches(moves: tuple[Move, ...]) -> Iterator[tuple[Move, ...]]:
    """Yield the moves with ever smaller stretches of them left out."""
    size = len(moves) - 1
    while size > 0:
        for start in range(0, len(moves) - size + 1, max(size // 2, 1)):
            yield moves[:start] + moves[start + size :]
        size //= 2


def _simpler_steps(moves: tuple[Any, ...]) -> Iterator[tuple[Any, ...]]:
    """Yield simpler versions of a list of moves. The first move is the start, which stays."""
    if any(move.rnd for move in moves):
        yield tuple(replace(move, rnd=()) for move in moves)
    for rest in without_stretches(moves[1:]):
        yield moves[0], *rest
    for index, move in enumerate(moves):
        if move.rnd:
            yield *moves[:index], replace(move, rnd=()), *moves[index + 1 :]
        if move.frames and move.verb != "wait":
            yield *moves[:index], replace(move, frames=0), *moves[index + 1 :]
