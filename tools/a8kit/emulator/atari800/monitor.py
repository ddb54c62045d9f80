"""A headless atari800 process, spoken to through its built-in monitor."""

import os
import re
import select
import signal
import zlib
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from a8kit.emulator.atari800.configure import prepare
from a8kit.emulator.atari800.locate import find_emulator
from a8kit.emulator.atari800.sandbox import Sandbox
from a8kit.emulator.errors import EmulatorError, describe_exit
from a8kit.emulator.options import Settings

HEADLESS = (
    *("-turbo", "-nosound", "-nojoystick", "-no-video-accel", "-refresh", "2000000000"),
    # The emulator paints its unseen window afresh after every stop, so that is kept small.
    *("-bpp", "8", "-stretch", "none", "-horiz-area", "160", "-vert-area", "100"),
)
HEADLESS_ENVIRONMENT = {"SDL_VIDEODRIVER": "dummy", "SDL_AUDIODRIVER": "dummy"}

_MEMORY_SIZE = 0x10000
# The monitor prints no prompt on a pipe. So every exchange ends by copying memory to a FIFO,
# which both says that the emulator has stopped and brings all that there is to look at.
_FIFO = "m"
_SEND_MEMORY = f"WRITE 0 ffff {_FIFO}\n"
_REGISTERS = re.compile(r"A=(\w\w) X=\w\w Y=\w\w S=(\w\w) P=(\S{8}) PC=(\w{4})")
_SCANLINE = re.compile(r"(\d+) +\d+ A=")
_BYTES_PER_COMMAND = 32

# The emulator keeps every command in a history. On SDL 2 it also loses a renderer at each stop,
# which makes every later stop slower.
_LIFE_ON_SDL_1, _LIFE_ON_SDL_2 = 20_000, 2_000

# These are the only waits in real time. They detect a dead emulator, and never steer a run.
_PATIENCE_MS = 300
_TRIES = 10
_ANSWER_MS = 30_000


class Registers(NamedTuple):
    a: int
    s: int
    p: int
    pc: int


