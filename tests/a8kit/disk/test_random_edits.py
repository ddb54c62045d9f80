"""Seeded random edits match a model, on every file system that can be written."""

import os
import random

import pytest

from a8kit.disk import Disk, DiskError
from support.disks import contents

STEPS = int(os.environ.get("A8KIT_TEST_ROUNDS", 1)) * 200
NAMES = ["A", "B.BAS", "C", "D.1", "LONGNAME.EXT", *(f"F{number}" for number in range(9))]
DIRECTORIES = ["", "", "X/", "Y/", "X/Z/"]


class Model:
    """Paths and their bytes, with None for a directory. Each method says if it is allowed."""

    def __init__(self, files=(), locked=()):
        self.files, self.locked = dict(files), set(locked)

    def write(self, path, data):
        self._make_parents(path)
        self.files[path] = data
        return path not in self.locked

    def remove(self, path):
        is_allowed = path in self.files and path not in self.locked and not self._inside(path)
        self.files.pop(path, None)
        return is_allowed

    def rename(self, path, new):
        if path not in self.files or path in self.locked or new.startswith(path + "/"):
            return False
        if new in self.files:
            return new == path
        self._make_parents(new)
        for old in [path, *self._inside(path)]:
            self.files[new + old.removeprefix(path)] = self.files.pop(old)
            if old in self.locked:
                self.locked ^= {old, new + old.removeprefix(path)}
        return True

    def lock(self, path, locked):
        self.locked = self.locked | {path} if locked else self.locked - {path}
        return path in self.files

    def _inside(self, path):
        return [it for it in self.files if it.startswith(path + "/")]

    def _make_parents(self, path):
        while path := path.rpartition("/")[0]:
            self.files[path] = None


def random_edit(chance, model, directories, capacity):
    def new_path():
        return chance.choice(directories) + chance.choice(NAMES)

    old_path = chance.choice([*model.files, new_path()])
    is_directory = model.files.get(old_path, b"") is None
    size = chance.choice([0, 1, 125, 128, 253, 256, 62 * 128, 126 * 256, capacity // 3, 999])
    target = chance.choice(["W", "X", "Y", "X/Z", "Y/Z"]) if is_directory else new_path()
    return chance.choice(
        [
            *[("write", new_path(), chance.randbytes(size + chance.randrange(2)))] * 4,
            *[("remove", old_path)] * 2,
            ("rename", old_path, target),
            ("lock", old_path, chance.random() < 0.3),
        ]
    )


@pytest.mark.parametrize(
    ("format", "density", "sectors"),
    [
        *(("dos2", density, None) for density in ("single", "enhanced", "double")),
        *(("mydos", *size) for size in [("single", 720), ("single", 1040), ("double", 2100)]),
        *(("sparta", *size) for size in [("single", 1100), ("double", 720)]),
    ],
)
def test_random_edits(format, density, sectors):
    chance, model = random.Random(f"{format} {density} {sectors}"), Model()
    disk = Disk.formatted(format, density, sectors=sectors)
    directories = [""] if format == "dos2" else DIRECTORIES
    capacity, full_disks = disk.free_sectors * disk.sector_size, 0
    for step in range(STEPS):
        verb, *arguments = random_edit(chance, model, directories, capacity)
        before, expected = disk.to_bytes(), Model(model.files, model.locked)
        is_allowed = getattr(expected, verb)(*arguments)
        try:
            getattr(disk, verb)(*arguments)
            refusal = None
        except DiskError as error:
            refusal = str(error)
        if refusal:
            assert "does not fit" in refusal or not is_allowed, (step, refusal)
            assert disk.to_bytes() == before
            full_disks += is_allowed
            continue
        assert is_allowed, (step, verb)
        if verb == "remove" and model.files[arguments[0]] is not None and step % 3 == 0:
            undelete_if_whole(disk, arguments[0], model.files[arguments[0]], expected)
        model = expected
        if step % 5 == 0:
            assert_same(Disk(disk.to_bytes()), model)
    assert_same(disk, model)
    assert full_disks


def undelete_if_whole(disk, path, data, model):
    """An earlier file of the name, or in the same sectors, leaves a doubt."""
    namesakes = [file for file in disk.deleted_files() if file.name.partition("~")[0] == path]
    if len(namesakes) == 1 and "may have been" not in (namesakes[0].damage or ""):
        disk.undelete(path)
        model.files[path] = data


def assert_same(disk, model):
    assert contents(disk) == {path: it for path, it in model.files.items() if it is not None}
    listed = {file.name: file.locked for file in disk.files()}
    assert listed == {path: path in model.locked for path in model.files}
    assert disk.check() == []


@pytest.mark.parametrize(("format", "free"), [("mydos", 65_491), ("sparta", 65_498)])
def test_a_disk_of_16_mb_is_filled_to_its_last_sector(format, free):
    disk = Disk.formatted(format, "double", sectors=65_535)
    assert disk.free_sectors == free
    size = free * 253 if format == "mydos" else (free - 516) * 256
    data = random.Random(0).randbytes(size)
    disk.write("ALL", data)
    assert (disk.free_sectors, disk.check(), disk.read("ALL") == data) == (0, [], True)
