"""Reading DOS 2.0S, 2.0D and 2.5, and MyDOS with its subdirectories."""

from collections import Counter
from collections.abc import Iterator
from functools import cached_property

from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.base import Contents, Entry
from a8kit.disk.filesystems.dos2.chains import (
    DELETED,
    HIGH_FILE,
    IN_USE,
    LINK_SIZE,
    LOCKED,
    LONG_LINKS,
    MADE_BY_DOS2,
    SUBDIRECTORY,
    ChainedFileSystem,
)
from a8kit.disk.filesystems.dos2.remnant import FEWEST_LINKS, count_linked_sectors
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
        flags = (it.flags for it in self._used_slots(ROOT_SECTOR, "") if _is_believable(it, image))
        has_mydos_entries = any(each & (SUBDIRECTORY | LONG_LINKS) for each in flags)
        self.vtoc = Vtoc(image) if trust_header else Vtoc.guess(image, mydos=has_mydos_entries)
        self.is_mydos = self.vtoc.is_mydos or has_mydos_entries
        # Use the size that the VTOC gives too, since an image may be cut short.
        self._large = super()._is_large() or self.vtoc.mapped()[-1] > LAST_SHORT_LINK
        if self.is_mydos:
            self.name = "MyDOS"
        elif self.vtoc.is_dos25:
            self.name = "DOS 2.5"
        else:
            self.name = "DOS 2.0D" if image.sector_size == 256 else "DOS 2.0S"

    def forget(self) -> None:
        super().forget()
        vars(self).pop("_sectors_by_file_number", None)

    def stranded_entries(self, start: int, prefix: str) -> list[Entry]:
        """The intact files that are listed after a never-used slot, where DOS stops reading.

        A wiped directory sector hides all the entries after it. Healthy disks have leftovers there
        too, so an entry is accepted only if its chain and the VTOC both agree with it.
        """
        end = sum(1 for _ in self._used_slots(start, prefix))
        if not any(raw[0] for _, raw in list(self.slots(start))[end:]):
            return []
        slots, free = list(self._all_slots(start, prefix)), self.free_sectors()
        starts = {entry.start for entry in slots[:end] if not entry.flags & DELETED}
        stranded = []
        for entry in slots[end:]:
            is_live = entry.flags & (IN_USE | SUBDIRECTORY) or entry.flags & ~LOCKED == HIGH_FILE
            if not is_live or not _is_believable(entry, self.image) or entry.start in starts:
                continue
            contents = self.contents(entry)
            is_whole = not contents.fault and self._is_complete(entry, contents)
            if is_whole and free.isdisjoint(contents.sectors):
                stranded.append(entry)
                starts.add(entry.start)
        return stranded

    def directory_gaps(self) -> Iterator[tuple[int, list[Entry]]]:
        """The first sector of each directory that has stranded files, with those files."""
        folders = (it for it, held in self.catalog.items() if it.is_directory and not held.fault)
        for start, prefix in map(self._place, (None, *folders)):
            if stranded := self.stranded_entries(start, prefix):
                yield start, stranded

    def has_sound_directory(self) -> bool:
        """Whether at least half of the files are as long as the main directory says."""
        files = [entry for entry in self.entries(None) if not entry.left_open]
        sound = sum(map(self._is_sound, files))
        return sound > 0 and sound * 2 >= len(files)

    def is_overwritten(self) -> bool:
        """Whether only the VTOC is left, as on a formatted disk that was then filled with raw data.

        The directory's place then holds no sound file, and the other sectors hold no chains.
        """
        slots = [it for it in self._all_slots(ROOT_SECTOR, "") if it.flags]
        junk = [
            it for it in slots if it.start not in self.image or it.length > self.image.sector_count
        ]
        if 2 * len(junk) <= len(slots) or any(map(self._is_sound, slots)):
            return False
        return count_linked_sectors(self.image) < FEWEST_LINKS

    def _is_sound(self, entry: Entry) -> bool:
        contents = self.contents(entry)
        is_whole = not contents.fault and self._is_complete(entry, contents)
        return is_whole and (entry.is_directory or bool(contents.data))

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

    def _directory(self, start: int, prefix: str) -> Iterator[Entry]:
        yield from super()._directory(start, prefix)
        yield from self.stranded_entries(start, prefix)

    def _contents(self, entry: Entry) -> Contents:
        contents = super()._contents(entry)
        found = len(contents.sectors)
        if contents.fault or not 0 < found < entry.length or entry.flags & LONG_LINKS:
            return contents
        # An entry's sector count is often just wrong. Trust it only if exactly that many used
        # sectors carry this file's number.
        if self._sectors_by_file_number[entry.slot] != entry.length:
            return contents
        message = f"{entry.path} breaks off after {found} of its {entry.length} sectors"
        return contents._replace(fault=Finding(contents.sectors[-1], message))

    @cached_property
    def _sectors_by_file_number(self) -> Counter[int]:
        in_use = set(self.mapped_sectors()) - self.free_sectors() - self.system_sectors()
        links = (self.image.read_or_zeros(sector)[-LINK_SIZE:] for sector in in_use)
        return Counter(high >> 2 for high, _, bytes_used in links if bytes_used)

    def _deleted_entries(self, start: int, prefix: str) -> Iterator[Entry]:
        # Deleting wipes the other flags, so the file is taken to be of this disk's usual kind.
        for entry in self._used_slots(start, prefix):
            if entry.flags & DELETED:
                yield entry._replace(flags=self.new_file_flags(), locked=False)

    def _is_as_deleted(self, entry: Entry, contents: Contents) -> bool:
        is_complete = bool(contents.sectors) and self._is_complete(entry, contents)
        return is_complete and not self._unnumbered_sector(entry, contents)


def _is_believable(entry: Entry, image: Image) -> bool:
    """Whether a slot holds a file. Junk in a spoilt directory must not pass for MyDOS's flags."""
    return not entry.flags & DELETED and entry.start in image and entry.length <= image.sector_count
