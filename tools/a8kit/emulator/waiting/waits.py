"""Lets the machine run until something holds, and fails with the evidence when it never does."""

import re
from collections.abc import Callable, Iterator
from functools import partial
from typing import TypeVar

from a8kit.emulator.errors import BasicError, JamError, RunError
from a8kit.emulator.events import Control
from a8kit.emulator.explaining import FROZEN_FRAMES, authors_row, explain, in_authors_terms
from a8kit.emulator.machine import LONGEST_RUN, Machine
from a8kit.emulator.probe.probe import Activity
from a8kit.emulator.screen import read_screen
from a8kit.emulator.sources import Sources
from a8kit.emulator.twin import Twin
from a8kit.emulator.waiting.new_text import NewText, TextMatch
from a8kit.emulator.waiting.reports import Reports
from a8kit.memory_map import COLDST

T = TypeVar("T")

SETTLE_FRAMES = 30
"""How long a program gets to finish its answer, if it doesn't ask for input sooner."""

_QUIET_FRAMES = 4
_FRAMES_TO_CONFIRM = 2
_LONGEST_WORD = 12


class Waits:
    def __init__(
        self, machine: Machine, twin: Twin, sources: Sources, on_failure: Callable[[], str]
    ) -> None:
        """`on_failure` gives a last line for the report of a failure."""
        self._twin = twin
        self.new_text = NewText(machine)
        self.reports = Reports(machine, sources, on_failure)
        self._machine = machine
        self._sources = sources
        self._failure: RunError | None = None

    def fail_soon(self, headline: str) -> None:
        """End the run that is under way with a failure. This is for an observer to call."""
        self._failure = self.reports.failure(headline)
        self._machine.pause()

    def run(self, frames: int, watch: Control = Control.NONE, wake: int = 0) -> None:
        """Like `Machine.run`, but a BASIC error, a failed boot or a jam is raised."""
        machine = self._machine
        if not machine.uncaught:
            self._run_leaving_errors(frames, watch, wake)
        if machine.uncaught:
            raise self._basic_error()

    def _run_leaving_errors(self, frames: int, watch: Control, wake: int = 0) -> None:
        try:
            self._machine.run(frames, watch, wake)
        except JamError as jam:
            self._check_boot()
            explained = in_authors_terms(jam, self._machine, self._sources)
            explained.details = self.reports.report()
            raise explained from None
        self._check_boot()
        if failure := self._failure:
            self._failure = None
            raise failure

    def _check_boot(self) -> None:
        machine = self._machine
        is_booting = machine.memory[COLDST]
        # AltirraOS for the 800 prints BOOT ERROR without the handler table, so look at the screen.
        if is_booting and (machine.probe.has_boot_failed or "BOOT ERROR" in machine.screen):
            raise self.reports.failure(
                "the disk does not boot: its loader gave up, as it does where DOS.SYS is missing. "
                "To run a program from it, name it, as in IMAGE.ATR:GAME.BAS"
            )

    def countdown(self, frames: int) -> Iterator[int]:
        """Give the frames that are left, for as long as there are any."""
        deadline = self._machine.frame + frames
        while self._machine.frame < deadline:
            yield deadline - self._machine.frame

    def pass_frames(self, frames: int) -> None:
        for left in self.countdown(frames):
            self.run(min(left, LONGEST_RUN))

    def for_any_input(self, frames: int) -> bool:
        """Run until the program waits for input. False means BYE, or that `frames` ran out."""
        machine = self._machine
        for left in self.countdown(frames):
            if machine.loop:
                break
            was_in_basic = machine.probe.activity is not Activity.AFTER_BYE
            self.run(min(left, LONGEST_RUN), Control.ANY)
            if was_in_basic and machine.probe.activity is Activity.AFTER_BYE:
                break
        return machine.loop is not None

    def until(self, holds: Callable[[], T | None], wanted: str, frames: int) -> T:
        """Run until `holds()` gives a true value, and return that, or fail after `frames`.

        It is called at once, soon after anything is printed, and ever more rarely in between.
        """
        machine = self._machine
        watch, transcript = Control.ANY, self.new_text.transcript
        printed = transcript.count
        for left in self.countdown(frames):
            if result := holds():
                return result
            is_stuck = machine.is_blocked and not machine.has_own_interrupts
            if is_stuck or machine.clock.frames_frozen >= FROZEN_FRAMES:
                raise self.reports.failure(f"expected {wanted}, but {self.reports.state()}")
            if machine.loop:
                # A program that polls may still be busy, and stopping at each poll is slow.
                watch = Control.NONE if machine.is_blocked else Control.KEY_WAIT
            waited = frames - left
            patience = min(max(waited // 4, 2 * _QUIET_FRAMES), LONGEST_RUN)
            wake = max(patience // 4, _QUIET_FRAMES)
            # A program that is printing would only stop once more, to say that it has begun.
            is_printing, printed = transcript.count > printed, transcript.count
            self.run(
                min(left, wake if is_printing else patience), watch, 0 if is_printing else wake
            )
        if result := holds():
            return result
        raise self.reports.failure(
            f"expected {wanted} within {frames:,} frames, but {self.reports.state()}"
        )

    def for_text(
        self,
        expected: str | re.Pattern[str],
        frames: int,
        wanted: str = "",
        *,
        must_last: bool = False,
    ) -> re.Match[str]:
        """Run until text appears that is new since the last input, or fail after `frames`.

        `wanted` is what the failure calls it. With `must_last`, text that was POKEd, and not
        printed, counts only if it still matches once the printing has paused.
        """
        pattern = re.compile(re.escape(expected)) if isinstance(expected, str) else expected
        wanted = wanted or (repr(expected) if isinstance(expected, str) else f"/{pattern.pattern}/")
        deadline = self._machine.frame + frames
        self.new_text.transcript.start_search()
        try:
            is_plain = isinstance(expected, str)
            find = partial(self._find, pattern, deadline, must_last, is_plain)
            return self.until(find, wanted, frames)
        except RunError as error:
            if type(error) is RunError and pattern.search(self._machine.screen.text):
                hint = "(the screen shows it, but did so before the last input too)"
                error.details = f"{hint}\n{error.details}"
            raise

    def _find(
        self, pattern: re.Pattern[str], deadline: int, must_last: bool, is_plain: bool
    ) -> re.Match[str] | None:
        r"""Search for a pattern, and let the program finish printing it.

        A match may be only the start of what is being printed. Then \d+ has more to take in, and
        4\b may be no match at all. So the search is made again when the printing has paused.
        """
        first = self._sight(pattern, deadline)
        if first is None:
            return None
        transcript = self.new_text.transcript
        printed = transcript.count
        has_paused = self._let_printing_finish()
        transcript.start_search()
        last = self.new_text.find(pattern)
        # Text that is printed slowly, as by a typewriter, pauses in the middle of its words.
        for _ in range(0 if is_plain else _LONGEST_WORD):
            if not (last and last.is_open_ended and has_paused) or self._has_stopped_for_good:
                break
            if not (pause := self._twin.frames_until_row_goes_on()):
                break
            self._run_leaving_errors(pause, Control.KEY_WAIT)
            transcript.start_search()
            last = self.new_text.find(pattern)
        transcript.start_search()
        if last is None:
            return None if first.was_printed or must_last else first.match
        # If the printing goes on and on, this may be another match that is just as unfinished.
        is_another = len(last.match[0]) <= transcript.count - printed
        may_go_on = last.is_open_ended and is_another and not has_paused
        goes_on = may_go_on and self._twin.frames_until_row_goes_on() is not None
        return None if goes_on else last.match

    def _sight(self, pattern: re.Pattern[str], deadline: int) -> TextMatch | None:
        """Find a pattern in the new text, and confirm a match that was not printed.

        Text that a program moves about the screen is there twice for a moment. So what is only seen
        on the screen must be seen again, unless the program has stopped to wait for input.
        """
        machine = self._machine
        text_match = self.new_text.find(pattern)
        if text_match and not (text_match.was_printed or machine.loop or machine.has_ended):
            for left in self.countdown(min(_FRAMES_TO_CONFIRM, deadline - machine.frame)):
                if machine.uncaught or machine.is_blocked:
                    break
                self._run_leaving_errors(left, Control.KEY_WAIT)
            text_match = self.new_text.find(pattern)
        return text_match

    def _let_printing_finish(self) -> bool:
        """Run until the printing pauses, and tell whether it did.

        An error that follows the text is left for the next wait.
        """
        transcript = self.new_text.transcript
        for left in self.countdown(SETTLE_FRAMES):
            if self._has_stopped:
                return True
            printed = transcript.count
            self._run_leaving_errors(min(left, _QUIET_FRAMES), Control.ANY)
            if transcript.count == printed:
                return left >= _QUIET_FRAMES or self._has_stopped
        return self._has_stopped

    @property
    def _has_stopped(self) -> bool:
        machine = self._machine
        return bool(machine.loop or machine.uncaught or machine.has_ended)

    @property
    def _has_stopped_for_good(self) -> bool:
        loop = self._machine.loop
        return loop.is_idle or loop.is_key_wait if loop else self._has_stopped

    def _basic_error(self) -> BasicError:
        machine = self._machine
        error = machine.take_uncaught()
        assert error
        headline, *lines = explain(error, machine, self._sources)
        display, row = machine.display, authors_row(machine, self._sources)
        last_seen = read_screen(machine.memory, display.switched_on)
        machine.run(SETTLE_FRAMES, Control.KEY_WAIT)
        # To print its message, BASIC may have thrown the program's screen away.
        is_lost = machine.display != display or not display.dma & 3
        report = self.reports.report(last_seen if is_lost and last_seen.text else None)
        return BasicError(headline, *error, explanation=lines, report=report, row=row)
