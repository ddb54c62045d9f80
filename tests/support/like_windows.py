"""The a8kit command, in a Python that lacks what Windows lacks and can't replace an open file."""

import os
import signal
import subprocess  # noqa: F401  On POSIX it needs fcntl, so it is imported before that goes.
import sys
from pathlib import Path

# This folder's modules would hide the standard library's.
sys.path[:] = [it for it in sys.path if Path(it) != Path(__file__).parent]
sys.modules.update(dict.fromkeys(("fcntl", "termios", "tty", "pty", "pwd", "resource")))
for name in ("fchmod", "fork", "getuid", "killpg", "mkfifo", "pread", "sched_getaffinity"):
    vars(os).pop(name, None)
os.process_cpu_count = os.cpu_count
del signal.SIGHUP, signal.SIGQUIT
_replace = os.replace


def replace_unless_open(source, target):
    for descriptor in Path("/dev/fd").iterdir():
        if descriptor.exists() and Path(target).exists() and descriptor.samefile(target):
            raise PermissionError(13, "Access is denied")
    _replace(source, target)


os.replace = replace_unless_open

if __name__ == "__main__":
    from a8kit.cli import main

    main(prog_name="a8kit")
