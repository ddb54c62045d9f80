"""Detects the file system on an image, and names the formats that a8kit can't read."""

from a8kit.disk.filesystems.base import FileSystem
from a8kit.disk.filesystems.dos2.chains import (
    ENTRIES_PER_SECTOR,
    IN_USE,
    LINK_SIZE,
    LOCKED,
    MADE_BY_DOS2,
)
from a8kit.disk.filesystems.dos2.editor import Dos2Editor
from a8kit.disk.filesystems.dos2.reader import Dos2
from a8kit.disk.filesystems.dos2.remnant import Remnant
from a8kit.disk.filesystems.dos2.vtoc import ROOT_SECTOR, VTOC_SECTOR, Vtoc
from a8kit.disk.filesystems.dos3 import Dos3
from a8kit.disk.filesystems.editor import Editor
from a8kit.disk.filesystems.litedos import LiteDos
from a8kit.disk.filesystems.sparta.editor import SpartaEditor
from a8kit.disk.filesystems.sparta.reader import Sparta
from a8kit.disk.image import Image
from a8kit.formats import word


def find_file_system(image: Image) -> FileSystem | None:
    # A disk that was reformatted for one of these may still hold its old VTOC.
    for system in (Sparta, Dos3, LiteDos):
        if system.is_present(image):
            return system(image)
    if Remnant.is_present(image):
        return Remnant(image)
    if image.sector_size > 256 or ROOT_SECTOR not in image or _is_bibodos(image):
        return None
    if Vtoc.is_present(image):
        dos2 = Dos2(image)
        return None if dos2.is_overwritten() else dos2
    guessed = Dos2(image, trust_header=False)
    return guessed if not _is_dos1(image) and guessed.has_sound_directory() else None


def editor_for(system: FileSystem | None) -> Editor[FileSystem] | None:
    if isinstance(system, Dos2):
        return Dos2Editor(system)
    if isinstance(system, Sparta):
        return SpartaEditor(system)
    return None


def name_other_format(image: Image) -> str:
    """What a disk is, when `find_file_system` finds nothing."""
    boot, fourth = image.read_or_zeros(1), image.read_or_zeros(4)
    signs = {
        "DOS 1": _is_dos1(image),
        "DOS XE": boot[:2] == b"X\x03" and word(boot, 7) == 0x0730,
        "BiboDOS": Vtoc.is_present(image) and _is_bibodos(image),
        "K-file boot disk": boot[:4] == b"\0\3\0\7" and fourth[:2] == b"\xff\xff",
        "boot disk": 0 < boot[1] <= image.sector_count and 0 < word(boot, 2) < 0xC000,
    }
    for name, present in signs.items():
        if present:
            return name
    return "unknown format" if image.body.strip(b"\0") else "unformatted disk"


def _is_dos1(image: Image) -> bool:
    """Whether a disk is DOS 1's: its VTOC starts with version 1 and a total of 709 sectors."""
    return image.read_or_zeros(VTOC_SECTOR)[:3] == b"\x01\xc5\x02"


def _is_bibodos(image: Image) -> bool:
    """Whether a disk is BiboDOS's.

    It looks like DOS 2.0D, but has its ninth file in the first directory sector's other half.
    """
    if image.sector_size != 256:
        return False
    ninth = image.read(ROOT_SECTOR)[128:]
    start = word(ninth, 3)
    return (
        ninth[0] & ~LOCKED == IN_USE | MADE_BY_DOS2
        and start in image
        and image.read(start)[-LINK_SIZE] >> 2 == ENTRIES_PER_SECTOR
        and start != word(image.read_or_zeros(ROOT_SECTOR + 1), 3)
    )
