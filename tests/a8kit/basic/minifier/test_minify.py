"""What each pass makes of small programs."""

import pytest

from a8kit.basic import ProgramError, list_program, minify, read_program
from dicegames.listings import listing


def minified(*lines, dialect=None, **options):
    return minify(read_program("\n".join(lines), "test.lst", dialect=dialect), **options)


def listed(*lines, **options):
    return list_program(minified(*lines, **options).program, notes=False).splitlines()


def packed(*lines, line_length=80, **options):
    data = minified(*lines, line_length=line_length, **options).data
    return data.decode("latin-1").split("\x9b")[:-1]


@pytest.mark.parametrize(
    ("source", "expected"),
    [
        ("LET TOTAL=(1+2)*4", "A=12"),
        ("X=(X*Y)+(X)-(X-Y)", "A=A*B+A-(A-B)"),
        ("X=1/3", "A=1/3"),
        ("X=NOT 0*7", "A=NOT0*7"),
        ("X=0.5 AND 2", "A=.5AND2"),
        ("X=SQR(400)+SQR(2)+SQR(-1)", "A=20+SQR(2)+SQR(-1)"),
        ("PRINT CHR$(42.5);CHR$(321);CHR$(-1)", '?"+A";CHR$(-1)'),
        ("X=1/0", "A=1/0"),
        ("X=2^3", "A=2^3"),
        ("X=(-X)^2+(NOT X)", "A=(-A)^2+(NOTA)"),
        ("X=0.5+X*1000", "A=.5+A*1E3"),
        ('PRINT "A";CHR$(66);:PRINT "C"', '?"ABC'),
        ('PRINT "A";:PRINT "B","C"', '?"A";:?"B","C'),
        ('PRINT "A "', '?"A "'),
        ("PRINT CHR$(65)=CHR$(66)", "?CHR$(65)=CHR$(66)"),
        ("PRINT ADR(CHR$(65));CHR$(155)", "?ADR(CHR$(65));CHR$(155)"),
        ("DIM X(1):DIM X$(2)", "DIMA(1),A$(2)"),
        ("FOR I=1 TO 9 STEP 1:NEXT I", "F.A=1TO9:N.A"),
        ("IF X THEN REM WHY", "IFA THENR."),
        ("IF X THEN END", "IFA THENEND"),
        ("X=1:END", "A=1"),
    ],
)
def test_one_line(source, expected):
    assert packed(f"10 {source}") == [f"0{expected}"]


def test_a_jump_to_a_remark_goes_to_the_next_statement():
    assert packed("10 ? 1", "20 REM", "30 ? 2:GOTO 20", "40 ? 3") == ["0?1", "1?2:G.1"]


def test_only_an_if_that_is_true_or_false_becomes_a_plain_on():
    assert packed("10 IF X>1 THEN 10", "20 ? X") == ["0ONA>1GOTO0:?A"]
    assert packed("10 IF X THEN GOTO 10", "20 ? X") == ["0ONA<>0GOTO0:?A"]
    assert packed("10 IF X+1 THEN GOTO 10", "20 ? X") == ["0IFA+1THEN0", "1?A"]


def test_data_is_joined_but_not_across_a_restore():
    lines = ("10 READ X:RESTORE 35", "20 DATA 001", "30 DATA 2", "40 DATA 3", "50 DATA 4")
    assert packed(*lines) == ["0READA:RES.1:D.1,2", "1D.3,4"]
    assert packed("10 DIM X$(3):READ X$", "20 DATA 001") == ["0DIMA$(3):READA$:D.001"]


def test_a_missing_line_stays_missing():
    assert packed("10 TRAP 20:GOTO 1", "20 ? 2") == ["0T.2:G.1", "2?2"]


def test_a_computed_jump_keeps_just_the_lines_that_it_can_reach():
    lines = ("10 GOTO 100+20*(X>0)", "100 ? 1:END", "110 ? 2:END", "120 REM", "130 ? 3")
    assert packed(*lines) == ["0G.100+20*(A>0)", "100?1:END", "120?3"]
    assert minified(*lines).warnings == ()


COUNTER = ("10 N=N+1:IF N=3 THEN N=1", "20 IF X THEN N=N-1", "30 GOTO 100+N", "102 GOTO 10")


