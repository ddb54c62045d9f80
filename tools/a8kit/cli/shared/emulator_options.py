"""The options of the commands that start the emulator."""

import click

from a8kit.cli.shared.options import (
    Option,
    dialect_option,
    interpreter_option,
    target_option,
    together,
    with_disk_option,
)
from a8kit.files.settings import MACHINES, PACES, VIDEO_SYSTEMS


def seed_option(default: str) -> Option:
    return click.option(
        "--seed",
        type=int,
        metavar="N",
        help=f"The seed of RND, and of all else that is random.  [default: {default}]",
    )


# Which computer is emulated.
machine_options = together(
    click.option(
        "--machine",
        type=click.Choice(MACHINES),
        help="An 800XL, a 130XE or a 48K 800.  [default: xl]",
    ),
    click.option(
        "--video",
        type=click.Choice(VIDEO_SYSTEMS),
        help="60 frames a second, or 50.  [default: ntsc]",
    ),
    click.option("--os-rom", metavar="FILE", help="An OS ROM in place of AltirraOS."),
    click.option("--basic-rom", metavar="FILE", help="A BASIC ROM in place of Altirra BASIC."),
)

# All that it takes to start one program. Each is a keyword argument of `Atari.run`.
starting_options = together(
    click.option(
        "--file",
        "files",
        metavar="FILE",
        multiple=True,
        help="Put a further file on the program's disk.",
    ),
    click.option(
        "--drive", "drives", metavar="IMAGE", multiple=True, help="Put an image in the next drive."
    ),
    with_disk_option,
    interpreter_option,
    dialect_option,
    target_option,
    click.option(
        "--pace",
        type=click.Choice(PACES),
        help="As slow as Atari's ROMs, or as quick as the free ones.  "
        "[default: original for play, or else fast]",
    ),
    click.option("--cartridge", metavar="FILE", help="Put a CAR file or a ROM in the slot."),
    machine_options,
)
