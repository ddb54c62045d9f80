"""The commands of `a8kit disk`."""

import os
import sys
from collections.abc import Iterable, Mapping

import click

from a8kit.cli.shared.disks import (
    density_option,
    disk_report,
    dos_option,
    sectors_option,
    summary,
    warn_about,
)
from a8kit.cli.shared.group import CommandWithAdvice, HintingGroup
from a8kit.cli.shared.options import json_option
from a8kit.cli.shared.output import write_result
from a8kit.cli.shared.reports import echo_json, tell, warn
from a8kit.diagnostics import A8Error, Diagnostic, counted, file_warning, printable
from a8kit.disk import Disk, DiskError, DiskFile
from a8kit.disk.filesystems.formatting import FORMATS
from a8kit.disk.names import DUPLICATE_MARK, is_valid_name
from a8kit.disk.volumes import locate
from a8kit.files import images
from a8kit.files.extraction import extract_all
from a8kit.files.file import IMAGE, format_of, open_file
from a8kit.files.spec import FileSpec
from a8kit.formats import VOLUMES, Format, identify
from a8kit.text import to_host_text

_USE_SURVEY = "a8kit survey lists and checks many disks at once."

names_argument = click.argument("names", metavar="NAME...", nargs=-1, required=True)
copy_option = click.option(
    "-o", "--output", metavar="OUT.ATR", required=True, help="The image to write."
)
force_option = click.option("--force", is_flag=True, help="Replace OUT.ATR if it exists.")


@click.group(cls=HintingGroup, hints={"dir": "disk ls", "list": "disk ls", "cat": "disk get"})
def disk() -> None:
    """Make, list, change, check and repair disk images.

    An IMAGE is an ATR, XFD, DCM or ATX file, which may be gzipped or in a ZIP archive. DOS 2,
    MyDOS and SpartaDOS disks can be read and changed; DOS 3 and LiteDOS disks can be read, and so
    can CAS tapes.
    """


@disk.command()
@click.argument("image")
@density_option
@click.option("--bootable", is_flag=True, help="Add the D: handler, so that it boots to BASIC.")
@click.option("--force", is_flag=True, help="Replace IMAGE if it exists.")
@click.option(
    "--format",
    type=click.Choice(FORMATS),
    help="The file system.  [default: dos2, or that of --dos]",
)
@sectors_option
@dos_option
def new(
    image: str,
    density: str | None,
    bootable: bool,
    force: bool,
    format: str | None,
    sectors: int | None,
    dos: str | None,
) -> None:
    """Make an empty disk.

    It is an ATR, unless its name ends in .xfd. A further .gz has it gzipped.
    """
    if bootable and dos is not None:
        raise click.UsageError("--bootable and --dos exclude each other.")
    theirs = None if dos is None else images.open_image(dos)
    made = Disk.formatted(format, density, sectors=sectors, bootable=bootable, dos=theirs)
    images.create_image(image, made, replace=force, inputs=filter(None, [dos]))


@disk.command(cls=CommandWithAdvice, advice=_USE_SURVEY)
@click.argument("image")
@click.argument("pattern", required=False)
@json_option
@click.option("--deleted", is_flag=True, help="List the deleted files instead.")
def ls(image: str, pattern: str | None, as_json: bool, deleted: bool) -> None:
    """List a disk's files, and say what each is.

    The columns are * if locked, name, bytes, sectors and kind.
    """
    _refuse_folder(image)
    file = open_file(image, IMAGE)
    opened = file.as_disk() if deleted else file.as_volume()
    files = (
        opened.deleted_files(pattern)
        if deleted and isinstance(opened, Disk)
        else opened.files(pattern)
    )
    if pattern and not files and os.path.isfile(pattern) and format_of(pattern) in VOLUMES:
        raise click.UsageError(
            printable(f"{pattern} is a second image, not a pattern. {_USE_SURVEY}")
        )
    warn_about(opened)
    if as_json:
        echo_json(disk_report(opened, files))
        return
    width = max([12, *(len(file.name) + file.is_directory for file in files)])
    click.echo("\n".join([*(_row(file, width) for file in files), summary(opened)]))


