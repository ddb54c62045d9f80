"""Reading BASIC that has no line numbers, as basicParser does."""

import os

import pytest

from a8kit import load_program
from a8kit.basic import ProgramError, check, list_line, list_program, tokenize


@pytest.fixture
def compiled(listing):
    """The lines that a source becomes, as text."""

    def lines(*rows, **options):
        program = load_program(listing(*rows), **options).program
        return [list_line(program, line).rstrip() for line in program.lines]

    return lines


@pytest.fixture
def refusal(listing, tmp_path):
    def message(*rows, **options):
        with pytest.raises(ProgramError) as caught:
            load_program(listing(*rows), **options)
        return str(caught.value).replace(f"{tmp_path}{os.sep}", "")

    return message


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (
            ["' A comment: café", "print 1 ' another", "rem more", "? 2 : . and more"],
            ["10 PRINT 1:? 2"],
        ),
        (["? 1", "30", "g. 30"], ["10 ? 1", "30 GOTO 30"]),
        (["fori=1to9step2:?i:n.i"], ["10 FOR I=1 TO 9 STEP 2:? I:NEXT I"]),
        (["ifa=1then?a", "? 2"], ["10 IF A=1 THEN ? A", "20 ? 2"]),
        (["if a then ' nothing", "? 2"], ["10 IF A THEN REM", "20 ? 2"]),
        (
            ["printed=1:remainder=2:data_size=3"],
            ["10 LET PRINTED=1:LET REMAINDER=2:LET DATASIZE=3"],
        ),
        (["notes=1:time=2:? notes;time"], ["10 VNOTES=1:TIME=2:? VNOTES;TIME"]),
        (["$options mode=default", "error1=2:? error1"], ["10 VERROR1=2:? ERR OR 1"]),
        (["$define size = $10", '$define t$ = "HI"', "? @size;@t$"], ['10 ? 16;"HI"']),
        (["$options +optimize, optimize=-commute+if_goto", "? 1"], ["10 ? 1"]),
        (["data a:b ' c", "? 1"], ["10 DATA a:b", "20 ? 1"]),
        (["$define top = 7", "data 1,@top,it's"], ["10 DATA 1,7,it's"]),
        (["$options", "? 1"], ["10 ? 1"]),
        (["#top", "gosub sub:goto #top", "#sub", "return"], ["10 GOSUB 20:GOTO 10", "20 RETURN"]),
        (
            ["trap oops:restore oops:on a goto oops,5", "#oops"],
            ["10 TRAP 20:RESTORE 20:ON A GOTO 20,5", "20 REM"],
        ),
        (["a=not b=c:a=2*not b+1<c"], ["10 A= NOT B=C:A=2* NOT B+1<C"]),
        (["top=10:goto top"], ["10 TOP=10:GOTO TOP"]),
        (["do:goto out:loop", "#out"], ["10 DO :GOTO 20:LOOP", "20 # OUT"]),
    ],
)
def test_a_source_becomes_numbered_lines(compiled, rows, expected):
    assert compiled(*rows) == expected


@pytest.mark.parametrize(
    ("written", "codes"),
    [
        (r'"\00\A0\7d"', b"\0\xa0\\7d"),
        (r'"123\\456 ""x"""', b'123\\456 "x"'),
        ('"♥⟦A⟧"', b"\0\xc1"),
        ('["{clr}~A{heart}~{3*ball}"q\\7B"]', b'\x7d\xc1\x80\x14\x14\x14"q{'),
        ('["one\ntwo"]', b"one\x9btwo"),
    ],
)
def test_strings_have_basicparsers_escapes(listing, written, codes):
    [line] = load_program(listing(f"? {written}")).program.lines
    assert line.statements[0].body == bytes([0x0F, len(codes)]) + codes + b"\x16"


def test_a_procedure_has_its_own_variables(compiled):
    rows = [
        "d=3",
        'exec show, d+5, "HI"',
        "end",
        "proc show, a, b$(10); d",
        "d=a",
        "endproc",
        "? d",
    ]
    assert compiled(*rows) == [
        '10 DIM SHOW_B$(10):D=3:SHOW_A=D+5:SHOW_B$="HI":EXEC SHOW:END',
        "20 PROC SHOW:SHOW_D=SHOW_A:ENDPROC :? D",
    ]


def test_unseen_blanks_after_data_are_warned_of(listing):
    warnings = load_program(listing("data a␣", "data b ")).warnings
    assert [(each.line, each.column) for each in warnings] == [(2, 7)]


def test_files_are_found_from_the_one_that_names_them(compiled, tmp_path):
    (tmp_path / "lib").mkdir()
    (tmp_path / "lib/part.txt").write_text('$incbin b$, "b.bin", 1, 2\n$incdata "b.bin", $2\n')
    (tmp_path / "lib/b.bin").write_bytes(b"ABCD")
    assert compiled('$include "lib/part.txt"', "? @b$") == ["10 DATA CD", '20 ? "BC"']


def test_a_changed_include_is_read_again(compiled, tmp_path):
    for digit in "12":
        (tmp_path / "part.txt").write_text(f"? {digit}")
        assert compiled('$include "part.txt"') == [f"10 ? {digit}"]


