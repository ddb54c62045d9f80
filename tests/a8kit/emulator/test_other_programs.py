"""Interpreters from a disk, executables, cartridges, and programs with the files of their disk."""

import pytest
from click.testing import CliRunner

from a8kit import A8Error, Atari, BasicError, Coverage, JamError, RunError, basic, build_disk
from a8kit.cli import main
from a8kit.disk import Disk
from a8kit.disk.boot.standalone import PROGRAM_LIMIT, standalone
from a8kit.disk.executable import Segment, executable_of
from support import executables
from support.executables import RTS, cartridge, init_then_run, prints, program
from support.roms import on_either_machine


@pytest.fixture
def file(tmp_path):
    def write(name, data):
        (tmp_path / name).write_bytes(data)
        return tmp_path / name

    return write


@pytest.fixture
def interpreter(file):
    return file("basic.com", executables.free_basic_as_executable())


def a8kit(*arguments):
    return CliRunner().invoke(main, [str(it) for it in arguments])


def saved(listing):
    return basic.tokenize(listing).to_bytes()


# Interpreters


def test_an_interpreter_from_a_disk_is_followed_like_the_built_in_one(listing, interpreter):
    lines = ["10 IF STICK(0)=15 THEN 10", "20 A=RND(0):GOSUB 40", "30 END", "40 B=1/0"]
    coverage = Coverage()
    with Atari(coverage=coverage, interpreter=interpreter) as atari:
        atari.run(listing(*lines))
        atari.wait_for_input()
        atari.dictate_rnd(0.25)
        with pytest.raises(BasicError, match=r"(?s)test.lst:4: 40 B=1/0.*GOSUB from line 20"):
            atari.stick("up")
        atari.enter("PRINT A")
        atari.wait_for_prompt()
        assert atari.screen.text.split()[-2:] == ["0.25", "Howdy"]
    assert [it.missed for it in coverage.programs.values()] == [[30]]


def test_a_disk_that_boots_an_interpreter_fails_on_an_error(listing, interpreter, tmp_path):
    disk = tmp_path / "own.atr"
    built = a8kit("build", listing("10 A=1/0"), "--interpreter", interpreter, "-o", disk)
    result = a8kit("run", disk, "--frames", 200)
    assert (built.exit_code, result.exit_code) == (0, 1)
    assert "BASIC error 11 at line 10" in result.stderr


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (lambda: program(RTS), "a8kit can't follow it"),
        (lambda: executables.free_basic_as_executable().replace(b"\xad\x0a\xd2", bytes(3)), "RND"),
        (executables.free_basic_rom, "must be an Atari executable"),
    ],
)
def test_an_interpreter_that_cannot_be_followed_is_refused(start, file, data, message):
    with pytest.raises(A8Error, match=message):
        start("10 END", interpreter=file("other.com", data()))


def test_a_turbo_program_that_is_refused_says_what_it_needs(start, interpreter, monkeypatch):
    monkeypatch.delenv("A8KIT_TURBO", raising=False)
    with pytest.raises(A8Error, match="name your copy with --interpreter or A8KIT_TURBO"):
        start("10 REPEAT:UNTIL A MOD 2:LIST")
    monkeypatch.setenv("A8KIT_TURBO", str(interpreter))
    with pytest.raises(A8Error, match=r"A8KIT_TURBO: .*basic.com: it is not Turbo-BASIC XL"):
        start("10 REPEAT:UNTIL A MOD 2")


# Executables


@pytest.mark.parametrize("address", [0x4000, 0x1000, 0x700, 0xA000])
def test_an_executable_runs_wherever_it_loads_and_ends_when_it_returns(atari, file, address):
    atari.run(file("game.bin", init_then_run(address)))
    atari.wait_for_prompt()
    assert atari.read(1700, 2) == b"\1\1"
    with pytest.raises(RunError, match="the program has ended"):
        atari.expect("MORE", timeout=5)


def test_an_executable_with_no_address_to_run_starts_at_its_first_byte(file):
    data = executable_of([Segment(0x3000, prints("HELLO", 0x3000) + RTS)]) + b"\x1a" * 90
    result = a8kit("run", file("hello.xex", data))
    assert (result.exit_code, result.stdout.split()) == (0, ["HELLO"])


