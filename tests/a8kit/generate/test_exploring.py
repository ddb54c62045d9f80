import json

import pytest
from click.testing import CliRunner

from a8kit import A8Error, explore
from a8kit.cli import main
from a8kit.files.launch import prepare_basic_launch
from a8kit.generate.explore.suites import as_test, failing_step, without_padding
from a8kit.generate.search.tasks import Position
from a8kit.generate.sessions.session import Session
from a8kit.script.steps import START, Step
from dicegames.listings import listing as listing_of
from support.outputs import OUTPUTS

GATES = (
    '10 DIM P$(20),K$(20):K$="SWORD":K$(6)="FISH"',
    '20 PRINT "PASSWORD";:INPUT P$:IF P$<>K$ THEN 20',
    '30 PRINT "NUMBER";:INPUT N:Y=N*37+11',
    "40 IF Y<>45669 THEN 30",
    '50 PRINT "PUSH"',
    "60 IF STICK(0)<>9 THEN 60",
    "70 PRINT 1/(N-1234)",
    '80 PRINT "NEVER"',
)


def a8kit(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)))


def steps(script):
    return [line for line in script.read_text().splitlines() if not line.startswith(("#", "wait"))]


def test_it_gets_past_a_password_an_equation_and_the_stick(listing, pytester):
    program, folder = listing(*GATES), pytester.path / "found"
    result = a8kit("explore", program, "-o", folder, "--frames", 12_000, "--json")
    report = json.loads(result.stdout)
    assert result.exit_code == 1
    [error] = report["errors"]
    assert (error["number"], error["line"], error["repeats"]) == (11, 70, True)
    assert steps(folder / error["script"]) == [
        'enter "SWORDFISH"',
        'enter "1234"',
        "stick down-left",
    ]
    assert "BASIC error 11 at line 70" in a8kit("run", program, "--script", error["script"]).stderr
    assert (report["line_coverage"], report["branch_coverage"]) == (7 / 8, 1)
    assert [it["line"] for it in report["unreached"]] == [80]

    ran = pytester.runpytest_inprocess("found", "--atari-cov")
    ran.assert_outcomes(passed=report["tests"])
    ran.stdout.fnmatch_lines(["*test.lst * 80"])


def test_a_word_for_a_number_is_listed_apart_and_is_no_failure(listing, tmp_path):
    program = listing("10 DIM A$(5):INPUT A$:PRINT VAL(A$)")
    result = a8kit("explore", program, "-o", tmp_path, "--frames", 1000, "--jobs", 1)
    assert result.exit_code == 0
    assert "Errors from typing a word for a number:\n  line 10: " in result.stdout


def test_a_jam_and_a_hang_behind_keys(listing, tmp_path):
    program = listing(
        '10 OPEN #1,4,0,"K:"',
        "20 GET #1,K:IF K=74 THEN POKE 1536,2:A=USR(1536)",
        "30 IF K<>72 THEN 20",
        "40 IF K THEN 40",
    )
    faults = explore(program, tmp_path, frames=6000, collisions=False).faults
    assert [(it.kind, it.line, it.repeats) for it in faults] == [
        ("jam", 20, True),
        ("hang", 40, True),
    ]


def test_a_goto_to_itself_is_no_hang(listing, tmp_path):
    assert explore(listing("10 GR.8:PLOT 1,1", "20 GOTO 20"), tmp_path).faults == []


@pytest.mark.parametrize("budget", [{"seconds": 0}, {"frames": 0}, {"seconds": float("nan")}])
def test_an_empty_budget_is_refused_before_anything_is_written(listing, tmp_path, budget):
    with pytest.raises(A8Error, match=f"{min(budget)} must be more than 0"):
        explore(listing("10 END"), tmp_path / "found", **budget)
    assert not (tmp_path / "found").exists()


@pytest.fixture
def suite_passes(listing, pytester):
    """Write a suite for the first program, and tell for each of the others whether it passes."""

    def run(first, *others):
        explore(listing(first), pytester.path, frames=2000)
        return [listing(it) and pytester.runpytest_inprocess().ret == 0 for it in others]

    return run


@pytest.mark.parametrize(
    "program",
    [
        *(f"10 {statements}\n20 INPUT N" for statements, _ in OUTPUTS),
        '10 INPUT N:? "OK":IF {}>100 THEN ? "BANKRUPT"',
        "10 GR.23:COLOR 1:FOR X=0 TO {}:PLOT X,5:NEXT X\n20 GOTO 20",
        "10 POKE 712,{}:POKE 712,0:FOR D=1 TO 200:NEXT D:GOTO 10",
        "10 ? {}:A=1/0",
    ],
)
def test_a_suite_checks_all_the_output_and_not_the_speed(suite_passes, program):
    right, wrong = program.format(100), program.format(150)
    slower = right.replace("10 ", "10 FOR J=1 TO 400:NEXT J:", 1)
    assert suite_passes(right, slower, wrong) == [True, False]


