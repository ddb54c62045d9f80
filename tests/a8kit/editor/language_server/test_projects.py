"""The server and a project's a8kit.toml."""

from pathlib import Path

import pytest
from lsprotocol import types

from support.editor import Editor


@pytest.fixture
def editor(tmp_path):
    (tmp_path / "game" / "parts" / "sound").mkdir(parents=True)
    (tmp_path / "game" / "a8kit.toml").write_text('main = "main.txt"')
    (tmp_path / "game" / "main.txt").write_text('$include "parts/sound/beep.txt"\n# Done\nend\n')
    (tmp_path / "game" / "parts" / "sound" / "beep.txt").write_text("goto Done\n")
    started = Editor(tmp_path / "game")
    yield started
    started.quit()


def about(editor, name):
    answer = editor.request("a8kit/program", {"uri": editor.uri(name)})
    return Path(answer.program).name, answer.isSource


def save_settings(editor, text):
    (editor.folder / "a8kit.toml").write_text(text)
    change = types.FileEvent(editor.uri("a8kit.toml"), types.FileChangeType.Changed)
    editor.client.workspace_did_change_watched_files(types.DidChangeWatchedFilesParams([change]))


def test_a_part_is_checked_with_the_main_program_however_deep_it_lies(editor):
    assert editor.open("goto Done\n", "parts/sound/beep.txt") == []


def test_it_says_what_to_run(editor):
    editor.open("10 END\n", "scratch.lst")
    assert about(editor, "scratch.lst") == ("scratch.lst", False)
    assert about(editor, "parts/sound/beep.txt") == ("main.txt", True)
    assert about(editor, "notes.txt") == about(editor, "") == ("main.txt", False)


def test_the_target_counts_from_when_it_is_saved(editor):
    assert editor.open("10 TRACE\n20 REPEAT :UNTIL 1\n") == []
    save_settings(editor, 'target = "atari"')
    assert [text for _, text in editor.type("1\n", "2\n")] == ["TRACE"]


def test_a_mistake_is_shown_in_the_settings(editor):
    save_settings(editor, '\nmian = "main.txt"')
    editor.open("10 END\n")
    editor.type("END", "STOP")
    (found,) = editor.published[editor.uri("a8kit.toml")].diagnostics
    assert (found.range.start.line, "did you mean main?" in found.message) == (1, True)


def test_an_include_from_outside_is_a_mistake(editor, tmp_path):
    (tmp_path / "outside.txt").write_text("print 1\n")
    assert [rule for rule, _ in editor.open('$include "../outside.txt"\nend\n')] == ["directive"]
