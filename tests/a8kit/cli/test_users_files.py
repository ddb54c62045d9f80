"""No command destroys a file that the user, or the user's program, put on a disk."""

import random
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import A8Error, basic, build_disk, open_image, save_image
from a8kit.cli import main
from a8kit.disk import Disk
from support.disks import Sectors, contents, disk_with, noise
from support.hosts import posix

SAVES_SCORE = '10 OPEN #1,8,0,"D:{}":PRINT #1;{}:CLOSE #1\n'


@pytest.fixture(autouse=True)
def _in_a_folder_with_a_game(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.lst").write_text(SAVES_SCORE.format("SCORES", 500))
    Path("SCORES").write_bytes(b"0\x9b")
    Path("NOTES").write_bytes(b"mine")


def a8kit(command, status=0):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert status in (None, result.exit_code), result.output
    return result


def files(image="g.atr"):
    return contents(open_image(image))


@pytest.mark.posix
def test_a_rebuild_keeps_saved_scores_and_added_files():
    a8kit("build game.lst -o g.atr")
    a8kit("run g.atr --save-disk g.atr")
    a8kit("disk put g.atr NOTES")
    a8kit("disk lock g.atr NOTES")
    Path("game.lst").write_text("10 END\n")
    for _ in range(2):
        result = a8kit("build game.lst -o g.atr --density double")
        assert result.stderr == "g.atr: kept SCORES, NOTES from the earlier disk\n"
    assert (files()["SCORES"], files()["NOTES"]) == (b"500\x9b", b"mine")
    assert files()["GAME.BAS"] == basic.tokenize("10 END").to_bytes()
    assert open_image("g.atr").files("NOTES")[0].locked
    a8kit("build game.lst -o g.atr --force")
    assert Path("g.atr").read_bytes() == build_disk("game.lst")


@pytest.mark.posix
def test_of_two_files_of_one_name_the_changed_one_stays():
    a8kit("build game.lst SCORES NOTES -o g.atr")
    a8kit("run g.atr --save-disk g.atr")
    Path("NOTES").write_bytes(b"edited")
    for _ in range(2):
        a8kit("build game.lst SCORES NOTES -o g.atr")
        assert (files()["SCORES"], files()["NOTES"]) == (b"500\x9b", b"edited")
    Path("SCORES").write_bytes(b"1\x9b")
    assert "its SCORES has been changed" in a8kit("build game.lst SCORES -o g.atr", 1).stderr
    assert files()["SCORES"] == b"500\x9b"


def test_an_untouched_build_is_replaced_whole():
    a8kit("build game.lst NOTES -o g.atr")
    assert "will not have NOTES" in a8kit("build game.lst -o g.atr").stderr
    assert Path("g.atr").read_bytes() == build_disk("game.lst")


def test_a_program_changed_on_the_disk_is_neither_kept_nor_lost():
    a8kit("build game.lst -o g.atr")
    Path("other.lst").write_text("10 STOP\n")
    a8kit("disk put g.atr --tokenize GAME.BAS=other.lst")
    assert "its GAME.BAS has been changed" in a8kit("build game.lst -o g.atr", 1).stderr


def test_a_disk_with_no_record_of_its_build_keeps_the_earlier_program_too():
    disk = Disk.formatted(bootable=True, run="GAME.BAS")
    disk.write("GAME.BAS", basic.tokenize("10 STOP").to_bytes())
    disk.write("SCORES", b"9\x9b")
    save_image("g.atr", disk.to_bytes())
    assert "--force" in a8kit("build game.lst SCORES -o g.atr", 1).stderr
    assert "kept GAME.BAS as GAME.OLD, SCORES" in a8kit("build game.lst -o g.atr").stderr
    kept = {"SCORES": b"9\x9b", "GAME.OLD": disk.read("GAME.BAS")}
    assert files() == contents(Disk(build_disk("game.lst"))) | kept


def test_a_rebuild_with_no_room_for_the_users_files_is_refused():
    a8kit("build game.lst -o g.atr --density double")
    Path("BIG").write_bytes(noise(100_000))
    a8kit("disk put g.atr BIG")
    assert "its BIG can't be kept" in a8kit("build game.lst -o g.atr", 1).stderr
    assert files()["BIG"] == noise(100_000)


def test_a_disk_of_many_files_records_them_all():
    names = [f"F{number}" for number in range(62)]
    for version in (b"old", b"new"):
        for name in names:
            Path(name).write_bytes(version)
        assert a8kit(f"build game.lst {' '.join(names)} -o g.atr").stderr == ""
    assert {files()[name] for name in names} == {b"new"}


def test_save_image_rebuilds_too_but_writes_an_edited_disk_as_it_is():
    a8kit("build game.lst -o g.atr")
    a8kit("disk put g.atr NOTES")
    save_image("g.atr", build_disk("game.lst"))
    disk = open_image("g.atr")
    disk.remove("NOTES")
    save_image("g.atr", disk.to_bytes())
    assert "NOTES" not in files()
    save_image("g.atr", disk_with({"THEIRS": b"1"}).to_bytes())
    with pytest.raises(A8Error, match="didn't make"):
        save_image("g.atr", build_disk("game.lst"))


@pytest.mark.posix
def test_save_disk_keeps_what_the_disk_that_it_replaces_held():
    a8kit("build game.lst -o g.atr")
    a8kit("disk put g.atr NOTES")
    a8kit("run game.lst --save-disk g.atr")
    assert (files()["SCORES"], files()["NOTES"]) == (b"500\x9b", b"mine")
    Path("game.lst").write_text(SAVES_SCORE.format("SCORES", 7))
    assert "its SCORES has been changed" in a8kit("run game.lst --save-disk g.atr", 1).stderr
    assert (files()["SCORES"], files("g.saved-1.atr")["SCORES"]) == (b"500\x9b", b"7\x9b")
    a8kit("run game.lst --save-disk g.atr --force")
    assert (files()["SCORES"], "NOTES" in files()) == (b"7\x9b", False)


COMMANDS = [
    "build game.lst -o g.atr",
    "build game.lst SCORES -o g.atr",
    "build game.lst U0=NOTES U1=NOTES -o g.atr --density enhanced",
    "build OTHER.BAS=game.lst -o g.atr --density double",
    "build g.atr:GAME.BAS --with-disk -o g.atr",
    "build game.lst -o g.atr:U0",
    "run game.lst --save-disk g.atr",
    "run game.lst --file U1=SCORES --save-disk g.atr",
    "run game.lst --screenshot g.atr --printer g.atr",
    "tokenize game.lst -o g.atr",
    "renumber g.atr:GAME.BAS -o g.atr",
    "minify game.lst -o g.atr",
    "disk new g.atr",
    "disk get g.atr U0 -o g.atr",
    "disk repair g.atr -o g.atr",
    "disk convert g.atr -o g.atr",
    "disk mv g.atr GAME.BAS U0",
    "disk lock g.atr U*",
]


@pytest.mark.parametrize("seed", range(8))
def test_commands_in_random_order_lose_none_of_the_users_files(seed):
    choose = random.Random(seed)
    a8kit("build game.lst -o g.atr")
    mine, history = {}, []
    for turn in range(30):
        name, score = f"U{choose.randrange(4)}", 1000 + turn
        Path("game.lst").write_text(SAVES_SCORE.format(choose.choice([name, "SCORES"]), score))
        if choose.random() < 0.3:
            Path(name).write_bytes(data := choose.randbytes(choose.randrange(1, 9000)))
            if a8kit(f"disk put g.atr {name}", None).exit_code == 0:
                mine[name] = data
        else:
            history.append(choose.choice(COMMANDS))
            is_run = history[-1].startswith("run")
            if a8kit(history[-1], None).exit_code == 0 and is_run:
                saved = {it: data for it, data in files().items() if data == b"%d\x9b" % score}
                mine = saved | mine

        assert files().items() >= mine.items(), history
    assert mine


@pytest.mark.parametrize("format", ["sparta", "mydos"])
def test_repair_keeps_the_files_of_a_directory_that_shares_sectors(format):
    disk = Disk.formatted(format, "single")
    disk.write("DIR/SUB/KEEP", b"precious" * 20)
    sectors = Sectors(disk)
    entry = sectors.atr.index(b"DIR        ")
    if format == "sparta":
        own_map = int.from_bytes(sectors.atr[entry - 5 : entry - 3], "little")
        sectors.patch(own_map, 0, sectors.read(1)[9:11])
    else:
        # The directory moves to where its last sector is the VTOC.
        sectors.patch(353, 0, sectors.read(sectors.atr[entry - 2]))
        sectors.atr[entry - 2 : entry] = (353).to_bytes(2, "little")
    Path("old.atr").write_bytes(sectors.atr)
    a8kit("disk repair old.atr -o g.atr")
    assert files() == {"DIR/SUB/KEEP": b"precious" * 20}
    assert open_image("g.atr").check() == []


def test_raw_data_over_a_directory_is_neither_listed_nor_repaired():
    sectors = Sectors(Disk.blank())
    sectors.patch(1, 0, [0, 1, 0, 7, 6, 7, 0x4C, 6, 7])
    sectors.patch(4, 0, noise(356 * 128))
    sectors.patch(361, 0, noise(339 * 128))
    Path("old.atr").write_bytes(sectors.atr)
    assert "boot disk" in a8kit("disk ls old.atr", 1).stderr
    a8kit("disk repair old.atr -o g.atr", None)
    a8kit("build game.lst -o old.atr", 1)
    assert {path.read_bytes() for path in Path().glob("*.atr")} == {bytes(sectors.atr)}


def test_renumbering_keeps_the_data_after_a_program():
    Path("P.BAS").write_bytes(basic.tokenize("1 GOTO 1").to_bytes() + b"LEVELS")
    a8kit("renumber P.BAS -o P.BAS")
    assert Path("P.BAS").read_bytes() == basic.tokenize("10 GOTO 10").to_bytes() + b"LEVELS"


@pytest.mark.posix
@pytest.mark.parametrize("device", ["/dev/stdout", "/dev/fd/1"])
def test_an_output_named_as_a_stream_is_appended_to(device):
    Path("log").write_text("earlier\n")
    command = [sys.executable, "-c", "from a8kit.cli import main; main()", "list", "game.lst"]
    with Path("log").open("a") as log:
        subprocess.run([*command, "-o", device], stdout=log, check=True)
    assert Path("log").read_text() == "earlier\n" + Path("game.lst").read_text()


def test_a_report_replaces_only_an_earlier_report(pytester):
    test = pytester.makepyfile(test_a="def test_a(): pass")
    result = pytester.runpytest("--atari-cov-lcov", "test_a.py")
    assert (result.ret, test.read_text()) == (pytest.ExitCode.USAGE_ERROR, "def test_a(): pass")
    Path("index.html").write_text("<!doctype html><title>My site</title>")
    a8kit("survey . --html index.html", 1)
    for _ in range(2):
        a8kit("survey . --html gallery.html")


@pytest.mark.parametrize(
    "command",
    [
        "list main.txt -o part.txt",
        "renumber main.txt -o part.txt",
        posix("run main.txt --printer part.txt"),
        "tokenize main.txt -o bytes.bin",
        "minify main.txt -o bytes.bin",
    ],
)
def test_no_output_replaces_a_file_that_a_source_includes(command):
    Path("main.txt").write_text('$include "part.txt"\n$incbin codes$, "bytes.bin"\n10 ? @codes$\n')
    before = {"part.txt": b"' my notes\nlprint 1\n", "bytes.bin": b"\0\1\2"}
    for name, data in before.items():
        Path(name).write_bytes(data)
    result = CliRunner().invoke(main, command.split())
    assert (result.exit_code, "it is an input too" in result.stderr) == (1, True)
    assert {name: Path(name).read_bytes() for name in before} == before
