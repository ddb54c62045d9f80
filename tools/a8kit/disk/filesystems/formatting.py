"""Makes the images of freshly formatted DOS 2, MyDOS and SpartaDOS disks."""

from a8kit.disk.errors import DiskError
from a8kit.disk.filesystems.dos2.vtoc import FIRST_HIGH_SECTOR, Vtoc
from a8kit.disk.filesystems.sparta.editor import format_sparta
from a8kit.disk.image import MAX_SECTORS, Image, geometry_of

FORMATS = ("dos2", "mydos", "sparta")

_FEWEST_SECTORS = {"mydos": FIRST_HIGH_SECTOR, "sparta": 16}


def formatted_image(format: str, density: str, sectors: int | None = None) -> Image:
    """Make the image of an empty disk.

    The density gives the size of a sector, and their number too unless `sectors` does.
    """
    if format not in FORMATS:
        raise DiskError(f"no such format: {format}; choose from {', '.join(FORMATS)}")
    usual_count, sector_size = geometry_of(density)
    count = usual_count if sectors is None else sectors
    if format == "dos2" and count != usual_count:
        raise DiskError(
            f"DOS 2 has {usual_count:,} sectors in {density} density; "
            "the formats mydos and sparta may have other numbers"
        )
    if format != "dos2" and not _FEWEST_SECTORS[format] <= count <= MAX_SECTORS:
        span = f"{_FEWEST_SECTORS[format]} to {MAX_SECTORS:,}"
        raise DiskError(f"the format {format} has from {span} sectors, not {count:,}")
    image = Image.blank(count, sector_size)
    if format == "sparta":
        format_sparta(image)
    else:
        Vtoc.format(image, mydos=format == "mydos")
    return image
