"""Random programs that use BASIC's stack, TRAP and pointers as freely as old type-ins did.

Each prints a trace of where it goes, and always comes to an end. Nothing keeps its loops in order,
so many end with an error, which a transform must keep too.
"""

import random

from a8kit import BasicError

BODY, SUBROUTINES, HANDLERS = range(100, 300, 10), range(500, 540, 10), (700, 710)
PROCEDURES = ("ONE", "TWO")
MOST_STEPS = 40
MOVED_STRING = (
    # S$ is the first variable, and is moved over the last row of the screen.
    "V=PEEK({0})+{2}*PEEK({0}+1):T=PEEK({1})+{2}*PEEK({1}+1):P=PEEK(88)+{2}*PEEK(89)+922:D=P-T:"
    'POKE V+3,INT(D/{2}):POKE V+2,D-INT(D/{2})*{2}:S$="P":? PEEK(P);:POKE P,0'
)


def unstructured_program(seed, is_turbo):
    return _Writer(random.Random(seed), is_turbo).program()


def outcome(atari, file):
    atari.run(file)
    return outcome_of_run(atari)


def outcome_of_run(atari):
    """What the program prints before BASIC speaks, and the error that stops it, if any."""
    error = None
    try:
        atari.wait_for_prompt()
    except BasicError as stop:
        error = stop.number
    shown = "".join(row[2:] for row in atari.screen.rows).upper()
    for word in ("ERROR", "STOPPED", "READY"):
        shown = shown.partition(word)[0]
    return [shown.rstrip(), error]


