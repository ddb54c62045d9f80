import html
import json
import random
import textwrap
from collections import Counter
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import load_program
from a8kit.basic import list_program, tokenize
from a8kit.basic.listing.checksums import PROOFREADER, TYPO_II
from a8kit.cli import main
from a8kit.proofread.proofreading import proofread
from a8kit.text import decode
from dicegames.listings import listing
from lab.misprints import printed_page, score

LINES = [
    "10 REM A GAME OF SUMS",
    "20 DIM NAME$(20):SCORE=0:LIVES=5",
    '30 PRINT "WHAT IS THE NAME OF THE     PLAYER WHO GOES FIRST";:INPUT NAME$',
    "40 IF SCORE<LIVES THEN PRINT NAME$;SCORE:GOTO 140",
    "50 DATA 104,133,203,104,133,206,104,133,205,162,0,160,0,132",
    "60 SCORE=SCORE+10*LIVES:LIVES=LIVES-1:FOR I=1 TO 100 STEP 2:NEXT I",
    "140 PRINT SCORE;LIVES:END",
]
PLAIN = "".join(f"{line}\n" for line in LINES)
CODED = list_program(tokenize(PLAIN), typo2=True)


def read(page, **options):
    return proofread(decode(page, "page"), "page", **options)


def cut(text, width=38):
    rows = text.splitlines()
    return "\n".join(it[at : at + width].rstrip() for it in rows for at in range(0, len(it), width))


def coded(line, **options):
    return list_program(tokenize(line), **(options or {"typo2": True}))[:3]


def a8kit(*arguments):
    return CliRunner().invoke(main, arguments, catch_exceptions=False)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


ARTICLE = (
    "Type it in, and save it.\n\n10 of our readers have done so.\n\n{}\n\nThat is all of it.\n"
)
LAYOUTS = {
    "cut": cut(CODED),
    "cut, with CRLF": cut(CODED, 40).replace("\n", "\r\n"),
    "cut and trimmed": "\n".join(row.strip() for row in cut(CODED).splitlines()),
    "cut and indented": textwrap.indent(cut(CODED), "    "),
    "double spaced": cut(CODED).replace("\n", "\n\n"),
    "between words": "\n".join(textwrap.fill(it, 44) for it in CODED.splitlines()),
    "fenced": ARTICLE.format(f"```basic\n{cut(CODED)}\n```"),
    "hard breaks": ARTICLE.format(CODED.replace("\n", "  \n").replace("*", "\\*")),
    "quoted": ARTICLE.format(textwrap.indent(cut(CODED), "> ")),
    "pre": f"<html><h1>Sums</h1>\n<pre>{html.escape(cut(CODED))}</pre><p>Page 4</p>",
    "pre, unescaped": f"<html>\n<pre>\n{CODED}</pre>",
    "br": "<p>" + html.escape(CODED).replace(" ", "&nbsp;").replace("\n", "<br>") + "</p>",
    "table": "".join(
        f"<tr><td>{it[:2]}</td><td>{html.escape(it[3:])}</td></tr>\n" for it in CODED.splitlines()
    ),
}


@pytest.mark.parametrize("layout", LAYOUTS)
def test_a_listing_comes_back_from_any_layout(layout):
    result = read(LAYOUTS[layout])
    assert result.listing == PLAIN
    assert "unverified" not in {line.status for line in result.lines}


@pytest.mark.parametrize("foot", [["57"], ["", "57", "", "ANTIC, JUNE 1990", "LISTING 1 (cont.)"]])
@pytest.mark.parametrize("after", range(1, len(cut(CODED).splitlines())))
def test_a_pages_foot_is_dropped_wherever_it_falls(foot, after):
    rows = cut(CODED).splitlines()
    result = read("\n".join([*rows[:after], *foot, *rows[after:]]))
    assert result.listing == PLAIN
    assert [row.text for row in result.dropped] == list(filter(None, foot))


@pytest.mark.parametrize("kind", ["typo2", "proofreader"])
@pytest.mark.parametrize(
    ("right", "slipped"),
    [
        ("GOTO 140", "GOTO l40"),
        ("LIVES=5", "LIVES=S"),
        ("SCORE;LIVES", "SCORE:LIVES"),
        ("OF SUMS", "0F SUMS"),
        ("140 PRINT", "I4O PR1NT"),
        ("206,104", "206.104"),
    ],
)
def test_a_slip_is_mended_and_shown(kind, right, slipped):
    page = list_program(tokenize(PLAIN), **{kind: True}).replace(right, slipped)
    result = read(page)
    assert result.listing == PLAIN
    assert result.checksum is {"typo2": TYPO_II, "proofreader": PROOFREADER}[kind]
    (line,) = [it for it in result.lines if it.status != "verified"]
    assert (line.status, slipped in line.printed, bool(line.mends)) == ("repaired", True, True)


