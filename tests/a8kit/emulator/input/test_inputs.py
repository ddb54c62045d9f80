"""The keyboard, sticks, triggers, console keys, BREAK and RESET, as programs see them."""

import re

import pytest

from a8kit import A8Error, RunError, atascii
from a8kit.emulator.controls import DIRECTIONS
from a8kit.emulator.keyboard import NAMED_KEYS

READ_KEYS = ('10 DIM A$(300):OPEN #1,4,0,"K:"', "20 GET #1,K:N=N+1:A$(N)=CHR$(K):GOTO 20")
COUNT_PRESSES = (
    "10 IF STICK(0)=14 THEN UP=UP+1",
    "20 IF STRIG(0)=0 THEN FIRE=FIRE+1",
    "30 IF PEEK(53279)=6 THEN START=START+1",
    "40 IF PEEK(764)<>255 THEN KEYS=KEYS+1:POKE 764,255",
    "50 GOTO 10",
)


def counts(atari):
    atari.wait_for_input()
    return [atari.vars[name] for name in ("UP", "FIRE", "START", "KEYS")]


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_every_character_can_be_typed(atari, start, machine):
    start(*READ_KEYS, machine=machine)
    # RETURN would read as a glyph.
    text = atascii.to_text(bytes(code for code in range(256) if code != atascii.EOL))
    atari.type(text)
    assert atari.vars["A$"] == text


def test_typing_leaves_caps_and_inverse_as_they_were(atari, start):
    start(*READ_KEYS)
    atari.type("a⟦B⟧")
    atari.press("C")
    atari.press("CAPS")
    atari.press("D")
    atari.press("SHIFT+E")
    atari.press("ctrl+t")
    assert atari.vars["A$"] == "a⟦B⟧CdE●"


def test_named_keys(atari, start):
    codes = {"RETURN": 155, "ESC": 27, "SPACE": 32, "TAB": 127, "BACKSPACE": 126, "CLEAR": 125}
    codes |= {"INSERT": 255, "DELETE": 254, "UP": 28, "DOWN": 29, "LEFT": 30, "RIGHT": 31}
    assert NAMED_KEYS.keys() - codes.keys() == {"CAPS", "INVERSE", "HELP"}
    start(*READ_KEYS)
    for name in codes:
        atari.press(name)
    assert atari.vars["A$"] == atascii.to_text(bytes(codes.values()))


def test_the_help_key(atari, start):
    start("10 IF PEEK(732)<>17 THEN 10", '20 PRINT "HELPED"')
    atari.press("HELP")
    atari.expect("HELPED")


def test_a_slow_program_that_flushes_the_keyboard_loses_no_key(atari, start):
    start(
        '10 DIM A$(20):OPEN #1,4,0,"K:"',
        "20 FOR I=1 TO 1500:NEXT I:POKE 764,255",
        "30 IF PEEK(764)=255 THEN 30",
        "40 GET #1,K:N=N+1:A$(N)=CHR$(K):GOTO 20",
    )
    atari.type("AAABBA")
    assert atari.vars["A$"] == "AAABBA"


def test_a_program_that_reads_the_keyboard_chip(atari, start):
    start(
        "10 IF PEEK(53775)=255 THEN 10",
        '20 PRINT "DOWN ";PEEK(53769)',
        "30 IF PEEK(53775)<>255 THEN 30",
        '40 PRINT "UP"',
    )
    atari.press("A")
    atari.expect("DOWN 63")
    atari.expect("UP")


@pytest.mark.parametrize("port", [1, 2])
def test_the_stick_in_every_direction(atari, start, port):
    start("10 S=STICK(0)*100+STICK(1):IF S<>1515 THEN LAST=S", "20 GOTO 10")
    values = dict(zip(DIRECTIONS, (14, 13, 11, 7, 10, 6, 9, 5), strict=True))
    for direction, value in values.items():
        atari.stick(direction, port=port)
        assert atari.vars["LAST"] == (value * 100 + 15 if port == 1 else 1500 + value)


def test_the_second_trigger_and_the_chips_themselves(atari, start):
    start(
        "10 IF PEEK(53264)=0 THEN A=A+1",
        "20 IF STRIG(1)=0 THEN B=B+1",
        "30 IF PEEK(54016)=127 THEN C=C+1",
        "40 GOTO 10",
    )
    atari.fire(port=2)
    atari.stick("right", port=2)
    assert dict(atari.vars) == {"A": 0, "B": 1, "C": 1}


