"""Lets the machine run until something holds, and explains it when it never does."""

import re
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from a8kit.basic import list_line
from a8kit.emulator.errors import ERROR_MEANINGS, BasicError, RunError
from a8kit.emulator.machine.machine import LONGEST_RUN, Machine
from a8kit.emulator.machine.sources import Sources
from a8kit.emulator.probe.probe import AT, Poll
from a8kit.emulator.waiting.new_text import Freshness

T = TypeVar("T")

SETTLE_FRAMES = 30
"""How long a program gets to finish its answer, if it doesn't ask for input sooner."""

_QUIET_FRAMES = 4
_MACHINE_CODE_LOOK = 15
_FROZEN_FRAMES = 120
_INPUTS_SHOWN = 12
_COLDST = 0x244


class Waits:
    def __init__(self, machine: Machine, sources: Sources, on_failure: Callable[[], str]) -> None:
        """`on_failure` gives a last line for the report of a failure."""
        self.freshness = Freshness(machine)
        self._machine = machine
        self._sources = sources
        self._on_failure = on_failure
        self._inputs: deque[tuple[int, str]] = deque(maxlen=_INPUTS_SHOWN)

    def note_input(self, description: str) -> None:
        self._inputs.append((self._machine.frame, description))

    def run(self, frames: int, watch: Poll = Poll.NONE, wake: int = 0) -> None:
        """Like `Machine.run`, but a BASIC error or a failed boot ends the wait at once."""
        machine = self._machine
        machine.run(frames, watch, wake)
        if machine.uncaught:
            raise self._basic_error()
        is_booting = machine.memory[_COLDST]
        if is_booting and (machine.memory[AT["boot_failed"]] or "BOOT ERROR" in machine.screen):
            raise self.failure(
                "the disk does not boot: its loader gave up, as it does where DOS.SYS is missing. "
                "To run a program from it, name it, as in IMAGE.ATR:GAME.BAS"
            )

    def pass_frames(self, frames: int) -> None:
        for left in self._countdown(frames):
            self.run(min(left, LONGEST_RUN))

    def for_loop(self, kinds: Poll, frames: int, machine_code_looks: int = 0) -> bool:
        """Run until the program polls for `kinds` in a loop, and tell whether it does.

        The polls of machine code can't be seen, so with `machine_code_looks` this gives up
        once it has found machine code running that many times.
        """
        machine = self._machine
        watch = kinds | Poll.KEY_WAIT
        seen = 0
        for left in self._countdown(frames):
            if machine.loop & kinds:
                break
            if machine.loop & Poll.KEY_WAIT:
                if not machine.has_own_vertical_blank:
                    break
                watch = kinds
            self.run(min(left, _MACHINE_CODE_LOOK if machine_code_looks else LONGEST_RUN), watch)
            seen += not machine.loop and self.unseen_code_may_read(kinds)
            if machine_code_looks and seen >= machine_code_looks:
                break
        return bool(machine.loop & kinds)

    def unseen_code_may_read(self, kinds: Poll) -> bool:
        machine = self._machine
        # An interrupt routine that plays music is no reason to risk losing a key.
        in_interrupt = not kinds & Poll.KEYBOARD and machine.has_own_vertical_blank
        return machine.in_machine_code or (in_interrupt and not machine.memory[_COLDST])

    def until(self, holds: Callable[[], T | None], wanted: str, frames: int) -> T:
        """Look at once, soon after anything is printed, and ever more rarely in between."""
        machine = self._machine
        watch = Poll.ANY
        for left in self._countdown(frames):
            if result := holds():
                return result
            if machine.loop & Poll.KEY_WAIT and not machine.has_own_vertical_blank:
                raise self.failure(f"expected {wanted}, but {self.state()}")
            if machine.frames_frozen >= _FROZEN_FRAMES:
                raise self.failure(f"expected {wanted}, but {self.state()}")
            if machine.loop:
                # A program that polls may still be busy, and stopping at each poll is slow.
                watch = Poll.NONE if machine.loop & Poll.KEY_WAIT else Poll.KEY_WAIT
            waited = frames - left
            patience = min(max(waited // 4, 2 * _QUIET_FRAMES), LONGEST_RUN)
            self.run(min(left, patience), watch, wake=max(patience // 4, _QUIET_FRAMES))
        if result := holds():
            return result
        raise self.failure(f"expected {wanted} within {frames:,} frames, but {self.state()}")

    def for_text(self, expected: str | re.Pattern[str], frames: int) -> re.Match[str]:
        pattern = re.compile(re.escape(expected)) if isinstance(expected, str) else expected
        searched = 0

        def find() -> re.Match[str] | None:
            nonlocal searched
            match = self.freshness.find(pattern, searched)
            if not match:
                searched = self._machine.output_count
            return match

        wanted = repr(expected) if isinstance(expected, str) else f"/{expected.pattern}/"
        try:
            first = self.until(find, wanted, frames)
        except RunError as error:
            if type(error) is RunError and pattern.search(self._machine.screen.text):
                hint = "\n(the screen shows it, but did so before the last input too)\n"
                error.args = (str(error).replace("\n", hint, 1),)
            raise
        self._let_printing_finish()
        return find() or first

    def state(self) -> str:
        """What the machine is doing, as the end of a sentence."""
        machine = self._machine
        if machine.at_prompt:
            return "BASIC is at its prompt"
        if machine.frames_frozen >= _FROZEN_FRAMES:
            return f"the machine hangs at ${machine.monitor.registers.pc:04X} with interrupts off"
        in_basic = machine.dialect and not machine.memory[_COLDST] and machine.line is not None
        place = f" in line {machine.line}" if in_basic and machine.has_os else ""
        if machine.loop & Poll.KEY_WAIT:
            return f"the program is waiting for a key{place}"
        return f"the program is still running{place}"

    def report(self) -> str:
        machine = self._machine
        settings = machine.settings
        inputs = [f"  frame {frame:>6}  {text}" for frame, text in self._inputs]
        lines = [
            machine.screen.framed(),
            "recent inputs:" if inputs else "no inputs yet",
            *inputs,
            f"seed {settings.seed}, frame {machine.frame}, {settings.machine} {settings.video}",
            self._on_failure(),
        ]
        return "\n".join(lines).rstrip()

    def failure(self, headline: str) -> RunError:
        return RunError(f"{headline}\n{self.report()}")

    def _countdown(self, frames: int) -> Iterator[int]:
        deadline = self._machine.frame + frames
        while self._machine.frame < deadline:
            yield deadline - self._machine.frame

    def _let_printing_finish(self) -> None:
        machine = self._machine
        for left in self._countdown(SETTLE_FRAMES):
            printed = machine.output_count
            if machine.loop:
                return
            # An error that follows the text belongs to the next wait.
            machine.run(min(left, _QUIET_FRAMES), Poll.ANY)
            if machine.uncaught or machine.output_count == printed:
                return

    def _basic_error(self) -> BasicError:
        machine = self._machine
        assert machine.uncaught
        number, line = machine.uncaught
        machine.uncaught = None
        meaning = ERROR_MEANINGS.get(number, "an error with no standard meaning")
        place = "in a direct command" if line is None else f"at line {line}"
        lines = [f"BASIC error {number} {place}: {meaning}", *self._source_of(line)]
        machine.run(SETTLE_FRAMES, Poll.KEY_WAIT)
        return BasicError("\n".join([*lines, self.report()]), number, line)

    def _source_of(self, number: int | None) -> Sequence[str]:
        if number is None:
            return []
        if known := self._sources.running(self._machine):
            program, place = known.program, f"{known.name}:{known.source_lines.get(number, 1)}: "
        elif in_memory := self._sources.in_memory(self._machine):
            program, place = in_memory, ""
        else:
            return []
        return [f"  {place}{list_line(program, it)}" for it in program.lines if it.number == number]
