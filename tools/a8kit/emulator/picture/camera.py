"""Pictures of the screen: one as a PNG, a run as a GIF, or a comparison with a golden file."""

import difflib
import io
import os
from contextlib import closing, suppress
from pathlib import Path
from types import TracebackType
from typing import Self

from PIL import Image

from a8kit.diagnostics import A8Error, StrPath, printable
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.events import Event, KeyAwaited
from a8kit.emulator.machine import Machine
from a8kit.emulator.picture.gif import Gif
from a8kit.emulator.picture.renderer import HEIGHT, WIDTH, Renderer
from a8kit.files.file import SizeLimit, open_host_file
from a8kit.files.outputs import write_output
from a8kit.palette import palette

GIF_SIZE_LIMIT = 16 << 20

_FRAMES_APART = 3
"""The frames between two pictures. It is odd, so that sprites which take turns are all seen."""
_FEWEST_FRAMES_APART = 2
"""The least frames between two pictures. GIF viewers slow down any under a fiftieth of a second."""
_LAST_HOLD = 100

_SIZE_LIMIT = 1 << 20


def take_picture(machine: Machine) -> Image.Image:
    """Draw the next whole frame as a palette image, without running the machine itself."""
    with closing(Renderer(machine)) as renderer:
        picture = Image.frombytes("P", (WIDTH, HEIGHT), renderer.next_frame())
    picture.putpalette(palette(machine.settings.video))
    return picture


def save_picture(machine: Machine, path: StrPath) -> None:
    file = io.BytesIO()
    take_picture(machine).save(file, "PNG")
    write_output(path, file.getvalue())


class Recorder:
    """Saves what the machine shows during a `with` block as a GIF, even if the block fails."""

    def __init__(self, machine: Machine, path: StrPath) -> None:
        self._machine = machine
        self._path = path

    def __enter__(self) -> Self:
        machine = self._machine
        self._start_afresh(machine.frame)
        self._is_booting = machine.frame == 0
        self._last_picture = b""
        self._left_by_boot: bytes | None = None
        """What the boot left on the screen. The GIF starts again when that first changes."""
        self._renderer = Renderer(machine)
        try:
            self._shoot(machine.frame)
        except BaseException:
            self._renderer.close()
            raise
        machine.subscribe(self._on_stop, every=_FRAMES_APART)
        return self

    def __exit__(
        self, kind: type[BaseException] | None, _: BaseException | None, __: TracebackType | None
    ) -> None:
        self._machine.unsubscribe(self._on_stop)

        # If the machine is off or has died, the last picture that we have must do.
        with closing(self._renderer), suppress(EmulatorError):
            self._shoot(max(self._machine.frame, self._last_frame + _FEWEST_FRAMES_APART))
        if kind is None:
            self._save()
        else:
            # The block's own failure is the one to hear of.
            with suppress(A8Error):
                self._save()

    def _start_afresh(self, frame: int) -> None:
        self._gif = Gif((WIDTH, HEIGHT), palette(self._machine.settings.video))
        self._first_frame = frame
        self._is_cut_short = False

    def _on_stop(self, event: Event) -> None:
        # The boot is cut once a BASIC program runs, unless something has asked for a key first.
        if self._is_booting and self._machine.line is not None:
            self._is_booting, self._left_by_boot = False, self._last_picture
        elif isinstance(event, KeyAwaited):
            self._is_booting = False
        if self._machine.frame >= self._last_frame + _FEWEST_FRAMES_APART:
            self._shoot(self._machine.frame)

    def _shoot(self, frame: int) -> None:
        self._is_cut_short = len(self._gif) > GIF_SIZE_LIMIT
        if not self._is_cut_short:
            self._last_picture = self._renderer.next_frame()
            if self._left_by_boot not in (None, self._last_picture):
                self._left_by_boot = None
                self._start_afresh(frame)
            self._gif.show(self._last_picture, self._time_of(frame))
            self._last_frame = frame

    def _time_of(self, frame: int) -> int:
        """A frame's time in hundredths of a second.

        Rounding times, not delays, keeps errors from adding up.
        """
        return round((frame - self._first_frame) * 100 / self._machine.settings.frame_rate)

    def _save(self) -> None:
        end = self._time_of(self._last_frame)
        write_output(self._path, self._gif.finish(end, _LAST_HOLD))
        if self._is_cut_short:
            raise A8Error(
                f"holds only the first {end / 100:.1f} seconds: "
                f"a recording ends at {GIF_SIZE_LIMIT:,} bytes",
                self._path,
            )


def update_golden(machine: Machine, path: StrPath) -> None:
    """Write the screen to a golden file.

    Leave a file that still matches alone, so that only real changes show in git.
    """
    if golden_difference(machine, path) is None:
        return
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    if _is_picture(path):
        save_picture(machine, path)
    else:
        write_output(path, f"{machine.screen.marked}\n".encode())


def golden_difference(machine: Machine, path: StrPath) -> str | None:
    name = os.fspath(path)
    if not os.path.exists(path):
        return f"there is no golden file {name} yet: write it with --atari-update"
    golden = open_host_file(path, SizeLimit(_SIZE_LIMIT, "a golden file")).data
    compare = _picture_difference if _is_picture(path) else _text_difference
    difference = compare(machine, golden)
    if difference is None:
        return None
    return f"the screen differs from {name} (accept it with --atari-update):\n{difference}"


def _is_picture(path: StrPath) -> bool:
    return Path(path).suffix.lower() == ".png"


def _text_difference(machine: Machine, golden: bytes) -> str | None:
    # Editors and git change line ends, trailing blanks and byte order marks as they please.
    text = golden.decode("utf-8-sig", errors="replace").rstrip()
    expected = [row.rstrip() for row in text.splitlines()]
    actual = machine.screen.marked.splitlines()
    if expected == actual:
        return None
    diff = difflib.unified_diff(expected, actual, "golden", "screen", lineterm="")
    return printable("\n".join(diff))


def _picture_difference(machine: Machine, golden: bytes) -> str | None:
    from PIL import Image, ImageChops

    actual = take_picture(machine).convert("RGB")
    try:
        with Image.open(io.BytesIO(golden), formats=["PNG"]) as file:
            if file.size != actual.size:
                return f"the file is {file.width} by {file.height}, not the size of a screenshot"
            expected = file.convert("RGB")
    except (OSError, Image.DecompressionBombError):
        return "the file is not a whole PNG"
    box = ImageChops.difference(expected, actual).getbbox()
    return None if box is None else "pixels differ from ({}, {}) to ({}, {})".format(*box)
