"""Reads the emulator's own variables, the Atari's memory among them, through Linux's /proc.

A host without /proc, or one that doesn't let a process read its child, simply yields nothing.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self


class StaticData(NamedTuple):
    """The variables of one process's executable."""

    file: Path
    """The process's whole address space."""
    address: int
    data: bytes


def static_data(pid: int) -> Iterator[StaticData]:
    """Of this process and its descendants, since it may be a script that starts the emulator."""
    process = Path("/proc", str(pid))
    with suppress(OSError):
        yield _read_static_data(process)
    with suppress(OSError):
        for child in (process / "task" / str(pid) / "children").read_text().split():
            yield from static_data(int(child))


def _read_static_data(process: Path) -> StaticData:
    """They are in the executable's last writable mapping, and the one that continues it."""
    executable = os.fsencode(os.readlink(process / "exe"))
    start = end = 0
    for line in (process / "maps").read_bytes().splitlines():
        span, access = line.split()[:2]
        first, last = (int(address, 16) for address in span.split(b"-"))
        if access.startswith(b"rw") and line.endswith(executable):
            start, end = first, last
        elif first == end:
            end = last
            break
    with open(process / "mem", "rb", buffering=0) as memory:
        return StaticData(process / "mem", start, os.pread(memory.fileno(), end - start, start))


class DirectMemory:
    """The array in which the emulator keeps the Atari's address space."""

    def __init__(self, file: Path, address: int) -> None:
        self._descriptor = os.open(file, os.O_RDONLY)
        self._address = address

    @classmethod
    def find(cls, pid: int, contents: bytearray) -> Self | None:
        """`contents` is all that the array holds now. A second copy would leave it in doubt."""
        for file, address, data in static_data(pid):
            offset = data.find(contents)
            if offset >= 0 and data.find(contents, offset + 1) < 0:
                with suppress(OSError):
                    return cls(file, address + offset)
        return None

    def read_into(self, memory: bytearray) -> bool:
        """Tell whether all of it came, as it does while the emulator lives."""
        try:
            return os.preadv(self._descriptor, [memory], self._address) == len(memory)
        except OSError:
            return False

    def close(self) -> None:
        os.close(self._descriptor)
