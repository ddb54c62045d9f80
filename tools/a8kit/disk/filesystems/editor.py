"""`Editor`, the base class for changing a file system. Each subclass is beside its reader."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Sequence
from typing import Generic, TypeVar

from a8kit.disk.filesystems.base import Contents, Entry, FileSystem
from a8kit.disk.filesystems.bitmap import FreeMap

System = TypeVar("System", bound=FileSystem, covariant=True)


class Editor(ABC, Generic[System]):
    """Changes an image in place. A `parent` of None is the main directory, and names are valid.

    The map of free sectors is kept here until `save_map`. After an error the image may be half
    changed: the caller takes the writes back, and throws the editor away.
    """

    def __init__(self, system: System) -> None:
        self.system = system
        self.image = system.image
        self.free = FreeMap(system.free_sectors())

    def remove(self, entry: Entry) -> None:
        self.release(entry)
        self.strike_out(entry)

    def replace(self, entry: Entry, data: bytes, *, stay: bool = False) -> None:
        """Give a file new contents. With `stay`, it keeps its place on the disk."""
        old_sectors = self.release(entry)
        self.rewrite(entry, data, old_sectors if stay else ())

    def release(self, entry: Entry) -> list[int]:
        sectors = self.system.contents(entry).sectors
        kept = self.system.system_sectors()
        if entry.left_open:
            # The chain of a file that was never closed may have strayed into other files.
            catalog = self.system.catalog
            kept.update(*(held.sectors for other, held in catalog.items() if not other.left_open))
        mapped = self.system.mapped_sectors()
        released = [sector for sector in sectors if sector in mapped and sector not in kept]
        self.free.release(released)
        return released

    def rebuild_map(self, used: Iterable[int]) -> None:
        """Mark every sector as free but these, and those that the file system keeps for itself."""
        kept = self.system.system_sectors() | self.reserved_by_format()
        self.free = FreeMap(set(self.system.mapped_sectors()).difference(used, kept))

    @abstractmethod
    def reserved_by_format(self) -> set[int]:
        """The sectors that formatting marks as used although they hold nothing, such as 720."""

    @abstractmethod
    def extend_image(self) -> None:
        """Pad a truncated image with empty sectors, to the size that its file system expects."""

    @abstractmethod
    def save_map(self) -> None:
        """Write the map of free sectors, and its counts."""

    @abstractmethod
    def create(
        self, parent: Entry | None, name: str, data: bytes, preferred: Sequence[int] = ()
    ) -> None:
        """Create a file, which takes the `preferred` sectors as far as they are free."""

    @abstractmethod
    def make_directory(self, parent: Entry | None, name: str) -> None: ...

    @abstractmethod
    def rewrite(self, entry: Entry, data: bytes, preferred: Sequence[int] = ()) -> None:
        """Give an entry new sectors that hold `data`. Its old ones are left as they are."""

    @abstractmethod
    def strike_out(self, entry: Entry) -> None:
        """Mark an entry as deleted. Its sectors are left as they are."""

    @abstractmethod
    def rename(self, entry: Entry, name: str) -> None: ...

    @abstractmethod
    def move(self, entry: Entry, parent: Entry | None, name: str) -> None:
        """Take a file or a directory to another directory."""

    @abstractmethod
    def set_locked(self, entry: Entry, locked: bool) -> None: ...

    @abstractmethod
    def undelete(self, entry: Entry, name: str) -> None:
        """Bring back a deleted file that is whole."""

    @abstractmethod
    def mend_file(self, entry: Entry, kept: Contents) -> None:
        """Make `entry` a valid, closed file that holds `kept`, the part that could be read.

        The sectors of `kept` must be shared with no other file, and already be marked as used.
        """

    @abstractmethod
    def mend_system(self) -> None:
        """Mend the file system's own sectors, once the map has been rebuilt."""


def path_in(parent: Entry | None, name: str) -> str:
    return f"{parent.path}/{name}" if parent else name
