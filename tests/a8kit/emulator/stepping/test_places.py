"""Errors, variables, coverage and the profile of compiled and minified programs."""

from pathlib import Path

import pytest

from a8kit import Atari, BasicError, Coverage, JamError, basic, compare, explore, load_program

MAIN = """\
$options target=atari
' Halves some numbers.
high_score = 5
for n = 1 to 3
  exec halve, n
next n
input divisor
exec divide
end
$include "procs.txt"
"""
PROCS = """\
proc halve, value
  if value > 5
    ? "big"
    pause 1
    while value > 5 : value = value - 1 : wend
  else
    half = value div 2
  endif
endproc
proc divide
  pause 30 : ? high_score mod divisor
endproc
"""


@pytest.fixture(params=["compiled", "minified"])
def program(request, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("main.txt").write_text(MAIN)
    Path("procs.txt").write_text(PROCS)
    file = load_program("main.txt")
    return file if request.param == "compiled" else minified(file)


def minified(file):
    return file.with_reading(basic.minify(file.reading).reading)


def covered(program, answer="2"):
    coverage = Coverage()
    with Atari(coverage=coverage) as atari:
        atari.run(program)
        atari.enter(answer)
        atari.wait_for_prompt()
    return coverage


def test_variables_and_errors_have_the_authors_names_and_places(atari, program):
    atari.run(program)
    atari.expect("?")
    assert (atari.vars["halve_value"], atari.vars["N"]) == (3, 4)
    assert (
        {"HALVE_VALUE", "N"}
        <= set(atari.vars)
        <= {"HIGH_SCORE", "N", "HALVE_VALUE", "DIVISOR", "HALF"}
    )
    with pytest.raises(BasicError) as caught:  # noqa: PT012
        atari.enter("0")
        atari.wait_for_prompt()
    lines = str(caught.value).splitlines()
    assert lines[0].startswith("BASIC error 11 at procs.txt:11: ")
    assert lines[1:3] == [
        "  procs.txt:11: pause 30 : ? high_score mod divisor",
        "  in ? high_score mod divisor",
    ]
    assert lines[3].endswith("DIVISOR=0")
    assert lines[4] == "  in a GOSUB from main.txt:8"


def test_coverage_is_of_each_file_and_its_rows(program, tmp_path):
    coverage = covered(program)
    main, procs = (coverage.programs[str(tmp_path / name)] for name in ("main.txt", "procs.txt"))
    assert (main.missed, main.hits[5]) == ([], 3)
    assert procs.missed == [3, 4, 5]
    [test] = [it for it in procs.statements()[2] if it.executable]
    assert (test.text, test.branches) == ("if value > 5", {"true": 0, "false": 3})

    coverage.write_lcov("lcov.info")
    records = Path("lcov.info").read_text().split("end_of_record")
    assert f"SF:{tmp_path / 'procs.txt'}\nDA:2,3\nDA:3,0\n" in records[1]
    coverage.write_html("html")
    assert 'title="never ran">pause 1<' in Path("html/procs.txt.html").read_text()


def test_the_profile_names_the_slow_row(program):
    slowest = [it for it in covered(program).profile() if it.file.endswith("procs.txt")][0]  # noqa: RUF015
    assert (slowest.row, slowest.text[:3]) == (11, "[11")
    assert 0.5 < slowest.seconds < 0.7


def test_a_minified_listing_is_covered_by_its_own_line_numbers(listing):
    path = listing("100 INPUT COUNT", "200 IF COUNT>5 THEN 400", "300 END", "400 PRINT COUNT")
    [counts] = covered(minified(load_program(path))).programs.values()
    assert (counts.executable, counts.missed) == ([100, 200, 300, 400], [400])


def source(text, name="a.txt"):
    Path(name).write_text(f"$options target=atari\n{text}")
    return name


@pytest.fixture
def _in_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.mark.usefixtures("_in_folder")
def test_the_profile_times_each_row_of_one_compiled_line_and_quotes_it_as_written():
    rows = "input n\nfor i = 1 to 40\na = 1\nb = sin(i)\nif i > 2 then c = i mod 3\nnext i\n"
    profile = covered(source(rows)).profile()
    by_row = {it.row: it for it in profile}
    assert len(profile) == len(by_row) == 6
    assert (by_row[6].text, by_row[6].hits) == ("[6] if i > 2 then c = i mod 3", 40)
    assert by_row[5].seconds > 5 * by_row[4].seconds > 0


@pytest.mark.usefixtures("_in_folder")
def test_a_jam_is_placed_by_the_authors_row(atari):
    atari.run(source("poke 1536, 2\nx = usr(1536)\ny = 1\n"))
    with pytest.raises(JamError, match=r"at \$0600, in a\.txt:3") as caught:
        atari.wait_for_prompt()
    assert caught.value.row == "a.txt:3"


@pytest.mark.usefixtures("_in_folder")
def test_compare_and_explore_speak_of_the_authors_rows():
    old, new = source("x = 1\ninput n\n"), source("x = 0\n\ny = 1 / x\ninput n\n", "b.txt")
    report = str(compare(old, new, frames=500).difference)
    assert "a.txt waits for input at a.txt:3" in report
    assert "b.txt has stopped with error 11 at b.txt:4" in report
    twice = source("input n\nx = 1 / (n <> 1)\nx = 1 / (n <> 2)\n")
    faults = [it for it in explore(twice, "found", frames=6000).faults if it.number == 11]
    names = sorted(it.script.name for it in faults)
    assert names == ["error-11-at-a-txt-3.txt", "error-11-at-a-txt-4.txt"]
