"""The place where two programs differ, and the report that shows it."""

from collections.abc import Iterator
from itertools import zip_longest
from typing import NamedTuple

from a8kit.emulator.errors import ERROR_MEANINGS
from a8kit.script.steps import Step
from a8kit.testing.playing.session import Halt, State
from a8kit.testing.playing.views import PRINTED, View

_INPUTS_SHOWN, _PIECES_SHOWN = 40, 3


class Difference(NamedTuple):
    """The first wait for input at which two programs differ."""

    names: tuple[str, str]
    inputs: tuple[str, ...]
    """The lines of a script that leads there."""
    parts: tuple[str, ...]
    """What differs."""
    old: View
    new: View
    turns: int
    moves: tuple[Step, ...] = ()
    """If it was found by exploring."""

    def __str__(self) -> str:
        inputs = [f"  {line}" for line in self.inputs[-_INPUTS_SHOWN:]]
        earlier = len(self.inputs) - len(inputs)
        rows = [part for part in self.parts if part.startswith("row ")]
        parts = ["the text"] * bool(rows) + [part for part in self.parts if part not in rows]
        parts = [part for part in parts if part != PRINTED or not rows]
        lines = [
            f"The programs differ in {', '.join(parts)}, "
            + ("after these inputs:" if inputs else "before any input."),
            *[f"  ({earlier} earlier steps)"] * bool(earlier),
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
