"""The command `build`."""

from functools import partial
from pathlib import Path
from typing import Any, cast

import click

from a8kit.basic.read import NATIVE
from a8kit.cli.shared.disks import density_option, disk_report, dos_option, sectors_option, summary
from a8kit.cli.shared.options import (
    check_options,
    dialect_option,
    interpreter_option,
    json_option,
    target_option,
    with_disk_option,
)
from a8kit.cli.shared.output import CONTAINER_EXTENSIONS, EXECUTABLE_EXTENSIONS, write_result
from a8kit.cli.shared.projects import machine_for, program_and_project
from a8kit.cli.shared.reports import echo_json, tell, warn
from a8kit.diagnostics import A8Error, file_warning, printable
from a8kit.disk import Disk
from a8kit.files.building import DiskBuilder, build_disk
from a8kit.files.executables import Gather, build_executable
from a8kit.files.file import open_file
from a8kit.files.images import keep_users_files, open_image, packed_for
from a8kit.files.interpreter import TURBO
from a8kit.files.outputs import Output, OutputKind
from a8kit.files.programs import ProgramFile, load_program
from a8kit.files.settings import Options
from a8kit.files.spec import FileSpec


@click.command()
@click.argument("main", required=False)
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
@check_options
@click.option("--force", is_flag=True, help="Replace OUT.ATR, and keep none of its files.")
@json_option
def build(
    main: str | None,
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
    check: bool,
    seconds: float | None,
    scripts: tuple[str, ...],
    force: bool,
) -> None:
    """Make a disk that boots and runs the program MAIN, or with OUT.XEX an executable.

    A FILE is a path, NAME=PATH to give it another name on the disk, or IMAGE.ATR:NAME, where NAME
    may have wildcards. A listing that is to be a .BAS is tokenized, for RUN and LOAD, and one that
    is to be a .LST becomes ATASCII, for ENTER, as does a .TXT. Other files are copied as they are.
    """
    main, project = program_and_project(main)
    files = (*project.files(replaced_by=[*files, *raw, *text]), *files)
    target = target or project.target
    interpreter = project.interpreter(interpreter)
    if sectors is not None and dos is None:
        raise click.UsageError("--sectors needs --dos, with a MyDOS or a SpartaDOS.")
    check = check or bool(seconds or scripts)
    if check and not target:
        raise click.UsageError("--check compares a program with what --target compiles it to.")
    extension = Path(output).suffix.lower()
    if extension in EXECUTABLE_EXTENSIONS:
        needs_interpreter = bool(interpreter) and not check and target != NATIVE
        _refuse_for_executable(bool(density or dos), needs_interpreter)
    if check and target:
        options = machine_for(project)
        options |= Options(interpreter=interpreter, with_disk=bool(with_disk), dialect=dialect)
        tell(_checked(main, [*files, *raw, *text], target, options, seconds, scripts))
    if extension in EXECUTABLE_EXTENSIONS:
        program = load_program(main, dialect=dialect, target=target)
        gather = partial(_gathered, target, files, raw, text, bool(with_disk))
        _write_executable(program, gather, [*files, *raw, *text], output, as_json)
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


def _refuse_for_executable(describes_disk: bool, needs_interpreter: bool) -> None:
    if describes_disk:
        raise click.UsageError("--density and --dos are for a disk, and not for an executable.")
    if needs_interpreter:
        raise click.UsageError(
            "An executable can't hold an interpreter: build a disk, or add --target native."
        )


def _checked(
    main: str,
    files: list[str],
    target: str,
    options: dict[str, Any],
    seconds: float | None,
    scripts: tuple[str, ...],
) -> str:
    """Run a program as it is and compiled, and return a summary if the two behave the same."""
    # The emulator takes time to import, which only --check should pay.
    from a8kit.cli.testing import describe_agreement
    from a8kit.files.launch import prepare_basic_launch
    from a8kit.generate.comparing import compare

    file, dialect = open_file(FileSpec.parse_renamed(main)), options.get("dialect")
    drives = options.pop("drives")
    original = prepare_basic_launch(file, files, drives, cast(Options, options)).program
    if original.native:
        message = "--check runs the original too, so it needs Turbo-BASIC XL: use --interpreter"
        raise A8Error(message, original.name)
    compiled = load_program(file, dialect=dialect, target=target)
    on_its_own = Options(interpreter=None) if target != TURBO else Options()
    comparison = compare(
        original,
        compiled,
        scripts=scripts,
        seconds=seconds,
        files=files,
        drives=drives,
        new_options=on_its_own,
        **options,
    )
    if comparison.difference or comparison.doubt:
        found = comparison.difference or describe_agreement(comparison)
        raise A8Error(f"{found}\nNothing was written")
    return describe_agreement(comparison)


def _gathered(
    target: str | None,
    files: tuple[str, ...],
    raw: tuple[str, ...],
    text: tuple[str, ...],
    with_disk: bool,
    program: ProgramFile,
) -> DiskBuilder:
    builder = DiskBuilder(target)
    builder.add_main(program, None, with_disk)
    builder.add_named(files, raw, text)
    return builder


def _write_executable(
    program: ProgramFile, gather: Gather, files: list[str], output: str, as_json: bool
) -> None:
    warn(*program.warnings)
    executable = build_executable(program, gather, warn)
    write_result(output, executable, [*program.inputs, *files], kind=OutputKind.EXECUTABLE)
    if as_json:
        echo_json({"path": output, "format": "executable", "size": len(executable)})
    else:
        click.echo(f"{printable(output)}: executable, {len(executable):,} bytes")
