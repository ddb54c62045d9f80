"""What a source has beyond basicParser: ELIF, +=, numbers in other bases, constants and $if."""

import pytest

from a8kit import load_program
from a8kit.basic import ProgramError, list_line


@pytest.fixture
def compiled(listing):
    def lines(*rows, **options):
        program = load_program(listing("$options", *rows), **options).program
        return [list_line(program, line).rstrip() for line in program.lines]

    return lines


@pytest.mark.parametrize("target", ["atari", "native"])
def test_they_run_as_they_read(atari, listing, target):
    source = listing(
        "dim count(2), text$(9)",
        "for i = 1 to 4",
        "  if i = 1",
        '    text$ += "A"',
        "  elif(i)=2",
        '    if total : text$ += "?" : elif 1 : text$ += "B" : endif',
        "  elif i = 3",
        '    text$ += "C"',
        "  else",
        '    text$ += "D"',
        "  endif",
        "next",
        "for i = 1 to 50 : for j = 1 to 2",
        "  if j = 1 then next",
        "  count(rand(3)) += 1",
        "next : next",
        "remaining = 10 : remaining -= 5 - 2 : remaining *= 1 + 1",
        "read mask, high",
        '? text$; " "; count(0) + count(1) + count(2); " "; remaining; " "; mask + high + %100',
        "data %1010, $FF",
    )
    atari.run(source, target=target)
    atari.expect("ABCD 50 14 269")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["if a:?1:elif b:?2:endif"], "IF A:? 1:ELSE :IF B:? 2:ENDIF :ENDIF"),
        (["elif=1:elif += 2:consol=elif:? consol"], "ELIF=1:ELIF=ELIF+2:CONSOL=ELIF:? CONSOL"),
        (["dim elif(2):elif(1)=2"], "DIM ELIF(2):ELIF(1)=2"),
        (["fori=1to2:forj=1to2:n.:n."], "FOR I=1 TO 2:FOR J=1 TO 2:NEXT J:NEXT I"),
        (["if(a)=1 then b(1)/=2"], "IF (A)=1 THEN B(1)=B(1)/2"),
        (["ifa=1thenb+=1"], "IF A=1 THEN B=B+1"),
        (["? %1;%10;%11111111"], "? %1;2;255"),
        (["$define a = 2^3 + 1", "$define b = -int(100 / @a) mod 4", "? @a;@b"], "? 9;-3"),
        (['$define t$ = "AB"', "$define n = len(@t$) / 3", "? @n"], "? 0.6666666667"),
        (["poke @color4, peek(@consol) + @stick1"], "POKE 712,PEEK(53279)+633"),
        (["$define consol = 1", "? @consol"], "? 1"),
        (
            ["$define a = 2", "$if @a = 1", "? 1", "$elif @a = 2", "? 2", "$else", "?3", "$endif"],
            "? 2",
        ),
        (["$if 0", "nonsense", "$if @gone", "$else", "? 1", "$endif", "$endif", "? 2"], "? 2"),
        (["$ifndef a", "$define a = 1", "$endif", "$ifdef @a", "? @a", "$endif"], "? 1"),
        (['$define for$ = "PAL"', '$if @for$ <> "PAL"', "? 60", "$else", "? 50", "$endif"], "? 50"),
    ],
)
def test_what_they_become(compiled, rows, expected):
    assert compiled(*rows) == [f"10 {expected}"]


@pytest.mark.parametrize(
    ("reads", "expected"),
    [
        ("read a, b, c", ["16,5", "53279"]),
        ("read a$, b$, c$", ["$10,%101", "@consol"]),
        ("? 1", ["$10,%101", "@consol"]),
        ("do : read a$, b : loop", ["$10,5", "@consol"]),
        ("exec number : read a$ : exec last", ["16,%101", "53279"]),
        ("for i=1 to 2 : read a$ : next : restore more : read a", ["$10,%101", "53279"]),
    ],
)
def test_data_is_a_number_only_where_it_is_read_as_one(compiled, reads, expected):
    procedures = ["proc number", "read n", "endproc", "proc last", "read n", "endproc"]
    lines = compiled(reads, "end", *procedures, "data $10,%101", "#more", "data @consol")
    assert [line.partition("DATA ")[2] for line in lines if "DATA" in line] == expected


def test_data_that_may_be_read_either_way_stays_and_is_warned_of(listing):
    file = load_program(listing("for i=1 to n : read a$ : next", "read b", "data 1,$10"))
    assert "DATA 1,$10" in list_line(file.program, file.program.lines[-1])
    assert [(it.line, it.message[:22]) for it in file.warnings] == [(3, "$10 may be READ into a")]


def test_a_standard_name_without_its_at_sign_is_warned_of(listing):
    [warning] = load_program(listing("? pal", "? peek(consol)")).warnings
    assert warning.message.endswith("write @CONSOL for the constant")


@pytest.mark.parametrize(
    ("rows", "expected"),
    [
        (["elif a"], "2:1: ELIF belongs to a block IF"),
        (["if a", "else", "elif b", "endif"], "4:1: this ELIF comes after the ELSE"),
        (['a$(2) += "X"'], "2:1: += adds to a whole string"),
        (["? %102"], "2:3: a binary number has up to 16 digits, each 0 or 1"),
        (["$define a = 1 + b"], "2:17: B is a variable, and this needs constants, such as @B"),
        (["$define a = peek(20)"], "2:13: this can't be worked out before the program runs"),
        (["$define a = 1 / 0"], "2:13: this has no value"),
        (["$define a = 9 ^ 999"], "2:13: this has no value"),
        (["? @random", "$define random = 1"], "3:9: @RANDOM has been used above as the address"),
        (["$if 1", "? 1"], "2:1: this $if has no $endif"),
        (["$endif"], "2:1: this $endif has no $if"),
        (["$if 1", "$else", "$elif 1", "$endif"], "4:1: this $elif comes after the $else"),
    ],
)
def test_a_mistake_is_told_with_its_place(compiled, rows, expected):
    with pytest.raises(ProgramError) as caught:
        compiled(*rows)
    assert f"test.lst:{expected}" in str(caught.value)
