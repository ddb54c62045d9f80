"""Checks a file system for broken files, and for cross-linked, lost or wrongly free sectors."""

from collections.abc import Iterable, Iterator

from a8kit.diagnostics import counted
from a8kit.disk.boot.dos import sectors_loaded_at_boot
from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.base import FileSystem
from a8kit.disk.names import DUPLICATE_MARK
from a8kit.disk.salvage import Salvage

_SYSTEM = "the file system itself"


def check(system: FileSystem) -> list[Finding]:
    """Everything that is wrong, in the order of the sectors."""
    salvage = Salvage(system)
    if spoilt := list(system.header_findings()):
        # If the header is corrupt, the map of free sectors can seldom be trusted either.
        findings = [*spoilt, *system.size_findings(), *_entry_findings(system)]
    else:
        findings = [*system.own_findings(), *system.size_findings(), *_entry_findings(system)]
        findings += _ownership_findings(system, salvage)
    return sorted([*findings, *salvage.findings, *_salvage_findings(salvage)])


def _salvage_findings(salvage: Salvage) -> Iterator[Finding]:
    for entry, joined in salvage.rejoined.items():
        amount = counted(len(joined.tail.sectors), "sector")
        yield Finding(joined.tail.sectors[0], f"the end of {entry.path} starts here: {amount}")
    for chain in salvage.nameless:
        message = f"a chain of {counted(len(chain.contents.data), 'byte')} starts here, in no file"
        yield Finding(chain.entry.start, message, harmless=not salvage.is_disk_damaged)


def _entry_findings(system: FileSystem) -> Iterator[Finding]:
    for entry, contents in system.catalog.items():
        if contents.fault:
            yield contents.fault
        elif entry.left_open:
            yield Finding(entry.home, f"{entry.path} was never closed", harmless=True)
        elif DUPLICATE_MARK in entry.name:
            yield Finding(entry.home, f"{entry.path} has an earlier file's name", harmless=True)


def _ownership_findings(system: FileSystem, salvage: Salvage) -> Iterator[Finding]:
    free = system.free_sectors()
    owners = dict.fromkeys(system.system_sectors(), _SYSTEM)
    yield from _marked_free(_SYSTEM, owners, free)
    for sector, flaw in system.image.bad_sectors.items():
        if sector in owners:
            yield Finding(sector, f"{_SYSTEM} has a sector that {flaw}")
    for entry, contents in system.catalog.items():
        if entry.left_open:
            continue
        shared = [sector for sector in contents.sectors if sector in owners]
        if shared:
            other, amount = owners[shared[0]], counted(len(shared), "sector")
            yield Finding(shared[0], f"{entry.path} shares {amount} with {other}")
        yield from _marked_free(entry.path, contents.sectors, free)
        owners.update(dict.fromkeys(set(contents.sectors).difference(shared), entry.path))

    unclosed = (each.sectors for entry, each in system.catalog.items() if entry.left_open)
    mapped = (sector for sector in system.mapped_sectors() if sector in system.image)
    spare = system.spare_sectors() | sectors_loaded_at_boot(system)
    lost = set(mapped).difference(free, owners, spare, salvage.sectors, *unclosed)
    for first, count in _runs(lost):
        extent = "it is" if count == 1 else f"{count} sectors from here are"
        yield Finding(first, f"{extent} marked as used, but in no file", harmless=True)


def _marked_free(owner: str, sectors: Iterable[int], free: set[int]) -> Iterator[Finding]:
    if exposed := free.intersection(sectors):
        yield Finding(min(exposed), f"{owner} has {counted(len(exposed), 'sector')} marked as free")


def _runs(sectors: set[int]) -> Iterator[tuple[int, int]]:
    """The first sector and the length of each unbroken run."""
    for first in sectors:
        if first - 1 not in sectors:
            count = 1
            while first + count in sectors:
                count += 1
            yield first, count
