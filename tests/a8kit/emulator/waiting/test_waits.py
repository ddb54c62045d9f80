"""Waiting for text and for conditions, and what a failure tells."""

import re
from contextlib import nullcontext

import pytest

from a8kit import A8Error, BasicError, RunError

GUESS = (
    "10 SECRET=INT(RND(0)*100)+1",
    '20 PRINT "YOUR GUESS";:INPUT G:TRIES=TRIES+1',
    '30 IF G<SECRET THEN PRINT "TOO LOW":GOTO 20',
    '40 IF G>SECRET THEN PRINT "TOO HIGH":GOTO 20',
    '50 PRINT "YOU GOT IT IN ";TRIES;" TRIES"',
)


def test_a_hobbyists_test(atari, start):
    start(*GUESS, seed=1)
    atari.expect("YOUR GUESS?")
    atari.enter("0")
    atari.expect("TOO LOW")
    atari.enter(str(atari.vars["SECRET"]))
    atari.expect("YOU GOT IT")
    assert "2 TRIES" in atari.screen.text


def test_text_from_before_the_last_input_does_not_count(atari, start):
    start(*GUESS)
    atari.enter("0")
    atari.expect("TOO LOW")
    atari.enter("999")
    with pytest.raises(RunError, match="did so before the last input too"):
        atari.expect("TOO LOW")


def test_old_text_that_only_scrolls_does_not_count(atari, start):
    start('10 POSITION 2,20:PRINT "OLD":INPUT A:FOR I=1 TO 9:PRINT I:NEXT I')
    atari.enter("1")
    with pytest.raises(RunError):
        atari.expect("OLD")
    assert "OLD" in atari.screen.rows[10]


def test_the_same_text_printed_again_in_the_same_place_counts(atari, start):
    start('10 OPEN #1,4,0,"K:"', '20 POSITION 5,5:PRINT "AGAIN":GET #1,K:GOTO 20')
    atari.type("X")
    atari.expect("AGAIN")


def test_text_that_scrolls_by_or_is_wiped_is_not_missed(atari, start):
    start('10 FOR I=1 TO 300:PRINT "ROW ";I;".":NEXT I:PRINT "GONE";CHR$(125)')
    atari.wait_for_prompt()
    assert "ROW" not in atari.screen
    for text in ("ROW 1.", "ROW 150.", "GONE"):
        atari.expect(text)


def test_text_that_is_poked_to_the_screen_is_seen(atari, start):
    start("10 FOR I=1 TO 900:NEXT I:S=PEEK(88)+256*PEEK(89):POKE S,40:POKE S+1,41", "20 GOTO 20")
    atari.expect("HI")


def test_prints_at_different_places_do_not_join(atari, start):
    start('10 POSITION 2,2:PRINT "AB";:POSITION 9,9:PRINT "CD"')
    with pytest.raises(RunError):
        atari.expect("ABCD")


def test_a_pattern_gives_its_whole_match(atari, start):
    start('10 PRINT "SCORE ";:FOR I=1 TO 5:PRINT I;:NEXT I:PRINT')
    assert atari.expect(re.compile(r"SCORE (\d+)"))[1] == "12345"


def test_plain_text_is_not_a_pattern(atari, start):
    start('10 PRINT "AXB"')
    with pytest.raises(RunError, match="BASIC is at its prompt"):
        atari.expect("A.B")


def test_a_wait_is_bounded_in_frames(atari, start):
    start("10 GOTO 10")
    with pytest.raises(RunError, match=r"within 500 frames, but .* still running in line 10"):
        atari.expect("NEVER", timeout=500)
    assert atari.frame == 500


def test_a_wait_that_cannot_end_fails_at_once(atari, start):
    start(*GUESS)
    with pytest.raises(RunError, match="waiting for a key in line 20"):
        atari.wait_for_prompt()
    assert atari.frame < 100


@pytest.mark.parametrize("frames", [1, 119, 120, 121, 1000])
def test_wait_passes_exactly_that_many_frames(atari, start, frames):
    start('10 PRINT "BUSY":GOTO 10')
    atari.expect("BUSY")
    before = atari.frame, int.from_bytes(atari.read(18, 3))
    atari.wait(1)
    clock = int.from_bytes(atari.read(18, 3))
    atari.wait(frames)
    assert (atari.frame - before[0] - 1, int.from_bytes(atari.read(18, 3)) - clock) == (frames,) * 2


def test_wait_until_returns_what_it_waited_for(atari, start):
    start("10 N=N+1:GOTO 10")
    assert atari.wait_until(lambda: atari.vars["N"] > 500 and "done") == "done"
    with pytest.raises(RunError, match="the condition to hold within 9 frames"):
        atari.wait_until(lambda: atari.vars["N"] < 0, timeout=9)


