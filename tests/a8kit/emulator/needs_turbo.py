"""Turbo-BASIC XL itself. `make test-roms TURBO=FILE` runs these, with A8KIT_TURBO set."""

import math
import os

import pytest

from a8kit import A8Error, Atari, BasicError, Coverage, basic, load_program
from a8kit.disk import Disk, bootable_disk
from a8kit.files.interpreter import open_interpreter
from support.numeric_programs import for_the_printer, printed
from support.roms import roms_of
from support.transforms import transformed
from support.turbo_cases import CASES, RECORDED, RECURSIVE_SOURCES
from support.unstructured_programs import outcome_of_run, unstructured_program

TURBO = os.environ["A8KIT_TURBO"]


@pytest.fixture
def turbo(start):
    return lambda *lines, **options: start(*lines, interpreter=TURBO, **options)


def disk_with_turbo(tmp_path, files):
    programs = {name: basic.tokenize(text).to_bytes() for name, text in files.items()}
    path = tmp_path / "own.atr"
    path.write_bytes(bootable_disk({"AUTORUN.SYS": open_interpreter(TURBO).data, **programs}, None))
    return path


def test_an_error_shows_its_line_its_variables_and_its_callers(start, atari):
    start(
        "10 FOR I=1 TO 2:GOSUB 20:NEXT I",
        "20 WHILE 1:ON I EXEC FIRST",
        "30 WEND",
        "40 PROC FIRST",
        "50 REPEAT:EXEC SECOND:UNTIL 1",
        "60 ENDPROC",
        "70 PROC SECOND:MY_X=3:MY_X=MY_X MOD 0:ENDPROC",
    )
    with pytest.raises(BasicError) as failure:
        atari.wait_for_prompt()
    assert [line.strip() for line in str(failure.value).splitlines()[2:7]] == [
        "in MY_X=MY_X MOD 0",
        "where MY_X=3",
        "in an EXEC from line 50",
        "in an EXEC from line 20",
        "in a GOSUB from line 10",
    ]


def test_its_own_errors_have_meanings(start, atari):
    start("10 EXEC NOWHERE")
    with pytest.raises(BasicError, match="error 29 at line 10: there is no such PROC"):
        atari.wait_for_prompt()


def test_variables(turbo, atari):
    many = [f"{100 + n} V{n}={n}" for n in range(200)]
    turbo('10 DIM A(2,3),A_B$(5):A(1,2)=7:A_B$="HI":GO# ON_', "20 # ON_", *many)
    atari.wait_for_prompt()
    assert [atari.vars[name] for name in ("A(1,2)", "A_B$", "V199")] == [7, "HI", 199]
    assert "ON_" not in atari.vars
    atari.vars["A(2,1)"] = 6
    atari.enter("PRINT A(2,1)*A(1,2)")
    atari.expect("42")


def test_rnd_and_rand_are_seeded_and_can_be_dictated(turbo, atari):
    def draw(seed, wait=0, dictated=()):
        turbo("10 GET K:A=RND:B=RAND(1000):C=PEEK(53770):D=DPEEK(53770)&255", seed=seed)
        atari.wait(100 + wait)
        atari.dictate_rnd(*dictated)
        atari.press("A")
        atari.wait_for_prompt()
        return [atari.vars[name] for name in "ABCD"]

    assert draw(1) == draw(1, wait=7) != draw(2)
    assert draw(1, dictated=[0.5, 0.25])[:2] == [0.5, 250]


@pytest.mark.parametrize(
    "read",
    [
        "GET K",
        'REPEAT:A$=INKEY$:UNTIL A$<>"":K=ASC(A$)',
        "WHILE PEEK(764)=255:WEND:PAUSE 20:GET K",
    ],
)
def test_each_key_is_seen_once(turbo, atari, read):
    turbo("10 DIM A$(1),T$(20)", f"20 DO:{read}", "30 T$(LEN(T$)+1)=CHR$(K):PAUSE 9:LOOP")
    atari.type("aAA1 z")
    atari.wait(40)
    assert (atari.vars["T$"], "(timed)" in atari.report()) == ("aAA1 z", False)


@pytest.mark.parametrize("read", ["STICK(0)", "PEEK(632)", "DPEEK(632)&15"])
def test_each_push_is_seen_once(turbo, atari, read):
    turbo(f"10 DO:S={read}", "20 IF S=14:UP=UP+1:ELSE:IF S=7:R=R+1:ENDIF:ENDIF:LOOP")
    for direction in "up", "up", "right", "up":
        atari.stick(direction)
    assert (atari.vars["UP"], atari.vars["R"], "(timed)" in atari.report()) == (3, 1, False)


def test_break_reset_and_the_prompt(turbo, atari):
    turbo("10 DO:A=STRIG(0):LOOP")
    atari.wait_for_input()
    atari.press("BREAK")
    atari.expect("STOPPED")
    atari.press("RESET")
    atari.wait_for_prompt()
    with pytest.raises(BasicError, match="in a direct command"):
        atari.enter("PRINT 1/0")


