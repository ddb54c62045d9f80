"""Turbo-BASIC XL compiled to Atari BASIC, and run on the emulator."""

import pytest

from a8kit import RunError, load_program
from a8kit.basic import ProgramError, check, list_atascii, minify, tokenize
from a8kit.basic.compiler.machine_code import ROUTINES
from support.structured_programs import structured_program


@pytest.fixture
def prints(atari, start):
    """What a program sends to the printer, once compiled."""

    def run(*rows):
        start(*rows, target="atari")
        atari.wait_for_prompt()
        return atari.printed.split()

    return run


@pytest.fixture
def packed(listing):
    def pack(*rows):
        return minify(load_program(listing(*rows), target="atari").reading, line_length=256)

    return pack


@pytest.fixture
def start_packed(atari, packed, tmp_path):
    """Runs the very listing that is written, which must have no machine code."""

    def run(*rows):
        data = packed(*rows).data
        assert b"USR" not in data
        (tmp_path / "PACKED.LST").write_bytes(data)
        atari.run(tmp_path / "PACKED.LST")

    return run


@pytest.mark.parametrize("seed", range(12))
def test_a_structured_program_prints_what_it_should(prints, seed):
    text, expected = structured_program(seed, numbered=seed % 3 == 0)
    assert prints(text) == expected


@pytest.mark.parametrize("seed", range(100, 130))
def test_what_is_compiled_could_be_entered_into_rev_c(listing, seed):
    text, _expected = structured_program(seed, numbered=seed % 3 == 0)
    program = load_program(listing(text), target="atari").program
    typed = list_atascii(program)
    assert max(map(len, typed.split(b"\x9b"))) < 254
    assert list_atascii(tokenize(typed, dialect="atari")) == typed


def test_a_compiled_program_can_be_minified(atari, listing):
    text, expected = structured_program(5)
    file = load_program(listing(text), target="atari")
    atari.run(file.with_reading(minify(file.reading).reading))
    atari.wait_for_prompt()
    assert atari.printed.split() == expected


def test_no_routine_holds_a_quote_or_a_line_end():
    assert [name for name, code in ROUTINES.items() if {0x22, 0x9B} & {*bytes.fromhex(code)}] == []


def test_only_the_routines_that_are_used_are_included(listing):
    assert load_program(listing("a=1&2"), target="atari").program.variables == ("A", "BITAND")
    assert len(load_program(listing("do:loop"), target="atari").program.lines) == 1


def test_usr_is_never_followed_by_a_subscript_or_another_usr(listing):
    """Rev. C would miscount their arguments, though the emulator's own BASIC doesn't."""
    program = load_program(listing("a=(b&1)+w(0)+(usr(c,1)!2)"), target="atari").program
    line = list_atascii(program).split(b"\x9b")[0].decode()
    assert [each.count("USR") + each.count("W(") for each in line.split(":")] == [0, 1, 1, 1, 1]


def test_not_is_given_the_brackets_that_rev_c_needs(listing):
    program = load_program(listing("a=not b=c"), target="atari").program
    assert list_atascii(program) == b"10 A= NOT (B=C)\x9b"


def test_not_keeps_its_meaning_on_the_way_to_turbo(listing):
    program = load_program(listing("10 A=NOT B=C"), target="turbo").program
    assert list_atascii(program) == b"10 A=(NOT B)=C\x9b"


def test_arrays_start_at_zero_on_memory_that_was_used(prints):
    rows = ["dim a$(400)", 'a$="A":a$(400)="A":a$(2)=a$', "clr", "dim s$(3), w(60)"]
    assert prints(*rows, "for i=0 to 60:t=t+w(i):next i", "lprint t;peek(adr(s$)+2)") == ["00"]


