"""Jobs for worker processes, which have to import them unless they are forked."""

import os
import signal

from a8kit.disk import DamagedFileError

changed_by_the_parent = False


def is_forked(_):
    return changed_by_the_parent


def square(index):
    return index * index


def fail_first_and_hang_after(index):
    if index:
        signal.pause()
    raise DamagedFileError("broken", "", b"what is left")


def die(_):
    os.kill(os.getpid(), signal.SIGKILL)
