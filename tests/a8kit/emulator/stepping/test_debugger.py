"""The debugger as a library, on the real emulator."""

import re

import pytest

from a8kit import A8Error, Atari, Coverage
from a8kit.emulator.atari import driver_of
from a8kit.emulator.stepping import history
from support.roms import on_either_machine

SUMS = """\
10 DIM A(3),N$(9):N$="ATARI"
20 FOR I=1 TO 3:GOSUB 100:A(I)=T:NEXT I
30 D=T-6:FOR W=1 TO 300:NEXT W
40 PRINT 1/D
100 T=T+I:GOSUB 200
110 RETURN
200 POKE 1536,T:RETURN
"""


@pytest.fixture
def debug(atari, tmp_path):
    def start(text, name="program.lst", **options):
        (tmp_path / name).write_text(text)
        atari.run(tmp_path / name, **on_either_machine(**options))
        return atari.debug()

    return start


def test_breakpoint_with_a_condition_and_the_stack(debug):
    debugger = debug(SUMS)
    debugger.break_at(200, 2, condition="i=2")
    stop = debugger.resume()
    assert (stop.reason, stop.place.text, debugger.evaluate("T")) == ("breakpoint", "RETURN", 3)
    assert [(it.kind, it.place.text) for it in debugger.stack] == [
        ("GOSUB", "GOSUB 200"),
        ("GOSUB", "GOSUB 100"),
        ("FOR", "FOR I=1 TO 3"),
    ]


def test_steps_into_over_and_out(debug):
    debugger = debug(SUMS)
    moves = ["step"] * 4 + ["step_over"] * 3 + ["step", "step_out", "step_back"]
    assert [getattr(debugger, move)().place.text for move in moves] == [
        *("DIM A(3),N$(9)", 'N$="ATARI"', "FOR I=1 TO 3", "GOSUB 100"),
        *("A(I)=T", "NEXT I", "GOSUB 100", "T=T+I", "A(I)=T", "RETURN"),
    ]


def test_no_step_is_lost_when_a_frame_ends_just_as_a_statement_begins(debug):
    debugger = debug("10 RAD:DEG:GOTO 10")
    assert [debugger.step().place.text for _ in range(6_000)] == ["RAD", "DEG", "GOTO 10"] * 2_000


def test_from_an_error_back_to_its_cause_and_on_to_another_end(debug, atari):
    debugger = debug(SUMS)
    stop = debugger.resume()
    assert (stop.reason, stop.error, stop.place.line) == ("error", 11, 40)
    assert debugger.step_back().place.text == "PRINT 1/D"
    assert debugger.back_to_change("T").place.text == "T=T+I"
    assert (debugger.evaluate("T"), debugger.evaluate("I")) == (3, 3)
    assert debugger.resume().error == 11
    debugger.back_to_change("T")
    debugger.assign("T=T+4")
    assert debugger.resume().error == 16
    assert "0.25" in atari.screen


@pytest.mark.parametrize(
    ("expression", "message", "after"),
    [("T", "T: 1 -> 3", "GOSUB 200"), ("PEEK(1536)", "PEEK(1536): 1 -> 3", "RETURN")],
)
def test_watch(debug, expression, message, after):
    debugger = debug(SUMS)
    debugger.step()
    debugger.watch(expression)
    debugger.resume()
    stop = debugger.resume()
    assert (stop.reason, stop.message, stop.place.text) == ("watch", message, after)


def test_trapped_errors_stop_only_if_asked_for(debug):
    debugger = debug("10 TRAP 30:TRAP 40000\n30 N=N+1:TRAP 30\n40 IF N<3 THEN X=1/0\n")
    debugger.catch_trapped_errors()
    stops = [debugger.resume() for _ in range(3)]
    assert [it.error for it in stops] == [11, 11, None]
    assert stops[0].message.startswith("trapped error 11 at line 40")
    debugger.resume_back()
    assert (debugger.place.text, debugger.evaluate("N")) == ("X=1/0", 2)


