"""However a file is damaged, it gives a `DiskError` at worst, and a change spoils no whole file.

`make soak` sets A8KIT_TEST_ROUNDS, which multiplies the rounds here and the random edits.
"""

import os
import random
from contextlib import suppress

import pytest

from a8kit.disk import Disk, DiskError, volumes
from a8kit.files.extraction import extract_all
from a8kit.formats import identify
from support.containers import atx, cas, dcm, zipped
from support.disk_bench import saved
from support.disks import (
    Sectors,
    disk_with,
    dos3_disk,
    dos_disk,
    litedos_disk,
    mydos_disk,
    noise,
    sparta_disk,
)

FILES = {"A": noise(300), "B.BAS": noise(700), "C": b""}
DOS2_SECTORS = [*range(4, 14), 360, 360, 361, 361, 361]

# Each disk, with the sectors that give it its structure.
DISKS = {
    "single": (Sectors(disk_with(FILES)), DOS2_SECTORS),
    "enhanced": (Sectors(disk_with(FILES, "enhanced")), [*DOS2_SECTORS, 1024]),
    "double": (Sectors(disk_with(FILES, "double", bootable=True)), [1, *DOS2_SECTORS]),
    "with DOS": (Sectors(dos_disk("mydos")), [1, 1, 1, *DOS2_SECTORS]),
    "mydos": (mydos_disk(1040), [359, 360, 361, 400, 1030, 1031, 1040]),
    "sparta": (sparta_disk(), [1, 4, 5, 6, 10, 20, 21, 30]),
    "dos3": (dos3_disk(), [16, 17, 24]),
    "litedos": (litedos_disk("2.08"), [360, 367, 368, 1024]),
    "litedos-se": (litedos_disk("SE"), [352, 360, 367, 1024]),
}
# Each container, and how much of its start gives it its structure.
CONTAINERS = {
    "dcm": (dcm(disk_with(FILES | {"RUNS": b"a" * 500 + b"b" * 99}, "double")), 3000),
    "atx": (atx(disk_with(FILES), {5: [8, 0]}), 260),
    "cas": (cas(saved("10 END"), noise(300)), 1000),
    "zip": (zipped({"d.dcm": dcm(disk_with({"A": bytes(999)})), "a/b.lst": b"10 END\n"}), 1000),
}
ROUNDS = int(os.environ.get("A8KIT_TEST_ROUNDS", 1)) * 80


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
            before = whole_files(disk)
        except DiskError:
            continue
        if attempt % 10 == 0:
            extract_all(disk, tmp_path / "in" / "here", text=True, replace=True)
        with suppress(DiskError):
            disk.write("NEW", noise(2000))
            disk.remove("NEW")
            disk.undelete(disk.deleted_files()[0].name, "BACK")
        assert before.items() <= whole_files(disk).items(), f"attempt {attempt}"
        assert_repair_keeps(disk, before, attempt)
    assert with_findings > ROUNDS / 5
    assert [path.name for path in (*tmp_path.iterdir(), *tmp_path.glob("in/*"))] == ["in", "here"]


def assert_repair_keeps(disk, whole, attempt):
    """Each file that could be read is still there, unless the repair says that it is not."""
    try:
        changes = disk.repair()
    except DiskError:
        return
    removed = [it.partition(" is removed")[0] for it in changes if " is removed" in it]
    kept = {name: it for name, it in whole.items() if not name.startswith(tuple(removed))}
    after = whole_files(Disk(disk.to_bytes())).values()
    assert [name for name, data in kept.items() if data not in after] == [], (attempt, changes)


@pytest.mark.parametrize("kind", CONTAINERS)
def test_damaged_containers(kind):
    chance, (original, vital) = random.Random(kind), CONTAINERS[kind]
    read = 0
    for _ in range(ROUNDS):
        data = bytearray(original)
        for _ in range(chance.randint(1, 3)):
            place = chance.randrange(min(vital, len(data)))
            data[place] = chance.choice([0, 255, data[place] ^ 1, chance.randrange(256)])
        if chance.random() < 0.2:
            del data[chance.randrange(len(data)) :]
        identify(bytes(data))
        with suppress(DiskError):
            outermost = volumes.open_volume(bytes(data), "fuzzed")
            outermost.files()
            read += bool(whole_files(volumes.locate(outermost, "")[0]))
    assert 0 < read < ROUNDS
