"""`FileSystem`, the base class of the readers, and its `Entry` and `Contents` records."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import NamedTuple

from a8kit.diagnostics import counted
from a8kit.disk.errors import DiskError, Finding
from a8kit.disk.image import Image
from a8kit.disk.names import DUPLICATE_MARK

MAX_DEPTH = 16
"""The deepest that directories may lie within directories."""

MAX_FILES = 20_000


class Entry(NamedTuple):
    """A file or directory as its directory records it."""

    path: str
    start: int
    home: int
    """The sector that holds the entry. In SpartaDOS, the first map sector of its directory."""
    slot: int
    flags: int
    length: int = 0
    """What the directory claims: sectors in DOS 2, bytes in SpartaDOS and DOS 3."""
    locked: bool = False
    is_directory: bool = False
    left_open: bool = False

    @property
    def name(self) -> str:
        return self.path.rpartition("/")[2]


class Contents(NamedTuple):
    """The data and sectors of a file, as far as they could be read, and any fault found."""

    data: bytes
    sectors: list[int]
    fault: Finding | None = None


class FileSystem(ABC):
    """A reader of the file system on an image. After changing the image, call `forget`."""

    name: str

    def __init__(self, image: Image) -> None:
        self.image = image

    def forget(self) -> None:
        vars(self).pop("catalog", None)

    @cached_property
    def catalog(self) -> dict[Entry, Contents]:
        """Every file and directory, each directory before what it holds."""
        catalog: dict[Entry, Contents] = {}
        budget = _Budget(self.image)
        entered = {self.root()}
        pending = [iter(self.entries(None))]
        while pending:
            entry = next(pending[-1], None)
            if entry is None:
                pending.pop()
                continue
            contents = self.contents(entry)
            budget.spend(entry, contents)
            # A damaged directory is entered too, as far as its sectors can be read.
            if entry.is_directory and contents.sectors:
                if entry.start in entered or len(pending) > MAX_DEPTH:
                    why = "is listed twice" if entry.start in entered else "is nested too deeply"
                    fault = Finding(entry.home, f"the directory {entry.path} {why}")
                    contents = Contents(b"", [], fault)
                else:
                    entered.add(entry.start)
                    pending.append(iter(self.entries(entry)))
            catalog[entry] = contents
        return catalog

    def entries(self, directory: Entry | None) -> list[Entry]:
        """What a directory holds. None is the main directory."""
        return _tell_apart(self._directory(*self._place(directory)))

    def find(self, path: str) -> Entry | None:
        """The entry at `path`, in either case, or None.

        This reads only the directories on the way, so that an edit need not read the whole disk.
        """
        found: Entry | None = None
        for name in path.upper().split("/"):
            if found and not found.is_directory:
                return None
            found = next((it for it in self.entries(found) if it.name.upper() == name), None)
            if found is None:
                return None
        return found

    def contents(self, entry: Entry) -> Contents:
        contents = self._contents(entry)
        if entry.left_open and (contents.fault or not self._is_complete(entry, contents)):
            message = f"{entry.path} was never closed, so its end is uncertain"
            return contents._replace(fault=Finding(entry.home, message, harmless=True))
        if bad := self.image.bad_sectors and self.image.bad_sectors.keys() & contents.sectors:
            message = f"{entry.path} has a sector that {self.image.bad_sectors[min(bad)]}"
            return contents._replace(fault=Finding(min(bad), message))
        return contents

    def deleted(self) -> dict[Entry, Contents]:
        """The deleted files that still have entries. One that may be overwritten has a fault."""
        folders = (it for it, held in self.catalog.items() if it.is_directory and not held.fault)
        available = self.free_sectors().difference(*(it.sectors for it in self.catalog.values()))
        budget = _Budget(self.image)
        found: dict[Entry, Contents] = {}
        for folder in (None, *folders):
            for entry in _tell_apart(self._deleted_entries(*self._place(folder))):
                contents = self.contents(entry)
                budget.spend(entry, contents)
                is_whole = not contents.fault and self._is_as_deleted(entry, contents)
                if not (is_whole and available.issuperset(contents.sectors)):
                    fault = Finding(entry.home, f"{entry.path} has been written over")
                    contents = Contents(b"", [], fault)
                found[entry] = contents
        return _doubt_rivals(found)

    def size_findings(self) -> Iterator[Finding]:
        if missing := len(range(self.image.sector_count + 1, self.mapped_sectors().stop)):
            message = f"the image ends here, {counted(missing, 'sector')} short of its file system"
            yield Finding(self.image.sector_count, message, harmless=True)

    def header_findings(self) -> Iterator[Finding]:
        """Findings about a corrupt or missing header, which forced a guess at the layout."""
        return iter(())

    @abstractmethod
    def free_count(self) -> int:
        """The number of free sectors that the disk claims."""

    @abstractmethod
    def free_sectors(self) -> set[int]:
        """The sectors that the disk's map shows as free."""

    @abstractmethod
    def mapped_sectors(self) -> range:
        """The sectors that the map of free sectors covers."""

    @abstractmethod
    def system_sectors(self) -> set[int]:
        """The file system's own sectors: the boot sectors, the free map and the main directory."""

    @abstractmethod
    def spare_sectors(self) -> set[int]:
        """The sectors that formatting may mark as used, although no file is in them."""

    @abstractmethod
    def own_findings(self) -> Iterator[Finding]:
        """Findings that are specific to this file system, such as a wrong count of free sectors.

        `check` itself finds the sectors that are shared, lost or wrongly marked as free.
        """

    @abstractmethod
    def root(self) -> int:
        """The sector at which the main directory starts."""

    @abstractmethod
    def _directory(self, start: int, prefix: str) -> Iterator[Entry]: ...

    @abstractmethod
    def _contents(self, entry: Entry) -> Contents: ...

    def _deleted_entries(self, start: int, prefix: str) -> Iterator[Entry]:
        raise DiskError("deleted files can't be found on such a disk", self.name)

    def _is_complete(self, entry: Entry, contents: Contents) -> bool:
        """Whether the file has all that its entry says it has."""
        return len(contents.data) == entry.length

    def _is_as_deleted(self, entry: Entry, contents: Contents) -> bool:
        """Whether a deleted file's sectors show no sign of reuse by another file."""
        return self._is_complete(entry, contents)

    def _place(self, directory: Entry | None) -> tuple[int, str]:
        return (directory.start, directory.path + "/") if directory else (self.root(), "")

    def _bad_link(self, path: str, source: int, target: int) -> Finding:
        where = "beyond the image's end" if target > self.image.sector_count else "a boot sector"
        return Finding(source, f"{path} leads to sector {target}, {where}")


