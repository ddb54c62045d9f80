"""One game from start to finish: prepare the disks, play, and keep what the game made."""

import os
from collections.abc import Callable, Sequence
from typing import Unpack

from a8kit.disk.image import ATR_HEADER_SIZE
from a8kit.emulator.devices.drives import prepare_run
from a8kit.emulator.devices.saving import DiskOutput
from a8kit.emulator.options import Options, files_among
from a8kit.errors import A8Error
from a8kit.host.files import StrPath
from a8kit.host.kinds import Kind
from a8kit.host.outputs import Output
from a8kit.host.programs import ProgramFile
from a8kit.runner.play.accessories import Accessories
from a8kit.runner.play.ending import keep_spare_copy
from a8kit.runner.play.log import Log
from a8kit.runner.play.terminal import play_in_terminal
from a8kit.runner.play.window import has_display, play_in_window
from a8kit.runner.signals import instead_of_dying


def play_game(
    program: StrPath | ProgramFile,
    log: Log | None,
    *,
    files: Sequence[StrPath] = (),
    drives: Sequence[StrPath] = (),
    terminal: bool | None = None,
    save_disk: StrPath | None = None,
    announce: Callable[[str], None] = print,
    printer: StrPath | None = None,
    paddles: bool = False,
    second_stick: bool = False,
    gamepad: bool = False,
    emulator_options: Sequence[str] = (),
    cursor_keys: bool = False,
    force: bool = False,
    **options: Unpack[Options],
) -> None:
    """What `a8kit.play` does. The recorder gives a `log`, to learn what the player pressed."""
    others = [*files, *drives, *files_among(options)]
    output = None if save_disk is None else DiskOutput(save_disk, program, others, force)
    setup = prepare_run(
        program, files, drives, Options(seed=int.from_bytes(os.urandom(4))) | options
    )
    settings, disks = setup.settings, setup.disks
    for warning in setup.sources.warnings:
        announce(warning)
    inputs = [program.path if isinstance(program, ProgramFile) else program]
    paper = None if printer is None else Output(printer, Kind.TEXT, [*inputs, *files])
    accessories = Accessories(paddles, second_stick, gamepad, tuple(emulator_options), cursor_keys)
    if not has_display() if terminal is None else terminal:
        if cursor_keys:
            raise A8Error(
                "--cursor-keys is for the window: in the terminal, use Shift and an arrow"
            )
        if accessories != Accessories():
            raise A8Error("paddles, a second stick, a gamepad and emulator options need a window")
        ending = play_in_terminal(settings, disks, log)
    else:
        if paper:
            raise A8Error("the window has no printer: add --terminal")
        ending = play_in_window(
            settings,
            disks,
            announce,
            accessories,
            seeded="seed" in options,
            loads_interpreter=setup.loads_interpreter,
            log=log,
        )
    disk, unfinished, printed, jam = ending
    if paper:
        paper.write(printed.encode())
    if output:
        # A second Ctrl-C from an impatient player must not cost the whole game.
        with instead_of_dying(lambda: None):
            output.save(disk, unfinished, announce)
    elif disk[ATR_HEADER_SIZE:] != disks[0][ATR_HEADER_SIZE:]:
        with instead_of_dying(lambda: None):
            announce(keep_spare_copy(disk, inputs[0], unfinished))
    if jam:
        raise jam
