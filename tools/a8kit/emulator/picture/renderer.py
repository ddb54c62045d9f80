"""A second emulator that takes on a machine's state, and draws the frame that comes next.

Memory is ahead of the screen: what a program has just printed isn't drawn yet. Drawing it
takes emulated time, which the renderer spends so that the machine needn't.
"""

import shutil
from collections import deque

from a8kit.emulator.atari800.configure import disk_name
from a8kit.emulator.atari800.monitor import Beam, JammedError
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.picture.viewers import BELOW_PICTURE, open_viewer
from a8kit.emulator.probe.events import RandomDrawn
from a8kit.emulator.probe.installer import Tracing
from a8kit.emulator.probe.probe import Probe
from a8kit.memory_map import PRIOR

_NMI_VECTOR = 0xFFFA
_RTI, _RTI_ADDRESS = b"\x40", 0x6FF
_NMI_CYCLE = 12
_MOST_STOPS = 200


_ABOVE_PICTURE = 4
_PICTURE_START = Beam(8, 0)
_VERTICAL_BLANK = Beam(248, _NMI_CYCLE)


class Renderer:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._dictated: deque[bytes] = deque()
        self._open_viewer()

    def _open_viewer(self) -> None:
        self._viewer = open_viewer(self._machine.settings._replace(collisions=True))
        self._probe = Probe(self._viewer, self._machine.settings, Tracing.OFF)
        self._stops = 0
        try:
            self._seed_random()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._viewer.close()

    def next_frame(self) -> bytes:
        """The palette indexes of the next frame that the machine will draw from its top."""
        try:
            return self._draw(is_still=False)
        except JammedError:
            # The machine is about to jam too, but it is for the machine to report that.
            self._viewer.close()
            self._open_viewer()
            return self._draw(is_still=True)

    def still_frame(self) -> bytes:
        """The picture that memory makes now, with the program held where it is."""
        return self._draw(is_still=True)

    def _draw(self, *, is_still: bool) -> bytes:
        if self._stops >= self._viewer.stops_in_a_life:
            self._viewer.close()
            self._open_viewer()
        machine, viewer = self._machine, self._viewer
        beam, state = machine.monitor.beam(), machine.monitor.save_state()
        for drive in range(1, machine.drives + 1):
            name = disk_name(drive)
            shutil.copyfile(machine.monitor.folder / name, viewer.folder / name)
        self._line_up(beam, state)
        viewer.load_state(state)
        # The emulator works out what covers what only when PRIOR changes, and not on loading.
        priorities = machine.monitor.chip_registers("GTIA")["PRIOR"]
        viewer.write(PRIOR, bytes([priorities ^ 0x0F]))
        viewer.write(PRIOR, bytes([priorities]))
        if is_still:
            viewer.idle()
        self._probe.interpreter = machine.interpreter
        self._probe.stand_down()
        self._dictated = machine.dictated.copy()
        self._probe.dictate(bool(self._dictated))
        if beam >= _PICTURE_START:
            self._run_to(_ABOVE_PICTURE)
        self._run_to(BELOW_PICTURE)
        return viewer.pixels()

    def _seed_random(self) -> None:
        """RANDOM starts from the host's clock, and no state holds it. The probe's start sets it."""
        viewer = self._viewer
        self._probe.install_unhooked()
        viewer.break_at_scanline(None)
        self._probe.run_start()
        viewer.idle()
        self._run_to(BELOW_PICTURE)

    def _line_up(self, beam: Beam, state: bytes) -> None:
        """Go to the machine's place in the frame, since a state doesn't bring that with it.

        Within the picture, the emulator must have come there by the same display list. If not,
        it loses or repeats an interrupt, and colours that count interrupts end up in wrong rows.
        """
        viewer = self._viewer
        if beam >= _VERTICAL_BLANK:
            return
        viewer.load_state(state)
        viewer.idle()
        viewer.write(_RTI_ADDRESS, _RTI)
        viewer.write(_NMI_VECTOR, _RTI_ADDRESS.to_bytes(2, "little"))
        # The emulator passes the rest of this frame as blank lines, having been below the picture.
        self._run_to(BELOW_PICTURE)
        self._run_to(_ABOVE_PICTURE)
        if beam >= _PICTURE_START:
            # The display list was left half done. A frame takes it back to its start.
            self._run_to(BELOW_PICTURE)
            self._run_to(beam.line, _NMI_CYCLE if beam.cycle >= _NMI_CYCLE else 0)

    def _run_to(self, line: int, cycle: int = 0) -> None:
        viewer = self._viewer
        viewer.break_at_scanline(line)
        for _ in range(_MOST_STOPS):
            _, _, stop = self._probe.resume()
            self._stops += 1
            if isinstance(stop, RandomDrawn):
                self._dictate_rnd()
            beam = viewer.beam()
            if beam.line == line and beam.cycle >= cycle:
                return
        raise EmulatorError(f"cannot take a picture: the emulator never stops at scanline {line}")

    def _dictate_rnd(self) -> None:
        if self._dictated:
            self._probe.replace_rnd(self._dictated.popleft())
        self._probe.dictate(bool(self._dictated))
