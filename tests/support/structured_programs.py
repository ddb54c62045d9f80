"""Random structured programs, each with what it must print, worked out here in Python.

Every piece is a pair: its text in Turbo-BASIC XL, and a function that does the same.
"""

import operator
import random
from contextlib import suppress

SCALARS = ("score", "notes", "printed", "to_go")
"""Most of these begin with a keyword."""
PLAIN_SCALARS = ("A", "B", "C", "D")
TEXT = "ABRACADABRA1F"
COMPARISONS = {
    "=": operator.eq, "<>": operator.ne, "<": operator.lt,
    "<=": operator.le, ">": operator.gt, ">=": operator.ge,
}  # fmt: skip
BITWISE = {"&": operator.and_, "!": operator.or_, "exor": operator.xor}
BUFFER = 1536


class LoopExit(Exception):  # noqa: N818
    pass


class ProcedureEnd(Exception):  # noqa: N818
    pass


def quotient(left, right):
    return abs(left) // abs(right) * (1 if (left < 0) == (right < 0) else -1)


def remainder(left, right):
    return left - right * quotient(left, right)


def structured_program(seed, numbered=False):
    """Its text, and the lines that it sends to the printer.

    A `numbered` one is a listing with no room between its lines. Any other is a source.
    """
    writer = Writer(random.Random(seed), numbered)
    rows, run = writer.program()
    run()
    if numbered:
        rows = [f"{number} {row.strip().upper()}" for number, row in enumerate(rows)]
    return "".join(f"{row}\n" for row in rows), writer.printed


