"""Finds out whether machine code reads a control, by trying a press on a copy of the machine."""

from collections.abc import Iterator

from a8kit.emulator.controls import Controls
from a8kit.emulator.events import Control
from a8kit.emulator.input.buttons import Button, Setter
from a8kit.emulator.input.lookahead import PRESS_FRAMES, Lookahead, steps
from a8kit.emulator.keyboard import Keystroke
from a8kit.emulator.machine import Machine
from a8kit.emulator.snapshots import Snapshot
from a8kit.memory_map import CH, CHIPS, CRITIC, HELPFG, KBCODE

_STACK = 0x100
# What a press changes even if the program ignores it: ATRACT, shadow registers and key timers.
_NOT_EVIDENCE = (0x4D, *range(0x278, 0x288), 0x22B, 0x2F1, HELPFG, CH)


class Experiments:
    def __init__(self, machine: Machine, lookahead: Lookahead) -> None:
        self._machine = machine
        self._lookahead = lookahead

    def press_leaves_a_mark(self, button: Button) -> bool:
        """Whether a timed press, tried on a copy, leaves the machine changed after its release."""
        now = self._machine.capture()
        results = []
        for down in (button.down, _nothing):
            ahead = self._lookahead.start(now)
            self._evidence_after(ahead, button, down)
            results.append(self._evidence_after(ahead, button, button.up))
        return results[0] != results[1]

    def machine_code_reads(self, button: Button) -> bool | None:
        """Whether a timed press, made now, would change what the machine does.

        Reads by machine code can't be seen, but their effects can: the same few frames are run
        with the control at rest and with it pressed. None means that this could not be told.
        """
        now = self._machine.capture()
        for prepare, presses in _experiments(button):
            at_rest = self._try(now, button, prepare)
            if at_rest is None:
                return False
            for press in presses:
                if self._try(now, button, prepare, press) != at_rest:
                    return True if self._try(now, button, prepare) == at_rest else None
        return False

    def _try(self, now: Snapshot, button: Button, *setters: Setter) -> bytes | None:
        """Apply `setters` to a copy of the machine, run it for a press, and return its state.

        Return None if the copy polls the button from BASIC, waits for a key, uses the serial bus or
        jams.
        """
        return self._evidence_after(self._lookahead.start(now), button, *setters)

    def _evidence_after(self, ahead: Machine, button: Button, *setters: Setter) -> bytes | None:
        controls = Controls(ahead)
        for setter in setters:
            setter(controls)
        key_given = ahead.memory[CH]
        start = ahead.frame
        ahead.report_polls(button.control)
        watch = Control.KEY_WAIT if button.key else Control.NONE
        for _ in steps(ahead, PRESS_FRAMES, watch, 1, controls):
            is_polled = ahead.site and ahead.site.address in button.addresses
            if is_polled or ahead.is_blocked or ahead.is_using_serial_bus:
                return None
        if ahead.jam:
            return None
        evidence = ahead.memory[: CHIPS.start]
        for address in _NOT_EVIDENCE:
            evidence[address] = 0
        # The stack holds the interrupted program's registers. What is below them is stale.
        unused = ahead.monitor.registers.s + 1
        evidence[_STACK : _STACK + unused] = bytes(unused)
        was_key_taken = ahead.memory[CH] != key_given
        registers = ahead.monitor.registers
        return bytes(evidence) + repr((was_key_taken, registers, ahead.frame - start)).encode()


def _experiments(button: Button) -> Iterator[tuple[Setter, list[Setter]]]:
    """Yield each experiment for a button: a set-up for all its tries, and the presses to try."""
    if button.key is None:
        yield _nothing, [button.down, *button.alternatives]
        return
    # A real key costs the OS some time, and that alone would change a busy program's counters.
    # So the key is put in its places with no interrupt, and SKSTAT is tried with the OS's own
    # look at it switched off.
    key = button.key
    yield _nothing, [lambda controls: _latch(controls, key)]
    yield (
        lambda controls: controls.machine.poke(CRITIC, 1),
        [lambda controls: controls.hold_key(key)],
    )


def _latch(controls: Controls, key: Keystroke) -> None:
    controls.force(KBCODE, key.code)
    if controls.machine.has_os:
        controls.machine.poke(HELPFG if key.is_help else CH, key.code)


def _nothing(_: Controls) -> None:
    pass
