"""Plays in the emulator's own window, with keys that suit a laptop and optional controllers."""

import os
import re
import select
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress
from typing import NamedTuple

from a8kit.diagnostics import A8Error
from a8kit.emulator.atari800 import monitor
from a8kit.emulator.atari800.configure import disk_name, find_emulator, prepare
from a8kit.emulator.atari800.sandbox import Sandbox, write_temporary
from a8kit.emulator.devices.saving import lost_file
from a8kit.emulator.errors import EmulatorError, describe_exit
from a8kit.emulator.live.ending import Ending, Log
from a8kit.emulator.live.presses import EVENT_LOG, read_event_log
from a8kit.emulator.live.window_errors import WindowErrors
from a8kit.emulator.machine import Machine
from a8kit.emulator.probe.interpreters import settings_for
from a8kit.files.launch import Launch
from a8kit.signals import on_termination_signal

# W, S, A, D and the left Ctrl key, as SDL 1's key codes.
_SECOND_STICK = """\
SDL_JOY_1_ENABLED=1
SDL_JOY_1_UP=119
SDL_JOY_1_DOWN=115
SDL_JOY_1_LEFT=97
SDL_JOY_1_RIGHT=100
SDL_JOY_1_TRIGGER=306
"""
# atari800 keeps a joystick's keys from the keyboard, and has no cursor keys but the arrows. So to
# free them, the stick moves to 8, 2, 4 and 6 on the numeric keypad.
_STICK_ON_KEYPAD = """\
SDL_JOY_0_UP=264
SDL_JOY_0_DOWN=258
SDL_JOY_0_LEFT=260
SDL_JOY_0_RIGHT=262
"""
# Builds on SDL 1 always read the first gamepad beside the keys. Later ones give a port one source.
_GAMEPAD = "SDL2_JOY_PORT_0_MODE=4\nSDL2_JOY_PORT_0_SLOT=0\n"

KEYS = """\
START: F4    SELECT: F3    OPTION: F2    RESET: F5    BREAK: F7
Full screen: Alt+F    Quit: F9, or close the window"""

# These are SDL 1's key codes, which the builds on SDL 2 translate.
_CONFIGURATION = """\
SDL_JOY_0_ENABLED=1
SDL_JOY_1_ENABLED=0
SDL_JOY_0_UP=273
SDL_JOY_0_DOWN=274
SDL_JOY_0_RIGHT=275
SDL_JOY_0_LEFT=276
SDL_JOY_0_TRIGGER=9
"""

# On SDL 2, versions 6.0.0 to 7.1.0 look a key code up in SDL's table of scancodes. That happens to
# work for the arrows, whose key codes are their scancodes with bit 30 set, but Tab's 9 is the
# scancode of F. So the trigger gets Tab's scancode, in the same form.
# The emulator keeps a joystick's keys from the Atari's keyboard by their true key codes. To keep
# Tab from it, 9 goes to the trigger of port 4, which only the 800 has, with a stick that no key
# moves. Builds on SDL 1 ignore all these lines.
_SCANCODE_VERSIONS = ((6, 0, 0), (7, 1, 0))
_TAB_AS_SCANCODE, _F24 = 1 << 30 | 43, 1 << 30 | 115
_SCANCODE_CONFIGURATION = f"""\
SDL2_JOY_0_TRIGGER={_TAB_AS_SCANCODE}
SDL2_JOY_PORT_3_MODE=2
SDL2_JOY_1_TRIGGER=9
SDL2_JOY_1_UP={_F24}
SDL2_JOY_1_DOWN={_F24}
SDL2_JOY_1_RIGHT={_F24}
SDL2_JOY_1_LEFT={_F24}
"""
_WINDOW = ("-sound", "-windowed", "-win-width", "1008", "-win-height", "720")
_NO_WINDOW = "\nIt could not open a window: check DISPLAY, or use --terminal."
_JAMMED = "(CIM encountered)"
_SECONDS_BETWEEN_LOOKS = 0.1
_REQUESTS_TO_QUIT, _SECONDS_TO_QUIT = 5, 5
_PRINTED_KEPT = 4096


class Accessories(NamedTuple):
    paddles: bool = False
    second_stick: bool = False
    gamepad: bool = False
    emulator_options: Sequence[str] = ()
    cursor_keys: bool = False

    @property
    def configuration(self) -> str:
        sticks = _STICK_ON_KEYPAD * self.cursor_keys + (_SECOND_STICK if self.second_stick else "")
        return sticks + _GAMEPAD * self.gamepad

    @property
    def arguments(self) -> list[str]:
        mouse = ["-mouse", "pad", "-directmouse"] if self.paddles else []
        return [*mouse, *self.emulator_options]

    @property
    def keys(self) -> list[str]:
        """The lines that tell the player how to work the accessories."""
        return [
            "Cursor: arrow keys    Joystick: 8, 2, 4 and 6 on the keypad    Fire: Tab"
            if self.cursor_keys
            else "Joystick: arrow keys (with --cursor-keys, they move the cursor)    Fire: Tab",
            *(
                ["Paddles: the mouse, across and up    Their triggers: its buttons"]
                if self.paddles
                else []
            ),
            *(
                ["Second joystick: W, A, S and D    Its trigger: the left Ctrl"]
                if self.second_stick
                else []
            ),
        ]

    def refuse_in_terminal(self) -> None:
        if self.cursor_keys:
            raise A8Error(
                "--cursor-keys is for the window: in the terminal, use Shift and an arrow"
            )
        if self != Accessories():
            raise A8Error("paddles, a second stick, a gamepad and emulator options need a window")


