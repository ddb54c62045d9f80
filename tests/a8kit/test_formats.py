import pytest

from a8kit.disk.files import kind_of
from support.disk_bench import saved
from support.disks import disk_with, noise


@pytest.mark.parametrize(
    ("kind", "data"),
    [
        ("empty", b""),
        ("tokenized BASIC", saved("10 END")),
        ("BASIC listing", b"10 ? 1\x9b20 END\x9b"),
        ("BASIC listing, host line ends", b"10 ? 1\r\n20 END\r\n"),
        ("assembly listing", b"10 *=$600\x9b20 LOOP LDA #1\x9b30 RTS\x9b"),
        ("text", b"Read me first.\x9b"),
        ("text, host line ends", b"Read me\nfirst.\n"),
        ("executable", b"\xff\xff\0\6\0\6\x60"),
        ("ARC archive", b"\x1a\x08READ.ME\0" + noise(99)),
        ("font", bytes(8) + noise(1016)),
        ("picture", noise(7684)),
        ("data", noise(1024)),
        ("data", bytes(100)),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_file_is_known_by_its_content(kind, data):
    assert disk_with({"ANY.BAS": data}).files()[0].kind == kind


def test_a_packed_program_whose_direct_mode_line_lies_past_its_end():
    header = bytes.fromhex("0000 0001 7b01 7c01 dc02 540a 4209")
    assert kind_of("SKYDIV.TBX", header + bytes(2114)) == "tokenized BASIC"
