import json
import multiprocessing
import pickle
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import A8Error, in_parallel, workers
from a8kit.disk import DamagedFileError
from dicegames.cli import main
from dicegames.highrollers import proof as high_rollers
from dicegames.sicbo import proof as sic_bo
from support import jobs

BARE = Path(__file__).with_name("highrollers")


@pytest.fixture(autouse=True, params=["fork", "spawn"])
def two_workers(monkeypatch, request):
    """Linux forks them, and macOS spawns them."""
    monkeypatch.setattr(workers, "core_count", lambda: 2)
    usual = multiprocessing.get_start_method()
    multiprocessing.set_start_method(request.param, force=True)
    yield
    multiprocessing.set_start_method(usual, force=True)


def test_workers_start_in_the_way_that_the_platform_chooses(monkeypatch):
    monkeypatch.setattr(jobs, "changed_by_the_parent", True)
    inherited = list(in_parallel(jobs.is_forked, range(2)))
    assert inherited == [multiprocessing.get_start_method() == "fork"] * 2


def test_results_come_in_order():
    assert list(in_parallel(jobs.square, range(5))) == [0, 1, 4, 9, 16]


def test_the_first_error_arrives_whole_and_ends_the_other_jobs():
    with pytest.raises(DamagedFileError, match="broken") as caught:
        list(in_parallel(jobs.fail_first_and_hang_after, range(4)))
    assert caught.value.salvaged == b"what is left"


def test_a_worker_that_dies_is_reported():
    with pytest.raises(A8Error, match="the process that was working on it died"):
        list(in_parallel(jobs.die, range(2)))


@pytest.mark.parametrize(
    "arguments",
    [["sicbo"], ["highrollers", f"--program={BARE}/BARE.BAS", f"--table={BARE}/bare_table.py"]],
    ids=["a shipped listing", "a user's table"],
)
def test_trials_reach_the_workers(arguments):
    result = CliRunner().invoke(main, ["verify", *arguments, "--games=2", "--json"])
    assert json.loads(result.stdout)["counts"]["games"] == 2


def test_the_proofs_can_be_sent_to_a_worker():
    trials = [*high_rollers.proof_trials(), *sic_bo.proof_trials()]
    assert [it.name for it in pickle.loads(pickle.dumps(trials))] == [it.name for it in trials]
