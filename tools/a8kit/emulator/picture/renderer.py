"""Gets a machine's picture by loading its state into a second emulator, which draws a frame.

Where the host has Linux's /proc, the frame is read from the emulator's memory. Elsewhere SDL 2
is asked to save what it would show. Neither is trusted until it returns a test card exactly.

Memory is ahead of the screen: what a program has just printed isn't drawn yet. Drawing it
takes emulated time, which the renderer spends so that the machine needn't.
"""

import os
import shutil
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from PIL import Image

from a8kit.emulator.atari800.configure import disk_name
from a8kit.emulator.atari800.monitor import Beam, JammedError, Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.events import RandomDrawn
from a8kit.emulator.machine import Machine
from a8kit.emulator.probe.installer import Tracing
from a8kit.emulator.probe.probe import Probe
from a8kit.files.settings import Settings
from a8kit.memory_map import PRIOR
from a8kit.palette import palette

WIDTH, HEIGHT = 336, 240
BELOW_PICTURE = 250
"""A scanline at which the frame is complete, and the vertical blank has begun."""

_SCRATCH = 0x600
_HPOSP0, _GRAFP0, _COLPM0, _COLBK = 0xD000, 0xD00D, 0xD012, 0xD01A
# The test card is a background, with a player as a bar down the middle.
_PAPER, _INK = b"\x5a", b"\xc6"
_CARD_REGISTERS = {_COLBK: _PAPER, _COLPM0: _INK, _HPOSP0: b"\x7c", _GRAFP0: b"\xff"}
_CARD_ROW = _PAPER * 160 + _INK * 16 + _PAPER * 160

_NMI_VECTOR = 0xFFFA
_RTI, _RTI_ADDRESS = b"\x40", 0x6FF
_NMI_CYCLE = 12
_MOST_STOPS = 200


_ABOVE_PICTURE = 4
_PICTURE_START = Beam(8, 0)
_VERTICAL_BLANK = Beam(248, _NMI_CYCLE)


class FrameGrabber(Monitor, ABC):
    @abstractmethod
    def pixels(self) -> bytes:
        """The palette indexes of the last frame, row by row. Stop at BELOW_PICTURE first."""

    def idle(self) -> None:
        """Put the CPU in an empty loop that only an NMI can interrupt."""
        self.write(_SCRATCH, b"\x4c" + _SCRATCH.to_bytes(2, "little"))
        self.jump(_SCRATCH)

    def passes_test_card(self) -> bool:
        for register, value in _CARD_REGISTERS.items():
            self.write(register, value)
        self.idle()
        self.break_at_scanline(BELOW_PICTURE)
        self.resume()
        try:
            return self.pixels() == _CARD_ROW * HEIGHT
        except (OSError, LookupError):
            return False


class MemoryViewer(FrameGrabber):
    _ROW_SPACING = 384
    _place: tuple[Path, int] | None = None

    def pixels(self) -> bytes:
        self._place = self._place or self._find_test_card()
        process, address = self._place
        with open(process / "mem", "rb", buffering=0) as memory:
            return self._crop(os.pread(memory.fileno(), self._ROW_SPACING * HEIGHT, address))

    def _crop(self, rows: bytes) -> bytes:
        return b"".join(rows[at : at + WIDTH] for at in range(0, len(rows), self._ROW_SPACING))

    def _find_test_card(self) -> tuple[Path, int]:
        process = self._own_process()
        with open(process / "mem", "rb", buffering=0) as memory:
            for start, end in _allocations(process):
                data = os.pread(memory.fileno(), end - start, start)
                if (offset := data.find(_CARD_ROW)) >= 0:
                    return process, start + offset
        raise LookupError("the test card is not in the emulator's memory")

    def _own_process(self) -> Path:
        """Find the emulator's folder in /proc.

        The emulator names itself, since the process that we started may be a wrapper.
        """
        self.load_own_status(_SCRATCH + 0x10, 0x10)
        number = bytes(self.memory[_SCRATCH + 0x10 : _SCRATCH + 0x20]).partition(b" ")[0]
        if number.isdigit():
            process = Path("/proc", number.decode())
            # In a container of its own, its number is some other process's out here.
            if (process / "cwd").samefile(self.folder):
                return process
        raise LookupError("the emulator is not in /proc")


def _allocations(process: Path) -> Iterator[tuple[int, int]]:
    """The writable memory that belongs to no file. The heap comes first, as the likeliest."""
    lines = (process / "maps").read_bytes().splitlines()
    for line in sorted(lines, key=lambda line: not line.endswith(b"[heap]")):
        span, access, _, _, inode = line.split()[:5]
        if access.startswith(b"rw") and inode == b"0":
            start, end = span.split(b"-")
            yield int(start, 16), int(end, 16)


class SdlViewer(FrameGrabber):
    _PLAIN_WINDOW = (
        f"-windowed -win-width {WIDTH} -win-height {HEIGHT} -horiz-area tv -vert-area full "
        "-stretch none -image-aspect none -scanlines 0 -bpp 32 -no-video-accel"
    )

    def __init__(self, settings: Settings) -> None:
        save_frames = {"SDL_VIDEODRIVER": "dummy", "SDL_VIDEO_DUMMY_SAVE_FRAMES": "1"}
        super().__init__(settings, arguments=self._PLAIN_WINDOW.split(), environment=save_frames)
        colours = Image.frombytes("RGB", (256, 1), palette(settings.video))
        self._indexes = {colour: index for index, colour in enumerate(_packed(colours))}

    def pixels(self) -> bytes:
        for old in self.folder.glob("SDL_window*"):
            old.unlink()
        # On leaving the monitor, the emulator opens a new window and paints the frame in it.
        self.resume()
        saved = sorted(self.folder.glob("SDL_window*"), key=lambda file: file.name.split("-")[1])
        with Image.open(saved[-1]) as window:
            return bytes(map(self._indexes.__getitem__, _packed(window)))


def _packed(image: Image.Image) -> memoryview:
    """Each pixel's colour as one number."""
    return memoryview(image.convert("RGBA").tobytes()).cast("I")


VIEWERS = (MemoryViewer, SdlViewer) if os.path.exists("/proc/self/mem") else (SdlViewer,)


def open_viewer(settings: Settings) -> FrameGrabber:
    """Start the first kind of viewer that works here, and leave it at BELOW_PICTURE."""
    for kind in VIEWERS:
        with ExitStack() as on_failure:
            viewer = on_failure.enter_context(closing(kind(settings)))
            if viewer.passes_test_card():
                on_failure.pop_all()
                return viewer
    raise EmulatorError(
        "cannot take a picture: that needs an atari800 built with SDL 2, "
        "or a Linux that lets a process read its child's memory in /proc"
    )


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
        """The palette indexes of a frame drawn from memory as it is, with the program halted."""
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
        """Seed POKEY's random generator.

        RANDOM starts from the host's clock, and no state holds it. The probe's start sets it.
        """
        viewer = self._viewer
        self._probe.install_unhooked()
        viewer.break_at_scanline(None)
        self._probe.run_start()
        viewer.idle()
        self._run_to(BELOW_PICTURE)

    def _line_up(self, beam: Beam, state: bytes) -> None:
        """Run the viewer to the machine's beam position, which a saved state doesn't hold.

        Within the picture, the emulator must have come there by the same display list. If not, it
        loses or repeats an interrupt, and colours that count interrupts end up in wrong rows.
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