def test_expressions_agree_with_basic(debug, atari):
    cases = ["-X*2+7/2", "NOT X OR 3>2", 'N$(2,3)="TA"', "LEN(N$)+ASC(N$(2))", "INT(-X/2)"]
    cases += ["STR$(X*1.5)", 'VAL("12.5")', "ADR(N$)", "PEEK(ADR(N$)+1)", ".1+.2=.3"]
    cases += ["STR$(2/X)", "100-2/X", "STR$(1/X*X)", "STR$(-2/X*.7)", "0.5 AND X", "NOT X=2"]
    prints = "".join(f"{20 + n} ? {case}\n" for n, case in enumerate(cases))
    debugger = debug(f'10 DIM N$(9):N$="ATARI":X=3:? "GO"\n{prints}')
    assert debugger.resume().reason == "end"
    printed = atari.screen.text.partition("GO\n")[2].split()[: len(cases)]
    assert [str(debugger.evaluate(case)) for case in cases] == printed
    for bad in ("1/0", "RND(0)", "NOPE", "1+", "N$(9,9)", "1:END", "1,2", ""):
        with pytest.raises(A8Error):
            debugger.evaluate(bad)


def test_a_stop_in_the_middle_of_typing_loses_no_key(debug, atari):
    debugger = debug('10 OPEN #1,4,0,"K:"\n20 GET #1,K\n30 S=S+K:GOTO 20\n')
    debugger.break_at(30)
    assert debugger.resume().reason == "input"
    assert debugger.during(lambda: atari.type("ABC")).reason == "breakpoint"
    keys = [debugger.evaluate("K")]
    while debugger.resume().reason == "breakpoint":
        keys.append(debugger.evaluate("K"))
    assert bytes(keys) == b"ABC"


def test_the_past_repeats_in_a_program_that_reads_the_clock_and_the_stick(debug, atari):
    debugger = debug(
        "10 S=S+PEEK(20)+PEEK(54283)+STICK(0)+RND(0):N=N+1:? N\n20 IF N=40 THEN M=S\n30 GOTO 10\n"
    )
    atari.stick("up")
    atari.wait(1500)
    atari.stick("left")
    debugger.step()
    then = debugger.variables
    assert debugger.back_to_change("M").place.text == "M=S"
    assert debugger.evaluate("S") == then["M"]
    debugger.break_at(*debugger.place[:1], condition=f"N={then['N'] + 1}")
    debugger.resume()
    while debugger.evaluate("N") > then["N"]:
        debugger.step_back()
    debugger.back_to_change("N")
    assert debugger.evaluate("N") == then["N"] - 1


# The routine is PLA, LDA RANDOM, STA FR0, RTS.
READS_RANDOM = """\
10 FOR I=0 TO 6:READ B:POKE 1536+I,B:NEXT I:DATA 104,173,10,210,133,212,96
20 S=S+USR(1536)+RND(0):N=N+1:IF N=40 THEN M=S
30 GOTO 20
"""


@pytest.mark.parametrize(
    ("first_line", "options"),
    [
        ("", {}),
        ("", {"hardware_rnd": True, "video": "pal"}),
        ("", {"machine": "800"}),
        ("5 POKE 53768,128\n", {}),
    ],
    ids=["XL", "hardware RND", "800", "9-bit generator"],
)
def test_the_past_repeats_though_machine_code_reads_random(debug, atari, first_line, options):
    debugger = debug(first_line + READS_RANDOM, **options)
    atari.wait(1500)
    debugger.step()
    first_time = debugger.evaluate("M")
    assert debugger.back_to_change("M").place.text == "M=S"
    assert debugger.evaluate("S") == first_time


