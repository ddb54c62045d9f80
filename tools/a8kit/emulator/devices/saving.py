"""Saves the disk in drive 1 after a run, without losing what the output file held before."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from itertools import count
from pathlib import Path

from a8kit.diagnostics import A8Error, StrPath, Warn, file_warning
from a8kit.disk import Disk, DiskError
from a8kit.disk.rebuilding import WouldLoseFilesError
from a8kit.files.images import keep_users_files, packed_for, require_replaceable_image
from a8kit.files.launch import Launch
from a8kit.files.outputs import ChangedMeanwhileError, Output, OutputKind
from a8kit.memory_map import HATABS, ICHIDZ, IOCB0

# The OS describes each of its eight channels in an I/O control block (IOCB). During a call it
# works on a copy in page zero, and copies that back at the end.
_IOCB_SIZE, _CHANNELS = 16, 8
_WORKING_COPY_SOURCE = 0x2E
_HANDLER, _DRIVE, _COMMAND, _STATUS, _MODE = 0, 1, 2, 3, 10
_HANDLER_TABLE_SIZE = 36
_CLOSED, _OPEN, _WRITING = 0xFF, 3, 8
_ALREADY_OPEN = 129

_IMAGE_SUFFIX = re.compile(r"(?i)(\.atr|\.xfd)?(\.\w+)?$")


class SavedElsewhereError(A8Error):
    """The disk has been saved, but under another name than the one asked for."""

    def __init__(self, message: str, path: str) -> None:
        super().__init__(message)
        self.path = path


class DiskOutput:
    """The file in which the disk in drive 1 is to be saved.

    Create this before the disk is read, so that any later change to the file is noticed. It may
    replace the image that boots, but no other input. Any other disk that it replaces keeps the
    user's files, as in a rebuild, unless `force` is set.
    """

    def __init__(self, path: StrPath, force: bool = False) -> None:
        self._output = Output(path, OutputKind.DISK)
        self.path = self._output.path
        self._keeps_files = not force

    def check(self, launch: Launch) -> None:
        """Raise now, before the run, if the output would be refused after it."""
        assert launch.file
        source, is_boot_disk = launch.file.path, launch.file.is_disk
        self._output.refuse_inputs(launch.inputs if is_boot_disk else [source, *launch.inputs])
        if is_boot_disk and Path(self.path).exists() and source.samefile(self.path):
            self._keeps_files = False
        if self._keeps_files:
            require_replaceable_image(self.path)

    def save(self, atr: bytes, unfinished: str | None, warn: Warn) -> None:
        """Write the disk. `unfinished` says why a file may be missing from it, if one may be.

        Such a disk doesn't replace an older one, which may hold the only whole copy of that file.
        """
        image = packed_for(self.path, atr)
        if unfinished and os.path.isfile(self.path):
            raise self._save_beside(image, unfinished)
        disk = Disk(atr, self.path)
        try:
            kept = keep_users_files(self.path, disk).kept if self._keeps_files else []
            self._output.write(packed_for(self.path, disk.to_atr()) if kept else image)
        except WouldLoseFilesError as error:
            raise self._save_beside(image, error.reason) from None
        except ChangedMeanwhileError:
            raise self._save_beside(image, "something else changed it during the run") from None
        if kept:
            warn(file_warning(self.path, f"kept {', '.join(kept)} from the earlier disk"))
        if unfinished:
            warn(file_warning(self.path, f"a file may be missing or incomplete: {unfinished}"))

    def _save_beside(self, image: bytes, reason: str) -> SavedElsewhereError:
        names = (_IMAGE_SUFFIX.sub(rf".saved-{n}\g<0>", self.path, count=1) for n in count(1))
        sibling = next(name for name in names if not os.path.lexists(name))
        Output(sibling, OutputKind.DISK).write(image)
        return SavedElsewhereError(
            f"{self.path} is left as it is, because {reason}. The run's disk is in {sibling}",
            sibling,
        )


def unfinished_writing(read: Callable[[int, int], bytes]) -> str | None:
    """Describe a write to drive 1 that the program has not finished, or return None.

    `read(address, length)` gives the machine's memory.
    """
    handlers = read(HATABS, _HANDLER_TABLE_SIZE)
    blocks = [read(IOCB0 + channel * _IOCB_SIZE, _IOCB_SIZE) for channel in range(_CHANNELS)]

    def is_on_drive_1(block: bytes) -> bool:
        return handlers[block[_HANDLER] :].startswith(b"D") and block[_DRIVE] == 1

    for channel, block in enumerate(blocks):
        # A channel whose OPEN failed stays taken until it is closed, but has no file.
        # The errors that mean this are those above "already open".
        open_failed = block[_COMMAND] == _OPEN and block[_STATUS] > _ALREADY_OPEN
        if is_on_drive_1(block) and block[_MODE] & _WRITING and not open_failed:
            return f"the program still has a file open for writing, on channel #{channel}"

    # OPEN deletes the old file at a time when only the working copy knows of the drive.
    working = read(ICHIDZ, _IOCB_SIZE)
    source = blocks[read(_WORKING_COPY_SOURCE, 1)[0] // _IOCB_SIZE % _CHANNELS]
    is_opening = working[_COMMAND] == _OPEN and source[_HANDLER] == _CLOSED
    if is_opening and is_on_drive_1(working) and working[_MODE] & _WRITING:
        return "the program was just opening a file for writing"
    return None


def lost_file(before: bytes, after: bytes) -> str | None:
    """Compare a disk before and after a run, and describe any sign of an unfinished write.

    This is for runs whose memory can't be read. DOS 2 marks a file that is open. a8kit's handler
    leaves it out of the directory until CLOSE, which looks the same as a file that was deleted.
    """
    with suppress(DiskError):
        old, new = Disk(before), Disk(after)
        old_files, new_files = ({it.name: it for it in disk.files()} for disk in (old, new))
        for name, file in new_files.items():
            if file.damage and not (name in old_files and old_files[name].damage):
                return f"the program may still have been writing {name}"
        new_names = new_files.keys() - old_files.keys()
        renamed = {new.read(name) for name in new_names if not new_files[name].is_directory}
        for name, file in old_files.items():
            is_whole = not (file.damage or file.is_directory)
            if is_whole and name not in new_files and old.read(name) not in renamed:
                return f"the program has deleted {name}, or was still writing it"
    return None
