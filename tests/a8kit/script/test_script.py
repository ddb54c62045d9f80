"""Reading the scripts of `a8kit run`, and what each step does."""

from contextlib import nullcontext

import pytest

from a8kit import A8Error, RunError
from a8kit.script.parsing import parse_step, read_script


@pytest.fixture
def script(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)

    def read(text):
        (tmp_path / "s.txt").write_bytes(text if isinstance(text, bytes) else text.encode())
        return read_script("s.txt")

    return read


@pytest.mark.parametrize(
    ("line", "typed"),
    [
        ("enter two  words", "two  words"),
        ("  ENTER\t PRINT #6  ", "PRINT #6"),
        ('enter " A # B"', " A # B"),
        ('enter "42"  # the answer', "42"),
        ('enter ""HI""', '"HI"'),
        ('enter RUN "D:X"', 'RUN "D:X"'),
        ("enter", ""),
        ("type ⟦A⟧♥\npress #\npress return # done", "⟦A⟧♥#"),
    ],
)
def test_text_is_the_rest_of_the_line(atari, start, script, line, typed):
    start("10 DIM A$(40):INPUT A$")
    for step in script(line):
        step.run(atari)
    assert atari.vars["A$"] == typed


def test_controls_waits_and_dictation(atari, start, script, tmp_path):
    start(
        "10 IF STICK(1)=11 THEN LEFT=LEFT+1",
        "20 IF STRIG(0)=0 THEN FIRE=FIRE+1",
        '30 IF PEEK(53279)=6 THEN PRINT "ROLLED ";RND(0)*8:END',
        "40 GOTO 10",
    )
    steps = script(
        "wait for input\nstick left port 2\nfire for 20\nwait 3 frames\nrnd .5\npress START for 5\n"
        "match ROLLED [34]\nwait for prompt\nscreenshot end.png"
    )
    for step in steps:
        step.run(atari)
    assert (atari.vars["LEFT"], atari.vars["FIRE"] > 5) == (1, True)
    assert (tmp_path / "end.png").read_bytes().startswith(b"\x89PNG")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_script_as_any_editor_saves_it(script, encoding, end):
    steps = script(f"# ♥{end}{end}expect ♥{end}fire".encode(encoding))
    assert [step.place for step in steps] == ["s.txt:3", "s.txt:4"]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("jump", "there is no step 'jump': use type, enter"),
        ("type", "text to type is missing"),
        ("type café", "no character 'é'"),
        ('enter "open', "must end with one"),
        ("enter 5  # five", "part of the text, or a comment"),
        ("expect", "text to wait for is missing"),
        ("expect “HI”", "never shows the character '“'"),
        ("match (", "not a regular expression"),
        ("press ENTER", "no key is called 'ENTER'"),
        ("press A B", "press takes one key"),
        ("press BREAK for 5", "can be pressed, but not held"),
        ("stick sideways", "no direction 'sideways'"),
        ("stick up port 5", "port must be 1 to 4"),
        ("paddle 0 229", "a value from 0 to 228"),
        ("fire twice", "only 'port N' and 'for FRAMES' may follow"),
        ("wait 1.5", "frames must be 1 to 10000000, not '1.5'"),
        ("wait 2 seconds", "wait takes a number of frames"),
        ("output smell=0123abcd", "output takes checksums"),
        ("watch closely", "watch stands alone"),
        ("rnd 1", "not including 1"),
        ("screenshot notes.txt", "ends in .png"),
        ("screenshot ../out.png", "outside the current folder"),
        ("screenshot none/out.png", "no such folder"),
    ],
)
def test_a_bad_line_is_named(script, line, message):
    with pytest.raises(A8Error, match=f"^s.txt:2: .*{message}"):
        script(f"fire\n{line}\n")


def test_all_bad_lines_are_named_together_up_to_a_limit(script):
    with pytest.raises(A8Error) as caught:
        script("oops\nfire\n" * 50)
    places = [line.split(": ")[0] for line in str(caught.value).splitlines()]
    assert places == [f"s.txt:{number}" for number in range(1, 40, 2)]


@pytest.mark.parametrize(
    ("data", "message"),
    [
        (b"# nothing\n", "has no steps"),
        (b"fire\ntype \xe9", "s.txt:2: this is not UTF-8"),
        (b"\n" * 1_048_577, "the limit for a script is 1,048,576 bytes"),
    ],
    ids=["empty", "latin-1", "huge"],
)
def test_a_file_that_is_no_script(script, data, message):
    with pytest.raises(A8Error, match=message):
        script(data)


def test_the_stick_and_the_trigger_are_held_together(atari, start, script):
    start("10 IF STICK(1)+STRIG(1)*16<>14 THEN 10", '20 PRINT "BOTH"')
    for step in script("wait for input\nstick up fire port 2 for 20\nwait for prompt"):
        step.run(atari)
    assert "BOTH" in atari.screen


@pytest.mark.parametrize(
    ("check", "failure"),
    [
        ('expect "14" whole # a card', None),
        ('expect "GOT 7" whole', None),
        ('expect "4"', None),
        *((f'expect "{it}" whole', f"expected '{it}', whole") for it in ("4", "1", "2", "5", "GO")),
        ("rows # the end\n|  14 -2 5.5\n|\n|  GOT 7.", None),
        ("rows\n|  14 -2 5.5\n|  GOT 7.", "expected the row"),
        ("rows\n|  14 -2 5.5\n|\n| GOT 7.", "the row ' GOT 7.', but row 2 .* is '  GOT 7.'"),
    ],
)
def test_whole_numbers_and_whole_rows(atari, start, script, check, failure):
    start('10 PRINT "14 -2 5.5":PRINT:PRINT "GOT 7.":INPUT A')
    [step] = script(check)
    with pytest.raises(RunError, match=failure) if failure else nullcontext():
        step.run(atari)


@pytest.mark.parametrize("text", ["stick up fire", "rows", "rows\n|", "rows 3\n|A", "fire\n|A"])
def test_a_step_that_is_incomplete_is_refused(script, text):
    with pytest.raises(A8Error, match=r"s\.txt:[12]: (say how long|rows stands|there is no step)"):
        script(text)


@pytest.mark.parametrize(
    "line",
    [
        'type "A B"',
        'enter ""',
        "press START for 9",
        "stick up-left fire port 2 for 20",
        "fire port 2",
        "paddle 0 114",
        'expect "4" whole',
        'match "A+"',
        "rows\n|ONE\n| TWO",
        "watch",
        "output",
        "output text=0123abcd sound=00000000 within 600 ignore row 0, file D1:SCORES",
        "stick up fire port 2 until output graphics=0123abcd within 90",
        "wait 5",
        "wait for prompt",
        "rnd 0 0.123456789",
        "seed 7",
        "assert A=1",
        "poke 752,1",
    ],
)
def test_a_step_is_written_as_it_is_read(line):
    assert "\n".join(parse_step(line).script_lines()) == line