@disk.command()
@click.argument("image")
@click.argument("name", required=False)
@click.option(
    "-o",
    "--output",
    metavar="FILE",
    default="-",
    help="The file to write.  [default: standard output]",
)
@click.option("--text", is_flag=True, help="Convert ATASCII text to UTF-8.")
def get(image: str, name: str | None, output: str, text: bool) -> None:
    """Copy a file off a disk. IMAGE:NAME will do for IMAGE NAME."""
    if name is None:
        image, name, _ = FileSpec.parse(image)
    if name is None:
        raise click.UsageError("Missing argument 'NAME'.")
    opened, name_there = locate(open_file(image, IMAGE).volume, name)
    warn_about(opened)
    data = opened.read(name_there)
    if text and identify(data) is Format.TOKENIZED:
        raise A8Error(f"{name} is tokenized, not text; use: a8kit list {image}:{name}", image)
    write_result(output, to_host_text(data) if text else data, is_text=text)


@disk.command()
@click.argument("image")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--text", is_flag=True, help="Convert UTF-8 text to ATASCII.")
@click.option("--tokenize", is_flag=True, help="Tokenize listings, for LOAD and RUN.")
@click.option("--raw", is_flag=True, help="Copy the files with no conversion at all.")
def put(image: str, files: tuple[str, ...], text: bool, tokenize: bool, raw: bool) -> None:
    """Copy files onto a disk, replacing those of the same names.

    A FILE is a path, or NAME=PATH to give it another name on the disk. On MyDOS and SpartaDOS
    disks, DIR/NAME=PATH and DIR/=PATH put it in a directory, which is made if need be. As in build,
    a host file that is to be a .BAS is tokenized, and a .LST or a .TXT becomes ATASCII.
    """
    # Only this verb needs BASIC, which takes time to import.
    from a8kit.files.incoming import contents_by_name, open_incoming

    if text + tokenize + raw > 1:
        raise click.UsageError("--text, --tokenize and --raw exclude each other.")
    warnings: list[Diagnostic] = []
    with images.edit_image(image) as opened:
        old = {file.name.upper(): file for file in opened.files()}
        sources = [open_incoming(spec, old) for spec in files]
        if text:
            sources = [source.as_text(warnings.append) for source in sources]
        elif tokenize:
            sources = [source.tokenized(warnings.append) for source in sources]
        elif not raw:
            sources = [it if it.origin.holder else it.converted(warnings.append) for it in sources]
        contents = contents_by_name(sources)
        for name, data in contents.items():
            was_tokenized = name in old and old[name].is_a(Format.TOKENIZED)
            if was_tokenized and identify(data) is not Format.TOKENIZED:
                raise A8Error(
                    f"{name} is a tokenized program, and RUN couldn't load this file in "
                    "its place; use --tokenize, or remove it first",
                    image,
                )
            opened.write(name, data)
        if tokenize:
            for source in sources:
                warnings += _misleading_name(source.name, source.origin.name, old)
    warn(*warnings)
    for name in filter(old.__contains__, contents):
        tell(f"{image}: replaced {name}")


@disk.command()
@click.argument("image")
@names_argument
def rm(image: str, names: tuple[str, ...]) -> None:
    """Delete files and empty directories. A NAME may have the wildcards * and ?."""
    with images.edit_image(image) as opened:
        # In this order a directory's files go before it does, and NAME~2 before it becomes NAME.
        for name in sorted(_expand(opened, names), key=len, reverse=True):
            opened.remove(name)


@disk.command()
@click.argument("image")
@click.argument("name")
@click.argument("new_name")
def mv(image: str, name: str, new_name: str) -> None:
    """Rename a file or a directory, or move it to another directory."""
    with images.edit_image(image) as opened:
        opened.rename(name, new_name)


