"""The default machine gives Atari's results. `make test-roms` shows that these are Atari's."""

import pytest

from a8kit import A8Error, Atari, BasicError, build_disk
from a8kit.emulator.atari800.configure import built_in_basic, find_emulator
from a8kit.emulator.roms.mending import Variant, mended

FREE_ROMS = {"os_rom": None, "basic_rom": None}

RESULTS = [
    ("FOR B=0 TO 7:S=S*10+(INT(2^B)=2^B):NEXT B:R$=STR$(S+2^7)", "11111239"),
    ("A=-3:R$=STR$(A^3)", "-27"),
    ("R$=STR$(2^22)", "4194303"),
    ("A=1:B=2:R$=STR$(NOT A=B)", "0"),
    ("R$=STR$((0.5 AND 2)+(0 OR 3)*10)", "10"),
    ("R$=STR$(2/3)", "0.6666666666"),
    ("DEG:R$=STR$(SIN(30))", "0.4999999999"),
    ("R$=STR$(SIN(3))", "0.1411205012"),
    ("R$=STR$(SQR(49)+CLOG(100)+LOG(1))", "9"),
    ("R$=STR$(9E+97=9E+97)", "1"),
    ('R$="ABC":R$=STR$(LEN(R$)+VAL("12")+ADR(R$(2))-ADR(R$))', "16"),
    ("R$=STR$((STR$(0)=STR$(1))+ADR(STR$(-0.5)))", "1406"),
    ('A=LOG(1):IF A*2+0 THEN R$="TRUE"', "TRUE"),
    ("MOVES=3:R$=STR$(MOVES)", "3"),
    ("POKE 82,0:GRAPHICS 0:POSITION 0,0:PRINT CHR$(254);:R$=STR$(PEEK(85))", "0"),
    ("POKE 82,0:POSITION 0,5:PRINT CHR$(30);:R$=STR$(PEEK(85))", "39"),
    ("POSITION 0,3:POKE 764,12:INPUT R$", " "),
    ('PRINT "A";CHR$(126);:R$=STR$(PEEK(763))', "32"),
    ("PRINT:POKE 82,10:POKE 764,12:INPUT R$", ""),
    ('GRAPHICS 7:PRINT "ABC":TRAP 21:PLOT 0,99\n21 POKE 842,13:INPUT R$:POKE 842,12', " "),
    ('R$=STR$(VAL("-0"))', "-0E-<8"),
    ("A=-2.5:R$=STR$(A^-309)", "-0E-<8"),
    ("READ A:R$=STR$(SGN(A)*100+INT(A)*10-(A=0)-(0=A)):DATA -0", "-102"),
]

ERRORS = [
    ("READ A,B:DATA 1", 6),
    ("POKE 1536,256", 3),
    ("DIM A(2):DIM A(2)", 9),
    ("A=-2:A=A^1E+60", 3),
    ("GET #3,A", 131),
    ("NOTE #1,A,B", 130),
    ('OPEN #1,40000,0,"P:"', 7),
    ('OPEN #1,4,0,"K:":PUT #1,3', 146),
    ('OPEN #7,8,0,"P:":LPRINT', 129),
]


@pytest.mark.parametrize("pace", ["fast", "original"])
@pytest.mark.parametrize(("statements", "result"), RESULTS)
def test_a_result_is_ataris(atari, start, statements, result, pace):
    start("10 DIM R$(20)", f"20 {statements}", pace=pace)
    atari.wait_for_prompt()
    assert atari.vars["R$"] == result


@pytest.mark.parametrize(("statements", "number"), ERRORS)
def test_an_error_is_ataris(atari, start, statements, number):
    start(f"10 {statements}")
    with pytest.raises(BasicError, match=f"error {number} at line 10"):
        atari.wait_for_prompt()


def test_the_debugger_steps_through_ataris_results(atari, start):
    start("10 A=INT(2^3)", "20 A=A+(0.5 AND 2)", "30 END")
    debugger = atari.debug()
    debugger.break_at(30)
    debugger.resume()
    assert debugger.variables == {"A": 8}


def test_fine_scrolling_ends_with_the_next_graphics_statement(atari, start):
    start("10 POKE 622,255:GRAPHICS 0:GRAPHICS 0:F=PEEK(622):M=PEEK(PEEK(560)+256*PEEK(561)+6)")
    atari.wait_for_prompt()
    assert dict(atari.vars) == {"F": 0, "M": 2}


@pytest.mark.parametrize("dialect", ["atari", "altirra"])
def test_run_starts_the_program_again_just_once(atari, start, dialect):
    lines = "10 N=PEEK(1536)", "20 IF STRIG(0) THEN 20", "30 POKE 1536,N+1:RUN"
    start(*lines, dialect=dialect, **(FREE_ROMS if dialect == "altirra" else {}))
    for games in range(1, 4):
        atari.fire()
        atari.wait_for_input()
        assert atari.vars["N"] == games


def test_a_name_that_is_one_of_altirras_words_can_be_typed(atari):
    atari.boot()
    atari.enter("MOVES=6:DIM ERR(1):ERR(1)=7:PRINT MOVES*ERR(1)")
    atari.expect("42")


@pytest.mark.parametrize("form", ["listing", "disk"])
def test_a_program_in_the_altirra_dialect_keeps_that_basics_results(atari, listing, tmp_path, form):
    program = listing("10 A=1:B=2:DPOKE 1536,258:PRINT NOT A=B;INT(2^2);PEEK(1537)")
    options = {"dialect": "altirra"}
    if form == "disk":
        image = build_disk(program, **options)
        program, options = tmp_path / "game.atr", {}
        program.write_bytes(image)
    atari.run(program, **options, **FREE_ROMS)
    atari.expect("131")


def test_the_atari_and_altirra_dialects_get_the_same_numbers_from_a_seed(listing):
    numbers = []
    for dialect in "atari", "altirra":
        with Atari(seed=7) as atari:
            atari.run(listing("10 A=RND(0):B=RND(0):C=RND(0)"), dialect=dialect)
            atari.wait_for_prompt()
            numbers.append(dict(atari.vars))
    assert numbers[0] == numbers[1]


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_a_missing_cassette_recorder_is_named(atari, start, machine):
    start('10 POKE 764,12:OPEN #1,4,128,"C:":GET #1,A', machine=machine)
    with pytest.raises(BasicError, match=r"error 144 at line 10: .* no cassette recorder \(C:\)"):
        atari.wait_for_prompt()


def test_a_disks_error_after_the_cassettes_is_the_disks(atari, start):
    start("10 TRAP 20:POKE 764,12:CLOAD", '20 OPEN #1,8,0,"D:NOTE"', write_protect=True)
    with pytest.raises(BasicError, match="error 144 at line 20: the disk is write-protected"):
        atari.wait_for_prompt()


def test_an_unknown_version_is_refused_unless_its_own_results_are_wanted():
    unknown = built_in_basic(find_emulator()).replace(b"Ready", b"Howdy")
    with pytest.raises(A8Error, match=r"can't mend.*--basic-rom.*--dialect altirra"):
        mended(unknown, Variant.FAST)
    assert mended(unknown, Variant.REPAIRED) == unknown
