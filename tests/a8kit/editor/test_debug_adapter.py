"""`a8kit dap`, over its real protocol."""

import json
import subprocess
import sys
import time
from pathlib import Path

import pytest

from a8kit.basic import tokenize

A8KIT = str(Path(sys.executable).with_name("a8kit"))
# The last of these three graphics characters takes two units of UTF-16.
WIDE = '20 ? "♥├🮂":GOSUB 100:NEXT I'
PROGRAM = f"10 DIM A(1,2):FOR I=1 TO 3\n{WIDE}\n30 INPUT X:END\n100 T=T+I\n110 RETURN\n"


class Editor:
    def __init__(self, process):
        self.process, self.events = process, []

    def receive(self):
        length = int(self.process.stdout.readline().split(b":")[1])
        message = json.loads(self.process.stdout.read(length + 2))
        if message["type"] == "event":
            self.events.append(message)
        return message

    def send(self, command, **arguments):
        request = {"seq": 1, "type": "request", "command": command, "arguments": arguments}
        data = json.dumps(request).encode()
        self.process.stdin.write(b"Content-Length: %d\r\n\r\n%b" % (len(data), data))
        self.process.stdin.flush()
        while (response := self.receive())["type"] != "response":
            pass
        return response

    def ask(self, command, **arguments):
        response = self.send(command, **arguments)
        assert response["success"], response
        return response["body"]

    def event(self, name):
        while not (found := [it for it in self.events if it["event"] == name]):
            self.receive()
        self.events.remove(found[0])
        return found[0]["body"]

    def move(self, command, **arguments):
        self.ask(command, threadId=1, **arguments)
        return self.event("stopped")["reason"], self.ask("stackTrace", threadId=1)["stackFrames"]

    def launch(self, path, **arguments):
        assert self.ask("initialize", adapterID="a8kit")["supportsStepBack"]
        self.ask("launch", program=str(path), display="none", **arguments)
        self.event("initialized")

    def variables(self, reference=1):
        found = self.ask("variables", variablesReference=reference)["variables"]
        return {it["name"]: it for it in found}


@pytest.fixture
def editor():
    with subprocess.Popen([A8KIT, "dap"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        yield Editor(process)


@pytest.fixture
def program(tmp_path):
    (tmp_path / "sums.lst").write_text(PROGRAM, encoding="utf-8")
    return tmp_path / "sums.lst"


def test_a_session(editor, program):
    editor.launch(program)
    wanted = [{"line": 4, "condition": "I=2"}, {"line": 99}]
    source = {"path": str(program)}
    answers = editor.ask("setBreakpoints", source=source, breakpoints=wanted)["breakpoints"]
    assert [it["verified"] for it in answers] == [True, False]
    reason, (top, caller) = editor.move("configurationDone")
    assert (reason, top["line"], top["source"]["path"]) == ("breakpoint", 4, str(program))
    assert (caller["line"], caller["column"]) == (2, WIDE.index("GOSUB") + 2)
    assert editor.variables()["T"]["value"] == "1"

    row = editor.variables(editor.variables()["A()"]["variablesReference"])["A(1)"]
    editor.ask("setVariable", variablesReference=1, name="A(1,2)", value="T*7")
    assert editor.variables(row["variablesReference"])["A(1,2)"]["value"] == "7"

    assert editor.move("stepOut")[1][0]["name"] == "NEXT I"
    assert editor.move("stepBack")[1][0]["name"] == "RETURN"
    assert editor.move("reverseContinue")[0] == "breakpoint"
    editor.ask("setDataBreakpoints", breakpoints=[{"dataId": "T"}])
    assert editor.move("continue")[0] == "data breakpoint"
    assert editor.ask("evaluate", expression="t*10", context="hover")["result"] == "30"

    editor.ask("setDataBreakpoints", breakpoints=[])
    assert editor.move("continue")[1][0]["name"] == "INPUT X"
    editor.move("evaluate", expression="enter 5", context="repl")
    editor.ask("continue", threadId=1)
    editor.event("terminated")


def test_a_breakpoint_on_a_statement_after_graphics_characters(editor, program):
    editor.launch(program)
    wanted = [{"line": 2, "column": WIDE.index(":NEXT") + 1}]
    editor.ask("setBreakpoints", source={"path": str(program)}, breakpoints=wanted)
    assert editor.move("configurationDone")[1][0]["name"] == "GOSUB 100"


def test_a_tokenized_file_is_shown_as_its_listing(editor, tmp_path):
    (tmp_path / "A.BAS").write_bytes(tokenize("10 X=1/0").to_bytes())
    editor.launch(tmp_path / "A.BAS", stopOnEntry=True)
    reason, [frame] = editor.move("configurationDone")
    assert (reason, editor.ask("source", **frame["source"])["content"]) == ("entry", "10 X=1/0")
    assert editor.move("continue")[0] == "exception"


def test_bad_requests_get_answers(editor, program):
    assert "launched" in editor.send("next")["message"]
    assert "nowhere.lst" in editor.send("launch", program="nowhere.lst")["message"]
    editor.launch(program)
    assert not editor.send("variables")["success"]
    assert not editor.send("goto")["success"]


def test_a_running_program_takes_breakpoints_pauses_and_dies_with_the_editor(editor, tmp_path):
    path = tmp_path / "loop.lst"
    path.write_text("10 N=N+1:GOTO 10\n")
    editor.launch(path)
    editor.ask("configurationDone")
    assert editor.move("setBreakpoints", source={"path": str(path)}, breakpoints=[{"line": 1}])[1]
    editor.ask("setBreakpoints", source={"path": str(path)}, breakpoints=[])
    editor.ask("continue")
    assert editor.move("pause")[0] == "pause"
    editor.ask("continue")

    def processes():
        listed = subprocess.check_output(["ps", "-A", "-o", "pid=,ppid=,stat="], text=True)
        rows = map(str.split, listed.splitlines())
        return {int(pid): int(parent) for pid, parent, state in rows if state[0] != "Z"}

    children = {pid for pid, parent in processes().items() if parent == editor.process.pid}
    assert children
    editor.process.stdin.close()
    assert editor.process.wait(60) == 0
    deadline = time.monotonic() + 60
    while children & processes().keys():
        assert time.monotonic() < deadline
