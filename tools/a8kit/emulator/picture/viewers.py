"""Emulators that give up the frame they have drawn, for which the monitor has no command.

Where the host has Linux's /proc, the frame is read from the emulator's memory. Elsewhere SDL 2
is asked to save what it would show. Neither is trusted until it returns a test card exactly.
"""

import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import ExitStack, closing
from pathlib import Path

from PIL import Image

from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.picture.palette import palette
from a8kit.files.settings import Settings

WIDTH, HEIGHT = 336, 240
BELOW_PICTURE = 250
"""A scanline at which the frame is complete, and the vertical blank has begun."""

_SCRATCH = 0x600
_HPOSP0, _GRAFP0, _COLPM0, _COLBK = 0xD000, 0xD00D, 0xD012, 0xD01A
# The test card is a background, with a player as a bar down the middle.
_PAPER, _INK = b"\x5a", b"\xc6"
_CARD_REGISTERS = {_COLBK: _PAPER, _COLPM0: _INK, _HPOSP0: b"\x7c", _GRAFP0: b"\xff"}
_CARD_ROW = _PAPER * 160 + _INK * 16 + _PAPER * 160


class Viewer(Monitor, ABC):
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


class MemoryViewer(Viewer):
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
        """The emulator names itself, since the process that we started may be a wrapper."""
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


class SdlViewer(Viewer):
    _PLAIN_WINDOW = (
        f"-windowed -win-width {WIDTH} -win-height {HEIGHT} -horiz-area tv -vert-area full "
        "-stretch none -image-aspect none -scanlines 0 -bpp 32"
    )

    def __init__(self, settings: Settings) -> None:
        save_frames = {"SDL_VIDEO_DUMMY_SAVE_FRAMES": "1"}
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


def open_viewer(settings: Settings) -> Viewer:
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
