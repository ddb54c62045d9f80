"""`Probe`: the host's interface to the 6502 code that reports from inside the machine."""

import re
from enum import IntEnum
from functools import cache

from a8kit.emulator import events
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.errors import EmulatorError
from a8kit.emulator.events import Control, Event, TextEvent
from a8kit.emulator.probe import output, stepper, trace
from a8kit.emulator.probe.installer import Installer, Tracing
from a8kit.emulator.probe.interpreters import Interpreter
from a8kit.emulator.probe.layout import IMAGE, IMAGE_START, LABELS, TRACE_TABLE, VARIABLES
from a8kit.files.settings import Settings
from a8kit.memory_map import CHIPS, NO_KEY, OS_ROM, SAVCUR, STMCUR, STMTAB, TSLNUM
from a8kit.native import running


class Activity(IntEnum):
    """What the CPU's main program was last seen to start. The same values as in probe.s."""

    NO_BASIC = 0
    USR = 1
    PROMPT = 2
    AFTER_BYE = 3
    STATEMENT = 4


# By the STOP_ values of probe.s. A poll and an error come with a number, so they are made afresh.
_DISPLAY, _POLL, _ERROR, _USR = 3, 4, 7, 14
_STOPS: dict[int, Event] = {
    1: events.FrameEnded(),
    2: events.LogFilled(),
    _DISPLAY: events.DisplayChanged(),
    5: events.KeyAwaited(),
    6: events.RandomDrawn(),
    8: events.ChannelOpened(),
    9: events.BasicLeft(),
    10: events.BootFailed(),
    11: events.TraceFilled(before_new_program=False),
    12: events.TraceFilled(before_new_program=True),
    13: events.StatementReached(),
    _USR: events.UsrCalled(),
}
# Text, a whole record, or the start of one at the log's end.
_LOG_RECORDS = re.compile(rb"(?s)([^\xff]+)|\xff([\x01\x04\xff]|[^\x01\x04\xff].)|(.+)").findall
_LOG_PRINTER, _LOG_PRINTER_CLOSED, _LOG_EDITOR = 2, 3, 0x40
_RECORDS: dict[bytes, Event | TextEvent] = {
    b"\x01": events.PromptReached(),
    b"\x04": events.ScreenMayClear(),
    b"\xff": events.Printed(b"\xff"),
}

_DISPLAY_CELLS = (0x22F, 0x230, 0x231, 0x58, 0x59, 0x57, 0x2F4, 0x2FE)
# No timers, the OS's own vertical blank in both stages, no CRITIC, and NMIEN set for that alone.
_ONLY_THE_OS = {0x218: bytes(10) + b"\x5f\xe4\x62\xe4", 0x42: b"\x00", 0xD40E: b"\x40"}
_RESET_VECTOR, _SPARE_STACK = 0xFFFC, 0x20
_OS_VECTORS, _PORTB, _OS_ROM_ON = slice(0xE459, 0xE471), 0xD301, 0x01
_FR0, _GUARD = 0xD4, 0xA8
_STOP, _FRAME, _ALARM, _WAKE, _LOG, _LOG_END = (
    LABELS[name] for name in ("stop", "frame", "alarm", "wake", "log_ring", "log_end")
)
_POLLED_CONTROL, _ACTIVITY = LABELS["polled_control"], LABELS["activity"]
_ACTIVITIES = (*Activity, *[Activity.STATEMENT] * (0x100 - len(Activity)))
_FIRST_GUARD, _LAST_GUARD = LABELS["first_guard"], LABELS["last_guard"]


