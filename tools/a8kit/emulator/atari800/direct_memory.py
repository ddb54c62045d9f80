"""Reads the emulator's own variables, the Atari's memory among them, through Linux's /proc.

A host without /proc, or one that doesn't let a process read its child, simply yields nothing.
"""

import os
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple, Self

_array_offsets: dict[str, int] = {}
"""By executable. A search reads megabytes, and the array has one place in all its processes."""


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


class DirectMemory:
    """The array in which the emulator keeps the Atari's address space."""

    def __init__(self, file: Path, address: int) -> None:
        self._descriptor = os.open(file, os.O_RDONLY)
        self._address = address

    @classmethod
    def find(cls, pid: int, contents: bytearray) -> Self | None:
        """`contents` is all that the array holds now."""
        for data in static_data(pid):
            offset = _offset_of(contents, data)
            if offset is not None:
                with suppress(OSError):
                    return cls(data.file, data.span[offset])
        return None

    def read_into(self, memory: bytearray) -> bool:
        """Tell whether all of it came, as it does while the emulator lives."""
        try:
            return os.preadv(self._descriptor, [memory], self._address) == len(memory)
        except OSError:
            return False

    def close(self) -> None:
        os.close(self._descriptor)


def _offset_of(contents: bytearray, data: StaticData) -> int | None:
    offset = _array_offsets.get(data.executable)
    if offset is not None and data.read(slice(offset, offset + len(contents))) == contents:
        return offset
    variables = data.read()
    offset = variables.find(contents)
    # A second copy would leave it in doubt which of them the emulator uses.
    if offset < 0 or variables.find(contents, offset + 1) >= 0:
        return None
    _array_offsets[data.executable] = offset
    return offset
