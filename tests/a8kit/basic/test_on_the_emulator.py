"""The emulator's own BASIC, Altirra BASIC, as a second opinion."""

import re
from itertools import pairwise

import pytest

from a8kit import atascii
from a8kit.basic import (
    Line,
    ProgramError,
    check,
    list_atascii,
    list_program,
    read_program,
    renumber,
    tokenize,
    tokens,
    typo2_code,
)
from a8kit.basic.dialects import DEFAULT, dialect_named
from a8kit.basic.syntax.operands import operands
from a8kit.disk import Disk
from support.basic_programs import listed, random_listing

OPERATOR = DEFAULT.operator_codes
SIGNS = (OPERATOR["+@sign"], OPERATOR["-@sign"])
OPENING = {
    code for code, row in dialect_named("altirra").operators.items() if row.spelling.endswith("(")
}
ALTIRRA_QUIRKS = (
    "A=-5|A=- 5|A=1--5|A=1234567891|A=.01234567891|A=-0|A=1E0|A=NOT NOT A|LET LEN(1)=1|A=LEN|"
    "A=SIN (1)|A=SINE(1)|A=NOTE|A=NOT|DIM A(1),|DIM SIN(1)|DIM|LIST 10,|STATUS #1,A(1)|"
    "ENDIF|EL.|PMM.1;2|IF A THEN $10|A=$12345|A=$ 1|A=ERR|? NOTA$|A=" + "+".join("B" * 40)
)
SUBSCRIPT = OPERATOR["(@array"]
STRING_COMPARISONS = {token for name, token in OPERATOR.items() if "@compare" in name}


@pytest.fixture
def machine(atari, tmp_path):
    """Switch on with one file as D:IN, give commands, and return the file D:OUT, if any."""

    def run(data: bytes, *commands: str, dialect: str | None = None) -> bytes | None:
        (tmp_path / "IN").write_bytes(data)
        atari.boot(files=[tmp_path / "IN"], dialect=dialect)
        for command in commands:
            atari.enter(command)
            atari.wait_for_prompt()
        disk = Disk(atari.disk_image(), "drive 1")
        return disk.read("OUT") if disk.files("OUT") else None

    return run


def differs_in_altirra(line: Line) -> bool:
    """The known differences, which docs/reference/basic.md lists."""
    for statement in line.statements:
        codes = [token.code for token in operands(statement, DEFAULT)]
        if any(first in SIGNS and second == tokens.NUMBER for first, second in pairwise(codes)):
            return True
        if compares_strings_in_a_subscript(codes):
            return True
        if statement.keyword in ("POINT", "NOTE", "STATUS") and SUBSCRIPT in codes:
            return True
        if statement.keyword in ("DIM", "COM") and codes[-2:-1] != [OPERATOR[")"]]:
            return True
        if statement.keyword == "LIST" and codes[-2:-1] == [OPERATOR[","]]:
            return True
    return False


def compares_strings_in_a_subscript(codes: list[int]) -> bool:
    brackets = []
    for code in codes:
        if code in OPENING:
            brackets.append(code)
        elif code == OPERATOR[")"]:
            brackets.pop()
        elif code in STRING_COMPARISONS and SUBSCRIPT in brackets:
            return True
    return False


@pytest.mark.parametrize("seed", range(5))
def test_generated_programs_get_the_emulators_tokens(machine, seed):
    typed = random_listing(seed, 300)
    agreed = b"".join(
        text + b"\x9b"
        for text, line in zip(typed.split(b"\x9b"), tokenize(typed).lines, strict=False)
        if not differs_in_altirra(line)
    )
    ours = tokenize(agreed)
    theirs = read_program(machine(agreed, 'ENTER "D:IN"', 'SAVE "D:OUT"')).program
    assert len(ours.lines) > 150
    assert listed(ours) == listed(theirs)
    assert ours == theirs


@pytest.mark.parametrize("seed", range(2))
def test_the_altirra_dialect_gets_the_emulators_verdicts_tokens_and_listing(machine, seed):
    altirra = dialect_named("altirra")
    rows = random_listing(seed, 200, altirra).split(b"\x9b")[:-1]
    rows += [b"%d %b" % line for line in enumerate(ALTIRRA_QUIRKS.encode().split(b"|"), 3000)]
    accepted, refused = [], []
    for row in rows:
        try:
            [line] = tokenize(row + b"\x9b", encoding="atascii", dialect="altirra").lines
        except ProgramError:
            refused.append(row)
            continue
        codes = [[token.code for token in operands(each, altirra)] for each in line.statements]
        # docs/reference/basic.md lists these faults of Altirra BASIC 1.55 as not followed.
        if not any(map(compares_strings_in_a_subscript, codes)) and not any(
            each.keyword == "LIST" and STRING_COMPARISONS.intersection(its_codes)
            for each, its_codes in zip(line.statements, codes, strict=True)
        ):
            accepted.append(row)
    assert len(accepted) > 150
    assert len(refused) > 10
    ours = tokenize(b"\x9b".join([*accepted, b""]), encoding="atascii", dialect="altirra")
    typed = b"\x9b".join([*accepted, *refused, b""])
    saved = machine(typed, 'ENTER "D:IN"', 'SAVE "D:OUT"', dialect="altirra")
    theirs = read_program(saved, dialect="altirra").program
    assert listed(theirs) == listed(ours)
    assert theirs.lines == ours.lines
    assert theirs == ours
    assert read_program(saved).program.dialect == "Altirra BASIC"
    assert machine(ours.to_bytes(), 'LOAD "D:IN"', 'LIST "D:OUT"') == list_atascii(ours)


