"""`Machine`: an emulated computer with the probe in it, which runs frames and reports events."""

import pickle
import re
from collections import deque
from collections.abc import Callable, Container, Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import NamedTuple, Self

from a8kit.diagnostics import A8Error
from a8kit.emulator import events
from a8kit.emulator.atari800.jam import Jam
from a8kit.emulator.atari800.monitor import JammedError, Monitor, MonitorCall
from a8kit.emulator.clock import Clock
from a8kit.emulator.errors import JamError
from a8kit.emulator.events import Control, Event, TextEvent
from a8kit.emulator.polls import KEY_WAIT, Loop, PollHistory, Site, site_of
from a8kit.emulator.probe.hooks import JMP, MissingHookError
from a8kit.emulator.probe.installer import Tracing
from a8kit.emulator.probe.interpreters import Interpreter, settings_for
from a8kit.emulator.probe.layout import RND_STATE
from a8kit.emulator.probe.probe import Activity, Probe
from a8kit.emulator.screen import Display, Screen, read_screen
from a8kit.emulator.snapshots import Moment, Snapshot
from a8kit.files.launch import Launch
from a8kit.files.settings import Settings
from a8kit.memory_map import CHIP_PAGES, CHIPS, CRITIC, DIRECT_MODE, DOSVEC, OS_ROM
from a8kit.native import running

LONGEST_RUN = 120
"""The most frames between two stops. The probe counts them in one byte."""

_FRAMES_TO_LOAD = 3_600
_FRAMES_BETWEEN_FREQUENT_STOPS = 8
# Only the 800 has these ports. Other models use the addresses for banking, a cartridge or nothing.
_PORTS_3_AND_4 = frozenset({0xD301, 0x27A, 0x27B, 0x286, 0x287, 0xD012, 0xD013})
# The vertical blank's two stages, the display list, any IRQ, the keyboard, and the five timers.
_INTERRUPT_VECTORS = (0x222, 0x224, 0x200, 0x216, 0x208, 0x210, 0x212, 0x214, 0x226, 0x228)


Observer = Callable[[Event], None]


class Uncaught(NamedTuple):
    """A BASIC error that no TRAP caught."""

    number: int
    line: int | None


