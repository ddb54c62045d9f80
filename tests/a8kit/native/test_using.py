"""A compiled program is built, run and tested like any other."""

import pytest
from click.testing import CliRunner

from a8kit import A8Error, BasicError, compare, load_program
from a8kit.cli import main

GAME = (
    '10 PRINT "STAKE";:INPUT STAKE',
    '20 DIE=INT(RND(0)*6)+1:PRINT "WON ";STAKE*DIE',
    "30 IF STICK(0)=15 THEN 30",
    "40 MOVES=MOVES+1:PRINT 60/(2-MOVES):GOTO 30",
)


def a8kit(*arguments):
    return CliRunner().invoke(main, [str(it) for it in arguments])


@pytest.fixture(autouse=True)
def _no_turbo(monkeypatch):
    monkeypatch.delenv("A8KIT_TURBO", raising=False)


def test_input_variables_rnd_and_errors_are_exact(atari, start):
    start(*GAME, target="native")
    atari.dictate_rnd(0.99)
    atari.enter("5")
    atari.expect("WON 30", whole=True)
    atari.stick("left")
    assert (atari.vars["DIE"], atari.vars["MOVES"]) == (6, 1)
    with (
        pytest.raises(BasicError, match=r"error 11 at line 40(.|\n)*test.lst:4"),
        atari.hold(stick="up"),
    ):
        atari.wait(10)


def test_a_program_that_can_neither_end_nor_fail_is_followed(atari, start):
    start("10 POKE 712,STICK(0):GOTO 10", target="native")
    atari.stick("up")
    assert atari.peek(712) == 14


def test_a_value_that_the_code_has_no_room_for_is_refused(atari, start):
    start("10 LIVES=3", "20 IF STRIG(0) THEN 20", "30 PRINT LIVES", target="native")
    atari.wait_for_input()
    with pytest.raises(A8Error, match="LIVES"):
        atari.vars["LIVES"] = 0.5


def test_a_turbo_program_runs_with_no_interpreter_and_says_so(listing):
    result = a8kit("run", listing("10 REPEAT:A=A+1:UNTIL A MOD 7=0:? A*6"))
    assert "42" in result.stdout
    assert "it runs as machine code" in result.stderr


@pytest.mark.parametrize("machine", ["800", "xl"])
@pytest.mark.parametrize("name", ["out.xex", "out.atr"])
def test_what_is_built_needs_no_basic(atari, listing, tmp_path, name, machine):
    built = a8kit("build", listing("10 ? 6*7"), "--target", "native", "-o", tmp_path / name)
    assert built.exit_code == 0
    atari.run(tmp_path / name, machine=machine)
    atari.expect("42", whole=True)


def test_a_program_that_is_already_loaded_is_compiled_too(atari, listing):
    atari.run(load_program(listing("10 FOR I=1 TO 9999:NEXT I:? I")), target="native")
    atari.expect("10000", timeout=120)


def test_a_program_runs_another(atari, listing):
    other = listing('10 ? "SECOND"', name="b.lst")
    atari.run(listing('10 RUN "D:B.BAS"'), files=[f"B.BAS={other}"], target="native")
    atari.expect("SECOND")


def test_a_driver_in_the_codes_place_is_not_overwritten(atari, listing, tmp_path):
    # It raises MEMLO to $2600.
    autorun = tmp_path / "AUTORUN.SYS"
    autorun.write_bytes(bytes.fromhex("ffff e702 e802 0026"))
    atari.run(listing('10 ? "RAN"'), files=[autorun], target="native")
    atari.wait(200)
    assert atari.screen.text.strip() == "NEEDS 48K, NO CARTRIDGE, MEMLO<=8192"


def test_an_autorun_that_types_a_command_does_not_answer_an_input(atari, listing, tmp_path):
    # It sets the editor's mode to read the screen, as POKE 842,13 does.
    autorun = tmp_path / "AUTORUN.SYS"
    autorun.write_bytes(bytes.fromhex("ffff 4a03 4a03 0d"))
    atari.run(listing("10 INPUT A:? A*2"), files=[autorun], target="native")
    atari.enter("21")
    atari.expect("42", whole=True)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("LIST", "shows the program's text"),
        ('ENTER "D:MORE"', "may add or replace lines"),
        ("POKE 8200,1", "past this address"),
        ("POKE 54017,253", "switch BASIC's ROM in"),
        ("DIM A$(16000),B$(16000)", r"[\d,]+ bytes too large"),
    ],
)
def test_what_cannot_work_is_refused(listing, line, cause):
    with pytest.raises(A8Error, match=cause):
        load_program(listing("10 REM", f"20 {line}"), target="native")


def test_check_writes_nothing_if_the_compiled_program_differs(listing, tmp_path):
    out = tmp_path / "out.xex"
    result = a8kit("build", listing("10 ? FRE(0)"), "--target", "native", "-o", out, "--check")
    assert (result.exit_code, out.exists()) == (1, False)
    assert "Nothing was written" in result.stderr


def test_both_programs_get_the_same_random_numbers_all_through_a_comparison(listing, tmp_path):
    path = listing("10 FOR I=1 TO 5:? INT(RND(0)*1000):NEXT I:INPUT A")
    (script := tmp_path / "script").write_text("wait for input\n")
    compiled = load_program(path, target="native")
    result = compare(path, compiled, scripts=[script], new_options={"interpreter": None})
    assert (result.difference, result.timing_differences) == (None, 0)


def test_text_is_seen_on_each_new_display_however_briefly(atari, listing):
    lines = '10 DIM N$(3):? "NAME";:INPUT N$', '20 GR.18:? #6;"HI ";N$:GR.0:? "BYE":GR.8:GOTO 30'
    atari.run(listing(*lines, "30 GOTO 30"), target="native")
    atari.enter("ABC")
    for text in "ABC", "BYE":
        assert atari.expect(text)
    assert "BYE" not in atari.screen


@pytest.mark.parametrize("command", ["build --target native -o {}.xex", "minify -o {}.bas"])
def test_a_check_takes_its_inputs_from_a_script(listing, tmp_path, command):
    path = listing("10 INPUT A:IF A*A+A=15245430 THEN 30", "20 GOTO 10", "30 ? FRE(0)")
    (script := tmp_path / "script").write_text("enter 1\nenter 2\n")
    arguments = [*command.format(tmp_path / "out").split(), path, "--script", script]
    assert "No difference at 3 waits" in a8kit(*arguments).output
    script.write_text("enter 3904\nwait for prompt\n")
    path.write_text(path.read_text().replace("15245430", "15245120"))
    assert "The programs differ" in a8kit(*arguments).output


def test_the_low_byte_of_the_screens_address_is_no_address(atari, listing):
    atari.run(listing("10 S=PEEK(88):POKE 88,128:A=PEEK(88):POKE 88,S"), target="native")
    atari.wait_for_prompt()
    assert atari.vars["A"] == 128


def test_check_does_not_compare_a_compiled_program_with_itself(listing, tmp_path):
    path, out = listing("10 ? 7 MOD 4"), tmp_path / "out.xex"
    result = a8kit("build", path, "--target", "native", "-o", out, "--check")
    assert result.exit_code == 1
    assert "needs Turbo-BASIC XL" in result.stderr
