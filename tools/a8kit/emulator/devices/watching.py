"""Follows all that a program shows, plays and writes, in a way that doesn't depend on its speed.

A sample is taken just before each output, and not by the clock. So whatever a person could have
seen or heard is there, in order, and how long it lasted is not.
"""

import re
from collections.abc import Callable, Collection, Mapping

from a8kit import atascii
from a8kit.basic import numbers
from a8kit.basic.dialects import DEFAULT
from a8kit.diagnostics import A8Error
from a8kit.emulator.devices.printer import Printer
from a8kit.emulator.devices.sampling import (
    PARTS,
    Sample,
    ScanlineColours,
    Value,
    sample_files,
    sample_picture_and_sound,
    shows_any_of,
)
from a8kit.emulator.devices.sprites import display_registers
from a8kit.emulator.devices.tracks import Bitmaps, Tracks
from a8kit.emulator.events import Control, Event, FrameEnded, OutputAhead, Printed, TextEvent
from a8kit.emulator.machine import LONGEST_RUN, Machine
from a8kit.emulator.probe import output
from a8kit.emulator.probe.probe import Activity
from a8kit.emulator.variables import string_spans
from a8kit.emulator.waiting.waits import Waits
from a8kit.files.launch import Launch
from a8kit.memory_map import SOUND_REGISTERS, STARP, VNTP

# The tokens below BYE's are of statements that show nothing. From IF's on, they may start a delay.
_IF_TOKEN, _BYE_TOKEN = 7, 14
_ACTIONS_WITH_OUTPUT = ("", "assign", "store", "list", "run", "leave")
_PRINTING = ("PRINT", "?")
_DRAWING = ("POSITION", "PLOT", "DRAWTO", "LOCATE", "SETCOLOR", "CIRCLE", "TEXT", "FILLTO")
"""Statements that touch neither the chips nor a disk."""
_SOUNDING, _POKING = ("SOUND", "DSOUND"), ("POKE", "DPOKE")
_FILING = ("CLOSE", "XIO", "SAVE", "LIST", "DELETE", "ERASE", "RENAME", "LOCK", "UNLOCK")
_ROW_LENGTH, _BELL, _FRAMES_BETWEEN_CHECKS = 38, b"\xfd", 30
_SHORTEST_STRING_SHOWN = 64
_OS_VARIABLES, _MOST_POKES_TO_A_POINTER = range(0x400), 3
_BASICS_MESSAGE = re.compile(r"(?i)\s*(ready|stopped( +at line +\d+)?|error\s*-\s*\d.*)\s*")


def is_basics_message(text: str) -> bool:
    """Whether a text is READY, STOPPED or an error message.

    Those depend on which BASIC it is, and on the lines' numbers, so they are neither compared nor
    expected.
    """
    return _BASICS_MESSAGE.fullmatch(text) is not None


