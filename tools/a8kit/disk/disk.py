"""A disk as its user sees it: files by name, whatever the container and the file system."""

from collections.abc import Iterator
from contextlib import contextmanager, suppress
from functools import cached_property

from a8kit.disk.boot import handler, launcher, startup
from a8kit.disk.boot.dos import Dos
from a8kit.disk.check import check
from a8kit.disk.containers.opening import open_container
from a8kit.disk.errors import DamagedFileError, DiskError, Finding
from a8kit.disk.files import DiskFile, kind_of, no_such_file
from a8kit.disk.filesystems.base import MAX_DEPTH, Contents, Entry, FileSystem
from a8kit.disk.filesystems.dos2.editor import complete_remnant
from a8kit.disk.filesystems.dos2.reader import Dos2
from a8kit.disk.filesystems.dos2.remnant import Remnant
from a8kit.disk.filesystems.editor import Editor, path_in
from a8kit.disk.filesystems.formatting import formatted_image
from a8kit.disk.filesystems.recognition import editor_for, find_file_system, name_other_format
from a8kit.disk.names import DUPLICATE_MARK, checked_name, matches, plain_path
from a8kit.disk.repair import repair
from a8kit.disk.salvage import Salvage


class Disk:
    """An ATR, XFD, DCM or ATX image in memory, gzipped or not. `name` is what errors call it.

    File names match in either case, and DIR/NAME is a file in a directory. A change that is
    refused leaves the disk as it was.
    """

    def __init__(self, data: bytes, name: str = "disk image") -> None:
        self.name = name
        with self._named_errors():
            self._container, self._system = open_container(data)
        self.image = self._container.image
        if isinstance(self._system, Remnant):
            found = self._container.findings
            self._container.findings = [finding._replace(harmless=False) for finding in found]
        self._has_dropped_data = False
        # It is kept from one change to the next, so that the disk is checked only once.
        self._editor: Editor[FileSystem] | None = None

    @classmethod
    def blank(cls, density: str = "single", *, bootable: bool = False) -> "Disk":
        """A freshly formatted DOS 2 disk. A bootable one has the D: handler, and boots to BASIC."""
        return cls.formatted("dos2", density, bootable=bootable)

    @classmethod
    def formatted(
        cls,
        format: str | None = None,
        density: str | None = None,
        *,
        sectors: int | None = None,
        bootable: bool = False,
        dos: "Disk | None" = None,
        run: str | None = None,
    ) -> "Disk":
        """An empty disk, whose `format` is "dos2", "mydos" or "sparta".

        A `bootable` one has the D: handler. One with a `dos` has the DOS of that disk, and by
        default its format and size of sector. Either RUNs the file `run`, if that is given.
        """
        if bootable and dos:
            raise DiskError("a disk boots either the D: handler or a DOS")
        if run is not None and not (bootable or dos):
            raise DiskError(f"only a disk that boots can run {run}")
        theirs = dos._dos(format) if dos else None
        format = format or (theirs.formats[0] if theirs else "dos2")
        density = density or (theirs.density if theirs else "single")
        disk = cls(formatted_image(format, density, sectors).to_atr(), "")
        # What has only just been formatted needs no check before its first change.
        disk._editor = editor_for(disk._system)
        if bootable or theirs:
            disk._make_bootable(theirs, None if run is None else checked_name(run))
        disk.name = "disk image"
        return disk

    @property
    def format(self) -> str:
        """The name of the file system, such as "DOS 2.5" or "SpartaDOS".

        If none can be read, it says what the disk is, such as "boot disk" or "unknown format".
        """
        return self._system.name if self._system else name_other_format(self.image)

    @property
    def has_file_system(self) -> bool:
        """Whether the disk has a file system that a8kit can read. A boot disk may have none."""
        return self._system is not None

    @property
    def container(self) -> str:
        """The kind of image: "ATR", "XFD", "DCM" or "ATX"."""
        return self._container.name

    @property
    def density(self) -> str | None:
        """The density: "single", "enhanced" or "double", or None for any other size."""
        return self.image.density

    @property
    def sector_count(self) -> int:
        return self.image.sector_count

    @property
    def sector_size(self) -> int:
        return self.image.sector_size

    @property
    def free_sectors(self) -> int:
        with self._named_errors():
            return self.file_system.free_count()

    @property
    def boot_program(self) -> str | None:
        """The file that a disk of our own making RUNs when it boots."""
        return startup.program(self._system) if self._system else handler.program(self.image)

    @property
    def warnings(self) -> list[str]:
        """Warnings to show when reading: a truncated image, or a damaged header or directory."""
        findings = list(self._container.findings)
        if self._system:
            findings += [*self._system.header_findings(), *self._system.size_findings()]
        if isinstance(self._system, Dos2):
            # A disk whose files can't all be listed may still give up one that is asked for.
            with suppress(DiskError):
                findings += self._salvage.findings
        return list(map(str, findings))

    @property
    def has_lost_data(self) -> bool:
        """Whether a part of a file, or a file's name, is gone beyond what `repair` can mend."""
        with self._named_errors():
            return self._has_dropped_data or (self.has_file_system and self._salvage.is_data_lost)

    @property
    def losses(self) -> list[str]:
        """What the image records that `to_atr` can't, such as an ATX's weak sectors."""
        return list(self._container.losses)

    def files(self, pattern: str | None = None) -> list[DiskFile]:
        """All files and directories in the disk's order, or those that match * and ? wildcards."""
        with self._named_errors():
            return _describe(self.file_system.catalog, pattern)

    def names(self) -> list[str]:
        """The paths of all files and directories, with / after a directory's.

        On a disk with no directories this is quicker than `files`, since it reads no file.
        """
        with self._named_errors():
            entries = self.file_system.entries(None)
            if any(entry.is_directory for entry in entries):
                entries = list(self.file_system.catalog)
        return [entry.path + ("/" if entry.is_directory else "") for entry in entries]

    def deleted_files(self, pattern: str | None = None) -> list[DiskFile]:
        """Like `files`, for those that were deleted. One without `damage` can be undeleted."""
        with self._named_errors():
            return _describe(self.file_system.deleted(), pattern)

    def lost_files(self) -> dict[str, bytes]:
        """What a damaged disk holds that its directory doesn't lead to, under made-up names."""
        with self._named_errors():
            chains = self._salvage.nameless if self._salvage.is_disk_damaged else []
        return {chain.entry.path: chain.contents.data for chain in chains}

    def read(self, name: str) -> bytes:
        """A file's bytes. A `DamagedFileError` carries as many as could be read."""
        with self._named_errors():
            entry = self._file(name)
            contents = self.file_system.contents(entry)
            joined = self._salvage.rejoined.get(entry) if contents.fault else None
        if joined:
            reason = f"{contents.fault}; {joined.description}"
            raise DamagedFileError(reason, self.name, joined.data)
        if contents.fault:
            raise DamagedFileError(str(contents.fault), self.name, contents.data)
        return contents.data

    def write(self, name: str, data: bytes) -> None:
        """Create a file and the directories that it is in, or replace the file of that name."""
        with self._editing() as editor:
            if self._find(name):
                entry = _unlocked(self._file(name))
                editor.replace(entry, data, stay=startup.is_dos(editor.system, entry))
            else:
                editor.create(*self._make_way(editor, name), data)
            startup.file_arrived(editor.system, plain_path(name).upper())

    def make_directory(self, name: str) -> None:
        """Create a directory and those that it is in. It is no error if it exists."""
        with self._editing() as editor:
            self._make_directories(editor, plain_path(name).split("/"))

    def remove(self, name: str) -> None:
        """Delete a file or an empty directory."""
        with self._editing() as editor:
            entry = _unlocked(self._entry(name))
            if entry.is_directory and editor.system.entries(entry):
                raise DiskError(f"the directory {entry.path} is not empty")
            editor.remove(entry)
            startup.file_removed(editor.system, entry)

    def rename(self, name: str, new_name: str) -> None:
        """Rename or move a file or a directory.

        If it is the program that the disk RUNs at boot, the disk RUNs it under the new name.
        """
        with self._editing() as editor:
            entry = _unlocked(self._entry(name))
            if new_name.endswith("/"):
                new_name += entry.name
            is_run_at_boot = entry.path == self.boot_program
            if (other := self._find(new_name)) and other != entry:
                raise DiskError(f"there is already a file {other.path}")
            parent, new_name = self._make_way(editor, new_name)
            path = path_in(parent, new_name)
            if path_in(parent, entry.name) == entry.path:
                editor.rename(entry, new_name)
            else:
                self._check_move(entry, path)
                editor.move(entry, parent, new_name)
            startup.file_arrived(editor.system, path)
            if is_run_at_boot:
                startup.set_program(editor, path)

    def lock(self, name: str, locked: bool = True) -> None:
        """Protect a file or a directory from being changed, or with `locked` False lift that."""
        with self._editing() as editor:
            editor.set_locked(self._entry(name), locked)

    def undelete(self, name: str, new_name: str | None = None) -> None:
        """Bring back a deleted file that is still whole, in the directory where it was."""
        with self._editing() as editor:
            deleted = editor.system.deleted()
            entry = next(
                (it for it in deleted if it.path.upper() == plain_path(name).upper()), None
            )
            if entry is None:
                raise no_such_file(name, (it.path for it in deleted), "deleted file")
            if fault := deleted[entry].fault:
                raise DiskError(fault.message)
            new_name = checked_name(new_name or entry.name.partition(DUPLICATE_MARK)[0])
            path = entry.path.removesuffix(entry.name) + new_name
            if self._find(path):
                raise DiskError(f"there is already a file {path}; --as gives it another name")
            editor.undelete(entry, new_name)
            startup.file_arrived(editor.system, path)

    def check(self) -> list[Finding]:
        """Everything that is wrong with the image and its file system, by sector."""

        with self._named_errors():
            if self._container.findings and not self._system:
                return list(self._container.findings)
            system = self.file_system
            return sorted([*self._container.findings, *check(system), *startup.findings(system)])

    def repair(self) -> list[str]:
        """Mend what `check` finds, as far as may be. Returns a sentence for each file affected."""

        changes: list[str] = []
        if isinstance(self._system, Remnant):
            complete_remnant(self.image)
            self._system = find_file_system(self.image)
        editor = editor_for(self._system)
        if editor and self.check() != self._container.findings:
            self._editor = None
            with self._named_errors(), self._transaction():
                changes, self._has_dropped_data = repair(editor)
        self.image.bad_sectors.clear()
        self._container.mend()
        vars(self).pop("_salvage", None)
        return changes

    def to_bytes(self) -> bytes:
        """The image in the container that it came in. A DCM or an ATX becomes an ATR."""
        return self._container.to_bytes()

    @property
    def is_write_protected(self) -> bool:
        """Whether the image's header says so. `to_atr` gives a copy that is not."""
        return self._container.is_write_protected

    def to_atr(self) -> bytes:
        """The image as a plain ATR."""
        return self.image.to_atr()

    def _dos(self, format: str | None) -> Dos:
        with self._named_errors():
            if handler.is_installed(self.image):
                raise DiskError("it boots a8kit's D: handler, which needs no --dos")
            dos = Dos(self.file_system)
            if format and format not in dos.formats:
                raise DiskError(f"its DOS reads the format {dos.formats[0]}, not {format}")
            return dos

    def _make_bootable(self, dos: Dos | None, run: str | None) -> None:
        with self._editing() as editor:
            if dos is None:
                handler.install(editor)
                handler.set_program(self.image, run or "")
                return
            dos.install(editor)
            for name, data in launcher.launcher_files(dos, run).items() if run else ():
                editor.create(None, name, data)

    @cached_property
    def _salvage(self) -> "Salvage":

        return Salvage(self.file_system)

    @property
    def file_system(self) -> FileSystem:
        if self._system is None:
            known = "only DOS 2, DOS 3, MyDOS, LiteDOS and SpartaDOS files can be read"
            boots = [f"a8kit play {self.name} starts it"] if "boot disk" in self.format else []
            raise DiskError("; ".join([f"{self.format}: {known}", *self.warnings, *boots]))
        return self._system

    def _find(self, name: str) -> Entry | None:
        return self.file_system.find(plain_path(name))

    def _entry(self, name: str) -> Entry:
        entry = self._find(name)
        if entry is None and self._can_undelete(name):
            raise DiskError(
                f"there is no file {name}: it is deleted; a8kit disk undelete brings it back"
            )
        if entry is None:
            raise no_such_file(name, (each.path for each in self.file_system.catalog))
        return entry

    def _can_undelete(self, name: str) -> bool:
        with suppress(DiskError):
            whole = (it for it, held in self.file_system.deleted().items() if not held.fault)
            return plain_path(name).upper() in (entry.path.upper() for entry in whole)
        return False

    def _file(self, name: str) -> Entry:
        entry = self._entry(name)
        if entry.is_directory:
            raise DiskError(f"{entry.path} is a directory")
        return entry

    def _make_way(self, editor: Editor[FileSystem], path: str) -> tuple[Entry | None, str]:
        """The directory that a new file goes in, made if need be, and its name there."""
        *folders, name = plain_path(path).split("/")
        return self._make_directories(editor, folders), checked_name(name)

    def _make_directories(self, editor: Editor[FileSystem], names: list[str]) -> Entry | None:
        if len(names) > MAX_DEPTH:
            raise DiskError(f"directories may be nested only {MAX_DEPTH} deep")
        parent = None
        for name in names:
            path = path_in(parent, name)
            if not self._find(path):
                editor.make_directory(parent, checked_name(name))
            parent = self._entry(path)
            if not parent.is_directory:
                raise DiskError(f"{parent.path} is a file, not a directory")
        return parent

    def _check_move(self, entry: Entry, path: str) -> None:
        if not entry.is_directory:
            return
        inside = entry.path + "/"
        if path.startswith(inside):
            raise DiskError(f"{entry.path} can't be moved into itself")
        folders = (it.path for it in self.file_system.catalog if it.is_directory)
        depths = (it.removeprefix(entry.path).count("/") for it in folders if it.startswith(inside))
        if path.count("/") + max(depths, default=0) >= MAX_DEPTH:
            raise DiskError(f"directories may be nested only {MAX_DEPTH} deep")

    @contextmanager
    def _editing(self) -> Iterator[Editor[FileSystem]]:
        with self._named_errors():
            editor, self._editor = self._editor or self._new_editor(), None
            size = self.sector_count
            with self._transaction():
                editor.extend_image()
                yield editor
                editor.save_map()
        self._editor = editor
        if self.sector_count != size:
            self._container.mend()

    def _new_editor(self) -> Editor[FileSystem]:

        editor = editor_for(self._system)
        if editor or isinstance(self._system, Remnant):
            for finding in (*self._container.findings, *check(self.file_system)):
                if not finding.harmless:
                    raise DiskError(
                        f"the disk is damaged, so it is left alone ({finding}); "
                        "a8kit disk repair writes a mended copy, or extract its files"
                    )
        if editor is None:
            raise DiskError(f"{self.format}: only DOS 2, MyDOS and SpartaDOS disks can be changed")
        return editor

    @contextmanager
    def _transaction(self) -> Iterator[None]:
        try:
            with self.image.all_or_nothing():
                yield
        except BaseException:
            # The reader may have cached changes that are now undone.
            self._system = find_file_system(self.image)
            raise
        finally:
            vars(self).pop("_salvage", None)
        self.file_system.forget()

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except DiskError as error:
            error.file = self.name
            raise


def _unlocked(entry: Entry) -> Entry:
    if entry.locked:
        raise DiskError(f"{entry.path} is locked; unlock it first")
    return entry


def _describe(catalog: dict[Entry, Contents], pattern: str | None) -> list[DiskFile]:
    return [
        DiskFile(
            name=entry.path,
            size=len(contents.data),
            sectors=len(contents.sectors),
            locked=entry.locked,
            is_directory=entry.is_directory,
            kind="directory" if entry.is_directory else kind_of(entry.path, contents.data),
            damage=str(contents.fault) if contents.fault else None,
        )
        for entry, contents in catalog.items()
        if pattern is None or matches(plain_path(pattern), entry.path)
    ]
