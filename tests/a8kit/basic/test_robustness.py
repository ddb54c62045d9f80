"""No input gives a traceback, and none costs much more work than its size."""

import sys
from contextlib import suppress
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from a8kit import A8Error
from a8kit.basic import (
    ProgramError,
    check,
    cross_reference,
    list_atascii,
    list_program,
    read_program,
    renumber,
    tokenize,
)
from a8kit.basic.dialects import dialect_named
from support.basic_programs import random_listing

PROGRAMS = [tokenize(random_listing(seed, lines=5)) for seed in range(20)] + [
    tokenize(random_listing(seed, 5, dialect_named(name)), dialect=name, keep_errors=True)
    for name in ("turbo", "altirra")
    for seed in range(10)
]
EDITS = st.lists(st.tuples(st.floats(0, 1), st.binary(max_size=3)), min_size=1, max_size=4)
PIECES = [
    *'"\\`⟦⟧␣{}$(),:.-E19 \t\n\x9b\xa0é',
    "{$22}",
    '["',
    '"]',
    "\n1 ",
    "AB ",
    "REM",
    "A$",
    "?",
]


def use_in_every_way(data: bytes) -> None:
    try:
        reading = read_program(data, keep_errors=len(data) % 2 == 0)
    except ProgramError as error:
        message = str(error)
    else:
        message = None
        text = list_program(reading.program)
        list_atascii(reading.program)
        if not reading.dialect.is_list_only and not reading.is_damaged:
            assert tokenize(text.encode()) == reading.program
            check(reading, warnings=True)
            cross_reference(reading)
            with suppress(A8Error):
                renumber(reading, force=True)
    with suppress(ProgramError):
        check(read_program(data, tolerant=True), warnings=True)
    assert message is None or message.startswith("<program>")


def overwritten(data: bytes, edits: list[tuple[float, bytes]]) -> bytes:
    for where, new in edits:
        start = int(where * len(data))
        data = data[:start] + new + data[start + (len(new) or 1) :]
    return data


@settings(max_examples=300)
@given(st.sampled_from(PROGRAMS), EDITS)
def test_damaged_tokenized_files(program, edits):
    use_in_every_way(overwritten(program.to_bytes(), edits))


@given(st.sampled_from(PROGRAMS), EDITS, st.sampled_from(["utf-8", "utf-16", "atascii"]))
def test_damaged_listings(program, edits, form):
    data = list_atascii(program) if form == "atascii" else list_program(program).encode(form)
    use_in_every_way(overwritten(data, edits))


@given(st.sampled_from([b"", b"10 ", b"\0\0\0\1", b"\xff\xfe"]), st.binary(max_size=300))
def test_random_bytes(start, rest):
    use_in_every_way(start + rest)


@settings(max_examples=200)
@given(st.lists(st.sampled_from(PIECES), max_size=20))
def test_random_punctuation(pieces):
    use_in_every_way(("10 " + "".join(pieces)).encode())


def calls_made_by(work) -> int:
    """Work, counted in function calls so that a busy machine changes nothing."""
    calls = 0

    def count(_frame, event, _argument):
        nonlocal calls
        calls += event in ("call", "c_call")

    with suppress(ProgramError):
        work()  # Once unwatched, so that imports and caches are not counted.
    previous = sys.getprofile()
    sys.setprofile(count)
    try:
        with suppress(ProgramError):
            work()
    finally:
        sys.setprofile(previous)
    return calls


def calls_to_tokenize(source: str | bytes) -> int:
    return calls_made_by(lambda: tokenize(source))


@pytest.mark.parametrize(
    "line",
    [
        "L={0}:L={0}:GOSUB L:GOSUB L",
        "GOTO 9{0}:RESTORE 9{0}:READ A",
        "DIM A(1):GOSUB {0}:NEXT I:FOR I=1 TO 2:GOTO 1",
        "PROC A:EXEC A:DO :IF B:EXIT :ELSE :LETC=1",
        "GOTO A*{0}:REMA=1",
    ],
)
@pytest.mark.parametrize(
    "tool",
    [
        partial(check, warnings=True),
        cross_reference,
        partial(renumber, step=1, start=2, force=True),
    ],
    ids=["check", "xref", "renumber"],
)
def test_every_tool_works_in_step_with_the_program(tool, line):
    readings = (
        read_program("".join(f"{n} {line.format(n)}\n" for n in range(1, size)))
        for size in (21, 201)
    )
    small, large = (calls_made_by(partial(tool, reading)) for reading in readings)
    assert small < large <= 11 * small


def test_ten_times_the_lines_take_at_most_twelve_times_the_work():
    texts = [line.partition(b" ")[2] for line in random_listing(0, 100).split(b"\x9b")[:-1]]
    small, large = (
        calls_to_tokenize(b"".join(b"%d %b\x9b" % line for line in enumerate(texts * copies)))
        for copies in (1, 10)
    )
    assert small < large <= 12 * small


@pytest.mark.parametrize(
    "opening", ["(", "NOTA(", "-A(", "A$(", "LEN(A$(", "USR(", "NOTA$(", "NOTA$(A,"]
)
@pytest.mark.parametrize("statement", ["A=", "? ", "LIST "])
@pytest.mark.parametrize("is_closed", [True, False])
def test_nesting_does_not_make_the_work_grow_exponentially(statement, opening, is_closed):
    """Each level that was read twice would double the work: 8 times for three more levels."""
    closing = ")" * opening.count("(") * is_closed
    shallow, deep = (
        calls_to_tokenize(f"10 {statement}{opening * n}1{closing * n}@") for n in (3, 6)
    )
    assert deep <= 4 * shallow


def test_a_line_of_bracketed_strings_is_not_parsed_again_for_each():
    few, many = (calls_to_tokenize("10 " + '?["A"]:' * n + "END") for n in (4, 40))
    assert many <= 12 * few