def test_a_past_that_does_not_repeat_is_an_error(debug, atari, monkeypatch):
    monkeypatch.setattr(history, "restore_random", lambda *_: None)
    debugger = debug(READS_RANDOM)
    atari.wait(1500)
    with pytest.raises(A8Error, match="did not repeat"):
        debugger.step_back()


def test_registers_inside_usr(debug):
    # LDA #1, LDX #2, LDY #3, and a JMP to itself
    debugger = debug(
        "10 FOR I=0 TO 8:READ B:POKE 1536+I,B:NEXT I:X=USR(1536)\n20 DATA 169,1,162,2,160,3,76,6,6"
    )
    assert debugger.resume(300).place.text == "X=USR(1536)"
    assert debugger.registers[:4] == (1542, 1, 2, 3)


def test_coverage_leaves_no_room(tmp_path):
    with Atari(coverage=Coverage()) as atari:
        atari.boot()
        with pytest.raises(A8Error, match="without coverage"):
            atari.debug()


@pytest.mark.parametrize(
    "change",
    [
        'POKE ADR("X"),65',
        'OPEN #1,8,0,"D:L":? #1;"15 REM":? #1;"GOTO 20":CLOSE #1:ENTER "D:L"',
    ],
)
def test_breakpoints_hold_in_a_program_that_changes_itself(debug, change):
    debugger = debug(f"10 {change}\n20 A=1:B=2\n")
    debugger.break_at(20, 2)
    assert debugger.resume().place.text == "B=2"
    assert debugger.step_back().place.text == "A=1"


def test_the_place_of_a_wait_is_the_statement_that_waits(debug):
    assert debug('10 PRINT "BET";:INPUT M\n').resume().place.text == "INPUT M"


def test_back_from_a_jam(debug):
    debugger = debug("10 A=2:POKE 1536,A\n20 X=USR(1536)\n")
    assert "jammed" in debugger.resume().message
    assert debugger.step_back().place.text == "X=USR(1536)"
    assert debugger.back_to_change("PEEK(1536)").place.text == "POKE 1536,A"
    assert "jammed" in debugger.resume().message


def test_a_past_with_a_stop_at_every_statement_repeats_from_end_to_end(debug):
    debugger = debug("10 M=1\n20 FOR I=1 TO 1000:X=I:NEXT I:POKE 1536,9:M=2\n30 GOTO 30")
    debugger.step()
    debugger.watch("PEEK(1536)")
    assert debugger.resume().place.text == "M=2"
    debugger.remove("PEEK(1536)")
    assert debugger.back_to_change("M").place.text == "M=1"
    debugger.break_at(30)
    assert (debugger.resume().reason, debugger.evaluate("X")) == ("breakpoint", 1000)


@pytest.mark.parametrize("frames", [1, 2, 3])
def test_going_back_from_the_very_start_of_a_keyframe(debug, monkeypatch, frames):
    debugger = debug("10 X=5\n20 GOTO 20\n")
    debugger.step()
    monkeypatch.setattr(history, "_FRAMES_BETWEEN_KEYFRAMES", 1)
    debugger.resume(frames)
    assert debugger.back_to_change("X").place.text == "X=5"


def test_restart_forgets_the_old_run(debug, atari):
    debugger = debug("10 X=1:INPUT N\n20 PRINT 1/N\n")
    debugger.resume()
    assert debugger.during(lambda: (atari.enter("0"), atari.wait(30))).error == 11
    assert (debugger.restart().place.text, debugger.evaluate("X")) == ("X=1", 0)
    assert debugger.resume().reason == "input"


def test_a_compiled_source_is_debugged_as_it_was_written(debug):
    text = "$options target=atari\ndim body(9)\nhead = 300 mod 7\ndpoke 1536, 513\ndo\nloop\n"
    debugger = debug(text, "source.txt")
    rows = [debugger.step().place.row for _ in range(3)]
    assert (rows, [debugger.step_back().place.row for _ in range(2)]) == ([2, 3, 4], [3, 2])
    debugger.resume(10)
    assert (debugger.evaluate("head mod 4"), debugger.evaluate("dpeek(1536)")) == (2, 513)
    assert [name.upper() for name in debugger.variables] == ["BODY(", "HEAD"]


