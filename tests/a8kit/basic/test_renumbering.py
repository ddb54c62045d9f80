import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from a8kit.basic import ProgramError, list_program, read_program, renumber, tokenize
from support.basic_programs import listed, random_listing


def renumbered(source: str, *arguments: int, **options: bool):
    result = renumber(read_program(source), *arguments, **options)
    assert tokenize(result.data) == result.program
    return result.data.decode(), [warning.rule for warning in result.warnings]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1 GOTO 2:GO TO 1:GOSUB (2)\n2 TRAP 1", "10 GOTO 20:GO TO 10:GOSUB (20)\n20 TRAP 10"),
        ("1 IF A=1 THEN 1\n2 ON 2 GOSUB 2,1", "10 IF A=1 THEN 10\n20 ON 2 GOSUB 20,10"),
        ('1 TRAP 40000:? 1;"GOTO 1":REM GOTO 1', '10 TRAP 40000:? 1;"GOTO 1":REM GOTO 1'),
        ("1 RESTORE 2:RESTORE\n5 DATA 1", "10 RESTORE 20:RESTORE\n20 DATA 1"),
        ('1 LIST "P:",2,8\n5 END\n9 END', '10 LIST "P:",20,20\n20 END\n30 END'),
        ("1 L=1:IF A THEN L=2\n2 GOTO L", "10 L=10:IF A THEN L=20\n20 GOTO L"),
        (
            "; hi\r\n2  g.1 :. x\r\n\r\n1?:g.2\r\nRUN",
            "; hi\r\n20  g.10 :. x\r\n\r\n10?:g.20\r\nRUN",
        ),
        ('1 ?"⟦A⟧{$22}";["{up}"]:G.1', '10 ?"⟦A⟧{$22}";["{up}"]:G.10'),
        ("1 IF ERL=2 THEN CLS\n2 END", "10 IF ERL=20 THEN CLS\n20 END"),
        ("1 ? PEEK(186)+256*PEEK(187)", "10 ? PEEK(186)+256*PEEK(187)"),
        ("1 # A:GO# A:GOTO %1:TRAP $02\n2 DEL 1,5", "10 # A:GO# A:GOTO 10:TRAP 20\n20 DEL 10,20"),
        ("1 GOTO 1⟦:⟧LIST 2,\n5 CLS", "10 GOTO 10⟦:⟧LIST 20,\n20 CLS"),
        ("0 L=5\n5 GOTO L", "10 L=20\n20 GOTO L"),
        ("10 GOTO 10*A", "10 GOTO 10*A"),
        ("", ""),
    ],
)
def test_only_line_numbers_change(old, new):
    assert renumbered(old) == (new, [])


@pytest.mark.parametrize(
    "source",
    ["1 GOTO 100*N", "1 READ L:GOSUB L", "1 L=1:? L:GOTO L", "1 RESTORE A(1)", "1 TRAP 1+0"],
)
def test_a_computed_target_is_refused_unless_forced(source):
    with pytest.raises(ProgramError, match=r":1:\d+: line 1 computes(?s:.*)--force"):
        renumbered(source)
    assert renumbered(source, force=True) == ("10" + source[1:], ["computed"])


def test_a_missing_line_stays_missing():
    assert renumbered("1 GOTO 20\n2 GOTO 7") == ("10 GOTO 21\n20 GOTO 7", ["missing-line"] * 2)


@pytest.mark.parametrize(
    "statement",
    [
        *("A=PEEK(186)+256*PEEK(187):? A>5", "A=PEEK(187)", "S=180:A=PEEK(S+6)", "A=ERR(1)!0"),
        *("POKE 183,8:POKE 184,0", "DPOKE 183,8", "MOVE 186,1536,2", "CLS :A=ERL:? A>5"),
        *("CLS :A=DPEEK(138)", 'A=PEEK(VAL("186"))'),
        *('ENTER "D:X"', "POKE 842,13", "RENUM 1,2,3"),
    ],
)
def test_other_ties_to_the_numbers_are_refused_unless_forced(statement):
    with pytest.raises(ProgramError, match="--force"):
        renumbered(f"1 {statement}")
    assert renumbered(f"1 {statement}", force=True)[1] == ["hidden-reference"]


@pytest.mark.parametrize(
    ("source", "start"),
    [
        ("0 N=N+1:IF N=2 THEN L=7\n6 GOTO L\n7 END", 10),
        ("0 L=7\n6 CLR :GOTO L\n7 END", 10),
        ("1 IF N THEN L=7\n6 GOTO L\n7 END", 0),
    ],
)
def test_a_target_that_may_still_be_zero_is_refused(source, start):
    with pytest.raises(ProgramError, match="L is 0 until it is set"):
        renumbered(source, start)


def test_a_line_that_would_grow_too_long_is_refused():
    with pytest.raises(ProgramError, match="would take 258 bytes"):
        renumbered(f"1 GOTO %1:REM {'X' * 242}")


def test_the_numbers_must_fit():
    assert renumbered("1 END\n2 END", 32766, 1)[0] == "32766 END\n32767 END"
    with pytest.raises(ProgramError, match="don't fit"):
        renumbered("1 END\n2 END", 32766, 2)


def test_typo2_codes_and_notes_follow():
    assert renumbered("MK 130 TRAP 160", 50)[0].endswith(" 50 TRAP 160")
    noted = "1 PRINT -5\n; a8kit line: 01000d0d200ec0050000000016\n"
    assert renumbered(noted)[0] == "10 PRINT -5\n; a8kit line: 0a000d0d200ec0050000000016\n"


@pytest.mark.parametrize(
    "save",
    [
        lambda text: text.encode("utf-16"),
        lambda text: text.encode("utf-8-sig"),
        lambda text: text.encode() + b"\x9b",
        lambda text: tokenize(text).to_bytes(),
    ],
    ids=["utf-16", "bom", "atascii", "tokenized"],
)
def test_the_file_keeps_its_form(save):
    assert renumber(read_program(save("1 GOTO 1"))).data == save("10 GOTO 10")


@settings(max_examples=25)
@given(st.integers(0))
def test_the_edited_text_and_the_edited_tokens_agree(seed):
    text = list_program(tokenize(random_listing(seed, lines=30)), typo2=True)
    result = renumber(read_program(text), 3, 7, force=True)
    assert [line.number for line in result.program.lines] == list(range(3, 213, 7))
    assert listed(tokenize(result.data)) == listed(result.program)