class Writer:
    def __init__(self, chance, numbered):
        self.chance = chance
        self.numbered = numbered
        self.scalars = list(PLAIN_SCALARS if numbered else SCALARS)
        self.values = dict.fromkeys(self.scalars, 0)
        self.array = [0] * 8
        self.memory = bytearray(32)
        self.printed = []
        self.procedures = []
        self.serial = 0
        self.is_in_procedure = False

    def fresh(self, stem):
        self.serial += 1
        return f"{stem}{self.serial}"

    def program(self):
        definitions = []
        for _ in range(self.chance.randint(0, 3)):
            definitions += self.procedure()
        rows, run = self.block(3, False, self.chance.randint(3, 6))
        start = [
            ":".join(f"{name}=0" for name in self.scalars),
            "dim w(7), t$(20)",
            f't$="{TEXT}"',
            f"poke {BUFFER},0:move {BUFFER},{BUFFER + 1},31",
        ]
        shown = [self.show(name, lambda name=name: self.values[name]) for name in self.scalars]

        def run_all():
            run()
            for _rows, show in shown:
                show()

        return [*start, *rows, *(it[0][0] for it in shown), "end", *definitions], run_all

    def procedure(self):
        name = self.fresh("job")
        # The parameter has a global's name, and hides it.
        parameter = None if self.numbered else self.chance.choice(self.scalars)
        self.is_in_procedure = True
        rows, run = self.block(2, False)
        self.is_in_procedure = False

        def call(value):
            outer = self.values.get(parameter)
            self.values[parameter] = value
            with suppress(ProcedureEnd):
                run()
            self.values[parameter] = outer

        self.procedures.append((name, parameter, call))
        return [f"proc {name}" + (f", {parameter}" if parameter else ""), *rows, "endproc"]

    def block(self, depth, is_in_loop, length=0):
        pieces = [
            self.statement(depth, is_in_loop) for _ in range(length or self.chance.randint(1, 3))
        ]

        def run():
            for _rows, step in pieces:
                step()

        return [f"  {row}" for rows, _step in pieces for row in rows], run

    def statement(self, depth, is_in_loop):
        kinds = [self.simple] * 3 + [self.one_line_if]
        kinds += [self.block_if, self.loop, self.loop, self.jump_over] * bool(depth)
        kinds += [self.leave] * (is_in_loop or self.is_in_procedure)
        # A procedure that called another would show it its own parameter here, but not in BASIC.
        kinds += [self.call] * bool(self.procedures and (self.numbered or not self.is_in_procedure))
        return self.chance.choice(kinds)(depth, is_in_loop)

    def show(self, text, value):
        return [f"lprint {text}"], lambda: self.printed.append(str(value()))

    def simple(self, *_):
        text, value = self.number(2)
        kind, spot = self.chance.randrange(10), self.chance.randrange(8)
        if kind < 2:
            return self.show(text, value)
        if kind == 2:
            digits = lambda: f"{abs(value()):0{2 if abs(value()) < 256 else 4}X}"  # noqa: E731
            return self.show(f'hex$(abs({text}));"/";hex$({spot})', lambda: f"{digits()}/0{spot}")
        if kind == 3:
            return [f"w({spot})={text}"], lambda: self.array.__setitem__(spot, value())
        if kind == 4:
            store = lambda: abs(value()).to_bytes(2, "little")  # noqa: E731
            text = f"dpoke {BUFFER + spot},abs({text})"
            return [text], lambda: self.memory.__setitem__(slice(spot, spot + 2), store())
        if kind == 5:
            return self.move(spot)
        if kind == 6:
            return self.search(spot * 2)
        name = self.chance.choice(self.scalars)
        return [f"{name}={text}"], lambda: self.values.__setitem__(name, value())

    def search(self, spot):
        """These stand alone: the real Turbo-BASIC XL misreads a subscript that follows one."""
        wanted = self.chance.choice(["A", "BRA", "CAD", "Z", "1F", "F0"])
        if self.chance.random() < 0.5:
            return self.show(f'uinstr(t$,"{wanted.lower()}")', lambda: TEXT.find(wanted) + 1)
        return self.show(f'instr(t$,"{wanted}",{spot})', lambda: TEXT.find(wanted, spot) + 1)

    def move(self, source):
        to, count, is_down = (
            self.chance.randrange(8),
            self.chance.randrange(9),
            self.chance.random() < 0.5,
        )

        def run():
            for index in range(count)[:: -1 if is_down else 1]:
                self.memory[to + index] = self.memory[source + index]

        return [f"{'-' * is_down}move {BUFFER + source},{BUFFER + to},{count}"], run

    def one_line_if(self, *_):
        text, holds = self.condition()
        (first,), run_first = self.simple()
        (second,), run_second = self.show('"T"', lambda: "T")
        return [f"if {text} then {first}:{second}"], lambda: holds() and (run_first(), run_second())

    def block_if(self, depth, is_in_loop):
        text, holds = self.condition()
        rows, run = self.block(depth - 1, is_in_loop)
        others, run_others = [], lambda: None
        if self.chance.random() < 0.6:
            others, run_others = self.block(depth - 1, is_in_loop)
            others = ["else", *others]
        return [f"if {text}", *rows, *others, "endif"], lambda: run() if holds() else run_others()

    def jump_over(self, depth, is_in_loop):
        label, (text, holds) = self.fresh("skip"), self.condition()
        rows, run = self.block(depth - 1, is_in_loop)
        jumps = [f"if {text} then go# {label}", f"on ({text}) go# {label}"]
        jumps += [] if self.numbered else [f"if {text} then goto {label}"]
        return [self.chance.choice(jumps), *rows, f"# {label}"], lambda: holds() or run()

    def loop(self, depth, _is_in_loop):
        counter, times = self.fresh("k"), self.chance.randint(0, 3)
        rows, run = self.block(depth - 1, True)
        start, count = f"{counter}=0", f"{counter}={counter}+1"
        rows, times = self.chance.choice(
            [
                ([f"for {counter}=1 to {times}", *rows, f"next {counter}"], max(times, 1)),
                ([start, f"while {counter}<{times}", count, *rows, "wend"], times),
                ([start, "repeat", count, *rows, f"until {counter}>={times}"], max(times, 1)),
                ([start, "do", count, f"if {counter}>{times} then exit", *rows, "loop"], times),
            ]
        )

        def run_loop():
            with suppress(LoopExit):
                for _ in range(times):
                    run()

        return rows, run_loop

    def leave(self, _depth, is_in_loop):
        text, holds = self.condition()
        ends_procedure = self.is_in_procedure and (not is_in_loop or self.chance.random() < 0.3)

        def run():
            if holds():
                raise ProcedureEnd if ends_procedure else LoopExit

        word = "endproc" if ends_procedure else "exit"
        return self.chance.choice([[f"if {text} then {word}"], [f"if {text}", word, "endif"]]), run

    def call(self, *_):
        name, parameter, call = self.chance.choice(self.procedures)
        text, value = self.number(1)
        return [f"exec {name}" + (f", {text}" if parameter else "")], lambda: call(value())

    def condition(self):
        (left, first), (right, second) = self.number(1), self.number(0)
        sign, compare = self.chance.choice(list(COMPARISONS.items()))
        text, holds = f"{left}{sign}{right}", lambda: compare(first(), second())
        return self.chance.choice(
            [
                (text, holds),
                (text, holds),
                (f"not {text}", lambda: not holds()),
                (f"{text} or {right}", lambda: holds() or bool(second())),
                (f"{right} and {text}", lambda: holds() and bool(second())),
            ]
        )

    def number(self, depth):
        """A whole number whose size stays under 65,536."""
        if not depth:
            return self.term()
        (left, first), (right, second) = self.number(depth - 1), self.number(depth - 1)
        size = self.chance.choice([2, 3, 7, 10, -3, 100])
        sign, combine = self.chance.choice(list(BITWISE.items()))
        return self.chance.choice(
            [
                (left, first),
                (f"(({left}+{right}) mod 999)", lambda: remainder(first() + second(), 999)),
                (
                    f"(({left}*7-{right}) mod {size})",
                    lambda: remainder(first() * 7 - second(), size),
                ),
                (f"({left} div {size})", lambda: quotient(first(), size)),
                (f"trunc({left}/4)", lambda: quotient(first(), 4)),
                (f"(frac({left}/4)*4)", lambda: remainder(first(), 4)),
                (
                    f"(abs({left}) {sign} abs({right}))",
                    lambda: combine(abs(first()), abs(second())),
                ),
                (f"w(abs({left}) mod 8)", lambda: self.array[abs(first()) % 8]),
            ]
        )

    def term(self):
        name, spot = self.chance.choice(self.scalars), self.chance.randrange(12)
        constant = self.chance.randrange(300)
        return self.chance.choice(
            [
                *[(name, lambda: self.values[name])] * 4,
                (str(constant), lambda: constant),
                (f"${constant:X}", lambda: constant),
                (f"%{spot % 4}", lambda: spot % 4),
                (
                    f"dpeek({BUFFER + spot})",
                    lambda: int.from_bytes(self.memory[spot : spot + 2], "little"),
                ),
                (f"dec(hex$({constant}))", lambda: constant),
            ]
        )
