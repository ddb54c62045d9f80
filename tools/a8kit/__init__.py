"""A toolchain for Atari 8-bit BASIC: tokenize, build disks, run and test.

The public API is the names below, and those of `a8kit.basic` and `a8kit.disk`.
"""

from typing import TYPE_CHECKING

from a8kit.lazy import importer

if TYPE_CHECKING:
    from a8kit.diagnostics import A8Error
    from a8kit.emulator.atari import Atari
    from a8kit.emulator.debug.coverage import Coverage
    from a8kit.emulator.errors import BasicError, EmulatorError, JamError, RunError
    from a8kit.emulator.machine.machine import Snapshot
    from a8kit.emulator.machine.screen import Screen
    from a8kit.files.building import build_disk
    from a8kit.files.images import open_image, save_image
    from a8kit.files.programs import ProgramFile, load_program
    from a8kit.runner.play import play
    from a8kit.runner.play.window import has_display
    from a8kit.testing.comparing import compare
    from a8kit.testing.explore.exploring import explore
    from a8kit.workers import in_parallel

__version__ = "1.1.0"

__all__ = [
    "A8Error",
    "Atari",
    "BasicError",
    "Coverage",
    "EmulatorError",
    "JamError",
    "ProgramFile",
    "RunError",
    "Screen",
    "Snapshot",
    "build_disk",
    "compare",
    "explore",
    "has_display",
    "in_parallel",
    "load_program",
    "open_image",
    "play",
    "save_image",
]

# Each name is imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "A8Error": "diagnostics",
    "Atari": "emulator.atari",
    "BasicError": "emulator.errors",
    "Coverage": "emulator.debug.coverage",
    "EmulatorError": "emulator.errors",
    "JamError": "emulator.errors",
    "ProgramFile": "files.programs",
    "RunError": "emulator.errors",
    "Screen": "emulator.machine.screen",
    "Snapshot": "emulator.machine.machine",
    "build_disk": "files.building",
    "compare": "testing.comparing",
    "explore": "testing.explore.exploring",
    "has_display": "runner.play.window",
    "in_parallel": "workers",
    "load_program": "files.programs",
    "open_image": "files.images",
    "play": "runner.play",
    "save_image": "files.images",
}

if not TYPE_CHECKING:
    __getattr__ = importer(__name__, _HOMES)