@pytest.mark.parametrize("test", ["N=3", "N>2", "N>=3"])
def test_a_counter_that_wraps_round_cannot_jump_past_its_limit(test):
    first = COUNTER[0].replace("N=3", test)
    assert packed(first, *COUNTER[1:], "103 LIST")[-1] == "102G.10"


@pytest.mark.parametrize(
    "change",
    [
        *("15 N=3", "15 N=N+1", "15 INPUT N", "15 N=.5", "15 N=N+1:IF N=9 THEN N=1"),
        *("10 N=N+2:IF N=3 THEN N=1", "10 N=N+1:IF N=3 THEN X=1", "10 N=N+1:IF X=3 THEN N=1"),
        *("10 N=N+1:IF N<3 THEN N=1", "20 N=N-X:INPUT X", "30 GOTO 100-N"),
    ],
)
def test_a_counter_that_can_pass_its_limit_may_lead_anywhere(change):
    warnings = minified(*COUNTER, change).warnings
    assert any("this may lead to any line" in each.message for each in warnings)


def test_the_setups_data_goes_last_unless_the_program_has_data():
    sums = "10 ? 77*X*77*X*77*X*77;88*X*88*X*88*X*88;99*X*99*X*99*X*99"
    [only] = listed(sums)
    assert only.startswith("0 READ ")
    assert ":DATA " in only
    first, second = listed(sums, "20 READ X:DATA 5")
    assert (":DATA " in first, second.endswith(":DATA 5")) == (True, True)


@pytest.mark.parametrize(
    ("statement", "places"),
    [
        ("X=FRE(0):? FRE(0)", [(6, "FRE")]),
        ('? 1+ADR("A")', [(8, "ADR")]),
        ('X=ADR("A"):? PEEK(ADR("A"));USR(ADR("A"))', []),
        ("END:? FRE(0)", []),
    ],
)
def test_what_may_show_that_memory_was_freed_is_warned_of(statement, places):
    warnings = minified(f"10 {statement}", "20 REM").warnings
    assert [(each.column, each.message[:3]) for each in warnings] == places


def test_a_not_that_interpreters_read_differently_may_lead_anywhere():
    """Rev. C goes to 110, and Altirra BASIC to 101."""
    assert packed("10 GOTO 100+NOT X*10", "101 ? 1", "110 ? 2")[1:] == ["101?1", "110?2"]


def test_a_jump_that_may_lead_anywhere_keeps_every_line():
    lines = ("10 INPUT X:GOTO X", "20 REM HERE", "30 ? 3")
    assert packed(*lines) == ["10I.A:G.A", "20R.", "30?3"]
    assert list(map(str, minified(*lines).warnings)) == [
        "test.lst:1:17: this may lead to any line, so every line keeps its number"
    ]


@pytest.mark.parametrize("statement", ["LIST", "X=PEEK(136)", "P=138:POKE P+1,0"])
def test_a_program_that_sees_its_own_text_is_unchanged(statement):
    source = f"10 REM TITLE\n20 {statement}"
    result = minify(reading := read_program(source))
    assert result.data == reading.program.to_bytes()
    assert "nothing is changed" in result.warnings[0].message


def test_a_list_that_never_runs_is_no_obstacle():
    assert packed("10 ? 1:END", '9000 LIST "D:GAME"') == ["0?1"]


@pytest.mark.parametrize("statement", ['ENTER "D:MORE"', "POKE 842,13", "POKE 764,12:END"])
def test_lines_and_names_are_kept_for_code_that_is_added(statement):
    lines = (f"10 {statement}", "20 REM OLD", "30 END", "40 SCORE=SCORE*(9)", "50 DATA 007")
    assert listed(*lines)[1:] == ["20 REM", "30 END", "40 SCORE=SCORE*9", "50 DATA 007"]


def test_lines_are_kept_apart_if_the_error_line_is_read():
    assert packed("10 REM", "20 X=1", "30 ? PEEK(186)") == ["20A=1", "30?PEEK(186)"]


def test_the_order_of_variables_is_kept_if_their_table_is_read():
    result = minified("10 DIM FIRST$(1):N=PEEK(134):N=77*N*77*N*77*N*77")
    assert result.program.variables == ("A$", "A", "B")