class Probe:
    def __init__(self, monitor: Monitor, settings: Settings, tracing: Tracing) -> None:
        self.monitor = monitor
        self.interpreter: Interpreter | None = None
        """The BASIC that was attached last."""
        self.has_loaded_interpreter = False
        """Whether that interpreter was loaded after power-on."""
        self._memory = monitor.memory
        self._installer = Installer(monitor, settings, tracing)
        self._tracing = tracing
        self.unfinished_record = b""
        """The first bytes of a record in the log, if a frame has ended in the middle of one."""
        self._os_vectors = bytes(self._memory[_OS_VECTORS])
        """Some bytes of the OS ROM that no hook changes, to tell whether it is switched in."""

    # Getting in

    def install(self) -> None:
        """Hook the ROMs of a machine that hasn't run yet, and load the probe into it."""
        self.interpreter = self._installer.install()

    def install_unhooked(self) -> None:
        """Load the probe alone, for a machine that will only be given others' states."""
        self._installer.install_unhooked()

    def attach_to_loaded_interpreter(self) -> None:
        """If an interpreter has been loaded from a disk or a cartridge, hook it."""
        if interpreter := self._installer.hook_loaded_interpreter():
            self.interpreter, self.has_loaded_interpreter = interpreter, True

    def turn_paddle(self, number: int, value: int) -> None:
        """Make a paddle read as `value`.

        POKEY's registers for the paddles share their addresses with those for sound, so they can't
        be forced. The OS is hooked to read the probe's values instead. That is left until the first
        call, so that in a window the mouse still works the paddles.
        """
        if not self._get("paddles_are_hooked"):
            self._installer.hook_paddles()
            self._set("paddles_are_hooked", 1)
        self.monitor.write(LABELS["paddles"] + number, bytes([value]))

    # Running

    def set_alarm(self, frames: int, watch: Control, wake: bool, dictating: bool) -> None:
        """Ask for a stop in 1 to 255 `frames`.

        It comes sooner before a control in `watch` is read, with `wake` at the end of a frame that
        printed, and with `dictating` after RND.
        """
        memory = self._memory
        wishes = bytes((memory[_FRAME] + frames & 0xFF, watch, wake, dictating))
        # Each character of a command takes the emulator time, so only changes are sent.
        end = len(wishes)
        while end and wishes[end - 1] == memory[_ALARM + end - 1]:
            end -= 1
        if end:
            self.monitor.write(_ALARM, wishes[:end])

    def stop_at_usr(self, is_wanted: bool) -> None:
        self._set("stops_at_usr", _USR if is_wanted else 0)

    def resume(
        self, *, may_miss_breakpoints: bool = False
    ) -> tuple[int, list[Event | TextEvent], Event | None]:
        """Run on. Return the frames that were counted, what was logged, and why it stopped.

        There is no reason if it was not the probe that stopped the emulator.
        """
        memory = self._memory
        frame, log_start = memory[_FRAME], memory[_LOG_END]
        arrived = self.monitor.resume(may_miss_breakpoints=may_miss_breakpoints)
        if memory[_FIRST_GUARD] != _GUARD or memory[_LAST_GUARD] != _GUARD:
            self.monitor.close()
            raise EmulatorError(
                "the program's machine code has written over $D600 to $D7FF. A real machine has "
                "nothing there, but a8kit keeps its own notes there, so it can't go on"
            )
        logged = [] if memory[_LOG_END] == log_start else self._read_log(log_start)
        is_ours = arrived and self.monitor.registers.pc == _STOP
        return memory[_FRAME] - frame & 0xFF, logged, self._reason() if is_ours else None

    def _read_log(self, start: int) -> list[Event | TextEvent]:
        ring = bytes(self._memory[_LOG : _LOG + 0x100])
        count = self._memory[_LOG_END] - start & 0xFF
        data = self.unfinished_record + (ring * 2)[start : start + count]
        logged: list[Event | TextEvent] = []
        self.unfinished_record = b""
        for text, record, unfinished in _LOG_RECORDS(data):
            if text:
                logged.append(events.Printed(text))
            elif unfinished:
                self.unfinished_record = unfinished
            elif record in _RECORDS:
                logged.append(_RECORDS[record])
            elif record[0] == _LOG_PRINTER:
                logged.append(events.SentToPrinter(record[1]))
            elif record[0] == _LOG_PRINTER_CLOSED:
                logged.append(events.PrinterClosed())
            else:
                device, row = divmod(record[0], _LOG_EDITOR)
                logged.append(events.CursorMoved(device == 1, row, record[1]))
        return logged

    def _reason(self) -> Event:
        memory, number = self._memory, self.monitor.registers.a
        if number == _POLL:
            return _polled(memory[_POLLED_CONTROL], self._word(_FR0))
        if number == _ERROR:
            assert self.interpreter
            return events.ErrorUncaught(memory[self.interpreter.error_number_cell])
        if number == output.STOP_OUTPUT:
            return events.OutputAhead(output.token_ahead(self.monitor))
        if number == _DISPLAY:
            self._set("known_display", *(memory[cell] for cell in _DISPLAY_CELLS))
        return _STOPS[number]

    def interrupt(self, handler: int) -> None:
        """Enter an IRQ handler from where the CPU stands."""
        pc = self.monitor.registers.pc
        # Coming back to the breakpoint itself would stop there a second time.
        pc += pc == _STOP
        if self._memory[_OS_VECTORS] != self._os_vectors:
            banks = self.monitor.chip_registers("PIA")["PORTB"]
            if not banks & _OS_ROM_ON:
                # The handler is the OS's, or will call it.
                self.monitor.write(_PORTB, bytes([banks | _OS_ROM_ON]))
                self.monitor.enter_interrupt(LABELS["hide_os_again"], pc)
                pc = LABELS["hide_os_again"]
        self.monitor.enter_interrupt(handler, pc)

    def park(self) -> None:
        """Abandon the running program, and stop the machine at a fixed point in the frame."""
        self._go_to_parking("park", interrupts=False)
        self.monitor.resume()

    def show_only(self, memory: bytes) -> int:
        """Load the memory of a machine that has jammed, and run only the OS, to display it.

        Return that machine's `frame_byte`.
        """
        monitor = self.monitor
        # Above that, it may have had RAM in place of the OS.
        monitor.load(0, memory[:OS_ROM])
        for span in TRACE_TABLE, VARIABLES:
            monitor.load(span.start, memory[span.start : span.stop])
        for address, data in _ONLY_THE_OS.items():
            monitor.write(address, data)
        monitor.set_stack_pointer(_SPARE_STACK)
        self._go_to_parking("idle", interrupts=True)
        for _ in range(2):
            self.set_alarm(1, Control.NONE, wake=False, dictating=False)
            monitor.resume()
        return memory[_FRAME]

    def _go_to_parking(self, routine: str, *, interrupts: bool) -> None:
        self.monitor.load(_LOG, IMAGE[_LOG - IMAGE_START :][:0x100])
        self.monitor.jump(LABELS[routine], interrupts=interrupts)

    # Answering a stop

    def stand_in_for_poll(self, value: int) -> None:
        """At `Polled`, make the program read this value, whatever the control is doing."""
        self._set("stand_in", value)
        self.monitor.write(_FR0, LABELS["stand_in"].to_bytes(2, "little"))

    def replace_rnd(self, number: bytes) -> None:
        """At `RandomDrawn`, make RND return this floating point number."""
        self.monitor.write(_FR0, number)

    def translate_key(self, code: int, character: int | None) -> None:
        """Make K: return `character` when it next takes the key `code`. None cancels that."""
        if character is not None:
            self._set("typed_code", code, character)
        elif self.has_key_to_translate:
            self._set("typed_code", NO_KEY)

    # Looking

    @property
    def activity(self) -> Activity:
        return _ACTIVITIES[self._memory[_ACTIVITY]]

    @property
    def line(self) -> int:
        """The number of the line whose statement BASIC last began.

        STMCUR leads to it, unless a frame has ended while GOTO, NEXT, READ or the like was
        searching for another line.
        """
        if self.interpreter and self.interpreter.is_compiled:
            return running.line_at(self._memory, running.code_address(self._memory))
        current, saved = (min(self._word(it), 0xFF00) for it in (STMCUR, SAVCUR))
        address = self.interrupted_address
        if address is None or address in CHIPS:
            return self._word(current)
        if stepper.is_installed(self.monitor):
            return self._word(LABELS["stepped_line"])
        interpreter, number = self.interpreter, self._word(current)
        if not (interpreter and interpreter.searches_with_stmcur):
            return number
        sought = self._word(TSLNUM)
        if self._fits_statement(saved) and (number < sought or not self._fits_statement(current)):
            return self._word(saved)
        if interpreter.stack.holds_addresses:
            return number
        # Here every jump is a search, so a program only goes forwards from the line that it found.
        # READ makes a second search for its own line, and may have moved half of STMCUR.
        return number if number >= sought and self._starts_line(current) else sought

    def _starts_line(self, address: int) -> bool:
        start = self._word(STMTAB)
        while start < address and (size := self._memory[start + 2]):
            start += size
        return start == address

    def _fits_statement(self, line_address: int) -> bool:
        """Whether a line has a statement that starts and ends where the one under way does."""
        assert self.interpreter
        memory, after_token = self._memory, self._memory[_ACTIVITY]
        end = memory[self.interpreter.next_statement_cell]
        return after_token > Activity.STATEMENT and memory[line_address + after_token - 2] == end

    @property
    def has_key_to_translate(self) -> bool:
        return self._get("typed_code") != NO_KEY

    @property
    def usr_address(self) -> int:
        """Where the latest USR went."""
        return self._word(LABELS["usr_address"])

    @property
    def has_called_usr(self) -> bool:
        """Whether USR has been called since `forget_usr`."""
        return bool(self._get("usr_called"))

    def forget_usr(self) -> None:
        if self.has_called_usr:
            self._set("usr_called", 0)

    @property
    def has_woken(self) -> bool:
        """Whether something was printed in a run with `wake`."""
        return not self._memory[_WAKE]

    @property
    def is_printing(self) -> bool:
        """Whether the OS is in the middle of a character, and so perhaps of scrolling."""
        return bool(self._get("printing"))

    @property
    def has_skipped_system_blank(self) -> bool:
        """Outside an interrupt: whether the last vertical blank never reached the OS's own code."""
        return bool(self._get("frame_counted") & 1)

    @property
    def has_boot_failed(self) -> bool:
        return bool(self._get("boot_failed"))

    @property
    def frame_byte(self) -> int:
        """The probe's own count of frames, which a timed trace is stamped with."""
        return self._memory[_FRAME]

    @property
    def interrupted_address(self) -> int | None:
        """At `FrameEnded`, where the main program was when the vertical blank began."""
        s = self.monitor.registers.s
        if self.monitor.registers.pc != _STOP or self._word(0x101 + s) != LABELS["on_frame"] + 2:
            return None
        # Above the probe's return address: the OS's Y, X and A, then the interrupt's P and PC.
        return self._word(0x100 + (s + 7 & 0xFF))

    @property
    def open_run(self) -> trace.TracedRun | None:
        return trace.read_open_run(self._memory)

    def trace_table(self, *, at_trace_filled: bool = False) -> list[trace.Slot]:
        """Read the table of the statements that ran.

        From `TraceFilled` on, the table counts as empty, though the probe takes a moment.
        """
        is_emptying = self._get("is_emptying") and not at_trace_filled
        return [] if is_emptying else trace.read_table(self._memory)

    def restart_trace(self) -> None:
        """Empty the trace table after loading a state, whose table belongs to another run."""
        if self._tracing is not Tracing.OFF:
            self._set("slot_first", *bytes(trace.SLOTS))
            self._set("next_slot", 0)
            self._set("trace_is_timed", self._tracing.timed_flag)

    def time_each_statement(self, is_wanted: bool) -> None:
        """End a `TracedRun` at every statement, which costs more than at every line."""
        address = LABELS["run_next_step"]
        step = 0 if is_wanted else IMAGE[address - IMAGE_START]
        if self._memory[address] != step:
            self.monitor.load(address, bytes([step]))

    def stand_down(self) -> None:
        """Turn off the stops at polls and at statements.

        This is for a machine that runs on from another's state only to draw.
        """
        self._set("watch", Control.NONE)
        stepper.disarm(self.monitor)

    def dictate(self, is_dictating: bool) -> None:
        self._set("dictating", is_dictating)

    def run_start(self) -> None:
        """Run the probe's first routine, which seeds POKEY, but not the OS after it."""
        self.monitor.break_at(self._word(_RESET_VECTOR))
        self.monitor.resume()
        self.monitor.break_at(_STOP)

    def _get(self, label: str) -> int:
        return self._memory[LABELS[label]]

    def _set(self, label: str, *values: int) -> None:
        self.monitor.write(LABELS[label], bytes(values))

    def _word(self, address: int) -> int:
        return self._memory[address] | self._memory[address + 1] << 8


@cache
def _polled(control: int, address: int) -> events.Polled:
    return events.Polled(events.CONTROLS[control], address)
