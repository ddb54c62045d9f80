"""Keys, stick directions and triggers, each with the addresses at which a program reads it."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from a8kit.emulator import controls
from a8kit.emulator.controls import DIRECTIONS, Controls, values_while_down
from a8kit.emulator.events import Control
from a8kit.emulator.keyboard import CONSOLE_KEYS, Keystroke
from a8kit.emulator.polls import Loop, Site
from a8kit.memory_map import CH, CH1, CONSOL, HELPFG, KBCODE, PTRIG0, STICK0, STRIG0, TRIG0

Setter = Callable[[Controls], None]


class Button(NamedTuple):
    device: str
    """The device's name in a message."""
    identity: int
    """A number that tells it from the device's other directions or keys."""
    control: Control
    addresses: frozenset[int]
    down: Setter
    up: Setter
    alternatives: Sequence[Setter] = ()
    """The device's other directions or keys. A program that reacts to any reads this one too."""
    key: Keystroke | None = None

    def sites_in(self, loop: Loop) -> list[Site]:
        return [site for site in loop.sites if site.address in self.addresses]

    def begin(self, on: Controls) -> dict[int, int]:
        """Begin a press. Return what the addresses that show it read as, for as long as it lasts.

        A key is only struck, since one that stayed down through a slow loop would repeat.
        """
        if self.key:
            on.strike(self.key)
            return values_while_down(self.key)
        self.down(on)
        return {address: on.machine.memory[address] for address in self.addresses}

    def end(self, on: Controls) -> None:
        (Controls.clear_key_timers if self.key else self.up)(on)


def stick(bits: int, port: int) -> Button:
    def push(bits: int) -> Setter:
        return partial(Controls.set_stick, port=port, bits=bits)

    sides = enumerate((DIRECTIONS["left"], DIRECTIONS["right"]), PTRIG0 + 2 * (port - 1))
    paddle_triggers = (address for address, side in sides if bits & side)
    return Button(
        "the joystick" + _in_port(port),
        bits,
        Control.STICK_1 if port % 2 else Control.STICK_2,
        frozenset({STICK0 + port - 1, controls.stick_register(port), *paddle_triggers}),
        push(bits),
        push(0),
        [push(other) for other in (1, 2, 4, 8) if other != bits],
    )


def trigger(port: int) -> Button:
    return Button(
        "the trigger" + _in_port(port),
        0,
        Control.TRIGGER_1 if port % 2 else Control.TRIGGER_2,
        frozenset({STRIG0 + port - 1, TRIG0 + port - 1}),
        partial(Controls.set_trigger, port=port, pressed=True),
        partial(Controls.set_trigger, port=port, pressed=False),
    )


def console_key(bit: int) -> Button:
    def set_key(bit: int, pressed: bool) -> Setter:
        return partial(Controls.set_console, bit=bit, pressed=pressed)

    return Button(
        "the console keys",
        bit,
        Control.CONSOLE,
        frozenset({CONSOL}),
        set_key(bit, True),
        set_key(bit, False),
        [set_key(other, True) for other in CONSOLE_KEYS.values() if other != bit],
    )


def key(stroke: Keystroke) -> Button:
    addresses = {CH, CH1, KBCODE, *values_while_down(stroke)}
    control = Control.KEY
    if stroke.is_help:
        addresses.add(HELPFG)
        control |= Control.HELP
    down, up = partial(_hold_down, stroke), Controls.release_key
    return Button("the keyboard", stroke.code, control, frozenset(addresses), down, up, (), stroke)


def _hold_down(stroke: Keystroke, keyboard: Controls) -> None:
    keyboard.hold_key(stroke)
    keyboard.strike(stroke)


def _in_port(port: int) -> str:
    return "" if port == 1 else f" in port {port}"
