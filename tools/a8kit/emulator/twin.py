"""Runs a copy of the machine ahead, to see what the program would do. The original stays put."""

from collections.abc import Iterator

from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Control, Printed, TextEvent
from a8kit.emulator.machine import LONGEST_RUN, Machine
from a8kit.emulator.snapshots import Snapshot
from a8kit.emulator.spares import Spares
from a8kit.memory_map import COLCRS, LMARGN

_LONGEST_PAUSE, _PAUSE_STEP = 120, 8


class Twin:
    def __init__(self, machine: Machine, spares: Spares) -> None:
        self._machine, self._spares = machine, spares
        self._ahead: Machine | None = None
        self._state: Snapshot | None = None
        self._captured_at = -1

    def close(self) -> None:
        if self._ahead:
            self._spares.keep_twin(self._ahead)
            self._ahead = None

    def start(self) -> Machine:
        """Put the twin in the machine's present state, and return it."""
        machine = self._machine
        if self._state is None or self._captured_at != machine.monitor.changes:
            self._state, self._captured_at = machine.capture(), machine.monitor.changes
        if self._ahead is None or self._ahead.jam:
            self.close()
            self._ahead = self._spares.twin(machine.settings, self._state.disks)
        else:
            self._ahead.probe.park()
        ahead = self._ahead
        ahead.load(self._state)
        ahead.site = machine.site
        ahead.clock.restart(machine.has_os)
        ahead.report_polls(Control.NONE)
        return ahead

    def frames_until_row_goes_on(self) -> int | None:
        """How long the program pauses before it prints more at the cursor, if it soon does."""
        ahead = self.start()
        start, has_wrapped = ahead.frame, ahead.memory[COLCRS] == ahead.memory[LMARGN]
        printed: list[TextEvent] = []
        with ahead.subscribed_to_text(printed.append):
            next((None for _ in steps(ahead, _LONGEST_PAUSE, _PAUSE_STEP) if printed), None)
        goes_on = printed and (has_wrapped or isinstance(printed[0], Printed))
        return ahead.frame - start if goes_on else None


def steps(
    ahead: Machine, frames: int, step: int = LONGEST_RUN, watch: Control = Control.KEY_WAIT
) -> Iterator[None]:
    """Run `ahead` for up to `frames`, yielding after every `step` frames and at each earlier stop.

    It ends early if the program waits for a key in the OS, has an uncaught error, or jams.
    """
    start = ahead.frame
    while not (ahead.is_blocked or ahead.uncaught) and (left := start + frames - ahead.frame) > 0:
        try:
            ahead.run(min(left, step), watch)
        except JamError:
            return
        yield
