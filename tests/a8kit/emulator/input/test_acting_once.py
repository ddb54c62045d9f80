"""A press is acted on once, whatever the shape of the loop that reads it, or the call fails."""

import pytest

from a8kit import RunError
from support.machine_code import poked

READ_STICK = "68 ad7802 85d4 a900 85d5 60"

# Each adds 1 to N for a push to the right.
LOOPS = {
    "repeats while held": (
        "10 IF STICK(0)=15 THEN 10",
        "20 N=N+1:FOR W=1 TO 40:NEXT W:IF STICK(0)=7 THEN 20",
        "30 GOTO 10",
    ),
    "reads once before the loop": ("10 D=STICK(0)", "20 N=N+(D=7):D=STICK(0):GOTO 20"),
    "calls its routine twice": (
        "10 GOSUB 50:FOES=FOES+1:GOSUB 50:GOTO 10",
        "50 N=N+(STICK(0)=7):RETURN",
    ),
    "looks it up in a table": (
        "10 RESTORE :FOR I=1 TO 4:READ CODE,STEPS:IF STICK(0)=CODE THEN N=N+STEPS",
        "20 NEXT I:GOTO 10",
        "30 DATA 14,10,13,100,7,1,11,1000",
    ),
    "uses it every fifth turn": (
        "10 D=STICK(0):TURN=TURN+1:IF TURN=5 THEN TURN=0:N=N+(D=7)",
        "20 GOTO 10",
    ),
    "tests it every fifth turn": (
        "10 IF STICK(0)=14 THEN N=N+100",
        "20 TURN=TURN+1:IF TURN=5 THEN TURN=0:IF STICK(0)=7 THEN N=N+1",
        "30 GOTO 10",
    ),
    "ignores it while it reloads": (
        "10 IF STICK(0)=7 AND RELOAD=0 THEN N=N+1:RELOAD=12",
        "20 RELOAD=RELOAD-(RELOAD>0):GOTO 10",
    ),
    "reads it through USR": (*poked(READ_STICK), "10 N=N+(USR(1536)=7):GOTO 10"),
}


@pytest.mark.parametrize("pause", [0, 7])
@pytest.mark.parametrize("loop", LOOPS)
def test_each_push_moves_one_step(atari, start, loop, pause):
    start(*LOOPS[loop])
    for _ in range(3):
        atari.wait(pause)
        atari.stick("right")
    atari.wait(120)
    assert atari.vars["N"] == 3


def test_each_key_goes_to_the_test_that_is_for_it(atari, start):
    start(
        "10 IF PEEK(53279)=3 THEN OUTER=OUTER+1",
        "20 FOR I=1 TO 20:IF PEEK(53279)=5 THEN INNER=INNER+1",
        "30 NEXT I:GOTO 10",
    )
    for key in ("SELECT", "OPTION", "OPTION", "SELECT", "OPTION"):
        atari.press(key)
    assert (atari.vars["OUTER"], atari.vars["INNER"]) == (3, 2)


def test_a_line_is_not_typed_into_a_check_for_escape(atari, start):
    start(
        "10 FOR I=1 TO 60:K=PEEK(764):IF K=28 THEN STOP",
        "20 NEXT I:POKE 764,255:INPUT AGE",
    )
    atari.enter("42")
    assert atari.vars["AGE"] == 42


@pytest.mark.parametrize("timer", [753, 555])
def test_a_wait_on_one_of_the_key_timers(atari, start, timer):
    start(
        f"10 IF PEEK({timer})=0 THEN 10",
        "20 N=N+1:LAST=PEEK(764)",
        f"30 IF PEEK({timer}) THEN 30",
        "40 GOTO 10",
    )
    atari.type("AAD")
    atari.wait(30)
    assert (atari.vars["N"], atari.vars["LAST"]) == (3, 58)


def test_a_control_that_the_os_has_stopped_reading_is_refused(atari, start):
    start("10 POKE 66,1", "20 IF STICK(0)=15 THEN 20", "30 N=1")
    with pytest.raises(RunError, match=r"can't see the joystick.*66"):
        atari.stick("up")
    with atari.hold(stick="up"):
        atari.wait(30)
    assert atari.vars["N"] == 0


def test_the_chips_are_still_read_when_the_os_has_stopped(atari, start):
    start("10 POKE 66,1", "20 IF PEEK(53264) THEN 20", "30 N=N+1:GOTO 20")
    atari.fire()
    assert atari.vars["N"] == 1


def test_a_press_that_must_be_long_to_count_is_refused(atari, start):
    start("10 HELD=(HELD+1)*(STRIG(0)=0):IF HELD=5 THEN N=N+1", "20 GOTO 10")
    with pytest.raises(RunError, match=r"line 10.*throw away.*Use hold"):
        atari.fire()
    with atari.hold(fire=True):
        atari.wait(30)
    assert atari.vars["N"] == 1


def test_a_read_that_would_repeat_a_part_of_the_action_is_refused(atari, start):
    start(
        "10 IF STRIG(0)=0 THEN SHOTS=SHOTS+1",
        "20 IF STRIG(0)=0 THEN SHOTS=SHOTS+1:NOISE=1",
        "30 GOTO 10",
    )
    with pytest.raises(RunError, match=r"acted on again in line 20.*Use hold"):
        atari.fire()
