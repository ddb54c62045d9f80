"""Gives two programs the same inputs, and tells a real difference from one of speed."""

from collections.abc import Callable, Generator, Iterator, Sequence
from contextlib import ExitStack, closing
from dataclasses import replace
from functools import partial
from itertools import pairwise, zip_longest
from typing import NamedTuple

from a8kit.emulator.errors import ERROR_MEANINGS
from a8kit.files.launch import Launch
from a8kit.generate.sessions.session import Halt, Session, State
from a8kit.generate.sessions.shrinking import shrink
from a8kit.generate.sessions.views import PRINTED, STATE, View, Viewer
from a8kit.script.steps import Step

_INPUTS_SHOWN, _PIECES_SHOWN = 40, 3

_HESITATION_FRAMES, _STRETCH = 37, 3
_FRAMES_FOR_SHORTENING, _FRAMES_PER_MOVE = 100_000, 100
"""The frame budget for shortening a difference, and the charge per move for the host's work."""


class Difference(NamedTuple):
    """The first wait for input at which two programs differ."""

    names: tuple[str, str]
    inputs: tuple[str, ...]
    """The lines of a script that leads there."""
    parts: tuple[str, ...]
    """The names of the parts of the two views that differ, such as "row 3" or "the colours"."""
    old: View
    new: View
    turns: int
    moves: tuple[Step, ...] = ()
    """The moves that lead there, if it was found by exploring."""

    def __str__(self) -> str:
        inputs = [f"  {line}" for line in self.inputs[-_INPUTS_SHOWN:]]
        earlier = len(self.inputs) - len(inputs)
        rows = [part for part in self.parts if part.startswith("row ")]
        parts = (["the text"] if rows else []) + [part for part in self.parts if part not in rows]
        parts = [part for part in parts if part != PRINTED or not rows]
        lines = [
            f"The programs differ in {', '.join(parts)}, "
            + ("after these inputs:" if inputs else "before any input."),
            *([f"  ({earlier} earlier steps)"] if earlier else []),
            *inputs,
            "",
            *self._side_by_side(),
        ]
        views = self.old, self.new
        for name, view, other in zip(self.names, views, reversed(views), strict=True):
            lines.append(f"{name} {describe(view.halt)}")
            if PRINTED in parts:
                alone = view.printed_alone(other)[:_PIECES_SHOWN]
                lines += (f"  only it printed: {piece.strip()}" for piece in alone)
        return "\n".join(lines)

    def _side_by_side(self) -> Iterator[str]:
        screens = self.old.screen, self.new.screen
        height = max(len(it.text.split("\n")) for it in screens)
        width = max(40, *(len(row) for it in screens for row in it.rows[:1]))
        yield "   ".join(f"╭{f' {name[4 - width :]} ':─^{width}}╮" for name in self.names)
        pairs = zip_longest(*(it.rows[:height] for it in screens), fillvalue="")
        for number, (old, new) in enumerate(pairs):
            mark = "≠" if f"row {number}" in self.parts else " "
            yield f"│{old:{width}}│ {mark} │{new:{width}}│"
        yield "   ".join([f"╰{'─' * width}╯"] * 2)


def describe(halt: Halt) -> str:
    place = "" if halt.line is None else f" in line {halt.line}"
    if halt.state is State.REFUSED:
        return f"failed: {halt.message}"
    if halt.number is not None:
        meaning = ERROR_MEANINGS.get(halt.number, "no standard meaning")
        return f"has stopped with error {halt.number}{place}: {meaning}"
    return f"{halt.state.value}{place}"


class Turn(NamedTuple):
    """The steps that are played between one comparison of the two programs and the next."""

    lines: Sequence[str]
    """The turn's steps, as lines of a script."""
    play: Callable[[Session], Halt]
    play_slowly: Callable[[Session], Halt]

    @classmethod
    def of(cls, move: Step) -> "Turn":
        slow = replace(move, frames=move.frames * _STRETCH)
        return cls(
            move.script_lines(), partial(Session.make, move=move), partial(Session.make, move=slow)
        )


class Verdict(NamedTuple):
    difference: Difference | None
    timing_differences: int
    """At how many waits the programs differed, but only in what their speed decides."""
    halts: list[Halt]
    """Where the old program stood after each turn."""
    frames: int
    """How many frames it took to come to this verdict."""


class _Sight(NamedTuple):
    view: View
    rnd_state: bytes
    frame: int

    @property
    def text(self) -> str:
        """All that was printed in this turn."""
        return "\n".join(self.view.printed)


def judge(subjects: Sequence[Launch], turns: Sequence[Turn]) -> Verdict:
    """Play the turns on both programs from power-on, and find the first real difference.

    If they differ, each is played twice more at other paces. What differs between two runs of one
    program depends on timing, and doesn't count.
    """
    runs = _in_step(subjects, turns)
    halts = [old.view.halt for old, _ in runs]
    frames = _frames_of(runs[-1])
    suspects = [n for n, (old, new) in enumerate(runs) if old.view.differs_from(new.view)]
    if not suspects:
        return Verdict(None, 0, halts, frames)
    with ExitStack() as exits:
        controls = [
            exits.enter_context(closing(_sights(variant, turns, slow_from)))
            for subject in subjects
            for variant, slow_from in ((_on_other_video(subject), None), (subject, suspects[0]))
        ]
        for index, (old, new) in enumerate(runs[: suspects[-1] + 1]):
            again = [next(it, None) for it in controls]
            unsteady = _unsteady(old, again[:2]) | _unsteady(new, again[2:])
            differing = old.view.differs_from(new.view) if STATE not in unsteady else []
            parts = tuple(it for it in differing if it not in unsteady)
            is_lasting = index == suspects[0] and suspects[-1] == len(runs) - 1
            if not parts and is_lasting and _have_parted(runs[: index + 1], again):
                parts = (PRINTED,)
            if parts:
                difference = _difference(subjects, turns[: index + 1], parts, old, new)
                return Verdict(difference, 0, halts, frames + _frames_of(again))
    return Verdict(None, len(suspects), halts, frames + _frames_of(again))


