"""`a8kit dap`, over its real protocol."""

import subprocess

import pytest
from debugpy.common.messaging import MessageHandlingError

from a8kit.basic import tokenize
from support.debug_client import DebugClient
from support.processes import A8KIT, any_alive, children_of, eventually

# The last of these three graphics characters takes two units of UTF-16.
WIDE = '20 ? "♥├🮂":GOSUB 100:NEXT I'
PROGRAM = f"10 DIM A(1,2):FOR I=1 TO 3\n{WIDE}\n30 INPUT X:END\n100 T=T+I\n110 RETURN\n"


@pytest.fixture
def editor():
    with subprocess.Popen([A8KIT, "dap"], stdin=subprocess.PIPE, stdout=subprocess.PIPE) as process:
        client = DebugClient(process)
        yield client
        client.close()


@pytest.fixture
def program(tmp_path):
    (tmp_path / "sums.lst").write_text(PROGRAM, encoding="utf-8")
    return tmp_path / "sums.lst"


def test_a_projects_folder_is_its_main_program_with_its_files(editor, tmp_path):
    (tmp_path / "a8kit.toml").write_text(
        'main = "game.lst"\nfiles = ["N.DAT=n.bin"]\ntarget = "native"'
    )
    (tmp_path / "n.bin").write_bytes(b"*")
    (tmp_path / "game.lst").write_text('10 OPEN #1,4,0,"D:N.DAT":GET #1,N\n20 END\n')
    editor.launch(tmp_path)
    source = {"path": str(tmp_path / "game.lst")}
    editor.ask("setBreakpoints", source=source, breakpoints=[{"line": 2}])
    assert editor.move("configurationDone")[0] == "breakpoint"
    assert editor.variables()["N"]["value"] == "42"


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
    with pytest.raises(MessageHandlingError, match="no program has been launched"):
        editor.ask("next", threadId=1)
    with pytest.raises(MessageHandlingError, match=r"nowhere\.lst"):
        editor.ask("launch", program="nowhere.lst")
    editor.launch(program)
    with pytest.raises(MessageHandlingError, match="variables has bad arguments"):
        editor.ask("variables")
    with pytest.raises(MessageHandlingError, match="no request 'goto'"):
        editor.ask("goto", threadId=1, targetId=1)


def test_the_scopes_show_the_loops_and_the_screen(editor, program):
    editor.launch(program)
    assert editor.ask("threads")["threads"] == [{"id": 1, "name": "BASIC"}]
    editor.ask("setBreakpoints", source={"path": str(program)}, breakpoints=[{"line": 4}])
    frame = editor.move("configurationDone")[1][0]
    scopes = editor.ask("scopes", frameId=frame["id"])["scopes"]
    shown = {it["name"]: editor.variables(it["variablesReference"]) for it in scopes}
    assert [it["value"] for it in shown["Loops"].values()] == ["FOR I=1 TO 3"]
    assert any("♥├" in row["value"] for row in shown["Screen"].values())
    assert editor.ask("dataBreakpointInfo", name="T")["dataId"] == "T"
    assert editor.ask("dataBreakpointInfo", name="A()")["dataId"] is None


def test_a_trapped_error_stops_the_program_if_the_user_asks(editor, tmp_path):
    (tmp_path / "trap.lst").write_text("10 TRAP 20:X=1/0\n20 END\n")
    editor.launch(tmp_path / "trap.lst")
    editor.ask("setExceptionBreakpoints", filters=["trapped"])
    editor.ask("configurationDone")
    stop = editor.event("stopped")
    assert stop["reason"] == "exception"
    assert stop["text"].startswith("trapped error 11 at line 10")
    editor.ask("terminate")
    editor.event("terminated")
    editor.ask("disconnect")
    assert editor.process.wait(60) == 0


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

    children = children_of(editor.process.pid)
    assert children
    editor.process.stdin.close()
    assert editor.process.wait(60) == 0
    eventually(lambda: not any_alive(children))


