"""Runs a headless atari800, exchanges commands with its monitor, and reads its memory.

An exchange is a batch of commands and their output. On a host without /proc, or one that doesn't
let a process read its child, `static_data` finds nothing to read.
"""

import os
import select
import signal
import subprocess
import time
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from a8kit.emulator.atari800.configure import HEADLESS_ENVIRONMENT, find_emulator, kind_of, prepare
from a8kit.emulator.atari800.sandbox import Sandbox
from a8kit.emulator.atari800.video import unseen_video
from a8kit.emulator.errors import EmulatorError, describe_exit
from a8kit.files.settings import Settings
from a8kit.memory_map import MEMORY_SIZE

HEADLESS = (
    *("-turbo", "-nosound", "-nojoystick", "-no-video-accel", "-refresh", "2000000000"),
    # The emulator makes its unseen window afresh after every stop. So the window is small, and
    # has 16 bits a pixel, since with 8 it would work out a palette each time too.
    *("-bpp", "16", "-stretch", "none", "-horiz-area", "160", "-vert-area", "100"),
)

FIFO = "m"
"""The pipe in the sandbox to which all of memory is written at the end of an exchange."""

# The emulator keeps every command in a history. On SDL 2 it also loses a renderer at each stop,
# which makes every later stop slower.
_LIFE_ON_SDL_1, _LIFE_ON_SDL_2 = 8_000, 2_000
_SECONDS_TO_QUIT = 5


class StaticData(NamedTuple):
    """The address range of a host process's static variables (its data and BSS)."""

    executable: str
    file: Path
    """The process's /proc/PID/mem."""
    span: range

    def read(self, part: slice = slice(None)) -> bytes:
        """Read a range of the process's memory, or give no bytes if it can't be read."""
        span = self.span[part]
        with suppress(OSError), open(self.file, "rb", buffering=0) as memory:
            return os.pread(memory.fileno(), len(span), span.start)
        return b""


def static_data(pid: int) -> Iterator[StaticData]:
    """Yield where the static variables are in a process and in each of its descendants.

    Descendants are included because `pid` may be a wrapper script.
    """
    process = Path("/proc", str(pid))
    with suppress(OSError):
        yield _locate_static_data(process)
    with suppress(OSError):
        for child in (process / "task" / str(pid) / "children").read_text().split():
            yield from static_data(int(child))


def _locate_static_data(process: Path) -> StaticData:
    """Find a process's static variables.

    They are in the executable's last writable mapping, and the one that continues it.
    """
    executable = os.readlink(process / "exe")
    start = end = 0
    for line in (process / "maps").read_bytes().splitlines():
        span, access = line.split()[:2]
        first, last = (int(address, 16) for address in span.split(b"-"))
        if access.startswith(b"rw") and line.endswith(os.fsencode(executable)):
            start, end = first, last
        elif first == end:
            end = last
            break
    return StaticData(executable, process / "mem", range(start, end))