def _have_parted(runs: Sequence[tuple[_Sight, _Sight]], again: Sequence[_Sight | None]) -> bool:
    """Whether two programs that run on without input printed different things, whatever the pace.

    A program that goes on by itself, as on the computer's turn, shows no steady screen. But speed
    decides only how far it gets with what it prints. So two that have printed alike until now
    really differ if each goes on in its own way, and in that same way at the other paces.
    """
    *earlier, (old, new) = [(first.text, second.text) for first, second in runs]
    if any(first != second for first, second in earlier) or _agree(old, new):
        return False
    return all(
        other is not None and _agree(other.text, own) and not _agree(other.text, rival)
        for own, rival, others in ((old, new, again[:2]), (new, old, again[2:]))
        for other in others
    )


def _agree(first: str, second: str) -> bool:
    """Whether either text is a prefix of the other."""
    return first.startswith(second) or second.startswith(first)


def _frames_of(sights: Sequence[_Sight | None]) -> int:
    return sum(it.frame for it in sights if it)


def confirm(subjects: Sequence[Launch], moves: Sequence[Step]) -> Verdict:
    """Run `judge` on a search's moves, and attach to any difference the moves that lead to it."""
    verdict = judge(subjects, [Turn.of(move) for move in moves])
    if found := verdict.difference:
        return verdict._replace(difference=found._replace(moves=tuple(moves[: found.turns])))
    return verdict


def shortened(subjects: Sequence[Launch], difference: Difference) -> Difference:
    frames_left = _FRAMES_FOR_SHORTENING

    def trial(moves: Sequence[Step]) -> int | None:
        nonlocal difference, frames_left
        if frames_left <= 0:
            return None
        verdict = confirm(subjects, moves)
        frames_left -= verdict.frames + _FRAMES_PER_MOVE * len(moves)
        difference = verdict.difference or difference
        return verdict.difference.turns if verdict.difference else None

    # Most of a search's moves do nothing, and dropping those all at once saves many trials.
    if len(lively := _without_idle_moves(subjects[0], difference.moves)) < len(difference.moves):
        trial(lively)
    shrink(difference.moves, trial)
    return difference


def _without_idle_moves(subject: Launch, moves: Sequence[Step]) -> list[Step]:
    """Drop moves that changed neither the display nor RND's state, except the first and last."""
    sights = list(_sights(subject, [Turn.of(move) for move in moves]))
    idle = {
        index
        for index, (before, after) in enumerate(pairwise(sights[:-1]), 1)
        if (before.view.parts, before.rnd_state) == (after.view.parts, after.rnd_state)
    }
    return [move for index, move in enumerate(moves) if index not in idle]


def _difference(
    subjects: Sequence[Launch],
    turns: Sequence[Turn],
    parts: tuple[str, ...],
    old: _Sight,
    new: _Sight,
) -> Difference:
    inputs = tuple(line for turn in turns for line in turn.lines)
    first, second = (it.program.name for it in subjects)
    names = (first, second) if first != second else (f"{first} (old)", f"{second} (new)")
    return Difference(names, inputs, parts, old.view, new.view, len(turns))


def _in_step(subjects: Sequence[Launch], turns: Sequence[Turn]) -> list[tuple[_Sight, _Sight]]:
    with closing(_sights(subjects[0], turns)) as old, closing(_sights(subjects[1], turns)) as new:
        return list(zip(old, new, strict=False))


def _sights(
    subject: Launch, turns: Sequence[Turn], slow_from: int | None = None
) -> Generator[_Sight, None, None]:
    """Play the turns, and yield what the program shows after each.

    With `slow_from`, each input that the program is blocked on is delayed, and from that turn on
    waits and holds are longer too. Lengthening them earlier would only lead into another game.
    """
    with Session(subject) as session:
        session.switch_on()
        viewer = Viewer(session)
        viewer.start()
        for index, turn in enumerate(turns):
            if slow_from is not None and session.machine.is_blocked:
                session.atari.wait(_HESITATION_FRAMES)
            is_slow = slow_from is not None and index >= slow_from
            halt = turn.play_slowly(session) if is_slow else turn.play(session)
            yield _Sight(viewer.view(halt), session.rnd_state, session.machine.frame)
            if halt.state not in (State.WAITING, State.ENDED):
                return


def _on_other_video(subject: Launch) -> Launch:
    """The same launch with NTSC and PAL swapped. A PAL machine does a fifth more work per frame."""
    is_pal = subject.settings.video == "pal"
    return subject.with_options(video="ntsc" if is_pal else "pal")


def _unsteady(sight: _Sight, again: Sequence[_Sight | None]) -> set[str]:
    """The names of the parts that one program shows differently at another pace.

    If `STATE` is among them, no part can be trusted.
    """
    parts: set[str] = set()
    for other in again:
        is_same_game = other is not None and other.rnd_state == sight.rnd_state
        parts.update(sight.view.differs_from(other.view) if other and is_same_game else [STATE])
    return parts
