import json

import pytest
from click.testing import CliRunner

from a8kit import open_image
from dicegames.cli import main


def dicegames(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


@pytest.mark.parametrize(
    ("game", "programs"),
    [([], {"MENU.BAS", "HIROLLER.BAS", "SICBO.BAS"}), (["sicbo"], {"SICBO.BAS"})],
)
def test_disk_needs_no_emulator_and_gives_the_same_bytes(tmp_path, monkeypatch, game, programs):
    monkeypatch.setenv("PATH", "")
    images = [tmp_path / "one.atr", tmp_path / "two.atr"]
    assert [dicegames("disk", *game, "-o", image).exit_code for image in images] == [0, 0]
    assert images[0].read_bytes() == images[1].read_bytes()
    assert {it.name for it in open_image(images[0]).files("*.BAS")} == programs


def test_disk_explains_a_folder_that_is_not_there(tmp_path):
    result = dicegames("disk", "-o", tmp_path / "missing" / "games.atr")
    assert result.exit_code == 1
    assert "cannot write it" in result.stderr


def test_verify_prints_the_last_screen_and_the_verdict():
    result = dicegames("verify", "highrollers", "--seed", 7)
    assert result.exit_code == 0
    assert "WINS!" in result.stdout
    assert "▐◘" in result.stdout or "▐█◘█▌" in result.stdout
    assert result.stdout.endswith("PASS: every screen agreed with the rules\n")


def test_verify_prints_sic_bos_dice_as_their_numbers():
    assert "│|1&2 |1&3 |1&4 |1&5 |1&6 |2&3 |2&4 |2&5 │" in dicegames("verify", "sicbo").stdout


def test_verify_reports_as_json():
    report = json.loads(dicegames("verify", "sicbo", "--games", 2, "--json").stdout)
    assert (report["passed"], report["counts"]["games"]) == (True, 2)


def test_verify_names_a_missing_program_once():
    result = dicegames("verify", "sicbo", "--games", 2, "--program", "nowhere.bas")
    assert result.exit_code == 1
    assert result.stderr == "nowhere.bas: cannot read it: No such file or directory\n"


def test_sic_bo_odds():
    rows = [line.split() for line in dicegames("odds", "sicbo").stdout.splitlines()]
    assert ["total", "5", "6", "2.78", "30", "13.89", "18", "47.22"] in rows
    report = json.loads(dicegames("odds", "sicbo", "--json").stdout)
    assert len(report) == 50
    assert report[-1]["macau"] == {"pays": [1, 2, 3], "edge_percent": 7.87}


def test_high_rollers_odds():
    text = dicegames("odds", "highrollers").stdout
    for figure in ("156/216 = 13/18", "1700 or less", "168/216 = 7/9", "0.517434", " 2750 ···█·"):
        assert figure in text
    report = json.loads(dicegames("odds", "highrollers", "--json").stdout)
    assert report["one_roll"]["2900"]["wins"] == "5/18"
    assert report["banks_at"]["2750"] == [150]


def test_roll_or_bank():
    assert dicegames("odds", "highrollers", "--turn", 500).stdout.startswith("Bank.")
    assert "illegal" in dicegames("odds", "highrollers", "--turn", 450).stdout
    result = dicegames("odds", "highrollers", "--bank", 2950, "--opponent", 2950, "--json")
    assert json.loads(result.stdout) == {
        "move": "roll",
        "one_roll": {"wins": "2/9", "goes_on": "0", "busts": "7/9"},
        "turns_to_finish": {"roll": 4.5, "bank": None},
        "chance_to_win": {"roll": 0.5625, "bank": None},
    }


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        ("odds sicbo --bank 500", 2, "--bank"),
        ("verify sicbo --table x.py", 2, "--table is for highrollers only"),
        ("verify craps", 2, "'craps' is not one of"),
        ("odds highrollers --bank 75", 1, "75"),
    ],
)
def test_bad_arguments(arguments, status, cause):
    result = dicegames(*arguments.split())
    assert (result.exit_code, result.stdout) == (status, "")
    assert cause in result.stderr
