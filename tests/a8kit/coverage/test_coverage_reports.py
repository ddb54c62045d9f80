"""What is made of the counts: totals, LCOV, HTML and the terminal's text. No machine runs here."""

import re
import subprocess
import zipfile
from html.parser import HTMLParser
from pathlib import Path

import pytest

from a8kit import A8Error, Coverage, build_disk, load_program
from a8kit.basic import list_atascii, list_line, tokenize
from a8kit.coverage.counts import list_statements
from a8kit.pytest_plugin.coverage_table import gaps, table

TEXT = """\
10 REM DOORS

20 INPUT D:ON D GOSUB 50,M(1,2),50:REM THREE TARGETS
30 IF D=9 THEN PRINT "<b>&amp;":STOP
40 END:PRINT "DEAD"
50 RETURN
60 IF D THEN 20
70 DATA 1,2
"""


@pytest.fixture(autouse=True)
def _with_doors(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("doors.lst").write_text(TEXT)


def counted(name="doors.lst"):
    """As after three runs, with D at 1, 0 and 200."""
    coverage = Coverage()
    coverage.of(load_program(name)).add(
        {20: 3, 30: 3, 40: 3, 50: 1},
        {(20, 3): 3, (20, 7): 3, (30, 3): 3, (40, 3): 3, (50, 3): 1},
        {(20, 7, 1): 1, (20, 7, 0): 1, (20, 7, 200): 1, (30, 3, 0): 3},
        {(20, 3): 0.5},
    )
    return coverage


def only(coverage):
    (program,) = coverage.programs.values()
    return program


@pytest.mark.parametrize("name", ["HIROLLER.BAS", "SICBO.BAS"])
def test_statements_have_the_offsets_of_the_tokens_and_add_up_to_the_line(name):
    program = load_program(Path(__file__).parents[3] / "basic" / name).program
    for line in program.lines:
        statements, stored = list(list_statements(program, line)), line.to_bytes()
        following = [stored[it.offset] for it in statements]
        assert [*(it.offset for it in statements), len(stored)] == [3, *following]
        assert f"{line.number} {''.join(it.text for it in statements)}" == list_line(program, line)


def test_totals_leave_out_rem_and_data_and_fold_the_values_that_select_nothing():
    program = only(counted())
    assert program.totals() == ((5, 1), (9, 4), (8, 5))
    assert program.statements()[20][1].branches == {"1": 1, "2": 0, "3": 0, "none": 2}


@pytest.mark.parametrize(
    "read",
    [
        lambda coverage, _: coverage.programs,
        lambda coverage, _: coverage.profile(),
        lambda coverage, _: coverage.lcov(),
        lambda coverage, _: coverage.to_data(),
        *(lambda _, it, name=name: getattr(it, name) for name in ("hits", "seconds", "missed")),
        lambda _, it: it.statement_hits,
        lambda _, it: it.outcome_hits,
        lambda _, it: it.totals(),
    ],
)
def test_reading_fetches_the_counts_from_the_machines_and_adding_does_not(read):
    coverage, flushes = Coverage(), []
    coverage.flushers.append(lambda: flushes.append(True))
    program = coverage.of(load_program("doors.lst"))
    program.add({20: 1}, {}, {}, {})
    assert not flushes
    read(coverage, program)
    assert flushes


def test_the_terminal_says_what_is_missing():
    program = only(counted())
    assert list(table({"doors.lst": program}, branches=True)) == [
        "Program    Lines  Missed  Statements  Missed  Branches  Missed  Cover  Missing",
        "doors.lst      5       1           9       4         8       5    47%  60",
    ]
    assert list(gaps("doors.lst", program)) == [
        "doors.lst:3: line 20: `ON D GOSUB 50,M(1,2),50` never took target 2, 3",
        'doors.lst:4: line 30: `IF D=9` was never true, so `PRINT "<b>&amp;":STOP` never ran',
        'doors.lst:5: line 40: `PRINT "DEAD"` never ran',
    ]


def test_lcov_has_each_outcome_and_each_later_statement_as_a_branch():
    assert re.findall(r"BR\w+:(.*)", counted().lcov(branches=True)) == [
        *("3,1,0,1", "3,1,1,0", "3,1,2,0", "3,1,3,2"),
        *("4,0,0,0", "4,0,1,3", "4,1,0,0", "4,2,0,0"),
        "5,1,0,0",
        *("7,0,0,-", "7,0,1,-"),
        *("11", "3"),
    ]
    assert "BR" not in counted().lcov().partition("\n")[2]


FORMS = {
    "doors.lst": (TEXT.encode(), False),
    "crlf <a>, & 'b'.lst": (TEXT.replace("\n", "\r\n").encode(), False),
    "cr.lst": (TEXT.replace("\n", "\r").encode(), True),
    "utf16.lst": (TEXT.encode("utf-16"), True),
    "atascii.lst": (list_atascii(tokenize(TEXT)), True),
    "saved.bas": (tokenize(TEXT).to_bytes(), True),
    "new\nline.lst": (TEXT.encode(), True),
}


def test_genhtml_takes_the_lcov_of_every_kind_of_source():
    for name, (data, _) in FORMS.items():
        Path(name).write_bytes(data)
    Path("game.atr").write_bytes(build_disk("doors.lst"))
    for name in ("gone.lst", "edited.lst"):
        Path(name).write_text(TEXT)
    Path("remarks.lst").write_text("10 REM")
    coverage = Coverage()
    for name in (*FORMS, "game.atr:DOORS.BAS", "gone.lst", "edited.lst"):
        coverage.merge(counted(name).to_data())
    coverage.of(load_program("remarks.lst"))
    Path("gone.lst").unlink()
    Path("edited.lst").write_text("10 END")

    assert coverage.write_lcov("out.info", branches=True)
    records = re.findall(r"SF:(.*)\nDA:(\d+)", Path("out.info").read_text())
    for path, row in records:
        assert Path(path).read_bytes().split(b"\n")[int(row) - 1].startswith(b"20 INPUT D")
    originals = {Path(path).name for path, _ in records if not path.endswith(".txt")}
    assert originals == {name for name, (_, is_copied) in FORMS.items() if not is_copied}
    command = ["genhtml", "--branch-coverage", "-o", "html", "out.info"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    assert "(40 of 50 lines)" in done.stdout
    assert "(30 of 110 branches)" in done.stdout


def test_with_nothing_to_report_no_lcov_is_left():
    assert counted().write_lcov("out.info")
    assert not Coverage().write_lcov("out.info")
    assert not Path("out.info").exists()


def test_a_report_replaces_neither_a_source_nor_a_page_of_the_users():
    with pytest.raises(A8Error, match="it is an input too"):
        counted().write_lcov("doors.lst")
    Path("index.html").write_text("<h1>My game</h1>")
    with pytest.raises(A8Error, match="not part of a coverage report"):
        counted().write_html(".")
    assert sorted(it.name for it in Path().iterdir()) == ["doors.lst", "index.html"]


class Page(HTMLParser):
    def __init__(self, path):
        super().__init__()
        self.marks, self.links, self.texts, self._mark = [], [], [], None
        self.feed(Path(path).read_text(encoding="utf-8"))

    def handle_starttag(self, tag, attributes):
        attributes = dict(attributes)
        self._mark = attributes if tag == "mark" and "title" in attributes else None
        self.links += [attributes["href"]] if tag == "a" else []

    def handle_data(self, text):
        self.texts.append(text)
        if self._mark:
            self.marks.append((text, self._mark.get("data-note", self._mark["title"])))
            self._mark = None


def test_html_marks_what_is_missing_and_keeps_the_users_text_as_text():
    name = '<i>"doors".lst'
    Path("doors.lst").rename(name)
    for _ in range(2):
        counted(name).write_html("reports/html")
    index = Page("reports/html/index.html")
    assert {name, "5 of 9", "3 of 8"} <= set(index.texts)
    (link,) = index.links
    assert Page(f"reports/html/{link}").marks == [
        ("ON D GOSUB 50,M(1,2),50:", "never 2, 3"),
        ("IF D=9 THEN ", "never true"),
        ('PRINT "<b>&amp;":', "never ran"),
        ("STOP", "never ran"),
        ('PRINT "DEAD"', "never ran"),
        ("IF D THEN 20", "never ran"),
    ]


def test_programs_of_one_name_get_pages_of_their_own():
    coverage = Coverage()
    for folder in ("a", "b"):
        Path(folder).mkdir()
        Path(folder, "index").write_text(TEXT)
        coverage.of(load_program(f"{folder}/index"))
    coverage.write_html("html")
    assert Page("html/index.html").links == ["index-2.html", "index-3.html"]


def test_a_file_that_is_rewritten_between_runs_shares_no_counts():
    coverage = counted()
    Path("doors.lst").write_text("20 STOP")
    program = coverage.of(load_program("doors.lst"))
    assert (Path(program.name).name, program.missed) == ("doors.lst (version 2)", [20])


def test_a_program_on_a_disk_in_an_archive_is_known_by_its_whole_name():
    with zipfile.ZipFile("all.zip", "w") as archive:
        archive.writestr("game.atr", build_disk("doors.lst"))
    name = "all.zip:game.atr:DOORS.BAS"
    assert only(counted(f"./{name}")).name == str(Path.cwd() / name)


def test_the_counts_of_another_process_are_added():
    total = counted()
    total.merge(counted().to_data())
    program = only(total)
    assert (program.hits[20], program.seconds[20]) == (6, 1.0)
    assert (program.statement_hits[50, 3], program.outcome_hits[20, 7, 200]) == (2, 2)


def test_a_disk_counts_toward_the_listing_with_its_lines_and_names():
    Path("game.atr").write_bytes(build_disk("doors.lst"))
    Path("renamed.lst").write_text(TEXT.replace("M(", "N("))
    Path("other.lst").write_text(TEXT.replace("D=9", "D=8"))

    def credited(*names):
        coverage = counted("game.atr:DOORS.BAS")
        coverage.credit_disks_to([coverage.of(load_program(name)) for name in names])
        return [Path(name).name for name, it in coverage.programs.items() if it.outcome_hits]

    assert credited("other.lst", "renamed.lst", "doors.lst") == ["doors.lst"]
    assert credited("other.lst", "renamed.lst") == ["renamed.lst"]
    assert credited("other.lst") == ["game.atr:DOORS.BAS"]
