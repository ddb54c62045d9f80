"""Sets the keyboard, sticks, triggers and console keys, in the chips and in the OS's copies."""

from a8kit.emulator.input.keyboard import Keystroke
from a8kit.emulator.machine.machine import Machine
from a8kit.errors import A8Error

DIRECTIONS = {
    "up": 1,
    "down": 2,
    "left": 4,
    "right": 8,
    "up-left": 5,
    "up-right": 9,
    "down-left": 6,
    "down-right": 10,
}

_TRIG0, _CONSOL, _KBCODE, _SKSTAT, _PORTA = 0xD010, 0xD01F, 0xD209, 0xD20F, 0xD300
_POKMSK, _BRKKEY, _VKEYBD, _VBRKKY = 0x10, 0x11, 0x208, 0x236
_STICK0, _PTRIG0, _STRIG0, _INVFLG, _SHFLOK, _KEYDEL = 0x278, 0x27C, 0x284, 0x2B6, 0x2BE, 0x2F1
_BREAK_IRQ, _KEY_IRQ = 0x80, 0x40
_KEY_DOWN, _SHIFT_DOWN, _CAPS_LOCK, _SHIFT = 0x04, 0x08, 0x40, 0x40


def direction_bits(direction: str) -> int:
    if direction.lower() not in DIRECTIONS:
        raise A8Error(f"the stick has no direction {direction!r}: use {', '.join(DIRECTIONS)}")
    return DIRECTIONS[direction.lower()]


def check_port(port: int) -> None:
    if port not in (1, 2):
        raise A8Error(f"the joystick port must be 1 or 2, not {port!r}")


class Controls:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._sticks = [0, 0]
        self._console = 0
        self._modes_to_restore: dict[int, int] = {}

    def set_stick(self, port: int, bits: int) -> None:
        self._sticks[port - 1] = bits
        pushed = self._sticks[0] | self._sticks[1] << 4
        self._force(_PORTA, pushed ^ 0xFF if pushed else None)
        self._shadow(_STICK0 + port - 1, bits ^ 0x0F)
        for paddle, direction in enumerate(("left", "right"), 2 * (port - 1)):
            self._shadow(_PTRIG0 + paddle, not bits & DIRECTIONS[direction])

    def set_trigger(self, port: int, pressed: bool) -> None:
        self._force(_TRIG0 + port - 1, 0 if pressed else None)
        self._shadow(_STRIG0 + port - 1, not pressed)

    def set_console(self, bit: int, pressed: bool) -> None:
        self._console = self._console | bit if pressed else self._console & ~bit
        self._force(_CONSOL, self._console ^ 7 if self._console else None)

    def strike(self, key: Keystroke) -> None:
        """Latch the key's code and raise its interrupt. Follow with `finish_key`."""
        machine = self._machine
        self._force(_KBCODE, key.code)
        if not (machine.has_os and machine.memory[_POKMSK] & _KEY_IRQ):
            return
        if key.upper_case is not None:
            self._set_mode(_SHFLOK, _CAPS_LOCK if key.upper_case else 0)
        if key.inverse is not None:
            self._set_mode(_INVFLG, 0x80 if key.inverse else 0)
        # The OS would take the same key twice in quick succession for a bouncing contact.
        machine.poke(_KEYDEL, 0)
        machine.interrupt(_VKEYBD)

    def hold_key(self, key: Keystroke) -> None:
        """Let the program see that the key is still down."""
        self._force(_SKSTAT, 0xFF ^ _KEY_DOWN ^ (_SHIFT_DOWN if key.code & _SHIFT else 0))

    def release_key(self) -> None:
        self._force(_SKSTAT, None)

    def finish_key(self) -> None:
        """Put CAPS and inverse back as they were, now that the key has been read."""
        while self._modes_to_restore:
            self._machine.poke(*self._modes_to_restore.popitem())

    def press_break(self) -> None:
        machine = self._machine
        if machine.has_os and machine.memory[_POKMSK] & _BREAK_IRQ:
            if machine.word(_VBRKKY):
                machine.interrupt(_VBRKKY)
            else:
                # The first revision of the 800's OS has no vector for it.
                machine.poke(_BRKKEY, 0)

    def _set_mode(self, address: int, value: int) -> None:
        if self._machine.memory[address] != value:
            self._modes_to_restore.setdefault(address, self._machine.memory[address])
            self._machine.poke(address, value)

    def _shadow(self, address: int, value: int) -> None:
        # The OS copies the chips only once a frame, and the program may be about to look.
        if self._machine.has_os:
            self._machine.poke(address, value)

    def _force(self, register: int, value: int | None) -> None:
        """Make a chip's register read as `value` by turning it into ROM, or give it back."""
        span = f"{register:04x} {register:04x}"
        if value is None:
            self._machine.monitor.queue(f"HARDWARE {span}")
        else:
            self._machine.monitor.queue(f"ROM {span}")
            self._machine.poke(register, value)
