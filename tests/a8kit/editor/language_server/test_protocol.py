"""`a8kit lsp` as an editor meets it: a process of its own, over the real protocol."""

import json
import os
import subprocess
import sys

import pytest
from lsprotocol import types
from pygls.exceptions import JsonRpcException

from support.editor import Editor
from support.processes import A8KIT

GAME = """\
; a comment
10 DIM A$(5),A(3):A=1:KEY=764:MENU=100
20 GOSUB 100:GOSUB MENU:A(A)=PEEK(KEY):A$="A"
30 POKE 710,A:END
90 REM ** SHOW THE MENU **
100 ? A$;A(1):SHOWN=1:RETURN
"""
SOURCE = """\
' A game
x = 1
exec Draw, x
gosub Beep
end
# Beep
return
proc Draw, x; y
y = x
if y
? y
endif
endproc
"""
EVERYWHERE = types.ReferenceContext(include_declaration=True)
START = types.Range(types.Position(0, 0), types.Position(0, 0))


@pytest.fixture(scope="module")
def running(tmp_path_factory):
    editor = Editor(tmp_path_factory.mktemp("editor"))
    yield editor
    editor.quit()


@pytest.fixture
def editor(running, tmp_path):
    running.folder = tmp_path / "my présent"
    running.folder.mkdir()
    yield running
    running.close_all()


def renamed(editor, cursor, new, name="a.bas"):
    changes = editor.ask("rename", cursor, name, new_name=new).changes
    return editor.edited(changes[editor.uri(name)], name)


def coloured(editor):
    data = editor.ask("semanticTokens/full").data
    legend = editor.capabilities.semantic_tokens_provider.legend.token_types
    line = column = 0
    for down, across, length, kind, _ in zip(*[iter(data)] * 5, strict=True):
        line, column = line + down, across + (0 if down else column)
        where = types.Range(types.Position(line, column), types.Position(line, column + length))
        yield editor.at(where), legend[kind]


def test_findings_come_and_go_as_you_type(editor):
    assert editor.open(GAME) == []
    assert editor.type("GOSUB 100", "GOSUB 101") == [("missing-line", "101")]
    assert [rule for rule, _ in editor.type("GOSUB 101", "GOSUB 100+")] == ["syntax"]
    assert editor.type("100+", "100") == []


@pytest.mark.parametrize("encoding", ["utf-16", "utf-8"])
def test_positions_after_graphics_characters(tmp_path, encoding):
    editor = Editor(tmp_path, "--stdio", encoding=encoding)
    text = '10 ? "♥🮂⟦🮇A⟧{$9B}\x0c\x1c";:N=1:GOTO 99\r\n20 ? "🮂";N\r\n'
    assert ("missing-line", "99") in editor.open(text)
    assert editor.type("99", "20") == []
    assert renamed(editor, ":|N=", "SUM") == editor.texts["a.bas"].replace("N", "SUM")
    assert [word for word, _ in coloured(editor)][-4:] == ["20", "?", '"🮂"', "N"]
    editor.quit()


@pytest.mark.parametrize(
    ("text", "cursor", "line", "word"),
    [
        (GAME, "GOSUB 1|00", 5, "100"),
        (GAME, "GOSUB |MENU", 5, "100"),
        (GAME, "? A|$", 1, "A$"),
        (GAME, "PEEK(KEY|)", 1, "KEY"),
        ("10 EXEC GO:END\n20 PROC GO\n30 ENDPROC\n", "EXEC |GO", 1, "GO"),
        (SOURCE, "gosub |Beep", 5, "Beep"),
        (SOURCE, "exec |Draw", 7, "Draw"),
        (SOURCE, "y = |x", 7, "x"),
    ],
)
def test_definition(editor, text, cursor, line, word):
    assert editor.open(text) == []
    where = editor.ask("definition", cursor).range
    assert (where.start.line, editor.at(where)) == (line, word)


def test_references(editor):
    editor.open(GAME)
    found = editor.ask("references", "|100 ?", context=EVERYWHERE)
    assert [editor.at(each.range) for each in found] == ["100", "MENU", "100"]
    found = editor.ask("references", "|A=1", context=types.ReferenceContext(False))
    assert [each.range.start.line for each in found] == [2, 3]
    assert len(editor.ask("documentHighlight", "|A=1")) == 3


