"""Gives two programs the same inputs, and tells a real difference from one of speed."""

import re
from collections.abc import Iterator, Sequence
from contextlib import ExitStack
from typing import NamedTuple

from a8kit.emulator.atari import DEFAULT_TIMEOUT
from a8kit.files.launch import Launch
from a8kit.generate.sessions.differences import Difference
from a8kit.generate.sessions.pairs import STATE, Pair, Stretch
from a8kit.generate.sessions.reruns import hesitate, lengthened, on_other_video, slow_clock
from a8kit.generate.sessions.session import Halt, State
from a8kit.generate.sessions.shrinking import shrink
from a8kit.generate.sessions.stretches import Action, Observation, WatchedSession
from a8kit.script.steps import START, Step

_FRAMES_FOR_SHORTENING, _FRAMES_PER_MOVE = 100_000, 100
"""The frame budget for shortening a difference, and the charge per move for the host's work."""
_LAST_STRETCHES = 10


class Turn(NamedTuple):
    """What is played between one wait for input and the next."""

    lines: Sequence[str]
    """The turn's steps, as lines of a script."""
    action: Action


class Judgement(NamedTuple):
    difference: Difference | None
    timing_differences: int
    """In how many stretches the programs differed, but only in what their speed decides."""
    halts: list[Halt]
    """Where the old program stood after each turn."""
    frames: int
    """How many frames it took to come to this verdict."""
    unsteady: frozenset[str] = frozenset()
    """The channels that speed decided, in the last stretch in which the programs differed."""


def judge(
    subjects: Sequence[Launch], turns: Sequence[Turn], last_stretches: int = _LAST_STRETCHES
) -> Judgement:
    """Play the turns on both programs from power-on, and find the first real difference.

    If they differ, each is played twice more at other paces. What differs between two runs of one
    program depends on timing, and doesn't count. Programs that don't wait for input after the last
    turn are followed for `last_stretches`.
    """
    with ExitStack() as exits:

        def started(subject: Launch) -> WatchedSession:
            sessions.append(exits.enter_context(WatchedSession(subject)))
            sessions[-1].switch_on()
            return sessions[-1]

        sessions: list[WatchedSession] = []
        halts: dict[int, Halt] = {}
        stretches: list[Stretch] = []
        reruns: list[_Rerun] = []
        dismissed, unsteady, difference = 0, frozenset[str](), None
        for count, stretch in _play(Pair(*map(started, subjects)), turns, last_stretches):
            halts[count] = stretch.old.halt
            stretches.append(stretch)
            if not stretch.differing:
                continue
            reruns = reruns or [
                _Rerun(started(variant), side, slow_from)
                for side, subject in enumerate(subjects)
                for variant, slow_from in (
                    (on_other_video(subject), None),
                    (subject, len(stretches) - 1),
                )
            ]
            runs = [[stretch.old], [stretch.new]]
            for rerun in reruns:
                runs[rerun.side].append(rerun.observe(stretches))
            unsteady = frozenset().union(
                *(_unsteady_between(first, again) for first, *others in runs for again in others)
            )
            parts = tuple(
                it for it in stretch.differing if it not in unsteady or _words_differ(it, runs)
            )
            if parts and STATE not in unsteady:
                difference = _difference(subjects, turns[:count], parts, stretch)
                break
            dismissed += 1
        frames = sum(it.frames for it in sessions)
    return Judgement(
        difference, 0 if difference else dismissed, [*halts.values()], frames, unsteady
    )


def _play(pair: Pair, turns: Sequence[Turn], last_stretches: int) -> Iterator[tuple[int, Stretch]]:
    """Yield each stretch, with the number of turns that have been begun."""
    for count, turn in enumerate(turns, 1):
        action, left = turn.action, last_stretches if count == len(turns) else DEFAULT_TIMEOUT
        deadline = pair.old.frames + DEFAULT_TIMEOUT
        while True:
            for stretch in pair.play(action):
                yield count, stretch
            if not stretch.is_in_step:
                return
            if stretch.old.halt.state is not State.BUSY or not left or pair.old.frames > deadline:
                break
            action, left = START, left - 1
        if stretch.old.halt.state not in (State.WAITING, State.ENDED):
            return