USED_MEMORY = ["dim z$(3000)", 'z$="A":z$(3000)="A":z$(2)=z$', "clr"]
# Each prints 0 if its variables were cleared.
CLEARED = [
    "dim w(300):for i=0 to 300:t=t+w(i):next i:lprint t",
    "dim w(2,3),v(1):for i=0 to 2:for j=0 to 3:t=t+w(i,j):next j:next i:lprint t+v(1)",
    "n=4.6:dim v(1),w(v(1)+n):lprint w(0)+w(5)",
    'dim s$(9):s$(9)="X":lprint asc(s$)+asc(s$(8))',
    "n=3:dim r$(1),s$(n):lprint peek(adr(r$))+peek(adr(s$)+2)+len(r$)+len(s$)",
    "dim w(5):for i=0 to 4:w(i)=1:next i:lprint w(5)",
    "dim w(5):for i=0 to 5:w(i)=w(5):next i:lprint w(0)",
    "dim w(5):for i=0 to 5:w(j)=1:next i:lprint w(1)",
]


@pytest.mark.parametrize("row", CLEARED)
def test_dim_clears_with_and_without_machine_code(atari, prints, start_packed, row):
    assert prints(*USED_MEMORY, row) == ["0"]
    start_packed(*USED_MEMORY, row)
    atari.wait_for_prompt()
    assert atari.printed.split() == ["0"]


@pytest.mark.parametrize(
    "row",
    ['DIM A$(5):A$="HI":A$(LEN(A$)+1)="!":PRINT A$(2)', "DIM A(5):FOR I=0 TO 5:A(I)=I:NEXT I"],
)
def test_nothing_is_cleared_that_cannot_be_seen(listing, row):
    program = load_program(listing(row), target="atari").program
    assert list_atascii(program) == f"10 {row}\x9b".encode("latin-1")


def test_only_a_large_array_is_cleared_by_machine_code(listing):
    small, large = (load_program(listing(f"dim a({n})"), target="atari") for n in (99, 100))
    assert b"USR" not in list_atascii(small.program)
    assert b"USR" in list_atascii(large.program)


def test_clearing_an_array_is_not_setting_it(listing):
    reading = load_program(listing("dim a(3)", "? a(1)"), target="atari").reading
    assert [(each.rule, each.line) for each in check(reading, warnings=True)] == [("never-set", 2)]


@pytest.mark.parametrize("word", [0, 255, 256, 65535, 511.7])
def test_a_packed_dpoke_is_plain_basic(atari, start_packed, word):
    start_packed(f"a=1536:w={word}:dpoke a+2,w:dpoke a,{word}")
    atari.wait_for_prompt()
    stored = bytes(atari.peek(address) for address in range(1536, 1540))
    assert stored == round(word).to_bytes(2, "little") * 2


@pytest.mark.parametrize(("pause", "frames"), [("6", 6), ("n", 20), ("255", 255), ("n*30", 600)])
def test_a_packed_pause_is_plain_basic(atari, start_packed, pause, frames):
    clock = "peek(20)+256*peek(19)"
    start_packed("n=20:pause 0:dpoke 19,0", f"pause {pause}", f"lprint {clock}")
    atari.wait_for_prompt()
    assert frames + 1 <= int(atari.printed) <= frames + 3


def test_a_packed_pause_leaves_the_programs_own_timer_alone(packed):
    assert b"PEEK(542)" in packed("poke 540,9:pause 1").data


def test_a_packed_get_is_plain_basic(atari, start_packed):
    start_packed("get a,b:get c:lprint a;b;c")
    atari.type("ABC")
    atari.wait_for_prompt()
    assert atari.printed.split() == ["656667"]


def test_machine_code_that_remains_in_a_packed_listing_is_named(packed):
    rows = ["pause 1:move 1,2,3", "if a&1", "? inkey$", "endif", "a=usr(1536)"]
    found = packed(*rows, 'open #7,4,0,"D:F":get k').warnings
    assert [(each.line, *each.message.split(" needs machine code, ")) for each in found] == [
        (row, word, f"which most ten-liner rules forbid: {statement}")
        for row, word, statement in [
            (1, "MOVE", "move 1,2,3"),
            (2, "&", "if a&1"),
            (3, "INKEY$", "? inkey$"),
            (5, "USR", "a=usr(1536)"),
            (6, "reading a key", "get k"),
        ]
    ]


