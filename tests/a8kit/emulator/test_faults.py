"""A missing or dying emulator, a guest that hangs or jams, and disks that don't boot."""

import os
import signal
import subprocess
import sys

import pytest

from a8kit import A8Error, Atari, EmulatorError, RunError
from a8kit.disk import Disk
from a8kit.emulator.atari800.configure import find_emulator
from support.processes import any_alive, children_of, eventually
from support.roms import on_either_machine


@pytest.fixture
def stand_in(tmp_path, monkeypatch):
    """Put a shell script where the emulator is looked for."""

    def install(body):
        script = tmp_path / "atari800"
        script.write_text(f"#!/bin/sh\n{body}\n")
        script.chmod(0o755)
        monkeypatch.setenv("A8KIT_ATARI800", str(script))

    return install


def test_a_missing_emulator_says_how_to_get_one(start, monkeypatch, tmp_path):
    monkeypatch.delenv("A8KIT_ATARI800", raising=False)
    monkeypatch.setenv("PATH", str(tmp_path))
    with pytest.raises(EmulatorError, match=r"(?s)not on PATH.*apt install atari800"):
        start("10 END")
    monkeypatch.setenv("A8KIT_ATARI800", "/no/such/file")
    with pytest.raises(EmulatorError, match="A8KIT_ATARI800=/no/such/file is not a program"):
        start("10 END")


@pytest.mark.parametrize(
    ("body", "message"),
    [
        ("echo hello", "is not atari800: -version gives 'hello'"),
        ("echo 'Atari 800 Emulator, Version 4.2.0'", "version 4.2.0, which is too old"),
        (
            "echo 'Atari 800 Emulator, Version 5.2.0'; printf 'no \\033[2Jvideo'; exit 3",
            r"(?s)exited with status 3.*no \\x1b\[2Jvideo",
        ),
    ],
)
def test_a_program_that_is_not_a_working_emulator(start, stand_in, body, message):
    stand_in(body)
    with pytest.raises(EmulatorError, match=message):
        start("10 END")


def test_an_emulator_that_crashes(listing):
    others = set(children_of(os.getpid(), "atari800"))
    with Atari() as atari:
        atari.run(listing("10 GOTO 10"))

        (emulator,) = set(children_of(os.getpid(), "atari800")) - others
        os.kill(emulator, signal.SIGKILL)
        with pytest.raises(EmulatorError, match="killed by signal 9"):
            atari.wait(1)
        with pytest.raises(EmulatorError, match="has been stopped"):
            atari.wait(1)
        atari.run(listing('10 PRINT "BACK"'))
        atari.expect("BACK")


def test_a_guest_that_hangs_with_interrupts_off(atari, start):
    start("10 POKE 1536,76:POKE 1537,0:POKE 1538,6:POKE 54286,0:X=USR(1536)")
    with pytest.raises(RunError, match=r"hangs at \$0600 with interrupts off"):
        atari.expect("NEVER")
    atari.press("RESET")
    atari.wait_for_prompt()


def test_a_disk_with_no_loader(atari, tmp_path):
    (tmp_path / "data.atr").write_bytes(Disk.blank().to_atr())
    with pytest.raises(A8Error, match=r"does not boot: .* name it, as in .*data.atr:GAME.BAS"):
        atari.run(tmp_path / "data.atr")


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_a_disk_whose_loader_gives_up(atari, tmp_path, machine):
    image = bytearray(Disk.blank().to_atr())
    # One sector for $0700, whose code is SEC, RTS: what DOS's loader does without DOS.SYS.
    image[16:24] = bytes.fromhex("00 01 0007 0707 38 60")
    (tmp_path / "data.atr").write_bytes(image)
    atari.run(tmp_path / "data.atr", **on_either_machine(machine=machine))
    with pytest.raises(RunError, match="the disk does not boot"):
        atari.expect("ANYTHING")
    assert atari.frame < 600


@pytest.mark.parametrize("doing", ["time.sleep(600)", "atari.wait(10**9)"])
def test_no_emulator_outlives_a_killed_parent(listing, tmp_path, doing):
    (temporary := tmp_path / "tmp").mkdir()
    code = "import sys, time, a8kit; atari = a8kit.Atari(); atari.run(sys.argv[1]); atari.wait(9)"
    with subprocess.Popen(
        [sys.executable, "-uc", f"{code}; print(); {doing}", listing("10 GOTO 10")],
        stdout=subprocess.PIPE,
        env={**os.environ, "TMPDIR": str(temporary)},
    ) as parent:
        try:
            parent.stdout.readline()
            children = children_of(parent.pid)
            assert children_of(parent.pid, "atari800")
        finally:
            parent.kill()
    eventually(lambda: not any_alive(children))
    assert list(temporary.iterdir()) == []


def test_an_emulator_behind_a_wrapper_script_works_and_ends(atari, start, stand_in):
    emulator = find_emulator()
    if emulator.version >= (7, 0):
        # Its OS can't be read from a wrapper, and without one it would start a download.
        stand_in(f'"{emulator.path}" "$@"')
        with pytest.raises(EmulatorError, match="would download Atari's ROMs"):
            start("10 END")
        return
    stand_in(f'trap : INT; "{emulator.path}" "$@"; exit')
    others = set(children_of(os.getpid()))
    start('10 PRINT "WRAPPED"')
    atari.expect("WRAPPED")

    behind = [it for child in set(children_of(os.getpid())) - others for it in children_of(child)]
    assert behind
    atari.close()
    eventually(lambda: not any_alive(behind))


def test_spare_emulators_serve_the_next_run_and_are_replaced_if_they_have_died(listing):
    others = set(children_of(os.getpid(), "atari800"))

    def emulators_after_a_run(number):
        atari.run(listing("10 IF STICK(0)=15 THEN 10", f"20 S=STICK(0)*{number}:GOTO 10"))
        atari.stick("left")
        assert atari.vars["S"] == 11 * number
        return set(children_of(os.getpid(), "atari800")) - others

    with Atari() as atari:
        first, second, third = map(emulators_after_a_run, (1, 2, 3))
        # The twin stays throughout. The third run's own emulator was started during the second.
        assert (len(first & third), len(second & third), len(third)) == (1, 2, 3)
        for emulator in third:
            os.kill(emulator, signal.SIGKILL)
        last = emulators_after_a_run(4)
        assert not last & third
    assert not any_alive(last)


def test_a_run_on_a_spare_emulator_is_exactly_a_run_on_a_new_one(listing):
    def outcome(atari, seed):
        program = listing(f'10 OPEN #1,8,0,"D:F":PUT #1,{seed}:CLOSE #1:A=RND(0)', "20 INPUT B")
        atari.run(program, seed=seed, hardware_rnd=True)
        atari.wait_for_input()
        return atari.frame, atari.read(0, 0xC000), atari.disk_image()

    with Atari() as used, Atari() as new:
        assert [outcome(used, seed) for seed in (1, 2, 3)][-1] == outcome(new, 3)


def test_a_wait_ends_though_the_vertical_blank_is_off_and_text_pours_out(atari, start):
    start("10 POKE 54286,0", '20 PRINT "X";:GOTO 20')
    with pytest.raises(RunError, match="within 300 frames"):
        atari.expect("NEVER", timeout=300)
