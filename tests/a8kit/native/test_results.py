"""Compiled programs, held on the emulator to what the interpreters do."""

import os
import random
import zlib

import pytest

from a8kit import load_program
from a8kit.emulator.atari import driver_of
from lab.differences.answers import display_of
from support.numeric_programs import for_the_printer, printed
from support.turbo_cases import CASES, RECORDED, RECURSIVE_SOURCES
from support.unstructured_programs import outcome, unstructured_program

SEEDS = range(int(os.environ.get("A8KIT_CASES", "24")))
ROWCRS, LOGCOL, ATACHR = 84, 99, 763
WRITTEN = CASES | RECURSIVE_SOURCES


def compiled(path, dialect="atari"):
    return load_program(path, dialect=dialect, target="native")


@pytest.mark.parametrize("seed", SEEDS)
def test_numbers_near_each_boundary_print_as_they_do_in_basic(atari, listing, seed):
    path = listing(for_the_printer(seed, is_turbo=False))
    expected = printed(atari, load_program(path))
    assert expected[0].startswith("GO")
    assert printed(atari, compiled(path)) == expected


def display(atari, file):
    """The screen's memory, and all that the OS keeps of its cursor, at the program's end."""
    atari.run(file)
    atari.wait_for_input()
    cursor = atari.read(ROWCRS, 12), atari.peek(LOGCOL), atari.peek(ATACHR), atari.vars["B"]
    return display_of(driver_of(atari).machine), cursor


@pytest.mark.parametrize("seed", SEEDS)
def test_text_that_is_set_directly_is_left_as_the_os_leaves_it(atari, listing, seed):
    path = listing(text_program(seed))
    assert display(atari, compiled(path)) == display(atari, load_program(path))


def text_program(seed):
    chance = random.Random(seed)

    def statement():
        place = f"{chance.choice([0, 1, 5, 17, 18, 19, 36, 37, 38, 39])},{chance.randint(0, 24)}"
        code = chance.choice([chance.randrange(256), 27, 29, 126, 155, 65])
        setting = chance.choice(["82,0", "83,20", "752,1", "752,0", "766,1", "766,0", "703,4"])
        return chance.choice(
            [
                *[f"POSITION {place}", f'? CHR$({code});"a1";', f'? #6;CHR$({code});"Z";'] * 2,
                *[f"LOCATE {place},A:B=B+A*{code}", f"COLOR {code}:PLOT {place}"],
                *[f"POKE {setting}", "? B"],
            ]
        )

    mode = chance.choice([0, 0, 0, 1, 2, 17, 18, 12])
    rows = (f"{line} TRAP {line + 1}:{statement()}" for line in range(10, 50))
    return "\n".join([f"1 GRAPHICS {mode}", *rows, "50 IF STRIG(0) THEN 50"])


@pytest.mark.parametrize("seed", RECORDED)
def test_an_unstructured_program_does_what_turbo_did(atari, listing, seed):
    path = listing(unstructured_program(int(seed), is_turbo=True))
    assert outcome(atari, compiled(path, "turbo")) == RECORDED[seed]


@pytest.mark.parametrize("name", WRITTEN)
def test_a_hard_case_does_what_turbo_does(atari, listing, name):
    text, shown = WRITTEN[name]
    assert outcome(atari, compiled(listing(text), "turbo")) == [shown, None]


@pytest.mark.parametrize(
    ("line", "shown", "error"),
    [
        ("A=8388607:FOR I=1 TO 2:A=A+1:NEXT I:? A", "8388609", None),
        ("DIM A(3):FOR I=0 TO 4:A(I)=I:NEXT I", "", 9),
        ('ON 256 GOTO 10:? "FELL"', "", 3),
        ("DIM B$(5),C(2),D$(1):C(0)=12:? ADR(D$)-ADR(B$);PEEK(ADR(B$)+5)", "2364", None),
        ("DIM A(5):A(0)=7:S=PEEK(140)+256*PEEK(141):? PEEK(S);PEEK(S+1)", "647", None),
        ("X=1:DIM P$(1):? PEEK(PEEK(134)+256*PEEK(135)+9)", "1", None),
        ('? USR(ADR("hh{$85}{$D5}h{$85}{$D4}{$60}"),1234)', "1234", None),
    ],
)
def test_an_idiom_gives_the_interpreters_result(atari, listing, line, shown, error):
    path = listing(f"10 {line}")
    assert outcome(atari, load_program(path)) == outcome(atari, compiled(path)) == [shown, error]


def test_running_into_a_procedure_is_turbos_error(atari, listing):
    assert outcome(atari, compiled(listing("10 ? 1", "20 PROC C:ENDPROC"), "turbo")) == ["1", 27]


# Each is the CRC-32 of the screen's memory under Turbo-BASIC XL 1.5.
@pytest.mark.parametrize(
    ("drawing", "checksum"),
    [
        ("CIRCLE 80,40,30:CIRCLE 150,70,40,15", 0x2804E1D4),
        ("CIRCLE 80,40,30:PLOT 60,20:DRAWTO 100,50:COLOR 2:PAINT 80,20", 0xCDD2FE85),
        ('TEXT 3,5,"Hi 42":TEXT 140,70,1234', 0x3D9EA5AA),
    ],
)
def test_turbos_drawing_has_turbos_pixels(atari, listing, drawing, checksum):
    atari.run(compiled(listing(f"10 GRAPHICS 23:COLOR 1:{drawing}:GET K"), "turbo"))
    atari.wait_for_input()
    screen = int.from_bytes(atari.read(88, 2), "little")
    assert zlib.crc32(atari.read(screen, 3200)) == checksum
