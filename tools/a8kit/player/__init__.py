"""Playing a program by hand and at true speed, in the emulator's window or in a terminal."""

import os
from collections.abc import Callable, Sequence
from typing import Unpack

from a8kit.diagnostics import A8Error, StrPath
from a8kit.emulator.devices.saving import DiskOutput
from a8kit.emulator.live.ending import Log, keep_spare_copy
from a8kit.emulator.live.window import Accessories, has_display, play_in_window
from a8kit.files.host import require_emulator_host
from a8kit.files.launch import Runnable, prepare_launch
from a8kit.files.outputs import Output, OutputKind
from a8kit.files.settings import Options
from a8kit.formats import ATR_HEADER_SIZE
from a8kit.player.terminal import play_in_terminal
from a8kit.signals import on_termination_signal


def play(
    program: Runnable,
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
    log: Log | None = None,
    **options: Unpack[Options],
) -> None:
    """Play a program, a bootable image, an executable or a cartridge until the player quits.

    With `terminal` None, play in the terminal only where there is no display. Without a `seed`,
    every game is different. The `pace` is "original" unless it is given. `save_disk` keeps the disk
    in drive 1 as the program leaves it, and with `force` may replace any disk. `announce` is called
    with the guide to the keys, and anything else that the player should know. `printer` is a file
    for what is sent to P:, and works only in the terminal. `paddles`, `second_stick`, `gamepad`,
    `emulator_options` and `cursor_keys` are for the window. The recorder gives a `log`, to learn
    what the player pressed.
    """
    require_emulator_host()
    output = None if save_disk is None else DiskOutput(save_disk, force)
    defaults = Options(seed=int.from_bytes(os.urandom(4)), pace="original")
    launch = prepare_launch(program, files, drives, defaults | options)
    assert launch.file
    if output:
        output.check(launch)
    if log:
        log.launch = launch
    for warning in launch.warnings:
        announce(warning.labelled)
    inputs = [launch.file.path, *launch.inputs]
    paper = None if printer is None else Output(printer, OutputKind.TEXT, inputs)
    accessories = Accessories(paddles, second_stick, gamepad, tuple(emulator_options), cursor_keys)
    in_terminal = not has_display() if terminal is None else terminal
    if in_terminal:
        accessories.refuse_in_terminal()
        ending = play_in_terminal(launch, announce, log)
    elif paper:
        raise A8Error("the window has no printer: add --terminal")
    else:
        ending = play_in_window(launch, announce, accessories, seeded="seed" in options, log=log)
    if paper:
        paper.write(ending.printed.encode())
    # A second Ctrl-C from an impatient player must not cost the whole game.
    with on_termination_signal(lambda: None):
        if output:
            output.save(ending.disk, ending.unfinished, lambda it: announce(it.labelled))
        elif ending.disk[ATR_HEADER_SIZE:] != launch.disks[0][ATR_HEADER_SIZE:]:
            announce(keep_spare_copy(ending.disk, launch.file.name, ending.unfinished))
    if ending.jam:
        raise ending.jam
