"""Records a game as it is played: the oracle's choices, and the steps that they led to."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from random import Random
from typing import Any, TypeVar

from a8kit.diagnostics import A8Error
from a8kit.emulator.atari import Atari
from a8kit.emulator.errors import RunError
from a8kit.script.steps import WAIT_FOR_INPUT, WAIT_FOR_PROMPT, Step

T = TypeVar("T")

_MOST_STEPS = 100_000
_FLOAT_BITS = 53
_WAYS_TO_LOOK = frozenset(
    [
        "screen",
        "vars",
        "peek",
        "read",
        "players",
        "missiles",
        "voices",
        "notes",
        "printed",
        "disk_image",
        "expect",
        "expect_rows",
        "expect_golden",
        "expect_output",
        "wait_for_prompt",
        "run_to",
    ]
)


class OutOfChoices(BaseException):
    """A shortened game has reached its end. No `except Exception` in an oracle may catch this."""


class Choices(Random):
    """Draws what `Random(seed)` would, and keeps it. Given `draws`, it makes those instead."""

    def __init__(self, seed: int, draws: Sequence[float] | None = None) -> None:
        super().__init__(seed)
        self.drawn: list[float] = []
        self._draws = draws

    def random(self) -> float:
        return self._draw(super().random())

    def getrandbits(self, k: int, /) -> int:
        bits = super().getrandbits(k)
        return bits if k > _FLOAT_BITS else int(self._draw(bits / (1 << k)) * (1 << k))

    def _draw(self, fresh: float) -> float:
        if self._draws is not None and len(self.drawn) == len(self._draws):
            raise OutOfChoices
        self.drawn.append(fresh if self._draws is None else self._draws[len(self.drawn)])
        return self.drawn[-1]


class RecordingAtari(Atari):
    """An `Atari` that keeps its inputs and waits as the steps of a script."""

    def __init__(self) -> None:
        self.steps: list[Step] = []
        self.was_looked_at = False
        self._held: Step | None = None
        super().__init__()

    def __getattribute__(self, name: str) -> Any:
        if name in _WAYS_TO_LOOK:
            self.was_looked_at = True
        return super().__getattribute__(name)

    def _switch_on(self, *arguments: Any) -> None:
        if self.is_on:
            raise A8Error("the program to judge is running already, so an oracle may not start one")
        super()._switch_on(*arguments)

    def _note(self, step: Step) -> None:
        if len(self.steps) == _MOST_STEPS:
            raise RunError(f"the game has not ended after {_MOST_STEPS:,} steps")
        if self._held and (step.frames or step.line):
            step = replace(self._held, frames=step.frames, line=step.line)
        self.steps.append(step)

    def type(self, text: str) -> None:
        *lines, rest = text.split("\n")
        for line in lines:
            self._note(Step("enter", line))
        if rest:
            self._note(Step("type", rest))
        super().type(text)

    def enter(self, text: str = "") -> None:
        self._note(Step("enter", text))
        super().enter(text)

    def press(self, key: str) -> None:
        self._note(Step("press", key))
        super().press(key)

    def stick(self, direction: str, port: int = 1) -> None:
        self._note(Step("stick", direction, port=port))
        super().stick(direction, port)

    def fire(self, port: int = 1) -> None:
        self._note(Step("fire", port=port))
        super().fire(port)

    def paddle(self, number: int, value: int) -> None:
        self._note(Step("paddle", f"{number} {value}"))
        super().paddle(number, value)

    def dictate_rnd(self, *values: float) -> None:
        self._note(Step("rnd", rnd=values))
        super().dictate_rnd(*values)

    def hold(
        self, *keys: str, stick: str | None = None, fire: bool = False, port: int = 1
    ) -> AbstractContextManager[None]:
        held = Step("press", keys[0]) if keys else None
        if stick or fire:
            held = Step(
                "stick" if stick else "fire", stick or "", port=port, with_fire=fire and bool(stick)
            )
        return self._holding(held, super().hold(*keys, stick=stick, fire=fire, port=port))

    @contextmanager
    def _holding(self, held: Step | None, hold: AbstractContextManager[None]) -> Iterator[None]:
        self._held = held
        try:
            with hold:
                yield
        finally:
            self._held = None

    def expect(self, text: str | re.Pattern[str], **options: Any) -> re.Match[str]:
        if isinstance(text, re.Pattern):
            self._note(Step("match", text.pattern.replace("\n", r"\n")))
        else:
            self._note(Step("expect", text, whole=options.get("whole", False)))
        return super().expect(text, **options)

    def wait(self, frames: int) -> None:
        if frames:
            self._note(Step("wait", frames=frames))
        super().wait(frames)

    def wait_until(self, condition: Callable[[], T | None], *, timeout: int | None = None) -> T:
        start = self.frame
        try:
            return super().wait_until(condition, timeout=timeout)
        finally:
            if self.frame > start:
                self._note(Step("wait", frames=self.frame - start))

    def wait_for_input(self, *, timeout: int | None = None) -> None:
        self._note(WAIT_FOR_INPUT)
        super().wait_for_input(timeout=timeout)

    def wait_for_prompt(self, *, timeout: int | None = None) -> None:
        self._note(WAIT_FOR_PROMPT)
        super().wait_for_prompt(timeout=timeout)

    def run_to(self, line: int | str, *, timeout: int | None = None) -> None:
        self._note(Step("run", line=str(line)))
        super().run_to(line, timeout=timeout)
