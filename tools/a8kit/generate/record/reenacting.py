"""Replays a game that was played in the window, to see how the program read each press."""

import zlib
from contextlib import suppress

from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Control
from a8kit.emulator.live.ending import Log
from a8kit.emulator.live.press_watcher import Account, PressRecord, PressWatcher
from a8kit.emulator.live.presses import Press
from a8kit.emulator.machine import Machine
from a8kit.emulator.picture.camera import take_picture
from a8kit.generate.sessions.session import Session

_LONGEST_SEGMENT, _LAST_PICTURES, _FRAMES_TO_DRAW = 30, 30, 4
_STICK_DELAYS = (1, 0, 2)
"""The delays to try for a stick, in frames, the likeliest first.

The OS copies a stick at the end of the frame that logged it.
"""


def reenact(session: Session, log: Log) -> tuple[Account, bool]:
    """Replay a log. Return its `Account`, and whether it ends on a picture that the window showed.

    Watching polls slows a program a little. If that changes the game, it is played once more
    unwatched, for its true ending.
    """
    accounts = []
    for delay in _STICK_DELAYS:
        presses = [
            it._replace(frame=it.frame + (delay if it.verb != "press" else 0)) for it in log.presses
        ]
        watched, is_same_game = _play_again(session, log, presses, is_watched=True)
        if is_same_game:
            return watched, True
        unwatched, is_same_game = _play_again(session, log, presses, is_watched=False)
        accounts.append(unwatched._replace(press_records=watched.press_records))
        if is_same_game:
            return accounts[-1], True
    return accounts[0], False


def _play_again(
    session: Session, log: Log, presses: list[Press], *, is_watched: bool
) -> tuple[Account, bool]:
    session.switch_on()
    machine = session.machine
    watcher = PressWatcher(machine)
    press_records: dict[Press, PressRecord] = {}
    changes = [(it.frame, True, it) for it in presses]
    changes += ((it.frame + max(it.frames, 1), False, it) for it in presses)
    is_same_game = True

    def run_to(frame: int, note: Control = Control.NONE) -> None:
        while (frames := min(frame - machine.frame, _LONGEST_SEGMENT)) > 0:
            if is_watched:
                watcher.run(frames, note=note)
            else:
                machine.run(frames)

    with suppress(JamError):
        for frame, is_down, press in sorted(changes):
            run_to(frame - 1)
            run_to(frame, Control.ANY ^ Control.KEY_WAIT if is_down else Control.NONE)
            if is_down:
                press_records[press] = watcher.put_down(press, poll_may_have_begun=True)
            else:
                watcher.let_go(press_records[press])
        # The picture is of the next whole frame, which must be one that the window still showed.
        run_to(log.last_frame - _FRAMES_TO_DRAW)
        is_same_game = not log.checksums or _checksum(machine) in log.checksums[-_LAST_PICTURES:]
        run_to(log.last_frame)
    return watcher.account(log.last_frame), is_same_game


def _checksum(machine: Machine) -> int:
    return zlib.adler32(take_picture(machine).tobytes())