@pytest.mark.parametrize("statement", ["END", "BYE", "DOS", "POKE $D700,0:DPOKE $D700,0"])
def test_ways_to_end(turbo, atari, statement):
    turbo(f"10 A=7:{statement}")
    atari.wait_for_prompt(timeout=200)
    assert atari.frame < 200


def test_coverage_counts_blocks_and_procedures(listing, pytestconfig):
    lines = [
        "10 FOR I=0 TO 2",
        "20 IF I=1",
        "30 EXEC ONE",
        "40 ELSE :B=1",
        "50 ENDIF",
        "60 ON I*300 GOTO 90",
        "70 NEXT I:IF I=9 THEN 90",
        "80 END",
        "90 A=9",
        "100 PROC ONE:A=1",
        "110 ENDPROC",
    ]
    coverage = Coverage()
    with Atari(coverage=coverage, **roms_of(pytestconfig)) as atari:
        atari.run(listing(*lines))
        atari.wait_for_prompt()
    (counts,) = coverage.programs.values()
    assert (counts.missed, 50 in counts.executable) == ([90], False)
    assert [counts.hits[number] for number in (20, 30, 40, 100)] == [3, 1, 2, 1]
    assert [counts.statements()[number][-1].branches for number in (20, 60, 70)] == [
        {"true": 1, "false": 2},
        {"1": 0, "none": 3},
        {"true": 0, "false": 1},
    ]


def test_a_disk_that_boots_into_turbo_is_followed(atari, tmp_path):
    atari.run(disk_with_turbo(tmp_path, {"AUTORUN.BAS": "10 DO:EXIT:LOOP:A=1 DIV 0"}))
    with pytest.raises(BasicError, match=r"own.atr:AUTORUN.BAS:1: 10 DO"):
        atari.wait_for_prompt()


def test_turbo_is_found_on_the_program_s_disk(atari, tmp_path, monkeypatch):
    monkeypatch.delenv("A8KIT_TURBO")
    files = {"AUTORUN.BAS": "10 A=1", "GAME": "10 A=$10 MOD 9", "MENU": '10 RUN "D:GAME"'}
    disk = disk_with_turbo(tmp_path, files)
    for name, with_disk in ("GAME", False), ("MENU", True):
        atari.run(f"{disk}:{name}", with_disk=with_disk)
        atari.wait_for_prompt()
        assert atari.vars["A"] == 7
    assert not Disk(atari.disk_image()).files("AUTORUN.SYS")


def test_booting_to_its_prompt(atari):
    atari.boot(interpreter=TURBO)
    atari.enter("PRINT HEX$(255)")
    atari.expect("FF")


def test_an_800_is_refused(turbo):
    with pytest.raises(A8Error, match="needs the 64K of an XL"):
        turbo("10 END", machine="800")


def test_its_mathematics_is_right_under_either_os(turbo, atari):
    answers = {
        "2^3.5": 2**3.5,
        "2^-2": 0.25,
        "(-2)^-3": -0.125,
        "1+0.3^0.7*2": 1 + 0.3**0.7 * 2,
        "EXP(1)": math.e,
        "EXP(-20)": math.exp(-20),
        "LOG(0.002)": math.log(0.002),
        "CLOG(5)": math.log10(5),
        "ATN(3)": math.atan(3),
        "SIN(1)": math.sin(1),
        "SQR(2)": math.sqrt(2),
    }
    turbo(
        f"10 DIM A({len(answers) - 1})",
        *(f"{20 + index} A({index})={text}" for index, text in enumerate(answers)),
        "50 TRAP 60:B=LOG(0)",
        "60 FIRST=ERR:TRAP 70:B=EXP(300)",
        "70 SECOND=ERR",
    )
    atari.wait_for_prompt()
    assert atari.vars["A("] == pytest.approx(list(answers.values()), rel=1e-6)
    assert (atari.vars["FIRST"], atari.vars["SECOND"]) == (3, 3)


@pytest.mark.parametrize("name", CASES | RECURSIVE_SOURCES)
def test_the_compilers_hard_cases_show_what_is_written_down(atari, turbo, name):
    text, shown = (CASES | RECURSIVE_SOURCES)[name]
    turbo(text)
    assert outcome_of_run(atari) == [shown, None]


@pytest.mark.parametrize("seed", RECORDED)
def test_the_recorded_outcomes_are_turbos_for_every_transform(atari, listing, seed):
    path = listing(unstructured_program(int(seed), is_turbo=True))
    files = dict(transformed(path, "turbo"), compile=path)
    for file in files.values():
        atari.run(file, interpreter=TURBO)
        assert outcome_of_run(atari) == RECORDED[seed]


@pytest.mark.parametrize("seed", range(int(os.environ.get("A8KIT_CASES", "24"))))
def test_machine_code_prints_turbos_numbers(atari, listing, seed):
    path = listing(for_the_printer(seed, is_turbo=True))
    expected = printed(atari, path, interpreter=TURBO, dialect="turbo")
    assert expected[0].startswith("GO")
    assert printed(atari, load_program(path, dialect="turbo", target="native")) == expected
