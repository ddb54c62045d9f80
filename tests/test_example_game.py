"""Star Catcher's tests pass, and notice when the game is broken."""

import shutil
import subprocess
from itertools import pairwise
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit.cli import main
from a8kit.disk.boot.loader import loader_disk
from a8kit.disk.executable import read_segments

EXAMPLE = Path(__file__).parent.parent / "docs" / "star-catcher"


@pytest.fixture
def copy(pytester):
    return shutil.copytree(EXAMPLE, pytester.path / "game")


def test_its_tests_pass(pytester, copy):
    pytester.runpytest_subprocess(copy).assert_outcomes(passed=8)


@pytest.mark.parametrize(
    ("right", "wrong", "test"),
    [
        ("peek(@p1pl)", "peek(@p1pf)", "catch_scores"),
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


def started(atari, path, *options):
    """Build the game as one file, and start a game with the joystick."""
    command = ["build", str(EXAMPLE / "catcher.txt"), "-o", str(path), *options]
    result = CliRunner().invoke(main, command)
    assert (result.exit_code, result.stderr) == (0, "")
    # This disk has a loader and no D:, so the game has only what it carries.
    path.with_suffix(".atr").write_bytes(loader_disk(read_segments(path.read_bytes(), ""), ""))
    atari.run(path.with_suffix(".atr"), basic=False)
    atari.expect("PRESS THE BUTTON")
    with atari.hold(fire=True):
        atari.expect("LIVES 3")
    atari.wait_until(lambda: atari.players[1].shape)


@pytest.mark.parametrize("options", [[], ["--target", "native"]])
def test_as_one_file_it_plays_and_keeps_its_best_score(atari, tmp_path, options):
    started(atari, tmp_path / "game.xex", *options)
    for _ in range(3000):
        star, basket = atari.players[1].x, atari.players[0].x
        if "SCORE 0" not in atari.screen:
            break
        with atari.hold(stick="right" if star > basket + 4 else "left"):
            atari.wait(1)
    with atari.hold(stick="right"):
        atari.expect("PRESS THE BUTTON", timeout=6000)
    assert atari.screen.number_after("BEST") > 0


def test_as_machine_code_its_main_loop_turns_in_every_frame(atari, tmp_path):
    started(atari, tmp_path / "game.xex", "--target", "native")
    places = []
    for direction in ("left", "right"):
        with atari.hold(stick=direction):
            atari.wait(2)
            for _ in range(31):
                places.append(atari.players[0].x)
                atari.wait(1)
    # A turn that took two frames would show as a step of 0 and one of 4.
    steps = [after - before for before, after in pairwise(places)]
    assert steps[:30] + steps[31:] == [-2] * 30 + [2] * 30


def test_its_machine_code_is_what_its_source_gives(copy):
    subprocess.run(["cl65", "-t", "none", "draw_sprite.s", "-o", "fresh"], cwd=copy, check=True)
    assert (copy / "fresh").read_bytes() == (copy / "draw_sprite.bin").read_bytes()
