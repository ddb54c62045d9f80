"""Shrinks a list of moves to those that are needed to reproduce a failure or a difference."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

from a8kit.script.steps import Step

Trial = Callable[[Sequence[Step]], int | None]
"""Plays moves from power-on, and returns how many it took to reproduce the result, or None."""

_MOVES_REPLAYED, _COST_OF_STARTING = 1_500, 10


def shrink(moves: Sequence[Step], trial: Trial) -> tuple[Step, ...]:
    """Return a simpler list of moves for which `trial` still succeeds.

    It drops ever smaller stretches of moves, then dictated RND results and hold times. The work is
    bounded, so a long game may not come down to its very shortest.
    """
    best, budget = tuple(moves), _MOVES_REPLAYED
    tried = {best}
    while True:
        for candidate in _simpler(best):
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


def _simpler(moves: tuple[Step, ...]) -> Iterator[tuple[Step, ...]]:
    """Yield simpler versions of a list of moves. The first move is the start, which stays."""
    if any(move.rnd for move in moves):
        yield tuple(replace(move, rnd=()) for move in moves)
    size = len(moves) - 2
    while size > 0:
        for start in range(1, len(moves) - size + 1, max(size // 2, 1)):
            yield moves[:start] + moves[start + size :]
        size //= 2
    for index, move in enumerate(moves):
        if move.rnd:
            yield *moves[:index], replace(move, rnd=()), *moves[index + 1 :]
        if move.frames and move.verb != "wait":
            yield *moves[:index], replace(move, frames=0), *moves[index + 1 :]