def test_a_paddles_trigger_is_the_stick_pushed_sideways(atari, start):
    start("10 IF PADDLE(0)=0 OR PTRIG(0) THEN 10", "20 IF PTRIG(1) THEN 20", '30 PRINT "BOTH"')
    atari.stick("left")
    atari.stick("right")
    atari.expect("BOTH")


@pytest.mark.parametrize(("key", "value"), [("START", 6), ("select", 5), ("OPTION", 3)])
def test_console_keys(atari, start, key, value):
    start("10 C=PEEK(53279):IF C=7 THEN 10", '20 PRINT "KEYS ";C')
    atari.press(key)
    atari.expect(f"KEYS {value}")


def test_each_press_is_seen_exactly_once_even_without_debouncing(atari, start):
    start(*COUNT_PRESSES)
    for _ in range(3):
        atari.stick("up")
        atari.stick("up")
        atari.fire()
        atari.press("START")
        atari.type("ZZZ")
    assert counts(atari) == [6, 3, 3, 9]


def test_a_program_that_waits_for_the_release_sees_it(atari, start):
    start("10 IF STRIG(0) THEN 10", "20 IF NOT STRIG(0) THEN 20", "30 N=N+1:GOTO 10")
    for _ in range(4):
        atari.fire()
    atari.wait_for_input()
    assert atari.vars["N"] == 4


def test_a_press_waits_for_a_program_that_is_busy(atari, start):
    start("5 FOR I=1 TO 9000:NEXT I", *COUNT_PRESSES)
    atari.fire()
    assert counts(atari) == [0, 1, 0, 0]


def test_hold_keeps_controls_down_until_the_block_ends(atari, start):
    start(*COUNT_PRESSES)
    atari.wait_for_input()
    with atari.hold("START", "A", stick="up", fire=True):
        atari.wait(20)
    atari.wait(2)
    up, fire, console, keys = held = counts(atari)
    assert min(up, fire, console) > 5
    assert keys == 1
    atari.wait(20)
    assert counts(atari) == held


def test_a_held_key_repeats(atari, start):
    start(*READ_KEYS)
    atari.wait_for_input()
    with atari.hold("X"):
        atari.wait(90)
    assert atari.vars["A$"].startswith("XXX")


def test_hold_lets_go_when_the_block_fails(atari, start):
    start(*COUNT_PRESSES)
    with pytest.raises(RunError), atari.hold(fire=True):
        atari.expect("NEVER", timeout=30)
    atari.wait(2)
    assert atari.peek(644) == 1


@pytest.mark.parametrize("machine", ["xl", "800"])
@pytest.mark.parametrize("line", ["10 GOTO 10", "10 INPUT A"])
def test_break_stops_the_program(atari, start, machine, line):
    start(line, machine=machine)
    atari.press("BREAK")
    atari.expect(re.compile("(?i)stopped +at line 10"))
    atari.wait_for_prompt()


def test_break_does_nothing_if_the_program_has_disabled_it(atari, start):
    start("10 POKE 16,64:POKE 53774,64", "20 N=N+1:GOTO 20")
    atari.press("BREAK")
    before = atari.vars["N"]
    atari.wait(5)
    assert atari.vars["N"] > before


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_reset_keeps_the_program_and_the_driver_goes_on(atari, start, machine):
    start('10 GRAPHICS 2:PRINT #6;"GAME":N=7', "20 GOTO 20", machine=machine)
    atari.expect("GAME")
    atari.press("RESET")
    atari.wait_for_prompt()
    assert "GAME" not in atari.screen
    atari.dictate_rnd(0.5)
    atari.enter("PRINT N*RND(0)")
    atari.expect("3.5")


def test_input_that_the_program_never_reads_fails(atari, start):
    start("10 INPUT A")
    with pytest.raises(RunError, match=r"read the joystick, but .* waiting for a key in line 10"):
        atari.stick("up")


@pytest.mark.parametrize(
    ("act", "message"),
    [
        (lambda atari: atari.press("ENTER"), "no key is called 'ENTER'.*RETURN"),
        (lambda atari: atari.stick("north"), "no direction 'north'"),
        (lambda atari: atari.fire(port=0), "port must be 1 or 2"),
        (lambda atari: atari.type("é"), "no character 'é'"),
        (lambda atari: atari.hold("RESET").__enter__(), "RESET can be pressed, but not held"),
    ],
)
def test_input_that_does_not_exist_is_refused(atari, start, act, message):
    start(*COUNT_PRESSES)
    with pytest.raises(A8Error, match=message):
        act(atari)


