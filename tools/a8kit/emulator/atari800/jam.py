"""Finds out that the CPU has jammed, where, and what was in memory.

On an illegal instruction atari800 opens a menu in its unseen window. It prints nothing, and its
monitor is out of reach. On Linux the menu's text and the Atari's memory can be read from /proc.
"""

import re
from typing import NamedTuple

from a8kit.emulator.atari800.process import static_data
from a8kit.memory_map import MEMORY_SIZE

_MENU_TEXT = re.compile(rb" \(CIM\) at address \$([0-9A-F]{4})")
# The probe's code never changes, so it tells the Atari's memory from the emulator's other data.
_LANDMARK = slice(0xD304, 0xD344)


class Jam(NamedTuple):
    address: int | None
    """Where the CPU jammed, or None if the host can't read the emulator's memory."""
    memory: bytes


def find_jam(pid: int, last_memory: bytearray) -> Jam | None:
    """Search the memory of an emulator that doesn't answer for a CPU jam. None if none is found.

    `pid` may be that of a wrapper script. `last_memory` is the Atari's memory at the last stop.
    """
    for variables in static_data(pid):
        data = variables.read()
        if menu := _MENU_TEXT.search(data):
            start = data.find(last_memory[_LANDMARK]) - _LANDMARK.start
            memory = data[start : start + MEMORY_SIZE] if start >= 0 else bytes(last_memory)
            return Jam(int(menu[1], 16), memory)
    return None
