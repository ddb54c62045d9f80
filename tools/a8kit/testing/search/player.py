"""The machines that a worker keeps for a search, and what it knows of their programs."""

from contextlib import ExitStack
from typing import Self

from a8kit.basic.analysis import Analysis
from a8kit.basic.source_map import StatementId, syntax_tree
from a8kit.emulator.debug.coverage import Coverage
from a8kit.files.launch import Launch
from a8kit.testing.playing.session import Session
from a8kit.testing.playing.views import Viewer
from a8kit.testing.search.aim import Aim
from a8kit.testing.search.goals import Goals, may_read_collisions


class Player:
    """Plays the first subject, and gives a second one, if there is one, the same moves."""

    def __init__(self, subjects: tuple[Launch, ...]) -> None:
        self.goals = Goals(subjects[0].program.program)
        others = [Analysis(syntax_tree(it.program.program)) for it in subjects[1:]]
        self.aim = Aim(self.goals, *others)
        coverage = Coverage(timed=False)
        self._counts = coverage.of(subjects[0].program)
        self._outcome_hits = self._counts.outcome_hits
        is_drawn = any(map(may_read_collisions, (self.goals.symbols, *others)))
        self.subjects = tuple(
            it if "collisions" in it.options else it.with_options(collisions=is_drawn)
            for it in subjects
        )
        self._exits = ExitStack()
        self.sessions = [
            self._exits.enter_context(Session(it, counter))
            # The second is traced only so that it is slowed as much as the first.
            for it, counter in zip(self.subjects, (coverage, Coverage(timed=False)), strict=False)
        ]
        self.viewers = [Viewer(it) for it in self.sessions] if others else []

    def take_hits(self) -> tuple[dict[StatementId, int], list[tuple[int, int, int]]]:
        """How often each statement has run since the last time, and how the branches went."""
        # Asking for either counter reads the probe's table into both, so it is done only once.
        statement_hits = self._counts.statement_hits
        taken = dict(statement_hits), list(self._outcome_hits)
        statement_hits.clear()
        self._outcome_hits.clear()
        return taken

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._exits.close()
