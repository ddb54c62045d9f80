"""The boot records of other makers' DOSes, which name the sector where the DOS's file starts."""

from abc import ABC, abstractmethod
from collections.abc import Iterator

from a8kit.disk.errors import DiskError, Finding
from a8kit.disk.files import kind_of
from a8kit.disk.filesystems.base import Entry, FileSystem
from a8kit.disk.filesystems.dos2.chains import LINK_SIZE, LONG_LINKS, MADE_BY_DOS2
from a8kit.disk.filesystems.dos2.reader import Dos2
from a8kit.disk.filesystems.editor import Editor
from a8kit.disk.filesystems.sparta import reader as sparta
from a8kit.disk.image import Image
from a8kit.formats import word, word_bytes

DOS_FILE, MENU_FILE = "DOS.SYS", "DUP.SYS"

# Fields of every boot record
_SECTOR_COUNT, _LOAD_ADDRESS, _START_ADDRESS, _FIRST_INSTRUCTION = 1, 2, 4, 6

# Fields of the record that DOS 2, MyDOS and their imitators have
_DOS_FLAG, _DOS_SECTOR, _LINK_OFFSET = 14, 15, 17
_DOS2_JUMP = b"\x4c\x14\x07"
_MYDOS_START = 0x07E0
_MYDOS_LINK_MASK = 52
"""The operand of the AND that strips the file number from a link."""
_AND_IMMEDIATE = 0x29

_SMALLEST_DOS = 2048
_SPARTA_LOAD_ADDRESS = 0x3000


class BootRecord(ABC):
    """A DOS's boot record in a known layout, whose pointer to the DOS file can be changed."""

    def __init__(self, system: FileSystem) -> None:
        self.system = system
        self.image = system.image

    @abstractmethod
    def first_sector(self) -> int:
        """The first sector of the file that the record loads, or 0 if it loads none."""

    @abstractmethod
    def point_at(self, entry: Entry | None) -> None: ...

    @abstractmethod
    def would_load(self, path: str) -> bool:
        """Whether a file that is given this name is meant to become the DOS."""

    def loaded_file(self) -> Entry | None:
        start = self.first_sector()
        return next((it for it in self.system.catalog if start and it.start == start), None)

    def is_lost(self) -> bool:
        """Whether the record's pointer to the DOS is stale, so that the disk won't boot.

        A valid pointer leads to a file, or to used sectors that no directory entry lists.
        """
        start = self.first_sector()
        if not start or self.loaded_file():
            return False
        in_use = (held.sectors for held in self.system.catalog.values())
        unlisted = set(self.system.mapped_sectors()).difference(self.system.free_sectors(), *in_use)
        return start not in unlisted

    def unlisted_sectors(self) -> list[int]:
        """The sectors of a DOS that the record loads, though the directory doesn't list it."""
        if not self.first_sector() or self.loaded_file() or self.is_lost():
            return []
        hidden = Entry("DOS", self.first_sector(), home=1, slot=0, flags=MADE_BY_DOS2)
        if isinstance(self.system, Dos2):
            link = self.system.link(hidden, self.image.read_or_zeros(hidden.start))
            hidden = hidden._replace(slot=link.file_number, flags=self.system.new_file_flags())
        return self.system.contents(hidden).sectors

    def likely_dos(self) -> Entry | None:
        """The first file with a DOS's name, at which a stale boot record should be pointed."""
        files = (it for it in self.system.catalog if not it.is_directory)
        return next((it for it in files if self._has_dos_name(it.path)), None)

    def findings(self) -> Iterator[Finding]:
        if self.is_lost():
            dos = self.likely_dos()
            truth = f"{dos.path} starts at sector {dos.start}" if dos else "no DOS is there"
            start = self.first_sector()
            loads = f"its DOS from sector {start}" if start else "no DOS"
            yield Finding(
                1, f"the disk will not boot: it loads {loads}, but {truth}", harmless=True
            )

    @abstractmethod
    def _has_dos_name(self, path: str) -> bool: ...