@pytest.mark.parametrize("seed", range(3))
def test_a_structured_program_prints_the_same_when_packed(atari, listing, seed):
    text, expected = structured_program(seed)
    file = load_program(listing(text), target="atari")
    atari.run(file.with_reading(minify(file.reading, line_length=256).reading))
    atari.wait_for_prompt()
    assert atari.printed.split() == expected


def test_a_wait_that_fails_names_the_authors_row(atari, start):
    start("a=1", "' Nothing ends this.", "while a:wend", target="atari")
    with pytest.raises(RunError, match=r"still running at \S*test\.lst:3\n"):
        atari.wait_for_prompt(timeout=60)


def test_moves_of_several_pages(prints):
    rows = ["dim a$(900)", 'a$(900)=".":a=adr(a$)', "poke a,7:move a,a+1,599:poke a,9"]
    shown = "lprint peek(a+1);peek(a+2);peek(a+600);peek(a+601)"
    assert prints(*rows, "-move a,a+1,600", shown) == ["9770"]


def test_blocks_go_to_a_file_and_back_and_its_end_is_an_error(prints):
    assert prints(
        "10 DIM A$(5):A$=\"HELLO\":OPEN #1,8,0,\"D:F\":BPUT #1,ADR(A$),5:CLOSE",
        '20 A$=".....":OPEN #2,4,0,"D:F":BGET #2,ADR(A$)+1,3:LPRINT A$',
        "30 TRAP #OOPS:REPEAT:BGET #2,ADR(A$),5:UNTIL 1:END",
        '40 #OOPS:LPRINT A$;ERR;"/";ERL',
    ) == [".HEL.", "LOEL.136/30"]  # fmt: skip


def test_lines_with_no_room_between_them_keep_their_numbers_and_their_data(prints):
    assert (
        prints(
            "0 FOR L=0 TO 1:RESTORE 1+L:READ N:GOSUB 3+L:NEXT L:GOTO 5",
            "1 WHILE 0:WEND:DATA 7",
            "2 DATA 9",
            "3 IF N=7:LPRINT N&3:ELSE:LPRINT 0:ENDIF:RETURN",
            "4 LPRINT HEX$(N):RETURN",
            "5 TRAP 6:WHILE 0:WEND:N=1/0",
            "6 LPRINT ERL:R=R+1:IF R=1 THEN 0",
        )
        == ["3", "09", "5"] * 2
    )


def test_pop_in_a_loop_leaves_the_call_alone(prints):
    rows = ["exec p:lprint 2:end", "proc p", "do", "for i=1 to 3", "pop:pop:goto out", "next i"]
    assert prints(*rows, "loop", "#out", "lprint 1", "endproc") == ["1", "2"]


def test_else_is_skipped_after_a_loop_that_ends_its_block(prints):
    assert prints("if 1", "do:exit:loop", "else", "lprint 1", "endif", "lprint 2") == ["2"]


def test_else_is_skipped_when_a_jump_lands_on_it(prints):
    rows = ["10 IF 1:GOTO 20", "20 ELSE:LPRINT 1", "30 ENDIF:IF 1 THEN LPRINT 2:ENDIF"]
    assert prints(*rows) == ["2"]


def test_check_finds_nothing_in_the_compilers_own_code(listing):
    rows = ["dim a(1):a(0)=1", "do", "? inkey$;erl;a(0)", "exec p", "loop", "proc p", "endproc"]
    assert check(load_program(listing(*rows), target="atari").reading, warnings=True) == []


def test_on_and_a_statement_that_outgrows_its_line(prints):
    many = "+".join(f"dpeek(a+{n}*0) mod 2" for n in range(7))
    rows = [f"a=1536:dpoke a,3:n={many}", "on n-5 exec p,q:end"]
    assert prints(*rows, "proc p", "endproc", "proc q", "lprint n^2", "endproc") == ["49"]


