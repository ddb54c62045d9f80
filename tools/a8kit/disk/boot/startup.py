"""Finds the DOS and the program that a disk starts, and keeps it booting as files change."""

from collections.abc import Iterator

from a8kit.disk.boot import handler, launcher
from a8kit.disk.boot.dos import DOS_FILE, boot_record
from a8kit.disk.errors import DiskError, Finding
from a8kit.disk.filesystems.base import Entry, FileSystem
from a8kit.disk.filesystems.editor import Editor


def program(system: FileSystem) -> str | None:
    """The BASIC program that a disk of our making RUNs."""
    if handler.is_installed(system.image):
        return handler.program(system.image)
    return launcher.program(system)


def set_program(editor: Editor[FileSystem], name: str) -> None:
    if "/" in name:
        raise DiskError("the program that the disk runs must stay in the main directory")
    if handler.is_installed(editor.image):
        handler.set_program(editor.image, name)
    elif entry := launcher.find(editor.system):
        editor.replace(entry, launcher.renamed(editor.system.contents(entry).data, name), stay=True)


def is_dos(system: FileSystem, entry: Entry) -> bool:
    """Whether the boot record loads this file, or may do so if its layout is unknown."""
    record = boot_record(system)
    return record.first_sector() == entry.start if record else entry.path == "DOS.SYS"


def file_arrived(system: FileSystem, path: str) -> None:
    """Point the boot record at `path` if that file, just written or renamed, is the DOS."""
    record = boot_record(system)
    if record and record.would_load(path) and (entry := system.find(path)):
        record.point_at(None if entry.is_directory else entry)


def file_removed(system: FileSystem, entry: Entry) -> None:
    """Clear the boot record's pointer to the DOS, if `entry` was that file.

    Otherwise it would load whatever is next written to those sectors.
    """
    record = boot_record(system)
    if record and record.first_sector() == entry.start:
        record.point_at(None)


def findings(system: FileSystem) -> Iterator[Finding]:
    """What would keep the disk from starting."""
    yield from handler.findings(system)
    if record := boot_record(system):
        yield from record.findings()
    elif not any(system.image.read(1)) and system.find(DOS_FILE):
        message = f"the disk will not boot: it has {DOS_FILE}, but its first sector is blank"
        yield Finding(1, message, harmless=True)
    if (name := program(system)) and not system.find(name):
        yield Finding(1, f"the disk RUNs {name} at boot, but has no such file", harmless=True)