@disk.command()
@click.argument("image")
@names_argument
def lock(image: str, names: tuple[str, ...]) -> None:
    """Protect files from being changed, renamed or deleted."""
    _set_locks(image, names, locked=True)


@disk.command()
@click.argument("image")
@names_argument
def unlock(image: str, names: tuple[str, ...]) -> None:
    """Let locked files be changed again."""
    _set_locks(image, names, locked=False)


@disk.command()
@click.argument("image")
@click.argument("folder", metavar="DIR")
@click.option("--text", is_flag=True, help="Convert the files that are ATASCII text to UTF-8.")
@click.option("--force", is_flag=True, help="Replace different files of the same names in DIR.")
@json_option
def extract(image: str, folder: str, text: bool, force: bool, as_json: bool) -> None:
    """Copy every file off a disk.

    What can be read of a damaged file is saved as NAME.partial, and the exit status is then 1.
    So it is if files have lost their names. They are saved as LOST and the number of a sector.
    """
    opened = open_file(image, IMAGE).as_volume()
    results = extract_all(opened, folder, text=text, replace=force)
    warn_about(opened)
    if as_json:
        echo_json([result._asdict() for result in results])
    for result in results:
        if result.problem:
            tell(f"{image}: {result.problem}")
        elif not as_json:
            click.echo(printable(str(result.path)))
    if any(result.problem for result in results):
        sys.exit(1)


@disk.command(cls=CommandWithAdvice, advice=_USE_SURVEY)
@click.argument("image")
@json_option
def check(image: str, as_json: bool) -> None:
    """Report broken, looping and crossed chains and wrong counts, by sector.

    The exit status is 1 if there is anything to report.
    """
    _refuse_folder(image)
    opened = images.open_image(image)
    findings = opened.check()
    if as_json:
        report = [finding._asdict() for finding in findings]
        echo_json({"image": image, "format": opened.format, "findings": report})
    else:
        lines = [f"{each}{' (harmless)' if each.harmless else ''}" for each in findings]
        for line in lines or [f"{opened.format}, nothing wrong"]:
            click.echo(printable(f"{image}: {line}"))
    if findings:
        sys.exit(1)


@disk.command()
@click.argument("image")
@names_argument
def mkdir(image: str, names: tuple[str, ...]) -> None:
    """Make directories on a MyDOS or SpartaDOS disk."""
    with images.edit_image(image) as opened:
        for name in names:
            opened.make_directory(name)


@disk.command()
@click.argument("image")
@names_argument
@click.option("--as", "new_name", metavar="NAME", help="Give the one file another name.")
def undelete(image: str, names: tuple[str, ...], new_name: str | None) -> None:
    """Bring back deleted files that are still whole.

    A NAME is as ls --deleted shows it. Wildcards pass over the files that can't be brought back.
    """
    with images.edit_image(image) as opened:
        chosen = list(dict.fromkeys(it for name in names for it in _deleted(opened, name)))
        if new_name is not None and len(chosen) > 1:
            raise click.UsageError("--as names one file, but more are to be undeleted.")
        for name in sorted(chosen, key=len, reverse=True):
            opened.undelete(name, new_name)
    click.echo(printable("\n".join(f"{image}: undeleted {name}" for name in chosen)))


@disk.command()
@click.argument("image")
@copy_option
@force_option
@json_option
def repair(image: str, output: str, force: bool, as_json: bool) -> None:
    """Write a mended copy of a disk. IMAGE itself is left as it is.

    The header, the map and the counts are rebuilt, open files are closed, a broken file gets its
    end back if that can be found, and chains without a name become files. The exit status is 1 if
    data is lost for good, or the copy still has faults.
    """
    opened = images.open_image(image)
    found, has_lost_data = opened.check(), opened.has_lost_data
    changes = opened.repair()
    has_lost_data = has_lost_data or opened.has_lost_data
    remaining = opened.check() if opened.has_file_system else []
    images.create_image(output, opened, replace=force, inputs=[image])
    _warn_of_losses(opened)
    mended = [finding for finding in found if finding not in remaining]
    if as_json:
        report = {"image": image, "output": output, "changes": changes, "data_lost": has_lost_data}
        findings = {"mended": mended, "remaining": remaining}
        echo_json(report | {key: [it._asdict() for it in each] for key, each in findings.items()})
    else:
        lines = [f"{image}: {each}" for each in mended] + [f"{output}: {it}" for it in changes]
        lines += [f"{output}: not mended: {each}" for each in remaining]
        outcome = f"{counted(len(mended), 'fault')} mended"
        if has_lost_data:
            outcome = f"the copy can be used, but data or names are lost for good; keep {image}"
        click.echo(printable("\n".join([*lines, f"{output}: {outcome}"])))
    if remaining or has_lost_data:
        sys.exit(1)


