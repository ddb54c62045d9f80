"""The disks in release_1_0/ are as that release's `dicegames disk` wrote them, but compressed."""

import gzip
import json
from pathlib import Path

from click.testing import CliRunner

from dicegames.cli import main


def old_disk(folder, game):
    packed = Path(__file__).with_name("release_1_0") / f"{game}.atr.gz"
    disk = folder / packed.stem
    disk.write_bytes(gzip.decompress(packed.read_bytes()))
    return disk


def test_its_high_rollers_passes_the_referee(tmp_path):
    disk = str(old_disk(tmp_path, "highrollers"))
    result = CliRunner().invoke(main, ["verify", "highrollers", "--program", disk, "--json"])
    report = json.loads(result.stdout)
    assert report["passed"], report["mismatch"]
    assert report["counts"]["games"] == 1


def test_its_sic_bo_plays(tmp_path, atari):
    atari.run(old_disk(tmp_path, "sicbo"))
    for key in ("START", "N", "M"):
        atari.press(key)
    atari.expect("SMALL")