def test_a_mend_that_is_one_of_two_is_only_suggested():
    line = '70 PRINT "A:B";"C:D"'
    page = list_program(tokenize(PLAIN), proofreader=True)
    last = read(page + coded('70 PRINT "A;B";"C:D"', proofreader=True) + line).lines[-1]
    assert (last.status, last.text) == ("unverified", line)
    assert set(last.suggestions) == {'70 PRINT "A;B";"C:D"', '70 PRINT "A:B";"C;D"'}


def test_misprinted_codes_hardly_ever_lead_to_a_mend():
    chance = random.Random(1)
    rows = list_program(
        load_program(listing("sicbo")).program, typo2=True, notes=False
    ).splitlines()
    rows[::2] = (
        "".join(chance.choices("ABCDEFGHIJKLMNOPQRSTUVWXYZ", k=2)) + it[2:] for it in rows[::2]
    )
    statuses = Counter(line.status for line in read("\n".join(rows)).lines[::2])
    assert statuses["unverified"] >= 0.98 * statuses.total()


@pytest.mark.parametrize("game", ["highrollers", "sicbo"])
@pytest.mark.parametrize("checksum", [TYPO_II, PROOFREADER])
def test_a_whole_game_with_slips(game, checksum):
    counts = score(printed_page(load_program(listing(game)).program, 1, checksum))
    assert counts["exact"] >= 0.97 * counts["lines"]
    assert counts["mended"] >= 0.85 * counts["slips"] > 0
    assert counts["wrong"] == 0


def test_what_a_code_cannot_see_is_not_verified():
    line = f'10 PRINT "{"A" * 120}"'
    assert "first 114" in read(coded(line) + line).lines[0].doubt


def test_with_no_codes_only_the_grammar_and_the_names_mend():
    page = PLAIN.replace("GOTO 140", "G0TO 140").replace("PRINT SCORE;", "PRINT SC0RE;")
    result = read(cut(page.replace("OF SUMS", "0F SUMS")))
    assert result.listing == PLAIN.replace("OF SUMS", "0F SUMS")
    assert {line.status for line in result.lines} == {"unverified"}
    assert [line.number for line in result.lines if line.mends] == [40, 140]
    assert "no codes" in result.warnings[0].message


@pytest.mark.parametrize(
    ("printed", "meant"),
    [
        ("[ESC] [SHIFT] [CLEAR] HI [REVERSE VIDEO] YOU [REVERSE VIDEO]", "↰HI ⟦YOU⟧"),
        ("[CTRL][T][ESC][CTRL][=]", "●↓"),
        ("[CLEAR]HI[2 DOWN]", "↰HI↓↓"),
        ("PRESS [CLEAR] OR [A]", "PRESS [CLEAR] OR [A]"),
        ("{CLEAR}A{3 SPACES}B", "↰A   B"),
    ],
)
def test_notation(printed, meant):
    line = f'10 PRINT "{meant}"'
    (found,) = read(f'{coded(line)}10 PRINT "{printed}"').lines
    assert (found.text, found.status) == (line, "verified")


def test_a_turbo_listing_keeps_its_dialect():
    text = "10 REPEAT\n20 DPOKE 88,$9C40\n30 UNTIL A\n"
    result = read(list_program(tokenize(text), typo2=True).replace("30 U", "3O U"))
    assert tokenize(result.listing) == tokenize(text)


def test_two_listings_are_never_merged():
    page = f"10 PRINT 1\n20 PRINT 2\n\nAnd here is the game.\n\n{CODED}"
    assert read(page).listing == PLAIN
    assert "--listing" in read(page).warnings[0].message
    assert read(page, which=1).listing == "10 PRINT 1\n20 PRINT 2\n"


def test_a_number_that_comes_twice_is_kept_and_marked():
    result = read(CODED + coded("140 END") + "140 END")
    assert [line.status for line in result.lines if line.number == 140] == ["unverified"] * 2