def test_rename_tells_numbers_strings_and_arrays_apart(editor):
    editor.open(GAME)
    assert renamed(editor, "|A$(5)", "NAME") == GAME.replace("A$", "NAME$")
    assert renamed(editor, "|A(3)", "ROW") == GAME.replace("A(", "ROW(")
    assert editor.at(editor.ask("prepareRename", "|A(3)")) == "A"


def test_rename_reaches_into_a_half_typed_line(editor):
    editor.open('10 N=1\n20 ? "N";N+\n')
    assert renamed(editor, "|N=1", "M") == '10 M=1\n20 ? "N";M+\n'


def test_rename_in_a_source_keeps_to_the_procedure(editor):
    editor.open(SOURCE)
    assert renamed(editor, "y = |x", "w") == SOURCE.replace("x;", "w;").replace("= x", "= w")
    assert renamed(editor, "exec |Draw", "Paint_It") == SOURCE.replace("Draw", "Paint_It")


@pytest.mark.parametrize(
    ("new", "reason"),
    [
        ("KEY", "already has a variable KEY"),
        ("PRINTER", "taken for a keyword"),
        ("NOTA", "row 3"),
        ("MY_A", "can't be the name"),
        ("A$", "can't be the name"),
        ("", "can't be the name"),
    ],
)
def test_a_rename_that_would_change_the_program_is_refused(editor, new, reason):
    editor.open(GAME)
    with pytest.raises(JsonRpcException, match=reason):
        renamed(editor, "|A=1", new)


def test_an_included_file_is_a_part_of_its_program(editor):
    main = 'dim n$(5)\nexec Greet\nend\n$include "lib.bas"\n'
    (editor.folder / "main.bas").write_text(main)
    (editor.folder / "lib.bas").write_text("not what the editor has")
    assert editor.open('proc Greet\nn$ = "HI"\nendproc\n', "lib.bas") == []
    assert editor.ask("definition", "|n$", "lib.bas").uri == editor.uri("main.bas")
    changes = editor.ask("rename", "|Greet", "lib.bas", new_name="Hail").changes
    assert set(changes) == {editor.uri("main.bas"), editor.uri("lib.bas")}
    assert editor.type("n$", "m$", "lib.bas")[0] == ("missing-dim", "m$")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_rename_edits_a_closed_file_as_it_is_now(editor, encoding):
    (editor.folder / "part.txt").write_text("print 1\nprint score\n")
    editor.open('score=1\n$include "part.txt"\n')
    (editor.folder / "part.txt").write_text("print 22;score\n", encoding=encoding)
    [edit] = editor.ask("rename", "s|core", new_name="total").changes[editor.uri("part.txt")]
    assert (edit.range.start.line, edit.range.start.character) == (0, len("print 22;"))


def test_rename_leaves_a_closed_atascii_file_alone(editor):
    (editor.folder / "part.txt").write_bytes(b"print score\x9b")
    editor.open('score=1\n$include "part.txt"\n')
    with pytest.raises(JsonRpcException, match="is in ATASCII"):
        editor.ask("rename", "s|core", new_name="total")


def test_outline(editor):
    editor.open(GAME)
    *variables, routine = editor.ask("documentSymbol")
    assert [each.name for each in variables] == ["A$", "A()", "A", "KEY", "MENU"]
    assert (routine.name, routine.children[0].name) == ("100 SHOW THE MENU", "SHOWN")
    editor.open(SOURCE)
    assert [each.name for each in editor.ask("documentSymbol")] == ["X", "Beep", "Draw"]


@pytest.mark.parametrize(
    ("typed", "offered", "not_offered"),
    [
        ("40 GR", "GRAPHICS", "DPOKE"),
        ("40 A=SH", "SHOWN", "SH"),
        ("40 A=1+", "PEEK", "POKE"),
        ("40 ON A GOTO 10,", "100", "PRINT"),
        ("40 POKE C", "764 CH", "PRINT"),
        ("40 DPOKE 1,1:RE", "REPEAT", "PEEK"),
    ],
)
def test_completion(editor, typed, offered, not_offered):
    editor.open(GAME.replace("30 POKE", f"{typed}\n50 POKE"))
    if "DPOKE" in typed:
        editor.type("50 POKE", "50 DPOKE 1,1\n51 DPOKE")
    labels = [item.label for item in editor.ask("completion", f"{typed}|\n").items]
    assert offered in labels
    assert not_offered not in labels


