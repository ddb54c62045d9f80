"""Carries the user's files over from a disk to the new one that is to replace it."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import NamedTuple

from a8kit.disk.boot import handler
from a8kit.disk.boot.launcher import BOOT_FILES
from a8kit.disk.build_record import built_files, fingerprint
from a8kit.disk.disk import Disk
from a8kit.disk.errors import DiskError
from a8kit.disk.files import DiskFile
from a8kit.disk.names import HANDLER_NAME
from a8kit.formats import Format


class WouldLoseFilesError(DiskError):
    """Replacing the earlier disk would lose something that can't be copied to the new one."""


class CarriedFiles(NamedTuple):
    kept: list[str]
    """The files that the user or the program had written, and that the new disk now has."""
    dropped: list[str]
    """The files that a build wrote, that nobody has changed, and that the new disk lacks."""


def carry_over(earlier: Disk, new: Disk) -> CarriedFiles:
    """Copy to `new` each file of `earlier` that no build wrote, or that has changed since.

    If both disks have a name, the version that has changed since the earlier build is the one
    that stays. If both have changed, or anything else would be lost, this raises an error.
    """
    require_replaceable(earlier)
    built = built_files(earlier.image)
    present = {file.name.upper(): file for file in new.files()} if new.has_file_system else {}
    result = CarriedFiles([], [])
    for file in earlier.files():
        rival = present.get(file.name.upper())
        if file.is_directory:
            if not rival and not earlier.files(f"{file.name}/*"):
                _copy(earlier, file, new)
        elif _is_replaceable(earlier, file, built, has_rival=rival is not None):
            if not rival:
                result.dropped.append(file.name)
            elif built is None and (backup := _back_up(earlier, file, new)):
                result.kept.append(f"{file.name} as {backup}")
        elif not rival or _yields_to(earlier, file, new, rival, built):
            _copy(earlier, file, new)
            result.kept.append(file.name)
    return result


def require_replaceable(earlier: Disk) -> None:
    """Refuse to replace a disk that may hold more than its files.

    Only a disk that a8kit built, or an empty one, is known to hold nothing but its files.
    """
    if not earlier.has_file_system:
        raise WouldLoseFilesError("it is a disk that a8kit build didn't make")
    is_built = earlier.boot_program or built_files(earlier.image) is not None
    if not is_built and (earlier.files() or any(earlier.image.read(1)[:6])):
        is_blank = handler.is_installed(earlier.image) and earlier.names() == [HANDLER_NAME]
        if not is_blank:
            raise WouldLoseFilesError("it is a disk that a8kit build didn't make")
    if damage := [file.damage for file in earlier.files() if file.damage] + earlier.warnings:
        raise WouldLoseFilesError(f"it is damaged ({damage[0]})")


def _is_replaceable(earlier: Disk, file: DiskFile, built: set[int] | None, has_rival: bool) -> bool:
    """Whether a build wrote the file as it is now.

    A disk with no record of its build shows that only for the programs and the files that boot.
    """
    if file.name in (HANDLER_NAME, handler.OWN_EXECUTABLE):
        return True
    if file.locked and not has_rival:
        return False
    if built is not None:
        return fingerprint(file.name, earlier.read(file.name)) in built
    return has_rival and (file.is_a(Format.TOKENIZED) or file.name in BOOT_FILES)


def _back_up(earlier: Disk, file: DiskFile, new: Disk) -> str | None:
    """Keep a file that `new` replaces under the extension OLD, and return that name.

    With no record of the build, nothing tells an earlier build's program from one that the user
    has saved since. A file that is unchanged, or is a8kit's own, needs no copy.
    """
    data = earlier.read(file.name)
    if file.name in (HANDLER_NAME, handler.OWN_EXECUTABLE) or data == new.read(file.name):
        return None
    backup = str(PurePosixPath(file.name).with_suffix(".OLD"))
    if earlier.files(backup) or new.files(backup):
        raise WouldLoseFilesError(f"its {file.name} can't be kept, since {backup} exists")
    with _keeping(file):
        new.write(backup, data)
    return backup


def _yields_to(
    earlier: Disk, file: DiskFile, new: Disk, rival: DiskFile, built: set[int] | None
) -> bool:
    """Whether the user's `file` should replace `rival`, the new disk's file of that name.

    It should if `rival` is the same as in the earlier build, and is not the program run at boot.
    Identical files need no copy. Any other case raises `WouldLoseFilesError`.
    """
    data = None if rival.is_directory or rival.damage else new.read(rival.name)
    if data == earlier.read(file.name):
        return False
    is_unchanged = data is not None and fingerprint(rival.name, data) in (built or ())
    if is_unchanged and rival.name != new.boot_program:
        return True
    raise WouldLoseFilesError(f"its {file.name} has been changed, and the new disk has another")


def _copy(earlier: Disk, file: DiskFile, new: Disk) -> None:
    with _keeping(file):
        if file.is_directory:
            new.make_directory(file.name)
        else:
            new.write(file.name, earlier.read(file.name))
        if file.locked:
            new.lock(file.name)


@contextmanager
def _keeping(file: DiskFile) -> Iterator[None]:
    """Turn a failure to put the user's file on the new disk into a refusal of the rebuild."""
    try:
        yield
    except DiskError as error:
        raise WouldLoseFilesError(f"its {file.name} can't be kept ({error.reason})") from error
