"""What every command reads of a magazine's listing: its braces, and COMPUTE!'s codes."""

import pytest

from a8kit import A8Error, load_program
from a8kit.basic import list_program, read_program, renumber, tokenize


def with_code(line):
    total = sum(line.replace(" ", "").encode()) % 256
    return f"{chr(65 + total // 16)}{chr(65 + total % 16)} {line}\n"


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("{CLEAR}HI", "↰HI"),
        ("A{3 SPACES}B{2DOWN}{left}", "A   B↓↓←"),
        ("{BACK S}{DEL LINE}{BELL}", "◀⟦↑↰⟧"),
        ("{3 R}{,}⟦{T}⟧", "───♥⟦●⟧"),
        ("{1}{a}", "♠1↰♠a↰"),
    ],
)
def test_braces(printed, meant, listing):
    program = tokenize(f'10 PRINT "{meant}"')
    reading = read_program(f'10 PRINT "{printed}"')
    assert (reading.program, reading.warnings) == (program, ())
    source = load_program(listing(f'PRINT "{printed}"'))
    assert source.program.lines[0].statements == program.lines[0].statements


def test_an_unknown_name_is_refused():
    with pytest.raises(A8Error, match=r"1:11: \{RVS\} names no character.*--escapes none"):
        tokenize('10 PRINT "{RVS}"')


def test_proofreader_codes_are_listed_checked_and_renewed():
    page = "".join(map(with_code, ['1 PRINT "A B"', "2 GOTO 1", "3 END"]))
    assert list_program(tokenize(page), proofreader=True) == page
    with pytest.raises(A8Error, match="line 2 has Proofreader code"):
        tokenize(page.replace("GOTO 1", "GOTO 3"))
    renewed = "".join(map(with_code, ['10 PRINT "A B"', "20 GOTO 10", "30 END"]))
    assert renumber(read_program(page)).data.decode() == renewed
