"""Runs the machine to the moment at which a press is to begin."""

from itertools import islice

from a8kit.emulator.events import Control
from a8kit.emulator.input.buttons import Button
from a8kit.emulator.input.machine_code import PRESS_FRAMES, Experiments, Length
from a8kit.emulator.input.moment import Beginning, Moments
from a8kit.emulator.input.trials import FARTHEST, SOON, polls
from a8kit.emulator.machine import LONGEST_RUN, Machine
from a8kit.emulator.polls import Loop, Site
from a8kit.emulator.probe.probe import Activity
from a8kit.emulator.twin import Twin, steps
from a8kit.emulator.waiting.waits import Waits
from a8kit.memory_map import CH, NO_KEY, OS_ROM, VKEYBD

_FRAMES_BETWEEN_CHECKS = 60
# The OS reads the console keys while it starts, and that is not the program.
_FRAMES_OF_POWER_ON = 90
_IDLE_TURNS, _MOST_POLLS = 50, 300


class Readiness:
    def __init__(self, machine: Machine, waits: Waits, twin: Twin) -> None:
        self._machine, self._waits, self._twin = machine, waits, twin
        self.moments = Moments(machine, twin)
        self._experiments = Experiments(machine, twin)
        self._read_by_machine_code: set[str] = set()
        """The devices whose last press was timed."""
        self._leaves_keys: set[object] = set()
        """Loops that look at the key in CH and never take it."""
        self._was_key_ignored = False

    def wait_for(self, button: Button, timeout: int, *, is_text: bool = False) -> Loop | Length:
        """Run until the program is ready for `button`, and return the loop that reads it.

        The machine is left just before that loop's first read. If it is machine code that reads
        the button, return how long to press it instead.
        """
        machine, waits = self._machine, self._waits
        was_timed = button.device in self._read_by_machine_code
        next_look = machine.frame + (0 if was_timed else _FRAMES_BETWEEN_CHECKS)
        watch = button.control | Control.KEY_WAIT
        idle_turns, has_settled = 0, False
        for left in waits.countdown(timeout):
            loop = machine.loop
            if loop and loop.is_key_wait and button.key:
                return loop
            sites = button.sites_in(loop) if loop else []
            # Starting at the top of the loop, its tests see the press in the order of their text.
            if loop and sites and loop.sites[0] == min(sites):
                # The turn after a press often only notes its release. The next may be idle.
                if loop.is_idle or has_settled or loop.frames > PRESS_FRAMES:
                    self._read_by_machine_code.discard(button.device)
                    if ready := self._go_to_beginning(button, loop, left, is_text):
                        return ready
                    continue
                has_settled = True
            if machine.is_blocked and not machine.has_own_interrupts:
                break
            if machine.is_blocked:
                watch, next_look = button.control, machine.frame
            if machine.frame >= next_look:
                was_polled = machine.has_polled(button.addresses)
                frames = self._frames_until_next_look(button, was_polled)
                if frames is None:
                    self._read_by_machine_code.add(button.device)
                    length = None if button.key else self._experiments.length_of_press(button)
                    return length or Length()
                next_look = machine.frame + frames
            # A loop that reads only the paddles, say, would stop the machine at every turn.
            idle_turns += loop is not None and not sites
            if loop and not sites and idle_turns > _IDLE_TURNS:
                waits.run(min(left, idle_turns // 10), watch & Control.KEY_WAIT)
            else:
                waits.run(min(left, next_look - machine.frame, LONGEST_RUN), watch)
        raise waits.reports.failure(
            f"expected the program to read {button.device}, but {waits.reports.state()}"
        )

    def _go_to_beginning(self, button: Button, loop: Loop, most: int, is_text: bool) -> Loop | None:
        """Run on to the read that is to see the press first. None means that it didn't come."""
        machine, reports = self._machine, self._waits.reports
        if self._let_last_key_be_taken(button, loop, most, is_text):
            return None
        beginning = self.moments.choose(button, loop, is_text)
        if beginning.needs_hold:
            raise reports.failure(
                f"the program reads {button.device}{reports.place()}, but would throw away a "
                "press that lasts for one turn of its loop. Use hold"
            )
        if button.key:
            self._was_key_ignored = beginning.is_ignored
        if self._run_to(beginning, button, min(most, FARTHEST + 2 * loop.frames)):
            return beginning.loop
        self.moments.forget()
        machine.forget_polls()
        return None

    def _run_to(self, beginning: Beginning, button: Button, frames: int) -> bool:
        machine, waits, sites = self._machine, self._waits, beginning.loop.sites
        visits = 0
        machine.report_polls(button.control if sites else Control.NONE, pausing=bool(sites))
        try:
            for left in waits.countdown(frames):
                visits += bool(sites) and machine.site == sites[0]
                if machine.is_blocked or visits > beginning.skipped:
                    return machine.is_blocked != bool(sites)
                waits.run(min(left, LONGEST_RUN), Control.KEY_WAIT)
        finally:
            machine.report_polls(Control.NONE)
        return False

    def _let_last_key_be_taken(self, button: Button, loop: Loop, most: int, is_text: bool) -> bool:
        """Run on if the program is going to take the key that is in CH. Return whether it ran.

        The OS keeps only one key, which a new one would overwrite. Some programs only note that
        there is a key, and fetch it later. Others steer by the last key, and leave it where it is.
        """
        machine, question = self._machine, (loop.sites[0], is_text, self._was_key_ignored)
        code = machine.memory[CH]
        reads_ch = any(it.address == CH for it in button.sites_in(loop))
        if code == NO_KEY or not reads_ch or question in self._leaves_keys:
            return False
        frames = self._frames_until_key_is_taken(loop, FARTHEST if is_text else SOON + loop.frames)
        if frames is None:
            self._leaves_keys.add(question)
            return False
        for _ in self._waits.countdown(min(most, frames + 1)):
            self._waits.run(1, Control.KEY_WAIT)
            if machine.memory[CH] != code:
                break
        return True

    def _frames_until_key_is_taken(self, loop: Loop, within: int) -> int | None:
        # Stopping at every poll is slow, so that is done only if the key goes, and not by GET.
        for watch in (Control.NONE, Control.KEY):
            ahead = self._twin.start()
            start, code = ahead.frame, ahead.memory[CH]
            ahead.probe.translate_key(code, code)
            ahead.report_polls(watch, pausing=bool(watch))
            for _ in steps(ahead, within, PRESS_FRAMES):
                site, is_there = ahead.site, ahead.memory[CH] == code
                is_read = is_there and site and site.address == CH and site not in loop.sites
                # The loop itself may come to it late, in a long table.
                is_found = self._was_key_ignored and not is_there
                if is_read or is_found or not ahead.probe.has_key_to_translate:
                    return ahead.frame - start
                if not is_there:
                    break
            else:
                break
        return None

    def _frames_until_next_look(self, button: Button, was_polled: bool) -> int | None:
        """The frames to run before checking again whether machine code reads the button.

        None means that only machine code reads it now, so the press must be a timed one.
        """
        machine, probe = self._machine, self._machine.probe
        in_basic = machine.has_os and probe.activity in (Activity.STATEMENT, Activity.PROMPT)
        if in_basic and not (probe.has_called_usr or machine.has_own_interrupts):
            return _FRAMES_BETWEEN_CHECKS
        # A saved state omits a serial transfer, so running a copy ahead would tell nothing.
        if machine.is_using_serial_bus:
            return _FRAMES_BETWEEN_CHECKS
        probe.forget_usr()
        if not in_basic and machine.frame < _FRAMES_OF_POWER_ON and machine.line is None:
            return _FRAMES_OF_POWER_ON - machine.frame
        reads = self._experiments.machine_code_reads(button)
        if reads is False and button.key and machine.word(VKEYBD) < OS_ROM:
            reads = None  # The twin raises no interrupts, so this handler has not been tried.
        if reads is False:
            return _FRAMES_BETWEEN_CHECKS
        if button.device in self._read_by_machine_code or (reads and not in_basic):
            return None
        # If an interrupt reads a control that BASIC is going to wait for, the press is BASIC's.
        # But a game that moves in its interrupt will also ask for the trigger when it is over.
        is_urgent = not (button.key or was_polled) and self._experiments.length_of_press(button)
        seen: set[Site | None] = {None} if button.key else set()
        for site, frame, _ in islice(polls(self._twin.start(), button, FARTHEST), _MOST_POLLS):
            if is_urgent and not seen and frame >= SOON:
                break
            if site in seen:
                return frame + _FRAMES_BETWEEN_CHECKS
            seen.add(site)
        return None
