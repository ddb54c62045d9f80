"""A run opens each of its files once, and every command agrees on what a file is."""

import json
import subprocess
import sys
import zipfile
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import build_disk, load_program
from a8kit.cli import main

COUNTS_OPENS = """
import atexit, json, sys
opened = []
sys.addaudithook(lambda event, arguments: event == "open" and opened.append(str(arguments[0])))
atexit.register(lambda: print(json.dumps(opened), file=sys.stderr))
from a8kit.cli import main
main()
"""


@pytest.fixture(autouse=True)
def _in_a_folder_of_files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("g.lst").write_text('10 PRINT "HI"\n')
    Path("DATA").write_bytes(b"1")
    Path("g.atr").write_bytes(build_disk("g.lst", ["DATA"]))
    with zipfile.ZipFile("g.zip", "w") as archive:
        archive.write("g.atr")


@pytest.mark.posix
@pytest.mark.parametrize(
    ("command", "files"),
    [
        ("run g.zip:G.BAS --with-disk", ["g.zip"]),
        ("run g.zip", ["g.zip"]),
        ("run g.lst --file DATA --drive g.atr --profile", ["g.lst", "DATA", "g.atr"]),
        ("explore g.atr:G.BAS --with-disk --frames 500 --jobs 1 -o found", ["g.atr"]),
        ("compare g.lst g.zip:G.BAS --frames 500 --jobs 1", ["g.lst", "g.zip"]),
    ],
)
def test_a_command_opens_each_file_once(command, files):
    arguments = [sys.executable, "-c", COUNTS_OPENS, *command.split()]
    done = subprocess.run(arguments, capture_output=True, text=True, check=True)
    opened = Counter(Path(name).name for name in json.loads(done.stderr.splitlines()[-1]))
    assert {name: opened[name] for name in files} == dict.fromkeys(files, 1)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-32"])
def test_a_listing_in_an_archive_is_one_to_every_command(encoding):
    with zipfile.ZipFile("x.zip", "w") as archive:
        archive.writestr("A.LST", '10 print "HI"\n'.encode(encoding))
    assert load_program("x.zip").program == load_program("g.lst").program
    assert "BASIC listing" in CliRunner().invoke(main, "disk ls x.zip").stdout
    items = json.loads(CliRunner().invoke(main, "survey x.zip --json --jobs 1").stdout)["items"]
    assert [item["form"] for item in items] == ["ZIP", "listing"]


def test_strict_and_json_have_the_readers_warnings():
    Path("g.lst").write_text("10 STOP\n10 END\n")
    result = CliRunner().invoke(main, "check g.lst --strict --json")
    rules = [finding["rule"] for finding in json.loads(result.stdout)["findings"]]
    assert (result.exit_code, rules) == (1, ["replaced-line"])
    assert CliRunner().invoke(main, "check g.lst --strict --ignore replaced-line").exit_code == 0
