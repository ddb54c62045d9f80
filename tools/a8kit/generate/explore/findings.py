"""Turns a failure that the search met into a short script that is known to repeat it."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import Literal, NamedTuple

from a8kit.emulator.atari import DEFAULT_TIMEOUT
from a8kit.files.launch import Launch
from a8kit.generate.search.tasks import Failure
from a8kit.generate.sessions.session import PATIENCE, Halt, Session, State
from a8kit.generate.sessions.shrinking import shrink
from a8kit.script.steps import WAIT_FOR_INPUT, Step, without_needless_waits

Kind = Literal["error", "hang", "jam", "bad input"]

_NOT_A_NUMBER = (8, 18)


class Reproduction(NamedTuple):
    kind: Kind
    """The kind of failure. Bad input is an error that comes of typing a word for a number."""
    number: int | None
    line: int | None
    message: str
    moves: tuple[Step, ...]
    repeats: bool
    """Whether the moves reproduce the failure from power-on. If not, it depends on exact timing."""
    row: str | None

    @property
    def name(self) -> str:
        place = None if self.line is None else f"line-{self.line}"
        if self.row:
            place = "at-" + re.sub(r"\W+", "-", Path(self.row).name, flags=re.ASCII)
        return "-".join(map(str, filter(None, (self.kind.replace(" ", "-"), self.number, place))))


def investigate(subject: Launch, failure: Failure) -> Reproduction | None:
    """Find a short way to repeat a failure. Return None if an apparent hang was only slow."""
    wanted, is_hang = failure.halt, failure.halt.state is State.BUSY
    lines = (it for it in subject.program.program.lines if it.number == wanted.line)
    keywords = {statement.keyword for line in lines for statement in line.statements}
    # A READ of a word into a number gives the same error as bad input, but is the program's bug.
    is_in_read = "READ" in keywords and "INPUT" not in keywords
    with Session(subject) as session:

        def trial(moves: Sequence[Step]) -> int | None:
            count, halt = _play(session, moves, patience)
            return count if _is_same(halt, wanted) else None

        count, halt = _play(session, failure.path)
        if not _is_same(halt, wanted):
            unrepeated = _finding(wanted, failure.path, repeats=False, is_in_read=is_in_read)
            return None if is_hang else unrepeated
        moves = failure.path[:count]
        # No move of a shorter game should need longer than this whole game did.
        patience = session.frames - is_hang * DEFAULT_TIMEOUT + PATIENCE
        shorter = shrink(moves, trial)
        # The trials had little patience, so a move that was only slow may have passed for a hang.
        if shorter != moves and _is_same(again := _play(session, shorter)[1], wanted):
            moves, halt = shorter, again
    halt = halt._replace(line=wanted.line, row=wanted.row)
    return _finding(halt, moves, repeats=True, is_in_read=is_in_read)


def _play(
    session: Session, moves: Sequence[Step], patience: int = DEFAULT_TIMEOUT
) -> tuple[int, Halt]:
    """Play moves as `a8kit run` follows a script. Return how many were made, and where they led."""
    session.switch_on()
    count, halt = 0, Halt(State.WAITING)
    while count < len(moves) and halt.state is State.WAITING:
        halt = session.make(moves[count], patience)
        count += 1
    return count, halt


def _is_same(halt: Halt, wanted: Halt) -> bool:
    """Whether a halt is the failure that is being repeated.

    A hang may be caught in any line of its loop.
    """
    return (
        halt.state is State.BUSY if wanted.state is State.BUSY else halt.identity == wanted.identity
    )


def _finding(halt: Halt, moves: Sequence[Step], *, repeats: bool, is_in_read: bool) -> Reproduction:
    kind: Kind = "error"
    message = halt.message
    if halt.state is State.BUSY:
        kind, message = "hang", f"no wait for input in five minutes: {message}"
    elif halt.state is State.JAMMED:
        kind = "jam"
    elif halt.number in _NOT_A_NUMBER and len(moves) > 1 and not is_in_read:
        kind = "bad input"
    steps = tuple(without_needless_waits([it for move in moves for it in (move, WAIT_FOR_INPUT)]))
    return Reproduction(kind, halt.number, halt.line, message, steps, repeats, halt.row)
