"""A job that raises, kills its process or hangs costs only itself."""

import tempfile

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