class _Writer:
    def __init__(self, chance, is_turbo):
        self.chance, self.pick, self.is_turbo = chance, chance.choice, is_turbo
        # Each of these is a reason to refuse or to hold back, so most programs go without.
        tricks = ("computed", "pointer", "line", "wild", "trap", "trap")
        self.tricks = {it for it in tricks if chance.random() < 0.3}
        self.open = []

    def program(self):
        rows = ["10 DIM S$(1),W(3):W(0)=0:W(1)=0:W(2)=0:W(3)=0:READ C1,C134,C140,C256"]
        rows += [f"20 TRAP {self.pick(HANDLERS)}"] * ("trap" in self.tricks)
        rows += (f"{number} {self.line(number)}" for number in BODY)
        rows += ["300 " + ":".join([*(self.closer() for _ in list(self.open)), '? "END";A;B:END'])]
        rows += (f"{number} {self.step()}:{self.subroutine('RETURN')}" for number in SUBROUTINES)
        rows += ["540 RETURN", "600 DATA 1,134,140,256", "610 DATA 3,4", "620 DATA 5"]
        rows += (f"{number} {self.handler()}" for number in HANDLERS)
        rows.append('720 ? "!":END')
        for index, name in enumerate(PROCEDURES if self.is_turbo else ()):
            start = 800 + 30 * index
            body = f"{start + 10} {self.step()}:{self.subroutine('ENDPROC')}"
            rows += [f"{start} PROC {name}", body, f"{start + 20} ENDPROC"]
        return "\n".join(rows) + "\n"

    def step(self):
        """Every way round passes one of these, which ends the program after enough of them."""
        return f"N=N+1:ON N>{MOST_STEPS} GOTO 720"

    def condition(self):
        return self.pick(["A>B", "N<9", "N>5", "A=2", "B<>1", "N/2=INT(N/2)", "N/3>INT(N/3)"])

    def plain(self):
        choices = [f'? "{self.pick("abcdfghk")}";', "A=A+C1", "B=N-A", "? A;", "? I;", "A=2"]
        choices += ["READ B", f"RESTORE {self.pick([600, 610, 615])}", "W(A)=N", "B=6/(A-2)"]
        if self.is_turbo:
            choices += [
                "B=N MOD 3",
                '? "m";N&3;N DIV 4;',
                '? "x";PEEK(85) MOD 8;',
                "W(N&3)=W(A&3)+1",
            ]
        return self.pick(choices)

    def target(self):
        line = self.pick(BODY)
        if "computed" in self.tricks and self.chance.random() < 0.5:
            return self.pick([f"{line}+10*({self.condition()})", f"{line}+10*A", f"C1*{line}"])
        return line

    def call(self):
        calls = [f"GOSUB {self.pick(SUBROUTINES)}", "ON A GOSUB 500,520"]
        calls += ["GOSUB 500+10*(A>B)"] * ("computed" in self.tricks)
        return self.pick(calls + [f"EXEC {it}" for it in PROCEDURES if self.is_turbo])

    def opener(self):
        kind = self.pick(["FOR", "WHILE", "REPEAT", "DO", "IF"] if self.is_turbo else ["FOR"])
        counter = "IJKL"[len(self.open)]
        self.open.append((kind, counter))
        return {
            "FOR": f"FOR {counter}=1 TO {self.pick([1, 2, 3])}",
            "WHILE": f"WHILE {self.condition()}",
            "IF": f"IF {self.condition()}",
        }.get(kind, kind)

    def closer(self, keeps_open=False):
        kind, counter = self.open[-1] if keeps_open else self.open.pop()
        words = {"FOR": f"NEXT {counter}", "WHILE": "WEND", "DO": "LOOP", "IF": "ENDIF"}
        word = words.get(kind, f"UNTIL {self.condition()}")
        return word if kind == "IF" else f"{self.step()}:{word}"

    def line(self, number):
        if "pointer" in self.tricks and self.chance.random() < 0.15:
            constants = self.pick([("134", "140", "256"), ("C134", "C140", "C256")])
            return MOVED_STRING.format(*constants)
        parts = [self.step(), self.plain()]
        if self.open and self.chance.random() < 0.3:
            parts.append(self.closer())
        if len(self.open) < 3 and self.chance.random() < 0.3:
            parts.append(self.opener())
        return ":".join([*parts, self.ending(number)])

    def ending(self, number):
        test, loops = self.condition(), [kind for kind, _ in self.open if kind != "IF"]
        endings = [self.plain(), self.call(), f"IF {test} THEN {self.call()}", "REM"]
        if not self.open or "wild" in self.tricks:
            endings += [f"IF {test} THEN GOTO {self.target()}"] * (
                not self.is_turbo or "wild" in self.tricks
            )
            endings += [f"IF {test} THEN {number + 10}"]
        if loops:
            endings.append(f"IF {test} THEN {'POP :' * len(loops)}GOTO 720")
            endings += [f"IF {test} THEN EXIT"] * 2 * self.is_turbo
        if self.open and self.open[-1][0] != "IF" and "wild" in self.tricks:
            endings += [f"IF {test} THEN {self.closer(keeps_open=True)}", f"IF {test} THEN POP"]
        if self.open and self.open[-1][0] == "IF":
            endings.append(f"ELSE :{self.plain()}")
        if "trap" in self.tricks:
            endings.append(f"TRAP {self.pick([*HANDLERS, 40000, number + 10])}")
        return self.pick(endings)

    def subroutine(self, end):
        test = self.condition()
        endings = [end, f"IF {test} THEN {end}", f"FOR Q=1 TO 3:IF Q=2 THEN {end}"]
        endings += [f"IF {test} THEN POP :GOTO {self.target()}"] * ("wild" in self.tricks)
        endings += [f"DO :{end}", f"DO :POP :{end}"] * self.is_turbo
        return f"{self.plain()}:{self.pick(endings)}"

    def handler(self):
        parts = [self.step(), '? "t";PEEK(195);', *["POP "] * self.pick([0, 0, 1])]
        parts += [f"TRAP {self.pick(HANDLERS)}"] * self.pick([0, 1])
        if "line" in self.tricks:
            line = "ERL" if self.is_turbo else "PEEK(186)+256*PEEK(187)"
            parts.append(self.pick([f"? {line}>{self.pick(BODY)};", "? PEEK(186)=130;"]))
        return ":".join([*parts, f"GOTO {self.pick([720, self.target()])}"])
