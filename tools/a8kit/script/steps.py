"""One step of a script, as a value that can be run, or written as a script or as Python.

`parsing` reads the same steps from text. The search and the recorder make them too.
"""

import json
import re
import sys
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field

from a8kit.diagnostics import A8Error, printable
from a8kit.emulator.atari import Atari, driver_of
from a8kit.emulator.events import Control
from a8kit.emulator.keyboard import CONSOLE_KEYS
from a8kit.emulator.stepping.expressions import Inspector
from a8kit.emulator.stepping.places import Listings

ROW_MARK = "|"

_NUMBERS_TO_A_LINE = 8
_INPUTS = ("type", "enter", "press", "stick", "fire", "paddle")
_WAITS = ("expect", "match", "wait", "run")
_QUOTED = ("type", "enter", "expect", "match", "screenshot")


@dataclass(frozen=True)
class OutputCheck:
    """The arguments of `Atari.expect_output`."""

    checksums: tuple[tuple[str, str], ...] = ()
    ignore: tuple[str, ...] = ()
    within: int = 0

    def run(self, atari: Atari) -> None:
        atari.expect_output(within=self.within, ignore=self.ignore, **dict(self.checksums))

    @property
    def script_text(self) -> str:
        words = [f"{part}={checksum}" for part, checksum in self.checksums]
        words += [f"within {self.within}"] if self.within else []
        words += [f"ignore {', '.join(self.ignore)}"] if self.ignore else []
        return " ".join(words)

    @property
    def python_call(self) -> str:
        arguments = [f'{part}="{checksum}"' for part, checksum in self.checksums]
        arguments += [f"within={self.within}"] if self.within else []
        if self.ignore:
            arguments.append(f"ignore=[{', '.join(map(python_string, self.ignore))}]")
        return f"atari.expect_output({', '.join(arguments)})"


