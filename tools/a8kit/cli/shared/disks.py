"""What `build` and the commands of `disk` share."""

from collections.abc import Iterable

import click

from a8kit.cli.shared.reports import warn
from a8kit.diagnostics import counted, file_warning, printable
from a8kit.disk import Disk, DiskFile
from a8kit.disk.containers.archive import Archive
from a8kit.disk.image import GEOMETRIES
from a8kit.disk.volumes import Volume

density_option = click.option(
    "--density",
    type=click.Choice(list(GEOMETRIES)),
    help="90, 130 or 180 KB.  [default: single, or double if the disk of --dos is]",
)
sectors_option = click.option(
    "--sectors",
    type=int,
    metavar="N",
    help="For MyDOS and SpartaDOS, up to 65535. In double density that makes 16 MB.",
)
dos_option = click.option("--dos", metavar="DISK", help="Boot the DOS that is on this image.")


def warn_about(volume: Volume) -> None:
    for warning in volume.warnings:
        warn(file_warning(volume.name, f"{warning}"))


def summary(opened: Volume) -> str:
    if not isinstance(opened, Disk):
        count = counted(sum(not file.is_directory for file in opened.files()), "file")
        return printable(f"{opened.name}: {_format(opened)}, {count}")
    size = f"{opened.sector_count:,} sectors of {opened.sector_size} bytes"
    parts = [
        opened.format,
        f"{opened.density} density" if opened.density else size,
        counted(sum(not name.endswith("/") for name in opened.names()), "file"),
        f"{opened.free_sectors:,} free sectors",
    ]
    if opened.boot_program:
        parts.append(f"runs {opened.boot_program}")
    return printable(f"{opened.name}: {', '.join(parts)}")


def disk_report(opened: Volume, files: Iterable[DiskFile]) -> dict[str, object]:
    listed = [file._asdict() for file in files]
    if not isinstance(opened, Disk):
        return {"image": opened.name, "format": _format(opened), "files": listed}
    return {
        "image": opened.name,
        "format": opened.format,
        "density": opened.density,
        "sector_count": opened.sector_count,
        "sector_size": opened.sector_size,
        "free_sectors": opened.free_sectors,
        "boot_program": opened.boot_program,
        "files": listed,
    }


def _format(bundle: Volume) -> str:
    return "ZIP archive" if isinstance(bundle, Archive) else "tape"
