"""`--save-disk` loses nothing, however the run ends and whatever happens meanwhile."""

import json
import resource
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import A8Error, build_disk, open_image
from a8kit.cli import main
from a8kit.disk import Disk
from a8kit.emulator.devices.saving import DiskOutput, lost_file, unfinished_writing
from support.processes import eventually

A8KIT = [sys.executable, "-c", "from a8kit.cli import main; main()"]
WRITE_NEW = 'OPEN #1,8,0,"D:NEW":PRINT #1;"X":CLOSE #1'


@pytest.fixture(autouse=True)
def _in_a_folder_with_scores(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("SCORES").write_bytes(b"ANNA\x9b")


def a8kit(command):
    return CliRunner().invoke(main, command.split(), catch_exceptions=False)


def game(line):
    Path("game.lst").write_text(f"10 {line}")
    Path("game.atr").write_bytes(image := build_disk("game.lst", ["SCORES"]))
    return image


def test_a_file_left_open_does_not_cost_the_old_one():
    original = game(f'{WRITE_NEW}:OPEN #2,8,0,"D:SCORES":PRINT "SAVING":INPUT A')
    for sibling in ("game.saved-1.atr", "game.saved-2.atr"):
        result = a8kit("run game.atr --until SAVING --save-disk game.atr --json")
        report = json.loads(result.stdout)
        assert (result.exit_code, report["ok"], report["saved_disk"]) == (1, False, sibling)
        assert result.stderr == (
            "game.atr is left as it is, because the program still has a file open for writing, "
            f"on channel #2. The run's disk is in {sibling}\n"
        )
        assert open_image(sibling).read("NEW") == b"X\x9b"
    assert Path("game.atr").read_bytes() == original


def test_with_no_older_disk_to_lose_an_open_file_is_a_warning():
    game('OPEN #2,8,0,"D:SCORES":PRINT "SAVING":INPUT A')
    result = a8kit("run game.atr --until SAVING --save-disk new.atr")
    assert (result.exit_code, Path("new.atr").exists()) == (0, True)
    assert "warning: a file may be missing or incomplete" in result.stderr


@pytest.mark.parametrize("machine", ["xl", "800"])
@pytest.mark.parametrize(
    ("statements", "is_writing"),
    [
        ('OPEN #1,9,0,"D1:SCORES"', True),
        ('OPEN #1,12,0,"D:SCORES"', True),
        ('OPEN #1,4,0,"D:SCORES"', False),
        ('OPEN #1,8,0,"D2:OTHER"', False),
        ('OPEN #1,8,0,"E:"', False),
        ('TRAP 20:OPEN #1,9,0,"D:NONE"', False),
        ('XIO 33,#1,0,0,"D:SCORES"', False),
        ('OPEN #1,8,0,"D:A":TRAP 20:OPEN #1,8,0,"D:B"', True),
        (WRITE_NEW, False),
    ],
)
def test_which_channels_count_as_writing(atari, start, statements, is_writing, machine):
    Path("blank.atr").write_bytes(Disk.blank().to_atr())
    lines = (f"10 {statements}", '20 PRINT "DONE"', "30 GOTO 30")
    start(*lines, files=["SCORES"], drives=["blank.atr"], machine=machine)
    atari.expect("DONE")
    assert bool(unfinished_writing(atari.read)) == is_writing


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_at_no_frame_is_a_file_missing_without_notice(atari, start, machine):
    line = '10 FOR I=1 TO 40:OPEN #1,8,0,"D:SCORES":PRINT #1;I:CLOSE #1:NEXT I:PRINT "DONE"'
    start(line, files=["SCORES"], machine=machine)
    reasons = set()
    while "DONE" not in (atari.wait(1) or atari.screen):
        if not Disk(atari.disk_image()).files("SCORES"):
            reasons.add(unfinished_writing(atari.read))
    assert reasons == {
        "the program still has a file open for writing, on channel #1",
        "the program was just opening a file for writing",
    }


@pytest.mark.parametrize(
    ("name", "sibling"), [("game.atr", "game.saved-1.atr"), ("a.b.ATR.gz", "a.b.saved-1.ATR.gz")]
)
def test_an_edit_made_meanwhile_is_not_undone(name, sibling):
    Path(name).write_bytes(original := game("END"))
    output = DiskOutput(name, force=True)
    assert a8kit(f"disk put {name} LATE=SCORES").exit_code == 0
    with pytest.raises(A8Error, match=f"changed it during the run. .* is in {sibling}$"):
        output.save(original, None, pytest.fail)
    assert open_image(name).read("LATE") == b"ANNA\x9b"
    assert open_image(sibling).to_atr() == original


@pytest.mark.parametrize(
    ("change", "sign"),
    [
        (lambda disk: disk.write("SCORES", b"BOB"), None),
        (lambda disk: disk.rename("SCORES", "OLD"), None),
        (lambda disk: disk.remove("SCORES"), "has deleted SCORES, or was still writing it"),
    ],
)
def test_signs_of_unfinished_writing_on_the_disk_alone(change, sign):
    change(disk := Disk(before := game("END")))
    assert lost_file(before, disk.to_atr()) == (sign and f"the program {sign}")


def test_a_file_that_dos_2_has_marked_open_is_a_sign():
    after = bytearray(before := game("END"))
    entry = after.index(b"SCORES  ") - 5
    after[entry : entry + 2] = b"\x43\x00"
    assert lost_file(before, bytes(after)) == "the program may still have been writing SCORES"


@pytest.mark.parametrize("ending", [signal.SIGINT, signal.SIGTERM])
def test_an_interrupted_run_keeps_its_disk_its_picture_and_its_screen(ending):
    game(f'{WRITE_NEW}:PRINT "SAVED"\n20 GOTO 20')
    Path("steps").write_text("expect SAVED\nscreenshot ready.png\nwait 10000000")
    arguments = "run game.atr --script steps --save-disk game.atr --screenshot last.png"
    with subprocess.Popen(
        [*A8KIT, *arguments.split()],
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        try:
            eventually(Path("ready.png").exists)
            process.send_signal(ending)
            screen, complaint = process.communicate(timeout=60)
        finally:
            process.kill()
    assert (process.returncode, screen.split()) == (1, [b"SAVED"])
    assert complaint.startswith(b"steps:3: interrupted at frame ")
    assert (open_image("game.atr").read("NEW"), Path("last.png").exists()) == (b"X\x9b", True)


def test_a_picture_that_cannot_be_written_does_not_cost_the_disk():
    game(WRITE_NEW)
    result = a8kit("run game.atr --save-disk game.atr --screenshot /dev/full --gif /dev/full")
    assert (result.exit_code, result.stderr.count("/dev/full: cannot write it")) == (1, 2)
    assert open_image("game.atr").read("NEW") == b"X\x9b"


def test_a_full_temporary_folder_is_named():
    game("END")
    result = subprocess.run(
        [*A8KIT, "run", "game.atr"],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, 50_000)),
    )
    assert result.returncode == 1
    assert result.stderr.startswith("cannot write in the temporary folder ")


