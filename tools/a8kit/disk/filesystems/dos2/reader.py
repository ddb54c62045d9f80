"""Reading DOS 2.0S, 2.0D and 2.5, and MyDOS with its subdirectories."""

from collections.abc import Iterator

from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.base import Contents, Entry
from a8kit.disk.filesystems.dos2.chains import (
    DELETED,
    IN_USE,
    LONG_LINKS,
    MADE_BY_DOS2,
    SUBDIRECTORY,
    ChainedFileSystem,
)
from a8kit.disk.filesystems.dos2.vtoc import (
    FIRST_HIGH_SECTOR,
    LAST_SHORT_LINK,
    ROOT_SECTOR,
    VTOC_SECTOR,
    Vtoc,
)
from a8kit.disk.image import Image


class Dos2(ChainedFileSystem):
    def __init__(self, image: Image, *, trust_header: bool = True) -> None:
        super().__init__(image)
        flags = (entry.flags for entry in self._directory(ROOT_SECTOR, ""))
        has_mydos_entries = any(each & (SUBDIRECTORY | LONG_LINKS) for each in flags)
        self.vtoc = Vtoc(image) if trust_header else Vtoc.guess(image, mydos=has_mydos_entries)
        self.is_mydos = self.vtoc.is_mydos or has_mydos_entries
        # The VTOC's word counts too, since an image may be cut short.
        self._large = super()._is_large() or self.vtoc.mapped()[-1] > LAST_SHORT_LINK
        if self.is_mydos:
            self.name = "MyDOS"
        elif self.vtoc.is_dos25:
            self.name = "DOS 2.5"
        else:
            self.name = "DOS 2.0D" if image.sector_size == 256 else "DOS 2.0S"

    def has_sound_directory(self) -> bool:
        """Whether at least half of the files are as long as the main directory says."""
        files = [entry for entry in self.entries(None) if not entry.left_open]
        sound = 0
        for entry in files:
            contents = self.contents(entry)
            is_whole = not contents.fault and self._is_complete(entry, contents)
            sound += is_whole and (entry.is_directory or bool(contents.data))
        return sound > 0 and sound * 2 >= len(files)

    def new_file_flags(self) -> int:
        return IN_USE | MADE_BY_DOS2 | (LONG_LINKS if self.vtoc.has_long_links else 0)

    def free_count(self) -> int:
        return self.vtoc.free_count()

    def free_sectors(self) -> set[int]:
        return self.vtoc.free()

    def mapped_sectors(self) -> range:
        return self.vtoc.mapped()

    def system_sectors(self) -> set[int]:
        return self.vtoc.reserved()

    def spare_sectors(self) -> set[int]:
        return {FIRST_HIGH_SECTOR}

    def header_findings(self) -> Iterator[Finding]:
        if self.vtoc.is_guessed:
            message = f"the VTOC's header is spoilt; the directory is read as {self.name}"
            yield Finding(VTOC_SECTOR, message)

    def own_findings(self) -> Iterator[Finding]:
        yield from self.vtoc.findings()
        yield from super().own_findings()

    def _is_large(self) -> bool:
        return self._large

    def _deleted_entries(self, start: int, prefix: str) -> Iterator[Entry]:
        # Deleting wipes the other flags, so the file is taken to be of this disk's usual kind.
        for entry in self._used_slots(start, prefix):
            if entry.flags & DELETED:
                yield entry._replace(flags=self.new_file_flags(), locked=False)

    def _is_as_deleted(self, entry: Entry, contents: Contents) -> bool:
        is_complete = bool(contents.sectors) and self._is_complete(entry, contents)
        return is_complete and not self._unnumbered_sector(entry, contents)
