"""Programs that are easy to compile wrongly, each with what Turbo-BASIC XL 1.5 shows.

`needs_turbo.py` holds the real interpreter to these, and CI holds the compiler to them.
"""

import json
from pathlib import Path

RECORDED = json.loads(Path(__file__).with_name("turbo_outcomes.json").read_text())
"""For some seeds of `unstructured_program`, the `outcome` under Turbo-BASIC XL."""

CASES = {
    "exit after a conditional next": (
        '10 FOR J=1 TO 2:FOR I=1 TO 5:IF I<3 THEN NEXT I\n20 IF I=4 THEN EXIT\n30 NEXT I:? "F";I;\n'
        "40 NEXT J",
        "F4F4",
    ),
    "pop in a handler": (
        '10 GOSUB 20:? "BACK":END\n20 TRAP 40:DO :A=1/0:LOOP\n40 POP :RETURN',
        "BACK",
    ),
    "pop of a call": ('10 GOSUB 20:? "A":END\n20 EXEC P:? "B"\n30 PROC P:POP :RETURN', "A"),
    "print moves the cursor first": ('10 ? "ABC";PEEK(85) MOD 8;"D";PEEK(85) MOD 8', "ABC5D7"),
    "print before a trapped error": ('10 TRAP 20:? "A";1 MOD Z;"B"\n20 ? "C";ERR', "AC11"),
    "the limit of for sees the counter": ("10 I=7:FOR I=2 TO I MOD 4+1:? I;:NEXT I", "23"),
    "usr before a later peek": (
        "10 FOR I=0 TO 3:READ B:POKE 1536+I,B:NEXT I:POKE 203,4\n"
        "20 ? 0*USR(1536)+PEEK(203) MOD 4\n30 DATA 104,230,203,96",
        "1",
    ),
    "bget counts what it read": (
        '10 OPEN #1,8,0,"D:F":? #1;"ABC";:CLOSE #1:OPEN #1,4,0,"D:F":TRAP 20:BGET #1,1536,99\n'
        "20 ? ERR;DPEEK(856)",
        "1363",
    ),
    "fillto draws its edge in the colour": (
        "10 GRAPHICS 3:COLOR 1:PLOT 9,1:DRAWTO 9,5:PLOT 1,1:COLOR 2:FCOLOR 3:FILLTO 1,5\n"
        "20 LOCATE 1,3,A:LOCATE 4,3,B:GRAPHICS 0:? A;B",
        "23",
    ),
    "hexadecimal data is an error": ("10 TRAP 30:READ A\n20 DATA $FF\n30 ? ERR", "8"),
    "the line of an error": (
        "10 TRAP 30\n20 DO :IF 1:A=1 MOD 0:ENDIF :LOOP\n30 ? ERL;PEEK(186)+256*PEEK(187)",
        "2020",
    ),
    "instr of an empty string": (
        '10 DIM E$(1):? INSTR("AB","");INSTR("AB",E$,1);INSTR(E$,"A");INSTR(E$,E$)',
        "0000",
    ),
}

# Sources, which Turbo runs once their procedures are expanded.
RECURSIVE_SOURCES = {
    "factorial": (
        "exec fact,5:? r:end\nproc fact,n\nif n<2:r=1:else:exec fact,n-1:r=r*n:endif\nendproc",
        "120",
    ),
    "locals of any sign": (
        'exec down,2:end\nproc down,n;a\na=n-1.5\nif n then exec down,n-1\n? a;"/";\nendproc',
        "-1.5/-0.5/0.5/",
    ),
    "hanoi, with strings that change places": (
        'exec hanoi,2,"A","BB","":end\nproc hanoi,n,a$(2),b$(2),c$(2)\nif n\n'
        'exec hanoi,n-1,a$,c$,b$:? a$;">";b$;"/";:exec hanoi,n-1,c$,b$,a$\nendif\nendproc',
        "A>/A>BB/>BB/",
    ),
    "by way of another, inside a loop": (
        "exec a,2:end\nproc a,n;i\nfor i=1 to n:exec b,n-1:? n;i;:next i\nendproc\n"
        "proc b,n\nif n then exec a,n\nendproc",
        "11211122",
    ),
    "a parameter after an early endproc": (
        "exec p,7:end\nproc p,n\ntrap #oops:a=1/0\nendproc\n#oops\n? n\nendproc",
        "7",
    ),
}
