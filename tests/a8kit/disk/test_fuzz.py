"""However an image is damaged, it gives a `DiskError` at worst, and a change spoils no file."""

import random
from contextlib import suppress

import pytest

from a8kit.disk import Disk, DiskError
from a8kit.host.extraction import extract
from support.disks import Sectors, disk_with, mydos_disk, noise, sparta_disk

FILES = {"A": noise(300), "B.BAS": noise(700), "C": b""}
DOS2_SECTORS = [*range(4, 14), 360, 360, 361, 361, 361]

# Each disk, with the sectors that give it its structure.
DISKS = {
    "single": (Sectors(disk_with(FILES)), DOS2_SECTORS),
    "enhanced": (Sectors(disk_with(FILES, "enhanced")), [*DOS2_SECTORS, 1024]),
    "double": (Sectors(disk_with(FILES, "double", bootable=True)), [1, *DOS2_SECTORS]),
    "mydos": (mydos_disk(1040), [359, 360, 361, 400, 1030, 1031, 1040]),
    "sparta": (sparta_disk(), [1, 4, 5, 6, 10, 20, 21, 30]),
}
ROUNDS = 150


def damaged(kind, chance):
    sectors, vital = DISKS[kind]
    data = bytearray(sectors.atr)
    for _ in range(chance.randint(1, 6)):
        sector = chance.choice(vital)
        start, end = sectors.offset(sector), sectors.offset(sector + 1)
        place = chance.choice([start + chance.randrange(n) for n in (6, 48, 100)] + [end - 2])
        data[place - chance.randrange(2)] = chance.choice([0, 255, sector % 256, *range(0, 256, 5)])
    if chance.random() < 0.1:
        data[chance.randrange(2, 8)] = chance.choice([0, 1, 2, 128])
    if chance.random() < 0.1:
        del data[chance.randrange(len(data)) :]
    return bytes(data)


def whole_files(disk):
    files = (file for file in disk.files() if not file.damage and not file.is_directory)
    return {file.name: disk.read(file.name) for file in files}


@pytest.mark.parametrize("kind", DISKS)
def test_damaged_images(kind, tmp_path):
    chance = random.Random(kind)
    with_findings = 0
    for attempt in range(ROUNDS):
        try:
            disk = Disk(damaged(kind, chance))
            with_findings += bool(disk.check())
        except DiskError:
            continue
        before = whole_files(disk)
        if attempt % 5 == 0:
            extract(disk, tmp_path / "in" / "here", text=True, replace=True)
        with suppress(DiskError):
            disk.write("NEW", noise(2000))
            disk.remove("NEW")
        assert before.items() <= whole_files(disk).items(), f"attempt {attempt}"
    assert with_findings > ROUNDS / 4
    assert [path.name for path in (*tmp_path.iterdir(), *tmp_path.glob("in/*"))] == ["in", "here"]
