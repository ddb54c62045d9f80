import re
import shutil
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[3] / "docs" / "model"


@pytest.fixture
def game(pytester):
    shutil.copytree(EXAMPLE, pytester.path, dirs_exist_ok=True)
    return pytester.path / "pig.lst"


def test_the_example_passes(game, pytester):
    pytester.runpytest_subprocess("--hypothesis-seed=1").assert_outcomes(passed=1)


def test_a_broken_rule_is_shrunk_to_two_moves(game, pytester):
    game.write_text(game.read_text().replace("TURN:TURN=0", "TURN"))
    result = pytester.runpytest_subprocess("--hypothesis-seed=1")
    moves = re.findall(r"(?m)^E +state\.((?:roll|bank).*)", result.stdout.str())
    assert moves == ["roll(die=2)", "bank_the_turn()"]
