"""A toolchain for Atari 8-bit BASIC: tokenize, build disks, run and test.

The public API is the names below, and those of `a8kit.basic` and `a8kit.disk`.
"""

from typing import TYPE_CHECKING

from a8kit.lazy import importer

if TYPE_CHECKING:
    from a8kit.coverage.coverage import Coverage
    from a8kit.diagnostics import A8Error
    from a8kit.emulator.atari import Atari
    from a8kit.emulator.errors import BasicError, EmulatorError, JamError, RunError
    from a8kit.emulator.live.window import has_display
    from a8kit.emulator.screen import Screen
    from a8kit.emulator.snapshots import Snapshot
    from a8kit.files.building import build_disk
    from a8kit.files.images import open_image, save_image
    from a8kit.files.programs import ProgramFile, load_program
    from a8kit.generate.comparing import compare
    from a8kit.generate.explore.exploring import explore
    from a8kit.player import play
    from a8kit.referee.verifying import verify
    from a8kit.workers import in_parallel

__version__ = "2.0.0"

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
    "verify",
]

# Each name is imported on first use, so that a command pays only for what it needs.
_HOMES = {
    "A8Error": "diagnostics",
    "Atari": "emulator.atari",
    "BasicError": "emulator.errors",
    "Coverage": "coverage.coverage",
    "EmulatorError": "emulator.errors",
    "JamError": "emulator.errors",
    "ProgramFile": "files.programs",
    "RunError": "emulator.errors",
    "Screen": "emulator.screen",
    "Snapshot": "emulator.snapshots",
    "build_disk": "files.building",
    "compare": "generate.comparing",
    "explore": "generate.explore.exploring",
    "has_display": "emulator.live.window",
    "in_parallel": "workers",
    "load_program": "files.programs",
    "open_image": "files.images",
    "play": "player",
    "save_image": "files.images",
    "verify": "referee.verifying",
}

if not TYPE_CHECKING:
    __getattr__ = importer(__name__, _HOMES)
