import json
import os
import re
import subprocess
import sys
from pathlib import Path

import pytest
from click.testing import CliRunner

from a8kit import build_disk
from a8kit.basic import tokenize
from a8kit.basic.checks import RULES
from a8kit.cli import main
from support.hosts import posix

SOURCE = '10 PRINT "⟦HI⟧♥":N=N+1\n25 GOTO 10\n'
SAVED = tokenize(SOURCE).to_bytes()
MANUAL = Path(__file__).parents[3] / "docs" / "reference" / "basic.md"


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("p.lst").write_text(SOURCE, encoding="utf-8")
    Path("P.BAS").write_bytes(SAVED)
    Path("bad.lst").write_text("10 A=\n20 END\n30 ? )\n")


def a8kit(command: str, status: int = 0):
    result = CliRunner().invoke(main, command.split(), catch_exceptions=False)
    assert result.exit_code == status, result.output
    return result


def test_tokenize_and_list():
    assert a8kit("tokenize p.lst -o OUT.BAS").output == ""
    assert Path("OUT.BAS").read_bytes() == SAVED
    assert a8kit("list OUT.BAS").output == SOURCE


def test_errors_leave_the_old_output_alone():
    result = a8kit("tokenize bad.lst -o P.BAS", status=1)
    assert re.findall(r"(?m)^\S+", result.stderr) == ["bad.lst:1:6:", "bad.lst:3:6:"]
    assert (result.stdout, Path("P.BAS").read_bytes()) == ("", SAVED)


def test_keep_errors():
    a8kit("tokenize bad.lst -o OUT.BAS --keep-errors")
    assert a8kit("list OUT.BAS").stdout.startswith("10 ERROR-   A=⟦ ⟧\n20 END\n")


def test_the_other_forms_of_list():
    assert a8kit("list P.BAS --atascii").stdout_bytes == (
        b'10 PRINT "\xc8\xc9\x00":N=N+1\x9b25 GOTO 10\x9b'
    )
    report = json.loads(a8kit("list P.BAS --json").stdout)
    assert (report["dialect"], report["variables"]) == ("Atari BASIC", ["N"])
    coded = "".join(f"{line['typo2']} {line['text']}\n" for line in report["lines"])
    assert a8kit("list P.BAS --typo2").stdout == coded
    assert coded != SOURCE == re.sub(r"(?m)^[A-Z]{2} ", "", coded)


def test_an_option_silences_a_guess():
    Path("e.lst").write_text(r'10 ? "\7D"')
    assert "e.lst:1:7: warning: " in a8kit("list e.lst").stderr
    assert a8kit("list e.lst --escapes backslash").output == '10 ? "↰"\n'


def test_a_damaged_file_gives_what_can_be_saved_and_status_1():
    Path("CUT.BAS").write_bytes(SAVED[:-10])
    result = a8kit("list CUT.BAS", status=1)
    assert result.stdout == SOURCE.splitlines(keepends=True)[0]
    assert "CUT.BAS: warning: the file is cut short after line 10" in result.stderr
    a8kit("tokenize CUT.BAS -o MENDED.BAS", status=1)
    assert a8kit("list MENDED.BAS").output == result.stdout


@pytest.mark.parametrize(
    "command",
    [
        "tokenize p.lst -o ./p.lst",
        "list P.BAS -o P.BAS",
        "list d.atr:P.BAS -o d.atr",
        "renumber d.atr:P.BAS -o d.atr",
        "renumber d.atr:P.BAS -o d.atr:P.BAS",
    ],
)
def test_an_output_never_replaces_its_source(command):
    Path("d.atr").write_bytes(build_disk("P.BAS"))
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert re.search("it is an input too|a8kit disk put", a8kit(command, status=1).stderr)
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


def test_check_goes_through_every_file():
    Path("f.lst").write_text("10 GOTO 5\n")
    command = "check p.lst nothing bad.lst f.lst"
    lines = a8kit(command, status=1).stdout.splitlines()
    assert lines[-1] == "f.lst:1:9: there is no line 5 (error 12) [missing-line]"
    findings = json.loads(a8kit(f"{command} --json", status=1).stdout)["findings"]
    assert [each["rule"] for each in findings] == ["file", "syntax", "syntax", "missing-line"]
    assert len(lines) == len(findings)
    assert a8kit("check p.lst f.lst --ignore missing-line").output == ""


def test_a_warning_fails_check_only_if_strict():
    Path("w.lst").write_text("10 PRINT SCORE\n")
    assert a8kit("check w.lst").stdout.startswith("w.lst:1:10: warning: SCORE is read")
    [finding] = json.loads(a8kit("check w.lst --strict --json", status=1).stdout)["findings"]
    assert (finding["severity"], finding["column"], finding["end_column"]) == ("warning", 10, 15)
    assert a8kit("check w.lst --strict --ignore never-set").output == ""


