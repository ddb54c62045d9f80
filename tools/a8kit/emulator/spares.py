"""Emulators that are kept ready between runs: starting one takes as long as a small test."""

import os
from collections.abc import Sequence
from contextlib import ExitStack, suppress

from a8kit.emulator.atari800.configure import find_emulator, kind_of, with_protection
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.machine import Machine
from a8kit.files.settings import Settings


class Spares:
    """Keeps emulators ready for the next run and for the next `Twin`.

    A run always gets an emulator that has never run, so no test can leave a trace in the next. A
    twin, the machine that runs ahead, is given a whole state before each use, so it can be reused.

    They are kept by process id, since a forked worker must leave its parent's alone.
    """

    def __init__(self) -> None:
        self._unused: dict[int, Monitor] = {}
        self._twins: dict[int, Machine] = {}
        self._last_kind: object = None

    def emulator(self, settings: Settings, disks: Sequence[bytes]) -> Monitor:
        """Give an emulator that has never run.

        When two runs in a row are of one kind, the emulator for a third is started at once.
        """
        kind = kind_of(find_emulator(), settings, disks)
        monitor = self._started_ahead(kind, settings, disks) or Monitor(settings, disks)
        if kind == self._last_kind:
            # If it can't be started, the run that needs it will say why.
            with suppress(EmulatorError):
                self._unused[os.getpid()] = Monitor(settings, disks, in_background=True)
        self._last_kind = kind
        return monitor

    def _started_ahead(
        self, kind: object, settings: Settings, disks: Sequence[bytes]
    ) -> Monitor | None:
        if monitor := self._unused.pop(os.getpid(), None):
            with ExitStack() as on_failure, suppress(EmulatorError):
                on_failure.callback(monitor.close)
                if monitor.kind == kind:
                    monitor.wait_until_started()
                    # The state with the hooks is loaded next, and that mounts them afresh.
                    monitor.write_disks([with_protection(disk, settings) for disk in disks])
                    on_failure.pop_all()
                    return monitor
        return None

    def twin(self, settings: Settings, disks: Sequence[bytes]) -> Machine:
        """Return an idle machine for running ahead, ready to be given a state."""
        if machine := self._twins.pop(os.getpid(), None):
            if machine.monitor.kind == kind_of(find_emulator(), settings, disks):
                with suppress(EmulatorError):
                    machine.probe.park()
                    return machine
            machine.close()
        machine = Machine(settings, disks, boots=False)
        machine.probe.park()
        return machine

    def keep_twin(self, machine: Machine) -> None:
        if other := self._twins.pop(os.getpid(), None):
            other.close()
        if machine.jam:
            machine.close()
        else:
            self._twins[os.getpid()] = machine

    def close(self) -> None:
        self._last_kind = None
        for kept in (self._unused.pop(os.getpid(), None), self._twins.pop(os.getpid(), None)):
            if kept:
                kept.close()
