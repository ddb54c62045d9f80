"""No output replaces an input, a file of another kind, or a change made meanwhile."""

import re
import subprocess
import sys
from itertools import product

import pytest
from click.testing import CliRunner

from a8kit import A8Error, atascii, basic, save_image
from a8kit.cli import main
from a8kit.disk import Disk
from a8kit.files.outputs import ChangedMeanwhileError, Output, OutputKind, kind_of_file
from support.disks import disk_with
from support.hosts import posix

LISTING = '10 PRINT "⟦HI⟧ ┘♥"\n'
SAMPLES = {
    OutputKind.DISK: Disk.blank().to_atr(),
    OutputKind.PACKED: b"PK\5\6" + bytes(18),
    OutputKind.PICTURE: b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR",
    OutputKind.SOUND: b"RIFF\x24\0\0\0WAVEfmt ",
    OutputKind.TOKENIZED: basic.tokenize(LISTING).to_bytes(),
    OutputKind.EXECUTABLE: b"\xff\xff\0\6\0\6\x60",
    OutputKind.TEXT: LISTING.encode(),
    OutputKind.ATASCII: atascii.from_text(LISTING),
    OutputKind.DATA: bytes(range(128)),
    OutputKind.LCOV: b"SF:game.lst\nend_of_record\n",
    OutputKind.REPORT: b"<!doctype html>\n<title>a8kit survey</title>",
}
NEIGHBOURS = [{OutputKind.ATASCII, OutputKind.TEXT}, {OutputKind.ATASCII, OutputKind.DATA}]


@pytest.mark.parametrize(("old", "new"), list(product(OutputKind, repeat=2)))
def test_a_file_is_replaced_only_by_its_own_kind(tmp_path, old, new):
    (path := tmp_path / "file").write_bytes(SAMPLES[old])
    if old is new or {old, new} in NEIGHBOURS:
        Output(path, new).write(SAMPLES[new])
        assert kind_of_file(path) is new
    else:
        with pytest.raises(A8Error, match=f"is not {new.value} but {old.value}"):
            Output(path, new)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_text_is_text_in_any_encoding(tmp_path, encoding):
    (tmp_path / "file").write_text("10 REM CAFÉ\r\n\x1a", encoding=encoding)
    assert kind_of_file(tmp_path / "file") is OutputKind.TEXT


def test_an_empty_file_may_become_anything(tmp_path):
    (tmp_path / "file").touch()
    save_image(tmp_path / "file", SAMPLES[OutputKind.DISK])
    assert kind_of_file(tmp_path / "file") is OutputKind.DISK


@pytest.mark.parametrize("existed", [True, False])
def test_a_change_made_meanwhile_is_kept(tmp_path, existed):
    path = tmp_path / "file"
    if existed:
        path.write_text("first")
    output = Output(path, OutputKind.TEXT)
    path.write_text("theirs")
    with pytest.raises(ChangedMeanwhileError):
        output.write(b"ours")
    assert path.read_text() == "theirs"


@pytest.mark.parametrize(
    "command",
    [
        posix("run p.lst --screenshot d.atr"),
        posix("run p.lst --gif d.atr"),
        posix("run p.lst --screenshot d.atr:P"),
        "build p.lst -o other.lst",
        "tokenize p.lst -o other.lst",
        "disk new --force other.lst",
        "disk get d.atr P.BAS -o other.lst",
        "disk extract E.ATR . --force",
    ],
)
def test_no_command_destroys_a_file_of_another_kind(tmp_path, monkeypatch, command):
    monkeypatch.chdir(tmp_path)
    files = {
        "p.lst": SAMPLES[OutputKind.TEXT],
        "other.lst": b"10 END\n",
        "d.atr": disk_with({"P.BAS": SAMPLES[OutputKind.TOKENIZED]}).to_atr(),
        "E.ATR": disk_with({"E.ATR": SAMPLES[OutputKind.DISK][:999]}).to_atr(),
    }
    for name, data in files.items():
        (tmp_path / name).write_bytes(data)
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == 1
    assert re.search("it exists and is not|a8kit disk put", result.stderr), result.stderr
    assert {path.name: path.read_bytes() for path in tmp_path.iterdir()} == files


@pytest.mark.posix
@pytest.mark.parametrize("verb", ["xref", "check --json", "list", "run"])
@pytest.mark.parametrize(
    ("redirection", "cause"),
    [("> /dev/full", "No space left on device"), (">&-", "standard output is closed")],
)
def test_an_output_that_takes_nothing_gets_a_message(tmp_path, verb, redirection, cause):
    (tmp_path / "p.lst").write_text("10 PRINT 1\n")
    command = f'"$0" -c "from a8kit.cli import main; main()" {verb} p.lst {redirection}'
    done = subprocess.run(
        ["sh", "-c", command, sys.executable], cwd=tmp_path, capture_output=True, text=True
    )
    assert (done.returncode, done.stderr) == (1, f"cannot write the output: {cause}\n")
