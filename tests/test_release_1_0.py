"""What release 1.0.0 wrote, in release_1_0/, still gives what it gave then."""

from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import load_program
from a8kit.basic import list_program
from a8kit.cli import main
from a8kit.disk import Disk

SAMPLES = Path(__file__).with_name("release_1_0")
# What A=RND(0):B=RND(0):C=PEEK(53770) gave in 1.0.0, by seed.
RANDOM_NUMBERS = {
    0: [0.1648271529, 0.0964811776, 163],
    1: [0.0292923039, 0.2721195019, 9],
    -5: [0.9386640519, 0.0473967649, 23],
    1099511627776: [0.0820562275, 0.526029791, 242],
}


def test_its_listing_and_its_tokenized_file_are_still_one_program():
    listing, tokenized = SAMPLES / "sample.lst", SAMPLES / "SAMPLE.BAS"
    assert load_program(listing).data == tokenized.read_bytes()
    assert list_program(load_program(tokenized).program) == listing.read_text(encoding="utf-8")


@pytest.mark.parametrize("name", ["sample.lst", "sample.atr.gz", "sample.atr.gz:SAMPLE.BAS"])
def test_its_golden_files_match_its_listing_and_its_disk(atari, name):
    atari.update_golden = False
    atari.run(SAMPLES / name, seed=7)
    atari.enter("Ada")
    atari.fire()
    atari.wait_for_input()
    atari.expect_golden(SAMPLES / "golden.txt")
    atari.expect_golden(SAMPLES / "golden.png")
    assert Disk(atari.disk_image()).read("KEPT") == b"Ada\x9b"


def test_its_script():
    arguments = ["run", str(SAMPLES / "sample.lst"), "--script", str(SAMPLES / "script.txt")]
    result = CliRunner().invoke(main, arguments)
    assert (result.exit_code, "HI Ada" in result.stdout) == (0, True)


@pytest.mark.parametrize(("seed", "numbers"), RANDOM_NUMBERS.items())
def test_its_seeds(atari, tmp_path, seed, numbers):
    (tmp_path / "random.lst").write_text("10 A=RND(0):B=RND(0):C=PEEK(53770)\n")
    atari.run(tmp_path / "random.lst", seed=seed)
    atari.wait_for_prompt()
    assert list(atari.vars.values()) == numbers
