import json
import re

import pytest
from click.testing import CliRunner

from a8kit import A8Error, compare, load_program
from a8kit.basic import renumber
from a8kit.cli import main
from a8kit.files.launch import prepare_basic_launch
from a8kit.generate.sessions.judging import confirm
from a8kit.script.steps import START, Step
from support.outputs import OUTPUTS

FRAMES = 1_500
ASK = '10 PRINT "NUMBER";:INPUT N'


@pytest.fixture
def differ(listing):
    def run(old, new, **arguments):
        programs = listing(*old, name="old.lst"), listing(*new, name="new.lst")
        return compare(*programs, **({"frames": FRAMES} | arguments))

    return run


def test_a_difference_at_one_boundary_is_found_with_its_shortest_inputs(differ):
    old, new = ([ASK, f'20 IF N{test}750 THEN PRINT "BIG"', "30 GOTO 10"] for test in (">", ">="))
    difference = differ(old, new).difference
    assert difference.inputs == ('enter "750"',)
    assert f"│{'  NUMBER?':40}│ ≠ │{'  BIG':40}│" in str(difference)


@pytest.mark.parametrize(
    ("old", "new", "part"),
    [
        ('? "HIT":? "↰"', '? "MISS":? "↰"', "row 0"),
        ('? "A"', '? "⟦A⟧"', "row 0"),
        *((it.format(100), it.format(150), part) for it, part in OUTPUTS),
        ("END", "STOP", "message"),
        ("A=1", "A=1/0", "what the program is doing"),
    ],
)
def test_what_counts_as_a_difference(differ, old, new, part):
    programs = ([f"10 {it}", "20 INPUT N"] for it in (old, new))
    assert part in differ(*programs).difference.parts


def test_the_line_in_an_error_message_is_no_difference_in_a_font_of_the_programs_own(differ):
    assert differ(["13 POKE 756,128:A=1/0"], ["1 POKE 756,128:A=1/0"]).difference is None


def test_speed_alone_is_no_difference(differ):
    old = ["5 POKE 20,0", ASK, "20 PRINT RND(0)*N,PEEK(20)", "30 GOTO 10"]
    result = differ(old, [*old, "15 FOR I=1 TO 300:NEXT I"])
    assert result.difference is None
    assert result.timing_differences > 0


def test_a_clock_on_the_screen_hides_no_other_difference(differ):
    old, new = ([ASK, "20 PRINT PEEK(20)", f"30 PRINT N*{n}:GOTO 10"] for n in (2, 3))
    assert differ(old, new).difference.parts[0] == "row 2"


def test_a_picture_that_grows_while_the_program_polls_is_compared_at_each_turn(differ):
    game = "10 GR.23:COLOR 1:P={}\n20 S=STICK(0):PLOT 0,0:DRAWTO 0,P:Q=Q+1:PLOT Q,0:P=P+1:GOTO 20"
    assert differ([game.format(9)], [game.format(8)]).difference.inputs == ()


def test_a_clock_hides_no_word_in_its_own_row(differ):
    old, new = ([ASK, f'20 PRINT PEEK(20);" ";N*{n}:GOTO 10'] for n in (2, 3))
    assert differ(old, new).difference.parts == ("row 1",)


def test_a_long_drawing_is_followed_to_its_end_or_the_verdict_is_in_doubt(differ):
    drawing = "10 GR.8:COLOR 1:FOR I=1 TO 60:PLOT I,1:FOR D=1 TO 2000:NEXT D:NEXT I:PLOT {},9"
    old, new = ([drawing.format(it)] for it in (1, 2))
    assert "still on their way" in differ(old, new, frames=3000).doubt
    assert differ(old, new, frames=30_000).difference.parts == ("bitmap",)


COMPUTERS_TURN = [
    "10 IF STRIG(0) THEN 10",
    "20 POKE 20,0",
    "30 IF STRIG(0)+PEEK(20)<{pause} THEN 30",
    '40 N=N+1:PRINT "ROLL ";N*{step},INT(RND(0)*6):GOTO 20',
]


@pytest.mark.parametrize(("pause", "step", "differs"), [(50, 2, True), (90, 1, False)])
def test_a_program_that_never_comes_to_rest_is_compared_by_what_it_prints(
    listing, pause, step, differs
):
    old = listing(*(it.format(pause=50, step=1) for it in COMPUTERS_TURN), name="old.lst")
    new = listing(*(it.format(pause=pause, step=step) for it in COMPUTERS_TURN), name="new.lst")
    subjects = [prepare_basic_launch(it, (), (), {}) for it in (old, new)]
    verdict = confirm(subjects, [START, Step("fire"), Step("wait", frames=200)])
    assert bool(verdict.difference) == differs