def test_nothing_is_offered_in_text(editor):
    editor.open(GAME)
    for cursor in ('"A|"', "SHOW| THE", "; a co|", "\n3|0"):
        assert not editor.ask("completion", cursor).items


@pytest.mark.parametrize(
    ("cursor", "words"),
    [
        ("PEEK(|KEY)", "764 ($02FC) is **CH**: the last key"),
        ("POKE 7|10", "**COLOR2**"),
        ("|POKE", "POKE address,byte"),
        ("GOSUB |100", "100 ? A$;A(1)"),
        ("? |A$", "a string"),
    ],
)
def test_hover(editor, cursor, words):
    editor.open(GAME)
    assert words in editor.ask("hover", cursor).contents.value


def test_colours_follow_the_parser(editor):
    editor.open("; note\n10FORI=1TOB:?LEN(S$)ORI:GOTO10:REM X\n")
    assert " ".join(f"{word}/{kind[:3]}" for word, kind in coloured(editor)) == (
        "; note/com 10/enu FOR/key I/var 1/num TO/key B/var ?/key LEN/fun S$/var OR/key I/var "
        "GOTO/key 10/enu REM X/com"
    )


def renumbering(editor):
    (action,) = editor.ask("codeAction", range=START, context=types.CodeActionContext([]))
    return action


def test_renumbering(editor):
    editor.open("; mine\n1 GOSUB 7:END\n7 RETURN\n")
    edits = renumbering(editor).edit.changes[editor.uri("a.bas")]
    assert editor.edited(edits) == "; mine\n10 GOSUB 20:END\n20 RETURN\n"


@pytest.mark.parametrize(
    ("text", "fixed"),
    [
        ("10 END\n20 G0TO 10\n", "10 END\n20 GOTO 10\n"),
        ("MK 130 TRAP 160\nIJ 160 CLOSE #I:END\n", "MK 130 TRAP 160\nIJ 160 CLOSE #1:END\n"),
    ],
)
def test_a_slip_has_a_quick_fix(editor, text, fixed):
    editor.open(text)
    place = types.Position(1, 4)
    context = types.CodeActionContext([], [types.CodeActionKind.QuickFix])
    (action,) = editor.ask("codeAction", range=types.Range(place, place), context=context)
    assert editor.edited(action.edit.changes[editor.uri("a.bas")]) == fixed


def test_a_computed_target_stops_renumbering_and_says_so(editor):
    editor.open("1 INPUT N:GOTO N*2\n")
    action = renumbering(editor)
    command = types.ExecuteCommandParams(action.command, action.arguments)
    editor.request(types.WORKSPACE_EXECUTE_COMMAND, command)
    assert "line 1 computes a line number" in editor.messages[0]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            '; c\n20 g.10\n10 pr."⟦A⟧":x = 1\n30 ?(\n',
            '; c\n20 GOTO 10\n10 PRINT "⟦A⟧":X=1\n30 ?(\n',
        ),
        ("10 DO\n20 CLS\n30 LOOP\n", "10 DO\n20   CLS\n30 LOOP\n"),
        (
            "  do\n' why\nif a ' so\nb = 1\n else\nb = 2\nendif\nloop\n",
            "do\n  ' why\n  if a ' so\n    b = 1\n  else\n    b = 2\n  endif\nloop\n",
        ),
    ],
)
def test_formatting(editor, text, expected):
    editor.open(text)
    edits = editor.ask("formatting", options=types.FormattingOptions(2, insert_spaces=True))
    assert editor.edited(edits) == expected


def test_formatting_some_lines(editor):
    editor.open("10 a=1\n20 a=2\n30 a=3\n")
    where = types.Range(types.Position(1, 0), types.Position(2, 0))
    edits = editor.ask("rangeFormatting", range=where, options=types.FormattingOptions(2, True))
    assert editor.edited(edits) == "10 a=1\n20 A=2\n30 a=3\n"


