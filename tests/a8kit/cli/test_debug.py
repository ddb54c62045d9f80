"""`a8kit debug`, `pytest --atari-debug`, and the steps of a script that look and set."""

import os
import pty
import select
import subprocess
import sys
import termios
from pathlib import Path

import pytest

A8KIT = str(Path(sys.executable).with_name("a8kit"))
DIVIDE = '10 DIM A$(5):A$="OK"\n20 INPUT N:D=N-7\n30 PRINT 1/D\n'
SOURCE = """\
$options target=atari
for start_at = 1 to 2
  exec double_it, start_at
next start_at
end

proc double_it, n
  twice_n = 2 * n
endproc
"""


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("divide.lst").write_text(DIVIDE)


def a8kit(*arguments, typed=""):
    return subprocess.run([A8KIT, *arguments], input=typed, capture_output=True, encoding="utf-8")


def test_input_an_error_its_cause_and_a_mended_value():
    typed = "c\nenter 7\nwhy N\nc\nback\nset D=4\nc\nscreen\n"
    done = a8kit("debug", "divide.lst", typed=typed)
    assert done.returncode == 0, done.stdout
    assert "(a8kit) enter 7\nerror 11: overflow, or division by zero\n> line 30" in done.stdout
    assert "N: 0 -> 7\n> line 20: INPUT N" in done.stdout
    assert "the program has ended" in done.stdout
    assert "│  0.25" in done.stdout


def test_a_source_has_its_authors_rows_and_names():
    Path("double.bas").write_text(SOURCE)
    done = a8kit("debug", "double.bas", typed="b 8, start_at=2\nc\nn\np twice_n\nw\nwhy twice_n\n")
    assert "breakpoint\n> double.bas:8: twice_n = 2 * n\n" in done.stdout
    assert "(a8kit) p twice_n\n4\n" in done.stdout
    assert "  double.bas:3: exec double_it, start_at\n" in done.stdout
    assert "twice_n: 2 -> 4\n" in done.stdout


def test_bad_commands_are_explained():
    bad = ["b 99", "b 10.9", "b x", "b 10, 1+", "cl 1", "watch NOPE", "r", "c x", "why", "frob it"]
    done = a8kit("debug", "divide.lst", typed="\n".join(bad))
    assert (done.returncode, done.stdout.count("\n*** "), done.stderr) == (1, len(bad), "")


def test_a_terminal_gets_completion_and_the_screen_beside_the_source():
    ours, theirs = pty.openpty()
    termios.tcsetwinsize(theirs, (40, 100))
    environment = {**os.environ, "TERM": "xterm", "PROMPT_TOOLKIT_NO_CPR": "1", "COLUMNS": "100"}

    def read_to(text):
        seen = b""
        while text.encode() not in seen:
            assert select.select([ours], [], [], 60)[0], seen
            seen += os.read(ours, 65536)
        return seen.decode(errors="replace")

    command = [A8KIT, "debug", "divide.lst"]
    with subprocess.Popen(command, stdin=theirs, stdout=theirs, env=environment) as process:
        try:
            shown = read_to("(a8kit)")
            assert any("-> 10 DIM" in row and "╮" in row for row in shown.splitlines())
            os.write(ours, b"conti\t")
            read_to("nue")
            os.write(ours, b"\r")
            read_to("waiting for a key")
        finally:
            process.terminate()
            os.close(ours)
            os.close(theirs)


def test_pytest_opens_the_prompt_at_the_error():
    Path("test_it.py").write_text(
        'def test_it(atari):\n    atari.run("divide.lst")\n    atari.enter("7")\n'
        "    atari.wait_for_prompt()\n"
    )
    command = [sys.executable, "-m", "pytest", "--atari-debug", "-p", "no:cacheprovider"]
    done = subprocess.run(command, input="why N\n", capture_output=True, encoding="utf-8")
    assert "> line 30: PRINT 1/D\n(a8kit) why N\nN: 0 -> 7\n> line 20: INPUT N" in done.stdout
    assert done.returncode == 1


def test_script_steps_print_assert_and_set():
    Path("s.txt").write_text(
        'wait for input\nset A$="A # B"  # why\npoke 1536,LEN(A$)\nprint A$\n'
        "assert PEEK(1536)=5\nenter 9\nassert D=3 OR N<0\n"
    )
    done = a8kit("run", "divide.lst", "--script", "s.txt")
    assert done.returncode == 1
    assert done.stderr.startswith('A$ is "A # B"\ns.txt:7: D=3 OR N<0 is false: D is 2, N is 9')


def test_a_breakpoint_at_a_procedure_and_a_restart():
    Path("source.txt").write_text(SOURCE)
    done = a8kit(
        "debug",
        "source.txt",
        typed="b double_it\nc\nc\np start_at\nrun\nc\np start_at\nb nowhere\n",
    )
    assert done.stdout.count("breakpoint\n> source.txt:8: twice_n = 2 * n") == 3
    assert [row for row in done.stdout.splitlines() if row.isdigit()] == ["2", "1"]
    assert "*** the program has no procedure or label nowhere" in done.stdout


def test_a_nul_in_a_pictures_name_is_refused():
    done = a8kit("debug", "divide.lst", typed="screenshot a\0.png\n")
    assert done.returncode == 1
    assert "can't hold a NUL" in done.stdout + done.stderr
