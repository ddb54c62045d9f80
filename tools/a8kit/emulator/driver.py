"""The inner interface to a running machine. `Atari` is its public face, and the tools share it."""

import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import dataclass

from a8kit.coverage.coverage import Coverage
from a8kit.emulator.devices.printer import Printer
from a8kit.emulator.devices.watching import Watcher
from a8kit.emulator.input.inputs import Inputs
from a8kit.emulator.input.press import PressState
from a8kit.emulator.machine import Machine
from a8kit.emulator.probe.installer import Tracing
from a8kit.emulator.snapshots import Moment, Snapshot
from a8kit.emulator.sources import Sources
from a8kit.emulator.spares import Spares
from a8kit.emulator.tracer import Sampler, Tracer, tracing_for
from a8kit.emulator.twin import Twin
from a8kit.emulator.waiting.new_text import whole_pattern
from a8kit.emulator.waiting.waits import Waits
from a8kit.files.launch import Launch
from a8kit.files.settings import Settings


@dataclass(frozen=True)
class Checkpoint:
    """A saved state of a run, taken at the very statement where the program waits for input.

    Unlike a `Snapshot`, taking one runs nothing, and it keeps what is known of the input loop. So
    after a restore, the next input is taken exactly as it would have been. It can be passed to
    another process.
    """

    moment: Moment
    press: PressState | None


class Driver:
    """One run of a machine, from switching on to switching off.

    `machine` runs frames and has subscribers, `waits` runs until something holds, and `inputs`
    presses the controls when the program is ready for them.
    """

    def __init__(
        self,
        launch: Launch,
        settings: Settings,
        spares: Spares,
        coverage: Coverage | None,
        save_failure_picture: Callable[[], str],
    ) -> None:
        disks = launch.disks
        self.sources = Sources(launch)
        emulator = spares.emulator(settings, disks)
        tracing = tracing_for(coverage, launch)
        self.machine = Machine(settings, disks, tracing, emulator=emulator)
        self._twin = twin = Twin(self.machine, spares)
        self.waits = Waits(self.machine, twin, self.sources, save_failure_picture)
        self.tracer = None
        if coverage and tracing is Tracing.OFF:
            Sampler(self.machine, self.sources, coverage)
        elif coverage:
            self.tracer = Tracer(self.machine, self.sources, coverage, tracing)
        self.inputs = Inputs(self.machine, self.waits, twin)
        self.printer = Printer(self.machine)
        self.watcher: Watcher | None = None
        self._launch = launch

    def watch(self) -> Watcher:
        """Follow the machine's output from now on, if that has not begun already."""
        if self.watcher is None:
            self.watcher = Watcher(self.machine, self.waits, self.printer, self._launch)
        return self.watcher

    def close(self) -> None:
        with self.machine, closing(self._twin):
            if self.watcher:
                self.watcher.close()
            if self.tracer:
                self.tracer.close()

    def checkpoint(self) -> Checkpoint:
        return Checkpoint(self.machine.moment(), self.inputs.unfinished_press())

    def snapshot(self) -> Snapshot:
        """Run to the end of the frame, and return a snapshot that includes any unfinished press."""
        return self.machine.snapshot()._replace(press=self.inputs.unfinished_press())

    def restore(self, place: Checkpoint | Snapshot) -> None:
        """Go back to a checkpoint or a snapshot. Only a checkpoint rewinds the frame count."""
        if isinstance(place, Snapshot):
            self.machine.prepare_to_load(place)
        if self.tracer:
            self.tracer.flush()
        if isinstance(place, Snapshot):
            self.machine.load(place)
        else:
            self.machine.return_to(place.moment)
        if self.tracer:
            self.tracer.restart()
        self.inputs.go_on_with(place.press if isinstance(place.press, PressState) else None)
        self.waits.new_text.start_afresh()
        if self.watcher:
            self.watcher.restart()

    def has_appeared(self, text: str, *, whole: bool = False) -> bool:
        """Whether `Atari.expect` would find this text at once. A later search still finds it."""
        self.waits.new_text.transcript.start_search()
        return self.waits.new_text.find(text_pattern(text, whole)) is not None


def text_pattern(text: str, whole: bool) -> re.Pattern[str]:
    """The pattern that `Atari.expect` looks for, given plain text."""
    return whole_pattern(text) if whole else re.compile(re.escape(text))
