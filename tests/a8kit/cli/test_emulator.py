"""`a8kit run` and `a8kit doctor`. `a8kit play` is tried in player/test_playing.py."""

import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from a8kit import build_disk, open_image
from a8kit.cli import main
from support.processes import any_alive, children_of, eventually

A8KIT = [sys.executable, "-c", "from a8kit.cli import main; main()"]
FILES = {
    "hello.lst": '10 PRINT "HELLO ♥ ";INT(RND(0)*1E6)',
    "ask.lst": '10 ? "NUMBER";:INPUT N\n20 FOR I=1 TO 2000:NEXT I\n30 PRINT "GIVES ";12/N:GOTO 10',
    "count.lst": "10 N=N+1:PRINT N:FOR I=1 TO 300:NEXT I:GOTO 10",
    "keep.lst": '10 DIM A$(9):OPEN #1,4,0,"D:IN":INPUT #1,A$:OPEN #2,8,0,"D:OUT":? #2;A$;"!":END',
}


@pytest.fixture(autouse=True)
def _programs(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for name, text in FILES.items():
        Path(name).write_text(text, encoding="utf-8")


def a8kit(command, *more, script=None):
    if script is not None:
        Path("steps").write_text(script)
        more += ("--script", "steps")
    return CliRunner().invoke(main, [*command.split(), *more], catch_exceptions=False)


def test_run_prints_the_last_screen_and_the_seed_decides_it():
    plain, zero, one = (a8kit(f"run hello.lst {it}") for it in ("", "--seed 0", "--seed 1"))
    assert (plain.exit_code, plain.stderr) == (0, "")
    assert plain.stdout.startswith("  HELLO ♥ ")
    assert plain.stdout.endswith("\n\n  Ready\n")
    assert plain.stdout == zero.stdout != one.stdout


def test_a_script_that_comes_through_a_pipe_gives_its_seed():
    command = [*A8KIT, "run", "hello.lst", "--json", "--script", "/dev/stdin"]
    report = subprocess.check_output(command, input=b"seed 7\nwait for prompt\n")
    assert json.loads(report)["seed"] == 7


def test_until_and_frames_stop_a_program_that_never_ends():
    until = json.loads(a8kit("run count.lst --json --until 30").stdout)
    later = json.loads(a8kit("run count.lst --json --until 30 --frames 50").stdout)
    assert "  30" in until["screen"][-3:]
    assert (until["ok"], later["frames"] - until["frames"]) == (True, 50)


def test_a_wait_that_runs_out_fails():
    result = a8kit("run count.lst --timeout 90")
    assert (result.exit_code, result.stdout) == (1, "")
    assert result.stderr.startswith("expected BASIC's prompt within 90 frames")


def test_a_script_that_ends_with_input_gets_its_answer():
    result = a8kit("run ask.lst", script="expect NUMBER?\nenter 4")
    assert (result.exit_code, result.stdout) == (0, "  NUMBER?4\n  GIVES 3\n  NUMBER?\n")


def test_a_failed_step_is_named_and_the_picture_is_still_saved():
    result = a8kit("run ask.lst --screenshot out.png", script="enter 4\n\nexpect GIVES 4")
    assert result.exit_code == 1
    assert result.stderr.startswith("steps:3: expected 'GIVES 4', but")
    assert "│  GIVES 3" in result.stderr
    with Image.open("out.png") as picture:
        assert picture.format == "PNG"


def test_a_bad_script_stops_the_run_before_it_starts():
    result = a8kit("run ask.lst", script="screenshot early.png\n\x1b[2J")
    assert (result.exit_code, Path("early.png").exists()) == (1, False)
    assert result.stderr.startswith("steps:2: there is no step '\\x1b[2J'")


def test_a_basic_error_as_json():
    result = a8kit("run ask.lst --json --seed 4", script="enter 0")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["ok"], report["seed"]) == (1, False, 4)
    assert report["error"] == {
        "message": "BASIC error 11 at line 30: overflow, or division by zero",
        "number": 11,
        "line": 30,
        "row": None,
    }
    assert "ask.lst:3: 30 PRINT" in result.stderr


def test_the_profile_puts_the_slowest_line_first():
    table = a8kit("run ask.lst --profile", script="enter 4").stdout.partition("\n\n")[2]
    heading, slowest = table.splitlines()[:2]
    assert heading.split() == ["Time", "Seconds", "Runs", "Line"]
    assert slowest.endswith("1  20 FOR I=1 TO 2000:NEXT I")
    assert float(slowest.split("%")[0]) > 80
    profile = json.loads(a8kit("run ask.lst --profile --json", script="enter 4").stdout)["profile"]
    assert {(it["number"], it["row"], it["hits"]) for it in profile} == {
        (10, 1, 2),
        (20, 2, 1),
        (30, 3, 1),
    }


def test_a_gif_of_the_run():
    assert a8kit("run count.lst --frames 40 --gif out.gif").exit_code == 0
    with Image.open("out.gif") as animation:
        assert animation.n_frames > 1


