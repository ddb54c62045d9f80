import pytest

from a8kit.basic import list_program, tokenize
from a8kit.basic.mutation import mutants
from a8kit.basic.read import read_program
from a8kit.basic.reading import Reading


def changes(line, **arguments):
    return [mutant.change for mutant in mutants(read_program(f"10 {line}"), **arguments)]


def test_one_thing_changes_at_a_time_in_the_order_of_the_text():
    assert changes("IF A=500 AND B<3 THEN C=RND(0)*2:GOTO 10", step=50) == [
        "IF A<>500 AND B<3 THEN C=RND(0)*2",
        "IF A=550 AND B<3 THEN C=RND(0)*2",
        "IF A=450 AND B<3 THEN C=RND(0)*2",
        "IF A=500 OR B<3 THEN C=RND(0)*2",
        "IF A=500 AND B<=3 THEN C=RND(0)*2",
        "IF A=500 AND B>3 THEN C=RND(0)*2",
        "IF A=500 AND B<4 THEN C=RND(0)*2",
        "IF A=500 AND B<2 THEN C=RND(0)*2",
        "IF A=500 AND B<3 THEN C=RND(0)/2",
        "IF A=500 AND B<3 THEN C=RND(0)*3",
        "IF A=500 AND B<3 THEN C=RND(0)*1",
    ]


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("A=-B", ["A=B"]),
        ("A= NOT B", ["A=B"]),
        ("A(0)=B", ["A(1)=B"]),
        ('A=B$="1+2"', ['A=B$<>"1+2"']),
        ("A=B AND C OR D", ["A=B OR C OR D", "A=B AND C AND D"]),
        ("DATA 0,R2,1.5,7", ["DATA 1,R2,1.5,7", "DATA 0,R2,1.5,8", "DATA 0,R2,1.5,6"]),
        ("ON A GOTO 10,10", []),
        ("REM 1+2", []),
        ("A=1E+20", []),
    ],
)
def test_what_is_changed(line, expected):
    assert changes(line) == expected


def test_a_mutant_is_the_program_that_its_listing_gives():
    program = tokenize("10 A=1\n20 IF A>0 OR B AND C THEN ? A-B*2\n30 DATA 9")
    every = list(mutants(Reading("", program), lines={20, 30}))
    assert {it.line.number for it in every} == {20, 30}
    assert all(
        tokenize(list_program(it.reading.program)) == it.reading.program != program for it in every
    )
