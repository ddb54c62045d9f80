"""Tokenized files as they are found."""

import struct

import pytest

from a8kit.basic import (
    Line,
    Program,
    ProgramError,
    Statement,
    check,
    cross_reference,
    list_program,
    read_program,
    renumber,
    tokenize,
)
from support.basic_programs import errors_of, listed

SOURCE = ["10 DIM NAME$(9),T(3)", '20 NAME$="X":V1=1', "30 T(V1)=2", "40 END"]
PROGRAM = tokenize("\n".join(SOURCE))
SAVED = PROGRAM.to_bytes()
NAMES = slice(14, SAVED.index(b"\0", 14))
ONE = "0e400100000000"


def start_of(number: int) -> int:
    return next(SAVED.index(line.to_bytes()) for line in PROGRAM.lines if line.number == number)


def patched(offset: int, data: bytes) -> bytes:
    return SAVED[:offset] + data + SAVED[offset + len(data) :]


def shifted(data: bytes, *amounts: int) -> bytes:
    pointers = struct.unpack_from("<6H", data, 2)
    return struct.pack("<7H", 0, *map(sum, zip(pointers, amounts, strict=True))) + data[14:]


def read(data: bytes) -> tuple[list[str], list[str]]:
    reading = read_program(data)
    return listed(reading.program), [warning.rule for warning in reading.warnings]


def extended(*statements: str) -> bytes:
    """A file with one line for each statement in hex, and the variable A."""
    lines = [
        Line(10 * n, (Statement(data[0], data[1:] + b"\x16", ""),))
        for n, data in enumerate(map(bytes.fromhex, statements), 1)
    ]
    return Program(tuple(lines), ("A",)).to_bytes()


@pytest.mark.parametrize(
    "data",
    [
        shifted(SAVED, *[0x30] * 6) + b"junk" * 12,
        SAVED + b"\x1a" * 50,
        patched(NAMES.stop + 1, b"\x81\x00\x00\x00\x01\x00\x09\x00"),
        patched(len(SAVED) - 4, b"\0"),
    ],
    ids=["rev. B padding", "transfer padding", "saved after a run", "direct line's length spoilt"],
)
def test_harmless_differences_pass_in_silence(data):
    assert read(data) == (SOURCE, [])


@pytest.mark.parametrize(
    "data",
    [
        patched(14, b"\x9b" * len(SAVED[NAMES])),
        patched(14, bytes(len(SAVED[NAMES]))),
        shifted(SAVED[:14] + SAVED[NAMES.stop :], 0, *[-len(SAVED[NAMES])] * 5),
    ],
    ids=["line ends", "zeros", "no table"],
)
def test_protected_names_are_rebuilt_with_their_types(data):
    assert read(data) == (
        ["10 DIM V1$(9),V2(3)", '20 V1$="X":V3=1', "30 V2(V3)=2", "40 END"],
        ["protected"],
    )
    assert tokenize(list_program(read_program(data).program)).lines == PROGRAM.lines


def test_sound_names_are_kept_and_not_reused():
    assert read_program(patched(14, b"?")).program.variables == ("V2$", "T(", "V1")


def test_names_that_are_all_the_same_are_told_apart():
    data = tokenize("10 A=B+C").to_bytes().replace(b"\xc1\xc2\xc3", b"\xc1\xc1\xc1")
    assert read(data) == (["10 A=V1+V2"], ["protected"])


def test_a_false_line_length_is_mended():
    assert read(patched(start_of(20) + 2, b"\0")) == (SOURCE, ["protected"])


def test_a_file_cut_anywhere_gives_its_whole_lines():
    for size in range(2, len(SAVED)):
        whole = [
            text
            for text, line in zip(SOURCE, PROGRAM.lines, strict=True)
            if start_of(line.number) + line.size <= size
        ]
        if whole:
            assert read(SAVED[:size]) == (whole, ["damaged"])
        else:
            assert errors_of(SAVED[:size])[0].rule in ("damaged", "format")


def test_the_lines_after_a_spoilt_one_are_saved():
    reading = read_program(patched(start_of(20) + 3, b"\xff" * 8))
    assert listed(reading.program) == [SOURCE[0], *SOURCE[2:]]
    assert "after line 10, are lost" in reading.warnings[0].message
    assert reading.is_damaged


def test_lines_out_of_order_are_damage():
    assert read(patched(start_of(30), b"\x05"))[1] == ["damaged"]


def test_turbo_basic_is_listed():
    data = extended("3c", f"38 0d 411536000000 12 80 61 {ONE}", "54", "3d 80 22 67")
    assert read_program(data).program.dialect == "Turbo-BASIC XL"
    assert read(data) == (
        ["10 REPEAT", "20 DPOKE $0600,A MOD 1", "30 " + "-" * 30, "40 UNTIL A=%1"],
        [],
    )


def test_basic_xl_is_listed_and_not_misread_as_turbo():
    data = extended("38 80", "54", f"20 66 0f0141 3c {ONE} 2c", "39")
    assert read_program(data).program.dialect == "BASIC XL/XE"
    assert read(data) == (["10 WHILE A", "20 LVAR", '30 PRINT LEFT$("A",1)', "40 ENDWHILE"], [])
    for tool in (check, cross_reference, renumber):
        with pytest.raises(ProgramError, match="can only be listed"):
            tool(read_program(data))


def test_a_named_dialect_settles_a_doubt_but_loses_no_line():
    data = extended(f"36 80 2d 64 3a {ONE} 2c")
    assert listed(read_program(data, dialect="xl").program) == ["10 A=TAB(1)"]
    assert read_program(data, dialect="turbo").warnings == ()
    assert "it is Turbo-BASIC XL" in errors_of(data, dialect="atari")[0].message


def test_basic_a_plus_is_known_by_the_token_of_its_save_command():
    data = shifted(SAVED[:-6] + b"\x00\x80\x0a\x0a\x1d\x0f\x02D:\x16", 0, 0, 0, 0, 0, 4)
    assert "BASIC A+" in errors_of(data)[0].message


def test_a_function_is_told_by_the_type_of_its_argument():
    assert read(extended("20 5c 3a 0f0141 2c"))[0] == ['10 PRINT DEC("A")']
    assert read(extended("20 5c 3a 80 2c"))[0] == ["10 PRINT HEX$(A)"]


def test_tokens_that_suit_both_are_warned_of():
    assert read(extended(f"36 80 2d 64 3a {ONE} 2c")) == (["10 A=RAND(1)"], ["ambiguous"])


@pytest.mark.parametrize("data", [bytes(5), bytes(100), b"\0\0\0\1" + b"\xff\0" * 9])
def test_other_files_that_start_with_zeros(data):
    assert errors_of(data)[0].message.startswith("not a program")