class _Rerun:
    """Another run of one of the two programs, at another pace.

    With `slow_from`, its clock runs slow, as it would seem to a much faster program. Each input
    that it is blocked on is delayed, and from that stretch on waits and holds are longer too.
    Lengthening them earlier would only lead into another game.
    """

    def __init__(self, session: WatchedSession, side: int, slow_from: int | None) -> None:
        self._session, self.side, self._slow_from = session, side, slow_from
        self._played = 0
        if slow_from is not None:
            slow_clock(session.machine)

    def observe(self, stretches: Sequence[Stretch]) -> Observation:
        """Play on to the last stretch, and return what this run made of it."""
        session = self._session
        for stretch in stretches[self._played :]:
            action, model = stretch.action, stretch.new if self.side else stretch.old
            if self._slow_from is not None:
                hesitate(session)
                if self._played >= self._slow_from:
                    action = lengthened(action)
            session.play_like(action, model)
            self._played += 1
        return session.observe()


def _words_differ(channel: str, runs: Sequence[Sequence[Observation]]) -> bool:
    """Whether the programs end with different words in a row, at a place where each is steady.

    So a clock doesn't hide the score beside it.
    """
    if not channel.startswith("row") or runs[0][0].halt.state is State.BUSY:
        return False
    old, new = (
        [re.findall(rb"[^\0\x80]+", it.tracks[channel].values[-1].data) for it in side]
        for side in runs
    )
    if len({len(words) for words in (*old, *new)}) > 1:
        return False
    places = zip(map(set, zip(*old, strict=True)), map(set, zip(*new, strict=True)), strict=True)
    return any(len(olds) == len(news) == 1 and olds != news for olds, news in places)


def _unsteady_between(first: Observation, again: Observation) -> list[str]:
    """The channels in which two runs of one program differ. With `STATE`, none can be trusted."""
    is_busy = first.halt.state is State.BUSY
    # A busy run that isn't at an output has stopped wherever the time ran out.
    is_exact = first.is_before_output or not is_busy
    if is_exact and (first.outcome, first.rnd_state) != (again.outcome, again.rnd_state):
        return [STATE]
    return first.tracks.differing_from(again.tracks)


def confirm(
    subjects: Sequence[Launch], moves: Sequence[Step], last_stretches: int = 0
) -> Judgement:
    """Run `judge` on a search's moves, and attach to any difference the moves that lead to it."""
    verdict = judge(subjects, [Turn(it.script_lines(), it) for it in moves], last_stretches)
    if found := verdict.difference:
        found = found._replace(moves=tuple(moves[: found.turns]), last_stretches=last_stretches)
        return verdict._replace(difference=found)
    return verdict


def shortened(subjects: Sequence[Launch], difference: Difference) -> Difference:
    frames_left = _FRAMES_FOR_SHORTENING

    def trial(moves: Sequence[Step]) -> int | None:
        nonlocal difference, frames_left
        if frames_left <= 0:
            return None
        verdict = confirm(subjects, moves, difference.last_stretches)
        frames_left -= verdict.frames + _FRAMES_PER_MOVE * len(moves)
        difference = verdict.difference or difference
        return verdict.difference.turns if verdict.difference else None

    # Most of a search's moves do nothing, and dropping those all at once saves many trials.
    if len(lively := _without_idle_moves(subjects[0], difference.moves)) < len(difference.moves):
        trial(lively)
    shrink(difference.moves, trial)
    return difference


def _without_idle_moves(subject: Launch, moves: Sequence[Step]) -> list[Step]:
    """Drop moves that changed neither the output nor RND's state, except the first and last."""
    if len(moves) <= 2:
        return list(moves)
    lively = []
    with WatchedSession(subject) as session:
        session.switch_on()
        for move in moves[:-1]:
            rnd_state = session.rnd_state
            session.watcher.begin()
            session.make(move)
            if session.watcher.tracks != session.watcher.start or session.rnd_state != rnd_state:
                lively.append(move)
    return [*lively, moves[-1]] if lively[:1] == [moves[0]] else list(moves)


def _difference(
    subjects: Sequence[Launch], turns: Sequence[Turn], parts: tuple[str, ...], stretch: Stretch
) -> Difference:
    inputs = tuple(line for turn in turns for line in turn.lines)
    first, second = (it.program.name for it in subjects)
    names = (first, second) if first != second else (f"{first} (old)", f"{second} (new)")
    return Difference(names, inputs, parts, stretch.old, stretch.new, len(turns))
