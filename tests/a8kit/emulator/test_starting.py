"""What can be run, on which machines, and what a run leaves alone."""

import gzip
import os
import subprocess
import sys
from contextlib import closing

import pytest
from PIL import Image

from a8kit import A8Error, Atari, BasicError, build_disk, load_program
from a8kit.disk import Disk
from a8kit.emulator.atari800.configure import built_in_os, find_emulator, prepare
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.files.images import edit_image
from a8kit.files.settings import Settings

HELLO = '10 PRINT "HELLO ";6*7'
SAVE_NOTE = '10 OPEN #1,8,0,"D:NOTE":PRINT #1;"KEPT":CLOSE #1'


@pytest.mark.parametrize("form", ["listing", "tokenized", "loaded", "image", "xfd.gz", "member"])
def test_runs_a_program_in_any_form(atari, listing, tmp_path, form):
    source = listing(HELLO)
    image = build_disk(source)
    contents = {
        "tokenized": load_program(source).data,
        "image": image,
        "xfd.gz": gzip.compress(image[16:]),
        "member": image,
    }
    file = tmp_path / "no extension, é"
    file.write_bytes(contents.get(form, source.read_bytes()))
    atari.run({"loaded": load_program(source), "member": f"{file}:TEST.BAS"}.get(form, file))
    atari.expect("HELLO 42")


@pytest.mark.parametrize(("machine", "rom_at_c100"), [("xl", 1), ("800", 0)])
@pytest.mark.parametrize(("video", "pal_register"), [("ntsc", 15), ("pal", 1)])
def test_the_machine_is_the_one_asked_for(atari, start, machine, rom_at_c100, video, pal_register):
    start("10 R=PEEK(49408)<>255:P=PEEK(53268)", machine=machine, video=video)
    assert dict(atari.vars) == {"R": rom_at_c100, "P": pal_register}


@pytest.mark.parametrize(("options", "hit"), [({}, 2), ({"collisions": False}, 0)])
def test_collisions_are_detected_unless_given_up_for_speed(atari, start, tmp_path, options, hit):
    start(
        "10 POKE 53248,99:POKE 53249,99:POKE 53261,255:POKE 53262,255:POKE 704,52:POKE 623,1",
        "20 FOR I=1 TO 200:NEXT I:HIT=PEEK(53260)",
        **options,
    )
    assert atari.vars["HIT"] == hit
    atari.screenshot(tmp_path / "bar.png")
    with Image.open(tmp_path / "bar.png") as picture:
        assert picture.getpixel((118, 120)) == 52


def test_the_probe_takes_none_of_the_programs_memory(atari, start):
    start("10 FOR I=1536 TO 1791:S=S+PEEK(I):POKE I,255:NEXT I:PRINT S;RND(0)<1;PEEK(106)")
    atari.expect("01160")


def test_boot_gives_basics_prompt_and_a_disk(atari, listing):
    atari.boot(files=[f"HELLO.BAS={listing(HELLO)}"])
    atari.enter('RUN "D:HELLO.BAS"')
    atari.expect("HELLO 42")


def test_further_drives(atari, start, tmp_path):
    disk = Disk.blank()
    disk.write("DATA", b"FROM TWO\x9b")
    (tmp_path / "two.atr").write_bytes(disk.to_atr())
    start('10 DIM A$(9):OPEN #1,4,0,"D2:DATA":INPUT #1,A$:PRINT A$', drives=[tmp_path / "two.atr"])
    atari.expect("FROM TWO")


def test_the_real_serial_protocol_is_slower(atari, start):
    frames = []
    for sio_patch in (True, False):
        start(HELLO, sio_patch=sio_patch)
        atari.expect("HELLO 42")
        frames.append(atari.frame)
    assert frames[1] > 5 * frames[0]


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_runs_on_roms_from_files(atari, listing, tmp_path, machine):
    """The ROMs are the emulator's own, changed just enough to tell."""
    with closing(Monitor(Settings(machine="800"))) as monitor:
        basic_rom = monitor.memory[0xA000:0xC000].replace(b"Ready", b"Howdy")
    os_rom = bytearray(built_in_os(find_emulator(), machine))
    os_rom[0xE000 - 0x10000] = 85
    roms = {"os_rom": tmp_path / "os.rom", "basic_rom": tmp_path / "basic.rom"}
    roms["os_rom"].write_bytes(os_rom)
    roms["basic_rom"].write_bytes(basic_rom)
    atari.run(listing("10 PRINT PEEK(57344)"), machine=machine, **roms)
    atari.wait_for_prompt()
    assert atari.screen.text.split() == ["85", "Howdy"]


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_an_emulator_that_could_download_roms_is_always_given_an_os(tmp_path, machine):
    newest = find_emulator()._replace(version=(7, 1, 2))
    command = prepare(tmp_path, newest, Settings(machine=machine), [])
    assert command[command.index("-xl-rev" if machine == "xl" else "-800-rev") + 1] == "custom"
    with closing(Monitor(Settings(machine=machine))) as monitor:
        # The emulator's own patches are all below $F000.
        assert (tmp_path / "os.rom").read_bytes()[-0x1000:] == monitor.memory[-0x1000:]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"machine": "c64"}, "must be 'xl', 'xe' or '800'"),
        ({"video": "secam"}, "must be 'ntsc' or 'pal'"),
        ({"os_rom": "nowhere.rom"}, "nowhere.rom: cannot read it"),
        ({"basic_rom": os.devnull}, "a BASIC ROM has 8,192 bytes, not 0"),
    ],
)
def test_bad_options_are_refused(start, options, message):
    with pytest.raises(A8Error, match=message):
        start(HELLO, **options)


