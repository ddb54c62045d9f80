"""How the user names a file: PATH or IMAGE:NAME, and either of them after NAME=."""

import os
from typing import NamedTuple, Self

from a8kit.diagnostics import StrPath


class FileSpec(NamedTuple):
    """A file's name as the user gives it: PATH, IMAGE:NAME or NAME=PATH.

    A host file that has the whole text as its name always wins, so a colon or an equals sign in a
    path does no harm.
    """

    path: str
    """The host file: the file itself, or the image, tape or archive that holds it."""
    member: str | None = None
    """The file's name inside `path`. It may have wildcards, or in an archive be IMAGE:NAME."""
    disk_name: str | None = None
    """The name that it is to have on the disk that it is being put on."""

    @classmethod
    def parse(cls, spec: StrPath, folder: StrPath = "") -> Self:
        """Read PATH or IMAGE:NAME. A relative path counts from `folder`."""
        text = path = os.path.join(folder, spec)
        while path and not os.path.exists(text):
            path = path.rpartition(":")[0]
            # On Windows, the first colon may be a drive's.
            if os.path.isfile(path) and f"{path}:" != os.path.splitdrive(text)[0]:
                return cls(path, text[len(path) + 1 :])
        return cls(text)

    @classmethod
    def parse_renamed(cls, spec: StrPath, folder: StrPath = "") -> Self:
        """Like `parse`, for a file that goes onto a disk, and so may have NAME= in front."""
        name, _, rest = os.fspath(spec).partition("=")
        whole = cls.parse(spec, folder)
        # A NAME may be in a directory, as in DIR/NAME, but it can't start as only a path does.
        if name and rest and not name.startswith((os.sep, ".")) and not os.path.exists(whole.path):
            return cls.parse(rest, folder)._replace(disk_name=name.upper())
        return whole

    @property
    def location(self) -> str:
        """PATH or IMAGE:NAME."""
        return self.path if self.member is None else f"{self.path}:{self.member}"

    @property
    def name_on_disk(self) -> str:
        """The name that it asks for on a disk."""
        return self.disk_name or os.path.basename(self.member or self.path).upper()

    @property
    def has_wildcards(self) -> bool:
        return any(wildcard in (self.member or "") for wildcard in "*?")

    def __str__(self) -> str:
        return f"{self.disk_name}={self.location}" if self.disk_name else self.location
