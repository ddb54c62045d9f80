"""The commands of atari800's monitor. No other module spells one out.

Only numbers and file names of ours go into a command: the monitor can run a shell.
"""

import re
import zlib
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from a8kit.emulator.atari800.configure import disk_name
from a8kit.emulator.atari800.jam import Jam, find_jam
from a8kit.emulator.atari800.process import FIFO, Process
from a8kit.emulator.errors import EmulatorError
from a8kit.files.settings import Settings
from a8kit.memory_map import CHIPS

CONTINUE, QUIT = "CONT", "QUIT"

Chip = Literal["ANTIC", "GTIA", "POKEY", "PIA"]
MemoryKind = Literal["RAM", "ROM", "HARDWARE"]

_NO_LABELS = "LABELS OFF"
_SEND_MEMORY = f"WRITE 0 ffff {FIFO}\n"
_STOP_LINE = re.compile(r"(\d+) +(-?\d+) A=(\w\w) X=\w\w Y=\w\w S=(\w\w) P=(\S{8}) PC=(\w{4})")
_END_OF_STOP_LINE = re.compile(rb" P=\S{8} PC=\w{4}")
# A build without readline puts its prompt before the first row of an answer.
_MEMORY_ROW = re.compile(r"\b[0-9A-F]{4}: ((?:[0-9A-F]{2} ){16})")
_CHIP_REGISTER = re.compile(r"(\w+)= ?(\w\w)\b")
_FEWEST_REGISTERS = {"ANTIC": 10, "GTIA": 30, "POKEY": 14, "PIA": 4}
_BYTES_PER_COMMAND = 32
_NO_SCANLINE = 999
_BREAK_FLAG = 0x10

# These are the only waits in real time. They detect a dead emulator, and never steer a run.
_LOOK_MS = 50
_LOOKS_BEFORE_BREAKING_IN = 6
_LOOKS_BEFORE_GIVING_UP = 60
_ANSWER_MS = 30_000


def save_memory(name: str) -> str:
    """The command that writes the whole address space to a file of ours."""
    return f"WRITE 0 ffff {name}"


class CpuRegisters(NamedTuple):
    a: int
    s: int
    flags: str
    """The CPU's flags as the monitor shows them, with a dash for each that is clear."""
    pc: int


class Beam(NamedTuple):
    line: int
    cycle: int


class MonitorCall(NamedTuple):
    """A call of one of `Monitor`'s methods that changes the machine."""

    method: str
    arguments: tuple[object, ...]


class JammedError(EmulatorError):
    """The CPU has jammed.

    The process is of no further use, but `Monitor.disks_after_jam` still works.
    """

    def __init__(self, jam: Jam) -> None:
        super().__init__("the CPU has jammed")
        self.jam = jam