def test_a_press_ends_as_soon_as_it_has_been_seen(atari, start):
    start("10 IF PEEK(53279)<>6 THEN 10", "20 N=N+1:S=STICK(0):GOTO 20")
    atari.wait_for_input()
    before = atari.frame
    atari.press("START")
    assert (atari.frame - before <= 10, atari.peek(53279)) == (True, 7)


def test_the_press_that_starts_a_game_is_not_its_first_shot(atari, start):
    start("10 IF STRIG(0) THEN 10", "20 IF STRIG(0)=0 THEN SHOTS=SHOTS+1", "30 GOTO 20")
    for shots in range(3):
        atari.fire()
        atari.wait(20)
        assert atari.vars["SHOTS"] == shots


def test_a_program_that_leaves_its_wait_for_good_still_reads_what_was_pressed(atari, start):
    start("10 IF PEEK(53279)=7 THEN 10", '20 PRINT "KEY ";PEEK(53279)')
    atari.press("OPTION")
    atari.expect("KEY 3")


def test_a_snapshot_keeps_a_press_that_is_still_being_read(atari, start):
    start("10 IF STICK(0)=15 THEN 10", "20 FOR W=1 TO 700:NEXT W:S=STICK(0):GOTO 10")
    atari.stick("left")
    midway = atari.snapshot()
    assert atari.vars["S"] == 0
    for _ in range(2):
        atari.wait_for_input()
        assert atari.vars["S"] == 11
        atari.restore(midway)


def test_altirra_basics_own_stick_functions(atari):
    atari.boot(basic_rom=None)
    atari.enter("FOR I=0 TO 1 STEP 0:X=X+HSTICK(0):Y=Y+VSTICK(0):NEXT I")
    for direction in ("right", "right", "down"):
        atari.stick(direction)
    assert (atari.vars["X"], atari.vars["Y"]) == (2, -1)


@pytest.mark.parametrize(
    ("line", "read", "message"),
    [
        ("10 IF STICK(0)=15 THEN 10", lambda it: it.stick("up", 2), "the joystick in port 2"),
        ("10 IF STRIG(1) THEN 10", lambda it: it.fire(), "the trigger, but"),
        ("10 IF PADDLE(0) THEN 10", lambda it: it.stick("up"), "the joystick, but"),
        ("10 IF PEEK(732)=0 THEN 10", lambda it: it.type("A"), "the keyboard, but"),
        ("10 POKE 16,128:POKE 53774,128:INPUT A", lambda it: it.type("1"), "interrupt off"),
        ("10 POKE 621,1:INPUT A", lambda it: it.type("1"), "KEYDIS"),
    ],
)
def test_an_input_that_would_not_be_seen_fails_and_says_why(atari, start, line, read, message):
    start(line)
    atari.timeout = 600
    with pytest.raises(RunError, match=message):
        read(atari)


@pytest.mark.parametrize("read", ["K=PEEK(764)", "K=PEEK(754):POKE 754,255"])
def test_a_game_that_steers_by_the_last_key_gets_the_next_before_it_is_over(atari, start, read):
    start(f"10 FOR T=1 TO 300:{read}:IF K<255 THEN LAST=K", "20 NEXT T:POKE 764,255:INPUT A")
    for key, code in (("A", 63), ("D", 58), ("A", 63)):
        atari.press(key)
        assert (atari.vars["LAST"], atari.vars["T"] < 20) == (code, True)


def test_a_press_is_not_seen_again_seconds_later(atari, start):
    start("10 IF STRIG(0) THEN 10", "20 FOR W=1 TO 4000:NEXT W:LATE=1-STRIG(0):DONE=1:GOTO 10")
    atari.fire()
    atari.wait_for_input()
    assert (atari.vars["DONE"], atari.vars["LATE"]) == (1, 0)


@pytest.mark.parametrize("turns", [30, 400, 3000])
def test_text_waits_for_the_input_behind_an_intro_that_looks_at_the_keys(atari, start, turns):
    start(f"10 DIM A$(9):FOR I=1 TO {turns}:IF PEEK(764)<>28 THEN NEXT I", "20 INPUT A$")
    atari.enter("BOB")
    assert atari.vars["A$"] == "BOB"


