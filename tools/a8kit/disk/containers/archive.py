"""ZIP archives, whose files are unpacked one at a time, in memory and within limits."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property, partial

from a8kit.disk.errors import DiskError
from a8kit.disk.files import DiskFile, kind_of, no_such_file
from a8kit.disk.image import ARCHIVE_LIMIT, IMAGE_LIMIT
from a8kit.disk.names import DUPLICATE_MARK, matches
from a8kit.formats import BARE_CARTRIDGE_SIZES, DISKS, Format, identify_by_start

UNPACKED_LIMIT = 1_000_000_000
"""The most bytes that all of an archive's files may have together."""

MAX_FILES = 10_000

_DIRECTORY_RECORD = b"PK\x01\x02"
_ENCRYPTED = 0x01
_UNSAFE = ":*?"
# zipfile unpacks its other methods with no bound on memory.
_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
# What zipfile lets through when its input is damaged.
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, OverflowError, ValueError)


class Archive:
    """The files in a ZIP archive. `name` is what errors call it.

    A file's name matches in either case, and without its folder if no other file shares it.
    """

    def __init__(self, data: bytes, name: str) -> None:
        self.name = name
        self.warnings: list[str] = []
        if len(data) > ARCHIVE_LIMIT:
            raise self._error(f"too large: the limit for an archive is {ARCHIVE_LIMIT:,} bytes")
        # They are counted first, since zipfile would make an object of each, however many.
        if data.count(_DIRECTORY_RECORD) > MAX_FILES:
            raise self._error(f"too many files: the limit for an archive is {MAX_FILES:,}")
        with self._damage_reported("the ZIP archive is damaged or cut short"):
            self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._members = _by_safe_name(self._zip.infolist())
        self.unpacked_size = sum(member.file_size for member in self._members.values())
        if self.unpacked_size > UNPACKED_LIMIT:
            limit = f"the limit for an archive's files together is {UNPACKED_LIMIT:,} bytes"
            raise self._error(f"too large: {limit}")

    @property
    def names(self) -> list[str]:
        return list(self._members)

    def size(self, name: str) -> int:
        return self._members[name].file_size

    def find(self, name: str) -> str | None:
        """The full path of the one file that `name` matches, or None if none or several do."""
        if name in self._members:
            return name
        for ending in (f"//{name}".upper(), f"/{name}".upper()):
            found = [each for each in self._members if f"//{each}".upper().endswith(ending)]
            if len(found) == 1:
                return found[0]
        return None

    def files(self, pattern: str | None = None) -> list[DiskFile]:
        """All files in the archive's order, or those that match * and ? wildcards."""
        if pattern is None:
            return list(map(self.describe, self._members))
        if name := self.find(pattern):
            return [self.describe(name)]
        # Most archives keep everything in one folder, so a pattern with no / matches in any folder.
        return [
            self.describe(name)
            for name in self._members
            if matches(pattern, name if "/" in pattern else name.rpartition("/")[2])
        ]

    def describe(self, name: str) -> DiskFile:
        size = self.size(name)
        try:
            start = self.read_start(name, max(BARE_CARTRIDGE_SIZES))
        except DiskError as error:
            return DiskFile(name, 0, 0, False, False, "unknown", error.reason)
        return DiskFile(name, size, 0, False, False, kind_of(name, start, size), None)

    @cached_property
    def volume_names(self) -> list[str]:
        """The names of the disks and tapes in it."""
        return list(filter(self._is_disk_or_tape, self._members))

    def _is_disk_or_tape(self, name: str) -> bool:
        try:
            format = identify_by_start(partial(self.read_start, name), self.size(name))
        except DiskError:
            # If it is named like one, let the attempt to open it say what is wrong.
            return name.upper().endswith((".ATR", ".XFD", ".DCM", ".ATX", ".CAS"))
        return format in (*DISKS, Format.TAPE)

    def read(self, name: str) -> bytes:
        return self.read_start(name, IMAGE_LIMIT + 1)

    def read_start(self, name: str, size: int) -> bytes:
        """The first `size` bytes, or all of a shorter file."""
        whole_name = self.find(name)
        if whole_name is None:
            raise self._error(no_such_file(name, self._members).reason)
        member = self._members[whole_name]
        if member.flag_bits & _ENCRYPTED:
            raise self._error(f"{whole_name} is encrypted; unpack it with unzip")
        if member.compress_type not in _METHODS:
            method = zipfile.compressor_names.get(member.compress_type, "an unknown method")  # type: ignore[attr-defined]
            raise self._error(f"{whole_name} is packed by {method}; unpack it with unzip or 7z")
        if member.file_size > IMAGE_LIMIT:
            limit = f"the limit for a file in an archive is {IMAGE_LIMIT:,} bytes"
            raise self._error(f"{whole_name} is too large: {limit}")
        with self._damage_reported(f"{whole_name} is damaged"), self._zip.open(member) as file:
            return file.read(size)

    @contextmanager
    def _damage_reported(self, message: str) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise self._error(message) from error

    def _error(self, message: str) -> DiskError:
        return DiskError(message, self.name)


def _by_safe_name(members: list[zipfile.ZipInfo]) -> dict[str, zipfile.ZipInfo]:
    """The files, without folders and without the ._NAME files in which macOS keeps attributes."""
    named: dict[str, zipfile.ZipInfo] = {}
    uses: dict[str, int] = {}
    for member in members:
        *folders, base = member.filename.replace("\\", "/").split("/")
        if base and not base.startswith("._"):
            name = "/".join(_escape(part) for part in (*folders, base) if part)
            unique = name
            while unique in named:
                uses[name] = uses.get(name, 1) + 1
                unique = f"{name}{DUPLICATE_MARK}{uses[name]}"
            named[unique] = member
    return named


def _escape(part: str) -> str:
    """Spell as %XX whatever could not be typed back as a name, or would lead out of a folder."""
    unsafe = _UNSAFE if part.strip(".") else "."
    return "".join(
        char if char.isprintable() and char not in unsafe else f"%{ord(char):02X}" for char in part
    )