@pytest.mark.parametrize("power", ["({0})^{1}", "b^e"])
def test_whole_powers_are_exact_as_in_turbo(prints, power):
    cases = [(-2, 3), (3, 5), (10, 9), (2, 26), (-7, 1), (5, 0), (0, 0), (-3, 4), (1.5, 2)]
    rows = [f"b={b}:e={e}:lprint 1*{power.format(b, e)}" for b, e in cases]
    assert prints(*rows) == [str(b**e) for b, e in cases]


def test_other_powers_still_go_through_logarithms(prints):
    rows = [f"e={e}:lprint int(100*4^e+0.5)" for e in (0.5, -1, 2.5)]
    assert prints(*rows, "e=200:lprint int(1.01^e);int(9^0.5+0.5)") == ["200", "25", "3200", "73"]


def test_pause_and_time_count_frames(prints):
    assert prints("pause 0:t=time:pause 300:lprint (time-t) div 10") == ["30"]


def test_rand_stays_below_its_limit(prints):
    rows = ["for i=1 to 60:seen=seen!(2^rand(3)):next i", "lprint seen"]
    assert prints(*rows) == ["7"]


def test_keys_prompts_and_cls(atari, start):
    start(
        "dim k$(1), n$(9)",
        '? "OLD":cls:input "NAME:", n$:input "AGE";a',
        "repeat:k$=inkey$:until len(k$)",
        "get b,c:put asc(k$),b,c,155",
        target="atari",
    )
    atari.enter("BOB")
    atari.enter("7")
    atari.press("CAPS")
    atari.press("CAPS")
    atari.type("123")
    atari.wait_for_prompt()
    assert atari.screen.text.split()[:3] == ["NAME:BOB", "AGE?7", "123"]


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["circle 1,2,3", "? time$"], ["1:1: CIRCLE can't be compiled", "2:3: TIME$ can't be"]),
        (["*f+"], ["1:1: *F can't be compiled"]),
        (["while a", "? 1"], ["1:1: this WHILE loop has no end"]),
        (["do", "until 1"], ["2:1: UNTIL has no REPEAT"]),
        (["if a", "? 1"], ["1:1: IF has no ENDIF"]),
        (["exit"], ["1:1: EXIT is in no loop"]),
        (["10 EXEC GONE"], ["1:9: there is no label or procedure GONE"]),
        (
            ["10 TRAP 40:GOSUB 30", "20 DO :A=1/B:LOOP", "30 A=1/C:RETURN", "40 POP :RETURN"],
            ["4:4: what this POP ends depends on the way to it"],
        ),
        (["10 DO :GOSUB 20:LOOP", "20 ENDPROC"], ["2:4: this ENDPROC can be reached with the"]),
        (['10 DO :ENTER "D:X":MOVE 1536,1600,2:LOOP'], ["1:8: ENTER may add or replace lines"]),
        (['10 ? "A";PEEK(85) MOD 2,"B"'], ["1:10: this would be worked out too soon"]),
    ],
)
def test_what_cannot_be_compiled_is_refused_by_name(listing, rows, expected):
    with pytest.raises(ProgramError) as caught:
        load_program(listing(*rows), target="atari")
    found = [str(each).partition("test.lst:")[2] for each in caught.value.diagnostics]
    assert [text[: len(start)] for text, start in zip(found, expected, strict=True)] == expected


def test_an_address_that_the_rom_hides_is_refused(listing):
    rows = ["screen=$BC40", "poke screen+x,1", "poke 756,176", "poke 712,176:a=dpeek($9FFE)"]
    with pytest.raises(ProgramError, match="the BASIC ROM hides address 48192") as caught:
        load_program(listing(*rows), target="atari")
    assert [each.line for each in caught.value.diagnostics] == [2, 3]


def test_err_is_turbos_when_a_target_is_named(prints):
    assert prints("10 TRAP 20:A=1/0", "20 LPRINT ERR") == ["11"]
