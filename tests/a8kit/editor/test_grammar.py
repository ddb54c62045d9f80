"""The extension's TextMate grammar keeps up with the dialects' tables."""

import json
import re
from pathlib import Path

import pytest

from a8kit.basic.dialects import all_dialects

EXTENSION = Path(__file__).parents[3] / "tools" / "vscode"


def first_scope(text):
    """The scope of the first rule that matches the whole text."""
    [entry] = json.loads((EXTENSION / "package.json").read_text())["contributes"]["grammars"]
    grammar = json.loads((EXTENSION / entry["path"]).read_text())
    assert grammar["scopeName"] == entry["scopeName"]
    rule = next(it for it in grammar["patterns"] if re.fullmatch(it.get("match", "(?!)"), text))
    return rule.get("captures", {"1": rule})["1"]["name"]


@pytest.mark.parametrize("dialect", [it for it in all_dialects() if not it.is_list_only])
def test_each_word_is_coloured_as_one(dialect):
    words = [row.name for row in dialect.statements.values() if row.action != "error"]
    words += [row.spelling for row in dialect.operators.values() if row.name != "EOL"]
    scopes = {word: first_scope(word.lower()) for word in words if word.rstrip("$").isalpha()}
    assert [word for word, scope in scopes.items() if scope.startswith("variable")] == []


def test_a_name_that_starts_with_a_keyword_is_a_variable():
    assert first_scope("remaining") == first_scope("printed$") == "variable.other.atari-basic"
