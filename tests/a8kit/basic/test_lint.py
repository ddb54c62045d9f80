import pytest

from a8kit.basic import check, read_program, tokenize
from a8kit.basic.analysis.lint import RULES, WARNING_RULES

FAULTS = [
    # The finding's place is marked with ^.
    ("missing-line", "10 GOTO ^20"),
    ("missing-line", "10 IF A THEN ^20"),
    ("missing-line", "10 on a gosub 10,(^30)"),
    ("missing-line", "10 TRAP ^20"),
    ("missing-line", "10 MENU=500:GOSUB ^MENU"),
    ("missing-dim", '10 ? "⟦HI⟧";^A$;A$'),
    ("missing-dim", "10 DIM A$(1):^A(1)=2"),
    ("next-without-for", "10 FOR I=1 TO 2:^N.J"),
    ("next-without-for", "10 ^NEXT I\n20 FOR I=1 TO 2:GOTO 30\n30 NEXT I"),
    ("missing-data", "10 ^READ A"),
    ("missing-data", "10 DATA 1\n20 RESTORE ^20:READ A"),
    ("bad-value", "10 POKE 710,^256"),
    ("bad-value", "10 SOUND ^4,0,0,0"),
    ("error-line", "10 ^ERROR-   A="),
    ("too-large", "".join(f"{n} REM {'X' * 100}\n" for n in range(360)) + "999 ^END"),
    ("keyword-in-name", "10 ^PRINTER=1"),
    ("keyword-in-name", "10 ^LETTER=1:? LETTER"),
    ("keyword-in-name", "10 A=1:^COLOR1=5"),
    ("keyword-in-name", "10 ^REMAINDER=7"),
    ("keyword-in-name", "10 DIM DATA(3):^DATA(1)=2"),
    ("keyword-in-name", "10 LET NOTE=1:? ^NOTE"),
    ("never-runs", "10 IF A THEN 10:^B=1"),
    ("long-line", "10 ^REM " + "X" * 108),
    ("long-line", "10 ^" + "GR.0:" * 10 + "END"),
    ("altirra-word", "10 ^MOVES=1"),
    ("altirra-word", "10 DIM ERR(1):A=^ERR(1)"),
]

CORRECT = [
    "10 GOTO 100+N*10:GOSUB A:ON A GOTO B,C+1",
    "10 A=20:A=A+10:GOTO A",
    "10 A=20:INPUT A:GOTO A",
    "10 GOTO 9.5",
    "10 TRAP 40000:TRAP 32767:OFF=40000:TRAP OFF",
    "10 RESTORE 15:READ A:LIST 1,99\n20 DATA 1",
    '10 GOSUB 20:A$="X"\n20 COM A$(1):RETURN',
    "10 GOTO 30\n20 NEXT I:END\n30 FOR I=1 TO 2:GOTO 20",
    "10 GOTO 40\n20 NEXT I:END\n30 GOTO 20\n40 FOR I=1 TO 2:GOTO 30",
    "10 TRAP 20:GOTO 30\n20 NEXT I:END\n30 FOR I=1 TO 2:A=1/0",
    "10 GOTO 30\n20 NEXT I:END\n30 FOR I=1 TO 2:GOTO 10*2",
    '10 ENTER "D:PART2":GOSUB 9000:A$="X":READ A:NEXT I',
    "10 POKE 842,13:GOTO 9000",
    "10 LETA=1:PRINTA:PRINT A=1:IFNOTA THEN10:REM",
    "10 A=1\n20 REMA=2\n30 REMARKS GO HERE\n40 REM=====",
    "10 LET PRINTER=1:LET MOVES=PRINTER",
    "10 POKE 65535,255:SETCOLOR 4,0,0",
    "10 REM " + "X" * 107,
    "",
]


@pytest.mark.parametrize(("rule", "marked"), FAULTS, ids=[each[1][:30] for each in FAULTS])
def test_a_fault_is_found_at_its_place(rule, marked):
    before = marked.partition("^")[0].split("\n")
    [finding] = check(read_program(marked.replace("^", "")))
    assert (finding.rule, finding.line, finding.column) == (rule, len(before), len(before[-1]) + 1)


def test_every_rule_is_tried():
    assert {rule for rule, _ in FAULTS} == RULES.keys() - {"missing-label", *WARNING_RULES}


@pytest.mark.parametrize("source", CORRECT, ids=lambda source: source[:30])
def test_a_correct_program_is_left_in_peace(source):
    assert check(read_program(source)) == []
    assert check(read_program(tokenize(source).to_bytes())) == []


def test_a_tokenized_file_is_placed_by_its_listing():
    saved = tokenize("20G.5\n10PRINTER=1:?PRINTER").to_bytes()
    assert [str(finding) for finding in check(read_program(saved, "X"))] == [
        "X:1:4: PRINTER is read as PRINT ER: rename it, or put LET first",
        "X:2:9: there is no line 5 (error 12)",
    ]
