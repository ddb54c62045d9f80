"""Watching the processes that a test has started. Deadlines here only stop a hang."""

import os
import subprocess
import sysconfig
import time

A8KIT = os.path.join(sysconfig.get_path("scripts"), "a8kit")
_PATIENCE = 60


def eventually(condition):
    deadline = time.monotonic() + _PATIENCE
    while not (result := condition()):
        assert time.monotonic() < deadline, "it never happened"
        time.sleep(0.02)
    return result


def _table():
    listing = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat=,comm="], text=True)
    rows = (line.split(None, 3) for line in listing.splitlines())
    return {int(pid): (int(parent), name) for pid, parent, state, name in rows if "Z" not in state}


def children_of(parent, name=""):
    """A name may have more after it, as in atari800-7.1."""
    return [
        pid
        for pid, (its_parent, command) in _table().items()
        if its_parent == parent and os.path.basename(command).startswith(name)
    ]


def any_alive(pids):
    return bool(_table().keys() & set(pids))
