"""Finds the data on a DOS 2 or MyDOS disk that no directory leads to any more.

Every sector of a file names the next and bears the file's number, so a chain can be followed
without its entry. It is either the tail of a broken file, or a file that has lost its name.
"""

from collections.abc import Iterator
from typing import NamedTuple

from a8kit.diagnostics import counted
from a8kit.disk.boot.dos import sectors_loaded_at_boot
from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.base import Contents, Entry, FileSystem
from a8kit.disk.filesystems.dos2.chains import (
    DELETED,
    ENTRIES_PER_SECTOR,
    IN_USE,
    LINK_SIZE,
    LONG_LINKS,
    MADE_BY_DOS2,
    Link,
)
from a8kit.disk.filesystems.dos2.reader import Dos2
from a8kit.disk.filesystems.dos2.remnant import Remnant
from a8kit.disk.filesystems.dos2.vtoc import ROOT_SECTOR
from a8kit.formats import word

_WIDEST_HOLE = 26
"""The most sectors missing before a tail: one track. Past that, it may well be another file's."""

_NUMBERED = Entry("", start=0, home=0, slot=0, flags=IN_USE | MADE_BY_DOS2)
"""A dummy entry, for decoding sector links in DOS 2's form, with a file number."""


class Chain(NamedTuple):
    """A chain of linked sectors that belongs to no file in the directory."""

    entry: Entry
    """A made-up directory entry for the chain.

    Its name holds the first sector's number, as in LOST083, and its slot is the file number.
    """
    contents: Contents
    has_end: bool
    """Whether its last sector says that the file ends there."""


class Rejoined(NamedTuple):
    """A broken file, rebuilt from its readable start and the lost chain that was its end."""

    head: Contents
    hole: int
    """The number of sectors that are missing between them."""
    tail: Contents
    data: bytes
    """The joined file, with zeros for the hole, so that what follows it keeps its place."""

    @property
    def description(self) -> str:
        zeros = len(self.data) - len(self.head.data) - len(self.tail.data)
        if not zeros:
            return "its end was found and joined on, and no sector is missing"
        return (
            f"its end was found and joined on, but {zeros:,} bytes from byte "
            f"{len(self.head.data):,} are lost, and zeros stand for them"
        )