def test_wait_for_input_lets_the_program_finish_its_work(atari, start):
    start("10 FOR I=1 TO 3000:NEXT I:DONE=1", "20 IF STRIG(0) THEN 20")
    atari.wait_for_input()
    assert atari.vars["DONE"] == 1


def test_a_basic_error_fails_at_once_with_its_source_line(atari, start):
    start("10 REM FIRST", "", "20 print 1/z")
    with pytest.raises(BasicError) as caught:
        atari.expect("NEVER")
    headline, source = str(caught.value).splitlines()[:2]
    assert headline == "BASIC error 11 at line 20: overflow, or division by zero"
    assert source.endswith("test.lst:3: 20 PRINT 1/Z")
    assert (caught.value.number, caught.value.line, atari.frame < 100) == (11, 20, True)


def test_an_error_in_a_typed_program_or_a_direct_command(atari):
    atari.boot()
    atari.enter("10 RETURN")
    with pytest.raises(BasicError, match="16 at line 10: RETURN without GOSUB\n  10 RETURN"):
        atari.enter("RUN")
    with pytest.raises(BasicError, match="12 in a direct command"):
        atari.enter("GOTO 99")


def test_an_error_after_the_expected_text_fails_the_next_wait(atari, start):
    start('10 PRINT "FINE":FOR I=1 TO 400:PRINT ".";:NEXT I:GOTO 99')
    atari.expect("FINE")
    with pytest.raises(BasicError, match="line not found"):
        atari.wait_for_prompt()


def test_a_trapped_error_and_the_word_error_are_not_failures(atari, start):
    start("10 TRAP 20:PRINT 1/0", '20 PRINT "ERROR-   11 AT LINE 10"')
    atari.wait_for_prompt()


def test_a_failure_shows_the_screen_the_inputs_and_the_seed(atari, start, tmp_path):
    atari.failure_picture = tmp_path / "new" / "failure.png"
    start(*GUESS, seed=77)
    atari.enter("0")
    with pytest.raises(AssertionError) as caught:
        atari.expect("TOO HIGH")
    for part in ("expected 'TOO HIGH'", "│  TOO LOW", "enter '0'", "seed 77", "failure.png"):
        assert part in str(caught.value)
    assert atari.failure_picture.read_bytes().startswith(b"\x89PNG")


def test_frames_are_counted_once_under_an_nmi_handler_of_the_programs_own(atari, start):
    """As under Turbo-BASIC XL, the OS's vertical blank is reached without its NMI routine."""
    start("10 GOTO 10")
    atari.wait(99)
    clock = int.from_bytes(atari.read(18, 3))
    # The handler does what the OS's does. A write from here reaches the ROM's vector.
    atari.write(0x680, bytes.fromhex("48 8a48 9848 8d0fd4 6c2202"))
    atari.write(0xFFFA, b"\x80\x06")
    atari.wait(50)
    # The frame now ends just after the OS has moved its clock on, and not just before.
    assert int.from_bytes(atari.read(18, 3)) - clock == 50 + 1


def test_a_timeout_is_exact_even_if_the_program_prints(atari, start):
    start("10 PRINT 1:FOR I=1 TO 99:NEXT I:GOTO 10")
    with pytest.raises(RunError):
        atari.expect("NEVER", timeout=777)
    assert atari.frame == 777


def test_a_recording_does_not_change_when_a_wait_ends(atari, start, tmp_path):
    frames = []
    for is_recorded in (False, True):
        start('10 FOR I=1 TO 300:NEXT I:PRINT "HI":FOR I=1 TO 900:NEXT I')
        with atari.record(tmp_path / "run.gif") if is_recorded else nullcontext():
            atari.expect("HI")
        frames.append(atari.frame)
    assert frames[0] == frames[1]


def test_a_loop_that_has_read_a_key_with_get_is_not_taken_to_be_blocked(atari, start):
    start(
        '10 OPEN #1,4,0,"K:"',
        "20 IF PEEK(764)<255 THEN GET #1,K",
        "30 IF STRIG(0) THEN 20",
        '40 PRINT "FIRED AFTER ";CHR$(K)',
    )
    atari.type("A")
    atari.fire()
    assert atari.expect("FIRED AFTER A")


def test_wide_letters_are_read_as_they_are_shown(atari, start):
    start('10 GRAPHICS 2:PRINT #6;"red ⟦blue⟧":PRINT "window":GRAPHICS 0')
    atari.wait_for_prompt()
    atari.expect("RED BLUE")
    atari.expect("window")
    with pytest.raises(RunError):
        atari.expect("red")


def test_a_control_code_after_escape_is_a_character(atari, start):
    start('10 PRINT "A";CHR$(27);CHR$(28);"B";CHR$(253);"C";CHR$(27);CHR$(255);CHR$(125)')
    atari.wait_for_prompt()
    atari.expect("A↑BC▶")


