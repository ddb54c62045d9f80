"""`File`: a file that the user named, opened once and then passed down."""

import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from pathlib import Path
from typing import NamedTuple

from a8kit.diagnostics import A8Error, StrPath, refusal
from a8kit.disk.containers.archive import Archive
from a8kit.disk.containers.cas import Tape
from a8kit.disk.disk import Disk
from a8kit.disk.errors import DiskError
from a8kit.disk.files import DiskFile
from a8kit.disk.image import ARCHIVE_LIMIT, IMAGE_LIMIT
from a8kit.disk.volumes import Volume, locate, only_program, open_volume
from a8kit.files.host import read_start, reading
from a8kit.files.spec import FileSpec
from a8kit.formats import DISKS, PROGRAMS, VOLUMES, Format, identify, identify_by_start


class SizeLimit(NamedTuple):
    size: int
    noun: str
    """What has this limit, as in "a program"."""


PROGRAM = SizeLimit(1 << 20, "a program")
IMAGE = SizeLimit(IMAGE_LIMIT, "a disk image")
FOR_A_DISK = SizeLimit(1 << 24, "a file to put on a disk")
"""The limit for a file that goes onto a disk. No Atari file system records a larger one."""
CARTRIDGE = SizeLimit((1 << 27) + 16, "a cartridge")
# A file whose first bytes show it to be one of these has that limit, whatever was asked for.
_LIMITS = {
    **dict.fromkeys((*DISKS, Format.TAPE), IMAGE),
    Format.ZIP: SizeLimit(ARCHIVE_LIMIT, "an archive"),
    Format.EXECUTABLE: SizeLimit(1 << 22, "an executable"),
    Format.CARTRIDGE: CARTRIDGE,
}
_SIGNATURE_SIZE = 4096
_NAMES_SHOWN = 8


@dataclass(frozen=True, eq=False)
class File:
    """A file's bytes, and where they came from: the host, or a disk, a tape or an archive."""

    name: str
    """The name as the user gave it: PATH, IMAGE:NAME or ARCHIVE:IMAGE:NAME."""
    path: Path
    """The host file: this one itself, or the one that holds it."""
    data: bytes = field(repr=False)
    member: str = ""
    """The file's name in `holder`, or "" for a host file."""
    holder: Volume | None = field(default=None, repr=False)

    def __reduce__(self) -> tuple[object, ...]:
        """Pickle the file for another process without its volume, which may be huge."""
        return File, (self.name, self.path, self.data, self.member)

    @cached_property
    def format(self) -> Format:
        return identify(self.data)

    @cached_property
    def volume(self) -> Volume:
        """This file, opened as a disk, a tape or an archive."""
        if self.holder and self.format not in VOLUMES and not isinstance(self.holder, Archive):
            raise DiskError(
                f"name the image itself, without the file {self.member}", self.holder.name
            )
        return open_volume(self.data, self.name)

    @property
    def base_name(self) -> str:
        return (self.member or self.path.name).rpartition("/")[2]

    @property
    def is_disk(self) -> bool:
        """Whether it is a disk image, or an archive that holds one or more."""
        with suppress(DiskError):
            if self.format is Format.ZIP and isinstance(archive := self.volume, Archive):
                starts = (archive.read_start(name, 8) for name in archive.volume_names)
                return any(identify(start) is not Format.TAPE for start in starts)
        return self.format in DISKS

    def as_volume(self) -> Volume:
        """Open this file as a volume. An archive of a single disk or tape gives that one."""
        return locate(self.volume, "")[0]

    def as_disk(self) -> Disk:
        volume = self.as_volume()
        if isinstance(volume, Archive):
            raise DiskError("there is no disk image in it", volume.name)
        if isinstance(volume, Tape):
            raise DiskError("this is a tape, not a disk", volume.name)
        return volume

    def as_program(self) -> "File":
        """The file itself, or the one program on a tape or in an archive."""
        if self.format in DISKS and not isinstance(self.holder, Archive):
            raise refusal(self.name, f"this is a disk image: {self._advice()}", "disk-image")
        return self.read_member(*only_program(self.volume)) if self.format in VOLUMES else self

    def inside(self, member: str) -> "File":
        """Read the file `member` from this volume, or from a volume nested in this archive."""
        return self.read_member(*locate(self.volume, member))

    def matching(self, pattern: str) -> tuple[Volume, list[DiskFile]]:
        """Match a pattern in this volume or a nested one. Return that volume and the files."""
        volume, pattern = locate(self.volume, pattern)
        found = [file for file in volume.files(pattern) if not file.is_directory]
        if not found:
            raise A8Error(f"there is no file {pattern}", self.name)
        return volume, found

    def read_member(self, volume: Volume, member: str) -> "File":
        """Read a file from a volume that lies in the same host file as this one."""
        data = volume.read(member)
        return File(f"{volume.name}:{member}", self.path, data, member, volume)

    def _advice(self) -> str:
        """What to tell a user who gave a disk where a program on it was wanted."""
        names = []
        with suppress(A8Error):
            names = [file.name for file in self.volume.files() if file.is_a(*PROGRAMS)]
        if not names:
            return "no BASIC program can be found on it (a8kit disk ls says what is there)"
        first, *others = names
        if len(others) > _NAMES_SHOWN:
            others[_NAMES_SHOWN:] = ["..."]
        advice = f"name a program on it, as in {self.name}:{first}"
        return f"{advice} (it also has {', '.join(others)})" if others else advice


def open_file(spec: StrPath | FileSpec | File, limit: SizeLimit = PROGRAM) -> File:
    """Open PATH or IMAGE:NAME.

    `limit` caps a host file's size, unless its format has a limit of its own in `_LIMITS`.
    """
    if isinstance(spec, File):
        return spec
    if not isinstance(spec, FileSpec):
        spec = FileSpec.parse(spec)
    if not spec.member:
        return open_host_file(spec.path, limit)
    return replace(open_host_file(spec.path, IMAGE).inside(spec.member), name=spec.location)


def open_host_file(path: StrPath, limit: SizeLimit) -> File:
    with reading(path) as stream:
        data = stream.read(_SIGNATURE_SIZE)
        limit = _LIMITS.get(identify(data), limit)
        data += stream.read(max(limit.size + 1 - len(data), 0))
    if len(data) > limit.size:
        raise A8Error(f"too large: the limit for {limit.noun} is {limit.size:,} bytes", path)
    return File(os.fspath(path), Path(path), data)


def format_of(path: StrPath) -> Format:
    """What a host file is, without reading all of a large one."""
    return identify_by_start(partial(read_start, path), Path(path).stat().st_size)