class Watcher:
    """Keeps the `Tracks` of a machine's output, from one call of `begin` to the next."""

    def __init__(self, machine: Machine, waits: Waits, printer: Printer, launch: Launch) -> None:
        self._machine, self._waits, self._printer = machine, waits, printer
        self._first_disks = launch.disks
        dialect = launch.main.reading.dialect if launch.main else DEFAULT
        self._keywords = dialect.statements
        native = launch.main.native if launch.main else None
        self._is_traced = native is not None and native.flavour.is_traced
        tokens = launch.main.reading.save_file() if launch.main else b""
        may_poke_sound = any(numbers.to_bcd(address) in tokens for address in SOUND_REGISTERS)
        self._sounding = (*_SOUNDING, *_POKING) if may_poke_sound else _SOUNDING
        self._until: Callable[[], bool] | None = None
        self._scanlines = ScanlineColours(machine)
        machine.subscribe_to_text(self._on_text)
        self.restart()
        # The first check covers what is there already.
        self.start, self._paper_start = Tracks(), 0

    def close(self) -> None:
        self._scanlines.close()

    def hook(self) -> None:
        """Have the probe stop before output. The debugger's hook on statements undoes that."""
        output.install(self._machine.monitor)

    def restart(self) -> None:
        """Start from what the machine shows now, as after going back to a saved state."""
        machine = self._machine
        self.hook()
        output.watch_tokens_from(machine.monitor, _BYE_TOKEN)
        output.watch_assignments(machine.monitor, True)
        machine.subscribe(self._on_event)
        self._has_started = machine.line is not None or machine.has_ended
        self._chips: dict[str, int] | None = None
        self._files: Sample | None = None if self._has_started else {}
        self._latest = ""
        """The keyword of the statement that was last stopped at, or none after a USR."""
        self._printed = bytearray()
        """What has been printed since the last sample."""
        self._last_frame: Sample = {}
        self._strayed_samples = 0
        self._tracks = self._own_tracks = Tracks()
        self._has_own_output = True
        self.begin()

    def begin(self) -> None:
        """Forget the past, and start new tracks from the present."""
        self._bells, self._paper_start = 0, len(self._printer.paper)
        self._first_scanlines = self._scanlines.sample() if self._has_started else {}
        """Drawing a frame is too slow for each output, so this stands until the program rests."""
        now = self._sample_afresh() if self._has_started else {}
        self.start = self._tracks = self._own_tracks = Tracks().then(now)
        self._has_own_output = not self._machine.has_ended
        self._has_said_stopped = False
        self._stops = int(self.is_before_output)
        self.changes = 0
        """How many samples have differed from the one before."""
        self.bitmaps = Bitmaps(self._machine.frame)

    @property
    def is_before_output(self) -> bool:
        return output.is_ahead(self._machine.monitor)

    @property
    def outputs(self) -> int:
        """How many outputs have been begun. It tells how far a program has got, at any speed."""
        return self._stops - self.is_before_output

    @property
    def tracks(self) -> Tracks:
        """The tracks up to this moment. Those of a program that has ended stop where it did."""
        machine = self._machine
        if self.is_before_output or not self._has_started:
            return self._tracks
        if machine.has_ended:
            self._files, tracks = None, self._own_tracks
            sample = {name: it.values[-1] for name, it in tracks.items()} | self._sample_devices()
            if self._has_said_stopped:
                sample["message"] = Value(b"STOPPED")
        else:
            tracks, sample = self._tracks, self._sample_afresh()
        return tracks.then(sample | self._scanlines.sample())

    def run_until(self, is_done: Callable[[], bool], frames: int, watch: Control) -> None:
        """Run until `is_done()` before an output, a wait for a control in `watch`, or `frames`."""
        machine, self._until = self._machine, is_done
        try:
            for left in self._waits.countdown(frames):
                if machine.is_blocked or machine.has_ended:
                    return
                self._waits.run(min(left, LONGEST_RUN), watch)
                if machine.loop or (self.is_before_output and is_done()):
                    return
        finally:
            self._until = None

    def expect(self, expected: Mapping[str, str], ignore: Collection[str], frames: int) -> None:
        """Run for up to `frames`, until the output has these checksums. Then begin again."""
        if unknown := expected.keys() - PARTS.keys():
            raise A8Error(f"the output has no part {min(unknown)!r}, only {', '.join(PARTS)}")

        def found() -> dict[str, str]:
            return self.tracks.checksums(self.start, ignore)

        has_matched = False
        for left in self._waits.countdown(frames):
            # A match between two outputs runs on to the next, which is one point at any speed.
            is_match = found() == expected
            if is_match and (has_matched or self.is_before_output):
                break
            if self._machine.is_blocked or self._machine.has_ended:
                break
            has_matched = is_match
            stretch = min(left, _FRAMES_BETWEEN_CHECKS)
            self.run_until(lambda: found() == expected, stretch, Control.KEY_WAIT)
        if (actual := found()) != expected:
            parts = [it for it in PARTS if actual.get(it) != expected.get(it)]
            written = ", ".join(f'{part}="{checksum}"' for part, checksum in actual.items())
            raise self._waits.reports.failure(
                f"the output is not as expected in the {', '.join(parts)}. "
                f"It is now: {written or 'unchanged'}"
            )
        self.begin()

    def _on_text(self, event: TextEvent) -> None:
        if isinstance(event, Printed):
            self._printed += event.text
            self._bells += event.text.count(_BELL)

    def _on_event(self, event: Event) -> None:
        machine = self._machine
        self._has_started = self._has_started or machine.line is not None
        if isinstance(event, OutputAhead) and self._has_started:
            self._on_output(event.token)
        elif isinstance(event, FrameEnded) and self._has_started:
            self._on_frame()

    def _on_output(self, token: int | None) -> None:
        machine, keyword = self._machine, self._keywords.get(token) if token else None
        if token and token < _BYE_TOKEN:
            output.watch_tokens_from(machine.monitor, _BYE_TOKEN)
            self._add_sample()
            return
        if token == output.IMPLIED_LET_TOKEN and not self._is_assignment_shown():
            return
        if keyword and keyword.action not in _ACTIONS_WITH_OUTPUT:
            return
        # Text is sampled at its control codes, however it is split between statements.
        if keyword and keyword.name in _PRINTING and len(self._printed) < _ROW_LENGTH:
            return
        is_poking = keyword is not None and keyword.name in _POKING
        self._add_sample(is_between_pokes=is_poking and self._latest in _POKING)
        self._stops += 1
        if token or machine.probe.activity is Activity.USR:
            self._latest, self._has_own_output = keyword.name if keyword else "", True
            self._forget_what_may_change()
        if self._latest in self._sounding:
            # BASIC may end the sound, with the program, before there is any other output.
            output.watch_tokens_from(machine.monitor, _IF_TOKEN)
        if self._latest in _POKING and self._long_strings():
            output.watch_assignments(machine.monitor, True)
        self._set_frame_rate()
        if self._until and self._until():
            machine.pause()

    def _long_strings(self) -> dict[int, range]:
        spans = string_spans(self._machine).items()
        return {number: span for number, span in spans if len(span) >= _SHORTEST_STRING_SHOWN}

    def _is_assignment_shown(self) -> bool:
        """Whether the assignment ahead is to a string that is on show, as a player may be.

        While no string is on show, assignments aren't stopped at until after the next POKE.
        """
        machine, strings = self._machine, self._long_strings()
        self._chips = chips = self._chips or display_registers(machine)
        if not shows_any_of(machine, chips, list(strings.values())):
            output.watch_assignments(machine.monitor, False)
            return False
        target = strings.get(output.variable_ahead(machine.monitor))
        return target is not None and shows_any_of(machine, chips, [target])

    def _forget_what_may_change(self) -> None:
        if self._latest not in (*_DRAWING, *_PRINTING) or self._machine.has_own_interrupts:
            self._chips = None
        if self._latest in _FILING:
            self._files = None

    def _on_frame(self) -> None:
        """Sample what machine code shows. What is caught half done never lasts for two frames."""
        if self._set_frame_rate() and not self._machine.probe.is_printing:
            earlier, self._last_frame = self._last_frame, self._sample_afresh()
            steady = {name: it.values[-1] for name, it in self._tracks.items()}
            for name in steady | self._last_frame:
                if earlier.get(name) == self._last_frame.get(name):
                    steady[name] = earlier.get(name, Value())
            self._keep(self._tracks.then(steady))
            self._chips = None

    def _set_frame_rate(self) -> bool:
        """Ask for a stop at every frame while machine code runs, and return whether it does."""
        machine = self._machine
        runs_code = machine.probe.activity is Activity.USR or machine.has_own_interrupts
        runs_code |= machine.is_compiled and not self._is_traced
        machine.subscribe(self._on_event, every=1 if runs_code else LONGEST_RUN)
        return runs_code

    def _is_pointer_half_set(self, is_between_pokes: bool) -> bool:
        """Whether the display has strayed into the OS's or BASIC's own memory, for a few POKEs.

        An address takes two POKEs to set. What shows between them depends on the lines' numbers.
        """
        machine = self._machine
        if not (is_between_pokes or self._strayed_samples):
            return False
        workspace = [_OS_VARIABLES, range(machine.word(VNTP), machine.word(STARP))]
        has_strayed = shows_any_of(machine, self._chips or display_registers(machine), workspace)
        self._strayed_samples = self._strayed_samples + 1 if has_strayed else 0
        return is_between_pokes and 0 < self._strayed_samples <= _MOST_POKES_TO_A_POINTER

    def _add_sample(self, *, is_between_pokes: bool = False) -> None:
        tracks = self._tracks.then(self._sample())
        if tracks is not self._tracks and not self._is_pointer_half_set(is_between_pokes):
            self._keep(tracks)
        self.bitmaps.add(self._tracks["bitmap"].values[-1], self._machine.frame)
        text = atascii.to_text(bytes(self._printed.replace(bytes([atascii.EOL]), b"")))
        # Only later will it be known whether this is BASIC speaking, after the program's end.
        if self._has_own_output or (text and not is_basics_message(text)):
            self._own_tracks = self._tracks
        self._has_said_stopped |= is_basics_message(text) and "STOPPED" in text.upper()
        self._has_own_output = False
        self._printed.clear()

    def _keep(self, tracks: Tracks) -> None:
        self.changes += tracks is not self._tracks
        self._tracks = tracks

    def _sample_afresh(self) -> Sample:
        """Take a sample while a statement may be under way, or about to start."""
        self._chips = None
        sample = self._sample()
        self._forget_what_may_change()
        return sample

    def _sample(self) -> Sample:
        self._chips = self._chips or display_registers(self._machine)
        sample = sample_picture_and_sound(self._machine, self._chips)
        return sample | self._first_scanlines | self._sample_devices()

    def _sample_devices(self) -> Sample:
        if self._files is None:
            self._files = sample_files(self._first_disks, self._machine.capture().disks)
        sample = dict(self._files)
        if paper := self._printer.paper[self._paper_start :]:
            sample["printer"] = Value(bytes(paper), 8)
        if self._bells:
            sample["buzzer"] = Value(_BELL * self._bells, 8)
        return sample