def test_altirra_s_exclusive_or(debug):
    debugger = debug("10 X=6%3\n20 GOTO 20\n", basic_rom=None)
    debugger.resume(300)
    assert debugger.evaluate("X%1") == 4


def test_going_back_over_the_moment_when_a_fresh_emulator_took_over(debug):
    debugger = debug("10 X=5\n20 GOTO 20\n")
    debugger.step()
    debugger.resume(5)
    worn = debugger.machine.monitor
    worn.stops_in_a_life = 0
    debugger.resume(5)
    assert debugger.machine.monitor is not worn
    assert debugger.back_to_change("X").place.text == "X=5"


# The lines that never run have the same length as those that do, so their shape tells nothing.
FAR_LOOP = "".join(
    [
        "1 GOTO 900\n",
        *(f"{number} GOTO 1\n" for number in range(10, 800, 10)),
        "900 RESTORE:READ A\n910 FOR I=1 TO 2:GOSUB 940:NEXT I\n920 GOTO 900\n",
        "930 DATA 1\n940 RETURN\n",
    ]
)


@pytest.mark.parametrize("is_debugged", [True, False])
def test_a_line_that_a_search_only_passes_is_never_said_to_be_running(atari, listing, is_debugged):
    atari.run(listing(FAR_LOOP))
    debugger = atari.debug() if is_debugged else None
    atari.wait(300)
    lines = set()
    for _ in range(200):
        atari.wait(1)
        lines.add(debugger.place.line if debugger else driver_of(atari).machine.line)
    assert {900, 910} <= lines <= {900, 910, 920, 940}


PROCEDURE = """\
$options target=atari
$define colour = 710
$define name$ = "DIE"
size = 1
exec say, "HI", 5
end
proc say, text$(20), size
  size = size + 1
  print text$
endproc
"""


def test_a_source_starts_at_its_first_statement_and_a_procedure_at_its_body(debug):
    debugger = debug(PROCEDURE, "a.txt")
    debugger.break_at_row(7)
    assert debugger.step().place.text == "size = 1"
    assert debugger.resume().place.text == "size = size + 1"


def test_an_expression_means_what_it_would_at_that_place_in_the_source(debug):
    debugger = debug(PROCEDURE, "a.txt")
    debugger.break_at_row(9, condition="size = 6")
    debugger.break_at_row(6)
    assert debugger.resume().place.row == 9
    values = [debugger.evaluate(it) for it in ("size", "text$", "peek(@colour)", "@name$")]
    assert values == [6, "HI", 148, "DIE"]
    assert (debugger.evaluate("name$"), debugger.evaluate("@consol")) == ("DIE", 53279)
    debugger.assign("size = 9")
    assert debugger.resume().place.row == 6
    assert (debugger.evaluate("size"), debugger.evaluate("say_size")) == (1, 9)
    with pytest.raises(A8Error, match=r"no \$define of COLOR"):
        debugger.evaluate("@color")


def test_a_trapped_error_in_a_source_is_placed_by_its_rows(debug):
    debugger = debug("$options target=atari\ntrap #failed\nx = 1 / 0\n# failed\nend\n", "a.txt")
    debugger.catch_trapped_errors()
    assert re.match(r"trapped error 11 at \S*a\.txt:(2-)?3:", debugger.resume().message)


def test_a_watch_sees_a_poke_into_the_table_of_variables(debug):
    debugger = debug("10 A=1:V=PEEK(134)+256*PEEK(135)\n20 POKE V+3,7\n30 B=1\n40 PRINT A\n")
    debugger.watch("A", condition="A>1")
    stop = debugger.resume()
    assert (stop.message, stop.place.line) == ("A: 1 -> 7", 30)
