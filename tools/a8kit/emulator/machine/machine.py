"""One emulated computer with the probe in it: runs for frames, and reports what it saw."""

import re
from collections import deque
from collections.abc import Callable, Sequence
from typing import Literal, NamedTuple, Self

from a8kit.emulator.atari800.configure import disk_name
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.machine.screen import Display, Screen, read_screen
from a8kit.emulator.options import Settings
from a8kit.emulator.probe import probe
from a8kit.emulator.probe.hooks import hook
from a8kit.emulator.probe.probe import AT, Poll, Stop
from a8kit.errors import A8Error

LONGEST_RUN = 120
"""The most frames between two stops. The trace has seven bits for the frame."""

_LONGEST_CLOCK_GAP = 240
_OUTPUT_KEPT = 1 << 16
_CRITIC, _STMCUR, _FR0, _VVBLKI, _VVBLKD = 0x42, 0x8A, 0xD4, 0x222, 0x224
_DIRECT_MODE = 0x8000
# Scanlines outside the picture, where the CPU always gets to start an instruction.
_LINE_BEFORE_PICTURE, _LINE_AFTER_PICTURE = 4, 252


class Uncaught(NamedTuple):
    number: int
    line: int | None


class Snapshot(NamedTuple):
    """The whole machine and its disks at one moment."""

    settings: Settings
    tracing: bool
    state: bytes
    disks: tuple[bytes, ...]
    dictated: tuple[bytes, ...]