class Salvage:
    """The lost data on a DOS 2 or MyDOS disk: ends of broken files, and unlisted chains.

    On other file systems it finds nothing.
    """

    def __init__(self, system: FileSystem) -> None:
        self._system = system
        self.rejoined: dict[Entry, Rejoined] = {}
        self.nameless = list(_lost_chains(system)) if isinstance(system, (Dos2, Remnant)) else []
        self._broken = [
            entry for entry, held in system.catalog.items() if held.fault and not entry.left_open
        ]
        if self.nameless:
            self._find_tails()
        self.findings = list(self._directory_findings())
        """Damage to directories: gaps that hide files, and blank sectors whose files survive."""

    @property
    def is_disk_damaged(self) -> bool:
        """Whether the disk shows any damage.

        If not, a nameless chain is more likely a leftover, or hidden on purpose, than a loss.
        """
        return bool(self._broken or self.findings) or isinstance(self._system, Remnant)

    @property
    def sectors(self) -> set[int]:
        """The sectors of the tails and the nameless chains, and those at which files break."""
        held = [it.contents for it in self.nameless] + [it.tail for it in self.rejoined.values()]
        faults = (self._system.catalog[entry].fault for entry in self._broken)
        breaks = {fault.sector for fault in faults if fault}
        return breaks.union(*(contents.sectors for contents in held))

    @property
    def is_data_lost(self) -> bool:
        """Whether something is gone for good: a part of a file, or a file's name."""
        whole = {entry for entry, joined in self.rejoined.items() if not joined.hole}
        lacks_names = bool(self.findings and self.nameless) or isinstance(self._system, Remnant)
        return lacks_names or not whole.issuperset(self._broken)

    def _find_tails(self) -> None:
        """Find the chains that are the ends of broken files.

        A tail is joined on only if no other chain, and no other broken file, has its number.
        """
        chains: dict[int, list[Chain]] = {}
        for chain in self.nameless:
            chains.setdefault(chain.entry.slot, []).append(chain)
        files: dict[int, list[Entry]] = {}
        for entry in self._broken:
            files.setdefault(0 if entry.flags & LONG_LINKS else entry.slot, []).append(entry)
        capacity = self._system.image.sector_size - LINK_SIZE
        for number in files.keys() & chains.keys():
            (entry, *other_files), (chain, *other_chains) = files[number], chains[number]
            head, tail = self._system.catalog[entry], chain.contents
            hole = entry.length - len(head.sectors) - len(tail.sectors)
            # A flaw that the drive reported may be in the head's data, which no join would mend.
            is_flawed = not self._system.image.bad_sectors.keys().isdisjoint(head.sectors)
            if other_files or other_chains or entry.is_directory or is_flawed:
                continue
            if chain.has_end and 0 <= hole <= _WIDEST_HOLE:
                data = head.data + bytes(hole * capacity) + tail.data
                self.rejoined[entry] = Rejoined(head, hole, tail, data)
                self.nameless.remove(chain)

    def _directory_findings(self) -> Iterator[Finding]:
        system = self._system
        if not isinstance(system, Dos2):
            return
        for start, stranded in system.directory_gaps():
            gap = next(sector for sector, raw in system.slots(start) if not raw[0])
            files = counted(len(stranded), "file")
            yield Finding(gap, f"the directory has a gap here, which hides {files} from DOS")
        homes = (ROOT_SECTOR + it.entry.slot // ENTRIES_PER_SECTOR for it in self._sure_chains())
        for sector in sorted(set(homes)):
            if not any(system.image.read_or_zeros(sector)):
                message = "this directory sector is blank, but files that it named are still there"
                yield Finding(sector, message)

    def _sure_chains(self) -> Iterator[Chain]:
        """Yield the chains that are surely lost files.

        A lone sector proves little, unless the directory's very first sector should name it.
        """
        for chain in self.nameless:
            if len(chain.contents.sectors) > 1 or chain.entry.slot < ENTRIES_PER_SECTOR:
                yield chain


def _lost_chains(system: Dos2 | Remnant) -> Iterator[Chain]:
    unowned = _unowned_sectors(system)
    links = {sector: link for sector in unowned if (link := _link_in(system, sector))}
    leading_on = {
        sector
        for sector, (number, following, _) in links.items()
        if following != sector and following in links and links[following].file_number == number
    }
    followers = {links[sector].next_sector for sector in leading_on}
    capacity = system.image.sector_size - LINK_SIZE
    # Every sector of a file is full but the last, and those at which it was appended to.
    usual = {
        sector
        for sector, link in links.items()
        if link.bytes_used == capacity or not link.next_sector or sector in leading_on
    }
    raw = {sector for sector in unowned - usual if any(system.image.read(sector))}
    deleted = _starts_of_deleted_files(system)
    # Start from the sectors that nothing links to. Any that remain after those form loops.
    for start in sorted(links, key=lambda sector: (sector in followers, sector)):
        if start not in links:
            continue
        number, pieces, sector = links[start].file_number, {}, start
        while sector in links and links[sector].file_number == number:
            link = links.pop(sector)
            pieces[sector] = system.image.read(sector)[: link.bytes_used]
            sector = link.next_sector
        data = b"".join(pieces.values())
        # A program may keep raw data in sectors of its own, and one may end like a link by chance.
        is_doubtful = start in raw or raw.issuperset((start - 1, start + 1))
        is_chance = len(pieces) == 1 and len(data) < capacity and is_doubtful
        if data and not is_chance and start not in deleted:
            name = f"LOST{start:03}" if start < 10_000 else f"L{start}"
            entry = Entry(name, start, home=0, slot=number, flags=_NUMBERED.flags)
            yield Chain(entry, Contents(data, list(pieces)), has_end=not sector)


def _unowned_sectors(system: Dos2 | Remnant) -> set[int]:
    """The sectors that are marked as in use, but are in no file."""
    is_map_spoilt = any(system.header_findings())
    unowned = set(system.mapped_sectors()).difference(
        () if is_map_spoilt else system.free_sectors(),
        system.system_sectors(),
        system.image.bad_sectors,
        # Without a directory, the DOS that the boot loads is one more file without a name.
        () if isinstance(system, Remnant) else sectors_loaded_at_boot(system),
        *(held.sectors for held in system.catalog.values()),
    )
    return {sector for sector in unowned if sector in system.image}


def _link_in(system: Dos2 | Remnant, sector: int) -> Link | None:
    """The link at the end of a sector, or None if its last bytes can't be one."""
    data = system.image.read(sector)
    if len(set(data)) == 1:
        # It is as a formatter filled it.
        return None
    link = system.link(_NUMBERED, data)
    # Even where MyDOS writes links of 16 bits, other tools may have written file numbers.
    long_link = int.from_bytes(data[-LINK_SIZE:-1], "big")
    if isinstance(system, Dos2) and system.vtoc.has_long_links and long_link in system.image:
        link = Link(0, long_link, link.bytes_used)
    return link if any(link) and link.bytes_used <= len(data) - LINK_SIZE else None


def _starts_of_deleted_files(system: Dos2 | Remnant) -> set[int]:
    """The first sectors of the files that were deleted.

    Without a map to say that their sectors are free, they would all come back as lost files.
    """
    if not any(system.header_findings()):
        return set()
    return {word(raw, 3) for _, raw in system.slots(ROOT_SECTOR) if raw[0] == DELETED}