def has_display() -> bool:
    """Whether a window can be opened. If not, `play` uses the terminal."""
    if sys.platform == "darwin" and not os.environ.get("SSH_CONNECTION"):
        return True
    return any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")))


def play_in_window(
    launch: Launch,
    announce: Callable[[str], None],
    accessories: Accessories,
    *,
    seeded: bool,
    log: Log | None = None,
) -> Ending:
    """Play in the emulator's own window, and return once that has closed."""
    if not has_display():
        raise A8Error("there is no display for a window: use --terminal")
    emulator, settings, disks = find_emulator(), settings_for(launch), launch.disks
    if accessories.second_stick and key_configuration(emulator.version) != _CONFIGURATION:
        raise A8Error(f"atari800 {emulator.version_text} can't have a second stick: use 7.1.1")
    with closing(Sandbox()) as sandbox:
        keys = key_configuration(emulator.version) + accessories.configuration
        command = [*prepare(sandbox.folder, emulator, settings, disks, keys), *_WINDOW]
        first_frame = 0
        is_compiled = launch.main is not None and launch.main.reading.is_transformed
        errors = None
        if seeded or is_compiled:
            # With no breakpoint set the probe never stops, and only seeds RND.
            with Machine(settings, disks) as machine:
                if launch.interpreter or (launch.main and launch.main.native):
                    machine.run_until_interpreter_loads()
                elif log:
                    # The log counts the frames before the first vertical blank, and we don't.
                    machine.run(1)
                write_temporary(sandbox.folder / "state", machine.monitor.save_state())
                first_frame = machine.frame
            if is_compiled and machine.interpreter:
                errors = WindowErrors(launch, machine.interpreter, sandbox.folder, announce)
                command += errors.arguments
            command += ["-state", "state"]
        command += ["-record", EVENT_LOG] if log else []
        process = sandbox.start([*command, *accessories.arguments], _environment())
        leaving: list[bool] = []
        with on_termination_signal(lambda: leaving.append(True)):
            announce("\n".join([*accessories.keys, KEYS]))
            printed = _wait_for_the_end(process, lambda: bool(leaving), errors)
            has_jammed = _JAMMED in printed
            if has_jammed:
                _quit_from_monitor(process)
            elif leaving:
                _ask_to_quit(sandbox, process)
        if log and (sandbox.folder / EVENT_LOG).exists():
            events = (sandbox.folder / EVENT_LOG).read_bytes()
            log.presses, log.checksums = read_event_log(events, first_frame)
            log.last_frame = first_frame + len(log.checksums)
        elif log and "SDL_INIT_VIDEO" not in printed:
            raise A8Error("this atari800 was built without event recording: use --terminal")
        if process.returncode and not (leaving or has_jammed):
            advice = _NO_WINDOW if "SDL_INIT_VIDEO" in printed else ""
            raise EmulatorError(describe_exit(process.returncode, printed) + advice)
        jam = EmulatorError("the CPU has jammed on an illegal opcode") if has_jammed else None
        jam = (errors and errors.jam()) or jam
        disk = (sandbox.folder / disk_name(1)).read_bytes()
        return Ending(disk, lost_file(disks[0], disk), "", jam)


def key_configuration(version: tuple[int, ...]) -> str:
    first, last = _SCANCODE_VERSIONS
    return _CONFIGURATION + (_SCANCODE_CONFIGURATION if first <= version <= last else "")


def _environment() -> dict[str, str]:
    # If X can't be reached, SDL 1 would quietly draw the window as text into our pipe.
    chosen = any(map(os.environ.get, ("SDL_VIDEODRIVER", "WAYLAND_DISPLAY")))
    return {} if chosen or sys.platform == "darwin" else {"SDL_VIDEODRIVER": "x11"}


def _wait_for_the_end(
    process: "subprocess.Popen[bytes]", is_leaving: Callable[[], bool], errors: WindowErrors | None
) -> str:
    """Wait for the emulator to end, and return the last that it printed.

    If it drops into its monitor, it is resumed.
    """
    assert process.stdout
    printed = ""
    while not is_leaving():
        if errors:
            errors.tell_of_error()
            errors.tell_of_jam(process.pid)
        if not select.select([process.stdout], [], [], _SECONDS_BETWEEN_LOOKS)[0]:
            continue
        chunk = process.stdout.read(_PRINTED_KEPT)
        if not chunk:
            process.wait()
            break
        printed = printed[-_PRINTED_KEPT:] + chunk.decode(errors="replace")
        if re.search(r" PC=\w{4}", printed):
            for command in errors.commands_at_stop(printed, _JAMMED in printed) if errors else ():
                _tell(process, command)
            if _JAMMED in printed:
                break
            printed = ""
            _tell(process, monitor.CONTINUE)
    return printed


def _quit_from_monitor(process: "subprocess.Popen[bytes]") -> None:
    """Quit an emulator that is in its monitor, by a command.

    In its monitor, a signal would kill the emulator before it had written its last sector.
    """
    _tell(process, monitor.QUIT)
    with suppress(subprocess.TimeoutExpired):
        process.wait(_SECONDS_TO_QUIT)


def _ask_to_quit(sandbox: Sandbox, process: "subprocess.Popen[bytes]") -> None:
    """Ask the emulator to quit.

    Asked politely, the emulator finishes writing its disks.

    The monitor takes a command. The window takes a signal, which is lost if the monitor opens.
    """
    _tell(process, monitor.QUIT)
    for _ in range(_REQUESTS_TO_QUIT):
        sandbox.send(signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(1)
            return


def _tell(process: "subprocess.Popen[bytes]", command: str) -> None:
    assert process.stdin
    with suppress(BrokenPipeError):
        process.stdin.write(f"{command}\n".encode())