class Monitor:
    """Commands are queued, and sent together when an answer is needed."""

    def __init__(
        self,
        settings: Settings,
        disks: Sequence[bytes] = (),
        *,
        arguments: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
    ) -> None:
        """`arguments` and `environment` add to the emulator's usual ones, and override them."""
        emulator = find_emulator()
        self.stops_in_a_life = _LIFE_ON_SDL_2 if emulator.version >= (6, 0) else _LIFE_ON_SDL_1
        """After so many stops, a new process should take over."""
        self._sandbox = Sandbox()
        self.folder = self._sandbox.folder
        self.memory = bytearray(_MEMORY_SIZE)
        """The address space at the last stop. The chips' registers are not in it."""
        self.changes = 0
        """Goes up whenever `memory` may have changed, outside the pages of the chips."""
        self.registers = Registers(0, 0, 0, 0)
        self._scanlines = settings.scanlines
        self._queue: list[str] = []
        self._text = b""
        self._received = _MEMORY_SIZE
        self._fifo = -1
        try:
            command = prepare(self.folder, emulator, settings, disks)
            self._connect([*command, *HEADLESS, "-monitor", *arguments], environment or {})
            self.ask()
        except BaseException:
            self.close()
            raise

    def _connect(self, command: list[str], environment: Mapping[str, str]) -> None:
        os.mkfifo(self.folder / _FIFO)
        self._fifo = os.open(self.folder / _FIFO, os.O_RDWR)
        self._process = self._sandbox.start(
            command, {**HEADLESS_ENVIRONMENT, "HOME": str(self.folder), **environment}
        )
        assert self._process.stdin and self._process.stdout  # noqa: PT018
        self._input, self._output = self._process.stdin, self._process.stdout
        os.set_blocking(self._output.fileno(), False)
        self._poll = select.poll()
        self._poll.register(self._fifo, select.POLLIN)
        self._poll.register(self._output, select.POLLHUP)

    def close(self) -> None:
        self._sandbox.close()
        if self._fifo >= 0:
            os.close(self._fifo)
            self._fifo = -1

    def queue(self, *commands: str) -> None:
        self._queue += commands

    def write(self, address: int, data: bytes) -> None:
        """Write as the CPU would, except that ROM takes the bytes too."""
        self.memory[address : address + len(data)] = data
        self.changes += not 0xD000 <= address <= 0xD800 - len(data)
        if len(data) > 4 * _BYTES_PER_COMMAND and not 0xD000 - len(data) < address < 0xD500:
            name = f"load{len(self._queue)}"
            (self.folder / name).write_bytes(data)
            self.queue(f"READ {name} {address:04x} {len(data):04x}")
            return
        for start in range(0, len(data), _BYTES_PER_COMMAND):
            chunk = data[start : start + _BYTES_PER_COMMAND]
            self.queue(f"C {address + start:04x} {chunk.hex(' ')}")

    def ask(self, *commands: str) -> str:
        """Carry out the queue and these commands without running, and return what they print."""
        self._send(*commands)
        if not self._receive(_ANSWER_MS):
            raise self._fault("the emulator does not answer")
        return self._finish()

    def resume(self, command: str = "CONT", *, may_wander: bool = False) -> bool:
        """Run to the next breakpoint, and tell whether it came.

        If the guest `may_wander` away from all breakpoints, it is stopped after a moment. On a
        busy host that can happen to any run, so it must make no difference to the result.
        """
        self._send(command)
        for _ in range(_TRIES):
            if self._receive(_PATIENCE_MS):
                break
            if may_wander:
                # A signal that comes before the emulator has left its monitor is forgotten.
                self._sandbox.send(signal.SIGINT)
        else:
            # A jam opens the emulator's crash menu, where it ignores the signal.
            raise self._fault("the CPU has jammed on an illegal opcode, or the emulator froze")
        text = self._finish()
        if "(CIM encountered)" in text:
            raise self._fault(f"the CPU has jammed at ${self.registers.pc:04X}")
        # The signal is heeded between frames, where no breakpoint is, whatever the PC says.
        return all(int(line) < self._scanlines for line in _SCANLINE.findall(text)[-1:])

    def save_state(self) -> bytes:
        self.ask("SAVESTATE state")
        return zlib.decompress((self.folder / "state").read_bytes(), wbits=31)

    def load_state(self, state: bytes) -> None:
        """The state names the disk files in the folder, and they are mounted afresh."""
        (self.folder / "state").write_bytes(state)
        if "Failed" in self.ask("LOADSTATE state", "SHOW"):
            raise self._fault("the emulator refuses the snapshot")

    def _send(self, *commands: str) -> None:
        if self._fifo < 0 or self._received < _MEMORY_SIZE:
            raise EmulatorError("the emulator has been stopped")
        lines = "\n".join([*self._queue, *commands, _SEND_MEMORY])
        self._queue.clear()
        self._received = 0
        self.changes += 1
        try:
            unsent = memoryview(lines.encode())
            while unsent:
                unsent = unsent[self._input.write(unsent) :]
        except BrokenPipeError:
            raise self._death() from None

    def _receive(self, timeout_ms: int) -> bool:
        while self._received < _MEMORY_SIZE:
            events = dict(self._poll.poll(timeout_ms))
            if self._fifo in events:
                self._received += os.readv(self._fifo, [memoryview(self.memory)[self._received :]])
            elif events:
                raise self._death()
            elif not self._read_text():
                return False
        return True

    def _read_text(self) -> bool:
        """Take what the emulator has printed, and tell whether it may have been blocked on that."""
        printed = self._output.read(1 << 16) or b""
        self._text = self._text[-(1 << 16) :] + printed
        return len(printed) >= 1 << 14

    def _finish(self) -> str:
        self._read_text()
        text, self._text = self._text.decode(errors="replace"), b""
        if shown := _REGISTERS.findall(text):
            a, s, flags, pc = shown[-1]
            p = sum(0x80 >> bit for bit, flag in enumerate(flags) if flag != "-")
            self.registers = Registers(int(a, 16), int(s, 16), p, int(pc, 16))
        return text

    def _death(self) -> EmulatorError:
        return self._fault(describe_exit(self._process.wait(), self._finish()))

    def _fault(self, message: str) -> EmulatorError:
        self.close()
        return EmulatorError(message)
