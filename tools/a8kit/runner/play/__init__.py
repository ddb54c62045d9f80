"""Playing a program by hand and at true speed, in the emulator's window or in a terminal."""

from collections.abc import Callable, Sequence
from typing import Unpack

from a8kit.emulator.options import Options
from a8kit.host.files import StrPath
from a8kit.host.programs import ProgramFile
from a8kit.runner.play.game import play_game


def play(
    program: StrPath | ProgramFile,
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
    """Play a program, a bootable image, an executable or a cartridge until the player quits.

    With `terminal` None, play in the terminal only where there is no display. Without a `seed`,
    every game is different. `save_disk` keeps the disk in drive 1 as the program leaves it.
    `announce` is given the keys, and anything else that the player should know.
    `printer` keeps what is sent to P:, in the terminal. The five after it are for the window.
    """
    play_game(
        program,
        None,
        files=files,
        drives=drives,
        terminal=terminal,
        save_disk=save_disk,
        announce=announce,
        printer=printer,
        paddles=paddles,
        second_stick=second_stick,
        gamepad=gamepad,
        emulator_options=emulator_options,
        cursor_keys=cursor_keys,
        force=force,
        **options,
    )
