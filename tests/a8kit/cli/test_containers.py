"""Archives, tapes and the read-only images work wherever an image or a program is taken."""

import shlex
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import open_image
from a8kit.cli import main
from a8kit.disk import Disk, bootable_disk
from support.containers import atx, cas, dcm, zipped
from support.disk_bench import saved
from support.disks import contents
from support.hosts import posix

ONE, TWO = saved('10 PRINT "ONE"'), saved('10 PRINT "TWO"')
DISK = Disk(bootable_disk({"ONE.BAS": ONE}, "ONE.BAS"))
OTHER = bootable_disk({"TWO.BAS": TWO}, "TWO.BAS")
FILES = {
    "d.dcm": dcm(DISK),
    "d.atx": atx(DISK, {700: []}),
    "one.cas": cas(ONE),
    "two.cas": cas(ONE, TWO),
    "one.zip": zipped({"game/README": b"Have fun\n", "game/d.dcm": dcm(DISK)}),
    "two.zip": zipped({"Side 1.atr": DISK.to_atr(), "Side 2.xfd": OTHER[16:]}),
    "tape.zip": zipped({"t.cas": cas(ONE)}),
    "loose.zip": zipped({"README": b"Have fun\n", "src/one.lst": b'10 PRINT "ONE"\n'}),
}


@pytest.fixture(autouse=True)
def _folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, data in FILES.items():
        Path(name).write_bytes(data)


def a8kit(arguments, status=0):
    result = CliRunner(catch_exceptions=False).invoke(main, arguments)
    assert result.exit_code == status, result.output
    return result


@pytest.mark.parametrize(
    "spec",
    [
        *("d.dcm:ONE.BAS", "d.atx:one.bas", "one.cas", "two.cas:1", "two.cas:FILE1.BAS"),
        *("one.zip", "one.zip:ONE.BAS", "one.zip:d.dcm:D:ONE.BAS", "two.zip:side 1.atr:ONE.BAS"),
        *("tape.zip", "tape.zip:t.cas", "loose.zip", "loose.zip:one.lst"),
    ],
)
def test_a_program(spec):
    assert a8kit(["list", spec]).stdout == '10 PRINT "ONE"\n'


@pytest.mark.posix
@pytest.mark.parametrize("spec", ["d.atx", "one.zip", "two.zip:Side 1.atr", "one.cas", "tape.zip"])
def test_run(spec):
    assert "ONE" in a8kit(["run", spec]).stdout


@pytest.mark.parametrize(
    ("command", "spec"),
    [("disk ls", "two.zip"), posix("run", "two.zip"), ("list", "two.zip"), ("list", "two.cas")],
)
def test_the_error_for_several_candidates_spells_each_as_it_is_to_be_typed(command, spec):
    heading, _, second = a8kit(f"{command} {spec}", status=1).stderr.splitlines()
    assert heading.startswith(f"{spec}: it holds 2 ")
    assert "TWO" in a8kit([*command.split(), *shlex.split(second)]).stdout


def test_build_takes_files_from_them():
    a8kit("build one.cas 'two.zip:Side 2.xfd:*' one.zip:*.BAS -o new.atr")
    found = contents(open_image("new.atr"))
    assert (found["FILE1.BAS"], found["TWO.BAS"], found["ONE.BAS"]) == (ONE, TWO, ONE)


def test_ls_get_and_extract():
    assert a8kit("disk ls two.cas").stdout.splitlines()[-1] == "two.cas: tape, 2 files"
    assert "one.zip:game/d.dcm: DOS 2.0S" in a8kit("disk ls one.zip").stdout
    assert a8kit("disk get one.zip README").stdout == "Have fun\n"
    assert a8kit("disk get one.zip ONE.BAS").stdout_bytes == ONE
    saved = a8kit("disk extract loose.zip out").stdout.split()
    assert list(map(Path, saved)) == [Path("out/README"), Path("out/src/one.lst")]


def test_convert_warns_of_what_an_atx_loses():
    assert a8kit("disk convert one.zip -o a.atr").stderr == ""
    warnings = a8kit("disk convert d.atx -o b.atr").stderr
    assert "d.atx: warning: an ATR can't record that sector 700 is missing" in warnings
    assert Path("a.atr").read_bytes() == Path("b.atr").read_bytes() == DISK.to_atr()


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("disk rm d.dcm ONE.BAS", "DCM images can't be changed; a8kit disk convert"),
        ("disk rm one.zip ONE.BAS", "an image in an archive can't be changed"),
        ("disk rm one.cas 1", "this is a tape, not a disk"),
        ("disk check loose.zip", "there is no disk image in it"),
        ("disk ls two.zip:Side3.atr", "two.zip: "),
        ("disk new d.atx --force", "is not a disk image but an archive, a tape or a read-only"),
        ("build one.cas -o one.zip", "one.zip: build writes .atr, .xfd and .xex files"),
        posix("run one.zip --save-disk one.zip", "one.zip: it exists and is not a disk image"),
        posix("run d.dcm --save-disk d.dcm", "d.dcm: it exists and is not a disk image"),
    ],
)
def test_none_of_them_is_ever_changed(arguments, message):
    assert message in a8kit(arguments, status=1).stderr
    assert {path.name: path.read_bytes() for path in Path().iterdir()} == FILES
