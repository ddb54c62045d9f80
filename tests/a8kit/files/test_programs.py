import gzip
import os

import pytest

from a8kit import A8Error, build_disk, load_program
from a8kit.basic import Line, Program, Statement, tokenize

SOURCE = '; a comment\n10 PRINT "HI"\n20 END\n'
PROGRAM = tokenize(SOURCE)


@pytest.fixture
def image(tmp_path):
    (tmp_path / "hello.bas").write_text(SOURCE)
    # On Windows, the drive's colon is the one that must not mislead.
    path = tmp_path / ("a:b.atr" if os.name == "posix" else "b.atr")
    path.write_bytes(build_disk(tmp_path / "hello.bas"))
    return path


def test_a_listing_is_told_by_content_and_keeps_its_rows(tmp_path):
    (tmp_path / "X.ATR").write_text(SOURCE)
    file = load_program(tmp_path / "X.ATR")
    assert (file.program, file.data) == (PROGRAM, PROGRAM.to_bytes())
    assert file.source_lines == {10: 2, 20: 3}


def test_a_tokenized_file_keeps_its_own_bytes(tmp_path):
    data = PROGRAM.to_bytes() + b"machine code"
    (tmp_path / "X.LST").write_bytes(data)
    file = load_program(tmp_path / "X.LST")
    assert (file.program, file.data, file.source_lines) == (PROGRAM, data, {10: 1, 20: 2})
    assert [warning.rule for warning in file.warnings] == ["trailing-data"]


def test_a_program_on_a_disk(image):
    file = load_program(f"{image}:HELLO.BAS")
    assert (file.program, file.path, file.name) == (PROGRAM, image, f"{image}:HELLO.BAS")


@pytest.mark.posix
def test_a_host_file_with_the_whole_name_wins(image):
    image.with_name(f"{image.name}:HELLO.BAS").write_text("1 STOP")
    assert load_program(f"{image}:HELLO.BAS").program == tokenize("1 STOP")


@pytest.mark.parametrize(
    "repack",
    [lambda atr: atr, lambda atr: atr[16:], gzip.compress, lambda atr: atr + bytes(2 << 20)],
    ids=["atr", "xfd", "gzip", "large"],
)
def test_a_whole_disk_is_not_a_program(image, repack):
    image.write_bytes(repack(image.read_bytes()))
    with pytest.raises(A8Error, match="this is a disk image: name a program on it"):
        load_program(image)


@pytest.mark.parametrize("spec", ["nothing", ".", "nothing.atr:X.BAS", "a:b.atr:NOTHING"])
def test_what_is_not_there_is_named(image, spec):
    with pytest.raises(A8Error, match=image.parent.name):
        load_program(f"{image.parent}/{spec}")


def test_an_endless_file_is_refused():
    with pytest.raises(A8Error, match="limit for a program is 1,048,576 bytes"):
        load_program("/dev/zero")


def test_a_listing_too_large_for_a_save_file(tmp_path):
    (tmp_path / "big").write_text("".join(f"{n} REM {'X' * 200}\n" for n in range(400)))
    with pytest.raises(A8Error, match=r"big: the program takes 82,407 bytes.* 65,279"):
        load_program(tmp_path / "big")


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (PROGRAM.to_bytes()[:-8], "a8kit list gives the lines that can be saved"),
        (Program((Line(10, (Statement(0x39, b"\x16", ""),)),), ()).to_bytes(), "BASIC XL/XE"),
    ],
)
def test_what_is_good_only_for_listing_is_only_salvaged(tmp_path, data, cause):
    (tmp_path / "X").write_bytes(data)
    with pytest.raises(A8Error, match=cause):
        load_program(tmp_path / "X")
    assert [line.number for line in load_program(tmp_path / "X", salvage=True).program.lines] == [
        10
    ]