class Machine:
    def __init__(
        self,
        settings: Settings,
        disks: Sequence[bytes],
        tracing: Tracing = Tracing.OFF,
        *,
        boots: bool = True,
        emulator: Monitor | None = None,
    ) -> None:
        """Switch a machine on, with the probe installed.

        Without `boots` it starts faster, but can only be given the state of another machine.
        `emulator` is one that has been started with these settings and disks, and has not run.
        """
        self.settings = settings
        self.drives = len(disks)
        self.clock = Clock()
        self._observers: dict[Observer, int] = {}
        """The observers, each with the most frames that may pass between two of its events."""
        self._text_observers: list[Callable[[TextEvent], None]] = []
        self._stop_every = LONGEST_RUN
        self.stops_often = False
        """Whether to stop every few frames, so an observer can see changes that raise no event."""
        self.reported_polls = Control.NONE
        """The controls whose polls raise an event: see `report_polls`."""
        self._pauses_at_polls = False
        self.site: Site | None = None
        """The poll that the machine has stopped just before."""
        self.loop: Loop | None = None
        """The input loop that ended the last run, or None if something else ended it."""
        self.uncaught: Uncaught | None = None
        self.jam: JamError | None = None
        self.dictated: deque[bytes] = deque()
        self.journal: list[MonitorCall] | None = None
        """The `Monitor.journal` of each process that the machine moves to."""
        self._tracing = tracing
        self._polls = PollHistory()
        self._watch = Control.NONE
        self._is_paused = False
        # To switch an XL's BASIC off, the emulator holds OPTION down for the first reads of CONSOL.
        # If it never boots, those would be the program's.
        is_kept_on = not boots and settings.machine != "800"
        started_with = settings._replace(basic=True) if is_kept_on else settings
        self._switch_on(emulator or Monitor(started_with, disks), boots)

    @classmethod
    def launched(cls, launch: Launch) -> Self:
        """Switch on a machine with a launch's settings and disks, and with no driver."""
        return cls(settings_for(launch), launch.disks)

    def _switch_on(self, monitor: Monitor, boots: bool = True) -> None:
        probe = Probe(monitor, self.settings, self._tracing)
        try:
            if boots:
                probe.install()
            else:
                probe.install_unhooked()
        except BaseException:
            monitor.close()
            raise
        self._take_over(probe)

    def _take_over(self, probe: Probe) -> None:
        self.probe, self.monitor, self.memory = probe, probe.monitor, probe.monitor.memory
        self.monitor.journal = self.journal
        self._stops = 0
        self._screen, self._screen_read_at = Screen(()), -1

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self.monitor.close()

    # Observing

    def subscribe(
        self, observer: Observer, *, every: int = LONGEST_RUN, is_first: bool = False
    ) -> None:
        """Pass each event to `observer`, before the machine itself acts on it.

        The machine then stops at least once in `every` frames. Subscribing again changes that.
        """
        if is_first:
            self._observers = {observer: every} | self._observers
        else:
            self._observers = self._observers | {observer: every}
        self._stop_every = min(self._observers.values())

    def unsubscribe(self, observer: Observer) -> None:
        self._observers = {it: every for it, every in self._observers.items() if it != observer}
        self._stop_every = min(self._observers.values(), default=LONGEST_RUN)

    @contextmanager
    def subscribed(self, observer: Observer, *, every: int = LONGEST_RUN) -> Iterator[None]:
        """Subscribe for the length of a `with` block."""
        self.subscribe(observer, every=every)
        try:
            yield
        finally:
            self.unsubscribe(observer)

    def subscribe_to_text(self, observer: Callable[[TextEvent], None]) -> None:
        """Pass each printing event to `observer`, in its order among the other events."""
        if observer not in self._text_observers:
            self._text_observers.append(observer)

    @contextmanager
    def subscribed_to_text(self, observer: Callable[[TextEvent], None]) -> Iterator[None]:
        self.subscribe_to_text(observer)
        try:
            yield
        finally:
            self._text_observers.remove(observer)

    def report_polls(self, controls: Control, *, pausing: bool = False) -> None:
        """Give the observers an event at each poll of these controls, whatever a run waits for.

        With `pausing`, each also ends the run.
        """
        self.reported_polls, self._pauses_at_polls = controls, pausing

    def take_uncaught(self) -> Uncaught | None:
        """Return the BASIC error that ended the last run, if any, and forget it."""
        error, self.uncaught = self.uncaught, None
        return error

    # Running

    def run(self, frames: int, watch: Control = Control.NONE, wake: int = 0) -> None:
        """Run for at most `frames`.

        The run ends sooner when a loop polls a control in `watch`, BASIC meets an error or BYE, an
        observer pauses, or `wake` frames have passed since something was printed.
        """
        if self.jam:
            raise JamError(self.jam.reason, self.jam.address, self.jam.line)
        if watch is not self._watch and watch & ~self._watch:
            # Polls of the further controls went unseen, so no whole turn of a loop is known.
            self.count_polls_from_here()
        elif watch is not self._watch:
            self._polls.end_shortcut()
        self._watch, self.loop, self._is_paused = watch, None, False
        clock = self.clock
        deadline = clock.frame + frames
        while clock.frame < deadline and not (self.loop or self._is_paused):
            is_due_to_move = self._stops >= self.monitor.stops_in_a_life
            stretch = 1 if is_due_to_move else min(deadline - clock.frame, self._stop_every)
            stretch = min(stretch, _FRAMES_BETWEEN_FREQUENT_STOPS) if self.stops_often else stretch
            has_frame_ended = isinstance(self._run_to_stop(stretch, wake > 0), events.FrameEnded)
            # A state doesn't hold a transfer on the serial bus, which sets CRITIC.
            if is_due_to_move and has_frame_ended and not (self.has_os and self.memory[CRITIC]):
                self._move_to_new_process()
            if wake and self.probe.has_woken:
                deadline, wake = min(deadline, clock.frame + wake - has_frame_ended), 0

    def _run_to_stop(self, frames: int, wake: bool) -> Event | None:
        watch = self._watch
        if watch is Control.ANY and (shortcut := self._polls.shortcut(self.frame)):
            watch, frames = shortcut[0], min(frames, shortcut[1])
        watch = watch | self.reported_polls if self.reported_polls else watch
        self.probe.set_alarm(frames, watch, wake, bool(self.dictated))
        self.site = None
        try:
            stop = self.clock.run_to_stop(self.monitor, self._resume)
        except JammedError as error:
            raise self._revive(error.jam) from None
        if stop is not None:
            self._handle(stop)
        return stop

    def _resume(self, may_miss_breakpoints: bool) -> Event | None:
        frames, logged, stop = self.probe.resume(may_miss_breakpoints=may_miss_breakpoints)
        self.clock.frame += frames
        for event in logged:
            if isinstance(event, TextEvent):
                for observer in self._text_observers:
                    observer(event)
            else:
                self._tell(event)
        return stop

    def _tell(self, event: Event) -> None:
        for observer in self._observers:
            observer(event)

    def _handle(self, stop: Event) -> None:
        self._stops += 1
        interpreter = self.probe.interpreter
        if isinstance(stop, events.Polled) and interpreter and self._is_control(stop.address):
            self.site = site_of(stop, self.memory, interpreter)
        self._is_paused |= self._pauses_at_polls and isinstance(stop, events.Polled)
        self._tell(stop)
        match stop:
            case events.FrameEnded():
                pass
            case events.Polled() if self.site and interpreter:
                loop = self._polls.add(self.site, self.frame, self.memory, interpreter, self._watch)
                self.loop = loop if stop.control & self._watch else None
            case events.KeyAwaited():
                self._on_key_wait()
            case events.RandomDrawn() if self.dictated:
                self.probe.replace_rnd(self.dictated.popleft())
            case events.ChannelOpened():
                # An interpreter may be only half loaded yet. The next wait for a key will tell.
                with suppress(MissingHookError):
                    self.probe.attach_to_loaded_interpreter()
            case events.ErrorUncaught(number):
                self.uncaught = Uncaught(number, self.line)
                self.pause()
            case events.BasicLeft() | events.BootFailed() | events.UsrCalled():
                self.pause()

    def _is_control(self, address: int) -> bool:
        return address not in _PORTS_3_AND_4 or self.settings.ports == 4

    def _on_key_wait(self) -> None:
        self._polls.forget()
        if self._watch & Control.KEY_WAIT:
            self.loop = KEY_WAIT
        if self.probe.activity in (Activity.NO_BASIC, Activity.USR):
            self.probe.attach_to_loaded_interpreter()

    def run_until_interpreter_loads(self) -> None:
        """Run to the end of the frame in which the disk's own interpreter has been hooked."""
        while not self.probe.has_loaded_interpreter and self.frame < _FRAMES_TO_LOAD:
            self.run(1)

    def pause(self) -> None:
        """End the current run at this stop. This is for an observer to call."""
        self._is_paused = True

    def forget_polls(self) -> None:
        """Forget the polls so far, even one at this stop, so they can't count towards a loop."""
        self._polls.forget()
        self.site = self.loop = None

    def has_waited_at(self, site: Site) -> bool:
        return self._polls.is_known_wait(site)

    @property
    def whole_loop(self) -> Loop | None:
        """Like `loop`, but with the polls of controls that the last run didn't watch, if known."""
        return self.loop and self._polls.whole(self.loop)

    def has_polled(self, addresses: Container[int]) -> bool:
        """Whether BASIC has been seen to read one of these, since polls were last forgotten."""
        return any(site.address in addresses for site in self._polls.sites)

    def count_polls_from_here(self) -> None:
        """Like `forget_polls`, but a poll that is about to be made is the first of a new turn."""
        self._polls.forget(but=self.site)
        self.loop = None

    def reset(self) -> None:
        self.forget_polls()
        self.jam = None
        self._tell(events.ResetPressed())
        self.monitor.reset()

    def poke(self, address: int, *values: int) -> None:
        self.monitor.write(address, bytes(values))

    # Looking

    def read(self, address: int, length: int) -> bytes:
        """Memory as the CPU would read it, with the registers of the chips."""
        end = address + length
        if end <= CHIPS.start:
            return bytes(self.memory[address:end])
        memory = self.memory.copy()
        memory[CHIPS.start : CHIPS.stop] = b"\xff" * len(CHIPS)
        for page in CHIP_PAGES:
            if address >> 8 <= page <= (end - 1) >> 8:
                memory[page << 8 : (page + 1) << 8] = self.monitor.read_chips(page)
        return bytes(memory[address:end])

    @property
    def rnd_state(self) -> bytes:
        """The state of RND's generator. Two runs that share it have drawn equally many numbers."""
        return bytes(self.memory[RND_STATE])

    def word(self, address: int) -> int:
        return self.memory[address] | self.memory[address + 1] << 8

    @property
    def frame(self) -> int:
        return self.clock.frame

    @property
    def interpreter(self) -> Interpreter | None:
        return self.probe.interpreter

    @property
    def is_compiled(self) -> bool:
        """Whether the program is one that `--target native` has made."""
        return self.interpreter is not None and self.interpreter.is_compiled

    @property
    def has_os(self) -> bool:
        """Whether the OS is running its vertical blank, and so keeping its shadow registers."""
        return self.clock.has_vertical_blank

    @property
    def line(self) -> int | None:
        """The number of the line that BASIC is in, or None if it isn't running a program."""
        if self.probe.activity not in (Activity.STATEMENT, Activity.USR):
            return None
        number = self.probe.line
        return None if number >= DIRECT_MODE else number

    @property
    def next_statement(self) -> int:
        """The offset in its line of the statement after the one that is running, or 0.

        If the program is compiled, it is an address in the running one: see `Sources.offset`.
        """
        if self.is_compiled:
            return running.code_address(self.memory)
        return self.memory[self.interpreter.next_statement_cell] if self.interpreter else 0

    @property
    def is_blocked(self) -> bool:
        """Whether the last run ended in the OS's wait for a key."""
        return self.loop is KEY_WAIT

    @property
    def at_prompt(self) -> bool:
        """Whether BASIC is waiting for a command.

        BASIC empties the CPU's stack before it reads a command, so the return address at $01FE
        tells whether it is the prompt that is reading.
        """
        if not (self.interpreter and self.is_blocked):
            return False
        if self.interpreter.landmark or self.interpreter.is_compiled:
            # Its code may be hidden under the OS now. But it was hooked before its first prompt.
            return self.probe.activity is Activity.PROMPT
        caller = self.word(0x1FE)
        code = self.memory[max(caller - 15, 0) : caller + 1]
        return re.search(self.interpreter.prompt + rb"\Z", code, re.DOTALL) is not None

    @property
    def has_ended(self) -> bool:
        """Whether the program is over: BASIC is at its prompt, or has been left for good."""
        return self.probe.activity is Activity.AFTER_BYE or self.at_prompt or self.has_exited

    @property
    def has_exited(self) -> bool:
        """Whether an executable has returned to its loader, whose DOSVEC is an endless loop."""
        address = self.word(DOSVEC)
        is_loop = self.memory.startswith(JMP + address.to_bytes(2, "little"), address)
        return is_loop and self.probe.interrupted_address == address

    @property
    def is_using_serial_bus(self) -> bool:
        """At the end of a frame: whether the OS is in the middle of a transfer from a drive."""
        return bool(self.memory[CRITIC]) and (self.probe.interrupted_address or 0) >= OS_ROM

    @property
    def has_own_interrupts(self) -> bool:
        """Whether machine code may run beside the main program, to read input or to draw."""
        return any(0 < self.word(vector) < OS_ROM for vector in _INTERRUPT_VECTORS)

    @property
    def display(self) -> Display:
        if self.has_os:
            return Display.from_shadows(self.memory)
        antic = self.monitor.chip_registers("ANTIC")
        return Display(antic["DMACTL"], antic["DLISTH"] << 8 | antic["DLISTL"], antic["CHBASE"])

    @property
    def screen(self) -> Screen:
        if self._screen_read_at != self.monitor.changes:
            self._screen = read_screen(self.memory, self.display)
            self._screen_read_at = self.monitor.changes
        return self._screen

    # States

    def disk(self, drive: int) -> bytes:
        return self.capture().disks[drive - 1]

    def capture(self) -> Snapshot:
        """Take a snapshot at once, without running to the end of the frame."""
        state = self.monitor.save_state()
        # Mounting the disks afresh is the only way to make the emulator flush its writes.
        self.monitor.load_state(state)
        disks, is_traced = self.monitor.read_disks(), self._tracing is not Tracing.OFF
        return Snapshot(
            self.settings, is_traced, state, disks, tuple(self.dictated), self.interpreter
        )._replace(unfinished_record=self.probe.unfinished_record)

    def snapshot(self) -> Snapshot:
        self._finish_frame()
        # So that going on from here is exactly like going on from the restored snapshot.
        self._polls.forget_loops()
        return self.capture()

    def prepare_to_load(self, snapshot: Snapshot) -> None:
        """Check that the snapshot fits, and go to the point of the frame where it was taken."""
        ours = (self.settings._replace(seed=0), self.drives)
        if (snapshot.settings._replace(seed=0), len(snapshot.disks)) != ours:
            raise A8Error("the snapshot is of a machine with other options or drives")
        if snapshot.tracing == (self._tracing is Tracing.OFF):
            raise A8Error("a snapshot can't pass between runs with and without coverage")
        if self.frame == 0 and not self.jam:
            # A state doesn't hold POKEY's count for the paddles, which isn't full until frame 2.
            self._finish_frame()
        if not self.jam:
            self._finish_frame()

    def load(self, snapshot: Snapshot) -> None:
        """Load a snapshot. The beam stays where it is, since a saved state doesn't hold it."""
        self.monitor.load_state(snapshot.state)
        if snapshot.disks != self.monitor.read_disks():
            self.monitor.write_disks(snapshot.disks)
            self.monitor.load_state(snapshot.state)
        self.dictated = deque(snapshot.dictated)
        self.probe.unfinished_record = snapshot.unfinished_record
        self.settings, self.probe.interpreter = snapshot.settings, snapshot.interpreter
        self.uncaught = self.jam = None
        self._polls.forget_loops()
        self.forget_polls()

    def moment(self) -> Moment:
        """Capture the machine and its poll history, without running it past the current poll."""
        polling = pickle.dumps((self._polls, self._watch, self.site, self.loop))
        return Moment(self.capture(), self.frame, self.has_os, polling)

    def return_to(self, moment: Moment) -> None:
        """Go back to a moment.

        The moment may be another process's. The next input is taken as it would have been.
        """
        # A state doesn't hold the beam's position. From here, it goes on in one way every time.
        self.probe.park()
        self.load(moment.snapshot)
        self.clock.frame, self.clock.frames_frozen = moment.frame, 0
        self.clock.restart(moment.has_vertical_blank)
        self._polls, self._watch, self.site, loop = pickle.loads(moment.polling)
        # KEY_WAIT is known by its identity, which a pickle loses.
        self.loop = KEY_WAIT if loop == KEY_WAIT else loop

    def _finish_frame(self) -> None:
        """Run to the end of the frame.

        A state can only be loaded at the point in the frame where it was saved.
        """
        start = self.frame
        while self.frame == start:
            self.run(1)

    def _move_to_new_process(self) -> None:
        # Another seed moves POKEY's generator, which a state doesn't hold, to another place.
        settings = self.settings._replace(seed=self.settings.seed + self.frame)
        snapshot = self.capture()
        with Machine(settings, snapshot.disks, self._tracing) as other:
            other.prepare_to_load(snapshot)
            other.load(snapshot)
            old = self.probe
            self._take_over(other.probe)
            other._take_over(old)

    def _revive(self, jam: Jam) -> JamError:
        """Replace a jammed emulator, and return the error to raise.

        The emulator is out of reach after a jam. A new one keeps the evidence readable.
        """
        interpreter, last_count = self.interpreter, self.probe.frame_byte
        try:
            disks = self.monitor.disks_after_jam()
        finally:
            self.monitor.close()
        self._switch_on(Monitor(self.settings, disks))
        self.clock.frame += self.show_only(jam.memory, interpreter) - last_count & 0xFF
        self.jam = JamError.at(jam.address, self.line)
        return JamError.at(jam.address, self.line)

    def show_only(self, memory: bytes, interpreter: Interpreter | None) -> int:
        """Take on another emulator's memory, to be read but not run. Return its `frame_byte`."""
        frame_byte = self.probe.show_only(memory)
        self.probe.interpreter = interpreter
        self.clock.restart()
        return frame_byte