def test_turbo_basic_goes_through_every_command_but_is_not_built_to_fail():
    Path("t.lst").write_text("1 exec a:end\n2 proc a\n3 goto 4\n4 endproc\n")
    assert a8kit("tokenize t.lst -o T.BAS").output == a8kit("check T.BAS --strict").output == ""
    assert "2 PROC A\n3   GOTO 4\n4 ENDPROC\n" in a8kit("list T.BAS --indent").output
    assert "30 GOTO 40\n" in a8kit("renumber T.BAS").output
    assert a8kit("xref T.BAS").output.endswith("Labels\n  A  PROC 2; EXEC 1\n")
    assert "--dialect turbo" in a8kit("check t.lst --dialect atari", status=1).output
    assert "is a Turbo-BASIC XL program" in a8kit("build t.lst -o t.atr", status=1).stderr


def test_renumber():
    expected = SOURCE.replace("10", "100").replace("25", "105")
    assert a8kit("renumber P.BAS --start 100 --step 5").output == expected
    a8kit("renumber p.lst --start 100 --step 5 -o p.lst")
    assert Path("p.lst").read_text(encoding="utf-8") == expected


def test_xref():
    assert a8kit("xref P.BAS").output == "Variables\n  N  write 10; read 10\nLines\n  10  GOTO 25\n"
    assert json.loads(a8kit("xref P.BAS --json").stdout)["lines"] == {"10": {"GOTO": [25]}}


@pytest.mark.parametrize(
    "command",
    [
        "tokenize p.lst",
        "list P.BAS --atascii --typo2",
        "check p.lst --ignore x",
        "check",
        "list p.lst --dialect x",
    ],
)
def test_wrong_usage(command):
    assert a8kit(command, status=2).stdout == ""


@pytest.mark.parametrize("verb", ["list", "check", "renumber", "xref"])
@pytest.mark.parametrize(("text", "status"), [('1 ?"\x1b[2J"', 0), ("1 \x1b[2J", 1)])
def test_a_file_cannot_steer_the_terminal(verb, text, status):
    Path("esc.lst").write_text(text)
    result = CliRunner().invoke(main, [verb, "esc.lst"], color=True)
    assert result.exit_code == status
    assert "\x1b" not in result.output


def test_tokenize_imports_nothing_that_it_does_not_need():
    script = (
        "import sys, atexit; atexit.register(lambda: print(*sys.modules));"
        "from a8kit.cli import main; main(['tokenize', 'p.lst', '-o', 'OUT.BAS'])"
    )
    run = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, check=True)
    unwanted = {"a8kit.emulator", "a8kit.basic.compiling", "rich", "PIL", "pytest"}
    assert "a8kit.basic.syntax.parser" in run.stdout.split()
    assert not unwanted & set(run.stdout.split())


@pytest.mark.posix
def test_the_manuals_two_lines_make_git_diff_tokenized_files():
    setup = re.search(r"(?s)```sh\n(echo [^\n]*diff=.*?)```", MANUAL.read_text(encoding="utf-8"))[1]
    Path("p.lst").write_text(SOURCE.replace("N+1", "N+2"), encoding="utf-8")
    script = f"git init -q .\n{setup}git add P.BAS\na8kit tokenize p.lst -o P.BAS\ngit diff"
    path = os.pathsep.join([os.path.dirname(sys.executable), os.environ["PATH"]])
    environment = {"PATH": path, "HOME": os.getcwd()}
    diff = subprocess.check_output(["sh", "-ec", script], env=environment, encoding="utf-8")
    assert '-10 PRINT "⟦HI⟧♥":N=N+1\n+10 PRINT "⟦HI⟧♥":N=N+2\n' in diff


def test_the_manual_has_every_rule():
    manual = MANUAL.read_text(encoding="utf-8")
    assert [rule for rule in RULES if f"`{rule}`" not in manual] == []


@pytest.mark.parametrize("output", ["d.atr", "d.atr:P.BAS", "d.xfd"])
@pytest.mark.parametrize("command", ["tokenize p.lst", "list P.BAS", "disk get e.atr A8KIT.SYS"])
def test_an_output_never_destroys_a_disk_or_hides_its_file(command, output):
    for image in ("d.atr", "d.xfd", "e.atr"):
        a8kit(f"disk new {image} --bootable")
    before = {path: path.read_bytes() for path in Path().iterdir()}
    assert "a8kit disk put d." in a8kit(f"{command} -o {output}", status=1).stderr
    assert {path: path.read_bytes() for path in Path().iterdir()} == before


@pytest.mark.parametrize("command", ["build p.lst -o", posix("run p.lst --frames 1 --save-disk")])
def test_a_new_disk_replaces_an_earlier_build_and_no_other_disk(command):
    for step in ("disk new d.atr", "disk put d.atr P.BAS", f"{command} e.atr", f"{command} e.atr"):
        a8kit(step)
    before = Path("d.atr").read_bytes()
    assert "name another output" in a8kit(f"{command} d.atr", status=1).stderr
    assert Path("d.atr").read_bytes() == before


@pytest.mark.parametrize("name", ["P.CAS", "p.xex", "p.atr"])
def test_a_bare_program_is_not_given_the_name_of_another_format(name):
    assert "a8kit build writes" in a8kit(f"tokenize p.lst -o {name}", status=1).stderr
    assert not Path(name).exists()