class Machine:
    def __init__(self, settings: Settings, disks: Sequence[bytes], tracing: bool = False) -> None:
        self.settings = settings
        self._tracing = tracing
        self.drives = len(disks)
        self.monitor = Monitor(settings, disks)
        self.memory = self.monitor.memory
        self.frame = 0
        self.loop = Poll.NONE
        """If the last run ended because the program is waiting for input, the kinds it polls."""
        self.uncaught: Uncaught | None = None
        self.output = bytearray()
        """The latest of what went to E: and S:, with an EOL wherever the cursor was moved."""
        self.output_count = 0
        self.dictated: deque[bytes] = deque()
        self.frames_frozen = 0
        """For how long the vertical blank has been off with nothing in memory changing."""
        self.observers: list[Callable[[Stop], None]] = []
        self.stop_every = LONGEST_RUN
        self._screen, self._screen_read_at = Screen(()), -1
        self._stops = 0
        self._has_clock = True
        self._resume_with = "CONT"
        try:
            state = self.monitor.save_state()
            hooked = hook(
                state, bytes(self.memory), seeded=not settings.hardware_rnd, tracing=tracing
            )
            self.dialect = hooked.dialect
            self.monitor.load_state(hooked.state)
            probe.load(self.monitor, settings.seed, hooked.probe_contents, tracing)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.monitor.close()

    def word(self, address: int) -> int:
        return self.memory[address] | self.memory[address + 1] << 8

    def poke(self, address: int, *values: int) -> None:
        self.monitor.write(address, bytes(values))

    def read_chips(self, page: int) -> bytes:
        """Read one page of $D000 to $D4FF, where the chips answer."""
        listing = self.monitor.ask(f"M {page << 8:04x}")
        return bytes.fromhex("".join(re.findall(r"^\w{4}: ((?:\w\w ){16})", listing, re.M)))

    def run(self, frames: int, watch: Poll = Poll.NONE, wake: int = 0) -> None:
        """Run for `frames`, or less: until a loop polls for `watch`, BASIC meets an error,
        or `wake` frames have passed since something was printed.
        """
        deadline = self.frame + frames
        self.loop = Poll.NONE
        if watch != self.memory[AT["watch"]]:
            self.forget_polls()
        if bool(self.dictated) != self.memory[AT["dictating"]]:
            self.poke(AT["dictating"], bool(self.dictated))
        while self.frame < deadline and not self.loop:
            is_worn = self._stops >= self.monitor.stops_in_a_life
            leg = 1 if is_worn else min(deadline - self.frame, self.stop_every)
            stop = self._run_leg(leg, watch, wake > 0)
            if stop is Stop.ERROR:
                return
            # A state doesn't hold a transfer on the serial bus, which sets CRITIC.
            if is_worn and stop is Stop.CLOCK and not (self.has_os and self.memory[_CRITIC]):
                self._move_to_new_process()
            if wake and not self.memory[AT["wake"]]:
                deadline = min(deadline, self.frame + self._frames_to_alarm() + wake - 1)
                wake = 0

    def forget_polls(self) -> None:
        """What the program polled so far says nothing about what it waits for from now on."""
        self.poke(AT["forget"], 1)

    def reset(self) -> None:
        self.forget_polls()
        self.loop = Poll.NONE
        self._resume_with = "WARMSTART"

    @property
    def line(self) -> int | None:
        """The number of the line that BASIC is in, or None in direct mode."""
        number = self.word(min(self.word(_STMCUR), 0xFFFE))
        return None if number >= _DIRECT_MODE else number

    @property
    def at_prompt(self) -> bool:
        """BASIC empties the stack before it reads a command, so the top entry tells who reads."""
        if not (self.dialect and self.loop & Poll.KEY_WAIT):
            return False
        caller = self.word(0x1FE)
        code = self.memory[max(caller - 15, 0) : caller + 1]
        return re.search(self.dialect.prompt + rb"\Z", code, re.DOTALL) is not None

    @property
    def has_own_vertical_blank(self) -> bool:
        """Whether machine code runs every frame, and may read input or write to the screen."""
        return min(self.word(_VVBLKI), self.word(_VVBLKD)) < 0xC000

    def chip_registers(self, chip: Literal["ANTIC", "GTIA"]) -> dict[str, int]:
        """What was last written to each of a chip's registers, by name."""
        shown = re.findall(r"(\w+)= ?(\w\w)\b", self.monitor.ask(chip))
        return {name: int(value, 16) for name, value in shown}

    @property
    def display(self) -> Display:
        if self.has_os:
            return Display.from_shadows(self.memory)
        antic = self.chip_registers("ANTIC")
        return Display(antic["DMACTL"], antic["DLISTH"] << 8 | antic["DLISTL"], antic["CHBASE"])

    @property
    def screen(self) -> Screen:
        if self._screen_read_at != self.monitor.changes:
            self._screen = read_screen(self.memory, self.display)
            self._screen_read_at = self.monitor.changes
        return self._screen

    @property
    def has_os(self) -> bool:
        """Whether the OS is running its vertical blank, and so keeping its shadow registers."""
        return self._has_clock

    @property
    def in_machine_code(self) -> bool:
        """Whether the last frame ended outside the ROMs, where polls can't be seen."""
        registers = self.monitor.registers
        if not self._has_clock:
            return True
        if (registers.pc, registers.a) != (AT["stop"], Stop.CLOCK):
            return False
        if self.word(0x101 + registers.s) != AT["on_frame"] + 2:
            return True  # It has an NMI handler of its own.
        # Above the probe's return address: the OS's Y, X and A, then the interrupt's P and PC.
        page = self.memory[0x100 + (registers.s + 8 & 0xFF)]
        basic_is_in = self.dialect is not None and self.memory[0x6A] <= 0xA0
        return page < (0xA0 if basic_is_in else 0xC0)

    def interrupt(self, vector: int) -> None:
        """Enter an IRQ handler as the OS would: with PC, P and A on the stack."""
        _, s, p, pc = registers = self.monitor.registers
        # Coming back to the breakpoint itself would stop there a second time.
        back = pc + 1 if pc == AT["stop"] else pc
        for value in (back >> 8, back & 0xFF, p & ~0x10, registers.a):
            self.poke(0x100 + s, value)
            s = s - 1 & 0xFF
        handler = self.word(vector)
        self.monitor.queue(f"SETS {s:02x}", "SETI 1", f"SETPC {handler:04x}")
        self.monitor.registers = registers._replace(s=s, p=p | 0x04, pc=handler)

    def disk(self, drive: int) -> bytes:
        # Mounting the disks afresh is the only way to make the emulator flush its writes.
        self.monitor.load_state(self.monitor.save_state())
        return (self.monitor.folder / disk_name(drive)).read_bytes()

    def snapshot(self) -> Snapshot:
        self._finish_frame()
        return self._capture()

    def _capture(self) -> Snapshot:
        disks = tuple(self.disk(drive + 1) for drive in range(self.drives))
        state = self.monitor.save_state()
        return Snapshot(self.settings, self._tracing, state, disks, tuple(self.dictated))

    def restore(self, snapshot: Snapshot) -> None:
        ours = (self.settings._replace(seed=0), self.drives)
        if (snapshot.settings._replace(seed=0), len(snapshot.disks)) != ours:
            raise A8Error("the snapshot is of a machine with other options or drives")
        if snapshot.tracing != self._tracing:
            raise A8Error("a snapshot can't pass between runs with and without coverage")
        self._finish_frame()
        self.monitor.load_state(snapshot.state)
        for drive, disk in enumerate(snapshot.disks, 1):
            (self.monitor.folder / disk_name(drive)).write_bytes(disk)
        self.monitor.load_state(snapshot.state)
        self.dictated = deque(snapshot.dictated)
        self.settings = snapshot.settings
        self.uncaught = None

    def _move_to_new_process(self) -> None:
        # Another seed moves POKEY's generator, which a state doesn't hold, to another place.
        settings = self.settings._replace(seed=self.settings.seed + self.frame)
        snapshot = self._capture()
        with Machine(settings, snapshot.disks, self._tracing) as other:
            other.restore(snapshot)
            self.monitor, other.monitor = other.monitor, self.monitor
        self.memory = self.monitor.memory
        self._stops, self._screen_read_at = 0, -1

    def _finish_frame(self) -> None:
        """A state can only be loaded at the point of the frame where it was saved."""
        start = self.frame
        while self.frame == start:
            self.run(1)

    def _frames_to_alarm(self) -> int:
        return self.memory[AT["alarm"]] - self.memory[AT["frame"]] & 0xFF

    def _run_leg(self, frames: int, watch: Poll, wake: bool) -> Stop:
        memory = self.memory
        alarm = memory[AT["frame"]] + frames & 0xFF
        self.poke(AT["alarm"], alarm, wake, watch, memory[AT["output_end"]] - 8 & 0xFF)
        if not self._has_clock:
            return self._count_frame_without_clock()
        stop = Stop.NONE
        while stop is Stop.NONE and self._has_clock:
            start = self.frame
            stop = self._resume(may_wander=True)
            if stop is Stop.NONE and self.frame == start:
                stop = self._await_clock()
        return stop

    def _await_clock(self) -> Stop:
        """The watchdog may have caught a short gap in the clock, such as every boot has. Had the
        host been quicker, those frames would have passed uncounted, so they do now too.
        """
        start = self.frame
        for _ in range(_LONGEST_CLOCK_GAP):
            stop = self._step_one_frame()
            if stop is not Stop.NONE or self.frame > start:
                return stop
        self._has_clock = False
        return Stop.NONE

    def _count_frame_without_clock(self) -> Stop:
        start, before = self.frame, self.memory[:0xD000]
        stop = self._step_one_frame()
        if self.frame > start:
            self._has_clock, self.frames_frozen = True, 0
        elif stop is Stop.NONE:
            self.frame += 1
            self.frames_frozen = self.frames_frozen + 1 if before == self.memory[:0xD000] else 0
            stop = Stop.CLOCK
            self._notify(stop)
        return stop

    def _step_one_frame(self) -> Stop:
        """Without the OS's vertical blank the probe can't count, so scanline breakpoints do."""
        for scanline in (_LINE_BEFORE_PICTURE, _LINE_AFTER_PICTURE):
            self.monitor.queue(f"BLINE {scanline}")
            stop = self._resume()
            if stop is not Stop.NONE:
                break
        self.monitor.queue("BLINE 999")
        return stop

    def _resume(self, may_wander: bool = False) -> Stop:
        memory = self.memory
        frame, output_start = memory[AT["frame"]], memory[AT["output_end"]]
        command, self._resume_with = self._resume_with, "CONT"
        arrived = self.monitor.resume(command, may_wander=may_wander)
        self.frame += memory[AT["frame"]] - frame & 0xFF
        self._collect_output(output_start)
        registers = self.monitor.registers
        stop = Stop(registers.a) if arrived and registers.pc == AT["stop"] else Stop.NONE
        if stop is Stop.LOOP and not memory[AT["forget"]]:
            self.loop = self._kinds_in_loop()
        elif stop is Stop.RND and self.dictated:
            self.monitor.write(_FR0, self.dictated.popleft())
            self.poke(AT["dictating"], bool(self.dictated))
        elif stop is Stop.ERROR and self.dialect:
            self.uncaught = Uncaught(memory[self.dialect.error_number_cell], self.line)
        if stop is not Stop.NONE:
            self._notify(stop)
        return stop

    def _notify(self, stop: Stop) -> None:
        self._stops += 1
        for observer in self.observers:
            observer(stop)

    def _kinds_in_loop(self) -> Poll:
        start, end = (AT["site_kind"] + self.memory[AT[it]] for it in ("loop_start", "site_count"))
        # The OS's wait for a key is a loop of its own. Any other has only passed through it.
        if self.memory[start] == Poll.KEY_WAIT:
            return Poll.KEY_WAIT
        kinds = 0
        for kind in self.memory[start:end]:
            kinds |= kind
        return Poll(kinds) & ~Poll.KEY_WAIT

    def _collect_output(self, start: int) -> None:
        count = self.memory[AT["output_end"]] - start & 0xFF
        if count:
            ring = self.memory[AT["output"] : AT["output"] + 0x100]
            self.output += (ring * 2)[start : start + count]
            self.output_count += count
            del self.output[:-_OUTPUT_KEPT]
