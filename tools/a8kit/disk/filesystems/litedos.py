"""Reading LiteDOS, which has the files of DOS 2, but hands out sectors in clusters.

The first byte of its VTOC gives the size of a cluster. The VTOC and the directory are together as
long as one cluster (two, in LiteDOS-SE). The directory starts at sector 361, and wraps round to the
start of the VTOC's cluster.
"""

from collections.abc import Iterator, Sequence

from a8kit.disk.filesystems.base import Entry
from a8kit.disk.filesystems.bitmap import set_bits
from a8kit.disk.filesystems.dos2.chains import LONG_LINKS, MADE_BY_DOS2, ChainedFileSystem
from a8kit.disk.filesystems.dos2.vtoc import ROOT_SECTOR, VTOC_SECTOR, Vtoc
from a8kit.disk.image import Image
from a8kit.formats import word

_FIRST_EDITION, _SECOND_EDITION = 0x80, 0x40
_SIGNATURE = b"LiteDOS"
_FIRST_EDITION_MAP, _SECOND_EDITION_MAP = slice(32, 96), slice(10, 138)
_DOS2_TOTALS = (707, 708, 1010, 1011)
_FIRST_EDITION_WRAP = 384


class LiteDos(ChainedFileSystem):
    name = "LiteDOS"
    boot_sectors = 1

    def __init__(self, image: Image) -> None:
        super().__init__(image)
        vtoc = image.read(VTOC_SECTOR)
        is_first_edition = vtoc[0] & _FIRST_EDITION
        self._cluster_size = _cluster_size(vtoc)
        self._bitmap = vtoc[_FIRST_EDITION_MAP if is_first_edition else _SECOND_EDITION_MAP]
        self._total = word(vtoc, 1)
        size = self._cluster_size * (1 if is_first_edition else 2)
        first = VTOC_SECTOR - VTOC_SECTOR % size
        self._vtoc_clusters = range(first, first + size)
        # The first edition wraps only on reaching sector 384. So with 16 sectors to a cluster, its
        # directory runs on past the cluster's end to sector 375, and never uses 352 to 359.
        end = _FIRST_EDITION_WRAP if is_first_edition else self._vtoc_clusters.stop
        self._root_sectors = [*range(ROOT_SECTOR, end), *range(first, VTOC_SECTOR)][: size - 1]

    @staticmethod
    def is_present(image: Image) -> bool:
        if image.sector_size > 256 or ROOT_SECTOR not in image:
            return False
        vtoc = image.read(VTOC_SECTOR)
        cluster_size = _cluster_size(vtoc)
        if cluster_size.bit_count() != 1:
            return False
        if vtoc[0] & _FIRST_EDITION:
            return vtoc.startswith(_SIGNATURE, 3)
        # The second edition has no signature, and must not be taken for a spoilt DOS 2.
        used = {0, VTOC_SECTOR // cluster_size}
        return (
            bool(vtoc[0] & _SECOND_EDITION)
            and word(vtoc, 1) not in (*_DOS2_TOTALS, Vtoc.guess(image, mydos=True).total)
            and VTOC_SECTOR // cluster_size < word(vtoc, 1) <= image.sector_count
            and not any(vtoc[5:10])
            and used.isdisjoint(set_bits(vtoc[_SECOND_EDITION_MAP]))
        )

    def free_count(self) -> int:
        return len(self.free_sectors())

    def free_sectors(self) -> set[int]:
        clusters = set_bits(self._bitmap)
        return {it for it in self.mapped_sectors() if it // self._cluster_size in clusters}

    def mapped_sectors(self) -> range:
        return range(1, max(self._total, self.image.sector_count) + 1)

    def system_sectors(self) -> set[int]:
        return {1, *self._vtoc_clusters}

    def spare_sectors(self) -> set[int]:
        """All sectors, since LiteDOS stores itself in sectors that no entry lists."""
        return set(self.mapped_sectors())

    def _directory_sectors(self, start: int) -> Sequence[int]:
        return self._root_sectors if start == ROOT_SECTOR else super()._directory_sectors(start)

    def _directory(self, start: int, prefix: str) -> Iterator[Entry]:
        for entry in super()._directory(start, prefix):
            # LiteDOS's source also describes entries with neither flag, whose links are long.
            is_early = not (entry.flags & MADE_BY_DOS2 or entry.is_directory)
            yield entry._replace(flags=entry.flags | LONG_LINKS) if is_early else entry


def _cluster_size(vtoc: bytes) -> int:
    return (vtoc[0] & (0x7F if vtoc[0] & _FIRST_EDITION else 0x3F)) + 1
