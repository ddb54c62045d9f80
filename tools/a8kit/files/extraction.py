"""Copies every file of a disk, a tape or an archive into a folder on the host."""

import os
import re
import sys
from typing import NamedTuple

from a8kit.diagnostics import A8Error, StrPath
from a8kit.disk import DamagedFileError, Disk, DiskFile
from a8kit.disk.files import kind_of
from a8kit.disk.volumes import Volume
from a8kit.files.host import make_folder, read_start
from a8kit.files.outputs import write_output
from a8kit.formats import TEXTS, identify, is_atascii_text
from a8kit.text import to_host_text

PARTIAL_SUFFIX = ".partial"
# Windows forbids some characters, drops a last dot or blank, and takes AUX.BAS for a device.
_DEVICE = r"(?:CON(?:IN\$|OUT\$)?|PRN|AUX|NUL|(?:COM|LPT)[\d¹²³]) *(?:[./]|$)"
_UNFIT_FOR_WINDOWS = re.compile(rf'(?i)["<>|]|[. ](?=/|$)|(?<![^/])(?={_DEVICE}).')


class Extracted(NamedTuple):
    """What became of one file."""

    name: str
    path: str | None
    """Where it was saved, in whole or in part."""
    problem: str | None


def extract_all(
    disk: Volume, folder: StrPath, *, text: bool = False, replace: bool = False
) -> list[Extracted]:
    """Save every file that can be saved. What is left of a damaged one becomes NAME.partial.

    A file that a damaged disk's directory has lost gets a numbered name, such as LOST083.
    With `text`, files that look like ATASCII text are converted. Nothing is written outside
    `folder`, nor over a different file unless `replace` is set and it is of the same kind.
    """
    files = disk.files()
    make_folder(folder)
    lost = disk.lost_files() if isinstance(disk, Disk) else {}
    target = _Folder(os.fspath(folder), text, replace)
    results = [_extract_file(disk, file, target) for file in files]
    taken = {file.name.upper() for file in files}
    for name, data in lost.items():
        saved_as = f"{name}.lost" if name in taken else name
        problem = f"a file without a name ({kind_of(name, data)})"
        results.append(target.save(name, saved_as, data, problem))
    return results


def windows_name(name: str) -> str:
    """Spell as %XX what Windows wouldn't take as it is in a file's name."""
    return _UNFIT_FOR_WINDOWS.sub(lambda found: f"%{ord(found[0]):02X}", name)


class _Folder(NamedTuple):
    path: str
    converts_text: bool
    replaces: bool

    def save(self, name: str, saved_as: str, data: bytes | None, problem: str | None) -> Extracted:
        """Save one file, or without `data` make a directory."""
        if sys.platform == "win32":
            saved_as = windows_name(saved_as)
        path = os.path.join(self.path, saved_as)
        try:
            _refuse_links(self.path, saved_as)
            # An archive need not list the folders that its files are in.
            os.makedirs(path if data is None else os.path.dirname(path), exist_ok=True)
            if data is not None:
                is_text = self.converts_text and identify(data) in TEXTS and is_atascii_text(data)
                _save(path, to_host_text(data) if is_text else data, self.replaces)
        except OSError as error:
            return Extracted(name, None, f"{path}: cannot write it: {error.strerror}")
        except A8Error as error:
            return Extracted(name, None, str(error))
        size = len(data or b"")
        return Extracted(name, path, problem and f"{problem}; saved {size:,} bytes as {path}")


def _extract_file(disk: Volume, file: DiskFile, target: _Folder) -> Extracted:
    damage = file.damage
    try:
        data = None if file.is_directory else disk.read(file.name)
    except DamagedFileError as error:
        data = error.salvaged
        damage = damage and error.reason
    except A8Error as error:
        problem = f"{damage}; nothing could be saved" if damage else str(error)
        return Extracted(file.name, None, problem)
    if damage and not data:
        return Extracted(file.name, None, f"{damage}; nothing could be saved")
    return target.save(file.name, file.name + PARTIAL_SUFFIX if damage else file.name, data, damage)


def _save(path: str, data: bytes, replace: bool) -> None:
    if os.path.isfile(path) and read_start(path, len(data) + 1) == data:
        return
    if os.path.exists(path) and not replace:
        raise A8Error("it exists already; --force replaces it", path)
    write_output(path, data)


def _refuse_links(folder: str, name: str) -> None:
    path = folder
    for part in name.split("/"):
        path = os.path.join(path, part)
        if os.path.islink(path):
            raise A8Error(f"it is a link, which might lead out of {folder}", path)
