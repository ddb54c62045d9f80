import json
import re
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import basic
from a8kit.cli import main

SOURCE = '10 REM GREETING\n20 FOR COUNT=1 TO 3\n30 PRINT "HELLO"\n40 NEXT COUNT\n'


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.lst").write_text(SOURCE)


def a8kit(command, status=0):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_the_report_adds_up_to_the_file():
    report = json.loads(a8kit("minify p.lst -o P.BAS --json").stdout)
    assert report["before"] == len(basic.tokenize(SOURCE).to_bytes())
    assert report["after"] == Path("P.BAS").stat().st_size
    assert report["saved"]["remarks"] == len("GREETING") + 6
    assert sum(report["saved"].values()) == report["before"] - report["after"]


def test_a_listing_on_standard_output_has_its_report_apart():
    result = a8kit("minify p.lst --line-length 80 -o -")
    assert result.stdout_bytes == b'0F.A=1TO3:?"HELLO":N.A\x9b'
    assert "1 line, the longest of 22 characters" in result.stderr


def test_the_source_is_never_replaced():
    a8kit("minify p.lst -o p.lst", 1)
    assert Path("p.lst").read_text() == SOURCE


def test_what_is_left_alone_is_told():
    Path("p.lst").write_text("10 REM\n20 LIST\n")
    assert "p.lst:2:4: warning: LIST shows" in a8kit("minify p.lst -o P.BAS").stderr


@pytest.mark.posix
def test_check_passes_a_program_that_is_the_same():
    assert "No difference" in a8kit("minify p.lst -o P.BAS --check").stdout


@pytest.mark.posix
def test_check_writes_nothing_if_it_has_seen_too_little():
    Path("p.lst").write_text('10 OPEN #1,4,0,"D:DATA":INPUT #1,A:PRINT A')
    assert "next to nothing" in a8kit("minify p.lst -o P.BAS --check", 1).stderr
    assert not Path("P.BAS").exists()


SHOWS_MEMORY = (
    "10 REM THIS TAKES MEMORY\n20 DIM A$(9)\n"
    + "".join(f'3{n} PRINT "A STRING THAT IS WORTH SHARING"\n' for n in range(4))
    + "32767 PRINT FRE(0),ADR(A$)\n"
)


@pytest.mark.posix
def test_check_writes_nothing_if_only_memory_differs_and_says_that_it_is_that():
    Path("p.lst").write_text(SHOWS_MEMORY)
    message = a8kit("minify p.lst -o P.BAS --check", 1).stderr
    assert "The programs differ" in message
    assert "check with --pin-memory" in message
    assert not Path("P.BAS").exists()


@pytest.mark.posix
@pytest.mark.parametrize("source", [SHOWS_MEMORY, "0 LET AB=FRE(0):? AB"])
def test_pinned_memory_is_the_same_and_the_file_is_not_padded(source):
    Path("p.lst").write_text(source)
    report = json.loads(a8kit("minify p.lst -o P.BAS --pin-memory --json").stdout)
    assert (report["checked"], report["pinned_memory"]) == (True, True)
    assert Path("P.BAS").stat().st_size < report["before"]


@pytest.mark.posix
@pytest.mark.parametrize("option", ["--check", "--pin-memory"])
def test_another_difference_is_not_put_down_to_memory(option):
    """`minify` can't see that this machine code reads the number of the program's first line."""
    code = "104,160,0,132,213,177,136,133,212,96"
    load = f"10 FOR A=1536 TO 1545:READ B:POKE A,B:NEXT A\n20 DATA {code}\n"
    Path("p.lst").write_text(f"{load}30 ? FRE(0),USR(1536)\n40 REM")
    message = a8kit(f"minify p.lst -o P.BAS {option}", 1).stderr
    assert "The programs differ" in message
    assert "--pin-memory" not in message


def test_contest_limits_count_the_characters_as_typed():
    Path("p.lst").write_text('1?"⟦AB⟧":G.1\n2?2\n', encoding="utf-8")
    a8kit("check p.lst --max-lines 2 --max-length 10")
    assert "has 10 characters" in a8kit("check p.lst --max-length 9", 1).stdout
    assert "p.lst:2:1: the program has 2 lines" in a8kit("check p.lst --max-lines 1", 1).stdout


def test_contest_limits_say_what_they_count_in_a_tokenized_file():
    a8kit("tokenize p.lst -o P.BAS")
    message = a8kit("check P.BAS --max-length 18", 1).stdout
    assert "line 20 has 19 characters as LIST spells it out" in message


@pytest.mark.parametrize("limit", ["--max-length 120", "--max-lines 10"])
def test_contest_limits_want_a_source_packed_first(limit):
    Path("p.txt").write_text("print 1\n")
    assert "pack it first" in a8kit(f"check p.txt {limit}", 1).stdout


def test_a_packed_listing_can_be_shown_as_text_that_reads_back():
    Path("p.lst").write_text('10 GRAPHICS 0:READ A$:PRINT "⟦A⟧♥"\n20 DATA B␣\n', encoding="utf-8")
    a8kit("minify p.lst --line-length 20 -o TEN.LST")
    text = a8kit("list TEN.LST --as-typed").stdout
    assert text == '0GR.0:READA$:?"⟦A⟧♥\n1D.B␣\n'
    assert basic.tokenize(text) == basic.tokenize(Path("TEN.LST").read_bytes())


def test_a_tokenized_file_was_never_typed():
    a8kit("tokenize p.lst -o P.BAS")
    assert "--as-typed shows a listing" in a8kit("list P.BAS --as-typed", 1).stderr


FIVE_LINES = """\
? "ONE"
#again
? "TWO TWO TWO TWO TWO TWO"
? "THREE THREE THREE THREE"
if a then ? "FOUR FOUR FOUR"
$include "part.txt"
goto again
"""


def test_too_many_lines_are_explained_and_nothing_is_written():
    Path("p.txt").write_text(FIVE_LINES)
    Path("part.txt").write_text("a=1\n")
    result = a8kit("minify p.txt --line-length 40 --max-lines 4 -o TEN.LST", 1)
    assert [re.split("  +", row.strip())[2:] for row in result.stdout.splitlines()[1:-1]] == [
        ["1", "jump target in row 3"],
        ["3", "full"],
        ["4", "no room for the whole IF in row 5"],
        ["5", "IF in row 5"],
        ["7 part.txt:1"],
    ]
    assert "it takes 5 lines, and the limit is 4" in result.stderr
    assert not Path("TEN.LST").exists()
    a8kit("minify p.txt --line-length 40 --max-lines 5 -o TEN.LST")
    assert Path("TEN.LST").read_bytes().count(b"\x9b") == 5


@pytest.mark.parametrize("option", ["--max-lines 10", "--interpreter TB.COM"])
def test_an_option_that_would_do_nothing_is_wrong_usage(option):
    a8kit(f"minify p.lst -o P.BAS {option}", 2)


@pytest.mark.posix
def test_check_uses_the_interpreter_that_is_named():
    assert "GONE.COM" in a8kit("minify p.lst -o P.BAS --check --interpreter GONE.COM", 1).stderr
