"""Bootable disks as bytes. tests/handler boots them."""

import pytest

from a8kit.disk import Disk, DiskError, bootable_disk
from support.disks import CAPACITY, DENSITIES, noise


@pytest.mark.parametrize("density", DENSITIES)
def test_a_bootable_disk_is_an_ordinary_dos_2_disk(density):
    disk = Disk(bootable_disk({"main.bas": b"m", "DATA": noise(999)}, "Main.bas", density))
    found = [(file.name, file.locked) for file in disk.files()]
    assert found == [("A8KIT.SYS", True), ("MAIN.BAS", False), ("DATA", False)]
    assert (disk.boot_program, disk.read("DATA"), disk.check()) == ("MAIN.BAS", noise(999), [])


@pytest.mark.parametrize("density", DENSITIES)
def test_the_sectors_lacking_are_counted_over_all_files(density):
    free = Disk.blank(density, bootable=True).free_sectors
    files = {"A": bytes(free * CAPACITY[density])}
    assert Disk(bootable_disk(files, None, density)).free_sectors == 0

    with pytest.raises(DiskError, match=f"in {density} density: 3 sectors are lacking"):
        bootable_disk(files | {"B": b"", "C": bytes(CAPACITY[density] + 1)}, None, density)


@pytest.mark.parametrize(
    ("names", "run", "message"),
    [
        (["A"], "B", "B is to be run, but is not one of the files"),
        (["a", "A"], None, "two files would both be A"),
        (["A8KIT.SYS"], None, "taken by the D: handler"),
        ([f"F{number}" for number in range(64)], None, "a disk holds 63 and the handler"),
    ],
)
def test_refusals(names, run, message):
    with pytest.raises(DiskError, match=message):
        bootable_disk(dict.fromkeys(names, b""), run)


def test_the_boot_follows_a_renamed_program():
    disk = Disk(bootable_disk({"LONGNAME.BAS": b""}, "LONGNAME.BAS"))
    disk.rename("LONGNAME.BAS", "B")
    assert (disk.boot_program, disk.check()) == ("B", [])


def test_check_says_what_would_keep_the_disk_from_starting():
    disk = Disk(bootable_disk({"A": b""}, "A"))
    disk.lock("A8KIT.SYS", False)
    disk.remove("A8KIT.SYS")
    disk.remove("A")
    assert [finding.message for finding in disk.check()] == [
        "the disk RUNs A at boot, but has no such file",
        "the disk will not boot: its first file must be A8KIT.SYS",
    ]
