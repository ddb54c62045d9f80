"""What release 1.0.0 wrote, in release_1_0/, still gives what it gave then."""

import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner
from PIL import Image

from a8kit import load_program, open_image
from a8kit.basic import list_atascii, list_program
from a8kit.cli import main
from a8kit.disk import Disk

SAMPLES = Path(__file__).with_name("release_1_0")
DENSITIES = ["single", "enhanced", "double"]
# The upgrade step: its golden screens show ten digits of RND, and Atari BASIC prints nine.
DIALECT = "altirra"
# What A=RND(0):B=RND(0):C=PEEK(53770) gave in 1.0.0, by seed.
RANDOM_NUMBERS = {
    0: [0.1648271529, 0.0964811776, 163],
    1: [0.0292923039, 0.2721195019, 9],
    -5: [0.9386640519, 0.0473967649, 23],
    1099511627776: [0.0820562275, 0.526029791, 242],
}


def a8kit(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)))
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("names", [("sample.lst", "SAMPLE.BAS"), ("spellings.lst", "SPELLING.BAS")])
def test_its_listing_and_its_tokenized_file_are_still_one_program(names):
    listing, tokenized = (SAMPLES / name for name in names)
    assert load_program(listing).data == tokenized.read_bytes()
    assert list_program(load_program(tokenized).program) == listing.read_text(encoding="utf-8")


def test_its_atascii_listing():
    program = load_program(SAMPLES / "SPELLING.BAS").program
    assert list_atascii(program) == (SAMPLES / "SPELLING.ATA").read_bytes()


@pytest.mark.parametrize("name", ["sample.lst", "sample.atr.gz", "sample.atr.gz:SAMPLE.BAS"])
def test_its_golden_files_match_its_listing_and_its_disk(atari, name):
    atari.update_golden = False
    atari.run(SAMPLES / name, seed=7, dialect=DIALECT)
    atari.enter("Ada")
    atari.fire()
    atari.wait_for_input()
    atari.expect_golden(SAMPLES / "golden.txt")
    atari.expect_golden(SAMPLES / "golden.png")
    assert Disk(atari.disk_image()).read("KEPT") == b"Ada\x9b"


def test_its_golden_files_of_graphics_on_another_machine(atari):
    atari.update_golden = False
    atari.run(SAMPLES / "picture.lst", machine="800", video="pal")
    atari.wait_for_input()
    atari.expect_golden(SAMPLES / "picture_800_pal.txt")
    atari.expect_golden(SAMPLES / "picture_800_pal.png")


def test_its_script_ends_on_its_golden_screen():
    options = "--script", SAMPLES / "script.txt", "--seed", 7, "--dialect", DIALECT
    screen = a8kit("run", SAMPLES / "sample.lst", *options)
    golden = (SAMPLES / "golden.txt").read_text(encoding="utf-8")
    assert screen.split() == golden.translate(dict.fromkeys(map(ord, "⟦⟧"))).split()


def test_every_step_of_a_script_does_what_it_did(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    options = "--script", SAMPLES / "every_step.txt", "--seed", 3, "--dialect", DIALECT
    screen = a8kit("run", SAMPLES / "controls.lst", *options)
    assert screen == (SAMPLES / "every_step.out").read_text(encoding="utf-8")
    with Image.open("steps.png") as now, Image.open(SAMPLES / "every_step.png") as then:
        assert now.convert("RGB").tobytes() == then.convert("RGB").tobytes()


@pytest.mark.parametrize("density", DENSITIES)
def test_its_disks_can_be_changed_and_still_boot_with_their_own_handler(atari, tmp_path, density):
    image = shutil.copy(SAMPLES / f"{density}.atr.gz", tmp_path)
    old = open_image(image)
    assert (old.check(), old.density, old.boot_program) == ([], density, "MAIN.BAS")
    assert {file.name: file.kind for file in old.files()}["A8KIT.SYS"] == "D: handler"

    (tmp_path / "new.lst").write_text('10 PRINT "A NEW LEVEL"\n')
    a8kit("disk", "put", image, f"LEVEL2.BAS={tmp_path / 'new.lst'}", "--tokenize")
    a8kit("disk", "mv", image, "MAIN.BAS", "GAME.BAS")
    atari.run(image)
    atari.expect("ANNA 100")
    atari.expect("A NEW LEVEL")
    after = Disk(atari.disk_image())
    assert after.read("SCORES") == b"ANNA 100\x9bBEN 200\x9b"
    assert (after.read("A8KIT.SYS"), after.check()) == (old.read("A8KIT.SYS"), [])


@pytest.mark.parametrize("density", DENSITIES)
def test_a_build_over_its_disk_keeps_the_scores(tmp_path, density):
    image = shutil.copy(SAMPLES / f"{density}.atr.gz", tmp_path)
    scores = open_image(image).read("SCORES")
    (tmp_path / "main.lst").write_text('10 PRINT "NEW"\n')
    a8kit("build", tmp_path / "main.lst", "--density", density, "-o", image)
    assert "NEW" in a8kit("run", image)
    assert open_image(image).read("SCORES") == scores


@pytest.mark.parametrize(("seed", "numbers"), RANDOM_NUMBERS.items())
def test_its_seeds(atari, tmp_path, seed, numbers):
    (tmp_path / "random.lst").write_text("10 A=RND(0):B=RND(0):C=PEEK(53770)\n")
    atari.run(tmp_path / "random.lst", seed=seed)
    atari.wait_for_prompt()
    assert list(atari.vars.values()) == numbers
