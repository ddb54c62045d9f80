import gzip
import zlib
from contextlib import nullcontext

import pytest

from a8kit import A8Error, RunError
from a8kit.emulator.atari import driver_of
from a8kit.emulator.live.ending import Log
from a8kit.emulator.live.presses import Press, read_event_log
from a8kit.emulator.picture.camera import take_picture
from a8kit.files.launch import prepare_launch
from a8kit.generate.record.recording import record
from a8kit.generate.record.transcribing import Likeness, transcribe
from a8kit.script.steps import follow
from support.key_queue import play_by_hand

WAIT = "wait for input"
COUNTER = (
    '10 S=STICK(0):IF S<>15 THEN N=N+1:PRINT "STICK ";S',
    '20 IF STRIG(0)=0 THEN PRINT "PRESSES ";N:END',
    "30 GOTO 10",
)
# A turn takes several frames, so its polls are far apart, and it goes on whatever is pressed.
DRIFTER = (
    "10 X=20:POKE 752,1",
    "20 S=STICK(0):X=X+(S=7)-(S=11):N=N+1:A=RND(0)",
    '30 POSITION 0,0:PRINT N:POSITION X,N/4+1:PRINT "*";',
    "40 FOR I=1 TO 60:NEXT I:GOTO 20",
)


def window_log(presses, last_frame, checksums=()):
    log = Log()
    log.presses, log.last_frame, log.checksums = presses, last_frame, list(checksums)
    return log


def steps_of(test):
    return [it for move in [*test.moves, *test.failing] for it in move.script_lines()]


@pytest.fixture
def written(listing):
    """The steps for a game in the window, without the checks of the output and the screen."""

    def run(lines, presses, last_frame=400):
        subject = prepare_launch(listing(*lines))
        test, likeness = transcribe(subject, window_log(presses, last_frame))
        assert likeness is Likeness.SAME
        return [it for it in steps_of(test) if not it.startswith(("rows", "|", "watch", "output"))]

    return run


@pytest.fixture
def recorded(atari, listing):
    """The test for a game in the terminal, which leaves `atari` as the game ended."""

    def run(lines, keys_by_frame, last_frame):
        atari.run(program := listing(*lines))
        log = Log()
        log.account = play_by_hand(atari, keys_by_frame, last_frame)
        test, likeness = transcribe(prepare_launch(program), log)
        assert likeness is Likeness.SAME
        return test

    return run


def test_a_tap_in_the_terminal_is_one_push_in_the_test(recorded):
    pushes = {60 + 7 * n: ["stick left" if n % 2 else "stick right"] for n in range(10)}
    steps = steps_of(recorded(COUNTER, pushes | {140: ["fire"]}, 160))
    assert [it for it in steps if it.startswith("stick")] == ["stick right", "stick left"] * 5
    assert 'expect "PRESSES 10" whole' in steps


def test_a_game_that_runs_on_ends_as_it_was_played_and_fails_without_steering(
    recorded, atari, listing
):
    pushes = {60 + 23 * n: ["stick left" if n % 3 else "stick right"] for n in range(12)}
    test = recorded(DRIFTER, pushes, 360)
    played = atari.screen.text, atari.vars["X"]
    atari.run(listing(*DRIFTER))
    follow(test.moves, atari)
    assert (atari.screen.text, atari.vars["X"]) == played
    assert played[1] == 16
    atari.run(listing(*(line.replace("S=11", "S=99") for line in DRIFTER)))
    with pytest.raises(RunError, match=r"expected the row|output is not as expected"):
        follow(test.moves, atari)