class Monitor:
    """One atari800 process, driven through its monitor.

    Commands are queued, and sent together when an answer is needed.
    """

    def __init__(
        self,
        settings: Settings,
        disks: Sequence[bytes] = (),
        *,
        arguments: Sequence[str] = (),
        environment: Mapping[str, str] | None = None,
        true_speed: bool = False,
        in_background: bool = False,
    ) -> None:
        """Start the emulator.

        `arguments` and `environment` add to the emulator's usual ones, and override them.

        One that starts `in_background` needs `wait_until_started` before any other use.
        """
        self._process = Process(settings, disks, arguments, environment or {}, true_speed)
        self.folder = self._process.folder
        self.kind = self._process.kind
        self.stops_in_a_life = self._process.stops_in_a_life
        self.memory = self._process.memory
        """The address space at the last stop. The chips' registers are not in it."""
        self.changes = 0
        """A count that goes up whenever `memory` may have changed, outside the pages of
        the chips.
        """
        self.registers = CpuRegisters(0, 0, "", 0)
        self.journal: list[MonitorCall] | None = None
        """If not None, a log of each call that changes the machine, so it can be replayed."""
        self._beam = Beam(0, 0)
        self._state_in_file: bytes | None = None
        self._drives = len(disks)
        self._scanlines = settings.scanlines
        self._queue: list[str] = []
        self._resume_with = CONTINUE
        # Otherwise the monitor looks up every number that we send in its long list of labels.
        self._queue.append(_NO_LABELS)
        self._has_readline = False
        """Whether the emulator reads with GNU readline, which echoes commands from a pipe."""
        if not in_background:
            self.wait_until_started()

    def wait_until_started(self) -> None:
        try:
            self._has_readline = f"{_NO_LABELS}\n" in self._ask()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self._process.close()

    def _note(self, method: str, *arguments: object) -> None:
        if self.journal is not None:
            self.journal.append(MonitorCall(method, arguments))

    # Memory

    def write(self, address: int, data: bytes) -> None:
        """Write as the CPU would, except that ROM takes the bytes too."""
        end = address + len(data)
        if len(data) > 4 * _BYTES_PER_COMMAND and (end <= CHIPS.start or address >= CHIPS.stop):
            self.load(address, data)
            return
        self._note("write", address, data)
        self.memory[address:end] = data
        self.changes += not (address in CHIPS and end <= CHIPS.stop)
        while data:
            self._queue.append(f"C {address:x} {data[:_BYTES_PER_COMMAND].hex(' ')}")
            address, data = address + _BYTES_PER_COMMAND, data[_BYTES_PER_COMMAND:]

    def load(self, address: int, data: bytes) -> None:
        """Put bytes straight into memory, even underneath the chips."""
        self._note("load", address, data)
        name = f"load{len(self._queue)}"
        self._put_file(name, data)
        self.memory[address : address + len(data)] = data
        self.changes += 1
        self._queue.append(f"READ {name} {address:04x} {len(data):04x}")

    def load_own_status(self, address: int, length: int) -> None:
        """Load the start of the emulator's /proc/self/stat, its process id, into Atari memory."""
        self._ask(f"READ /proc/self/stat {address:04x} {length:x}")

    def set_kind(self, first: int, last: int, kind: MemoryKind) -> None:
        self._note("set_kind", first, last, kind)
        self._queue.append(f"{kind} {first:04x} {last:04x}")

    def read_chips(self, page: int) -> bytes:
        """Read one page of $D000 to $D5FF as the CPU would."""
        data = bytes.fromhex("".join(_MEMORY_ROW.findall(self._ask(f"M {page << 8:04x}"))))
        if len(data) != 0x100:
            raise self._misunderstood(f"{len(data)} bytes of a page of memory")
        return data

    def chip_registers(self, *chips: Chip) -> dict[str, int]:
        """What was last written to each register of these chips, by name."""
        shown = _CHIP_REGISTER.findall(self._ask(*chips))
        if len(shown) < sum(_FEWEST_REGISTERS[chip] for chip in chips):
            raise self._misunderstood(f"{len(shown)} of {' and '.join(chips)}'s registers")
        return {name: int(value, 16) for name, value in shown}

    # The CPU

    def beam(self) -> Beam:
        if not self._note_position(self._ask("SHOW")):
            raise self._misunderstood("no registers")
        return self._beam

    def jump(self, address: int, interrupts: bool = False) -> None:
        """Set the PC to `address`. `interrupts` says whether IRQs are enabled there."""
        self._note("jump", address, interrupts)
        self._queue += f"SETI {int(not interrupts)}", f"SETPC {address:04x}"
        self.registers = self.registers._replace(pc=address)

    def set_stack_pointer(self, value: int) -> None:
        self._note("set_stack_pointer", value)
        self._queue.append(f"SETS {value:02x}")
        self.registers = self.registers._replace(s=value)

    def enter_interrupt(self, handler: int, return_address: int) -> None:
        """Enter an IRQ handler as the OS would: with PC, P and A on the stack."""
        a, s, flags, _ = self.registers
        status = sum(0x80 >> bit for bit, flag in enumerate(flags) if flag != "-")
        frame = bytes([a, status & ~_BREAK_FLAG, return_address & 0xFF, return_address >> 8])
        if s >= len(frame) - 1:
            self.write(0x100 + s - len(frame) + 1, frame)
        else:
            for depth, byte in enumerate(reversed(frame)):
                self.write(0x100 + (s - depth & 0xFF), bytes([byte]))
        self.set_stack_pointer(s - len(frame) & 0xFF)
        self.jump(handler)
        self.registers = self.registers._replace(flags=f"{flags[:5]}I{flags[6:]}")

    def break_at(self, address: int) -> None:
        """Set the monitor's only PC breakpoint, replacing any earlier one."""
        if "Invalid command" in self._ask(f"BPC {address:04x}"):
            raise self._process.fault(
                "this atari800 has no breakpoints in its monitor: "
                "build it without --disable-monitorbreak"
            )

    def break_at_scanline(self, line: int | None) -> None:
        self._queue.append(f"BLINE {_NO_SCANLINE if line is None else line}")

    def reset(self) -> None:
        """Press RESET as the next run begins."""
        self._note("reset")
        self._resume_with = "WARMSTART"

    def resume(self, *, may_miss_breakpoints: bool = False) -> bool:
        """Run to the next breakpoint. Return False if the emulator had to be interrupted instead.

        With `may_miss_breakpoints`, the guest might never reach one, so it is interrupted after a
        moment. On a busy host that can happen to any run, so it must make no difference to the
        result.
        """
        self._note("resume")
        command, self._resume_with = self._resume_with, CONTINUE
        self._send(command)
        if not self._process.receive(_LOOK_MS):
            self._wait_longer(command, may_miss_breakpoints)
        text = self._process.take_text()
        if not self._note_position(text):
            raise self._misunderstood("no registers")
        if "(CIM encountered)" in text:
            raise JammedError(Jam(self.registers.pc, bytes(self.memory)))
        # SIGINT stops it between frames, where no breakpoint fires, so test the beam, not the PC.
        return self._beam.line < self._scanlines

    def resume_at_true_speed(self, seconds: float) -> None:
        """Run in real time to a breakpoint that is known to be about `seconds` away."""
        self._send(CONTINUE)
        if not self._process.receive(int(2000 * seconds) + _ANSWER_MS):
            raise self._process.fault("the emulator does not answer")
        self._note_position(self._process.take_text())

    def _wait_longer(self, command: str, may_break_in: bool) -> None:
        """Go on waiting for an exchange that is overdue.

        GNU readline can lose the end of a line to a signal, and so run two commands together. So no
        signal is sent while the monitor is known to be reading.
        """
        has_broken_in = False
        for look in range(1, _LOOKS_BEFORE_GIVING_UP):
            text = self._process.text_so_far
            has_started = not self._has_readline or f"{command}\n".encode() in text
            is_running = has_started and not _END_OF_STOP_LINE.search(text)
            # A signal that comes before the emulator has left its monitor is forgotten.
            if may_break_in and is_running and look % _LOOKS_BEFORE_BREAKING_IN == 0:
                self._process.break_in()
                has_broken_in = True
            elif has_broken_in and text.endswith(_SEND_MEMORY.rstrip().encode()):
                # It stopped just as the signal came. A line end too many would do no harm.
                self._process.write("\n")
                has_broken_in = False
            if jam := find_jam(self._process.pid, self.memory):
                raise JammedError(jam)
            if self._process.receive(_LOOK_MS):
                return
        # Only the menu that a jam opens is known to ignore the signal.
        raise JammedError(Jam(None, bytes(self.memory)))

    # States and disks

    def save_state(self) -> bytes:
        (self.folder / "state").unlink(missing_ok=True)
        self._state_in_file = None
        self._ask("SAVESTATE state")
        try:
            return zlib.decompress((self.folder / "state").read_bytes(), wbits=31)
        except (OSError, zlib.error) as error:
            raise self._process.fault(
                f"the emulator cannot save its state in {self.folder}: is that disk full?"
            ) from error

    def load_state(self, state: bytes) -> None:
        """Load a saved state, which also remounts the disk files that it names."""
        self._note("load_state", state)
        # A twin is given the same state for each of its trials.
        if state is not self._state_in_file:
            self._put_file("state", state)
            self._state_in_file = state
        answer = self._ask("LOADSTATE state", "SHOW")
        if "Failed" in answer or not self._note_position(answer):
            raise self._process.fault("the emulator refuses the snapshot")

    def read_disks(self) -> tuple[bytes, ...]:
        """Read the disk images.

        Load a state first: the emulator buffers its writes until then.
        """
        drives = range(1, self._drives + 1)
        return tuple((self.folder / disk_name(drive)).read_bytes() for drive in drives)

    def write_disks(self, disks: Sequence[bytes]) -> None:
        """Replace the disk images.

        Load a state before this, to flush the old images, and after it, to mount the new ones.
        """
        for drive, disk in enumerate(disks, 1):
            self._put_file(disk_name(drive), disk)

    def disks_after_jam(self) -> tuple[bytes, ...]:
        self._process.end_politely(QUIT)
        return self.read_disks()

    def _put_file(self, name: str, data: bytes) -> None:
        try:
            # On ext4, writing over a file waits for the disk, and takes ten times as long.
            (self.folder / name).unlink(missing_ok=True)
            (self.folder / name).write_bytes(data)
        except FileNotFoundError:
            raise EmulatorError("the emulator has been stopped") from None
        except OSError as error:
            raise self._process.unwritable(error) from error

    # One exchange

    def _ask(self, *commands: str) -> str:
        """Send the queued commands and `commands`, with the CPU stopped, and return the output."""
        self._send(*commands)
        if not self._process.receive(_ANSWER_MS):
            raise self._process.fault("the emulator does not answer")
        return self._process.take_text()

    def _send(self, *commands: str) -> None:
        self._process.send("\n".join([*self._queue, *commands, _SEND_MEMORY]))
        self._queue.clear()
        self.changes += 1

    def _note_position(self, text: str) -> bool:
        """Parse the registers and the beam from the last status line. Return False if none."""
        start = text.rfind("\n", 0, text.rfind(" A=")) + 1
        if shown := _STOP_LINE.search(text, start):
            line, cycle, a, s, flags, pc = shown.groups()
            self._beam = Beam(int(line), int(cycle))
            self.registers = CpuRegisters(int(a, 16), int(s, 16), flags, int(pc, 16))
        return bool(shown)

    def _misunderstood(self, answer: str) -> EmulatorError:
        return self._process.fault(f"the emulator's monitor gave {answer}; try `a8kit doctor`")
