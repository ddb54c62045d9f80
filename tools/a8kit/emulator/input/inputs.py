"""Gives each input when the program is ready for it, so that the program sees it exactly once."""

from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from copy import deepcopy

from a8kit import atascii
from a8kit.basic.read import tokenize
from a8kit.diagnostics import A8Error
from a8kit.emulator.controls import (
    PADDLE_AT_LEFT,
    Controls,
    check_port,
    direction_bits,
    values_while_down,
)
from a8kit.emulator.events import Control
from a8kit.emulator.input import buttons
from a8kit.emulator.input.buttons import Button
from a8kit.emulator.input.machine_code import PRESS_FRAMES, Length
from a8kit.emulator.input.press import Judge, PolledPress, PressState
from a8kit.emulator.input.readiness import Readiness
from a8kit.emulator.keyboard import CONSOLE_KEYS, NAMED_KEYS, UNHELD_KEYS, Keystroke, key_named
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import Loop
from a8kit.emulator.twin import Twin
from a8kit.emulator.waiting.waits import SETTLE_FRAMES, Waits
from a8kit.memory_map import CH, CHIPS

_FRAMES_TO_PROMPT = 120
"""How long BREAK and RESET get to bring BASIC's prompt back."""


def is_basic_line(keys: Sequence[Keystroke]) -> bool:
    """Whether the first line that these keys type is valid BASIC, with or without a line number."""
    typed = bytes(key.character for key in keys if key.character is not None)
    statements = typed.partition(bytes([atascii.EOL]))[0].lstrip(b" 0123456789")
    try:
        tokenize(b"1 " + statements + bytes([atascii.EOL]), encoding="atascii")
    except A8Error:
        return False
    return bool(statements)