def test_a_word_that_only_the_new_program_knows_is_tried(differ):
    old = ["10 DIM A$(20)", "20 INPUT A$", '40 PRINT "NO":GOTO 20']
    new = [*old, '30 IF A$="OPEN SESAME 42" THEN PRINT "YES"']
    assert differ(old, new).difference.inputs == ('enter "OPEN SESAME 42"',)


def test_a_changed_sum_is_solved_for_even_though_both_its_branches_are_reached(differ):
    old = [ASK, "20 IF N*7+3>8641 THEN PRINT 1", "30 GOTO 10"]
    new = [it.replace(">", ">=") for it in old]
    assert differ(old, new, frames=8000).difference.inputs == ('enter "1234"',)


def test_one_seed_finds_one_difference_on_any_number_of_cores(differ):
    old, new = ([ASK, f"20 T=T+1:IF T>{n} THEN PRINT N", "30 GOTO 10"] for n in (6, 7))
    alone, shared = (differ(old, new, frames=5000, jobs=jobs) for jobs in (1, 2))
    assert alone.difference.inputs == shared.difference.inputs
    assert alone.waits_compared == shared.waits_compared


def test_a_renumbered_copy_is_the_same_even_where_basic_names_a_line(listing, tmp_path):
    old = listing(ASK, "20 IF N=3 THEN STOP", "30 PRINT 1/(N-2):GOTO 10")
    new = tmp_path / "new.bas"
    new.write_bytes(renumber(load_program(old).reading, 1000, 7).data)
    result = compare(old, new, frames=FRAMES, jobs=2)
    assert (result.difference, result.timing_differences, result.line_coverage) == (None, 0, 1)


def test_two_machines_get_the_same_random_numbers_whatever_their_seeds_would_give(differ):
    # PEEK(53770) uses up some of the seed's numbers, as another BASIC's RND would.
    old = [ASK, "20 PRINT RND(0),RND(0):GOTO 10"]
    new = [*old, "15 A=PEEK(53770)"]
    assert differ(old, new).difference
    assert differ(old, new, new_options={"video": "pal"})[:3:2] == (None, 0)


def test_scripts_give_the_inputs_and_the_seed(differ, listing):
    old, new = ([ASK, f"20 PRINT INT(RND(0)*1000)+N*{n}:GOTO 10"] for n in (1, 2))
    same, other = listing("seed 5", "enter 0", name="a.txt"), listing("enter 0", "enter 1")
    assert differ(old, new, frames=None, scripts=[same]) == (None, 2, 0, None, None)
    difference = differ(old, new, frames=None, scripts=[same, other]).difference
    assert difference.inputs == ("enter 0", "enter 1")


def test_a_script_that_fails_on_both_proves_nothing(differ, listing):
    with pytest.raises(A8Error, match=r"the script fails on .*old.lst: .*:1: expected 'NEVER'"):
        differ([ASK], [ASK], frames=None, scripts=[listing("expect NEVER")])


def test_the_command_exits_with_1_on_a_difference(listing):
    old, new = (str(listing(f"10 PRINT {n}", name=f"{n}.lst")) for n in (1, 2))
    same = CliRunner().invoke(main, ["compare", old, old])
    assert (same.exit_code, same.stdout[:16]) == (0, "No difference at")
    different = CliRunner().invoke(main, ["compare", old, new, "--json"])
    assert different.exit_code == 1
    assert json.loads(different.stdout)["difference"]["new"]["screen"][0] == "  2"


@pytest.mark.parametrize(
    ("line", "report"),
    [
        ("10 PRINT 1", r"No difference at 1 wait for input, with 100% .* reached.\n"),
        ("10 FOR I=1 TO 9000:NEXT I:INPUT N:GOTO 10", r"No difference .*\n.*next to nothing.*\n"),
    ],
    ids=["all that there is", "cut short"],
)
def test_the_command_says_when_it_has_compared_too_little(listing, line, report):
    program = str(listing(line))
    result = CliRunner().invoke(main, ["compare", program, program, "--frames=500", "--jobs=1"])
    assert re.fullmatch(report, result.stdout)
    assert result.exit_code == ("next to nothing" in report)