@pytest.mark.parametrize(
    ("right", "wrong", "failure"),
    [
        ("? N+3", "? N+13", "'4', whole"),
        ("? N+3", "REM", "'4', whole"),
        ('? "AGAIN"', '? "AGAIN":? "BANKRUPT"', "not as expected in the text"),
        ("20 ", "20 SOUND 0,9,10,8:", "not as expected in the sound"),
        ("10 ", "5 REM\n10 FOR I=1 TO 300:NEXT I:", None),
    ],
)
def test_every_part_of_an_answer_is_checked(recorded, atari, listing, right, wrong, failure):
    game = '10 INPUT N:? "YOUR":? "CARDS":? N+3\n20 ? "YOU HAVE 40":? "AGAIN"\n30 INPUT N:? "↰BYE"'
    test = recorded([game], {60: ["1", "RETURN"], 120: ["2", "RETURN"]}, 180)
    assert steps_of(test)[-5:-1] == ["wait for prompt", 'expect "BYE"', "rows", "|  BYE"]
    atari.run(listing(game.replace(right, wrong)))
    with pytest.raises(RunError, match=failure) if failure else nullcontext():
        follow(test.moves, atari)


def test_a_game_that_runs_by_the_clock_has_its_picture_and_sound_checked(recorded, atari, listing):
    game = (
        "10 GR.23:COLOR 1:X=20\n20 S=STICK(0):X=X+(S=7):N=N+1:PLOT X,N/{}:SOUND 0,X+{},10,8\n"
        "30 FOR I=1 TO 60:NEXT I:GOTO 20"
    )
    test = recorded([game.format(2, 0)], {60 + 23 * n: ["stick right"] for n in range(3)}, 160)
    for numbers, part in ((3, 0), "graphics"), ((2, 1), "sound"):
        atari.run(listing(game.format(*numbers)))
        with pytest.raises(RunError, match=f"not as expected in the {part}"):
            follow(test.moves, atari)


def test_a_row_that_speed_decides_is_not_checked(recorded):
    lines = ['10 ? "TITLE":POKE 20,0', "20 FOR I=1 TO 999:NEXT I:? :POKE 40082,PEEK(20)"]
    steps = steps_of(recorded([*lines, "30 POSITION 2,5:INPUT A"], {}, 200))
    assert [it for it in steps if it.startswith("|")] == ["|  TITLE", "|  ?"]


@pytest.mark.parametrize(("shown", "likeness"), [(1, Likeness.SAME), (2, Likeness.OTHER_GAME)])
def test_a_replay_is_held_against_the_windows_last_picture(atari, listing, shown, likeness):
    program = listing("10 IF STRIG(0) THEN 10", "20 N=N+1:? N", "30 ON STRIG(0)+1 GOTO 30,10")
    atari.run(program)
    for _ in range(shown):
        atari.wait(60)
        with atari.hold(fire=True):
            atari.wait(5)
    atari.wait(5)
    checksum = zlib.adler32(take_picture(driver_of(atari).machine).tobytes())
    log = window_log([Press(60, 5, "fire")], 100, [checksum])
    assert transcribe(prepare_launch(program), log)[1] is likeness


def test_a_stick_and_its_trigger_are_held_together(written):
    lines = ["10 POKE 20,0", "20 IF STICK(0)+STRIG(0)<>14 THEN 20", "30 ? INT(PEEK(20)/50)"]
    steps = written(lines, [Press(100, 20, "stick", "up"), Press(110, 30, "fire")])
    assert steps[1:4] == ["stick up for 10", "stick up fire for 10", "fire for 20"]
    assert steps[-1] == "wait for prompt"


def keys(frame, *names):
    return [Press(frame + 8 * n, 4, "press", name) for n, name in enumerate(names)]


def test_keys_that_are_typed_ahead_count_and_those_thrown_away_do_not(written):
    pause = "POKE 20,0:FOR T=0 TO 120:T=PEEK(20):NEXT T"
    lines = [f"10 {pause}:POKE 764,255:{pause}", '20 INPUT N:PRINT "GOT ";N:GOTO 20']
    presses = [*keys(100, "9"), *keys(220, "1"), *keys(340, "2", "RETURN")]
    assert written(lines, presses) == [WAIT, 'enter "12"', WAIT, 'expect "GOT 12" whole']