def test_a_line_that_is_a_wait_only_in_later_rounds(atari, start):
    start(
        "10 IF STRIG(0) THEN 10",
        "20 L=L+1:T=0:S=0",
        "30 S=S+1-STRIG(0):T=T+1:IF T<(L-1)*500 THEN 30",
        "50 GOTO 10",
    )
    for seen in (1, 0):
        atari.fire()
        assert atari.vars["S"] == seen


def test_a_gosub_that_a_press_abandons_does_not_hide_it_from_the_next_test(atari, start):
    start(
        "10 IF STICK(0)=14 THEN GOSUB 100",
        "20 M=M+(STICK(0)<15):GOTO 10",
        "100 N=N+1:GOTO 20",
    )
    for _ in range(12):
        atari.stick("up")
    assert (atari.vars["N"], atari.vars["M"]) == (12, 12)


def test_a_key_comes_after_the_loops_flush_so_that_every_test_sees_it(atari, start):
    start(
        "10 IF PEEK(764)=28 THEN ESCAPES=ESCAPES+1",
        "20 POKE 764,255:FOR W=1 TO 50:NEXT W",
        "30 IF PEEK(764)=33 THEN SPACES=SPACES+1",
        "40 GOTO 10",
    )
    for key in ("SPACE", "ESC", "SPACE", "SPACE", "ESC"):
        atari.press(key)
    atari.wait(30)
    assert (atari.vars["SPACES"], atari.vars["ESCAPES"]) == (3, 2)


def test_a_known_wait_is_still_found_when_it_has_become_much_slower(atari, start):
    start("10 IF STRIG(0)=0 THEN DELAY=2000", "20 FOR W=1 TO DELAY:NEXT W:GOTO 10")
    atari.wait_for_input()
    atari.fire()
    atari.wait_for_input(timeout=2000)
    assert atari.vars["DELAY"] == 2000


@pytest.mark.parametrize(("key", "choice"), [("START", 1), ("SELECT", 2)])
def test_a_wait_for_any_console_key_hands_it_to_the_loop_that_decodes_it(atari, start, key, choice):
    start(
        "10 IF PEEK(53279)=7 THEN 10",
        "20 IF PEEK(53279)=6 THEN CHOICE=1:GOTO 50",
        "30 IF PEEK(53279)=5 THEN CHOICE=2:GOTO 50",
        "40 GOTO 20",
        "50 IF PEEK(53279)=7 THEN 50",
        "60 CHOICE=0",
    )
    atari.press(key)
    atari.wait(30)
    assert atari.vars["CHOICE"] == choice


@pytest.mark.parametrize(
    ("wait", "moves"),
    [
        (["10 IF STICK(0)=15 THEN 10"], 3),
        (["10 IF STICK(0)<>14 THEN 10"], 2),
        (["10 IF STICK(0)=15 THEN 10", "15 LIVES=3"], 2),
        (["10 IF STICK(0)=15 THEN 10", '15 PRINT "GO"'], 2),
    ],
)
def test_a_second_loop_gets_only_a_push_that_the_first_made_no_use_of(atari, start, wait, moves):
    start(*wait, "20 IF STICK(0)=14 THEN MOVES=MOVES+1", "30 IF STRIG(0) THEN 20")
    for _ in range(3):
        atari.stick("up")
    atari.wait(30)
    assert atari.vars["MOVES"] == moves


@pytest.mark.parametrize(
    "answer",
    [
        lambda atari: atari.enter("500"),
        lambda atari: atari.enter("YES"),
        lambda atari: atari.enter(),
        lambda atari: atari.press("Y"),
    ],
)
def test_an_answer_for_a_program_that_has_ended_does_not_go_to_the_prompt(atari, start, answer):
    start("10 INPUT A")
    atari.enter("1")
    with pytest.raises(RunError, match="but it has ended"):
        answer(atari)
    atari.wait_for_prompt()
    answer(atari)


def test_a_line_of_basic_may_follow_the_end_of_a_program(atari, start):
    start("10 A=6")
    atari.enter("20 PRINT A*7")
    atari.enter("GOTO 20")
    atari.expect("42")


def test_a_hold_without_with_is_an_error(atari, start):
    start(*COUNT_PRESSES)
    atari.hold(stick="up")
    with pytest.raises(A8Error, match="presses nothing by itself"):
        atari.wait(10)