def test_a_held_stick_is_held_until_its_output_has_come(listing, pytester):
    game = (
        "10 GR.23:COLOR 1\n20 IF STICK(0)=7 THEN X=X+{}:PLOT X,5\n30 FOR D=1 TO {}:NEXT D:GOTO 20"
    )
    subject = prepare_basic_launch(listing(game.format(1, 50)), (), (), {})
    test = as_test(subject, Position((START, Step("stick", "right", 60)))).test
    assert any(it.is_hold and it.output.checksums for it in test.moves)
    for step, delay, passes in (1, 20, True), (1, 120, True), (2, 50, False):
        with Session(prepare_basic_launch(listing(game.format(step, delay)), (), (), {})) as other:
            assert (failing_step(other, test) is None) == passes


def test_a_clock_on_the_screen_is_all_that_a_suite_leaves_out(suite_passes):
    game = "10 FOR I=1 TO {}:NEXT I:? PEEK(20):? {}:INPUT N"
    assert suite_passes(*(game.format(*it) for it in [(300, 1), (500, 1), (300, 2)])) == [
        True,
        False,
    ]


def test_it_reports_the_share_of_mutants_that_its_suite_catches(listing, tmp_path):
    # Each number gives two mutants, and nothing shows A.
    result = a8kit("explore", listing("10 A=5:? 7:? 8"), "-o", tmp_path, "--jobs", 1)
    assert result.stdout.endswith("The suite catches 4 of 6 mutants (66%).\n")


def test_random_numbers_are_dictated_to_reach_a_rare_event(listing, tmp_path):
    program = listing("10 INPUT A:IF RND(0)<0.002 THEN IF RND(0)<0.002 THEN A=1/0", "20 GOTO 10")
    [fault] = [it for it in explore(program, tmp_path, frames=3000).faults if it.kind == "error"]
    assert steps(fault.script)[0].startswith("rnd 0.001 0.001")


def test_one_seed_gives_one_result_on_any_number_of_cores(listing, tmp_path):
    program, results = listing(*GATES[:5]), []
    for jobs in 1, 2:
        found = explore(program, tmp_path / "found", frames=5000, search_seed=3, jobs=jobs)
        results.append((found._replace(seconds=0), found.suite.read_text()))
    assert results[0] == results[1]


def test_it_replaces_only_what_it_wrote(listing, tmp_path):
    [fault] = explore(listing("10 A=1/0"), tmp_path).faults
    mine = listing("enter 1", name="error-3-line-10.txt")
    found = explore(listing("10 A=1"), tmp_path)
    assert (fault.script.exists(), mine.exists()) == (False, True)
    found.suite.write_text("# Mine now.\n")
    with pytest.raises(A8Error, match="explore didn't write it"):
        explore(listing("10 A=1"), tmp_path)


def test_what_a_program_prints_stays_text_in_its_tests(listing, pytester):
    program = listing('10 PRINT "AB\\";CHR$(34);");X=1/0 ";CHR$(34);"CD"', name='a"b.lst')
    assert "X=1/0" in explore(program, pytester.path).suite.read_text()
    pytester.runpytest_inprocess().assert_outcomes(passed=1)


def test_its_suite_runs_beside_the_users_own_test_of_the_same_program(listing, pytester):
    explore(listing('10 PRINT "HI"', name="game.lst"), pytester.path / "found")
    pytester.makepyfile(test_game="def test_mine(): ...")
    pytester.runpytest_inprocess().assert_outcomes(passed=2)


@pytest.mark.parametrize(("needed", "kept"), [(0, ["9", "1"]), (4, ["9", "8", "7", "6", "1"])])
def test_a_refusal_is_repeated_only_if_the_program_counts_it(listing, needed, kept):
    program = listing(
        '10 INPUT N:IF N>3 THEN ? "NO":C=C+1:GOTO 10', f'20 IF C>={needed} THEN ? "OK"'
    )
    position = Position((START, *(Step("enter", it) for it in "98761")))
    shorter = without_padding(prepare_basic_launch(program, (), (), {}), position)
    assert [move.text for move in shorter.path[1:]] == kept


def test_what_a_compiled_source_did_not_reach_is_told_by_its_rows(listing, tmp_path):
    rows = ["$options target=atari", "do", "  input n", "  if n <> n", '    print "odd"', "  endif"]
    source = listing(*rows, "loop", "proc unused", "  n = 1", "endproc", name="game.txt")
    assert [it[:3] for it in explore(source, tmp_path, frames=1000).unreached] == [
        (4, "if n <> n", "true"),
        (5, 'print "odd"', None),
        (9, "n = 1", None),
        (10, "endproc", None),
    ]


def test_a_test_goes_on_past_an_animation_that_coverage_slows():
    subject = prepare_basic_launch(listing_of("sicbo"), (), (), {})
    moves = START, Step("press", "START"), Step("press", "SPACE")
    steps = as_test(subject, Position(moves)).test.moves
    assert [it for it in steps if it.is_input] == list(moves[1:])
