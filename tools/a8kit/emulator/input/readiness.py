"""Waits for the moment at which a press can't be missed."""

from a8kit.emulator.events import Control
from a8kit.emulator.input.buttons import Button
from a8kit.emulator.input.experiments import Experiments
from a8kit.emulator.input.scout import Scout
from a8kit.emulator.machine import LONGEST_RUN, Machine
from a8kit.emulator.polls import Loop
from a8kit.emulator.probe.probe import Activity
from a8kit.emulator.waiting.waits import Waits
from a8kit.memory_map import CH, NO_KEY, OS_ROM, SKSTAT, VKEYBD

_FRAMES_BETWEEN_CHECKS = 60
# The OS reads the console keys while it starts, and that is not the program.
_FRAMES_OF_POWER_ON = 90
_IDLE_TURNS = 50


class Readiness:
    def __init__(
        self, machine: Machine, waits: Waits, scout: Scout, experiments: Experiments
    ) -> None:
        self._machine = machine
        self._waits = waits
        self._scout = scout
        self._experiments = experiments
        self._read_by_machine_code: set[str] = set()
        """The devices whose last press was timed."""

    def wait_for(self, button: Button, timeout: int, *, is_mid_text: bool = False) -> Loop | None:
        """Run until the program is ready for `button`, and return the loop that reads it.

        The machine is left just before the loop's first read of the button. Return None, instead,
        at a moment when machine code reads the button.
        """
        machine, waits = self._machine, self._waits
        was_timed = button.device in self._read_by_machine_code
        next_look = machine.frame + (0 if was_timed else _FRAMES_BETWEEN_CHECKS)
        watch = button.control | Control.KEY_WAIT
        idle_turns = 0
        for left in waits.countdown(timeout):
            if loop := self._loop_ready_for(button):
                if self._let_last_key_be_taken(button, loop, left, is_mid_text):
                    continue
                self._read_by_machine_code.discard(button.device)
                return loop
            if machine.is_blocked and not machine.has_own_interrupts:
                break
            if machine.is_blocked:
                watch, next_look = button.control, machine.frame
            if machine.frame >= next_look:
                was_polled = machine.has_polled(button.addresses)
                frames = self._frames_until_next_look(button, was_polled)
                if frames is None:
                    self._read_by_machine_code.add(button.device)
                    return None
                next_look = machine.frame + frames
            # A loop that reads only the paddles, say, would stop the machine at every turn.
            is_idle = machine.loop is not None and not button.sites_in(machine.loop)
            idle_turns += is_idle
            if is_idle and idle_turns > _IDLE_TURNS:
                waits.run(min(left, idle_turns // 10), watch & Control.KEY_WAIT)
            else:
                waits.run(min(left, next_look - machine.frame, LONGEST_RUN), watch)
        raise waits.reports.failure(
            f"expected the program to read {button.device}, but {waits.reports.state()}"
        )

    def _loop_ready_for(self, button: Button) -> Loop | None:
        loop = self._machine.loop
        if loop is None or loop.is_key_wait:
            return loop if button.key else None
        sites = button.sites_in(loop)
        # A key stays in CH until it is taken, but SKSTAT shows it only while it is down.
        sites = [site for site in sites if site.address == SKSTAT] or sites
        if not sites:
            return None
        # A key lasts only until the loop clears CH, so it must come just after that.
        if sum(site.address == CH for site in sites) > 1 and (
            first := self._scout.first_read_after_flush(loop)
        ):
            return loop if loop.sites[0] == first else None
        # Starting at the top of the loop, its tests see the press in the order of their text.
        return loop if loop.sites[0] == min(sites) else None

    def _let_last_key_be_taken(
        self, button: Button, loop: Loop, most: int, is_mid_text: bool
    ) -> bool:
        """Run on if the program is going to take the key that is in CH. Return whether it ran.

        The OS keeps only one key, which a new one would overwrite.
        """
        machine = self._machine
        code = machine.memory[CH]
        if code == NO_KEY or all(it.address != CH for it in button.sites_in(loop)):
            return False
        frames = self._scout.frames_until_key_is_taken(loop, is_mid_text=is_mid_text)
        if frames is None:
            return False
        for _ in self._waits.countdown(min(most, frames + 1)):
            self._waits.run(1, Control.KEY_WAIT)
            if machine.memory[CH] != code:
                break
        return True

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
            reads = None  # The scout raises no interrupts, so this handler has not been tried.
        if reads is False:
            return _FRAMES_BETWEEN_CHECKS
        if button.device in self._read_by_machine_code or (reads and not in_basic):
            return None
        # If an interrupt reads a control that BASIC is going to wait for, the press is BASIC's.
        # But a game that moves in its interrupt will also ask for the trigger when it is over.
        is_urgent = not (button.key or was_polled) and self._experiments.press_leaves_a_mark(button)
        frames = self._scout.frames_until_basic_waits(button, is_urgent=is_urgent)
        return None if frames is None else frames + _FRAMES_BETWEEN_CHECKS
