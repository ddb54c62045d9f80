"""The command `build`."""

from pathlib import Path

import click

from a8kit.cli.shared.disks import density_option, disk_report, dos_option, sectors_option, summary
from a8kit.cli.shared.options import (
    dialect_option,
    interpreter_option,
    json_option,
    target_option,
    with_disk_option,
)
from a8kit.cli.shared.output import CONTAINER_EXTENSIONS, EXECUTABLE_EXTENSIONS, write_result
from a8kit.cli.shared.reports import echo_json, tell, warn
from a8kit.diagnostics import A8Error, file_warning, printable
from a8kit.disk import Disk
from a8kit.files.building import build_disk, build_executable
from a8kit.files.images import keep_users_files, open_image, packed_for
from a8kit.files.outputs import Output, OutputKind
from a8kit.files.programs import load_program


@click.command()
@click.argument("main")
@click.argument("files", metavar="[FILE]...", nargs=-1)
@click.option("-o", "--output", metavar="OUT.ATR", required=True, help="The image, or an OUT.XEX.")
@density_option
@click.option("--raw", metavar="FILE", multiple=True, help="Add a file with no conversion at all.")
@click.option("--text", metavar="FILE", multiple=True, help="Add a text file, as ATASCII.")
@dos_option
@sectors_option
@with_disk_option
@interpreter_option
@dialect_option
@target_option
@click.option("--force", is_flag=True, help="Replace OUT.ATR, and keep none of its files.")
@json_option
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
    interpreter: str | None,
    dialect: str | None,
    target: str | None,
    with_disk: bool | None,
    force: bool,
) -> None:
    """Make a disk that boots and runs the program MAIN, or with OUT.XEX an executable.

    A FILE is a path, NAME=PATH to give it another name on the disk, or IMAGE.ATR:NAME, where NAME
    may have wildcards. A listing that is to be a .BAS is tokenized, for RUN and LOAD, and one that
    is to be a .LST becomes ATASCII, for ENTER, as does a .TXT. Other files are copied as they are.
    """
    if sectors is not None and dos is None:
        raise click.UsageError("--sectors needs --dos, with a MyDOS or a SpartaDOS.")
    extension = Path(output).suffix.lower()
    if extension in EXECUTABLE_EXTENSIONS:
        if files or raw or text or density or dos or interpreter or with_disk:
            raise click.UsageError("An executable holds one program and no more: build a disk.")
        _write_executable(main, dialect, target, output, as_json)
        return
    if as_json and output == "-":
        raise click.UsageError("--json needs standard output for itself: name a file with -o")
    if extension in CONTAINER_EXTENSIONS:
        raise A8Error(f"build writes .atr, .xfd and .xex files, but no {extension} file", output)
    theirs = None if dos is None else open_image(dos)
    atr = build_disk(
        main,
        files,
        density,
        dos=theirs,
        sectors=sectors,
        raw=raw,
        text=text,
        interpreter=interpreter,
        with_disk=bool(with_disk),
        dialect=dialect,
        target=target,
        warn=warn,
    )
    disk = Disk(atr, output)
    if output == "-":
        write_result(output, atr)
        return
    inputs = [main, *files, *raw, *text, *filter(None, [dos, interpreter])]
    image = Output(output, OutputKind.DISK, inputs)
    kept, dropped = ([], []) if force else keep_users_files(output, disk)
    image.write(packed_for(output, disk.to_atr()))
    if kept:
        tell(f"{output}: kept {', '.join(kept)} from the earlier disk")
    if dropped:
        warn(file_warning(output, f"the new disk will not have {', '.join(dropped)}"))
    if as_json:
        echo_json(disk_report(disk, disk.files()))
    else:
        click.echo(summary(disk))


def _write_executable(
    main: str, dialect: str | None, target: str | None, output: str, as_json: bool
) -> None:
    program = load_program(main, dialect=dialect, target=target)
    warn(*program.warnings)
    executable = build_executable(program, warn)
    write_result(output, executable, program.inputs, kind=OutputKind.EXECUTABLE)
    if as_json:
        echo_json({"path": output, "format": "executable", "size": len(executable)})
    else:
        click.echo(f"{printable(output)}: executable, {len(executable):,} bytes")
