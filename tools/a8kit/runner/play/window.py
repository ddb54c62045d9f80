"""The emulator's own window, with keys that a laptop has."""

import os
import select
import signal
import subprocess
import sys
from collections.abc import Callable, Sequence
from contextlib import closing, suppress

from a8kit.emulator.atari800.configure import disk_name, prepare
from a8kit.emulator.atari800.locate import find_emulator
from a8kit.emulator.atari800.sandbox import Sandbox
from a8kit.emulator.errors import EmulatorError, describe_exit
from a8kit.emulator.machine.machine import Machine
from a8kit.emulator.options import Settings
from a8kit.errors import A8Error
from a8kit.runner.play.signals import instead_of_dying

KEYS = """\
Joystick: arrow keys    Fire: Tab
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
_WINDOW = ("-sound", "-windowed", "-win-width", "1008", "-win-height", "720")
_NO_WINDOW = "\nIt could not open a window: check DISPLAY, or use --terminal."
_SECONDS_BETWEEN_LOOKS = 0.1
_REQUESTS_TO_QUIT = 5
_PRINTED_KEPT = 4096


def has_display() -> bool:
    if sys.platform == "darwin" and not os.environ.get("SSH_CONNECTION"):
        return True
    return any(map(os.environ.get, ("DISPLAY", "WAYLAND_DISPLAY", "SDL_VIDEODRIVER")))


def play_in_window(
    settings: Settings, disks: Sequence[bytes], announce: Callable[[str], None], *, seeded: bool
) -> bytes:
    """Return the disk in drive 1 once the window has closed."""
    if not has_display():
        raise A8Error("there is no display for a window: use --terminal")
    emulator = find_emulator()
    with closing(Sandbox()) as sandbox:
        command = [*prepare(sandbox.folder, emulator, settings, disks, _CONFIGURATION), *_WINDOW]
        if seeded:
            # With no breakpoint set the probe never stops, and all that it does is seed RND.
            with Machine(settings, disks) as machine:
                (sandbox.folder / "state").write_bytes(machine.monitor.save_state())
            command += ["-state", "state"]
        process = sandbox.start(command, _environment())
        leaving: list[bool] = []
        with instead_of_dying(lambda: leaving.append(True)):
            announce(KEYS)
            printed = _attend(process, lambda: bool(leaving))
            if leaving:
                _ask_to_quit(sandbox, process)
        if process.returncode and not leaving:
            advice = _NO_WINDOW * ("SDL_INIT_VIDEO" in printed)
            raise EmulatorError(describe_exit(process.returncode, printed) + advice)
        return (sandbox.folder / disk_name(1)).read_bytes()


def _environment() -> dict[str, str]:
    # If X can't be reached, SDL 1 would quietly draw the window as text into our pipe.
    chosen = any(map(os.environ.get, ("SDL_VIDEODRIVER", "WAYLAND_DISPLAY")))
    return {} if chosen or sys.platform == "darwin" else {"SDL_VIDEODRIVER": "x11"}


def _attend(process: "subprocess.Popen[bytes]", is_leaving: Callable[[], bool]) -> str:
    """Return the emulator's last words. If it drops into its monitor, send it back."""
    assert process.stdout
    printed = ""
    while not is_leaving():
        if not select.select([process.stdout], [], [], _SECONDS_BETWEEN_LOOKS)[0]:
            continue
        chunk = process.stdout.read(_PRINTED_KEPT)
        if not chunk:
            process.wait()
            break
        printed = printed[-_PRINTED_KEPT:] + chunk.decode(errors="replace")
        if "(CIM encountered)" in printed:
            raise EmulatorError("the CPU has jammed on an illegal opcode")
        if " PC=" in printed:
            printed = ""
            _tell(process, "CONT")
    return printed


def _ask_to_quit(sandbox: Sandbox, process: "subprocess.Popen[bytes]") -> None:
    """Asked politely, the emulator finishes writing its disks.

    The monitor takes a command. The window takes a signal, which is lost if the monitor opens.
    """
    _tell(process, "QUIT")
    for _ in range(_REQUESTS_TO_QUIT):
        sandbox.send(signal.SIGTERM)
        with suppress(subprocess.TimeoutExpired):
            process.wait(1)
            return


def _tell(process: "subprocess.Popen[bytes]", command: str) -> None:
    assert process.stdin
    with suppress(BrokenPipeError):
        process.stdin.write(f"{command}\n".encode())
