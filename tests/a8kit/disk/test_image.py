"""The containers: ATR and XFD in their layouts, gzipped or not."""

import gzip
import zlib

import pytest

from a8kit.disk import Disk, DiskError, is_disk_image
from support.disks import DENSITIES, Sectors, atr_header, contents, disk_with, noise

FILES = {"A.DAT": noise(1000)}


def atr(density="single"):
    return disk_with(FILES, density, bootable=True).to_atr()


def double_density(layout):
    body = atr("double")[16:]
    boot, rest = body[:384], body[384:]
    if layout == "physical":
        boot = b"".join(boot[at : at + 128] + bytes(128) for at in (0, 128, 256))
    else:
        boot += bytes(384)
    return boot + rest


@pytest.mark.parametrize(
    ("density", "size", "header"),
    [
        ("single", 92_176, "9602 8016 8000"),
        ("enhanced", 133_136, "9602 8020 8000"),
        ("double", 183_952, "9602 e82c 0001"),
    ],
)
def test_a_blank_disk_has_the_standard_size_and_header(density, size, header):
    data = Disk.blank(density).to_bytes()
    assert (len(data), data[:16]) == (size, bytes.fromhex(header) + bytes(10))


@pytest.mark.parametrize("density", DENSITIES)
@pytest.mark.parametrize("header_size", [16, 0], ids=["atr", "xfd"])
@pytest.mark.parametrize("gzipped", [False, True])
def test_a_changed_disk_keeps_its_container(density, header_size, gzipped):
    plain = atr(density)[16 - header_size :]
    data = gzip.compress(plain) if gzipped else plain
    assert is_disk_image(data)
    disk = Disk(data)
    assert (disk.density, disk.to_atr()) == (density, atr(density))
    disk.write("B", b"b")
    written = gzip.decompress(disk.to_bytes()) if gzipped else disk.to_bytes()
    assert (len(written), written[:200]) == (len(plain), plain[:200])
    assert Disk(written).read("B") == b"b"


@pytest.mark.parametrize("layout", ["physical", "sio2pc"])
@pytest.mark.parametrize("has_header", [True, False])
def test_the_other_layouts_of_double_density(layout, has_header):
    body = double_density(layout)
    data = atr_header(len(body), 256) * has_header + body
    assert (Disk(data).to_atr(), Disk(data).to_bytes()) == (atr("double"), data)


def test_double_density_that_is_padded_at_its_end():
    data = atr_header(720 * 256, 256) + atr("double")[16:] + bytes(384)
    assert (Disk(data).to_atr(), Disk(data).to_bytes()) == (atr("double"), data)


@pytest.mark.parametrize("density", ["single", "double"])
@pytest.mark.parametrize(
    "spoil",
    [lambda data: data[:6] + b"\xd7" + data[7:], lambda data: data + b"\x1a" * 112],
    ids=["garbage in the size", "padded by a transfer"],
)
def test_a_header_that_disagrees_with_the_file_s_size(density, spoil):
    assert Disk(spoil(atr(density))).to_atr() == atr(density)


@pytest.mark.parametrize("density", DENSITIES)
@pytest.mark.parametrize("kept", [362, 400])
def test_an_image_without_its_empty_end_is_read_and_grows_when_written_to(density, kept):
    whole = disk_with(FILES, density)
    disk = Disk(whole.to_atr()[: Sectors(whole).offset(kept + 1) + 7])
    assert (contents(disk), disk.sector_count, disk.density) == (FILES, kept, None)
    assert [finding.harmless for finding in disk.check()] == [True, True]
    assert "the ATR header promises" in disk.warnings[0]
    assert f"sector {kept}: the image ends here" in disk.warnings[1]
    before = disk.to_bytes()
    with pytest.raises(DiskError, match="does not fit"):
        disk.write("B", bytes(200_000))
    assert disk.to_bytes() == before
    for each in (disk, whole):
        each.write("B", noise(60_000))
    assert (disk.to_bytes(), disk.check()) == (whole.to_bytes(), [])


@pytest.mark.parametrize("density", DENSITIES)
@pytest.mark.parametrize("header", [bytes(16), atr_header(5, 77), atr_header(92_160, 512)])
def test_a_spoilt_atr_header_is_seen_through(density, header):
    data = header + atr(density)[16:]
    disk = Disk(data)
    assert is_disk_image(data)
    assert (disk.read("A.DAT"), len(disk.check())) == (FILES["A.DAT"], 1)
    assert "the ATR header is spoilt" in disk.warnings[0]
    disk.repair()
    assert disk.to_bytes() == atr(density)


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "not a disk image"),
        (b"10 REM\n" * 13_165 + b"20 ?\n", "not a disk image"),
        (b"\x96\x02", "holds no sector"),
        (atr_header(1024, 77) + bytes(1024), "unknown sector size, 77"),
        (b"AT8X" + bytes(100), "the ATX image is damaged"),
        (b"PK\3\4" + bytes(100), "a ZIP archive"),
        (gzip.compress(atr())[:-30], "cut short"),
        (gzip.compress(atr())[:-8] + bytes(8), "gzip data is damaged"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_image_is_refused_by_name(data, cause):
    with pytest.raises(DiskError, match=f"^x.atr: .*{cause}"):
        Disk(data, "x.atr")


def test_a_gzip_bomb_is_refused_without_being_unpacked():
    packer = zlib.compressobj(wbits=31)
    start = packer.compress(atr()) + packer.flush(zlib.Z_FULL_FLUSH)
    megabyte = packer.compress(bytes(1 << 20)) + packer.flush(zlib.Z_FULL_FLUSH)
    with pytest.raises(DiskError, match="the limit for a disk image is 34,000,000 bytes"):
        Disk(start + megabyte * 20_000)