class Dos2Record(BootRecord):
    def first_sector(self) -> int:
        record = self.image.read(1)
        return word(record, _DOS_SECTOR) if record[_DOS_FLAG] else 0

    def point_at(self, entry: Entry | None) -> None:
        if entry is None:
            self.image.patch(1, _DOS_FLAG, b"\0")
            return
        size = self.image.sector_size
        self.image.patch(1, _DOS_FLAG, bytes([size // 128]) + word_bytes(entry.start))
        self.image.patch(1, _LINK_OFFSET, bytes([size - LINK_SIZE]))
        if is_mydos(self.image) and self.image.read(1)[_MYDOS_LINK_MASK - 1] == _AND_IMMEDIATE:
            self.image.patch(1, _MYDOS_LINK_MASK, b"\xff" if entry.flags & LONG_LINKS else b"\3")

    def would_load(self, path: str) -> bool:
        return self._has_dos_name(path)

    def is_lost(self) -> bool:
        loaded = self.loaded_file()
        if loaded is None:
            return super().is_lost() or (not self.first_sector() and bool(self.likely_dos()))
        # A DOS goes on booting under any name, but a file that took its place is no DOS.
        data = self.system.catalog[loaded].data
        may_be_dos = len(data) >= _SMALLEST_DOS and kind_of("", data) == "data"
        return not self._has_dos_name(loaded.path) and bool(self.likely_dos() or not may_be_dos)

    def _has_dos_name(self, path: str) -> bool:
        return path == DOS_FILE


class SpartaRecord(BootRecord):
    def first_sector(self) -> int:
        return word(self.image.read(1), sparta.BOOT_FILE)

    def point_at(self, entry: Entry | None) -> None:
        self.image.patch(1, sparta.BOOT_FILE, word_bytes(entry.start if entry else 0))

    def would_load(self, path: str) -> bool:
        # A disk may hold several versions, so a new one doesn't unseat the one that boots.
        return self._has_dos_name(path) and not self.first_sector()

    def _has_dos_name(self, path: str) -> bool:
        return path.endswith(".DOS")


def boot_record(system: FileSystem) -> BootRecord | None:
    record = system.image.read(1)
    if isinstance(system, sparta.Sparta) and word(record, _LOAD_ADDRESS):
        return SpartaRecord(system)
    is_dos2 = record.startswith(_DOS2_JUMP, _FIRST_INSTRUCTION)
    if isinstance(system, Dos2) and is_dos2 and record[_LINK_OFFSET] in (125, 253):
        return Dos2Record(system)
    return None


def sectors_loaded_at_boot(system: FileSystem) -> set[int]:
    """The sectors that booting reads, which may be in use without being in any listed file."""
    first, record = system.image.read(1), boot_record(system)
    count = first[_SECTOR_COUNT] if word(first, _LOAD_ADDRESS) else 0
    return {*range(1, count + 1), *(record.unlisted_sectors() if record else ())}


def is_mydos(image: Image) -> bool:
    record = image.read(1)
    is_dos2 = record.startswith(_DOS2_JUMP, _FIRST_INSTRUCTION)
    return is_dos2 and word(record, _START_ADDRESS) == _MYDOS_START


class Dos:
    """The DOS on one of the user's disks, to be copied to a new one."""

    def __init__(self, system: FileSystem) -> None:
        self._system = system
        self._record = boot_record(system)
        is_sparta = isinstance(system, sparta.Sparta)
        main = self._record.loaded_file() if is_sparta and self._record else system.find(DOS_FILE)
        if not (is_sparta or isinstance(system, Dos2)):
            raise DiskError(f"{system.name} disks can't be written, so its DOS can't be copied")
        if main is None or not word(system.image.read(1), _LOAD_ADDRESS):
            raise DiskError("there is no DOS on it that boots")
        menu = None if is_sparta else system.find(MENU_FILE)
        self._files = {entry: system.contents(entry) for entry in (main, menu) if entry}
        for contents in self._files.values():
            if contents.fault:
                raise DiskError(f"its DOS is damaged: {contents.fault}")
        self.code = self._files[main].data
        self.names = [entry.name for entry in self._files]
        self.density = "single" if system.image.sector_size == 128 else "double"
        self.formats = ["sparta"] if is_sparta else ["dos2"]
        """The formats of disk that this DOS reads, its own first."""
        self.is_mydos = is_mydos(system.image)
        if self.is_mydos:
            self.formats.insert(0, "mydos")

    def install(self, editor: Editor[FileSystem]) -> None:
        """Write this DOS's boot record and files to a freshly formatted disk."""
        image, source = editor.image, self._system.image
        if image.sector_size != source.sector_size and not self._reads_any_density():
            raise DiskError(f"that DOS boots only from sectors of {source.sector_size} bytes")
        own_fields = image.read(1)
        image.write_boot_record(b"".join(source.read_or_zeros(it)[:128] for it in (1, 2, 3)))
        if isinstance(self._system, sparta.Sparta):
            # The fields that describe the disk lie in the middle of the record.
            image.patch(1, sparta.ROOT_MAP, own_fields[sparta.ROOT_MAP : sparta.SIZE_CODE + 2])
            image.patch(1, sparta.CHANGE_COUNT, bytes(5))
        for entry, contents in self._files.items():
            # Boot code of an unknown layout can find the file only where it was before.
            editor.create(None, entry.name, contents.data, () if self._record else contents.sectors)
        if record := boot_record(editor.system):
            record.point_at(editor.system.entries(None)[0])

    def _reads_any_density(self) -> bool:
        source = self._system.image
        is_genuine_sparta = word(source.read(1), _LOAD_ADDRESS) == _SPARTA_LOAD_ADDRESS
        return self.is_mydos or (isinstance(self._record, SpartaRecord) and is_genuine_sparta)
