"""Disks made by hand: MyDOS, SpartaDOS, DOS 3 and LiteDOS are read, and others are named."""

import pytest

from a8kit.disk import DamagedFileError, DiskError
from support.disks import (
    FLAT,
    TREE,
    Sectors,
    contents,
    disk_with,
    dos3_disk,
    litedos_disk,
    mydos_disk,
    noise,
    sparta_disk,
    word,
)


@pytest.mark.parametrize(
    ("name", "sectors"),
    [
        *(("MyDOS", mydos_disk(*size)) for size in [(720, 128), (1040, 128), (5000, 256)]),
        *(("SpartaDOS", sparta_disk(size)) for size in (128, 256, 512)),
    ],
)
def test_a_disk_with_subdirectories_is_read_and_changed(name, sectors):
    disk = sectors.disk()
    assert (disk.format, contents(disk), disk.check()) == (name, TREE, [])
    assert [file.name for file in disk.files("sub/*")] == ["SUB/INNER.DAT"]
    with pytest.raises(DiskError, match="SUB is a directory"):
        disk.read("SUB")
    disk.write("SUB/NEW", noise(9000))
    assert (contents(disk), disk.check()) == (TREE | {"SUB/NEW": noise(9000)}, [])


@pytest.mark.parametrize(
    ("name", "sectors"),
    [
        ("DOS 3", dos3_disk()),
        *(("LiteDOS", litedos_disk(edition)) for edition in ("early", "1.08", "2.08", "SE")),
    ],
)
def test_a_disk_that_is_read_but_not_changed(name, sectors):
    disk = sectors.disk()
    assert (disk.format, contents(disk), disk.check()) == (name, FLAT, [])
    with pytest.raises(DiskError, match=f"{name}: only DOS 2, MyDOS and SpartaDOS disks can be"):
        disk.write("NEW", b"")


@pytest.mark.parametrize(
    ("link", "problem"),
    [(0, "loops back to block 0"), (0xFD, "but its blocks end after 2048"), (126, "not in use")],
)
def test_damage_on_a_dos_3_disk(link, problem):
    sectors = dos3_disk()
    sectors.patch(24, 1, [link])
    with pytest.raises(DamagedFileError, match=problem) as caught:
        sectors.disk().read("LONG.DAT")
    assert caught.value.salvaged == FLAT["LONG.DAT"][:2048]


def test_a_directory_that_contains_itself_is_entered_once():
    sectors = mydos_disk()
    sectors.patch(400, 0, b"\x10" + word(8) + word(400) + b"AGAIN      ")
    assert contents(sectors.disk()) == TREE
    findings = [str(finding) for finding in sectors.disk().check()]
    assert findings == ["sector 400: the directory SUB/AGAIN is listed twice"]


def test_directories_nested_without_end_are_cut_off():
    sectors = mydos_disk()
    for start in range(400, 700, 8):
        sectors.patch(start, 0, b"\x10" + word(8) + word(start + 8) + b"D          ")
    assert any("nested too deeply" in finding.message for finding in sectors.disk().check())


def test_a_hole_in_a_spartados_file_reads_as_zeros():
    sectors = sparta_disk()
    sectors.patch(10, 6, word(0))
    top = TREE["TOP.TXT"]
    assert sectors.disk().read("TOP.TXT") == top[:128] + bytes(128) + top[256:]


@pytest.mark.parametrize(
    ("place", "data", "finding"),
    [
        ((10, 0), word(10), "sector 10: TOP.TXT loops back to sector 10"),
        ((10, 6), word(999), "sector 10: TOP.TXT leads to sector 999, beyond the image's end"),
        ((30, 4), word(11), "sector 11: SUB/INNER.DAT shares 1 sector with TOP.TXT"),
        (
            (6, 28),
            [1],
            "sector 10: TOP.TXT is listed with 66236 bytes, but its map ends after 7936",
        ),
        ((1, 13), word(5), "sector 1: the disk counts 5 free sectors, but its map shows 703"),
    ],
)
def test_damage_on_a_spartados_disk(place, data, finding):
    sectors = sparta_disk()
    sectors.patch(*place, data)
    assert finding in map(str, sectors.disk().check())


def test_a_small_image_cannot_pose_as_a_huge_amount_of_data():
    sectors = sparta_disk(512)
    for sector in range(100, 105):
        sectors.patch(sector, 0, word(sector + 1))
    hollow = b"\x08" + word(100) + (700_000).to_bytes(3, "little") + b"HOLLOW     " + bytes(6)
    sectors.patch(5, 4, word(200) + word(201))
    sectors.patch(200, 0, b"\x28" + word(0) + word(23 * 41) + bytes(18) + hollow * 40)
    with pytest.raises(DiskError, match="the files hold far more than the disk can"):
        sectors.disk().files()


@pytest.mark.parametrize(
    ("name", "patches"),
    [
        ("unformatted disk", []),
        ("unknown format", [(9, 0, b"data")]),
        ("boot disk", [(1, 0, b"\0\x20\0\x20")]),
        ("K-file boot disk", [(1, 0, b"\0\3\0\7"), (4, 0, b"\xff\xff")]),
        ("DOS 1", [(360, 0, b"\1" + word(709))]),
        ("DOS XE", [(1, 0, b"X\3"), (1, 7, word(0x730))]),
    ],
)
def test_any_other_disk_is_named(name, patches):
    sectors = Sectors.zeroed()
    for patch in patches:
        sectors.patch(*patch)
    disk = sectors.disk()
    assert disk.format == name
    for action in (disk.files, disk.check, lambda: disk.write("F", b"")):
        with pytest.raises(DiskError, match=f"test.atr: {name}: only DOS 2"):
            action()


def test_bibodos_is_not_taken_for_the_dos_2_0d_that_it_resembles():
    sectors = Sectors(disk_with({f"F{number}": b"" for number in range(9)}, "double"))
    sectors.patch(361, 128, sectors.read(362)[:16])
    sectors.patch(362, 0, bytes(16))
    assert sectors.disk().format == "BiboDOS"


@pytest.mark.parametrize(
    ("sectors", "files"),
    [(mydos_disk(720, 128), TREE), (sparta_disk(128), TREE), (dos3_disk(), FLAT)],
)
def test_the_names_alone_are_those_of_the_files(sectors, files):
    disk = sectors.disk()
    assert disk.names() == [it.name + "/" * it.is_directory for it in disk.files()]
    assert {name for name in disk.names() if not name.endswith("/")} == set(files)