@pytest.fixture
def launch(editor, tmp_path):
    def launch(text, **arguments):
        (tmp_path / "a.lst").write_text(text)
        editor.launch(tmp_path / "a.lst", **arguments)
        return {"path": str(tmp_path / "a.lst")}

    return launch


def test_a_data_breakpoint_keeps_its_condition_and_what_cannot_be_kept_is_refused(editor, launch):
    source = launch("10 FOR I=1 TO 5:K=I:NEXT I\n")
    wanted = [
        {"dataId": "K", "condition": "I=4"},
        {"dataId": "I", "hitCondition": "3"},
        {"dataId": "I", "accessType": "read"},
        {"dataId": "I", "condition": "I=="},
    ]
    answers = editor.ask("setDataBreakpoints", breakpoints=wanted)["breakpoints"]
    logging = [{"line": 1, "logMessage": "here"}]
    answers += editor.ask("setBreakpoints", source=source, breakpoints=logging)["breakpoints"]
    assert [it["verified"] for it in answers] == [True, False, False, False, False]
    assert editor.move("configurationDone")[0] == "data breakpoint"
    assert editor.variables()["K"]["value"] == "4"


def test_a_move_from_the_console_is_announced_and_outlasts_other_requests(editor, launch):
    launch("10 A=A+1:GOTO 10\n", stopOnEntry=True)
    editor.move("configurationDone")
    editor.ask("evaluate", expression="continue", context="repl")
    assert editor.event("continued")["allThreadsContinued"]
    editor.ask("threads")
    editor.ask("terminate")
    editor.event("terminated")
    editor.ask("disconnect")
    assert editor.process.wait(60) == 0
    assert editor.events == ["initialized", "stopped", "continued", "terminated"]


@pytest.mark.parametrize(("text", "status"), [("10 A=1\n", 0), ("10 A=1/0\n", 1)])
def test_without_debugging_nothing_stops_the_program(editor, launch, text, status):
    source = launch(text, noDebug=True, stopOnEntry=True)
    editor.ask("setBreakpoints", source=source, breakpoints=[{"line": 1}])
    editor.ask("configurationDone")
    assert editor.event("exited")["exitCode"] == status
    assert "stopped" not in editor.events


@pytest.mark.parametrize("collisions", [True, False])
def test_a_launch_option_may_be_false(editor, launch, collisions):
    players = "10 POKE 53248,100:POKE 53249,100:POKE 53261,255:POKE 53262,255\n"
    launch(f"{players}20 FOR I=1 TO 200:NEXT I:C=PEEK(53260):INPUT Z\n", collisions=collisions)
    editor.move("configurationDone")
    assert (editor.variables()["C"]["value"] != "0") == collisions


def test_setting_a_register_reaches_the_cpu_and_not_basic(editor, launch):
    # PLA, LDX #0; then CPX #16 and BNE until it is; STX 212, RTS.
    code = "104,162,0,224,16,208,252,134,212,96"
    poking = "FOR I=0 TO 9:READ B:POKE 1536+I,B:NEXT I"
    source = launch(f"10 X=6:{poking}\n20 Z=USR(1536):Z=Z-256*INT(Z/256)\n30 END:DATA {code}\n")
    editor.ask("setBreakpoints", source=source, breakpoints=[{"line": 2}, {"line": 3}])
    editor.move("configurationDone")
    editor.move("evaluate", expression="wait 2", context="repl")
    scopes = {it["name"]: it["variablesReference"] for it in editor.ask("scopes")["scopes"]}
    registers = {"variablesReference": scopes["Registers"]}
    assert editor.ask("setVariable", name="X", value="$10", **registers)["value"] == "$10"
    with pytest.raises(MessageHandlingError, match="0 to 255"):
        editor.ask("setVariable", name="A", value="256", **registers)
    with pytest.raises(MessageHandlingError, match="only a variable or a register"):
        editor.ask("setVariable", variablesReference=scopes["Loops"], name="1", value="1")
    editor.move("continue")
    assert [editor.variables()[it]["value"] for it in "XZ"] == ["6", "16"]