@disk.command()
@click.argument("image")
@copy_option
@force_option
def convert(image: str, output: str, force: bool) -> None:
    """Write any image as a plain ATR, sector for sector.

    It is an XFD if the name ends in .xfd. A further .gz has it gzipped.
    """
    opened = images.open_image(image)
    images.create_image(output, opened, replace=force, inputs=[image])
    warn_about(opened)
    _warn_of_losses(opened)


def _refuse_folder(image: str) -> None:
    if os.path.isdir(image):
        raise A8Error(f"it is a folder; a8kit survey {image} lists and checks its disks", image)


def _misleading_name(name: str, origin: str, old: Mapping[str, DiskFile]) -> list[Diagnostic]:
    """A warning, if a program has just been tokenized under a listing's name."""
    stem, extension = os.path.splitext(name)
    if extension not in (".LST", ".TXT") or (name in old and old[name].is_a(Format.TOKENIZED)):
        return []
    namesakes = [
        it for it in old if os.path.splitext(it)[0] == stem and old[it].is_a(Format.TOKENIZED)
    ]
    advice = f"to store it as {stem}.BAS, write {stem}.BAS={origin}"
    if namesakes:
        advice = f"{namesakes[0]} is unchanged; to replace that, write {namesakes[0]}={origin}"
    return [file_warning(origin, f"it is on the disk as {name}, though tokenized; {advice}")]


def _warn_of_losses(opened: Disk) -> None:
    for loss in opened.losses:
        warn(file_warning(opened.name, f"an ATR can't record {loss}"))
    if opened.losses:
        warn(file_warning(opened.name, "a program that checks for copy protection may not run"))


def _deleted(opened: Disk, pattern: str) -> list[str]:
    """The deleted files that a name or a pattern asks for."""
    if not any(wildcard in pattern for wildcard in "*?"):
        return [pattern.upper()]
    taken = {file.name.upper() for file in opened.files()}
    found = []
    for file in opened.deleted_files(pattern):
        name = file.name.partition(DUPLICATE_MARK)[0].upper()
        if file.damage or name in taken or not is_valid_name(name.rpartition("/")[2]):
            why = file.damage or f"{file.name} needs another name, which --as gives"
            warn(file_warning(opened.name, f"{why}"))
        else:
            taken.add(name)
            found.append(file.name)
    if not found:
        raise DiskError(f"no deleted file {pattern} can be brought back", opened.name)
    return found


def _row(file: DiskFile, width: int) -> str:
    name = file.name + ("/" if file.is_directory else "")
    kind = f"damaged: {file.damage}" if file.damage else file.kind
    row = f"{'*' if file.locked else ' '} {name:{width}} {file.size:7} {file.sectors:5}  {kind}"
    return printable(row)


def _expand(opened: Disk, patterns: Iterable[str]) -> list[str]:
    names: list[str] = []
    for pattern in patterns:
        found = [file.name for file in opened.files(pattern)]
        if not found:
            raise DiskError(f"there is no file {pattern}", opened.name)
        names += found
    return list(dict.fromkeys(names))


def _set_locks(image: str, patterns: Iterable[str], *, locked: bool) -> None:
    with images.edit_image(image) as opened:
        for name in _expand(opened, patterns):
            opened.lock(name, locked)
