"""The commands on Windows. Elsewhere they run in a Python that lacks what Windows lacks."""

import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from a8kit import open_image
from a8kit.files.extraction import windows_name
from support.processes import A8KIT

LIKE_WINDOWS = [sys.executable, str(Path(__file__).parents[2] / "support" / "like_windows.py")]
COMMAND = [A8KIT] if sys.platform == "win32" else LIKE_WINDOWS


def a8kit(*arguments):
    command = [*COMMAND, *map(str, arguments)]
    return subprocess.run(command, input="", capture_output=True, encoding="utf-8")


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("TMPDIR", str(tmp_path))
    Path("my game.lst").write_bytes('10 PRINT "♥"\r\n'.encode("utf-8-sig"))
    return tmp_path


def test_the_commands_that_need_no_emulator_work(folder):
    game, disk = folder / "my game.lst", folder / "my disk.atr"
    for arguments in (
        ["tokenize", game, "-o", "GAME.BAS"],
        ["minify", game, "-o", "GAME.BAS"],
        ["check", game],
        ["xref", game],
        ["renumber", game, "-o", game, "--start", "5"],
        ["build", game, "-o", "game.xex", "--target", "native"],
        ["build", game, "-o", disk],
        ["disk", "put", disk, f"COPY.BAS={game}"],
        ["list", game, "--typo2", "-o", "page.txt"],
        ["proofread", "page.txt", "-o", "proved.lst"],
        ["survey", folder, "--jobs", "2"],
        ["lsp"],
    ):
        result = a8kit(*arguments)
        assert (result.returncode, "Traceback" in result.stderr) == (0, False), result
    assert a8kit("list", f"{disk}:COPY.BAS").stdout == '5 PRINT "♥"\n'


@pytest.mark.parametrize(
    "command",
    [
        "run GAME",
        "play GAME",
        "debug GAME",
        "dap",
        "doctor",
        "explore GAME -o out",
        "compare GAME GAME",
        "verify GAME --oracle rules.py",
        "survey GAME --run",
        "minify GAME -o out --check",
        "build GAME -o out --target native --check",
    ],
)
def test_the_others_say_in_one_line_that_they_need_wsl(command):
    result = a8kit(*("my game.lst" if it == "GAME" else it for it in command.split()))
    (line,) = result.stderr.splitlines()
    assert (result.returncode, "WSL" in line, Path("out").exists()) == (1, True, False)


def test_edits_of_one_image_take_turns():
    a8kit("disk", "new", "d.atr")
    names = [f"F{number}" for number in range(6)]
    puts = [[*COMMAND, "disk", "put", "d.atr", f"{it}=my game.lst", "--raw"] for it in names]
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    for process in [subprocess.Popen(it, **pipes) for it in puts]:
        assert (process.communicate()[1], process.returncode) == (b"", 0)
    assert sorted(open_image("d.atr").names()) == names


def test_a_wildcard_for_an_image_is_not_matched_against_the_folder():
    a8kit("disk", "new", "d.atr")
    a8kit("disk", "put", "d.atr", "A.LST=my game.lst", "B.DAT=my game.lst")
    a8kit("disk", "rm", "d.atr", "*.LST")
    assert open_image("d.atr").names() == ["B.DAT"]


def test_a_file_that_is_named_like_a_device_is_extracted():
    with zipfile.ZipFile("a.zip", "w") as archive:
        for name in ("NUL", "aux.bas", "a|b", "end./x"):
            archive.writestr(name, name)
    assert a8kit("disk", "extract", "a.zip", "out").returncode == 0
    saved = {it.read_text() for it in Path("out").rglob("*") if it.is_file()}
    assert saved == {"NUL", "aux.bas", "a|b", "end./x"}


@pytest.mark.parametrize(
    ("name", "spelt"),
    [("AUX.BAS", "%41UX.BAS"), ("A/com1", "A/%63om1"), (".. /a?", "..%20/a?"), ("CONS.AUX",) * 2],
)
def test_names_that_windows_would_not_take_are_spelt_out(name, spelt):
    assert windows_name(name) == spelt