def test_stop_shows_the_same_line():
    assert packed("10 ? 1", "99 STOP", "100 ? 2") == ["99?1:STOP", "100?2"]


def test_options_keep_names_and_lines():
    lines = ("10 REM", "20 SCORE=1", "30 ? SCORE")
    assert packed(*lines, keep_names=True) == ["0SCORE=1:?SCORE"]
    assert packed(*lines, keep_lines=True) == ["10R.", "20A=1", "30?A"]


def test_turbo_blocks_keep_their_ends_and_procs_their_own_lines():
    lines = (
        "10 WHILE X<$10:EXEC SHOW:GO# DONE:WEND",
        "20 # DONE:END",
        "30 PROC UNUSED:? 2:ENDPROC",
        "40 PROC SHOW:? %1:ENDPROC",
    )
    assert packed(*lines) == ["0W.A<16:EXECA:GO#B:WE.", "1#B:END", "2PROCA:?1:ENDP."]


def test_turbo_counts_if_then_with_a_number_as_a_block_so_one_in_a_block_stays():
    lines = ("10 IF X", "20 IF X>1 THEN 10", "30 ENDIF")
    assert packed(*lines) == ["0IFA:IFA>1THEN0", "1END."]


def test_no_line_is_filled_to_its_last_byte_where_turbo_would_jump_to_line_0():
    sizes = set()
    for length in range(236, 246):
        lines = (f'10 ? "{"X" * length}"', "20 IF X", "30 ENDIF")
        sizes.add(minified(*lines, dialect="turbo").program.lines[0].size)
    assert max(sizes) == 254


def test_a_program_with_no_code():
    assert minified("10 REM").program.lines == ()
    assert packed("10 REM", "20 DATA 1", "30 DATA 2") == ["20D.1", "30D.2"]


def test_long_lines_and_data_are_split_to_fit():
    rows = packed("10 READ X:" + "X=X*X:" * 9 + "DATA " + ",".join(["123"] * 9), line_length=20)
    assert max(map(len, rows)) == 20
    assert "".join(rows).count("123") == "".join(rows).count("A=A*A") == 9


def test_what_cannot_fit_is_refused_with_its_place():
    with pytest.raises(ProgramError, match=r"test.lst:2:4: this won't fit in a line of 20 "):
        packed("10 ? 1", f'20 ? "{"X" * 30}"', line_length=20)


def test_the_variable_table_never_overflows():
    sets = (f"{n} V{n}=V{n}+{n % 9}.5*{n % 9}.25" for n in range(1, 127))
    assert len(minified(*sets).program.variables) == 128


def test_high_rollers():
    reading = read_program(listing("highrollers").read_bytes())
    result = minify(reading)
    assert read_program(result.data).program == result.program
    assert sum(result.saved.values()) == len(reading.program.to_bytes()) - len(result.data)
    assert len(result.data) < 0.62 * len(reading.program.to_bytes())
    typed = minify(reading, line_length=120)
    assert read_program(typed.data).program == typed.program
    assert max(typed.line_lengths.values()) <= 120


@pytest.mark.parametrize(
    "lines",
    [
        ["10 READ V,S:? PEEK(V);PEEK(S)", "20 DATA 134,140"],
        ["10 P=1536:GOSUB 30:P=134:GOSUB 30:END", "30 ? PEEK(P):RETURN"],
        ["10 DIM P(1):P(1)=140:? PEEK(P(1))"],
    ],
)
def test_a_pointer_is_seen_however_its_address_is_come_by(lines):
    [warning] = minified(*lines).warnings
    assert warning.message.endswith("variables keep their order")


def test_an_address_that_cannot_be_worked_out_keeps_everything():
    lines = ["10 REM KEPT", "20 INPUT P:PRINT PEEK(P)"]
    assert listed(*lines) == lines


def test_an_unknown_offset_from_a_known_base_is_no_obstacle():
    assert minified("10 INPUT X:S=PEEK(88)+256*PEEK(89):POKE S+X,1:POKE 1536+X,2").warnings == ()


def test_a_file_that_starts_itself_after_enter_keeps_its_lines_and_its_goto():
    assert packed("100 PRINT SCORE", "110 END", "GOTO 100")[::2] == ["100?SCORE", "GOTO 100"]
