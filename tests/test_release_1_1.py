"""What release 1.1.0 wrote, in release_1_1/, still gives what it gave then."""

import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import load_program, open_image
from a8kit.basic import list_program
from a8kit.cli import main
from a8kit.disk import Disk

SAMPLES = Path(__file__).with_name("release_1_1")


def a8kit(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("dialect", ["turbo", "altirra"])
def test_its_listing_and_its_tokenized_file_are_still_one_program(dialect):
    listing, tokenized = SAMPLES / f"{dialect}.lst", SAMPLES / f"{dialect.upper()}.BAS"
    assert load_program(listing).data == tokenized.read_bytes()
    program = load_program(tokenized, dialect=dialect).program
    assert list_program(program) == listing.read_text(encoding="utf-8")


def test_its_source_compiles_to_the_same_bytes():
    assert load_program(SAMPLES / "quiz.txt").data == (SAMPLES / "QUIZ.BAS").read_bytes()


@pytest.mark.parametrize("name", ["quiz.txt", "QUIZ.BAS", "QUIZ.XEX", "SMALL.BAS", "PACKED.LST"])
def test_each_form_of_its_program_matches_its_golden_files(atari, name):
    atari.update_golden = False
    atari.run(SAMPLES / name, seed=5)
    atari.enter("1")
    atari.wait_for_input()
    atari.expect_golden(SAMPLES / "golden.txt")
    atari.expect_golden(SAMPLES / "golden.png")


def test_its_new_steps_do_what_they_did():
    screen = a8kit("run", SAMPLES / "quiz.txt", "--script", SAMPLES / "new_steps.txt")
    assert screen == (SAMPLES / "new_steps.out").read_text(encoding="utf-8")


def test_the_tests_that_it_generated_pass(tmp_path):
    project = shutil.copytree(SAMPLES, tmp_path / "project")
    command = [sys.executable, "-m", "pytest", "-q", "explored/quiz_explored.py"]
    result = subprocess.run(command, cwd=project, capture_output=True, text=True, check=False)
    assert "1 passed" in result.stdout, result.stdout


def test_the_same_search_writes_the_same_tests_with_further_checks(tmp_path, monkeypatch):
    monkeypatch.chdir(shutil.copytree(SAMPLES, tmp_path / "project"))
    a8kit("explore", "quiz.txt", "-o", "again", "--frames", 3000, "--jobs", 1)
    then = SAMPLES / "explored" / "quiz_explored.py"
    now = Path("again/test_quiz_explored.py").read_text()
    added = r"    atari\.(watch\(\)\n.*wait_for_input\(\)|expect_output\(.*)\n"
    assert re.sub(added, "", now) == then.read_text()


@pytest.mark.parametrize("name", ["built", "played", "compact"])
def test_its_disks_boot_and_save_with_their_own_handler(atari, name):
    image = SAMPLES / f"{name}.atr.gz"
    disk = open_image(image)
    assert (disk.check(), disk.boot_program) == ([], "MAIN.BAS")
    atari.run(image)
    atari.expect("ANNA 100")
    atari.expect("DONE")
    assert Disk(atari.disk_image()).read("SAVED") == b"BEN 200\x9b"


def test_a_build_over_its_played_disk_keeps_what_the_game_saved(tmp_path):
    image = shutil.copy(SAMPLES / "played.atr.gz", tmp_path)
    (tmp_path / "main.lst").write_text('10 PRINT "NEW"\n')
    a8kit("build", tmp_path / "main.lst", "-o", image)
    assert "NEW" in a8kit("run", image)
    disk = open_image(image)
    assert disk.read("MAIN.OLD") == open_image(SAMPLES / "played.atr.gz").read("MAIN.BAS")
    assert (disk.read("SCORES"), disk.read("SAVED")) == (b"ANNA 100\x9b", b"BEN 200\x9b")