@pytest.mark.parametrize("pair", ["{0}  {1}", "{1}: {0}", "<td>{0}</td><td>{1}</td>"])
def test_codes_from_a_table_apart(pair):
    pairs = [pair.format(*row.split()[:2]) for row in CODED.splitlines()] + [pair.format("AA", 150)]
    rows = ("   ".join(pairs[at::3]) for at in range(3))
    Path("codes").write_text("The codes for issue 2\n" + "\n".join(rows))
    Path("page").write_text(cut(PLAIN.replace("LIVES=5", "LIVES=S")))
    result = a8kit("proofread", "page", "--codes", "codes", "-o", "out.lst")
    assert (result.exit_code, Path("out.lst").read_text()) == (0, PLAIN)
    assert "lacks: 150" in result.stderr


def test_an_unverified_line_fails_the_command_but_is_written():
    Path("page").write_text(CODED.replace("LIVES-1", "LIVES-4"))
    result = a8kit("proofread", "page", "-o", "out.lst", "--json")
    lines = json.loads(result.stdout)["lines"]
    assert result.exit_code == 1
    assert [it["number"] for it in lines if it["status"] == "unverified"] == [60]
    assert Path("out.lst").read_text() == "".join(it["text"] + "\n" for it in lines)


def test_a_line_that_is_too_garbled_to_be_found_fails_the_command():
    Path("page").write_text(CODED.replace(" 20 DIM", "*-20 DIM"))
    result = a8kit("proofread", "page")
    assert result.exit_code == 1
    assert "page:2: warning: this row was dropped, but looks like BASIC" in result.stderr


@pytest.mark.parametrize(
    "content",
    [
        b"",
        b"Nothing but prose.\n\n10 people read it, and\n20 did not.\n",
        b"".join(b"%d LDA #$%d\n" % (n, n) for n in range(10, 90, 10)),
        tokenize(PLAIN).to_bytes(),
        random.Random(1).randbytes(20_000),
    ],
    ids=["empty", "prose", "assembly", "tokenized", "noise"],
)
def test_a_file_with_no_listing_is_refused(content):
    Path("page").write_bytes(content)
    result = a8kit("proofread", "page", "-o", "out.lst")
    assert (result.exit_code, Path("out.lst").exists()) == (1, False)
    assert "page: there is no listing" in result.stderr


def test_the_page_is_never_written_over():
    Path("page").write_text(CODED)
    assert "it is an input too" in a8kit("proofread", "page", "-o", "page").stderr


def test_other_commands_send_an_article_to_proofread():
    Path("page").write_text("This is one sentence of many.\n" * 40 + CODED)
    assert "a8kit proofread" in a8kit("list", "page").stderr


@pytest.mark.parametrize(
    ("page", "last_line"),
    [
        ("10 READ A\n20 DATA 104,1O4,l33,O", "20 DATA 104,104,133,0"),
        ("10 READ A\n20 DATA 10,1B,IO", "20 DATA 10,1B,IO"),
        ("20 PRINT N10\n30 PRINT N10*2\n40 N1O=10", "40 N10=10"),
        ('10 END\n20 PRINT "B 25 END" 30 ON 2 GOTO 10 40 GOTO 10', "40 GOTO 10"),
        ("10 END\n20 ON A+ 30 GOTO 10", "20 ON A+30 GOTO 10"),
    ],
)
def test_what_is_mended_with_no_codes(page, last_line):
    assert read(page).lines[-1].text == last_line


@pytest.mark.parametrize(
    ("page", "meant"),
    [
        ("10 Y0=5:PRINT Y0,Y0\n20 Y0=200:PRINT 1O24+YO", "20 Y0=200:PRINT 1024+Y0"),
        ("10 N0=0\n20 PRINT N0\n30 PRINT NO", "30 PRINT N0"),
    ],
)
def test_the_programs_own_name_is_offered_for_its_look_alike(page, meant):
    line = read(page).lines[-1]
    assert line.suggestions[0] == meant
    assert not line.mends


@pytest.mark.parametrize(
    ("below", "doubt"),
    [
        ("42", "the row '42' may be a page number"),
        ("\n42\n\n7,108", "the row '7,108' was dropped, but may be part of it"),
    ],
)
def test_a_row_that_no_code_can_place_is_pointed_at(below, doubt):
    page = f'10 PRINT "HELLO"\n20 DATA 100,101,102,103,104,105,106,10\n{below}\n30 END'
    assert read(page).lines[1].doubt == doubt


def test_another_command_sends_a_wrapped_page_to_proofread():
    page = cut(list_program(load_program(listing("sicbo")).program))
    Path("page.txt").write_text(page, encoding="utf-8")
    result = a8kit("build", "page.txt", "-o", "out.atr")
    assert result.stderr.endswith("whose wrapped lines a8kit proofread joins\n")