class Process:
    """One atari800 process, and the pipes to its monitor.

    The monitor prints no prompt on a pipe. So each exchange ends by dumping the Atari's memory to a
    FIFO: its arrival both shows that the emulator has stopped and brings the memory to inspect.
    """

    def __init__(
        self,
        settings: Settings,
        disks: Sequence[bytes],
        arguments: Sequence[str],
        environment: Mapping[str, str],
        true_speed: bool,
    ) -> None:
        emulator = find_emulator()
        self.kind = kind_of(emulator, settings, disks)
        self.stops_in_a_life = _LIFE_ON_SDL_2 if emulator.version >= (6, 0) else _LIFE_ON_SDL_1
        """How many stops this process should make before a new one replaces it."""
        self._sandbox = Sandbox()
        self.folder = self._sandbox.folder
        self.memory = bytearray(MEMORY_SIZE)
        self._text = b""
        self._received = MEMORY_SIZE
        self._fifo = -1
        try:
            command = prepare(self.folder, emulator, settings, disks)
            headless = [it for it in HEADLESS if not (true_speed and it == "-turbo")]
            video = unseen_video(emulator)
            command += [*headless, *video.arguments, "-monitor", *arguments]
            self._start(command, {**video.environment, **environment})
        except BaseException:
            self.close()
            raise

    def _start(self, command: list[str], environment: Mapping[str, str]) -> None:
        try:
            os.mkfifo(self.folder / FIFO)
            self._fifo = os.open(self.folder / FIFO, os.O_RDWR)
        except OSError as error:
            raise self.unwritable(error) from error
        self._child = self._sandbox.start(
            command, {**HEADLESS_ENVIRONMENT, "HOME": str(self.folder), **environment}
        )
        assert self._child.stdin and self._child.stdout  # noqa: PT018
        self._input, self._output = self._child.stdin, self._child.stdout
        os.set_blocking(self._output.fileno(), False)
        self._poll = select.poll()
        self._poll.register(self._fifo, select.POLLIN)
        self._poll.register(self._output, select.POLLIN)

    @property
    def pid(self) -> int:
        """The id of the process that we started, which may be a script that starts the emulator."""
        return self._child.pid

    def close(self) -> None:
        self._sandbox.close()

        if self._fifo >= 0:
            os.close(self._fifo)
            self._fifo = -1

    def send(self, commands: str) -> None:
        """Start an exchange. The commands must end by writing memory to the FIFO."""
        if self._fifo < 0 or self._received < MEMORY_SIZE:
            raise EmulatorError("the emulator has been stopped")
        self._received = 0
        self.write(commands)

    def write(self, text: str) -> None:
        """Send more text to the monitor, as part of the exchange that is under way."""
        try:
            unsent = memoryview(text.encode())
            while unsent:
                unsent = unsent[self._input.write(unsent) :]
        except BrokenPipeError:
            raise self._death() from None

    def receive(self, timeout_ms: int) -> bool:
        """Wait for the end of the exchange, and tell whether it came."""
        deadline = time.monotonic() + timeout_ms / 1000
        while self._received < MEMORY_SIZE:
            ready = dict(self._poll.poll(timeout_ms))
            if self._fifo in ready:
                self._received += os.readv(self._fifo, [memoryview(self.memory)[self._received :]])
            # macOS may not report the hang-up of a pipe, but the end of its text is certain.
            elif self._read_text() == b"":
                raise self._death()

            elif not ready or time.monotonic() > deadline:
                return False

        return True

    @property
    def text_so_far(self) -> bytes:
        """What `receive` has read of the text that `take_text` will give."""
        return self._text

    def take_text(self) -> str:
        """What the emulator has printed since the last call."""
        self._read_text()
        text, self._text = self._text.decode(errors="replace"), b""
        return text

    def break_in(self) -> None:
        """Ask the emulator to enter its monitor at the end of the frame."""
        self._sandbox.send(signal.SIGINT)

    def end_politely(self, quit_command: str) -> None:
        """Ask the emulator to quit, so that it finishes writing its disks. The folder stays."""
        with suppress(BrokenPipeError):
            self._input.write(f"{quit_command}\n".encode())
        self._sandbox.send(signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            self._child.wait(_SECONDS_TO_QUIT)

    def fault(self, message: str) -> EmulatorError:
        self.close()
        return EmulatorError(message)

    def unwritable(self, error: OSError) -> EmulatorError:
        return self.fault(f"cannot write to the temporary folder {self.folder}: {error.strerror}")

    def _read_text(self) -> bytes | None:
        """Read the emulator's output. Return None if there is none yet, and b"" at its end."""
        printed: bytes | None = self._output.read(1 << 16)
        if printed:
            self._text = self._text[-(1 << 16) :] + printed
        return printed

    def _death(self) -> EmulatorError:
        return self.fault(describe_exit(self._child.wait(), self.take_text()))
