"""The verbs of `a8kit disk`."""

import sys
from collections.abc import Iterable

import click

from a8kit.cli.common import CommandGroup, echo_json, json_option, warn
from a8kit.cli.disk_common import density_option, disk_report, summary
from a8kit.cli.output import write_output
from a8kit.disk import Disk, DiskError, DiskFile
from a8kit.disk.kinds import SAVED_BASIC, is_saved_basic
from a8kit.disk.text import to_host_text
from a8kit.errors import A8Error, printable
from a8kit.host import images

names_argument = click.argument("names", metavar="NAME...", nargs=-1, required=True)


@click.group(cls=CommandGroup)
def disk() -> None:
    """Make, list, change and check disk images.

    An IMAGE is an ATR or XFD file, gzipped or not. DOS 2.0S, 2.0D and 2.5 disks can be read and
    changed; MyDOS and SpartaDOS disks can be read.
    """


@disk.command()
@click.argument("image")
@density_option
@click.option("--bootable", is_flag=True, help="Add the D: handler, so that it boots to BASIC.")
@click.option("--force", is_flag=True, help="Replace IMAGE if it exists.")
def new(image: str, density: str, bootable: bool, force: bool) -> None:
    """Make an empty disk.

    It is an ATR, unless its name ends in .xfd. A further .gz has it gzipped.
    """
    images.create_image(image, density, bootable=bootable, replace=force)


@disk.command()
@click.argument("image")
@click.argument("pattern", required=False)
@json_option
def ls(image: str, pattern: str | None, as_json: bool) -> None:
    """List a disk's files, and say what each is.

    The columns are * if locked, name, bytes, sectors and kind.
    """
    opened = images.open_image(image)
    files = opened.files(pattern)
    if as_json:
        echo_json(disk_report(opened, files))
        return
    width = max([12, *(len(file.name) + file.is_directory for file in files)])
    click.echo("\n".join([*(_row(file, width) for file in files), summary(opened)]))


@disk.command()
@click.argument("image")
@click.argument("name")
@click.option("-o", "--output", metavar="FILE", default="-", help="Default: standard output.")
@click.option("--text", is_flag=True, help="Convert ATASCII text to UTF-8.")
def get(image: str, name: str, output: str, text: bool) -> None:
    """Copy a file off a disk."""
    data = images.read_image_file(image, name)
    if text and is_saved_basic(data):
        raise A8Error(f"{image}: {name} is tokenized, not text; use: a8kit list {image}:{name}")
    write_output(output, to_host_text(data) if text else data, is_text=text)


@disk.command()
@click.argument("image")
@click.argument("files", metavar="FILE...", nargs=-1, required=True)
@click.option("--text", is_flag=True, help="Convert UTF-8 text to ATASCII.")
@click.option("--tokenize", is_flag=True, help="Tokenize listings, for LOAD and RUN.")
def put(image: str, files: tuple[str, ...], text: bool, tokenize: bool) -> None:
    """Copy files onto a disk, replacing those of the same names.

    A FILE is a path, or NAME=PATH to give it another name on the disk.
    """
    # Only this verb needs BASIC, which takes time to import.
    from a8kit.host.build import contents_by_name, read_source

    if text and tokenize:
        raise click.UsageError("--text and --tokenize exclude each other.")
    warnings: list[str] = []
    with images.edit_image(image) as opened:
        old = {file.name.upper(): file for file in opened.files()}
        sources = [read_source(spec, old) for spec in files]
        if text:
            sources = [source.as_atascii() for source in sources]
        if tokenize:
            sources = [source.tokenized(warnings) for source in sources]
        contents = contents_by_name(sources)
        for name, data in contents.items():
            if name in old and old[name].kind == SAVED_BASIC and not is_saved_basic(data):
                raise A8Error(
                    f"{image}: {name} is a tokenized program, and RUN couldn't load this file in "
                    "its place; use --tokenize, or remove it first"
                )
            opened.write(name, data)
    for warning in warnings:
        warn(warning)
    for name in filter(old.__contains__, contents):
        warn(f"{image}: replaced {name}")


@disk.command()
@click.argument("image")
@names_argument
def rm(image: str, names: tuple[str, ...]) -> None:
    """Delete files from a disk. A NAME may have the wildcards * and ?."""
    with images.edit_image(image) as opened:
        for name in _expand(opened, names):
            opened.remove(name)


@disk.command()
@click.argument("image")
@click.argument("name")
@click.argument("new_name")
def mv(image: str, name: str, new_name: str) -> None:
    """Rename a file on a disk."""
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
    """
    from a8kit.host import extraction

    results = extraction.extract(images.open_image(image), folder, text=text, replace=force)
    if as_json:
        echo_json([result._asdict() for result in results])
    for result in results:
        if result.problem:
            warn(f"{image}: {result.problem}")
        elif not as_json:
            click.echo(printable(str(result.path)))
    if any(result.problem for result in results):
        sys.exit(1)


@disk.command()
@click.argument("image")
@json_option
def check(image: str, as_json: bool) -> None:
    """Report broken, looping and crossed chains and wrong counts, by sector.

    The exit status is 1 if there is anything to report.
    """
    opened = images.open_image(image)
    findings = opened.check()
    if as_json:
        report = [finding._asdict() for finding in findings]
        echo_json({"image": image, "format": opened.format, "findings": report})
    else:
        lines = [f"{each}{' (harmless)' * each.harmless}" for each in findings]
        for line in lines or [f"{opened.format}, nothing wrong"]:
            click.echo(printable(f"{image}: {line}"))
    if findings:
        sys.exit(1)


def _row(file: DiskFile, width: int) -> str:
    name = file.name + "/" * file.is_directory
    kind = f"damaged: {file.damage}" if file.damage else file.kind
    return f"{'*' if file.locked else ' '} {name:{width}} {file.size:7} {file.sectors:5}  {kind}"


def _expand(opened: Disk, patterns: Iterable[str]) -> list[str]:
    names: list[str] = []
    for pattern in patterns:
        found = [file.name for file in opened.files(pattern)]
        if not found:
            raise DiskError(f"{opened.name}: there is no file {pattern}")
        names += found
    return list(dict.fromkeys(names))


def _set_locks(image: str, patterns: Iterable[str], *, locked: bool) -> None:
    with images.edit_image(image) as opened:
        for name in _expand(opened, patterns):
            opened.lock(name, locked)
