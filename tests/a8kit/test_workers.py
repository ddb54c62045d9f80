"""A job that raises, kills its process or hangs costs only itself."""

import os
import subprocess
import sys
import tempfile
from subprocess import PIPE

from a8kit.workers import Lost, Workers


def test_the_other_jobs_are_done_and_nothing_is_left_behind(tmp_path, monkeypatch):
    monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    dies = "__import__('tempfile').mkdtemp() and __import__('os')._exit(1)"
    with Workers(2) as workers:
        answers = dict(workers.attempt(eval, ["1 / 0", dies, "1 + 1", dies + " ", "2 + 2"]))
    assert answers == {
        "1 / 0": Lost("a fault in a8kit: ZeroDivisionError: division by zero"),
        **dict.fromkeys([dies, dies + " "], Lost("the process that was working on it died")),
        "1 + 1": 2,
        "2 + 2": 4,
    }
    assert list(tmp_path.iterdir()) == []


def test_a_job_that_hangs_is_given_up():
    with Workers(1, job_seconds=0.5) as workers:
        ((_, answer),) = workers.attempt(eval, ["__import__('time').sleep(999)"])
    assert answer == Lost("the process that was working on it took over 0.5 seconds")


def test_a_killed_parent_leaves_no_worker_and_no_folder(tmp_path):
    job = "print(__import__('os').getpid(), flush=True) or __import__('time').sleep(999)"
    code = f"from a8kit.workers import Workers; list(Workers(2).in_order(eval, [{job!r}]))"
    environment = os.environ | {"TMPDIR": str(tmp_path)}
    with subprocess.Popen([sys.executable, "-c", code], stdout=PIPE, env=environment) as parent:
        assert parent.stdout.readline().strip().isdigit()
        assert len(list(tmp_path.iterdir())) == 1
        parent.kill()
        # The worker shares the pipe, so this returns only once the worker has ended.
        parent.communicate(timeout=30)
    assert list(tmp_path.iterdir()) == []
