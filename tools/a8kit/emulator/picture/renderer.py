"""A second emulator that takes on a machine's state, and draws the frame that comes next.

Memory is ahead of the screen: what a program has just printed isn't drawn yet. Drawing it
takes emulated time, which the renderer spends so that the machine needn't.
"""

import re
import shutil
from collections import deque
from typing import NamedTuple

from a8kit.emulator.atari800.configure import disk_name
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.picture.viewers import BELOW_PICTURE, open_viewer
from a8kit.emulator.probe import probe
from a8kit.emulator.probe.probe import AT, TRACE_START, Poll, Stop

_FR0, _PRIOR, _NMI_VECTOR, _RESET_VECTOR = 0xD4, 0xD01B, 0xFFFA, 0xFFFC
_RTI, _RTI_ADDRESS = b"\x40", 0x6FF
_NMI_CYCLE = 12
_MOST_STOPS = 200


class Beam(NamedTuple):
    line: int
    cycle: int


_ABOVE_PICTURE = 4
_PICTURE_START = Beam(8, 0)
_VERTICAL_BLANK = Beam(248, _NMI_CYCLE)


def beam_of(monitor: Monitor) -> Beam:
    line, cycle = re.findall(r"(\d+) +(\d+) A=", monitor.ask("SHOW"))[-1]
    return Beam(int(line), int(cycle))


class Renderer:
    def __init__(self, machine: Machine) -> None:
        self._machine = machine
        self._dictated: deque[bytes] = deque()
        self._open_viewer()

    def _open_viewer(self) -> None:
        self._viewer = open_viewer(self._machine.settings._replace(collisions=True))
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
        if self._stops >= self._viewer.stops_in_a_life:
            self._viewer.close()
            self._open_viewer()
        machine, viewer = self._machine, self._viewer
        beam, state = beam_of(machine.monitor), machine.monitor.save_state()
        for drive in range(1, machine.drives + 1):
            name = disk_name(drive)
            shutil.copyfile(machine.monitor.folder / name, viewer.folder / name)
        self._line_up(beam, state)
        viewer.load_state(state)
        # The emulator works out what covers what only when PRIOR changes, and not on loading.
        priorities = machine.chip_registers("GTIA")["PRIOR"]
        viewer.write(_PRIOR, bytes([priorities ^ 0x0F]))
        viewer.write(_PRIOR, bytes([priorities]))
        # Nobody here waits for polls or empties the trace, which would overflow into the chips.
        viewer.write(AT["watch"], bytes([Poll.NONE]))
        viewer.write(AT["trace_end"], bytes([TRACE_START]))
        self._dictated = machine.dictated.copy()
        viewer.write(AT["dictating"], bytes([bool(self._dictated)]))
        if beam >= _PICTURE_START:
            self._run_to(_ABOVE_PICTURE)
        self._run_to(BELOW_PICTURE)
        return viewer.pixels()

    def _seed_random(self) -> None:
        """RANDOM starts from the host's clock, and no state holds it. The probe's start sets it."""
        viewer = self._viewer
        probe.load(viewer, self._machine.settings.seed, {}, tracing=False)
        reset = int.from_bytes(viewer.memory[_RESET_VECTOR : _RESET_VECTOR + 2], "little")
        viewer.queue(f"BPC {reset:04x}", "BLINE 999")
        viewer.resume()
        viewer.queue(f"BPC {AT['stop']:04x}")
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
        viewer.queue(f"BLINE {line}")
        for _ in range(_MOST_STOPS):
            viewer.resume()
            self._stops += 1
            if (viewer.registers.pc, viewer.registers.a) == (AT["stop"], Stop.RND):
                self._dictate_rnd()
            beam = beam_of(viewer)
            if beam.line == line and beam.cycle >= cycle:
                return
        raise EmulatorError(f"cannot take a picture: the emulator never stops at scanline {line}")

    def _dictate_rnd(self) -> None:
        if self._dictated:
            self._viewer.write(_FR0, self._dictated.popleft())
        self._viewer.write(AT["dictating"], bytes([bool(self._dictated)]))
