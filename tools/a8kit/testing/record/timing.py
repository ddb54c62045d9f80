"""Writes a game that runs by the clock in frames and holds."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from a8kit.emulator.input.keyboard import UNHELD_KEYS
from a8kit.runner.play.presses import Press
from a8kit.script.steps import WAIT_FOR_INPUT, WAIT_FOR_PROMPT, Step
from a8kit.testing.output.writing import Test
from a8kit.testing.playing.session import PATIENCE, Session, State


def move_for(press: Press) -> Step:
    return Step(press.verb, press.name, port=press.port)


def _holds(presses: Sequence[Press]) -> list[tuple[int, Step]]:
    """Each with its first frame."""
    holds = [
        (it.frame, replace(move_for(it), frames=0 if it.name in UNHELD_KEYS else max(it.frames, 1)))
        for it in presses
        if it.verb == "press"
    ]
    for port in 1, 2:
        spans = [
            (it, range(it.frame, it.frame + max(it.frames, 1)))
            for it in presses
            if it.verb != "press" and it.port == port
        ]
        edges = sorted({edge for _, span in spans for edge in (span.start, span.stop)})
        for start, end in pairwise(edges):
            down = {it.verb: it for it, span in spans if start in span}
            if press := down.get("stick") or down.get("fire"):
                move = replace(move_for(press), frames=end - start, with_fire=len(down) == 2)
                holds.append((start, move))
    return sorted(holds)


def by_frames(session: Session, presses: Sequence[Press], last_frame: int) -> Test:
    """Presses that overlapped come one after the other, but for a stick and its trigger."""
    session.switch_on()
    session.atari.timeout = PATIENCE
    machine = session.machine
    steps: list[Step] = []
    for frame, hold in [*_holds(presses), (last_frame, WAIT_FOR_INPUT)]:
        gap = [Step("wait", frames=frame - machine.frame)] * (frame > machine.frame)
        for move in *gap, hold:
            halt = session.advance(move.run, 0)
            if halt.state is State.REFUSED:
                break
            if halt.state in (State.ERROR, State.JAMMED):
                return Test(steps, [move], halt.number) if halt.number else Test(steps)
            steps.append(WAIT_FOR_PROMPT if move == WAIT_FOR_INPUT and machine.has_ended else move)
    return Test(steps)
