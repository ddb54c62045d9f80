import pytest

from a8kit.basic import check, read_program, tokenize
from a8kit.basic.checks import ERROR_RULES, WARNING_RULES

FAULTS = [
    # The finding's place is marked with ^.
    ("missing-line", "10 GOTO ^20"),
    ("missing-line", "10 IF A THEN ^20"),
    ("missing-line", "10 on a gosub 10,(^30)"),
    ("missing-line", "10 TRAP ^20"),
    ("missing-line", "10 MENU=500:GOSUB ^MENU"),
    ("missing-line", "10 GOTO ^2*(3+INT(7/2))"),
    ("missing-line", "10 DO :GOTO ^%1:LOOP"),
    ("missing-label", "10 EXEC ^A\n20 # A"),
    ("missing-label", "10 ON X GO# A,^B\n20 # A"),
    ("missing-label", "10 RESTORE #^A"),
    ("bad-value", "10 POKE 1,^255+1"),
    ("bad-value", "10 POKE 1,^-1"),
    ("bad-value", '10 POKE 1,^ASC("A")*2^2'),
    ("bad-value", "10 DPOKE 1,^$FFFF+%1"),
    ("keyword-in-name", "10 DO :^PAUSED=1:LOOP"),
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

DOUBTS = [
    # The finding is between [ and ].
    ("unreachable", "10 GOTO 40\n20 REM\n25 [? 1]\n30 ? 2\n40 END"),
    ("unreachable", "10 GOTO 10:[? 1]"),
    ("unreachable", "10 END\n20 [PROC A]\n30 ? 1\n40 ENDPROC"),
    ("unreachable", "10 DO :? 1:LOOP :[? 2]"),
    ("return-without-gosub", "10 GOTO 20\n20 [RETURN]"),
    ("return-without-gosub", "10 GOSUB 30\n20 [RETURN]\n30 RETURN"),
    ("repeated-dim", "10 [DIM A(1)]\n20 GOTO 10"),
    ("repeated-dim", "10 [DIM A(1)]\n20 TRAP 10"),
    ("repeated-dim", "10 FOR I=1 TO 2:GOSUB 20:NEXT I:END\n20 [DIM A(1)]:RETURN"),
    ("repeated-dim", "10 ? 1:REPEAT :[DIM A(1)]:UNTIL RND"),
    ("repeated-dim", "10 DIM A$(1):? 1\n20 DIM B(1),[A$(2)]"),
    ("never-set", "10 SCORE=1:? [SCORF]"),
    ("never-set", "10 DIM A(1):? [A(0)]"),
    ("never-set", "10 FOR I=[O] TO 9:NEXT I"),
    ("unmatched-block", "10 [WHILE RND]:? 1"),
    ("unmatched-block", "10 IF RND THEN ? 1\n20 [ENDIF]"),
    ("unmatched-block", "10 [UNTIL RND]"),
    ("duplicate-label", "10 [# A]\n20 # A:GO# A"),
    ("missing-line", "10 C1=1:C2=C1+C1:GOTO [C2*100]"),
    ("bad-value", "10 C=256:POKE 1,[C]"),
]

BEYOND_DOUBT = [
    "10 GOSUB 30:ON RND(0) GOSUB 40\n20 END\n30 GOTO 40\n40 RETURN\n50 DATA 1\n60 END",
    "10 GOTO 20+RND(0)*10\n20 END\n30 ? 1:RETURN",
    "10 TRAP 30:GOSUB 20:END\n20 ? 1/RND(0):RETURN\n30 ? 2:RETURN",
    "10 STOP\n20 ? 1",
    "10 CLR :DIM A(1):GOTO 10",
    "10 DIM A(1)\n20 IF RND(0) THEN RUN\n30 GOTO 20",
    "10 IF NOT DONE THEN DIM A(1):DONE=1\n20 GOTO 10",
    "10 IF DONE THEN 30\n20 DIM A(1):DONE=1\n30 GOTO 10",
    "10 TRAP 20:DIM A(1)\n20 GOTO 10",
    "10 IF RND(0) THEN DIM A(1):END\n20 DIM A(2)",
    "10 DIM B$(9):X=USR(1536,ADR(B$)):? B$;X",
    "10 PLOT C0,C0:COLOR C0",
    "10 GET #1,A:LOCATE 1,1,B:STATUS #1,C:NOTE #1,D,E:? A;B;C;D;E",
    "10 DO :IF RND THEN EXIT\n20 LOOP :? 1",
    "10 IF RND:END :ELSE :? 1:ENDIF :? 2",
    "10 WHILE RND:IF RND THEN WEND\n20 WEND",
    "10 ON RND EXEC A:END\n20 PROC A:IF RND THEN ENDPROC\n30 ENDPROC",
    "10 TRAP #A:END\n20 # A:? ERR",
    "10 GOTO 30*(1/3)",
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
    [finding] = check(read_program(marked.replace("^", "", 1)))
    assert (finding.rule, finding.line, finding.column) == (rule, len(before), len(before[-1]) + 1)


def test_every_rule_is_tried():
    assert {rule for rule, _ in FAULTS} == ERROR_RULES.keys()
    assert {rule for rule, _ in DOUBTS} >= WARNING_RULES.keys()


@pytest.mark.parametrize(("rule", "marked"), DOUBTS, ids=[each[1][:30] for each in DOUBTS])
def test_a_warning_is_given_only_when_asked_for_and_has_an_end(rule, marked):
    reading = read_program(marked.replace("[", "").replace("]", ""))
    assert check(reading) == []
    [finding] = check(reading, warnings=True)
    row = marked.split("\n")[finding.line - 1]
    assert (finding.rule, finding.severity) == (rule, "warning")
    assert (finding.column, finding.end_column) == (row.index("[") + 1, row.index("]"))


@pytest.mark.parametrize("source", BEYOND_DOUBT, ids=lambda source: source[:30])
def test_a_sound_program_gets_no_warning(source):
    assert check(read_program(source), warnings=True) == []


def found(source: str) -> list[tuple[int, str]]:
    findings = check(read_program(source, tolerant=True), warnings=True)
    return [(finding.line, finding.rule) for finding in findings]


def test_a_syntax_error_hides_only_its_own_statement():
    assert found("10 GOTO 5:X=(1:GOTO 6\n20 GOTO 10") == [
        (1, "missing-line"),
        (1, "syntax"),
        (1, "missing-line"),
    ]


@pytest.mark.parametrize(
    "source",
    [
        '10 DIMA$(9\n20 A$="X"',
        "10 FOR I=1 T0 9\n20 NEXT I",
        "10 SCORE=(1\n20 ? SCORE",
        "10 GOSUB (30\n20 END\n30 ? 1:RETURN",
        "10 L=99:L=(20\n20 GOTO L",
        "10 EXEC A:EXEC A:END\n20 PROC A B\n30 ENDPROC",
        '10 GOTO 20\n20 ? "é"',
    ],
)
def test_a_mistake_leads_to_no_false_findings(source):
    assert {rule for _line, rule in found(source) if rule != "dialect"} <= {"syntax", "text"}
    assert found(source)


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
