"""The ways to name a file."""

import pytest

from a8kit.files.spec import FileSpec


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("p.lst", ("p.lst", None, None)),
        ("missing:X", ("missing:X", None, None)),
        ("d.atr:GAME.BAS", ("d.atr", "GAME.BAS", None)),
        ("d.atr:D:GAME.BAS", ("d.atr", "D:GAME.BAS", None)),
        ("new.bas=d.atr:OLD", ("d.atr", "OLD", "NEW.BAS")),
        ("a=b", ("a=b", None, None)),
        ("d.atr:b", ("d.atr:b", None, None)),
        ("d.atr:b:X", ("d.atr:b", "X", None)),
        ("dir/x=p.lst", ("p.lst", None, "DIR/X")),
        ("./x=p.lst", ("./x=p.lst", None, None)),
    ],
)
def test_each_form(tmp_path, monkeypatch, text, expected):
    monkeypatch.chdir(tmp_path)
    for name in ("p.lst", "d.atr", "a=b", "d.atr:b"):
        (tmp_path / name).touch()
    spec = FileSpec.parse_renamed(text)
    assert spec == expected
    assert FileSpec.parse_renamed(str(spec)) == spec


def test_a_relative_path_counts_from_the_folder_given(tmp_path):
    (tmp_path / "d.atr").touch()
    assert FileSpec.parse_renamed("A=d.atr:B", tmp_path) == (str(tmp_path / "d.atr"), "B", "A")
