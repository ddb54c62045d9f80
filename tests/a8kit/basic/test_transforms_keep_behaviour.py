"""`minify`, `renumber` and `--target atari`, held on the emulator to what the original does."""

import os

import pytest

from a8kit import load_program
from support.transforms import transformed
from support.turbo_cases import CASES, RECORDED, RECURSIVE_SOURCES
from support.unstructured_programs import outcome, unstructured_program

WRITTEN = CASES | RECURSIVE_SOURCES


@pytest.mark.parametrize("seed", range(int(os.environ.get("A8KIT_CASES", "24"))))
def test_an_unstructured_program_does_the_same(atari, listing, seed):
    path = listing(unstructured_program(seed, is_turbo=False))
    expected = outcome(atari, load_program(path))
    results = {name: outcome(atari, file) for name, file in transformed(path, "atari")}
    assert results == dict.fromkeys({"minify", "pack", *results}, expected)


@pytest.mark.parametrize("seed", RECORDED)
def test_an_unstructured_program_compiled_does_what_turbo_did(atari, listing, seed):
    path = listing(unstructured_program(int(seed), is_turbo=True))
    assert outcome(atari, load_program(path, dialect="turbo", target="atari")) == RECORDED[seed]


@pytest.mark.parametrize("name", WRITTEN)
def test_a_hard_case_compiled_does_what_turbo_does(atari, listing, name):
    text, shown = WRITTEN[name]
    file = load_program(listing(text), dialect="turbo", target="atari")
    assert outcome(atari, file) == [shown, None]


def test_strings_that_recursion_has_no_room_for_are_an_error(atari, listing):
    rows = ["dim s$(99)", 's$(99)="X":exec p,s$', "proc p,t$(99)", "exec p,t$", "endproc"]
    assert outcome(atari, load_program(listing(*rows), target="atari")) == ["", 5]
