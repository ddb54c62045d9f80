"""Reads the emulator's own variables, the Atari's memory among them, through Linux's /proc.

A host without /proc, or one that doesn't let a process read its child, simply yields nothing.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple


class StaticData(NamedTuple):
    """Where the variables of one process's executable are."""

    executable: str
    file: Path
    """The process's whole address space."""
    span: range

    def read(self, part: slice = slice(None)) -> bytes:
        """No bytes, if they can't be read."""
        span = self.span[part]
        with suppress(OSError), open(self.file, "rb", buffering=0) as memory:
            return os.pread(memory.fileno(), len(span), span.start)
        return b""


def static_data(pid: int) -> Iterator[StaticData]:
    """Of this process and its descendants, since it may be a script that starts the emulator."""
    process = Path("/proc", str(pid))
    with suppress(OSError):
        yield _locate_static_data(process)
    with suppress(OSError):
        for child in (process / "task" / str(pid) / "children").read_text().split():
            yield from static_data(int(child))


def _locate_static_data(process: Path) -> StaticData:
    """They are in the executable's last writable mapping, and the one that continues it."""
    executable = os.readlink(process / "exe")
    start = end = 0
    for line in (process / "maps").read_bytes().splitlines():
        span, access = line.split()[:2]
        first, last = (int(address, 16) for address in span.split(b"-"))
        if access.startswith(b"rw") and line.endswith(os.fsencode(executable)):
            start, end = first, last
        elif first == end:
            end = last
            break
    return StaticData(executable, process / "mem", range(start, end))
