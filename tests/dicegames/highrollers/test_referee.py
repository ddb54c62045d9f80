import json
import shlex
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from dicegames.cli import main
from dicegames.highrollers.proof import proof_trials
from dicegames.highrollers.referee import game_trial
from support.games import altered, referee

HERE = Path(__file__).parent


def verify(*arguments):
    return CliRunner().invoke(main, ["verify", "highrollers", *map(str, arguments)])


def test_games_for_2_to_8_players_meet_every_rule(atari):
    counts = Counter()
    for seed in range(7):
        counts += referee(atari, "highrollers", game_trial(seed)).counts
        assert atari.vars["SEATS"] == (2 if seed % 3 == 2 else 2 + seed)
    assert counts["games"] == counts["won"] == 7
    assert counts.keys() >= {
        *("no points", "went over", "illegal move", "too little to open", "opened", "banked"),
        *("computer moves", "START", "SELECT", "OPTION"),
    }


@pytest.mark.parametrize(
    ("name", "counted", "count"),
    [("passing the dice", "passes", 105), ("positions, part 1", "transitions", 300)],
)
def test_a_part_of_the_exhaustive_run(atari, name, counted, count):
    trial = next(trial for trial in proof_trials() if trial.name == name)
    assert referee(atari, "highrollers", trial).counts[counted] == count


@pytest.mark.parametrize(
    ("old", "new", "complaint"),
    [
        ("SCORE=SCORE+1000", "SCORE=SCORE+500", "turn: expected"),
        ("LEAST=500", "LEAST=400", "prompt: expected roll, actual roll or bank"),
        (":IF TOTAL>3000 THEN GOSUB 2500:GOTO 1500", "", "event: expected went over"),
        ("SEAT=SEAT+1:IF SEAT>SEATS THEN SEAT=1", "SEAT=SEAT-1:IF SEAT<1 THEN SEAT=SEATS", "seat:"),
        ("BANKING=TURN>500", "BANKING=TURN>200", "actual"),
        ('? WHO$;" BANKS "', '? "ZED BANKS "', "named: expected"),
        ('IF TURN THEN ? "YOU NEED', 'IF TURN=0 THEN ? "YOU NEED', "points: expected"),
        ("1340 TURN=TURN+SCORE", "1340 TURN=TURN/0", "BASIC error 11 at line 1340"),
    ],
    ids=["bonus", "opening", "no bust", "turn order", "computer", "name", "reason", "error"],
)
def test_the_referee_fails_a_wrong_listing(tmp_path, old, new, complaint):
    result = verify("--program", altered(tmp_path, "highrollers", old, new), "--games", 8)
    assert result.exit_code == 1
    assert complaint in result.stderr


def test_a_mismatch_shows_its_story_and_a_command_that_repeats_it(tmp_path):
    folder = tmp_path / "my games"
    folder.mkdir()
    wrong = altered(folder, "highrollers", "SCORE=SCORE+50", "SCORE=SCORE+100")
    report = verify("--program", wrong, "--seed", 40, "--games", 3, "--video", "pal").stderr
    for part in ("expected", "actual", "│   PLAYER", "seed: 4", "moves: seat ANNA", "rolls "):
        assert part in report
    command = shlex.split(report.partition("repeat it with: ")[2])
    assert command[:3] == ["dicegames", "verify", "highrollers"]
    assert json.loads(verify(*command[3:], "--json").stdout) == {
        "passed": False,
        "mismatch": report.rstrip(),
    }


def test_another_listing_is_refereed_through_its_own_table():
    result = verify("--program", HERE / "BARE.BAS", "--table", HERE / "bare_table.py", "--games", 3)
    assert result.exit_code == 0, result.output
    assert "3  games" in result.stdout


def test_another_listing_can_fail_too(tmp_path):
    wrong = tmp_path / "WRONG.BAS"
    wrong.write_text((HERE / "BARE.BAS").read_text().replace("<500", "<50"))
    result = verify("--program", wrong, "--table", HERE / "bare_table.py", "--exhaustive")
    assert "banks: expected" in result.stderr


@pytest.mark.parametrize(
    ("source", "complaint"),
    [
        (None, "cannot load it"),
        ("def", "cannot load it"),
        ("oops", "NameError"),
        ("from dicegames.highrollers import Table", "but found 0"),
        ("from dicegames.highrollers import Table\nclass T(Table): ...", "pass_title and read"),
    ],
)
def test_a_bad_table_file_is_explained(tmp_path, source, complaint):
    if source:
        (tmp_path / "table.py").write_text(source)
    result = verify("--table", tmp_path / "table.py")
    assert result.exit_code == 1
    assert complaint in result.stderr
