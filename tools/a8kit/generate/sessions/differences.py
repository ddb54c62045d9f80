"""A difference between two programs, and its report."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from a8kit.emulator.devices import sampling
from a8kit.emulator.errors import ERROR_MEANINGS, place_words
from a8kit.generate.sessions.pairs import STATE
from a8kit.generate.sessions.session import Halt, State
from a8kit.generate.sessions.stretches import Observation
from a8kit.script.steps import Step

_INPUTS_SHOWN, _CHANNELS_SHOWN = 40, 3


class Difference(NamedTuple):
    """The first stretch of a game in which two programs differ."""

    names: tuple[str, str]
    inputs: tuple[str, ...]
    """The lines of a script that leads there."""
    parts: tuple[str, ...]
    """The names of the channels that differ, such as "row 3", "bitmap" or "voice 0"."""
    old: Observation
    new: Observation
    turns: int
    moves: tuple[Step, ...] = ()
    """The moves that lead there, if it was found by exploring."""
    last_stretches: int = 0
    """For how many stretches the programs must be followed after those."""

    def __str__(self) -> str:
        inputs = [f"  {line}" for line in self.inputs[-_INPUTS_SHOWN:]]
        earlier = len(self.inputs) - len(inputs)
        parts = (it if it == STATE else f"the {sampling.part_of(it)}" for it in self.parts)
        lines = [
            f"The programs differ in {', '.join(dict.fromkeys(parts))}, "
            + ("after these inputs:" if inputs else "before any input."),
            *([f"  ({earlier} earlier steps)"] if earlier else []),
            *inputs,
            "",
            *self._side_by_side(),
        ]
        for name, observation in zip(self.names, (self.old, self.new), strict=True):
            lines.append(f"{name} {describe(observation.halt)}")
        is_plain = any(self._row_differs(row) for row in range(len(self.old.screen.rows)))
        unseen = [
            it
            for it in self.parts
            if it != STATE and not (is_plain and sampling.part_of(it) == "text")
        ]
        return "\n".join([*lines, *map(self._first_parting, unseen[:_CHANNELS_SHOWN])])

    def _row_differs(self, row: int) -> bool:
        old, new = (it.screen.atascii[row : row + 1] for it in (self.old, self.new))
        return f"row {row}" in self.parts and old != new

    def _side_by_side(self) -> Iterator[str]:
        screens = self.old.screen, self.new.screen
        if not any(it.text for it in screens):
            return
        height = max(len(it.text.split("\n")) for it in screens)
        width = max([40, *(len(row) for it in screens for row in it.rows[:1])])
        yield "   ".join(f"╭{f' {name[4 - width :]} ':─^{width}}╮" for name in self.names)
        pairs = zip_longest(*(it.rows[:height] for it in screens), fillvalue="")
        for number, (old, new) in enumerate(pairs):
            yield f"│{old:{width}}│ {'≠' if self._row_differs(number) else ' '} │{new:{width}}│"
        yield "   ".join([f"╰{'─' * width}╯"] * 2)

    def _first_parting(self, channel: str) -> str:
        """Say what a channel held in each program, at the first point where they differ."""
        pairs = zip_longest(self.old.tracks[channel].values, self.new.tracks[channel].values)
        parting = next((pair for pair in pairs if pair[0] != pair[1]), None)
        if parting is None:
            return f"{channel}: one program holds a picture that the other never shows"
        old, new = ("no more" if it is None else sampling.describe(channel, it) for it in parting)
        return f"{channel}: {old}, against {new}" if old and new else f"{channel}: not the same"


def describe(halt: Halt) -> str:
    place = place_words(halt.line, halt.row)
    if halt.state is State.REFUSED:
        return f"failed: {halt.message}"
    if halt.number is not None:
        meaning = ERROR_MEANINGS.get(halt.number, "no standard meaning")
        return f"has stopped with error {halt.number}{place}: {meaning}"
    return f"{halt.state.value}{place}"
