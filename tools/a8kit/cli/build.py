"""The verb `build`."""

import atexit
import gc

import click

from a8kit.cli.common import echo_json, json_option, warn
from a8kit.cli.disk_common import density_option, disk_report, summary
from a8kit.cli.output import write_output
from a8kit.disk import Disk
from a8kit.host.build import make_build
from a8kit.host.images import packed_for, refuse_foreign_disk
from a8kit.host.kinds import Kind


@click.command()
@click.argument("main")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("-o", "--output", metavar="OUT.ATR", required=True, help="The image to write.")
@density_option
@click.option("--raw", metavar="FILE", multiple=True, help="Add a file with no conversion at all.")
@click.option("--text", metavar="FILE", multiple=True, help="Add a text file, as ATASCII.")
@json_option
def build(
    main: str,
    files: tuple[str, ...],
    output: str,
    density: str,
    raw: tuple[str, ...],
    text: tuple[str, ...],
    as_json: bool,
) -> None:
    """Make a disk that boots and runs the program MAIN.

    A FILE is a path, NAME=PATH to give it another name on the disk, or IMAGE.ATR:NAME, where NAME
    may have wildcards. A listing that is to be a .BAS is tokenized, for RUN and LOAD, and one that
    is to be a .LST becomes ATASCII, for ENTER. Other files are copied as they are.
    """
    # Python's last search for garbage would take a tenth of this command's time.
    atexit.register(gc.freeze)
    atr, warnings = make_build(main, files, density, raw=raw, text=text)
    for warning in warnings:
        warn(warning)
    refuse_foreign_disk(output)
    write_output(output, packed_for(output, atr), [main, *files, *raw, *text], kind=Kind.DISK)
    if output == "-":
        return
    disk = Disk(atr, output)
    if as_json:
        echo_json(disk_report(disk, disk.files()))
    else:
        click.echo(summary(disk))
