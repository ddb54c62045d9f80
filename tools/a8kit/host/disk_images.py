"""Disks, tapes and archives as files on the host: opening them, and changing disks safely."""

import os
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress

from a8kit.disk import Disk, DiskError, volumes
from a8kit.disk.build_record import is_as_built
from a8kit.disk.containers.atr import STANDARD_SIZES, repack
from a8kit.disk.containers.signatures import CAS, ZIP
from a8kit.disk.image import ARCHIVE_LIMIT, ATR_HEADER_SIZE, IMAGE_LIMIT
from a8kit.disk.kinds import is_program
from a8kit.disk.rebuilding import CarriedFiles, WouldLoseFilesError, carry_over, require_replaceable
from a8kit.disk.volumes import Volume
from a8kit.errors import A8Error
from a8kit.host.files import StrPath, locked, read_file, read_start, write_file
from a8kit.host.kinds import Kind, is_bundle_file, is_image_file
from a8kit.host.outputs import Output
from a8kit.host.spec import FileSpec

_NAMES_SHOWN = 8


def open_image(path: StrPath) -> Disk:
    """Read an ATR, XFD, DCM or ATX image, which need not have a known file system.

    It may be gzipped, or in a ZIP archive: ARCHIVE.ZIP:GAME.ATR, or just ARCHIVE.ZIP.
    """
    volume = open_volume(path)
    if not isinstance(volume, Disk):
        is_archive = volumes.as_archive(volume)
        what = "there is no disk image in it" if is_archive else "this is a tape, not a disk"
        raise DiskError(f"{volume.name}: {what}")
    return volume


def open_volume(path: StrPath) -> Volume:
    """Like `open_image`, but a tape will do too, and so will an archive of loose files."""
    spec = FileSpec.parse(path)
    return volumes.select(open_outermost(spec.path), spec.member)


def open_outermost(path: str) -> Volume:
    """The host file itself, even if it is an archive that stands for the one disk in it."""
    is_archive = is_bundle_file(path) and read_start(path, 8).startswith(ZIP)
    limit, kind = (ARCHIVE_LIMIT, "an archive") if is_archive else (IMAGE_LIMIT, "a disk image")
    return volumes.open_volume(read_file(path, limit, kind), path)


def locate(image_path: StrPath, name: str) -> tuple[Volume, str]:
    """The volume that holds the file or the pattern `name`, and what it is called there."""
    path, inner, _ = FileSpec.parse(image_path)
    return volumes.locate(open_outermost(path), f"{inner}:{name}" if inner else name)


def read_image_file(image_path: StrPath, name: str) -> bytes:
    """Return the bytes of the file `name` on the disk or the tape, or in the archive."""
    volume, name = locate(image_path, name)
    return volume.read(name)


def member_specs(spec: FileSpec) -> list[str]:
    """Spell out IMAGE:PATTERN as IMAGE:NAME for each file. An empty pattern means all."""
    volume, pattern = locate(spec.path, spec.member or "")
    files = volume.files(pattern or None)
    return [f"{volume.name}:{file.name}" for file in files if not file.is_directory]


def program_in_bundle(spec: StrPath) -> str:
    """IMAGE:NAME for the one BASIC program on a tape or in an archive. A file's spec is kept."""
    path, member, _ = FileSpec.parse(spec)
    volume = open_outermost(path)
    if member:
        volume, name = volumes.locate(volume, member)
        archive = volumes.as_archive(volume)
        if not (archive and archive.find(name) in volumes.volumes_in(archive)):
            return os.fspath(spec)
        volume = volumes.select(archive, name)
    volume, name = volumes.only_program(volume)
    return f"{volume.name}:{name}"


def advice_on_naming(image: str) -> str:
    """For a user who gave a disk where a program on it was wanted."""
    names = []
    with suppress(A8Error):
        names = [file.name for file in open_volume(image).files() if is_program(file.kind)]
    if not names:
        return "no BASIC program can be found on it (a8kit disk ls says what is there)"
    advice = f"name a program on it, as in {image}:{names[0]}"
    others = ", ".join(names[1 : _NAMES_SHOWN + 1]) + ", ..." * bool(names[_NAMES_SHOWN + 1 :])
    return f"{advice} (it also has {others})" if others else advice


