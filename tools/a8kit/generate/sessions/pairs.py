"""Plays two programs side by side, and finds where their output differs."""

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from a8kit.emulator.atari import DEFAULT_TIMEOUT
from a8kit.emulator.devices.tracks import Tracks
from a8kit.emulator.events import Control
from a8kit.generate.sessions.session import State
from a8kit.generate.sessions.stretches import (
    MOST_OUTPUTS,
    Action,
    Observation,
    Outcome,
    WatchedSession,
    frames_of,
)
from a8kit.script.steps import START

STATE = "what the program is doing"

_SPARE_CHANGES, _SPARE_OUTPUTS, _POLLING_FRAMES = 40, 3_000, 1_800
"""How much further one program is followed, to see whether it gets as far as the other."""


class Stretch(NamedTuple):
    """What two programs did after one action."""

    action: Action
    old: Observation
    new: Observation
    differing: tuple[str, ...]
    """The channels in which one showed what the other doesn't, even if it is given more time."""
    is_in_step: bool
    """Whether both have got equally far, so that they can be given further moves."""

    @property
    def is_telling(self) -> bool:
        """Whether there was anything to compare: some output, a wait for input or an end."""
        return self.old.outputs > 0 or self.old.halt.state is not State.BUSY


class Pair(NamedTuple):
    old: WatchedSession
    new: WatchedSession

    def play(self, action: Action) -> Iterator[Stretch]:
        """Give both an action. One that goes by time is followed by a stretch up to a wait."""
        stretch = _with_held_pictures(self._stretch(action))
        yield stretch
        if frames_of(action) and stretch.is_in_step and stretch.old.halt.state.goes_on:
            yield _with_held_pictures(self._stretch(START))

    def _stretch(self, action: Action) -> Stretch:
        is_timed = bool(frames_of(action))
        for session in self:
            session.play(action)
        self._align(is_timed=is_timed)
        first = [it.observe() for it in self]
        later = []
        for session, own, other in zip(self, first, reversed(first), strict=True):
            if not _may_be_behind(session, own, other):
                later.append(own)
                continue
            with session.looking_ahead() as undo:
                _run_towards(
                    session, other, may_be_idle=is_timed or session.machine.loop is not None
                )
                later.append(session.observe())
                if (later[-1].tracks, later[-1].outcome) == (other.tracks, other.outcome):
                    undo.pop_all()
                    old, new = (later[0], other) if session is self.old else (other, later[1])
                    return Stretch(action, old, new, (), is_in_step=True)
        return _compared(action, first, later)

    def _align(self, *, is_timed: bool) -> None:
        """Bring the program that is still busy, or has made fewer outputs, as far as the other."""
        behind, ahead = sorted(
            self, key=lambda it: (it.halt.state is not State.BUSY, it.watcher.outputs)
        )
        if behind.halt.state is not State.BUSY:
            return
        if ahead.halt.state is not State.BUSY:
            is_past = _is_past(behind, ahead.watcher.outputs, _SPARE_OUTPUTS)
            behind.run_until(
                is_past, DEFAULT_TIMEOUT, Control.KEY_WAIT if is_timed else Control.ANY
            )
        elif behind.watcher.outputs < ahead.watcher.outputs:
            behind.catch_up(ahead.watcher.outputs, ahead.watcher.is_before_output)


def _with_held_pictures(stretch: Stretch) -> Stretch:
    """Count it as a difference if one program held a picture that the other never showed."""
    old, new = stretch.old, stretch.new
    is_level = stretch.is_in_step and old.tracks["bitmap"] == new.tracks["bitmap"]
    if is_level and (old.held_bitmaps - new.bitmaps or new.held_bitmaps - old.bitmaps):
        return stretch._replace(differing=(*stretch.differing, "bitmap"))
    return stretch


def _compared(
    action: Action, first: Sequence[Observation], later: Sequence[Observation]
) -> Stretch:
    """Compare what each program had shown at first with what the other has shown since."""
    old, new = first
    unequal = old.tracks.differing_from(new.tracks)
    # If both wait after equally many outputs, neither is behind, whatever it may show later.
    is_level = old.outputs == new.outputs and old.halt.state is new.halt.state is State.WAITING
    differing = [
        name
        for name in unequal
        if is_level
        or not old.tracks[name].leads_to(later[1].tracks[name])
        or not new.tracks[name].leads_to(later[0].tracks[name])
    ]
    is_in_step = differing == unequal and old.outcome == new.outcome
    old_outcomes, new_outcomes = (
        {it.outcome} if then.halt.state is State.BUSY else {it.outcome, then.outcome}
        for it, then in zip(first, later, strict=True)
    )
    if old_outcomes.isdisjoint(new_outcomes):
        differing.append(STATE)
    return Stretch(action, old, new, tuple(differing), is_in_step)


def _may_be_behind(session: WatchedSession, own: Observation, other: Observation) -> bool:
    """Whether a program might yet show what the other has, or end as it has, without any input."""
    if not session.goes_on_by_itself or _has_reached(own.tracks, own.outcome, other):
        return False
    unequal = own.tracks.differing_from(other.tracks)
    return not unequal or any(own.tracks[it].leads_to(other.tracks[it]) for it in unequal)


def _has_reached(tracks: Tracks, outcome: Outcome, other: Observation) -> bool:
    is_level = outcome == other.outcome or other.halt.state is State.BUSY
    return is_level and all(it.leads_to(tracks[name]) for name, it in other.tracks.items())


def _run_towards(session: WatchedSession, other: Observation, *, may_be_idle: bool) -> None:
    """Run without input, until all that the other program has shown is shown, or far more is."""
    outcome = session.observe().outcome
    is_past = _is_past(session, other.outputs, MOST_OUTPUTS if may_be_idle else _SPARE_OUTPUTS)
    session.run_until(
        lambda: is_past() or _has_reached(session.watcher.tracks, outcome, other),
        _POLLING_FRAMES if may_be_idle else DEFAULT_TIMEOUT,
        Control.KEY_WAIT,
    )


def _is_past(session: WatchedSession, outputs: int, spare_outputs: int) -> Callable[[], bool]:
    """Make a test of whether a program has gone well beyond so many further outputs."""
    watcher = session.watcher
    most_changes = watcher.changes + outputs + _SPARE_CHANGES
    most_outputs = watcher.outputs + outputs + spare_outputs
    return lambda: watcher.changes > most_changes or watcher.outputs > most_outputs
