"""From the host's files to a disk."""

from pathlib import Path

import pytest

from a8kit import A8Error, build_disk, load_program
from a8kit.disk import Disk
from support.disk_bench import saved
from support.disks import contents, disk_with, noise

LISTING = '10 PRINT "HI"\n'


@pytest.fixture(autouse=True)
def _folder_with_a_program(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("main.lst").write_text(LISTING)


def further_files(*specs):
    files = contents(Disk(build_disk("main.lst", specs)))
    del files["A8KIT.SYS"], files["MAIN.BAS"]
    return files


def test_every_form_of_a_program_gives_the_same_disk():
    Path("main.bas").write_bytes(saved(LISTING))
    Path("old.atr").write_bytes(atr := build_disk("main.lst"))
    assert (Disk(atr).boot_program, Disk(atr).read("MAIN.BAS")) == ("MAIN.BAS", saved(LISTING))
    for main in (Path("main.bas").absolute(), "old.atr:main.bas", load_program("main.lst")):
        assert build_disk(main) == atr


@pytest.mark.parametrize(
    ("host_name", "name"),
    [
        ("My Fine Game.txt", "MYFINEGA.BAS"),
        ("2048.bas", "2048.BAS"),
        ("würfel", "WURFEL"),
        ("骰子.bas", "PROGRAM.BAS"),
        ("a=b.bas", "AB.BAS"),
    ],
)
def test_the_main_program_may_have_any_name(host_name, name):
    Path(host_name).write_text(LISTING)
    assert Disk(build_disk(host_name)).boot_program == name


def test_files_can_be_given_names():
    Path("big font.bin").write_bytes(noise(1024))
    disk = Disk(build_disk("go=main.lst", ["font=big font.bin"]))
    assert (disk.boot_program, disk.read("FONT")) == ("GO", noise(1024))


def test_a_bas_is_tokenized_and_a_lst_or_a_txt_made_atascii():
    Path("main.txt").write_bytes(b"; a comment\r\n \r\n20\r\n10 ? 1\r\nRUN")
    Path("atari.lst").write_bytes(b"10 REM \n\x9b")
    assert further_files("TWO.BAS=main.lst", "P.LST=main.txt", "main.txt", "atari.lst") == {
        "TWO.BAS": saved(LISTING),
        "P.LST": b"20\x9b10 ? 1\x9bRUN\x9b",
        "MAIN.TXT": b"; a comment\x9b \x9b20\x9b10 ? 1\x9bRUN",
        "ATARI.LST": b"10 REM \n\x9b",
    }


def test_files_come_from_another_image_without_its_dos():
    files = {"DOS.SYS": b"d", "DUP.SYS": b"d", "NOTES.BAS": b"as it is", "FONT": b"f"}
    Path("old.atr").write_bytes(disk_with(files).to_atr())
    assert further_files("old.atr:*.*") == {"NOTES.BAS": b"as it is", "FONT": b"f"}
    assert further_files("F2=old.atr:font") == {"F2": b"f"}
    with pytest.raises(A8Error, match=r"old.atr: there is no file \*.FNT"):
        further_files("old.atr:*.FNT")


def test_the_same_file_twice_counts_once():
    assert further_files("MAIN.BAS=main.lst") == {}


@pytest.mark.parametrize(
    ("files", "message"),
    [
        ({"high_scores.data": b""}, "give it one, as in HIGHSCOR.DAT=high_scores.data"),
        ({"a/f.dat": b"a", "b/F.DAT": b"b"}, "a/f.dat and b/F.DAT would both be F.DAT"),
        ({"main.bas": b"10 END"}, "main.lst and main.bas would both be MAIN.BAS"),
        ({"two.bas": b"10 A=+\n"}, r"(?s)two.bas:1:\d+: .*--raw copies it as it is"),
        ({"big": bytes(100_000)}, r"in single density: \d+ sectors are lacking"),
        ({"huge": bytes(17 << 20)}, "huge: too large: the limit .* is 16,777,216 bytes"),
    ],
)
def test_refusals(files, message):
    for name, data in files.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_bytes(data)
    with pytest.raises(A8Error, match=message):
        further_files(*files)


def test_a_built_disk_serves_its_program(atari):
    Path("main.lst").write_text('10 OPEN #1,4,0,"D:FONT":GET #1,A:POKE 1536,A:RUN "D:TWO.BAS"')
    Path("two.bas").write_text('10 ENTER "D:MORE.LST"\n20 PRINT "NOT REPLACED"')
    Path("more.lst").write_text('20 PRINT "GOT ";PEEK(1536)\nGOTO 20')
    Path("font").write_bytes(b"\x2a")
    Path("out.atr").write_bytes(build_disk("main.lst", ["two.bas", "more.lst", "font"]))
    atari.run(Path("out.atr").absolute())
    atari.expect("GOT 42")


def test_a_lone_path_is_one_file_wherever_a_list_is_taken(tmp_path):
    (tmp_path / "A.DAT").write_bytes(b"1\n")
    (tmp_path / "B.TXT").write_bytes(b"2\n")
    disk = Disk(build_disk(None, raw=str(tmp_path / "A.DAT"), text=str(tmp_path / "B.TXT")))
    assert (disk.read("A.DAT"), disk.read("B.TXT")) == (b"1\n", b"2\x9b")


def test_a_number_of_sectors_is_refused_without_a_dos():
    with pytest.raises(A8Error, match="sectors needs dos"):
        build_disk(None, sectors=1440)


def test_a_chained_program_is_compiled_for_the_target_too():
    Path("two.lst").write_text("10 REPEAT :UNTIL 1\n")
    disk = Disk(build_disk("main.lst", ["TWO.BAS=two.lst"], target="atari"))
    assert disk.read("TWO.BAS") == load_program("two.lst", target="atari").data


def test_a_program_that_its_own_disk_could_not_load_is_refused():
    Path("main.lst").write_text("".join(f"{n} REM {'X' * 95}\n" for n in range(340)))
    with pytest.raises(A8Error, match=r"takes 34,\d+ bytes, which is [\d,]+ more"):
        build_disk("main.lst")