def names_a_disk(spec: FileSpec) -> bool:
    """For ARCHIVE or ARCHIVE:NAME. Several disks count too, so that opening them lists them."""
    with suppress(DiskError):
        if spec.member:
            return isinstance(open_volume(spec.location), Disk)
        archive = volumes.as_archive(open_outermost(spec.path))
        inner = volumes.volumes_in(archive) if archive else []
        return any(archive and not archive.read_start(it, 4).startswith(CAS) for it in inner)
    return False


def create_image(
    path: StrPath, disk: Disk, *, replace: bool = False, inputs: Iterable[StrPath] = ()
) -> None:
    """Write a disk as a file that is not there yet, unless `replace` is set."""
    output = Output(path, Kind.DISK, inputs)
    if os.path.isfile(path) and not replace:
        raise A8Error(f"{os.fspath(path)}: it exists already; --force replaces it")
    output.write(packed_for(path, disk.to_atr()))


def save_image(path: StrPath, image: bytes, *, force: bool = False) -> None:
    """Write any image's bytes in one step: an ATR, or an XFD or gzipped if the name says so.

    A disk that has just been built keeps the user's files from the one that it replaces, as with
    `a8kit build`, unless `force` is set.
    """
    output, disk = Output(path, Kind.DISK), Disk(image, os.fspath(path))
    if is_as_built(disk.image) and not force:
        keep_users_files(path, disk)
    output.write(packed_for(path, disk.to_atr()))


def keep_users_files(path: StrPath, new: Disk) -> CarriedFiles:
    """Copy to `new` the user's files from the image at `path`, if there is one, or refuse."""
    with _image_to_replace(path) as earlier:
        return carry_over(earlier, new) if earlier else CarriedFiles([], [])


def require_replaceable_image(path: StrPath) -> None:
    """Refuse at once an image whose files `keep_users_files` could never carry over."""
    with _image_to_replace(path) as earlier:
        if earlier:
            require_replaceable(earlier)


@contextmanager
def _image_to_replace(path: StrPath) -> Iterator[Disk | None]:
    try:
        yield open_image(path) if is_image_file(path) else None
    except DiskError as error:
        cause = str(error).removeprefix(f"{os.fspath(path)}: ")
        raise WouldLoseFilesError(
            f"{os.fspath(path)}: {cause}; name another output, or replace it with --force"
        ) from error


def packed_for(path: StrPath, atr: bytes) -> bytes:
    """The ATR in the container that the name asks for: .xfd, and .gz, .atz or .xfz for gzip."""
    name = os.fspath(path).lower()
    headerless = name.removesuffix(".gz").endswith((".xfd", ".xfz"))
    if headerless and len(atr) - ATR_HEADER_SIZE not in STANDARD_SIZES:
        raise A8Error(f"{os.fspath(path)}: an XFD must have one of the three densities' sizes")
    return repack(atr, headerless=headerless, gzipped=name.endswith((".gz", ".atz", ".xfz")))


@contextmanager
def edit_image(path: StrPath) -> Iterator[Disk]:
    """Open an image, and write it back in one step unless the block raises.

    Edits of one image take turns, as under `make -j`, so that none is lost.
    """
    if os.path.exists(path) and not os.path.isfile(path):
        raise DiskError(f"{os.fspath(path)}: only an image in an ordinary file can be changed")
    with locked(path):
        disk = open_image(path)
        is_packed = is_bundle_file(FileSpec.parse(path).path)
        if is_packed or disk.container in ("DCM", "ATX"):
            what = "an image in an archive" if is_packed else f"{disk.container} images"
            raise DiskError(
                f"{disk.name}: {what} can't be changed; a8kit disk convert makes an ATR of it"
            )
        yield disk
        write_file(path, disk.to_bytes())