class Inputs:
    def __init__(self, machine: Machine, waits: Waits, twin: Twin) -> None:
        self._machine, self._waits = machine, waits
        self._controls = Controls(machine)
        self._judge = Judge(machine, twin)
        self._readiness = Readiness(machine, waits, twin)
        self._press: PolledPress | None = None
        self.knows_of_prompt = False
        """Whether the test expects BASIC's prompt, so that any text may be typed there."""

    def type(self, keys: Sequence[Keystroke], description: str, timeout: int) -> None:
        for index, key in enumerate(keys):
            button = buttons.key(key)
            ready = self._readiness.wait_for(button, timeout, is_text=len(keys) > 1)
            if index == 0:
                self._refuse_answer_at_prompt(keys, description)
                self._begin(description)
            else:
                self._end_press()
                self._waits.new_text.note_rows_shown()
            self._waits.new_text.may_be_echoed = key.code != NAMED_KEYS["RETURN"]
            if isinstance(ready, Loop):
                self._strike(button, key, ready)
            else:
                self._press_for_a_set_time(button, ready)

    def tap_stick(self, direction: str, port: int, timeout: int) -> None:
        check_port(port, self._machine.settings.ports)
        button = buttons.stick(direction_bits(direction), port)
        self._tap(button, f"stick {direction}" + _port_note(port), timeout)

    def tap_trigger(self, port: int, timeout: int) -> None:
        check_port(port, self._machine.settings.ports)
        self._tap(buttons.trigger(port), "fire" + _port_note(port), timeout)

    def turn_paddle(self, number: int, value: int) -> None:
        """Turn a paddle at once. It stays where it is put, so there is no moment to wait for."""
        machine = self._machine
        paddles = 2 * machine.settings.ports
        if number not in range(paddles):
            raise A8Error(f"this machine's paddles are 0 to {paddles - 1}, not {number!r}")
        if value not in range(PADDLE_AT_LEFT + 1):
            raise A8Error(f"a paddle's value is 0 to {PADDLE_AT_LEFT}, not {value!r}")
        self._begin(f"paddle {number} to {value}")
        self._controls.set_paddle(number, value)
        # One turn of the loop that reads it, so that the test can look at what came of that.
        machine.count_polls_from_here()
        port = Control.STICK_2 if number & 2 else Control.STICK_1
        self._waits.run(SETTLE_FRAMES, port | Control.KEY_WAIT)

    def press(self, name: str, timeout: int) -> None:
        description = f"press {name}"
        if bit := CONSOLE_KEYS.get(name.upper()):
            self._tap(buttons.console_key(bit), description, timeout)
        elif name.upper() in UNHELD_KEYS:
            self._begin(description)
            self.knows_of_prompt = True
            if name.upper() == "BREAK":
                self._controls.press_break()
            else:
                self._machine.reset()
            self._waits.run(1)
            self._waits.run(_FRAMES_TO_PROMPT, Control.KEY_WAIT)
        else:
            self.type([key_named(name)], description, timeout)

    @contextmanager
    def hold(self, keys: Sequence[str], stick: str | None, fire: bool, port: int) -> Iterator[None]:
        check_port(port, self._machine.settings.ports)
        held = [
            *([buttons.stick(direction_bits(stick), port)] if stick else []),
            *([buttons.trigger(port)] if fire else []),
            *map(_key_or_console_key, keys),
        ]
        names = [*keys, *([f"stick {stick}"] if stick else []), *(["fire"] if fire else [])]
        self._begin(f"hold {', '.join(names) or 'nothing'}" + _port_note(port))
        with ExitStack() as release:
            release.callback(self._machine.forget_polls)
            release.callback(self._waits.reports.note_input, "release")
            for button in held:
                button.down(self._controls)
                release.callback(button.up, self._controls)
            self._machine.forget_polls()
            self._waits.new_text.may_be_echoed = any(button.key for button in held)
            yield

    def unfinished_press(self) -> PressState | None:
        return self._press.unfinished() if self._press else None

    def go_on_with(self, press: PressState | None) -> None:
        """After a restore, resume the press that was under way in the saved state, if any."""
        if self._press:
            self._press.abandon()
        if press:
            self._press = PolledPress(self._controls, self._waits, self._judge, deepcopy(press))

    def _refuse_answer_at_prompt(self, keys: Sequence[Keystroke], description: str) -> None:
        """Refuse keys that were meant for a program, if BASIC's prompt would get them.

        BASIC takes any keys, so a test of a program that has ended too soon could go on.
        """
        if not self.knows_of_prompt and self._machine.at_prompt:
            if not is_basic_line(keys):
                raise self._waits.reports.failure(
                    f"expected the program to read the keyboard for {description}, but it has "
                    "ended. To type that at BASIC's prompt, call wait_for_prompt() first"
                )
            self.knows_of_prompt = True

    def _begin(self, description: str) -> None:
        self._end_press()
        self._waits.reports.note_input(description)
        self._waits.new_text.start_input()

    def _end_press(self) -> None:
        if self._press:
            self._press.end()

    def _tap(self, button: Button, description: str, timeout: int) -> None:
        ready = self._readiness.wait_for(button, timeout)
        self._begin(description)
        if isinstance(ready, Loop):
            self._see_through(self._begin_press(button, ready))
        else:
            self._press_for_a_set_time(button, ready)

    def _begin_press(self, button: Button, loop: Loop) -> PolledPress:
        controls, addresses = self._controls, [site.address for site in loop.sites]
        why = controls.why_keys_are_ignored if button.key else controls.why_controllers_are_ignored
        if not any(address in CHIPS for address in addresses) and (reason := why()):
            raise self._waits.reports.failure(f"the program can't see {button.device}: {reason}")
        loop = self._judge.with_decoder(button, loop, self._readiness.moments.sequel)
        state = PressState(button, {}, loop, bytes(self._machine.memory))
        self._press = press = PolledPress(controls, self._waits, self._judge, state)
        press.begin()
        return press

    def _see_through(self, press: PolledPress) -> None:
        """Hold a press until the program's loop has made one turn, or has plainly been left."""
        machine, transcript = self._machine, self._waits.new_text.transcript
        press.pauses_when_over = True
        try:
            start = machine.frame
            while not (press.is_over or machine.has_ended):
                left = press.next_poll_by + PRESS_FRAMES - machine.frame
                if left <= 0:
                    break
                printed = transcript.count
                self._waits.run(left, Control.KEY_WAIT)
                # An answer that is being printed may finish, so that the test can read it.
                while transcript.count > printed and not press.is_over:
                    if machine.frame >= start + SETTLE_FRAMES:
                        break
                    printed = transcript.count
                    self._waits.run(PRESS_FRAMES, Control.KEY_WAIT)
        finally:
            press.pauses_when_over = False
            press.let_go()

    def _strike(self, button: Button, key: Keystroke, loop: Loop) -> None:
        machine, new_text = self._machine, self._waits.new_text
        is_echoed = loop.is_key_wait and new_text.may_be_echoed and new_text.is_editor_reading
        press = self._begin_press(button, loop)
        if any(site.address in values_while_down(key) for site in loop.sites):
            self._see_through(press)
        else:
            machine.forget_polls()
            self._waits.run(SETTLE_FRAMES, Control.KEYBOARD)
        if machine.memory[CH] != key.code:
            machine.probe.translate_key(key.code, None)
        if is_echoed:
            new_text.take_screen_as_old()

    def _press_for_a_set_time(self, button: Button, length: Length) -> None:
        machine, calls = self._machine, 0
        self._waits.reports.note_timed()
        button.down(self._controls)
        machine.probe.stop_at_usr(length.calls > 0)
        try:
            for _ in self._waits.countdown(length.frames):
                frame = machine.frame
                self._waits.run(1)
                calls += machine.frame == frame
                if 0 < length.calls == calls:
                    break
        finally:
            machine.probe.stop_at_usr(False)
            button.up(self._controls)
        self._waits.pass_frames(PRESS_FRAMES)


def _key_or_console_key(name: str) -> Button:
    bit = CONSOLE_KEYS.get(name.upper())
    return buttons.console_key(bit) if bit else buttons.key(key_named(name))


def _port_note(port: int) -> str:
    return "" if port == 1 else f" (port {port})"
