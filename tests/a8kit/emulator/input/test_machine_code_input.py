"""A press that only machine code reads is timed. Any other machine code changes nothing."""

import pytest

from a8kit import RunError
from support.machine_code import SLOW_ROUTINE, machine_code, poked, vertical_blank

# Wait for the stick to go up, count that in $CB, wait for the release, and go round.
COUNT_UPS = "ad00d3 c9fe d0f9 e6cb ad00d3 c9ff d0f9 f0ee"


def test_the_stick_is_given_as_a_person_would_give_it(atari, start):
    start(*machine_code(COUNT_UPS))
    for direction in ("up", "left", "up", "up"):
        atari.stick(direction)
    assert atari.peek(0xCB) == 3


def test_a_failure_says_which_presses_were_timed(atari, start):
    start("0 IF STRIG(0) THEN 0", *machine_code(COUNT_UPS))
    atari.fire()
    atari.stick("up")
    with pytest.raises(RunError) as caught:
        atari.expect("NEVER", timeout=10)
    for part in ("fire\n", "stick up (timed)\n", "only machine code reads this control"):
        assert part in str(caught.value)


def test_the_press_waits_until_the_machine_code_gets_round_to_reading(atari, start):
    start(*poked(SLOW_ROUTINE), *poked(COUNT_UPS, 1600, 3), "5 X=USR(1536)+USR(1536)+USR(1600)")
    atari.stick("up")
    assert atari.peek(0xCB) == 1


def test_keys_from_ch(atari, start):
    # Append each code from CH to a list at $680.
    start(*machine_code("a200 adfc02 c9ff f0f9 9d8006 e8 a9ff 8dfc02 d0ee"))
    atari.type("AAB")
    assert atari.read(0x680, 4) == bytes([63, 63, 21, 0])


def test_any_key_from_the_chip(atari, start):
    start(*machine_code("68 ad0fd2 2904 d0f9 60"), '4 PRINT "PRESSED"')
    atari.press("SPACE")
    atari.expect("PRESSED")


def test_with_the_os_switched_off(atari, start):
    # With NMIs off, wait for START, and then put an A at the top left of the screen.
    start(*machine_code("a900 8d0ed4 ad1fd0 c906 d0f9 a921 8d409c d0fe"))
    atari.press("START")
    assert atari.screen.rows[0].startswith("A")


@pytest.mark.parametrize("basic", ["10 GOTO 10", "10 INPUT A", "10 IF STICK(0)=15 THEN 10"])
def test_a_trigger_that_only_the_vertical_blank_reads(atari, start, basic):
    # Count each frame with the trigger down in $CB.
    start(*vertical_blank("ad8402 d002 e6cb"), basic)
    atari.fire()
    assert atari.peek(0xCB) == 1


def test_a_basic_loop_that_reads_through_a_short_usr(atari, start):
    start(*poked("68 ad7802 85d4 a900 85d5 60"), "10 IF USR(1536)=15 THEN 10", '20 PRINT "MOVED"')
    atari.stick("down")
    atari.expect("MOVED")


@pytest.mark.parametrize(
    "give", [lambda it: it.stick("up"), lambda it: it.press("START"), lambda it: it.type("A")]
)
@pytest.mark.parametrize(
    "code", ["e6cb d0fc e6cc 4c0006", "ad0ad2 85cb 4c0006"], ids=["counter", "random"]
)
def test_busy_machine_code_that_reads_nothing_gets_no_blind_press(atari, start, give, code):
    start(*machine_code(code))
    atari.timeout = 400
    with pytest.raises(RunError, match=r"to read the .* inside USR\(1536\) at \$060."):
        give(atari)


def test_the_twin_leaves_the_machine_and_its_disk_alone(atari, start):
    lines = (*machine_code(SLOW_ROUTINE), '4 OPEN #1,9,0,"D:TEST.BAS":PUT #1,RND(0)*99:CLOSE #1')
    results = []
    for waits_first in (True, False):
        start(*lines, "5 INPUT A")
        if waits_first:
            atari.wait_for_input()
        atari.enter("1")
        results.append((atari.frame, atari.disk_image(), atari.screen))
    assert results[0] == results[1]


def test_a_game_that_moves_in_its_interrupt_gets_the_press_before_it_is_over(atari, start):
    start(
        *vertical_blank("ad8402 d002 e6cb"), "10 FOR I=1 TO 20000:NEXT I", "20 IF STRIG(0) THEN 20"
    )
    atari.fire()
    assert (atari.peek(0xCB) > 0, atari.frame < 200) == (True, True)


@pytest.mark.parametrize("interrupt", ["ad8402 85cb", "ad8402 d002 e6cb"], ids=["copies", "counts"])
def test_a_slow_basic_loop_gets_a_press_that_an_interrupt_reads_too(atari, start, interrupt):
    start(*vertical_blank(interrupt), "10 N=N+1-STRIG(0):FOR I=1 TO 9000:NEXT I:GOTO 10")
    atari.fire()
    atari.wait(3000)
    assert (atari.vars["N"], "timed" in atari.report()) == (1, False)


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_a_disk_that_loads_at_true_speed_is_not_taken_for_a_reader(atari, start, machine):
    remarks = [f"{number} REM {'X' * 90}" for number in range(100, 200)]
    start("10 IF PEEK(53279)<>6 THEN 10", "20 INPUT A", *remarks, machine=machine, sio_patch=False)
    atari.press("START")
    atari.enter("7")
    assert (atari.vars["A"], "timed" in atari.report()) == (7, False)
