"""An executable that carries its program's files, and the warning for a file that is missing."""

import random
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import BasicError
from a8kit.cli import main
from a8kit.disk import Disk

TARGETS = ["", "--target native"]


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def run(arguments, *lines):
        Path("game.bas").write_text("\n".join(lines))
        return CliRunner(catch_exceptions=False).invoke(main, f"build game.bas {arguments}")

    return run


@pytest.mark.parametrize("machine", ["xl", "800"])
@pytest.mark.parametrize("target", TARGETS)
def test_it_reads_its_files_and_keeps_what_it_writes(atari, build, target, machine):
    data = random.Random(0).randbytes(17_000)
    Path("big").write_bytes(data)
    Path("words.txt").write_text("ONE\nTWO\n")
    result = build(
        f"big words.txt -o game.xex {target}",
        '10 DIM A$(20):OPEN #1,4,0,"D:BIG":OPEN #2,9,0,"D1:WORDS.TXT":? #2;"THREE":CLOSE #2',
        "20 TRAP 40:FOR I=1 TO 20000:GET #1,B:SUM=SUM+B*(I-INT(I/4)*4):NEXT I",
        '40 OPEN #2,8,0,"D:BEST":? #2;SUM:CLOSE #2:OPEN #2,4,0,"D:BEST":INPUT #2,BEST:CLOSE #2',
        '50 OPEN #2,4,0,"D:WORDS.TXT":FOR I=1 TO 3:INPUT #2,A$:? A$;" ";:NEXT I:? BEST',
        '60 OPEN #3,8,0,"D:FULL":TRAP 80:FOR I=0 TO 9999:PUT #3,255:NEXT I',
        '80 ? "ERROR ";PEEK(195);" AFTER ";INT(I/125)',
    )
    assert (result.exit_code, result.stderr) == (0, "")
    atari.run("game.xex", machine=machine)
    total = sum(byte * (place % 4) for place, byte in enumerate(data, 1))
    atari.expect(f"ONE TWO THREE {total}", timeout=30_000)
    atari.expect("ERROR 162 AFTER 1", timeout=3000)


@pytest.mark.parametrize("target", TARGETS)
def test_its_programs_run_one_another(atari, build, target):
    Path("part2.bas").write_text('10 POKE 1536,7:RUN "D:GAME.BAS"')
    lines = '10 IF PEEK(1536)=0 THEN RUN "D:PART2.BAS"', '20 ? "BACK WITH ";PEEK(1536)'
    assert not build(f"part2.bas -o game.xex {target}", *lines).stderr
    atari.run("game.xex")
    atari.expect("BACK WITH 7")


@pytest.mark.parametrize("target", TARGETS)
def test_with_no_files_it_leaves_a_dos_in_charge(atari, build, target):
    build(f"-o game.xex {target}", '10 OPEN #1,8,0,"D:BEST":? #1;5:CLOSE #1:? "SAVED"')
    atari.run("game.xex", files=["game.bas"])
    atari.expect("SAVED")
    assert Disk(atari.disk_image()).read("BEST") == b"5\x9b"


@pytest.mark.parametrize(
    ("size", "line", "target", "expected"),
    [
        (40_000, "10 END", "", "the files have 40,000 bytes, and the limit is 30,000"),
        (28_000, "10 END", "", "bytes too large to load"),
        (28_000, "10 END", "--target native", "bytes too large for a 48K machine"),
        (20_000, "10 GRAPHICS 8:DIM A$(5000)", "", "its DIMs and its screen would lack"),
        (9000, "10 POKE 16384,1", "", "game.bas:1 uses address 16384"),
    ],
)
def test_files_that_do_not_fit_are_refused(build, size, line, target, expected):
    Path("big").write_bytes(bytes(size))
    result = build(f"big -o game.xex {target}", line)
    assert (result.exit_code, Path("game.xex").exists()) == (1, False)
    assert expected in result.stderr


def test_a_program_that_needs_all_the_memory_gets_no_disk(atari, build):
    result = build("-o game.xex", '10 DIM A(5000),B(800):? "FITS":OPEN #1,8,0,"D:BEST"')
    assert "Unless a DOS loads it, opening a file is error 130" in result.stderr
    atari.run("game.xex")
    with pytest.raises(BasicError, match="error 130"):
        atari.wait_for_prompt()


@pytest.mark.parametrize("output", ["game.atr", "game.xex"])
@pytest.mark.parametrize(
    ("line", "missing"),
    [
        ('OPEN #1,4,0,"D:FONT.FNT":OPEN #2,4,0,"D:FONT.FNT"', ["FONT.FNT"]),
        ('DIM F$(20):F$="D1:MAP":OPEN #1,4,0,F$:RUN "D:NEXT.BAS"', ["MAP", "NEXT.BAS"]),
        ('OPEN #1,4,0,"D:GIVEN":OPEN #2,4,0,"D:G*.*":OPEN #3,6,0,"D:*.PIC"', []),
        ('OPEN #1,4,0,"D:BEST":OPEN #2,8,0,"D:BEST":LOAD "D2:OTHER"', []),
        ('DIM F$(20):F$="D:LEVEL":F$(8)="1":OPEN #1,4,0,F$', []),
    ],
)
def test_build_names_a_file_that_nobody_gave(build, line, missing, output):
    Path("given").write_bytes(b"\1")
    result = build(f"given -o {output}", f"10 {line}")
    named = [
        row.partition("it opens D:")[2].partition(",")[0] for row in result.stderr.splitlines()
    ]
    assert (result.exit_code, named) == (0, missing)
