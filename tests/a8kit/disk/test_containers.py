"""DCM, ATX, CAS and ZIP."""

import gzip
import zipfile

import pytest

from a8kit.disk import DamagedFileError, Disk, DiskError, is_disk_image
from a8kit.disk.containers.archive import Archive
from a8kit.disk.containers.cas import Tape
from support.containers import atx, cas, dcm, zipped
from support.disk_bench import saved
from support.disks import DENSITIES, contents, disk_with, noise

FILES = {"A": noise(300), "RUNS": b"a" * 700 + b"b" * 90 + noise(9), "SAME": bytes(1000)}
PROGRAM = saved("\n".join(f"{line} REM THIS IS LINE {line}" for line in range(20)))


@pytest.mark.parametrize("density", DENSITIES)
@pytest.mark.parametrize("pack", [dcm, atx, lambda disk: gzip.compress(dcm(disk))])
def test_every_sector_comes_out(density, pack):
    disk = disk_with(FILES, density, bootable=True)
    packed = pack(disk)
    assert is_disk_image(packed)
    assert (Disk(packed).to_atr(), Disk(packed).check()) == (disk.to_atr(), [])


def test_a_dcm_that_is_cut_short_gives_what_it_has():
    disk = Disk(dcm(disk_with({**FILES, "LATE": noise(50_000)}))[:-2000])
    assert disk.warnings[0] == "the DCM image is cut short"
    assert disk.read("A") == FILES["A"]
    with pytest.raises(DamagedFileError, match="beyond the image's end"):
        disk.read("LATE")


def test_a_later_part_of_a_dcm_says_how_to_join_them():
    with pytest.raises(DiskError, match=r"lacks its start.*cat 1"):
        Disk(b"\xf9\x82\x09\x00\xc7" + noise(128) + b"\x45")


def test_an_atx_s_flawed_sectors_are_named_and_never_pass_for_data():
    disk = Disk(atx(disk_with(FILES), {5: [0x08], 7: [0x08, 0], 14: [], 700: [0x10]}))
    assert disk.losses == [
        "the timing of the sectors",
        "that sector 5 has a bad checksum",
        "that sector 7 is there more than once",
        "that each of sectors 14, 700 is missing",
    ]
    assert [file.damage for file in disk.files()] == [
        "sector 5: A has a sector that has a bad checksum",
        None,
        "sector 14: SAME has a sector that is missing",
    ]
    assert disk.read("RUNS") == FILES["RUNS"]


def test_a_tape_s_files_are_named_by_place_and_kind():
    files = {"FILE1.BAS": PROGRAM, "FILE2.LST": b"10 END\x9b", "FILE3.DAT": b"\1\xff" * 128}
    tape = Tape(cas(*files.values()), "t.cas")
    assert (contents(tape), tape.read("2"), tape.warnings) == (files, b"10 END\x9b", [])


@pytest.mark.parametrize(
    ("spoil", "problem"),
    [
        (lambda data: data[:200] + b"\xee" + data[201:], "record 2 has a wrong checksum"),
        (lambda data: data[:-280], "its end is missing"),
    ],
)
def test_a_damaged_file_on_a_tape(spoil, problem):
    with pytest.raises(DamagedFileError, match=f"t.cas: FILE1.BAS: {problem}") as caught:
        Tape(spoil(cas(PROGRAM)), "t.cas").read("1")
    assert caught.value.salvaged[:128] == PROGRAM[:128]


def test_no_name_in_an_archive_leads_out_or_steers_a_terminal():
    names = ["../up", "/root/file", "a\\b", "\x1b[2J", "c:d", "__MACOSX/._up", "folder/"]
    archive = Archive(zipped(dict.fromkeys(names, b"")), "a.zip")
    assert archive.names == ["%2E%2E/up", "root/file", "a/b", "%1B[2J", "c%3Ad"]


def claiming(size, count=1):
    data = zipped({f"F{number}": b"1234567" for number in range(count)})
    return data.replace((7).to_bytes(4, "little"), size.to_bytes(4, "little"))


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (zipped({"F0": noise(99)})[:-9], "the ZIP archive is damaged or cut short"),
        (zipped({"F0": b"x"}, zipfile.ZIP_BZIP2), "F0 is packed by bzip2"),
        (zipped({"F0": b"text"}, zipfile.ZIP_STORED).replace(b"text", b"next"), "F0 is damaged"),
        (b"PK\3\4" + b"PK\1\2" * 10_001, "the limit for an archive is 10,000"),
        (claiming(34_000_001), "the limit for a file in an archive is 34,000,000 bytes"),
        (claiming(30_000_000, 34), "files together is 1,000,000,000 bytes"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_archive_s_faults_and_limits(data, message):
    with pytest.raises(DiskError, match=f"^a.zip: .*{message}"):
        Archive(data, "a.zip").read("F0")