def test_a_machine_that_is_off_says_so(atari):
    with pytest.raises(A8Error, match=r"call run\(\) or boot\(\) first"):
        atari.expect("ANYTHING")


def test_works_without_pytest_and_switches_off(listing):
    with Atari(video="pal") as atari:
        atari.run(listing(HELLO))
        atari.expect("HELLO 42")
        assert "pal" in atari.report()
    assert not atari.is_on


def test_the_program_writes_to_a_copy_of_the_image(atari, listing, tmp_path):
    image = tmp_path / "game.atr"
    image.write_bytes(original := build_disk(listing(SAVE_NOTE)))
    atari.run(image)
    atari.wait_for_prompt()
    written = Disk(atari.disk_image())
    assert (written.read("NOTE"), written.check()) == (b"KEPT\x9b", [])
    assert image.read_bytes() == original
    with pytest.raises(A8Error, match="no disk in drive 2"):
        atari.disk_image(2)


def test_looking_at_the_disk_does_not_disturb_the_run(atari, start):
    def ending(look):
        start('10 OPEN #1,8,0,"D:N":FOR I=1 TO 400:PRINT #1;RND(0):NEXT I:CLOSE #1:PRINT PEEK(20)')
        for _ in range(5):
            atari.wait(7)
            if look:
                atari.disk_image()
        atari.wait_for_prompt()
        return atari.screen, atari.disk_image()

    assert ending(look=True) == ending(look=False)


def test_a_write_protected_disk(atari, start):
    start(SAVE_NOTE, write_protect=True)
    with pytest.raises(BasicError, match="error 144"):
        atari.wait_for_prompt()


def test_a_disk_whose_header_protects_it_is_never_written(atari, start, tmp_path):
    path, image = tmp_path / "second.atr", bytearray(Disk.blank().to_atr())
    errors = []
    # Runs of one kind share a saved state and an emulator, which must not pass the protection on.
    for is_protected in (False, False, True, True, False):
        image[15] = is_protected
        path.write_bytes(image)
        start('10 TRAP 20:OPEN #1,8,0,"D2:N":CLOSE #1:END', "20 E=PEEK(195)", drives=[path])
        atari.wait_for_prompt()
        errors.append(atari.vars["E"])
    assert errors == [0, 0, 144, 144, 0]
    image[15] = True
    path.write_bytes(image)
    with pytest.raises(A8Error, match="write-protected"), edit_image(path):
        pass


def test_a_cartridge_with_a_wrong_checksum_is_refused_for_that(atari, tmp_path):
    header = b"CART" + (1).to_bytes(4) + (7).to_bytes(4) + bytes(4)
    (tmp_path / "bad.car").write_bytes(header + bytes(0x2000))
    with pytest.raises(A8Error, match="checksum is wrong"):
        atari.run(tmp_path / "bad.car")


@pytest.mark.parametrize("device", ["H:X", "H1:X", "H6:X", "R:"])
def test_a_guest_has_no_way_to_the_host(atari, start, device):
    start(f'10 OPEN #1,8,0,"{device}":PRINT #1;"OUT":CLOSE #1')
    with pytest.raises(BasicError) as caught:
        atari.wait_for_prompt()
    assert caught.value.number == 130


def test_a_run_leaves_nothing_at_home_in_the_folder_or_in_tmp(listing, tmp_path):
    program = listing(SAVE_NOTE)
    home, here, temporary = folders = [tmp_path / name for name in ("home", "here", "t m p é")]
    for folder in folders:
        folder.mkdir()
    # The user's own settings would turn the machine into something else.
    (home / ".atari800.cfg").write_text(theirs := "Atari 800 Emulator\nMACHINE_TYPE=Atari 5200\n")
    subprocess.run(
        [sys.executable, "-c", "from a8kit.cli import main; main()", "run", program],
        cwd=here,
        env={**os.environ, "HOME": str(home), "TMPDIR": str(temporary)},
        check=True,
    )
    assert [path.name for folder in folders for path in folder.iterdir()] == [".atari800.cfg"]
    assert (home / ".atari800.cfg").read_text() == theirs
