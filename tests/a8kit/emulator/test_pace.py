"""The original's pace. `make test-roms` shows that the figures are those of Atari's ROMs."""

import pytest

from a8kit import A8Error, Atari, Coverage

# Each loop, the lines of REM before it, and its frames on Atari's XL OS with BASIC rev. C.
LOOPS = [
    ("FOR I=1 TO 500:NEXT I", 0, 65),
    ("FOR I=1 TO 200:NEXT I", 200, 165),
    ("I=I+1:IF I<150 THEN 500", 50, 94),
    ("FOR I=1 TO 100:GOSUB 900:NEXT I", 100, 138),
    ("FOR I=100 TO 0 STEP -1:SOUND 0,I,10,8:NEXT I", 20, 52),
    ("FOR I=1 TO 60:A=INT(RND(0)*6)+1:NEXT I", 0, 105),
    ("FOR I=1 TO 60:A=(I*1.5+2)/7:NEXT I", 0, 72),
    ("FOR I=1 TO 10:A=SIN(I)+SQR(I):NEXT I", 0, 126),
    ('FOR I=1 TO 60:POSITION 5,5:PRINT "SCORE ";I:NEXT I', 0, 77),
    ('FOR I=1 TO 90:A$(I)="X":A(I)=LEN(A$):NEXT I', 0, 66),
    ("FOR I=1 TO 100:S=STICK(0):POKE 53248,I:IF S=7 THEN END\n505 NEXT I", 30, 90),
    ("GRAPHICS 7:COLOR 1:FOR I=1 TO 30:PLOT I,0:DRAWTO 80,40:NEXT I", 0, 71),
]


def timed(loop, remarks):
    return [
        "1 DIM A$(99),A(99):GOTO 499",
        *(f"{number} REM" for number in range(2, 2 + remarks)),
        "499 POKE 20,0:POKE 19,0",
        f"500 {loop}",
        "510 T=PEEK(20)+256*PEEK(19):END",
        "900 RETURN",
    ]


@pytest.mark.parametrize(("loop", "remarks", "frames"), LOOPS)
def test_a_loop_takes_about_as_long_as_on_atari_s_roms(start, atari, loop, remarks, frames):
    start(*timed(loop, remarks), pace="original")
    atari.wait_for_prompt()
    assert atari.vars["T"] == pytest.approx(frames, rel=0.15)


def test_it_changes_no_result_and_goes_with_coverage(listing):
    source = listing("10 IF STRIG(0) THEN 10", "20 FOR I=1 TO 9:A=A+RND(0)/I:NEXT I:A=A/0")
    results = []
    for pace in "fast", "original":
        with Atari(coverage=Coverage(), pace=pace, video="pal") as atari:
            atari.run(source)
            with pytest.raises(A8Error, match="error 11 at line 20"):  # noqa: PT012
                atari.fire()
                atari.wait_for_prompt()
            results.append(atari.vars["A"])
    assert results[0] == results[1] > 0


def test_an_unknown_pace_is_refused(start):
    with pytest.raises(A8Error, match="the pace must be"):
        start("10 END", pace="slow")
