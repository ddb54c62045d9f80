"""Makes random Atari BASIC programs that end by themselves, and that favour edge values."""

import random
import re
from collections.abc import Sequence
from itertools import product

from a8kit.basic import ProgramError, tokenize

# A rule's choices are parted by " | ". A <name> stands for a choice from that rule.
_GRAMMAR = {
    "edge": "0 | 1 | -1 | 2 | 3 | 0.5 | -0.5 | 0.49 | 0.01 | 1E-03 | 7 | 8 | 10 | 16 | 90 | 100 |"
    " 180 | 255 | 255.5 | 256 | 32767 | 32768 | 65535 | 65535.5 | 65536 | 999999999 | 1E+09 |"
    " 1E+10 | 1E-09 | 1E+49 | 1E-49 | 9E+97 | -9E+97 | 1E-98",
    "digit": "0 | 1 | 2 | 3 | 4 | 5 | 6 | 7 | 8 | 9",
    "digits": "<digit> | <digit><digit> | <digit><digit><digit> | <digits><digits>",
    "constant": "<edge> | <digit> | <digits> | <digit>.<digits> | <digits>.<digits> | 0.<digits> |"
    " <digit>.<digits>E<sign><digit>1",
    "sign": "+ | -",
    "variable": "A | B | C | I",
    "element": "N(<small>) | M(<small>,<small>) | M(<small>) | N(<small>,<small>)",
    "term": "<constant> | <constant> | <constant> | <variable> | -<variable> | -<digits> |"
    " <element> | (<number>) | <function>(<number>) | NOT <variable> | NOT <digit>",
    "function": "ABS | ATN | CLOG | COS | EXP | INT | LOG | SGN | SIN | SQR",
    "operator": "+ | - | * | / | + | - | * | / | ^ | <relation> | _AND_ | _OR_",
    "relation": "< | > | = | <= | >= | <>",
    "number": "<term> | <term><operator><term> | <term><operator><term> |"
    " <term><operator><term><operator><term> | <digits>^<digit>",
    "small": "<digit> | <digit> | 1 | 2 | 3 | 1 | 2 | 3 | <digit>.<digit> | I | <edge>",
    "byte": "<digit> | <digit><digit> | 1<digit><digit> | 1<digit><digit> | <edge>",
    "name": "A$ | B$",
    "part": "<name> | <name> | <name>(<small>) | <name>(<small>,<small>)",
    "string": '<part> | <part> | "" | "A" | "HELLO" | "ABCDEFGHIJKLMNOP" | "<typed>" |'
    " CHR$(<byte>) | STR$(<number>)",
    "typed": "<constant> | <sign><constant> | _<constant>_ | <constant>X | . | E1 | 1E | 1.2.3 |"
    " <digits>E<digits> | <digits>E<sign><digits> | .<digits> | <sign>",
    "item": "<number> | <string> | <string> | <digit>",
    "channel": "1 | 1 | 1 | 1 | 2 | 2 | 6 | 7 | 0 | 16 | <edge>",
    "file": '"D:F" | "D:F" | "D:F" | "D:G" | "P:" | "S:" | "E:" | "N:" | "D3:F" | ""',
    "code": "27 | 28 | 29 | 30 | 31 | 125 | 126 | 127 | 155 | 156 | 157 | 158 | 159 | 253 | 254 |"
    " 255 | 28 | 126 | 127 | 254 | 255",
    "column": "<digit> | <digit> | 1<digit> | 3<digit> | 3<digit> | 39 | 40",
    "row": "<digit> | <digit> | 1<digit> | 20 | 21 | 22 | 23 | 23 | 24",
    "x": "<digit> | 1<digit> | 3<digit> | <digit><digit> | <byte>",
    "y": "<digit> | <digit> | 1<digit> | 2<digit> | <byte>",
    "mode": "<digit> | <digit> | 1<digit> | 2<digit> | 3<digit> | <edge>",
    "arithmetic": "PRINT <number> | PRINT <number> | PRINT <function>(<constant>) | DEG | RAD |"
    " <variable>=<number> | <element>=<number> | IF <number> THEN PRINT 1 | PRINT <term>^<term>",
    "strings": "<part>=<string>:PRINT <name>;LEN(A$);LEN(B$) | <name>=<string> |"
    " PRINT <string><relation><string> | PRINT LEN(<string>) | PRINT VAL(<string>) |"
    ' PRINT VAL("<typed>") | PRINT ASC(<part>) | PRINT <item>,<item>;<item>, |'
    " POKE 201,1<digit>:PRINT <item>,,<item> | PRINT ADR(<part>)-ADR(A$) |"
    ' A$="X":A$(12)="X":A$(2)=A$:PRINT A$',
    "flow": "FOR J=<digit> TO <digit>:PRINT J; | FOR K=<digit> TO 3 STEP <step>:PRINT K; |"
    " NEXT J | NEXT K | NEXT J:PRINT J | GOSUB <later>:PRINT 7 | RETURN | POP | GOTO <later> |"
    " ON <small> GOTO <later>,<later> | ON <small> GOSUB <later>,<later>:PRINT 8 |"
    " IF <small> THEN <later> | GOTO 20000+<edge>/1E+10 | GOSUB -<edge>-1 | TRAP <later> |"
    " READ <variable>:PRINT A;B;C;I | READ <name>,<variable>:PRINT A$;B$;A;B;C;I |"
    " READ <name>:PRINT A$;B$;PEEK(183) | DATA <typed>,<digit> | DATA <digit>,,X_Y, |"
    " PRINT 9:DATA <digit> | RESTORE | RESTORE <later> | RESTORE <edge> | CLR |"
    " DIM X(<small>):X(1)=1 | DIM Y(<byte>,<small>) | DIM X$(<byte>) | LIST <later> |"
    " PRINT FRE(0)+PEEK(744)*256 | CONT",
    "step": "1 | -1 | 0.7 | 2 | -2.5",
    "devices": "OPEN #<channel>,<access>,0,<file> | CLOSE #<channel> | PUT #<channel>,<byte> |"
    ' CLOSE #1:OPEN #1,8,0,"D:F":PRINT #1;<item>:PRINT #1;"<typed>,<digit>":CLOSE #1 |'
    ' CLOSE #1:OPEN #1,4,0,"D:F" | CLOSE #1:OPEN #1,4,0,"D:F" | PRINT #<channel>,<item> |'
    " GET #1,A:PRINT A | INPUT #1,<name>:PRINT A$;B$ | INPUT #1;A,B:PRINT A;B |"
    " STATUS #<channel>,A:PRINT A | NOTE #1,A,B:PRINT B | POINT #<channel>,A,B |"
    " XIO 3<digit>,#<channel>,0,0,<file> | LPRINT <item>; | POKE 1536,<byte>:PRINT PEEK(1536) |"
    " POKE -<edge>-1,0 | PRINT PEEK(<edge>)*0 | SOUND <small>,<byte>,<byte>,<byte> |"
    " SETCOLOR <small>,<byte>,<byte> | PRINT STICK(<small>)*0;STRIG(<small>)*0 |"
    " PRINT PADDLE(<edge>)*0;PTRIG(<edge>)*0 | PRINT RND(<edge>)<1",
    "access": "8 | 8 | 9 | 12 | 0 | 264 | 40000",
    "editor": "PRINT CHR$(<code>); | PRINT CHR$(<code>); | PRINT CHR$(<code>);CHR$(<code>); |"
    ' PRINT "<digits>"; | PRINT "ABCDEFGHIJKLMNOPQRSTUVWXYZ<digits>"; | PRINT |'
    ' FOR J=1 TO <digit><digit>:PRINT "X";J;:NEXT J | POSITION <column>,<row> |'
    " FOR J=0 TO <digit>:PRINT CHR$(<code>);:NEXT J | POSITION <column>,<row> | <setting> |"
    " PRINT PEEK(84);PEEK(85); | LOCATE <column>,<row>,A:PRINT A; | <reading>",
    "setting": "POKE 82,<digit> | POKE 82,0 | POKE 83,3<digit> | POKE 752,<digit> | POKE 766,1 |"
    " POKE 766,0 | GRAPHICS 0 | GRAPHICS 0 | GRAPHICS <digit>",
    "reading": "POKE 842,13:INPUT L$:POKE 842,12:PRINT L$;",
    "drawing": "GRAPHICS <mode> | COLOR <byte> | COLOR <digit> | PLOT <x>,<y> | PLOT <x>,<y> |"
    " DRAWTO <x>,<y> | DRAWTO <x>,<y> | DRAWTO <x>,<y> | LOCATE <x>,<y>,A:B=B*2+A |"
    ' POKE 765,<digit>:POSITION <x>,<y>:XIO 18,#6,12,0,"S:" | PRINT #6;<string> |'
    " POSITION <x>,<y>:PRINT #6;<string>; | PUT #6,<code> | GET #6,A:B=B*2+A | PRINT B",
}
_CHOICES = {name: rule.split(" | ") for name, rule in _GRAMMAR.items()}
_NAME = re.compile(r"<([a-z]+)>")

