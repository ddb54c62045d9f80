"""Plays seeded games against an oracle, groups the failures by cause, and shrinks one of each."""

import os
import traceback
from collections.abc import Callable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, Unpack

from a8kit.diagnostics import A8Error, StrPath, counted
from a8kit.emulator.atari import Atari
from a8kit.emulator.errors import BasicError, JamError, RunError
from a8kit.files.launch import Launch, Runnable, prepare_launch
from a8kit.files.settings import Options
from a8kit.generate.sessions.shrinking import shrink, without_stretches
from a8kit.generate.writing import script_text
from a8kit.referee.oracle import Oracle, OracleFile
from a8kit.referee.recording import Choices, OutOfChoices, RecordingAtari
from a8kit.script.steps import Step, follow
from a8kit.workers import INHERITING, Workers, core_count

DEFAULT_GAMES = 20
_OUR_FOLDER = f"{Path(__file__).parent.parent}{os.sep}"
_INEXACT = "This doesn't lead to the same screen: the oracle does something that no step can."


@dataclass(frozen=True)
class FailedGames:
    """One cause of failed games, with the shortest game that was found to show it."""

    place: str
    """The oracle's FILE:LINE that found it."""
    message: str
    seeds: tuple[int, ...]
    """The games that failed in this way. The first is the one that was shrunk."""
    screen: str
    script: str
    """The steps that lead to `screen`, for `a8kit run --script`."""

    def __str__(self) -> str:
        steps = "".join(f"  {line}\n" for line in self.script.splitlines())
        games = counted(len(self.seeds), "game")
        return f"{self.place}: {self.message}\n{self.screen}\nIn {games}. The shortest:\n{steps}"


@dataclass(frozen=True)
class Verdict:
    """What came of all the games."""

    games: int
    failures: list[FailedGames]
    """The commonest first."""
    results: list[Any]
    """What an oracle that is a function returned, for each game that passed."""

    @property
    def passed(self) -> bool:
        return not self.failures

    @property
    def report(self) -> str:
        """Each failure with its screen and script, and then the totals."""
        return "\n".join([*map(str, self.failures), str(self)])

    def __bool__(self) -> bool:
        return self.passed

    def __str__(self) -> str:
        if self.passed:
            return f"PASS: {counted(self.games, 'game')} agreed with the rules"
        failed = sum(len(failure.seeds) for failure in self.failures)
        causes = counted(len(self.failures), "cause")
        return f"FAIL: {failed:,} of {counted(self.games, 'game')}, from {causes}"


class _RefereedGame(NamedTuple):
    """A game that has been played. One that passed has no cause, and keeps only its result."""

    seed: int
    result: object = None
    cause: tuple[str, ...] = ()
    place: str = ""
    message: str = ""
    screen: str = ""
    draws: tuple[float, ...] = ()
    steps: tuple[Step, ...] = ()


def verify(
    program: Runnable | Launch,
    oracle: Oracle | StrPath,
    seeds: Iterable[int] = range(1, DEFAULT_GAMES + 1),
    *,
    jobs: int | None = None,
    progress: Callable[[], object] = lambda: None,
    files: Sequence[StrPath] = (),
    drives: Sequence[StrPath] = (),
    **options: Unpack[Options],
) -> Verdict:
    """Play a game for each seed, on all cores. The options are those of `Atari.run`.

    `oracle` is a function `play(atari, chance)`, or a Python file that defines one. A game fails if
    it raises an `AssertionError`, as a wait does. `progress` is called after each game.
    """
    if not (seeds := list(seeds)):
        raise A8Error("there are no seeds, so no game would be played")
    launch = (
        program if isinstance(program, Launch) else prepare_launch(program, files, drives, options)
    )
    play = oracle if callable(oracle) else OracleFile(oracle)
    results = []
    by_cause: dict[tuple[str, ...], list[_RefereedGame]] = {}
    with Workers(min(jobs or core_count(), len(seeds)), start_method=INHERITING) as workers:
        for game in workers.in_order(partial(_play, launch, play), seeds):
            if game.cause:
                by_cause.setdefault(game.cause, []).append(game)
            else:
                results.append(game.result)
            progress()
        groups = sorted(by_cause.values(), key=len, reverse=True)
        failures = list(workers.in_order(partial(_failure, launch, play), groups))
    return Verdict(len(seeds), failures, results)


def _seeded(launch: Launch, seed: int) -> Launch:
    return replace(launch, settings=launch.settings._replace(seed=seed))


def _play(
    launch: Launch, oracle: Oracle, seed: int, draws: Sequence[float] | None = None
) -> _RefereedGame:
    chance = Choices(seed, draws)
    with RecordingAtari() as atari:
        atari.run(_seeded(launch, seed))
        try:
            if (result := oracle(atari, chance)) is False:
                raise AssertionError("it returned False")
        except (AssertionError, JamError) as error:
            places = _places(error)
            message = error.reason if isinstance(error, A8Error) else str(error)
            message = error.explanation if isinstance(error, BasicError) else message
            # An error of the program's is the same one wherever the oracle was waiting.
            is_programs = isinstance(error, BasicError | JamError)
            cause = (
                (message.partition("\n")[0],) if is_programs else (type(error).__name__, *places)
            )
            return _RefereedGame(
                seed,
                cause=cause,
                place=places[-1],
                message=message or "an assertion fails",
                screen=atari.screen.framed(),
                draws=tuple(chance.drawn),
                steps=tuple(atari.steps),
            )
        except (Exception, SystemExit) as error:
            if not isinstance(oracle, OracleFile):
                raise
            what = error if isinstance(error, A8Error) else f"{type(error).__name__}: {error}"
            raise A8Error(f"in game {seed}: {what}", _places(error, oracle.path)[-1]) from None
        if not atari.was_looked_at:
            raise A8Error("the oracle never looked at the machine, so nothing was checked")
        return _RefereedGame(seed, result)


def _places(error: BaseException, fallback: str = "the oracle") -> list[str]:
    """The FILE:LINE of each of the oracle's own calls that led to an error."""
    calls = ((it.f_code.co_filename, line) for it, line in traceback.walk_tb(error.__traceback__))
    return [f"{file}:{line}" for file, line in calls if not file.startswith(_OUR_FOLDER)] or [
        fallback
    ]


def _failure(launch: Launch, oracle: Oracle, games: list[_RefereedGame]) -> FailedGames:
    """Shrink the shortest of some games that failed alike, by leaving out the oracle's choices."""
    best = min(games, key=lambda game: len(game.steps))

    def trial(draws: Sequence[float]) -> int | None:
        nonlocal best
        # An oracle may not be ready for a game that its own choices would never make.
        with suppress(OutOfChoices, Exception):
            game = _play(launch, oracle, best.seed, draws)
            if game.cause == best.cause and len(game.steps) <= len(best.steps):
                best = game
                return len(game.draws)
        return None

    shrink(best.draws, trial, without_stretches)
    others = (game.seed for game in games if game.seed != best.seed)
    heading = "" if _leads_to_screen(launch, best) else _INEXACT
    script = script_text(best.steps, heading, best.seed)
    return FailedGames(best.place, best.message, (best.seed, *others), best.screen, script)


def _leads_to_screen(launch: Launch, game: _RefereedGame) -> bool:
    with Atari() as atari:
        atari.run(_seeded(launch, game.seed))
        with suppress(RunError, JamError):
            follow(game.steps, atari)
        return atari.screen.framed() == game.screen
