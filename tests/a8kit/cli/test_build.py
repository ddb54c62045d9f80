import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import build_disk, open_image
from a8kit.cli import main


@pytest.fixture
def build(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("game.bas").write_bytes(b"10 END\n")
    return lambda arguments: CliRunner(catch_exceptions=False).invoke(main, f"build {arguments}")


def test_it_writes_the_disk_and_sums_it_up(build):
    result = build("game.bas -o g.atr --density enhanced")
    free = open_image("g.atr").free_sectors
    summary = f"g.atr: DOS 2.5, enhanced density, 2 files, {free} free sectors, runs GAME.BAS\n"
    assert (result.exit_code, result.stdout, result.stderr) == (0, summary, "")
    assert Path("g.atr").read_bytes() == build_disk("game.bas", density="enhanced")


def test_json(build):
    report = json.loads(build("game.bas -o g.atr --json").stdout)
    assert [file["name"] for file in report["files"]] == ["A8KIT.SYS", report["boot_program"]]


def test_other_outputs(build):
    assert build("game.bas -o -").stdout_bytes == build_disk("game.bas")
    build("game.bas -o g.xfd.gz")
    assert gzip.decompress(Path("g.xfd.gz").read_bytes()) == build_disk("game.bas")[16:]


def test_raw_and_text_override_the_extension(build):
    build("game.bas --raw A.BAS=game.bas --text B.BAS=game.bas -o g.atr")
    disk = open_image("g.atr")
    assert (disk.read("A.BAS"), disk.read("B.BAS")) == (b"10 END\n", b"10 END\x9b")


def test_warnings_go_to_standard_error(build):
    Path("game.bas").write_text("10 STOP\n10 END\n")
    result = build("game.bas --raw AUTORUN.SYS=game.bas -o g.atr")
    replaced, autorun = result.stderr.splitlines()
    assert (result.exit_code, replaced[:11], autorun[:11]) == (0, "game.bas:2:", "AUTORUN.SYS")


def test_an_empty_program_is_warned_of(build):
    Path("game.bas").write_text("")
    assert "game.bas: warning: the program has no lines" in build("game.bas -o g.atr").stderr


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("none.bas -o g.atr", 1, "none.bas: cannot read it"),
        ("game.bas none -o g.atr", 1, "none: cannot read it"),
        ("g.atr:GAME.BAS -o g.atr", 1, "g.atr: it is an input too"),
        ("game.bas -o game.bas", 1, "game.bas: it is an input too"),
        ("game.bas", 2, "Missing option"),
    ],
)
def test_a_failure_leaves_every_file_as_it_was(build, arguments, status, message):
    build("game.bas -o g.atr")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    result = build(arguments)
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before