class _Budget:
    """Limits the data that is read from one disk.

    Files that share sectors could make a small image hold any amount of data.
    """

    def __init__(self, image: Image) -> None:
        self._sector_size = image.sector_size
        self._bytes = 2 * image.sector_count * image.sector_size + (16 << 20)
        self._files = MAX_FILES

    def spend(self, entry: Entry, contents: Contents) -> None:
        self._bytes -= max(len(contents.data), len(contents.sectors) * self._sector_size)
        self._files -= 1
        if self._bytes < 0:
            raise DiskError(f"sector {entry.home}: the files hold far more than the disk can")
        if self._files < 0:
            raise DiskError(f"too many files: the limit for a disk is {MAX_FILES:,}")


def _tell_apart(entries: Iterable[Entry]) -> list[Entry]:
    """Give a directory's entries of one name the names NAME, NAME~2, NAME~3.

    The plain name goes to the file that DOS would open, which is never one that was left open.
    """
    uses: dict[str, int] = {}
    named = []
    for entry in sorted(entries, key=lambda entry: entry.left_open):
        use = uses[entry.path.upper()] = uses.get(entry.path.upper(), 0) + 1
        named.append(
            entry._replace(path=f"{entry.path}{DUPLICATE_MARK}{use}") if use > 1 else entry
        )
    return sorted(named, key=lambda entry: entry.slot)


def _doubt_rivals(deleted: dict[Entry, Contents]) -> dict[Entry, Contents]:
    """Mark deleted files as doubtful where they claim the same sectors.

    If two deleted files seem whole in the same sectors, nothing says which came last.
    """
    owners: dict[int, Entry] = {}
    rivals: dict[Entry, Entry] = {}
    for entry, contents in deleted.items():
        for sector in contents.sectors:
            if (other := owners.setdefault(sector, entry)) != entry:
                rivals[entry], rivals[other] = other, entry
    for entry, other in rivals.items():
        fault = Finding(entry.home, f"{entry.path} may have been written over by {other.path}")
        deleted[entry] = deleted[entry]._replace(fault=fault)
    return deleted
