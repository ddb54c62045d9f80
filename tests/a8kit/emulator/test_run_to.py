import pytest

from a8kit import A8Error, Atari, BasicError, Coverage, RunError, Screen
from a8kit.script.parsing import parse_step

GAME = (
    "10 GRAPHICS 0",
    "20 X=X+(STICK(0)=7):N=N+1:FOR I=1 TO 30:NEXT I",
    '30 POSITION 2,2:PRINT "TURN ";N',
    "1044 GOTO 20",
)


def test_each_call_runs_one_whole_turn(start, atari):
    start(*GAME)
    atari.run_to(20)
    assert atari.vars["N"] == 0
    for turn in range(1, 30):
        atari.run_to(20)
        assert atari.vars["N"] == atari.screen.number_after("TURN") == turn


def test_a_control_is_held_for_one_turn(start, atari):
    start(*GAME)
    atari.run_to(20)
    for step in ["stick right to 20", "run to 20", "stick right fire to 20"]:
        assert parse_step(step).script_lines() == [step]
        parse_step(step).run(atari)
    assert (atari.vars["X"], atari.vars["N"]) == (2, 3)


def test_a_press_and_a_snapshot_work_between_turns(start, atari):
    start(*GAME)
    atari.run_to(20)
    atari.stick("right")
    atari.run_to(20)
    snapshot, turns = atari.snapshot(), atari.vars["N"]
    atari.wait(100)
    atari.restore(snapshot)
    atari.run_to(1044)
    assert (atari.vars["X"], atari.vars["N"]) == (1, turns)


def test_a_label_and_a_line_of_a_compiled_program(start, atari):
    rows = "DO", "N=N+1", "EXEC SHOW", "500 M=N", "LOOP", "PROC SHOW", "S=N", "ENDPROC"
    start(*rows, target="atari")
    for turn in (1, 2):
        atari.run_to("show")
        assert (atari.vars["N"], atari.vars["S"]) == (turn, turn - 1)
    atari.run_to(500)
    assert (atari.vars["S"], atari.vars["M"]) == (2, 1)


@pytest.mark.parametrize(
    ("first", "error", "message"),
    [
        ("10 INPUT A", RunError, "expected to reach line 20, but"),
        ("10 END", RunError, "expected to reach line 20, but"),
        ("10 GOTO 10", RunError, "within 300 frames"),
        ("10 A=1/0", BasicError, "error 11"),
    ],
)
def test_a_line_that_is_not_reached(start, atari, first, error, message):
    start(first, "20 END")
    with pytest.raises(error, match=message):
        atari.run_to(20, timeout=300)


def test_what_cannot_be_run_to_is_refused(listing):
    with Atari(coverage=Coverage()) as atari:
        atari.run(listing(*GAME))
        with pytest.raises(A8Error, match="coverage"):
            atari.run_to(20)
    with Atari() as atari:
        atari.run(listing(*GAME))
        with pytest.raises(A8Error, match="no line 25"):
            atari.run_to(25)
        atari.run(listing(*GAME), target="native")
        with pytest.raises(A8Error, match="machine code lacks"):
            atari.run_to(20)


def screen(*rows):
    return Screen(tuple(row.ljust(20).encode() for row in rows))


@pytest.mark.parametrize(
    ("rows", "number"),
    [
        (["SCORE: 0120 LIVES 3"], 120),
        (["SCORE=-5."], -5),
        (["SCORE....$1,200.5"], 1200.5),
        (["SCORE 1", "SCORE 2", "SCORE"], 2),
        (["SCORE 1 HISCORE 9", "HIGH SCORE 9"], 1),
        (["YOUR SCORE 7"], 7),
    ],
)
def test_number_after(rows, number):
    assert screen(*rows).number_after("SCORE") == number


def test_a_missing_number_fails_with_the_screen():
    with pytest.raises(RunError, match=r"(?s)after 'SCORE'.*LIVES"):
        screen("SCORE   LIVES 3", "4").number_after("SCORE")


def test_region():
    assert screen("ABCD", "EFGH", "IJ").region(1, 1, 2, 2) == ["FG", "J "]
    for place in [(-1, 0, 1, 1), (19, 0, 2, 1), (0, 0, 1, 2), (0, 0, 0, 1)]:
        with pytest.raises(A8Error, match="outside the text"):
            screen("ABCD").region(*place)


def test_turns_can_be_played_in_the_debugger_and_gone_back_through(start, atari):
    start(*GAME)
    debugger = atari.debug()
    atari.run_to(20)
    for way in "right", "right", None:
        with atari.hold(stick=way):
            atari.run_to(20)
    assert (atari.vars["X"], atari.vars["N"]) == (2, 3)
    debugger.back_to_change("X")
    assert atari.vars["N"] == 1
