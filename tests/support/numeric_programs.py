"""Random programs whose numbers lie near each boundary that compiled code depends on.

Their statements run in a loop, so that they are compiled both for integers and in general. Each
error is trapped, and printed with its line.
"""

import random
import re
from contextlib import suppress
from string import digits

from a8kit import BasicError
from a8kit.basic import ProgramError, tokenize

_GRAMMAR = {
    "edge": "127 | 128 | 255 | 256 | 32767 | 32768 | 65535 | 65536 | 8388607 | 8388608 | 16777216 |"
    " 999999999 | 1E+09 | 100 | 10000 | 1000000 | 4194304 | 2896 | 2897",
    "digit": "0 | 1 | 1 | 2 | 3 | 4 | 5 | 7 | 8 | 9",
    "whole": "<digit> | <digit> | <digit><digit> | <edge> | <edge> | -<digit> | -<edge> | 40 |"
    " 1024",
    "constant": "<whole> | <whole> | <whole> | <whole> | <whole> | <digit>.<digit><digit>",
    "variable": "A | B | C | D | I | I | J",
    "target": "A | B | C | D | A | B | <element> | <element>",
    "small": "<digit> | I | J | I+1 | J-1 | I+J | <variable> | 9-I | PEEK(1536+I)",
    "element": "N(<small>) | M(<small>,<small>) | L(<small>*40) | E(<small>) | F(<small>,<small>)",
    "atom": "<variable> | <variable> | <variable> | <whole> | <constant> | <element> | (<number>) |"
    " <function> | (<condition>) | -<variable>",
    "function": "INT(<number>/<divisor>) | ABS(<number>) | SGN(<number>) | INT(<number>) |"
    " PEEK(1536+<small>) | ASC(A$(<small>)) | LEN(A$) | VAL(STR$(<atom>)) | <remainder>",
    "remainder": "(A-INT(A/256)*256) | (B-7*INT(B/7)) | (C-INT(C/I)*I) | (D-INT(D/1000)*1000)",
    "divisor": "2 | 3 | 8 | 10 | 256 | 320 | 65536 | I | <atom>",
    "number": "<atom> | <atom><operator><atom> | <atom><operator><atom> |"
    " <atom><operator><atom><operator><atom>",
    "operator": "+ | - | * | + | - | * | + | - | * | /",
    "relation": "< | > | = | <= | >= | <>",
    "test": "<number><relation><atom> | <variable><relation><whole> | <variable><relation><whole> |"
    ' <variable> | NOT <variable> | A$(I,I)<relation>"C" | <text><relation>A$ |'
    ' C$<relation>"C" | C$="B" | A$<relation><text>',
    "condition": "<test> | <test> | (<test>)_AND_(<test>) | (<test>)_OR_(<test>)",
    "text": 'A$ | A$(<small>) | A$(<small>,<small>) | "" | "XY" | CHR$(65+I) | STR$(<atom>) | "Q"',
    "statement": "<assignment> | <assignment> | <assignment> | PRINT <number>; | <step> | <step> |"
    " IF <condition> THEN <assignment> | IF <condition> THEN PRINT 1; | <loop> | <other>",
    "assignment": "<target>=<number> | <target>=<whole> | <target>=<condition>",
    "step": "A=A+1 | B=B-1 | C=C+<digit> | D=D-<digit> | A=A+<whole> | B=B*<whole> | C=-C",
    "loop": "FOR K=<start> TO <start> STEP <stride>:PRINT K;:Z=Z+1:IF Z/4>INT(Z/4) THEN NEXT K",
    "start": "<whole> | <variable> | <digit> | <edge>-2 | <edge>-1",
    "stride": "1 | 1 | -1 | 2 | -3 | 0.5 | <whole> | <variable>",
    "other": "POKE 1536+<small>,<number> | A$(<small>)=<text> | A$(I,I)=<text> | GOSUB 900 |"
    " READ <variable_read> | RESTORE | ON <small> GOSUB 900,910,999 | PRINT <text>; |"
    " C$=<letter> | A$(<small>)=<letter> | A$(LEN(A$)+1)=<letter> | A$=<letter> | C$=<text>",
    "letter": 'C$ | A$(I,I) | A$(J,J) | CHR$(65+I) | CHR$(<atom>) | "B"',
    "variable_read": "A | B | C,D",
}
_TURBOS = {
    "operator": "_MOD_ | _DIV_",
    "function": "(<atom>&<atom>) | (<atom>!<atom>) | (<atom>_EXOR_<atom>) |"
    " TRUNC(<number>/<divisor>) | FRAC(<number>) | DPEEK(1536+<small>) | DEC(HEX$(<atom>)) |"
    " ((<atom>)^<digit>)",
    # Turbo's INSTR upsets any subscript that follows it.
    "assignment": "A=INSTR(A$,<text>)",
    "other": "DPOKE 1536+<small>,<number> | MOVE 1536,1537+I,J | -MOVE ADR(A$),ADR(A$)+1,I |"
    " Z=0:WHILE Z<3 AND (<test>):Z=Z+1:<step>:WEND |"
    " Z=0:REPEAT :Z=Z+1:<step>:UNTIL Z>2 OR (<test>)",
}
_SHOW = 'PRINT A;" ";B;" ";C;" ";D;" ";A$;C$;:PRINT N(I);" ";M(I,1);" ";L(40*I);" ";E(I);" ";F(1,I)'
_DECLARATIONS = """\
10 READ Z:DIM A$(12),C$(1),N(9),M(9,3),L(400),E(Z),F(29,9):A$="ABCDEFGH"
20 FOR I=0 TO 9:N(I)=I:E(I)=0:POKE 1536+I,I:POKE 1546+I,0:FOR J=0 TO 9:F(I,J)=J
30 M(I,INT(J/3))=I:NEXT J:NEXT I:FOR I=10 TO 29:FOR J=0 TO 9:F(I,J)=0:NEXT J:NEXT I
35 FOR I=0 TO 400:L(I)=0:NEXT I
"""
_ENDING = """\
800 END
900 <step>:RETURN
910 <assignment>:RETURN
950 DATA 9,<whole>,<whole>,<whole>,<whole>,<constant>
"""
_HANDLER = """\
960 Z=PEEK(186)+256*PEEK(187):PRINT "E";PEEK(195);"@";Z;" ";:TRAP 960
970 IF Z>800 THEN RETURN
980 GOTO Z+1
"""
_NAME = re.compile(r"<([a-z_]+)>")


