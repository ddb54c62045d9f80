"""Dictates and notes RND's results, since each BASIC makes other numbers from one seed."""

from random import Random

from a8kit.basic import numbers
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.probe.events import Event, RandomDrawn

_FR0 = slice(0xD4, 0xD4 + numbers.SIZE)


def dictate_for_ever(machine: Machine) -> None:
    """Each number is made from the one before, so a checkpoint needs to keep only the next."""

    def top_up(after: bytes | int) -> None:
        machine.dictated.append(numbers.to_bcd(Random(after).randrange(10**8) / 10**8))

    def on_event(event: Event) -> None:
        if isinstance(event, RandomDrawn) and len(machine.dictated) == 1:
            top_up(machine.dictated[0])

    top_up(machine.settings.seed)
    machine.subscribe(on_event)


def note_draws(machine: Machine) -> list[float]:
    """A list that gets each result of RND from now on. The results are left as they are."""
    draws: list[float] = []

    def on_event(event: Event) -> None:
        if isinstance(event, RandomDrawn):
            # The machine stops at RND only while it has a number to put in the result's place.
            machine.dictated.appendleft(bytes(machine.memory[_FR0]))
            draws.append(numbers.from_bcd(machine.dictated[0]))

    machine.dictated.append(numbers.ZERO)
    machine.subscribe(on_event)
    return draws
