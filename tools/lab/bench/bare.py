"""The baseline for frame rates: atari800 with no probe in it, and nothing talking to it."""

import signal
import time
from contextlib import closing
from pathlib import Path

from a8kit import build_disk
from a8kit.emulator.atari800.configure import HEADLESS_ENVIRONMENT, find_emulator, prepare
from a8kit.emulator.atari800.process import HEADLESS
from a8kit.emulator.atari800.sandbox import Sandbox
from a8kit.files.settings import Settings

_BOOT_SECONDS, _SECONDS = 0.2, 0.6
_SECONDS_TO_FINISH = 2
_TIMER, _FULL_TIMER = 0x220, 0xFFFF


def bare_frame_rate(program: Path, collisions: bool) -> float:
    """Frames a second, counted by the OS's fifth timer, which the programs leave alone."""
    stages = [(b"", _BOOT_SECONDS), (b"C 220 ff ff\n", _SECONDS)]
    left = int.from_bytes(_run(program, collisions, stages, _TIMER, 2), "little")
    assert left, "this machine is too fast for a 16-bit timer: shorten _SECONDS"
    return (_FULL_TIMER - left) / _SECONDS


def bare_memory(program: Path, address: int, length: int) -> bytes:
    """What a program that takes some seconds of emulated time has left in memory."""
    data = _run(program, True, [(b"", _SECONDS_TO_FINISH)], address, length)
    assert any(data), "the program has not finished: lengthen _SECONDS_TO_FINISH"
    return data


def _run(
    program: Path, collisions: bool, stages: list[tuple[bytes, float]], address: int, length: int
) -> bytes:
    """Each stage gives the monitor its commands and runs for its seconds. Then memory is read."""
    with closing(Sandbox()) as sandbox:
        settings = Settings(collisions=collisions)
        command = prepare(sandbox.folder, find_emulator(), settings, [build_disk(program)])
        process = sandbox.start([*command, *HEADLESS, "-monitor"], HEADLESS_ENVIRONMENT)
        assert process.stdin
        for commands, seconds in stages:
            process.stdin.write(commands + b"CONT\n")
            time.sleep(seconds)
            sandbox.send(signal.SIGINT)
        process.stdin.write(b"WRITE %x %x memory\nQUIT\n" % (address, address + length - 1))
        process.wait(timeout=20)
        return (sandbox.folder / "memory").read_bytes()
