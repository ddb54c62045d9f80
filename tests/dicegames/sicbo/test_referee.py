import pytest
from click.testing import CliRunner

from dicegames.cli import main
from dicegames.sicbo.proof import proof_trials
from dicegames.sicbo.referee import game_trial
from support.games import altered, referee


@pytest.mark.parametrize("seed", [1, 2])
def test_a_whole_game(atari, seed):
    counts = referee(atari, "sicbo", game_trial(seed)).counts
    assert counts["games"] == 1
    assert counts["lights"] == 50 * counts["rolls"] > 0


def test_the_limits_meet_every_refusal_and_ending(atari):
    counts = referee(atari, "sicbo", proof_trials()[0]).counts
    assert sum(what.startswith("refused") for what in counts) == 5
    assert sum(what.startswith("ended") for what in counts) == 3


def test_a_part_of_the_exhaustive_run(atari):
    counts = referee(atari, "sicbo", proof_trials()[1]).counts
    assert counts["pay-outs"] == 44 * 50


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("HITS(9+A)=1:GOTO 1700", "HITS(9+A)=1", "lights, small: expected dim, actual on"),
        (
            "HITS(29+(LOW-1)*(12-LOW)/2+GAP)=1",
            "N=29+(LOW-1)*(12-LOW)/2+GAP:HITS(N)=HITS(N)+1",
            "account, pair ",
        ),
        ("DATA 50,18,14", "DATA 50,18,17", "expected PAYS 14 TO 1, actual PAYS 17 TO 1"),
        ("|50xz|18x", "|50xz|19x", "odds, total 5: expected 18, actual 19"),
        ("[c┬d┤[c┬e┤", "[c┬d┤[c┬e▎", "expected the label of a bet"),
        ("1505 IF STAKED=0 THEN 2445\n", "", "expected the screen for Betting"),
        ("POKE 710,DUSK:", "", "expected dim, actual off"),
    ],
    ids=[
        "small wins on a triple",
        "a pair is paid twice",
        "one wrong pay",
        "wrong odds on the table",
        "half a die is wrong",
        "a roll with no stake",
        "losers are not dimmed",
    ],
)
def test_the_referee_fails_a_wrong_listing(tmp_path, old, new, complaint):
    wrong = altered(tmp_path, "sicbo", old, new)
    result = CliRunner().invoke(main, ["verify", "sicbo", "--exhaustive", "--program", str(wrong)])
    assert result.exit_code == 1
    assert complaint in result.stderr
