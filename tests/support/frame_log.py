"""The emulator's own word on each frame: the Adler-32 that its -record option logs."""

import gzip
import re
import zlib
from contextlib import contextmanager
from unittest.mock import patch

from a8kit.emulator.atari800 import process
from a8kit.emulator.atari800.video import UnseenVideo
from a8kit.emulator.picture.camera import take_picture


@contextmanager
def logging_frames():
    """An emulator that is started in this block shows every frame, and logs it."""
    with (
        patch.object(process, "HEADLESS", (*process.HEADLESS, "-refresh", "1", "-record", "log")),
        # On sdl2-compat, the off-screen OpenGL output crashes if it has to show every frame.
        patch.object(process, "unseen_video", lambda _: UnseenVideo()),
    ):
        yield


def machine_of(atari):
    return atari._running.machine


def frame_that_comes_next(machine):
    """What `machine.frame` will be when the next whole frame has been drawn."""
    return machine.frame + (2 if (8, 0) <= machine.monitor.beam() < (248, 12) else 1)


def read_log(machine):
    """End the run, since the log is buffered until then, and give each frame's checksum."""
    machine.run(3)
    # A frame is logged when the next one begins, and the probe must not stop short of that.
    machine.monitor.break_at(0)
    machine.monitor.break_at_scanline(4)
    machine.monitor.resume()
    emulator = machine.monitor._process._child
    emulator.stdin.write(b"QUIT\n")
    emulator.wait(30)
    log = gzip.decompress((machine.monitor.folder / "log").read_bytes())
    newest_first = reversed(re.findall(rb"\b[0-9A-F]{8}\b", log))
    return {machine.frame - age: int(digits, 16) for age, digits in enumerate(newest_first)}


class Album:
    """Takes pictures of a run that logs its frames, and then holds them against the log."""

    def __init__(self, atari):
        self._machine = machine_of(atari)
        self._checksums = []

    def take(self):
        picture = take_picture(self._machine)
        frame = frame_that_comes_next(self._machine)
        self._checksums.append((frame, zlib.adler32(picture.tobytes())))
        return picture

    def wrong_frames(self):
        assert self._checksums
        log = read_log(self._machine)
        return [frame for frame, checksum in self._checksums if log[frame] != checksum]
