"""A failure keeps what is needed to mend it."""

import pytest
from PIL import Image

from a8kit import BasicError, JamError, RunError
from a8kit.disk import Disk
from a8kit.emulator.atari800 import monitor
from support.machine_code import machine_code

JAMS = (
    '10 OPEN #1,8,0,"D:SCORES":PRINT #1;"KEPT":CLOSE #1',
    '20 N=7:SETCOLOR 2,3,4:PRINT "LAST WORDS":POKE 1540,2:X=USR(1540)',
)


def test_a_jam_keeps_the_screen_the_variables_the_picture_and_the_disk(atari, start, tmp_path):
    start(*JAMS)
    with pytest.raises(JamError, match=r"(?s)jammed .* at \$0604 in line 20.*LAST WORDS") as caught:
        atari.wait_for_prompt()
    assert (caught.value.address, caught.value.line, atari.vars["N"]) == (0x604, 20, 7)
    assert Disk(atari.disk_image()).read("SCORES") == b"KEPT\x9b"
    atari.screenshot(tmp_path / "jam.png")
    with Image.open(tmp_path / "jam.png") as picture:
        assert picture.getpixel((160, 120)) == 0x34
    with pytest.raises(JamError):
        atari.wait(1)


def test_a_snapshot_brings_a_jammed_machine_back(atari, start):
    start("5 INPUT A:IF A THEN 30", *JAMS, '30 PRINT "SPARED"')
    asking = atari.snapshot()
    with pytest.raises(JamError):
        atari.enter("0"), atari.wait_for_prompt()
    atari.restore(asking)
    atari.enter("1")
    atari.expect("SPARED")


def test_a_jam_on_a_host_that_cannot_look_into_the_emulator(atari, start, monkeypatch):
    monkeypatch.setattr(monitor, "find_jam", lambda *_: None)
    start(*JAMS)
    with pytest.raises(JamError, match="jammed"):
        atari.wait_for_prompt()
    assert Disk(atari.disk_image()).read("SCORES") == b"KEPT\x9b"


def test_a_timeout_inside_usr_gives_the_address(atari, start):
    start(*machine_code("68 ea 4c0206"))
    with pytest.raises(RunError, match=r"still running in line 3, inside USR\(1536\) at \$0602"):
        atari.wait_for_prompt(timeout=200)


def test_a_basic_error_shows_its_statements_variables_and_the_gosubs(atari, start):
    start(
        '10 DIM A(4),N$(9):N$="ADA":OTHER=5:GOSUB 20',
        "20 FOR I=1 TO 9:GOSUB 30:NEXT I",
        "30 OTHER=6:A(I)=LEN(N$)+0.5:RETURN",
    )
    with pytest.raises(BasicError) as caught:
        atari.wait_for_prompt()
    assert str(caught.value).splitlines()[2:6] == [
        "  in A(I)=LEN(N$)+0.5",
        '  where DIM A(4), I=5, N$="ADA" (DIM 9)',
        "  in a GOSUB from line 20",
        "  in a GOSUB from line 10",
    ]


def test_an_error_names_what_was_never_dimmed_and_sums_up_a_runaway_gosub(atari, start):
    start("10 N=N+1:IF N<500 THEN GOSUB 10", "20 PRINT Q$")
    with pytest.raises(BasicError, match=r"Q\$ is not DIMmed\n.*GOSUB from line 10, 499 times"):
        atari.wait_for_prompt()


def test_an_error_just_after_the_expected_text_is_explained_where_it_happened(atari, start):
    start('10 GOSUB 20\n20 PRINT "FINE":D=3:PRINT 1/(D-3)')
    with pytest.raises(BasicError, match="where D=3\n  in a GOSUB from line 10"):
        atari.expect("FINE"), atari.wait(1)


def test_bye_ends_the_run_with_the_programs_last_screen(atari, start):
    start('10 PRINT "GOODBYE":BYE')
    atari.wait_for_prompt()
    assert "GOODBYE" in atari.screen
    with pytest.raises(RunError, match="ended with BYE"):
        atari.expect("NEVER", timeout=5)


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_a_disk_that_does_not_boot_is_called_that_though_it_then_jams(atari, tmp_path, machine):
    image = bytearray(Disk.blank().to_atr())
    # The loader gives up once, and leaves a mark at $0600. The next time, it jams.
    image[16:36] = bytes.fromhex("00 01 0007 0707 ad0006 d005 ee0006 38 60 02 000000")
    (tmp_path / "bad.atr").write_bytes(image)
    atari.run(tmp_path / "bad.atr", machine=machine, os_rom=None)
    with pytest.raises(RunError, match="the disk does not boot"):
        atari.expect("ANYTHING")


@pytest.mark.parametrize("line", ['GRAPHICS 18:PRINT #6;"SCORE 5"', 'PRINT "SCORE 5":POKE 559,0'])
def test_an_error_shows_the_screen_that_the_program_had(atari, start, line):
    start(f"10 {line}", "20 PRINT 1/0")
    with pytest.raises(BasicError, match=r"│ *SCORE 5"):
        atari.wait_for_prompt()
