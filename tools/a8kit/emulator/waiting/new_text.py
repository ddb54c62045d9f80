"""Tells text that has appeared since the last input from text that was there before."""

import re

from a8kit import atascii
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.machine.screen import Screen

_CLEAR_SCREEN = 0x7D
_PRINTED = dict(enumerate(atascii.GLYPHS * 2)) | {atascii.EOL: "\n", _CLEAR_SCREEN: "\n"}
_LONGEST_MATCH = 1024


class Freshness:
    """Text is fresh if it was printed, or if the screen shows it more often than it did."""

    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._old = Screen(())
        self._printed_before = 0

    def start_input(self) -> None:
        self._printed_before = self._machine.output_count
        self.continue_input()

    def start_afresh(self) -> None:
        """Everything on the screen is news, and nothing that was printed before."""
        self._printed_before = self._machine.output_count
        self._old = Screen(())

    def continue_input(self) -> None:
        """Before each further key of one input, so that the echo of the last isn't news."""
        self._old = self._machine.screen

    def find(self, pattern: re.Pattern[str], searched: int = 0) -> re.Match[str] | None:
        """`searched` is the machine's `output_count` at an earlier call that found nothing."""
        machine = self._machine
        start = max(self._printed_before, searched - _LONGEST_MATCH)
        if unread := machine.output_count - start:
            printed = machine.output[-unread:].decode("latin-1").translate(_PRINTED)
            if match := pattern.search(printed):
                return match
        screen = machine.screen
        if screen == self._old:
            return None
        if machine.output_count == self._printed_before:
            self._forget_overwritten(screen)
        for match in pattern.finditer(
            "\n".join(screen.rows) if _ends_in_blank(pattern) else screen.text
        ):
            if _count(match[0], screen) > _count(match[0], self._old):
                return match
        return None

    def _forget_overwritten(self, screen: Screen) -> None:
        """Text that was POKEd away is news when it comes back. A row that scrolled is not."""
        self._old = Screen(
            tuple(
                old
                if old in screen.atascii
                else bytes(a if a == b else 0x20 for a, b in zip(old, new, strict=False))
                for old, new in zip(self._old.atascii, screen.atascii, strict=False)
            )
        )


def _ends_in_blank(pattern: re.Pattern[str]) -> bool:
    return pattern.pattern.endswith(" ")


def _count(text: str, screen: Screen) -> int:
    return max(screen.text.count(text), "\n".join(screen.rows).count(text))
