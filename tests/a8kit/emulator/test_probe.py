"""The probe keeps out of the program's way, and never runs with a hook missing."""

import re
from contextlib import closing

import pytest

from a8kit import BasicError, EmulatorError
from a8kit.disk import Disk
from a8kit.emulator.atari800.monitor import Monitor
from a8kit.emulator.machine import Machine
from a8kit.emulator.probe.installer import Tracing
from a8kit.emulator.probe.interpreters import ALTIRRA_BASIC
from a8kit.emulator.probe.layout import free_room
from a8kit.emulator.probe.probe import Probe
from a8kit.files.settings import Settings
from support.machine_code import machine_code

STILL_WORKS = ('20 INPUT A:PRINT "GOT ";A;" ";PEEK(53504);" ";PEEK(54528)',)


def fill(page):
    return machine_code(f"68 a200 8a 9d00{page:02x} e8 d0fa 60")


@pytest.mark.parametrize("page", [0xD1, 0xD5])
def test_machine_code_may_write_to_the_bus_and_cartridge_pages(atari, start, page):
    start('0 PRINT "BEFORE"', *fill(page), *STILL_WORKS)
    atari.expect("BEFORE")
    atari.enter("4")
    atari.expect("GOT 4 255 255")


def test_basic_may_poke_every_address_where_nothing_is(atari, start):
    start("10 FOR I=54528 TO 55295:POKE I,0:NEXT I", *STILL_WORKS)
    atari.write(0xD5F0, bytes(0x210))
    atari.enter("4")
    atari.expect("GOT 4")
    assert atari.read(0xD500, 0x300) == b"\xff" * 0x300


def test_machine_code_that_wipes_the_probes_variables_is_told_so(atari, start):
    start(*fill(0xD7), *STILL_WORKS)
    with pytest.raises(EmulatorError, match=r"written over \$D600 to \$D7FF"):
        atari.expect("NEVER")


def test_a_cartridge_switches_banks_through_the_page_that_the_probe_lies_under(tmp_path):
    # An XEGS cartridge of 32K shows the bank that is written to $D5xx at $8000.
    code = bytes.fromhex("a202 8e80d5 ad0080 9d0006 ca 10f4 30fe 60")
    banks = [bytes([0x11 * (bank + 1)]) * 0x2000 for bank in range(3)]
    last = code.ljust(0x1FFA, b"\0") + bytes.fromhex("00a0 0004 10a0")
    rom = b"".join([*banks, last])
    header = b"CART" + (12).to_bytes(4) + sum(rom).to_bytes(4) + bytes(4)
    (tmp_path / "banks.car").write_bytes(header + rom)
    settings = Settings(basic=False)
    with closing(Monitor(settings, arguments=["-cart", str(tmp_path / "banks.car")])) as monitor:
        probe = Probe(monitor, settings, Tracing.OFF)
        probe.install()
        frames = 0
        while frames < 100:
            probe.set_alarm(50, watch=0, wake=False, dictating=False)
            frames += probe.resume(may_miss_breakpoints=True)[0]
        assert monitor.memory[0x600:0x603] == b"\x11\x22\x33"


@pytest.fixture(scope="module")
def free_basic():
    with closing(Monitor(Settings(machine="800"))) as monitor:
        return bytes(monitor.memory[0xA000:0xC000])


@pytest.mark.parametrize("hook", ALTIRRA_BASIC.hooks[2:], ids=lambda hook: hook.name)
def test_a_basic_that_lacks_any_one_hook_is_refused(free_basic, tmp_path, hook):
    rom = bytearray(free_basic)
    rom[re.search(hook.pattern, free_basic, re.DOTALL).start()] ^= 0xFF
    (tmp_path / "basic.rom").write_bytes(rom)
    with pytest.raises(EmulatorError, match=f"the place to hook {hook.name} is missing"):
        Machine(Settings.of({"basic_rom": tmp_path / "basic.rom"}), [], Tracing.COUNTS)


def test_there_is_room_for_the_hooks_of_a_second_interpreter():
    with Machine(Settings(), [], Tracing.COUNTS) as machine:
        used = [machine.memory[room.start : room.stop].rstrip(b"\0") for room in free_room()]
    assert sum(map(len, free_room())) - sum(map(len, used)) >= 100


def disk_that_boots(basic):
    """The boot sectors hold BASIC, and a loader that moves it into the RAM under its ROM."""
    # Copy 32 pages from $2080 to $A000. Lower RAMTOP, open E: afresh, and start the copy.
    loader = bytes.fromhex(
        "00 41 0020 0620 a9a0 856a 85ce a920 85cc a980 85cb a000 84cd a220"
        "b1cb 91cd c8 d0f9 e6cc e6ce ca d0f2"
        "a90c 8d4203 2056e4 a903 8d4203 a950 8d4403 a920 8d4503 a90c 8d4a03 a200 2056e4 6cfabf"
    )
    sectors = (loader.ljust(0x50, b"\0") + b"E:\x9b").ljust(0x80, b"\0") + basic
    image = bytearray(Disk.blank().to_atr())
    image[16 : 16 + len(sectors)] = sectors
    return bytes(image)


def test_an_interpreter_that_is_loaded_from_a_disk_is_attached_to(atari, free_basic, tmp_path):
    (tmp_path / "basic.atr").write_bytes(disk_that_boots(free_basic))
    atari.run(tmp_path / "basic.atr", basic=False, basic_rom=None)
    atari.enter("10 IF STICK(0)=14 THEN N=N+RND(0)")
    atari.enter("20 IF STRIG(0) THEN 10")
    atari.enter("30 PRINT N:PRINT 1/0")
    atari.enter("RUN")
    atari.dictate_rnd(0.25, 0.5)
    atari.stick("up")
    atari.stick("up")
    with pytest.raises(BasicError, match="error 11 at line 30"):
        atari.fire(), atari.wait_for_prompt()
    assert "0.75" in atari.screen
    assert "timed" not in atari.report()


def test_a_disks_basic_that_lacks_a_hook_is_refused_but_a_stranger_runs(
    atari, free_basic, tmp_path
):
    # Only hooks whose code this test never runs are spoilt.
    spoilt = ["USR", "RND", "RND's result", "ON", "IF", "POKE", "HSTICK and VSTICK"]
    for count in (1, len(spoilt)):
        rom = bytearray(free_basic)
        for hook in (it for it in ALTIRRA_BASIC.hooks if it.name in spoilt[:count]):
            rom[re.search(hook.pattern, free_basic, re.DOTALL).start()] ^= 0xFF
        (tmp_path / "basic.atr").write_bytes(disk_that_boots(rom))
        atari.run(tmp_path / "basic.atr", basic=False, basic_rom=None)
        if count == 1:
            with pytest.raises(EmulatorError, match="the place to hook USR is missing"):
                atari.wait_for_input()
        else:
            atari.enter("PRINT 6*7")
            atari.expect("42")