@pytest.mark.parametrize(
    "program",
    [
        "10 GR.8:COLOR 1:PLOT 0,0:DRAWTO {},50\n20 GOTO 20",
        "10 GR.24:COLOR 1:PLOT 0,0:DRAWTO {},50\n20 IF STRIG(0) THEN 20",
        "10 GR.24:COLOR 1:PLOT 0,0:DRAWTO {},50:FOR D=1 TO 300:NEXT D",
        "10 INPUT N:GR.7:COLOR 1:PLOT 0,{}/2:FOR D=1 TO 300:NEXT D:GR.0:GOTO 10",
        "10 SOUND 0,{},10,8:FOR D=1 TO 300:NEXT D",
        "10 ? {}:FOR D=1 TO 200:NEXT D:GOTO 10",
        "10 POKE 712,{}:POKE 712,0:FOR D=1 TO 200:NEXT D:GOTO 10",
        "10 GR.8:COLOR 1:PLOT 0,0:DRAWTO 0,{}:FOR D=1 TO 3000:NEXT D:DRAWTO 0,159",
        "10 POKE 53760,{}:POKE 53761,168:FOR D=1 TO 300:NEXT D",
        "1 DIM F$(1),G$((INT(ADR(F$)/1024)+1)*1024-ADR(F$)-1),P$(1024)\n"
        "2 P$=CHR$(0):P$(1024)=P$:P$(2)=P$:POKE 54279,ADR(P$)/256:POKE 704,55:POKE 53248,99\n"
        '10 POKE 559,46:POKE 53277,3:Y=540+{}/9:P$(Y,Y)="A":FOR D=1 TO 99:NEXT D:P$(Y,Y)=CHR$(0)',
    ],
    ids=[
        "held",
        "full screen",
        "before the end",
        "between inputs",
        "last note",
        "loop",
        "flash",
        "drawn over",
        "POKEd note",
        "player in a string",
    ],
)
def test_output_is_seen_wherever_it_comes(differ, program):
    result = differ([program.format(100)], [program.format(150)])
    assert str(result.difference).startswith("The programs differ in the ")
    slower = program.format(100).replace("10 ", "10 FOR J=1 TO 40:NEXT J:", 1)
    assert differ([program.format(100)], [slower]).difference is None


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("GR.7:COLOR 1:PLOT 0,0:DRAWTO 9,0", "GR.7:COLOR 1:FOR X=9 TO 0 STEP -1:PLOT X,0:NEXT X"),
        ('? "AB"', '? "A";:? "B"'),
        ('GR.7:? "A";:? "B"', 'GR.7:? "A";:POKE 77,0:? "B"'),
        ("SETCOLOR 2,3,4:POKE 712,8", "POKE 712,8:POKE 710,52"),
    ],
)
def test_the_same_output_by_other_statements_is_no_difference(differ, old, new):
    assert differ([f"10 {old}"], [f"10 {new}"])[::4] == (None, None)


def test_the_report_names_a_difference_that_is_not_on_the_screen(differ):
    difference = differ(["10 LPRINT 1"], ["10 LPRINT 2"]).difference
    assert str(difference).endswith('printer: "1 / ", against "2 / "')


@pytest.mark.parametrize(
    ("line", "doubt"),
    [
        ('10 OPEN #1,4,0,"D:DATA":INPUT #1,A:? A+{}', "has stopped with error 170"),
        ('10 INPUT N:OPEN #1,4,0,"D:DATA":? 1:? 2:? 3:? {}', "has stopped with error 170"),
        ("10 IF PEEK(1536)=0 THEN 10\n20 ? 1:? 2:? 3:? {}", "most of the old program never ran"),
    ],
)
def test_programs_that_get_nowhere_are_not_called_the_same(differ, line, doubt):
    result = differ([line.format(1)], [line.format(2)])
    assert result.difference is None
    assert doubt in result.doubt


def test_memory_that_shows_while_a_pointer_is_half_set_is_no_difference(differ):
    # The screen's address passes through page 2, where the OS keeps the program's size.
    moving = "10 D=PEEK(560)+256*PEEK(561):POKE 32768,{}:POKE D+5,2:POKE D+4,0:POKE D+5,128:INPUT N"
    assert differ([moving.format(33)], ["1 REM LONGER", moving.format(33)]).difference is None
    assert differ([moving.format(33)], [moving.format(34)]).difference.parts == ("row 0",)
