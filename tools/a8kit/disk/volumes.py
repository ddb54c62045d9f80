"""Finds what a name such as GAMES.ZIP:SIDE1.ATR:MENU.BAS means.

A volume is whatever has files: a disk, a tape or an archive. An archive may hold other volumes,
and if it holds just one, then that need not be named.
"""

from typing import TYPE_CHECKING, TypeAlias

from a8kit.disk.containers import signatures
from a8kit.disk.containers.atr import STANDARD_SIZES
from a8kit.disk.containers.opening import is_disk_image
from a8kit.disk.disk import Disk
from a8kit.disk.errors import DiskError
from a8kit.disk.image import ATR_HEADER_SIZE
from a8kit.disk.kinds import is_program

if TYPE_CHECKING:
    from a8kit.disk.containers.archive import Archive
    from a8kit.disk.containers.cas import Tape

Volume: TypeAlias = "Disk | Tape | Archive"

_CHOICES_SHOWN = 20
_SIGNATURE_SIZE = 16


def open_volume(data: bytes, name: str) -> Volume:
    # Most commands meet neither tapes nor archives, and zipfile is slow to import.
    if data.startswith(signatures.ZIP):
        from a8kit.disk.containers.archive import Archive

        return Archive(data, name)
    if data.startswith(signatures.CAS):
        from a8kit.disk.containers.cas import Tape

        return Tape(data, name)
    return Disk(data, name)


def is_volume(data: bytes) -> bool:
    return signatures.is_archive_or_tape(data) or is_disk_image(data)


def as_archive(volume: Volume) -> "Archive | None":
    if isinstance(volume, Disk):
        return None
    from a8kit.disk.containers.archive import Archive

    return volume if isinstance(volume, Archive) else None


def locate(volume: Volume, member: str) -> tuple[Volume, str]:
    """The volume that holds `member`, which may have wildcards, and the name to look for there."""
    while archive := as_archive(volume):
        head, colon, rest = member.partition(":")
        if colon and archive.find(head):
            volume, member = _enter(archive, head), rest
            continue
        inner = volumes_in(archive)
        found = {file.name for file in archive.files(member)} if member else set()
        # To a wildcard, an archive of a disk and its README stands for the disk.
        if not inner or archive.find(member) or (found and found.isdisjoint(inner)):
            break
        volume = _enter(archive, _only(archive, inner, "images", f":{member}" * bool(member)))
    return volume, member


def select(volume: Volume, member: str | None) -> Volume:
    """The volume that `member` names. An archive of just one volume stands for that one."""
    if member:
        volume, name = locate(volume, member)
        archive = as_archive(volume)
        if archive is None:
            raise DiskError(f"{volume.name}: name the image itself, without the file {name}")
        volume = _enter(archive, name)
    return locate(volume, "")[0]


def only_program(volume: Volume) -> tuple[Volume, str]:
    """The BASIC program that a tape or an archive stands for."""
    names = [file.name for file in volume.files() if is_program(file.kind)]
    archive = as_archive(volume)
    if archive and not names and volumes_in(archive):
        return only_program(select(archive, None))
    if not names:
        raise DiskError(f"{volume.name}: there is no BASIC program in it")
    return volume, _only(volume, names, "programs")


def volumes_in(archive: "Archive") -> list[str]:
    """The names of its disks and tapes."""
    return [name for name in archive.names if _is_disk_or_tape(archive, name)]


def _is_disk_or_tape(archive: "Archive", name: str) -> bool:
    size = archive.size(name)
    try:
        start = archive.read_start(name, _SIGNATURE_SIZE)
        # Only these need more than their first bytes to be known.
        has_disk_size = not STANDARD_SIZES.keys().isdisjoint((size, size - ATR_HEADER_SIZE))
        if has_disk_size or start.startswith(signatures.GZIP):
            start = archive.read_start(name, 2 * max(STANDARD_SIZES))
    except DiskError:
        # If it is named like one, let the attempt to open it say what is wrong.
        return name.upper().endswith((".ATR", ".XFD", ".DCM", ".ATX", ".CAS"))
    return is_volume(start) and not start.startswith(signatures.ZIP)


def _enter(archive: "Archive", name: str) -> Volume:
    return open_volume(archive.read(name), f"{archive.name}:{archive.find(name)}")


def _only(volume: Volume, names: list[str], plural: str, suffix: str = "") -> str:
    if len(names) == 1:
        return names[0]
    from shlex import quote

    choices = [f"  {quote(f'{volume.name}:{name}{suffix}')}" for name in names[:_CHOICES_SHOWN]]
    if unshown := len(names[_CHOICES_SHOWN:]):
        choices.append(f"  and {unshown:,} more, which a8kit survey lists")
    heading = f"{volume.name}: it holds {len(names):,} {plural}; name one of them:"
    raise DiskError("\n".join([heading, *choices]))
