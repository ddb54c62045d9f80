import os
import stat

import pytest

from a8kit import A8Error
from a8kit.files.file import SizeLimit, open_file
from a8kit.files.host import write_file


def test_a_file_may_reach_its_limit_but_not_pass_it(tmp_path):
    (tmp_path / "f").write_bytes(b"12345")
    assert open_file(tmp_path / "f", SizeLimit(5, "a test")).data == b"12345"
    with pytest.raises(A8Error, match="f: too large: the limit for a test is 4 bytes"):
        open_file(tmp_path / "f", SizeLimit(4, "a test"))


def test_an_endless_input_is_refused():
    with pytest.raises(A8Error, match="too large"):
        open_file("/dev/zero", SizeLimit(1000, "a test"))


@pytest.mark.parametrize(("name", "cause"), [("no/f", "No such file"), (".", "Is a directory")])
def test_the_system_s_reason_is_passed_on(tmp_path, name, cause):
    with pytest.raises(A8Error, match=f"cannot read it: {cause}"):
        open_file(tmp_path / name, SizeLimit(9, "a test"))
    with pytest.raises(A8Error, match=f"cannot write it: {cause}"):
        write_file(tmp_path / name, b"")


@pytest.mark.posix
def test_a_replaced_file_keeps_its_mode_and_the_link_to_it(tmp_path):
    real, link = tmp_path / "real", tmp_path / "link"
    real.write_bytes(b"old")
    real.chmod(0o640)
    link.symlink_to(real)
    write_file(link, b"new")
    assert (real.read_bytes(), stat.S_IMODE(real.stat().st_mode)) == (b"new", 0o640)
    assert link.is_symlink()
    assert sorted(os.listdir(tmp_path)) == ["link", "real"]


@pytest.mark.posix
def test_a_pipe_is_written_to_and_not_replaced(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with open(os.open(tmp_path / "pipe", os.O_RDONLY | os.O_NONBLOCK), "rb") as reader:
        write_file(tmp_path / "pipe", b"data")
        assert reader.read() == b"data"
