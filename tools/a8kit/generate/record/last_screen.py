"""Ends a recorded test with a check of the screen."""

from collections.abc import Iterator, Sequence
from functools import partial

from a8kit.emulator.atari import DEFAULT_TIMEOUT
from a8kit.emulator.devices.watching import is_basics_message
from a8kit.generate.sessions.reruns import on_other_video
from a8kit.generate.sessions.session import Session, State
from a8kit.generate.writing import Test
from a8kit.script.steps import Step, follow

_MOST_BLANK_ROWS = 2
_Rows = Sequence[str | None]
"""A screen's rows, with None for a row that is not to be checked."""


def with_last_screen(session: Session, test: Test) -> Test:
    """Add a check of the screen's rows to a test that ends with a check of the output.

    Rows that another BASIC would word differently, or that speed decides, are left out.
    """
    rows = None if test.failing else _rows_after(session, test)
    if rows is None:
        return test
    if not any(move.frames for move in test.moves):
        with Session(on_other_video(session.subject)) as other_session:
            others = _rows_after(other_session, test)
        if others and len(others) == len(rows):
            rows = [row if row == other else None for row, other in zip(rows, others, strict=True)]
    checks = [Step("rows", "\n".join(block)) for block in _blocks(rows)]
    # The rows go before the last check of the output, since they say more when they fail.
    return test._replace(moves=[*test.moves[:-1], *checks, *test.moves[-1:]])


def _rows_after(session: Session, test: Test) -> _Rows | None:
    session.switch_on()
    session.atari.timeout = DEFAULT_TIMEOUT
    halt = session.advance(partial(follow, test.moves), 0)
    if halt.state not in (State.WAITING, State.BUSY, State.ENDED):
        return None
    return [None if is_basics_message(row) else row.rstrip() for row in session.atari.screen.rows]


def _blocks(rows: _Rows) -> Iterator[list[str]]:
    """Runs of rows that begin and end with text, and have no long gap."""
    block: list[str] = []
    blanks = 0
    for row in [*rows, None]:
        blanks = blanks + 1 if row == "" else blanks
        if block and (row is None or blanks > _MOST_BLANK_ROWS):
            yield block
            block = []
        if row:
            block += [*[""] * (blanks if block else 0), row]
            blanks = 0