def test_an_executable_may_be_larger_than_a_disk(atari, file):
    filler = [Segment(0x4000, bytes([n, 0]) * 8000) for n in range(1, 14)]
    atari.run(file("big.xex", executable_of(filler) + program(RTS, 0x3000)))
    atari.wait_for_prompt()
    assert atari.read(0x4000, 16000) == filler[-1].data


def test_an_executable_gets_timed_input(atari, file):
    wait_for_trigger = b"\xad\x10\xd0\xd0\xfb"
    atari.run(file("game.xex", program(wait_for_trigger + prints("FIRED", 0x4005) + RTS)))
    atari.wait(100)
    assert "FIRED" not in atari.screen
    atari.fire()
    atari.expect("FIRED")


def test_a_jam_with_the_os_switched_out_is_reported(atari, file):
    interrupts_off = b"\x78" + executables.poke(0xD40E, 0)
    code = interrupts_off + executables.poke(0xD301, 0xFE) + b"\x02"
    atari.run(file("game.xex", program(code)))
    with pytest.raises(JamError, match=r"illegal instruction at \$400B"):
        atari.wait(60)


def test_only_an_executable_that_leaves_the_handler_alone_can_have_files(atari, file):
    data = file("DATA", b"123")
    atari.run(file("high.xex", program(RTS)), files=[data])
    assert Disk(atari.disk_image()).read("DATA") == b"123"
    with pytest.raises(A8Error, match="loads over the D: handler"):
        atari.run(file("low.xex", program(RTS, 0x1000)), files=[data])


@pytest.mark.parametrize("options", [{"basic": False}, {}, {"machine": "800"}])
def test_a_built_executable_switches_basic_on_and_runs(atari, listing, tmp_path, options):
    source = listing("10 DIM A(4000):PRINT 6*7", '20 OPEN #1,4,0,"D:SCORES"')
    result = a8kit("build", source, "-o", tmp_path / "game.xex")
    assert "test.lst:2:16: warning: it opens D:SCORES, but that file was not given" in result.stderr
    atari.run(tmp_path / "game.xex", **on_either_machine(**options))
    with pytest.raises(BasicError, match="error 170 at line 20"):
        atari.wait_for_prompt()
    assert (atari.screen.text.split()[0], any(atari.vars["A("])) == ("42", False)


def test_a_built_executable_of_the_largest_size_leaves_its_dos_working(atari, file):
    remarks = "".join(f"{number} REM {'X' * 94}\n" for number in range(100, 414))
    data = saved(f'10 SAVE "D:COPY":END\n{remarks}')
    assert PROGRAM_LIMIT - 120 < len(data) <= PROGRAM_LIMIT
    atari.run(file("game.xex", standalone(data, "game")), files=[file("X", b"")])
    atari.wait_for_prompt()
    copy = basic.read_program(Disk(atari.disk_image()).read("COPY")).program
    assert copy.lines == basic.read_program(data).program.lines
    with pytest.raises(A8Error, match="build a disk instead"):
        standalone(data + bytes(120), "game")


@pytest.mark.parametrize(
    ("line", "more", "output", "message"),
    [
        ("10 END", [], "game.car", "but no .car file"),
        ("10 END", ["--density", "double"], "game.xex", "are for a disk"),
        ("10 DO:LOOP:A=1 MOD 2", [], "game.xex", "can't be one executable"),
    ],
)
def test_build_refuses_what_it_cannot_write(listing, tmp_path, line, more, output, message):
    result = a8kit("build", listing(line), *more, "-o", tmp_path / output)
    assert (message in result.stderr, (tmp_path / output).exists()) == (True, False)


def test_a_rebuild_names_the_files_that_it_drops(listing, file, tmp_path):
    arguments = ("build", listing("10 END"), "-o", tmp_path / "game.atr")
    assert not a8kit(*arguments, file("HIGH.DAT", b"5")).stderr
    assert "the new disk will not have HIGH.DAT" in a8kit(*arguments).stderr


# Cartridges

HELLO = prints("HELLO", 0xA000) + b"\x18\x90\xfe"


@pytest.mark.parametrize("kind", [None, 1])
def test_a_cartridge_runs_and_can_be_photographed(atari, file, tmp_path, kind):
    atari.run(file("game", cartridge(HELLO, kind)))
    atari.expect("HELLO")
    atari.screenshot(tmp_path / "game.png")
    atari.restore(atari.snapshot())
    assert atari.read(0xA000, len(HELLO)) == HELLO