KINDS = ("arithmetic", "strings", "flow", "devices", "editor", "drawing")
_FIRST_LINE, _LINES = 100, 24
_ALWAYS_FITS = 60
_DECLARATIONS = '10 DIM A$(12),B$(5),L$(130),N(9),M(3,5):A$="ATARI":B$="XL":A=1:B=2.5:I=3'
_OPENINGS = {"editor": "GRAPHICS 0", "drawing": "GRAPHICS <mode>:COLOR 1"}
# The handler notes the error where no statement can disturb it, and goes on at the next line.
_HANDLER = """\
30000 GOTO 31000
30010 E=PEEK(186)+256*PEEK(187):POKE 1600+PEEK(186),PEEK(195):TRAP 30010:GOTO E+1
31000 FOR E=100 TO 123:IF PEEK(1600+E) THEN PRINT E;":";PEEK(1600+E);" ";
31010 NEXT E"""


# Each # stands for an edge value. Two of them take every pair of values.
_EDGE_CASES = [
    *(f"PRINT {function}(#)" for function in _CHOICES["function"]),
    *(f"DEG:PRINT {function}(#):RAD" for function in ("SIN", "COS", "ATN")),
    *(f"PRINT (#){operator}(#)" for operator in ("+", "-", "*", "/", "^", "<", "=", "AND", "OR")),
    *(f"PRINT {function}(#)*0" for function in ("PEEK", "PADDLE", "PTRIG", "STICK", "STRIG")),
    *"""PRINT NOT (#) | PRINT RND(#)<1 | PRINT FRE(#)>0 | PRINT STR$(#) | PRINT ASC(CHR$(#)) |
    PRINT VAL(STR$(#)) | PRINT A$(#) | PRINT A$(#,#) | A$(#)="Q":PRINT LEN(A$) |
    A$(2,#)="QRS":PRINT LEN(A$) | N(#)=1 | M(#,#)=1 | IF # THEN PRINT 1 | GOTO 20000+# |
    GOSUB 2E+04+# | TRAP #:TRAP 30010 | RESTORE # | ON # GOTO 999,998 | ON # GOSUB 999,998 |
    FOR J=# TO #:PRINT J:POP | FOR J=9 TO 1 STEP ABS(#):NEXT J:PRINT J | LIST # | LIST 29999,# |
    CLR:DIM X(#):PRINT FRE(0)+PEEK(744)*256 | CLR:DIM X(2,#):PRINT FRE(0)+PEEK(744)*256 |
    CLR:DIM X$(#):PRINT FRE(0)+PEEK(744)*256 |
    POKE 1536,#:PRINT PEEK(1536) | POKE 49200+#*0,1 | COLOR #:PRINT PEEK(200) | SETCOLOR #,1,2 |
    SETCOLOR 1,#,#:PRINT PEEK(709) | SOUND #,1,2,3 | SOUND 1,#,2,3 | SOUND 1,1,#,3 |
    SOUND 1,1,2,# | GRAPHICS #:PRINT PEEK(87) | POSITION #,1:PRINT 1 | POSITION 1,#:PRINT 1 |
    GRAPHICS 7:COLOR 1:PLOT #,1 | GRAPHICS 7:COLOR 1:PLOT 1,# | GRAPHICS 7:LOCATE #,1,A |
    GRAPHICS 7:LOCATE 1,#,A | GRAPHICS 7:PLOT 1,1:DRAWTO #,1 | GRAPHICS 7:PLOT 1,1:DRAWTO 1,# |
    CLOSE ~# | OPEN ~#,8,0,"P:" | CLOSE ~1:OPEN ~1,#,0,"P:":PRINT PEEK(858) |
    CLOSE ~1:OPEN ~1,8,#,"P:":PRINT PEEK(859) | XIO #,~1,0,0,"P:" | XIO 18,~#,0,0,"P:" |
    XIO 13,~1,#,0,"P:" | XIO 13,~1,0,#,"P:" | PUT ~#,65 | GRAPHICS 0:PUT ~6,# | PRINT ~#;1 |
    CLOSE ~1:OPEN ~1,4,0,"D:P0":A=#:POINT ~1,A,B | CLOSE ~1:OPEN ~1,4,0,"D:P0":B=#:POINT ~1,I,B
    """.replace("|\n", "| ").split(" | "),
]