def test_the_largest_incbin_and_incdata_fit(listing, tmp_path):
    (tmp_path / "b").write_bytes(bytes(249))
    program = load_program(listing('$incbin b$, "b", 2', "? @b$", '$incdata "b"')).program
    assert [line.size for line in program.lines] == [255, 255]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (['$include "gone.txt"'], "test.lst:1:10: gone.txt: cannot read it: No such file"),
        (['$include "."'], "test.lst:1:10: "),
        (
            ['$include "loop.txt"'],
            "loop.txt:2:10: this include is circular: test.lst includes loop.txt includes test.lst",
        ),
        (
            ['$incdata "big.bin"'],
            "test.lst:1:10: 300 bytes don't fit in a DATA statement, which holds 249",
        ),
        (
            ['$incbin b$, "big.bin", 290, 20'],
            "test.lst:1:13: big.bin has 300 bytes, which is too few",
        ),
        (["$options mode=fast"], "test.lst:1:10: there is no option 'fast'"),
        (["$define a = 1", "$define a = 2"], "test.lst:2:9: @A is already defined"),
        (["? 1", "? 2", "? @gone"], "test.lst:3:3: @GONE has no $define"),
        (["? 1", "? 2", "remaining = (1"], "test.lst:3:15: expected )"),
        (["? 1", "? 2", 'a = "x"'], "test.lst:3:5: expected a number, not a string"),
        (["? 1", "? 2", "frob 1"], "test.lst:3:1: FROB is not a statement"),
        (["? 1", "? 2", '? "open'], "test.lst:3:3: this string has no closing quote"),
        (["? 1", "? 2", "? " + "(" * 2000], "test.lst:3:"),
        (["? 1", "20", "? 2", "10"], "test.lst:4:1: line 10 comes after 20"),
        (["goto nowhere"], "test.lst:1:6: there is no label or procedure NOWHERE"),
        (["#a", "? 1", "#a"], "test.lst:3:2: A is already defined, at test.lst:1"),
        (["#a", "a=1:goto a"], "test.lst:2:10: A is both a label and a variable"),
        (["exec p", "proc p, n", "endproc"], "test.lst:1:1: P takes N"),
    ],
)
def test_a_mistake_is_told_with_its_place(refusal, tmp_path, rows, expected):
    (tmp_path / "loop.txt").write_text('? 1\n$include "test.lst"\n')
    (tmp_path / "big.bin").write_bytes(bytes(300))
    assert refusal(*rows).startswith(expected)


@pytest.mark.parametrize(
    ("row", "expected"),
    [
        ("remaining(i) -= (1", "19: expected )"),
        ("lives--", "6: there is no --: write lives -= 1"),
        ("remove_gem", "1: REMOVE_GEM is a procedure: call it with EXEC REMOVE_GEM"),
        ("if a then remove_gem(1):b=2", "11: REMOVE_GEM is a procedure"),
        ("elsewhere", "1: ELSEWHERE is not a statement: a procedure is called with EXEC"),
        ("else if a=2", "1: write ELIF"),
        ("elseif a=2", "1: write ELIF"),
        ("elif a=2 then ? 1", "1: ELIF has no THEN"),
        ("else ? 1", "1: ELSE is a statement of its own"),
        ("end if", "1: write ENDIF as one word"),
        ("end while", "1: a WHILE loop ends with WEND"),
        ("next", "1: this NEXT has no FOR before it"),
        ("loop until a", "1: DO...LOOP takes no condition"),
        ("until a != 1", "9: write <> for !="),
        ('if a$ != "" then 10', "7: write <> for !="),
        ("if a == 1", "6: write = for =="),
        ("if a || b", "6: write OR for ||"),
        ("if a=1 then ? 1 else ? 2", "17: IF...THEN has no ELSE"),
        ("if a then 10 else 20", "14: IF...THEN has no ELSE"),
    ],
)
def test_a_habit_from_another_language_is_told_what_to_write(refusal, row, expected):
    assert refusal(row, "proc remove_gem", "? 1", "endproc").startswith(f"test.lst:1:{expected}")


def test_what_only_looks_like_such_a_habit_is_read(compiled):
    rows = ["rem += 1", "show=1:cls", '? "a != b += c"', "proc show", "endproc", "proc cls"]
    assert compiled(*rows, "endproc")[0] == '10 SHOW=1:CLS :? "a != b += c"'


def test_a_constant_without_its_at_sign_is_warned_of(listing):
    file = load_program(listing("$define width=20", "$define n=1", "n=@n", "? n;width-1"))
    expected = [(4, 5, "WIDTH is a variable that nothing sets: write @WIDTH for the constant")]
    assert [(each.line, each.column, each.message) for each in file.warnings] == expected
    assert [
        (each.line, each.column, each.message) for each in check(file.reading, warnings=True)
    ] == expected


@pytest.mark.parametrize("rest", ["X=1", 'LD"'])
def test_a_wrapped_listing_is_still_told_so(refusal, rest):
    assert "test.lst:2:1: this line has no number" in refusal('10 PRINT "A":PRINT', rest, "20 END")


def test_a_listing_keeps_its_remarks_and_its_reading_of_names(listing):
    rows = ["' A comment", "10 REM KEPT", "20 PRINTED=1"]
    assert load_program(listing(*rows)).program == tokenize("\n".join(rows))


def test_check_speaks_of_the_source(listing):
    path = listing("' Nothing is DIMmed.", "x=1", "  high_scores(x)=2")
    [finding] = check(load_program(path).reading)
    assert (finding.rule, finding.line, finding.column) == ("missing-dim", 3, 3)


def test_the_compiled_program_lists_as_text_that_needs_no_notes(listing):
    rows = ["notes=1:len=2:dim my_text$(3)", "while - -notes<len:printed=notes&2:wend"]
    program = load_program(listing(*rows), target="atari").program
    assert tokenize(list_program(program, notes=False), dialect="atari").lines == program.lines


def test_the_clock_can_be_set(compiled):
    assert compiled('time$="120000"') == ['10 TIME$= "120000"']


def test_a_quote_in_data_that_may_start_a_comment_is_refused(refusal):
    assert "this ' may start a comment" in refusal("$options", "data one,two 'names")