def test_basic_as_a_cartridge_is_followed(start, atari, file):
    rom = executables.free_basic_rom().replace(b"Ready", b"Howdy")
    start("10 A=5", cartridge=file("basic.rom", rom))
    atari.wait_for_prompt()
    assert (atari.vars["A"], "Howdy" in atari.screen) == (5, True)


def test_a_cartridge_goes_with_a_disk(atari, file):
    disk = file("work.atr", build_disk(None, [file("AUTORUN.SYS", init_then_run())]))
    boots_disk = cartridge(HELLO)[:-3] + b"\x05" + cartridge(HELLO)[-2:]
    atari.run(disk, cartridge=file("tool.rom", boots_disk))
    atari.expect("HELLO")
    assert atari.read(1700, 2) == b"\1\1"


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (cartridge(HELLO, 2), "has 16K, not 8K"),
        (cartridge(HELLO, 999), "doesn't know this kind or size"),
        (cartridge(HELLO, 19), "for the 5200"),
        (cartridge(HELLO, 1)[:-5], "it is no cartridge"),
    ],
    ids=["wrong size", "unknown", "5200", "cut short"],
)
def test_a_bad_cartridge_is_refused(atari, file, data, message):
    with pytest.raises(A8Error, match=message):
        atari.run(file("bad.car", data))


# A program with its disk

READS_DATA = saved('10 OPEN #1,4,0,"D:DATA":GET #1,A:PRINT A')


def old_disk(file, files, density="double", **shape):
    disk = Disk.formatted(shape.pop("format", "dos2"), density, **shape)
    for name, data in {"GAME.BAS": READS_DATA, **files}.items():
        disk.write(name, data)
    return file("old.atr", disk.to_atr())


def test_error_170_suggests_the_disk_which_may_need_any_density(file):
    game = f"{old_disk(file, {'BIG': bytes(150_000), 'DATA': b'*'})}:GAME.BAS"
    assert "--with-disk brings the other files" in a8kit("run", game).stderr
    result = a8kit("run", game, "--with-disk")
    assert (result.exit_code, result.stdout.split()[0], result.stderr) == (0, "42", "")


def test_a_damaged_file_is_passed_over_with_a_warning(file):
    path = old_disk(file, {"SPOILT": b"S" * 300, "DATA": b"*"}, "single")
    image = bytearray(path.read_bytes())
    image[image.index(b"S" * 125) + 125] ^= 0xF0
    path.write_bytes(image)
    for how in ["--with-disk"], ["--file", f"{path}:*"]:
        result = a8kit("run", f"{path}:GAME.BAS", *how)
        assert (result.exit_code, result.stdout.split()[0]) == (0, "42")
        assert "SPOILT: warning: it is left out, since it is damaged" in result.stderr


def test_where_not_all_fit_the_files_that_the_program_names_come_first(file):
    files = {"BIG": bytes(100_000), "DATA": b"*" * 100_000}
    path = old_disk(file, files, format="mydos", sectors=1440)
    result = a8kit("run", f"{path}:GAME.BAS", "--with-disk")
    assert (result.exit_code, result.stdout.split()[0]) == (0, "42")
    assert "BIG: warning: it is left out, since the disk is full" in result.stderr


def test_the_disk_s_programs_are_known_to_error_reports(atari, file):
    path = old_disk(file, {"MENU": saved('10 RUN "D:GAME.BAS"')})
    atari.run(f"{path}:MENU", with_disk=True)
    with pytest.raises(BasicError, match=r"old.atr:GAME.BAS:1: 10 OPEN"):
        atari.wait_for_prompt()


# The free ROMs


@pytest.mark.parametrize("machine", ["xl", "800"])
@pytest.mark.parametrize("statement", ["NOTE #1,X,Y", "POINT #2,X,Y"])
def test_a_channel_that_was_never_opened_is_an_error(start, atari, machine, statement):
    start(f"10 {statement}", machine=machine)
    with pytest.raises(BasicError, match="error 130"):
        atari.wait_for_prompt()


def test_cursor_left_wraps_at_a_margin_of_0(start, atari):
    start("10 POKE 82,0:POSITION 0,3:PRINT CHR$(30);:X=PEEK(85):Y=PEEK(84)")
    atari.wait_for_prompt()
    assert (atari.vars["X"], atari.vars["Y"]) == (39, 3)
