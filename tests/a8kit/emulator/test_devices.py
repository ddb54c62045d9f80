"""Sprites, pixels, sound, paddles, the printer, and what only one of the machines has."""

import wave
from array import array
from itertools import pairwise

import pytest

from a8kit import A8Error

# Double-line players at page 64. Player 0 has three rows, and missile 1 is on the first two.
SPRITES = (
    "10 GRAPHICS 3:COLOR 2:PLOT 20,0:DRAWTO 20,19:POKE 54279,64:POKE 559,46:POKE 53277,3",
    "20 P=16384+512:POKE P+40,24:POKE P+41,0:POKE P+42,126:POKE 704,52:POKE 53256,1",
    "30 POKE P-128+40,4:POKE P-128+41,12:POKE 705,200:POKE 53260,12",
    "40 INPUT X:POKE 53248,X:POKE 53253,X+2:POKE 53278,0:GOTO 40",
)


def test_a_players_and_a_missiles_place_size_colour_and_shape(atari, start):
    start(*SPRITES)
    atari.enter("60")
    assert atari.players[0][:5] == (60, 40, 2, 52, bytes([24, 0, 126]))
    assert atari.missiles[1][:5] == (62, 40, 4, 200, bytes([1, 3]))
    assert (atari.players[1].y, atari.missiles[0].shape) == (None, b"")


def test_collisions(atari, start):
    start(*SPRITES)
    for x, playfield in (("60", set()), ("122", {1}), ("170", set())):
        atari.enter(x)
        atari.wait(2)
        assert atari.players[0].hits_playfield == playfield
        assert (atari.missiles[1].hits_players, atari.players[0].hits_players) == ({0}, set())


def test_a_single_line_player_and_one_without_dma(atari, start):
    start(
        "10 POKE 54279,64:POKE 559,62:POKE 53277,3:POKE 16384+1280+200,7",
        "20 INPUT A:POKE 53277,0:POKE 53262,9:INPUT A",
    )
    assert (atari.players[1].y, atari.players[1].shape) == (200, b"\x07")
    atari.enter("0")
    assert (atari.players[1].y, set(atari.players[1].shape)) == (0, {9})


@pytest.mark.parametrize(
    ("mode", "width", "height", "colour"),
    [
        (3, 40, 20, 3),
        (4, 80, 40, 1),
        (7, 160, 80, 2),
        (8, 320, 160, 1),
        (9, 80, 192, 11),
        (15, 160, 160, 2),
    ],
)
def test_pixels_are_what_color_drew(atari, start, mode, width, height, colour):
    start(
        f"10 GRAPHICS {mode}:COLOR {colour}:PLOT 13,5:PLOT {width - 1},{height - 1}:GOTO 20",
        "20 GOTO 20",
    )
    screen = atari.screen
    assert [screen.pixel(x, 5) for x in (12, 13, 14)] == [0, colour, 0]
    assert screen.pixel(width - 1, height - 1) == colour
    for x, y in ((width, 0), (0, height), (-1, 0)):
        with pytest.raises(A8Error, match=f"which is {width} by {height}"):
            screen.pixel(x, y)


def test_voices(atari, start):
    start("10 SOUND 2,121,10,8:INPUT A:POKE 53768,80:POKE 53760,236:POKE 53762,7:INPUT A")
    assert atari.voices[2] == (121, 10, 8, pytest.approx(262, abs=1))
    assert atari.voices[0].volume == 0
    atari.enter("0")
    assert atari.voices[1].frequency == pytest.approx(440, abs=1)


TUNE = (
    "10 INPUT A:FOR N=1 TO 3:READ P:FOR V=8 TO 2 STEP -2:SOUND 0,P,10,V:GOSUB 50:NEXT V:NEXT N",
    "20 SOUND 0,0,0,0:GOSUB 50:RESTORE :GOTO 10",
    "30 DATA 121,96,81",
    "50 POKE 20,0:FOR I=0 TO 1:I=PEEK(20)>=3:NEXT I:RETURN",
)


def test_the_notes_since_the_last_input(atari, start):
    start(*TUNE)
    with pytest.raises(A8Error, match=r"call listen\(\)"):
        assert atari.notes
    atari.listen()
    for _ in range(2):
        atari.enter("0")
        atari.wait_for_input()
        assert [note[:4] for note in atari.notes] == [(0, pitch, 10, 8) for pitch in (121, 96, 81)]
        assert all(11 <= note.frames <= 20 for note in atari.notes)


