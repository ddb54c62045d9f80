"""Disks that boot the user's own DOS. No real DOS may be shipped, so these have noise for code."""

import pytest

from a8kit.disk import Disk, DiskError
from a8kit.files.building import build_disk
from support.disk_bench import saved
from support.disks import Sectors, contents, dos_disk, noise, word


def boot_sector(disk):
    return Sectors(disk).read(1)


def test_a_new_disk_gets_the_boot_code_and_the_dos_s_files_only():
    theirs = dos_disk("dos2")
    disk = Disk.formatted(density="enhanced", dos=theirs)
    assert contents(disk) == {name: theirs.read(name) for name in ("DOS.SYS", "DUP.SYS")}
    assert (disk.format, disk.check(), boot_sector(disk)[14:18]) == ("DOS 2.5", [], b"\1\4\0\x7d")
    assert disk.to_atr()[36:400] == theirs.to_atr()[36:400]


def test_mydos_is_told_the_size_of_sectors_and_links():
    disk = Disk.formatted(density="double", sectors=5000, dos=dos_disk("mydos"))
    record = boot_sector(disk)
    assert (disk.format, record[14:18], record[52]) == ("MyDOS", b"\2\4\0\xfd", 0xFF)


def test_spartados_is_loaded_from_wherever_its_file_goes():
    disk = Disk.formatted(sectors=2000, dos=dos_disk("sparta"))
    assert (list(contents(disk)), disk.check()) == (["X32G.DOS"], [])
    start = boot_sector(disk)[40:42]
    disk.rename("X32G.DOS", "SYS/NEW.DOS")
    disk.write("SYS/NEW.DOS", noise(20_000))
    assert boot_sector(disk)[40:42] == start != word(0)
    disk.remove("SYS/NEW.DOS")
    assert boot_sector(disk)[40:42] == word(0)


def test_the_boot_record_follows_dos_sys():
    disk = Disk.formatted(dos=dos_disk("dos2"))
    code = disk.read("DOS.SYS")
    disk.remove("DOS.SYS")
    assert boot_sector(disk)[14] == 0
    disk.write("X", b"x")
    disk.write("NEW", code)
    disk.rename("NEW", "DOS.SYS")
    assert (boot_sector(disk)[14:17], disk.check()) == (b"\1" + word(5), [])


@pytest.mark.parametrize(
    ("place", "data", "truth", "mended"),
    [
        ((1, 15), word(99), "from sector 99, but DOS.SYS starts at sector 4", b"\1\4\0"),
        ((1, 14), [0], "no DOS, but DOS.SYS starts at sector 4", b"\1\4\0"),
        ((1, 15), word(37), "from sector 37, but DOS.SYS starts at sector 4", b"\1\4\0"),
    ],
)
def test_a_boot_record_that_has_lost_its_dos_sys(place, data, truth, mended):
    sectors = Sectors(Disk.formatted(dos=dos_disk("dos2")))
    sectors.patch(*place, data)
    disk = sectors.disk()
    assert [finding.message.endswith(truth) for finding in disk.check()] == [True]
    assert disk.repair() == ["the boot record now loads DOS.SYS"]
    assert (boot_sector(disk)[14:17], disk.check()) == (mended, [])


def test_a_boot_record_whose_dos_is_gone():
    sectors = Sectors(dos_disk("dos2"))
    without = sectors.disk()
    without.remove("DOS.SYS")
    sectors.patch(2, 0, without.to_atr()[sectors.offset(2) :])
    assert [str(finding) for finding in sectors.disk().check()] == [
        "sector 1: the disk will not boot: it loads its DOS from sector 5, but no DOS is there"
    ]


def test_repair_keeps_a_dos_that_the_directory_does_not_list():
    sectors = Sectors(dos_disk("dos2"))
    sectors.patch(361, 16, b"\x80")
    disk = sectors.disk()
    assert (disk.check(), disk.repair(), disk.to_atr()) == ([], [], sectors.atr)


@pytest.mark.parametrize(
    ("maker", "options", "message"),
    [
        ("dos2", {"format": "sparta"}, "test.atr: its DOS reads the format dos2, not sparta"),
        ("dos2", {"density": "double"}, "boots only from sectors of 128 bytes"),
    ],
)
def test_a_disk_that_the_dos_could_not_boot_is_refused(maker, options, message):
    with pytest.raises(DiskError, match=message):
        Disk.formatted(dos=dos_disk(maker), **options)


@pytest.mark.parametrize(
    ("maker", "startup"),
    [("dos2", "AUTORUN.SYS"), ("mydos", "AUTORUN.AR0"), ("sparta", "STARTUP.BAT")],
)
def test_a_build_has_the_file_that_its_dos_runs_at_boot(tmp_path, maker, startup):
    (tmp_path / "game.lst").write_text("10 END\n")
    (tmp_path / "old").write_text("theirs")
    files = [f"{startup}={tmp_path}/old"]
    warnings = []
    atr = build_disk(tmp_path / "game.lst", files, dos=dos_disk(maker), warn=warnings.append)
    disk, old_name = Disk(atr), startup[:-3] + "OLD"
    assert disk.read(startup) != disk.read(old_name) == b"theirs"
    assert [str(it) for it in warnings] == [
        f"{startup}: it becomes {old_name}, so that it won't run at boot"
    ]
    disk.rename("GAME.BAS", "NEW")
    assert (disk.boot_program, disk.check()) == ("NEW", [])


def test_the_launcher_starts_basic_and_runs_the_program(atari, tmp_path):
    """A BASIC program stands in for the DOS: it waits for the launcher, and calls it."""
    launcher = Disk.formatted(dos=dos_disk("dos2"), run="GAME").read("AUTORUN.SYS")
    run_address, load_address = (int.from_bytes(launcher[at : at + 2], "little") for at in (6, 8))
    disk = Disk.formatted(bootable=True, run="LOADER")
    disk.write("GAME", saved('10 ? "LAUNCHED"'))
    wait_then_jump = [0xAD, 0x10, 6, 0xF0, 0xFB, 0x4C, *word(run_address)]
    pokes = ":".join(f"POKE {1536 + at},{byte}" for at, byte in enumerate(wait_then_jump))
    disk.write("LOADER", saved(f'10 {pokes}:POKE 1552,0\n20 ? "WAITING":X=USR(1536)'))
    (tmp_path / "d.atr").write_bytes(disk.to_atr())
    atari.run(tmp_path / "d.atr")
    atari.expect("WAITING")
    atari.wait(2)
    for address, byte in [*enumerate(launcher[12:], load_address), (1552, 1)]:
        atari.poke(address, byte)
    atari.expect("LAUNCHED")