def test_a_program_in_altirras_own_words_runs(atari, tmp_path):
    source = "10 DPOKE $600,$1234\n20 IF PEEK($600)&15=4\n30 ? HEX$(DPEEK($600)%1)\n"
    source += '40 ELSE :? "NO"\n50 ENDIF'
    (tmp_path / "own.lst").write_text(source)
    atari.run(tmp_path / "own.lst")
    atari.wait_for_prompt()
    assert "1235" in atari.screen.text
    assert "NO" not in atari.screen.text


def test_a_listing_for_enter_does_the_same_as_when_tokenized(atari, tmp_path):
    source = (
        '; hello\n10\tif not a then print “hi⟦!⟧”;:rem Kept\n15 ? "GONE"\n15\n20 ?["{heart}"]\nrun'
    )
    (tmp_path / "LOW.LST").write_bytes(source.encode("utf-16"))
    atari.boot(files=[tmp_path / "LOW.LST"])
    atari.enter('ENTER "D:LOW.LST"')
    atari.expect("hi!♥")


def test_the_emulator_loads_our_file_and_lists_it_as_we_do(machine):
    program = tokenize(random_listing(seed=3, lines=300))
    assert machine(program.to_bytes(), 'LOAD "D:IN"', 'LIST "D:OUT"') == list_atascii(program)


def test_a_file_with_folded_signs_survives_the_text_form(machine):
    saved = machine(b"10 A=-5:B=1234567891\x9b", 'ENTER "D:IN"', 'SAVE "D:OUT"')
    theirs = read_program(saved).program
    assert theirs != tokenize(list_atascii(theirs))
    assert theirs == tokenize(list_program(theirs))


WINDING_PROGRAM = """\
1 OPEN #1,8,0,"D:OUT":FINISH=950:GO TO 3
2 DATA 1,2
3 RESTORE 700:READ A:? #1;"READ ";A:RESTORE 2:READ A:? #1;"READ ";A
17 FOR I=1 TO 3:ON I GOSUB 500,510,(520):NEXT I
18 N=N+1:IF N<3 THEN 18
19 ON N GOTO 1,1,21
20 ? #1;"SKIPPED"
21 TRAP 23:A=1/0
22 ? #1;"SKIPPED"
23 ? #1;"TRAPPED ";PEEK(195):TRAP 40000:IF N=3 THEN GOSUB 500:GOTO FINISH
500 ? #1;"GOTO 500":RETURN
510 ? #1;510:RETURN
520 ? #1;N+520:RETURN
705 DATA 705
950 ? #1;"DONE":CLOSE #1
"""


@pytest.mark.parametrize(("start", "step"), [(None, None), (10, 10), (0, 1), (2, 250)])
def test_a_renumbered_program_does_the_same(machine, start, step):
    reading = read_program(WINDING_PROGRAM)
    program = renumber(reading, start, step).program if step else reading.program
    assert machine(program.to_bytes(), 'RUN "D:IN"').decode("latin-1").split("\x9b") == [
        *("READ 705", "READ 1", "GOTO 500", "510", "520", "TRAPPED 11", "GOTO 500", "DONE", "")
    ]


@pytest.mark.parametrize(
    "source",
    [
        "10 GOTO 20",
        '10 A$="X"',
        "10 A(1)=2",
        "10 NEXT I",
        "10 NEXT I\n20 FOR I=1 TO 2",
        "10 POKE 65536,0",
        "10 SOUND 4,0,0,0",
        "10 SETCOLOR 5,0,0",
    ],
)
def test_the_error_that_check_foretells_is_the_one_that_happens(atari, machine, source):
    [finding] = check(read_program(source))
    trapped = tokenize(f'1 TRAP 90\n{source}\n80 END\n90 ? "GOT";PEEK(195);"."')
    machine(trapped.to_bytes(), 'RUN "D:IN"')
    assert f"GOT{re.search(r'error ([0-9]+)', finding.message)[1]}." in atari.screen.text


def test_typo2_sums_the_line_as_it_is_read_back_from_the_screen(machine):
    """The proofreader LISTs a line and INPUTs it from the editor, so the editor has a say."""
    samples = ["END", "REM ⟦INVERSE⟧ ♥␣␣", '? "↰↑◀"', "IF NOT A THEN A=.5", "REM " + "LONG " * 30]
    reader = """
    100 DIM L$(200):OPEN #1,8,0,"D:OUT":OPEN #2,13,0,"E:"
    110 FOR N=1 TO 5:? CHR$(125):LIST N:POSITION 2,2:INPUT #2;L$:S=0
    120 FOR I=1 TO LEN(L$):S=S+I*ASC(L$(I)):NEXT I:S=S-INT(S/676)*676
    130 ? #1;CHR$(65+INT(S/26));CHR$(65+S-INT(S/26)*26):NEXT N:CLOSE #1:CLOSE #2:POKE 842,12
    """
    program = tokenize("".join(f"{n} {text}\n" for n, text in enumerate(samples, 1)) + reader)
    codes = machine(program.to_bytes(), 'LOAD "D:IN"', "GOTO 100").split(bytes([atascii.EOL]))
    assert [code.decode() for code in codes[:5]] == [
        typo2_code(program, line) for line in program.lines[:5]
    ]