def random_program(seed: int) -> str:
    """A listing of one kind of statement or, now and then, of all kinds.

    Most trap their errors, and list them at the end. The others stop at the first.
    """
    chooser = random.Random(seed)
    kinds = KINDS if seed % 7 == len(KINDS) else [KINDS[seed % 7]]
    is_trapped = chooser.random() < 0.9
    rules = [_OPENINGS.get(kinds[0], "REM")]
    rules += [f"<{chooser.choice(kinds)}>" for _ in range(_LINES - 1)]
    return _listing([_expand(*it, chooser) for it in enumerate(rules, _FIRST_LINE)], is_trapped)


def edge_programs() -> list[str]:
    """Listings that give every statement, function and operator every edge value."""
    statements = []
    for case in _EDGE_CASES:
        for values in product(_CHOICES["edge"], repeat=case.count("#")):
            statements.append(case.strip().replace("#", "{}").replace("~", "#").format(*values))
    return [_listing(statements[at : at + _LINES]) for at in range(0, len(statements), _LINES)]


def control_code_programs() -> list[str]:
    """Listings that print each control code, and each pair, at the corners of a line of text."""
    codes = sorted(set(_CHOICES["code"]))
    places = ["2,0", "39,0", "2,1", "20,1", "39,2", "2,3", "2,23", "39,23"]
    text = 'GRAPHICS 0:FOR J=10 TO 59:PRINT J;:NEXT J:PRINT:PRINT "END"'
    return [
        _listing([text, f'POSITION {place}:PRINT CHR$({first});CHR$({second});"*";'])
        for place, first, second in product(places, codes, codes)
    ]


