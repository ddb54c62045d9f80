"""Executables: AUTORUN.SYS at boot, XIO 39 and 40, and DOS 2's loader at 5576."""

import pytest

from a8kit.disk import Disk, bootable_disk
from a8kit.disk.bootable import autorun_objection
from a8kit.disk.executable import INITAD, Segment, executable_of
from a8kit.formats import EXECUTABLE_MAGIC
from support.executables import RTS, init_then_run, jump, poke, prints, program, word

GAME = {"GAME": init_then_run()}


def counts(bench):
    """How often INIT and RUN were called."""
    return list(bench.atari.read(1700, 2))


@pytest.mark.parametrize("density", ["single", "double"])
def test_autorun_sys_is_loaded_and_run_before_the_program(bench, density):
    bench.run("A=PEEK(1701)", files={"AUTORUN.SYS": init_then_run()}, density=density)
    assert (counts(bench), bench.atari.vars["A"]) == ([1, 1], 1)
    bench.atari.press("RESET")
    bench.atari.wait_for_prompt()
    assert counts(bench) == [1, 1]


def test_autorun_sys_may_raise_memlo_and_print(bench):
    code = prints("LOADED", 0x2000) + poke(0x2E7, 0) + poke(0x2E8, 0x21) + RTS
    bench.run("A=PEEK(129)", files={"AUTORUN.SYS": program(code, 0x2000)})
    assert (bench.atari.vars["A"], "LOADED" in bench.atari.screen) == (0x21, True)


def types_through_the_editor():
    """It puts a table of its own in HATABS, whose GET gives RETURN for ever."""
    install = poke(0x321, 0x20) + poke(0x322, 0x06) + RTS
    table = word(0x62F) * 6
    return program(install.ljust(0x20) + table.ljust(0x10) + b"\xa9\x9b\xa0\x01" + RTS, 0x600)


@pytest.mark.parametrize(
    ("autorun", "objection"),
    [
        (types_through_the_editor(), None),
        (program(poke(842, 13) + poke(764, 12) + RTS), None),
        (program(jump(0x4000)), "does not return"),
        (program(jump(0x4000), vector=INITAD), "does not return"),
        (program(b"\x02"), "does not return"),
        (program(jump(0xA000), vector=INITAD), "does not return"),
        (program(jump(0xE477)), "does not return"),
        (program(poke(0x342, 5) + b"\xa2\x00" + jump(0xE456)), "waits for a key"),
        (program(jump(0xE453)), "reads the sectors"),
        (program(jump(0x15A4)), "calls into DOS 2"),
        (executable_of([Segment(0x800, bytes(99))]), "loads over the D: handler"),
        (b"JUST TEXT", "not an executable"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_no_autorun_sys_keeps_the_program_from_running(bench, autorun, objection):
    files = {"AUTORUN.SYS": autorun}
    reason = autorun_objection(files, "STEPS.BAS")
    assert objection in reason if objection else reason is None
    bench.run("A=7", files=files)
    bench.command("A=A*6")
    assert (bench.atari.vars["A"], bench.disk().read("AUTORUN.SYS")) == (42, autorun)


def test_an_autorun_sys_that_ends_by_starting_basic_is_loaded_all_the_same(bench):
    autorun = init_then_run() + program(b"\x6c\xfa\xbf", 0x5000)
    bench.run("A=7", files={"AUTORUN.SYS": autorun})
    assert (counts(bench), bench.atari.vars["A"]) == ([1, 0], 7)


def test_a_disk_with_no_program_lets_autorun_sys_keep_the_machine(bench):
    code = prints("MINE", 0x4000)
    bench.start(Disk(bootable_disk({"AUTORUN.SYS": program(code + b"\x18\x90\xfe")}, None)))
    bench.atari.expect("MINE")


@pytest.mark.parametrize(
    ("statement", "expected"),
    [
        ('XIO 39,#1,4,0,"D:GAME"', [1, 1]),
        ('XIO 40,#3,0,0,"D:G*"', [1, 1]),
        ('XIO 39,#1,5,0,"D:GAME"', [0, 1]),
        ('XIO 39,#1,6,0,"D:GAME"', [1, 0]),
        ('XIO 39,#1,7,0,"D:GAME"', [0, 0]),
        ('XIO 40,#1,4,128,"D:GAME"', [1, 0]),
        ('OPEN #1,4,0,"D:GAME":X=USR(5576)', [1, 1]),
        ('OPEN #1,4,0,"D:GAME":X=USR(ADR("hL{$C8}{$15}"))', [1, 1]),
    ],
)
def test_a_menu_can_load_an_executable(bench, statement, expected):
    bench.run(statement, 'OPEN #1,4,0,"D:GAME":OPEN #3,4,0,"D:GAME"', files=GAME)
    assert counts(bench) == expected


def test_segments_of_every_length_land_in_their_places(bench):
    sizes = {0x4000: 1, 0x4100: 256, 0x4300: 257, 0x4501: 1000}
    segments = [Segment(at, bytes(n % 251 + 1 for n in range(size))) for at, size in sizes.items()]
    joined = b"".join(EXECUTABLE_MAGIC + segment.to_bytes() for segment in segments)
    bench.run('XIO 39,#1,4,0,"D:DATA"', files={"DATA": joined})
    for start, data in segments:
        assert bench.atari.read(start - 1, len(data) + 2) == b"\0" + data + b"\0"


def test_a_load_that_fails_is_an_error_and_frees_the_channel(bench):
    steps = ['XIO 39,#1,4,0,"D:NONE"', 'XIO 39,#1,4,0,"D:TEXT"', 'OPEN #1,4,0,"D:TEXT"']
    errors = bench.attempt(*steps, 'XIO 39,#1,4,0,"D:GAME"', files=GAME | {"TEXT": b"HELLO"})
    assert (errors, counts(bench)) == ([170, 180, 0, 168], [0, 0])


def test_the_jump_at_5576_never_gets_into_a_file(bench):
    opens = ":".join(f'OPEN #{channel},8,0,"D:F{channel}"' for channel in range(1, 5))
    write = "FOR I=1 TO 250:PUT #4,7:NEXT I"
    bench.run(opens, write, 'CLOSE #1:OPEN #1,4,0,"D:STEPS.BAS":CLOSE #4', density="double")
    assert bench.disk().read("F4") == b"\7" * 250
