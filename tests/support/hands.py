"""A player at a terminal, whose keys come at set frames and not at the mercy of the clock."""

from a8kit.emulator.atari import driver_of
from a8kit.runner.play.hands import Hands
from a8kit.runner.play.witness import Witness


def play_by_hand(atari, keys_by_frame, last_frame):
    machine = driver_of(atari).machine
    witness = Witness(machine)
    hands, to_come = Hands(machine, witness), dict(keys_by_frame)

    def press_those_due(_):
        for frame in [it for it in to_come if it <= machine.frame]:
            hands.take(to_come.pop(frame))

    machine.subscribe(press_those_due, every=1)
    while machine.frame < last_frame:
        hands.step()
    return witness.account(machine.frame)