def recorded_programs() -> dict[str, list[str]]:
    """The listings whose answers on Atari's ROMs the tests keep."""
    return {
        "random": [random_program(seed) for seed in range(700)],
        "edge": edge_programs(),
        "control_codes": control_code_programs()[::7],
    }


def _listing(statements: Sequence[str], is_trapped: bool = True) -> str:
    lines = [f"{number} {statement}" for number, statement in enumerate(statements, _FIRST_LINE)]
    trap = "20 TRAP 30010" if is_trapped else "20 REM"
    end = f"{_FIRST_LINE + len(lines)} TRAP 40000"
    return "\n".join([_DECLARATIONS, trap, *lines, end, _HANDLER])


def _expand(number: int, line: str, chooser: random.Random) -> str:
    end = _FIRST_LINE + _LINES

    def choose(name: re.Match[str]) -> str:
        if name[1] == "later":
            return str(chooser.randint(number + 1, min(number + 5, end)))
        return chooser.choice(_CHOICES[name[1]])

    while True:
        text = line
        while _NAME.search(text) and len(text) < 400:
            text = _NAME.sub(choose, text)
        if len(text) < 200 and not _NAME.search(text) and _fits(text):
            return text.replace("_", " ")


def _fits(statement: str) -> bool:
    """Whether Atari BASIC's parser has room for so many terms and brackets."""
    if len(statement) > _ALWAYS_FITS:
        try:
            tokenize(f"1 {statement.replace('_', ' ')}", dialect="atari")
        except ProgramError:
            return False
    return True