def numeric_program(seed, is_turbo):
    chance = random.Random(seed)
    rules = {name: text.split(" | ") for name, text in _GRAMMAR.items()}
    for name, text in _TURBOS.items() if is_turbo else ():
        rules[name] = rules[name] + text.split(" | ")
    if seed % 2:
        # With no fraction anywhere, far more is known to be whole.
        rules = {
            name: [it for it in its if "." not in it and it != "/"] for name, its in rules.items()
        }
    if seed % 4 == 3:
        rules["edge"], rules["small"] = rules["edge"][:4], ["I", "J", "1", "I-1"]

    dialect = "turbo" if is_turbo else "atari"

    def expand(rule):
        while True:
            text = rule
            while _NAME.search(text) and len(text) < 200:
                text = _NAME.sub(lambda name: chance.choice(rules[name[1]]), text)
            # In DATA, the interpreters read -0 as a number that they can't print.
            text = text.replace("_", " ").replace("--", "-").replace(",-0", ",0")
            with suppress(ProgramError):
                if len(text) < 110 and tokenize(f"1 {text.lstrip(digits)}", dialect=dialect):
                    return text

    body = [expand("<statement>") for _ in range(chance.choice([4, 8, 16]))]
    lines = ["FOR I=1 TO 4:FOR J=1 TO 2", *body, "NEXT J", _SHOW, "NEXT I"]
    # A handler hides much of what could be known, so some programs stop at their first error.
    is_trapped = seed % 3 == 0
    return "".join(
        [
            _DECLARATIONS,
            "40 TRAP 960\n" * is_trapped,
            f"50 {expand('A=<whole>:B=<whole>:C=<whole>:D=<digit>')}\n",
            *(f"{number} {line}\n" for number, line in enumerate(lines, 100)),
            *(expand(line) + "\n" for line in _ENDING.splitlines()),
            _HANDLER * is_trapped,
        ]
    )


def for_the_printer(seed, is_turbo):
    """A program that prints to P:, since more is printed than a screen holds."""
    text = numeric_program(seed, is_turbo).replace("PRINT ", "PRINT #1;")
    return f'1 OPEN #1,8,0,"P:":PRINT #1;"GO"\n{text}'


def printed(atari, file, **options):
    atari.run(file, **options)
    try:
        atari.wait_for_prompt()
    except BasicError as error:
        return atari.printed, error.number, error.line
    return atari.printed, None, None
