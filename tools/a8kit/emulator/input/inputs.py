"""Gives input when the program is ready for it, and for as long as it takes to see it."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager

from a8kit.emulator.input.controls import Controls, check_port, direction_bits
from a8kit.emulator.input.keyboard import CONSOLE_KEYS, UNHELD_KEYS, Keystroke, key_named
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.probe.probe import Poll
from a8kit.emulator.waiting.waits import SETTLE_FRAMES, Waits

_LONGEST_HOLD = 120
# Machine code gets a press as a person would make it: this long down, then as long up.
_HUMAN_FRAMES = 6
_MACHINE_CODE_LOOKS = 4


class Inputs:
    def __init__(self, machine: Machine, waits: Waits) -> None:
        self.controls = Controls(machine)
        self._machine = machine
        self._waits = waits
        self._machine_code_reads = False

    def type(self, keys: Sequence[Keystroke], description: str, timeout: int) -> None:
        for index, key in enumerate(keys):
            seen = self._await_poll(Poll.KEYBOARD, "the keyboard", timeout)
            if index == 0:
                self._begin(description)
            else:
                self._waits.freshness.continue_input()
            try:
                self._strike(key, seen)
            finally:
                self.controls.finish_key()

    def tap_stick(self, direction: str, port: int, timeout: int) -> None:
        check_port(port)
        bits = direction_bits(direction)
        seen = self._await_poll(Poll.STICK, "the joystick", timeout)
        self._begin(f"stick {direction}" + _port_note(port))
        self._tap(Poll.STICK, seen, lambda down: self.controls.set_stick(port, bits * down))

    def tap_trigger(self, port: int, timeout: int) -> None:
        check_port(port)
        seen = self._await_poll(Poll.TRIGGER, "the trigger", timeout)
        self._begin("fire" + _port_note(port))
        self._tap(Poll.TRIGGER, seen, lambda down: self.controls.set_trigger(port, down))

    def press(self, name: str, timeout: int) -> None:
        description = f"press {name}"
        if bit := CONSOLE_KEYS.get(name.upper()):
            seen = self._await_poll(Poll.CONSOLE, "the console keys", timeout)
            self._begin(description)
            self._tap(Poll.CONSOLE, seen, lambda down: self.controls.set_console(bit, down))
        elif name.upper() in UNHELD_KEYS:
            self._begin(description)
            if name.upper() == "BREAK":
                self.controls.press_break()
            else:
                self._machine.reset()
            self._waits.run(1)
            self._waits.run(_LONGEST_HOLD, Poll.KEY_WAIT)
        else:
            self.type([key_named(name)], description, timeout)

    @contextmanager
    def hold(self, keys: Sequence[str], stick: str | None, fire: bool, port: int) -> Iterator[None]:
        check_port(port)
        bits = direction_bits(stick) if stick else 0
        strokes = [key_named(name) for name in keys if name.upper() not in CONSOLE_KEYS]
        controls = self.controls
        held = [*keys, *([f"stick {stick}"] if stick else []), *(["fire"] if fire else [])]
        self._begin(f"hold {', '.join(held)}" + _port_note(port))
        with ExitStack() as release:
            release.callback(self._changed)
            release.callback(self._waits.note_input, "release")
            if stick:
                controls.set_stick(port, bits)
                release.callback(controls.set_stick, port, 0)
            if fire:
                controls.set_trigger(port, True)
                release.callback(controls.set_trigger, port, False)
            for bit in filter(None, (CONSOLE_KEYS.get(name.upper()) for name in keys)):
                controls.set_console(bit, True)
                release.callback(controls.set_console, bit, False)
            for stroke in strokes:
                controls.hold_key(stroke)
                controls.strike(stroke)
                release.callback(controls.release_key)
            self._changed()
            yield

    def _await_poll(self, kinds: Poll, device: str, timeout: int) -> bool:
        """Wait until the program is looking. False means that machine code may be."""
        looks = 1 if self._machine_code_reads else _MACHINE_CODE_LOOKS
        if self._waits.for_loop(kinds, timeout, looks):
            self._machine_code_reads = False
            return True
        if self._waits.unseen_code_may_read(kinds):
            self._machine_code_reads = True
            return False
        raise self._waits.failure(
            f"expected the program to read {device}, but {self._waits.state()}"
        )

    def _begin(self, description: str) -> None:
        self._waits.note_input(description)
        self._waits.freshness.start_input()

    def _changed(self) -> None:
        self._machine.loop = Poll.NONE
        self._machine.forget_polls()

    def _tap(self, kind: Poll, seen: bool, set_pressed: Callable[[bool], None]) -> None:
        set_pressed(True)
        try:
            if seen:
                # Once round the program's loop: every test in it sees the press, and only once.
                self._waits.run(_LONGEST_HOLD, kind | Poll.KEY_WAIT)
            else:
                self._waits.pass_frames(_HUMAN_FRAMES)
        finally:
            set_pressed(False)
            self._changed()
        if not seen:
            self._waits.pass_frames(_HUMAN_FRAMES)

    def _strike(self, key: Keystroke, seen: bool) -> None:
        machine, controls = self._machine, self.controls
        if seen and not machine.loop & Poll.KEY_HELD:
            controls.strike(key)
            self._waits.run(SETTLE_FRAMES, Poll.KEYBOARD)
            return

        def set_pressed(down: bool) -> None:
            if down:
                controls.hold_key(key)
                controls.strike(key)
            else:
                controls.release_key()

        self._tap(Poll.KEYBOARD, seen, set_pressed)


def _port_note(port: int) -> str:
    return "" if port == 1 else f" (port {port})"
