"""What is left of a DOS 2 disk whose image ends before its directory."""

from collections.abc import Iterator

from a8kit.disk.errors import Finding
from a8kit.disk.filesystems.dos2.chains import LINK_SIZE, ChainedFileSystem
from a8kit.disk.filesystems.dos2.vtoc import ROOT_SECTOR
from a8kit.disk.image import BOOT_SECTORS, Image

FEWEST_LINKS = 4
"""The fewest linked sectors that count as a chain. Fewer may look like one by chance."""


def count_linked_sectors(image: Image) -> int:
    """Count the full sectors that link to the sector right after them, as most in a file do."""
    linked = 0
    for sector in range(BOOT_SECTORS + 1, image.sector_count + 1):
        high, low, used = image.read(sector)[-LINK_SIZE:]
        linked += ((high & 3) << 8 | low, used) == (sector + 1, image.sector_size - LINK_SIZE)
    return linked


class Remnant(ChainedFileSystem):
    """A reader for a DOS 2 image that is truncated before its directory.

    It lists no file, and takes every sector to be in use, so that `Salvage` finds all its chains.
    """

    name = "DOS 2"

    @staticmethod
    def is_present(image: Image) -> bool:
        """Whether most sectors that hold anything are full, and end with a link to the next."""
        if image.sector_size > 256 or ROOT_SECTOR in image:
            return False
        written = sum(any(image.read(it)) for it in range(BOOT_SECTORS + 1, image.sector_count + 1))
        linked = count_linked_sectors(image)
        return linked >= FEWEST_LINKS and linked * 2 > written

    def header_findings(self) -> Iterator[Finding]:
        message = (
            "the image ends here, before its directory: "
            "the files' names are lost, and so is all that lay further on"
        )
        yield Finding(self.image.sector_count, message)

    def free_count(self) -> int:
        return 0

    def free_sectors(self) -> set[int]:
        return set()

    def mapped_sectors(self) -> range:
        return range(1, self.image.sector_count + 1)

    def system_sectors(self) -> set[int]:
        return set(range(1, BOOT_SECTORS + 1))

    def spare_sectors(self) -> set[int]:
        return set()