def test_a_held_stick_is_pushed_as_often_as_it_counted(written):
    lines = [
        "10 IF STICK(0)=15 THEN 10",
        '20 X=X+1:? "AT ";X:FOR T=0 TO 18:POKE 20,0',
        "30 IF PEEK(20)=0 THEN 30",
        "40 NEXT T:GOTO 10",
    ]
    steps = written(lines, [Press(100, 50, "stick", "left")])
    assert steps == [WAIT, *["stick left"] * 3, WAIT, 'expect "AT 3" whole']


def test_the_computers_turn_is_waited_out_by_what_it_says(written):
    lines = [
        "10 POKE 20,0",
        "20 IF STRIG(0)+PEEK(20)<100 THEN 20",
        '30 ? "YOUR TURN"',
        "40 IF STRIG(0) THEN 40",
        '50 ? "FIRED"',
    ]
    steps = written(lines, [Press(300, 5, "fire")])
    assert steps == ['expect "YOUR TURN"', WAIT, "fire", "wait for prompt", 'expect "FIRED"']


def test_a_game_that_goes_by_the_clock_is_written_in_frames(written):
    lines = ["10 POKE 20,0", "20 IF STRIG(0) THEN 20", '30 ? "TIME ";INT(PEEK(20)/50)']
    steps = written(lines, [Press(200, 5, "fire")])
    assert steps[:2] == ["wait 201", "fire for 5"]


def test_random_numbers_are_dictated_so_that_any_basic_gives_them(written):
    steps = written(
        ["10 INPUT N:? INT(RND(0)*100),INT(RND(0)*100):GOTO 10"], keys(99, "1", "RETURN")
    )
    verb, *numbers = steps[1].split()
    assert verb == "rnd"
    assert steps[-2:] == [f'expect "{int(float(it) * 100)}" whole' for it in numbers]


def test_an_error_ends_the_test(listing):
    subject = prepare_launch(listing("10 INPUT N:? 1/N"))
    test, _ = transcribe(subject, window_log(keys(100, "0", "RETURN", "A"), 200))
    assert test.error == 11


@pytest.mark.parametrize("gap", [" ", " \n"], ids=["atari800 7", "atari800 5"])
def test_the_windows_log_gives_presses(gap):
    def frame(key=-1, console=7, stick=255, trigger=1):
        return (
            gap.join([f"{key} 0 {console}", *map(str, (stick, 255, trigger, 1, 1, 1))])
            + " \n00000000 \n"
        )

    frames = [frame(), frame(key=127), frame(key=63, console=6), frame(stick=254, trigger=0)]
    log = gzip.compress(f"Atari800 event recording, version: 1\n77\n{''.join(frames)}".encode())
    assert read_event_log(log[:-8], 10) == (
        [
            Press(11, 1, "press", "SHIFT+A"),
            Press(12, 1, "press", "START"),
            Press(13, 1, "fire"),
            Press(13, 1, "stick", "up"),
        ],
        [0] * 4,
    )


def test_a_recording_replaces_no_file(listing):
    with pytest.raises(A8Error, match="never replaces"):
        record(listing("10 END"), listing("def test(): ...", name="test_mine.py"))


def test_what_is_typed_after_the_program_has_ended_is_typed_at_the_prompt(written):
    steps = written(["10 A=6"], keys(100, "?", "A", "*", "7", "RETURN"))
    assert steps == ["wait for prompt", 'enter "?A*7"', "wait for prompt", 'expect "42" whole']


def test_a_long_run_of_random_numbers_is_dictated_over_several_lines(written):
    steps = written(["10 FOR I=1 TO 20:S=S+INT(RND(0)*6):NEXT I:? S"], [])
    assert [len(it.split()) - 1 for it in steps if it.startswith("rnd")] == [8, 8, 4]