def test_a_page_that_was_never_on_display_is_new_when_it_is_flipped_to(atari, start):
    start(
        "10 POKE 16384,40:POKE 16385,41:INPUT A",
        "20 DL=PEEK(560)+256*PEEK(561):POKE DL+4,0:POKE DL+5,64",
    )
    atari.enter("1")
    atari.expect("HI")


def test_text_that_is_printed_again_while_the_screen_is_blank_counts(atari, start):
    start('10 GRAPHICS 0:POKE 559,0:PRINT "MENU":POKE 559,34:INPUT A:GOTO 10')
    atari.enter("1")
    atari.expect("MENU")


@pytest.mark.parametrize(
    ("wiping", "is_seen"),
    [
        ('POSITION 9,9:PRINT "    "', False),
        ("FOR I=1 TO 4:PRINT CHR$(126);:NEXT I", False),
        ('POSITION 9,12:PRINT "    "', True),
    ],
)
def test_old_words_do_not_stand_in_for_ones_that_were_wiped_in_the_dark(
    atari, start, wiping, is_seen
):
    start(
        '10 POSITION 9,4:PRINT "MENU":INPUT A',
        f'20 POKE 559,0:POSITION 9,9:PRINT "MENU";:{wiping}:POKE 559,34:INPUT A',
    )
    atari.enter("1")
    if is_seen:
        atari.expect("MENU")
    else:
        with pytest.raises(RunError, match="did so before the last input too"):
            atari.expect("MENU")


def test_text_that_is_printed_over_itself_in_the_dark_counts(atari, start):
    start('10 POKE 559,0:POSITION 9,4:PRINT "MENU":PRINT "?":POKE 559,34:INPUT A:GOTO 10')
    atari.enter("1")
    atari.expect("MENU")


def test_text_on_a_hidden_page_does_not_count_because_the_old_text_is_on_display(atari, start):
    start('10 PRINT "WIN":INPUT A:POKE 89,80:POSITION 2,2:PRINT "WIN":GOTO 20', "20 GOTO 20")
    atari.enter("1")
    with pytest.raises(RunError):
        atari.expect("WIN", timeout=60)


def test_a_page_that_was_on_display_at_an_earlier_input_is_not_new(atari, start):
    start(
        "10 POKE 16384,40:POKE 16385,41:DL=PEEK(560)+256*PEEK(561):L=PEEK(DL+4):H=PEEK(DL+5)",
        '20 OPEN #1,4,0,"K:":GET #1,K',
        "30 POKE DL+4,0:POKE DL+5,64:GET #1,K:POKE DL+4,L:POKE DL+5,H:GET #1,K:GOTO 30",
    )
    atari.type("AB")
    atari.type("C")
    with pytest.raises(RunError, match="did so before the last input too"):
        atari.expect("HI")


@pytest.mark.parametrize(
    "pattern", [r"3 LIVES\n", r"3 LIVES\s", r"YOU HAVE[^.]*", r"LIVES.*", r"\bHAVE\b"]
)
def test_old_text_does_not_match_a_pattern_because_other_text_has_come(atari, start, pattern):
    start(
        '10 OPEN #1,4,0,"K:":PRINT "YOU HAVE 3 LIVES":GET #1,K',
        '20 PRINT "HAVEN":IF K=89 THEN POSITION 30,0:PRINT "X"',
        "30 GET #1,K",
    )
    atari.type("Y" if "." in pattern else "N")
    with pytest.raises(RunError):
        atari.expect(re.compile(pattern))


@pytest.mark.parametrize(("old", "new"), [("1", "12"), ("10", "1 "), ("7", "8")])
def test_a_number_that_is_changed_in_its_place_is_new(atari, start, old, new):
    start(f'10 PRINT "FUEL {old}":INPUT A:POSITION 7,0:PRINT "{new}";:POSITION 2,9:INPUT A')
    atari.enter("0")
    assert atari.expect(re.compile(r"FUEL (\d+)"))[1] == new.strip()


def test_text_behind_the_text_window_does_not_count(atari, start):
    start('10 GRAPHICS 2:FOR I=1 TO 10:PRINT #6;I*111:NEXT I:PRINT #6;"HIDDEN";:INPUT A')
    atari.expect("1110")
    with pytest.raises(RunError):
        atari.expect("HIDDEN")


def test_the_echo_of_a_key_that_was_held_or_typed_ahead_does_not_count(atari, start):
    start("10 DIM A$(9)", "20 IF PEEK(764)=255 THEN 20", "30 INPUT A$")
    atari.type("Y")
    with pytest.raises(RunError):
        atari.expect("Y")
    with atari.hold("Z"):
        atari.wait(5)
    with pytest.raises(RunError):
        atari.expect("Z")


