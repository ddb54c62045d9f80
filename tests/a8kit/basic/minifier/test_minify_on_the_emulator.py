"""A minified program prints what the original does."""

import re

import pytest

from a8kit import BasicError, basic, load_program
from support.tangled_programs import tangled_program


def shown(atari, file):
    atari.run(file)
    atari.wait_for_prompt()
    return atari.screen.text


def minified(file, **options):
    """As it is read back from the bytes that were written."""
    data = basic.minify(file.reading, **options).data
    return file.with_reading(basic.read_program(data, dialect=file.reading.dialect.name))


@pytest.mark.parametrize("seed", range(10))
def test_tangled_programs(atari, listing, seed):
    file = load_program(listing(tangled_program(seed, has_blocks=seed % 2)), dialect="altirra")
    expected = shown(atari, file)
    assert re.search("DONE|TRAPPED", re.sub(r"\s", "", expected))
    small = minified(file)
    assert len(small.data) < 0.8 * len(file.data)
    assert shown(atari, small) == expected
    assert shown(atari, minified(file, line_length=254)) == expected


def test_a_packed_listing_is_taken_by_the_machines_own_enter(atari, listing, tmp_path):
    file = load_program(listing(tangled_program(100)))
    (tmp_path / "PACKED.LST").write_bytes(basic.minify(file.reading, line_length=200).data)
    expected = shown(atari, file).partition("\nReady")[0].strip()
    atari.boot(files=[tmp_path / "PACKED.LST"])
    atari.enter('ENTER "D:PACKED.LST"')
    atari.enter("RUN")
    atari.wait_for_prompt()
    assert len(expected) > 40
    assert expected in atari.screen.text


def test_constants_outlive_clr_and_run(atari, listing):
    sums = "PRINT " + ";".join(["77"] * 8)
    again = "IF PEEK(1536)<2 THEN POKE 1536,PEEK(1536)+1:RUN"
    file = load_program(listing(f"10 {sums}", f"20 CLR:{sums}", f"30 {again}"))
    small = minified(file)
    assert small.program.variables
    assert shown(atari, small).count("77" * 8) == 6


def test_the_dropped_end_of_a_program_still_silences_it(atari, listing):
    small = minified(load_program(listing("10 SOUND 0,100,10,8", "20 ? 1:END")))
    assert "END" not in basic.list_program(small.program)
    shown(atari, small)
    assert atari.voices[0].volume == 0


def test_an_error_and_the_variables_are_told_in_the_authors_words(atari, listing):
    lines = ("10 REM", "20 DIM T(3):SCORE=7:B=77*SCORE*77*77:GOTO 40", "30 A=5", "40 T(SCORE)=77")
    file = load_program(listing(*lines))
    with pytest.raises(BasicError, match=r"test.lst:4\b.*T\(SCORE\)=77") as caught:
        shown(atari, file.with_reading(basic.minify(file.reading).reading))
    assert "SCORE=7" in str(caught.value)
    assert (atari.vars["SCORE"], atari.vars["B"]) == (7, 7 * 77**3)
    assert "A" not in atari.vars