def test_a_file_that_is_not_text_says_what_to_do(editor):
    editor.open('10 ? "HI"\ufffd20 END\ufffd')
    (finding,) = editor.published[editor.uri("a.bas")].diagnostics
    assert "a8kit list" in finding.message


def test_the_dialect_can_be_named(editor, tmp_path):
    turbo = "10 REPEAT\n20 UNTIL 1\n"
    assert editor.open(turbo) == []
    strict = Editor(tmp_path, "--dialect", "atari")
    assert "syntax" in [rule for rule, _ in strict.open(turbo)]
    strict.quit()


def test_the_server_ends_when_its_input_does():
    assert subprocess.run([A8KIT, "lsp"], input=b"", timeout=60).returncode == 0


@pytest.mark.posix
def test_the_server_ends_with_the_editor_though_its_input_stays_open():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with (
        subprocess.Popen([sys.executable, "-c", "input()"], **pipes) as editor,
        subprocess.Popen([A8KIT, "lsp"], **pipes) as server,
    ):
        params = {"processId": editor.pid, "capabilities": {}}
        body = json.dumps({"jsonrpc": "2.0", "id": 1, "method": "initialize", "params": params})
        os.write(server.stdin.fileno(), f"Content-Length: {len(body)}\r\n\r\n{body}".encode())
        assert server.stdout.readline().startswith(b"Content-Length")
        assert server.poll() is None
        editor.kill()
        editor.wait()
        assert server.wait(60) == 1


def test_other_commands_do_not_import_pygls():
    script = "import sys, a8kit.cli.lsp; sys.exit('pygls' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", script]).returncode == 0


def test_an_editor_that_declares_nothing_gets_the_plainest_forms(tmp_path):
    editor = Editor(tmp_path, is_plain=True)
    editor.open("1 GOSUB 7:POKE 764,255:END\n7 A=1:RETURN\n")
    symbols = editor.ask("documentSymbol")
    assert [(it.name, it.container_name) for it in symbols] == [("7", None), ("A", "7")]
    hover = editor.ask("hover", "PO|KE").contents
    assert hover.kind == types.MarkupKind.PlainText
    assert "is CH: " in hover.value
    assert not {"`", "*"} & set(hover.value)
    command = renumbering(editor)
    execution = types.ExecuteCommandParams(command.command, command.arguments)
    editor.request(types.WORKSPACE_EXECUTE_COMMAND, execution)
    [edit] = editor.applied
    assert editor.edited(edit.changes[editor.uri("a.bas")]).startswith("10 GOSUB 20:")
    editor.quit()


@pytest.mark.parametrize(("shuts_down", "status"), [(True, 0), (False, 1)])
def test_exit_without_shutdown_is_a_failure(shuts_down, status):
    messages = [
        {"id": 1, "method": "initialize", "params": {"processId": None, "capabilities": {}}},
        *([{"id": 2, "method": "shutdown"}] if shuts_down else []),
        {"method": "exit"},
    ]
    bodies = (json.dumps({"jsonrpc": "2.0", **it}).encode() for it in messages)
    sent = b"".join(b"Content-Length: %d\r\n\r\n%b" % (len(it), it) for it in bodies)
    assert subprocess.run([A8KIT, "lsp"], input=sent, capture_output=True).returncode == status


CONSTANTS = """\
$define size = 2 * 20
$if 0
? @size
$endif
size = @size : poke @consol, size
data @size
"""


def test_a_constant_is_explained_found_and_renamed(editor):
    assert editor.open(CONSTANTS) == []
    assert "`@SIZE` is 40." in editor.ask("hover", "= @si|ze").contents.value
    assert "53279 ($D01F) is **CONSOL**" in editor.ask("hover", "@con|sol").contents.value
    assert editor.ask("definition", "= @si|ze").range.start == types.Position(0, 8)
    assert ("@size", "macro") in list(coloured(editor))
    expected = CONSTANTS.replace("@size", "@width").replace("define size", "define width")
    assert renamed(editor, "= @si|ze", "width") == expected


def test_constants_and_directives_are_offered(editor):
    editor.open(CONSTANTS)
    assert {"SIZE", "HPOSP0"} < {it.label for it in editor.ask("completion", "= @|size").items}
    assert "picture" in {it.label for it in editor.ask("completion", "$|endif").items}