def test_the_wav_has_each_sound_at_its_pitch_and_in_its_place(atari, start, tmp_path):
    start("10 INPUT P,V:SOUND 0,P,10,V:GOTO 10")
    atari.wait_for_input()
    atari.listen()
    zero, moments = atari.frame, []
    for answer, frames in (("121,10", 30), ("0,0", 200), ("60,10", 30)):
        atari.enter(answer)
        moments.append(round((atari.frame + 8 - zero) / 59.92 * 44100))
        atari.wait(frames)
    atari.save_sound(tmp_path / "out.wav")
    with wave.open(str(tmp_path / "out.wav")) as file:
        samples = array("h", file.readframes(file.getnframes()))
    assert len(samples) == pytest.approx((atari.frame - zero) / 59.92 * 44100, abs=10)

    def hertz(start):
        quarter_second = samples[start : start + 11025]
        middle = (max(quarter_second) + min(quarter_second)) / 2
        return 4 * sum(a < middle <= b for a, b in pairwise(quarter_second))

    # POKEY divides 63,921 Hz by twice one more than the pitch.
    assert [hertz(it) for it in moments] == pytest.approx([262, 0, 524], abs=5)


@pytest.mark.parametrize(("machine", "number"), [("xl", 0), ("xl", 3), ("800", 6)])
def test_a_paddle_stays_where_it_is_turned_and_sound_still_works(atari, start, machine, number):
    start(
        f"10 P=PADDLE({number}):SOUND 0,P,10,4:SOUND 3,P,10,4:B=STICK(0):GOTO 10", machine=machine
    )
    assert atari.vars["P"] == 228
    for value in (100, 0):
        atari.paddle(number, value)
        atari.wait(20)
        assert (atari.vars["P"], atari.voices[0].pitch, atari.voices[3].pitch) == (value,) * 3


def test_the_loop_has_seen_a_paddle_when_the_call_returns_and_reset_keeps_it(atari, start):
    start("10 P=PADDLE(1):GOTO 10")
    atari.paddle(1, 7)
    assert atari.vars["P"] == 7
    atari.press("RESET")
    atari.enter("PRINT PADDLE(1)*11")
    atari.expect("77")


@pytest.mark.parametrize(("number", "value"), [(4, 1), (-1, 1), (0, 229), (0, 1.5)])
def test_a_paddle_that_does_not_exist_or_a_value_that_it_cannot_have(atari, start, number, value):
    start("10 GOTO 10")
    with pytest.raises(A8Error, match="paddle"):
        atari.paddle(number, value)


def test_the_800_has_four_sticks_and_the_others_two(atari, start):
    program = "10 A=A+(STICK(2)=14):B=B+(STICK(3)=7):C=C+(STRIG(3)=0):D=D+(STICK(0)<15):GOTO 10"
    start(program, machine="800")
    atari.stick("up", port=3)
    atari.stick("right", port=4)
    atari.fire(port=4)
    assert dict(atari.vars) == {"A": 1, "B": 1, "C": 1, "D": 0}
    start(program)
    with pytest.raises(A8Error, match="1 or 2, or 3 or 4 on the 800"):
        atari.stick("up", port=3)


@pytest.mark.parametrize(("machine", "second"), [("xe", 1), ("xl", 2)])
def test_the_130xe_has_banks_of_memory(atari, start, machine, second):
    start(
        "10 B=PEEK(54017):POKE 16384,1:POKE 54017,B-16:POKE 16384,2:POKE 54017,B:M=PEEK(16384)",
        machine=machine,
    )
    atari.wait_for_prompt()
    assert atari.vars["M"] == second


@pytest.mark.parametrize("machine", ["xl", "800"])
def test_the_printer(atari, start, machine):
    start(
        '10 LPRINT "TOTAL ";42:LPRINT "NO END";:LPRINT "⟦INVERSE⟧";CHR$(255)',
        '20 OPEN #1,8,0,"P:":FOR I=1 TO 200:PRINT #1;I:NEXT I:PRINT #1;"STILL OPEN";:INPUT A',
        machine=machine,
    )
    lines = ["TOTAL 42", "NO END", "⟦INVERSE▶⟧", *map(str, range(1, 201)), "STILL OPEN"]
    assert atari.printed.split("\n") == lines
    assert "TOTAL" not in atari.screen
