"""Finds what a name such as GAMES.ZIP:SIDE1.ATR:MENU.BAS means.

A volume is whatever has files: a disk, a tape or an archive. An archive may hold other volumes,
and if it holds just one, then that need not be named.
"""

import shlex

from a8kit.disk.containers.archive import Archive
from a8kit.disk.containers.cas import Tape
from a8kit.disk.disk import Disk
from a8kit.disk.errors import DiskError
from a8kit.formats import PROGRAMS, Format, identify

Volume = Disk | Tape | Archive
_CHOICES_SHOWN = 20


def open_volume(data: bytes, name: str) -> Volume:
    format = identify(data)
    if format is Format.ZIP:
        return Archive(data, name)
    return Tape(data, name) if format is Format.TAPE else Disk(data, name)


def locate(volume: Volume, member: str) -> tuple[Volume, str]:
    """The volume that holds `member`, which may have wildcards, and the name to look for there.

    With an empty `member`, an archive of a single disk or tape gives that disk or tape.
    """
    while isinstance(archive := volume, Archive):
        head, colon, rest = member.partition(":")
        if colon and archive.find(head):
            volume, member = _enter(archive, head), rest
            continue
        if archive.find(member) or not (inner := archive.volume_names):
            break
        found = {file.name for file in archive.files(member)} if member else set()
        # Stay in the archive only if the pattern matches files but no image. So * looks inside
        # the disk, in an archive of a disk and its README.
        if found and found.isdisjoint(inner):
            break
        volume = _enter(archive, _only(archive, inner, "images", f":{member}" if member else ""))
    return volume, member


def only_program(volume: Volume) -> tuple[Volume, str]:
    """The volume and name of the only BASIC program on a tape or in an archive.

    It is an error if there is none, or more than one.
    """
    names = [file.name for file in volume.files() if file.is_a(*PROGRAMS)]
    if isinstance(volume, Archive) and not names and volume.volume_names:
        return only_program(locate(volume, "")[0])
    if not names:
        raise DiskError("there is no BASIC program in it", volume.name)
    return volume, _only(volume, names, "programs")


def _enter(archive: Archive, name: str) -> Volume:
    return open_volume(archive.read(name), f"{archive.name}:{archive.find(name)}")


def _only(volume: Volume, names: list[str], plural: str, suffix: str = "") -> str:
    if len(names) == 1:
        return names[0]
    choices = [f"  {shlex.quote(f'{volume.name}:{it}{suffix}')}" for it in names[:_CHOICES_SHOWN]]
    if unshown := len(names[_CHOICES_SHOWN:]):
        choices.append(f"  and {unshown:,} more, which a8kit survey lists")
    reason = f"it holds {len(names):,} {plural}; name one of them:"
    raise DiskError(reason, volume.name, "\n".join(choices))
