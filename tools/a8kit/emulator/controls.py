"""Sets the keyboard, sticks, triggers and console keys, in the chips and the shadow registers."""

from a8kit.diagnostics import A8Error
from a8kit.emulator.keyboard import SHIFT, Keystroke
from a8kit.emulator.machine import Machine
from a8kit.emulator.polls import Site
from a8kit.memory_map import (
    BRKKEY,
    CONSOL,
    CRITIC,
    KBCODE,
    KEYDEL,
    KEYDIS,
    PADDL0,
    POKMSK,
    PORTA,
    PTRIG0,
    SKSTAT,
    SRTIMR,
    STICK0,
    STRIG0,
    TRIG0,
    VBRKKY,
    VKEYBD,
)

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

PADDLE_AT_LEFT = 228

_BREAK_IRQ, _KEY_IRQ = 0x80, 0x40
_KEY_DOWN, _SHIFT_DOWN = 0x04, 0x08
_DEBOUNCE_FRAMES, _FRAMES_TO_REPEAT = 3, 48
_VERTICAL_BLANK_ON = 0x40


def direction_bits(direction: str) -> int:
    if direction.lower() not in DIRECTIONS:
        raise A8Error(f"the stick has no direction {direction!r}: use {', '.join(DIRECTIONS)}")
    return DIRECTIONS[direction.lower()]


def check_port(port: int, ports: int = 4) -> None:
    if port not in range(1, ports + 1):
        on_an_800 = ", or 3 or 4 on the 800" if ports < 4 else ""
        choice = "1 or 2" if ports < 4 else "1 to 4"
        raise A8Error(f"the joystick port must be {choice}{on_an_800}, not {port!r}")


def stick_register(port: int) -> int:
    """A stick's register: PORTA for ports 1 and 2, and PORTB for ports 3 and 4."""
    return PORTA + (port - 1) // 2


def values_while_down(key: Keystroke) -> dict[int, int]:
    """What the addresses that show a key only while it is down read as, once it has been struck."""
    return {SKSTAT: skstat_with(key), KEYDEL: _DEBOUNCE_FRAMES, SRTIMR: _FRAMES_TO_REPEAT}


def skstat_with(key: Keystroke) -> int:
    """What SKSTAT reads while this key is down."""
    return 0xFF ^ _KEY_DOWN ^ (_SHIFT_DOWN if key.code & SHIFT else 0)


class Controls:
    def __init__(self, machine: Machine) -> None:
        self.machine = machine
        self._sticks = [0, 0, 0, 0]
        self._console = 0
        self._has_vertical_blank: set[Site | None] = set()

    def set_stick(self, port: int, bits: int) -> None:
        self._sticks[port - 1] = bits
        first = (port - 1) & 2
        pushed = self._sticks[first] | self._sticks[first + 1] << 4
        self.force(stick_register(port), pushed ^ 0xFF if pushed else None)
        if bits and self._is_held_up:
            return
        self._shadow(STICK0 + port - 1, bits ^ 0x0F)
        for paddle, direction in enumerate(("left", "right"), 2 * (port - 1)):
            self._shadow(PTRIG0 + paddle, not bits & DIRECTIONS[direction])

    def set_trigger(self, port: int, pressed: bool) -> None:
        self.force(TRIG0 + port - 1, 0 if pressed else None)
        if not (pressed and self._is_held_up):
            self._shadow(STRIG0 + port - 1, not pressed)

    def set_paddle(self, number: int, value: int) -> None:
        self.machine.probe.turn_paddle(number, value)
        self._shadow(PADDL0 + number, value)

    def set_console(self, bit: int, pressed: bool) -> None:
        self._console = self._console | bit if pressed else self._console & ~bit
        self.force(CONSOL, self._console ^ 7 if self._console else None)

    def why_keys_are_ignored(self) -> str | None:
        """Say how the program has disabled the keyboard, or return None if it hasn't."""
        machine = self.machine
        if not machine.memory[POKMSK] & _KEY_IRQ:
            return "it has switched the keyboard's interrupt off in POKMSK (16)"
        if machine.settings.machine != "800" and machine.memory[KEYDIS]:
            return "it has switched the keyboard off with KEYDIS (621)"
        return None

    def why_controllers_are_ignored(self) -> str | None:
        """Say how the program has stopped the OS from reading the controllers, if it has."""
        machine = self.machine
        if self._is_held_up:
            return "it has set CRITIC (66), so the OS no longer reads the controllers"
        if machine.probe.has_skipped_system_blank:
            return "its own vertical blank skips the OS's, which reads the controllers"
        # Asking the chip costs an exchange, so it is done once for each place that reads.
        if machine.site not in self._has_vertical_blank:
            if not machine.monitor.chip_registers("ANTIC")["NMIEN"] & _VERTICAL_BLANK_ON:
                return "it has switched off the vertical blank, which reads the controllers"
            self._has_vertical_blank.add(machine.site)
        return None

    def strike(self, key: Keystroke) -> None:
        """Latch the key's code and raise its interrupt."""
        machine = self.machine
        self.force(KBCODE, key.code)
        if machine.has_os and machine.memory[POKMSK] & _KEY_IRQ:
            machine.probe.translate_key(key.code, key.character)
            # The OS would take the same key twice in quick succession for a bouncing contact.
            self._shadow(KEYDEL, 0)
            machine.probe.interrupt(machine.word(VKEYBD))

    def hold_key(self, key: Keystroke) -> None:
        """Let the program see that the key is still down."""
        self.force(SKSTAT, skstat_with(key))

    def release_key(self) -> None:
        self.force(SKSTAT, None)

    def clear_key_timers(self) -> None:
        """Do at once what the OS does in the frames after a key is let go."""
        self._shadow(KEYDEL, 0)
        self._shadow(SRTIMR, 0)

    def press_break(self) -> None:
        machine = self.machine
        if machine.has_os and machine.memory[POKMSK] & _BREAK_IRQ:
            if handler := machine.word(VBRKKY):
                machine.probe.interrupt(handler)
            else:
                # The first revision of the 800's OS has no vector for it.
                machine.poke(BRKKEY, 0)

    def force(self, register: int, value: int | None) -> None:
        """Make a chip's register read as `value` by turning it into ROM. None restores it."""
        self.machine.monitor.set_kind(register, register, "HARDWARE" if value is None else "ROM")
        if value is not None:
            self.machine.poke(register, value)

    @property
    def _is_held_up(self) -> bool:
        """Whether the OS is skipping the part of its vertical blank that copies the controllers."""
        return self.machine.memory[CRITIC] != 0

    def _shadow(self, address: int, value: int) -> None:
        # The OS copies the chips only once a frame, and the program may be about to look.
        if self.machine.has_os and self.machine.memory[address] != value:
            self.machine.poke(address, value)
