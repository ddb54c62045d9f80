"""`Atari`: the emulated computer as a test or a script sees it."""

import math
import re
import sys
import weakref
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from pathlib import Path
from typing import TYPE_CHECKING, Self, TypeVar, Unpack

from a8kit.basic.numbers import to_bcd
from a8kit.coverage.coverage import Coverage
from a8kit.diagnostics import A8Error, StrPath
from a8kit.emulator.devices.sound import Listener, Note, Voice, read_voices
from a8kit.emulator.devices.sprites import Sprite, read_missiles, read_players
from a8kit.emulator.driver import Driver
from a8kit.emulator.keyboard import UNHELD_KEYS, keystrokes
from a8kit.emulator.machine import Machine
from a8kit.emulator.probe.interpreters import settings_for
from a8kit.emulator.probe.layout import VARIABLES
from a8kit.emulator.screen import Screen
from a8kit.emulator.snapshots import Snapshot
from a8kit.emulator.spares import Spares
from a8kit.emulator.variables import Variables
from a8kit.emulator.waiting.new_text import rows_difference, whole_pattern
from a8kit.files.launch import Launch, Runnable, prepare_launch
from a8kit.files.outputs import Output, OutputKind
from a8kit.files.settings import Options, check_options

if TYPE_CHECKING:
    from a8kit.emulator.picture.camera import Recorder
    from a8kit.emulator.stepping.debugger import Debugger
    from a8kit.emulator.stepping.places import Listings

T = TypeVar("T")

DEFAULT_TIMEOUT = 18_000
"""The default bound on a wait, in frames: five emulated minutes, about a second of real time."""

_FIRST_LOOK_FRAMES = 600