@pytest.mark.parametrize("arguments", ["odd.atr", "game.lst --drive odd.atr"])
@pytest.mark.parametrize(
    ("sector_size", "size", "reason"), [(512, 512 * 64, "512-byte"), (256, 128, "boot sectors")]
)
def test_an_image_that_the_emulator_cannot_mount_is_refused(arguments, sector_size, size, reason):
    game("END")
    header = b"\x96\x02" + (size // 16).to_bytes(2, "little") + sector_size.to_bytes(2, "little")
    Path("odd.atr").write_bytes(header.ljust(16, b"\0") + b"\1" * size)
    result = a8kit(f"run {arguments}")
    assert (result.exit_code, reason in result.stderr) == (1, True)
    assert result.stderr.startswith("odd.atr: the emulator can't mount")


def test_a_jam_keeps_the_screen_the_report_the_pictures_and_the_disk():
    game(f'{WRITE_NEW}:PRINT "DOOMED"\n20 POKE 1536,2:X=USR(1536)')
    outputs = "--save-disk game.atr --screenshot last.png --gif all.gif"
    result = a8kit(f"run game.atr --json --profile {outputs}")
    report = json.loads(result.stdout)
    assert (result.exit_code, report["screen"][0].strip()) == (1, "DOOMED")
    assert (report["error"]["address"], report["error"]["line"]) == (1536, 20)
    assert {line["number"] for line in report["profile"]} == {10, 20}
    assert result.stderr.count("│  DOOMED") == 1
    assert open_image("game.atr").read("NEW") == b"X\x9b"
    assert (Path("last.png").exists(), Path("all.gif").exists()) == (True, True)