def test_further_files_and_the_saved_disk():
    Path("data").write_bytes(b"WORD\x9b")
    assert a8kit("run keep.lst --file IN=data --save-disk out.atr").exit_code == 0
    assert open_image("out.atr").read("OUT") == b"WORD!\x9b"


def test_the_saved_disk_may_replace_only_the_image_that_booted():
    Path("data").write_bytes(b"WORD\x9b")
    Path("all.atr").write_bytes(original := build_disk("keep.lst", ["IN=data"]))
    result = a8kit("run all.atr:KEEP.BAS --save-disk all.atr")
    assert ("it is an input too" in result.stderr, Path("all.atr").read_bytes()) == (True, original)
    assert a8kit("run all.atr:KEEP.BAS --file all.atr:*").exit_code == 0
    assert a8kit("run all.atr --save-disk all.atr").exit_code == 0
    assert open_image("all.atr").read("OUT") == b"WORD!\x9b"


def test_an_image_on_a_machine_of_the_users_choice():
    Path("pal.lst").write_text("10 PRINT PEEK(53268),PEEK(49408)")
    Path("pal.atr").write_bytes(build_disk("pal.lst"))
    result = a8kit("run pal.atr --machine 800 --video pal --no-sio-patch")
    assert result.stdout.split()[:2] == ["1", "255"]


def test_a_listings_warnings_go_to_standard_error():
    Path("twice.lst").write_text("10 PRINT 1\n10 PRINT 2")
    result = a8kit("run twice.lst")
    assert (result.exit_code, result.stdout.split()[0]) == (0, "2")
    assert result.stderr.startswith("twice.lst:2")


@pytest.mark.parametrize(
    ("arguments", "status", "message"),
    [
        ("none.lst", 1, "none.lst: cannot read it"),
        ("hello.lst --script none", 1, "none: cannot read it"),
        ("hello.lst --screenshot none/x.png", 1, "no such folder"),
        ("hello.lst --screenshot hello.lst", 1, "it is an input too"),
        ("hello.lst --save-disk ask.lst", 1, "is not a disk image"),
        ("hello.lst --until é", 1, "never shows the character"),
        ("hello.lst --os-rom hello.lst", 1, "16,384 bytes"),
        ("hello.lst --timeout 0", 2, "--timeout"),
        ("hello.lst --machine c64", 2, "--machine"),
    ],
)
def test_bad_input_and_wrong_usage(arguments, status, message):
    result = a8kit(f"run {arguments}")
    assert (result.exit_code, result.stdout) == (status, "")
    assert message in result.stderr


@pytest.mark.parametrize("more", [[], ["--gif", "out.gif"]])
def test_ctrl_c_ends_a_run_and_its_emulator_without_a_traceback(more):
    with subprocess.Popen(
        [*A8KIT, "run", "count.lst", "--frames", "10000000", *more],
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            emulators = eventually(
                lambda: children_of(process.pid, "sh") and children_of(process.pid, "atari800")
            )
            process.send_signal(signal.SIGINT)
            complaint = process.communicate(timeout=60)[1]
        finally:
            process.kill()
    assert process.returncode != 0
    assert complaint.startswith(b"interrupted at frame ")
    eventually(lambda: not any_alive(emulators))


def test_a_closed_pipe_ends_quietly():
    reading, writing = os.pipe()
    os.close(reading)
    result = subprocess.run([*A8KIT, "run", "hello.lst"], stdout=writing, stderr=subprocess.PIPE)
    os.close(writing)
    assert result.stderr == b""


def test_doctor_boots_every_machine():
    result = a8kit("doctor --json")
    checks = {check["name"]: check["detail"] for check in json.loads(result.stdout)["checks"]}
    assert result.exit_code == 0
    assert checks["emulator"].startswith("atari800 ")
    assert checks["xl BASIC"].startswith("Altirra BASIC 1.")
    assert {"xl boot", "xe boot", "800 boot", "pictures"} <= checks.keys()


def test_doctor_says_what_is_wrong(monkeypatch):
    Path("blank.rom").write_bytes(bytes(8192))
    result = a8kit("doctor --machine 800 --basic-rom blank.rom")
    assert result.exit_code == 1
    assert "FAIL  800 ROMs   blank.rom is neither Atari BASIC nor Altirra BASIC" in result.stdout
    monkeypatch.setenv("A8KIT_ATARI800", "nowhere")
    result = a8kit("doctor")
    assert (result.exit_code, "apt install atari800" in result.stdout) == (1, True)


def test_the_printer_the_sound_and_a_paddle_in_a_script():
    Path("p.lst").write_text("10 INPUT A:SOUND 0,99,10,8:LPRINT PADDLE(0):FOR I=1 TO 99:NEXT I\n")
    Path("s.txt").write_text("paddle 0 99\nenter 1\nwait for prompt\n")
    assert a8kit("run p.lst --script s.txt --printer out.txt --wav out.wav").exit_code == 0
    assert Path("out.txt").read_text() == "99\n"
    assert max(Path("out.wav").read_bytes()[44:]) > 0
    for option in ("--printer p.lst", "--wav out.txt"):
        assert a8kit(f"run p.lst {option}").exit_code == 1
