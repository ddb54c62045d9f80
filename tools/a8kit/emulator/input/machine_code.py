"""Presses for machine code, whose reads of the controls can't be seen, though their effects can."""

from collections.abc import Iterator
from itertools import count
from typing import NamedTuple

from a8kit.emulator.controls import Controls
from a8kit.emulator.events import Control
from a8kit.emulator.input.buttons import Button, Setter
from a8kit.emulator.input.trials import cells_of
from a8kit.emulator.keyboard import Keystroke
from a8kit.emulator.machine import Machine
from a8kit.emulator.twin import Twin, steps
from a8kit.memory_map import CH, CHIPS, CRITIC, HELPFG, KBCODE, KEYDEL, RANDOM, SRTIMR

PRESS_FRAMES = 6
"""The longest that a press for machine code is down, and how long it is up afterwards."""

_STACK = 0x100
_MOST_CALLS = 8
# What a press changes even if the program ignores it: ATRACT, shadow registers and key timers.
_NOT_EVIDENCE = (0x4D, *range(0x278, 0x288), SRTIMR, KEYDEL, HELPFG, CH)


class Length(NamedTuple):
    """How long a press lasts: for some frames, or up to a call of USR if that comes sooner."""

    frames: int = PRESS_FRAMES
    calls: int = 0
    """Which call ends it, or 0 for none."""


class Experiments:
    def __init__(self, machine: Machine, twin: Twin) -> None:
        self._machine, self._twin = machine, twin

    def length_of_press(self, button: Button) -> Length | None:
        """The longest press that does no more than the shortest that does anything.

        Return None if no press leaves the machine changed after its release.
        """
        at_rest, _ = self._after_press(button, 0)
        first, longest = at_rest, None
        for stops in count(1):
            outcome, length = self._after_press(button, stops)
            if first == at_rest:
                first = outcome
            if outcome != first:
                break
            longest = length
            if length is None or length == Length():
                break
        return None if first == at_rest else longest or Length()

    def _after_press(self, button: Button, stops: int) -> tuple[object, Length | None]:
        """Hold a button until the twin has ended a frame, or called USR, so many times in all."""
        ahead = self._twin.start()
        start, calls, length = ahead.frame, 0, None
        controls = Controls(ahead)
        ahead.probe.stop_at_usr(stops > 0)
        if stops:
            button.down(controls)
        for stop, _ in enumerate(_frames(ahead, controls, 2 * PRESS_FRAMES), 1):
            is_call = stop > calls + ahead.frame - start
            calls += is_call
            if stop == stops:
                length = Length(calls=calls) if is_call else Length(ahead.frame - start)
                button.up(controls)
            if stop == stops or calls == _MOST_CALLS:
                ahead.probe.stop_at_usr(False)
        if ahead.interpreter and ahead.line is not None:
            cells = cells_of(self._machine).values()
            return [ahead.memory[part] for cell in cells for part in cell], length
        evidence = _evidence(ahead)
        return evidence[:_STACK] + evidence[2 * _STACK :], length

    def machine_code_reads(self, button: Button) -> bool | None:
        """Whether a press, made now, would change what the machine does.

        The same few frames are run with the control at rest and with it pressed. None means that
        this could not be told.
        """
        for prepare, presses in _experiments(button):
            at_rest = self._try(button, prepare)
            if at_rest is None:
                return False
            if any(self._try(button, [*prepare, press]) != at_rest for press in presses):
                return True if self._try(button, prepare) == at_rest else None
        return False

    def _try(self, button: Button, setters: list[Setter]) -> object:
        """Apply `setters` to the twin, run it for a press, and return its state.

        Return None if it polls the button from BASIC, waits for a key, uses the serial bus or jams.
        """
        ahead = self._twin.start()
        controls = Controls(ahead)
        for setter in setters:
            setter(controls)
        key_given, start = ahead.memory[CH], ahead.frame
        ahead.report_polls(button.control, pausing=True)
        for _ in _frames(ahead, controls, PRESS_FRAMES, ends_at_key_wait=bool(button.key)):
            is_polled = ahead.site and ahead.site.address in button.addresses
            if is_polled or ahead.is_blocked or ahead.is_using_serial_bus:
                return None
        if ahead.jam:
            return None
        was_key_taken = ahead.memory[CH] != key_given
        return _evidence(ahead), was_key_taken, ahead.monitor.registers, ahead.frame - start


def _frames(
    ahead: Machine, controls: Controls, frames: int, *, ends_at_key_wait: bool = False
) -> Iterator[None]:
    """Run frame by frame. No state holds POKEY's generator, so every try gets the same numbers."""
    start = ahead.frame
    controls.force(RANDOM, 0)
    for _ in steps(ahead, frames, 1, Control.KEY_WAIT if ends_at_key_wait else Control.NONE):
        controls.force(RANDOM, (ahead.frame - start) * 101 & 0xFF)
        yield


def _evidence(ahead: Machine) -> bytearray:
    evidence = ahead.memory[: CHIPS.start]
    for address in _NOT_EVIDENCE:
        evidence[address] = 0
    # The stack holds the interrupted program's registers. What is below them is stale.
    unused = ahead.monitor.registers.s + 1
    evidence[_STACK : _STACK + unused] = bytes(unused)
    return evidence


def _experiments(button: Button) -> list[tuple[list[Setter], list[Setter]]]:
    """Each experiment for a button: a set-up for all its tries, and the presses to try."""
    if (key := button.key) is None:
        return [([], [button.down, *button.alternatives])]
    # A real key costs the OS some time, and that alone would change a busy program's counters.
    # So the key is put in its places with no interrupt, and SKSTAT is tried with the OS's own
    # look at it switched off.
    return [
        ([], [lambda controls: _latch(controls, key)]),
        ([lambda controls: controls.machine.poke(CRITIC, 1)], [lambda it: it.hold_key(key)]),
    ]


def _latch(controls: Controls, key: Keystroke) -> None:
    controls.force(KBCODE, key.code)
    if controls.machine.has_os:
        controls.machine.poke(HELPFG if key.is_help else CH, key.code)
