"""Explains a compiled program's errors and jams while it is played in the emulator's window.

No driver follows that emulator. It gets a breakpoint on the probe's hook for errors, and writes its
memory to a file there. Another emulator is then given that memory to read.
"""

import re
import time
from collections.abc import Callable
from pathlib import Path

from a8kit.diagnostics import printable
from a8kit.emulator.atari800.jam import find_jam
from a8kit.emulator.atari800.monitor import save_memory
from a8kit.emulator.errors import JamError
from a8kit.emulator.explaining import authors_row, explain
from a8kit.emulator.machine import Machine, Uncaught
from a8kit.emulator.probe.interpreters import Interpreter, settings_for
from a8kit.emulator.probe.layout import IMAGE, IMAGE_START, LABELS
from a8kit.emulator.sources import Sources
from a8kit.files.launch import Launch
from a8kit.memory_map import MEMORY_SIZE

_HOOK = f"{LABELS['on_error']:04X}"
_FILE = "stopped"
_ONLY_THE_PROBE = bytearray(IMAGE_START) + IMAGE.ljust(MEMORY_SIZE - IMAGE_START, b"\0")
_SECONDS_BETWEEN_SEARCHES = 1


class WindowErrors:
    arguments = ("-bpc", _HOOK)
    """What to add to the emulator's command line."""

    def __init__(
        self,
        launch: Launch,
        interpreter: Interpreter,
        folder: Path,
        announce: Callable[[str], None],
    ) -> None:
        """`folder` is the emulator's, which must start from a state that has the probe."""
        self._launch, self._sources, self._interpreter = launch, Sources(launch), interpreter
        self._file = folder / _FILE
        self._announce = announce
        self._jam_address: int | None = None
        self._told_address: int | None = None
        self._next_look = 0.0

    def commands_at_stop(self, printed: str, has_jammed: bool) -> list[str]:
        """What to tell the monitor, given what it printed as it opened."""
        addresses = re.findall(r" PC=(\w{4})", printed)
        if has_jammed and addresses:
            self._jam_address = int(addresses[-1], 16)
        return [save_memory(_FILE)] if has_jammed or _HOOK in addresses else []

    def tell_of_error(self) -> None:
        """Explain the last error, if the emulator has finished writing its memory since."""
        if memory := self._take_memory():
            with self._machine_with(memory) as machine:
                if authors_row(machine, self._sources):
                    error = Uncaught(memory[self._interpreter.error_number_cell], machine.line)
                    self._announce(printable("\n".join(explain(error, machine, self._sources))))

    def tell_of_jam(self, pid: int) -> None:
        """Explain a jam for which the emulator has opened its menu, since that prints nothing."""
        if time.monotonic() < self._next_look:
            return
        self._next_look = time.monotonic() + _SECONDS_BETWEEN_SEARCHES
        jam = find_jam(pid, _ONLY_THE_PROBE)
        if jam and jam.address != self._told_address:
            self._told_address = jam.address
            self._announce(str(self._explained(jam.address, jam.memory)))

    def jam(self) -> JamError | None:
        """Explain the jam of an emulator that has since ended."""
        if not (self._jam_address is not None and (memory := self._take_memory())):
            return None
        return self._explained(self._jam_address, memory)

    def _explained(self, address: int | None, memory: bytes) -> JamError:
        with self._machine_with(memory) as machine:
            return JamError.at(address, machine.line, authors_row(machine, self._sources))

    def _take_memory(self) -> bytes | None:
        if not self._file.exists() or len(memory := self._file.read_bytes()) < MEMORY_SIZE:
            return None
        self._file.unlink()
        return memory

    def _machine_with(self, memory: bytes) -> Machine:
        machine = Machine(settings_for(self._launch), self._launch.disks)
        machine.show_only(memory, self._interpreter)
        return machine
