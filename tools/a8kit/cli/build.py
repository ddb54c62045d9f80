"""The verb `build`."""

import atexit
import gc

import click

from a8kit.cli.common import echo_json, json_option, warn
from a8kit.cli.disk_common import density_option, disk_report, dos_option, sectors_option, summary
from a8kit.cli.output import write_output
from a8kit.disk import Disk
from a8kit.host.build import make_build
from a8kit.host.images import open_image, packed_for, refuse_foreign_disk
from a8kit.host.kinds import Kind


@click.command()
@click.argument("main")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("-o", "--output", metavar="OUT.ATR", required=True, help="The image to write.")
@density_option
@click.option("--raw", metavar="FILE", multiple=True, help="Add a file with no conversion at all.")
@click.option("--text", metavar="FILE", multiple=True, help="Add a text file, as ATASCII.")
@json_option
@dos_option
@sectors_option
def build(
    main: str,
    files: tuple[str, ...],
    output: str,
    density: str | None,
    raw: tuple[str, ...],
    text: tuple[str, ...],
    as_json: bool,
    dos: str | None,
    sectors: int | None,
) -> None:
    """Make a disk that boots and runs the program MAIN.

    A FILE is a path, NAME=PATH to give it another name on the disk, or IMAGE.ATR:NAME, where NAME
    may have wildcards. A listing that is to be a .BAS is tokenized, for RUN and LOAD, and one that
    is to be a .LST becomes ATASCII, for ENTER. Other files are copied as they are.
    """
    if sectors is not None and dos is None:
        raise click.UsageError("--sectors needs --dos, with a MyDOS or a SpartaDOS.")
    # Python's last search for garbage would take a tenth of this command's time.
    atexit.register(gc.freeze)
    theirs = None if dos is None else open_image(dos)
    atr, warnings = make_build(
        main, files, density, dos=theirs, sectors=sectors, raw=raw, text=text
    )
    for warning in warnings:
        warn(warning)
    refuse_foreign_disk(output)
    inputs = [main, *files, *raw, *text, *filter(None, [dos])]
    write_output(output, packed_for(output, atr), inputs, kind=Kind.DISK)
    if output == "-":
        return
    disk = Disk(atr, output)
    if as_json:
        echo_json(disk_report(disk, disk.files()))
    else:
        click.echo(summary(disk))
