"""Disk images as files on the host."""

import gzip
import os
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor

import pytest

from a8kit import A8Error, open_image, save_image
from a8kit.disk import Disk
from a8kit.files.extraction import extract_all
from a8kit.files.file import open_file
from a8kit.files.images import create_image, edit_image
from support.disks import TREE, Sectors, contents, disk_with, noise, sparta_disk

# The system stops this process's writing half-way through the image.
PUT_WITH_LITTLE_ROOM = """
import resource, signal, sys
from a8kit.cli import main
signal.signal(signal.SIGXFSZ, getattr(signal, sys.argv[1]))
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (46_000, 46_000))
main(["disk", "put", "d.atr", "NEW"])
"""


@pytest.fixture
def image(tmp_path):
    path = tmp_path / "d.atr"
    path.write_bytes(disk_with({"OLD": noise(500)}).to_atr())
    return path


def saved_files(folder):
    paths = (path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


def put_with_little_room(image, on_signal):
    (image.parent / "NEW").write_bytes(b"new")
    command = [sys.executable, "-B", "-c", PUT_WITH_LITTLE_ROOM, on_signal]
    return subprocess.run(command, cwd=image.parent, capture_output=True, text=True, timeout=60)


@pytest.mark.posix
def test_an_edit_killed_half_way_leaves_the_old_image_whole_and_unlocked(image):
    before = image.read_bytes()
    assert put_with_little_room(image, "SIG_DFL").returncode == -signal.SIGXFSZ
    assert image.read_bytes() == before
    with edit_image(image) as disk:
        disk.remove("OLD")
    assert contents(open_image(image)) == {}


@pytest.mark.posix
def test_an_edit_that_cannot_be_written_says_so_and_leaves_nothing_behind(image):
    before = image.read_bytes()
    result = put_with_little_room(image, "SIG_IGN")
    assert (result.returncode, result.stderr) == (1, "d.atr: cannot write it: File too large\n")
    assert saved_files(image.parent) == {"d.atr": before, "NEW": b"new"}


def test_edits_at_the_same_time_are_all_kept(image):
    def add(name):
        with edit_image(image) as disk:
            disk.write(name, name.encode())

    names = [f"F{number}" for number in range(16)]
    with ThreadPoolExecutor(8) as pool:
        list(pool.map(add, names))
    assert set(contents(open_image(image))) == {"OLD", *names}


@pytest.mark.parametrize(
    ("name", "gzipped", "header_size"),
    [("d", False, 16), ("d.XFD", False, 0), ("d.atr.gz", True, 16), ("d.xfz", True, 0)],
)
def test_a_new_image_s_name_chooses_its_container(tmp_path, name, gzipped, header_size):
    create_image(tmp_path / name, Disk.blank())
    data = (tmp_path / name).read_bytes()
    assert (gzip.decompress(data) if gzipped else data) == Disk.blank().to_atr()[16 - header_size :]
    assert open_file(tmp_path / name).is_disk


def test_an_image_is_told_by_content(tmp_path, image):
    (tmp_path / "text.atr").write_text("10 END\n")
    assert not open_file(tmp_path / "text.atr").is_disk
    assert not open_file(f"{image}:OLD").is_disk


def test_extraction_makes_subdirectories_and_can_be_repeated(tmp_path):
    for _ in range(2):
        assert not any(
            each.problem for each in extract_all(sparta_disk().disk(), tmp_path / "a" / "b")
        )
    assert saved_files(tmp_path / "a" / "b") == TREE


def test_extraction_saves_what_it_can_and_names_the_rest(tmp_path):
    sectors = Sectors(disk_with({"CUT": noise(300), "GONE": b"g", "WHOLE": b"w"}))
    sectors.link(5, 999)
    sectors.patch(361, 19, [1])
    for lost in (6, 7):
        sectors.patch(lost, 0, bytes(128))
    cut, gone, whole = (each.problem for each in extract_all(sectors.disk(), tmp_path))
    assert saved_files(tmp_path) == {"CUT.partial": noise(300)[:250], "WHOLE": b"w"}
    assert cut.startswith("sector 5: CUT leads to sector 999, beyond the image's end; saved 250")
    assert gone == "sector 361: GONE leads to sector 1, a boot sector; nothing could be saved"
    assert whole is None


def test_extraction_replaces_a_different_file_only_when_told_to(tmp_path):
    (tmp_path / "A").write_bytes(b"mine")
    disk = disk_with({"A": b"a", "B": b"b"})
    assert "exists already" in extract_all(disk, tmp_path)[0].problem
    assert saved_files(tmp_path) == {"A": b"mine", "B": b"b"}
    extract_all(disk, tmp_path, replace=True)
    assert saved_files(tmp_path) == {"A": b"a", "B": b"b"}


@pytest.mark.posix
def test_no_name_and_no_link_leads_out_of_the_folder(tmp_path):
    folder, outside = tmp_path / "folder", tmp_path / "outside"
    folder.mkdir()
    outside.mkdir()
    (folder / "SUB").symlink_to(outside)
    sectors = sparta_disk()
    sectors.patch(6, 23 + 6, b"../EVIL    ")
    extract_all(sectors.disk(), folder, replace=True)
    assert saved_files(tmp_path) == {"folder/%2E%2E%2FEVIL": TREE["TOP.TXT"]}


@pytest.mark.posix
def test_only_an_ordinary_file_is_edited(tmp_path):
    os.mkfifo(tmp_path / "pipe")
    with pytest.raises(A8Error, match="ordinary file"), edit_image(tmp_path / "pipe"):
        pass


@pytest.mark.parametrize("name", ["a.atr", "a.xfd", "a.atr.gz"])
def test_save_image_takes_an_image_in_any_container_and_nothing_else(tmp_path, name):
    path = tmp_path / name
    save_image(path, Disk.blank().to_atr())
    first = path.read_bytes()
    save_image(path, open_image(path).to_bytes())
    with pytest.raises(A8Error):
        save_image(path, b"not an image")
    assert path.read_bytes() == first