@pytest.mark.parametrize(
    "line",
    [
        'POKE 559,0:PRINT "LEVEL 2":POKE 559,34:FOR I=1 TO 30:PRINT I:NEXT I',
        'POKE 559,0:PRINT "LEVEL 2":POKE 559,34:FOR I=1 TO 400:NEXT I:GRAPHICS 0',
        'GRAPHICS 23:PRINT "LEVEL 2":GRAPHICS 23',
    ],
)
def test_text_that_was_on_display_only_for_a_while(atari, start, line):
    start(f"10 {line}", "20 IF STRIG(0) THEN 20")
    atari.wait_for_input()
    atari.expect("LEVEL 2")


def test_text_that_is_poked_in_answer_to_an_earlier_key_of_the_same_input(atari, start):
    start(
        '10 OPEN #1,4,0,"K:":GET #1,K:S=PEEK(88)+256*PEEK(89):POKE S+9,47:POKE S+10,43',
        "20 GET #1,K:GOTO 20",
    )
    atari.enter("A")
    atari.expect("OK")


@pytest.mark.parametrize(
    ("wait", "message"),
    [
        (lambda atari: atari.expect(""), "some text or a compiled pattern, not ''"),
        (lambda atari: atari.expect(23), "not 23"),
        (lambda atari: atari.wait(0.5), "whole frames"),
        (lambda atari: atari.expect("A", timeout="9"), "whole frames"),
        (lambda atari: atari.wait_until(False), "takes a function"),
    ],
)
def test_a_wait_that_makes_no_sense_is_refused(atari, start, wait, message):
    start('10 PRINT "A"')
    with pytest.raises(A8Error, match=message):
        wait(atari)


def test_a_failure_says_that_dictated_numbers_were_not_used(atari, start):
    start("10 INPUT A")
    atari.dictate_rnd(0.1, 0.2)
    with pytest.raises(RunError, match="not yet asked for by RND: 2"):
        atari.expect("NEVER")


@pytest.mark.parametrize("printing", ['PRINT "4";:PRINT N', 'PRINT "4";:PRINT ".";:PRINT N'])
@pytest.mark.parametrize("pause", [0, 3, 6, 9])
@pytest.mark.parametrize(("text", "whole"), [("4", True), (re.compile(r"(?m)^4$"), False)])
def test_a_number_that_is_half_printed_is_no_match(atari, start, printing, pause, text, whole):
    printing = printing.replace(":", f":FOR I=0 TO {pause}:NEXT I:")
    start(f"10 FOR N=0 TO 9:{printing}:NEXT N:GOTO 10")
    with pytest.raises(RunError, match="within 900 frames"):
        atari.expect(text, whole=whole, timeout=900)
    assert atari.frame < 1000


@pytest.mark.parametrize("printing", ["PRINT 4", "POSITION 5,5:PRINT 4;", 'PRINT 4;" ";'])
def test_a_whole_number_is_found_in_printing_that_never_pauses(atari, start, printing):
    start(f"10 {printing}:GOTO 10")
    atari.expect("4", whole=True, timeout=200)


def test_a_match_that_grows_for_ever_is_found(atari, start):
    start('10 PRINT "LOADING";', '20 PRINT ".";:GOTO 20')
    assert atari.expect(re.compile(r"LOADING\.+"), timeout=200)[0].startswith("LOADING...")


def test_a_whole_number_is_found_as_the_last_of_much_printing(atari, start):
    start('10 FOR N=400 TO 499:PRINT "4";:PRINT N:NEXT N:PRINT 4;', "20 GOTO 20")
    atari.expect("4", whole=True)
    assert atari.vars["N"] == 500


@pytest.mark.parametrize(
    ("lines", "part", "whole"),
    [
        (["10 POSITION 2,2:? 500:INPUT A:POSITION 2,2:? 90"], "90", "900"),
        (["10 POSITION 2,2:? 17:INPUT A:POSITION 3,2:? 5"], "5", None),
        (["10 INPUT A:POSITION 38,5:? 1250"], "50", "1250"),
        (["10 INPUT A:POSITION 38,5:? 1250"], "12", "1250"),
        (['10 INPUT A:? "$7,500"'], "500", "7,500"),
        (["10 INPUT A:? 2E+20"], "2", "2E+20"),
        (["10 INPUT A:FOR I=1 TO 3:? I;:FOR W=1 TO 300:NEXT W:NEXT I:?"], "12", "123"),
    ],
    ids=["stale digit", "stale left", "wrapped end", "wrapped start", "thousands", "power", "slow"],
)
def test_a_number_is_judged_as_it_stands_on_the_screen(atari, start, lines, part, whole):
    start(*lines, "20 POSITION 2,20:INPUT A")
    atari.enter("0")
    with pytest.raises(RunError, match="expected"):
        atari.expect(part, whole=True)
    if whole:
        assert atari.expect(whole, whole=True)[0] == whole
