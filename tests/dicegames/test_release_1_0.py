"""The disks in release_1_0/ are as that release's `dicegames disk` wrote them, but compressed."""

import gzip
import json
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import Atari
from dicegames.cli import main
from dicegames.sicbo.proof import proof_trials
from dicegames.trials import Subject, run_trial


def old_disk(folder, game):
    packed = Path(__file__).with_name("release_1_0") / f"{game}.atr.gz"
    disk = folder / packed.stem
    disk.write_bytes(gzip.decompress(packed.read_bytes()))
    return disk


@pytest.mark.parametrize("game", ["highrollers", "sicbo"])
def test_its_disks_still_pass_the_referee(tmp_path, game):
    arguments = ["verify", game, "--program", str(old_disk(tmp_path, game)), "--json"]
    report = json.loads(CliRunner().invoke(main, arguments).stdout)
    assert report["passed"], report["mismatch"]
    assert report["counts"]["games"] == 1


def test_its_sic_bo_keeps_the_limits_and_may_roll_with_no_stake(tmp_path):
    subject = Subject(old_disk(tmp_path, "sicbo"), "dicegames verify sicbo")
    with Atari() as atari:
        counts = run_trial(proof_trials()[0], subject, atari).counts
    assert sum(what.startswith("refused") for what in counts) == 4
    assert "refused: no bets to roll for" not in counts