class Atari:
    """An Atari 8-bit computer, emulated by atari800, which runs only while a method is waiting.

    `options` are the defaults for each `run` and `boot`. Every wait is bounded by `timeout` frames
    unless it is given its own. A failure saves a picture as `failure_picture`, if set.
    """

    def __init__(
        self,
        *,
        timeout: int = DEFAULT_TIMEOUT,
        coverage: Coverage | None = None,
        failure_picture: StrPath | None = None,
        update_golden: bool = False,
        **options: Unpack[Options],
    ) -> None:
        self.timeout = timeout
        self.failure_picture = failure_picture
        self.update_golden = update_golden
        self._coverage = coverage
        check_options(options)  # An unknown option fails here, not at the first run.
        self._defaults = options
        self._driver: Driver | None = None
        self._spares = Spares()
        self._has_unused_hold = False
        self._listener: Listener | None = None
        self._debugger: Debugger | None = None
        self._listings: Listings | None = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        """Switch the machine off. `run` and `boot` switch it on again."""
        try:
            self._switch_off()
        finally:
            self._spares.close()

    def _switch_off(self) -> None:
        if self._driver:
            driver, self._driver, self._debugger = self._driver, None, None
            self._listings = None
            driver.close()

    # Starting

    def run(
        self,
        program: Runnable | Launch,
        *,
        files: Sequence[StrPath] = (),
        drives: Sequence[StrPath] = (),
        **options: Unpack[Options],
    ) -> None:
        """Switch on with a BASIC program, a bootable image, an executable or a cartridge.

        `files` join a program on its disk, and `drives` are images for drives 2 and up.
        The machine works on copies, so none of them is ever changed.
        """
        self._switch_on(program, files, drives, options)

    def boot(
        self,
        *,
        files: Sequence[StrPath] = (),
        drives: Sequence[StrPath] = (),
        **options: Unpack[Options],
    ) -> None:
        """Switch on with no program, and wait for BASIC's prompt. D: holds `files`."""
        self._switch_on(None, files, drives, options)
        self._running.inputs.knows_of_prompt = True
        self.wait_for_input()

    # Input

    def type(self, text: str) -> None:
        """Type text, each key when the program is ready for it. A newline is RETURN."""
        self._running.inputs.type(keystrokes(text), f"type {text!r}", self.timeout)

    def enter(self, text: str = "") -> None:
        """Type a line and RETURN."""
        self._running.inputs.type(keystrokes(f"{text}\n"), f"enter {text!r}", self.timeout)

    def press(self, key: str) -> None:
        """Press one key: "START", "RETURN", "BREAK", "RESET", "A", "CTRL+C" and so on."""
        if key.upper() in UNHELD_KEYS:
            self._started()
        self._running.inputs.press(key, self.timeout)

    def stick(self, direction: str, port: int = 1) -> None:
        """Push the stick "up", "down-left" and so on, until the program has seen it once."""
        self._running.inputs.tap_stick(direction, port, self.timeout)

    def fire(self, port: int = 1) -> None:
        """Press the trigger until the program has seen it once."""
        self._running.inputs.tap_trigger(port, self.timeout)

    def hold(
        self, *keys: str, stick: str | None = None, fire: bool = False, port: int = 1
    ) -> AbstractContextManager[None]:
        """Hold keys, the stick and the trigger down, from now to the end of a `with` block."""
        block = self._running.inputs.hold(keys, stick, fire, port)

        @contextmanager
        def entered() -> Iterator[None]:
            on_unused.detach()
            with block:
                yield

        # With no `with` this presses nothing, and the test would never learn of that.
        manager = entered()
        on_unused = weakref.finalize(manager, setattr, self, "_has_unused_hold", True)
        return manager

    def paddle(self, number: int, value: int) -> None:
        """Turn a paddle, numbered as in BASIC, to a value from 0 (right) to 228 (left)."""
        self._started()
        self._running.inputs.turn_paddle(number, value)

    def dictate_rnd(self, *values: float) -> None:
        """Make the next calls of RND return these values. Then its usual sequence resumes."""
        for value in values:
            if not 0 <= value < 1:
                raise A8Error(f"RND returns numbers from 0 up to but not including 1, not {value}")
        self._running.machine.dictated.extend(to_bcd(min(value, 0.9999999999)) for value in values)

    def dictate_choices(self, *choices: int, out_of: int) -> None:
        """Make the next results of `INT(RND(0)*out_of)+1` be `choices`. For dice, `out_of` is 6."""
        for choice in choices:
            if not 1 <= choice <= out_of:
                raise A8Error(f"a choice out of {out_of} is from 1 to {out_of}, not {choice}")
        self.dictate_rnd(*((choice - 0.5) / out_of for choice in choices))

    # Waiting

    def expect(
        self, text: str | re.Pattern[str], *, timeout: int | None = None, whole: bool = False
    ) -> re.Match[str]:
        """Wait for text that has appeared since the last input, even if it scrolled by.

        With `whole`, it doesn't count as part of a longer word or number: "4" is not in "14".
        """
        if not (text and isinstance(text, str | re.Pattern)):
            raise A8Error(f"expect takes some text or a compiled pattern, not {text!r}")
        waits, frames = self._running.waits, self._bound(timeout)
        if not whole:
            return waits.for_text(text, frames)
        if not isinstance(text, str):
            raise A8Error("whole=True is for plain text: a pattern can say where it ends itself")
        return waits.for_text(whole_pattern(text), frames, f"{text!r}, whole", must_last=True)

    def expect_rows(self, *rows: str) -> None:
        """Check that the screen now shows these whole rows consecutively, starting at any row."""
        if not any(row.strip() for row in rows):
            raise A8Error("expect_rows needs a row that isn't blank")
        if difference := rows_difference(self.screen, rows):
            raise self._running.waits.reports.failure(difference)

    def expect_golden(self, path: StrPath) -> None:
        """Compare the screen with a file: its pixels for a .png, its text for any other.

        With `update_golden`, write the file instead.
        """
        from a8kit.emulator.picture.camera import golden_difference, update_golden

        if self.update_golden:
            update_golden(self._started(), path)
        elif difference := golden_difference(self._started(), path):
            raise self._running.waits.reports.failure(difference)

    def watch(self) -> None:
        """From now on, follow all that is shown, played and written, for `expect_output`."""
        if (traced := self._launch.traced()) is not self._launch:
            self._start_again(traced)
        self._running.watch()

    def expect_output(self, *, within: int = 0, ignore: Sequence[str] = (), **parts: str) -> None:
        """Check all the output since the last such check, by a checksum of each part that changed.

        It waits for up to `within` frames. `ignore` names parts or channels that may be anything.
        """
        if self._running.watcher is None:
            raise A8Error("nothing has been watched: call watch() before the output is made")
        self._running.watcher.expect(parts, ignore, _whole_frames(within))

    def wait(self, frames: int) -> None:
        """Let exactly this many frames pass."""
        self._running.waits.pass_frames(_whole_frames(frames))

    def wait_until(self, condition: Callable[[], T | None], *, timeout: int | None = None) -> T:
        """Wait until `condition()` is true, and return its value."""
        if not callable(condition):
            raise A8Error(f"wait_until takes a function, such as a lambda, not {condition!r}")
        return self._running.waits.until(condition, "the condition to hold", self._bound(timeout))

    def wait_for_input(self, *, timeout: int | None = None) -> None:
        """Wait until the program, or BASIC's prompt, is waiting for a key or a controller."""
        waits, frames = self._running.waits, self._bound(timeout)
        if not waits.for_any_input(frames):
            raise waits.reports.failure(
                f"expected a wait for input within {frames:,} frames, but {waits.reports.state()}"
            )

    def wait_for_prompt(self, *, timeout: int | None = None) -> None:
        """Wait until the program has ended: BASIC waits for a command, or BYE has left it."""
        machine, waits = self._running.machine, self._running.waits
        waits.until(lambda: machine.has_ended, "BASIC's prompt", self._bound(timeout))
        self._running.inputs.knows_of_prompt = True

    def run_to(self, line: int | str, *, timeout: int | None = None) -> None:
        """Run until a line, or a label, is next about to start, as between two turns of a game."""
        from a8kit.emulator.stepping.places import Listings
        from a8kit.emulator.stepping.run_to import run_to

        driver = self._running
        if not isinstance(line, int | str):
            raise A8Error(f"run_to takes a line's number or a label, not {line!r}")
        self._listings = self._listings or Listings(driver.machine, driver.sources)
        debugger = self._debugger.reporting if self._debugger else None
        run_to(driver, self._listings, line, self._bound(timeout), debugger)

    # Looking

    @property
    def screen(self) -> Screen:
        return self._started().screen

    @property
    def vars(self) -> Variables:
        machine = self._started()
        return self._running.sources.variables(machine)

    @property
    def players(self) -> tuple[Sprite, ...]:
        """The four players as they are now: `atari.players[0].x`."""
        return read_players(self._started())

    @property
    def missiles(self) -> tuple[Sprite, ...]:
        return read_missiles(self._started())

    @property
    def voices(self) -> tuple[Voice, ...]:
        """What the four voices are playing now: `atari.voices[0].pitch`."""
        return read_voices(self._started())

    def listen(self) -> None:
        """From now on, keep a log of the sound. The machine then runs several times slower."""
        self._listener = self._listener or Listener(self._running.machine)

    @property
    def notes(self) -> list[Note]:
        """The notes that have begun since the last input, in order. Call `listen` first."""
        return self._listening.notes_after(self._running.waits.new_text.since)

    def save_sound(self, path: StrPath) -> None:
        """Save all that has been heard since `listen` as a WAV file."""
        from a8kit.emulator.devices.wav import render

        machine, output = self._running.machine, Output(path, OutputKind.SOUND)
        output.write(render(self._listening.changes, machine.frame, machine.settings))

    @property
    def printed(self) -> str:
        """All that the program has sent to the printer, with ATASCII spelled in Unicode."""
        self._started()
        return self._running.printer.text

    @property
    def frame(self) -> int:
        """The frames that have passed since the machine was switched on."""
        return self._running.machine.frame

    @property
    def seed(self) -> int:
        return self._running.machine.settings.seed

    @property
    def is_on(self) -> bool:
        return self._driver is not None

    def peek(self, address: int) -> int:
        return self.read(address, 1)[0]

    def poke(self, address: int, value: int) -> None:
        if not 0 <= value <= 0xFF:
            raise A8Error(f"a byte is 0 to 255, not {value}")
        self.write(address, bytes([value]))

    def read(self, address: int, length: int) -> bytes:
        _check_span(address, length)
        return self._started().read(address, length)

    def write(self, address: int, data: bytes) -> None:
        _check_span(address, len(data))
        monitor = self._started().monitor
        # A real machine has nothing where the probe keeps its variables.
        if before := data[: max(VARIABLES.start - address, 0)]:
            monitor.write(address, before)
        if after := data[max(VARIABLES.stop - address, 0) :]:
            monitor.write(max(address, VARIABLES.stop), after)

    def disk_image(self, drive: int = 1) -> bytes:
        """The ATR in a drive, with whatever the program has written to it."""
        if not 1 <= drive <= self._running.machine.drives:
            raise A8Error(f"there is no disk in drive {drive}")
        return self._running.machine.disk(drive)

    def screenshot(self, path: StrPath) -> None:
        """Save the picture as a PNG."""
        from a8kit.emulator.picture.camera import save_picture

        save_picture(self._started(), path)

    def record(self, path: StrPath) -> "Recorder":
        """Save what happens in a `with` block as an animated GIF."""
        from a8kit.emulator.picture.camera import Recorder

        return Recorder(self._running.machine, path)

    def report(self) -> str:
        """The screen, the recent inputs and the seed, as a failure shows them."""
        return self._running.waits.reports.report()

    def debug(self) -> "Debugger":
        """Return this run's debugger, whose history starts at the first call of `debug`."""
        from a8kit.emulator.stepping.debugger import Debugger

        if self._launch.main and self._launch.main.native:
            raise A8Error("the debugger needs an interpreter, and this program is machine code")
        if self._running.tracer:
            raise A8Error("the debugger and coverage use the same room: run without coverage")
        if self._debugger is None:
            self._debugger = Debugger(self._running, self.timeout)
            if self._running.watcher:
                self._running.watcher.hook()
        return self._debugger

    # Snapshots

    def snapshot(self) -> Snapshot:
        """Run to the end of the frame, and return a snapshot of the machine and its disks."""
        self._started()
        return self._running.snapshot()

    def restore(self, snapshot: Snapshot) -> None:
        """Go back to a snapshot of this run, or of one with the same options and drives."""
        self._running.restore(snapshot)
        if self._debugger:
            self._debugger.start_afresh()
        self._running.waits.reports.note_input("restore a snapshot")

    def _switch_on(
        self,
        program: Runnable | Launch | None,
        files: Sequence[StrPath],
        drives: Sequence[StrPath],
        options: Options,
    ) -> None:
        launch = program
        if not isinstance(launch, Launch):
            launch = prepare_launch(launch, files, drives, self._defaults | options)
        if self._coverage and not self._coverage.samples_machine_code:
            launch = launch.traced()
        # A launch that is refused must leave the machine that is running as it is.
        settings = settings_for(launch)
        self._switch_off()
        self._driver = Driver(
            launch, settings, self._spares, self._coverage, self._save_failure_picture
        )
        self._launch, self._listener = launch, None

    def _start_again(self, launch: Launch) -> None:
        machine = self._running.machine
        if machine.frame:
            raise A8Error("for a compiled program, call watch() straight after run()")
        dictated = machine.dictated
        self._switch_on(launch, (), (), {})
        self._running.machine.dictated = dictated

    @property
    def _running(self) -> Driver:
        if self._driver is None:
            raise A8Error("the machine is off: call run() or boot() first")
        if self._has_unused_hold:
            self._has_unused_hold = False
            raise A8Error("hold() presses nothing by itself: write `with atari.hold(...):`")
        return self._driver

    @property
    def _listening(self) -> Listener:
        if self._listener is None:
            raise A8Error("nothing has been listened to: call listen() before the sound is made")
        return self._listener

    def _started(self) -> Machine:
        """Return the machine, once its program has started.

        There is nothing to see at power-on, so a first look waits for the program.
        """
        machine, waits = self._running.machine, self._running.waits
        if machine.frame == 0:
            waits.for_any_input(min(self.timeout, _FIRST_LOOK_FRAMES))
        return machine

    def _bound(self, timeout: int | None) -> int:
        return _whole_frames(self.timeout if timeout is None else timeout)

    def _save_failure_picture(self) -> str:
        if self.failure_picture is None:
            return ""
        from a8kit.emulator.picture.camera import save_picture

        # A picture that can't be saved must not hide the failure itself.
        with suppress(A8Error, OSError):
            Path(self.failure_picture).parent.mkdir(parents=True, exist_ok=True)
            save_picture(self._running.machine, self.failure_picture)
            return f"picture: {self.failure_picture}"
        return f"(could not save the picture as {self.failure_picture})"


def driver_of(atari: Atari, *, once_started: bool = False) -> Driver:
    """Return an `Atari`'s `Driver`. This is for a8kit's own tools, and is not public.

    With `once_started`, a machine that has only just been switched on first waits for its program.
    """
    if once_started:
        atari._started()
    return atari._running


def _whole_frames(frames: float) -> int:
    """Check that a time is a whole number of frames, or infinity, and return it as an int."""
    if not isinstance(frames, int | float) or (frames % 1 and frames != math.inf):
        raise A8Error(f"time is counted in whole frames, 60 to a second, not {frames!r}")
    return int(min(frames, sys.maxsize))


def _check_span(address: int, length: int) -> None:
    if not 0 <= address <= address + length <= 0x10000:
        raise A8Error(f"addresses run from 0 to 65535: {length} bytes at {address} don't fit")
