"""Star Catcher's tests pass, and notice when the game is broken."""

import shutil
import subprocess
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parent.parent / "docs" / "star-catcher"


@pytest.fixture
def copy(pytester):
    return shutil.copytree(EXAMPLE, pytester.path / "game")


def test_its_tests_pass(pytester, copy):
    pytester.runpytest_subprocess(copy).assert_outcomes(passed=7)


@pytest.mark.parametrize(
    ("right", "wrong", "test"),
    [
        ("$define p1pl = 53261", "$define p1pl = 53253", "catch_scores"),
        ("sound 0, 0, 0, 0", "sound 0, 0, 0, 2", "catch_scores"),
        ("exec chime, 162, 243", "exec chime, 60, 47", "miss_costs"),
        ("paddle(0)", "paddle(1)", "paddle_moves"),
    ],
    ids=["collision", "silence", "tune", "paddle"],
)
def test_they_fail_when_it_is_broken(pytester, copy, right, wrong, test):
    source = (copy / "catcher.txt").read_text()
    assert right in source
    (copy / "catcher.txt").write_text(source.replace(right, wrong))
    assert pytester.runpytest_subprocess(copy, "-x", "-k", test).parseoutcomes()["failed"] == 1


def test_its_machine_code_is_what_its_source_gives(copy):
    subprocess.run(["cl65", "-t", "none", "draw_sprite.s", "-o", "fresh"], cwd=copy, check=True)
    assert (copy / "fresh").read_bytes() == (copy / "draw_sprite.bin").read_bytes()
