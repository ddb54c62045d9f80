"""A player at a terminal, whose keys come at set frames and not at the mercy of the clock."""

from a8kit.emulator.atari import driver_of
from a8kit.emulator.live.key_queue import KeyQueue
from a8kit.emulator.live.press_watcher import PressWatcher


def play_by_hand(atari, keys_by_frame, last_frame):
    machine = driver_of(atari).machine
    watcher = PressWatcher(machine)
    key_queue, to_come = KeyQueue(machine, watcher), dict(keys_by_frame)

    def press_those_due(_):
        for frame in [it for it in to_come if it <= machine.frame]:
            key_queue.take(to_come.pop(frame))

    machine.subscribe(press_those_due, every=1)
    while machine.frame < last_frame:
        key_queue.step()
    return watcher.account(machine.frame)