@dataclass(frozen=True)
class Step:
    """A verb of the script language, with its arguments."""

    verb: str
    text: str = ""
    """What is typed or expected, the key or direction, "input" or "prompt", or other arguments."""
    frames: int = 0
    """How long to wait, or to hold the control. Without it, the program sees the press once."""
    port: int = 1
    rnd: tuple[float, ...] = ()
    """What the next calls of RND return. Any step may carry these; a "rnd" step has no more."""
    with_fire: bool = False
    """Whether the trigger is held along with the stick."""
    whole: bool = False
    """Whether the expected text must stand alone, not as part of a longer word or number."""
    output: OutputCheck | None = None
    """What an "output" step checks. A control is held until this output has come."""
    line: str = ""
    """The line or label that a "run" step runs to, or that a control is held until."""
    place: str = field(default="", compare=False)
    """The file and line that it was read from, for messages."""
    written: str = field(default="", compare=False)
    """That line, as it was written."""

    @property
    def is_input(self) -> bool:
        return self.verb in _INPUTS

    @property
    def runs_machine(self) -> bool:
        """Whether emulated time may pass."""
        return self.is_input or self.verb in _WAITS or self.output is not None

    @property
    def is_hold(self) -> bool:
        return self.is_input and bool(self.frames or self.output or self.line)

    @property
    def control(self) -> Control:
        """The control that a program must read to see this step."""
        if self.verb == "stick":
            return Control.STICK_1 if self.port == 1 else Control.STICK_2
        if self.verb == "fire":
            return Control.TRIGGER_1 if self.port == 1 else Control.TRIGGER_2
        if self.verb == "press" and self.text.upper() in CONSOLE_KEYS:
            return Control.CONSOLE
        return Control.KEYBOARD if self.verb in ("enter", "type", "press") else Control.NONE

    def run(self, atari: Atari) -> None:
        atari.dictate_rnd(*self.rnd)
        if self.is_input:
            self._give_input(atari)
        elif self.verb in _WAITS:
            self._wait(atari)
        elif self.verb in ("print", "assert", "set", "poke"):
            self._inspect(atari)
        elif self.output:
            self.output.run(atari)
        elif self.verb == "watch":
            atari.watch()
        elif self.verb == "rows":
            atari.expect_rows(*self.text.split("\n"))
        elif self.verb == "screenshot":
            atari.screenshot(self.text)
        elif self.verb == "seed" and atari.seed != int(self.text):
            # The machine is switched on with the seed, so the step only makes sure of it.
            raise A8Error(
                f"the script is for seed {self.text}, not {atari.seed}: use --seed {self.text}"
            )

    def holding(self, atari: Atari) -> AbstractContextManager[None]:
        """Hold this step's control down for the length of a `with` block."""
        keys = [self.text] if self.verb == "press" else []
        stick = self.text if self.verb == "stick" else None
        fire = self.verb == "fire" or self.with_fire
        return atari.hold(*keys, stick=stick, fire=fire, port=self.port)

    def _give_input(self, atari: Atari) -> None:
        if self.is_hold:
            with self.holding(atari):
                if self.output:
                    self.output.run(atari)
                else:
                    self._wait(atari)
        elif self.verb == "stick":
            atari.stick(self.text, self.port)
        elif self.verb == "fire":
            atari.fire(self.port)
        elif self.verb == "paddle":
            atari.paddle(*map(int, self.text.split()))
        else:
            getattr(atari, self.verb)(self.text)

    def _wait(self, atari: Atari) -> None:
        if self.verb == "expect":
            atari.expect(self.text, whole=self.whole)
        elif self.verb == "match":
            atari.expect(re.compile(self.text))
        elif self.line:
            atari.run_to(self._destination)
        elif self.frames:
            atari.wait(self.frames)
        elif self.text == "prompt":
            atari.wait_for_prompt()
        else:
            atari.wait_for_input()

    @property
    def _destination(self) -> int | str:
        return int(self.line) if self.line.isdigit() else self.line

    def _inspect(self, atari: Atari) -> None:
        driver = driver_of(atari, once_started=True)
        inspector = Inspector(driver.machine, Listings(driver.machine, driver.sources))
        if self.verb == "print":
            print(printable(inspector.equation(self.text)), file=sys.stderr)
        elif self.verb == "set":
            inspector.assign(self.text)
        elif self.verb == "poke":
            inspector.poke(self.text)
        elif isinstance(value := inspector.evaluate(self.text), str):
            raise A8Error(f"{self.text} is a string, which is neither true nor false")
        elif not value:
            values = ", ".join(map(inspector.equation, inspector.operands(self.text)))
            reason = f"{self.text} is false: {values}" if values else f"{self.text} is false"
            raise driver.waits.reports.failure(reason)

    def script_lines(self) -> list[str]:
        lines = [f"rnd {' '.join(numbers)}" for numbers in self._rnd_by_lines()]
        if self.verb in _QUOTED:
            lines.append(f'{self.verb} "{self.text}"' + (" whole" if self.whole else ""))
        elif self.verb == "rows":
            lines += ["rows", *(ROW_MARK + row for row in self.text.split("\n"))]
        elif self.verb == "wait":
            lines.append(f"wait {self.frames or 'for ' + self.text}")
        elif self.verb != "rnd":
            words = [self.verb, self.text] if self.text else [self.verb]
            if self.with_fire:
                words.append("fire")
            if self.port != 1:
                words.append(f"port {self.port}")
            if self.frames:
                words.append(f"for {self.frames}")
            if self.line:
                words.append(f"to {self.line}")
            if self.output:
                words += ["until output"] if self.is_input else []
                words += [self.output.script_text] if self.output.script_text else []
            lines.append(" ".join(words))
        return lines

    def python_lines(self) -> list[str]:
        """The step as lines of Python that call `atari`. A script-only step raises `A8Error`."""
        lines = [f"atari.dictate_rnd({', '.join(numbers)})" for numbers in self._rnd_by_lines()]
        run_to = f"atari.run_to({self._destination!r})"
        if self.verb == "run":
            lines.append(run_to)
        elif self.verb == "wait":
            call = f"wait({self.frames})" if self.frames else f"wait_for_{self.text}()"
            lines.append(f"atari.{call}")
        elif self.verb == "rows":
            rows = [python_string(row) for row in self.text.split("\n")]
            one_to_a_line = ["atari.expect_rows(", *(f"    {row}," for row in rows), ")"]
            lines += one_to_a_line if len(rows) > 1 else [f"atari.expect_rows({rows[0]})"]
        elif self.is_hold:
            wait = self.output.python_call if self.output else f"atari.wait({self.frames})"
            wait = run_to if self.line else wait
            lines += f"with atari.hold({', '.join(self._python_arguments())}):", f"    {wait}"
        elif self.output:
            lines.append(self.output.python_call)
        elif self.verb == "watch":
            lines.append("atari.watch()")
        elif self.is_input or self.verb in ("expect", "screenshot"):
            lines.append(f"atari.{self.verb}({', '.join(self._python_arguments())})")
        elif self.verb != "rnd":
            raise A8Error(f"the step {self.verb} can't be written as Python")
        return lines

    def _python_arguments(self) -> Iterator[str]:
        if self.verb == "paddle":
            yield from self.text.split()
        elif self.verb == "stick" and self.is_hold:
            yield f"stick={python_string(self.text)}"
        elif self.verb != "fire":
            yield python_string(self.text)
        if self.with_fire or (self.verb == "fire" and self.is_hold):
            yield "fire=True"
        if self.port != 1:
            yield f"port={self.port}"
        if self.whole:
            yield "whole=True"

    def _rnd_by_lines(self) -> Iterator[list[str]]:
        for start in range(0, len(self.rnd), _NUMBERS_TO_A_LINE):
            numbers = self.rnd[start : start + _NUMBERS_TO_A_LINE]
            yield [f"{it:.10f}".rstrip("0").rstrip(".") for it in numbers]


START = Step("rnd")
"""The first step of a generated test. It carries the numbers that are drawn before any input."""
WATCH = Step("watch")
WAIT_FOR_INPUT, WAIT_FOR_PROMPT = Step("wait", "input"), Step("wait", "prompt")


def follow(steps: Iterable[Step], atari: Atari) -> None:
    """Run the steps in order. A failure names the place of its step, if that has one."""
    for step in steps:
        try:
            step.run(atari)
        except A8Error as failure:
            failure.file = failure.file or step.place
            raise


def seed_of(steps: Iterable[Step], default: int | None = None) -> int:
    """The seed that a script's `seed` step gives, or else `default`, or else 0."""
    return next((int(step.text) for step in steps if step.verb == "seed"), default or 0)


def without_needless_waits(steps: Sequence[Step]) -> Iterator[Step]:
    """Leave out each wait before `enter`, which itself waits until the program is ready."""
    for index, step in enumerate(steps):
        following = next((it for it in steps[index + 1 :] if it.verb != "expect"), START)
        if not (step == WAIT_FOR_INPUT and following.verb == "enter" and not following.rnd):
            yield step


def python_string(text: str) -> str:
    """Write text as a Python literal, so that nothing which a program prints can become code."""
    return json.dumps(text, ensure_ascii=False) if text.isprintable() else repr(text)


def fits_a_script(text: str) -> bool:
    """Whether a script can quote this text: not if it has a line break, or a quote then ` #`."""
    return not re.search(r'"\s+#|[\r\n]', text)
