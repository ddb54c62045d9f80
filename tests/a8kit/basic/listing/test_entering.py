"""A listing on its way to a disk, for ENTER."""

import pytest

from a8kit.basic import ProgramError
from a8kit.basic.listing.entering import ready_to_enter


def entered(source: str | bytes) -> tuple[list[str], list[str]]:
    data, warnings = ready_to_enter(source.encode() if isinstance(source, str) else source, "in")
    return data.decode("latin-1").split("\x9b")[:-1], [each.rule for each in warnings]


@pytest.mark.parametrize(
    ("source", "lines"),
    [
        (
            '10 pr."hi":data a,b\n20\tif a then rem "x',
            ['10 PR."hi":DATA a,b', '20 IF A THEN REM "x'],
        ),
        (b'10 print "\xc1"\x9b', ['10 PRINT "\xc1"']),
        ("10 end\r\n".encode("utf-16"), ["10 END"]),
        ("; note\n```\n  MK 130 trap 160\n// x\nREADY\n```", ["130 TRAP 160"]),
        ("20 end\n10 stop\n30\npoke 82,0:run", ["20 END", "10 STOP", "30", "POKE 82,0:RUN"]),
        ('10 ?["{up}"]', ['10 ?"\x1c"']),
        ('10 cls:?"{$22}"', ['10 CLS:?""""']),
    ],
)
def test_it_is_read_as_tokenize_reads_it_and_keeps_what_enter_needs(source, lines):
    assert entered(source) == (lines, [])


def test_what_the_machine_will_refuse_is_warned_of():
    assert entered(f"10 a=(\n20 end\n30 end{' ' * 250}:end")[1] == ["syntax", "limit"]


@pytest.mark.parametrize("code", ["{$22}", "{$9B}"])
def test_what_enter_cannot_take_is_an_error(code):
    with pytest.raises(ProgramError, match="in:1:7: ENTER can't take"):
        entered(f'10 ? "{code}"')


@pytest.mark.parametrize(
    "text", ["Dear reader,", "10  *=$1000\n20  LDA #1\n30  RTS", "1 egg\n2 hams", ""]
)
def test_other_text_is_left_to_the_caller(text):
    assert ready_to_enter(text.encode(), "in") is None
